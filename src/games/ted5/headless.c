#include "cartfs/games/ted5/headless.h"

#define NOWHERE UINT32_MAX

/* TED5's banner has 8 bytes, but ChaosEdit's is a sentence. */
enum {
    LONGEST_BANNER = 256
};

static uint32_t next_mark(struct cfs_span data, uint32_t from)
{
    struct cfs_span rest = cfs_span_from(data, from);
    const uint8_t *mark =
        rest.size > 0 ? memmem(rest.data, rest.size, CFS_TED5_MARK.data, CFS_TED5_MARK.size) : NULL;
    return mark ? (uint32_t)(mark - data.data) : NOWHERE;
}

uint32_t cfs_ted5_count_marks(struct cfs_span data)
{
    uint32_t count = 0;
    for (uint32_t at = next_mark(data, 0); at != NOWHERE; at = next_mark(data, at + 1)) {
        count++;
    }
    return count;
}

/* Whether some plane is stored, and all that are lie in `area`. */
static bool planes_lie_in(const struct cfs_ted5_header *header, struct cfs_extent area)
{
    uint32_t stored = 0;
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        struct cfs_extent extent = header->planes[plane];
        bool is_inside = extent.offset >= area.offset &&
                         (uint64_t)extent.offset + extent.length <= cfs_extent_end(area);
        if (extent.length > 0 && !is_inside) {
            return false;
        }
        stored += extent.length;
    }
    return stored > 0;
}

GArray *cfs_ted5_find_by_marks(const struct cfs_image *image, const struct cfs_ted5_format *format)
{
    struct cfs_span data = image->parts[CFS_TED5_DATA];
    struct cfs_extent file = {0, (uint32_t)data.size};
    uint32_t size = cfs_ted5_header_size(format);
    GArray *maps = g_array_new(FALSE, TRUE, sizeof(struct cfs_ted5_map));
    for (uint32_t at = next_mark(data, size); at != NOWHERE && maps->len <= CFS_TED5_MAX_SLOTS;
         at = next_mark(data, at + 1)) {
        struct cfs_ted5_map map = cfs_ted5_read_map(image, format, at - size, 0);
        if (cfs_ted5_has_legal_size(&map.header) &&
            (planes_lie_in(&map.header, file) || cfs_ted5_score_map(image, format, &map, 1) > 0)) {
            g_array_append_val(maps, map);
        }
    }
    return maps;
}

/* Whether a header lies at `offset` with a plane right behind it. */
static bool begins_block(const struct cfs_image *image, const struct cfs_ted5_format *format,
                         uint32_t offset)
{
    struct cfs_ted5_map map = cfs_ted5_read_map(image, format, offset, 0);
    return map.has_header && cfs_ted5_has_legal_size(&map.header) &&
           cfs_ted5_find_mark(image, format, &map).offset > cfs_extent_end(map.stored);
}

GArray *cfs_ted5_walk(const struct cfs_image *image, const struct cfs_ted5_format *format,
                      uint32_t *first_gap)
{
    struct cfs_span data = image->parts[CFS_TED5_DATA];
    GArray *maps = g_array_new(FALSE, TRUE, sizeof(struct cfs_ted5_map));
    uint32_t at = 0;
    while (at < LONGEST_BANNER && !begins_block(image, format, at)) {
        at++;
    }
    /* A mark in what passed for the banner is the end of a first map that cannot be read. */
    uint32_t gap = next_mark(cfs_span_slice(data, 0, at), 1);
    while (at < data.size && maps->len <= CFS_TED5_MAX_SLOTS) {
        if (!begins_block(image, format, at)) {
            gap = MIN(gap, at);
            uint32_t mark = next_mark(data, at);
            at = mark == NOWHERE ? NOWHERE : mark + (uint32_t)CFS_TED5_MARK.size;
            continue;
        }
        struct cfs_ted5_map map = cfs_ted5_read_map(image, format, at, 0);
        struct cfs_extent mark = cfs_ted5_find_mark(image, format, &map);
        g_array_append_val(maps, map);
        if (mark.offset > data.size ||
            !planes_lie_in(&map.header, cfs_extent_between(at, mark.offset))) {
            gap = MIN(gap, cfs_extent_end(map.stored));
        }
        at = cfs_extent_end(mark);
    }
    *first_gap = gap == NOWHERE ? 0 : gap;
    return maps;
}
