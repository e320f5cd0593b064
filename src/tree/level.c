#include "cartfs/tree/level.h"

#include "cartfs/project/save.h"
#include "cartfs/tree/follow.h"
#include "cartfs/tree/forms.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/resolve.h"
#include "cartfs/tree/slots.h"
#include "cartfs/tree/warnings.h"

bool cfs_level_is_slot(const cfs_tree *tree, const char *path, enum cfs_entry_type type)
{
    return type != CFS_ENTRY_SYMLINK &&
           cfs_slot_at(tree->listing, path) ==
               (type == CFS_ENTRY_FOLDER ? CFS_SLOT_FOLDER : CFS_SLOT_FILE);
}

/* A folder is if any of its files is. */
static bool is_writable(cfs_listing *listing, const struct cfs_entry *entry)
{
    const GPtrArray *children = entry->children ? cfs_listing_children(listing, entry) : NULL;
    bool has_one = entry->writable;
    for (guint i = 0; children && i < children->len; i++) {
        const struct cfs_entry *child = children->pdata[i];
        has_one = has_one || child->writable;
    }
    return has_one;
}

char *cfs_level_made_at(cfs_tree *tree, const char *path, enum cfs_entry_type type)
{
    g_autofree char *above = cfs_name_folder(path);
    if (g_tree_lookup(tree->scratch, above)) {
        return NULL;
    }
    if (!cfs_listing_path_in_view(path)) {
        return cfs_level_is_slot(tree, path, type) ? g_strdup(path) : NULL;
    }
    /* Only the view knows its names, so it is asked about an image that has the level. */
    g_autofree char *level = cfs_slot_lacked(tree->listing, path);
    g_autoptr(cfs_listing) blank =
        level ? cfs_slots_preview_blank(tree->project, level, NULL) : NULL;
    const struct cfs_entry *entry = blank ? cfs_listing_find(blank, path) : NULL;
    return entry && entry->type == type && is_writable(blank, entry) ? g_steal_pointer(&level)
                                                                     : NULL;
}

static bool lock(cfs_tree *tree, GError **error)
{
    bool is_locked = cfs_project_lock(tree->project, error);
    cfs_tree_follow(tree, NULL);
    return is_locked;
}

/* As on any file system, the inodes that were renamed take the new names. */
static void move_nodes(cfs_tree *tree, const struct cfs_change *move, bool swaps)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) named = g_hash_table_get_values(tree->named);
    for (const GList *at = named; at; at = at->next) {
        struct cfs_node *node = at->data;
        bool is_in_target = cfs_level_holds(move->path, node->path);
        if (is_in_target && !swaps) {
            cfs_node_unlink(tree, node, NULL);
        } else if (is_in_target || cfs_level_holds(move->from, node->path)) {
            g_ptr_array_add(nodes, node);
            g_ptr_array_add(paths, cfs_move_exchange(move, node->path));
            cfs_node_rename(tree, node, NULL, node->role);
        }
    }
    for (guint i = 0; i < nodes->len; i++) {
        struct cfs_node *node = nodes->pdata[i];
        cfs_node_rename(tree, node, paths->pdata[i], node->role);
        if (node->draft && node->draft->path) {
            g_free(node->draft->path);
            node->draft->path = g_strdup(node->path);
        }
    }
}

static gboolean is_in_level(gpointer path, gpointer deadline G_GNUC_UNUSED, gpointer level)
{
    return cfs_level_holds(level, path);
}

static bool save_locked(cfs_tree *tree, const cfs_changes *changes, uint64_t step,
                        const struct cfs_draft *saver, GError **error)
{
    const struct cfs_change *first = cfs_changes_at(changes, 0);
    bool swaps = cfs_listing_find(tree->listing, first->path) != NULL;
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_save_options options = {.step = step, .through_mount = true};
    bool saved = cfs_project_save(tree->project, changes, options, outcome, error);
    if (saved && first->type == CFS_CHANGE_MOVE) {
        move_nodes(tree, first, swaps);
    }
    cfs_tree_follow(tree, saved ? saver : NULL);
    if (saved) {
        g_hash_table_foreach_remove(tree->absent, is_in_level, first->path);
        cfs_refusals_clear_notes(tree);
        cfs_warnings_report(tree, outcome);
    }
    return saved;
}

