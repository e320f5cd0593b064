#include "cartfs/tree/arrival.h"

#include "cartfs/project/history.h"
#include "cartfs/project/save.h"
#include "cartfs/tree/follow.h"
#include "cartfs/tree/level.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/slots.h"
#include "cartfs/tree/warnings.h"

struct cfs_arrival {
    char *folder; /* the level's own, or a view's */
    char *level;
    pid_t maker;
    uint64_t step;
    int64_t deadline;
    GPtrArray *usual;     /* the paths in `folder` of the blank level's files */
    GHashTable *optional; /* those of them that are levels themselves, as a plane is */
    cfs_incoming_files *files;
    uint64_t fingerprint; /* of the level as this arrival last left it */
    bool is_saved;        /* the image has all of `files` */
    GError *failure;      /* why it has not, if the game said so */
};

static uint64_t fingerprint_of(const cfs_tree *tree, const char *level)
{
    const cfs_catalog *catalog = cfs_listing_snapshot(tree->listing)->catalog;
    uint64_t fingerprint = 0;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->content && cfs_level_holds(level, asset->path)) {
            fingerprint += cfs_content_key(asset->path, asset->content);
        }
    }
    return fingerprint;
}

static bool is_untouched(const cfs_tree *tree, const struct cfs_arrival *arrival)
{
    return fingerprint_of(tree, arrival->level) == arrival->fingerprint;
}

/* Process 0 stands for many, and nobody can tell when it exits, so it gets little time. */
static void note_activity(cfs_tree *tree, struct cfs_arrival *arrival)
{
    arrival->deadline =
        tree->host->now(tree->host) + (arrival->maker ? CFS_COPY_PAUSE : CFS_RETURN_TIME);
}

static GPtrArray *list_arrivals(const cfs_tree *tree)
{
    GPtrArray *arrivals = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(tree->arrivals); at; at = g_tree_node_next(at)) {
        g_ptr_array_add(arrivals, g_tree_node_value(at));
    }
    return arrivals;
}

/* rsync makes all its folders before it fills the first, so they can only be one step together. */
static uint64_t step_for(const cfs_tree *tree, pid_t maker)
{
    g_autoptr(GPtrArray) arrivals = list_arrivals(tree);
    for (guint i = 0; maker && i < arrivals->len; i++) {
        const struct cfs_arrival *other = arrivals->pdata[i];
        if (other->maker == maker && other->files->len == 0) {
            return other->step;
        }
    }
    return cfs_project_new_step();
}

static void list_usual_files(cfs_tree *tree, struct cfs_arrival *arrival)
{
    const struct cfs_entry *folder = cfs_listing_find(tree->listing, arrival->folder);
    const GPtrArray *children = folder ? cfs_listing_children(tree->listing, folder) : NULL;
    for (guint i = 0; children && i < children->len; i++) {
        const struct cfs_entry *file = children->pdata[i];
        g_autofree char *own = g_strdup_printf("%s/%.*s.bin", arrival->level,
                                               (int)strcspn(file->name, "."), file->name);
        if (file->writable) {
            g_ptr_array_add(arrival->usual, g_strdup(file->path));
        }
        if (file->writable && cfs_level_is_slot(tree, own, CFS_ENTRY_FILE)) {
            g_hash_table_add(arrival->optional, arrival->usual->pdata[arrival->usual->len - 1]);
        }
    }
}

bool cfs_arrival_begin(cfs_tree *tree, const char *folder, const char *level, pid_t maker,
                       GError **error)
{
    cfs_arrivals_end(tree, level);
    uint64_t step = step_for(tree, maker);
    if (!cfs_level_add_blank(tree, level, step, error)) {
        return false;
    }
    struct cfs_arrival *arrival = g_new(struct cfs_arrival, 1);
    *arrival = (struct cfs_arrival){
        .folder = g_strdup(folder),
        .level = g_strdup(level),
        .maker = maker,
        .step = step,
        .usual = g_ptr_array_new_with_free_func(g_free),
        .optional = g_hash_table_new(g_str_hash, g_str_equal),
        .files = cfs_incoming_files_new(),
        .fingerprint = fingerprint_of(tree, level),
    };
    list_usual_files(tree, arrival);
    note_activity(tree, arrival);
    g_tree_insert(tree->arrivals, arrival->folder, arrival);
    cfs_refusal_clear(tree, folder);
    return true;
}

/* The names of the usual files that have not come, with commas between; NULL if all have. */
static char *list_missing(const struct cfs_arrival *arrival)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < arrival->usual->len; i++) {
        const char *path = arrival->usual->pdata[i];
        if (!cfs_incoming_files_find(arrival->files, path)) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", basename(path));
        }
    }
    return g_string_free(names, names->len == 0);
}

/* Whether the game would make up no file. It is for the game to say which planes it needs, but
 * given none it would draw blank ones. */
