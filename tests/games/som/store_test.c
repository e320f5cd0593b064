/* Where saved pieces go. The loader model judges every result from the file. */
#include <stdlib.h>

#include "support/som_model.h"

#define DROP_SIDECAR "rm -r " SOM_IMAGE ".cartfs"

enum {
    GAP_BYTES = 770 + 1118 + 191 + 86
};

struct scene {
    GByteArray *stock;
    struct cfs_span before;
    cfs_project *project;
    struct som_dictionary *pieces;
};

typedef struct scene owned_scene;

/* Takes `rom`. */
static struct scene scene_of(GByteArray *rom)
{
    struct cfs_span before = cfs_span_of_array(rom);
    return (struct scene){rom, before, som_open(rom), som_dictionary_of(before)};
}

static void scene_clear(struct scene *scene)
{
    cfs_project_free(scene->project);
    g_byte_array_unref(scene->stock);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_scene, scene_clear)

/* Saves, verifies, and returns the file. */
static struct cfs_span save(struct scene *scene, uint32_t id, struct cfs_span content)
{
    som_save(scene->project, scene->pieces, id, content);
    som_verify(scene->pieces);
    return test_read(SOM_IMAGE);
}

static struct cfs_span expand(struct scene *scene)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_project_expand(scene->project, outcome, &error);
    assert_no_error(error);
    som_verify(scene->pieces);
    return test_read(SOM_IMAGE);
}

static void refuse_expand(struct scene *scene, enum cfs_error_code code, const char *part)
{
    struct cfs_span before = test_read(SOM_IMAGE);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_project_expand(scene->project, outcome, &error);
    assert_error(error, code, part);
    assert_same_bytes(test_read(SOM_IMAGE), before);
}

static void lose_sidecar(struct scene *scene)
{
    sh(DROP_SIDECAR);
    fixture_reopen(&scene->project);
}

static void assert_kept(const struct scene *scene, struct cfs_span rom, uint32_t start,
                        uint32_t end)
{
    assert_same_bytes(cfs_span_slice(rom, start, end - start),
                      cfs_span_slice(scene->before, start, end - start));
}

/* Nothing changed but the checksum, the table and the places of pieces. */
static void assert_rest_kept(const struct scene *scene, struct cfs_span rom)
{
    ck_assert_uint_eq(rom.size, scene->before.size);
    assert_kept(scene, rom, 0, 0xFFDC);
    assert_kept(scene, rom, 0xFFE0, 0xC0BAA);
    assert_kept(scene, rom, 0xC93B0, 0xCF000);
    assert_kept(scene, rom, 0x100000, (uint32_t)rom.size);
}

static bool was_reencoded(const struct scene *scene, struct cfs_span rom, uint32_t id)
{
    return sample_som_has_body(id) &&
           !cfs_span_equal(som_model_stream(rom, id), som_model_stream(scene->before, id));
}

static size_t count_reencoded(const struct scene *scene, struct cfs_span rom, uint32_t edited)
{
    size_t count = 0;
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        count += id != edited && was_reencoded(scene, rom, id);
    }
    return count;
}

static size_t count_moved(struct cfs_span before, struct cfs_span after)
{
    size_t count = 0;
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        count +=
            sample_som_has_body(id) && som_model_offset(before, id) != som_model_offset(after, id);
    }
    return count;
}

/* The same ids are files, symlinks and absent as in the sample. */
static void assert_same_ids(const struct scene *scene)
{
    const cfs_catalog *catalog = cfs_project_snapshot(scene->project)->catalog;
    size_t aliases = 0;
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        const struct cfs_symlink *link = &g_array_index(catalog->symlinks, struct cfs_symlink, i);
        aliases += g_str_has_prefix(link->path, "pieces/") ? 1 : 0;
    }
    ck_assert_uint_eq(aliases, 56);
    for (uint32_t id = 0; id < SOM_IDS; id++) {
        if ((cfs_catalog_find(catalog, som_path(id)) != NULL) != sample_som_has_body(id)) {
            ck_abort_msg("piece %u came or went", id);
        }
    }
}

