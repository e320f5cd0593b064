#include "cartfs/tree/save.h"

#include "cartfs/project/save.h"
#include "cartfs/tree/arrival.h"
#include "cartfs/tree/follow.h"
#include "cartfs/tree/forms.h"
#include "cartfs/tree/level.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/warnings.h"

struct attempt {
    const char *path;
    GBytes *content;
    const struct cfs_draft *draft; /* NULL for a rename */
    uint64_t step;
    struct cfs_copy *copy; /* what its process saved before; NULL if that is not known */
    bool is_dry_run;
    bool is_retry;
    bool is_synced;      /* rsync wrote it */
    bool is_restoration; /* it puts back an asset that the copy changed as a side effect */
};

/* What an attempt means for the image as it is now. */
typedef struct {
    struct cfs_decision decision;
    const char *pointer; /* the attempt's path if that is a pointer file; else NULL */
    bool is_decided;     /* the copy has recorded what the file says */
} save_plan;

static void clear_plan(save_plan *plan)
{
    cfs_decision_clear(&plan->decision);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(save_plan, clear_plan)

static bool changes_anything(const cfs_tree *tree, const cfs_changes *changes)
{
    const cfs_catalog *catalog = cfs_listing_snapshot(tree->listing)->catalog;
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        const struct cfs_asset *asset = cfs_catalog_find(catalog, change->path);
        g_autoptr(GBytes) content =
            change->content ? cfs_asset_normalize(asset, change->content) : NULL;
        if (!cfs_asset_holds(asset, content)) {
            return true;
        }
    }
    return false;
}

static bool parse_new(cfs_tree *tree, const struct attempt *attempt, const char *level,
                      cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_incoming_files) files = cfs_incoming_files_new();
    cfs_incoming_files_add(files, attempt->path, attempt->path, attempt->content);
    return cfs_level_read(tree, (struct cfs_filling){.level = level, .files = files}, changes,
                          error);
}

static bool empties_a_list(const cfs_tree *tree, const char *path, GBytes *content)
{
    const cfs_catalog *catalog = cfs_listing_snapshot(tree->listing)->catalog;
    const struct cfs_asset *asset =
        g_bytes_get_size(content) == 0 ? cfs_catalog_find(catalog, path) : NULL;
    if (!asset || asset->kind->shape.type != CFS_SHAPE_RECORDS) {
        return false;
    }
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) accepted = cfs_asset_accept(catalog, asset, content, warnings, NULL);
    return accepted != NULL;
}

/* An empty file is usually what a failed program left. It is meant if rsync delivers it, or if a
 * copy of a tree has gone on to other files since. */
static bool is_meant_to_be_empty(const cfs_tree *tree, const struct attempt *attempt)
{
    return (attempt->is_synced || (attempt->is_retry && cfs_copy_is_of_a_tree(attempt->copy))) &&
           empties_a_list(tree, attempt->path, attempt->content);
}

static bool parse(cfs_tree *tree, const struct attempt *attempt, cfs_changes *changes,
                  GError **error)
{
    const struct cfs_entry *file = cfs_listing_find(tree->listing, attempt->path);
    g_autofree char *level = file ? NULL : cfs_level_made_at(tree, attempt->path, CFS_ENTRY_FILE);
    if ((!file && !level) || (attempt->draft && !attempt->draft->node)) {
        return cfs_fail(error, CFS_ERROR_STALE,
                        "someone else changed it since it was opened; "
                        "open it again and repeat the edit");
    }
    g_autoptr(GBytes) held = cfs_tree_content(tree, attempt->path, NULL);
    if (held && g_bytes_equal(held, attempt->content)) {
        /* It cannot be refused, but the copy needs to know which assets it stands for. */
        if (!attempt->copy || !cfs_listing_parse(tree->listing, file, held, changes, NULL) ||
            changes_anything(tree, changes)) {
            g_ptr_array_set_size(changes, 0);
        }
        return true;
    }
    if (g_bytes_get_size(attempt->content) == 0 && !is_meant_to_be_empty(tree, attempt)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "an empty file is not saved through a mount; "
                        "write all of it, or empty a list with `cartfs put`");
    }
    return file ? cfs_listing_parse(tree->listing, file, attempt->content, changes, error)
                : parse_new(tree, attempt, level, changes, error);
}

