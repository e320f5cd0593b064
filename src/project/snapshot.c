#include "cartfs/project/snapshot.h"

#include "cartfs/catalog/pass.h"

static void clear_snapshot(gpointer data)
{
    cfs_snapshot *snapshot = data;
    g_clear_pointer(&snapshot->catalog, cfs_catalog_free);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&snapshot->parts[part], g_bytes_unref);
    }
}

cfs_snapshot *cfs_snapshot_derive(const cfs_snapshot *old, GBytes *const parts[CFS_PART_COUNT],
                                  cfs_catalog *catalog, GError **error)
{
    g_autoptr(cfs_snapshot) snapshot = g_rc_box_new(cfs_snapshot);
    *snapshot = *old;
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (parts[part]) {
            snapshot->parts[part] = parts[part];
            snapshot->image.parts[part] = cfs_span_of(parts[part]);
            snapshot->hashes[part] = cfs_span_hash(cfs_span_of(parts[part]));
        }
        if (snapshot->parts[part]) {
            g_bytes_ref(snapshot->parts[part]);
        }
    }
    snapshot->catalog = catalog ? catalog : cfs_game_scan(old->game, &snapshot->image, error);
    return snapshot->catalog ? g_steal_pointer(&snapshot) : NULL;
}

cfs_snapshot *cfs_snapshot_of_edit(const cfs_snapshot *old, cfs_edit *edit, cfs_catalog *catalog,
                                   GError **error)
{
    GBytes *parts[CFS_PART_COUNT];
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        parts[part] = cfs_edit_take_part(edit, part);
    }
    cfs_snapshot *snapshot = cfs_snapshot_derive(old, parts, catalog, error);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_bytes_unref(parts[part]);
    }
    return snapshot;
}

cfs_snapshot *cfs_snapshot_new(const struct cfs_game *game, GBytes *const parts[CFS_PART_COUNT],
                               const char *const names[CFS_PART_COUNT],
                               struct cfs_neighbours *neighbours, GError **error)
{
    cfs_snapshot empty = {.game = game, .image.neighbours = neighbours};
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        empty.image.names[part] = g_intern_string(names[part]);
    }
    return cfs_snapshot_derive(&empty, parts, NULL, error);
}

bool cfs_hashes_describe(const uint64_t recorded[CFS_PART_COUNT],
                         const uint64_t image[CFS_PART_COUNT])
{
    for (size_t part = 1; part < CFS_PART_COUNT; part++) {
        if (recorded[part] != 0 && recorded[part] != image[part]) {
            return false;
        }
    }
    return recorded[0] == image[0];
}

cfs_snapshot *cfs_snapshot_ref(cfs_snapshot *snapshot)
{
    return g_rc_box_acquire(snapshot);
}

void cfs_snapshot_unref(cfs_snapshot *snapshot)
{
    g_rc_box_release_full(snapshot, clear_snapshot);
}
