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

/* Bytes are compared with those this far back, which is a whole number of cells in any grid. */
enum {
    STRIDE = 2
};

static bool is_edge(struct cfs_span content, size_t at)
{
    return at < content.size && content.data[at] != content.data[at - STRIDE];
}

/* From 0 to 1, how much the level now at `level` has in common with the one that was at `old`. Only
 * the edges between runs of equal cells count, since any two maps share their blank areas. */
static double likeness(const cfs_catalog *before, const char *old, const cfs_catalog *after,
                       const char *level)
{
    size_t edges = 0;
    size_t shared = 0;
    for (guint i = 0; i < after->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(after, i);
        if (!cfs_level_holds(level, asset->path)) {
            continue;
        }
        g_autofree char *path = g_strconcat(old, asset->path + strlen(level), NULL);
        struct cfs_span now = cfs_asset_content(asset);
        struct cfs_span was = cfs_asset_content(cfs_catalog_find(before, path));
        for (size_t at = STRIDE; at < MAX(now.size, was.size); at++) {
            edges += is_edge(now, at) || is_edge(was, at);
            shared += is_edge(now, at) && is_edge(was, at) && now.data[at] == was.data[at];
        }
    }
    return edges > 0 ? (double)shared / (double)edges : 0;
}

/* Whether the level at `source` was copied to `target` and then edited where it was. */
static bool has_stayed(const cfs_catalog *before, const cfs_catalog *after, GHashTable *sources,
                       const char *source, const char *target)
{
    g_autofree char *digest = digest_of(after, source);
    if (!digest || g_hash_table_contains(sources, digest)) {
        return false;
    }
    double to_itself = likeness(before, source, after, source);
    return to_itself > 0.5 && to_itself > likeness(before, target, after, source);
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
        if (now && !g_str_equal(now, target) &&
            !has_stayed(before->catalog, after->catalog, sources, source, target)) {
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
