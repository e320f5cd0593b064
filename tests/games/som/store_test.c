/* Where saved pieces go. The loader model judges every result from the file. */
#include "cartfs/games/som/som.h"

#include "support/som_scene.h"

enum {
    GAP_BYTES = 770 + 1118 + 191 + 86
};

/* Nothing changed but the checksum, the table and the places of pieces. */
static void assert_rest_kept(const struct scene *scene, struct cfs_span rom)
{
    ck_assert_uint_eq(rom.size, scene->before.size);
    scene_assert_kept(scene, rom, 0, 0xFFDC);
    scene_assert_kept(scene, rom, 0xFFE0, 0xC0BAA);
    scene_assert_kept(scene, rom, 0xC93B0, 0xCF000);
    scene_assert_kept(scene, rom, 0x100000, (uint32_t)rom.size);
}

/* Noise, then one tile to the end. Each cell of noise adds a byte, give or take one for the end. */
static struct cfs_span large_piece(uint32_t noisy_cells)
{
    struct cfs_span noise = som_noise(128, 128);
    GByteArray *piece = g_byte_array_new();
    cfs_append(piece, cfs_span_slice(noise, 0, 2 + noisy_cells));
    cfs_append_fill(piece, 0xAF, noise.size - piece->len);
    return test_keep(g_byte_array_free_to_bytes(piece));
}

TEST(a_piece_that_fits_changes_only_its_own_bytes_and_the_checksum)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span rom = scene_save(&scene, 14, som_noise(10, 10));

    scene_assert_kept(&scene, rom, 0, 0xFFDC);
    scene_assert_kept(&scene, rom, 0xFFE0, som_model_offset(scene.before, 14));
    scene_assert_kept(&scene, rom, som_model_offset(scene.before, 15), 0x200000);
}

TEST(a_repack_copes_with_a_threshold_below_the_one_before_it)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    sample_som_put(rom->data, 0xD0004, 2, 0xA3);
    g_autoptr(cfs_project) project = som_open(rom);
    struct cfs_span piece = som_noise(36, 36);
    fixture_save(project, "pieces/0001.bin", piece);

    struct cfs_span after = test_read(SOM_IMAGE);
    struct cfs_extent stored = {0, 0};
    assert_same_bytes(test_keep(som_model_load(after, 1, 0, &stored)), piece);
    ck_assert_uint_ge(cfs_span_le16(after, 0xD0004), cfs_span_le16(after, 0xD0002));
}

TEST(a_shrunk_piece_grows_back_in_place_without_the_sidecar)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span original = cfs_span_of(scene.pieces->pieces[14]);
    scene_save(&scene, 14, som_noise(1, 1));
    scene_lose_sidecar(&scene);

    ck_assert_uint_eq(scene_count_moved(scene.before, scene_save(&scene, 14, original)), 0);
}

TEST(a_grown_piece_moves_to_the_gap_in_its_bank_with_its_aliases)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span rom = scene_save(&scene, 752, som_noise(32, 23));

    ck_assert_uint_eq(som_model_offset(rom, 752), 0xFFCFF);
    ck_assert_uint_eq(som_model_offset(rom, 741), 0xFFCFF);
    ck_assert_uint_eq(scene_count_moved(scene.before, rom), 1);
    scene_assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(space_that_one_piece_left_serves_another_without_the_sidecar)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    size_t size = som_model_stream(scene.before, 14).size;
    ck_assert_uint_gt(size, som_model_stream(scene.before, 4).size + 16);
    scene_save(&scene, 14, som_noise(1, 1));
    scene_lose_sidecar(&scene);
    struct cfs_span rom = scene_save(&scene, 4, som_noise(8, (uint32_t)(size - 5) / 8));

    ck_assert_uint_eq(som_model_offset(rom, 4), som_model_offset(scene.before, 14) + 3);
    ck_assert_uint_eq(scene_count_moved(scene.before, rom), 1);
}

