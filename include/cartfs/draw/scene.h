/* A scene is what one picture or one Tiled map shows. A game lists its scenes, and the views turn
 * them into files without knowing the game. */
#pragma once

#include "cartfs/draw/objects.h"
#include "cartfs/draw/tileset.h"

enum {
    CFS_LAYER_LIMIT = 3,
};

enum {
    CFS_ART_PROPERTY_LIMIT = 5
};

struct cfs_art_property {
    const char *name; /* a literal; NULL ends a list */
    uint32_t value;
};

/* How a grid's cells select tiles, where a cell is not simply the tile's number. */
struct cfs_coding {
    uint32_t last_tile;
    uint32_t
        mask; /* unless 0, only these bits count as the cell, shifted down; the rest are kept */
    uint32_t step; /* unless 0, a cell is the tile's number times this */
    bool may_be_empty;
    uint32_t empty_cell; /* the value of a cell that shows no tile */

    /* Both or neither. They replace `mask`, `step` and `empty_cell` for cells that hold more than
     * one layer. `put` changes the cell to show `tile`, which is at most `last_tile` or is
     * CFS_NO_TILE. It returns NULL on success, or else a message for the user. */
    uint32_t (*tile_of)(uint32_t cell);
    const char *(*put)(uint32_t *cell, uint32_t tile);
};

struct cfs_layer {
    const char *name; /* a literal */
    const struct cfs_asset *grid;
    const struct cfs_coding *coding; /* NULL if a cell is a tile's number */
    struct cfs_tileset tileset;
};

/* A grid that is copied into a layer, with its top left cell at x,y. */
struct cfs_layer_part {
    const struct cfs_asset *grid;
    uint32_t x, y;
};

/* A scene borrows from the image and its catalog, and must not outlive them. */
struct cfs_scene {
    char *stem;                    /* the path of its files, without an extension */
    const struct cfs_asset *asset; /* what it shows; it cannot be drawn if that is damaged */

    /* From the bottom up, all of one size and in one palette. Layers that show the same grid are
     * next to each other. All scenes in a folder use the same sheets, and so the same tilesets. */
    struct cfs_layer layers[CFS_LAYER_LIMIT];
    size_t layer_count;
    bool names_sheets; /* after its tilesets, so that it need not share them with its folder */
    const struct cfs_asset *title; /* optional: a line of text that names the scene */

    /* Optional, for a map that is assembled from grids: appends the struct cfs_layer_part that make
     * a layer, from the bottom up; each must decode. The layer's own `grid` gives its size, and the
     * layers may then differ in size. Painting a cell changes the top part that covers it. */
    void (*list_parts)(const struct cfs_scene *scene, size_t layer, GArray *parts);

    struct cfs_object_layer objects[CFS_OBJECT_LAYER_LIMIT];
    size_t object_layer_count;

    /* Optional, for a scene of one layer: rectangles that the game copies over it during play.
     * Each record has an id, x, y, width and height, and then its cells. A cell of 0 changes
     * nothing. */
    const struct cfs_asset *map_changes;

    /* Set in every map of a game that has map changes: the Tiled properties that the game's other
     * tools put on the main layer, then NULL. They are not stored. */
    const char *const *main_properties;

    /* Those of them that say which art a map was drawn for, with the values that fit this scene. */
    struct cfs_art_property art_properties[CFS_ART_PROPERTY_LIMIT];

    /* Optional, where `map_changes` is NULL: adds the changes that give the scene a list with these
     * records. It takes no slot that `changes` already adds. */
    bool (*add_map_changes)(const struct cfs_scene *scene, const cfs_rows *records,
                            cfs_changes *changes, GError **error);

    /* For a scene with no layers, whose picture is this tileset's sheet unless it has a `draw`. */
    struct cfs_tileset sheet;

    /* Optional: for a picture that shows more than the layers. The objects are marked over it. */
    cfs_picture *(*draw)(const struct cfs_scene *scene, GError **error);
};

/* An asset that can be painted, as a sheet of 8x8 tiles or as a list of colours. */
struct cfs_paintable {
    const struct cfs_asset *asset;
    bool is_palette;
    struct cfs_tileset tileset; /* how it is stored and shown */
};

typedef struct cfs_scenes {
    GArray *items;      /* of struct cfs_scene */
    GArray *paintables; /* of struct cfs_paintable */
    guint len;          /* the number of items */
    char *wanted;       /* the path prefix that cfs_scenes_want tests */
    bool
        is_drawn; /* if not, only paths and tile names are needed, and no art file should be read */
} cfs_scenes;

