/* A track's AI: areas in driving order, an end mark, then a target for each area. */
#pragma once

#include "cartfs/games/smk/parts.h"

enum {
    CFS_SMK_TARGET_SIZE = 3,
    CFS_SMK_AREAS_READ = 128, /* Epic Edit allows one more than the game can number */
    CFS_SMK_AI_LIMIT = CFS_SMK_AREAS_READ * (5 + CFS_SMK_TARGET_SIZE) + 1,
};

struct cfs_smk_areas {
    size_t count;
    size_t size; /* with the end mark; more than the bytes given if there is none */
};

struct cfs_smk_areas cfs_smk_measure_areas(struct cfs_span bytes);

/* The parts of its kind that concern only the content. */
extern const struct cfs_field cfs_smk_ai_fields[5 + CFS_SMK_TARGET_SIZE];
size_t cfs_smk_ai_measure(struct cfs_span content);
bool cfs_smk_ai_validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                         struct cfs_span content, GPtrArray *warnings, GError **error);
void cfs_smk_ai_split(const struct cfs_asset *asset, struct cfs_span content, cfs_rows *rows);
GBytes *cfs_smk_ai_join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error);
