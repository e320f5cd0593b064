#include "support/kart.h"

static const struct smk_offsets *const us = &smk_offsets[SMK_US];

static struct cfs_span busy_map(const cfs_project *project, size_t count)
{
    return kart_noisy(fixture_content(project, CIRCUIT "map.bin"), 0, count, 192);
}

/* Saves `count` bytes of noise at `at` in an asset, and gives the image. */
static struct cfs_span save_noise(cfs_project *project, const char *path, size_t at, size_t count)
{
    fixture_save(project, path, kart_noisy(fixture_content(project, path), at, count, 256));
    return test_read(KART);
}

static void refuse_noise(cfs_project *project, const char *path, size_t at, size_t count,
                         const char *reason)
{
    fixture_refuse(project, path, kart_noisy(fixture_content(project, path), at, count, 256),
                   CFS_ERROR_NO_SPACE, reason);
}

TEST(a_rom_grows_to_1_mib_when_768_kib_are_taken_and_no_stream_crosses_a_bank)
{
    /* Another tool's block leaves 0x1000 bytes at the end of a bank. */
    struct cfs_span image = fixture_patched(kart_image(SMK_US, SMK_EPIC_EDIT), 0xBE000,
                                            CFS_SPAN_TEXT("STAR\xF7\x0F\x08\xF0"));
    g_autoptr(cfs_project) project = kart_open(image);
    uint32_t entry = us->maps + 3 * CIRCUIT_ID;

    fixture_save(project, CIRCUIT "map.bin", busy_map(project, 5000));

    struct cfs_span grown = test_read(KART);
    ck_assert_uint_eq(grown.size, 0x100000);
    ck_assert_uint_eq(kart_target(grown, entry), 0xC0008);
    assert_only_changed(image, grown, {entry, 3}, {0xC0000, 8 + kart_stream(grown, entry).length});
}

TEST(filler_is_used_only_past_others_tags_and_untagged_code)
{
    struct cfs_span image = kart_image(SMK_US, SMK_EPIC_EDIT);
    image = fixture_patched(image, 0xA0000, BYTES(0x6B));
    image = fixture_patched(image, 0xA0100, CFS_SPAN_TEXT("STAR\xFF\x3F\x00\xC0"));
    g_autoptr(cfs_project) project = kart_open(image);

    fixture_save(project, CIRCUIT "map.bin", busy_map(project, 5000));

    ck_assert_uint_eq(kart_target(test_read(KART), us->maps + 3 * CIRCUIT_ID), 0xA4110);
}

TEST(a_rom_padded_with_zeros_takes_blocks_there_and_stays_padded_with_zeros)
{
    test_write(KART, kart_image(SMK_US, 0));
    sh("truncate -s 1M " KART);
    g_autoptr(cfs_project) project = fixture_open(KART);
    uint32_t entry = us->maps + 3 * CIRCUIT_ID;
    struct cfs_span large = busy_map(project, 6000);
    struct cfs_span small = busy_map(project, 5000);

    fixture_save(project, CIRCUIT "map.bin", large);
    fixture_save(project, CIRCUIT "map.bin", small);

    struct cfs_span image = test_read(KART);
    ck_assert_uint_eq(kart_target(image, entry), STOCK_SIZE + 8);
    assert_same_bytes(kart_unpack(image, entry, 2), small);
    ck_assert_uint_eq(image.data[cfs_extent_end(kart_stream(image, entry))], 0);
}

TEST(zeros_are_not_free_in_the_bank_of_unknown_data_or_in_a_rom_padded_with_ff)
{
    uint32_t entry = us->maps + 3 * CIRCUIT_ID;
    for (int filler = 0x00; filler <= 0xFF; filler += 0xFF) {
        g_autoptr(GByteArray) image = smk_sample(SMK_US, 0);
        cfs_append(image, BYTES(0x6B));
        cfs_append_fill(image, 0, 0x7FEF);
        cfs_append_fill(image, (uint8_t)filler, 0x100000 - image->len);
        g_autoptr(cfs_project) project = kart_open(cfs_span_of_array(image));

        fixture_save(project, CIRCUIT "map.bin", busy_map(project, 5000));

        ck_assert_uint_eq(kart_target(test_read(KART), entry), 0x88008);
    }
}

