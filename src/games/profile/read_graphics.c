/* The formats of the tables that hold tiles, blocks, colours and objects. */
#include "cartfs/games/profile/read.h"

enum {
    LONGEST_BLOCK_SIDE = 32, /* entries */
    MOST_LAYERS = 4,
};

/* What a table has unless it says otherwise. A platform that is not here has neither. */
static const struct usual {
    enum cfs_platform platform;
    struct cfs_pixel_format pixels;
    const struct cfs_entry_format *entry; /* NULL if an entry is a byte with a tile's number */
} usuals[] = {
    {CFS_PLATFORM_SNES, {.layout = CFS_PIXELS_PLANAR, .depth = 4}, &cfs_snes_entry},
    {CFS_PLATFORM_GBA, {.layout = CFS_PIXELS_PACKED, .depth = 4}, &cfs_gba_entry},
    {CFS_PLATFORM_MEGA_DRIVE,
     {.layout = CFS_PIXELS_PACKED_HIGH, .depth = 4},
     &cfs_mega_drive_entry},
    {CFS_PLATFORM_NES, {.layout = CFS_PIXELS_PLANES, .depth = 2}, NULL},
    {CFS_PLATFORM_GAME_BOY, {.layout = CFS_PIXELS_PLANAR, .depth = 2}, NULL},
};

static struct usual usual_for(const struct cfs_console *console)
{
    for (size_t i = 0; i < G_N_ELEMENTS(usuals); i++) {
        if (usuals[i].platform == console->platform) {
            return usuals[i];
        }
    }
    return (struct usual){0};
}

static void read_tiles(struct cfs_section *section, struct usual usual,
                       struct cfs_profile_table *table)
{
    static const char *const layouts[] = {[CFS_PIXELS_PACKED] = "packed",
                                          [CFS_PIXELS_PLANAR] = "planar",
                                          [CFS_PIXELS_PACKED_HIGH] = "packed-high",
                                          [CFS_PIXELS_PLANES] = "planes",
                                          NULL};
    cfs_ini *ini = section->ini;
    struct cfs_pixel_format *pixels = &table->pixels;
    struct cfs_item item = cfs_section_item(section, "pixels");
    *pixels = usual.pixels;
    if (item.text) {
        pixels->layout = (enum cfs_pixel_layout)cfs_item_choice(ini, cfs_item_shift(ini, &item),
                                                                "pixels", layouts);
        pixels->depth = *item.text ? (uint8_t)cfs_item_number(ini, item, 1, 8) : 0;
    }
    bool is_packed =
        pixels->layout == CFS_PIXELS_PACKED || pixels->layout == CFS_PIXELS_PACKED_HIGH;
    if (pixels->depth == 0 || (is_packed && 8 % pixels->depth != 0)) {
        cfs_ini_fail(ini, item.line,
                     "say how tiles are stored, as in `pixels = planar 3`; packed pixels have 1, "
                     "2, 4 or 8 bits");
        pixels->depth = 1;
    }
    table->item_size = cfs_tile_size(pixels);
}

static void read_entry(cfs_ini *ini, const struct cfs_setting *list, struct cfs_entry_format *entry)
{
    static const char *const names[] = {"number", "palette", "flip-x", "flip-y", NULL};
    uint16_t *masks[] = {&entry->tile, &entry->palette_row, &entry->flip_x, &entry->flip_y};
    *entry = (struct cfs_entry_format){0};
    for (guint i = 0; i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        size_t field = cfs_item_choice(ini, cfs_item_shift(ini, &item), "entry", names);
        *masks[field] = (uint16_t)cfs_item_mask(ini, item, UINT16_MAX);
    }
    if (entry->tile == 0) {
        cfs_ini_fail(ini, list->line, "an entry needs a number; add one such as `number 0x3ff`");
    }
}

