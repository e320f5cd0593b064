/* How a [table]'s pointers are stored, and how its assets may move. */
#include "cartfs/games/profile/entry.h"
#include "cartfs/games/profile/read.h"

enum {
    BANK_SHIFT = 16,
    LARGEST_WINDOW = 0x8000,
};

struct cfs_profile_place cfs_profile_take_place(cfs_profile *profile, struct cfs_item *item)
{
    struct cfs_profile_place place = {.offset = cfs_profile_take_value(profile, item)};
    if (cfs_item_skip(profile->ini, item, "high")) {
        place.high = cfs_profile_take_value(profile, item);
    }
    if (cfs_item_skip(profile->ini, item, "bank")) {
        place.bank = cfs_profile_take_value(profile, item);
    }
    return place;
}

static void read_further_pointers(cfs_profile *profile, struct cfs_section *section,
                                  struct cfs_profile_table *table)
{
    const struct cfs_setting *list = cfs_section_list(section, "also", CFS_PROFILE_LIST_LIMIT);
    struct cfs_profile_places *places = &table->further_pointers;
    places->count = list ? list->items->len : 0;
    places->items = cfs_ini_keep(profile->ini, g_new(struct cfs_profile_place, places->count));
    for (size_t i = 0; i < places->count; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        places->items[i] = cfs_profile_take_place(profile, &item);
        cfs_profile_read_for(profile, item, &places->items[i]);
    }
    table->unlisted_label =
        cfs_ini_keep(profile->ini, g_strdup_printf("an asset that only `also` of table %s leads to",
                                                   table->name));
}

/* 0 if the pointer is in one piece, which may have any width. */
static uint8_t width_of_pieces(const struct cfs_profile_place *place)
{
    return place->bank ? 3 : place->high ? 2 : 0;
}

static void check_pieces(cfs_ini *ini, struct cfs_profile_places places, uint8_t width)
{
    for (size_t i = 0; i < places.count; i++) {
        uint8_t pieces = width_of_pieces(&places.items[i]);
        if (pieces && pieces != width) {
            cfs_ini_fail(ini, places.items[i].offset->line,
                         "this pointer has %u bytes, but the table's have %u; make them agree",
                         pieces, width);
        }
    }
}

static void read_window(struct cfs_section *section, struct cfs_pointer_format *format)
{
    bool may_have = format->mapping == CFS_MAPPING_BANKED || format->mapping == CFS_MAPPING_FLAT;
    struct cfs_item item = may_have ? cfs_section_item(section, "window") : (struct cfs_item){0};
    if (!item.text) {
        return;
    }
    struct cfs_extent window = cfs_item_range(section->ini, item, UINT16_MAX);
    if (window.length < 2 || window.length > LARGEST_WINDOW) {
        cfs_ini_fail(section->ini, item.line,
                     "a window is the addresses of one bank of up to 32 KiB; write it as "
                     "0x8000-0xbfff");
    }
    format->mapping = CFS_MAPPING_BANKED;
    format->window.start = (uint16_t)window.offset;
    format->window.size = (uint16_t)MIN(window.length, (uint32_t)LARGEST_WINDOW);
}

static uint32_t bank_size_of(const cfs_profile *profile, struct cfs_pointer_format format)
{
    return format.mapping == CFS_MAPPING_BANKED ? format.window.size : profile->console->bank_size;
}

/* Reads `bank` or `base`, and returns whether it was the bank. */
static bool read_base(cfs_profile *profile, struct cfs_section *section,
                      struct cfs_profile_table *table)
{
    cfs_ini *ini = profile->ini;
    bool may_have_bank = bank_size_of(profile, table->pointer) && !table->places.items->bank;
    struct cfs_item bank = may_have_bank ? cfs_section_item(section, "bank") : (struct cfs_item){0};
    struct cfs_item item = bank.text ? bank : cfs_section_item(section, "base");
    if (!item.text) {
        return false;
    }
    const cfs_expression *base = cfs_profile_take_value(profile, &item);
    cfs_item_finish(ini, item);
    int64_t most = bank.text ? UINT8_MAX : UINT32_MAX;
    if (base->operation == CFS_OP_NUMBER && (base->number < 0 || base->number > most)) {
        cfs_ini_fail(ini, item.line, "%" G_GINT64_FORMAT " is out of range; use 0 to 0x%x",
                     base->number, (uint32_t)most);
    }
    if (bank.text) {
        const cfs_expression *shift =
            cfs_expression_new(ini, (cfs_expression){.number = BANK_SHIFT});
        base = cfs_expression_new(ini, (cfs_expression){.operation = CFS_OP_SHIFT_LEFT,
                                                        .operands = {base, shift},
                                                        .line = item.line});
    }
    table->base = base->operation == CFS_OP_NUMBER ? NULL : base;
    table->pointer.base = table->base ? 0 : (uint32_t)base->number;
    return bank.text != NULL;
}

