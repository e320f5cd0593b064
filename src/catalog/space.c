#include "cartfs/catalog/space.h"

/* Unknown data may begin or end with bytes that look like filler, so this much filler next to it
 * is left alone. */
enum {
    MARGIN = 16
};

static const struct cfs_free_range *free_range_at(const cfs_catalog *catalog, guint index)
{
    return &g_array_index(catalog->free_ranges, struct cfs_free_range, index);
}

/* `gap` is unclaimed, and lies between claims or the ends of the declared range. */
static void add_filler_runs(cfs_extents *free, const struct cfs_free_range *range,
                            struct cfs_extent gap, struct cfs_span rom)
{
    uint32_t gap_end = cfs_extent_end(gap);
    for (uint32_t start = gap.offset, end = 0; start < gap_end; start = end + 1) {
        struct cfs_span rest = cfs_span_slice(rom, start, gap_end - start);
        end = start + (uint32_t)cfs_span_count_leading(rest, range->filler);
        if (end - start >= range->min_run) {
            uint32_t first = start == gap.offset ? start : start + MARGIN;
            uint32_t last = end == gap_end ? end : end - MIN(end, MARGIN);
            cfs_extents_add(free, cfs_extent_between(first, last));
        }
    }
}

static void add_declared(cfs_space *space, const struct cfs_free_range *range, struct cfs_span rom)
{
    struct cfs_extent in_rom =
        cfs_extent_clip(range->extent, (struct cfs_extent){0, (uint32_t)rom.size});
    g_autoptr(cfs_extents) gaps = cfs_extents_gaps(space->catalog->claimed, in_rom);
    for (uint32_t i = 0; i < gaps->count; i++) {
        add_filler_runs(space->free, range, gaps->runs[i], rom);
    }
}

cfs_space *cfs_space_new(const cfs_catalog *catalog, struct cfs_span rom,
                         const cfs_alloc_map *alloc_map)
{
    cfs_space *space = g_new(cfs_space, 1);
    *space = (cfs_space){catalog, alloc_map ? cfs_alloc_map_copy(alloc_map) : cfs_alloc_map_new(),
                         cfs_extents_new()};
    cfs_alloc_map_reconcile(space->alloc_map, catalog->claimed);
    for (guint i = 0; i < catalog->free_ranges->len; i++) {
        add_declared(space, free_range_at(catalog, i), rom);
    }
    for (guint i = 0; i < space->alloc_map->len; i++) {
        const struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(space->alloc_map, i);
        bool is_free = !entry->allocated && !entry->owner;
        (is_free ? cfs_extents_add : cfs_extents_remove)(space->free, entry->extent);
    }
    const struct cfs_tag_format *tags = catalog->growth.tags;
    for (struct cfs_extent block = tags ? tags->find(rom, 0) : (struct cfs_extent){0, 0};
         block.length > 0; block = tags->find(rom, block.offset + tags->size)) {
        cfs_extents_remove(space->free, block);
    }
    return space;
}

cfs_space *cfs_space_copy(const cfs_space *space)
{
    cfs_space *copy = g_new(cfs_space, 1);
    *copy = (cfs_space){space->catalog, cfs_alloc_map_copy(space->alloc_map),
                        cfs_extents_copy(space->free)};
    return copy;
}

void cfs_space_free(cfs_space *space)
{
    g_array_unref(space->alloc_map);
    cfs_extents_free(space->free);
    g_free(space);
}

GBytes *cfs_space_filler(const cfs_catalog *catalog, struct cfs_extent extent)
{
    GByteArray *bytes = g_byte_array_new();
    cfs_append_fill(bytes, catalog->growth.filler, extent.length);
    for (guint i = 0; i < catalog->free_ranges->len; i++) {
        struct cfs_extent part = cfs_extent_clip(extent, free_range_at(catalog, i)->extent);
        if (part.length > 0) {
            memset(bytes->data + (part.offset - extent.offset), free_range_at(catalog, i)->filler,
                   part.length);
        }
    }
    return g_byte_array_free_to_bytes(bytes);
}