static bool make_plan(cfs_tree *tree, const struct attempt *attempt, save_plan *plan,
                      GError **error)
{
    g_autoptr(cfs_changes) said = cfs_changes_new();
    if (!parse(tree, attempt, said, error)) {
        return false;
    }
    bool is_judged = attempt->copy && !attempt->is_dry_run && !attempt->is_restoration;
    if (attempt->copy) {
        cfs_copy_catch_up(tree, attempt->copy);
    }
    clear_plan(plan);
    plan->pointer = cfs_tree_is_pointer(tree, attempt->path) ? attempt->path : NULL;
    plan->is_decided = is_judged && !plan->pointer;
    if (plan->is_decided) {
        struct cfs_write write = {attempt->path, attempt->step, attempt->is_retry,
                                  attempt->is_synced};
        plan->decision = cfs_forms_decide(tree, attempt->copy, write, said);
        return true;
    }
    plan->decision.changes = g_ptr_array_ref(said);
    return !is_judged || !changes_anything(tree, said) ||
           cfs_copy_check_pointer(tree, attempt->copy, said, error);
}

static bool would_save(cfs_tree *tree, const cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_save_options options = {.through_mount = true, .dry_run = true};
    return cfs_project_save(tree->project, changes, options, outcome, error);
}

/* A size file is saved together with the grids of the same copy that waited for it, so that the
 * image never holds the old grids cropped. */
static void add_waiting_grids(cfs_tree *tree, const struct attempt *attempt, cfs_changes *changes)
{
    const cfs_catalog *catalog = cfs_listing_snapshot(tree->listing)->catalog;
    guint count = changes->len;
    for (guint i = 0; attempt->copy && i < attempt->copy->retries->len; i++) {
        const struct cfs_retry *retry = attempt->copy->retries->pdata[i];
        const struct cfs_asset *grid = cfs_catalog_find(catalog, retry->file);
        if (grid && g_strcmp0(grid->size_path, attempt->path) == 0 &&
            cfs_refusal_find(tree, retry->file)) {
            cfs_changes_set(changes, retry->file, retry->content);
        }
    }
    if (changes->len > count && !would_save(tree, changes, NULL)) {
        g_ptr_array_set_size(changes, (gint)count);
    }
}

static void note_saved(cfs_tree *tree, const struct attempt *attempt, const save_plan *plan,
                       const cfs_catalog *before)
{
    cfs_copy_saved(tree, attempt->copy, before, plan->pointer);
    for (guint i = 0; plan->is_decided && i < plan->decision.changes->len; i++) {
        const char *path = cfs_changes_at(plan->decision.changes, i)->path;
        if (!cfs_catalog_find(before, path)) {
            struct cfs_write write = {attempt->path, attempt->step, attempt->is_retry,
                                      attempt->is_synced};
            cfs_forms_note_added(tree, attempt->copy, write, path);
        }
    }
}

/* Another process may have saved while we waited for the lock. */
static bool save_locked(cfs_tree *tree, const struct attempt *attempt, save_plan *plan,
                        GError **error)
{
    uint64_t planned = tree->generation;
    cfs_tree_follow(tree, NULL);
    if (tree->generation != planned && !make_plan(tree, attempt, plan, error)) {
        return false;
    }
    add_waiting_grids(tree, attempt, plan->decision.changes);
    g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(cfs_project_snapshot(tree->project));
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_save_options options = {.step = attempt->step, .through_mount = true};
    bool saved = cfs_project_save(tree->project, plan->decision.changes, options, outcome, error);
    cfs_tree_follow(tree, saved ? attempt->draft : NULL);
    if (saved) {
        cfs_warnings_report(tree, outcome);
    }
    if (saved && plan->is_decided) {
        cfs_warnings_add(tree, plan->decision.warnings);
    }
    if (saved && attempt->copy) {
        note_saved(tree, attempt, plan, before->catalog);
    }
    return saved;
}

