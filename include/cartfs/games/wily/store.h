/* Storing a file so that every other file keeps its length; see survey.h for how lengths are found.
 */
#pragma once

#include "cartfs/catalog/edit.h"

/* For data that can move, and for data whose length nobody knows. */
#define CFS_WILY_MOVABLE                                                                           \
    {                                                                                              \
        .reuse = CFS_REUSE_SELF, .alignment = 2                                                    \
    }
#define CFS_WILY_UNMEASURED                                                                        \
    {                                                                                              \
        .reuse = CFS_REUSE_SELF, .why_immovable = "its true length is unknown"                     \
    }

/* Stores the bytes, and marks any boundary that their move takes away. */
bool cfs_wily_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span bytes,
                    GError **error);

/* For a screen or an enemy list. A table ends where the member right behind it begins, so that
 * member moves together with the table. */
bool cfs_wily_store_member(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                           GError **error);

/* A file under pointers/: a level entry, or one pointer. */
extern const struct cfs_kind cfs_wily_pointer_kind;
