#include "cartfs/tree/name.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>

#include "cartfs/tree/arrival.h"
#include "cartfs/tree/handle.h"
#include "cartfs/tree/level.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/resolve.h"
#include "cartfs/tree/status.h"

int cfs_name_resolve(cfs_tree *tree, struct cfs_name name, char **path)
{
    cfs_tree_refresh(tree);
    const struct cfs_node *folder = cfs_node_get(tree, name.folder, false);
    if (!folder) {
        return ESTALE;
    }
    if (strlen(name.text) > NAME_MAX || strlen(folder->path) + strlen(name.text) >= PATH_MAX) {
        return ENAMETOOLONG;
    }
    *path = g_build_path("/", folder->path, name.text, NULL);
    return 0;
}

int cfs_name_resolve_to_change(cfs_tree *tree, struct cfs_name name, char **path)
{
    return tree->options.read_only ? EROFS : cfs_name_resolve(tree, name, path);
}

bool cfs_tree_is_slot(cfs_tree *tree, struct cfs_name name)
{
    g_autofree char *path = NULL;
    if (cfs_name_resolve(tree, name, &path) != 0) {
        return false;
    }
    const char *in_view = cfs_listing_path_in_view(path);
    return cfs_level_is_slot(tree, in_view ? in_view : path, CFS_ENTRY_FOLDER) ||
           (tree->options.allows_delete && cfs_level_is_slot(tree, path, CFS_ENTRY_FILE));
}

GPtrArray *cfs_name_list_scratch(const cfs_tree *tree, const char *folder)
{
    GPtrArray *nodes = g_ptr_array_new();
    g_autofree char *prefix = g_strconcat(folder, *folder ? "/" : "", NULL);
    for (GTreeNode *at = g_tree_lower_bound(tree->scratch, prefix);
         at && g_str_has_prefix((const char *)g_tree_node_key(at), prefix);
         at = g_tree_node_next(at)) {
        g_ptr_array_add(nodes, g_tree_node_value(at));
    }
    return nodes;
}

/* Whether the name is shaped like one of the image's, so that its maker means to add to the image.
 * Any name inside a scratch folder is scratch. */
static bool looks_listed(cfs_tree *tree, const char *path, enum cfs_entry_type type)
{
    g_autofree char *above = cfs_name_folder(path);
    if (g_tree_lookup(tree->scratch, above)) {
        return false;
    }
    return type == CFS_ENTRY_FOLDER ? cfs_listing_is_folder_shaped(tree->listing, path)
                                    : cfs_listing_is_asset_shaped(tree->listing, path);
}

bool cfs_name_check_scratch(cfs_tree *tree, const char *path, enum cfs_entry_type type,
                            GError **error)
{
    if (cfs_node_is_report(path)) {
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "%s: the mount reports on saves under this name; choose another", path);
    }
    return !looks_listed(tree, path, type) ||
           cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "%s: the image has no such asset, and no slot for one; check the name", path);
}

void cfs_name_remove(cfs_tree *tree, const char *path)
{
    int64_t deadline = tree->host->now(tree->host) + CFS_RETURN_TIME;
    g_hash_table_insert(tree->absent, g_strdup(path), g_memdup2(&deadline, sizeof deadline));
    tree->next_return = MIN(tree->next_return, deadline);
}

void cfs_name_restore(cfs_tree *tree, const char *path)
{
    g_hash_table_remove(tree->absent, path);
    cfs_node_touch_folder_of(tree, path);
}

void cfs_name_restore_due(cfs_tree *tree, int64_t now)
{
    if (now < tree->next_return) {
        return;
    }
    tree->next_return = INT64_MAX;
    GHashTableIter iterator;
    gpointer path = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&iterator, tree->absent);
    while (g_hash_table_iter_next(&iterator, &path, &value)) {
        const int64_t *deadline = value;
        if (*deadline <= now) {
            cfs_node_touch_folder_of(tree, path);
            g_hash_table_iter_remove(&iterator);
        } else {
            tree->next_return = MIN(tree->next_return, *deadline);
        }
    }
}

struct cfs_node *cfs_name_find(cfs_tree *tree, const char *path, pid_t process)
{
    return cfs_arrival_hides(tree, path, process) ? NULL : cfs_node_at(tree, path);
}

static int refer_to(cfs_tree *tree, struct cfs_node *node, struct cfs_status *status)
{
    if (!node) {
        return ENOENT;
    }
    node->references++;
    cfs_node_status(tree, node, status);
    return 0;
}

int cfs_tree_lookup(cfs_tree *tree, struct cfs_name name, struct cfs_status *status)
{
    /* Whoever looks right after a copier has exited must see what became of its level. */
    cfs_arrivals_end_due(tree);
    g_autofree char *path = NULL;
    int failure = cfs_name_resolve(tree, name, &path);
    return failure ? failure : refer_to(tree, cfs_name_find(tree, path, name.process), status);
}

