#include "cartfs/catalog/room.h"

/* Data that we know nothing about may begin or end with the filler's value, so this much filler
 * next to it is left alone. */
enum {
    MARGIN = 16
};

/* `gap` is unclaimed, and lies between claims or the offer's ends. */
static void add_filler_runs(cfs_extents *room, const struct cfs_offer *offer, struct cfs_extent gap,
                            struct cfs_span image)
{
    uint32_t gap_end = cfs_extent_end(gap);
    for (uint32_t start = gap.offset; start < gap_end;) {
        uint32_t end = start;
        while (end < gap_end && image.data[end] == offer->filler) {
            end++;
        }
        if (end > start && end - start >= offer->min_run) {
            uint32_t first = start == gap.offset ? start : start + MARGIN;
            uint32_t last = end == gap_end ? end : end - MIN(end, MARGIN);
            cfs_extents_add(room, cfs_extent_between(first, last));
        }
        start = end + 1;
    }
}

void cfs_room_add_offered(cfs_extents *room, const cfs_catalog *catalog, struct cfs_span image)
{
    for (guint i = 0; i < catalog->offers->len; i++) {
        const struct cfs_offer *offer = &g_array_index(catalog->offers, struct cfs_offer, i);
        g_autoptr(cfs_extents) gaps = cfs_extents_new();
        cfs_extents_add(
            gaps, cfs_extent_clip(offer->extent, cfs_extent_between(0, (uint32_t)image.size)));
        cfs_extents_remove_all(gaps, catalog->claimed);
        for (uint32_t gap = 0; gap < gaps->count; gap++) {
            add_filler_runs(room, offer, gaps->runs[gap], image);
        }
    }
}

void cfs_rats_make_tag(uint8_t tag[CFS_RATS_TAG_SIZE], uint32_t length)
{
    cfs_put_int(tag, 4, CFS_BIG_ENDIAN, 'S' << 24 | 'T' << 16 | 'A' << 8 | 'R');
    cfs_put_int(tag + 4, 2, CFS_LITTLE_ENDIAN, length - 1);
    cfs_put_int(tag + 6, 2, CFS_LITTLE_ENDIAN, ~(length - 1));
}

struct cfs_extent cfs_rats_find(struct cfs_span image, uint32_t from)
{
    while (from < image.size) {
        const uint8_t *tag = memmem(image.data + from, image.size - from, "STAR", 4);
        if (!tag) {
            break;
        }
        uint32_t at = (uint32_t)(tag - image.data);
        uint32_t length = cfs_span_le16(image, at + 4);
        if ((length ^ cfs_span_le16(image, at + 6)) == 0xffff) {
            return (struct cfs_extent){at, CFS_RATS_TAG_SIZE + length + 1};
        }
        from = at + 1;
    }
    return (struct cfs_extent){0, 0};
}

void cfs_room_remove_tagged(cfs_extents *room, const cfs_catalog *catalog, struct cfs_span image)
{
    if (catalog->growth.tagged_from == 0) {
        return;
    }
    for (struct cfs_extent block = cfs_rats_find(image, 0); block.length > 0;
         block = cfs_rats_find(image, block.offset + CFS_RATS_TAG_SIZE)) {
        cfs_extents_remove(room, block);
    }
}