TEST(a_full_rom_refuses_and_says_how_much_is_missing)
{
    g_autoptr(GByteArray) image = smk_sample(SMK_US, 0);
    cfs_append_fill(image, 0xEA, STOCK_SIZE);
    g_autoptr(cfs_project) project = kart_open(cfs_span_of_array(image));

    fixture_refuse(project, CIRCUIT "map.bin", busy_map(project, 5000), CFS_ERROR_NO_SPACE,
                   "bytes missing");
    fixture_refuse(project, CIRCUIT "ai.bin", kart_areas(100), CFS_ERROR_NO_SPACE,
                   "the AI of all tracks");
}

TEST(a_map_is_warned_of_past_the_stock_ram_use_and_refused_past_the_safe_one)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));

    fixture_refuse(project, CIRCUIT "map.bin", busy_map(project, MAP_SIZE), CFS_ERROR_INVALID,
                   "12288");
    fixture_refuse(project, CIRCUIT "map.bin", busy_map(project, 13000), CFS_ERROR_INVALID,
                   "12288");
    assert_contains(fixture_save(project, CIRCUIT "map.bin", busy_map(project, 9000)), "7639");
}

TEST(what_epic_edit_could_not_follow_stays_in_the_stock_image)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));

    refuse_noise(project, "themes/2-donut-plains/tileset.bin", 256, 2000, "Epic Edit's next save");
    refuse_noise(project, "themes/2-donut-plains/objects.bin", 0, 1000, "would erase it");
    refuse_noise(project, "common/tileset.bin", 256, 2000, "start of their bank");
}

TEST(a_tileset_moves_into_space_that_a_map_has_left)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    uint32_t map = kart_target(test_read(KART), us->maps + 3 * CIRCUIT_ID);
    fixture_save(project, CIRCUIT "map.bin", busy_map(project, 5000));

    struct cfs_span image = save_noise(project, "themes/7-rainbow-road/tileset.bin", 256, 384);

    ck_assert_uint_eq(kart_target(image, us->maps + 0x48 + 3 * 7), map);
}

TEST(a_patched_tileset_may_move_past_the_stock_image)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, SMK_EPIC_EDIT));
    const char *path = "themes/2-donut-plains/tileset.bin";

    struct cfs_span image = save_noise(project, path, 256, 6000);

    assert_same_bytes(kart_unpack(image, us->maps + 0x48 + 3 * 2, 1),
                      fixture_content(project, path));
}

TEST_WITH(a_tileset_that_runs_on_into_the_music_never_overwrites_it, .repeat = SMK_REGIONS)
{
    struct cfs_span stock = kart_image((enum smk_region)_i, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    const char *path = "themes/6-bowser-castle/tileset.bin";
    uint32_t start = kart_target(stock, smk_offsets[_i].maps + 0x48 + 3 * 6);
    struct cfs_span tiles = cfs_span_slice(fixture_content(project, path), 0, 256 + 32 * 4);
    ck_assert_uint_eq(fixture_content(project, path).size, 256 + 32 * 138 + 26);

    if (_i == SMK_US) {
        ck_assert_uint_eq(cfs_extent_end(fixture_asset(project, path)->stored), 0x49801);
        fixture_refuse(project, path, kart_noisy(fixture_content(project, path), 256, 2048, 256),
                       CFS_ERROR_NO_SPACE, "cut the file");
        fixture_save(project, path, tiles);
        assert_only_changed(stock, test_read(KART), cfs_extent_between(start, 0x49801));
    } else {
        fixture_refuse(project, path, tiles, CFS_ERROR_NO_SPACE, "Epic Edit");
    }
}

TEST(a_layout_that_other_tiles_run_on_into_moves_out_even_when_it_would_fit)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    uint32_t entry = us->maps + 0xA8;

    struct cfs_span image =
        save_noise(project, "themes/0-ghost-valley/background-layout.bin", 0, 1);

    assert_only_changed(stock, image, {entry, 3},
                        {STOCK_SIZE, 8 + kart_stream(image, entry).length});
}

