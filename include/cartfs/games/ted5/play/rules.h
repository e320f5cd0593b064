/* Rules that a map must keep for the stock game to play it. A mod with its own program may lift any
 * of them, so a broken rule is only a warning. */
#pragma once

#include "cartfs/base/notes.h"
#include "cartfs/games/ted5/play/attributes.h"
#include "cartfs/games/ted5/ted5.h"

/* A map that is being checked. */
struct cfs_play_map {
    const struct cfs_ted5 *ted5;
    uint32_t slot;
    struct cfs_grid planes[CFS_TED5_STOCK_PLANES]; /* empty where one is damaged or not stored */
    unsigned changed;                              /* a bit for each plane to check */
    const struct cfs_ted5_files *files;            /* may be NULL */
    const struct cfs_keen_attributes *attributes;
    cfs_notes *warnings;
};

/* 0 outside the map. */
static inline uint32_t cfs_play_code_at(const struct cfs_play_map *map, size_t plane, uint32_t x,
                                        uint32_t y)
{
    return cfs_grid_cell(&map->planes[plane], x, y);
}

struct cfs_play_cell {
    const struct cfs_play_map *map;
    uint32_t code, x, y;
};

#define CFS_PLAY_REQUIRED SIZE_MAX

/* A rule counts the cells of one plane that match. */
struct cfs_play_rule {
    size_t plane;
    bool (*matches)(struct cfs_play_cell cell);
    size_t most;        /* or CFS_PLAY_REQUIRED, for at least one */
    const char *what;   /* completes "has ... at 3,4", "has 70 ..." or "has no ..." */
    const char *effect; /* NULL if the game quits past `most` */
    bool spans_planes;  /* an edit of another plane may break or keep the rule */
};

/* Warns of a flaw that spans planes. A mount drops such a warning when any file in the map's
 * folder changes, so the flaw must be looked for whenever any plane has. */
void cfs_play_warn_of_map(const struct cfs_play_map *map, const char *fault);

void cfs_play_check(const struct cfs_play_map *map, const struct cfs_play_rule *rules,
                    size_t count);

/* The rules of each family. */
void cfs_play_check_wolfenstein(const struct cfs_play_map *map);
void cfs_play_check_keen(const struct cfs_play_map *map);
