/* A line of field names, a record a line, then `end`. A list with a head has that record first,
 * under a line of names of its own. */
#include "cartfs/base/text.h"
#include "cartfs/views/rows.h"
#include "cartfs/views/text/form.h"

static const struct cfs_field *field_at(const struct cfs_record_shape *shape, size_t index)
{
    return index < shape->field_count ? &shape->fields[index] : shape->tail;
}

static size_t digits_of(const struct cfs_field *field)
{
    return (size_t)2 * cfs_field_value_width(field);
}

/* Pads a field's column, in which `used` characters are already written. A column's width depends
 * only on the shape, so editing one record never shifts the text of another. */
static void pad(GString *text, const struct cfs_field *field, size_t used)
{
    for (size_t i = used; i < MAX(strlen(field->name), digits_of(field)) + 2; i++) {
        g_string_append_c(text, ' ');
    }
}

static void end_line(GString *text)
{
    while (text->str[text->len - 1] == ' ') {
        g_string_truncate(text, text->len - 1);
    }
    g_string_append_c(text, '\n');
}

static char *tail_heading(const struct cfs_record_shape *shape)
{
    return g_strconcat(shape->tail->name, "...", NULL);
}

static void write_header(const struct cfs_record_shape *shape, GString *text)
{
    for (size_t i = 0; i < shape->field_count; i++) {
        g_string_append(text, shape->fields[i].name);
        pad(text, &shape->fields[i], strlen(shape->fields[i].name));
    }
    if (shape->tail) {
        g_autofree char *heading = tail_heading(shape);
        g_string_append(text, heading);
    }
    end_line(text);
}

static void write_labels(const struct cfs_record_shape *shape, const GArray *row, GString *text)
{
    const char *separator = "# ";
    for (guint i = 0; i < row->len; i++) {
        const struct cfs_field *field = field_at(shape, i);
        const char *label = field->label ? field->label(cfs_row_value(row, i)) : NULL;
        if (label) {
            g_autofree char *line = cfs_text_one_line(label);
            g_string_append_printf(text, "%s%s", separator, line);
            separator = ", ";
        }
    }
}

static void write_row(const struct cfs_asset *asset, const GArray *row, size_t index, GString *text)
{
    const struct cfs_record_shape *shape = cfs_record_shape_at(&asset->kind->shape.records, index);
    for (guint i = 0; i < row->len; i++) {
        const struct cfs_field *field = field_at(shape, i);
        cfs_text_append_hex(text, cfs_field_value_width(field), cfs_row_value(row, i));
        if (i < shape->field_count) {
            pad(text, field, digits_of(field));
        } else {
            g_string_append_c(text, ' ');
        }
    }
    g_autofree char *comment = shape->describe ? shape->describe(asset, row, index) : NULL;
    if (comment) {
        g_autofree char *line = cfs_text_one_line(comment);
        g_string_append_printf(text, "# %s", line);
    } else {
        write_labels(shape, row, text);
    }
    end_line(text);
}

static void write_records(const struct cfs_asset *asset, GString *text)
{
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
    guint record = 0;
    if (shape->head) {
        write_header(shape->head, text);
        write_row(asset, cfs_rows_at(rows, record++), 0, text);
        g_string_append_c(text, '\n');
    }
    write_header(shape, text);
    for (; record < rows->len; record++) {
        write_row(asset, cfs_rows_at(rows, record), record, text);
    }
    g_string_append(text, "end\n");
}

static bool read_heading(struct cfs_reader *reader, const char *heading, GError **error)
{
    return cfs_reader_take(reader, heading) ||
           cfs_reader_expected(reader, error, "`%s` in the line of field names", heading);
}

static bool read_header(const struct cfs_record_shape *shape, struct cfs_reader *reader,
                        GError **error)
{
    for (size_t i = 0; i < shape->field_count; i++) {
        if (!read_heading(reader, shape->fields[i].name, error)) {
            return false;
        }
    }
    g_autofree char *tail = shape->tail ? tail_heading(shape) : NULL;
    return (!tail || read_heading(reader, tail, error)) &&
           cfs_reader_end_line(reader, "the last field's name", error);
}

static bool read_row(const struct cfs_record_shape *shape, struct cfs_reader *reader, GArray *row,
                     GError **error)
{
    while (row->len < shape->field_count || (shape->tail && cfs_reader_has_word(reader))) {
        const struct cfs_field *field = field_at(shape, row->len);
        g_autofree char *what = g_strconcat("`", field->name, "`", NULL);
        uint32_t value = 0;
        if (!cfs_reader_hex(reader, what, cfs_field_value_width(field), &value, error)) {
            return false;
        }
        g_array_append_val(row, value);
    }
    return cfs_reader_end_line(reader, "the last field", error);
}

