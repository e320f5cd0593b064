/* The ways in which a grid may be stored. */
#include "cartfs/draw/scene.h"

#include "support/test.h"

static const struct cfs_kind by_column = {
    .noun = "layout",
    .shape = {CFS_SHAPE_GRID,
              .grid = {.cell_width = 1, .size_width = 1, .is_by_column = true, .size_bias = 1}},
};

TEST(a_grid_may_be_stored_by_column_with_its_size_less_one)
{
    const struct cfs_asset asset = {.path = "layout.bin", .kind = &by_column};
    const uint32_t rows[] = {1, 2, 3, 4, 5, 6};
    struct cfs_span stored = test_hex("0201 0104 0205 0306");
    struct cfs_grid grid = cfs_grid_of(&asset, stored);
    ck_assert(grid.width == 3 && grid.height == 2);
    for (uint32_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        ck_assert_uint_eq(cfs_grid_cell(&grid, i % 3, i / 3), rows[i]);
    }

    g_autoptr(cfs_changes) changes = cfs_changes_new();
    ck_assert(cfs_grid_change(&asset, 3, 2, rows, changes, NULL));
    assert_same_bytes(cfs_span_of(cfs_changes_content(changes, asset.path)), stored);
}

TEST(a_size_that_is_stored_less_one_runs_from_1_to_256)
{
    static const uint32_t cells[257];
    const struct cfs_asset asset = {.path = "layout.bin", .kind = &by_column};
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    ck_assert(!cfs_grid_change(&asset, 0, 1, cells, changes, NULL));
    ck_assert(!cfs_grid_change(&asset, 257, 1, cells, changes, NULL));
    ck_assert(cfs_grid_change(&asset, 256, 1, cells, changes, NULL));
}

TEST(a_masked_layer_shows_and_changes_only_its_own_bits)
{
    const struct cfs_asset asset = {.kind = &by_column};
    const struct cfs_coding coding = {.last_tile = 7, .mask = 0x38};
    const struct cfs_layer layer = {.grid = &asset, .coding = &coding};
    uint32_t cell = 0xD7;
    ck_assert_uint_eq(cfs_layer_tile(&layer, cell), 2);
    ck_assert(cfs_layer_put(&layer, &cell, 5, NULL));
    ck_assert_uint_eq(cell, 0xEF);
}
