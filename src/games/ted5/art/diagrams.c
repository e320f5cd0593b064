#include "cartfs/games/ted5/art/diagrams.h"

#include "cartfs/games/ted5/play/wolf_codes.h"

void cfs_ted5_diagram_background(uint32_t code, struct cfs_canvas canvas)
{
    cfs_diagram_label(canvas, code, cfs_diagram_colour(cfs_diagram_hue(code), CFS_DARK), CFS_SLATE);
}

void cfs_ted5_diagram_foreground(uint32_t code, struct cfs_canvas canvas)
{
    uint32_t hue = cfs_diagram_hue(code);
    cfs_diagram_label(canvas, code, cfs_diagram_colour(hue, CFS_MUTED),
                      cfs_diagram_colour(hue, CFS_DIM));
}

static void draw_badge(uint32_t code, uint32_t hue, struct cfs_canvas canvas)
{
    uint32_t margin = code > UINT8_MAX ? 0 : 3;
    cfs_diagram_label(cfs_canvas_part(canvas, margin, 4, canvas.width - 1 - 2 * margin, 7), code,
                      cfs_diagram_colour(hue, CFS_VIVID), CFS_BLACK);
}

void cfs_ted5_diagram_badge(uint32_t code, struct cfs_canvas canvas)
{
    draw_badge(code, cfs_diagram_hue(code), canvas);
}

static uint8_t vivid(enum cfs_hue hue)
{
    return cfs_diagram_colour(hue, CFS_VIVID);
}

static uint8_t door_colour(enum cfs_ted5_codes codes, uint32_t code)
{
    static const enum cfs_hue hues[] = {
        [CFS_WOLF_UNLOCKED] = CFS_CYAN,       [CFS_WOLF_GOLD_LOCK] = CFS_YELLOW,
        [CFS_WOLF_SILVER_LOCK] = CFS_BLUE,    [CFS_WOLF_THIRD_LOCK] = CFS_MAGENTA,
        [CFS_WOLF_FOURTH_LOCK] = CFS_MAGENTA, [CFS_WOLF_LIFT_DOOR] = CFS_GREEN,
    };
    return vivid(hues[cfs_wolf_lock_of(codes, code)]);
}

/* A bar that lies across the way through a door. */
static void draw_bar(struct cfs_canvas canvas, uint32_t door, uint32_t from, uint32_t width,
                     uint8_t colour)
{
    cfs_canvas_fill(door % 2 == 0 ? cfs_canvas_part(canvas, from, 0, width, canvas.height)
                                  : cfs_canvas_part(canvas, 0, from, canvas.width, width),
                    colour);
}

void cfs_ted5_diagram_ground(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas)
{
    enum cfs_wolf_ground ground = cfs_wolf_ground_of(codes, code);
    if (ground == CFS_WOLF_DOOR) {
        cfs_canvas_fill(canvas, CFS_CHARCOAL);
        draw_bar(canvas, code, canvas.width * 3 / 8, canvas.width / 4, door_colour(codes, code));
    } else if (code == CFS_WOLF_LIFT_SWITCH && codes != CFS_TED5_BLAKE_STONE) {
        cfs_diagram_label(canvas, code, vivid(CFS_GREEN), CFS_BLACK);
    } else if (code < CFS_WOLF_AMBUSH) {
        cfs_ted5_diagram_foreground(code, canvas);
    } else if (ground == CFS_WOLF_FLOOR && code != CFS_WOLF_AMBUSH) {
        cfs_canvas_fill(canvas, cfs_diagram_colour(cfs_diagram_hue(code), CFS_DARK));
    } else {
        cfs_diagram_label(canvas, code, CFS_CHARCOAL, CFS_SLATE);
    }
}

/* `facing` is in eighths of a turn. A diagonal arrow is the half of the square at that corner. */
static void draw_arrow(struct cfs_canvas canvas, uint32_t facing, uint8_t colour)
{
    if (facing % 2 == 0) {
        cfs_diagram_arrow(canvas, facing / 2, colour);
        return;
    }
    bool is_north = facing < 4;
    bool is_west = facing == 3 || facing == 5;
    for (uint32_t y = 0; y < canvas.height; y++) {
        uint32_t length = is_north ? canvas.width - y : y + 1;
        cfs_canvas_fill(cfs_canvas_part(canvas, is_west ? 0 : canvas.width - length, y, length, 1),
                        colour);
    }
}