uint32_t cfs_space_tag_size(const cfs_catalog *catalog, uint32_t offset)
{
    const struct cfs_growth *growth = &catalog->growth;
    return growth->tags && offset >= growth->tagged_from ? growth->tags->size : 0;
}

struct cfs_extent cfs_space_tagged_block(const cfs_catalog *catalog, struct cfs_span rom,
                                         uint32_t offset)
{
    const struct cfs_tag_format *tags = catalog->growth.tags;
    struct cfs_extent block = {0, 0};
    if (tags) {
        rom = cfs_span_slice(rom, 0, offset + tags->size);
        block = tags->find(rom, offset - MIN(offset, tags->size + tags->longest));
    }
    while (block.length > 0 && cfs_extent_end(block) <= offset) {
        block = tags->find(rom, block.offset + tags->size);
    }
    return block;
}

cfs_extents *cfs_space_with_growth(const cfs_space *space, size_t size)
{
    struct cfs_extent growth = cfs_extent_between((uint32_t)size, space->catalog->growth.limit);
    cfs_extents *ranges = cfs_extents_gaps(space->catalog->claimed, growth);
    cfs_extents_add_all(ranges, space->free);
    return ranges;
}

cfs_extents *cfs_space_kept(const cfs_space *space, const char *owner)
{
    cfs_extents *kept = cfs_extents_new();
    owner = g_intern_string(owner);
    for (guint i = 0; owner && i < space->alloc_map->len; i++) {
        const struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(space->alloc_map, i);
        if (entry->owner == owner) {
            cfs_extents_add(kept, entry->extent);
        }
    }
    return kept;
}

static bool is_top_down(const cfs_catalog *catalog, uint32_t offset)
{
    return cfs_extent_holds(catalog->growth.top_down, offset);
}

/* `piece` lies within one bank, and a block may start in it below `last_start`. */
static uint32_t fit(const cfs_catalog *catalog, struct cfs_search *search, struct cfs_extent piece,
                    uint32_t last_start)
{
    const struct cfs_placement *rules = search->rules;
    uint32_t tag = search->is_untagged ? 0 : cfs_space_tag_size(catalog, piece.offset);
    uint32_t start = cfs_round_up(piece.offset + tag, rules->alignment);
    while (rules->is_bad_start && rules->is_bad_start(start)) {
        start += MAX(rules->alignment, 1);
    }
    uint32_t available =
        start < last_start ? cfs_extent_between(start, cfs_extent_end(piece)).length : 0;
    uint32_t usable = tag ? MIN(available, catalog->growth.tags->longest) : available;
    search->largest = MAX(search->largest, usable);
    if (usable < MAX(search->length, 1)) {
        return CFS_NOWHERE;
    }
    uint32_t excess = available - search->length;
    bool from_top = is_top_down(catalog, start) && !search->is_untagged;
    return from_top ? start + excess - excess % MAX(rules->alignment, 1) : start;
}

uint32_t cfs_space_find(const cfs_catalog *catalog, const cfs_extents *ranges,
                        struct cfs_search *search)
{
    const struct cfs_placement *rules = search->rules;
    struct cfs_extent allowed =
        rules->allowed.length ? rules->allowed : (struct cfs_extent){0, CFS_PART_SPAN};
    uint32_t last_start = cfs_extent_end(allowed);
    allowed = rules->may_overhang ? cfs_extent_between(allowed.offset, CFS_PART_SPAN) : allowed;
    uint32_t tagged_from = catalog->growth.tagged_from;
    uint32_t found = CFS_NOWHERE;
    for (uint32_t i = 0; i < ranges->count && (found == CFS_NOWHERE || is_top_down(catalog, found));
         i++) {
        struct cfs_extent run = cfs_extent_clip(ranges->runs[i], allowed);
        for (uint32_t at = run.offset, end = 0; at < cfs_extent_end(run); at = end) {
            end = MIN(cfs_extent_end(run), cfs_placement_bank_end(rules, at));
            end = at < tagged_from ? MIN(end, tagged_from) : end;
            uint32_t start = fit(catalog, search, cfs_extent_between(at, end), last_start);
            if (start != CFS_NOWHERE && (found == CFS_NOWHERE || (is_top_down(catalog, found) &&
                                                                  is_top_down(catalog, start)))) {
                found = start;
            }
        }
    }
    return found;
}