static bool may_be_whole(const struct cfs_arrival *arrival)
{
    guint required = 0;
    for (guint i = 0; i < arrival->usual->len; i++) {
        const char *path = arrival->usual->pdata[i];
        if (g_hash_table_contains(arrival->optional, path)) {
            continue;
        }
        if (!cfs_incoming_files_find(arrival->files, path)) {
            return false;
        }
        required++;
    }
    return arrival->files->len > required || required == arrival->usual->len;
}

/* Whether the latest step of the history added the level, and did nothing else. */
static bool is_latest_step(cfs_tree *tree, const char *level)
{
    g_autoptr(cfs_steps) steps = cfs_history_list(tree->project, NULL);
    const struct cfs_step *step =
        steps && steps->len > 0 ? &g_array_index(steps, struct cfs_step, steps->len - 1) : NULL;
    if (!step || step->is_undone || step->precedes_foreign_change) {
        return false;
    }
    bool adds_it = false;
    for (guint i = 0; i < step->outcome->saved->len; i++) {
        const struct cfs_saved *saved = &g_array_index(step->outcome->saved, struct cfs_saved, i);
        if (!cfs_level_holds(level, saved->path)) {
            return false;
        }
        adds_it = adds_it || (saved->type == CFS_CHANGE_ADD && g_str_equal(saved->path, level));
    }
    return adds_it;
}

/* An undo leaves the image byte for byte as it was. A level that someone has edited stays. */
static void take_back(cfs_tree *tree, const struct cfs_arrival *arrival)
{
    if (!cfs_project_lock(tree->project, NULL)) {
        return;
    }
    cfs_tree_follow(tree, NULL);
    if (is_untouched(tree, arrival)) {
        g_autoptr(cfs_steps) undone =
            is_latest_step(tree, arrival->level) ? cfs_history_undo(tree->project, 1, NULL) : NULL;
        if (!undone) {
            cfs_level_remove(tree, arrival->level, arrival->step, NULL);
        }
    }
    cfs_tree_follow(tree, NULL);
    cfs_project_unlock(tree->project);
    cfs_node_touch_folder_of(tree, arrival->folder);
}

static int refuse(cfs_tree *tree, struct cfs_arrival *arrival)
{
    take_back(tree, arrival);
    if (!arrival->failure) {
        g_autofree char *missing = list_missing(arrival);
        cfs_error_set(&arrival->failure, CFS_ERROR_INVALID,
                      "the copy ended without %s; copy the whole folder, or fill in the rest with "
                      "`cartfs add`",
                      missing);
    }
    const cfs_catalog *catalog = cfs_listing_snapshot(tree->listing)->catalog;
    return cfs_refusal_add_folder(tree, arrival->folder,
                                  cfs_catalog_has_level(catalog, arrival->level)
                                      ? "the level exists, but not as copied"
                                      : "no level was added",
                                  arrival->files, arrival->failure);
}

static void warn_of_missing(cfs_tree *tree, const struct cfs_arrival *arrival)
{
    g_autofree char *missing = list_missing(arrival);
    g_autoptr(cfs_notes) warnings = cfs_notes_new();
    if (missing && is_untouched(tree, arrival)) {
        cfs_notes_add(warnings, arrival->level,
                      "added without %s, which a blank level has; if the copy was cut short, "
                      "copy the rest",
                      missing);
    }
    cfs_warnings_add(tree, warnings);
}

static bool is_unsaved(const struct cfs_arrival *arrival)
{
    return arrival->files->len > 0 && !arrival->is_saved;
}

/* Frees the arrival. Gives the errno of its refusal, or 0. */
static int end(cfs_tree *tree, struct cfs_arrival *arrival)
{
    g_tree_remove(tree->arrivals, arrival->folder);
    int failure = is_unsaved(arrival) ? refuse(tree, arrival) : 0;
    if (arrival->is_saved) {
        warn_of_missing(tree, arrival);
    }
    g_clear_error(&arrival->failure);
    g_ptr_array_unref(arrival->files);
    g_hash_table_unref(arrival->optional);
    g_ptr_array_unref(arrival->usual);
    g_free(arrival->level);
    g_free(arrival->folder);
    g_free(arrival);
    return failure;
}

/* rsync makes folders in one process, and writes files in a fork of it. */
static bool is_maker(cfs_tree *tree, const struct cfs_arrival *arrival, pid_t process)
{
    return process == arrival->maker ||
           (process > 0 && arrival->maker &&
            tree->host->forked_from(tree->host, process) == arrival->maker);
}

bool cfs_arrival_hides(cfs_tree *tree, const char *path, pid_t process)
{
    const struct cfs_arrival *arrival = cfs_tree_arrival_of(tree, path);
    const struct cfs_node *node = arrival ? g_hash_table_lookup(tree->named, path) : NULL;
    return arrival && !(node && node->draft) && !cfs_incoming_files_find(arrival->files, path) &&
           g_ptr_array_find_with_equal_func(arrival->usual, path, g_str_equal, NULL) &&
           !g_hash_table_contains(tree->absent, path) && is_maker(tree, arrival, process) &&
           (!arrival->maker || is_untouched(tree, arrival));
}