/* A file that changes nothing may still be odd, as a .tmx that was drawn for another tileset. */
static void report_file_warnings(cfs_tree *tree, const cfs_changes *changes)
{
    g_autoptr(cfs_notes) warnings = cfs_notes_new();
    cfs_changes_note_warnings(changes, warnings);
    for (guint i = 0; i < warnings->len; i++) {
        cfs_warnings_clear(tree, cfs_notes_at(warnings, i)->path);
    }
    cfs_warnings_add(tree, warnings);
}

static bool carry_out(cfs_tree *tree, const struct attempt *attempt, save_plan *plan,
                      GError **error)
{
    /* Locking makes the sidecar, which unchanged content must not do. But while the image does not
     * load, nobody can say that the disk holds this content. */
    if (!tree->load_error && !changes_anything(tree, plan->decision.changes)) {
        if (!attempt->is_dry_run) {
            report_file_warnings(tree, plan->decision.changes);
        }
        return true;
    }
    if (attempt->is_dry_run) {
        return would_save(tree, plan->decision.changes, error);
    }
    if (!cfs_project_lock(tree->project, error)) {
        return false;
    }
    bool saved = save_locked(tree, attempt, plan, error);
    cfs_project_unlock(tree->project);
    return saved;
}

static bool save(cfs_tree *tree, const struct attempt *attempt, GError **error)
{
    cfs_tree_refresh(tree);
    g_auto(save_plan) plan = {0};
    bool saved = make_plan(tree, attempt, &plan, error) && carry_out(tree, attempt, &plan, error);
    if (plan.is_decided && saved) {
        cfs_forms_confirm(tree, attempt->copy, plan.decision.changes);
    } else if (plan.is_decided) {
        cfs_forms_withdraw(attempt->copy, attempt->path, plan.decision.changes);
    }
    if (saved && plan.decision.refusal) {
        g_propagate_error(error, g_steal_pointer(&plan.decision.refusal));
        return false;
    }
    return saved;
}

/* True if the file was saved. */
static bool try_again(cfs_tree *tree, struct cfs_copy *copy, const struct cfs_retry *retry)
{
    if (retry->was_refused && !cfs_refusal_find(tree, retry->file)) {
        return false; /* Someone has saved that file since. */
    }
    struct attempt attempt = {retry->file,         retry->content,
                              .step = retry->step, .copy = copy,
                              .is_retry = true,    .is_restoration = !retry->was_refused};
    g_autoptr(GError) error = NULL;
    if (save(tree, &attempt, &error)) {
        cfs_refusal_clear(tree, retry->file);
        return true;
    }
    if (!retry->was_refused || error->code == CFS_ERROR_STALE) {
        cfs_refusal_add(tree, retry->file, 0, cfs_span_of(retry->content), error);
    }
    struct cfs_retry refused = {retry->file, retry->content, retry->step, true};
    cfs_copy_refused(tree, copy, refused, error);
    return false;
}

/* A file may depend on a later one of the same copy: a plane needs its size file, and a map that
 * grew may need the space that another frees. So refused files are tried again whenever the image
 * has changed since the generation `tried`. A save that fails on a full disk begins a generation
 * too, so only a round that saved something is followed by another. An empty list waits only for
 * the copy to succeed with another file, which `has_succeeded` says. */
static void run_retries(cfs_tree *tree, struct cfs_copy *copy, uint64_t tried, bool has_succeeded)
{
    for (bool goes_on = true; goes_on && copy->retries->len > 0;) {
        uint64_t generation = tree->generation;
        bool saved_any = false;
        g_autoptr(GPtrArray) retries = cfs_copy_take_retries(copy);
        for (guint i = 0; i < retries->len; i++) {
            const struct cfs_retry *retry = retries->pdata[i];
            bool is_due =
                generation != tried || (has_succeeded && cfs_copy_is_of_a_tree(copy) &&
                                        empties_a_list(tree, retry->file, retry->content));
            if (retry->was_refused && !is_due) {
                cfs_copy_add_retry(copy, *retry);
            } else {
                saved_any |= try_again(tree, copy, retry);
            }
        }
        tried = generation;
        goes_on = saved_any && tree->generation != generation;
    }
}

