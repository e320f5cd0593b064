#include "cartfs/project/history.h"

#include "cartfs/project/commit.h"

static void clear_step(gpointer data)
{
    struct cfs_step *step = data;
    g_free(step->command);
    cfs_outcome_free(step->outcome);
}

static cfs_steps *new_steps(void)
{
    cfs_steps *steps = g_array_new(FALSE, TRUE, sizeof(struct cfs_step));
    g_array_set_clear_func(steps, clear_step);
    return steps;
}

static GVariant *load_record(const cfs_project *project, size_t index, GError **error)
{
    return cfs_state_load_record(&project->sidecar, cfs_state_commit(project->state, index)->id,
                                 error);
}

/* The commits [first, end). */
struct range {
    size_t first, end;
};

/* The commits of one step that lie on the same side of the position as `index` does. */
static struct range step_around(const cfs_state *state, size_t index)
{
    struct range range = {index, index + 1};
    while (range.first != state->position && cfs_state_continues_step(state, range.first)) {
        range.first--;
    }
    while (range.end != state->position && cfs_state_continues_step(state, range.end)) {
        range.end++;
    }
    return range;
}

/* Appends the step, and gives the image's hashes on each side of it. */
static bool add_step(const cfs_project *project, struct range range, cfs_steps *steps,
                     uint64_t hashes[2][CFS_PART_COUNT], GError **error)
{
    g_array_set_size(steps, steps->len + 1);
    struct cfs_step *step = &g_array_index(steps, struct cfs_step, steps->len - 1);
    step->outcome = cfs_outcome_new();
    step->is_undone = range.first >= project->state->position;
    for (size_t i = range.first; i < range.end; i++) {
        g_autoptr(GVariant) record = load_record(project, i, error);
        if (!record) {
            return false;
        }
        if (i == range.first) {
            step->command = cfs_record_command(record);
            cfs_record_hashes(record, CFS_BEFORE, hashes[CFS_BEFORE]);
        }
        step->time = cfs_record_time(record);
        cfs_record_add_outcome(record, step->outcome);
        cfs_record_hashes(record, CFS_AFTER, hashes[CFS_AFTER]);
    }
    step->only_added_files =
        range.end == range.first + 1 &&
        memcmp(hashes[CFS_BEFORE], hashes[CFS_AFTER], sizeof hashes[CFS_AFTER]) == 0;
    return true;
}

static cfs_steps *list_steps(const cfs_project *project, GError **error)
{
    const cfs_state *state = project->state;
    g_autoptr(cfs_steps) steps = new_steps();
    uint64_t hashes[2][CFS_PART_COUNT] = {0};
    for (struct range range = {0, 0}; range.end < state->commits->len;) {
        uint64_t previous[CFS_PART_COUNT];
        memcpy(previous, hashes[CFS_AFTER], sizeof previous);
        range = step_around(state, range.end);
        if (!add_step(project, range, steps, hashes, error)) {
            return NULL;
        }
        struct cfs_step *step = &g_array_index(steps, struct cfs_step, steps->len - 1);
        if (range.first > 0 && !cfs_hashes_describe(previous, hashes[CFS_BEFORE])) {
            step[-1].precedes_foreign_change = true;
        }
        step->precedes_foreign_change =
            range.end == state->position && !cfs_state_describes(state, project->source->snapshot);
    }
    return g_steal_pointer(&steps);
}

static bool has_sidecar(const cfs_project *project)
{
    return g_file_test(project->sidecar.path, G_FILE_TEST_EXISTS);
}

cfs_steps *cfs_history_list(cfs_project *project, GError **error)
{
    if (!has_sidecar(project)) {
        return new_steps();
    }
    /* Someone who may not write the sidecar can still look, without the lock. */
    g_autoptr(GError) failure = NULL;
    bool is_locked = cfs_project_lock(project, &failure);
    if (!is_locked && failure->code != CFS_ERROR_READ_ONLY) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (!is_locked && cfs_sidecar_check_format(&project->sidecar, error)) {
        project->state = cfs_state_load(&project->sidecar, false, error);
    }
    cfs_steps *steps = project->state ? list_steps(project, error) : NULL;
    if (is_locked) {
        cfs_project_unlock(project);
    } else {
        g_clear_pointer(&project->state, cfs_state_free);
    }
    return steps;
}

static const char *verb_for(enum cfs_side goal)
{
    return goal == CFS_BEFORE ? "undo" : "redo";
}

static bool fail_too_few(const cfs_project *project, enum cfs_side goal, guint possible,
                         GError **error)
{
    const char *image = project->source->paths[0];
    if (possible == 0) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s: nothing to %s; `cartfs log` lists the steps",
                        image, verb_for(goal));
    }
    return cfs_fail(error, CFS_ERROR_INVALID, "%s: there %s only %u to %s; ask for fewer steps",
                    image, possible == 1 ? "is" : "are", possible, verb_for(goal));
}

/* Lists the steps to take and finds the position that they lead to. */
static bool plan_walk(const cfs_project *project, enum cfs_side goal, uint32_t count,
                      cfs_steps *steps, size_t *position, GError **error)
{
    const cfs_state *state = project->state;
    uint64_t image[CFS_PART_COUNT];
    memcpy(image, project->source->snapshot->hashes, sizeof image);
    for (*position = state->position; steps->len < count;) {
        if (*position == (goal == CFS_BEFORE ? 0 : state->commits->len)) {
            return fail_too_few(project, goal, steps->len, error);
        }
        struct range range = step_around(state, goal == CFS_BEFORE ? *position - 1 : *position);
        uint64_t hashes[2][CFS_PART_COUNT] = {0};
        if (!add_step(project, range, steps, hashes, error)) {
            return false;
        }
        if (!cfs_hashes_describe(hashes[!goal], image)) {
            return cfs_fail(error, CFS_ERROR_STALE,
                            "%s: a program other than cartfs changed it, and %s cannot cross that "
                            "change (%u of the %u steps come before it); the original is in %s",
                            project->source->paths[0], verb_for(goal), steps->len - 1, count,
                            project->sidecar.path);
        }
        for (size_t part = 0; part < CFS_PART_COUNT; part++) {
            image[part] = hashes[goal][part] ? hashes[goal][part] : image[part];
        }
        *position = goal == CFS_BEFORE ? range.first : range.end;
    }
    return true;
}

