#include "cartfs/tree/proposals.h"

#include "cartfs/tree/slots.h"
#include "cartfs/views/rows.h"

static void free_proposal(gpointer data)
{
    struct cfs_proposal *proposal = data;
    g_free(proposal->path);
    g_bytes_unref(proposal->content);
    g_free(proposal->file);
    g_free(proposal);
}

cfs_proposals *cfs_proposals_new(void)
{
    cfs_proposals *proposals = g_new(cfs_proposals, 1);
    proposals->all = g_ptr_array_new_with_free_func(free_proposal);
    proposals->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    proposals->levels = cfs_changes_new();
    proposals->views = g_ptr_array_new();
    return proposals;
}

void cfs_proposals_free(cfs_proposals *proposals)
{
    g_ptr_array_unref(proposals->views);
    g_ptr_array_unref(proposals->levels);
    g_hash_table_unref(proposals->by_path);
    g_ptr_array_unref(proposals->all);
    g_free(proposals);
}

const struct cfs_proposal *cfs_proposals_find(const cfs_proposals *proposals, const char *path)
{
    return g_hash_table_lookup(proposals->by_path, path);
}

/* A view leaves the size file out of its changes when the size stays. */
static void add_implied_size(const cfs_catalog *catalog, const char *grid, cfs_changes *said)
{
    const struct cfs_asset *asset = cfs_catalog_find(catalog, grid);
    const char *path = asset ? asset->size_path : NULL;
    const struct cfs_asset *size = path ? cfs_catalog_find(catalog, path) : NULL;
    if (!size || !size->content) {
        return;
    }
    for (guint i = 0; i < said->len; i++) {
        if (g_str_equal(cfs_changes_at(said, i)->path, path)) {
            return;
        }
    }
    cfs_changes_set(said, path, size->content);
}

static cfs_changes *all_that_is_said(const cfs_catalog *catalog, const cfs_changes *changes,
                                     bool is_view)
{
    cfs_changes *said = cfs_changes_new();
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (change->type == CFS_CHANGE_SET) {
            g_autoptr(GBytes) content =
                cfs_asset_normalize(cfs_catalog_find(catalog, change->path), change->content);
            cfs_changes_set(said, change->path, content);
            ((struct cfs_change *)said->pdata[said->len - 1])->yields = change->yields;
        }
    }
    for (guint i = 0; is_view && i < changes->len; i++) {
        add_implied_size(catalog, cfs_changes_at(changes, i)->path, said);
    }
    return said;
}

static bool agrees(const struct cfs_asset *asset, const struct cfs_proposal *earlier,
                   GBytes *content, bool is_view)
{
    return asset && (is_view || earlier->is_view) ? cfs_rows_agree(asset, earlier->content, content)
                                                  : g_bytes_equal(earlier->content, content);
}

/* Of two files that agree, an asset's own says more than a view. */
static void record(cfs_proposals *proposals, const struct cfs_change *change, const char *file,
                   bool is_view, bool adds_a_level)
{
    struct cfs_proposal *proposal = g_hash_table_lookup(proposals->by_path, change->path);
    if (!proposal) {
        proposal = g_new0(struct cfs_proposal, 1);
        proposal->path = g_strdup(change->path);
        g_ptr_array_add(proposals->all, proposal);
        g_hash_table_insert(proposals->by_path, proposal->path, proposal);
    } else if (!proposal->yields && (is_view || !proposal->is_view)) {
        return;
    }
    g_bytes_unref(proposal->content);
    g_free(proposal->file);
    *proposal = (struct cfs_proposal){proposal->path, g_bytes_ref(change->content),
                                      g_strdup(file), is_view,
                                      adds_a_level,   change->yields};
}

bool cfs_proposals_add(cfs_proposals *proposals, const cfs_catalog *catalog, const char *file,
                       bool is_view, const cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_changes) said = all_that_is_said(catalog, changes, is_view);
    for (guint i = 0; i < said->len; i++) {
        const struct cfs_change *change = cfs_changes_at(said, i);
        const struct cfs_proposal *earlier = cfs_proposals_find(proposals, change->path);
        if (earlier && !earlier->yields && !change->yields &&
            !agrees(cfs_catalog_find(catalog, change->path), earlier, change->content, is_view)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "%s: disagrees with %s about %s; make them agree, or remove one", file,
                            earlier->file, change->path);
        }
    }
    guint level_count = proposals->levels->len;
    cfs_slots_copy_changes(proposals->levels, changes);
    for (guint i = 0; i < said->len; i++) {
        record(proposals, cfs_changes_at(said, i), file, is_view,
               proposals->levels->len > level_count);
    }
    return true;
}
