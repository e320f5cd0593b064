#include "convert/files.h"

#define PATTERN "common/overlay-patterns/00.bin"

static const char *const spellings[] = {
    "1,2\n3,4\n",
    "1,2\r\n3,4",
    "1,2\r3,4\r",
    "\357\273\2771,2\n3,4\n", /* a byte-order mark */
    "1.0,2.0\n3.0,4.0\n",
    "1;2\n3;4\n",
    "sep=;\n1;2\n3;4\n",
    "1\t2\n3\t4\n",
    "\"1\",\"2\"\n\"3\",\"4\"\n",
    "\n 1 , 0x02 \n\n003,4\n\n",
    "1,2,,\n,,,\n3,4,,\n,,,\n",
    "# a note, with a comma\n1;2\n3;4\n",
    "\"# FEBuilderGBA Map Export: width=2\",\" height=2\"\n1,2\n3,4\n",
};

TEST(a_csv_means_the_same_however_it_was_saved)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        assert_same_bytes(converted(project, PATTERN, "grid.CSV", text_span(spellings[i]), PATTERN),
                          test_hex("01020304"));
    }
}

static const struct {
    const char *text, *reason;
} refusals[] = {
    {"", "no row of numbers"},
    {"left,right\n1,2\n3,4\n", "line 1: the cell at 0,0 is \"left\""},
    {"1,2\r\n\r\n3\r\n", "line 3: this row has 1 cells, and the first has 2"},
    {"1,2\n,4\n", "line 2: the cell at 0,1 is \"\""},
    {"1,2\n3,256\n", "the cell at 1,1 is \"256\"; write a whole number from 0 to 255"},
    {"#REF!,2\n1,2\n3,4\n", "line 1: the cell at 0,0 is \"#REF!\""},
    {"1,2\n3,1.000\n", "is \"1.000\""},
    {"1,2\n3,-1\n", "the cell at 1,1 is \"-1\""},
    {"1,0;2\n3;4\n", "the cell at 0,0 is \"1,0\""},
    {"1,2\n3,\033[2J\n", "is \"\\x1b[2J\""},
    {"1,2,3\n4,5,6\n", "the size is 3x2"},
    {"# FEBuilderGBA Map Export: width=2, height=3\n1,2\n3,4\n", "says 2x3, but its rows make 2x2"},
};

TEST(a_csv_that_is_no_grid_is_refused_with_its_line_and_cell)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_contains(conversion_error(project, PATTERN, "grid.csv", text_span(refusals[i].text)),
                        refusals[i].reason);
    }
    assert_contains(conversion_error(project, PATTERN, "grid.csv", test_hex("fffe31002c003200")),
                    "UTF-16");
}

static const char *csv_of(struct cfs_grid grid)
{
    GString *text = g_string_new(NULL);
    for (uint32_t y = 0; y < grid.height; y++) {
        for (uint32_t x = 0; x < grid.width; x++) {
            g_string_append_printf(text, "%u%c", cfs_grid_cell(&grid, x, y),
                                   x + 1 < grid.width ? ',' : '\n');
        }
    }
    g_string_append_c(text, '\0');
    return (const char *)test_keep(g_string_free_to_bytes(text)).data;
}

TEST_WITH(every_grid_of_every_game_can_come_from_a_csv, .repeat = sample_count())
{
    g_autoptr(cfs_project) project = picture_sample(sample_at(_i)->name);
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind->shape.type == CFS_SHAPE_GRID && asset->content &&
            g_hash_table_add(kinds, (gpointer)asset->kind)) {
            const char *text = csv_of(cfs_asset_grid(asset));
            assert_same_bytes(
                converted(project, asset->path, "grid.csv", text_span(text), asset->path),
                cfs_asset_content(asset));
        }
    }
    ck_assert_uint_gt(g_hash_table_size(kinds), 0);
}

TEST(a_csv_of_another_size_warns_of_headings)
{
    const char *image = fixture_sample("fe");
    sh("for row in {0..10}; do seq -s, 0 4 56; done > grid.csv");
    assert_contains(sh("cartfs put %s maps/04.bin grid.csv", image),
                    "15x11, from 15x10; see that it has no headings");
}
