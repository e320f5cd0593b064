#include "cartfs/tree/state.h"

#include "cartfs/base/text.h"

enum {
    CONTENTS_LIMIT = 2 * CFS_VIEW_LIMIT
};

char *cfs_name_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_strndup(path, slash ? (size_t)(slash - path) : 0);
}

void cfs_tree_log(const cfs_tree *tree, enum cfs_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = cfs_text_one_line(text);
    tree->options.log(level, line);
}

int cfs_tree_log_error(const cfs_tree *tree, const GError *error)
{
    cfs_tree_log(tree, CFS_LOG_ERROR, "%s", error->message);
    return cfs_error_to_errno(error);
}

void cfs_tree_drop_contents(cfs_tree *tree)
{
    g_hash_table_remove_all(tree->contents);
    tree->contents_size = 0;
}

bool cfs_tree_has_arrivals(const cfs_tree *tree)
{
    return g_tree_nnodes(tree->arrivals) > 0;
}

struct cfs_arrival *cfs_tree_arrival_of(const cfs_tree *tree, const char *path)
{
    g_autofree char *folder = cfs_tree_has_arrivals(tree) ? cfs_name_folder(path) : NULL;
    return folder ? g_tree_lookup(tree->arrivals, folder) : NULL;
}

bool cfs_tree_is_folder(const cfs_tree *tree, const char *path)
{
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    return entry && entry->type == CFS_ENTRY_FOLDER;
}

bool cfs_tree_is_pointer(const cfs_tree *tree, const char *path)
{
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    return entry && entry->asset && entry->asset->kind->is_pointer;
}

GBytes *cfs_tree_content(cfs_tree *tree, const char *path, GError **error)
{
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    if (!entry) {
        cfs_error_set(error, CFS_ERROR_STALE, "%s: the image no longer has this file", path);
        return NULL;
    }
    if (entry->type == CFS_ENTRY_SYMLINK) {
        char *text = cfs_entry_link_text(entry);
        return g_bytes_new_take(text, strlen(text));
    }
    GBytes *content = g_hash_table_lookup(tree->contents, entry);
    if (content) {
        return g_bytes_ref(content);
    }
    content = cfs_listing_read(tree->listing, entry, error);
    if (content && !entry->asset) {
        if (tree->contents_size + g_bytes_get_size(content) > CONTENTS_LIMIT) {
            cfs_tree_drop_contents(tree);
        }
        g_hash_table_insert(tree->contents, (gpointer)entry, g_bytes_ref(content));
        tree->contents_size += g_bytes_get_size(content);
    }
    return content;
}

uint64_t cfs_tree_fingerprint(cfs_tree *tree, const char *path)
{
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    if (!entry || entry->type != CFS_ENTRY_FOLDER) {
        g_autoptr(GBytes) content = cfs_tree_content(tree, path, NULL);
        return content ? cfs_span_hash(cfs_span_of(content)) : 0;
    }
    g_autoptr(GByteArray) names = g_byte_array_new();
    const GPtrArray *children = cfs_listing_children(tree->listing, entry);
    for (guint i = 0; i < children->len; i++) {
        const struct cfs_entry *child = children->pdata[i];
        cfs_append(names, (struct cfs_span){(const uint8_t *)child->name, strlen(child->name) + 1});
        cfs_append_fill(names, (uint8_t)child->type, 1);
    }
    return cfs_span_hash(cfs_span_of_array(names));
}

void cfs_tree_count_scratch(const cfs_tree *tree, size_t *files, size_t *bytes)
{
    *files = (size_t)g_tree_nnodes(tree->scratch);
    *bytes = MIN(tree->scratch_size, CFS_SCRATCH_BYTE_LIMIT);
}

bool cfs_tree_check_scratch(const cfs_tree *tree, const char *path, size_t files, uint64_t bytes,
                            GError **error)
{
    size_t used_files = 0;
    size_t used_bytes = 0;
    cfs_tree_count_scratch(tree, &used_files, &used_bytes);
    bool fits = files <= CFS_SCRATCH_FILE_LIMIT - used_files &&
                bytes <= CFS_SCRATCH_BYTE_LIMIT - used_bytes;
    return fits ||
           cfs_fail(error, CFS_ERROR_NO_SPACE,
                    "%s: a mount holds at most %d scratch files and %d MiB in them; remove some",
                    path ? path : "an unlinked file", CFS_SCRATCH_FILE_LIMIT,
                    CFS_SCRATCH_BYTE_LIMIT >> 20);
}
