/* `add`, `mv` and `rm`. */
#include "cartfs/cli/converting.h"
#include "cartfs/cli/output.h"
#include "cartfs/tree/import.h"

/* A level's path as the game writes it. A shell's completion ends a folder with a slash. */
static char *level_path(const char *typed)
{
    g_autofree char *rooted = g_canonicalize_filename(typed, "/");
    return g_ascii_strdown(rooted + 1, -1);
}

static enum cfs_exit save(cfs_project *project, const cfs_changes *changes)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error);
    return cfs_say_outcome(outcome, error);
}

static enum cfs_exit run_add(struct cfs_call *call)
{
    struct cfs_convert_options options = {0};
    g_autoptr(cfs_project) project = cfs_call_begin_converting(call, &options);
    if (!project) {
        return call->status;
    }
    g_autofree char *path = level_path(call->arguments[1]);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_import_level(project, path, call->arguments[2], options, outcome, &error);
    return cfs_say_outcome(outcome, error);
}

static bool check_target(const cfs_project *project, const char *from, const char *to, bool swaps,
                         GError **error)
{
    if (g_str_equal(from, to)) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s: it is in that slot already", to);
    }
    return swaps || !cfs_catalog_has_level(cfs_project_snapshot(project)->catalog, to) ||
           cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "%s: that slot is taken; choose a free one, or exchange the two with --swap",
                    to);
}

static enum cfs_exit run_mv(struct cfs_call *call)
{
    gboolean swaps = FALSE;
    const GOptionEntry options[] = {
        {"swap", 0, 0, G_OPTION_ARG_NONE, &swaps, "exchange it with the level at TO", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(cfs_project) project = cfs_call_begin(call, options);
    if (!project) {
        return call->status;
    }
    g_autofree char *from = level_path(call->arguments[1]);
    g_autofree char *to = level_path(call->arguments[2]);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_add_level(changes, CFS_CHANGE_MOVE, to, from);
    g_autoptr(GError) error = NULL;
    /* The lock keeps another process from taking the slot between the check and the save. */
    if (!check_target(project, from, to, swaps, &error) || !cfs_project_lock(project, &error)) {
        return cfs_say_error(error);
    }
    enum cfs_exit status = check_target(project, from, to, swaps, &error) ? save(project, changes)
                                                                          : cfs_say_error(error);
    cfs_project_unlock(project);
    return status;
}

static enum cfs_exit run_rm(struct cfs_call *call)
{
    g_autoptr(cfs_project) project = cfs_call_begin(call, NULL);
    if (!project) {
        return call->status;
    }
    g_autofree char *path = level_path(call->arguments[1]);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_add_level(changes, CFS_CHANGE_REMOVE, path, NULL);
    return save(project, changes);
}

const struct cfs_command cfs_command_add = {
    .name = "add",
    .usage = "IMAGE PATH [FROM]",
    .summary = "Add a level in a free slot",
    .details = "FROM is a level's file or folder in any writable view, or a file that `put`\n"
               "converts. Without it the level is blank.",
    .examples = "  cartfs add GAMEMAPS.WL6 maps/10\n"
                "  cartfs add GAMEMAPS.WL6 maps/11 other/maps/03\n"
                "  cartfs add game.gba maps/f0.bin harbour.bin",
    .required_arguments = 2,
    .optional_arguments = 1,
    .opens_image = true,
    .run = run_add,
};

const struct cfs_command cfs_command_mv = {
    .name = "mv",
    .usage = "IMAGE FROM TO",
    .summary = "Move a level to a free slot, or swap two",
    .examples = "  cartfs mv GAMEMAPS.WL6 maps/03 maps/12\n"
                "  cartfs mv GAMEMAPS.WL6 maps/00 maps/01 --swap",
    .required_arguments = 3,
    .opens_image = true,
    .run = run_mv,
};

const struct cfs_command cfs_command_rm = {
    .name = "rm",
    .usage = "IMAGE PATH",
    .summary = "Remove a level, and free its bytes",
    .details = "It is refused while something names the level. `cartfs undo` brings it back.",
    .examples = "  cartfs rm GAMEMAPS.WL6 maps/03\n"
                "  cartfs rm game.gba maps/f0.bin",
    .required_arguments = 2,
    .opens_image = true,
    .run = run_rm,
};
