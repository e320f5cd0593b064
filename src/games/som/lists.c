#include "cartfs/games/som/lists.h"

enum {
    CODE_AFTER_HEADERS = 0x8E0B0, /* the first byte past the stock headers known to be code */
};

/* The state of a search for all the lists. */
struct survey {
    struct cfs_som_lists *lists;
    struct cfs_span rom;
    cfs_extents *fixed;  /* tables and code, which are never part of a list */
    cfs_extents *taken;  /* those, and the lists found so far */
    cfs_extents *shared; /* the bytes that are in two lists */
};

static uint32_t start_of(const struct survey *survey, const struct cfs_som_list_table *table,
                         uint32_t map)
{
    return table->bank + cfs_span_le16(survey->rom, table->offset + CFS_SOM_WORD_SIZE * map);
}

/* The part of `extent` before the first byte that it has in common with `set`. */
static struct cfs_extent cut_at(const cfs_extents *set, struct cfs_extent extent)
{
    for (uint32_t i = 0; i < set->count; i++) {
        if (cfs_extent_overlaps(set->runs[i], extent)) {
            return cfs_extent_between(extent.offset, set->runs[i].offset);
        }
    }
    return extent;
}

/* The list as the table's words alone give it. */
static struct cfs_som_list stated_list(const struct survey *survey,
                                       const struct cfs_som_list_table *table, uint32_t map)
{
    uint32_t start = start_of(survey, table, map);
    uint32_t next = start_of(survey, table, map + 1);
    return (struct cfs_som_list){
        .extent = cfs_extent_between(start, next),
        .end = next < start ? CFS_SOM_END_BACKWARD : CFS_SOM_END_STATED,
    };
}

/* Ends the list at the first byte of `set`, if it reaches one, and notes that as `end`. */
static struct cfs_som_list cut_list(struct cfs_som_list list, const cfs_extents *set,
                                    enum cfs_som_list_end end)
{
    struct cfs_extent rest = cut_at(set, list.extent);
    return rest.length < list.extent.length ? (struct cfs_som_list){.extent = rest, .end = end}
                                            : list;
}

/* The bytes from `start` to the next trigger list in the bank, whichever map that belongs to. */
static struct cfs_extent up_to_next_list(const struct survey *survey,
                                         const struct cfs_som_list_table *table, uint32_t start)
{
    uint32_t end = table->bank + CFS_SOM_BANK_SIZE;
    for (uint32_t map = 0; map <= CFS_SOM_MAP_COUNT; map++) {
        uint32_t other = start_of(survey, table, map);
        end = other > start ? MIN(end, other) : end;
    }
    return cfs_extent_between(start, end);
}

/* The length of the triggers that begin `bytes`, which reach to the next data. They end at our
 * filler, or where only FF is left. Zeros may be triggers, so those count. */
static uint32_t measure_open_list(struct cfs_span bytes)
{
    uint32_t length = 0;
    for (; length < CFS_SOM_TRIGGER_REACH && cfs_span_holds(bytes, length, CFS_SOM_WORD_SIZE);
         length += CFS_SOM_WORD_SIZE) {
        struct cfs_span rest = cfs_span_from(bytes, length);
        if (cfs_span_le16(rest, 0) == CFS_SOM_FILLER_WORD ||
            cfs_span_count_leading(rest, 0xFF) == rest.size) {
            break;
        }
    }
    return length;
}

/* The game reads a trigger by its number and never looks at the next map's word. */
static struct cfs_som_list trigger_list(const struct survey *survey,
                                        const struct cfs_som_list_table *table, uint32_t map)
{
    struct cfs_som_list list = stated_list(survey, table, map);
    if (list.end == CFS_SOM_END_STATED && list.extent.length <= CFS_SOM_TRIGGER_REACH &&
        !cfs_extents_overlap(survey->taken, list.extent)) {
        return list;
    }
    struct cfs_extent extent = up_to_next_list(survey, table, list.extent.offset);
    extent = cut_at(survey->taken, extent);
    if (list.end == CFS_SOM_END_STATED && extent.length == list.extent.length) {
        return list;
    }
    extent.length = measure_open_list(cfs_span_slice(survey->rom, extent.offset, extent.length));
    return (struct cfs_som_list){.extent = extent, .end = CFS_SOM_END_OPEN};
}

static struct cfs_som_list find_list(const struct survey *survey, enum cfs_som_list_type type,
                                     uint32_t map)
{
    const struct cfs_som_list_table *table = &survey->lists->tables[type];
    if (!survey->lists->exists[map]) {
        return cut_list(stated_list(survey, table, map), survey->taken, CFS_SOM_END_GAP);
    }
    return type == CFS_SOM_TRIGGERS
               ? trigger_list(survey, table, map)
               : cut_list(stated_list(survey, table, map), survey->fixed, CFS_SOM_END_CUT);
}

static void take(const struct survey *survey, struct cfs_extent extent)
{
    for (uint32_t i = 0; i < survey->taken->count; i++) {
        cfs_extents_add(survey->shared, cfs_extent_clip(survey->taken->runs[i], extent));
    }
    cfs_extents_add(survey->taken, extent);
}