TEST_WITH(ghost_valleys_background_takes_its_pointer_in_code_along, .repeat = SMK_REGIONS)
{
    struct cfs_span stock = kart_image((enum smk_region)_i, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    const struct smk_offsets *at = &smk_offsets[_i];

    struct cfs_span image =
        save_noise(project, "themes/0-ghost-valley/background-tiles.bin", 0, 300);

    assert_same_bytes(cfs_span_slice(image, at->maps + 0x90, 3), BYTES(0x08, 0x00, 0xC8));
    assert_same_bytes(cfs_span_slice(image, at->ghost, 5), BYTES(0xC8, 0x00, 0xA0, 0x08, 0x00));
}

TEST(the_logo_screen_keeps_its_palette_when_ghost_valleys_moves)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    const char *path = "themes/0-ghost-valley/palette.bin";
    struct cfs_span small =
        fixture_patched(kart_unpack(stock, us->maps + 0x60, 1), 34, BYTES(0, 0));

    save_noise(project, path, 0, 512);
    fixture_save(project, path, small);

    assert_only_changed(stock, test_read(KART), {us->maps + 0x60, 3}, {STOCK_SIZE, 600});
}

TEST(ai_that_fits_stays_in_place)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    struct cfs_span old = kart_ai(stock, SMK_US, 0);
    const char *path = "tracks/00-mario-circuit-3/ai.bin";

    fixture_save(project, path, kart_areas(3));
    assert_same_bytes(kart_ai(test_read(KART), SMK_US, 0), kart_areas(3));
    assert_only_changed(stock, test_read(KART), {us->ai_pointers + 0x30, 2},
                        {0x60526, (uint32_t)old.size});

    fixture_save(project, path, old);
    assert_same_bytes(test_read(KART), stock);
}

TEST(ai_whose_targets_lie_apart_is_overwritten_where_it_lies)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    struct cfs_span ai = kart_ai(stock, SMK_US, 0);
    stock = fixture_patched(stock, 0x63000, cfs_span_from(ai, ai.size - 72));
    stock = fixture_patched(stock, us->ai_pointers + 0x30, BYTES(0x00, 0x30));
    g_autoptr(cfs_project) project = kart_open(stock);
    ai = fixture_patched(fixture_patched(ai, 1, BYTES(3)), ai.size - 3, BYTES(9));

    fixture_save(project, "tracks/00-mario-circuit-3/ai.bin", ai);

    assert_same_bytes(kart_ai(test_read(KART), SMK_US, 0), ai);
    assert_only_changed(stock, test_read(KART), {0x60527, 1}, {0x63000 + 69, 1});
}

static void assert_ai(struct cfs_span before, enum smk_region region, unsigned edited,
                      struct cfs_span wanted)
{
    struct cfs_span after = test_read(KART);
    for (unsigned track = 0; track < 24; track++) {
        assert_same_bytes(kart_ai(after, region, track),
                          track == edited ? wanted : kart_ai(before, region, track));
    }
}

