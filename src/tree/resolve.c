#include "cartfs/tree/resolve.h"

#include "cartfs/tree/draft.h"
#include "cartfs/tree/refusal.h"

static bool report_has_lines(const cfs_tree *tree, const char *name)
{
    return g_tree_nnodes(g_str_equal(name, CFS_ERRORS_NAME) ? tree->refusals : tree->warnings) > 0;
}

static GBytes *report_text(cfs_tree *tree, const char *name)
{
    if (g_str_equal(name, CFS_ERRORS_NAME)) {
        return cfs_refusals_text(tree);
    }
    GString *text = g_string_new(NULL);
    for (GTreeNode *at = g_tree_node_first(tree->warnings); at; at = g_tree_node_next(at)) {
        g_string_append(text, g_tree_node_value(at));
    }
    return g_string_free_to_bytes(text);
}

/* A listed node outlasts its entry, which may be back after the next change to the image. */
static bool has_its_name(cfs_tree *tree, const struct cfs_node *node)
{
    if (node->role == CFS_ROLE_LISTED) {
        const struct cfs_entry *entry = cfs_listing_find(tree->listing, node->path);
        return entry ? entry->type == node->type : node->draft && node->draft->is_new;
    }
    return node->path && (node->role != CFS_ROLE_REPORT || report_has_lines(tree, node->path));
}

struct cfs_node *cfs_node_at(cfs_tree *tree, const char *path)
{
    struct cfs_node *node = g_hash_table_lookup(tree->named, path);
    if (node && has_its_name(tree, node)) {
        return node;
    }
    if (cfs_node_is_report(path) && report_has_lines(tree, path)) {
        return cfs_node_new(tree, path, CFS_ROLE_REPORT, CFS_ENTRY_FILE);
    }
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    if (node) {
        cfs_node_unlink(tree, node, NULL);
    }
    if (!entry || g_hash_table_contains(tree->absent, path)) {
        return NULL;
    }
    return cfs_node_new(tree, path, CFS_ROLE_LISTED, entry->type);
}

struct cfs_node *cfs_node_get(cfs_tree *tree, uint64_t inode, bool even_if_only_open)
{
    struct cfs_node *node = g_hash_table_lookup(tree->nodes, &inode);
    bool lives = node && ((even_if_only_open && node->handles > 0) || has_its_name(tree, node));
    return lives ? node : NULL;
}

GBytes *cfs_node_last_content(cfs_tree *tree, const struct cfs_node *node)
{
    bool keeps_its_draft = node->draft && !node->draft->path;
    return node->handles > 0 && !keeps_its_draft ? cfs_node_content(tree, node, NULL) : NULL;
}

void cfs_node_unlink(cfs_tree *tree, struct cfs_node *node, GBytes *last_content)
{
    struct cfs_draft *draft = node->draft;
    if (draft && draft->path) {
        cfs_draft_make_stale(tree, draft);
    }
    cfs_node_rename(tree, node, NULL, CFS_ROLE_SCRATCH);
    if (last_content && !node->draft) {
        cfs_draft_new(tree, node, cfs_span_of(last_content));
    }
    cfs_node_collect(tree, node);
}

void cfs_node_collect(cfs_tree *tree, struct cfs_node *node)
{
    if (node->handles > 0) {
        return;
    }
    if (!node->path && node->draft) {
        cfs_draft_free(tree, node->draft);
    }
    if (node->references == 0 && !has_its_name(tree, node)) {
        cfs_node_rename(tree, node, NULL, node->role);
        g_hash_table_remove(tree->nodes, &node->inode);
    }
}

void cfs_tree_forget(cfs_tree *tree, uint64_t inode, uint64_t count)
{
    struct cfs_node *node = g_hash_table_lookup(tree->nodes, &inode);
    if (!node) {
        return;
    }
    node->references -= MIN(count, node->references);
    if (node->references == 0) {
        g_hash_table_remove(tree->cached_statuses, node);
        cfs_node_collect(tree, node);
    }
}

GBytes *cfs_node_content(cfs_tree *tree, const struct cfs_node *node, GError **error)
{
    if (node->draft) {
        return cfs_span_copy(cfs_span_of_array(node->draft->bytes));
    }
    if (!node->path) {
        cfs_error_set(error, CFS_ERROR_STALE, "a file that is still open has left the image");
        return NULL;
    }
    return node->role == CFS_ROLE_REPORT ? report_text(tree, node->path)
                                         : cfs_tree_content(tree, node->path, error);
}

void cfs_node_update(cfs_tree *tree, struct cfs_node *node)
{
    if (node->draft || node->generation == tree->generation) {
        return;
    }
    uint64_t fingerprint = 0;
    if (node->type != CFS_ENTRY_FOLDER) {
        g_autoptr(GBytes) content = cfs_node_content(tree, node, NULL);
        fingerprint = content ? cfs_span_hash(cfs_span_of(content)) : 0;
        /* A damaged file must not have size 0: tar would not open it, and so miss the error. */
        node->size = content ? g_bytes_get_size(content) : MAX(node->size, 1);
    } else if (node->path) {
        fingerprint = cfs_tree_fingerprint(tree, node->path);
    }
    if (node->was_shown ? fingerprint != node->fingerprint : node->role == CFS_ROLE_REPORT) {
        cfs_node_touch(tree, node);
    }
    node->was_shown = true;
    node->fingerprint = fingerprint;
    node->generation = tree->generation;
}
