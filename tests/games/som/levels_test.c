/* Adding and removing pieces. */
#include "support/som_scene.h"

#define ADD "cartfs add " SOM_IMAGE " "
#define RM "cartfs rm " SOM_IMAGE " "
#define VILLAGE "maps/131/placements.bin" /* piece 14 on layer 1, and 15 on layer 2 */

static void expect(struct scene *scene, uint32_t id, struct cfs_span content)
{
    scene->pieces->pieces[id] = cfs_span_copy(content);
    test_keep(scene->pieces->pieces[id]);
}

static void put(const char *image, const char *path, struct cfs_span content)
{
    test_write("content", content);
    sh("cartfs put %s %s content", image, path);
}

static void assert_refused(const char *command, const char *reason)
{
    struct cfs_span before = test_read(SOM_IMAGE);
    assert_contains(sh_fails(1, "%s", command), reason);
    assert_same_bytes(test_read(SOM_IMAGE), before);
}

TEST(a_new_piece_is_a_blank_screen_that_a_map_can_draw)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    const uint8_t blank[2 + 16 * 16] = {16, 16};

    sh(ADD "pieces/0950.bin");
    put(SOM_IMAGE, VILLAGE, test_hex("fe000f0e0000000fb60909"));

    expect(&scene, 950, CFS_SPAN(blank));
    som_verify(scene.pieces);
    ck_assert_uint_eq(scene_count_moved(scene.before, test_read(SOM_IMAGE)), 0);
}

static const uint32_t free_ids[] = {754, 767, 884, 1023};

TEST_WITH(the_others_make_way_for_a_piece_that_fits_no_gap, .repeat = G_N_ELEMENTS(free_ids),
          .one_in = 3)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    test_write("piece", som_noise(40, 32));

    sh(ADD "%s piece", som_path(free_ids[_i]));

    expect(&scene, free_ids[_i], test_read("piece"));
    som_verify(scene.pieces);
}

TEST(a_piece_is_added_and_removed_behind_24_bit_pointers)
{
    GByteArray *rom = sample_som_new();
    sample_som_randomize(rom);
    g_auto(owned_scene) scene = scene_of(rom);
    test_write("piece", som_noise(64, 64));

    sh(ADD "pieces/0000.bin piece");
    struct cfs_extent stored;
    assert_same_bytes(test_keep(som_model_load(test_read(SOM_IMAGE), 0, 0, &stored)),
                      test_read("piece"));

    sh(RM "pieces/0000.bin");
    ck_assert_uint_eq(som_model_offset(test_read(SOM_IMAGE), 0), 0xCFFFF);
    som_verify(scene.pieces);
}

TEST(a_removed_piece_leaves_no_byte_and_takes_its_aliases_with_it)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span stream = som_model_stream(scene.before, 18);
    assert_refused(RM "pieces/0018.bin", "still drawn by maps/132/placements.bin");

    put(SOM_IMAGE, "maps/132/placements.bin", test_hex("fe000f100000"));
    assert_contains(sh(RM "pieces/0018.bin"), "can also draw a piece by its number");

    struct cfs_span rom = test_read(SOM_IMAGE);
    struct cfs_span old_place =
        cfs_span_slice(rom, som_model_offset(scene.before, 18), stream.size);
    ck_assert_uint_eq(cfs_span_count_leading(old_place, 0xFA), stream.size);
    ck_assert_uint_eq(cfs_span_le32(rom, 0xD0004 + 2 * 17), 0xFFFFFFFF);
    scene.pieces->pieces[17] = scene.pieces->pieces[18] = NULL;
    som_verify(scene.pieces);
}

TEST(what_cannot_be_added_or_moved_is_refused_with_the_cause)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    test_write("door", test_hex("0101c0"));
    test_write("huge", som_noise(128, 128));

    assert_refused(ADD "pieces/0014.bin", "taken");
    assert_refused(ADD "pieces/0017.bin", "another name of pieces/0018.bin");
    assert_refused(ADD "pieces/0000.bin", "numbered from 0001 to 1023");
    assert_refused(ADD "pieces/1024.bin", "numbered from 0001 to 1023");
    assert_refused(ADD "maps/450", "no slot of that kind");
    assert_refused(ADD "pieces/0950.bin door", "tile c0 at 0,0");
    assert_refused(ADD "pieces/0950.bin huge", "bytes missing");
    assert_refused("cartfs mv " SOM_IMAGE " pieces/0014.bin pieces/0950.bin", "keeps its number");
}

static const char *const views[] = {"raw", "text"};

TEST_WITH(a_mod_is_rebuilt_from_its_extracted_tree, .repeat = G_N_ELEMENTS(views),
          .soak = G_N_ELEMENTS(views))
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    test_write("piece", som_noise(8, 8));
    sh("cp " SOM_IMAGE " mod.sfc");
    sh("cartfs add mod.sfc pieces/0950.bin piece");
    put("mod.sfc", VILLAGE, test_hex("fe000f0e0000000fb60909000f110000"));
    put("mod.sfc", "pieces/0017.bin", som_noise(3, 3));
    sh("cartfs rm mod.sfc pieces/0015.bin");

    sh("cartfs extract mod.sfc tree --view %s", views[_i]);
    sh("cartfs import " SOM_IMAGE " tree --delete");

    ck_assert_str_eq(sh("cartfs diff " SOM_IMAGE " mod.sfc"), "");
}

TEST(an_import_with_delete_takes_back_an_alias_that_a_map_no_longer_lists)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    sh("cartfs extract " SOM_IMAGE " tree");
    put(SOM_IMAGE, VILLAGE, test_hex("fe000f110000"));

    sh("cartfs import " SOM_IMAGE " tree --delete");

    assert_same_bytes(test_read(SOM_IMAGE), scene.before);
}

TEST(two_authors_who_add_different_pieces_merge_cleanly)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    test_write("piece", som_noise(8, 8));
    test_write("base.sfc", test_read(SOM_IMAGE));
    test_write("ours.sfc", test_read(SOM_IMAGE));
    test_write("theirs.sfc", test_read(SOM_IMAGE));
    sh("cartfs add ours.sfc pieces/0950.bin piece");
    sh("cartfs add theirs.sfc pieces/0951.bin piece");
    put("theirs.sfc", VILLAGE, test_hex("fe000f0e0000000fb70909000f110000"));
    put("theirs.sfc", "pieces/0017.bin", som_noise(3, 3));
    sh("cartfs rm theirs.sfc pieces/0015.bin");

    sh("cartfs merge base.sfc ours.sfc theirs.sfc -o merged.sfc && cp merged.sfc " SOM_IMAGE);

    expect(&scene, 950, test_read("piece"));
    expect(&scene, 951, test_read("piece"));
    expect(&scene, 17, som_noise(3, 3));
    scene.pieces->pieces[15] = NULL;
    som_verify(scene.pieces);
    ck_assert_uint_eq(som_model_offset(test_read(SOM_IMAGE), 15), 0xDFFFF);
}