TEST(a_repack_moves_thresholds_and_keeps_id_order_and_every_stream)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t size = (uint32_t)som_model_stream(scene.before, 14).size;
    struct cfs_span rom = scene_save(&scene, 14, som_noise(32, (size + 760) / 32));

    ck_assert_uint_lt(cfs_span_le16(rom, 0xD0000), 163);
    ck_assert_uint_lt(cfs_span_le16(rom, 0xD0002), 518);
    ck_assert_uint_eq(cfs_span_le16(rom, 0xD0004), 768);
    for (uint32_t id = 1; id < 753; id++) {
        uint32_t step = som_model_offset(rom, id + 1) - som_model_offset(rom, id);
        if (step != (sample_som_has_body(id) ? som_model_stream(rom, id).size : 0)) {
            ck_abort_msg("piece %u is %u bytes before the next", id, step);
        }
    }
    ck_assert_uint_eq(scene_count_reencoded(&scene, rom, 14), 0);
    scene_assert_kept(&scene, rom, 0xC0000, 0xD0000);
    scene_assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(the_last_threshold_moves_before_any_piece_is_reencoded)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t size = (uint32_t)som_model_stream(scene.before, 14).size;
    struct cfs_span rom = scene_save(&scene, 14, som_noise(32, (size + 850) / 32));

    ck_assert_uint_lt(cfs_span_le16(rom, 0xD0004), 754);
    ck_assert_uint_eq(scene_count_reencoded(&scene, rom, 14), 0);
    scene_assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(other_pieces_are_reencoded_only_as_far_as_needed)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t size = (uint32_t)som_model_stream(scene.before, 14).size;
    struct cfs_span rom = scene_save(&scene, 14, som_noise(64, (size + GAP_BYTES + 100) / 64));

    ck_assert_uint_gt(scene_count_reencoded(&scene, rom, 14), 0);
    ck_assert_uint_lt(scene_count_reencoded(&scene, rom, 14), 100);
    scene_assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(the_missing_byte_count_is_right_and_stamps_survive_the_tightest_fit)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t cells = 16000;
    uint32_t missing = scene_missing_bytes(&scene, 14, large_piece(cells), "`cartfs expand`");
    /* The run at the end costs 2 bytes for each 128 cells. */
    cells -= missing * 64 / 63;
    ck_assert_uint_le(scene_missing_bytes(&scene, 14, large_piece(cells + 4), "`cartfs expand`"),
                      8);
    struct cfs_span rom = scene_save(&scene, 14, large_piece(cells - 4));

    ck_assert_uint_gt(scene_count_reencoded(&scene, rom, 14), 400);
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        bool special = id % SAMPLE_SOM_STAMPS_EVERY == 0 || id % SAMPLE_SOM_OUTSIDE_EVERY == 0;
        if (special && scene_was_reencoded(&scene, rom, id)) {
            ck_abort_msg("piece %u was re-encoded", id);
        }
    }
    scene_assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(a_gap_that_holds_data_is_left_alone)
{
    GByteArray *hack = sample_som_new();
    hack->data[0xFFF00] = 0x42;
    g_auto(owned_scene) scene = scene_of(hack);

    scene_assert_kept(&scene, scene_save(&scene, 752, som_noise(32, 23)), 0xFFCFE, 0x100000);
    scene_assert_kept(&scene, scene_save(&scene, 14, som_noise(64, 64)), 0xFFCFE, 0x100000);
}

/* Another tool drops piece 880 and uses its bytes, perhaps for a table of blanks. */
TEST_WITH(bytes_that_no_piece_claims_are_not_free, .repeat = 3, .one_in = 3)
{
    GByteArray *hack = sample_som_new();
    uint32_t start = som_model_offset(cfs_span_of_array(hack), 880);
    uint32_t end = som_model_offset(cfs_span_of_array(hack), 881);
    memset(hack->data + start, (int[]){0x00, 0xFF, 0x5A}[_i], end - start);
    hack->data[end - 1] = (uint8_t[]){0x00, 0xFF, 0xFA}[_i];
    sample_som_put(hack->data, 0xD0004 + 2 * 880, 2, end);
    g_auto(owned_scene) scene = scene_of(hack);

    scene_assert_kept(&scene, scene_save(&scene, 14, som_noise(64, 64)), start, end);
    scene_assert_kept(&scene, scene_save(&scene, 14, som_noise(2, 2)), start, end);
    scene_assert_kept(&scene, scene_save(&scene, 802, som_noise(64, 70)), start, end);
}