/* Asserts that the save runs out of room, and returns how many bytes the reason says are missing.
 */
static uint32_t missing_bytes(struct scene *scene, uint32_t id, struct cfs_span content,
                              const char *advice)
{
    struct cfs_span before = test_read(SOM_IMAGE);
    g_autoptr(GError) error = NULL;
    som_try_save(scene->project, scene->pieces, id, content, &error);
    assert_error(error, CFS_ERROR_NO_SPACE, advice);
    assert_same_bytes(test_read(SOM_IMAGE), before);
    return (uint32_t)strtoul(strstr(error->message, "bytes, ") + strlen("bytes, "), NULL, 10);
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
    struct cfs_span rom = save(&scene, 14, som_noise(10, 10));

    assert_kept(&scene, rom, 0, 0xFFDC);
    assert_kept(&scene, rom, 0xFFE0, som_model_offset(scene.before, 14));
    assert_kept(&scene, rom, som_model_offset(scene.before, 15), 0x200000);
}

TEST(a_shrunk_piece_grows_back_in_place_without_the_sidecar)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span original = cfs_span_of(scene.pieces->pieces[14]);
    save(&scene, 14, som_noise(1, 1));
    lose_sidecar(&scene);

    ck_assert_uint_eq(count_moved(scene.before, save(&scene, 14, original)), 0);
}

TEST(a_grown_piece_moves_to_the_gap_in_its_bank_with_its_aliases)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span rom = save(&scene, 752, som_noise(32, 23));

    ck_assert_uint_eq(som_model_offset(rom, 752), 0xFFCFF);
    ck_assert_uint_eq(som_model_offset(rom, 741), 0xFFCFF);
    ck_assert_uint_eq(count_moved(scene.before, rom), 1);
    assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(space_that_one_piece_left_serves_another_without_the_sidecar)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    size_t size = som_model_stream(scene.before, 14).size;
    ck_assert_uint_gt(size, som_model_stream(scene.before, 4).size + 16);
    save(&scene, 14, som_noise(1, 1));
    lose_sidecar(&scene);
    struct cfs_span rom = save(&scene, 4, som_noise(8, (uint32_t)(size - 5) / 8));

    ck_assert_uint_eq(som_model_offset(rom, 4), som_model_offset(scene.before, 14) + 3);
    ck_assert_uint_eq(count_moved(scene.before, rom), 1);
}

