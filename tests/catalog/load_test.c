#include "cartfs/catalog/table.h"

#include "support/test.h"

/* The byte at `offset` says where the content's two bytes lie. */
static void gather(cfs_catalog *catalog, struct cfs_asset *asset, const struct cfs_image *image,
                   uint32_t offset)
{
    asset->stored = (struct cfs_extent){cfs_span_u8(image->parts[0], offset), 2};
    cfs_scan_content(catalog, asset, cfs_span_copy(cfs_image_slice(image, asset->stored)));
}

TEST(a_kind_may_gather_the_assets_of_a_table_itself)
{
    static const struct cfs_kind kind = {.noun = "list", .size = 2, .load = gather};
    const struct cfs_table table = {
        .name = "lists",
        .naming = {.folder = "lists", .digits = 1},
        .kind = &kind,
        .count = 1,
        .pointer = {.width = 1},
    };
    const struct cfs_image image = {.parts = {test_hex("010300abcd")}};
    g_autoptr(cfs_catalog) catalog = cfs_scan_begin();

    for (uint32_t slot = 0; slot < table.count; slot++) {
        cfs_table_scan_slot(catalog, &image, &table, table.offset, slot);
    }
    assert_same_bytes(cfs_asset_content(cfs_catalog_find(catalog, "lists/0.bin")),
                      test_hex("abcd"));
}
