#include "cartfs/catalog/changes.h"

static void free_change(gpointer data)
{
    struct cfs_change *change = data;
    g_free(change->path);
    g_bytes_unref(change->content);
    g_free(change);
}

cfs_changes *cfs_changes_new(void)
{
    return g_ptr_array_new_with_free_func(free_change);
}

void cfs_changes_add(cfs_changes *changes, const char *path, GBytes *content)
{
    struct cfs_change *change = g_new(struct cfs_change, 1);
    *change = (struct cfs_change){g_strdup(path), g_bytes_ref(content)};
    g_ptr_array_add(changes, change);
}
