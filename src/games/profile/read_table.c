/* Where a [table] lies, which slots it has, and how its assets may move. */
#include "cartfs/games/profile/model.h"

enum {
    SNES_BANK_SHIFT = 16,
    LARGEST_ALIGNMENT = 0x8000,
};

static const char *const keys[] = {
    "pointers",    "data",     "count",   "slots", "stride", "mixed",    "pointer-size",
    "order",       "base",     "bank",    "null",  "codec",  "rlew-tag", "inner-size",
    "size",        "max-size", "grid",    "cell",  "fields", "align",    "reuse",
    "cross-banks", "path",     "numbers", "names", NULL,
};

/* True for a table of pointers, false for one of the assets themselves. */
static bool read_offset(const struct cfs_console *console, struct cfs_section *section,
                        struct cfs_profile_table *table)
{
    struct cfs_item item = cfs_section_item(section, "pointers");
    bool has_pointers = item.text != NULL;
    item = has_pointers ? item : cfs_section_item(section, "data");
    table->line = item.line;
    if (!item.text) {
        cfs_ini_fail(section->ini, item.line,
                     "[%s] does not say where it is; add `pointers = OFFSET` or `data = OFFSET`",
                     section->title);
        return false;
    }
    if (cfs_item_skip(section->ini, &item, "via")) {
        table->table.locator = console->pointer;
    }
    table->table.offset = cfs_item_number(section->ini, item, 0, UINT32_MAX);
    return has_pointers;
}

/* False for a table that gives neither key, and so is a single asset. */
static bool read_slots(struct cfs_section *section, struct cfs_profile_table *table)
{
    cfs_ini *ini = section->ini;
    g_autoptr(cfs_extents) set = cfs_extents_new();
    const struct cfs_setting *list = cfs_section_list(section, "slots", CFS_PROFILE_ENTRY_LIMIT);
    for (guint i = 0; list && i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        struct cfs_extent range = cfs_item_range(ini, item, CFS_PROFILE_ENTRY_LIMIT - 1);
        if (cfs_extents_overlap(set, range)) {
            cfs_ini_fail(ini, item.line, "%s repeats a slot; list each once", item.text);
        }
        cfs_extents_add(set, range);
    }
    uint32_t count = list ? 0 : cfs_section_number(section, "count", 1, CFS_PROFILE_ENTRY_LIMIT, 0);
    cfs_extents_add(set, (struct cfs_extent){0, list ? 0 : MAX(count, 1)});

    uint32_t *slots = cfs_ini_keep(ini, g_new(uint32_t, cfs_extents_total(set)));
    for (uint32_t run = 0; run < set->count; run++) {
        for (uint32_t i = 0; i < set->runs[run].length; i++) {
            slots[table->slot_count++] = set->runs[run].offset + i;
        }
    }
    table->slots = slots;
    table->table.count = cfs_extent_end(set->runs[set->count - 1]);
    return list || count > 0;
}

static void read_pointer(const struct cfs_console *console, struct cfs_section *section,
                         enum cfs_byte_order order, struct cfs_table *table)
{
    struct cfs_pointer_format *format = &table->pointer;
    *format = console->pointer;
    format->order = order;
    struct cfs_item bank =
        console->bank_size ? cfs_section_item(section, "bank") : (struct cfs_item){0};
    if (bank.text) {
        format->width = 2;
        format->base = cfs_item_number(section->ini, bank, 0, UINT8_MAX) << SNES_BANK_SHIFT;
    } else {
        format->base = cfs_section_number(section, "base", 0, UINT32_MAX, 0);
    }
    format->width = (uint8_t)cfs_section_number(section, "pointer-size", 1, 4, format->width);
    bool lacks_bank = console->bank_size && format->width < 3 && !bank.text && !format->base;
    if (lacks_bank || cfs_pointer_reach(*format).length == 0) {
        cfs_ini_fail(section->ini, section->line,
                     "these %u-byte pointers cannot name a place in ROM; set `%s`", format->width,
                     console->bank_size ? "bank" : "base");
    }
    table->has_null = cfs_section_item(section, "null").text != NULL;
    table->null = cfs_section_number(section, "null", 0, UINT32_MAX >> (32 - 8 * format->width), 0);
}

static void read_placement(const struct cfs_console *console, struct cfs_section *section,
                           struct cfs_placement *placement)
{
    static const char *const policies[] = {
        [CFS_REUSE_NONE] = "none", [CFS_REUSE_SELF] = "self", [CFS_REUSE_POOL] = "pool", NULL};
    placement->reuse = (enum cfs_reuse)cfs_section_choice(section, "reuse", policies, 0);
    placement->alignment =
        cfs_section_number(section, "align", 1, LARGEST_ALIGNMENT, console->alignment);
    if (console->bank_size && !cfs_section_flag(section, "cross-banks")) {
        placement->bank_size = console->bank_size;
    }
}

static void read_stride(struct cfs_section *section, struct cfs_profile_table *table)
{
    const struct cfs_kind *kind = &table->kind;
    uint32_t entry = table->table.pointer.width ? table->table.pointer.width
                     : kind->chain.outer        ? 0
                                                : kind->size;
    table->table.stride =
        cfs_section_number(section, "stride", MAX(entry, 1), CFS_IMAGE_LIMIT, entry);
    if (table->table.stride == 0 && table->table.count > 1) {
        cfs_ini_fail(section->ini, table->line,
                     "these entries differ in length; say how far apart they are with `stride`");
    }
}

struct cfs_profile_table *cfs_profile_read_table(const struct cfs_console *console,
                                                 struct cfs_section *section, const char *name)
{
    static const char *const orders[] = {
        [CFS_LITTLE_ENDIAN] = "little", [CFS_BIG_ENDIAN] = "big", NULL};
    cfs_ini *ini = section->ini;
    struct cfs_profile_table *table = cfs_ini_keep(ini, g_new0(struct cfs_profile_table, 1));
    table->table = (struct cfs_table){.name = name, .kind = &table->kind};
    table->kind.noun = cfs_ini_keep(ini, g_strconcat(name, " entry", NULL));

    cfs_section_allow(section, keys);
    bool has_pointers = read_offset(console, section, table);
    bool is_numbered = read_slots(section, table);
    enum cfs_byte_order order =
        (enum cfs_byte_order)cfs_section_choice(section, "order", orders, console->pointer.order);
    cfs_profile_read_content(section, order, &table->kind);
    if (has_pointers) {
        read_pointer(console, section, order, &table->table);
        read_placement(console, section, &table->kind.placement);
        table->is_mixed = table->kind.chain.outer && cfs_section_flag(section, "mixed");
    }
    read_stride(section, table);
    cfs_profile_read_naming(section, table, is_numbered);
    cfs_section_finish(section);
    return table;
}
