/* Where a [table] lies and which slots it has, and the [part]s of its records. */
#include "cartfs/games/profile/read.h"

/* clang-format off */
#define CONTENT_KEYS                                                                               \
    {"order", 1}, {"codec", 1}, {"inner-size", 1}, {"size", 1}, {"max-size", 1}, {"grid", 1},      \
    {"cell", 1}, {"fields", 1}, {"cells", 2}, {"less-one", 2}, {"end-mark", 2}, {"length", 2},     \
    {"resize", 2}, {"limit", 2}, {"require", 2}, {"holds", 2}, {"pixels", 2}, {"block", 2},        \
    {"layers", 2}, {"entry", 2}, {"unit", 2}, {"kinds", 2}, {"align", 1}, {"path", 1}

static const struct cfs_profile_key table_keys[] = {
    {"pointers", 1}, {"data", 1}, {"count", 1}, {"slots", 1}, {"stride", 1}, {"when", 2},
    {"mixed", 1}, {"pointer-size", 1}, {"base", 1}, {"bank", 1}, {"window", 2}, {"signed", 2},
    {"address-bits", 2}, {"null", 1}, {"also", 2}, {"shared", 2}, {"move", 2}, {"reuse", 1},
    {"repack", 2}, {"cross-banks", 1}, CONTENT_KEYS, {"numbers", 1}, {"names", 1}, {0},
};
/* clang-format on */

static const struct cfs_profile_key part_keys[] = {CONTENT_KEYS, {"hidden", 2}, {0}};

static struct cfs_profile_place read_place(cfs_profile *profile, struct cfs_item item,
                                           bool is_pointer, struct cfs_profile_table *table)
{
    table->is_via = table->places.count == 1 && cfs_item_skip(profile->ini, &item, "via");
    struct cfs_profile_place place =
        is_pointer && !table->is_via
            ? cfs_profile_take_place(profile, &item)
            : (struct cfs_profile_place){.offset = cfs_profile_take_value(profile, &item)};
    cfs_item_finish(profile->ini, item);
    if (table->is_via) {
        place.offset = cfs_expression_new(profile->ini, (cfs_expression){.operation = CFS_OP_FOLLOW,
                                                                         .number = true,
                                                                         .operands = {place.offset},
                                                                         .line = item.line});
    }
    return place;
}

/* True for a table of pointers, false for one of the assets themselves. */
static bool read_places(cfs_profile *profile, struct cfs_section *section,
                        struct cfs_profile_table *table)
{
    size_t most = profile->format > 1 ? CFS_PROFILE_ENTRY_LIMIT : 1;
    const struct cfs_setting *pointers = cfs_section_list(section, "pointers", most);
    const struct cfs_setting *list = pointers ? pointers : cfs_section_list(section, "data", most);
    table->line = list ? list->line : section->line;
    if (!list) {
        cfs_ini_fail(section->ini, section->line,
                     "[%s] does not say where it is; add `pointers = OFFSET` or `data = OFFSET`",
                     section->title);
    }
    struct cfs_profile_places *places = &table->places;
    places->count = list ? list->items->len : 1;
    places->items = cfs_ini_keep(profile->ini, g_new(struct cfs_profile_place, places->count));
    for (size_t i = 0; i < places->count; i++) {
        struct cfs_item item = list ? cfs_setting_item(list, i) : (struct cfs_item){"0", 0};
        places->items[i] = read_place(profile, item, pointers != NULL, table);
    }
    return pointers != NULL;
}

static bool depends_on_image(const struct cfs_setting *slots)
{
    for (guint i = 0; i < slots->items->len; i++) {
        const char *text = cfs_setting_item(slots, i).text;
        if (g_ascii_isalpha(*text) || strcasestr(text, "for")) {
            return true;
        }
    }
    return false;
}

/* An item that is only a range or a table stands for `slot for` that. */
static void read_slot_sources(cfs_profile *profile, const struct cfs_setting *list,
                              struct cfs_profile_table *table)
{
    struct cfs_profile_places *sources = &table->slot_sources;
    sources->count = list->items->len;
    sources->items = cfs_ini_keep(profile->ini, g_new0(struct cfs_profile_place, sources->count));
    for (size_t i = 0; i < sources->count; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        bool is_bare = !strcasestr(item.text, "for ") &&
                       (!g_ascii_isalpha(*item.text) || !strpbrk(item.text, "[( "));
        g_autofree char *text = g_strconcat(is_bare ? "slot for " : "", item.text, NULL);
        item.text = text;
        sources->items[i].offset = cfs_item_take_expression(&profile->names, &item);
        cfs_profile_read_for(profile, item, &sources->items[i]);
        table->slot_count =
            MIN(table->slot_count + sources->items[i].range.length, CFS_PROFILE_ENTRY_LIMIT + 1U);
    }
}

static void set_slots(cfs_ini *ini, const cfs_extents *set, struct cfs_profile_table *table)
{
    uint32_t *slots = cfs_ini_keep(ini, g_new(uint32_t, cfs_extents_total(set)));
    for (uint32_t run = 0; run < set->count; run++) {
        for (uint32_t i = 0; i < set->runs[run].length; i++) {
            slots[table->slot_count++] = set->runs[run].offset + i;
        }
    }
    table->slots = slots;
}

