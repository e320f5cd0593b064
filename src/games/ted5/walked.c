#include "cartfs/games/ted5/walked.h"

#include "cartfs/games/ted5/headless.h"
#include "cartfs/games/ted5/ted5.h"

static const struct cfs_ted5_format *format_of(const cfs_edit *edit)
{
    return &cfs_ted5_of(cfs_edit_catalog(edit))->set.format;
}

static GArray *walk(const cfs_edit *edit)
{
    uint32_t first_gap = 0;
    return cfs_ted5_walk(cfs_edit_image(edit), format_of(edit), &first_gap);
}

static struct cfs_extent block_in(const cfs_edit *edit, const GArray *maps, uint32_t slot)
{
    const struct cfs_image *image = cfs_edit_image(edit);
    if (slot >= maps->len) {
        return (struct cfs_extent){(uint32_t)image->parts[CFS_TED5_DATA].size, 0};
    }
    const struct cfs_ted5_map *map = &g_array_index(maps, struct cfs_ted5_map, slot);
    return cfs_extent_between(map->stored.offset,
                              cfs_extent_end(cfs_ted5_find_mark(image, format_of(edit), map)));
}

struct cfs_extent cfs_ted5_walked_block(const cfs_edit *edit, uint32_t slot)
{
    g_autoptr(GArray) maps = walk(edit);
    return block_in(edit, maps, slot);
}

/* Corrects the plane offsets in the header at `to`, whose block lay at `from`. */
static void repoint_planes(cfs_edit *edit, uint32_t from, uint32_t to)
{
    struct cfs_ted5_map map = cfs_ted5_read_map(cfs_edit_image(edit), format_of(edit), to, 0);
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        struct cfs_extent *stored = &map.header.planes[plane];
        stored->offset = stored->length > 0 ? stored->offset - from + to : stored->offset;
    }
    g_autoptr(GBytes) header = cfs_ted5_format_header(format_of(edit), &map.header);
    cfs_edit_write(edit, to, cfs_span_of(header));
}

bool cfs_ted5_replace_walked(cfs_edit *edit, uint32_t slot, struct cfs_span bytes, uint32_t origin,
                             GError **error)
{
    struct cfs_span data = cfs_edit_image(edit)->parts[CFS_TED5_DATA];
    g_autoptr(GArray) maps = walk(edit);
    struct cfs_extent old = block_in(edit, maps, slot);
    g_autoptr(GByteArray) rest = g_byte_array_new();
    cfs_append(rest, bytes);
    cfs_append(rest, cfs_span_from(data, cfs_extent_end(old)));
    uint32_t size = old.offset + rest->len;
    if (size > CFS_IMAGE_LIMIT) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the file would grow too large: %u bytes missing; make the map simpler",
                        size - CFS_IMAGE_LIMIT);
    }
    cfs_edit_permit(edit, cfs_extent_between(old.offset, (uint32_t)data.size));
    cfs_edit_grow(edit, CFS_TED5_DATA, size, 0);
    cfs_edit_write(edit, old.offset, cfs_span_of_array(rest));
    cfs_edit_truncate(edit, CFS_TED5_DATA, size);
    if (bytes.size > 0) {
        repoint_planes(edit, origin, old.offset);
    }
    for (uint32_t later = slot + 1; later < maps->len; later++) {
        uint32_t from = g_array_index(maps, struct cfs_ted5_map, later).stored.offset;
        repoint_planes(edit, from, from - old.length + (uint32_t)bytes.size);
    }
    return true;
}
