#include "cartfs/catalog/changes.h"

static void free_change(gpointer data)
{
    struct cfs_change *change = data;
    g_free(change->path);
    g_bytes_unref(change->content);
    g_free(change->from);
    g_clear_pointer(&change->warnings, g_ptr_array_unref);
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
    append(changes, (struct cfs_change){.type = CFS_CHANGE_SET,
                                        .path = g_strdup(path),
                                        .content = g_bytes_ref(content)});
}

void cfs_changes_add_level(cfs_changes *changes, enum cfs_change_type type, const char *path,
                           const char *from)
{
    append(changes,
           (struct cfs_change){.type = type, .path = g_strdup(path), .from = g_strdup(from)});
}

void cfs_changes_warn(cfs_changes *changes, const char *format, ...)
{
    if (changes->len == 0) {
        return;
    }
    struct cfs_change *last = changes->pdata[changes->len - 1];
    if (!last->warnings) {
        last->warnings = g_ptr_array_new_with_free_func(g_free);
    }
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(last->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void cfs_changes_copy_warnings(cfs_changes *changes, const struct cfs_change *source)
{
    for (guint i = 0; source->warnings && i < source->warnings->len; i++) {
        cfs_changes_warn(changes, "%s", (const char *)source->warnings->pdata[i]);
    }
}

void cfs_changes_note_warnings(const cfs_changes *changes, cfs_notes *notes)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        for (guint j = 0; change->warnings && j < change->warnings->len; j++) {
            cfs_notes_add(notes, change->path, "%s", (const char *)change->warnings->pdata[j]);
        }
    }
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

bool cfs_changes_adds(const cfs_changes *changes, const char *path)
{
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (change->type == CFS_CHANGE_ADD && cfs_level_holds(change->path, path)) {
            return true;
        }
    }
    return false;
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
