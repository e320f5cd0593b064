#include "cartfs/tree/slots.h"

#include "cartfs/project/transaction.h"

enum cfs_slot cfs_slot_at(const cfs_listing *listing, const char *path)
{
    const cfs_snapshot *snapshot = cfs_listing_snapshot(listing);
    const struct cfs_levels *levels = snapshot->game->levels;
    return levels ? levels->slot(snapshot->catalog, path) : CFS_SLOT_NONE;
}

static bool is_free(cfs_listing *listing, const char *path)
{
    return cfs_slot_at(listing, path) != CFS_SLOT_NONE && !cfs_listing_find(listing, path);
}

char *cfs_slot_lacked(cfs_listing *listing, const char *name)
{
    const char *in_view = cfs_listing_path_in_view(name);
    g_autofree char *path = g_ascii_strdown(in_view ? in_view : name, -1);
    for (size_t start = 0, end = 0; path[end]; start = end + 1) {
        end = start + strcspn(path + start, "/");
        g_autofree char *part = g_strndup(path, end);
        /* A view shows a level's file under another extension, or as a folder with none. */
        g_autofree char *file =
            g_strdup_printf("%.*s.bin", (int)(start + strcspn(part + start, ".")), part);
        if (is_free(listing, part) || is_free(listing, file)) {
            return is_free(listing, part) ? g_steal_pointer(&part) : g_steal_pointer(&file);
        }
    }
    return NULL;
}

cfs_listing *cfs_slots_preview(const cfs_project *project, const cfs_changes *changes,
                               GError **error)
{
    g_autoptr(cfs_space) space = cfs_project_space(project);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_plan plan = {
        .changes = changes, .alloc_map = space->alloc_map, .skips_forbidden_removals = true};
    g_autoptr(cfs_result) result =
        cfs_transaction_run(cfs_project_snapshot(project), &plan, outcome, error);
    return result ? cfs_listing_new(result->snapshot) : NULL;
}

cfs_listing *cfs_slots_preview_blank(const cfs_project *project, const char *level, GError **error)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_add_level(changes, CFS_CHANGE_ADD, level, NULL);
    return cfs_slots_preview(project, changes, error);
}

void cfs_slots_copy_changes(cfs_changes *changes, const cfs_changes *more)
{
    for (guint i = 0; i < more->len; i++) {
        const struct cfs_change *change = cfs_changes_at(more, i);
        if (change->type != CFS_CHANGE_SET) {
            cfs_changes_add_level(changes, change->type, change->path, change->from);
        }
    }
}
