#include "cartfs/tree/follow.h"

#include "cartfs/tree/warnings.h"

static void add_changed_or_gone(GPtrArray *paths, const GPtrArray *assets, const cfs_catalog *after)
{
    for (guint i = 0; i < assets->len; i++) {
        const struct cfs_asset *old = g_ptr_array_index(assets, i);
        const struct cfs_asset *now = cfs_catalog_twin(after, old);
        if (!now || !cfs_bytes_equal(old->content, now->content)) {
            g_ptr_array_add(paths, g_strdup(old->path));
        }
    }
}

/* The paths of the assets that came, went or changed. Pointers follow the other assets, and count
 * only if none of those did. */
static GPtrArray *list_changed(const cfs_catalog *before, const cfs_catalog *after)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_changed_or_gone(paths, before->data, after);
    for (guint i = 0; i < after->data->len; i++) {
        const struct cfs_asset *now = g_ptr_array_index(after->data, i);
        if (!cfs_catalog_twin(before, now)) {
            g_ptr_array_add(paths, g_strdup(now->path));
        }
    }
    if (paths->len == 0) {
        add_changed_or_gone(paths, before->pointers, after);
    }
    return paths;
}

static void note_changes(cfs_tree *tree, const cfs_catalog *after)
{
    const cfs_catalog *before = cfs_listing_snapshot(tree->listing)->catalog;
    g_autoptr(GPtrArray) paths = list_changed(before, after);
    for (guint i = 0; i < paths->len; i++) {
        const struct cfs_asset *old = cfs_catalog_find(before, paths->pdata[i]);
        cfs_warnings_clear(tree, paths->pdata[i]);
        if (old && old->content) {
            uint64_t key = cfs_content_key(old->path, old->content);
            g_hash_table_add(tree->earlier_contents, g_memdup2(&key, sizeof key));
        }
    }
    if (paths->len > 0 && tree->host->changed) {
        tree->host->changed(tree->host, paths);
    }
}

/* A copy of a tree may make a folder or a symlink before it adds the level that has that name. */
static void adopt_scratch(cfs_tree *tree)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(tree->scratch); at; at = g_tree_node_next(at)) {
        struct cfs_node *node = g_tree_node_value(at);
        const struct cfs_entry *entry =
            node->type == CFS_ENTRY_FILE ? NULL : cfs_listing_find(tree->listing, node->path);
        if (entry && entry->type == node->type) {
            g_ptr_array_add(nodes, node);
        }
    }
    for (guint i = 0; i < nodes->len; i++) {
        struct cfs_node *node = nodes->pdata[i];
        g_autofree char *path = g_strdup(node->path);
        cfs_draft_free(tree, node->draft);
        cfs_node_rename(tree, node, path, CFS_ROLE_LISTED);
    }
}

static void follow_draft(cfs_tree *tree, struct cfs_draft *draft, bool is_saver)
{
    uint64_t fingerprint = cfs_tree_fingerprint(tree, draft->path);
    draft->is_new = draft->is_new && fingerprint == 0;
    if (is_saver || fingerprint == cfs_span_hash(cfs_span_of_array(draft->bytes))) {
        draft->base = fingerprint;
    } else if (fingerprint != draft->base) {
        cfs_draft_make_stale(tree, draft);
    }
}

void cfs_tree_follow(cfs_tree *tree, const struct cfs_draft *saver)
{
    cfs_snapshot *snapshot = cfs_project_snapshot(tree->project);
    if (snapshot == cfs_listing_snapshot(tree->listing)) {
        return;
    }
    note_changes(tree, snapshot->catalog);
    cfs_tree_drop_contents(tree);
    cfs_listing_free(tree->listing);
    tree->listing = cfs_listing_new_for_mount(snapshot);
    tree->generation++;
    clock_gettime(CLOCK_REALTIME, &tree->changed_at);

    for (guint i = 0; i < tree->drafts->len; i++) {
        struct cfs_draft *draft = tree->drafts->pdata[i];
        if (draft->node) {
            follow_draft(tree, draft, draft == saver);
        }
    }
    adopt_scratch(tree);
    cfs_node_invalidate_all(tree);
}

void cfs_tree_refresh(cfs_tree *tree)
{
    g_autoptr(GError) error = NULL;
    if (cfs_project_refresh(tree->project, &error)) {
        g_clear_pointer(&tree->load_error, g_free);
    } else if (g_strcmp0(tree->load_error, error->message) != 0) {
        g_free(tree->load_error);
        tree->load_error = g_strdup(error->message);
        cfs_tree_log(tree, CFS_LOG_WARNING, "showing the image as it last was: %s",
                     tree->load_error);
    }
    cfs_tree_follow(tree, NULL);
}
