#include "cartfs/image/patch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cartfs/cli/output.h"
#include "cartfs/cli/patch_set.h"
#include "cartfs/cli/results.h"
#include "cartfs/cli/versions.h"
#include "cartfs/project/original.h"
#include "cartfs/project/overwrite.h"

struct options {
    char *base;
    char *format;
    gboolean with_header;
};

/* `input` may be NULL. */
static bool is_same_file(const char *out, const char *input)
{
    g_autofree char *target = realpath(out, NULL);
    g_autofree char *source = input ? realpath(input, NULL) : NULL;
    return target && g_strcmp0(target, source) == 0;
}

static bool check_apart(const char *out, const char *input, GError **error)
{
    return !is_same_file(out, input) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "%s: writing it would destroy an input; name another OUT", out);
}

static bool choose_format(const struct options *options, const char *out, bool is_set,
                          enum cfs_patch_format *format, GError **error)
{
    if (!options->format && !is_set) {
        bool is_known = cfs_patch_format_of_path(out, format, error);
        g_prefix_error(error, "%s: ", out);
        return is_known;
    }
    g_autofree char *extension = g_strconcat(".", options->format ? options->format : "bps", NULL);
    return cfs_patch_format_of_path(extension, format, NULL) ||
           cfs_fail(error, CFS_ERROR_UNSUPPORTED, "%s: no such patch format; use bps, ips or ups",
                    options->format);
}

static bool has_changed(const cfs_snapshot *base, const cfs_snapshot *now, size_t part)
{
    return now->image.names[part] &&
           !cfs_span_equal(base->image.parts[part], now->image.parts[part]);
}

static char *patch_name(const char *file, enum cfs_patch_format format)
{
    g_autofree char *extension = g_ascii_strdown(cfs_patch_format_name(format), -1);
    return g_strconcat(file, ".", extension, NULL);
}

/* Adds the patch for each file that differs, and the line that says what it is for. */
static bool make_patches(const cfs_snapshot *base, const cfs_snapshot *now,
                         enum cfs_patch_format format, cfs_changes *patches, GPtrArray *notes,
                         GError **error)
{
    const char *format_name = cfs_patch_format_name(format);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        struct cfs_span source = base->image.parts[part];
        const char *name = now->image.names[part];
        if (!has_changed(base, now, part)) {
            continue;
        }
        g_autoptr(GBytes) patch = cfs_patch_create(format, source, now->image.parts[part], error);
        if (!patch) {
            g_prefix_error(error, "%s: ", name);
            return false;
        }
        g_autofree char *path = patch_name(name, format);
        cfs_changes_set(patches, path, patch);
        g_ptr_array_add(notes, g_strdup_printf("%zu bytes of %s, for the plain image (no copier "
                                               "header) of %zu bytes with CRC32 %08X",
                                               g_bytes_get_size(patch), format_name, source.size,
                                               cfs_span_crc32(source)));
    }
    return patches->len > 0 ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "%s: it is the same as its base, so there is nothing to patch; name another "
                    "base with --base",
                    now->image.names[0]);
}

/* An earlier run may have left a patch for a file that no longer differs. It would still apply, and
 * give a set whose files do not belong together. */
static bool remove_outdated(const char *folder, const cfs_snapshot *base, const cfs_snapshot *now,
                            enum cfs_patch_format format, GError **error)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *file = now->image.names[part];
        if (!file || has_changed(base, now, part)) {
            continue;
        }
        g_autofree char *name = patch_name(file, format);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (unlink(path) == 0) {
            cfs_print_line("%s: removed, since %s needs no patch now", path, file);
        } else if (errno != ENOENT) {
            return cfs_fail_system(error, errno, "remove", path);
        }
    }
    return true;
}

static bool create(struct cfs_call *call, const struct options *options, GError **error)
{
    const char *out = call->arguments[2];
    cfs_call_share_profile(call, (char *[]){call->arguments[1], options->base, NULL});
    g_autoptr(cfs_project) project = cfs_call_open(call, call->arguments[1], error);
    if (!project) {
        return false;
    }
    const cfs_snapshot *now = cfs_project_snapshot(project);
    bool is_set = now->game->locate != NULL;
    enum cfs_patch_format format;
    bool is_apart = is_set || (check_apart(out, call->arguments[1], error) &&
                               check_apart(out, options->base, error));
    if (!is_apart || !choose_format(options, out, is_set, &format, error)) {
        return false;
    }
    g_autoptr(cfs_project) given =
        options->base ? cfs_open_version(project, cfs_call_request(call, options->base), error)
                      : NULL;
    g_autoptr(cfs_snapshot) original = options->base ? NULL : cfs_original_open(project, error);
    const cfs_snapshot *base = given ? cfs_project_snapshot(given) : original;
    g_autoptr(cfs_changes) patches = cfs_changes_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (!base || !make_patches(base, now, format, patches, notes, error)) {
        return false;
    }
    if (original && cfs_project_was_replaced(project)) {
        cfs_say("warning: %s: the kept original is of another ROM that had this name; if that is "
                "the wrong base, name one with --base",
                cfs_project_file(project, 0));
    }
    bool is_written =
        is_set ? cfs_write_folder(out, patches, error) &&
                     remove_outdated(out, base, now, format, error)
               : cfs_write_file("patch", out, cfs_changes_at(patches, 0)->content, error);
    if (!is_written) {
        return false;
    }
    for (guint i = 0; i < patches->len; i++) {
        g_autofree char *path =
            g_build_filename(out, is_set ? cfs_changes_at(patches, i)->path : NULL, NULL);
        cfs_print_line("%s: %s", path, (const char *)notes->pdata[i]);
    }
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (has_changed(base, now, part)) {
            cfs_say_what_to_ship(now, part);
        }
    }
    return true;
}

