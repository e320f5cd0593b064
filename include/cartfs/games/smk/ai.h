/* A track's AI: areas in driving order, an end mark, then a target for each area. */
#pragma once

#include "cartfs/games/smk/parts.h"

enum {
    CFS_SMK_TARGET_SIZE = 3,
    CFS_SMK_AREAS_READ = 128, /* Epic Edit allows one more than the game can number */
    CFS_SMK_AI_LIMIT = CFS_SMK_AREAS_READ * (5 + CFS_SMK_TARGET_SIZE) + 1,
};

/* The columns of its records. An area's place and size are in cells, and its target in tiles. */
enum cfs_smk_ai_field {
    CFS_SMK_AI_SHAPE,
    CFS_SMK_AI_X,
    CFS_SMK_AI_Y,
    CFS_SMK_AI_WIDTH,
    CFS_SMK_AI_HEIGHT,
    CFS_SMK_AI_TARGET_X,
    CFS_SMK_AI_TARGET_Y,
    CFS_SMK_AI_FLAGS,
    CFS_SMK_AI_FIELDS,
};

/* An area's shapes, after 0 for a rectangle. A triangle goes by the corner that has its right
 * angle, and its x and y are those of that corner's cell. */
enum {
    CFS_SMK_TOP_LEFT = 0x02,
    CFS_SMK_TOP_RIGHT = 0x04,
    CFS_SMK_BOTTOM_RIGHT = 0x06,
    CFS_SMK_BOTTOM_LEFT = 0x08,
};

static inline bool cfs_smk_is_triangle(uint32_t shape)
{
    return shape >= CFS_SMK_TOP_LEFT && shape <= CFS_SMK_BOTTOM_LEFT;
}

/* Whether the area lies to the left of its x, or above its y. */
static inline bool cfs_smk_runs_left(uint32_t shape)
{
    return shape == CFS_SMK_TOP_RIGHT || shape == CFS_SMK_BOTTOM_RIGHT;
}

static inline bool cfs_smk_runs_up(uint32_t shape)
{
    return shape == CFS_SMK_BOTTOM_RIGHT || shape == CFS_SMK_BOTTOM_LEFT;
}

struct cfs_smk_areas {
    size_t count;
    size_t size; /* with the end mark; more than the bytes given if there is none */
};

struct cfs_smk_areas cfs_smk_measure_areas(struct cfs_span bytes);

/* The parts of its kind that concern only the content. */
extern const struct cfs_field cfs_smk_ai_fields[CFS_SMK_AI_FIELDS];
size_t cfs_smk_ai_measure(struct cfs_span content);
bool cfs_smk_ai_validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                         struct cfs_span content, GPtrArray *warnings, GError **error);
void cfs_smk_ai_split(const struct cfs_asset *asset, struct cfs_span content, cfs_rows *rows);
GBytes *cfs_smk_ai_join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error);

/* The bytes of an area of this shape. A triangle stores one side for both. */
size_t cfs_smk_area_size(uint32_t shape);
