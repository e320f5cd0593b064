/* A scene's objects in Tiled. Each list is an object layer, in the list's order. An object's kind
 * and its fields without a role are its properties. Its target is a point of the same layer, which
 * a property refers to. */
#pragma once

#include "cartfs/draw/scene.h"
#include "cartfs/views/tiled/tmx.h"

/* The name of that property, and the class of the points. */
#define CFS_TILED_TARGET "target"

/* The layer's property that holds cfs_tiled_sum_rows of the list as it was written. A layer that
 * still has that sum is unedited, and yields to the list's other files. */
#define CFS_TILED_SUM "Checksum"

/* Eight hex digits. */
char *cfs_tiled_sum_rows(const cfs_rows *rows);

/* Tiled's properties are signed 32-bit numbers, and so is a field of that width. */
static inline bool cfs_tiled_is_signed(const struct cfs_field *field)
{
    return cfs_field_largest(field) == UINT32_MAX;
}

/* Whether the field at `column` is shown as a property. */
static inline bool cfs_tiled_is_property(const cfs_objects *objects, size_t column)
{
    return cfs_objects_is_property(objects, column) || column == objects->columns[CFS_OBJECT_KIND];
}

/* Appends an <objectgroup>. Its objects take their ids from `*next_id` on. */
void cfs_tiled_write_objects(GString *out, const struct cfs_object_layer *layer, uint32_t layer_id,
                             uint32_t *next_id);

/* Adds what the file's object layers say to `changes`, which must hold what its tile layers say. A
 * list that has no layer in the file is left alone. */
bool cfs_tiled_apply_objects(const struct cfs_scene *scene, const cfs_tmx *tmx,
                             cfs_changes *changes, GError **error);
