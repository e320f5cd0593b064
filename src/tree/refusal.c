#include "cartfs/tree/refusal.h"

#include "cartfs/base/order.h"
#include "cartfs/base/text.h"
#include "cartfs/convert/convert.h"
#include "cartfs/tree/node.h"

struct refusal {
    int number; /* 0 for a note, which stands for no content */
    char *line;
    pid_t author;
    int64_t time;
    uint64_t fingerprint; /* of the content */
};

/* Refused content that no disk had space for. It is held even after its line in ERRORS.txt goes. */
struct unkept {
    char *path;
    char *reason;
    GBytes *content;
};

static void free_unkept(gpointer data)
{
    struct unkept *unkept = data;
    g_bytes_unref(unkept->content);
    g_free(unkept->reason);
    g_free(unkept->path);
    g_free(unkept);
}

static void free_refusal(gpointer data)
{
    struct refusal *refusal = data;
    g_free(refusal->line);
    g_free(refusal);
}

void cfs_refusals_start(cfs_tree *tree)
{
    tree->refusals = g_tree_new_full(cfs_by_key, NULL, g_free, free_refusal);
    tree->unkept = g_ptr_array_new_with_free_func(free_unkept);
    tree->next_keeping = INT64_MAX;
}

static const char *without_path(const char *reason, const char *path)
{
    bool has_it = g_str_has_prefix(reason, path) && g_str_has_prefix(reason + strlen(path), ": ");
    return has_it ? reason + strlen(path) + strlen(": ") : reason;
}

bool cfs_keep_aside(cfs_tree *tree, enum cfs_keeping keeping, const char *path,
                    struct cfs_span content, const char *reason, char **line)
{
    g_autofree char *prefix = g_strconcat(path, ": ", NULL);
    reason = without_path(reason, path);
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
    cfs_node_renew_report(tree, CFS_ERRORS_NAME);
}

/* Holds the content in memory. Past the size limit the oldest is dropped, since a later draft
 * usually has its edits too. */
static void hold(cfs_tree *tree, const char *path, const char *reason, struct cfs_span content)
{
    size_t total = content.size;
    for (guint i = tree->unkept->len; i-- > 0;) {
        const struct unkept *held = tree->unkept->pdata[i];
        struct cfs_span bytes = cfs_span_of(held->content);
        bool is_repeat = g_str_equal(held->path, path) && cfs_span_equal(bytes, content);
        total += is_repeat ? 0 : bytes.size;
        if (is_repeat || total > CFS_SCRATCH_BYTE_LIMIT) {
            g_ptr_array_remove_index(tree->unkept, i);
        }
    }
    struct unkept *unkept = g_new(struct unkept, 1);
    *unkept = (struct unkept){g_strdup(path), g_strdup(reason), cfs_span_copy(content)};
    g_ptr_array_add(tree->unkept, unkept);
    tree->next_keeping = MIN(tree->next_keeping, tree->host->now(tree->host) + CFS_KEEPING_TIME);
}

/* Takes the refusal's line. */
static void enter(cfs_tree *tree, const char *path, struct refusal refusal)
{
    cfs_tree_log(tree, CFS_LOG_ERROR, "refused %s", refusal.line);
    refusal.time = tree->host->now(tree->host);
    g_tree_insert(tree->refusals, g_strdup(path), g_memdup2(&refusal, sizeof refusal));
    renew_errors_file(tree);
}

int cfs_refusal_add(cfs_tree *tree, const char *path, pid_t author, struct cfs_span content,
                    const GError *error)
{
    g_autofree char *reason =
        cfs_convert_explain(cfs_listing_snapshot(tree->listing), path, content, error);
    struct refusal refusal = {cfs_error_to_errno(error), .author = author,
                              .fingerprint = cfs_span_hash(content)};
    if (!cfs_keep_aside(tree, CFS_KEEP_REFUSED, path, content, reason, &refusal.line) &&
        content.size > 0) {
        hold(tree, path, reason, content);
    }
    enter(tree, path, refusal);
    return refusal.number;
}

int cfs_refusal_add_folder(cfs_tree *tree, const char *folder, const char *result,
                           const cfs_incoming_files *files, const GError *error)
{
    const char *reason = without_path(error->message, folder);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s: %s: %s", folder, result, reason);
    const char *separator = "; kept in ";
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_incoming_file *file = files->pdata[i];
        struct cfs_span content = cfs_span_of(file->content);
        g_autofree char *copy =
            cfs_project_keep(tree->project, CFS_KEEP_REFUSED, file->name, content, reason, NULL);
        if (copy) {
            g_string_append_printf(text, "%s%s", separator, copy);
            separator = ", ";
        } else {
            hold(tree, file->name, reason, content);
            g_string_append_printf(text, "; not kept yet: %s", file->name);
            separator = "; kept in ";
        }
    }
    enter(tree, folder,
          (struct refusal){cfs_error_to_errno(error), .line = cfs_text_one_line(text->str)});
    return cfs_error_to_errno(error);
}

int cfs_refusal_note(cfs_tree *tree, const char *path, const GError *error)
{
    if (cfs_refusal_find(tree, path)) {
        return cfs_tree_log_error(tree, error);
    }
    g_autofree char *text = g_strconcat(path, ": ", without_path(error->message, path), NULL);
    enter(tree, path, (struct refusal){.line = cfs_text_one_line(text)});
    return cfs_error_to_errno(error);
}

void cfs_refusals_clear_notes(cfs_tree *tree)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(tree->refusals); at; at = g_tree_node_next(at)) {
        const struct refusal *refusal = g_tree_node_value(at);
        if (refusal->number == 0) {
            g_ptr_array_add(paths, g_tree_node_key(at));
        }
    }
    for (guint i = 0; i < paths->len; i++) {
        cfs_refusal_clear(tree, paths->pdata[i]);
    }
}

static bool keep_late(cfs_tree *tree, const struct unkept *unkept)
{
    struct cfs_span content = cfs_span_of(unkept->content);
    g_autofree char *line = NULL;
    if (!cfs_keep_aside(tree, CFS_KEEP_REFUSED, unkept->path, content, unkept->reason, &line)) {
        return false;
    }
    cfs_tree_log(tree, CFS_LOG_ERROR, "refused %s", line);
    struct refusal *refusal = g_tree_lookup(tree->refusals, unkept->path);
    if (refusal && refusal->fingerprint == cfs_span_hash(content)) {
        g_free(refusal->line);
        refusal->line = g_steal_pointer(&line);
        renew_errors_file(tree);
    }
    return true;
}

bool cfs_refusals_keep(cfs_tree *tree)
{
    GPtrArray *unkept = tree->unkept;
    while (unkept->len > 0 && keep_late(tree, unkept->pdata[unkept->len - 1])) {
        g_ptr_array_remove_index(unkept, unkept->len - 1);
    }
    tree->next_keeping = unkept->len ? tree->host->now(tree->host) + CFS_KEEPING_TIME : INT64_MAX;
    return unkept->len == 0;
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
        if (refusal->number) {
            g_ptr_array_add(lines, g_strdup(refusal->line));
        }
    }
    return lines;
}

GBytes *cfs_refusals_text(cfs_tree *tree)
{
    if (!tree->errors) {
        GString *text = g_string_new(NULL);
        for (GTreeNode *at = g_tree_node_first(tree->refusals); at; at = g_tree_node_next(at)) {
            const struct refusal *refusal = g_tree_node_value(at);
            g_string_append_printf(text, "%s\n", refusal->line);
        }
        tree->errors = g_string_free_to_bytes(text);
    }
    return g_bytes_ref(tree->errors);
}
