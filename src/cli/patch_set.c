#include "cartfs/cli/patch_set.h"

#include <errno.h>

#include "cartfs/cli/output.h"
#include "cartfs/cli/results.h"
#include "cartfs/image/patch.h"
#include "cartfs/project/overwrite.h"
#include "cartfs/project/transaction.h"

/* The set's files by name, in the order in which they must be written. */
static cfs_changes *files_of(const cfs_snapshot *set)
{
    cfs_changes *files = cfs_changes_new();
    for (size_t turn = 0; turn < CFS_PART_COUNT; turn++) {
        size_t part = cfs_part_in_turn(turn);
        if (set->parts[part]) {
            cfs_changes_set(files, set->image.names[part], set->parts[part]);
        }
    }
    return files;
}

/* DOS file names come in either letter case. */
static const struct cfs_change *find_file(const cfs_changes *files, const char *name)
{
    for (guint i = 0; i < files->len; i++) {
        if (g_ascii_strcasecmp(cfs_changes_at(files, i)->path, name) == 0) {
            return cfs_changes_at(files, i);
        }
    }
    return NULL;
}

/* Whether `cartfs expand` would give the set a file of that name. */
static bool is_made_by_expand(const cfs_snapshot *set, const char *name)
{
    g_autoptr(cfs_changes) files = cfs_changes_new();
    g_autoptr(cfs_notes) warnings = cfs_notes_new();
    if (set->game->expand_beside) {
        set->game->expand_beside(&set->image, set->catalog, files, warnings, NULL);
    }
    for (guint i = 0; i < files->len; i++) {
        if (g_ascii_strcasecmp(basename(cfs_changes_at(files, i)->path), name) == 0) {
            return true;
        }
    }
    return false;
}

/* Adds the patched file to `patched`. */
static bool apply_one(const char *path, const cfs_snapshot *set, const cfs_changes *files,
                      cfs_changes *patched, GError **error)
{
    g_autofree char *name = g_path_get_basename(path);
    *strrchr(name, '.') = '\0';
    const struct cfs_change *file = find_file(files, name);
    if (!file) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND, "%s: the set has no file %s; %s", path, name,
                        is_made_by_expand(set, name)
                            ? "run `cartfs expand` on it first, which writes that"
                            : "check that the patches are for this game");
    }
    if (find_file(patched, name)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s: the folder has another patch for %s too; keep one", path, name);
    }
    g_autoptr(GBytes) patch = cfs_file_read(path, CFS_PATCH_LIMIT, NULL, error);
    g_autoptr(GBytes) result =
        patch ? cfs_patch_apply(cfs_span_of(patch), cfs_span_of(file->content), error) : NULL;
    if (result) {
        cfs_changes_set(patched, file->path, result);
    } else if (patch) {
        g_prefix_error(error, "%s on %s: ", path, file->path);
    }
    return result != NULL;
}

/* Passes over whatever is not named as a patch, such as a readme. */
static bool apply_all(const char *folder, const cfs_snapshot *set, const cfs_changes *files,
                      cfs_changes *patched, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries) {
        return cfs_fail_system(error, errno, "open", folder);
    }
    for (const char *name = g_dir_read_name(entries); name; name = g_dir_read_name(entries)) {
        enum cfs_patch_format format;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && cfs_patch_format_of_path(name, &format, NULL) &&
            !apply_one(path, set, files, patched, error)) {
            return false;
        }
    }
    return patched->len > 0 ||
           cfs_fail(error, CFS_ERROR_NOT_FOUND,
                    "%s: it holds no .bps, .ips or .ups file; name a folder that does", folder);
}

void cfs_say_what_to_ship(const cfs_snapshot *set, size_t part)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    if (set->game->warn_of_shipping) {
        set->game->warn_of_shipping(&set->image, set->catalog, part, outcome->warnings);
    }
    cfs_say_outcome(outcome, NULL);
}

/* The part of the set that is the file at `path`; CFS_PART_COUNT if none is. */
static size_t part_at(const cfs_project *set, const char *path)
{
    size_t part = 0;
    while (part < CFS_PART_COUNT &&
           !(cfs_project_file(set, part) &&
             cfs_stamp_equal(cfs_file_stamp(cfs_project_file(set, part)), cfs_file_stamp(path)))) {
        part++;
    }
    return part;
}

bool cfs_patch_set(const struct cfs_call *call, const char *folder, const char *in, const char *out,
                   GError **error)
{
    g_autoptr(cfs_project) set = cfs_call_open(call, in, error);
    if (!set) {
        return false;
    }
    const cfs_snapshot *snapshot = cfs_project_snapshot(set);
    if (!snapshot->game->locate) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s: a folder of patches is for a map set; name one patch", folder);
    }
    g_autofree char *data = g_build_filename(out, snapshot->image.names[0], NULL);
    bool is_in_place = part_at(set, out) < CFS_PART_COUNT || part_at(set, data) == 0;
    if (!is_in_place && g_file_test(out, G_FILE_TEST_IS_REGULAR)) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s is a file, but a set of files needs a folder",
                        out);
    }
    g_autoptr(cfs_changes) files = files_of(snapshot);
    g_autoptr(cfs_changes) patched = cfs_changes_new();
    if (!apply_all(folder, snapshot, files, patched, error)) {
        return false;
    }

    bool is_new = !is_in_place && !g_file_test(data, G_FILE_TEST_EXISTS);
    g_autoptr(cfs_changes) results = cfs_changes_new();
    for (size_t turn = 0; turn < CFS_PART_COUNT; turn++) {
        size_t part = cfs_part_in_turn(turn);
        const char *name = snapshot->image.names[part];
        if (snapshot->parts[part]) {
            const struct cfs_change *result = find_file(patched, name);
            g_autofree char *path = is_in_place ? g_strdup(cfs_project_file(set, part))
                                                : g_build_filename(is_new ? "" : out, name, NULL);
            cfs_changes_set(results, path, result ? result->content : snapshot->parts[part]);
        }
    }
    /* --head and --dict name files of IN. */
    const struct cfs_request options =
        is_in_place ? call->request : (struct cfs_request){.game = call->request.game};
    const struct cfs_overwrite overwrite = {"patch", options, results,
                                            .expected = is_in_place ? snapshot->parts[0] : NULL};
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    if (is_new ? !cfs_write_folder(out, results, error)
               : !cfs_overwrite(&overwrite, outcome, error)) {
        return false;
    }
    cfs_say_outcome(outcome, NULL);
    for (size_t part = 0; !is_in_place && part < CFS_PART_COUNT; part++) {
        if (snapshot->parts[part] && find_file(patched, snapshot->image.names[part])) {
            cfs_say_what_to_ship(snapshot, part);
        }
    }
    return true;
}
