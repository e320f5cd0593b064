#include "cartfs/tree/copy.h"

#include "cartfs/project/transaction.h"

enum {
    /* Each retry costs a trial after every save, so their number is bounded. */
    RETRY_LIMIT = 256,
    /* A process that has had this many pointer files refused is copying another image's. */
    FOREIGN_POINTER_COUNT = 8,
    /* A process that has written this many assets is taken to copy a tree, and not to edit one
     * asset through one form after another. */
    TREE_ASSET_COUNT = 4,
};

static const cfs_catalog *catalog_of(const cfs_tree *tree)
{
    return cfs_listing_snapshot(tree->listing)->catalog;
}

/* Borrowed; NULL if the asset is missing or damaged. */
static GBytes *content_at(const cfs_catalog *catalog, const char *path)
{
    const struct cfs_asset *asset = cfs_catalog_find(catalog, path);
    return asset ? asset->content : NULL;
}

static GBytes *ref_if_any(GBytes *content)
{
    return content ? g_bytes_ref(content) : NULL;
}

static void free_form(gpointer data)
{
    struct cfs_form *form = data;
    g_bytes_unref(form->content);
    g_free(form->file);
    g_free(form);
}

static void free_written(gpointer data)
{
    struct cfs_written *written = data;
    g_ptr_array_unref(written->forms);
    g_bytes_unref(written->left);
    g_bytes_unref(written->before);
    g_free(written);
}

static void free_retry(gpointer data)
{
    struct cfs_retry *retry = data;
    g_bytes_unref(retry->content);
    g_free(retry->file);
    g_free(retry);
}

static void free_copy(gpointer data)
{
    struct cfs_copy *copy = data;
    g_hash_table_unref(copy->repointed);
    g_hash_table_unref(copy->refused_pointers);
    g_ptr_array_unref(copy->retries);
    g_hash_table_unref(copy->written);
    g_free(copy);
}

void cfs_copies_start(cfs_tree *tree)
{
    tree->copies = g_hash_table_new_full(NULL, NULL, NULL, free_copy);
}

static gboolean has_ended(gpointer process G_GNUC_UNUSED, gpointer data, gpointer now)
{
    const struct cfs_copy *copy = data;
    return *(const int64_t *)now - copy->last_write >= CFS_COPY_PAUSE;
}

struct cfs_copy *cfs_copy_of(cfs_tree *tree, pid_t process)
{
    int64_t now = tree->host->now(tree->host);
    g_hash_table_foreach_remove(tree->copies, has_ended, &now);
    if (process == 0) {
        return NULL;
    }
    struct cfs_copy *copy = g_hash_table_lookup(tree->copies, GINT_TO_POINTER(process));
    if (!copy) {
        copy = g_new(struct cfs_copy, 1);
        *copy = (struct cfs_copy){
            .written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_written),
            .retries = g_ptr_array_new_with_free_func(free_retry),
            .refused_pointers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
            .repointed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify)g_bytes_unref),
        };
        g_hash_table_insert(tree->copies, GINT_TO_POINTER(process), copy);
    }
    copy->last_write = now;
    return copy;
}

static gboolean was_changed(gpointer path, gpointer data, gpointer tree)
{
    const struct cfs_written *written = data;
    return !cfs_bytes_equal(written->left, content_at(catalog_of(tree), path));
}

void cfs_copy_catch_up(cfs_tree *tree, struct cfs_copy *copy)
{
    if (copy->generation != tree->generation) {
        copy->generation = tree->generation;
        g_hash_table_foreach_remove(copy->written, was_changed, tree);
        g_hash_table_remove_all(copy->repointed);
    }
}

struct cfs_written *cfs_copy_note(struct cfs_copy *copy, const struct cfs_asset *asset)
{
    struct cfs_written *written = g_hash_table_lookup(copy->written, asset->path);
    if (!written) {
        written = g_new(struct cfs_written, 1);
        *written = (struct cfs_written){ref_if_any(asset->content), ref_if_any(asset->content),
                                        g_ptr_array_new_with_free_func(free_form)};
        g_hash_table_insert(copy->written, g_strdup(asset->path), written);
    }
    return written;
}

