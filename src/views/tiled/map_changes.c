#include "cartfs/views/tiled/map_changes.h"

#define NO_ID UINT32_MAX

const char *const cfs_map_change_properties[CFS_MAP_CHANGE_FIELDS + 1] = {"ID",    "X",      "Y",
                                                                          "Width", "Height", NULL};

static bool covers(const uint32_t *fields, uint32_t x, uint32_t y)
{
    return x >= fields[CFS_MAP_CHANGE_X] &&
           x - fields[CFS_MAP_CHANGE_X] < fields[CFS_MAP_CHANGE_WIDTH] &&
           y >= fields[CFS_MAP_CHANGE_Y] &&
           y - fields[CFS_MAP_CHANGE_Y] < fields[CFS_MAP_CHANGE_HEIGHT];
}

static uint32_t *fields_of(const GArray *row)
{
    return &g_array_index(row, uint32_t, 0);
}

bool cfs_map_change_cell(const GArray *row, uint32_t x, uint32_t y, uint32_t *cell)
{
    const uint32_t *fields = fields_of(row);
    if (!covers(fields, x, y)) {
        return false;
    }
    size_t at = CFS_MAP_CHANGE_FIELDS +
                (y - fields[CFS_MAP_CHANGE_Y]) * fields[CFS_MAP_CHANGE_WIDTH] + x -
                fields[CFS_MAP_CHANGE_X];
    *cell = at < row->len ? cfs_row_value(row, at) : 0;
    return true;
}

/* Sets the rectangle to the smallest that holds the layer's tiles. */
static bool find_bounds(const struct cfs_tiled_source *source, uint32_t *fields, GError **error)
{
    uint32_t width = source->tmx->width;
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    for (uint32_t i = 0; i < width * source->tmx->height; i++) {
        if (source->layer->gids[i] != 0) {
            left = MIN(left, i % width);
            top = MIN(top, i / width);
            right = MAX(right, i % width + 1);
            bottom = i / width + 1;
        }
    }
    if (right == 0) {
        return cfs_fail(error, CFS_ERROR_INVALID, "it is empty; paint on it or remove it");
    }
    fields[CFS_MAP_CHANGE_X] = left;
    fields[CFS_MAP_CHANGE_Y] = top;
    fields[CFS_MAP_CHANGE_WIDTH] = right - left;
    fields[CFS_MAP_CHANGE_HEIGHT] = bottom - top;
    return true;
}

static bool check_bounds(const struct cfs_tiled_source *source, const uint32_t *fields,
                         GError **error)
{
    uint32_t width = source->tmx->width;
    for (uint32_t i = 0; i < width * source->tmx->height; i++) {
        if (source->layer->gids[i] != 0 && !covers(fields, i % width, i / width)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the tile at %u,%u is outside its rectangle (%ux%u at %u,%u); correct "
                            "its X, Y, Width and Height, or remove all four",
                            i % width, i / width, fields[CFS_MAP_CHANGE_WIDTH],
                            fields[CFS_MAP_CHANGE_HEIGHT], fields[CFS_MAP_CHANGE_X],
                            fields[CFS_MAP_CHANGE_Y]);
        }
    }
    return true;
}

/* Reads the fields from the layer's properties. Without an ID property the id is NO_ID, and without
 * a rectangle the smallest one that holds the tiles is used. */
static bool read_fields(const struct cfs_tiled_source *source, const struct cfs_record_shape *shape,
                        uint32_t *fields, GError **error)
{
    const GArray *properties = source->layer->properties;
    if (!cfs_tmx_check_properties(properties, cfs_map_change_properties, error)) {
        return false;
    }
    fields[CFS_MAP_CHANGE_ID] = NO_ID;
    const char *missing = NULL;
    bool has_rectangle = false;
    for (size_t i = 0; i < CFS_MAP_CHANGE_FIELDS; i++) {
        const char *name = cfs_map_change_properties[i];
        const char *text = cfs_tmx_property(properties, name);
        uint32_t most = UINT32_MAX >> (32 - 8 * shape->fields[i].width);
        if (text && !cfs_tmx_number(name, text, most, &fields[i], error)) {
            return false;
        }
        if (i != CFS_MAP_CHANGE_ID) {
            has_rectangle |= text != NULL;
            missing = text ? missing : name;
        }
    }
    if (has_rectangle && missing) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it has no property %s; give it all of X, Y, Width and Height, or none",
                        missing);
    }
    return has_rectangle ? check_bounds(source, fields, error) : find_bounds(source, fields, error);
}

static bool has_id(const cfs_rows *rows, uint32_t id)
{
    for (guint i = 0; i < rows->len; i++) {
        if (cfs_row_value(cfs_rows_at(rows, i), CFS_MAP_CHANGE_ID) == id) {
            return true;
        }
    }
    return false;
}

