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

extern const struct cfs_kind cfs_smk_ai_kind;

bool cfs_smk_store_ai(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                      GError **error);
bool cfs_smk_repack_ai(cfs_edit *edit, const cfs_writes *writes, GError **error);
