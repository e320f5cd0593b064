#include "cartfs/cli/converting.h"
#include "cartfs/cli/output.h"
#include "cartfs/convert/convert.h"
#include "cartfs/project/save.h"
#include "cartfs/tree/listing.h"

/* `file.name` is NULL for standard input, which is never converted. */
static bool read_changes(cfs_project *project, const char *path, struct cfs_foreign_file file,
                         cfs_changes *changes, GError **error)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    const struct cfs_entry *entry = cfs_listing_resolve(listing, path, error);
    if (!entry) {
        return false;
    }
    /* A symlink's own folder says which chapter is meant, so only its parents are resolved. */
    g_autofree char *rooted = g_canonicalize_filename(path, "/");
    g_autofree char *parent = g_path_get_dirname(rooted);
    g_autofree char *named =
        entry->asset ? g_build_path("/", cfs_listing_resolve(listing, parent, NULL)->path,
                                    basename(rooted), NULL)
                     : g_strdup(entry->path);
    if (!file.name || !cfs_convert_takes(snapshot, named, file.name)) {
        g_autoptr(GBytes) content = cfs_span_copy(file.content);
        return cfs_convert_check_unused(file.options, error) &&
               cfs_listing_parse(listing, entry, content, changes, error);
    }
    if (!cfs_convert(snapshot, named, file, changes, error)) {
        g_prefix_error(error, "%s: ", file.name);
        return false;
    }
    return true;
}

static enum cfs_exit run(struct cfs_call *call)
{
    struct cfs_convert_options options = {0};
    g_autoptr(cfs_project) project = cfs_call_begin_converting(call, &options);
    if (!project) {
        return call->status;
    }
    const char *path = call->arguments[1];
    const char *file = g_strcmp0(call->arguments[2], "-") == 0 ? NULL : call->arguments[2];
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) content = cfs_file_read_stream(file, CFS_VIEW_LIMIT, &error);
    if (!content) {
        return cfs_say_error(error);
    }
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    /* Reading a pipe may have taken a while. */
    if (cfs_project_refresh(project, &error) &&
        read_changes(project, path, (struct cfs_foreign_file){file, cfs_span_of(content), options},
                     changes, &error) &&
        cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error)) {
        return cfs_say_outcome(outcome, NULL);
    }
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autofree char *reason =
        file && cfs_convert_takes(snapshot, path, file)
            ? g_strdup(error->message)
            : cfs_convert_explain(snapshot, path, cfs_span_of(content), error);
    g_autofree char *copy =
        cfs_project_keep(project, CFS_KEEP_REFUSED, path, cfs_span_of(content), reason, NULL);
    cfs_say("%s%s%s%s", reason, copy ? " (kept as " : "", copy ? copy : "", copy ? ")" : "");
    return CFS_EXIT_FAILED;
}

const struct cfs_command cfs_command_put = {
    .name = "put",
    .usage = "IMAGE PATH [FILE]",
    .summary = "Save one file into an image, with no mount",
    .details = "Reads standard input without FILE. PATH may be a view. Another tool's FILE is\n"
               "converted by its extension: .tmx, .csv, .png, .gpl, .mar, .map, .mapchip_config,\n"
               ".mkt, .smkc or .wad.",
    .examples = "  cartfs put game.gba maps/04.bin new-map.bin\n"
                "  cartfs put game.gba maps/04.bin prologue.mar --width 20\n"
                "  echo Cellar | cartfs put GAMEMAPS.WL6 maps/00/name.txt",
    .required_arguments = 2,
    .optional_arguments = 1,
    .opens_image = true,
    .run = run,
};
