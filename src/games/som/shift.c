#include "cartfs/games/som/shift.h"

#include "cartfs/base/order.h"
#include "cartfs/catalog/place.h"

static const struct cfs_som_list *last_list(const struct cfs_som_list_table *table,
                                            const struct cfs_som_run *run)
{
    return &table->lists[run->last_map];
}

/* Whether the gap after a run is nothing but padding. One byte shows that only if it is a usual
 * filler. After triggers with no stated end, any other filler would read as more triggers. */
static bool is_padding(struct cfs_span gap, bool follows_open_list)
{
    uint8_t first = cfs_span_u8(gap, 0);
    bool is_filler = first == 0xFF || first == CFS_SOM_FILLER ||
                     (!follows_open_list && (first == 0 || gap.size > 1));
    return gap.size > 0 && is_filler && cfs_span_count_leading(gap, first) == gap.size;
}

/* The run with the free bytes after it. Bytes that its lists give up get the filler of those, so
 * that a gap of padding stays one repeated byte. */
static struct cfs_free_range range_of(const struct cfs_som_list_table *table,
                                      const struct cfs_som_run *run, struct cfs_span rom)
{
    uint32_t end = cfs_extent_end(run->extent);
    struct cfs_span gap = cfs_span_slice(rom, end, cfs_extent_between(end, run->limit).length);
    if (is_padding(gap, last_list(table, run)->end == CFS_SOM_END_OPEN)) {
        return (struct cfs_free_range){cfs_extent_between(run->extent.offset, run->limit),
                                       gap.data[0], 1};
    }
    /* Data of unknown use may begin with one byte of our filler, but hardly with two. */
    uint32_t vacated = (uint32_t)cfs_span_count_leading(gap, CFS_SOM_FILLER);
    return (struct cfs_free_range){
        cfs_extent_between(run->extent.offset, end + (vacated > 1 ? vacated : 0)), CFS_SOM_FILLER,
        1};
}

void cfs_som_declare_gaps(cfs_catalog *catalog, const struct cfs_som *som, struct cfs_span rom)
{
    for (size_t type = 0; type < CFS_SOM_LIST_TYPES; type++) {
        const struct cfs_som_list_table *table = &som->lists.tables[type];
        for (size_t i = 0; !table->why_unconfirmed && i < table->run_count; i++) {
            cfs_scan_declare_free(catalog, range_of(table, &table->runs[i], rom));
        }
    }
}

bool cfs_som_store_list(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error)
{
    return content.size == asset->stored.length
               ? cfs_store(edit, asset, content, error)
               : cfs_fail(error, CFS_ERROR_NO_SPACE, "its neighbours must be shifted first");
}

/* A run as it is to be. */
struct block {
    enum cfs_som_list_type type;
    const struct cfs_som_list_table *table;
    const struct cfs_som_run *run;
    uint32_t start, length;
    uint32_t free_end; /* of the free bytes that follow the run now */
};

struct shift {
    cfs_edit *edit;
    const struct cfs_som *som;
    const cfs_writes *writes;
};

static const struct cfs_asset *asset_of(const struct shift *shift, const struct block *block,
                                        uint32_t map)
{
    return cfs_som_map_list(&shift->som->maps[map], block->type);
}

/* NULL unless the list gets new content. */
static GBytes *written(const struct shift *shift, const struct block *block, uint32_t map)
{
    return g_hash_table_lookup((cfs_writes *)shift->writes, asset_of(shift, block, map));
}

static struct cfs_extent old_extent(const struct block *block, uint32_t map)
{
    const struct cfs_som_list *list = &block->table->lists[map];
    return (struct cfs_extent){list->extent.offset,
                               list->end == CFS_SOM_END_GAP ? 0 : list->extent.length};
}

/* Valid until the next write to the image. */
static struct cfs_span new_bytes(const struct shift *shift, const struct block *block, uint32_t map)
{
    GBytes *content = written(shift, block, map);
    return content ? cfs_span_of(content)
                   : cfs_image_slice(cfs_edit_image(shift->edit), old_extent(block, map));
}

static int by_start(gconstpointer a, gconstpointer b)
{
    return cfs_compare(((const struct block *)a)->start, ((const struct block *)b)->start);
}