/* Finds the lists of the maps that exist, or those of the other ids. */
static void find_lists(const struct survey *survey, bool existing)
{
    for (enum cfs_som_list_type type = 0; type < CFS_SOM_LIST_TYPES; type++) {
        for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
            struct cfs_som_list *list = &survey->lists->tables[type].lists[map];
            if (survey->lists->exists[map] != existing) {
                continue;
            }
            *list = find_list(survey, type, map);
            if (list->end != CFS_SOM_END_GAP) {
                take(survey, list->extent);
            }
        }
    }
}

const char *cfs_som_list_name(enum cfs_som_list_type type)
{
    static const char *const names[CFS_SOM_LIST_TYPES] = {[CFS_SOM_HEADERS] = "header",
                                                          [CFS_SOM_PLACEMENTS] = "placements",
                                                          [CFS_SOM_TRIGGERS] = "triggers"};
    return names[type];
}

uint32_t cfs_som_next_other_list(const struct cfs_som_lists *lists, const struct cfs_som_run *run,
                                 uint32_t from)
{
    uint32_t next = UINT32_MAX;
    for (size_t type = 0; type < CFS_SOM_LIST_TYPES; type++) {
        const struct cfs_som_list_table *table = &lists->tables[type];
        for (const struct cfs_som_run *other = table->runs; other < table->runs + table->run_count;
             other++) {
            for (uint32_t map = other->first_map; other != run && map <= other->last_map; map++) {
                uint32_t start = table->lists[map].extent.offset;
                next = lists->exists[map] && start >= from ? MIN(next, start) : next;
            }
        }
    }
    return next;
}

static void find_runs(const struct survey *survey, struct cfs_som_list_table *table)
{
    uint32_t first = 0;
    bool has_map = false;
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        const struct cfs_som_list *list = &table->lists[map];
        has_map = has_map || survey->lists->exists[map];
        if (list->end == CFS_SOM_END_STATED && map + 1 < CFS_SOM_MAP_COUNT) {
            continue;
        }
        uint32_t end =
            list->end == CFS_SOM_END_GAP ? list->extent.offset : cfs_extent_end(list->extent);
        struct cfs_extent extent = cfs_extent_between(table->lists[first].extent.offset, end);
        if (extent.length > 0 || has_map) {
            table->runs[table->run_count++] =
                (struct cfs_som_run){.first_map = first, .last_map = map, .extent = extent};
        }
        first = map + 1;
        has_map = false;
    }
}

/* A word must be able to say where a run ends, so the bank's last byte is never part of one. */
static void find_limits(const struct survey *survey, struct cfs_som_list_table *table)
{
    uint32_t bank_end = (uint32_t)MIN(table->bank + UINT16_MAX, survey->rom.size);
    for (struct cfs_som_run *run = table->runs; run < table->runs + table->run_count; run++) {
        uint32_t end = cfs_extent_end(run->extent);
        uint32_t next = MIN(cfs_som_next_other_list(survey->lists, run, end), bank_end);
        run->limit = cfs_extent_end(cut_at(survey->taken, cfs_extent_between(end, next)));
    }
}

static void locate_table(struct cfs_som_list_table *table, const struct cfs_som_code *code,
                         enum cfs_som_address words, enum cfs_som_address bank)
{
    table->offset = code->offsets[words];
    table->bank = code->offsets[bank];
    table->why_unconfirmed =
        code->why_unconfirmed[words] ? code->why_unconfirmed[words] : code->why_unconfirmed[bank];
}

void cfs_som_lists_find(struct cfs_som_lists *lists, const struct cfs_som_code *code,
                        struct cfs_span rom)
{
    struct cfs_som_list_table *tables = lists->tables;
    locate_table(&tables[CFS_SOM_HEADERS], code, CFS_SOM_HEADER_TABLE, CFS_SOM_HEADER_BANK);
    locate_table(&tables[CFS_SOM_PLACEMENTS], code, CFS_SOM_PLACEMENT_TABLE,
                 CFS_SOM_PLACEMENT_BANK);
    locate_table(&tables[CFS_SOM_TRIGGERS], code, CFS_SOM_TRIGGER_TABLE, CFS_SOM_TRIGGER_BANK);

    g_autoptr(cfs_extents) fixed = cfs_extents_new();
    g_autoptr(cfs_extents) taken = cfs_extents_new();
    g_autoptr(cfs_extents) shared = cfs_extents_new();
    const struct survey survey = {lists, rom, fixed, taken, shared};
    cfs_extents_add(fixed, (struct cfs_extent){CODE_AFTER_HEADERS, 1});
    for (size_t type = 0; type < CFS_SOM_LIST_TYPES; type++) {
        cfs_extents_add(fixed, (struct cfs_extent){tables[type].offset, CFS_SOM_MAP_TABLE_SIZE});
    }
    cfs_extents_add_all(taken, fixed);

    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        struct cfs_som_list header = stated_list(&survey, &tables[CFS_SOM_HEADERS], map);
        lists->exists[map] = header.extent.length >= CFS_SOM_HEADER_SIZE;
    }
    /* The lists that the game reads come first, so that an unused id never takes their bytes. */
    find_lists(&survey, true);
    find_lists(&survey, false);

    for (struct cfs_som_list_table *table = tables; table < tables + CFS_SOM_LIST_TYPES; table++) {
        find_runs(&survey, table);
    }
    for (struct cfs_som_list_table *table = tables; table < tables + CFS_SOM_LIST_TYPES; table++) {
        find_limits(&survey, table);
        for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
            table->lists[map].is_shared = cfs_extents_overlap(shared, table->lists[map].extent);
        }
    }
}
