/* A map that is assembled from grids. Here three of Mario Kart's patterns stand in for them. */
#include "cartfs/draw/diagram.h"
#include "cartfs/draw/scene.h"

#include "support/pictures.h"

#define MAP TILED_VIEW "common/overlay-patterns/whole.tmx"
#define BASE "common/overlay-patterns/28.bin"   /* 5x5 */
#define SQUARE "common/overlay-patterns/00.bin" /* 2x2 */
#define BAR "common/overlay-patterns/20.bin"    /* 3x1 */

/* The square lies at 1,0 and again at 3,3. The bar starts at 3,1, and so hangs over the edge. */
static void list_parts(const struct cfs_scene *scene, size_t layer, GArray *parts)
{
    const cfs_catalog *catalog = scene->layers[layer].tileset.context.catalog;
    const struct cfs_layer_part all[] = {
        {cfs_catalog_find(catalog, BASE), 0, 0},
        {cfs_catalog_find(catalog, SQUARE), 1, 0},
        {cfs_catalog_find(catalog, SQUARE), 3, 3},
        {cfs_catalog_find(catalog, BAR), 3, 1},
    };
    g_array_append_vals(parts, all, G_N_ELEMENTS(all));
}

static void list(const struct cfs_image *image G_GNUC_UNUSED, const cfs_catalog *catalog,
                 cfs_scenes *scenes)
{
    const struct cfs_asset *base = cfs_catalog_find(catalog, BASE);
    struct cfs_scene *scene = cfs_scenes_add(scenes, base, "whole");
    scene->layers[0] = (struct cfs_layer){"map", base, NULL, cfs_diagram_tileset("cells", 256)};
    scene->layers[0].tileset.context.catalog = catalog;
    scene->layer_count = 1;
    scene->list_parts = list_parts;
    scene->names_sheets = true;
}

static cfs_project *open_sample(void)
{
    static const struct cfs_art art = {list};
    static const uint8_t zeros[25];
    cfs_project *project = picture_sample("smk");
    fixture_save(project, BASE, CFS_SPAN(zeros));
    fixture_save(project, SQUARE, test_hex("01020304"));
    fixture_save(project, BAR, test_hex("050607"));
    picture_replace_art(project, &art);
    return project;
}

TEST(painting_changes_the_top_part_and_the_old_file_changes_it_back)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_of(project, MAP);
    assert_contains(text, "\n1,2,3,1,1,\n1,4,5,6,7,\n1,1,1,1,1,\n1,1,1,2,3,\n1,1,1,4,5\n");

    const char *painted = tmx_with_gid(text, 0, 9, 1 + 0x66);
    ck_assert_str_eq(tmx_save(project, MAP, painted), BAR "\n");
    assert_same_bytes(fixture_content(project, BAR), test_hex("056607"));

    tmx_save(project, MAP, text);
    assert_same_bytes(fixture_content(project, BAR), test_hex("050607"));
}

TEST(a_cell_that_is_shown_twice_must_be_painted_in_both_places)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *once = tmx_with_gid(tmx_of(project, MAP), 0, 18, 1 + 0x66);
    tmx_refuse(project, MAP, once, CFS_ERROR_INVALID,
               "at 3,3: this cell of " SQUARE " is also at 1,0; paint both alike");

    tmx_save(project, MAP, tmx_with_gid(once, 0, 1, 1 + 0x66));
    assert_same_bytes(fixture_content(project, SQUARE), test_hex("66020304"));
}

TEST(a_file_made_from_other_parts_paints_nothing)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *old = tmx_of(project, MAP);
    fixture_save(project, BAR, test_hex("151617"));
    ck_assert_str_eq(tmx_save(project, MAP, old), "");

    const char *painted = tmx_with_gid(old, 0, 0, 1 + 0x66);
    tmx_refuse(project, MAP, painted, CFS_ERROR_STALE, "reload it, or remove its property Parts");
    tmx_save(project, MAP, tmx_replaced(painted, "name=\"Parts\"", "name=\"Other\""));
    assert_same_bytes(fixture_content(project, BAR), test_hex("050617"));
}

TEST(a_scene_may_name_its_sheet_after_its_tileset)
{
    g_autoptr(cfs_project) project = open_sample();
    assert_contains(tmx_of(project, MAP), "<image source=\"tileset-cells.png\" width=\"256\"");
    ck_assert_uint_eq(
        bitmap_of(project, TILED_VIEW "common/overlay-patterns/tileset-cells.png").width, 256);
}

TEST(an_assembled_map_cannot_be_resized)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *small = "<map width=\"1\" height=\"1\"><tileset firstgid=\"1\"/><layer><data "
                        "encoding=\"csv\">1</data></layer></map>";
    tmx_refuse(project, MAP, small, CFS_ERROR_INVALID,
               "its parts make it 5x5; undo the resize, and resize " BASE);
}

#define VILLAGE "tree/maps/131/map.tmx"

/* Keeps only a whole map of Secret of Mana, and its pieces if asked. */
static void extract_village(const char *image, bool with_pieces)
{
    sh("mkdir -p tree/maps/131 && cartfs cat %s " TILED_VIEW "maps/131/map.tmx > " VILLAGE, image);
    if (with_pieces) {
        sh("mkdir -p tree/pieces/0014 && cartfs cat %s " TILED_VIEW
           "pieces/0014/map.tmx > tree/pieces/0014/map.tmx",
           image);
    }
}

TEST(an_unpainted_map_yields_to_its_parts_own_files_in_every_import)
{
    const char *image = fixture_sample("som");
    const char *piece = "tree/pieces/0014/map.tmx";
    extract_village(image, true);
    for (uint32_t gid = 7; gid <= 8; gid++) {
        tmx_write_file(piece, tmx_with_gid(tmx_read_file(piece), 0, 0, gid));
        assert_contains(sh("cartfs import %s tree", image), "saved pieces/0014.bin");
        assert_contains(sh("cartfs import %s tree", image), "nothing differs");
    }
}

TEST(a_painted_map_outlasts_an_unpainted_one_of_the_same_parts)
{
    const char *image = fixture_sample("som");
    extract_village(image, false);
    /* A copy in other letter case stands for a second map that has the same pieces. */
    sh("mkdir -p tree/MAPS/131 && cp " VILLAGE " tree/MAPS/131");
    tmx_write_file(VILLAGE, tmx_with_gid(tmx_read_file(VILLAGE), 1, 0,
                                         tmx_gid(tmx_read_file(VILLAGE), 1, 0) + 1));
    assert_contains(sh("cartfs import %s tree", image), "saved pieces/");
    assert_contains(sh("cartfs import %s tree", image), "nothing differs");
}
