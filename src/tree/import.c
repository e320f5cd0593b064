/* Some files change what others mean: a size reshapes its planes, and a list decides which assets
 * exist or which of them a Tiled map shows. So when such a file differs, it is tried on a copy of
 * the image, and the folder is read again against that preview. */
#include "cartfs/tree/import.h"

#include <glib/gstdio.h>

#include "cartfs/project/transaction.h"
#include "cartfs/tree/outside.h"
#include "cartfs/tree/proposals.h"

struct import {
    const char *folder;
    const GPtrArray *names;
    cfs_listing *present;
    cfs_listing *preview; /* `present`, unless a file reshapes others */
    struct cfs_progress *progress;
};

static const cfs_catalog *catalog_of(const cfs_listing *listing)
{
    return cfs_listing_snapshot(listing)->catalog;
}

/* Unlike cfs_listing_parse, it takes a read-only file: the save refuses that only if it differs. */
static bool parse(const cfs_listing *listing, const struct cfs_entry *entry, GBytes *content,
                  cfs_changes *changes, GError **error)
{
    if (entry->asset && entry->asset->kind->shape.type == CFS_SHAPE_TEXT) {
        /* Its text view has the same name, and reads either. */
        return cfs_view_text.parse(cfs_listing_snapshot(listing), entry->path, cfs_span_of(content),
                                   changes, error);
    }
    if (!entry->view) {
        cfs_changes_set(changes, entry->path, content);
        return true;
    }
    g_autofree char *root = cfs_outside_path(entry->view, "");
    return entry->view->parse(cfs_listing_snapshot(listing), entry->path + strlen(root),
                              cfs_span_of(content), changes, error);
}

static bool read_file(const cfs_listing *listing, const struct cfs_entry *entry, const char *file,
                      cfs_proposals *proposals, GError **error)
{
    g_autoptr(GBytes) content = cfs_file_read(file, CFS_VIEW_LIMIT, NULL, error);
    if (!content) {
        return false;
    }
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    if (!parse(listing, entry, content, changes, error)) {
        g_prefix_error(error, "%s: ", file);
        return false;
    }
    return cfs_proposals_add(proposals, catalog_of(listing), file, entry->view != NULL, changes,
                             error);
}

/* A file whose asset goes away, or becomes a symlink, still means what it does now. */
static cfs_listing *listing_for(const struct import *import, const char *name)
{
    const struct cfs_entry *now = cfs_outside_find(import->present, name);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (!now || !g_str_has_suffix(now->path, lower)) {
        return import->preview;
    }
    const struct cfs_entry *later = cfs_listing_find(import->preview, now->path);
    return later && later->type == CFS_ENTRY_FILE ? import->preview : import->present;
}

static bool looks_importable(const char *name)
{
    return g_regex_match_simple("\\.(bin|txt|tmx|gpl|png)$", name, G_REGEX_CASELESS | G_REGEX_RAW,
                                0);
}

static bool was_misread(const cfs_listing *listing, const char *name, const char *file)
{
    const cfs_snapshot *snapshot = cfs_listing_snapshot(listing);
    GStatBuf status;
    return snapshot->game->was_misread && g_stat(file, &status) == 0 &&
           snapshot->game->was_misread(&snapshot->image, snapshot->catalog, name,
                                       (size_t)status.st_size);
}

static void read_name(const struct import *import, const char *name, cfs_proposals *proposals,
                      cfs_outcome *found)
{
    g_autofree char *file = g_build_filename(import->folder, name, NULL);
    cfs_listing *listing = listing_for(import, name);
    const struct cfs_entry *entry = cfs_outside_find(listing, name);
    GError *failure = NULL;
    if (was_misread(listing, name, file)) {
        cfs_notes_add(found->warnings, file,
                      "skipped, as an earlier release extracted it from misread data; delete it");
    } else if (entry && entry->type == CFS_ENTRY_FILE) {
        read_file(listing, entry, file, proposals, &failure);
    } else if (cfs_outside_is_asset_shaped(listing, name)) {
        cfs_error_set(&failure, CFS_ERROR_NOT_FOUND,
                      "%s: the image has no such asset, and an import adds none; "
                      "`cartfs ls` lists them",
                      file);
    } else if (looks_importable(name)) {
        cfs_notes_add(found->warnings, file, "skipped, as no asset has such a name");
    }
    if (failure) {
        cfs_notes_add_error(found->failures, NULL, failure);
    }
}