TEST(a_piece_that_does_not_decode_keeps_its_bytes_and_its_bank)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t start = som_model_offset(scene.before, 300);
    uint32_t end = som_model_offset(scene.before, 301);
    scene.stock->data[start + 2] = 0xFB; /* a stamp that it does not define */
    scene.pieces->pieces[300] = NULL;
    test_write(SOM_IMAGE, scene.before);
    fixture_reopen(&scene.project);
    assert_contains(fixture_asset(scene.project, "pieces/0300.bin")->damage, "stamp");

    struct cfs_span rom = scene_save(&scene, 14, som_noise(64, 64));
    ck_assert_uint_eq(som_model_offset(rom, 300), start);
    scene_assert_kept(&scene, rom, start, end);
    scene_refuse_expand(&scene, CFS_ERROR_DAMAGED, "pieces/0300.bin does not decode");

    scene_assert_kept(&scene, scene_save(&scene, 300, som_noise(4, 4)), start + 1, end);
    scene_expand(&scene);
}

/* Nearly any bytes decode as a piece, so decoding does not prove that they are one. */
TEST(data_that_a_hack_keeps_over_an_unlisted_piece_is_never_overwritten)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    const struct cfs_som *som = cfs_project_snapshot(scene.project)->catalog->detail;
    uint32_t id = 15;
    while (som->slots[id].listed || som->slots[id].role != CFS_SOM_ROLE_PIECE) {
        id++;
    }
    uint32_t start = som_model_offset(scene.before, id);
    uint32_t end = som_model_offset(scene.before, id + 1);
    memset(scene.stock->data + start, 0x00, end - start);
    test_write(SOM_IMAGE, scene.before);
    fixture_reopen(&scene.project);
    scene.pieces = som_dictionary_of(scene.before);

    scene_assert_kept(&scene, scene_save(&scene, 14, som_noise(64, 64)), start, end);
    scene_assert_kept(&scene, scene_save(&scene, id, som_noise(1, 1)), start, end);
}

TEST(a_palette_kept_over_pieces_is_never_overwritten)
{
    GByteArray *hack = sample_som_new();
    hack->data[0x89000 + 1] = 16; /* the first map's palette set */
    g_auto(owned_scene) scene = scene_of(hack);
    uint32_t start = 0xC8000 + 210 * 16;
    uint32_t under = 883;
    while (som_model_offset(scene.before, under) > start) {
        under--;
    }

    scene_assert_kept(&scene, scene_save(&scene, under, som_noise(4, 4)), start, start + 210);
    scene_assert_kept(&scene, scene_save(&scene, 14, som_noise(64, 64)), start, start + 210);
}

TEST(ids_that_share_a_piece_stay_shared_until_one_is_written)
{
    GByteArray *hack = sample_som_new();
    memcpy(hack->data + 0xD0004 + 2 * 40, hack->data + 0xD0004 + 2 * 20, 2);
    g_auto(owned_scene) scene = scene_of(hack);

    struct cfs_span rom = scene_save(&scene, 14, som_noise(64, 40));
    ck_assert_uint_ne(som_model_offset(rom, 20), som_model_offset(scene.before, 20));
    ck_assert_uint_eq(som_model_offset(rom, 20), som_model_offset(rom, 40));

    rom = scene_save(&scene, 20, som_noise(4, 4));
    ck_assert_uint_ne(som_model_offset(rom, 20), som_model_offset(rom, 40));
}

TEST(an_id_with_no_piece_can_be_given_one)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    fixture_save(scene.project, "pointers/pieces/0760.bin",
                 fixture_content(scene.project, "pointers/pieces/0600.bin"));

    scene_save(&scene, 760, som_noise(8, 8));
    ck_assert_uint_ne(som_model_offset(scene_save(&scene, 14, som_noise(64, 40)), 760), 0xFFCFF);
}

