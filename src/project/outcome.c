#include "cartfs/project/outcome.h"

static void clear_saved(gpointer saved)
{
    g_free(((struct cfs_saved *)saved)->path);
}

cfs_outcome *cfs_outcome_new(void)
{
    cfs_outcome *outcome = g_new(cfs_outcome, 1);
    outcome->saved = g_array_new(FALSE, FALSE, sizeof(struct cfs_saved));
    g_array_set_clear_func(outcome->saved, clear_saved);
    outcome->warnings = cfs_notes_new();
    outcome->failures = cfs_notes_new();
    return outcome;
}

void cfs_outcome_reset(cfs_outcome *outcome)
{
    g_array_set_size(outcome->saved, 0);
    g_ptr_array_set_size(outcome->warnings, 0);
    g_ptr_array_set_size(outcome->failures, 0);
}

void cfs_outcome_free(cfs_outcome *outcome)
{
    g_array_unref(outcome->saved);
    g_ptr_array_unref(outcome->warnings);
    g_ptr_array_unref(outcome->failures);
    g_free(outcome);
}

char *cfs_saved_describe(const struct cfs_saved *saved)
{
    if (saved->type == CFS_CHANGE_MOVE) {
        return g_strdup_printf("%s: was %s", saved->path, saved->from);
    }
    if (saved->type != CFS_CHANGE_SET) {
        return g_strconcat(saved->path, saved->type == CFS_CHANGE_ADD ? ": added" : ": removed",
                           NULL);
    }
    const char *moved = saved->moved ? ", moved" : "";
    if (saved->old_stored == saved->new_stored &&
        (saved->new_stored == saved->size || saved->new_stored == 0)) {
        return g_strdup_printf("%s: %u bytes%s", saved->path, saved->size, moved);
    }
    return g_strdup_printf("%s: %u bytes, stored in %u (was %u)%s", saved->path, saved->size,
                           saved->new_stored, saved->old_stored, moved);
}

void cfs_outcome_extend(cfs_outcome *outcome, const cfs_outcome *more)
{
    for (guint i = 0; i < more->saved->len; i++) {
        struct cfs_saved saved = g_array_index(more->saved, struct cfs_saved, i);
        saved.path = g_strdup(saved.path);
        g_array_append_val(outcome->saved, saved);
    }
    cfs_notes_extend(outcome->warnings, more->warnings);
}
