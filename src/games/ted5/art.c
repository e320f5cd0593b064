#include "cartfs/games/ted5/art.h"

#include "cartfs/draw/diagram.h"
#include "cartfs/games/ted5/ted5.h"

/* Wolfenstein's codes in plane 0. */
enum {
    LIFT_SWITCH = 21,
    FIRST_DOOR = 90, /* each kind of door has two codes; the even one is for an east-west passage */
    LAST_DOOR = 101,
    AMBUSH_FLOOR = 106, /* each later floor code is one sound area */
    LAST_FLOOR = 143,
    WOLFENSTEIN_SHEET = 512,
};

enum mark {
    DOT,
    BADGE,
    FRAME,
    ARROW,
};

/* Wolfenstein's codes in plane 1. The first range that matches is used. In an ARROW range,
 * consecutive codes face right, up, left and down. */
static const struct object {
    uint16_t first, last;
    enum mark mark;
    enum cfs_hue hue;
} objects[] = {
    {29, 29, BADGE, CFS_GREEN}, /* health */
    {47, 48, BADGE, CFS_GREEN},   {56, 56, BADGE, CFS_GREEN},
    {43, 44, BADGE, CFS_CYAN},    /* keys */
    {49, 51, BADGE, CFS_ORANGE},  /* ammunition and guns */
    {52, 55, BADGE, CFS_YELLOW},  /* treasure */
    {23, 74, DOT, CFS_BLUE},      /* scenery */
    {90, 97, DOT, CFS_RED},       /* turns of a patrol */
    {98, 98, FRAME, CFS_MAGENTA}, /* pushwall */
    {99, 99, FRAME, CFS_GREEN},   /* victory */
    {124, 124, DOT, CFS_BLUE},    /* dead guard */
    {108, 123, ARROW, CFS_RED},   /* guards and officers, then SS and dogs; */
    {126, 141, ARROW, CFS_RED},   {144, 159, ARROW, CFS_RED}, /* the same from medium skill, */
    {162, 177, ARROW, CFS_RED},   {180, 195, ARROW, CFS_RED}, /* and from hard */
    {198, 213, ARROW, CFS_RED},   {216, 223, ARROW, CFS_RED}, /* mutants, likewise */
    {234, 241, ARROW, CFS_RED},   {252, 259, ARROW, CFS_RED},
    {106, 227, BADGE, CFS_RED}, /* bosses and ghosts fill the gaps */
};

enum {
    FIRST_PLAYER = 19, /* facing north, then clockwise */
    LAST_PLAYER = 22,
};

static uint8_t door_colour(uint32_t code)
{
    static const enum cfs_hue locks[] = {CFS_CYAN,    CFS_YELLOW,  CFS_BLUE,
                                         CFS_MAGENTA, CFS_MAGENTA, CFS_GREEN};
    return cfs_diagram_colour(locks[(code - FIRST_DOOR) / 2], CFS_VIVID);
}

static void paint_wall(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t code,
                       struct cfs_canvas canvas)
{
    uint32_t hue = cfs_diagram_hue(code);
    if (code >= FIRST_DOOR && code <= LAST_DOOR) {
        uint32_t side = canvas.width;
        cfs_canvas_fill(canvas, CFS_CHARCOAL);
        cfs_canvas_fill(code % 2 == 0 ? cfs_canvas_part(canvas, side * 3 / 8, 0, side / 4, side)
                                      : cfs_canvas_part(canvas, 0, side * 3 / 8, side, side / 4),
                        door_colour(code));
    } else if (code == LIFT_SWITCH) {
        cfs_diagram_label(canvas, code, cfs_diagram_colour(CFS_GREEN, CFS_VIVID), CFS_BLACK);
    } else if (code < AMBUSH_FLOOR) {
        cfs_diagram_label(canvas, code, cfs_diagram_colour(hue, CFS_MUTED),
                          cfs_diagram_colour(hue, CFS_DIM));
    } else if (code > AMBUSH_FLOOR && code <= LAST_FLOOR) {
        cfs_canvas_fill(canvas, cfs_diagram_colour(hue, CFS_DARK));
    } else {
        cfs_diagram_label(canvas, code, CFS_CHARCOAL, CFS_SLATE);
    }
}