TEST(a_repack_moves_thresholds_and_keeps_id_order_and_every_stream)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t size = (uint32_t)som_model_stream(scene.before, 14).size;
    struct cfs_span rom = save(&scene, 14, som_noise(32, (size + 760) / 32));

    ck_assert_uint_lt(cfs_span_le16(rom, 0xD0000), 163);
    ck_assert_uint_lt(cfs_span_le16(rom, 0xD0002), 518);
    ck_assert_uint_eq(cfs_span_le16(rom, 0xD0004), 768);
    for (uint32_t id = 1; id < 753; id++) {
        uint32_t step = som_model_offset(rom, id + 1) - som_model_offset(rom, id);
        if (step != (sample_som_has_body(id) ? som_model_stream(rom, id).size : 0)) {
            ck_abort_msg("piece %u is %u bytes before the next", id, step);
        }
    }
    ck_assert_uint_eq(count_reencoded(&scene, rom, 14), 0);
    assert_kept(&scene, rom, 0xC0000, 0xD0000);
    assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(the_last_threshold_moves_before_any_piece_is_reencoded)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t size = (uint32_t)som_model_stream(scene.before, 14).size;
    struct cfs_span rom = save(&scene, 14, som_noise(32, (size + 850) / 32));

    ck_assert_uint_lt(cfs_span_le16(rom, 0xD0004), 754);
    ck_assert_uint_eq(count_reencoded(&scene, rom, 14), 0);
    assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(other_pieces_are_reencoded_only_as_far_as_needed)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t size = (uint32_t)som_model_stream(scene.before, 14).size;
    struct cfs_span rom = save(&scene, 14, som_noise(64, (size + GAP_BYTES + 100) / 64));

    ck_assert_uint_gt(count_reencoded(&scene, rom, 14), 0);
    ck_assert_uint_lt(count_reencoded(&scene, rom, 14), 100);
    assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(the_missing_byte_count_is_right_and_stamps_survive_the_tightest_fit)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    uint32_t cells = 16000;
    uint32_t missing = missing_bytes(&scene, 14, large_piece(cells), "`cartfs expand`");
    /* The run at the end costs 2 bytes for each 128 cells. */
    cells -= missing * 64 / 63;
    ck_assert_uint_le(missing_bytes(&scene, 14, large_piece(cells + 4), "`cartfs expand`"), 8);
    struct cfs_span rom = save(&scene, 14, large_piece(cells - 4));

    ck_assert_uint_gt(count_reencoded(&scene, rom, 14), 400);
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        bool special = id % SAMPLE_SOM_STAMPS_EVERY == 0 || id % SAMPLE_SOM_OUTSIDE_EVERY == 0;
        if (special && was_reencoded(&scene, rom, id)) {
            ck_abort_msg("piece %u was re-encoded", id);
        }
    }
    assert_same_ids(&scene);
    assert_rest_kept(&scene, rom);
}

TEST(a_gap_that_holds_data_is_left_alone)
{
    GByteArray *hack = sample_som_new();
    hack->data[0xFFF00] = 0x42;
    g_auto(owned_scene) scene = scene_of(hack);

    assert_kept(&scene, save(&scene, 752, som_noise(32, 23)), 0xFFCFE, 0x100000);
    assert_kept(&scene, save(&scene, 14, som_noise(64, 64)), 0xFFCFE, 0x100000);
}

/* Another tool drops piece 880 and uses its bytes, perhaps for a table of blanks. */
TEST_WITH(bytes_that_no_piece_claims_are_not_free, .repeat = 3)
{
    GByteArray *hack = sample_som_new();
    uint32_t start = som_model_offset(cfs_span_of_array(hack), 880);
    uint32_t end = som_model_offset(cfs_span_of_array(hack), 881);
    memset(hack->data + start, (int[]){0x00, 0xFF, 0x5A}[_i], end - start);
    hack->data[end - 1] = (uint8_t[]){0x00, 0xFF, 0xFA}[_i];
    sample_som_put(hack->data, 0xD0004 + 2 * 880, 2, end);
    g_auto(owned_scene) scene = scene_of(hack);

    assert_kept(&scene, save(&scene, 14, som_noise(64, 64)), start, end);
    assert_kept(&scene, save(&scene, 14, som_noise(2, 2)), start, end);
    assert_kept(&scene, save(&scene, 802, som_noise(64, 70)), start, end);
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

    struct cfs_span rom = save(&scene, 14, som_noise(64, 64));
    ck_assert_uint_eq(som_model_offset(rom, 300), start);
    assert_kept(&scene, rom, start, end);
    refuse_expand(&scene, CFS_ERROR_DAMAGED, "pieces/0300.bin does not decode");

    assert_kept(&scene, save(&scene, 300, som_noise(4, 4)), start + 1, end);
    expand(&scene);
}

TEST(a_palette_kept_over_pieces_is_never_overwritten)
{
    GByteArray *hack = sample_som_new();
    hack->data[0x87400 + 1] = 16; /* the first map's palette set */
    g_auto(owned_scene) scene = scene_of(hack);
    uint32_t start = 0xC8000 + 210 * 16;
    uint32_t under = 883;
    while (som_model_offset(scene.before, under) > start) {
        under--;
    }

    assert_kept(&scene, save(&scene, under, som_noise(4, 4)), start, start + 210);
    assert_kept(&scene, save(&scene, 14, som_noise(64, 64)), start, start + 210);
}

