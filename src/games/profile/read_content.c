/* What a [table]'s assets hold: their codecs, their shape and their length. */
#include "cartfs/games/profile/entry.h"
#include "cartfs/games/profile/read.h"
#include "cartfs/games/size_file.h"

enum {
    USUAL_LIMIT = 0x10000,
    SIZE_TEXT_LIMIT = 256,
};

static const struct cfs_codec *read_codec(cfs_ini *ini, struct cfs_item item)
{
    const struct cfs_codec *codec = cfs_codec_find(item.text);
    if (codec && !codec->needs_dictionary) {
        return codec;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (const struct cfs_codec *const *other = cfs_codecs; *other; other++) {
        if (!(*other)->needs_dictionary) {
            g_string_append_printf(known, " %s", (*other)->name);
        }
    }
    cfs_ini_fail(ini, item.line, "a profile has no codec `%s`; use one, or two with a comma, of:%s",
                 item.text, known->str);
    return NULL;
}

static void read_options(struct cfs_section *section, const struct cfs_codec *codec, uint32_t line,
                         struct cfs_codec_options *options)
{
    if (!codec || !codec->options) {
        return;
    }
    for (size_t i = 0; codec->options[i]; i++) {
        const struct cfs_codec_option *option = codec->options[i];
        cfs_codec_set(options, option,
                      option->choices ? (uint32_t)cfs_section_choice(section, option->name,
                                                                     option->choices, option->usual)
                                      : cfs_section_number(section, option->name, option->least,
                                                           option->most, option->usual));
    }
    g_autoptr(GError) error = NULL;
    if (codec->check && !codec->check(options, &error)) {
        cfs_ini_fail(section->ini, line, "%s", error->message);
    }
}

static void read_chain(struct cfs_section *section, struct cfs_chain *chain)
{
    const struct cfs_setting *list = cfs_section_list(section, "codec", 2);
    if (!list) {
        return;
    }
    chain->outer = read_codec(section->ini, cfs_setting_item(list, 0));
    if (list->items->len == 2) {
        chain->inner = read_codec(section->ini, cfs_setting_item(list, 1));
        chain->inner_limit =
            cfs_section_number(section, "inner-size", 1, CFS_PROFILE_SIZE_LIMIT, USUAL_LIMIT);
    }
    read_options(section, chain->outer, list->line, &chain->options);
    read_options(section, chain->inner, list->line, &chain->options);
}

static void read_grid(const cfs_profile *profile, struct cfs_section *section, struct cfs_item item,
                      struct cfs_profile_table *table)
{
    static const char *const orders[] = {"rows", "columns", NULL};
    cfs_ini *ini = section->ini;
    struct cfs_kind *kind = &table->kind;
    struct cfs_grid_shape *grid = &kind->shape.grid;
    kind->shape.type = CFS_SHAPE_GRID;
    grid->order = table->order;
    grid->cell_width = (uint8_t)cfs_section_number(section, "cell", 1, 2, 1);
    grid->is_by_column = cfs_section_choice(section, "cells", orders, 0) == 1;
    table->size_table = cfs_profile_named_table(profile, item.text);
    uint32_t width = 0;
    uint32_t height = 0;
    if (table->size_table) {
        if (table->size_table->holds != CFS_HOLDS_SIZE ||
            (table->record && table->size_table->record != table->record)) {
            cfs_ini_fail(ini, item.line,
                         "`%s` cannot give this grid's size; name a %s that has "
                         "`holds = size`",
                         item.text, table->record ? "part of its record" : "table");
        }
    } else if (cfs_item_skip(ini, &item, "stored")) {
        grid->size_width = (uint8_t)cfs_item_number(ini, item, 1, 2);
        grid->size_bias = cfs_section_flag(section, "less-one");
        kind->length = CFS_LENGTH_STATED;
    } else if (!cfs_item_sides(ini, item, CFS_PROFILE_SIDE_LIMIT, &width, &height)) {
        cfs_ini_fail(ini, item.line, "`%s` is no grid; write one such as 32x16, or `stored 1`%s",
                     item.text, profile->format > 1 ? ", or name a size above" : "");
    }
    grid->width = (uint16_t)width;
    grid->height = (uint16_t)height;
    kind->size = width * height * grid->cell_width;
    if (kind->size > CFS_PROFILE_SIZE_LIMIT) {
        cfs_ini_fail(ini, item.line, "this grid takes %u bytes; an asset has at most %d",
                     kind->size, CFS_PROFILE_SIZE_LIMIT);
    }
}

/* Ends a group of fields that share `bits` bits. Until now each field's `shift` has counted the
 * bits above it; from now on it counts those below. */
static void close_group(struct cfs_field *first, const struct cfs_field *end, uint32_t bits)
{
    for (struct cfs_field *field = first; field < end; field++) {
        field->width = (uint8_t)(bits / 8);
        field->shift = (uint8_t)(bits - field->shift - field->bits);
    }
}

static void read_fields(const cfs_profile *profile, const struct cfs_setting *list,
                        enum cfs_byte_order order, struct cfs_shape *shape)
{
    cfs_ini *ini = profile->ini;
    struct cfs_record_shape *records = &shape->records;
    struct cfs_field *fields = cfs_ini_keep(ini, g_new0(struct cfs_field, list->items->len));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    shape->type = CFS_SHAPE_RECORDS;
    records->fields = fields;
    struct cfs_field *group = fields;
    uint32_t open_bits = 0;
    for (guint i = 0; i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        struct cfs_item name = cfs_item_shift(ini, &item);
        struct cfs_item amount = cfs_item_shift(ini, &item);
        bool is_gap = g_str_equal(name.text, "-");
        bool is_bits = profile->format > 1 && !is_gap &&
                       (cfs_item_skip(ini, &item, "bits") || cfs_item_skip(ini, &item, "bit"));
        uint32_t most = is_gap ? UINT8_MAX : is_bits ? 32 - open_bits : 4;
        uint8_t count = (uint8_t)(*amount.text ? cfs_item_number(ini, amount, 1, most) : 1);
        cfs_item_finish(ini, item);
        if (open_bits > 0 && !is_bits) {
            break;
        }
        group = open_bits > 0 ? group : fields + records->field_count;
        if (!is_gap) {
            struct cfs_field *field = &fields[records->field_count++];
            *field = (struct cfs_field){cfs_item_name(ini, name),
                                        records->size,
                                        count,
                                        order,
                                        .shift = (uint8_t)open_bits,
                                        .bits = is_bits ? count : 0};
            if (!g_hash_table_add(names, (gpointer)field->name)) {
                cfs_ini_fail(ini, item.line, "two fields are `%s`; rename one", field->name);
            }
        }
        open_bits += is_bits ? count : 0;
        if (!is_bits) {
            records->size += count;
        } else if (open_bits % 8 == 0) {
            close_group(group, fields + records->field_count, open_bits);
            records->size += (uint16_t)(open_bits / 8);
            open_bits = 0;
        }
    }
    if (open_bits > 0) {
        cfs_ini_fail(ini, list->line, "the bits from `%s` on are no whole bytes; name the rest",
                     group->name);
    } else if (records->field_count == 0) {
        cfs_ini_fail(ini, list->line, "these fields are all gaps; name one, or remove `fields`");
    }
}

static GBytes *normalize_size(struct cfs_span text, GError **error)
{
    uint32_t width = 0;
    uint32_t height = 0;
    return cfs_size_file_parse(text, &width, &height, error) ? cfs_size_file_text(width, height)
                                                             : NULL;
}

static void read_size_fields(const cfs_profile *profile, struct cfs_section *section,
                             struct cfs_profile_table *table)
{
    const struct cfs_setting *list = cfs_section_list(section, "fields", CFS_PROFILE_LIST_LIMIT);
    struct cfs_shape shape = {0};
    if (list) {
        read_fields(profile, list, table->order, &shape);
    }
    for (size_t i = 0; i < shape.records.field_count; i++) {
        const struct cfs_field *field = &shape.records.fields[i];
        table->sides[g_str_equal(field->name, "height")] = *field;
    }
    if (shape.records.field_count != 2 || g_strcmp0(table->sides[0].name, "width") != 0 ||
        !table->sides[1].name) {
        cfs_ini_fail(section->ini, list ? list->line : section->line,
                     "a size has two fields; write them as `fields = width 2, height 2`");
    }
    table->item_size = shape.records.size;
    table->side_bias = cfs_section_flag(section, "less-one");
    table->kind.shape.type = CFS_SHAPE_TEXT;
    table->kind.length = CFS_LENGTH_FREE;
    table->kind.max_size = SIZE_TEXT_LIMIT;
    table->kind.normalize = normalize_size;
}

static bool read_end_mark(struct cfs_section *section, struct cfs_kind *kind)
{
    struct cfs_item item = cfs_section_item(section, "end-mark");
    if (item.text) {
        kind->end_mark = cfs_item_bytes(section->ini, item);
        kind->shape.records.trailer = (uint16_t)kind->end_mark.size;
        kind->length = CFS_LENGTH_STATED;
        if (kind->end_mark.size == 0) {
            cfs_ini_fail(section->ini, item.line, "an end mark is hex bytes; write it as ff ff");
        }
    }
    return item.text != NULL;
}

static bool read_length_field(cfs_profile *profile, struct cfs_section *section,
                              struct cfs_profile_table *table)
{
    const cfs_expression *length = cfs_section_expression(&profile->names, section, "length");
    if (!length) {
        return false;
    }
    const cfs_expression *unit = length->operation == CFS_OP_MULTIPLY ? length->operands[1] : NULL;
    table->length = unit ? length->operands[0] : length;
    table->length_unit = unit ? (uint32_t)unit->number : 1;
    table->length_order = profile->console->pointer.order;
    table->kind.length = CFS_LENGTH_FREE;
    if (table->length->operation != CFS_OP_READ ||
        (unit && (unit->operation != CFS_OP_NUMBER || unit->number < 1 ||
                  unit->number > CFS_PROFILE_SIZE_LIMIT))) {
        cfs_ini_fail(section->ini, cfs_section_item(section, "length").line,
                     "a length is a field that cartfs can rewrite; write it as u16[OFFSET], or as "
                     "u8[OFFSET] * BYTES");
    }
    return true;
}

static void read_size(cfs_profile *profile, struct cfs_section *section,
                      struct cfs_profile_table *table)
{
    cfs_ini *ini = section->ini;
    struct cfs_kind *kind = &table->kind;
    struct cfs_item item = cfs_section_item(section, "size");
    bool is_one_record = !item.text && !kind->chain.outer && table->holds != CFS_HOLDS_COLOURS;
    kind->size = is_one_record ? kind->shape.records.size : 0;
    const cfs_expression *size =
        item.text && profile->format > 1 ? cfs_item_expression(&profile->names, item) : NULL;
    if (size && size->operation != CFS_OP_NUMBER) {
        table->size = size;
        return;
    }
    if (item.text) {
        g_autofree char *folded = size ? g_strdup_printf("%" G_GINT64_FORMAT, size->number) : NULL;
        item.text = folded ? folded : item.text;
        kind->size = cfs_item_number(ini, item, 1, CFS_PROFILE_SIZE_LIMIT);
    }
    kind->length = kind->size ? CFS_LENGTH_FIXED : CFS_LENGTH_FREE;
    if (!kind->size && !kind->chain.outer) {
        cfs_ini_fail(ini, item.line,
                     "nothing says how long an entry is; add `size`, `grid`, `fields` or `codec`");
    } else if (table->item_size && kind->size % table->item_size != 0) {
        cfs_ini_fail(ini, item.line, "%u bytes are not whole records of %u; correct `size` or `%s`",
                     kind->size, table->item_size,
                     table->holds == CFS_HOLDS_DATA ? "fields" : "holds");
    }
}

/* A view keeps the bytes of a gap at their offset. If records can be added, removed or reordered,
 * those bytes would end up in another record. */
static void refuse_gaps(struct cfs_section *section, const struct cfs_profile_table *table)
{
    const struct cfs_record_shape *records = &table->kind.shape.records;
    uint32_t bits = 0;
    for (size_t i = 0; i < records->field_count; i++) {
        bits += g_bit_storage(cfs_field_largest(&records->fields[i]));
    }
    if (table->kind.shape.type == CFS_SHAPE_RECORDS && bits < 8U * records->size) {
        cfs_ini_fail(section->ini,
                     cfs_section_list(section, "fields", CFS_PROFILE_LIST_LIMIT)->line,
                     "a gap would stay behind when a record of this list is removed or reordered; "
                     "give it a name, such as `unknown 2`");
    }
}

static void read_length(cfs_profile *profile, struct cfs_section *section,
                        struct cfs_profile_table *table)
{
    struct cfs_kind *kind = &table->kind;
    /* The art view would take an end mark for pixels or for a colour. */
    bool may_have_mark = table->holds != CFS_HOLDS_TILES && table->holds != CFS_HOLDS_COLOURS;
    if (kind->shape.type != CFS_SHAPE_GRID && !(may_have_mark && read_end_mark(section, kind)) &&
        !read_length_field(profile, section, table)) {
        read_size(profile, section, table);
    }
    if (kind->size == 0) {
        kind->max_size =
            cfs_section_number(section, "max-size", 1, CFS_PROFILE_SIZE_LIMIT, USUAL_LIMIT);
    }
    if (kind->length != CFS_LENGTH_FIXED && !cfs_section_flag_or(section, "resize", true)) {
        table->keeps_size = true;
        kind->length = kind->length == CFS_LENGTH_FREE ? CFS_LENGTH_FIXED : kind->length;
    }
    bool is_list = (table->length || kind->end_mark.size > 0) && !table->keeps_size;
    if (is_list || table->holds == CFS_HOLDS_OBJECTS) {
        refuse_gaps(section, table);
    }
}

static void read_limits(cfs_profile *profile, struct cfs_section *section,
                        struct cfs_profile_table *table)
{
    const struct cfs_shape *shape = &table->kind.shape;
    bool is_grid = shape->type == CFS_SHAPE_GRID;
    bool is_size = table->holds == CFS_HOLDS_SIZE;
    const char *variables[CFS_VARIABLE_FIELDS + CFS_PROFILE_LIST_LIMIT] = {
        [CFS_VARIABLE_BYTES] = is_size ? NULL : "bytes",
        [CFS_VARIABLE_WIDTH] = is_grid || is_size ? "width" : NULL,
        [CFS_VARIABLE_HEIGHT] = is_grid || is_size ? "height" : NULL,
        [CFS_VARIABLE_COUNT] = is_size ? NULL : "count",
        [CFS_VARIABLE_CELL] = is_grid ? "cell" : NULL,
    };
    for (size_t i = 0; i < shape->records.field_count; i++) {
        variables[CFS_VARIABLE_FIELDS + i] = shape->records.fields[i].name;
    }
    profile->names.variables = variables;
    profile->names.variable_count = G_N_ELEMENTS(variables);
    table->limits = cfs_profile_read_conditions(profile, section, "limit", "this is past");
    profile->names.variables = NULL;
    profile->names.variable_count = 0;
    for (size_t i = 0; i < table->limits.count; i++) {
        if (table->limits.items[i].test->uses_image) {
            cfs_ini_fail(profile->ini, table->limits.items[i].line,
                         "a limit is about new content, and cannot read the image; use `require`");
        }
    }
}

static void read_shape(const cfs_profile *profile, struct cfs_section *section,
                       struct cfs_profile_table *table)
{
    bool is_data = table->holds == CFS_HOLDS_DATA;
    struct cfs_item grid = is_data ? cfs_section_item(section, "grid") : (struct cfs_item){0};
    const struct cfs_setting *fields =
        !grid.text && (is_data || table->holds == CFS_HOLDS_OBJECTS)
            ? cfs_section_list(section, "fields", CFS_PROFILE_LIST_LIMIT)
            : NULL;
    if (grid.text) {
        read_grid(profile, section, grid, table);
    } else if (fields) {
        read_fields(profile, fields, table->order, &table->kind.shape);
        table->item_size = table->kind.shape.records.size;
    }
    cfs_profile_read_graphics(profile, section, table);
}

void cfs_profile_read_content(cfs_profile *profile, struct cfs_section *section,
                              struct cfs_profile_table *table)
{
    static const char *const contents[] = {
        [CFS_HOLDS_DATA] = "data",
        [CFS_HOLDS_SIZE] = "size",
        [CFS_HOLDS_TILES] = "tiles",
        [CFS_HOLDS_BLOCKS] = "blocks",
        [CFS_HOLDS_COLOURS] = "colours",
        [CFS_HOLDS_OBJECTS] = "objects",
        NULL,
    };
    table->holds = (enum cfs_profile_content)cfs_section_choice(section, "holds", contents, 0);
    table->kind.validate = cfs_profile_validate;
    table->kind.store = cfs_profile_store;
    if (table->holds == CFS_HOLDS_SIZE) {
        read_size_fields(profile, section, table);
    } else {
        read_chain(section, &table->kind.chain);
        read_shape(profile, section, table);
        read_length(profile, section, table);
    }
    read_limits(profile, section, table);
}