/* Process 0 may be a copier or any other program, so its files are saved one by one. */
static void stop_hiding(cfs_tree *tree, struct cfs_arrival *arrival, const char *path)
{
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(arrival->usual, path, g_str_equal, &index)) {
        g_hash_table_remove(arrival->optional, path);
        g_ptr_array_remove_index(arrival->usual, index);
        note_activity(tree, arrival);
    }
}

struct cfs_arrival *cfs_arrival_collecting(cfs_tree *tree, const char *path, pid_t author)
{
    struct cfs_arrival *arrival = cfs_tree_arrival_of(tree, path);
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    if (!arrival || (entry && !entry->writable) || !is_maker(tree, arrival, author)) {
        return NULL;
    }
    if (!author) {
        stop_hiding(tree, arrival, path);
        return NULL;
    }
    /* A copy writes each file once, so this is an edit of the finished level. */
    bool is_edit = arrival->is_saved && cfs_incoming_files_find(arrival->files, path);
    if (is_edit || (!is_unsaved(arrival) && !is_untouched(tree, arrival))) {
        end(tree, arrival);
        return NULL;
    }
    return arrival;
}

static bool fill(cfs_tree *tree, struct cfs_arrival *arrival, const struct cfs_draft *saver,
                 pid_t author, GError **error)
{
    if (!cfs_project_lock(tree->project, error)) {
        return false;
    }
    cfs_tree_follow(tree, NULL);
    struct cfs_filling filling = {arrival->level, arrival->files, true,
                                  arrival->step,  author,         saver};
    bool saved = is_untouched(tree, arrival)
                     ? cfs_level_fill(tree, filling, error)
                     : cfs_fail(error, CFS_ERROR_STALE,
                                "someone else changed the level during the copy; copy it again");
    if (saved) {
        arrival->fingerprint = fingerprint_of(tree, arrival->level);
    }
    cfs_project_unlock(tree->project);
    return saved;
}

int cfs_arrival_collect(cfs_tree *tree, struct cfs_arrival *arrival, const char *path,
                        GBytes *content, const struct cfs_draft *saver, pid_t author)
{
    note_activity(tree, arrival);
    cfs_incoming_files_add(arrival->files, path, path, content);
    arrival->is_saved = false;
    g_clear_error(&arrival->failure);
    if (g_bytes_get_size(content) == 0) {
        /* This is what a copier leaves when it is killed between its open and its write. */
        cfs_error_set(&arrival->failure, CFS_ERROR_INVALID,
                      "%s is empty; copy the whole folder again", basename(path));
        return end(tree, arrival);
    }
    if (!may_be_whole(arrival)) {
        return 0;
    }
    arrival->is_saved = fill(tree, arrival, saver, author, &arrival->failure);
    g_autofree char *missing = list_missing(arrival);
    return arrival->is_saved || missing ? 0 : end(tree, arrival);
}

void cfs_arrival_note_listing(cfs_tree *tree, const char *folder, pid_t process)
{
    struct cfs_arrival *arrival = g_tree_lookup(tree->arrivals, folder);
    if (arrival && arrival->files->len == 0 && is_maker(tree, arrival, process)) {
        end(tree, arrival);
    }
}

static bool has_open_file(const cfs_tree *tree, const struct cfs_arrival *arrival)
{
    for (guint i = 0; i < tree->drafts->len; i++) {
        const struct cfs_draft *draft = tree->drafts->pdata[i];
        if (draft->is_dirty && cfs_level_holds(arrival->folder, draft->path)) {
            return true;
        }
    }
    return false;
}

/* The release of a killed maker's last file may still be on its way. */
static bool is_due(cfs_tree *tree, const struct cfs_arrival *arrival)
{
    return !has_open_file(tree, arrival) &&
           (tree->host->now(tree->host) >= arrival->deadline ||
            (arrival->maker && tree->host->forked_from(tree->host, arrival->maker) == 0));
}

void cfs_arrivals_end_due(cfs_tree *tree)
{
    g_autoptr(GPtrArray) arrivals = list_arrivals(tree);
    for (guint i = 0; i < arrivals->len; i++) {
        struct cfs_arrival *arrival = arrivals->pdata[i];
        if (is_due(tree, arrival) && (!is_unsaved(arrival) || cfs_project_reserve(tree->project))) {
            end(tree, arrival);
            cfs_project_unreserve(tree->project);
        }
    }
}

void cfs_arrivals_end(cfs_tree *tree, const char *level)
{
    g_autoptr(GPtrArray) arrivals = list_arrivals(tree);
    for (guint i = 0; i < arrivals->len; i++) {
        struct cfs_arrival *arrival = arrivals->pdata[i];
        if (!level || g_str_equal(arrival->level, level)) {
            end(tree, arrival);
        }
    }
}
