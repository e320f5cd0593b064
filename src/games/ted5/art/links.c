#include "cartfs/games/ted5/art/links.h"

#include "cartfs/games/ted5/play/attributes.h"
#include "cartfs/games/ted5/play/keen_codes.h"
#include "cartfs/games/ted5/ted5.h"

/* The world map's codes are too large for a sheet, so they borrow tiles whose numbers would be
 * links into the border. */
enum {
    FIRST_WORLD_TILE = 16 * 18
};

static const uint32_t world_codes[] = {CFS_KEEN_ENTRANCE, CFS_KEEN_GATE, CFS_KEEN_FLAG};

uint32_t cfs_keen_info_tiles(uint32_t slot)
{
    return slot == CFS_KEEN_WORLD_SLOT
               ? FIRST_WORLD_TILE + G_N_ELEMENTS(world_codes) * CFS_KEEN_LEVELS
               : CFS_KEEN_LINK_TILE + 1;
}

static uint32_t tile_of(uint32_t slot, uint32_t code)
{
    if (cfs_keen_is_link(slot, code)) {
        return CFS_KEEN_LINK_TILE;
    }
    for (uint32_t i = 0; i < G_N_ELEMENTS(world_codes); i++) {
        if (code - world_codes[i] < CFS_KEEN_LEVELS) {
            return FIRST_WORLD_TILE + i * CFS_KEEN_LEVELS + code - world_codes[i];
        }
    }
    return code ? code : CFS_NO_TILE;
}

uint32_t cfs_keen_code_of_tile(uint32_t slot, uint32_t tile)
{
    uint32_t group = (tile - FIRST_WORLD_TILE) / CFS_KEEN_LEVELS;
    if (slot == CFS_KEEN_WORLD_SLOT && group < G_N_ELEMENTS(world_codes)) {
        return world_codes[group] + (tile - FIRST_WORLD_TILE) % CFS_KEEN_LEVELS;
    }
    return tile == CFS_NO_TILE ? 0 : tile;
}

static uint32_t tile_in_world(uint32_t cell)
{
    return tile_of(CFS_KEEN_WORLD_SLOT, cell);
}

static uint32_t tile_in_level(uint32_t cell)
{
    return tile_of(CFS_KEEN_WORLD_SLOT + 1, cell);
}

static const char *put_in_world(uint32_t *cell, uint32_t tile)
{
    *cell = cfs_keen_code_of_tile(CFS_KEEN_WORLD_SLOT, tile);
    return NULL;
}

static const char *put_in_level(uint32_t *cell, uint32_t tile)
{
    *cell = cfs_keen_code_of_tile(CFS_KEEN_WORLD_SLOT + 1, tile);
    return NULL;
}

const struct cfs_coding *cfs_keen_info_coding(uint32_t slot)
{
    static const struct cfs_coding world = {UINT16_MAX, .may_be_empty = true,
                                            .tile_of = tile_in_world, .put = put_in_world};
    static const struct cfs_coding level = {UINT16_MAX, .may_be_empty = true,
                                            .tile_of = tile_in_level, .put = put_in_level};
    return slot == CFS_KEEN_WORLD_SLOT ? &world : &level;
}

enum {
    X,
    Y,
    TARGET_X,
    TARGET_Y,
    FIELD_COUNT,
};

static const struct cfs_field fields[FIELD_COUNT] = {
    [X] = {.name = "x", .width = 2},
    [Y] = {.name = "y", .width = 2},
    [TARGET_X] = {.name = "target_x", .width = 1},
    [TARGET_Y] = {.name = "target_y", .width = 1},
};

static void split(const struct cfs_object_layer *layer, cfs_rows *rows)
{
    struct cfs_grid plane = cfs_asset_grid(layer->asset);
    for (uint32_t y = 0; y < plane.height; y++) {
        for (uint32_t x = 0; x < plane.width; x++) {
            uint32_t code = cfs_grid_cell(&plane, x, y);
            if (cfs_keen_is_link(layer->asset->slot, code)) {
                const uint32_t row[FIELD_COUNT] = {x, y, code >> 8, code & UINT8_MAX};
                cfs_rows_add(rows, row, FIELD_COUNT);
            }
        }
    }
}

/* The plane as the map's tiles leave it, which may have another size. */
static bool read_painted(const struct cfs_asset *plane, const cfs_changes *changes,
                         struct cfs_grid *painted, GError **error)
{
    GBytes *cells = cfs_changes_content(changes, plane->path);
    GBytes *size = cfs_changes_content(changes, plane->size_path);
    struct cfs_ted5_header header = {.width = plane->width, .height = plane->height};
    if (size && !cfs_ted5_parse_size(cfs_span_of(size), &header, error)) {
        return false;
    }
    *painted =
        (struct cfs_grid){header.width, header.height, cfs_span_of(cells ? cells : plane->content),
                          &plane->kind->shape.grid};
    return true;
}