/* IPS cannot say whether its offsets count a copier header, so the user is told what was taken. */
static void warn_of_header(struct cfs_span patch, GBytes *file, const char *name)
{
    enum cfs_patch_format format;
    g_autoptr(GBytes) dump = NULL;
    g_autoptr(GBytes) image = NULL;
    if (!cfs_patch_format_of(patch, &format, NULL) || format != CFS_PATCH_IPS) {
        return;
    }
    g_autoptr(cfs_container) archive = cfs_container_unzip(file, &dump, NULL);
    g_autoptr(cfs_container) form =
        archive ? cfs_container_unwrap(dump, CFS_PLATFORM_DETECT, &image, NULL) : NULL;
    if (form && !g_bytes_equal(dump, image)) {
        cfs_say("warning: %s (%s): the patch was applied to the plain image inside; if it was made "
                "for the file as it is, use --with-header",
                name, cfs_container_describe(form));
    }
}

static bool write_patched(const struct cfs_call *call, GBytes *file, GBytes *patched,
                          GError **error)
{
    const char *in = call->arguments[2];
    const char *out = call->arguments[3];
    g_autoptr(cfs_changes) files = cfs_changes_new();
    cfs_changes_set(files, out, patched);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_overwrite_warn_of_moved(call->request, in, patched, outcome->warnings);
    const struct cfs_overwrite overwrite = {"patch", call->request, files,
                                            .expected = is_same_file(out, in) ? file : NULL};
    if (!cfs_overwrite(&overwrite, outcome, error)) {
        return false;
    }
    cfs_say_outcome(outcome, NULL);
    return true;
}

static bool apply(const struct cfs_call *call, const struct options *options, GError **error)
{
    const char *in = call->arguments[2];
    if (g_file_test(call->arguments[1], G_FILE_TEST_IS_DIR)) {
        return cfs_patch_set(call, call->arguments[1], in, call->arguments[3], error);
    }
    if (!check_apart(call->arguments[3], call->arguments[1], error)) {
        return false;
    }
    g_autoptr(GBytes) patch = cfs_file_read_stream(call->arguments[1], CFS_PATCH_LIMIT, error);
    g_autoptr(GBytes) file = patch ? cfs_file_read(in, CFS_IMAGE_LIMIT, NULL, error) : NULL;
    if (!file) {
        return false;
    }
    g_autoptr(GBytes) patched = cfs_patch_apply_to_file(
        cfs_span_of(patch), file, options->with_header ? CFS_IPS_BASE_FILE : CFS_IPS_BASE_IMAGE,
        error);
    if (!patched) {
        g_prefix_error(error, "%s on %s: ", call->arguments[1], in);
        return false;
    }
    if (!options->with_header) {
        warn_of_header(cfs_span_of(patch), file, in);
    }
    return write_patched(call, file, patched, error);
}

static enum cfs_exit dispatch(struct cfs_call *call, const struct options *options)
{
    bool creates = g_str_equal(call->arguments[0], "create") && call->count == 3;
    bool applies = g_str_equal(call->arguments[0], "apply") && call->count == 4;
    if (!creates && !applies) {
        return cfs_call_misused(call, "expects %s", call->command->usage);
    }
    if (creates ? options->with_header : options->base || options->format) {
        return cfs_call_misused(call,
                                "--base and --format go with create, --with-header with apply");
    }
    g_autoptr(GError) error = NULL;
    bool is_done = creates ? create(call, options, &error) : apply(call, options, &error);
    return is_done ? CFS_EXIT_OK : cfs_say_error(error);
}

static enum cfs_exit run(struct cfs_call *call)
{
    struct options options = {0};
    const GOptionEntry entries[] = {
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &options.base,
         "create: the image to patch from, not the kept original", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options.format,
         "create: bps, ips or ups, whatever OUT is called", "NAME"},
        {"with-header", 0, 0, G_OPTION_ARG_NONE, &options.with_header,
         "apply: an IPS patch's offsets count the copier header", NULL},
        G_OPTION_ENTRY_NULL,
    };
    enum cfs_exit status = cfs_call_parse(call, entries) ? dispatch(call, &options) : call->status;
    g_free(options.base);
    g_free(options.format);
    return status;
}

const struct cfs_command cfs_command_patch = {
    .name = "patch",
    .usage = "create IMAGE OUT | apply PATCH IN OUT",
    .summary = "Create or apply a BPS, IPS or UPS patch",
    .details =
        "`create` takes the format from OUT's extension. For a set of files, OUT is a folder\n"
        "that gets a patch for each changed file, and `apply` takes that folder as PATCH.\n"
        "`apply` works on any file; over an image it is a step that `cartfs undo` takes back.",
    .examples = "  cartfs patch create game.sfc hack.bps\n"
                "  cartfs patch create --format ips GAMEMAPS.WL6 patches\n"
                "  cartfs patch apply hack.bps clean.sfc hack.sfc",
    .required_arguments = 3,
    .optional_arguments = 1,
    .opens_image = true,
    .run = run,
};
