#include "cartfs/tree/follow.h"

#include "cartfs/tree/warnings.h"

static void note_replaced_contents(cfs_tree *tree, const cfs_catalog *after)
{
    const cfs_catalog *before = cfs_listing_snapshot(tree->listing)->catalog;
    for (guint i = 0; i < before->assets->len; i++) {
        const struct cfs_asset *old = cfs_catalog_at(before, i);
        const struct cfs_asset *now = cfs_catalog_find(after, old->path);
        if (!old->content || (now && now->content && g_bytes_equal(old->content, now->content))) {
            continue;
        }
        cfs_warnings_clear(tree, old->path);
        uint64_t key = cfs_tree_content_key(old->path, old->content);
        g_hash_table_add(tree->earlier_contents, g_memdup2(&key, sizeof key));
    }
}

static void follow_draft(cfs_tree *tree, struct cfs_draft *draft, bool is_saver)
{
    uint64_t fingerprint = cfs_tree_fingerprint(tree, draft->path);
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
    note_replaced_contents(tree, snapshot->catalog);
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
    g_autoptr(GList) cached_statuses = g_hash_table_get_keys(tree->cached_statuses);
    for (const GList *at = cached_statuses; at; at = at->next) {
        cfs_node_invalidate(tree, at->data);
    }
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