/* The link tile leaves a cell's old link, or else puts its own number there. Either makes way for
 * the objects. Any other link was written into the layer by its number, and stays. */
static uint32_t *without_link_tiles(const struct cfs_asset *plane, const struct cfs_grid *painted)
{
    struct cfs_grid old = cfs_asset_grid(plane);
    uint32_t *cells = g_new(uint32_t, painted->width * painted->height);
    for (uint32_t at = 0; at < painted->width * painted->height; at++) {
        uint32_t x = at % painted->width;
        uint32_t y = at / painted->width;
        uint32_t code = cfs_grid_cell(painted, x, y);
        bool is_link_tile = code == CFS_KEEN_LINK_TILE || (cfs_keen_is_link(plane->slot, code) &&
                                                           code == cfs_grid_cell(&old, x, y));
        cells[at] = is_link_tile ? 0 : code;
    }
    return cells;
}

static bool place(const struct cfs_asset *plane, const GArray *row, const struct cfs_grid *size,
                  uint32_t *cells, GError **error)
{
    uint32_t x = cfs_row_value(row, X);
    uint32_t y = cfs_row_value(row, Y);
    uint32_t code = cfs_row_value(row, TARGET_X) << 8 | cfs_row_value(row, TARGET_Y);
    if (x >= size->width || y >= size->height) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the link at %u,%u is off the map; move or delete it", x, y);
    }
    if (!cfs_keen_is_link(plane->slot, code)) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "the link at %u,%u leads to %u,%u, which the game takes for something else; "
            "move its target",
            x, y, cfs_row_value(row, TARGET_X), cfs_row_value(row, TARGET_Y));
    }
    uint32_t *cell = &cells[y * size->width + x];
    if (*cell != 0 && *cell != code) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the link at %u,%u shares its cell with %s; move one of them", x, y,
                        cfs_keen_is_link(plane->slot, *cell) ? "another" : "a tile of plane2");
    }
    *cell = code;
    return true;
}

static bool join(const struct cfs_object_layer *layer, const cfs_rows *rows, cfs_changes *changes,
                 GError **error)
{
    const struct cfs_asset *plane = layer->asset;
    struct cfs_grid painted;
    if (!read_painted(plane, changes, &painted, error)) {
        return false;
    }
    g_autofree uint32_t *cells = without_link_tiles(plane, &painted);
    for (guint i = 0; i < rows->len; i++) {
        if (!place(plane, cfs_rows_at(rows, i), &painted, cells, error)) {
            return false;
        }
    }
    return cfs_grid_change(plane, painted.width, painted.height, cells, changes, error);
}

static char *caption(const struct cfs_object_layer *layer, const GArray *row,
                     size_t index G_GNUC_UNUSED)
{
    static const char *const uses[] = {
        [CFS_KEEN_NO_USE] = "link",
        [CFS_KEEN_DOOR] = "door",
        [CFS_KEEN_PLATFORM_SWITCH] = "platform switch",
        [CFS_KEEN_BRIDGE_SWITCH] = "bridge switch",
        [CFS_KEEN_GEM_HOLDER] = "gem holder",
    };
    const struct cfs_asset *front =
        cfs_ted5_of(layer->catalog)->planes[layer->asset->slot][CFS_EGAGRAPH_FOREGROUND];
    struct cfs_grid tiles = front ? cfs_asset_grid(front) : (struct cfs_grid){0};
    struct cfs_keen_attributes attributes = cfs_keen_attributes_read(layer->catalog, layer->detail);
    enum cfs_keen_use use = cfs_keen_use_of(
        &attributes, cfs_grid_cell(&tiles, cfs_row_value(row, X), cfs_row_value(row, Y)));
    cfs_keen_attributes_clear(&attributes);
    return g_strdup(uses[use]);
}

struct cfs_object_layer cfs_keen_links(const cfs_catalog *catalog, const struct cfs_asset *plane,
                                       const struct cfs_ted5_files *files)
{
    static const struct cfs_object_shape shape = {
        .roles = {[CFS_OBJECT_X] = "x",
                  [CFS_OBJECT_Y] = "y",
                  [CFS_OBJECT_TARGET_X] = "target_x",
                  [CFS_OBJECT_TARGET_Y] = "target_y"},
        .unit = CFS_EGAGRAPH_SIDE,
        .target_unit = CFS_EGAGRAPH_SIDE,
        .colour = {255, 255, 0, UINT8_MAX},
        .fields = fields,
        .field_count = FIELD_COUNT,
        .split = split,
        .join = join,
        .caption = caption,
    };
    return (struct cfs_object_layer){"links", &shape, plane, catalog, files};
}