bool cfs_copy_is_of_a_tree(const struct cfs_copy *copy)
{
    return g_hash_table_size(copy->written) >= TREE_ASSET_COUNT;
}

static bool has_foreign_pointers(const struct cfs_copy *copy)
{
    return g_hash_table_size(copy->refused_pointers) >= FOREIGN_POINTER_COUNT;
}

static bool has_written(const struct cfs_copy *copy, const char *path)
{
    const struct cfs_written *written = g_hash_table_lookup(copy->written, path);
    return written && written->forms->len > 0;
}

static bool differs(const struct cfs_asset *asset, const cfs_catalog *other)
{
    return asset->content && !cfs_bytes_equal(asset->content, content_at(other, asset->path));
}

/* The symlinks of `before` that lead elsewhere in `after`, or are gone. */
static GPtrArray *changed_symlinks(const cfs_catalog *before, const cfs_catalog *after)
{
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < after->symlinks->len; i++) {
        const struct cfs_symlink *link = cfs_catalog_symlink(after, i);
        g_hash_table_insert(targets, (gpointer)link->path, (gpointer)link->target);
    }
    GPtrArray *changed = g_ptr_array_new();
    for (guint i = 0; i < before->symlinks->len; i++) {
        struct cfs_symlink *link = &g_array_index(before->symlinks, struct cfs_symlink, i);
        if (g_strcmp0(g_hash_table_lookup(targets, link->path), link->target) != 0) {
            g_ptr_array_add(changed, link);
        }
    }
    return changed;
}

static bool is_protected(const struct cfs_copy *copy, const char *path)
{
    return has_foreign_pointers(copy) || has_written(copy, path);
}

/* A path that would no longer read as the copy wants it to; NULL if there is none. */
static const char *find_overwritten(const struct cfs_copy *copy, const cfs_catalog *before,
                                    const cfs_catalog *after)
{
    for (guint i = 0; i < before->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(before->data, i);
        if (is_protected(copy, asset->path) && differs(asset, after)) {
            return asset->path;
        }
    }
    g_autoptr(GPtrArray) links = changed_symlinks(before, after);
    for (guint i = 0; i < links->len; i++) {
        const struct cfs_symlink *link = links->pdata[i];
        if (is_protected(copy, link->target)) {
            return link->path;
        }
    }
    return NULL;
}

bool cfs_copy_check_pointer(cfs_tree *tree, const struct cfs_copy *copy, const cfs_changes *changes,
                            GError **error)
{
    if (g_hash_table_size(copy->written) == 0 && !has_foreign_pointers(copy)) {
        return true;
    }
    cfs_snapshot *before = cfs_project_snapshot(tree->project);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(cfs_result) result =
        cfs_transaction_run(before, &(struct cfs_plan){.changes = changes}, outcome, error);
    if (!result) {
        return false;
    }
    const char *overwritten = find_overwritten(copy, before->catalog, result->snapshot->catalog);
    return !overwritten ||
           cfs_fail(error, CFS_ERROR_STALE,
                    "it would change %s, and looks like a stale copy beside the other "
                    "files that this program wrote; if you mean it, use `cartfs put`",
                    overwritten);
}

void cfs_copy_drop_retry(struct cfs_copy *copy, const char *file)
{
    for (guint i = copy->retries->len; i-- > 0;) {
        const struct cfs_retry *retry = copy->retries->pdata[i];
        if (g_str_equal(retry->file, file)) {
            g_ptr_array_remove_index(copy->retries, i);
        }
    }
}

void cfs_copy_add_retry(struct cfs_copy *copy, struct cfs_retry retry)
{
    cfs_copy_drop_retry(copy, retry.file);
    if (copy->retries->len < RETRY_LIMIT) {
        retry.file = g_strdup(retry.file);
        g_bytes_ref(retry.content);
        g_ptr_array_add(copy->retries, g_memdup2(&retry, sizeof retry));
    }
}