static void read_format(cfs_profile *profile, struct cfs_section *section,
                        struct cfs_profile_table *table)
{
    struct cfs_pointer_format *format = &table->pointer;
    *format = profile->console->pointer;
    format->order = table->order;
    read_window(section, format);
    bool has_bank = read_base(profile, section, table);
    bool is_banked = bank_size_of(profile, *format) > 0;
    uint8_t pieces = width_of_pieces(table->places.items);
    uint32_t usual = pieces ? pieces : has_bank ? 2 : is_banked ? 3 : format->width;
    format->width = (uint8_t)cfs_section_number(section, "pointer-size", 1, 4, usual);
    format->bits = (uint8_t)cfs_section_number(section, "address-bits", 1, 8U * format->width, 0);
    format->is_signed = !is_banked && cfs_section_flag(section, "signed");
    bool lacks_bank = is_banked && format->width < 3 && !has_bank && !format->base;
    if (!table->base && (lacks_bank || cfs_pointer_reach(*format).length == 0)) {
        cfs_ini_fail(section->ini, section->line,
                     "these %u-byte pointers cannot name a place in ROM; set `%s`", format->width,
                     is_banked ? "bank" : "base");
    }
    table->has_null = cfs_section_item(section, "null").text != NULL;
    table->null = cfs_section_number(section, "null", 0, UINT32_MAX >> (32 - 8 * format->width), 0);
}

static void read_placement(const cfs_profile *profile, struct cfs_section *section,
                           struct cfs_profile_table *table)
{
    static const char *const policies[] = {
        [CFS_REUSE_NONE] = "none", [CFS_REUSE_SELF] = "self", [CFS_REUSE_POOL] = "pool", NULL};
    struct cfs_placement *placement = &table->kind.placement;
    uint32_t bank_size = bank_size_of(profile, table->pointer);
    if (bank_size && !cfs_section_flag(section, "cross-banks")) {
        placement->bank_size = bank_size;
        placement->first_bank = table->pointer.window.first_offset;
    }
    if (!cfs_section_flag_or(section, "move", true)) {
        placement->why_immovable = "the game depends on where it lies";
        return;
    }
    placement->reuse = (enum cfs_reuse)cfs_section_choice(section, "reuse", policies, 0);
    placement->alignment = cfs_section_number(section, "align", 1, CFS_PROFILE_ALIGNMENT_LIMIT,
                                              profile->console->alignment);
    bool stands_alone = table->part_count == 0 && !table->length && table->holds != CFS_HOLDS_SIZE;
    if (stands_alone && cfs_section_flag(section, "repack")) {
        table->kind.repack = cfs_profile_repack;
        if (placement->reuse != CFS_REUSE_POOL) {
            cfs_ini_fail(section->ini, cfs_section_item(section, "repack").line,
                         "repacking gives one asset's bytes to another; list every pointer to "
                         "them, then add `reuse = pool`");
        }
    }
}

void cfs_profile_read_pointers(cfs_profile *profile, struct cfs_section *section,
                               struct cfs_profile_table *table)
{
    static const char *const sharing[] = {"copy", "link", NULL};
    read_format(profile, section, table);
    read_placement(profile, section, table);
    read_further_pointers(profile, section, table);
    check_pieces(profile->ini, table->places, table->pointer.width);
    check_pieces(profile->ini, table->further_pointers, table->pointer.width);
    table->links_shared = cfs_section_choice(section, "shared", sharing, 0) == 1;
    table->is_mixed = table->kind.chain.outer && cfs_section_flag(section, "mixed");
}
