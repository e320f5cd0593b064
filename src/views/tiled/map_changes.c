#include "cartfs/views/tiled/map_changes.h"

#include "cartfs/views/tiled/review.h"
#include "cartfs/views/tiled/scene.h"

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

struct rectangle {
    uint32_t x, y, width, height;
};

/* The smallest rectangle that holds the layer's tiles; 0x0 if it has none. */
static struct rectangle find_bounds(const struct cfs_tiled_source *source)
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
    return right > 0 ? (struct rectangle){left, top, right - left, bottom - top}
                     : (struct rectangle){0};
}

/* How many of the rectangle's four properties the layer has. Sets `fields` from them, with
 * UINT32_MAX for one that is missing or is no number. */
static size_t read_rectangle(const struct cfs_tmx_layer *layer, uint32_t *fields)
{
    size_t count = 0;
    for (size_t i = CFS_MAP_CHANGE_X; i < CFS_MAP_CHANGE_FIELDS; i++) {
        const char *text = cfs_tmx_property(layer->properties, cfs_map_change_properties[i]);
        if (!text || !cfs_tmx_number("", text, UINT8_MAX, &fields[i], NULL)) {
            fields[i] = UINT32_MAX;
        }
        count += text != NULL;
    }
    return count;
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

/* Whether the stated rectangle is that of the tiles. A layer cannot show what lies outside the map,
 * so a record that the image already has there is compared only by the part inside. */
static bool is_current(const cfs_tmx *tmx, const cfs_rows *old, const uint32_t *stated,
                       struct rectangle bounds)
{
    uint32_t width = stated[CFS_MAP_CHANGE_WIDTH];
    uint32_t height = stated[CFS_MAP_CHANGE_HEIGHT];
    if (find_same(old, 0, stated)) {
        width = MIN(width, tmx->width - bounds.x);
        height = MIN(height, tmx->height - bounds.y);
    }
    return stated[CFS_MAP_CHANGE_X] == bounds.x && stated[CFS_MAP_CHANGE_Y] == bounds.y &&
           width == bounds.width && height == bounds.height;
}

/* Without an ID property the id is NO_ID. The rectangle is that of the tiles, as in tmx2ea; only a
 * layer with no tiles needs its properties. */
static bool read_fields(const struct cfs_tiled_source *source, const cfs_rows *old,
                        uint32_t *fields, cfs_changes *changes, GError **error)
{
    const struct cfs_tmx_layer *layer = source->layer;
    if (cfs_tmx_property(layer->properties, CFS_TILED_MAIN)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it is a second main layer; remove it, or its property " CFS_TILED_MAIN);
    }
    const char *id = cfs_tmx_property(layer->properties, "ID");
    fields[CFS_MAP_CHANGE_ID] = NO_ID;
    if (id && !cfs_tmx_number("ID", id, UINT8_MAX, &fields[CFS_MAP_CHANGE_ID], error)) {
        return false;
    }
    bool is_stated = read_rectangle(layer, fields) > 0;
    struct rectangle bounds = find_bounds(source);
    if (bounds.width == 0) {
        return (fields[CFS_MAP_CHANGE_X] | fields[CFS_MAP_CHANGE_Y] | fields[CFS_MAP_CHANGE_WIDTH] |
                fields[CFS_MAP_CHANGE_HEIGHT]) != UINT32_MAX ||
               cfs_fail(error, CFS_ERROR_INVALID, "it is empty; paint on it or remove it");
    }
    if (is_current(source->tmx, old, fields, bounds)) {
        return true;
    }
    if (is_stated) {
        cfs_changes_warn(changes,
                         "layer \"%s\": its X, Y, Width and Height do not fit its tiles, so the "
                         "change is saved as %ux%u at %u,%u",
                         layer->name, bounds.width, bounds.height, bounds.x, bounds.y);
    }
    fields[CFS_MAP_CHANGE_X] = bounds.x;
    fields[CFS_MAP_CHANGE_Y] = bounds.y;
    fields[CFS_MAP_CHANGE_WIDTH] = bounds.width;
    fields[CFS_MAP_CHANGE_HEIGHT] = bounds.height;
    return true;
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
        if (x < tmx->width && y < tmx->height && !cfs_tiled_read_cell(source, x, y, &cell, error)) {
            return false;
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
                                 const GPtrArray *layers, const cfs_rows *old, cfs_changes *changes,
                                 GError **error)
{
    g_autoptr(cfs_rows) rows = cfs_rows_new();
    uint64_t cells = 0;
    for (guint i = 0; i < layers->len; i++) {
        struct cfs_tiled_source source = {tmx, layers->pdata[i], &scene->layers[0], scene};
        uint32_t fields[CFS_MAP_CHANGE_FIELDS] = {0};
        if (!cfs_tiled_review_properties(tmx, source.layer, cfs_map_change_properties, changes,
                                         error)) {
            return NULL;
        }
        if (!read_fields(&source, old, fields, changes, error)) {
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
    if (!list && layers->len == 0) {
        return true;
    }
    if (!list && !scene->add_map_changes) {
        const struct cfs_tmx_layer *layer = layers->pdata[0];
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "layer \"%s\": map changes belong to a chapter, and none names this map; "
                        "name it in a chapter's entry first, or remove the layer",
                        layer->name);
    }
    g_autoptr(cfs_rows) old = list ? cfs_rows_split(list, cfs_asset_content(list)) : cfs_rows_new();
    g_autoptr(cfs_rows) rows = read_all_fields(scene, tmx, layers, old, changes, error);
    if (!rows) {
        return false;
    }
    for (guint i = 0; i < rows->len; i++) {
        struct cfs_tiled_source source = {tmx, layers->pdata[i], &scene->layers[0], scene};
        GArray *row = rows->pdata[i];
        if (!read_cells(&source, find_same(old, i, fields_of(row)), row, error)) {
            return false;
        }
    }
    if (!list) {
        return scene->add_map_changes(scene, rows, changes, error);
    }
    g_autoptr(GBytes) content = cfs_rows_join(list, rows, error);
    if (content) {
        cfs_changes_set(changes, list->path, content);
    }
    return content != NULL;
}
