#include "cartfs/games/ted5/layout.h"

void cfs_ted5_layout_clear(cfs_ted5_layout *layout)
{
    g_clear_pointer(&layout->data, g_byte_array_unref);
    g_clear_pointer(&layout->headers, g_free);
    g_clear_pointer(&layout->gaps, cfs_extents_free);
}

/* A layout in the making. */
struct builder {
    const struct cfs_ted5_set *set;
    const cfs_ted5_planes *streams;
    cfs_ted5_layout *layout; /* whose `gaps` are all that is still free, without end */
    GHashTable *placed;      /* each plane's new extent, by its old offset */
};

static void start_layout(const struct builder *builder, struct cfs_span prefix)
{
    cfs_ted5_layout *layout = builder->layout;
    cfs_ted5_layout_clear(layout);
    *layout = (cfs_ted5_layout){
        g_byte_array_new(), g_new0(struct cfs_extent, builder->set->slot_count), cfs_extents_new()};
    cfs_append(layout->data, prefix);
    cfs_extents_add(layout->gaps, cfs_extent_between(layout->data->len, UINT32_MAX));
    g_hash_table_remove_all(builder->placed);
}

static void put(cfs_ted5_layout *layout, uint32_t offset, struct cfs_span bytes)
{
    struct cfs_extent extent = {offset, (uint32_t)bytes.size};
    if (cfs_extent_end(extent) > layout->data->len) {
        cfs_append_fill(layout->data, 0, cfs_extent_end(extent) - layout->data->len);
    }
    memcpy(layout->data->data + offset, bytes.data, bytes.size);
    cfs_extents_remove(layout->gaps, extent);
}

static struct cfs_extent put_in_first_gap(cfs_ted5_layout *layout, struct cfs_span bytes)
{
    const struct cfs_extent *gap = layout->gaps->runs;
    while (gap->length < bytes.size) {
        gap++;
    }
    struct cfs_extent extent = {gap->offset, (uint32_t)bytes.size};
    put(layout, extent.offset, bytes);
    return extent;
}

static void finish_layout(cfs_ted5_layout *layout)
{
    cfs_extents_remove(layout->gaps, cfs_extent_between(layout->data->len, UINT32_MAX));
}

/* Places the planes of a map, and returns the header that leads to them. */
static struct cfs_ted5_header put_planes(const struct builder *builder, uint32_t slot)
{
    const struct cfs_ted5_header *old = &builder->set->maps[slot].header;
    struct cfs_ted5_header header = *old;
    GBytes *const *streams = builder->streams[slot].cells;
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (!streams[plane]) {
            continue;
        }
        const uint32_t *key = &old->planes[plane].offset;
        struct cfs_extent *place = g_hash_table_lookup(builder->placed, key);
        if (!place) {
            place = g_new(struct cfs_extent, 1);
            *place = put_in_first_gap(builder->layout, cfs_span_of(streams[plane]));
            g_hash_table_insert(builder->placed, (gpointer)key, place);
        }
        header.planes[plane] = *place;
    }
    /* ChaosEdit's plane 2 is the start of plane 1, and must stay too short to decode. */
    if (!streams[2] && streams[1] && old->planes[2].length > 0) {
        header.planes[2] = (struct cfs_extent){
            header.planes[1].offset, MIN(old->planes[2].length, header.planes[1].length - 1)};
    }
    return header;
}

/* The first slot that leads to the same header as `slot` does. */
static uint32_t first_user(const struct cfs_ted5_set *set, uint32_t slot)
{
    return (uint32_t)(cfs_ted5_map_at(set, set->maps[slot].stored.offset) - set->maps);
}

static bool put_map_at_end(const struct builder *builder, uint32_t slot, GError **error)
{
    const struct cfs_ted5_format *format = &builder->set->format;
    cfs_ted5_layout *layout = builder->layout;
    struct cfs_extent *place = &layout->headers[slot];
    bool is_block = format->packing == CFS_TED5_RLEW;
    if (is_block) {
        g_autoptr(GBytes) blank = cfs_ted5_format_header(format, &(struct cfs_ted5_header){0});
        *place = put_in_first_gap(layout, cfs_span_of(blank));
        g_hash_table_remove_all(builder->placed);
    }
    struct cfs_ted5_header header = put_planes(builder, slot);
    g_autoptr(GBytes) packed = cfs_ted5_pack_header(format, &header, error);
    if (!packed) {
        return false;
    }
    if (is_block) {
        put(layout, place->offset, cfs_span_of(packed));
    } else {
        *place = put_in_first_gap(layout, cfs_span_of(packed));
    }
    if (format->packing != CFS_TED5_HUFFMAN) {
        put_in_first_gap(layout, CFS_TED5_MARK);
    }
    return true;
}

