/* What the files of an import say that each asset should hold. Files may overlap but must agree. */
#pragma once

#include "cartfs/catalog/catalog.h"

struct cfs_proposal {
    char *path; /* of the asset */
    GBytes *content;
    char *file;        /* that says so */
    bool is_view;      /* so it says nothing of the bytes that views do not show */
    bool adds_a_level; /* that file also adds one */
    bool yields;       /* to any other file; see struct cfs_change */
};

typedef struct cfs_proposals {
    GPtrArray *all; /* of struct cfs_proposal, one for each asset, in the order added */
    GHashTable *by_path;
    cfs_changes *levels; /* those that the files themselves add */
    GPtrArray *views;    /* those that the files are in; NULL stands for the assets' own files */
} cfs_proposals;

cfs_proposals *cfs_proposals_new(void);
void cfs_proposals_free(cfs_proposals *proposals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_proposals, cfs_proposals_free)

/* Adds what `file` gave for assets of `catalog`; or nothing, if an earlier file says otherwise. A
 * grid from a view also speaks for its size file. */
bool cfs_proposals_add(cfs_proposals *proposals, const cfs_catalog *catalog, const char *file,
                       bool is_view, const cfs_changes *changes, GError **error);

/* NULL if no file speaks of that asset. */
const struct cfs_proposal *cfs_proposals_find(const cfs_proposals *proposals, const char *path);