/* Of struct block, by offset. Each has its new length and is still at its old start. */
static GArray *list_blocks(const struct shift *shift)
{
    g_autoptr(cfs_extents) usable = cfs_usable_ranges(shift->edit);
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(struct block));
    for (enum cfs_som_list_type type = 0; type < CFS_SOM_LIST_TYPES; type++) {
        const struct cfs_som_list_table *table = &shift->som->lists.tables[type];
        for (size_t i = 0; !table->why_unconfirmed && i < table->run_count; i++) {
            const struct cfs_som_run *run = &table->runs[i];
            uint32_t end = cfs_extent_end(run->extent);
            uint32_t free_end = MIN(cfs_extent_end(cfs_extents_run_at(usable, end)), run->limit);
            struct block block = {type, table, run, run->extent.offset, 0, MAX(free_end, end)};
            for (uint32_t map = run->first_map; map <= run->last_map; map++) {
                block.length += (uint32_t)new_bytes(shift, &block, map).size;
            }
            g_array_append_val(blocks, block);
        }
    }
    g_array_sort(blocks, by_start);
    return blocks;
}

/* Runs with nothing but free bytes between them, so that each can give way to the others. */
struct chain {
    struct block *blocks;
    size_t count;
};

static struct chain chain_from(GArray *blocks, guint first)
{
    struct chain chain = {&g_array_index(blocks, struct block, first), 1};
    for (; first + chain.count < blocks->len; chain.count++) {
        const struct block *next = &chain.blocks[chain.count];
        if (next->start != next[-1].free_end || next->table->bank != next[-1].table->bank) {
            break;
        }
    }
    return chain;
}

static const struct block *last_block(struct chain chain)
{
    return &chain.blocks[chain.count - 1];
}

static bool is_written(const struct shift *shift, struct chain chain)
{
    for (const struct block *block = chain.blocks; block <= last_block(chain); block++) {
        for (uint32_t map = block->run->first_map; map <= block->run->last_map; map++) {
            if (written(shift, block, map)) {
                return true;
            }
        }
    }
    return false;
}

/* Where the chain must end. Triggers with no stated end need a word of filler between them and
 * data of unknown use, unless there are as many as the game can reach. */
static uint32_t ceiling_of(const struct shift *shift, struct chain chain)
{
    const struct block *last = last_block(chain);
    bool needs_end_mark = last_list(last->table, last->run)->end == CFS_SOM_END_OPEN &&
                          last->free_end + 1 < last->run->limit &&
                          new_bytes(shift, last, last->run->last_map).size < CFS_SOM_TRIGGER_REACH;
    return last->free_end - (needs_end_mark ? CFS_SOM_WORD_SIZE : 0);
}

static bool fail_no_space(struct chain chain, uint32_t missing, GError **error)
{
    const struct block *last = last_block(chain);
    g_autoptr(GString) advice = g_string_new("shorten another list among ");
    for (const struct block *block = chain.blocks; block <= last; block++) {
        g_string_append_printf(advice, "%smaps/%03u-%03u/%s.bin", block == chain.blocks ? "" : ", ",
                               block->run->first_map, block->run->last_map,
                               cfs_som_list_name(block->type));
    }
    if (last->free_end < last->run->limit) {
        g_string_append_printf(advice, " (the gap at 0x%x holds data of unknown use)",
                               last->free_end);
    }
    return cfs_fail(error, CFS_ERROR_NO_SPACE,
                    "its neighbours cannot be shifted that far: %u bytes missing; %s", missing,
                    advice->str);
}

/* Moves each run no further than it must: up if the one before needs its place, and then down if it
 * passes the next one or the ceiling. */
static bool lay_out(const struct shift *shift, struct chain chain, GError **error)
{
    uint32_t bottom = chain.blocks[0].start;
    uint32_t ceiling = ceiling_of(shift, chain);
    uint32_t needed = bottom;
    for (size_t i = 0, end = bottom; i < chain.count; i++) {
        struct block *block = &chain.blocks[i];
        block->start = MAX(block->start, (uint32_t)end);
        end = block->start + block->length;
        needed += block->length;
    }
    if (needed > ceiling) {
        return fail_no_space(chain, needed - ceiling, error);
    }
    for (size_t i = chain.count; i-- > 0;) {
        struct block *block = &chain.blocks[i];
        ceiling = block->start = MIN(block->start, ceiling - block->length);
    }
    return true;
}

/* The first list of the run that moves or changes; one past its last if there is none. */
static uint32_t first_affected(const struct shift *shift, const struct block *block)
{
    uint32_t map = block->run->first_map;
    while (map <= block->run->last_map && block->start == block->run->extent.offset &&
           !written(shift, block, map)) {
        map++;
    }
    return map;
}

/* The present bytes of the lists from `map` on. */
static struct cfs_extent tail_of(const struct block *block, uint32_t map)
{
    return cfs_extent_between(old_extent(block, map).offset, cfs_extent_end(block->run->extent));
}

