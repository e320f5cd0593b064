/* How a game's assets are drawn. A game lists scenes; the views turn those into files. */
#pragma once

#include "cartfs/games/game.h"
#include "cartfs/games/tileset.h"

enum {
    CFS_LAYER_LIMIT = 3
};

/* How a layer's tiles are kept in cells that are more than a tile's number. */
struct cfs_coding {
    uint32_t last_tile;
    bool may_be_empty;
    uint32_t (*tile_of)(uint32_t cell); /* CFS_NO_TILE for an empty cell */

    /* Changes the cell to show `tile`, which the two limits above allow. Returns NULL, or else
     * "what is wrong; what to do". */
    const char *(*put)(uint32_t *cell, uint32_t tile);
};

struct cfs_layer {
    const char *name; /* a literal */
    const struct cfs_asset *grid;
    const struct cfs_coding *coding; /* NULL if a cell is a tile's number */
    struct cfs_tileset tileset;
};

/* Rectangles that the game may lay over a scene's only layer. */
struct cfs_patches {
    /* Records of an id, x, y, width and height, each with its cells as the tail. A cell of 0
     * changes nothing. NULL if the scene has no such list. */
    const struct cfs_asset *list;
    /* In a game that has patches: the properties which its tools put on the layer under them, then
     * NULL. None says anything about the level. */
    const char *const *base_properties;
};

/* What is drawn together. It borrows from the image and its catalog. */
struct cfs_scene {
    char *stem;                    /* the path of its files, without an extension */
    const struct cfs_asset *asset; /* what it shows; it cannot be drawn if that is damaged */

    /* From the bottom up, all of one size and in one palette. Layers of one grid are neighbours.
     * The scenes of one folder share their sheets. */
    struct cfs_layer layers[CFS_LAYER_LIMIT];
    size_t layer_count;
    struct cfs_patches patches;
    const struct cfs_asset *title; /* optional: a line of text that names it */

    /* For a scene with no layers, whose picture is this sheet unless it has a `draw`. */
    struct cfs_tileset sheet;

    /* Optional: for a picture that shows more than the layers. */
    cfs_picture *(*draw)(const struct cfs_scene *scene, GError **error);
};

typedef struct cfs_scenes {
    GArray *items; /* of struct cfs_scene */
    guint len;     /* of those */
    char *wanted;  /* see cfs_scenes_want */
} cfs_scenes;

void cfs_scenes_free(cfs_scenes *scenes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_scenes, cfs_scenes_free)

struct cfs_art {
    /* Must take any catalog of its game, and be cheap. */
    void (*list)(const struct cfs_image *image, const cfs_catalog *catalog, cfs_scenes *scenes);
};

/* The game's own scenes, then a schematic one for each grid that those leave out. */
cfs_scenes *cfs_scenes_list(const struct cfs_game *game, const struct cfs_image *image,
                            const cfs_catalog *catalog);

/* The same, but scenes in other folders than that of the file `path` may be left out. */
cfs_scenes *cfs_scenes_beside(const struct cfs_game *game, const struct cfs_image *image,
                              const cfs_catalog *catalog, const char *path);

/* False if a game with many scenes can save itself those that are named after this asset. */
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

/* Adds a scene named after the asset or, given a `name`, beside it. Valid until the next is added.
 */
struct cfs_scene *cfs_scenes_add(cfs_scenes *scenes, const struct cfs_asset *asset,
                                 const char *name);

/* Adds a scene of one layer, named as above. */
struct cfs_scene *cfs_scenes_add_map(cfs_scenes *scenes, const struct cfs_asset *grid,
                                     const char *name, struct cfs_tileset tileset);

/* Adds a picture of the sheet, named after the asset; or nothing if that is NULL. */
void cfs_scenes_add_sheet(cfs_scenes *scenes, const struct cfs_asset *asset,
                          struct cfs_tileset sheet);

/* Fails if an asset that the scene shows does not decode. */
bool cfs_scene_check(const struct cfs_scene *scene, GError **error);

cfs_picture *cfs_scene_draw(const struct cfs_scene *scene, GError **error);

/* The layers alone, for a `draw` to add to. */
cfs_picture *cfs_scene_draw_layers(const struct cfs_scene *scene, GError **error);

struct cfs_grid cfs_layer_grid(const struct cfs_layer *layer);
uint32_t cfs_layer_tile(const struct cfs_layer *layer, uint32_t cell);

/* Changes the cell to show `tile`. One that already does is left exactly as it is. */
bool cfs_layer_put(const struct cfs_layer *layer, uint32_t *cell, uint32_t tile, GError **error);

/* The asset at this path (printf-style), through a symlink to it or its folder; or NULL. */
const struct cfs_asset *cfs_art_find(const cfs_catalog *catalog, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Empty for an asset that is NULL or damaged. */
struct cfs_span cfs_art_content(const struct cfs_asset *asset);