/* `found` gets this reading's warnings and failures, and no others. */
static cfs_proposals *read_folder(const struct import *import, cfs_outcome *found)
{
    cfs_proposals *proposals = cfs_proposals_new();
    cfs_outcome_reset(found);
    for (guint i = 0; i < import->names->len; i++) {
        read_name(import, import->names->pdata[i], proposals, found);
        if (import->progress) {
            import->progress->tell(import->progress, i + 1, import->names->len);
        }
    }
    return proposals;
}

static bool holds(const struct cfs_asset *asset, const struct cfs_proposal *proposal)
{
    return asset && asset->content && g_bytes_equal(asset->content, proposal->content);
}

/* The image once the files that reshape others are in. NULL if none differs or one is refused. */
static cfs_listing *make_preview(const cfs_project *project, const cfs_proposals *proposals)
{
    cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    for (guint i = 0; i < proposals->all->len; i++) {
        const struct cfs_proposal *proposal = proposals->all->pdata[i];
        const struct cfs_asset *asset = cfs_catalog_find(snapshot->catalog, proposal->path);
        if (asset->links && !holds(asset, proposal)) {
            cfs_changes_set(changes, proposal->path, proposal->content);
        }
    }
    if (changes->len == 0) {
        return NULL;
    }
    g_autoptr(cfs_space) space = cfs_project_space(project);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    struct cfs_plan plan = {.changes = changes, .alloc_map = space->alloc_map};
    g_autoptr(cfs_result) result = cfs_transaction_run(snapshot, &plan, outcome, NULL);
    return result ? cfs_listing_new(result->snapshot) : NULL;
}

/* What differs from the image, or would once it is reshaped. */
static cfs_changes *changes_of(const struct import *import, const cfs_proposals *proposals)
{
    cfs_changes *changes = cfs_changes_new();
    for (guint i = 0; i < proposals->all->len; i++) {
        const struct cfs_proposal *proposal = proposals->all->pdata[i];
        const struct cfs_asset *now = cfs_catalog_find(catalog_of(import->present), proposal->path);
        const struct cfs_asset *later =
            cfs_catalog_find(catalog_of(import->preview), proposal->path);
        if (!holds(now, proposal) || (later && !holds(later, proposal))) {
            cfs_changes_set(changes, proposal->path, proposal->content);
        }
    }
    return changes;
}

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

bool cfs_import(cfs_project *project, const char *folder, struct cfs_save_options options,
                cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_listing) present = cfs_listing_new(cfs_project_snapshot(project));
    g_autoptr(cfs_outcome) listed = cfs_outcome_new();
    g_autoptr(GPtrArray) names = cfs_outside_list(present, folder, listed->failures);
    struct import import = {folder, names, present, present, options.progress};
    g_autoptr(cfs_proposals) proposals = read_folder(&import, outcome);
    g_autoptr(cfs_listing) preview = make_preview(project, proposals);
    if (preview) {
        import.preview = preview;
        cfs_proposals_free(proposals);
        proposals = read_folder(&import, outcome);
    }
    cfs_notes_extend(outcome->failures, listed->failures);
    if (proposals->all->len == 0 && outcome->failures->len == 0) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND,
                        "%s: no file in it has the name of one of this image's assets; name a "
                        "folder as `cartfs extract` writes it, in the raw, text, tiled or art view",
                        folder);
    }
    g_autoptr(cfs_changes) changes = changes_of(&import, proposals);
    save(project, changes, proposals, options, outcome);
    return cfs_notes_check(outcome->failures, error);
}
