#include "cartfs/project/batch.h"

#include "cartfs/catalog/place.h"
#include "cartfs/project/verify.h"

/* A change is stored again whenever a later one alters its asset, as a new size crops a plane. Two
 * changes that undo each other would go on for ever, so this many times is a failure. */
enum {
    MOST_STORES = 4
};

/* The sets of a batch are stored in this order. */
enum phase {
    PHASE_LINKED, /* those that reshape other assets, which then need storing only once */
    PHASE_PLAIN,
    PHASE_REPACK, /* those that found no space by themselves */
    PHASE_COUNT,
};

/* One set. */
struct job {
    const char *path;
    GBytes *content; /* as it will read back, once that is known */
    unsigned stores;
    bool needs_repack;
    GPtrArray *warnings;
    GError *failure;
};

struct pass {
    GPtrArray *jobs; /* those that it has stored */
    cfs_writes *writes;
    GHashTable *names;      /* the paths of those, and of the files that they are linked to */
    GHashTable *departures; /* by offset: how many of the assets that share those bytes have left */
    /* Of all its jobs. Content is validated against the last scan, and often against an asset of
     * another kind, as a map change is against its map. */
    const struct cfs_kind *kind;
};

static void add_warnings(struct cfs_batch *batch, const char *path, GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++) {
        cfs_notes_add(batch->outcome->warnings, path, "%s", (const char *)warnings->pdata[i]);
    }
    g_ptr_array_set_size(warnings, 0);
}

static bool is_in_the_way(const struct cfs_batch *batch, const struct cfs_asset *asset)
{
    return batch->keep_clear && cfs_extents_overlap(batch->keep_clear, asset->stored);
}

static void restart_pass(cfs_edit *edit)
{
    cfs_edit_roll_back(edit, &edit->start);
    cfs_edit_begin_pass(edit, edit->catalog, edit->space->alloc_map);
}

/* Ends a pass and begins the next. After a failure the edit is as the pass found it. */
static bool finish_pass(struct cfs_batch *batch, struct cfs_intent intent, GError **error)
{
    cfs_edit *edit = batch->edit;
    if (batch->game->fix_checksums) {
        batch->game->fix_checksums(batch->game, edit);
    }
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(cfs_catalog) after = cfs_game_scan(batch->game, &edit->image, &unreadable);
    if (!after) {
        cfs_error_set(error, CFS_ERROR_INVALID, "the image would no longer open: %s",
                      unreadable->message);
    }
    if (!after || !cfs_verify_pass(edit, intent, after, error)) {
        restart_pass(edit);
        return false;
    }
    cfs_edit_begin_pass(edit, after, edit->space->alloc_map);
    g_clear_pointer(&batch->scanned, cfs_catalog_free);
    batch->scanned = g_steal_pointer(&after);
    return true;
}

static bool check_writable(const cfs_catalog *catalog, const char *why_not, GError **error)
{
    const char *reason = catalog->read_only ? catalog->read_only : why_not;
    return !reason || cfs_fail(error, CFS_ERROR_READ_ONLY, "read-only: %s", reason);
}

bool cfs_batch_run(struct cfs_batch *batch, bool (*change)(cfs_edit *edit, GError **error),
                   GError **error)
{
    cfs_edit *edit = batch->edit;
    bool done = check_writable(edit->catalog, NULL, error) && change(edit, error) &&
                finish_pass(batch, (struct cfs_intent){0}, error);
    add_warnings(batch, edit->image.names[0], edit->warnings);
    return done;
}

/* A level in the same top folder as `path`, to show how levels are named; NULL if there is none. */
static char *find_example(const struct cfs_levels *levels, const cfs_catalog *catalog,
                          const char *path)
{
    size_t folder = strcspn(path, "/");
    for (guint i = 0; levels && i < catalog->assets->len; i++) {
        const char *other = cfs_catalog_at(catalog, i)->path;
        if (strncmp(other, path, folder) == 0 && other[folder] == '/') {
            g_autofree char *level =
                g_strndup(other, folder + 1 + strcspn(other + folder + 1, "/"));
            return levels->slot(catalog, level) != CFS_SLOT_NONE ? g_steal_pointer(&level) : NULL;
        }
    }
    return NULL;
}

