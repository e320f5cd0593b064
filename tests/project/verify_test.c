/* A game with deliberate bugs: the transaction must catch each before it reaches a disk. */
#include "cartfs/catalog/place.h"
#include "cartfs/catalog/scan.h"
#include "cartfs/project/transaction.h"

#include "support/test.h"

/* The image: a, b, one byte that nobody claims, one of free filler, and one that was filler. */
enum {
    AT_A,
    AT_B,
    AT_UNKNOWN,
    AT_FILLER,
    AT_TAKEN
};

/* Content 1 to 4 makes the store also write that offset; 5 makes it write nothing. */
static bool store_badly(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error)
{
    uint8_t bug = content.data[0];
    if (bug >= AT_B && bug <= AT_TAKEN) {
        cfs_edit_fill(edit, (struct cfs_extent){bug, 1}, 0x77);
    }
    if (bug == 6) {
        cfs_edit_permit(edit, (struct cfs_extent){AT_B, 1});
        cfs_edit_fill(edit, (struct cfs_extent){AT_B, 1}, 0x77);
    }
    return bug == 5 || cfs_store(edit, asset, content, error);
}

static const struct cfs_kind kind = {.noun = "byte", .size = 1, .store = store_badly};

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error G_GNUC_UNUSED)
{
    cfs_scan_load(catalog, cfs_scan_asset(catalog, "a", &kind), image, AT_A, 1);
    cfs_scan_load(catalog, cfs_scan_asset(catalog, "b", &kind), image, AT_B, 1);
    if (image->parts[0].data[AT_A] == 7) {
        cfs_scan_load(catalog, cfs_scan_asset(catalog, "c", &kind), image, AT_UNKNOWN, 1);
    }
    cfs_scan_declare_free(catalog, (struct cfs_free_range){{AT_FILLER, 2}, 0xff, 1});
    return true;
}

static const struct {
    uint8_t content;
    const char *complaint; /* NULL: allowed */
} cases[] = {
    {0x20, NULL},
    {AT_B, "overwrite byte 0x1"},
    {AT_UNKNOWN, "overwrite byte 0x2"},
    {AT_FILLER, NULL},
    {AT_TAKEN, "overwrite byte 0x4"},
    {5, "would not read back"},
    {6, "would also change b"},
    {7, "make c appear"},
};

TEST_WITH(a_store_that_breaks_a_promise_is_caught, .repeat = G_N_ELEMENTS(cases))
{
    static const struct cfs_game game = {.scan = scan};
    g_autoptr(GBytes) image = cfs_span_copy(test_hex("10 11 12 ff 14"));
    g_autoptr(cfs_snapshot) before =
        cfs_snapshot_new(&game, (GBytes *[CFS_PART_COUNT]){image},
                         (const char *[CFS_PART_COUNT]){"toy"}, NULL, NULL);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) content = g_bytes_new(&cases[_i].content, 1);
    cfs_changes_set(changes, "a", content);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_result) result =
        cfs_transaction_run(before, &(struct cfs_plan){.changes = changes}, outcome, &error);
    if (cases[_i].complaint) {
        ck_assert_ptr_null(result);
        assert_contains(error->message, cases[_i].complaint);
    } else {
        ck_assert_uint_eq(result->snapshot->image.parts[0].data[AT_A], cases[_i].content);
    }
    assert_same_bytes(cfs_span_of(image), test_hex("10 11 12 ff 14"));
}
