#include "cartfs/tree/omitted.h"

#include "cartfs/tree/outside.h"
#include "cartfs/tree/slots.h"

/* Of strings. */
static GHashTable *new_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* The path and each folder above it, the outermost first. */
static GStrv list_prefixes(const char *path)
{
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(slash - path));
        g_strv_builder_add(prefixes, folder);
    }
    g_strv_builder_add(prefixes, path);
    return g_strv_builder_end(prefixes);
}

/* Adds the assets that the view's files stand for. A damaged one is in no extracted folder, so its
 * absence means nothing. */
static void add_shown(cfs_listing *listing, const struct cfs_view *view, GHashTable *shown)
{
    g_autoptr(GPtrArray) files = cfs_outside_entries(listing, view);
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_entry *file = files->pdata[i];
        g_autoptr(GBytes) content = file->writable ? cfs_listing_read(listing, file, NULL) : NULL;
        g_autoptr(cfs_changes) said = cfs_changes_new();
        if (!content || !cfs_listing_parse(listing, file, content, said, NULL)) {
            continue;
        }
        for (guint j = 0; j < said->len; j++) {
            g_hash_table_add(shown, g_strdup(cfs_changes_at(said, j)->path));
        }
    }
}

static GHashTable *list_shown(cfs_listing *listing, const cfs_proposals *proposals)
{
    GHashTable *shown = new_set();
    for (guint i = 0; i < proposals->views->len; i++) {
        add_shown(listing, proposals->views->pdata[i], shown);
    }
    return shown;
}

static GHashTable *list_kept(const cfs_proposals *proposals)
{
    GHashTable *kept = new_set();
    for (guint i = 0; i < proposals->all->len; i++) {
        const struct cfs_proposal *proposal = proposals->all->pdata[i];
        g_auto(GStrv) prefixes = list_prefixes(proposal->path);
        for (char **prefix = prefixes; *prefix; prefix++) {
            g_hash_table_add(kept, g_strdup(*prefix));
        }
    }
    return kept;
}

void cfs_omitted_remove(cfs_listing *listing, const cfs_proposals *proposals, cfs_changes *changes)
{
    const cfs_catalog *catalog = cfs_listing_snapshot(listing)->catalog;
    g_autoptr(GHashTable) shown = list_shown(listing, proposals);
    g_autoptr(GHashTable) kept = list_kept(proposals);
    g_autoptr(GHashTable) removed = new_set();
    /* The last first, since a set with no head can lose only its last map. */
    for (guint i = catalog->assets->len; i-- > 0;) {
        const char *path = cfs_catalog_at(catalog, i)->path;
        g_auto(GStrv) prefixes = list_prefixes(path);
        char **level = prefixes;
        while (*level && (g_hash_table_contains(kept, *level) ||
                          cfs_slot_at(listing, *level) == CFS_SLOT_NONE)) {
            level++;
        }
        if (*level && g_hash_table_contains(shown, path) &&
            g_hash_table_add(removed, g_strdup(*level))) {
            cfs_changes_add_level(changes, CFS_CHANGE_REMOVE, *level, NULL);
        }
    }
}
