#include "cartfs/compare/marks.h"

#include "cartfs/draw/png.h"

static const struct cfs_colour magenta = {0xFF, 0x00, 0xFF, 0xFF};

static const struct cfs_asset_change *change_of(const cfs_diff *diff, const struct cfs_asset *asset)
{
    for (guint i = 0; i < diff->assets->len; i++) {
        const struct cfs_asset_change *change =
            &g_array_index(diff->assets, struct cfs_asset_change, i);
        if (change->after == asset && asset->content) {
            return change;
        }
    }
    return NULL;
}

bool cfs_marks_apply(const cfs_diff *diff, const struct cfs_scene *scene)
{
    for (size_t i = 0; i < scene->layer_count; i++) {
        g_autoptr(GArray) parts = cfs_scene_parts(scene, i);
        for (guint part = 0; part < parts->len; part++) {
            if (change_of(diff, g_array_index(parts, struct cfs_layer_part, part).grid)) {
                return true;
            }
        }
    }
    return false;
}

static void draw_frame(struct cfs_canvas cell, uint8_t colour)
{
    cfs_canvas_fill(cfs_canvas_part(cell, 0, 0, cell.width, 1), colour);
    cfs_canvas_fill(cfs_canvas_part(cell, 0, cell.height - 1, cell.width, 1), colour);
    cfs_canvas_fill(cfs_canvas_part(cell, 0, 0, 1, cell.height), colour);
    cfs_canvas_fill(cfs_canvas_part(cell, cell.width - 1, 0, 1, cell.height), colour);
}

static void mark_part(struct cfs_canvas canvas, const struct cfs_layer *layer,
                      const struct cfs_layer_part *part, const struct cfs_asset *old,
                      uint8_t colour)
{
    struct cfs_grid after = cfs_asset_grid(part->grid);
    struct cfs_grid before = old && old->content ? cfs_asset_grid(old) : (struct cfs_grid){0};
    uint32_t width = layer->tileset.tile_width;
    uint32_t height = layer->tileset.tile_height;
    for (uint32_t y = 0; y < after.height; y++) {
        for (uint32_t x = 0; x < after.width; x++) {
            if (x >= before.width || y >= before.height ||
                cfs_grid_cell(&before, x, y) != cfs_grid_cell(&after, x, y)) {
                draw_frame(cfs_canvas_part(canvas, (part->x + x) * width, (part->y + y) * height,
                                           width, height),
                           colour);
            }
        }
    }
}

GBytes *cfs_marks_draw(const cfs_diff *diff, const struct cfs_scene *scene, GError **error)
{
    g_autoptr(cfs_picture) picture = cfs_scene_draw(scene, error);
    if (!picture) {
        return NULL;
    }
    uint8_t colour = 0;
    cfs_picture_add_colours(picture, &magenta, &colour, 1);
    for (size_t i = 0; i < scene->layer_count; i++) {
        g_autoptr(GArray) parts = cfs_scene_parts(scene, i);
        for (guint index = 0; index < parts->len; index++) {
            const struct cfs_layer_part *part = &g_array_index(parts, struct cfs_layer_part, index);
            const struct cfs_asset_change *change = change_of(diff, part->grid);
            if (change) {
                mark_part(picture->canvas, &scene->layers[i], part, change->before, colour);
            }
        }
    }
    return cfs_png_encode(picture, error);
}