static bool change_level(cfs_tree *tree, struct cfs_change change, bool swaps, uint64_t step,
                         GError **error)
{
    if (!lock(tree, error)) {
        return false;
    }
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_add_level(changes, change.type, change.path, change.from);
    bool is_taken = change.from && !swaps && cfs_listing_find(tree->listing, change.path);
    bool saved = is_taken ? cfs_fail(error, CFS_ERROR_FORBIDDEN,
                                     "%s: that slot is taken; choose a free one, or exchange the "
                                     "two with `cartfs mv --swap`",
                                     change.path)
                          : save_locked(tree, changes, step, NULL, error);
    cfs_project_unlock(tree->project);
    return saved;
}

bool cfs_level_add_blank(cfs_tree *tree, const char *level, uint64_t step, GError **error)
{
    struct cfs_change change = {.type = CFS_CHANGE_ADD, .path = (char *)level};
    return change_level(tree, change, false, step, error);
}

bool cfs_level_remove(cfs_tree *tree, const char *level, uint64_t step, GError **error)
{
    struct cfs_change change = {.type = CFS_CHANGE_REMOVE, .path = (char *)level};
    return change_level(tree, change, false, step, error);
}

bool cfs_level_move(cfs_tree *tree, const char *from, const char *to, bool swaps, GError **error)
{
    struct cfs_change change = {.type = CFS_CHANGE_MOVE, .path = (char *)to, .from = (char *)from};
    return change_level(tree, change, swaps, 0, error);
}

/* Gives the files' warnings to the change that adds their level, so that its save reports them. */
static void attach_warnings(struct cfs_change *addition, const cfs_notes *warnings)
{
    addition->warnings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < warnings->len; i++) {
        g_ptr_array_add(addition->warnings, g_strdup(cfs_notes_at(warnings, i)->text));
    }
}

static cfs_changes *read_level(cfs_tree *tree, struct cfs_filling filling, cfs_proposals **said,
                               GError **error)
{
    g_autoptr(cfs_changes) levels = cfs_changes_new();
    if (filling.replaces) {
        cfs_changes_add_level(levels, CFS_CHANGE_REMOVE, filling.level, NULL);
    }
    cfs_changes_add_level(levels, CFS_CHANGE_ADD, filling.level, NULL);
    struct cfs_incoming incoming = {.files = filling.files, .levels = levels};
    g_autoptr(cfs_outcome) found = cfs_outcome_new();
    g_autoptr(cfs_changes) changes = cfs_incoming_read(tree->project, incoming, said, found);
    if (!cfs_notes_check(found->failures, error)) {
        return NULL;
    }
    guint index = 0;
    while (cfs_changes_at(changes, index)->type != CFS_CHANGE_ADD) {
        index++;
    }
    attach_warnings(changes->pdata[index], found->warnings);
    return g_steal_pointer(&changes);
}

bool cfs_level_read(cfs_tree *tree, struct cfs_filling filling, cfs_changes *changes,
                    GError **error)
{
    cfs_changes *read = read_level(tree, filling, NULL, error);
    if (read) {
        g_ptr_array_extend_and_steal(changes, read);
    }
    return read != NULL;
}

static bool fill_locked(cfs_tree *tree, struct cfs_filling filling, GError **error)
{
    struct cfs_copy *copy = cfs_copy_of(tree, filling.author);
    if (copy) {
        cfs_copy_catch_up(tree, copy);
    }
    g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(cfs_project_snapshot(tree->project));
    g_autoptr(cfs_proposals) said = NULL;
    g_autoptr(cfs_changes) changes = read_level(tree, filling, &said, error);
    if (!changes || !save_locked(tree, changes, filling.step, filling.saver, error)) {
        return false;
    }
    if (copy) {
        cfs_copy_saved(tree, copy, before->catalog, NULL);
    }
    for (guint i = 0; copy && i < said->all->len; i++) {
        const struct cfs_proposal *proposal = said->all->pdata[i];
        struct cfs_write write = {.file = proposal->file, .step = filling.step};
        cfs_forms_note_added(tree, copy, write, proposal->path);
    }
    return true;
}

bool cfs_level_fill(cfs_tree *tree, struct cfs_filling filling, GError **error)
{
    if (!lock(tree, error)) {
        return false;
    }
    bool saved = fill_locked(tree, filling, error);
    cfs_project_unlock(tree->project);
    return saved;
}
