#include "cartfs/compare/versions.h"

#include "cartfs/base/order.h"
#include "cartfs/project/transaction.h"

enum {
    BLOCK = 1024 /* bytes that are compared at once */
};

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

static void list_missing_from(const cfs_catalog *catalog, const cfs_catalog *other,
                              GPtrArray *paths)
{
    for (guint i = 0; i < catalog->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(catalog->data, i);
        if (!other || !cfs_catalog_find(other, asset->path)) {
            g_ptr_array_add(paths, (gpointer)asset->path);
        }
    }
}

GPtrArray *cfs_versions_list(const cfs_catalog *a, const cfs_catalog *b)
{
    GPtrArray *paths = g_ptr_array_new();
    list_missing_from(a, NULL, paths);
    list_missing_from(b, a, paths);
    g_ptr_array_sort(paths, cfs_by_text);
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

bool cfs_versions_same_place(const struct cfs_asset *asset, const struct cfs_asset *twin)
{
    return twin && cfs_extent_equal(twin->stored, asset->stored);
}

bool cfs_versions_match(const cfs_snapshot *a, const cfs_snapshot *b, struct cfs_extent extent)
{
    return cfs_span_equal(cfs_image_slice(&a->image, extent), cfs_image_slice(&b->image, extent));
}

cfs_extents *cfs_versions_differences(const cfs_snapshot *version, const cfs_snapshot *other,
                                      const cfs_extents *within)
{
    cfs_extents *differences = cfs_extents_new();
    for (uint32_t i = 0; i < within->count; i++) {
        uint32_t offset = within->runs[i].offset;
        struct cfs_span here = cfs_image_slice(&version->image, within->runs[i]);
        struct cfs_span there = cfs_image_slice(&other->image, within->runs[i]);
        uint32_t shared = (uint32_t)MIN(here.size, there.size);
        for (uint32_t at = 0; at < shared;) {
            uint32_t end = MIN(at + BLOCK, shared);
            at = memcmp(here.data + at, there.data + at, end - at) == 0 ? end : at;
            while (at < end) {
                uint32_t start = at;
                while (at < end && here.data[at] != there.data[at]) {
                    at++;
                }
                cfs_extents_add(differences, cfs_extent_between(offset + start, offset + at));
                at += at < end;
            }
        }
        cfs_extents_add(differences,
                        cfs_extent_between(offset + shared, offset + (uint32_t)here.size));
    }
    return differences;
}

char *cfs_range_describe(const struct cfs_image *image, struct cfs_extent range)
{
    bool is_set = false;
    for (size_t part = 1; part < CFS_PART_COUNT; part++) {
        is_set = is_set || image->names[part];
    }
    const char *name = is_set ? image->names[cfs_part_of(range.offset)] : NULL;
    uint32_t start = range.offset % CFS_PART_SPAN;
    return g_strdup_printf("%s%s0x%x-0x%x", name ? name : "", name ? " " : "", start,
                           start + range.length - 1);
}

cfs_snapshot *cfs_versions_expand(cfs_snapshot *snapshot, GError **error)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(cfs_result) result = cfs_transaction_run(
        snapshot, &(struct cfs_plan){.prepare = snapshot->game->expand}, outcome, error);
    return result ? cfs_snapshot_ref(result->snapshot) : NULL;
}

/* Whether `later` has code that `expand` writes. A game claims such code as reserved. */
static bool has_changed_code(const cfs_snapshot *earlier, const cfs_snapshot *expanded,
                             const cfs_snapshot *later)
{
    for (guint i = 0; i < expanded->catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(expanded->catalog, i);
        if (claim->type == CFS_CLAIM_RESERVED &&
            !cfs_versions_match(expanded, earlier, claim->extent) &&
            cfs_versions_match(expanded, later, claim->extent)) {
            return true;
        }
    }
    return false;
}

cfs_snapshot *cfs_versions_expand_like(cfs_snapshot *earlier, const cfs_snapshot *later)
{
    if (!earlier->game->expand || later->image.parts[0].size < earlier->image.parts[0].size) {
        return NULL;
    }
    g_autoptr(cfs_snapshot) expanded = cfs_versions_expand(earlier, NULL);
    return expanded && has_changed_code(earlier, expanded, later) ? g_steal_pointer(&expanded)
                                                                  : NULL;
}