void cfs_scenes_free(cfs_scenes *scenes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_scenes, cfs_scenes_free)

/* What a game supplies in order to be drawn. */
struct cfs_art {
    /* Adds the game's scenes. It runs for every picture, so it must be cheap, and it must accept
     * any catalog of the game, however damaged. */
    void (*list)(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes);
};

/* The scenes of `art`, which may be NULL, and then a diagram of each grid that they leave out.
 * Scenes outside the folder of the file `near` may be omitted, to save time; pass "" for all, or
 * NULL for all when none will be drawn. */
cfs_scenes *cfs_scenes_list(const struct cfs_art *art, const struct cfs_image *image,
                            const cfs_catalog *catalog, const char *near);

/* False if the caller of cfs_scenes_list does not need the scenes named after this asset. A game
 * with many scenes tests this to skip them. */
static inline bool cfs_scenes_want(const cfs_scenes *scenes, const struct cfs_asset *asset)
{
    return asset && g_str_has_prefix(asset->path, scenes->wanted);
}

static inline const struct cfs_scene *cfs_scenes_at(const cfs_scenes *scenes, size_t index)
{
    return &g_array_index(scenes->items, struct cfs_scene, index);
}

/* The scene whose stem and `extension` make `path`; NULL if there is none. */
const struct cfs_scene *cfs_scenes_find(const cfs_scenes *scenes, const char *path,
                                        const char *extension);

/* Adds a scene called `name` in the asset's folder, or named after the asset if `name` is NULL.
 * The result is valid until the next scene is added. */
struct cfs_scene *cfs_scenes_add(cfs_scenes *scenes, const struct cfs_asset *asset,
                                 const char *name);

/* Adds a scene of one layer, named after its grid. */
struct cfs_scene *cfs_scenes_add_map(cfs_scenes *scenes, const struct cfs_asset *grid,
                                     struct cfs_tileset tileset);

/* Adds a picture of the sheet, named after the asset. Does nothing if the asset is NULL. */
void cfs_scenes_add_sheet(cfs_scenes *scenes, const struct cfs_asset *asset,
                          struct cfs_tileset sheet);

/* Adds a layer of objects to the scene. Does nothing if its asset is NULL or damaged. */
void cfs_scene_add_objects(struct cfs_scene *scene, struct cfs_object_layer layer);

/* Lets an asset that holds 8x8 tiles be painted. Of `tileset` only the `pixels`, `row_table_size`,
 * `columns` and colours count. If the kind's length is free, tiles can be added and removed too.
 * Does nothing if the asset is NULL. */
void cfs_scenes_add_tiles(cfs_scenes *scenes, const struct cfs_asset *asset,
                          struct cfs_tileset tileset);

/* Adds a picture of the palette, and lets it be edited as a list of colours. Does nothing if its
 * asset is NULL. */
void cfs_scenes_add_palette(cfs_scenes *scenes, struct cfs_palette palette, uint32_t columns);

/* Fails if the asset does not decode. */
bool cfs_art_check(const struct cfs_asset *asset, GError **error);

/* Fails if an asset that the scene shows does not decode. */
bool cfs_scene_check(const struct cfs_scene *scene, GError **error);

cfs_picture *cfs_scene_draw(const struct cfs_scene *scene, GError **error);

/* Draws only the layers. A scene's `draw` function can start from this. */
cfs_picture *cfs_scene_draw_layers(const struct cfs_scene *scene, GError **error);

/* The size of a scene that has layers, in tiles. */
void cfs_scene_measure(const struct cfs_scene *scene, uint32_t *width, uint32_t *height);

/* Of struct cfs_layer_part. Without `list_parts`, the layer's grid is its one part. */
GArray *cfs_scene_parts(const struct cfs_scene *scene, size_t layer);

/* The tile that a layer shows at each place of the scene, row by row. */
uint32_t *cfs_scene_tiles(const struct cfs_scene *scene, size_t layer);

struct cfs_grid cfs_layer_grid(const struct cfs_layer *layer);

/* The tile that a cell of the layer shows, or CFS_NO_TILE. */
uint32_t cfs_layer_tile(const struct cfs_layer *layer, uint32_t cell);

/* Changes the cell to show `tile`. A cell that already shows it keeps all of its bits. */
bool cfs_layer_put(const struct cfs_layer *layer, uint32_t *cell, uint32_t tile, GError **error);

/* The asset at a path given printf-style, or NULL. Unlike cfs_catalog_find, it follows a symlink to
 * the asset or to its folder. */
const struct cfs_asset *cfs_art_find(const cfs_catalog *catalog, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