void cfs_ted5_diagram_object(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas)
{
    static const enum cfs_hue hues[] = {
        [CFS_WOLF_PUSHWALL] = CFS_MAGENTA, [CFS_WOLF_VICTORY] = CFS_GREEN,
        [CFS_WOLF_HEALTH] = CFS_GREEN,     [CFS_WOLF_KEY] = CFS_CYAN,
        [CFS_WOLF_WEAPON] = CFS_ORANGE,    [CFS_WOLF_TREASURE] = CFS_YELLOW,
        [CFS_WOLF_BOSS] = CFS_RED,
    };
    struct cfs_wolf_object object = cfs_wolf_object_of(codes, code);
    switch (object.type) {
    case CFS_WOLF_START:
        draw_arrow(canvas, object.facing, CFS_WHITE);
        break;
    case CFS_WOLF_ENEMY:
        draw_arrow(cfs_canvas_inset(canvas, 2), object.facing, vivid(CFS_RED));
        break;
    case CFS_WOLF_TURN:
        draw_arrow(cfs_canvas_inset(canvas, 5), object.facing,
                   cfs_diagram_colour(CFS_RED, CFS_MUTED));
        break;
    case CFS_WOLF_PUSHWALL:
    case CFS_WOLF_VICTORY:
        cfs_canvas_fill(canvas, vivid(hues[object.type]));
        cfs_canvas_fill(cfs_canvas_inset(canvas, 3), CFS_BACKDROP);
        break;
    case CFS_WOLF_SCENERY:
    case CFS_WOLF_OBSTACLE:
    case CFS_WOLF_CORPSE:
        cfs_canvas_fill(cfs_canvas_inset(canvas, 5), cfs_diagram_colour(CFS_BLUE, CFS_MUTED));
        break;
    case CFS_WOLF_NOTHING:
    case CFS_WOLF_SPEAR_ONLY:
        cfs_ted5_diagram_badge(code, canvas);
        break;
    default:
        draw_badge(code, hues[object.type], canvas);
    }
}

void cfs_ted5_mark_ground(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas)
{
    enum {
        EDGE = 3
    };
    enum cfs_wolf_ground ground = cfs_wolf_ground_of(codes, code);
    if (ground == CFS_WOLF_FLOOR) {
        /* In the games' palettes the dark tints of a diagram's floors all become one grey. */
        cfs_canvas_fill(cfs_canvas_part(canvas, 0, 0, EDGE, EDGE),
                        cfs_diagram_colour(cfs_diagram_hue(code), CFS_MUTED));
    } else if (ground == CFS_WOLF_DOOR) {
        draw_bar(canvas, code, 0, EDGE, door_colour(codes, code));
        draw_bar(canvas, code, canvas.width - EDGE, EDGE, door_colour(codes, code));
    }
}

void cfs_ted5_mark_object(enum cfs_ted5_codes codes, uint32_t code, struct cfs_canvas canvas)
{
    enum {
        ARROW = 8,
        MIDDLE = (CFS_TED5_MARKS_SIDE - ARROW) / 2,
        FAR = CFS_TED5_MARKS_SIDE - ARROW,
        PIP = 6,
    };
    /* Each arrow lies at the edge that it points to. */
    static const uint8_t places[][2] = {
        [CFS_RIGHT] = {FAR, MIDDLE},
        [CFS_UP] = {MIDDLE, 0},
        [CFS_LEFT] = {0, MIDDLE},
        [CFS_DOWN] = {MIDDLE, FAR},
    };
    struct cfs_wolf_object object = cfs_wolf_object_of(codes, code);
    if (object.type != CFS_WOLF_ENEMY) {
        return;
    }
    const uint8_t *place = places[object.facing / 2];
    draw_arrow(cfs_canvas_part(canvas, place[0], place[1], ARROW, ARROW), object.facing,
               vivid(object.patrols ? CFS_YELLOW : CFS_RED));
    for (uint32_t pip = 0; pip < object.skill; pip++) {
        struct cfs_canvas square =
            cfs_canvas_part(canvas, canvas.width - PIP, pip * (PIP - 1), PIP, PIP);
        cfs_canvas_fill(square, CFS_BLACK);
        cfs_canvas_fill(cfs_canvas_inset(square, 1), CFS_WHITE);
    }
}
