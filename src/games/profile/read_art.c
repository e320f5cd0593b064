/* An [art] section: the assets that a table's grids are drawn from. */
#include "cartfs/games/profile/read.h"

enum {
    LONGEST_ITEM_SIDE = 512, /* pixels */
    MOST_FLAG_VALUES = 256,
};

static const struct cfs_profile_key keys[] = {
    {"grids", 2},   {"tiles", 2},  {"blocks", 2}, {"chunks", 2}, {"colours", 2},
    {"objects", 2}, {"number", 2}, {"flags", 2},  {"shrink", 2}, {0},
};

static const struct {
    const char *key;
    enum cfs_profile_content holds;
    const char *holds_word;
    size_t most;
} lists[CFS_ART_LISTS] = {
    [CFS_ART_TILES] = {"tiles", CFS_HOLDS_TILES, "tiles", CFS_PROFILE_SOURCE_LIMIT},
    [CFS_ART_BLOCKS] = {"blocks", CFS_HOLDS_BLOCKS, "blocks", CFS_PROFILE_SOURCE_LIMIT},
    [CFS_ART_CHUNKS] = {"chunks", CFS_HOLDS_BLOCKS, "blocks", CFS_PROFILE_SOURCE_LIMIT},
    [CFS_ART_COLOURS] = {"colours", CFS_HOLDS_COLOURS, "colours", CFS_PROFILE_SOURCE_LIMIT},
    [CFS_ART_OBJECTS] = {"objects", CFS_HOLDS_OBJECTS, "objects", CFS_OBJECT_LAYER_LIMIT},
};

static void read_clauses(cfs_profile *profile, struct cfs_item item,
                         struct cfs_profile_source *source)
{
    static const char *const words[] = {"from", "count", "at", "if", NULL};
    const cfs_expression **clauses[] = {&source->from, &source->count, &source->at, &source->when};
    while (*item.text && !profile->ini->error) {
        struct cfs_item word = cfs_item_shift(profile->ini, &item);
        size_t clause = cfs_item_choice(profile->ini, word, "the word after an asset", words);
        *clauses[clause] = cfs_item_take_expression(&profile->names, &item);
    }
}

static void read_sources(cfs_profile *profile, struct cfs_section *section, enum cfs_art_list list,
                         struct cfs_profile_art *art)
{
    const struct cfs_setting *setting =
        cfs_section_list(section, lists[list].key, lists[list].most);
    for (guint i = 0; setting && i < setting->items->len; i++) {
        struct cfs_item item = cfs_setting_item(setting, i);
        const cfs_expression *asset = cfs_item_take_expression(&profile->names, &item);
        const struct cfs_profile_table *table =
            asset->operation == CFS_OP_ASSET ? cfs_profile_table_at(profile, (size_t)asset->number)
                                             : NULL;
        if (!table || table->holds != lists[list].holds) {
            cfs_ini_fail(profile->ini, item.line,
                         "each of `%s` is TABLE[SLOT], for a table above that has `holds = %s`",
                         lists[list].key, lists[list].holds_word);
            return;
        }
        struct cfs_profile_source *source = &art->sources[list][art->source_counts[list]++];
        *source = (struct cfs_profile_source){.table = table, .slot = asset->operands[0]};
        read_clauses(profile, item, source);
    }
}

/* Finds the list that cells select from, and the size of each list's items. */
static void measure_items(struct cfs_section *section, struct cfs_profile_art *art)
{
    art->widths[CFS_ART_TILES] = art->heights[CFS_ART_TILES] = CFS_TILE_SIDE;
    if (art->source_counts[CFS_ART_TILES] == 0 ||
        (art->source_counts[CFS_ART_CHUNKS] > 0 && art->source_counts[CFS_ART_BLOCKS] == 0)) {
        cfs_ini_fail(section->ini, section->line,
                     "[art] needs `tiles`, and `blocks` if it has `chunks`; add them");
    }
    for (size_t list = CFS_ART_BLOCKS; list <= CFS_ART_CHUNKS && art->source_counts[list]; list++) {
        const struct cfs_profile_block *first = &art->sources[list]->table->block;
        art->top = (enum cfs_art_list)list;
        art->widths[list] = first->columns * art->widths[list - 1];
        art->heights[list] = first->rows * art->heights[list - 1];
        bool is_valid = MAX(art->widths[list], art->heights[list]) <= LONGEST_ITEM_SIDE;
        for (size_t i = 0; i < art->source_counts[list]; i++) {
            const struct cfs_profile_block *block = &art->sources[list][i].table->block;
            is_valid &= block->columns == first->columns && block->rows == first->rows;
        }
        if (!is_valid) {
            cfs_ini_fail(section->ini, section->line,
                         "all of `%s` must have one size, of at most %d pixels a side",
                         lists[list].key, LONGEST_ITEM_SIDE);
        }
    }
}