bool cfs_ted5_lay_out_in_order(const struct cfs_ted5_set *set, const cfs_ted5_planes *streams,
                               struct cfs_span prefix, cfs_ted5_layout *layout, GError **error)
{
    g_autoptr(GHashTable) placed = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
    const struct builder builder = {set, streams, layout, placed};
    start_layout(&builder, prefix);
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        if (!set->maps[slot].exists) {
            continue;
        }
        if (first_user(set, slot) != slot) {
            layout->headers[slot] = layout->headers[first_user(set, slot)];
        } else if (!put_map_at_end(&builder, slot, error)) {
            return false;
        }
    }
    finish_layout(layout);
    return true;
}

static void keep(cfs_ted5_layout *layout, struct cfs_span old, struct cfs_extent extent)
{
    if (extent.length > 0) {
        put(layout, extent.offset, cfs_span_slice(old, extent.offset, extent.length));
    }
}

/* Puts in all that does not move: headers, their marks, and the planes of the maps that `stay`. */
static void keep_fixed_bytes(const struct builder *builder, struct cfs_span old, const bool *stays)
{
    const struct cfs_ted5_set *set = builder->set;
    for (uint32_t slot = 0; set->format.packing == CFS_TED5_CARMACK && slot < set->slot_count;
         slot++) {
        if (set->maps[slot].exists) {
            put(builder->layout, cfs_extent_end(set->maps[slot].stored), CFS_TED5_MARK);
        }
    }
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        const struct cfs_ted5_map *map = &set->maps[slot];
        if (!map->exists) {
            continue;
        }
        builder->layout->headers[slot] = map->stored;
        keep(builder->layout, old, map->stored);
        for (size_t plane = 0; stays[slot] && plane < CFS_TED5_MAX_PLANES; plane++) {
            if (builder->streams[slot].cells[plane]) {
                keep(builder->layout, old, map->header.planes[plane]);
            }
        }
    }
}

/* False if the map's new header does not pack into the old one's place. */
static bool put_map_around(const struct builder *builder, uint32_t slot)
{
    struct cfs_extent place = builder->set->maps[slot].stored;
    struct cfs_ted5_header header = put_planes(builder, slot);
    g_autoptr(GBytes) packed = cfs_ted5_pack_header(&builder->set->format, &header, NULL);
    if (!packed || g_bytes_get_size(packed) > place.length) {
        return false;
    }
    memset(builder->layout->data->data + place.offset, 0, place.length);
    put(builder->layout, place.offset, cfs_span_of(packed));
    return true;
}

/* False if a map did not fit. That one then `stays` as it is in the next try. */
static bool try_around_headers(const struct builder *builder, struct cfs_span old, bool *stays)
{
    const struct cfs_ted5_set *set = builder->set;
    start_layout(builder, cfs_ted5_banner(old));
    keep_fixed_bytes(builder, old, stays);
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        if (set->maps[slot].exists && !stays[slot] && first_user(set, slot) == slot &&
            !put_map_around(builder, slot)) {
            stays[slot] = true;
            return false;
        }
    }
    finish_layout(builder->layout);
    return true;
}

void cfs_ted5_lay_out_around_headers(const struct cfs_ted5_set *set, const cfs_ted5_planes *streams,
                                     struct cfs_span old, cfs_ted5_layout *layout)
{
    g_autoptr(GHashTable) placed = g_hash_table_new_full(g_int_hash, g_int_equal, NULL, g_free);
    const struct builder builder = {set, streams, layout, placed};
    g_autofree bool *stays = g_new0(bool, set->slot_count);
    while (!try_around_headers(&builder, old, stays)) {
    }
    /* Filling the gaps in order can waste more than the shorter planes save. */
    if (layout->data->len > old.size) {
        for (uint32_t slot = 0; slot < set->slot_count; slot++) {
            stays[slot] = true;
        }
        try_around_headers(&builder, old, stays);
    }
}