static void read_blocks(struct cfs_section *section, struct usual usual,
                        struct cfs_profile_table *table)
{
    struct cfs_profile_block *block = &table->block;
    struct cfs_item size = cfs_section_item(section, "block");
    size.text = size.text ? size.text : "2x2";
    if (!cfs_item_sides(section->ini, size, LONGEST_BLOCK_SIDE, &block->columns, &block->rows)) {
        cfs_ini_fail(section->ini, size.line, "`%s` is no block; write one such as 2x2", size.text);
    }
    block->layers = cfs_section_number(section, "layers", 1, MOST_LAYERS, 1);
    block->entry_width = (uint8_t)cfs_section_number(section, "cell", 1, 2, usual.entry ? 2 : 1);
    block->entry = usual.entry && block->entry_width == 2
                       ? *usual.entry
                       : (struct cfs_entry_format){.tile = UINT16_MAX};
    const struct cfs_setting *entry = cfs_section_list(section, "entry", 4);
    if (entry) {
        read_entry(section->ini, entry, &block->entry);
    }
    table->item_size = block->columns * block->rows * block->layers * block->entry_width;
}

static void read_colours(const struct cfs_console *console, cfs_ini *ini,
                         struct cfs_profile_table *table)
{
    bool is_mega_drive = console->platform == CFS_PLATFORM_MEGA_DRIVE;
    struct cfs_field *field = cfs_ini_keep(ini, g_memdup2(&cfs_colour_field, sizeof *field));
    field->order = is_mega_drive ? CFS_BIG_ENDIAN : CFS_LITTLE_ENDIAN;
    table->colours = is_mega_drive ? CFS_COLOURS_MEGA_DRIVE : CFS_COLOURS_BGR555;
    table->kind.shape = (struct cfs_shape)CFS_SHAPE_OF_COLOURS;
    table->kind.shape.records.fields = field;
    table->item_size = field->width;
}

static const char *name_kind(const struct cfs_object_layer *layer, uint32_t kind)
{
    const struct cfs_profile_table *table = layer->detail;
    return kind < table->kind_name_count ? table->kind_names[kind] : NULL;
}

static bool has_field(const struct cfs_profile_table *table, const char *name)
{
    const struct cfs_record_shape *records = &table->kind.shape.records;
    return cfs_field_index(records->fields, records->field_count, name) < records->field_count;
}

static void read_objects(struct cfs_section *section, struct cfs_profile_table *table)
{
    static const struct cfs_colour marks[] = {
        {0xFF, 0x40, 0x40, 0xFF}, {0x40, 0xFF, 0x40, 0xFF}, {0xFF, 0xE0, 0x20, 0xFF}};
    bool has_size = has_field(table, "width") && has_field(table, "height");
    table->objects = (struct cfs_object_shape){
        .roles = {[CFS_OBJECT_X] = "x",
                  [CFS_OBJECT_Y] = "y",
                  [CFS_OBJECT_WIDTH] = has_size ? "width" : NULL,
                  [CFS_OBJECT_HEIGHT] = has_size ? "height" : NULL,
                  [CFS_OBJECT_KIND] = "kind"},
        .unit = (uint16_t)cfs_section_number(section, "unit", 1, CFS_PROFILE_SIDE_LIMIT, 1),
        .target_unit = 1,
        .colour = marks[table->index % G_N_ELEMENTS(marks)],
    };
    if (!has_field(table, "x") || !has_field(table, "y")) {
        cfs_ini_fail(section->ini, section->line, "objects need `fields` named x and y; add them");
    }
    const struct cfs_setting *kinds =
        has_field(table, "kind") ? cfs_section_list(section, "kinds", CFS_PROFILE_LIST_LIMIT)
                                 : NULL;
    table->objects.kind_name = kinds ? name_kind : NULL;
    table->kind_name_count = kinds ? kinds->items->len : 0;
    table->kind_names = cfs_ini_keep(section->ini, g_new0(const char *, table->kind_name_count));
    for (size_t i = 0; i < table->kind_name_count; i++) {
        struct cfs_item item = cfs_setting_item(kinds, i);
        table->kind_names[i] = *item.text ? cfs_item_name(section->ini, item) : NULL;
    }
}

void cfs_profile_read_graphics(const cfs_profile *profile, struct cfs_section *section,
                               struct cfs_profile_table *table)
{
    if (table->holds == CFS_HOLDS_TILES) {
        read_tiles(section, usual_for(profile->console), table);
    } else if (table->holds == CFS_HOLDS_BLOCKS) {
        read_blocks(section, usual_for(profile->console), table);
    } else if (table->holds == CFS_HOLDS_COLOURS) {
        read_colours(profile->console, section->ini, table);
    } else if (table->holds == CFS_HOLDS_OBJECTS) {
        read_objects(section, table);
    }
}