/* False for a table that is a single asset. */
static bool read_slots(cfs_profile *profile, struct cfs_section *section,
                       struct cfs_profile_table *table)
{
    cfs_ini *ini = section->ini;
    bool is_listed = table->places.count > 1;
    const struct cfs_setting *list =
        is_listed ? NULL : cfs_section_list(section, "slots", CFS_PROFILE_ENTRY_LIMIT);
    if (list && profile->format > 1 && depends_on_image(list)) {
        read_slot_sources(profile, list, table);
        return true;
    }
    g_autoptr(cfs_extents) set = cfs_extents_new();
    for (guint i = 0; list && i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        struct cfs_extent range = cfs_item_range(ini, item, CFS_PROFILE_ENTRY_LIMIT - 1);
        if (cfs_extents_overlap(set, range)) {
            cfs_ini_fail(ini, item.line, "%s repeats a slot; list each once", item.text);
        }
        cfs_extents_add(set, range);
    }
    uint32_t count = is_listed ? (uint32_t)table->places.count
                     : list    ? 0
                            : cfs_section_number(section, "count", 1, CFS_PROFILE_ENTRY_LIMIT, 0);
    cfs_extents_add(set, (struct cfs_extent){0, list ? 0 : MAX(count, 1)});
    set_slots(ini, set, table);
    return list || count > 0;
}

static bool uses_slot(const cfs_expression *expression)
{
    return expression && expression->uses_slot;
}

static void read_stride(struct cfs_section *section, struct cfs_profile_table *table)
{
    const struct cfs_profile_place *place = table->places.items;
    if (table->places.count > 1 || uses_slot(place->offset)) {
        return;
    }
    const struct cfs_kind *kind = &table->kind;
    bool is_split = place->high || place->bank;
    uint32_t entry = is_split                         ? 0
                     : table->pointer.width           ? table->pointer.width
                     : table->holds == CFS_HOLDS_SIZE ? table->item_size
                     : kind->chain.outer              ? 0
                                                      : kind->size;
    table->stride = cfs_section_number(section, "stride", MAX(entry, 1), CFS_IMAGE_LIMIT, entry);
    if (table->stride == 0 && !is_split && (!table->slots || table->slots[table->slot_count - 1])) {
        cfs_ini_fail(section->ini, table->line,
                     "these entries differ in length; say how far apart they are with `stride`");
    }
    table->is_regular = table->slots && !uses_slot(place->high) && !uses_slot(place->bank) &&
                        !uses_slot(table->base);
}

static void read_order(struct cfs_section *section, struct cfs_profile_table *table,
                       enum cfs_byte_order usual)
{
    static const char *const orders[] = {
        [CFS_LITTLE_ENDIAN] = "little", [CFS_BIG_ENDIAN] = "big", NULL};
    table->order = (enum cfs_byte_order)cfs_section_choice(section, "order", orders, usual);
}

static void read_requirements(cfs_profile *profile, struct cfs_section *section,
                              struct cfs_profile_table *table)
{
    table->requirements =
        cfs_profile_read_conditions(profile, section, "require", "the image does not meet");
}

void cfs_profile_read_table(cfs_profile *profile, struct cfs_section *section,
                            struct cfs_profile_table *table)
{
    cfs_profile_open_section(profile, section, table_keys);
    bool has_pointers = read_places(profile, section, table);
    bool is_numbered = read_slots(profile, section, table);
    table->when = cfs_section_expression(&profile->names, section, "when");
    read_order(section, table, profile->console->pointer.order);
    if (table->part_count == 0) {
        cfs_profile_read_content(profile, section, table);
    }
    if (has_pointers) {
        cfs_profile_read_pointers(profile, section, table);
    }
    read_stride(section, table);
    read_requirements(profile, section, table);
    cfs_profile_read_naming(section, table, is_numbered);
    cfs_section_finish(section);
}

void cfs_profile_read_part(cfs_profile *profile, struct cfs_section *section,
                           struct cfs_profile_table *part)
{
    const struct cfs_profile_table *record = part->record;
    cfs_profile_open_section(profile, section, part_keys);
    part->line = section->line;
    part->slots = record->slots;
    part->slot_count = record->slot_count;
    part->kind.placement = record->kind.placement;
    part->kind.placement.alignment = 0;
    part->part_alignment = cfs_section_number(section, "align", 1, CFS_PROFILE_ALIGNMENT_LIMIT, 1);
    part->is_hidden = cfs_section_flag(section, "hidden");
    if (part->is_hidden) {
        part->kind.size = cfs_section_number(section, "size", 1, CFS_PROFILE_SIZE_LIMIT, 0);
        if (part->kind.size == 0) {
            cfs_ini_fail(profile->ini, section->line, "a hidden part needs a `size`");
        }
    } else {
        read_order(section, part, record->order);
        cfs_profile_read_content(profile, section, part);
        read_requirements(profile, section, part);
        cfs_profile_read_part_naming(section, part);
    }
    cfs_section_finish(section);
}