static int save_or_refuse(cfs_tree *tree, struct attempt attempt, pid_t author)
{
    struct cfs_arrival *arrival = cfs_arrival_collecting(tree, attempt.path, author);
    if (arrival) {
        return attempt.is_dry_run ? 0
                                  : cfs_arrival_collect(tree, arrival, attempt.path,
                                                        attempt.content, attempt.draft, author);
    }
    uint64_t generation = tree->generation;
    attempt.copy = cfs_copy_of(tree, author);
    if (attempt.copy) {
        cfs_copy_drop_retry(attempt.copy, attempt.path);
    }
    g_autoptr(GError) error = NULL;
    int failure = 0;
    if (!save(tree, &attempt, &error)) {
        failure = cfs_refusal_add(tree, attempt.path, attempt.draft ? author : 0,
                                  cfs_span_of(attempt.content), error);
    }
    if (attempt.copy && failure) {
        struct cfs_retry refused = {(char *)attempt.path, attempt.content, attempt.step, true};
        cfs_copy_refused(tree, attempt.copy, refused, error);
    }
    if (attempt.copy) {
        run_retries(tree, attempt.copy, generation, !failure);
    }
    return failure;
}

static int judge(cfs_tree *tree, struct cfs_draft *draft, bool is_dry_run)
{
    if (!draft->verdict) {
        g_autoptr(GBytes) content = cfs_span_copy(cfs_span_of_array(draft->bytes));
        struct attempt attempt = {draft->path, content, draft, draft->step,
                                  .is_dry_run = is_dry_run};
        draft->verdict = save_or_refuse(tree, attempt, draft->author);
    }
    return draft->verdict;
}

int cfs_save_dry_run(cfs_tree *tree, struct cfs_draft *draft)
{
    return judge(tree, draft, true);
}

int cfs_save_draft(cfs_tree *tree, struct cfs_draft *draft)
{
    uint64_t generation = tree->generation;
    if (draft->is_dirty && judge(tree, draft, false) == 0) {
        /* After a refusal vim copies its backup over the file, which must not hide the refusal. */
        bool is_rollback = tree->generation == generation && draft->is_rewritten &&
                           cfs_refusal_is_fresh(tree, draft->path, draft->author);
        cfs_draft_mark_clean(draft);
        if (!is_rollback) {
            cfs_refusal_clear(tree, draft->path);
        }
    }
    return draft->verdict;
}

/* rsync writes NAME as .NAME.XXXXXX or, with --delay-updates, as .~tmp~/NAME, and renames that. */
static bool is_staged_by_rsync(const char *source, const char *path)
{
    g_autofree char *folder = cfs_name_folder(source);
    g_autofree char *staged = g_path_get_basename(source);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *prefix = g_strconcat(".", name, ".", NULL);
    return g_str_has_suffix(folder, ".~tmp~") ||
           (g_str_has_prefix(staged, prefix) &&
            strlen(staged + strlen(prefix)) == strlen("XXXXXX"));
}

int cfs_save_content(cfs_tree *tree, const char *path, struct cfs_span content,
                     const struct cfs_draft *source)
{
    if (content.size > CFS_VIEW_LIMIT) {
        g_autoptr(GError) error = g_error_new(
            CFS_ERROR, CFS_ERROR_TOO_BIG, "%zu bytes, but a saved file has at most %u; shorten it",
            content.size, CFS_VIEW_LIMIT);
        return cfs_refusal_add(tree, path, 0, content, error);
    }
    g_autoptr(GBytes) copy = cfs_span_copy(content);
    struct attempt attempt = {path, copy, .step = source ? source->step : 0};
    attempt.is_synced = source && source->node && source->node->path &&
                        is_staged_by_rsync(source->node->path, path);
    return save_or_refuse(tree, attempt, source ? source->author : 0);
}