static bool check_slots(const struct cfs_game *game, const cfs_catalog *catalog,
                        const struct cfs_change *change, GError **error)
{
    const char *source = change->from ? change->from : change->path;
    enum cfs_slot slot = game->levels ? game->levels->slot(catalog, source) : CFS_SLOT_NONE;
    if (slot == CFS_SLOT_NONE || game->levels->slot(catalog, change->path) != slot) {
        g_autofree char *example = find_example(game->levels, catalog, source);
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "%s has no slot of that kind, so nothing can be added, moved or removed "
                        "there%s%s",
                        game->name, example ? "; a level is named like " : "",
                        example ? example : "");
    }
    if (change->type == CFS_CHANGE_ADD) {
        return !cfs_catalog_has_level(catalog, source) ||
               cfs_fail(error, CFS_ERROR_FORBIDDEN, "that slot is taken; choose a free one");
    }
    return cfs_catalog_has_level(catalog, source) ||
           cfs_fail(error, CFS_ERROR_NOT_FOUND, "the image has no %s; `cartfs ls` lists its levels",
                    source);
}

static bool change_level(struct cfs_batch *batch, const struct cfs_change *change,
                         const cfs_changes *changes, GError **error)
{
    cfs_edit *edit = batch->edit;
    const struct cfs_levels *levels = batch->game->levels;
    if (!check_writable(edit->catalog, NULL, error) ||
        !check_slots(batch->game, edit->catalog, change, error)) {
        return false;
    }
    bool done = change->type == CFS_CHANGE_ADD ? levels->add(edit, change->path, changes, error)
                : change->type == CFS_CHANGE_MOVE
                    ? levels->move(edit, change->from, change->path, error)
                    : levels->remove(edit, change->path, error);
    return done && finish_pass(batch, (struct cfs_intent){.level = change}, error);
}

static bool is_touched(const cfs_edit *edit, const struct cfs_asset *asset)
{
    for (uint32_t i = 0; asset && i < asset->location_count; i++) {
        const struct cfs_pointer_location *location = &asset->locations[i];
        if (cfs_extents_overlap(edit->touched, (struct cfs_extent){location->offset, 1})) {
            return true;
        }
    }
    return asset && cfs_extents_overlap(edit->touched, asset->stored);
}

/* Whether the asset needs a scan of what the pass has stored so far. */
static bool must_wait(const cfs_edit *edit, const struct pass *pass, const struct cfs_asset *asset)
{
    if (pass->jobs->len == 0) {
        return false;
    }
    for (uint32_t i = 0; i < asset->link_count; i++) {
        if (g_hash_table_contains(pass->names, asset->links[i])) {
            return true;
        }
    }
    /* The last of several assets that shared their bytes can have those to itself. */
    size_t gone = GPOINTER_TO_SIZE(g_hash_table_lookup(pass->departures, &asset->stored.offset));
    return (gone > 0 && gone + 1 == cfs_catalog_count_claims(edit->catalog, asset->stored)) ||
           asset->kind->is_pointer || g_hash_table_contains(pass->names, asset->path) ||
           is_touched(edit, asset) || is_touched(edit, asset->host) ||
           is_touched(edit, asset->header);
}

static void join_pass(cfs_edit *edit, struct pass *pass, struct job *job,
                      const struct cfs_asset *asset)
{
    pass->kind = asset->kind;
    g_ptr_array_add(pass->jobs, job);
    g_hash_table_insert(pass->writes, (gpointer)asset, job->content);
    g_hash_table_add(pass->names, (gpointer)asset->path);
    gpointer offset = (gpointer)&asset->stored.offset;
    size_t gone = GPOINTER_TO_SIZE(g_hash_table_lookup(pass->departures, offset));
    g_hash_table_insert(pass->departures, offset, GSIZE_TO_POINTER(gone + 1));
    for (uint32_t i = 0; i < asset->link_count; i++) {
        const char *link = asset->links[i];
        cfs_edit_link(edit, link);
        /* Files that are linked to the same whole folder do not depend on each other. */
        if (!g_str_has_suffix(link, "/")) {
            g_hash_table_add(pass->names, (gpointer)link);
        }
    }
    if (asset->host && !asset->host->kind->is_pointer) {
        cfs_edit_link(edit, asset->host->path);
    }
}

static bool is_done(const struct cfs_batch *batch, const struct job *job)
{
    const struct cfs_asset *asset = cfs_catalog_find(batch->edit->catalog, job->path);
    return cfs_asset_holds(asset, job->content) && !is_in_the_way(batch, asset) &&
           (job->stores > 0 || !batch->edit->is_compacting);
}

/* Validates the job's content, and replaces it with what will be read back. */
static bool accept(const struct cfs_batch *batch, struct job *job, const struct cfs_asset *asset)
{
    const cfs_catalog *catalog = batch->edit->catalog;
    if (job->stores == MOST_STORES) {
        return is_in_the_way(batch, asset)
                   ? cfs_fail(
                         &job->failure, CFS_ERROR_NO_SPACE,
                         "it has no place but on bytes that must be kept; move those elsewhere")
                   : cfs_fail(&job->failure, CFS_ERROR_INVALID,
                              "it and another of these files undo each other; save them one at a "
                              "time");
    }
    GBytes *content =
        check_writable(catalog, asset->read_only, &job->failure)
            ? cfs_asset_accept(catalog, asset, job->content, batch->edit->warnings, &job->failure)
            : NULL;
    if (content) {
        g_bytes_unref(job->content);
        job->content = content;
    }
    return content != NULL;
}

