/* All that a scan found in an image. It is constant once finished, and rebuilt after each change:
 * keep paths across a save, never pointers into it. */
#pragma once

#include "cartfs/base/arena.h"
#include "cartfs/catalog/asset.h"
#include "cartfs/image/console.h"
#include "cartfs/image/image.h"

enum cfs_claim_type {
    CFS_CLAIM_ASSET,
    CFS_CLAIM_POINTER,     /* a pointer file, which any save may write */
    CFS_CLAIM_BOOKKEEPING, /* any save may write it: pointers, thresholds, checksums, marks */
    CFS_CLAIM_RESERVED,    /* known to be in use by something that is no asset */
};

/* Claimed bytes are never free, and bytes claimed twice are never overwritten. */
struct cfs_claim {
    struct cfs_extent extent;
    enum cfs_claim_type type;
    const char *label;             /* an asset's path, or a few words */
    const struct cfs_asset *asset; /* NULL unless the type is one of the first two */
};

struct cfs_symlink {
    const char *path;
    const char *target; /* a file or folder, from the tree's root */
};

/* A line of pointers/LIST.tsv. */
struct cfs_pointer_row {
    const char *list;
    const char *slot;
    struct cfs_address address;
    bool has_target;
    uint32_t offset;
    const struct cfs_asset *target; /* NULL if what lies there is no asset */
};

/* A range that the game's notes call free. Only what still holds `filler` and is unclaimed counts,
 * and only in runs of `min_run` bytes or more. */
struct cfs_free_range {
    struct cfs_extent extent;
    uint8_t filler;
    uint32_t min_run;
};

/* How part 0 may grow, and how its free space is used. */
struct cfs_growth {
    uint32_t limit;                    /* the largest size; 0 if it never grows */
    uint32_t step;                     /* a grown size is a multiple of this; 0 is any */
    uint8_t filler;                    /* for new bytes, and for those that an asset gives back */
    const struct cfs_tag_format *tags; /* optional: blocks that other tools tagged are never free */
    uint32_t tagged_from;       /* from here on, the blocks that cartfs places get such a tag */
    struct cfs_extent top_down; /* a free range that is filled from its end; or empty */
    const char *advice;         /* what would help when there is no space; optional */
};

struct cfs_catalog {
    GPtrArray *assets;   /* of struct cfs_asset, in the order found */
    GPtrArray *pointers; /* the assets that are pointer files, once finished */
    GPtrArray *data;     /* all the other assets, once finished */
    GArray *symlinks;    /* of struct cfs_symlink */
    GArray *rows;        /* of struct cfs_pointer_row */
    GArray *claims;      /* of struct cfs_claim; by offset once finished */
    GArray *free_ranges; /* of struct cfs_free_range */
    struct cfs_growth growth;
    const struct cfs_console
        *console; /* NULL unless the game keeps its header with games/console.h */
    struct cfs_summed summed;
    const char *read_only;       /* why nothing can be written safely; NULL if something can */
    const void *detail;          /* whatever else the game's functions need */
    const struct cfs_game *game; /* set by a game that is no constant, to find itself again */
    cfs_extents *claimed;        /* the union of the claims, once finished */
    cfs_arena *arena;            /* holds the assets, the strings and the details */

    /* For catalog.c and scan.c alone. */
    GHashTable *by_path;
    GArray *claim_ends; /* of uint32_t, ascending */
    size_t unpacked;    /* bytes of content so far */
};

void cfs_catalog_free(cfs_catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_catalog, cfs_catalog_free)

static inline const struct cfs_asset *cfs_catalog_at(const cfs_catalog *catalog, size_t index)
{
    return g_ptr_array_index(catalog->assets, index);
}

static inline const struct cfs_claim *cfs_catalog_claim(const cfs_catalog *catalog, size_t index)
{
    return &g_array_index(catalog->claims, struct cfs_claim, index);
}

static inline const struct cfs_symlink *cfs_catalog_symlink(const cfs_catalog *catalog,
                                                            size_t index)
{
    return &g_array_index(catalog->symlinks, struct cfs_symlink, index);
}

/* NULL if there is none. Symlinks are not followed. Also works during a scan. */
const struct cfs_asset *cfs_catalog_find(const cfs_catalog *catalog, const char *path);

/* Finds the path of an asset from another catalog, and is quickest if both have the same order. */
const struct cfs_asset *cfs_catalog_twin(const cfs_catalog *catalog, const struct cfs_asset *asset);

/* Whether the file or folder `level` exists. */
bool cfs_catalog_has_level(const cfs_catalog *catalog, const char *level);

/* How many claims overlap `extent`. */
size_t cfs_catalog_count_claims(const cfs_catalog *catalog, struct cfs_extent extent);

/* Whether the asset decodes, and nothing else claims any of its `stored` bytes. */
bool cfs_catalog_is_exclusive(const cfs_catalog *catalog, const struct cfs_asset *asset);

/* The asset's `stored` bytes if they may be overwritten: it decodes, and no more than `users` claim
 * them. Otherwise an empty extent. */
struct cfs_extent cfs_catalog_exclusive_bytes(const cfs_catalog *catalog,
                                              const struct cfs_asset *asset, size_t users);

/* The text of pointers/LIST.tsv. */
GBytes *cfs_catalog_format_list(const cfs_catalog *catalog, const char *list);