static struct cfs_node *add_scratch(cfs_tree *tree, const char *path, enum cfs_entry_type type,
                                    struct cfs_span content, GError **error)
{
    if (!cfs_name_check_scratch(tree, path, type, error) ||
        !cfs_tree_check_scratch(tree, path, 1, content.size, error)) {
        return NULL;
    }
    struct cfs_node *node = cfs_node_new(tree, path, CFS_ROLE_SCRATCH, type);
    cfs_draft_new(tree, node, content);
    cfs_node_stamp(node);
    return node;
}

/* Created in place of a symlink, a file saves the symlink's target and has no name: the symlink is
 * back at once. */
static struct cfs_node *recreate(cfs_tree *tree, const struct cfs_entry *entry, GError **error)
{
    if (entry->type != CFS_ENTRY_SYMLINK) {
        return cfs_listing_check_writable(tree->listing, entry, error)
                   ? cfs_node_at(tree, entry->path)
                   : NULL;
    }
    struct cfs_node *node = cfs_node_new(tree, NULL, CFS_ROLE_SCRATCH, CFS_ENTRY_FILE);
    cfs_draft_bind(tree, cfs_draft_new(tree, node, CFS_SPAN_TEXT("")), entry->target);
    node->draft->is_rewritten = true;
    return node;
}

static struct cfs_node *create_unlisted(cfs_tree *tree, const char *path, GError **error)
{
    g_autofree char *level = cfs_level_made_at(tree, path, CFS_ENTRY_FILE);
    if (!level) {
        return add_scratch(tree, path, CFS_ENTRY_FILE, CFS_SPAN_TEXT(""), error);
    }
    struct cfs_node *node = cfs_node_new(tree, path, CFS_ROLE_LISTED, CFS_ENTRY_FILE);
    cfs_draft_bind(tree, cfs_draft_new(tree, node, CFS_SPAN_TEXT("")), path);
    return node;
}

int cfs_tree_create(cfs_tree *tree, struct cfs_name name, int flags, mode_t mode, pid_t process,
                    struct cfs_status *status, struct cfs_opened *opened)
{
    g_autofree char *path = NULL;
    int failure = cfs_name_resolve_to_change(tree, name, &path);
    if (failure) {
        return failure;
    }
    struct cfs_node *node = cfs_name_find(tree, path, process);
    if (node) {
        /* It came back since the caller looked. */
        return flags & O_EXCL ? EEXIST : ESTALE;
    }
    cfs_name_restore(tree, path);
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    g_autoptr(GError) error = NULL;
    node = entry ? recreate(tree, entry, &error) : create_unlisted(tree, path, &error);
    if (!node) {
        return cfs_tree_log_error(tree, error);
    }
    /* tar holds a symlink's place with an empty file, which is no attempt to save. */
    int emptying = node->role == CFS_ROLE_LISTED ? O_TRUNC : 0;
    node->mode = mode & 0777;
    *opened = cfs_handle_open(tree, node, O_RDWR | (flags & O_DSYNC) | emptying, process);
    return refer_to(tree, node, status);
}

int cfs_tree_symlink(cfs_tree *tree, struct cfs_name name, const char *text,
                     struct cfs_status *status)
{
    g_autofree char *path = NULL;
    int failure = cfs_name_resolve_to_change(tree, name, &path);
    if (failure || cfs_node_at(tree, path)) {
        return failure ? failure : EEXIST;
    }
    cfs_name_restore(tree, path);
    struct cfs_span wanted = {(const uint8_t *)text, strlen(text)};
    struct cfs_node *node = cfs_node_at(tree, path);
    if (!node) {
        g_autoptr(GError) error = NULL;
        node = add_scratch(tree, path, CFS_ENTRY_SYMLINK, wanted, &error);
        return node ? refer_to(tree, node, status) : cfs_tree_log_error(tree, error);
    }
    g_autoptr(GBytes) held =
        node->type == CFS_ENTRY_SYMLINK ? cfs_node_content(tree, node, NULL) : NULL;
    return held && cfs_span_equal(cfs_span_of(held), wanted) ? refer_to(tree, node, status) : EPERM;
}

int cfs_tree_make_folder(cfs_tree *tree, struct cfs_name name, mode_t mode,
                         struct cfs_status *status)
{
    g_autofree char *path = NULL;
    int failure = cfs_name_resolve_to_change(tree, name, &path);
    if (failure) {
        return failure;
    }
    cfs_name_restore(tree, path);
    if (cfs_node_at(tree, path)) {
        return EEXIST;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *level = cfs_level_made_at(tree, path, CFS_ENTRY_FOLDER);
    if (level) {
        return cfs_arrival_begin(tree, path, level, name.process, &error)
                   ? refer_to(tree, cfs_node_at(tree, path), status)
                   : cfs_refusal_note(tree, path, error);
    }
    struct cfs_node *node = add_scratch(tree, path, CFS_ENTRY_FOLDER, CFS_SPAN_TEXT(""), &error);
    if (!node) {
        return cfs_tree_log_error(tree, error);
    }
    node->mode = mode & 0777;
    return refer_to(tree, node, status);
}
