/* A scene as a Tiled map, and back. */
#pragma once

#include "cartfs/games/art.h"
#include "cartfs/views/tiled/tmx.h"

/* The map's property that holds a scene's title, and the one that marks the layer under patches. */
#define CFS_TILED_TITLE "Name"
#define CFS_TILED_MAIN "Main"

/* A patch's fields, in the order of its record. */
enum cfs_patch_field {
    CFS_PATCH_ID,
    CFS_PATCH_X,
    CFS_PATCH_Y,
    CFS_PATCH_WIDTH,
    CFS_PATCH_HEIGHT,
    CFS_PATCH_FIELD_COUNT,
};

/* The properties that hold them, then NULL. */
extern const char *const cfs_patch_properties[CFS_PATCH_FIELD_COUNT + 1];

/* The cell that a patch's record has for this place of the map; false outside its rectangle. */
bool cfs_patch_cell(const GArray *row, uint32_t x, uint32_t y, uint32_t *cell);

/* The path of a layer's sheet. */
char *cfs_tiled_sheet_path(const struct cfs_scene *scene, size_t layer);

/* The title as the map shows it; NULL if the scene has none. */
char *cfs_tiled_title(const struct cfs_scene *scene);

GBytes *cfs_tiled_write(const struct cfs_scene *scene, GError **error);

/* Adds what the map says to `changes`. */
bool cfs_tiled_apply(const struct cfs_scene *scene, const cfs_tmx *tmx, cfs_changes *changes,
                     GError **error);

/* The parts of that. A layer of the file, with the layer of the scene whose tiles it must have: */
struct cfs_tiled_source {
    const cfs_tmx *tmx;
    const struct cfs_tmx_layer *layer;
    const struct cfs_layer *target;
};

/* Changes `cell` to show the source's tile at that place. Messages name the layer and the place. */
bool cfs_tiled_read_cell(const struct cfs_tiled_source *source, uint32_t x, uint32_t y,
                         uint32_t *cell, GError **error);

/* Makes the scene's patches those that `layers`, of struct cfs_tmx_layer, describe. */
bool cfs_tiled_apply_patches(const struct cfs_scene *scene, const cfs_tmx *tmx,
                             const GPtrArray *layers, cfs_changes *changes, GError **error);
