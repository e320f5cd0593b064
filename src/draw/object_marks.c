#include "cartfs/draw/object_marks.h"

#include "cartfs/draw/diagram.h"

enum {
    BADGE_SIDE = 11, /* two digits and a border */
    DOT_SIDE = 7,
    TARGET_SIDE = 5,
    DOTTED = 3, /* one pixel in this many */
};

struct pen {
    struct cfs_canvas canvas;
    uint8_t colour, black;
};

/* The nearest pixel of the canvas. An object that lies off the map is marked at its edge. */
static struct cfs_point clamped(struct cfs_canvas canvas, struct cfs_point point)
{
    return (struct cfs_point){CLAMP(point.x, 0, (int64_t)canvas.width - 1),
                              CLAMP(point.y, 0, (int64_t)canvas.height - 1)};
}

static void draw_line(const struct pen *pen, struct cfs_point from, struct cfs_point to,
                      int64_t spacing)
{
    from = clamped(pen->canvas, from);
    to = clamped(pen->canvas, to);
    int64_t steps = MAX(MAX(ABS(to.x - from.x), ABS(to.y - from.y)), 1);
    for (int64_t step = 0; step <= steps; step += spacing) {
        cfs_canvas_plot(pen->canvas, (uint32_t)(from.x + (to.x - from.x) * step / steps),
                        (uint32_t)(from.y + (to.y - from.y) * step / steps), pen->colour);
    }
}

/* Draws a square with a black border, moved inside the picture if need be. Returns its inside. */
static struct cfs_canvas draw_square(const struct pen *pen, struct cfs_point middle, uint32_t side)
{
    int64_t left = MIN(middle.x - side / 2, (int64_t)pen->canvas.width - side);
    int64_t top = MIN(middle.y - side / 2, (int64_t)pen->canvas.height - side);
    struct cfs_canvas square =
        cfs_canvas_part(pen->canvas, (uint32_t)MAX(left, 0), (uint32_t)MAX(top, 0), side, side);
    cfs_canvas_fill(square, pen->black);
    cfs_canvas_fill(cfs_canvas_inset(square, 1), pen->colour);
    return cfs_canvas_inset(square, 1);
}

static void draw_outline(const struct pen *pen, struct cfs_figure figure)
{
    /* The right and bottom sides go on the object's last pixels. */
    figure.size = (struct cfs_point){MAX(figure.size.x - 1, 0), MAX(figure.size.y - 1, 0)};
    struct cfs_point corners[4];
    size_t count = cfs_figure_corners(&figure, corners);
    for (size_t i = 0; i < count; i++) {
        draw_line(pen, corners[i], corners[(i + 1) % count], 1);
    }
}

static void draw_object(const struct pen *pen, const cfs_objects *objects, const GArray *row)
{
    struct cfs_figure figure = cfs_objects_figure(objects, row);
    struct cfs_point middle = {figure.origin.x + figure.size.x / 2,
                               figure.origin.y + figure.size.y / 2};
    bool has_target = cfs_objects_have(objects, CFS_OBJECT_TARGET_X);
    if (has_target) {
        draw_line(pen, middle, figure.target, DOTTED);
        draw_square(pen, figure.target, TARGET_SIDE);
    }
    uint32_t kind = cfs_objects_value(objects, row, CFS_OBJECT_KIND);
    bool has_badge = cfs_objects_have(objects, CFS_OBJECT_KIND) && kind <= UINT8_MAX &&
                     (figure.outline == CFS_OUTLINE_POINT || figure.size.x >= BADGE_SIDE);
    if (cfs_objects_have(objects, CFS_OBJECT_WIDTH) || (has_target && figure.size.x > 0)) {
        draw_outline(pen, figure);
    } else if (has_badge) {
        cfs_diagram_label(draw_square(pen, middle, BADGE_SIDE), kind, pen->colour, pen->black);
    } else {
        draw_square(pen, middle, DOT_SIDE);
    }
}

static bool draws_anything(const struct cfs_object_layer *layer)
{
    g_autoptr(cfs_objects) objects = layer->shape->colour.alpha ? cfs_objects_read(layer) : NULL;
    return objects && objects->rows->len > 0;
}

/* Finding room in the palette reads every pixel, so it is done once for all the layers. */
void cfs_object_layers_draw(const struct cfs_object_layer *layers, size_t count,
                            cfs_picture *picture)
{
    const struct cfs_object_layer *drawn[CFS_OBJECT_LAYER_LIMIT];
    struct cfs_colour colours[CFS_OBJECT_LAYER_LIMIT + 1];
    size_t drawn_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (draws_anything(&layers[i])) {
            colours[drawn_count] = layers[i].shape->colour;
            drawn[drawn_count++] = &layers[i];
        }
    }
    if (drawn_count == 0) {
        return;
    }
    uint8_t indexes[G_N_ELEMENTS(colours)];
    colours[drawn_count] = (struct cfs_colour){.alpha = UINT8_MAX};
    cfs_picture_add_colours(picture, colours, indexes, drawn_count + 1);
    for (size_t i = 0; i < drawn_count; i++) {
        const struct pen pen = {picture->canvas, indexes[i], indexes[drawn_count]};
        g_autoptr(cfs_objects) objects = cfs_objects_read(drawn[i]);
        for (guint row = 0; row < objects->rows->len; row++) {
            draw_object(&pen, objects, cfs_rows_at(objects->rows, row));
        }
    }
}
