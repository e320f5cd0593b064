/* Some files change what others mean: a size reshapes its planes, and a list decides which assets
 * exist or which of them a Tiled map shows. And a view can only be read for a level that exists. So
 * the new levels, blank, and the files that reshape others are tried on a copy of the image, and
 * all files are read again against that preview. */
#include "cartfs/tree/incoming.h"

#include <glib/gstdio.h>

#include "cartfs/convert/convert.h"
#include "cartfs/tree/omitted.h"
#include "cartfs/tree/outside.h"
#include "cartfs/tree/slots.h"

typedef struct {
    const cfs_project *project;
    struct cfs_incoming incoming;
    cfs_changes *levels;   /* the caller's, and then those that the files call for */
    GHashTable *unaddable; /* why, as a GError, by level */
    cfs_listing *base;     /* the image after `levels` */
    cfs_listing *preview;  /* and after the files that reshape others; NULL if none differs */
    bool has_removals;     /* `levels` has those of a reading that `deletes` */
} reading;

static void clear_reading(reading *read)
{
    g_ptr_array_unref(read->levels);
    g_hash_table_unref(read->unaddable);
    g_clear_pointer(&read->base, cfs_listing_free);
    g_clear_pointer(&read->preview, cfs_listing_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(reading, clear_reading)

static void free_file(gpointer data)
{
    struct cfs_incoming_file *file = data;
    g_bytes_unref(file->content);
    g_free(file->file);
    g_free(file->name);
    g_free(file);
}

cfs_incoming_files *cfs_incoming_files_new(void)
{
    return g_ptr_array_new_with_free_func(free_file);
}

const struct cfs_incoming_file *cfs_incoming_files_find(const cfs_incoming_files *files,
                                                        const char *name)
{
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_incoming_file *file = files->pdata[i];
        if (g_str_equal(file->name, name)) {
            return file;
        }
    }
    return NULL;
}

void cfs_incoming_files_add(cfs_incoming_files *files, const char *name, const char *file,
                            GBytes *content)
{
    struct cfs_incoming_file added = {g_strdup(name), g_strdup(file),
                                      content ? g_bytes_ref(content) : NULL};
    if (content) {
        g_ptr_array_remove(files, (gpointer)cfs_incoming_files_find(files, name));
    }
    g_ptr_array_add(files, g_memdup2(&added, sizeof added));
}

static const cfs_catalog *catalog_of(const cfs_listing *listing)
{
    return cfs_listing_snapshot(listing)->catalog;
}

static cfs_listing *latest(const reading *read)
{
    return read->preview ? read->preview : read->base;
}

static bool is_text_already(const struct cfs_entry *entry)
{
    return entry->asset && entry->asset->kind->shape.type == CFS_SHAPE_TEXT;
}

/* Unlike cfs_listing_parse, it takes a read-only file: the save refuses that only if it differs. */
static bool parse(const cfs_listing *listing, const struct cfs_entry *entry, GBytes *content,
                  cfs_changes *changes, GError **error)
{
    if (is_text_already(entry)) {
        /* Its text view has the same name, and reads either. */
        return cfs_view_text.parse(cfs_listing_snapshot(listing), entry->path, cfs_span_of(content),
                                   changes, error);
    }
    if (!entry->view) {
        cfs_changes_set(changes, entry->path, content);
        return true;
    }
    return entry->view->parse(cfs_listing_snapshot(listing), cfs_listing_path_in_view(entry->path),
                              cfs_span_of(content), changes, error);
}

/* What a file stands for: one of the listing's, or else a path for which it is converted. */
struct meaning {
    cfs_listing *listing;
    const struct cfs_entry *entry;
    const char *converted;
};

static GBytes *content_of(const struct cfs_incoming_file *file, GError **error)
{
    return file->content ? g_bytes_ref(file->content)
                         : cfs_file_read(file->file, CFS_VIEW_LIMIT, NULL, error);
}

/* A converter may go by more of a file's own name than its extension. */
static bool read_changes(const reading *read, struct meaning meaning,
                         const struct cfs_incoming_file *file, cfs_changes *changes, GError **error)
{
    g_autoptr(GBytes) content = content_of(file, error);
    if (!content) {
        return false;
    }
    struct cfs_foreign_file foreign = {file->file, cfs_span_of(content), read->incoming.options};
    bool is_read = meaning.converted
                       ? cfs_convert(cfs_listing_snapshot(meaning.listing), meaning.converted,
                                     foreign, changes, error)
                       : cfs_convert_check_unused(foreign.options, error) &&
                             parse(meaning.listing, meaning.entry, content, changes, error);
    if (!is_read) {
        g_prefix_error(error, "%s: ", file->file);
    }
    return is_read;
}

static void read_file(const reading *read, struct meaning meaning,
                      const struct cfs_incoming_file *file, cfs_proposals *proposals,
                      cfs_outcome *found)
{
    /* A view that needs a free slot must not pick one that an earlier file took. */
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_slots_copy_changes(changes, proposals->levels);
    GError *failure = NULL;
    if (!read_changes(read, meaning, file, changes, &failure)) {
        cfs_notes_add_error(found->failures, NULL, failure);
        return;
    }
    g_ptr_array_remove_range(changes, 0, proposals->levels->len);
    const struct cfs_entry *entry = meaning.entry;
    if (entry && !is_text_already(entry) &&
        !g_ptr_array_find(proposals->views, entry->view, NULL)) {
        g_ptr_array_add(proposals->views, (gpointer)entry->view);
    }
    if (!cfs_proposals_add(proposals, catalog_of(meaning.listing), file->file,
                           !entry || entry->view, changes, &failure)) {
        cfs_notes_add_error(found->failures, NULL, failure);
    }
    cfs_changes_note_warnings(changes, found->warnings);
}

/* A file whose asset goes away, or becomes a symlink, still means what it does now. */
static cfs_listing *listing_for(const reading *read, const char *name)
{
    const struct cfs_entry *now = cfs_outside_find(read->base, name);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (!now || !g_str_has_suffix(now->path, lower)) {
        return latest(read);
    }
    const struct cfs_entry *later = cfs_listing_find(latest(read), now->path);
    return later && later->type == CFS_ENTRY_FILE ? latest(read) : read->base;
}

static bool looks_importable(const reading *read, const char *name)
{
    return g_regex_match_simple("\\.(bin|txt)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
           cfs_convert_knows(cfs_listing_snapshot(read->base), name);
}

static bool was_misread(const cfs_listing *listing, const struct cfs_incoming_file *file)
{
    const cfs_snapshot *snapshot = cfs_listing_snapshot(listing);
    GStatBuf status;
    return snapshot->game->was_misread && !file->content && g_stat(file->file, &status) == 0 &&
           snapshot->game->was_misread(&snapshot->image, snapshot->catalog, file->name,
                                       (size_t)status.st_size);
}

static void explain_unknown(const reading *read, const struct cfs_incoming_file *file,
                            const char *namesake, cfs_outcome *found)
{
    g_autofree char *level = cfs_slot_lacked(latest(read), file->name);
    const GError *why_not = level ? g_hash_table_lookup(read->unaddable, level) : NULL;
    bool is_shaped = cfs_outside_is_asset_shaped(latest(read), file->name);
    if (why_not && (is_shaped || looks_importable(read, file->name))) {
        cfs_notes_add_error(found->failures, file->file, g_error_copy(why_not));
    } else if (is_shaped) {
        cfs_notes_add_error(found->failures, file->file,
                            g_error_new(CFS_ERROR, CFS_ERROR_NOT_FOUND,
                                        "the image has no such asset, and no slot for one; "
                                        "`cartfs ls` lists them"));
    } else if (namesake && g_str_has_suffix(namesake, ".bin")) {
        cfs_notes_add(found->warnings, file->file, "skipped, as no such file is converted for %s",
                      namesake);
    } else if (looks_importable(read, file->name)) {
        cfs_notes_add(found->warnings, file->file, "skipped, as no asset has such a name");
    }
}

/* A picture in a folder may be one that `cartfs extract` wrote before the asset was edited, so it
 * is never imported. One that could be converted gets a warning, unless it shows the image. */
static void pass_over_picture(const reading *read, const struct cfs_incoming_file *file,
                              const char *converted, cfs_outcome *found)
{
    const cfs_snapshot *snapshot = cfs_listing_snapshot(read->base);
    if (!converted || !cfs_catalog_find(catalog_of(latest(read)), converted)) {
        return;
    }
    g_autoptr(GBytes) content = content_of(file, NULL);
    g_autoptr(GBytes) picture = cfs_view_png.render(snapshot, file->name, NULL);
    if (!content || !picture || !g_bytes_equal(content, picture)) {
        cfs_notes_add(found->warnings, file->file,
                      "skipped, as an import takes no picture but a .tiles.png; `cartfs put` "
                      "converts it for %s",
                      converted);
    }
}

static void read_name(const reading *read, const struct cfs_incoming_file *file,
                      cfs_proposals *proposals, cfs_outcome *found)
{
    bool is_picture = cfs_outside_is_picture(file->name);
    cfs_listing *listing = listing_for(read, file->name);
    const struct cfs_entry *entry = is_picture ? NULL : cfs_outside_find(listing, file->name);
    g_autofree char *namesake = entry ? NULL : cfs_outside_namesake(listing, file->name);
    const char *converted =
        namesake && cfs_convert_takes(cfs_listing_snapshot(listing), namesake, file->file)
            ? namesake
            : NULL;
    if (is_picture && !(converted && file->content)) {
        pass_over_picture(read, file, converted, found);
    } else if (was_misread(listing, file)) {
        cfs_notes_add(found->warnings, file->file,
                      "skipped, as an earlier release extracted it from misread data; delete it");
    } else if (converted || (entry && entry->type == CFS_ENTRY_FILE)) {
        read_file(read, (struct meaning){listing, entry, converted}, file, proposals, found);
    } else {
        explain_unknown(read, file, namesake, found);
    }
}

/* `found` gets this reading's warnings and failures, and no others. */
static cfs_proposals *read_files(const reading *read, cfs_outcome *found)
{
    const struct cfs_incoming *incoming = &read->incoming;
    cfs_proposals *proposals = cfs_proposals_new();
    cfs_outcome_reset(found);
    for (guint i = 0; i < incoming->files->len; i++) {
        read_name(read, incoming->files->pdata[i], proposals, found);
        if (incoming->progress) {
            incoming->progress->tell(incoming->progress, i + 1, incoming->files->len);
        }
    }
    return proposals;
}

static bool holds(const cfs_catalog *catalog, const struct cfs_proposal *proposal)
{
    return cfs_asset_holds(cfs_catalog_find(catalog, proposal->path), proposal->content);
}

/* The image once the files that reshape others are in. NULL if none differs or one is refused. A
 * file that itself adds a level stays out, or reading it again would no longer add that level. */
static cfs_listing *make_preview(const reading *read, const cfs_proposals *proposals)
{
    const cfs_catalog *catalog = catalog_of(read->base);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    for (guint i = 0; i < proposals->all->len; i++) {
        const struct cfs_proposal *proposal = proposals->all->pdata[i];
        const struct cfs_asset *asset = cfs_catalog_find(catalog, proposal->path);
        if (asset && asset->links && !proposal->adds_a_level && !holds(catalog, proposal)) {
            cfs_changes_set(changes, proposal->path, proposal->content);
        }
    }
    if (changes->len == 0) {
        return NULL;
    }
    cfs_slots_copy_changes(changes, read->levels);
    return cfs_slots_preview(read->project, changes, NULL);
}

static cfs_proposals *read_with_preview(reading *read, cfs_outcome *found)
{
    g_clear_pointer(&read->preview, cfs_listing_free);
    g_autoptr(cfs_proposals) first = read_files(read, found);
    read->preview = make_preview(read, first);
    return read->preview ? read_files(read, found) : g_steal_pointer(&first);
}

static bool rebase(reading *read, GError **error)
{
    cfs_listing *base = cfs_slots_preview(read->project, read->levels, error);
    if (base) {
        g_clear_pointer(&read->base, cfs_listing_free);
        read->base = base;
    }
    return base != NULL;
}

/* Adds the levels from `first` on to the base. All are tried at once, and only after a failure one
 * by one, to set aside those that the game refuses. */
static void add_to_base(reading *read, guint first)
{
    if (rebase(read, NULL)) {
        return;
    }
    g_autoptr(cfs_changes) wanted = cfs_changes_new();
    cfs_slots_copy_changes(wanted, read->levels);
    g_ptr_array_set_size(read->levels, (gint)first);
    for (guint i = first; i < wanted->len; i++) {
        const char *level = cfs_changes_at(wanted, i)->path;
        cfs_changes_add_level(read->levels, CFS_CHANGE_ADD, level, NULL);
        GError *failure = NULL;
        if (!rebase(read, &failure)) {
            g_ptr_array_set_size(read->levels, (gint)read->levels->len - 1);
            g_hash_table_insert(read->unaddable, g_strdup(level), failure);
        }
    }
}

static bool was_tried(const reading *read, const char *level)
{
    for (guint i = 0; i < read->levels->len; i++) {
        const struct cfs_change *change = cfs_changes_at(read->levels, i);
        if (change->type == CFS_CHANGE_ADD && g_str_equal(change->path, level)) {
            return true;
        }
    }
    return g_hash_table_contains(read->unaddable, level);
}

/* False if the files call for no level that has not been tried. */
static bool add_lacked_levels(reading *read)
{
    guint first = read->levels->len;
    for (guint i = 0; i < read->incoming.files->len; i++) {
        const struct cfs_incoming_file *file = read->incoming.files->pdata[i];
        cfs_listing *listing = listing_for(read, file->name);
        g_autofree char *level = cfs_outside_find(listing, file->name) || was_misread(listing, file)
                                     ? NULL
                                     : cfs_slot_lacked(listing, file->name);
        if (level && !was_tried(read, level)) {
            cfs_changes_add_level(read->levels, CFS_CHANGE_ADD, level, NULL);
        }
    }
    if (read->levels->len == first) {
        return false;
    }
    add_to_base(read, first);
    return true;
}

static void append_removals(const reading *read, const cfs_proposals *proposals,
                            cfs_changes *changes)
{
    g_autoptr(cfs_listing) image = cfs_listing_new(cfs_project_snapshot(read->project));
    cfs_omitted_remove(image, proposals, changes);
}

/* A level that could not be added may want the slot of one that the files leave out, as a Fire
 * Emblem map may want a palette's. True if it is now worth trying again. */
static bool make_way(reading *read, const cfs_proposals *proposals)
{
    if (!read->incoming.deletes || read->has_removals || g_hash_table_size(read->unaddable) == 0) {
        return false;
    }
    guint first = read->levels->len;
    append_removals(read, proposals, read->levels);
    read->has_removals = read->levels->len > first && rebase(read, NULL);
    if (read->has_removals) {
        g_hash_table_remove_all(read->unaddable);
    } else {
        g_ptr_array_set_size(read->levels, (gint)first);
    }
    return read->has_removals;
}

static bool speaks_of(const cfs_proposals *proposals, const char *level)
{
    for (guint i = 0; i < proposals->all->len; i++) {
        const struct cfs_proposal *proposal = proposals->all->pdata[i];
        if (cfs_level_holds(level, proposal->path)) {
            return true;
        }
    }
    return false;
}

/* A stray file such as maps/10/notes.md adds nothing. And a folder that is being added takes its
 * files from the batch, so those need no addition of their own. */
static void append_additions(const reading *read, const cfs_proposals *proposals,
                             cfs_changes *changes)
{
    guint given = read->incoming.levels ? read->incoming.levels->len : 0;
    for (guint i = 0; i < read->levels->len; i++) {
        const struct cfs_change *change = cfs_changes_at(read->levels, i);
        if (i < given || (change->type == CFS_CHANGE_ADD && speaks_of(proposals, change->path) &&
                          !cfs_changes_adds(changes, change->path))) {
            cfs_changes_add_level(changes, change->type, change->path, change->from);
        }
    }
    cfs_slots_copy_changes(changes, proposals->levels);
}

/* What is new, differs from the image, or would once that is reshaped. */
static void append_sets(const reading *read, const cfs_proposals *proposals, cfs_changes *changes)
{
    const cfs_catalog *now = cfs_project_snapshot(read->project)->catalog;
    const cfs_catalog *later = catalog_of(latest(read));
    for (guint i = 0; i < proposals->all->len; i++) {
        const struct cfs_proposal *proposal = proposals->all->pdata[i];
        if (!holds(now, proposal) || cfs_changes_adds(read->levels, proposal->path) ||
            (cfs_catalog_find(later, proposal->path) && !holds(later, proposal))) {
            cfs_changes_set(changes, proposal->path, proposal->content);
        }
    }
}

static bool start_reading(reading *read, GError **error)
{
    if (!read->incoming.levels) {
        read->base = cfs_listing_new(cfs_project_snapshot(read->project));
        return true;
    }
    cfs_slots_copy_changes(read->levels, read->incoming.levels);
    return rebase(read, error);
}

cfs_changes *cfs_incoming_read(const cfs_project *project, struct cfs_incoming incoming,
                               cfs_proposals **said, cfs_outcome *found)
{
    g_auto(reading) read = {
        .project = project,
        .incoming = incoming,
        .levels = cfs_changes_new(),
        .unaddable =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_error_free),
    };
    cfs_changes *changes = cfs_changes_new();
    g_autoptr(cfs_proposals) proposals = NULL;
    GError *failure = NULL;
    if (start_reading(&read, &failure)) {
        do {
            g_clear_pointer(&proposals, cfs_proposals_free);
            proposals = read_with_preview(&read, found);
        } while (add_lacked_levels(&read) || make_way(&read, proposals));
        /* A bad file says nothing, and its level must not count as left out. */
        if (incoming.deletes && found->failures->len == 0) {
            append_removals(&read, proposals, changes);
        }
        append_additions(&read, proposals, changes);
        append_sets(&read, proposals, changes);
    } else {
        cfs_notes_add_error(found->failures, NULL, failure);
    }
    if (said) {
        *said = proposals ? g_steal_pointer(&proposals) : cfs_proposals_new();
    }
    return changes;
}