static bool store(cfs_edit *edit, struct job *job, const struct cfs_asset *asset)
{
    const struct cfs_kind *kind = asset->kind;
    /* A pointer that a stray one leads into must stay writable, or nothing could fix either. */
    if (kind->is_pointer && !kind->store && asset->content) {
        cfs_edit_write(edit, asset->stored.offset, cfs_span_of(job->content));
        return true;
    }
    g_auto(cfs_savepoint) point = cfs_edit_mark(edit);
    if ((kind->store ? kind->store : cfs_store)(edit, asset, cfs_span_of(job->content),
                                                &job->failure)) {
        return true;
    }
    cfs_edit_roll_back(edit, &point);
    job->needs_repack = kind->repack && job->failure->code == CFS_ERROR_NO_SPACE;
    return false;
}

static void take_warnings(struct job *job, cfs_edit *edit)
{
    g_ptr_array_extend_and_steal(job->warnings, g_ptr_array_ref(edit->warnings));
}

/* Stores as many as `limit` of the queue's jobs, and takes out of it all that need not wait. */
static void fill_pass(struct cfs_batch *batch, struct pass *pass, GQueue *queue, guint limit)
{
    cfs_edit *edit = batch->edit;
    for (guint left = queue->length; left > 0 && pass->jobs->len < limit; left--) {
        struct job *job = g_queue_pop_head(queue);
        const struct cfs_asset *asset = cfs_catalog_find(edit->catalog, job->path);
        if (!asset) {
            cfs_error_set(&job->failure, CFS_ERROR_NOT_FOUND,
                          "the image has no such asset; `cartfs ls` lists them");
        } else if ((pass->kind && pass->kind != asset->kind) ||
                   (!job->needs_repack && must_wait(edit, pass, asset))) {
            g_queue_push_tail(queue, job);
        } else if (job->needs_repack) {
            join_pass(edit, pass, job, asset);
        } else if (accept(batch, job, asset) && !is_done(batch, job)) {
            bool is_stored = store(edit, job, asset);
            g_ptr_array_set_size(job->warnings, 0);
            take_warnings(job, edit);
            if (is_stored) {
                join_pass(edit, pass, job, asset);
            }
        }
        g_ptr_array_set_size(edit->warnings, 0);
        if (batch->progress) {
            size_t done = MIN(batch->stored + pass->jobs->len, batch->total);
            batch->progress->tell(batch->progress, done, batch->total);
        }
    }
}

static bool run_pass(struct cfs_batch *batch, struct pass *pass, GError **error)
{
    struct job *first = pass->jobs->pdata[0];
    g_assert(pass->kind);
    if (first->needs_repack && !pass->kind->repack(batch->edit, pass->writes, error)) {
        restart_pass(batch->edit);
        return false;
    }
    if (!finish_pass(batch, (struct cfs_intent){pass->writes, NULL, pass->kind->is_pointer},
                     error)) {
        return false;
    }
    take_warnings(first, batch->edit);
    for (guint i = 0; i < pass->jobs->len; i++) {
        struct job *job = pass->jobs->pdata[i];
        g_clear_error(&job->failure);
        job->needs_repack = false;
        job->stores++;
    }
    batch->stored += pass->jobs->len;
    return true;
}

static void replace_failure(struct job *job, GError *failure)
{
    if (failure) {
        g_clear_error(&job->failure);
        job->failure = failure;
    }
}

static void run_queue(struct cfs_batch *batch, GQueue *queue)
{
    for (guint limit = queue->length; queue->length > 0;) {
        g_autoptr(GPtrArray) jobs = g_ptr_array_new();
        g_autoptr(GHashTable) writes = g_hash_table_new(NULL, NULL);
        g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GHashTable) departures = g_hash_table_new(g_int_hash, g_int_equal);
        struct pass pass = {jobs, writes, names, departures, NULL};
        fill_pass(batch, &pass, queue, limit);
        g_autoptr(GError) failure = NULL;
        if (jobs->len == 0 || run_pass(batch, &pass, &failure)) {
            limit = MIN(2 * limit, queue->length);
        } else if (jobs->len == 1) {
            replace_failure(jobs->pdata[0], g_steal_pointer(&failure));
        } else {
            limit = jobs->len / 2;
            for (guint i = jobs->len; i-- > 0;) {
                g_queue_push_head(queue, jobs->pdata[i]);
            }
        }
        g_ptr_array_set_size(batch->edit->warnings, 0);
    }
}