GPtrArray *cfs_copy_take_retries(struct cfs_copy *copy)
{
    GPtrArray *retries = copy->retries;
    copy->retries = g_ptr_array_new_with_free_func(free_retry);
    return retries;
}

/* A grid that was written as 64x32 fits a map of 32x64 too, whose new size then crops it. */
static bool was_reshaped(const struct cfs_asset *old, const struct cfs_asset *now)
{
    return old && now && now->size_path && old->content && now->size == old->size &&
           now->width != old->width;
}

static bool holds_what_was_written(const struct cfs_written *written)
{
    for (guint i = 0; i < written->forms->len; i++) {
        const struct cfs_form *form = written->forms->pdata[i];
        if (cfs_bytes_equal(form->content, written->left)) {
            return true;
        }
    }
    return false;
}

static void note_earlier(struct cfs_copy *copy, const struct cfs_asset *asset)
{
    if (asset->content && !g_hash_table_contains(copy->repointed, asset->path)) {
        g_hash_table_insert(copy->repointed, g_strdup(asset->path), g_bytes_ref(asset->content));
    }
}

/* An asset can be put back by its content, but a symlink only by the pointer's old value. */
static void note_repointed(struct cfs_copy *copy, const char *pointer, const cfs_catalog *before,
                           const cfs_catalog *after)
{
    bool changed_an_asset = false;
    for (guint i = 0; i < before->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(before->data, i);
        if (differs(asset, after)) {
            note_earlier(copy, asset);
            changed_an_asset = true;
        }
    }
    g_autoptr(GPtrArray) links = changed_symlinks(before, after);
    if (!changed_an_asset && links->len > 0) {
        note_earlier(copy, cfs_catalog_find(before, pointer));
    }
}

void cfs_copy_saved(cfs_tree *tree, struct cfs_copy *copy, const cfs_catalog *before,
                    const char *pointer)
{
    const cfs_catalog *after = catalog_of(tree);
    GHashTableIter iterator;
    gpointer path = NULL;
    gpointer value = NULL;
    g_hash_table_iter_init(&iterator, copy->written);
    while (g_hash_table_iter_next(&iterator, &path, &value)) {
        struct cfs_written *written = value;
        const struct cfs_asset *now = cfs_catalog_find(after, path);
        if (holds_what_was_written(written) && was_reshaped(cfs_catalog_find(before, path), now)) {
            cfs_copy_add_retry(copy, (struct cfs_retry){path, written->left, 0, false});
        }
        g_bytes_unref(written->left);
        written->left = now ? ref_if_any(now->content) : NULL;
    }
    if (pointer) {
        note_repointed(copy, pointer, before, after);
    }
    copy->generation = tree->generation;
    copy->last_write = tree->host->now(tree->host);
}

/* A copy that skips unchanged files, as rsync does, never writes these assets itself. */
static void restore_repointed(struct cfs_copy *copy)
{
    GHashTableIter iterator;
    gpointer path = NULL;
    gpointer content = NULL;
    g_hash_table_iter_init(&iterator, copy->repointed);
    while (g_hash_table_iter_next(&iterator, &path, &content)) {
        if (!has_written(copy, path)) {
            cfs_copy_add_retry(copy, (struct cfs_retry){path, content, 0, false});
        }
        g_hash_table_iter_remove(&iterator);
    }
}

void cfs_copy_refused(cfs_tree *tree, struct cfs_copy *copy, struct cfs_retry refused,
                      const GError *error)
{
    if (cfs_tree_is_pointer(tree, refused.file)) {
        g_hash_table_add(copy->refused_pointers, g_strdup(refused.file));
        if (has_foreign_pointers(copy)) {
            restore_repointed(copy);
        }
    } else if (error->code == CFS_ERROR_INVALID || error->code == CFS_ERROR_TOO_BIG ||
               error->code == CFS_ERROR_NO_SPACE) {
        cfs_copy_add_retry(copy, refused);
    }
}