/* How many records the text may hold. */
struct bounds {
    size_t least, most;
};

static struct bounds bounds_of(const struct cfs_asset *asset, size_t present)
{
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    if (shape->count) {
        return (struct bounds){shape->count, shape->count};
    }
    if (!shape->join && asset->kind->length == CFS_LENGTH_FIXED && asset->content) {
        return (struct bounds){present, present};
    }
    return (struct bounds){0, MAX(present, cfs_asset_max_size(asset))};
}

/* `places` gets a struct cfs_reader for the start of each row, and one for `end`. */
static bool read_rows(const struct cfs_asset *asset, struct bounds bounds,
                      struct cfs_reader *reader, cfs_rows *rows, GArray *places, GError **error)
{
    const struct cfs_kind *kind = asset->kind;
    const struct cfs_record_shape *head = kind->shape.records.head;
    if (head) {
        g_array_append_val(places, *reader);
        if (!read_header(head, reader, error) ||
            !read_row(head, reader, cfs_rows_add(rows, NULL, 0), error)) {
            return false;
        }
    }
    if (!read_header(&kind->shape.records, reader, error)) {
        return false;
    }
    while (cfs_reader_in_list(reader)) {
        if (rows->len == bounds.most) {
            return cfs_reader_expected(reader, error, "`end`, as this %s has no room for record %u",
                                       kind->noun, rows->len + 1);
        }
        g_array_append_val(places, *reader);
        if (!read_row(&kind->shape.records, reader, cfs_rows_add(rows, NULL, 0), error)) {
            return false;
        }
    }
    if (rows->len < bounds.least) {
        return cfs_reader_expected(reader, error, "record %u of the %zu that this %s must have",
                                   rows->len + 1, bounds.least, kind->noun);
    }
    g_array_append_val(places, *reader);
    return cfs_reader_end_list(reader, error);
}

/* Finds the first row that causes `refusal`, since cfs_rows_join does not say which it was. This is
 * a binary search over prefixes of the rows. If the list's length is unchanged, each prefix is
 * completed with the asset's present rows. */
static guint find_refused_row(const struct cfs_asset *asset, const cfs_rows *rows,
                              const cfs_rows *present, const GError *refusal)
{
    guint first = 0;
    guint last = MAX(rows->len, 1) - 1;
    while (first < last) {
        guint middle = first + (last - first) / 2;
        guint count = rows->len == present->len ? rows->len : middle + 1;
        g_autoptr(GPtrArray) fewer = g_ptr_array_sized_new(count);
        for (guint i = 0; i < count; i++) {
            g_ptr_array_add(fewer, (i <= middle ? rows : present)->pdata[i]);
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) content = cfs_rows_join(asset, fewer, &error);
        if (!content && g_str_equal(error->message, refusal->message)) {
            last = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

static bool read_list(const struct cfs_asset *asset, struct cfs_reader *reader,
                      cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_rows) present = cfs_rows_split(asset, cfs_asset_content(asset));
    g_autoptr(cfs_rows) rows = cfs_rows_new();
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(struct cfs_reader));
    if (!read_rows(asset, bounds_of(asset, present->len), reader, rows, places, error)) {
        return false;
    }
    /* Unchanged rows keep the asset's exact bytes. Joining them again might fail or give other
     * bytes if the stored content is invalid. */
    GError *refusal = NULL;
    g_autoptr(GBytes) content = asset->content && cfs_rows_equal(rows, present)
                                    ? g_bytes_ref(asset->content)
                                    : cfs_rows_join(asset, rows, &refusal);
    if (!content) {
        g_assert(refusal);
        guint row = find_refused_row(asset, rows, present, refusal);
        g_propagate_error(error, refusal);
        return cfs_reader_locate(&g_array_index(places, struct cfs_reader, row), error);
    }
    cfs_changes_set(changes, asset->path, content);
    return true;
}

/* The line of field names tells whether an earlier release wrote the text. */
static bool read_records(const struct cfs_asset *asset, struct cfs_reader *reader,
                         cfs_changes *changes, GError **error)
{
    const struct cfs_record_shape *former = asset->kind->shape.records.former;
    struct cfs_reader ahead = *reader;
    if (!former || !read_header(former, &ahead, NULL)) {
        return read_list(asset, reader, changes, error);
    }
    struct cfs_kind former_kind = *asset->kind;
    former_kind.shape.records = *former;
    struct cfs_asset former_asset = *asset;
    former_asset.kind = &former_kind;
    return read_list(&former_asset, reader, changes, error);
}

const struct cfs_text_form cfs_text_records = {
    .legend = "a record a line, in hex",
    .write = write_records,
    .read = read_records,
};
