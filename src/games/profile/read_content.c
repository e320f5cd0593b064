/* What a [table]'s assets hold: their codecs, their shape and their length. */
#include "cartfs/games/profile/model.h"

enum {
    USUAL_LIMIT = 0x10000,
    LONGEST_SIDE = 4096,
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

static void read_grid(struct cfs_section *section, struct cfs_item item, enum cfs_byte_order order,
                      struct cfs_kind *kind)
{
    cfs_ini *ini = section->ini;
    struct cfs_grid_shape *grid = &kind->shape.grid;
    kind->shape.type = CFS_SHAPE_GRID;
    grid->order = order;
    grid->cell_width = (uint8_t)cfs_section_number(section, "cell", 1, 2, 1);
    if (cfs_item_skip(ini, &item, "stored")) {
        grid->size_width = (uint8_t)cfs_item_number(ini, item, 1, 2);
        kind->length = CFS_LENGTH_STATED;
        return;
    }
    /* Skip a leading 0x when looking for the x between the width and the height. */
    g_autofree char *text = g_strdup(item.text);
    char *cross = strpbrk(text + (g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0), "xX");
    if (!cross) {
        cfs_ini_fail(ini, item.line, "`%s` is no grid; write one such as 32x16, or `stored 1`",
                     text);
        return;
    }
    *cross = '\0';
    struct cfs_item width = {g_strstrip(text), item.line};
    struct cfs_item height = {g_strstrip(cross + 1), item.line};
    grid->width = (uint16_t)cfs_item_number(ini, width, 1, LONGEST_SIDE);
    grid->height = (uint16_t)cfs_item_number(ini, height, 1, LONGEST_SIDE);
    kind->size = (uint32_t)grid->width * grid->height * grid->cell_width;
    if (kind->size > CFS_PROFILE_SIZE_LIMIT) {
        cfs_ini_fail(ini, item.line, "this grid takes %u bytes; an asset has at most %d",
                     kind->size, CFS_PROFILE_SIZE_LIMIT);
    }
}

static void read_fields(cfs_ini *ini, const struct cfs_setting *list, enum cfs_byte_order order,
                        struct cfs_shape *shape)
{
    struct cfs_record_shape *records = &shape->records;
    struct cfs_field *fields = cfs_ini_keep(ini, g_new0(struct cfs_field, list->items->len));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    shape->type = CFS_SHAPE_RECORDS;
    records->fields = fields;
    for (guint i = 0; i < list->items->len; i++) {
        struct cfs_item item = cfs_setting_item(list, i);
        struct cfs_item name = cfs_item_shift(ini, &item);
        bool is_gap = g_str_equal(name.text, "-");
        uint8_t width =
            (uint8_t)(*item.text ? cfs_item_number(ini, item, 1, is_gap ? UINT8_MAX : 4) : 1);
        if (!is_gap) {
            struct cfs_field *field = &fields[records->field_count++];
            *field = (struct cfs_field){.name = cfs_item_name(ini, name),
                                        .offset = records->size,
                                        .width = width,
                                        .order = order};
            if (!g_hash_table_add(names, (gpointer)field->name)) {
                cfs_ini_fail(ini, item.line, "two fields are `%s`; rename one", field->name);
            }
        }
        records->size += width;
    }
    if (records->field_count == 0) {
        cfs_ini_fail(ini, list->line, "these fields are all gaps; name one, or remove `fields`");
    }
}

/* Content is whole records. If the present content has extra bytes after its records, such as an
 * end mark, new content may have as many. */
static bool validate_records(const cfs_catalog *catalog G_GNUC_UNUSED,
                             const struct cfs_asset *asset, struct cfs_span content,
                             GPtrArray *warnings G_GNUC_UNUSED, GError **error)
{
    size_t size = asset->kind->shape.records.size;
    return content.size % size == 0 ||
           content.size % size == cfs_asset_content(asset).size % size ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "%zu bytes are not whole records of %zu; complete the last one", content.size,
                    size);
}

static void read_length(struct cfs_section *section, struct cfs_kind *kind)
{
    uint32_t record = kind->shape.records.size;
    if (kind->shape.type != CFS_SHAPE_GRID) {
        uint32_t usual = kind->chain.outer ? 0 : record;
        kind->size = cfs_section_number(section, "size", 1, CFS_PROFILE_SIZE_LIMIT, usual);
        kind->length = kind->size ? CFS_LENGTH_FIXED : CFS_LENGTH_FREE;
        uint32_t line = cfs_section_item(section, "size").line;
        if (!kind->size && !kind->chain.outer) {
            cfs_ini_fail(section->ini, line,
                         "nothing says how long an entry is; add `size`, `grid`, `fields` or "
                         "`codec`");
        } else if (record && kind->size % record != 0) {
            cfs_ini_fail(section->ini, line,
                         "%u bytes are not whole records of %u; correct `size` or `fields`",
                         kind->size, record);
        }
    }
    if (kind->length != CFS_LENGTH_FIXED) {
        kind->max_size =
            cfs_section_number(section, "max-size", 1, CFS_PROFILE_SIZE_LIMIT, USUAL_LIMIT);
        kind->validate = record ? validate_records : NULL;
    }
}

void cfs_profile_read_content(struct cfs_section *section, enum cfs_byte_order order,
                              struct cfs_kind *kind)
{
    read_chain(section, &kind->chain);
    struct cfs_item grid = cfs_section_item(section, "grid");
    const struct cfs_setting *fields =
        grid.text ? NULL : cfs_section_list(section, "fields", CFS_PROFILE_LIST_LIMIT);
    if (grid.text) {
        read_grid(section, grid, order, kind);
    } else if (fields) {
        read_fields(section->ini, fields, order, &kind->shape);
    }
    read_length(section, kind);
}
