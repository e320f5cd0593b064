/* The tracks of the Super Mario Kart sample: a road along a closed curve, with all that a race
 * needs placed along it. */
#include <math.h>

#include "samples/smk.h"

enum {
    SIDE = 128,
    STEPS = 192, /* points along the curve */
    AREAS = 24,
    RACES = 20,
    /* Distances from the middle of the road, in tiles. */
    ROAD_EDGE = 6,
    VERGE_EDGE = 10,
    REACH = VERGE_EDGE + 2,
};

struct point {
    float x, y;
};

/* The squared distance from the curve, at each corner of each tile. */
struct field {
    float at[SIDE + 1][SIDE + 1];
};

/* A circle that is bent more, the further it is from the start. That lies on the right, and is
 * driven upwards. */
static struct point curve_at(unsigned id, unsigned step)
{
    float angle = 2 * (float)G_PI * (float)step / (float)STEPS;
    float lobes = (float)(3 + id % 3);
    float bend = id < RACES ? (1 - cosf(angle)) / 2 : 0;
    float radius = 49 - sqrtf(bend) * (11 + 11 * sinf(lobes * angle + (float)id * 1.3F)) * bend;
    float squareness = powf(powf(cosf(angle), 4) + powf(sinf(angle), 4), -0.25F);
    return (struct point){64 + radius * squareness * cosf(angle),
                          64 - radius * squareness * sinf(angle)};
}

static void measure_field(struct field *field, const struct point *curve)
{
    for (int y = 0; y <= SIDE; y++) {
        for (int x = 0; x <= SIDE; x++) {
            field->at[y][x] = REACH * REACH;
        }
    }
    for (const struct point *point = curve; point < curve + STEPS; point++) {
        int left = MAX((int)point->x - REACH, 0);
        int right = MIN((int)point->x + REACH, SIDE);
        for (int y = MAX((int)point->y - REACH, 0); y <= MIN((int)point->y + REACH, SIDE); y++) {
            float down = (float)y - point->y;
            for (int x = left; x <= right; x++) {
                float across = (float)x - point->x;
                field->at[y][x] = MIN(field->at[y][x], across * across + down * down);
            }
        }
    }
}

/* A bit for each of the tile's corners that lies within `edge` of the curve. */
static unsigned corners_within(const struct field *field, unsigned x, unsigned y, float edge)
{
    float limit = edge * edge + 1;
    return (field->at[y][x] < limit ? 1U : 0) | (field->at[y][x + 1] < limit ? 2U : 0) |
           (field->at[y + 1][x] < limit ? 4U : 0) | (field->at[y + 1][x + 1] < limit ? 8U : 0);
}

static unsigned choose_tile(const struct field *field, unsigned theme, unsigned x, unsigned y)
{
    unsigned road = corners_within(field, x, y, ROAD_EDGE);
    unsigned verge = corners_within(field, x, y, VERGE_EDGE);
    unsigned detail = (x + y / 4 % 2 * 8) % 16 == 5 && y % 4 == 1;
    if (theme == SMK_RAINBOW_ROAD) {
        return road ? SMK_ROAD + (x + y) / 2 % 8 : SMK_OUTSIDE + detail;
    }
    if (road) {
        return road == 15 ? SMK_ROAD : SMK_KERB + (x / 2 + y / 2) % 2 * SMK_KERB_FORMS + road - 1;
    }
    if (verge) {
        return verge == 15 ? SMK_GROUND + detail : SMK_BLOCK + (x / 8 + y / 8) % 4;
    }
    return SMK_OUTSIDE + detail;
}

static void put_word(uint8_t *out, unsigned value)
{
    cfs_put_int(out, 2, CFS_LITTLE_ENDIAN, value);
}

static unsigned position_of(struct point point, int across, int down)
{
    return (unsigned)(((int)point.y + down) * SIDE + (int)point.x + across);
}

static void place_start(struct smk_track *track, struct point line)
{
    for (int across = 1 - ROAD_EDGE; across < ROAD_EDGE - 1; across++) {
        track->map[position_of(line, across, 0)] = SMK_FINISH;
    }
    for (int kart = 0; kart < 4; kart++) {
        track->map[position_of(line, kart % 2 * 4 - 3, 2 + 3 * kart)] = SMK_GRID_MARK;
    }
    unsigned x = (unsigned)line.x;
    unsigned y = (unsigned)line.y;
    put_word(track->start, (x - 3) * 8 + 4);
    put_word(track->start + 2, (y + 3) * 8);
    put_word(track->start + 4, 32);
    put_word(track->lap_line, y * 8);
    put_word(track->lap_line + 2, (y / 2 - 4) * 64 + x / 2 - 5);
    track->lap_line[4] = 10;
    track->lap_line[5] = 8;
}

static void place_things(struct smk_track *track, const struct point *curve)
{
    /* The pattern with its size class, the step along the curve, and the tiles to the right. */
    static const struct {
        uint8_t pattern;
        uint8_t step;
        int8_t across;
    } stamps[] = {
        {0, 12, -4},  {0, 12, -1},         {0, 12, 2},           {8, 60, -1},
        {16, 84, 0},  {0xC0 | 28, 36, -2}, {0xC0 | 32, 108, -2}, {0x40 | 20, 132, -1},
        {0, 150, -1}, {0x80 | 24, 170, 0},
    };
    memset(track->overlay, 0xFF, sizeof track->overlay);
    for (size_t i = 0; i < G_N_ELEMENTS(stamps); i++) {
        track->overlay[3 * i] = stamps[i].pattern;
        put_word(track->overlay + 3 * i + 1,
                 position_of(curve[stamps[i].step], stamps[i].across, -2));
    }
    for (unsigned i = 0; i < 22; i++) {
        put_word(track->objects + 2 * i, position_of(curve[20 + i * 7], i % 2 ? 2 : -2, 0));
    }
}

/* A box around each stretch of the road, aiming at the next; one corner is cut by a triangle. */
static void place_ai(struct smk_track *track, const struct point *curve)
{
    uint8_t *out = track->ai;
    for (unsigned area = 0; area < AREAS; area++) {
        struct point middle = curve[area * STEPS / AREAS];
        bool is_triangle = area == AREAS / 8;
        *out++ = is_triangle ? 2 : 0;
        *out++ = (uint8_t)((middle.x - (float)VERGE_EDGE) / 2);
        *out++ = (uint8_t)((middle.y - (float)VERGE_EDGE) / 2);
        *out++ = VERGE_EDGE;
        if (!is_triangle) {
            *out++ = VERGE_EDGE;
        }
    }
    *out++ = 0xFF;
    track->areas_size = (size_t)(out - track->ai);
    for (unsigned area = 0; area < AREAS; area++) {
        struct point next = curve[(area + 1) % AREAS * STEPS / AREAS];
        *out++ = (uint8_t)next.x;
        *out++ = (uint8_t)next.y;
        *out++ = (uint8_t)(area % 4);
    }
    track->ai_size = (size_t)(out - track->ai);
}

void smk_draw_track(struct smk_track *track, unsigned id, unsigned theme)
{
    struct point curve[STEPS];
    for (unsigned step = 0; step < STEPS; step++) {
        curve[step] = curve_at(id, step);
    }
    g_autofree struct field *field = g_new(struct field, 1);
    measure_field(field, curve);
    *track = (struct smk_track){0};
    for (unsigned i = 0; i < sizeof track->map; i++) {
        track->map[i] = (uint8_t)choose_tile(field, theme, i % SIDE, i / SIDE);
    }
    if (id < RACES) {
        place_start(track, curve[0]);
    }
    place_things(track, curve);
    place_ai(track, curve);
}