/* A small label, so that the planes under it stay visible. */
static void paint_badge(uint32_t value, uint32_t hue, struct cfs_canvas canvas)
{
    uint32_t margin = value > UINT8_MAX ? 0 : 3;
    cfs_diagram_label(cfs_canvas_part(canvas, margin, 4, canvas.width - 1 - 2 * margin, 7), value,
                      cfs_diagram_colour(hue, CFS_VIVID), CFS_BLACK);
}

static void paint_info(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t value,
                       struct cfs_canvas canvas)
{
    paint_badge(value, cfs_diagram_hue(value), canvas);
}

static void paint_foreground(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t value,
                             struct cfs_canvas canvas)
{
    uint32_t hue = cfs_diagram_hue(value);
    cfs_diagram_label(canvas, value, cfs_diagram_colour(hue, CFS_MUTED),
                      cfs_diagram_colour(hue, CFS_DIM));
}

static void paint_background(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t value,
                             struct cfs_canvas canvas)
{
    cfs_diagram_label(canvas, value, cfs_diagram_colour(cfs_diagram_hue(value), CFS_DARK),
                      CFS_SLATE);
}

static void paint_mark(const struct object *object, uint32_t code, struct cfs_canvas canvas)
{
    uint8_t colour = cfs_diagram_colour(object->hue, CFS_VIVID);
    switch (object->mark) {
    case DOT:
        cfs_canvas_fill(cfs_canvas_inset(canvas, 5), cfs_diagram_colour(object->hue, CFS_MUTED));
        break;
    case BADGE:
        paint_badge(code, object->hue, canvas);
        break;
    case FRAME:
        cfs_canvas_fill(canvas, colour);
        cfs_canvas_fill(cfs_canvas_inset(canvas, 3), CFS_BACKDROP);
        break;
    case ARROW:
        cfs_diagram_arrow(cfs_canvas_inset(canvas, 2), (code - object->first) % 4, colour);
        break;
    }
}

static void paint_object(const struct cfs_tileset *tileset, uint32_t code, struct cfs_canvas canvas)
{
    if (code >= FIRST_PLAYER && code <= LAST_PLAYER) {
        static const enum cfs_direction facings[] = {CFS_UP, CFS_RIGHT, CFS_DOWN, CFS_LEFT};
        cfs_diagram_arrow(canvas, facings[code - FIRST_PLAYER], CFS_WHITE);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        if (code >= objects[i].first && code <= objects[i].last) {
            paint_mark(&objects[i], code, canvas);
            return;
        }
    }
    paint_info(tileset, code, canvas);
}

static const struct cfs_coding coding = {
    .last_tile = UINT16_MAX, .may_be_empty = true, .empty_cell = 0};

static struct cfs_layer layer_of(const struct cfs_ted5 *ted5, uint32_t slot, size_t plane)
{
    static const char *const names[CFS_TED5_STOCK_PLANES] = {"plane0", "plane1", "plane2"};
    static void (*const painters[][CFS_TED5_STOCK_PLANES])(const struct cfs_tileset *, uint32_t,
                                                           struct cfs_canvas) = {
        [false] = {paint_background, paint_foreground, paint_info},
        [true] = {paint_wall, paint_object, paint_info},
    };
    bool is_wolfenstein = ted5->engine->is_wolfenstein_family;
    struct cfs_tileset tileset = cfs_diagram_tileset(
        names[plane], is_wolfenstein ? WOLFENSTEIN_SHEET : CFS_DIAGRAM_SHEET_LIMIT);
    tileset.paint = painters[is_wolfenstein][plane];
    return (struct cfs_layer){names[plane], ted5->planes[slot][plane], &coding, tileset};
}

/* Any planes past the third are left out here, and so get a scene each. */
static void list(const struct cfs_image *image G_GNUC_UNUSED, const cfs_catalog *catalog,
                 cfs_scenes *scenes)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    for (uint32_t slot = 0; slot < ted5->set.slot_count; slot++) {
        struct cfs_scene *scene = NULL;
        for (size_t plane = 0; plane < CFS_TED5_STOCK_PLANES; plane++) {
            if (!ted5->planes[slot][plane]) {
                continue;
            }
            if (!scene) {
                scene = cfs_scenes_add(scenes, ted5->planes[slot][plane], "map");
                scene->title = cfs_art_find(catalog, "maps/%02u/name.txt", slot);
            }
            scene->layers[scene->layer_count++] = layer_of(ted5, slot, plane);
        }
    }
}

const struct cfs_art cfs_ted5_art = {list};
