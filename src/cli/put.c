#include "cartfs/cli/output.h"
#include "cartfs/tree/listing.h"

static const struct cfs_exchange *exchange_for(const struct cfs_entry *entry, const char *file)
{
    const struct cfs_exchange *exchange = entry->asset ? entry->asset->kind->exchange : NULL;
    const char *dot = file ? strrchr(file, '.') : NULL;
    if (!exchange || !dot) {
        return NULL;
    }
    g_auto(GStrv) extensions = g_strsplit(exchange->extension, " ", -1);
    g_autofree char *extension = g_ascii_strdown(dot + 1, -1);
    return g_strv_contains((const char *const *)extensions, extension) ? exchange : NULL;
}

static bool read_changes(cfs_project *project, const char *path, const char *file, GBytes *content,
                         cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    const struct cfs_entry *entry = cfs_listing_resolve(listing, path, error);
    if (!entry) {
        return false;
    }
    const struct cfs_exchange *exchange = exchange_for(entry, file);
    if (!exchange) {
        return cfs_listing_parse(listing, entry, content, changes, error);
    }
    if (!exchange->convert(entry->asset, cfs_span_of(content), changes, error)) {
        g_prefix_error(error, "%s: ", file);
        return false;
    }
    return true;
}

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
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
        read_changes(project, path, file, content, changes, &error) &&
        cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error)) {
        return cfs_say_outcome(outcome, NULL);
    }
    g_autofree char *copy = cfs_project_keep(project, CFS_KEEP_REFUSED, path, cfs_span_of(content),
                                             error->message, NULL);
    cfs_say("%s%s%s%s", error->message, copy ? " (kept as " : "", copy ? copy : "",
            copy ? ")" : "");
    return CFS_EXIT_FAILED;
}

const struct cfs_command cfs_command_put = {
    .name = "put",
    .usage = "IMAGE PATH [FILE]",
    .summary = "Save one file into an image, with no mount",
    .details = "Reads standard input without FILE. PATH may be a view. A FILE that ends in .mkt,\n"
               ".mar, .map or .wad is converted for the maps that have such a format.",
    .examples = "  cartfs put game.gba maps/04.bin new-map.bin\n"
                "  cartfs put game.gba maps/04.bin prologue.mar\n"
                "  echo Cellar | cartfs put GAMEMAPS.WL6 maps/00/name.txt",
    .required_arguments = 2,
    .optional_arguments = 1,
    .run_on = run,
};
