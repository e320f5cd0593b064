/* Starting and ending a tree, and its timers. */
#include <unistd.h>

#include "cartfs/tree/arrival.h"
#include "cartfs/tree/copy.h"
#include "cartfs/tree/name.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/resolve.h"
#include "cartfs/tree/save.h"
#include "cartfs/tree/warnings.h"

static void free_node(gpointer data)
{
    struct cfs_node *node = data;
    g_free(node->path);
    g_free(node);
}

cfs_tree *cfs_tree_new(cfs_project *project, struct cfs_tree_options options,
                       struct cfs_tree_host *host)
{
    struct stat image = {0};
    stat(cfs_project_file(project, 0), &image);
    options.owner = options.has_owner ? options.owner : getuid();
    options.group = options.has_group ? options.group : getgid();
    options.umask = options.has_umask ? options.umask : 022;
    cfs_tree *tree = g_new(cfs_tree, 1);
    *tree = (cfs_tree){
        .project = project,
        .options = options,
        .host = host,
        .listing = cfs_listing_new_for_mount(cfs_project_snapshot(project)),
        .generation = 1,
        .changed_at = image.st_mtim,
        .contents = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
        .nodes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_node),
        .named = g_hash_table_new(g_str_hash, g_str_equal),
        .cached_statuses = g_hash_table_new(NULL, NULL),
        .scratch = g_tree_new((GCompareFunc)g_strcmp0),
        .absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .next_return = INT64_MAX,
        .handles = g_hash_table_new(NULL, NULL),
        .drafts = g_ptr_array_new(),
        .arrivals = g_tree_new((GCompareFunc)g_strcmp0),
        .earlier_contents = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .copied_edits = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
    };
    cfs_refusals_start(tree);
    cfs_warnings_start(tree);
    cfs_copies_start(tree);
    cfs_node_at(tree, "")->references = 1;
    return tree;
}

void cfs_tree_free(cfs_tree *tree)
{
    cfs_tree_release_all(tree, false);
    for (GTreeNode *at = g_tree_node_first(tree->scratch); at; at = g_tree_node_next(at)) {
        const struct cfs_node *node = g_tree_node_value(at);
        cfs_draft_free(tree, node->draft);
    }
    g_hash_table_unref(tree->earlier_contents);
    g_hash_table_unref(tree->copied_edits);
    g_hash_table_unref(tree->copies);
    g_tree_unref(tree->arrivals);
    g_tree_unref(tree->warnings);
    g_bytes_unref(tree->errors);
    g_bytes_unref(tree->lent);
    g_ptr_array_unref(tree->unkept);
    g_tree_unref(tree->refusals);
    g_ptr_array_unref(tree->drafts);
    g_hash_table_unref(tree->handles);
    g_hash_table_unref(tree->absent);
    g_tree_unref(tree->scratch);
    g_hash_table_unref(tree->cached_statuses);
    g_hash_table_unref(tree->named);
    g_hash_table_unref(tree->nodes);
    g_hash_table_unref(tree->contents);
    g_free(tree->load_error);
    cfs_listing_free(tree->listing);
    g_free(tree);
}

/* A stale draft can only be refused and kept aside, so it need not be complete. */
static void save_quiet_draft(cfs_tree *tree, struct cfs_draft *draft)
{
    draft->deadline = INT64_MAX;
    if (draft->bytes->len == 0 || cfs_draft_awaits_size(tree, draft) ||
        (draft->node && cfs_draft_fullness(tree, draft) != CFS_FULLNESS_COMPLETE)) {
        return;
    }
    /* Waiting for the lock here would hold up every request, so the timer starts again. */
    if (cfs_draft_has_edit(draft) && !cfs_project_reserve(tree->project)) {
        draft->deadline = tree->host->now(tree->host) + CFS_QUIET_TIME;
        return;
    }
    cfs_save_draft(tree, draft);
    cfs_project_unreserve(tree->project);
}

int64_t cfs_tree_run_timers(cfs_tree *tree)
{
    int64_t now = tree->host->now(tree->host);
    cfs_name_restore_due(tree, now);
    if (tree->next_keeping <= now) {
        cfs_refusals_keep(tree);
    }
    for (guint i = 0; i < tree->drafts->len; i++) {
        struct cfs_draft *draft = tree->drafts->pdata[i];
        if (draft->deadline <= now) {
            save_quiet_draft(tree, draft);
        }
    }
    cfs_arrivals_end_due(tree);
    int64_t next = MIN(tree->next_return, tree->next_keeping);
    next = cfs_tree_has_arrivals(tree) ? MIN(next, now + CFS_ARRIVAL_TIME) : next;
    for (guint i = 0; i < tree->drafts->len; i++) {
        const struct cfs_draft *draft = tree->drafts->pdata[i];
        next = MIN(next, draft->deadline);
    }
    return next;
}

static void keep_if_unfinished(cfs_tree *tree, struct cfs_draft *draft)
{
    if (draft->is_dirty && !draft->verdict &&
        cfs_draft_fullness(tree, draft) == CFS_FULLNESS_UNKNOWN) {
        g_autoptr(GError) error = g_error_new_literal(
            CFS_ERROR, CFS_ERROR_FAILED,
            "still being written when the mount ended; if it is whole, save it with `cartfs put`");
        draft->verdict = cfs_refusal_add(tree, draft->path, draft->author,
                                         cfs_span_of_array(draft->bytes), error);
    }
}

void cfs_tree_release_all(cfs_tree *tree, bool writers_closed)
{
    for (guint i = 0; !writers_closed && i < tree->drafts->len; i++) {
        keep_if_unfinished(tree, tree->drafts->pdata[i]);
    }
    /* In the order of opening, so that the same saves always give the same image. */
    while (tree->drafts->len > 0) {
        const struct cfs_draft *draft = tree->drafts->pdata[0];
        cfs_tree_release(tree, draft->writers->pdata[0]);
    }
    g_autoptr(GList) handles = g_hash_table_get_keys(tree->handles);
    for (const GList *at = handles; at; at = at->next) {
        cfs_tree_release(tree, at->data);
    }
    cfs_arrivals_end(tree, NULL);
}

size_t cfs_tree_count_handles(const cfs_tree *tree)
{
    return g_hash_table_size(tree->handles);
}

bool cfs_tree_keep_all(cfs_tree *tree, GPtrArray *scratch_lines)
{
    cfs_arrivals_end(tree, NULL);
    bool all_are_kept = cfs_refusals_keep(tree);
    for (GTreeNode *at = g_tree_node_first(tree->scratch); at; at = g_tree_node_next(at)) {
        const struct cfs_node *node = g_tree_node_value(at);
        if (node->type == CFS_ENTRY_FILE && node->draft->bytes->len > 0) {
            char *line = NULL;
            all_are_kept &= cfs_keep_aside(tree, CFS_KEEP_SCRATCH, node->path,
                                           cfs_span_of_array(node->draft->bytes),
                                           "a scratch file, not part of the image", &line);
            g_ptr_array_add(scratch_lines, line);
        }
    }
    return all_are_kept;
}