static bool holds_pointers(const cfs_catalog *catalog, size_t part)
{
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (cfs_part_of(claim->extent.offset) == part &&
            (claim->type == CFS_CLAIM_POINTER || claim->type == CFS_CLAIM_BOOKKEEPING)) {
            return true;
        }
    }
    return false;
}

/* Whether a file that the commit between two images knew nothing of fits `to` as it does `from`. It
 * cannot if it holds pointers and the commit changed those of another file. */
static bool still_fits(size_t joined, const cfs_snapshot *from, const cfs_snapshot *to)
{
    for (size_t part = 1; part < CFS_PART_COUNT; part++) {
        if (from->hashes[part] != to->hashes[part] && holds_pointers(from->catalog, joined)) {
            return false;
        }
    }
    for (guint i = 0; i < to->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(to->catalog, i);
        const struct cfs_asset *was = cfs_catalog_find(from->catalog, asset->path);
        if (!asset->content && was && was->content) {
            return false;
        }
    }
    return true;
}

/* The image on the other side of a commit. */
static cfs_snapshot *cross(const cfs_project *project, uint64_t id, GVariant *record,
                           enum cfs_side goal, const cfs_snapshot *from, GError **error)
{
    g_autoptr(cfs_snapshot) to = cfs_record_restore(record, goal, from);
    uint64_t hashes[CFS_PART_COUNT];
    cfs_record_hashes(record, goal, hashes);
    for (size_t part = 1; part < CFS_PART_COUNT; part++) {
        if (hashes[part] == 0 && from->parts[part] && !(to && still_fits(part, from, to))) {
            cfs_error_set(error, CFS_ERROR_STALE,
                          "%s: it was not in use when that step was saved, and would not fit after "
                          "the %s; move it away to go further",
                          project->source->paths[part], verb_for(goal));
            return NULL;
        }
    }
    if (!to) {
        g_autofree char *path = cfs_state_record_path(&project->sidecar, id);
        cfs_sidecar_fail_damaged(&project->sidecar, path, error);
    }
    return g_steal_pointer(&to);
}

/* Whether a walk would get to `target`. A set is written on the way, so it must not stop early. */
static bool try_walk(const cfs_project *project, enum cfs_side goal, size_t target, GError **error)
{
    g_autoptr(cfs_snapshot) snapshot = cfs_snapshot_ref(project->source->snapshot);
    for (size_t position = project->state->position; snapshot && position != target;) {
        size_t index = goal == CFS_BEFORE ? --position : position++;
        g_autoptr(GVariant) record = load_record(project, index, error);
        g_autoptr(cfs_snapshot) previous = g_steal_pointer(&snapshot);
        uint64_t id = cfs_state_commit(project->state, index)->id;
        snapshot = record ? cross(project, id, record, goal, previous, error) : NULL;
    }
    return snapshot != NULL;
}

/* One file is written once, at the end. A set is written after each commit, since only those
 * half-way states are known to be valid. */
static bool walk(cfs_project *project, enum cfs_side goal, size_t target, GError **error)
{
    bool is_set = project->source->paths[1] != NULL;
    if (is_set && !try_walk(project, goal, target, error)) {
        return false;
    }
    g_autoptr(cfs_snapshot) snapshot = cfs_snapshot_ref(project->source->snapshot);
    for (size_t position = project->state->position; position != target;) {
        size_t index = goal == CFS_BEFORE ? --position : position++;
        uint64_t id = cfs_state_commit(project->state, index)->id;
        g_autoptr(GVariant) record = load_record(project, index, error);
        if (!record) {
            return false;
        }
        g_autoptr(cfs_snapshot) previous = g_steal_pointer(&snapshot);
        snapshot = cross(project, id, record, goal, previous, error);
        if (!snapshot) {
            return false;
        }
        if (!is_set && position != target) {
            continue;
        }
        cfs_state *next = cfs_state_copy(project->state);
        next->position = (uint32_t)position;
        next->via = id;
        g_array_unref(next->alloc_map);
        next->alloc_map = cfs_record_alloc_map(record, goal);
        if (!cfs_commit(project, snapshot, next, NULL, error)) {
            return false;
        }
    }
    return true;
}

static cfs_steps *travel(cfs_project *project, enum cfs_side goal, uint32_t count, GError **error)
{
    if (!has_sidecar(project)) {
        fail_too_few(project, goal, 0, error);
        return NULL;
    }
    if (!cfs_project_lock(project, error)) {
        return NULL;
    }
    g_autoptr(cfs_steps) steps = new_steps();
    size_t target = 0;
    bool arrived = plan_walk(project, goal, count, steps, &target, error) &&
                   walk(project, goal, target, error);
    cfs_project_unlock(project);
    return arrived ? g_steal_pointer(&steps) : NULL;
}

cfs_steps *cfs_history_undo(cfs_project *project, uint32_t count, GError **error)
{
    return travel(project, CFS_BEFORE, count, error);
}

cfs_steps *cfs_history_redo(cfs_project *project, uint32_t count, GError **error)
{
    return travel(project, CFS_AFTER, count, error);
}
