/* The tree's life, its timers, and how it follows the image. */
#include <unistd.h>

#include "cartfs/base/text.h"
#include "cartfs/tree/commit.h"
#include "cartfs/tree/copy.h"
#include "cartfs/tree/name.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/warnings.h"

enum {
    CONTENTS_LIMIT = 2 * CFS_VIEW_LIMIT
};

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
    cfs_tree *tree = g_new(cfs_tree, 1);
    *tree = (cfs_tree){
        .project = project,
        .options = options,
        .host = host,
        .owner = getuid(),
        .group = getgid(),
        .listing = cfs_listing_new_for_mount(cfs_project_snapshot(project)),
        .generation = 1,
        .changed_at = image.st_mtim,
        .contents = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref),
        .why_immovable = -1,
        .nodes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_node),
        .named = g_hash_table_new(g_str_hash, g_str_equal),
        .vouched = g_hash_table_new(NULL, NULL),
        .scratch = g_tree_new((GCompareFunc)g_strcmp0),
        .absent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .next_return = INT64_MAX,
        .handles = g_hash_table_new(NULL, NULL),
        .drafts = g_ptr_array_new(),
        .earlier_contents = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    cfs_refusals_start(tree);
    cfs_warnings_start(tree);
    cfs_copies_start(tree);
    cfs_node_at(tree, "")->references = 1;
    return tree;
}

static void unpin_image(cfs_tree *tree)
{
    if (tree->why_immovable >= 0) {
        close(tree->why_immovable);
        tree->why_immovable = -1;
    }
}

void cfs_tree_pin_image(cfs_tree *tree)
{
    unpin_image(tree);
    tree->why_immovable = cfs_file_pin(cfs_project_file(tree->project, 0));
}

void cfs_tree_free(cfs_tree *tree)
{
    cfs_tree_release_all(tree, false);
    unpin_image(tree);
    for (GTreeNode *at = g_tree_node_first(tree->scratch); at; at = g_tree_node_next(at)) {
        const struct cfs_node *node = g_tree_node_value(at);
        cfs_draft_free(tree, node->draft);
    }
    g_hash_table_unref(tree->earlier_contents);
    g_hash_table_unref(tree->copies);
    g_tree_unref(tree->warnings);
    g_bytes_unref(tree->errors);
    g_bytes_unref(tree->lent);
    g_ptr_array_unref(tree->unkept);
    g_tree_unref(tree->refusals);
    g_ptr_array_unref(tree->drafts);
    g_hash_table_unref(tree->handles);
    g_hash_table_unref(tree->absent);
    g_tree_unref(tree->scratch);
    g_hash_table_unref(tree->vouched);
    g_hash_table_unref(tree->named);
    g_hash_table_unref(tree->nodes);
    g_hash_table_unref(tree->contents);
    g_free(tree->trouble);
    cfs_listing_free(tree->listing);
    g_free(tree);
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

static void drop_contents(cfs_tree *tree)
{
    g_hash_table_remove_all(tree->contents);
    tree->contents_size = 0;
}

bool cfs_tree_is_folder(const cfs_tree *tree, const char *path)
{
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    return entry && entry->type == CFS_ENTRY_FOLDER;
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
            drop_contents(tree);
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

uint64_t cfs_tree_content_key(const char *path, GBytes *content)
{
    struct cfs_span name = {(const uint8_t *)path, strlen(path)};
    return cfs_span_hash(name) ^ cfs_span_hash(cfs_span_of(content));
}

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
        if (!old->kind->is_pointer) {
            uint64_t key = cfs_tree_content_key(old->path, old->content);
            g_hash_table_add(tree->earlier_contents, g_memdup2(&key, sizeof key));
        }
    }
}

static void follow_draft(cfs_tree *tree, struct cfs_draft *draft, bool is_saver)
{
    uint64_t fingerprint = cfs_tree_fingerprint(tree, draft->path);
    if (is_saver || fingerprint == cfs_span_hash(cfs_span_of_array(draft->bytes))) {
        draft->base = fingerprint;
    } else if (fingerprint != draft->base) {
        cfs_draft_cut_off(tree, draft);
    }
}

void cfs_tree_follow(cfs_tree *tree, const struct cfs_draft *saver)
{
    cfs_snapshot *snapshot = cfs_project_snapshot(tree->project);
    if (snapshot == cfs_listing_snapshot(tree->listing)) {
        return;
    }
    note_replaced_contents(tree, snapshot->catalog);
    drop_contents(tree);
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
    g_autoptr(GList) vouched = g_hash_table_get_keys(tree->vouched);
    for (const GList *at = vouched; at; at = at->next) {
        cfs_node_doubt(tree, at->data);
    }
}

void cfs_tree_refresh(cfs_tree *tree)
{
    g_autoptr(GError) error = NULL;
    if (cfs_project_refresh(tree->project, &error)) {
        g_clear_pointer(&tree->trouble, g_free);
    } else if (g_strcmp0(tree->trouble, error->message) != 0) {
        g_free(tree->trouble);
        tree->trouble = g_strdup(error->message);
        cfs_tree_log(tree, CFS_LOG_WARNING, "showing the image as it last was: %s", tree->trouble);
    }
    cfs_tree_follow(tree, NULL);
}

/* A draft that is cut off can only be kept, so it need not be complete. */
static void commit_quiet_draft(cfs_tree *tree, struct cfs_draft *draft)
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
    cfs_commit_draft(tree, draft);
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
            commit_quiet_draft(tree, draft);
        }
    }
    unpin_image(tree);
    int64_t next = MIN(tree->next_return, tree->next_keeping);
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
}

size_t cfs_tree_count_handles(const cfs_tree *tree)
{
    return g_hash_table_size(tree->handles);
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

bool cfs_tree_keep_all(cfs_tree *tree, GPtrArray *scratch_lines)
{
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
