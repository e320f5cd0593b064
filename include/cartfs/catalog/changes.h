/* New content for assets, by path: what one save is asked to do. */
#pragma once

#include <glib.h>

struct cfs_change {
    char *path;
    GBytes *content;
};

/* Of struct cfs_change, with no path twice. */
typedef GPtrArray cfs_changes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_changes, g_ptr_array_unref)

cfs_changes *cfs_changes_new(void);

/* Copies the path and takes a reference of its own to the content. */
void cfs_changes_add(cfs_changes *changes, const char *path, GBytes *content);

static inline const struct cfs_change *cfs_changes_at(const cfs_changes *changes, size_t index)
{
    return g_ptr_array_index(changes, index);
}