void cfs_space_add(cfs_space *space, struct cfs_extent extent)
{
    cfs_extents_add(space->free, extent);
    cfs_alloc_map_add_vacated(space->alloc_map, extent, NULL);
}

void cfs_space_take(cfs_space *space, struct cfs_extent block, bool is_recorded)
{
    g_autoptr(cfs_extents) was_free = cfs_extents_within(space->free, block);
    cfs_extents_remove(space->free, block);
    cfs_alloc_map_forget(space->alloc_map, block);
    for (uint32_t i = 0; is_recorded && i < was_free->count; i++) {
        cfs_alloc_map_add_allocated(space->alloc_map, was_free->runs[i]);
    }
}

/* `old` with the rest of the block that cartfs allocated for it, unless something else has come to
 * lie there. The rest is its tag and, in a format 1 sidecar, whatever the asset left by shrinking.
 */
static struct cfs_extent whole_block(const cfs_space *space, struct cfs_extent old)
{
    const struct cfs_alloc_map_entry *entry = cfs_alloc_map_find(space->alloc_map, old.offset);
    if (!entry || !entry->allocated || !cfs_extent_contains(entry->extent, old)) {
        return old;
    }
    struct cfs_extent block = entry->extent;
    struct cfs_extent front = cfs_extent_between(block.offset, old.offset);
    struct cfs_extent back = cfs_extent_between(cfs_extent_end(old), cfs_extent_end(block));
    bool is_alone = front.length == cfs_space_tag_size(space->catalog, block.offset) &&
                    !cfs_extents_overlap(space->catalog->claimed, front) &&
                    !cfs_extents_overlap(space->catalog->claimed, back);
    return is_alone ? block : old;
}

cfs_extents *cfs_space_release(cfs_space *space, struct cfs_span rom, const char *owner,
                               enum cfs_reuse reuse, struct cfs_extent old)
{
    struct cfs_extent block = whole_block(space, old);
    cfs_extents *to_wipe = cfs_extents_new();
    for (guint i = 0; i < space->alloc_map->len; i++) {
        const struct cfs_alloc_map_entry *entry = cfs_alloc_map_at(space->alloc_map, i);
        if (entry->allocated) {
            cfs_extents_add(to_wipe, cfs_extent_clip(entry->extent, block));
        }
    }
    for (guint i = 0; reuse == CFS_REUSE_POOL && i < space->catalog->free_ranges->len; i++) {
        cfs_extents_add(to_wipe, cfs_extent_clip(free_range_at(space->catalog, i)->extent, block));
    }
    g_autoptr(cfs_extents) freed = cfs_extents_copy(to_wipe);
    cfs_extents_add(freed, reuse == CFS_REUSE_POOL ? block : (struct cfs_extent){0, 0});
    /* A tag that cartfs did not write goes on protecting its block from everyone else. */
    struct cfs_extent tagged = cfs_space_tagged_block(space->catalog, rom, old.offset);
    if (tagged.offset != block.offset) {
        cfs_extents_remove(freed, tagged);
        cfs_extents_remove(to_wipe, tagged);
    }
    cfs_alloc_map_add_vacated(space->alloc_map, block, owner);
    for (uint32_t i = 0; i < freed->count; i++) {
        cfs_space_add(space, freed->runs[i]);
    }
    return to_wipe;
}
