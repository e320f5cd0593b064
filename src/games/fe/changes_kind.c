/* A list of map changes as an asset: its length, its legal layouts and its rows. */
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/kinds.h"

/* A file with an impossible pointer counts as complete, so that `normalize` gets to say which
 * pointer is wrong. */
static size_t measure(struct cfs_span content)
{
    struct cfs_fe_changes list;
    cfs_fe_changes_parse(content, &list);
    if (!list.ended) {
        return list.count < CFS_FE_CHANGE_LIMIT ? cfs_fe_cells_start(&list) + CFS_FE_CHANGE_SIZE
                                                : content.size;
    }
    size_t end = cfs_fe_cells_start(&list);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct cfs_fe_change *change = &list.records[i];
        if (cfs_fe_change_bytes(change) == 0) {
            continue;
        }
        if (change->offset < cfs_fe_cells_start(&list) ||
            change->offset > CFS_FE_CHANGES_MAX_SIZE) {
            return content.size;
        }
        end = MAX(end, change->offset + cfs_fe_change_bytes(change));
    }
    return end;
}

static bool refuse_count(GError **error)
{
    return cfs_fail(error, CFS_ERROR_TOO_BIG,
                    "the list has more than %d records; end it with ff and eleven zeros",
                    CFS_FE_CHANGE_LIMIT);
}

static bool check_layout(struct cfs_span content, const struct cfs_fe_changes *list, GError **error)
{
    if (!list->ended) {
        return refuse_count(error);
    }
    size_t total = cfs_fe_cells_start(list);
    for (uint32_t i = 0; i < list->count; i++) {
        const struct cfs_fe_change *change = &list->records[i];
        uint32_t at = i * CFS_FE_CHANGE_SIZE;
        uint32_t bytes = cfs_fe_change_bytes(change);
        if (cfs_span_int(content, at + CFS_FE_CHANGE_SPARE, CFS_FE_CHANGE_SPARE_SIZE,
                         CFS_LITTLE_ENDIAN)) {
            return cfs_fail(
                error, CFS_ERROR_INVALID,
                "change 0x%02x has data in its three spare bytes (offset 0x%x); make them 0",
                change->id, at + CFS_FE_CHANGE_SPARE);
        }
        if (bytes > 0 &&
            (change->offset < cfs_fe_cells_start(list) || change->cells.size < bytes)) {
            return cfs_fail(
                error, CFS_ERROR_INVALID,
                "the pointer of change 0x%02x (offset 0x%x) is 0x%x; give the offset in "
                "this file of its %u bytes of cells, 0x%x or later",
                change->id, at + CFS_FE_CHANGE_POINTER, change->offset, bytes,
                cfs_fe_cells_start(list));
        }
        total += bytes;
    }
    return total <= CFS_FE_CHANGES_MAX_SIZE ||
           cfs_fail(error, CFS_ERROR_TOO_BIG,
                    "the records and their cells come to %zu bytes; keep them within %d", total,
                    CFS_FE_CHANGES_MAX_SIZE);
}

/* Cells may be written in any order, and shared; they read back in the order of their records. */
static GBytes *normalize(struct cfs_span content, GError **error)
{
    struct cfs_fe_changes list;
    cfs_fe_changes_parse(content, &list);
    return check_layout(content, &list, error) ? cfs_fe_changes_format(&list) : NULL;
}

static const struct cfs_field fields[] = {
    {.name = "id", .width = 1},    {.name = "x", .width = 1},      {.name = "y", .width = 1},
    {.name = "width", .width = 1}, {.name = "height", .width = 1},
};
static const struct cfs_field cell_field = {.name = "cells", .width = CFS_FE_CELL_SIZE};

static void split(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                  cfs_rows *rows)
{
    struct cfs_fe_changes list;
    cfs_fe_changes_parse(content, &list);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct cfs_fe_change *change = &list.records[i];
        const uint32_t values[] = {change->id, change->x, change->y, change->width, change->height};
        GArray *row = cfs_rows_add(rows, values, G_N_ELEMENTS(values));
        for (size_t at = 0; at < change->cells.size; at += CFS_FE_CELL_SIZE) {
            uint32_t cell = cfs_span_le16(change->cells, at);
            g_array_append_val(row, cell);
        }
    }
}

static bool has_null_record(const struct cfs_fe_changes *list, uint8_t id)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->records[i].id == id && list->records[i].is_null) {
            return true;
        }
    }
    return false;
}

/* Appends the row's cells to `cells`, and notes their offset there. A row may leave out its cells
 * only if that record has none in the `old` list: otherwise they were more likely forgotten. */
static bool take_row(const GArray *row, const struct cfs_fe_changes *old,
                     struct cfs_fe_change *change, GByteArray *cells, GError **error)
{
    *change = (struct cfs_fe_change){
        .id = (uint8_t)cfs_row_value(row, 0),
        .x = (uint8_t)cfs_row_value(row, 1),
        .y = (uint8_t)cfs_row_value(row, 2),
        .width = (uint8_t)cfs_row_value(row, 3),
        .height = (uint8_t)cfs_row_value(row, 4),
        .offset = cells->len,
    };
    if (change->id > CFS_FE_CHANGE_LAST_ID) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "id 0x%02x would end the list; use 0x00 to 0x%02x", change->id,
                        CFS_FE_CHANGE_LAST_ID);
    }
    size_t count = row->len - G_N_ELEMENTS(fields);
    change->is_null =
        count == 0 && cfs_fe_change_bytes(change) > 0 && has_null_record(old, change->id);
    if (count * CFS_FE_CELL_SIZE != cfs_fe_change_bytes(change)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "change 0x%02x is %ux%u but has %zu cells; give it %d", change->id,
                        change->width, change->height, count, change->width * change->height);
    }
    for (size_t i = G_N_ELEMENTS(fields); i < row->len; i++) {
        cfs_append_int(cells, CFS_FE_CELL_SIZE, CFS_LITTLE_ENDIAN, cfs_row_value(row, i));
    }
    return true;
}

static GBytes *join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error)
{
    if (rows->len > CFS_FE_CHANGE_LIMIT) {
        refuse_count(error);
        return NULL;
    }
    struct cfs_fe_changes old;
    cfs_fe_changes_parse(cfs_asset_content(asset), &old);
    struct cfs_fe_changes list = {.count = rows->len};
    g_autoptr(GByteArray) cells = g_byte_array_new();
    for (uint32_t i = 0; i < list.count; i++) {
        if (!take_row(cfs_rows_at(rows, i), &old, &list.records[i], cells, error)) {
            return NULL;
        }
    }
    for (uint32_t i = 0; i < list.count; i++) {
        struct cfs_fe_change *change = &list.records[i];
        change->cells =
            cfs_span_slice(cfs_span_of_array(cells), change->offset, cfs_fe_change_bytes(change));
    }
    return cfs_fe_changes_format(&list);
}

const struct cfs_kind cfs_fe_changes_kind = {
    .noun = "map-change list",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {.fields = fields,
                          .field_count = G_N_ELEMENTS(fields),
                          .tail = &cell_field,
                          .split = split,
                          .join = join}},
    .placement = CFS_FE_PLACEMENT(0),
    .length = CFS_LENGTH_STATED,
    .max_size = CFS_FE_CHANGES_MAX_SIZE,
    .load = cfs_fe_changes_load,
    .measure = measure,
    .normalize = normalize,
    .validate = cfs_fe_changes_validate,
    .cross_check = cfs_fe_changes_cross_check,
    .store = cfs_fe_changes_store,
};