TEST_WITH(ai_that_outgrows_the_stock_bank_takes_every_track_to_a_new_one, .repeat = SMK_REGIONS)
{
    enum smk_region region = (enum smk_region)_i;
    const struct smk_offsets *at = &smk_offsets[region];
    struct cfs_span stock = kart_image(region, 0);
    g_autoptr(cfs_project) project = kart_open(stock);

    fixture_save(project, CIRCUIT "ai.bin", kart_areas(100));

    struct cfs_span moved = test_read(KART);
    assert_ai(stock, region, CIRCUIT_ID, kart_areas(100));
    ck_assert_uint_eq(moved.data[at->ai_bank], 0xC8);
    assert_only_changed(stock, moved, {at->ai_bank, 1}, {at->ai_pointers, 96},
                        {STOCK_SIZE, 21 * 200 + 809});

    fixture_save(project, CIRCUIT "ai.bin", kart_areas(127));
    assert_ai(stock, region, CIRCUIT_ID, kart_areas(127));
    assert_same_bytes(cfs_span_slice(test_read(KART), at->ai_pointers, 2 * CIRCUIT_ID),
                      cfs_span_slice(moved, at->ai_pointers, 2 * CIRCUIT_ID));
}

TEST_WITH(ai_moves_back_to_the_stock_bank_once_every_track_fits_there_again, .repeat = SMK_REGIONS)
{
    enum smk_region region = (enum smk_region)_i;
    const char *other = "tracks/00-mario-circuit-3/ai.bin";
    struct cfs_span stock = kart_image(region, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    fixture_save(project, CIRCUIT "ai.bin", kart_areas(100));
    fixture_save(project, other, kart_areas(100));

    fixture_save(project, CIRCUIT "ai.bin", kart_ai(stock, region, CIRCUIT_ID));
    ck_assert_uint_eq(test_read(KART).data[smk_offsets[region].ai_bank], 0xC8);

    fixture_save(project, other, kart_ai(stock, region, 0));
    assert_only_changed(stock, test_read(KART), {STOCK_SIZE, 0});
}

TEST(ai_that_moves_back_shorter_leaves_nothing_of_the_list_before_it)
{
    const char *path = "tracks/00-mario-circuit-3/ai.bin";
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    fixture_save(project, path, kart_areas(3));
    struct cfs_span in_place = test_read(KART);

    fixture_save(project, path, kart_areas(10));
    fixture_save(project, path, kart_areas(100));
    fixture_save(project, path, kart_areas(3));

    assert_only_changed(in_place, test_read(KART), {STOCK_SIZE, 0});
}

/* Three of the sample's battle courses share one list. */
TEST_WITH(ai_that_was_shared_is_shared_again_when_it_moves_back, .repeat = 3)
{
    static const char *const paths[] = {"tracks/20-battle-course-3/ai.bin",
                                        "tracks/21-battle-course-4/ai.bin",
                                        "tracks/23-battle-course-2/ai.bin"};
    const char *path = paths[_i];
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);

    fixture_save(project, path, kart_areas(100));
    fixture_save(project, path, kart_ai(stock, SMK_US, 20));

    assert_only_changed(stock, test_read(KART), {STOCK_SIZE, 0});
}

TEST(ai_moves_on_when_its_new_bank_is_full)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);
    fixture_save(project, CIRCUIT "ai.bin", kart_areas(30));
    uint8_t tag[8] = "STAR";
    cfs_put_int(tag + 4, 4, CFS_LITTLE_ENDIAN, 0x1207EDF8);
    test_write(KART, fixture_patched(test_read(KART), 0x81200, CFS_SPAN(tag)));
    fixture_reopen(&project);

    fixture_save(project, CIRCUIT "ai.bin", kart_areas(127));

    assert_ai(stock, SMK_US, CIRCUIT_ID, kart_areas(127));
    ck_assert_uint_eq(test_read(KART).data[us->ai_bank], 0xC9);
}

TEST(battle_courses_that_share_their_ai_part_when_one_is_written)
{
    struct cfs_span stock = kart_image(SMK_US, 0);
    g_autoptr(cfs_project) project = kart_open(stock);

    fixture_save(project, "tracks/21-battle-course-4/ai.bin", kart_areas(2));

    struct cfs_span image = test_read(KART);
    assert_ai(stock, SMK_US, 21, kart_areas(2));
    ck_assert_uint_eq(cfs_span_le16(image, us->ai_pointers + 2 * 20),
                      cfs_span_le16(image, us->ai_pointers + 2 * 23));
}