/* Returns the largest cell that every one of the grids can hold. */
static uint32_t read_grids(const cfs_profile *profile, struct cfs_section *section,
                           struct cfs_profile_art *art)
{
    const struct cfs_setting *list = cfs_section_list(section, "grids", CFS_PROFILE_SOURCE_LIMIT);
    uint32_t largest = UINT16_MAX;
    for (guint i = 0; list && i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        const struct cfs_profile_table *table = cfs_profile_named_table(profile, item.text);
        if (!table || table->kind.shape.type != CFS_SHAPE_GRID) {
            cfs_ini_fail(profile->ini, item.line, "`%s` is no table of grids above; name one",
                         item.text);
            continue;
        }
        art->grids[art->grid_count++] = table;
        largest = table->kind.shape.grid.cell_width == 1 ? UINT8_MAX : largest;
    }
    return largest;
}

static struct cfs_coding coding_of(uint32_t mask)
{
    return (struct cfs_coding){.last_tile = mask >> g_bit_nth_lsf(mask, -1), .mask = mask};
}

/* A 0 is an empty cell, so that Tiled leaves the art uncovered there and can enlarge the map. */
static void read_flag_grids(const cfs_profile *profile, struct cfs_item name,
                            struct cfs_profile_art *art)
{
    const struct cfs_profile_table *table = cfs_profile_named_table(profile, name.text);
    bool is_valid =
        table && table->kind.shape.type == CFS_SHAPE_GRID && table->kind.shape.grid.cell_width == 1;
    for (size_t i = 0; i < art->grid_count; i++) {
        is_valid &= art->grids[i] != table;
    }
    if (!is_valid) {
        cfs_ini_fail(profile->ini, name.line,
                     "with no mask, `flags` names a table above that is not in `grids` and has "
                     "grids of one byte a cell");
    }
    art->flags_table = table;
    art->flags_coding = (struct cfs_coding){.last_tile = UINT8_MAX, .may_be_empty = true};
}

static void read_flags(const cfs_profile *profile, struct cfs_item item, uint32_t largest,
                       struct cfs_profile_art *art)
{
    cfs_ini *ini = profile->ini;
    struct cfs_item name = cfs_item_shift(ini, &item);
    art->flags_name = cfs_item_name(ini, name);
    if (g_str_equal(art->flags_name, "map")) {
        cfs_ini_fail(ini, item.line, "`map` is the first layer; give the flags another name");
    }
    if (!*item.text) {
        read_flag_grids(profile, name, art);
        return;
    }
    art->flags_coding = coding_of(cfs_item_mask(ini, item, largest));
    if (!art->coding.mask || (art->flags_coding.mask & art->coding.mask) ||
        art->flags_coding.last_tile >= MOST_FLAG_VALUES) {
        cfs_ini_fail(ini, item.line,
                     "the flags need a mask of up to eight bits that `number` leaves free");
    }
}

static void read_cells(const cfs_profile *profile, struct cfs_section *section, uint32_t largest,
                       struct cfs_profile_art *art)
{
    cfs_ini *ini = section->ini;
    struct cfs_item number = cfs_section_item(section, "number");
    art->coding = number.text ? coding_of(cfs_item_mask(ini, number, largest))
                              : (struct cfs_coding){.last_tile = largest};
    struct cfs_item flags = cfs_section_item(section, "flags");
    if (flags.text) {
        read_flags(profile, flags, largest, art);
    }
    bool has_objects = art->source_counts[CFS_ART_OBJECTS] > 0;
    art->shrink = has_objects ? 1 : cfs_section_number(section, "shrink", 1, CFS_TILE_SIDE, 1);
    if (CFS_TILE_SIDE % art->shrink != 0) {
        cfs_ini_fail(ini, cfs_section_item(section, "shrink").line, "`shrink` is 1, 2, 4 or 8");
    }
}

void cfs_profile_read_art(cfs_profile *profile, struct cfs_section *section)
{
    struct cfs_profile_art *art = cfs_ini_keep(profile->ini, g_new0(struct cfs_profile_art, 1));
    g_ptr_array_add(profile->art, art);
    cfs_profile_open_section(profile, section, keys);
    uint32_t largest = read_grids(profile, section, art);
    for (size_t list = 0; list < CFS_ART_LISTS; list++) {
        read_sources(profile, section, (enum cfs_art_list)list, art);
    }
    measure_items(section, art);
    if (art->grid_count > 0) {
        read_cells(profile, section, largest, art);
    }
    cfs_section_finish(section);
}