static GByteArray *randomized(void)
{
    GByteArray *rom = sample_som_new();
    sample_som_randomize(rom);
    return rom;
}

TEST(with_the_randomizers_table_a_piece_simply_moves)
{
    g_auto(owned_scene) scene = scene_of(randomized());
    struct cfs_span rom = scene_save(&scene, 18, som_noise(124, 124));
    ck_assert_uint_ge(som_model_offset(rom, 17), 0x220000);
    ck_assert_uint_eq(scene_count_moved(scene.before, rom), 1);

    scene_lose_sidecar(&scene);
    for (uint32_t id = 2; id <= 8; id += 2) {
        rom = scene_save(&scene, id, som_noise(128, 128));
    }
    ck_assert_uint_eq(som_model_offset(rom, 8) >> 16, 0x23);
    rom = scene_save(&scene, 5, som_noise(4, 4));
    ck_assert_uint_eq(som_model_offset(rom, 5), 0x209000);
    scene_assert_kept(&scene, rom, 0xD0000, 0xD0804);
    scene_assert_kept(&scene, rom, 0x200000, 0x208000);
    scene_assert_same_ids(&scene);
    scene_refuse_expand(&scene, CFS_ERROR_UNSUPPORTED, "nothing to expand");
}

TEST(a_full_randomized_image_says_what_is_missing)
{
    GByteArray *hack = randomized();
    hack->data[0x3FFFFF] = 1;
    g_auto(owned_scene) scene = scene_of(hack);

    /* The largest gap, less its first byte, where an end mark points. */
    ck_assert_uint_eq(scene_missing_bytes(&scene, 14, som_noise(64, 64), "no blank bank"),
                      4098 - 1117);
}

/* On the stock, an expanded and a randomized image. */
TEST_WITH(random_grows_and_shrinks_agree_with_a_dictionary, .repeat = 3, .timeout = 300, .soak = 3)
{
    g_auto(owned_scene) scene = scene_of(_i == 2 ? randomized() : sample_som_new());
    if (_i == 1) {
        scene_expand(&scene);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    size_t refused = 0;
    for (int step = 1; step <= 60; step++) {
        uint32_t id = 0;
        while (!sample_som_has_body(id)) { /* few enough that most are saved again */
            id = 1 + 44 * (uint32_t)g_rand_int_range(random, 0, 21);
        }
        int32_t most = g_rand_int_range(random, 0, 3) == 0 ? 12 : (_i == 0 ? 56 : 110);
        struct cfs_span piece = som_noise((uint32_t)g_rand_int_range(random, 1, most),
                                          (uint32_t)g_rand_int_range(random, 1, most));
        g_autoptr(GError) error = NULL;
        if (!som_try_save(scene.project, scene.pieces, id, piece, &error)) {
            assert_error(error, CFS_ERROR_NO_SPACE, "bytes missing");
            refused++;
        }
        if (step % 10 == 0) {
            som_verify(scene.pieces);
            scene_lose_sidecar(&scene);
        }
    }
    ck_assert_uint_lt(refused, 20);
    scene_assert_same_ids(&scene);

    /* No byte has leaked: each is a piece's or filler, or lies in a gap that was never needed. */
    struct cfs_span rom = test_read(SOM_IMAGE);
    const cfs_catalog *catalog = cfs_project_snapshot(scene.project)->catalog;
    /* The randomizer itself abandoned the bytes of piece 5. */
    uint32_t start = (uint32_t[]){0xD0804, 0x210000, som_model_offset(scene.before, 6)}[_i];
    for (uint32_t at = start; at < (_i == 1 ? 0x250000 : 0xFFCFE); at++) {
        if (rom.data[at] != 0xFA && cfs_extents_run_at(catalog->claimed, at).length == 0) {
            ck_abort_msg("0x%x is lost", at);
        }
    }
}
