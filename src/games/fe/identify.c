/* Tells what a slot holds from the bytes that it points to. */
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/layout.h"

enum {
    FRAME_SIZE = 8, /* of a record of either kind of animation */
    FRAME_LIMIT = 256,
    EVENT_LISTS = 4, /* every release's event table begins with at least this many pointers */
};

char *cfs_fe_why_malformed(enum cfs_fe_list list, struct cfs_span plain)
{
    unsigned width = cfs_span_u8(plain, 0);
    unsigned height = cfs_span_u8(plain, 1);
    if (list == CFS_FE_MAPS && plain.size != cfs_fe_map_size(width, height)) {
        return g_strdup_printf("it unpacks to %zu bytes, where a %ux%u map has %zu", plain.size,
                               width, height, cfs_fe_map_size(width, height));
    }
    if (list == CFS_FE_CONFIGS && plain.size != CFS_FE_CONFIG_SIZE) {
        return g_strdup_printf("it unpacks to %zu bytes, where a tile config has %d", plain.size,
                               CFS_FE_CONFIG_SIZE);
    }
    if (list == CFS_FE_TILESETS && (plain.size == 0 || plain.size % CFS_FE_TILE_SIZE != 0)) {
        return g_strdup_printf("it unpacks to %zu bytes, which are not whole tiles of %d",
                               plain.size, CFS_FE_TILE_SIZE);
    }
    return NULL;
}

static bool resembles_stream(enum cfs_fe_list list, struct cfs_span bytes)
{
    const struct cfs_kind *kind = cfs_fe_tables[list].kind;
    size_t used = 0;
    g_autoptr(GBytes) plain =
        cfs_chain_decode(&kind->chain, bytes, MAX(kind->size, kind->max_size), &used, NULL);
    g_autofree char *problem = plain ? cfs_fe_why_malformed(list, cfs_span_of(plain)) : NULL;
    return plain && !problem;
}

/* Any byte from 0x80 up ends a list, so a list with no cells counts only with the whole end mark.
 */
static bool resembles_changes(struct cfs_span rom, uint32_t offset)
{
    struct cfs_fe_changes list;
    if (!cfs_fe_changes_read(rom, offset, &list, NULL)) {
        return false;
    }
    bool has_cells = false;
    for (uint32_t i = 0; i < list.count; i++) {
        has_cells |= list.records[i].cells.size > 0 &&
                     cfs_fe_is_cell(cfs_span_le16(list.records[i].cells, 0));
    }
    return has_cells || cfs_span_matches(rom, offset + list.count * CFS_FE_CHANGE_SIZE,
                                         CFS_SPAN(cfs_fe_end_mark));
}

/* A 16-bit delay, a 16-bit count of bytes, then a pointer to tiles. */
static bool is_tile_frame(struct cfs_span rom, struct cfs_span frame)
{
    uint32_t tiles = 0;
    uint32_t bytes = cfs_span_le16(frame, 2);
    return cfs_span_le16(frame, 0) <= UINT8_MAX && bytes > 0 && bytes <= CFS_FE_TILESET_LIMIT &&
           bytes % CFS_FE_TILE_SIZE == 0 && cfs_fe_follow(rom, frame, 4, &tiles);
}

/* A pointer to colours, then a byte each: delay, how many colours, the first, and zero. */
static bool is_palette_frame(struct cfs_span rom, struct cfs_span frame)
{
    uint32_t colours = 0;
    return cfs_fe_follow(rom, frame, 0, &colours) && cfs_span_u8(frame, 7) == 0 &&
           cfs_span_u8(frame, 5) + cfs_span_u8(frame, 6) <= CFS_FE_PALETTE_SIZE / 2;
}

/* Both kinds of animation end at a frame whose delay is 0. */
static bool resembles_animation(struct cfs_span rom, struct cfs_span bytes, bool of_tiles)
{
    for (size_t i = 0; i < FRAME_LIMIT; i++) {
        struct cfs_span frame = cfs_span_slice(bytes, i * FRAME_SIZE, FRAME_SIZE);
        if ((of_tiles ? cfs_span_le16(frame, 0) : cfs_span_u8(frame, 4)) == 0) {
            return i > 0;
        }
        if (!(of_tiles ? is_tile_frame(rom, frame) : is_palette_frame(rom, frame))) {
            return false;
        }
    }
    return false;
}

static bool resembles_events(struct cfs_span rom, struct cfs_span bytes)
{
    for (size_t i = 0; i < EVENT_LISTS; i++) {
        uint32_t script = 0;
        if (!cfs_fe_follow(rom, bytes, i * CFS_FE_POINTER_SIZE, &script) || script % 4 != 0) {
            return false;
        }
    }
    return true;
}

static bool resembles(struct cfs_span rom, uint32_t offset, enum cfs_fe_list list)
{
    struct cfs_span bytes = cfs_span_from(rom, offset);
    switch (list) {
    case CFS_FE_MAPS:
    case CFS_FE_CONFIGS:
    case CFS_FE_TILESETS:
        return resembles_stream(list, bytes);
    case CFS_FE_CHANGES:
        return resembles_changes(rom, offset);
    case CFS_FE_TILE_ANIMATIONS:
    case CFS_FE_PALETTE_ANIMATIONS:
        return resembles_animation(rom, bytes, list == CFS_FE_TILE_ANIMATIONS);
    case CFS_FE_EVENTS:
        return resembles_events(rom, bytes);
    case CFS_FE_PALETTES:
        return cfs_fe_resembles_palette(bytes);
    default:
        return false;
    }
}

/* enum cfs_fe_list has the kinds with the most reliable tests first, so the first match is best. */
enum cfs_fe_list cfs_fe_identify(struct cfs_span rom, const struct cfs_fe_slot *slot,
                                 unsigned lists)
{
    uint32_t target = 0;
    if (!cfs_fe_follow(rom, rom, slot->offset, &target) || target % 4 != 0) {
        return CFS_FE_NO_LIST;
    }
    enum cfs_fe_list list = 0;
    while (list < CFS_FE_LIST_COUNT && !((lists >> list & 1) && resembles(rom, target, list))) {
        list++;
    }
    return list;
}
