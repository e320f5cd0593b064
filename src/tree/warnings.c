#include "cartfs/tree/warnings.h"

#include "cartfs/base/order.h"
#include "cartfs/base/text.h"
#include "cartfs/tree/node.h"

/* The key of warnings that are about no single file, such as a gap among the levels. */
#define WHOLE_IMAGE ""

void cfs_warnings_start(cfs_tree *tree)
{
    tree->warnings = g_tree_new_full(cfs_by_key, NULL, g_free, g_free);
}

void cfs_warnings_add(cfs_tree *tree, const cfs_notes *warnings)
{
    for (guint i = 0; i < warnings->len; i++) {
        const struct cfs_note *note = cfs_notes_at(warnings, i);
        const char *path = note->path ? note->path : WHOLE_IMAGE;
        g_autofree char *warning = cfs_note_describe(note);
        cfs_tree_log(tree, CFS_LOG_WARNING, "warning: %s", warning);
        const char *earlier = g_tree_lookup(tree->warnings, path);
        g_autofree char *line = cfs_text_one_line(warning);
        /* Changes elsewhere, such as to the other slots, may repeat an asset's warning. */
        if (earlier && strstr(earlier, line)) {
            continue;
        }
        g_tree_insert(tree->warnings, g_strdup(path),
                      g_strconcat(earlier ? earlier : "", line, "\n", NULL));
        cfs_node_renew_report(tree, CFS_WARNINGS_NAME);
    }
}

void cfs_warnings_report(cfs_tree *tree, const cfs_outcome *outcome)
{
    for (guint i = 0; i < outcome->saved->len; i++) {
        g_autofree char *line =
            cfs_saved_describe(&g_array_index(outcome->saved, struct cfs_saved, i));
        cfs_tree_log(tree, CFS_LOG_NOTE, "saved %s", line);
    }
    cfs_warnings_add(tree, outcome->warnings);
}

void cfs_warnings_clear(cfs_tree *tree, const char *path)
{
    g_autofree char *folder = cfs_name_folder(path);
    int count = g_tree_nnodes(tree->warnings);
    g_tree_remove(tree->warnings, path);
    g_tree_remove(tree->warnings, folder);
    /* Copying into a new folder belongs to the same step as its mkdir. */
    if (!cfs_tree_arrival_of(tree, path)) {
        g_tree_remove(tree->warnings, WHOLE_IMAGE);
    }
    if (g_tree_nnodes(tree->warnings) < count) {
        cfs_node_renew_report(tree, CFS_WARNINGS_NAME);
    }
}
