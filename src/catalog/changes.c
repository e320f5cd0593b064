#include "cartfs/catalog/changes.h"

static void free_change(gpointer data)
{
    struct cfs_change *change = data;
    g_free(change->path);
    g_bytes_unref(change->content);
    g_free(change->from);
    g_free(change);
}

static void append(cfs_changes *changes, struct cfs_change change)
{
    g_ptr_array_add(changes, g_memdup2(&change, sizeof change));
}

cfs_changes *cfs_changes_new(void)
{
    return g_ptr_array_new_with_free_func(free_change);
}

void cfs_changes_set(cfs_changes *changes, const char *path, GBytes *content)
{
    append(changes,
           (struct cfs_change){CFS_CHANGE_SET, g_strdup(path), g_bytes_ref(content), NULL});
}

void cfs_changes_add_level(cfs_changes *changes, enum cfs_change_type type, const char *path,
                           const char *from)
{
    append(changes, (struct cfs_change){type, g_strdup(path), NULL, g_strdup(from)});
}

GBytes *cfs_changes_content(const cfs_changes *changes, const char *path)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (change->content && g_str_equal(change->path, path)) {
            return change->content;
        }
    }
    return NULL;
}

bool cfs_level_holds(const char *level, const char *path)
{
    size_t length = strlen(level);
    return strncmp(path, level, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

char *cfs_move_exchange(const struct cfs_change *move, const char *path)
{
    if (cfs_level_holds(move->from, path)) {
        return g_strconcat(move->path, path + strlen(move->from), NULL);
    }
    return cfs_level_holds(move->path, path)
               ? g_strconcat(move->from, path + strlen(move->path), NULL)
               : g_strdup(path);
}
