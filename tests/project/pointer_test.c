/* In every game, a pointer file leads to the start of an asset or it is refused. */
#include "cartfs/project/transaction.h"

#include "support/fixture.h"

/* The pointer file that holds a pointer location; NULL if none does. */
static const struct cfs_asset *file_of(const cfs_catalog *catalog,
                                       const struct cfs_pointer_location *location)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *file = cfs_catalog_at(catalog, i);
        struct cfs_extent bytes = {location->offset, location->format.width};
        if (file->kind->is_pointer && !location->bank_offset &&
            cfs_extent_contains(file->stored, bytes)) {
            return file;
        }
    }
    return NULL;
}

/* Whether the file is saved once the pointer location in it is moved on by `distance`. */
static bool takes(cfs_snapshot *snapshot, const struct cfs_asset *file,
                  const struct cfs_pointer_location *location, int64_t distance)
{
    struct cfs_span content = cfs_asset_content(file);
    size_t at = location->offset - file->stored.offset;
    uint32_t value = cfs_span_int(content, at, location->format.width, location->format.order);
    g_autoptr(GByteArray) moved = g_byte_array_new();
    cfs_append_int(moved, location->format.width, location->format.order,
                   (uint32_t)(value + distance));
    g_autoptr(GBytes) written =
        cfs_span_copy(fixture_patched(content, at, cfs_span_of_array(moved)));
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_set(changes, file->path, written);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(cfs_result) result =
        cfs_transaction_run(snapshot, &(struct cfs_plan){.changes = changes}, outcome, NULL);
    return result != NULL;
}

static const char *const samples[] = {"fe", "profile", "smk", "som", "wily"};

TEST_WITH(a_pointer_into_an_asset_or_into_its_own_table_is_refused, .repeat = G_N_ELEMENTS(samples))
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample(samples[_i]));
    cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < snapshot->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        if (!asset->locations || asset->stored.length <= 8 ||
            g_hash_table_contains(kinds, asset->kind)) {
            continue;
        }
        const struct cfs_pointer_location *location = &asset->locations[0];
        const struct cfs_asset *file = file_of(snapshot->catalog, location);
        if (file) {
            g_hash_table_add(kinds, (gpointer)asset->kind);
            int64_t to_table = (int64_t)location->offset - asset->stored.offset;
            ck_assert_msg(!takes(snapshot, file, location, 4), "into %s", asset->path);
            ck_assert_msg(!takes(snapshot, file, location, 8), "into %s", asset->path);
            ck_assert_msg(location->format.width < 3 || !takes(snapshot, file, location, to_table),
                          "%s onto itself", file->path);
        }
    }
    ck_assert_uint_gt(g_hash_table_size(kinds), 0);
}

TEST(a_pointer_to_data_of_unknown_format_may_not_lead_into_a_map)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("fe"));
    g_autoptr(GByteArray) value = g_byte_array_new();
    uint32_t inside = fixture_asset(project, "maps/04.bin")->stored.offset + 4;
    cfs_append_int(value, 4, CFS_LITTLE_ENDIAN, 0x08000000 + inside);
    fixture_refuse(project, "pointers/events/0d.bin", cfs_span_of_array(value), CFS_ERROR_INVALID,
                   "overlap maps/04.bin");
}
