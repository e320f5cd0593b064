#include "cartfs/compare/versions.h"

#include "cartfs/project/transaction.h"

/* The game's name with those of its facts that say which release this is. */
static char *describe_release(const cfs_snapshot *snapshot)
{
    static const char *const keys[] = {"engine", "version", "region", NULL};
    g_autoptr(cfs_report) report = cfs_report_new();
    if (snapshot->game->inspect) {
        snapshot->game->inspect(&snapshot->image, snapshot->catalog, report);
    }
    GString *text = g_string_new(snapshot->game->name);
    for (guint i = 0; i < report->facts->len; i++) {
        const struct cfs_fact *fact = &g_array_index(report->facts, struct cfs_fact, i);
        if (g_strv_contains(keys, fact->key)) {
            g_string_append_printf(text, ", %s", g_variant_get_string(fact->value, NULL));
        }
    }
    return g_string_free(text, FALSE);
}

bool cfs_versions_check(const cfs_snapshot *a, const cfs_snapshot *b, GError **error)
{
    g_autofree char *first = describe_release(a);
    g_autofree char *second = describe_release(b);
    return g_str_equal(first, second) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "one is \"%s\" and the other \"%s\"; give versions of one game and region",
                    first, second);
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_missing_from(const cfs_catalog *catalog, const cfs_catalog *other,
                              GPtrArray *paths)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->kind->is_pointer && !(other && cfs_catalog_find(other, asset->path))) {
            g_ptr_array_add(paths, (gpointer)asset->path);
        }
    }
}

GPtrArray *cfs_versions_list(const cfs_catalog *a, const cfs_catalog *b)
{
    GPtrArray *paths = g_ptr_array_new();
    list_missing_from(a, NULL, paths);
    list_missing_from(b, a, paths);
    g_ptr_array_sort(paths, by_path);
    return paths;
}

bool cfs_versions_agree(const struct cfs_asset *a, const struct cfs_asset *b)
{
    if (!a || !b) {
        return a == b;
    }
    if (!a->content || !b->content) {
        return a->content == b->content;
    }
    return a->width == b->width && g_bytes_equal(a->content, b->content);
}

cfs_snapshot *cfs_versions_expand(cfs_snapshot *snapshot, GError **error)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(cfs_result) result = cfs_transaction_run(
        snapshot, &(struct cfs_plan){.prepare = snapshot->game->expand}, outcome, error);
    return result ? cfs_snapshot_ref(result->snapshot) : NULL;
}

/* Expanding changes code, which a game claims as reserved. */
static bool has_changed_code(const cfs_snapshot *earlier, const cfs_snapshot *expanded,
                             const cfs_snapshot *later)
{
    const GArray *claims = expanded->catalog->claims;
    for (guint i = 0; i < claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(claims, struct cfs_claim, i);
        struct cfs_span code = cfs_image_slice(&expanded->image, claim->extent);
        if (claim->type == CFS_CLAIM_RESERVED &&
            !cfs_span_equal(code, cfs_image_slice(&earlier->image, claim->extent)) &&
            cfs_span_equal(code, cfs_image_slice(&later->image, claim->extent))) {
            return true;
        }
    }
    return false;
}

cfs_snapshot *cfs_versions_catch_up(cfs_snapshot *earlier, const cfs_snapshot *later)
{
    if (!earlier->game->expand || later->image.parts[0].size < earlier->image.parts[0].size) {
        return NULL;
    }
    g_autoptr(cfs_snapshot) expanded = cfs_versions_expand(earlier, NULL);
    return expanded && has_changed_code(earlier, expanded, later) ? g_steal_pointer(&expanded)
                                                                  : NULL;
}
