/* Saving what a merge has decided into ours. */
#include "cartfs/compare/conflict.h"
#include "cartfs/compare/merge_plan.h"
#include "cartfs/project/transaction.h"

static bool holds_any(const cfs_changes *changes, const char *level)
{
    for (guint i = 0; i < changes->len; i++) {
        if (cfs_level_holds(level, cfs_changes_at(changes, i)->path)) {
            return true;
        }
    }
    return false;
}

static bool is_listed(const cfs_changes *levels, const char *path)
{
    for (guint i = 0; i < levels->len; i++) {
        if (cfs_level_holds(cfs_changes_at(levels, i)->path, path)) {
            return true;
        }
    }
    return false;
}

/* Lists the outermost level around `path` that must be added because `ours` lacks it, or removed
 * because none of it is wanted. */
static void list_level(const cfs_snapshot *ours, const cfs_changes *wanted, const char *path,
                       enum cfs_change_type type, cfs_changes *levels)
{
    for (size_t length = 0; ours->game->levels && path[length] && !is_listed(levels, path);) {
        length += 1 + strcspn(path + length + 1, "/");
        g_autofree char *level = g_strndup(path, length);
        bool exists = cfs_catalog_has_level(ours->catalog, level);
        if (ours->game->levels->slot(ours->catalog, level) != CFS_SLOT_NONE &&
            (type == CFS_CHANGE_ADD ? !exists : exists && !holds_any(wanted, level))) {
            cfs_changes_add_level(levels, type, level, NULL);
        }
    }
}

static void drop_level(cfs_changes *changes, const char *level)
{
    for (guint i = changes->len; i-- > 0;) {
        if (cfs_level_holds(level, cfs_changes_at(changes, i)->path)) {
            g_ptr_array_remove_index(changes, i);
        }
    }
}

/* Reports the changes that failed, and takes them out of `changes` and of the plan. A level that
 * cannot be added with all its files is not added. False if that took nothing out. */
static bool give_up_failures(cfs_merge *merge, const struct cfs_merge_plan *plan,
                             cfs_changes *changes, const cfs_notes *failures)
{
    guint count = changes->len;
    for (guint i = 0; i < failures->len; i++) {
        const struct cfs_note *failure = cfs_notes_at(failures, i);
        cfs_conflict_add(merge, CFS_SETTLED_BY_OURS, "%s: %s", failure->path, failure->text);
        g_autofree char *level = NULL;
        for (guint j = 0; !level && j < changes->len; j++) {
            const char *path = cfs_changes_at(changes, j)->path;
            level = cfs_level_holds(path, failure->path) ? g_strdup(path) : NULL;
        }
        for (guint j = plan->removed->len; level && j-- > 0;) {
            if (cfs_level_holds(level, plan->removed->pdata[j])) {
                g_ptr_array_remove_index(plan->removed, j);
            }
        }
        if (level) {
            drop_level(changes, level);
            drop_level(plan->wanted, level);
        }
    }
    return changes->len < count;
}

static cfs_snapshot *save(cfs_merge *merge, const struct cfs_merge_plan *plan, cfs_snapshot *ours,
                          cfs_changes *changes, bool (*prepare)(cfs_edit *edit, GError **error),
                          GError **error)
{
    const struct cfs_plan attempt = {
        .changes = changes, .prepare = prepare, .keep_clear = plan->keep_clear};
    for (;;) {
        g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
        g_autoptr(GError) failure = NULL;
        g_autoptr(cfs_result) result = cfs_transaction_run(ours, &attempt, outcome, &failure);
        if (result) {
            cfs_outcome_extend(merge->outcome, outcome);
            return cfs_snapshot_ref(result->snapshot);
        }
        if (!give_up_failures(merge, plan, changes, outcome->failures)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

/* An empty edit, after which the transaction fixes the checksums. */
static bool write_nothing(cfs_edit *edit G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

cfs_snapshot *cfs_merge_place(cfs_merge *merge, const struct cfs_merge_plan *plan,
                              cfs_snapshot *ours, GError **error)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    /* Removals free their slots for the additions. A set with no head can lose only its last map.
     */
    for (guint i = plan->removed->len; i-- > 0;) {
        list_level(ours, plan->wanted, plan->removed->pdata[i], CFS_CHANGE_REMOVE, changes);
    }
    for (guint i = 0; i < plan->wanted->len; i++) {
        const char *path = cfs_changes_at(plan->wanted, i)->path;
        if (!cfs_catalog_find(ours->catalog, path)) {
            list_level(ours, plan->wanted, path, CFS_CHANGE_ADD, changes);
        }
    }
    for (guint i = 0; i < plan->wanted->len; i++) {
        const struct cfs_change *change = cfs_changes_at(plan->wanted, i);
        if (!cfs_asset_holds(cfs_catalog_find(ours->catalog, change->path), change->content)) {
            cfs_changes_set(changes, change->path, change->content);
        }
    }
    bool was_written = ours != merge->versions[CFS_OURS] && !ours->catalog->read_only;
    return save(merge, plan, ours, changes, was_written ? write_nothing : NULL, error);
}
