#include "cartfs/views/tiled/box.h"

enum {
    CORNERS = 4,
    QUARTER_TURN = 90,
};

static struct cfs_point in_subpixels(double x, double y)
{
    return (struct cfs_point){(int64_t)(x * (double)CFS_SUBPIXELS),
                              (int64_t)(y * (double)CFS_SUBPIXELS)};
}

static bool refuse_polygon(GError **error)
{
    return cfs_fail(
        error, CFS_ERROR_INVALID,
        "the game cannot store this polygon; draw a rectangle, or a triangle that is half of one");
}

/* Reads a list such as "0,0 16,0 0,16". */
static bool read_points(const char *text, struct cfs_point *corners, size_t *count, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit_set(text, ", ", 2 * CORNERS + 1);
    guint length = g_strv_length(numbers);
    if (length != 2 * CORNERS && length != 2 * (CORNERS - 1)) {
        return refuse_polygon(error);
    }
    for (*count = 0; *count < length / 2; ++*count) {
        double x = 0, y = 0;
        if (!cfs_tmx_real("a corner's x", numbers[2 * *count], &x, error) ||
            !cfs_tmx_real("a corner's y", numbers[2 * *count + 1], &y, error)) {
            return false;
        }
        corners[*count] = in_subpixels(x, y);
    }
    return true;
}

/* Tiled turns an object clockwise around its position. */
static struct cfs_point turned(struct cfs_point point, int64_t quarters)
{
    for (int64_t i = 0; i < (quarters % CORNERS + CORNERS) % CORNERS; i++) {
        point = (struct cfs_point){-point.y, point.x};
    }
    return point;
}

/* 0 or 1 for a value within a quarter of the low or the high end, and otherwise -1. */
static int end_of(int64_t value, int64_t low, int64_t high)
{
    int64_t tolerance = (high - low) / 4;
    return value - low <= tolerance ? 0 : high - value <= tolerance ? 1 : -1;
}

/* Each corner of the polygon must lie near a different corner of its box. */
static bool find_outline(const struct cfs_point *corners, size_t count, struct cfs_tiled_box *box,
                         GError **error)
{
    /* By the ends of x and y: the triangle that lacks this corner. */
    static const enum cfs_outline opposites[2][2] = {
        {CFS_OUTLINE_BOTTOM_RIGHT, CFS_OUTLINE_TOP_RIGHT},
        {CFS_OUTLINE_BOTTOM_LEFT, CFS_OUTLINE_TOP_LEFT},
    };
    bool is_taken[2][2] = {0};
    for (size_t i = 0; i < count; i++) {
        int x = end_of(corners[i].x, box->low.x, box->high.x);
        int y = end_of(corners[i].y, box->low.y, box->high.y);
        if (x < 0 || y < 0 || is_taken[x][y]) {
            return refuse_polygon(error);
        }
        is_taken[x][y] = true;
    }
    for (size_t i = 0; i < CORNERS; i++) {
        box->outline = is_taken[i / 2][i % 2] ? box->outline : opposites[i / 2][i % 2];
    }
    return true;
}

bool cfs_tiled_box_of(const struct cfs_tmx_object *object, struct cfs_tiled_box *box,
                      GError **error)
{
    if (object->oddity) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "the game cannot store %s; copy one of the layer's objects, or draw a rectangle",
            object->oddity);
    }
    int64_t turn = in_subpixels(object->rotation, 0).x;
    if (turn % ((int64_t)QUARTER_TURN * CFS_SUBPIXELS) != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the game cannot store its rotation; set that to 0, or a multiple of 90");
    }
    struct cfs_point corners[CORNERS] = {{0, 0}, in_subpixels(object->width, object->height)};
    size_t count = object->is_point ? 1 : 2;
    if (object->points && !read_points(object->points, corners, &count, error)) {
        return false;
    }
    struct cfs_point position = in_subpixels(object->x, object->y);
    *box = (struct cfs_tiled_box){object->is_point ? CFS_OUTLINE_POINT : CFS_OUTLINE_RECTANGLE,
                                  {INT64_MAX, INT64_MAX},
                                  {INT64_MIN, INT64_MIN}};
    for (struct cfs_point *corner = corners; corner < corners + count; corner++) {
        struct cfs_point offset = turned(*corner, turn / CFS_SUBPIXELS / QUARTER_TURN);
        *corner = (struct cfs_point){position.x + offset.x, position.y + offset.y};
        box->low = (struct cfs_point){MIN(box->low.x, corner->x), MIN(box->low.y, corner->y)};
        box->high = (struct cfs_point){MAX(box->high.x, corner->x), MAX(box->high.y, corner->y)};
    }
    return !object->points || find_outline(corners, count, box, error);
}
