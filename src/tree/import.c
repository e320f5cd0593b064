#include "cartfs/tree/import.h"

#include "cartfs/convert/convert.h"
#include "cartfs/tree/incoming.h"
#include "cartfs/tree/outside.h"
#include "cartfs/tree/slots.h"

/* A save's failure has an asset's path, but the user needs the file's. */
static void blame_file(const cfs_proposals *proposals, struct cfs_note *failure)
{
    const struct cfs_proposal *proposal =
        failure->path ? cfs_proposals_find(proposals, failure->path) : NULL;
    if (proposal) {
        g_free(failure->path);
        failure->path = g_strdup(proposal->file);
    }
}

/* With bad files in `found`, the rest are only tried, so that their faults are listed too. */
static void save(cfs_project *project, const cfs_changes *changes, const cfs_proposals *proposals,
                 struct cfs_save_options options, cfs_outcome *found)
{
    options.dry_run = options.dry_run || found->failures->len > 0;
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    if (!cfs_project_save(project, changes, options, outcome, &error) &&
        outcome->failures->len == 0) {
        cfs_notes_add_error(found->failures, NULL, g_steal_pointer(&error));
    }
    for (guint i = 0; i < outcome->failures->len; i++) {
        blame_file(proposals, outcome->failures->pdata[i]);
    }
    cfs_notes_extend(found->failures, outcome->failures);
    cfs_notes_extend(found->warnings, outcome->warnings);
    if (found->failures->len == 0) {
        g_array_unref(found->saved);
        found->saved = g_array_ref(outcome->saved);
    }
}

bool cfs_import(cfs_project *project, const char *folder, bool deletes,
                struct cfs_save_options options, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    g_autoptr(cfs_notes) unlisted = cfs_notes_new();
    g_autoptr(GPtrArray) names = cfs_outside_list(listing, folder, unlisted);
    g_autoptr(cfs_incoming_files) files = cfs_incoming_files_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *file = g_build_filename(folder, names->pdata[i], NULL);
        cfs_incoming_files_add(files, names->pdata[i], file, NULL);
    }
    struct cfs_incoming incoming = {
        .files = files, .deletes = deletes && unlisted->len == 0, .progress = options.progress};
    g_autoptr(cfs_proposals) proposals = NULL;
    g_autoptr(cfs_changes) changes = cfs_incoming_read(project, incoming, &proposals, outcome);
    cfs_notes_extend(outcome->failures, unlisted);
    if (proposals->all->len == 0 && outcome->failures->len == 0) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND,
                        "%s: no file in it has the name of one of this image's assets; name a "
                        "folder as `cartfs extract` writes it, in the raw, text, tiled or art view",
                        folder);
    }
    save(project, changes, proposals, options, outcome);
    return cfs_notes_check(outcome->failures, error);
}

/* The folder in which a view may show the level. */
static char *folder_of(const char *level)
{
    return g_strndup(level, strcspn(level, "."));
}

static bool list_folder(const char *level, const char *folder, cfs_incoming_files *files,
                        GError **error)
{
    g_autoptr(cfs_notes) failures = cfs_notes_new();
    g_autoptr(GPtrArray) names = cfs_outside_list(NULL, folder, failures);
    g_autofree char *inside = folder_of(level);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = g_build_filename(inside, names->pdata[i], NULL);
        g_autofree char *file = g_build_filename(folder, names->pdata[i], NULL);
        cfs_incoming_files_add(files, name, file, NULL);
    }
    return cfs_notes_check(failures, error);
}

/* The name of the file with this extension in which some view shows a level's whole folder, as
 * map.tmx does. NULL if there is none. */
static char *name_of_whole(cfs_listing *listing, const char *level, const char *extension)
{
    g_autofree char *inside = folder_of(level);
    for (const struct cfs_view *const *view = cfs_views; *view; view++) {
        g_autofree char *path = cfs_outside_path(*view, inside);
        const struct cfs_entry *folder = cfs_listing_find(listing, path);
        const GPtrArray *children =
            folder && folder->children ? cfs_listing_children(listing, folder) : NULL;
        g_autoptr(GPtrArray) writable = g_ptr_array_new();
        for (guint i = 0; children && i < children->len; i++) {
            const struct cfs_entry *child = children->pdata[i];
            if (child->writable) {
                g_ptr_array_add(writable, (gpointer)child->path);
            }
        }
        if (writable->len == 1 && g_str_has_suffix(writable->pdata[0], extension)) {
            return g_strdup(cfs_listing_path_in_view(writable->pdata[0]));
        }
    }
    return NULL;
}

/* The file's extension chooses its view or its converter. With none that either has, it is the
 * level's own file. */
static bool list_file(const cfs_project *project, const char *level, const char *file,
                      cfs_incoming_files *files, GError **error)
{
    g_autoptr(GBytes) content = cfs_file_read_stream(file, CFS_VIEW_LIMIT, error);
    g_autoptr(cfs_listing) blank = content ? cfs_slots_preview_blank(project, level, error) : NULL;
    if (!blank) {
        return false;
    }
    g_autofree char *lower = g_ascii_strdown(file, -1);
    g_autofree char *base = g_path_get_basename(lower);
    const char *dot = strchr(base, '.');
    g_autofree char *name = NULL;
    for (; dot && !name; dot = strchr(dot + 1, '.')) {
        name = g_strdup_printf("%.*s%s", (int)strcspn(level, "."), level, dot);
        if (!cfs_outside_find(blank, name)) {
            g_free(name);
            name = name_of_whole(blank, level, dot);
        }
    }
    if (!name && cfs_convert_takes(cfs_listing_snapshot(blank), level, file)) {
        name = g_strdup_printf("%.*s%s", (int)strcspn(level, "."), level, strrchr(base, '.'));
    }
    cfs_incoming_files_add(files, name ? name : level, file, content);
    return true;
}

bool cfs_import_level(cfs_project *project, const char *path, const char *from,
                      struct cfs_convert_options options, cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_changes) levels = cfs_changes_new();
    cfs_changes_add_level(levels, CFS_CHANGE_ADD, path, NULL);
    if (!from) {
        return cfs_convert_check_unused(options, error) &&
               cfs_project_save(project, levels, (struct cfs_save_options){0}, outcome, error);
    }
    g_autoptr(cfs_incoming_files) files = cfs_incoming_files_new();
    if (g_file_test(from, G_FILE_TEST_IS_DIR) ? !list_folder(path, from, files, error)
                                              : !list_file(project, path, from, files, error)) {
        return false;
    }
    g_autoptr(cfs_proposals) proposals = NULL;
    g_autoptr(cfs_changes) changes = cfs_incoming_read(
        project, (struct cfs_incoming){.files = files, .levels = levels, .options = options},
        &proposals, outcome);
    if (outcome->failures->len == 0 && proposals->all->len == 0) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND,
                        "%s: holds nothing that %s can be made of; name a level's file or folder "
                        "as `cartfs extract` writes it, in the raw, text, tiled or art view",
                        from, path);
    }
    if (outcome->failures->len == 0) {
        save(project, changes, proposals, (struct cfs_save_options){0}, outcome);
    }
    return cfs_notes_check(outcome->failures, error);
}