TEST(ids_that_share_a_piece_stay_shared_until_one_is_written)
{
    GByteArray *hack = sample_som_new();
    memcpy(hack->data + 0xD0004 + 2 * 40, hack->data + 0xD0004 + 2 * 20, 2);
    g_auto(owned_scene) scene = scene_of(hack);

    struct cfs_span rom = save(&scene, 14, som_noise(64, 40));
    ck_assert_uint_ne(som_model_offset(rom, 20), som_model_offset(scene.before, 20));
    ck_assert_uint_eq(som_model_offset(rom, 20), som_model_offset(rom, 40));

    rom = save(&scene, 20, som_noise(4, 4));
    ck_assert_uint_ne(som_model_offset(rom, 20), som_model_offset(rom, 40));
}

TEST(an_id_with_no_piece_can_be_given_one)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    fixture_save(scene.project, "pointers/pieces/0760.bin",
                 fixture_content(scene.project, "pointers/pieces/0600.bin"));

    save(&scene, 760, som_noise(8, 8));
    ck_assert_uint_ne(som_model_offset(save(&scene, 14, som_noise(64, 40)), 760), 0xFFCFF);
}

TEST(a_mount_repacks_refuses_and_saves_again_after_expanding)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    test_write("small", som_noise(64, 32));
    test_write("large", som_noise(128, 128));
    sh("mkdir mnt && cartfs mount " SOM_IMAGE " mnt");

    sh("cp small mnt/maps/131/pieces/0014.bin && cmp small mnt/pieces/0014.bin");
    assert_contains(sh_fails(1, "cp large mnt/pieces/0002.bin"), "No space left");
    assert_contains(sh("cat mnt/ERRORS.txt"), "cartfs expand");
    sh("cartfs expand " SOM_IMAGE " && cp large mnt/pieces/0002.bin && cartfs unmount mnt");

    g_autoptr(GBytes) small = cfs_span_copy(test_read("small"));
    g_autoptr(GBytes) large = cfs_span_copy(test_read("large"));
    scene.pieces->pieces[14] = small;
    scene.pieces->pieces[2] = large;
    som_verify(scene.pieces);
}

TEST(expanding_changes_two_bytes_of_code_and_spreads_the_pieces)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span rom = expand(&scene);

    ck_assert_uint_eq(rom.size, 0x300000);
    assert_same_bytes(cfs_span_slice(rom, 0x200000, 0x10000),
                      cfs_span_slice(scene.before, 0, 0x10000));
    ck_assert_uint_eq(rom.data[0xCC7A], 0xE1);
    ck_assert_uint_eq(rom.data[0xCC90], 0xE4);
    assert_kept(&scene, rom, 0, 0xCC7A);
    assert_kept(&scene, rom, 0xCC7B, 0xCC90);
    assert_kept(&scene, rom, 0xCC91, 0xFFD7);
    assert_kept(&scene, rom, 0xFFE0, 0xD0000);
    assert_kept(&scene, rom, 0xD0804, 0x200000);
    ck_assert_uint_eq(count_reencoded(&scene, rom, 0), 0);
    assert_same_ids(&scene);

    lose_sidecar(&scene);
    for (uint32_t bank = 0; bank < 4; bank++) {
        ck_assert(
            cfs_span_matches(rom, 0x210000 + (bank << 16), CFS_SPAN_TEXT("STAR\xF7\xFF\x08")));
        struct cfs_span after =
            save(&scene, (uint32_t[]){14, 301, 601, 802}[bank], som_noise(64, 64));
        ck_assert_uint_eq(count_moved(rom, after), bank + 1);
    }
}