static bool check_movable(const struct shift *shift, const struct block *block, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(shift->edit);
    uint32_t first = first_affected(shift, block);
    for (uint32_t map = first; map <= block->run->last_map; map++) {
        const struct cfs_asset *list = asset_of(shift, block, map);
        if (list && (list->read_only || !cfs_catalog_is_exclusive(catalog, list))) {
            return cfs_fail(error, CFS_ERROR_NO_SPACE,
                            "%s would have to be shifted, and cannot be: %s", list->path,
                            list->read_only ? list->read_only : "other data overlaps it");
        }
    }
    struct cfs_extent tail =
        first <= block->run->last_map ? tail_of(block, first) : (struct cfs_extent){0, 0};
    uint32_t other = cfs_som_next_other_list(&shift->som->lists, block->run, tail.offset);
    if (cfs_extent_holds(tail, other)) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the bytes at 0x%x would have to be shifted, but a list from elsewhere in "
                        "the tables begins there; keep this list's length",
                        other);
    }
    return !cfs_edit_is_frozen(shift->edit, tail) ||
           cfs_fail(error, CFS_ERROR_NO_SPACE, "bytes that must be kept lie among its neighbours");
}

static void write_word(const struct shift *shift, const struct block *block, uint32_t map,
                       uint32_t offset)
{
    cfs_edit_write_int(shift->edit, block->table->offset + CFS_SOM_WORD_SIZE * map,
                       CFS_SOM_WORD_SIZE, CFS_LITTLE_ENDIAN, offset - block->table->bank);
}

/* Appends the run's lists to `bytes`, and points the table at where they will lie. */
static void gather(const struct shift *shift, const struct block *block, GByteArray *bytes)
{
    const struct cfs_som_run *run = block->run;
    uint32_t at = block->start;
    for (uint32_t map = run->first_map; map <= run->last_map; map++) {
        write_word(shift, block, map, at);
        struct cfs_span list = new_bytes(shift, block, map);
        cfs_append(bytes, list);
        at += (uint32_t)list.size;
    }
    if (last_list(block->table, run)->end == CFS_SOM_END_STATED) {
        write_word(shift, block, run->last_map + 1, at);
    }
}

/* Runs may come to lie on each other's old bytes, so all are read before any is written. */
static void write_chain(const struct shift *shift, struct chain chain)
{
    static const struct cfs_placement rules = {.reuse = CFS_REUSE_POOL};
    const struct block *last = last_block(chain);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autofree uint8_t *fillers = g_new(uint8_t, chain.count);
    for (size_t i = 0; i < chain.count; i++) {
        const struct block *block = &chain.blocks[i];
        gather(shift, block, bytes);
        fillers[i] =
            range_of(block->table, block->run, cfs_edit_image(shift->edit)->parts[0]).filler;
    }
    for (const struct block *block = chain.blocks; block <= last; block++) {
        cfs_release(shift->edit, NULL, rules.reuse, block->run->extent);
    }
    struct cfs_span rest = cfs_span_of_array(bytes);
    for (const struct block *block = chain.blocks; block <= last; block++) {
        cfs_place_at(shift->edit, NULL, &rules, block->start,
                     cfs_span_slice(rest, 0, block->length));
        rest = cfs_span_from(rest, block->length);
    }
    for (size_t i = 0; i < chain.count; i++) {
        const struct block *block = &chain.blocks[i];
        uint32_t next = block == last ? block->free_end : block[1].start;
        cfs_edit_fill(shift->edit, cfs_extent_between(block->start + block->length, next),
                      fillers[i]);
    }
}

static bool shift_chain(const struct shift *shift, struct chain chain, GError **error)
{
    if (last_block(chain)->free_end > cfs_edit_image(shift->edit)->parts[0].size) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the lists after it run past the image's end; keep its length");
    }
    if (!lay_out(shift, chain, error)) {
        return false;
    }
    for (size_t i = 0; i < chain.count; i++) {
        if (!check_movable(shift, &chain.blocks[i], error)) {
            return false;
        }
    }
    write_chain(shift, chain);
    return true;
}

/* Since these lists were accepted, the batch may have changed the pieces that they draw. */
static bool accept_again(const cfs_catalog *catalog, const cfs_writes *writes, GError **error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        GBytes *content = g_hash_table_lookup((cfs_writes *)writes, asset);
        if (content &&
            !asset->kind->validate(catalog, asset, cfs_span_of(content), warnings, error)) {
            return false;
        }
    }
    return true;
}

bool cfs_som_shift_lists(cfs_edit *edit, const cfs_writes *writes, GError **error)
{
    const struct shift shift = {edit, cfs_edit_catalog(edit)->detail, writes};
    if (!accept_again(cfs_edit_catalog(edit), writes, error)) {
        return false;
    }
    g_autoptr(GArray) blocks = list_blocks(&shift);
    for (guint first = 0; first < blocks->len;) {
        struct chain chain = chain_from(blocks, first);
        if (is_written(&shift, chain) && !shift_chain(&shift, chain, error)) {
            return false;
        }
        first += (guint)chain.count;
    }
    return true;
}