static enum phase phase_of(const struct cfs_batch *batch, const struct job *job)
{
    const struct cfs_asset *asset = cfs_catalog_find(batch->edit->catalog, job->path);
    if (job->failure) {
        return job->needs_repack && asset ? PHASE_REPACK : PHASE_COUNT;
    }
    return asset && asset->links ? PHASE_LINKED : PHASE_PLAIN;
}

/* A failed job may only be waiting for another: a plane for its size, or a growing asset for a
 * shrinking one. So all are gone through until a round stores nothing. */
static void run_jobs(struct cfs_batch *batch, GArray *jobs)
{
    for (size_t stored = SIZE_MAX; stored != batch->stored;) {
        stored = batch->stored;
        for (guint i = 0; i < jobs->len; i++) {
            g_clear_error(&g_array_index(jobs, struct job, i).failure);
            g_array_index(jobs, struct job, i).needs_repack = false;
        }
        for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
            GQueue queue = G_QUEUE_INIT;
            for (guint i = 0; i < jobs->len; i++) {
                struct job *job = &g_array_index(jobs, struct job, i);
                if (phase_of(batch, job) == phase && !is_done(batch, job)) {
                    g_queue_push_tail(&queue, job);
                }
            }
            run_queue(batch, &queue);
        }
    }
}

/* Assets that are stored together often find the same fault in how they fit, so `said` holds the
 * cross-checks' warnings so far. */
static void report_warnings(struct cfs_batch *batch, struct job *job, GPtrArray *said)
{
    const cfs_catalog *catalog = batch->edit->catalog;
    const struct cfs_asset *asset = cfs_catalog_find(catalog, job->path);
    guint first = said->len;
    add_warnings(batch, job->path, job->warnings);
    if (job->stores > 0 && asset) {
        cfs_asset_cross_check(catalog, asset, said);
    }
    for (guint i = first; i < said->len; i++) {
        cfs_notes_add(batch->outcome->warnings, job->path, "%s", (const char *)said->pdata[i]);
    }
}

static void apply_sets(struct cfs_batch *batch, const cfs_changes *changes)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (change->type == CFS_CHANGE_SET) {
            struct job job = {.path = change->path,
                              .content = g_bytes_ref(change->content),
                              .warnings = g_ptr_array_new_with_free_func(g_free)};
            g_array_append_val(jobs, job);
        }
    }
    batch->total = jobs->len;
    batch->edit->batch = changes;
    run_jobs(batch, jobs);
    batch->edit->batch = NULL;
    g_autoptr(GPtrArray) said = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < jobs->len; i++) {
        struct job *job = &g_array_index(jobs, struct job, i);
        if (job->failure) {
            cfs_notes_add_error(batch->outcome->failures, job->path, job->failure);
        } else {
            report_warnings(batch, job, said);
        }
        g_bytes_unref(job->content);
        g_ptr_array_unref(job->warnings);
    }
}

/* Unless `postponed` is NULL, a removal that the game forbids goes there instead of failing. */
static bool apply_level(struct cfs_batch *batch, const struct cfs_change *change,
                        const cfs_changes *changes, GPtrArray *postponed)
{
    g_autoptr(GError) failure = NULL;
    if (change_level(batch, change, changes, &failure)) {
        add_warnings(batch, change->path, batch->edit->warnings);
        return true;
    }
    if (postponed && change->type == CFS_CHANGE_REMOVE && failure->code == CFS_ERROR_FORBIDDEN) {
        restart_pass(batch->edit);
        g_ptr_array_set_size(batch->edit->warnings, 0);
        g_ptr_array_add(postponed, (gpointer)change);
        return true;
    }
    cfs_notes_add_error(batch->outcome->failures, change->path, g_steal_pointer(&failure));
    return false;
}

/* A level cannot be removed while something names it, and one of the sets may put an end to that.
 */
bool cfs_batch_apply(struct cfs_batch *batch, const cfs_changes *changes)
{
    g_autoptr(GPtrArray) postponed = g_ptr_array_new();
    cfs_changes_note_warnings(changes, batch->outcome->warnings);
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (change->type != CFS_CHANGE_SET && !apply_level(batch, change, changes, postponed)) {
            return false;
        }
    }
    apply_sets(batch, changes);
    for (guint i = 0; i < postponed->len && batch->outcome->failures->len == 0; i++) {
        const struct cfs_change *change = postponed->pdata[i];
        /* A level that is listed only while something names it has gone by itself. */
        if (!batch->skips_forbidden_removals &&
            cfs_catalog_has_level(batch->edit->catalog, change->path)) {
            apply_level(batch, change, changes, NULL);
        }
    }
    return batch->outcome->failures->len == 0;
}