TEST(an_expanded_image_repacks_runs_out_and_cannot_expand_again)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span expanded = expand(&scene);
    struct cfs_span rom = save(&scene, 14, som_noise(128, 128));
    for (size_t i = 0; i < 3; i++) {
        ck_assert_uint_ne(cfs_span_le16(rom, 0xD0000 + 2 * i),
                          cfs_span_le16(expanded, 0xD0000 + 2 * i));
    }
    save(&scene, 2, som_noise(128, 128));

    ck_assert_uint_gt(missing_bytes(&scene, 6, som_noise(128, 128), "already expanded"), 0);
    refuse_expand(&scene, CFS_ERROR_UNSUPPORTED, "already expanded");
    assert_same_ids(&scene);
}

TEST_WITH(expanding_keeps_out_of_what_another_tool_added, .repeat = 3)
{
    static const struct {
        uint32_t size, data, first_bank;
    } cases[] = {
        {0x300000, 0x200000, 0xF0}, {0x400000, 0x23FFF8, 0xE5}, {0x400000, 0x380000, 0xFA}};
    GByteArray *hack = sample_som_new();
    cfs_append_fill(hack, 0, cases[_i].size - hack->len);
    memcpy(hack->data + cases[_i].data, "its data", 8);
    g_auto(owned_scene) scene = scene_of(hack);
    struct cfs_span rom = expand(&scene);

    ck_assert_uint_eq(rom.data[0xCC7A], cases[_i].first_bank);
    assert_kept(&scene, rom, 0x200000, (cases[_i].first_bank - 0xC0) << 16);
}

TEST(expanding_is_refused_when_a_tag_protects_the_last_blank_banks)
{
    GByteArray *hack = sample_som_new();
    cfs_append_fill(hack, 0, 0x200000);
    memcpy(hack->data + 0x3AFFF8, "STAR\xFF\xFF\x00\x00", 8);
    g_auto(owned_scene) scene = scene_of(hack);

    refuse_expand(&scene, CFS_ERROR_NO_SPACE, "no four blank banks");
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
    struct cfs_span rom = save(&scene, 18, som_noise(124, 124));
    ck_assert_uint_ge(som_model_offset(rom, 17), 0x220000);
    ck_assert_uint_eq(count_moved(scene.before, rom), 1);

    lose_sidecar(&scene);
    for (uint32_t id = 2; id <= 8; id += 2) {
        rom = save(&scene, id, som_noise(128, 128));
    }
    ck_assert_uint_eq(som_model_offset(rom, 8) >> 16, 0x23);
    rom = save(&scene, 5, som_noise(4, 4));
    ck_assert_uint_eq(som_model_offset(rom, 5), 0x209000);
    assert_kept(&scene, rom, 0xD0000, 0xD0804);
    assert_kept(&scene, rom, 0x200000, 0x208000);
    assert_same_ids(&scene);
    refuse_expand(&scene, CFS_ERROR_UNSUPPORTED, "nothing to expand");
}

TEST(a_full_randomized_image_says_what_is_missing)
{
    GByteArray *hack = randomized();
    hack->data[0x3FFFFF] = 1;
    g_auto(owned_scene) scene = scene_of(hack);

    /* The largest gap, less its first byte, where an end mark points. */
    ck_assert_uint_eq(missing_bytes(&scene, 14, som_noise(64, 64), "no blank bank"), 4098 - 1117);
}

/* On the stock, an expanded and a randomized image. */
TEST_WITH(random_grows_and_shrinks_agree_with_a_dictionary, .repeat = 3, .timeout = 300)
{
    g_auto(owned_scene) scene = scene_of(_i == 2 ? randomized() : sample_som_new());
    if (_i == 1) {
        expand(&scene);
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
            assert_error(error, CFS_ERROR_NO_SPACE, "more than there is room for");
            refused++;
        }
        if (step % 10 == 0) {
            som_verify(scene.pieces);
            lose_sidecar(&scene);
        }
    }
    ck_assert_uint_lt(refused, 20);
    assert_same_ids(&scene);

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
