/* Ways to store that leave every other file its length. */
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

/* Places the bytes as they are. */
bool cfs_wily_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span bytes,
                    GError **error);

/* For a screen or an enemy list. The one that alone ends its table takes the table along. */
bool cfs_wily_store_member(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                           GError **error);

/* A file under pointers/: a level entry, or one pointer. */
extern const struct cfs_kind cfs_wily_pointer_kind;
