#include "cartfs/compare/names.h"

/* A cell that several layers show has a name from each. */
static char *name_in_scene(const struct cfs_scene *scene, const struct cfs_asset *grid,
                           uint32_t cell)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct cfs_layer *layer = scene->layers; layer < scene->layers + scene->layer_count;
         layer++) {
        uint32_t tile = layer->grid == grid ? cfs_layer_tile(layer, cell) : CFS_NO_TILE;
        g_autofree char *name = tile != CFS_NO_TILE && layer->tileset.tile_name
                                    ? layer->tileset.tile_name(&layer->tileset, tile)
                                    : NULL;
        if (name) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
        }
    }
    return names->len ? g_strdup(names->str) : NULL;
}

static char *name_cell(const cfs_scenes *scenes, const struct cfs_asset *grid, uint32_t cell)
{
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        for (size_t layer = 0; layer < scene->layer_count; layer++) {
            if (scene->layers[layer].grid == grid) {
                return name_in_scene(scene, grid, cell);
            }
        }
    }
    return NULL;
}

static const char *name_field(const cfs_scenes *scenes, const struct cfs_asset *asset,
                              const char *field, uint32_t value)
{
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        for (const struct cfs_object_layer *layer = scene->objects;
             layer < scene->objects + scene->object_layer_count; layer++) {
            if (layer->asset == asset && layer->shape->kind_name &&
                g_strcmp0(layer->shape->roles[CFS_OBJECT_KIND], field) == 0) {
                return layer->shape->kind_name(layer, value);
            }
        }
    }
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    size_t i = cfs_field_index(shape->fields, shape->field_count, field);
    return i < shape->field_count && shape->fields[i].label ? shape->fields[i].label(value) : NULL;
}

char *cfs_unit_name(const struct cfs_unit *unit, uint32_t value, const struct cfs_asset *asset,
                    const cfs_scenes *scenes)
{
    return unit->type == CFS_UNIT_CELL    ? name_cell(scenes, asset, value)
           : unit->type == CFS_UNIT_FIELD ? g_strdup(name_field(scenes, asset, unit->field, value))
                                          : NULL;
}