/* Gives each row without an id the lowest unused one. The ids in the image are not consulted, so
 * saving the same file twice gives the same result. */
static void assign_ids(cfs_rows *rows)
{
    uint32_t id = 0;
    for (guint i = 0; i < rows->len; i++) {
        uint32_t *fields = fields_of(cfs_rows_at(rows, i));
        if (fields[CFS_MAP_CHANGE_ID] == NO_ID) {
            while (has_id(rows, id)) {
                id++;
            }
            fields[CFS_MAP_CHANGE_ID] = id;
        }
    }
}

/* The old record with the same id and rectangle, looking from `start` on; NULL if there is none. */
static const GArray *find_same(const cfs_rows *old, size_t start, const uint32_t *fields)
{
    for (guint i = 0; i < old->len; i++) {
        const GArray *row = cfs_rows_at(old, (start + i) % old->len);
        if (memcmp(fields_of(row), fields, CFS_MAP_CHANGE_FIELDS * sizeof *fields) == 0) {
            return row;
        }
    }
    return NULL;
}

/* Appends the rectangle's cells to `row`. A layer cannot show cells that lie outside the map, so
 * those are copied from `old_row`, which may be NULL. */
static bool read_cells(const struct cfs_tiled_source *source, const GArray *old_row, GArray *row,
                       GError **error)
{
    const cfs_tmx *tmx = source->tmx;
    uint32_t width = cfs_row_value(row, CFS_MAP_CHANGE_WIDTH);
    bool is_blank = true;
    for (uint32_t i = 0; i < width * cfs_row_value(row, CFS_MAP_CHANGE_HEIGHT); i++) {
        uint32_t x = cfs_row_value(row, CFS_MAP_CHANGE_X) + i % width;
        uint32_t y = cfs_row_value(row, CFS_MAP_CHANGE_Y) + i / width;
        uint32_t cell = 0;
        if (old_row) {
            cfs_map_change_cell(old_row, x, y, &cell);
        }
        if (x < tmx->width && y < tmx->height) {
            if (source->layer->gids[y * tmx->width + x] == 0) {
                cell = 0;
            } else if (!cfs_tiled_read_cell(source, x, y, &cell, error)) {
                return false;
            }
        }
        g_array_append_val(row, cell);
        is_blank &= cell == 0;
    }
    /* A record with no cells is shown as blank, and gains cells only once it is painted on. */
    if (is_blank && old_row && old_row->len == CFS_MAP_CHANGE_FIELDS) {
        g_array_set_size(row, CFS_MAP_CHANGE_FIELDS);
    }
    return true;
}

/* A row for each layer, with its fields but no cells yet. */
static cfs_rows *read_all_fields(const struct cfs_scene *scene, const cfs_tmx *tmx,
                                 const GPtrArray *layers, GError **error)
{
    g_autoptr(cfs_rows) rows = cfs_rows_new();
    uint64_t cells = 0;
    for (guint i = 0; i < layers->len; i++) {
        struct cfs_tiled_source source = {tmx, layers->pdata[i], &scene->layers[0]};
        uint32_t fields[CFS_MAP_CHANGE_FIELDS] = {0};
        if (!read_fields(&source, &scene->map_changes->kind->shape.records, fields, error)) {
            g_prefix_error(error, "layer \"%s\": ", source.layer->name);
            return NULL;
        }
        cells += (uint64_t)fields[CFS_MAP_CHANGE_WIDTH] * fields[CFS_MAP_CHANGE_HEIGHT];
        cfs_rows_add(rows, fields, CFS_MAP_CHANGE_FIELDS);
    }
    if (cells > CFS_TMX_CELL_LIMIT) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "the layers' rectangles have more than %d cells; make them smaller",
                      CFS_TMX_CELL_LIMIT);
        return NULL;
    }
    assign_ids(rows);
    return g_steal_pointer(&rows);
}

bool cfs_tiled_apply_map_changes(const struct cfs_scene *scene, const cfs_tmx *tmx,
                                 const GPtrArray *layers, cfs_changes *changes, GError **error)
{
    const struct cfs_asset *list = scene->map_changes;
    g_autoptr(cfs_rows) old = cfs_rows_split(list, cfs_asset_content(list));
    g_autoptr(cfs_rows) rows = read_all_fields(scene, tmx, layers, error);
    if (!rows) {
        return false;
    }
    for (guint i = 0; i < rows->len; i++) {
        struct cfs_tiled_source source = {tmx, layers->pdata[i], &scene->layers[0]};
        GArray *row = rows->pdata[i];
        if (!read_cells(&source, find_same(old, i, fields_of(row)), row, error)) {
            return false;
        }
    }
    g_autoptr(GBytes) content = cfs_rows_join(list, rows, error);
    if (content) {
        cfs_changes_set(changes, list->path, content);
    }
    return content != NULL;
}
