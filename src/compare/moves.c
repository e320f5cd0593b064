#include "cartfs/compare/moves.h"

#include "cartfs/compare/versions.h"

char *cfs_level_of(const cfs_snapshot *snapshot, const char *path)
{
    const struct cfs_levels *levels = snapshot->game->levels;
    for (size_t length = 0; levels && path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        g_autofree char *level = g_strndup(path, length);
        if (levels->slot(snapshot->catalog, level) != CFS_SLOT_NONE) {
            return g_steal_pointer(&level);
        }
    }
    return NULL;
}

/* The paths of the levels that differ between the two, sorted. */
static GPtrArray *list_changed(const cfs_snapshot *before, const cfs_snapshot *after)
{
    GPtrArray *levels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) paths = cfs_versions_list(before->catalog, after->catalog);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        bool is_listed = levels->len > 0 && cfs_level_holds(levels->pdata[levels->len - 1], path);
        char *level = is_listed || cfs_versions_agree(cfs_catalog_find(before->catalog, path),
                                                      cfs_catalog_find(after->catalog, path))
                          ? NULL
                          : cfs_level_of(after, path);
        if (level) {
            g_ptr_array_add(levels, level);
        }
    }
    return levels;
}

/* A digest of the level's folder, and of its files' names and content. NULL if the level is absent
 * or damaged. */
static char *digest_of(const cfs_catalog *catalog, const char *level)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *folder = g_path_get_dirname(level);
    bool exists = false;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!cfs_level_holds(level, asset->path)) {
            continue;
        }
        if (!asset->content) {
            return NULL;
        }
        struct cfs_span content = cfs_asset_content(asset);
        g_autofree char *heading =
            g_strdup_printf("%s%s %zu\n", folder, asset->path + strlen(level), content.size);
        g_checksum_update(sum, (const guchar *)heading, -1);
        g_checksum_update(sum, content.data, (gssize)content.size);
        exists = true;
    }
    return exists ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

/* The path of each of the levels, by its digest; NULL for a digest that several have. */
static GHashTable *index_by_content(const cfs_catalog *catalog, const GPtrArray *levels)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < levels->len; i++) {
        char *digest = digest_of(catalog, levels->pdata[i]);
        if (digest) {
            g_hash_table_insert(index, digest,
                                g_hash_table_contains(index, digest) ? NULL : levels->pdata[i]);
        }
    }
    return index;
}

cfs_changes *cfs_moves_find(const cfs_snapshot *before, const cfs_snapshot *after)
{
    cfs_changes *moves = cfs_changes_new();
    g_autoptr(GPtrArray) levels = list_changed(before, after);
    g_autoptr(GHashTable) sources = index_by_content(before->catalog, levels);
    g_autoptr(GHashTable) targets = index_by_content(after->catalog, levels);
    for (guint i = 0; i < levels->len; i++) {
        const char *target = levels->pdata[i];
        g_autofree char *digest = digest_of(after->catalog, target);
        const char *source = digest && g_hash_table_lookup(targets, digest)
                                 ? g_hash_table_lookup(sources, digest)
                                 : NULL;
        g_autofree char *now = source ? cfs_moves_follow(moves, source) : NULL;
        if (now && !g_str_equal(now, target)) {
            cfs_changes_add_level(moves, CFS_CHANGE_MOVE, target, now);
        }
    }
    return moves;
}

static char *exchange_in_turn(const cfs_changes *moves, const char *path, bool backwards)
{
    char *now = g_strdup(path);
    for (guint i = 0; i < moves->len; i++) {
        char *moved =
            cfs_move_exchange(cfs_changes_at(moves, backwards ? moves->len - 1 - i : i), now);
        g_free(now);
        now = moved;
    }
    return now;
}

char *cfs_moves_follow(const cfs_changes *moves, const char *path)
{
    return exchange_in_turn(moves, path, false);
}

char *cfs_moves_trace(const cfs_changes *moves, const char *path)
{
    return exchange_in_turn(moves, path, true);
}
