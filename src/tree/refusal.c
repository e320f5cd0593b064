#include "cartfs/tree/refusal.h"

#include "cartfs/base/text.h"
#include "cartfs/tree/node.h"

struct refusal {
    int number;
    char *line;
    pid_t author;
    int64_t time;
    char *reason;
    GBytes *unkept; /* the content, for as long as no disk has room for it */
};

static void free_refusal(gpointer data)
{
    struct refusal *refusal = data;
    g_bytes_unref(refusal->unkept);
    g_free(refusal->reason);
    g_free(refusal->line);
    g_free(refusal);
}

static int by_path(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

GTree *cfs_refusals_new(void)
{
    return g_tree_new_full(by_path, NULL, g_free, free_refusal);
}

bool cfs_keep_aside(cfs_tree *tree, enum cfs_keeping keeping, const char *path,
                    struct cfs_span content, const char *reason, char **line)
{
    g_autofree char *prefix = g_strconcat(path, ": ", NULL);
    reason += g_str_has_prefix(reason, prefix) ? strlen(prefix) : 0;
    g_autoptr(GError) error = NULL;
    g_autofree char *copy = cfs_project_keep(tree->project, keeping, path, content, reason, &error);
    g_autofree char *text = copy
                                ? g_strconcat(prefix, reason, "; kept in ", copy, NULL)
                                : g_strconcat(prefix, reason, "; not kept: ", error->message, NULL);
    *line = cfs_text_one_line(text);
    return copy != NULL;
}

static void renew_errors_file(cfs_tree *tree)
{
    g_clear_pointer(&tree->errors, g_bytes_unref);
    struct cfs_node *node = g_hash_table_lookup(tree->named, CFS_ERRORS_NAME);
    if (node) {
        cfs_node_doubt(tree, node);
    }
    cfs_node_touch_folder_of(tree, CFS_ERRORS_NAME);
}

int cfs_refusal_add(cfs_tree *tree, const char *path, pid_t author, struct cfs_span content,
                    const GError *error)
{
    struct refusal *refusal = g_new(struct refusal, 1);
    *refusal = (struct refusal){
        .number = cfs_error_to_errno(error),
        .author = author,
        .reason = g_strdup(error->message),
    };
    bool was_kept =
        cfs_keep_aside(tree, CFS_KEEP_REFUSED, path, content, refusal->reason, &refusal->line);
    refusal->time = tree->host->now(tree->host);
    if (!was_kept) {
        refusal->unkept = cfs_span_copy(content);
        tree->next_keeping = MIN(tree->next_keeping, refusal->time + CFS_KEEPING_TIME);
    }
    cfs_tree_log(tree, CFS_LOG_ERROR, "refused %s", refusal->line);
    g_tree_insert(tree->refusals, g_strdup(path), refusal);
    renew_errors_file(tree);
    return refusal->number;
}

static bool keep_late(cfs_tree *tree, const char *path, struct refusal *refusal)
{
    g_autofree char *line = NULL;
    if (!cfs_keep_aside(tree, CFS_KEEP_REFUSED, path, cfs_span_of(refusal->unkept), refusal->reason,
                        &line)) {
        return false;
    }
    g_clear_pointer(&refusal->unkept, g_bytes_unref);
    g_free(refusal->line);
    refusal->line = g_steal_pointer(&line);
    cfs_tree_log(tree, CFS_LOG_ERROR, "refused %s", refusal->line);
    renew_errors_file(tree);
    return true;
}

bool cfs_refusals_keep(cfs_tree *tree)
{
    bool all_are_kept = true;
    for (GTreeNode *at = g_tree_node_first(tree->refusals); at; at = g_tree_node_next(at)) {
        struct refusal *refusal = g_tree_node_value(at);
        if (refusal->unkept && !keep_late(tree, g_tree_node_key(at), refusal)) {
            all_are_kept = false;
        }
    }
    tree->next_keeping = all_are_kept ? INT64_MAX : tree->host->now(tree->host) + CFS_KEEPING_TIME;
    return all_are_kept;
}

void cfs_refusal_clear(cfs_tree *tree, const char *path)
{
    if (g_tree_remove(tree->refusals, path)) {
        renew_errors_file(tree);
    }
}

int cfs_refusal_find(const cfs_tree *tree, const char *path)
{
    const struct refusal *refusal = g_tree_lookup(tree->refusals, path);
    return refusal ? refusal->number : 0;
}

bool cfs_refusal_is_fresh(const cfs_tree *tree, const char *path, pid_t process)
{
    const struct refusal *refusal = g_tree_lookup(tree->refusals, path);
    return refusal && process != 0 && refusal->author == process &&
           tree->host->now(tree->host) - refusal->time < CFS_ROLLBACK_TIME;
}

GPtrArray *cfs_tree_list_refusals(const cfs_tree *tree)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *at = g_tree_node_first(tree->refusals); at; at = g_tree_node_next(at)) {
        const struct refusal *refusal = g_tree_node_value(at);
        g_ptr_array_add(lines, g_strdup(refusal->line));
    }
    return lines;
}

GBytes *cfs_refusals_text(cfs_tree *tree)
{
    if (!tree->errors) {
        g_autoptr(GPtrArray) lines = cfs_tree_list_refusals(tree);
        GString *text = g_string_new(NULL);
        for (guint i = 0; i < lines->len; i++) {
            g_string_append_printf(text, "%s\n", (const char *)lines->pdata[i]);
        }
        tree->errors = g_string_free_to_bytes(text);
    }
    return g_bytes_ref(tree->errors);
}
