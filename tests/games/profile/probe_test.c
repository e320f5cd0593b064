#include "cartfs/games/profile/probe.h"

#include "codecs/trial.h"
#include "games/profile/scene.h"

enum {
    PATIENCE = 600000, /* milliseconds: so that no test depends on the machine's speed */
    SIZE = 1 << 20,
};

static const char *const platforms[] = {"snes-lorom", "snes-hirom", "gba", "mega-drive", "flat"};

/* Runs `cartfs probe` and returns the profile that it prints. Asserts that it wrote nothing, and
 * that the profile opens the image with nothing damaged. */
static const char *draft_for(const char *image)
{
    struct cfs_span before = test_read(image);
    sh("cartfs probe %s > draft", image);
    assert_same_bytes(test_read(image), before);
    sh("test ! -e %s.cartfs", image);
    sh("cartfs check --profile draft %s", image);
    return sh("cat draft");
}

static size_t count_tables(const char *platform, struct cfs_span bytes)
{
    g_autoptr(cfs_probe) probe = cfs_probe_run(cfs_console_find(platform), bytes, PATIENCE);
    return probe->tables->len;
}

TEST(probe_finds_mario_karts_tracks_through_both_layers)
{
    assert_contains(draft_for(fixture_sample("smk")),
                    "pointers = 0x1eb5b\ncount = 24\ncodec = lz5, lz5\ninner-size = 65536\n"
                    "size = 16384\n");
}

TEST(probe_finds_fire_emblems_tile_configs_among_other_slots)
{
    assert_contains(draft_for(fixture_sample("fe")),
                    "pointers = 0x8b363c\nslots = 3, 16\ncodec = gba-lz77\nsize = 9216\n");
}

TEST(probe_finds_big_endian_pointers_in_a_flat_file)
{
    struct cfs_span file =
        fixture_patched(noise(1, 0x1000), 0x101, test_hex("00000800000008060000080c00000812"));
    test_write(
        "data",
        fixture_patched(file, 0x800, test_hex("0055f86301ff0055f86401ff0055f86501ff0055f86601ff")));
    assert_contains(draft_for("data"),
                    "pointers = 0x101\ncount = 4\norder = big\ncodec = lz5\nmax-size = 104\n");
}

enum {
    IMAGE_SIZE = 0x10000,
    POINTERS = 0x1000,
    STREAMS = 0x2000,
};

/* Where `build` puts pointers, and what they lead to. */
struct layout {
    const struct cfs_codec *codec;
    uint32_t count;
    uint32_t stride;
    uint32_t gap;  /* after each stream */
    uint32_t size; /* unpacked; 0 for a different one each */
    uint8_t flag;  /* in each pointer's top byte */
};

/* Writes a Mega Drive ROM of noise with such a table as "image". Without its name it is flat. */
static void build(struct layout layout, bool is_mega_drive)
{
    struct cfs_span image = noise(7, IMAGE_SIZE);
    if (is_mega_drive) {
        image = fixture_patched(image, 0x100, CFS_SPAN_TEXT("SEGA MEGA DRIVE "));
    }
    for (uint32_t i = 0, at = STREAMS; i < layout.count; i++) {
        struct cfs_span plain =
            trial_input(2 * i + 1, layout.size ? layout.size : 1024 + 32 * i, 100, 0, 256);
        struct cfs_span stream = trial_encode(&(struct cfs_chain){.outer = layout.codec}, plain);
        uint8_t pointer[4];
        cfs_put_int(pointer, 4, CFS_BIG_ENDIAN, (uint32_t)layout.flag << 24 | at);
        image = fixture_patched(image, POINTERS + i * layout.stride, CFS_SPAN(pointer));
        image = fixture_patched(image, at, stream);
        at = cfs_round_up(at + (uint32_t)stream.size, 2) + layout.gap;
    }
    test_write("image", image);
}

static const struct cfs_codec *const learnt[] = {
    &cfs_codec_kosinski, &cfs_codec_kosinski_moduled,
    &cfs_codec_nemesis,  &cfs_codec_enigma,
    &cfs_codec_lz1,      &cfs_codec_lz2,
    &cfs_codec_lz5,      &cfs_codec_hal,
    &cfs_codec_gba_lz77,
};

TEST_WITH(probe_is_sure_of_eight_streams_end_to_end_and_names_their_codec,
          .repeat = G_N_ELEMENTS(learnt), .one_in = 3)
{
    build((struct layout){learnt[_i], .count = 8, .stride = 4}, false);
    g_autofree char *wanted = g_strdup_printf(
        "[table at-1000]\npointers = 0x1000\ncount = 8\norder = big\ncodec = %s\nmax-size = 1248\n",
        learnt[_i]->name);
    const char *draft = draft_for("image");
    assert_contains(draft, "; Sure: of 8 streams from these and nearby pointers, 8 lie end to end");
    assert_contains(draft, wanted);
    ck_assert_str_eq(sh("grep -c '^.table' draft"), "1\n");
}

TEST(probe_is_less_sure_of_fewer_or_scattered_streams_that_could_be_chance)
{
    build((struct layout){&cfs_codec_lz5, .count = 4, .stride = 4}, false);
    assert_contains(draft_for("image"), "; Likely: of 4 streams");
    build((struct layout){&cfs_codec_lz5, .count = 4, .stride = 4, .gap = 99, .size = 999}, false);
    assert_contains(draft_for("image"), "; Likely: of 4 streams from these and nearby pointers, 0 "
                                        "lie end to end and 4 share a size");
    build((struct layout){&cfs_codec_lz5, .count = 8, .stride = 4, .gap = 99}, false);
    assert_contains(draft_for("image"), "; A guess: of 8 streams");
    build((struct layout){&cfs_codec_kosinski, .count = 4, .stride = 4, .gap = 99}, false);
    assert_contains(draft_for("image"), "; Sure: of 4 streams");
}

TEST(probe_prefers_lz1_to_lz5_and_says_that_both_fit)
{
    build((struct layout){&cfs_codec_lz1, .count = 4, .stride = 4}, false);
    const char *draft = draft_for("image");
    assert_contains(draft, "; They also decode as lz5. Make sure");
    assert_contains(draft, "codec = lz1\n");
}

TEST(probe_finds_pointers_in_records_and_under_flags)
{
    build((struct layout){&cfs_codec_nemesis, .count = 5, .stride = 6}, true);
    assert_contains(draft_for("image"),
                    "pointers = 0x1000\ncount = 5\nstride = 6\ncodec = nemesis");
    build((struct layout){&cfs_codec_kosinski, .count = 5, .stride = 12, .flag = 4}, true);
    assert_contains(
        draft_for("image"),
        "pointers = 0x1001\ncount = 5\nstride = 12\npointer-size = 3\ncodec = kosinski");
}

TEST(probe_lists_a_stream_with_a_lone_pointer_in_a_comment)
{
    build((struct layout){&cfs_codec_kosinski, .count = 1, .size = 4096}, true);
    const char *output = sh("cartfs probe image");
    assert_contains(output, ";   kosinski at 0x2000, ");
    assert_contains(output, " bytes for 4096; a pointer at 0x1000\n");
    assert_contains(output, "no run of pointers");
}

TEST(probe_prints_no_table_whose_streams_overlap)
{
    struct cfs_span file =
        fixture_patched(noise(1, 0x1000), 0x101, test_hex("0000080000000804000008080000080c"));
    struct cfs_span apart = test_hex("e46455ff e46555ff e46655ff e46755ff");
    struct cfs_span one_end_mark_lost = test_hex("e46455ff 3f553f55 e46655ff e46755ff");
    ck_assert_uint_gt(count_tables("flat", fixture_patched(file, 0x800, apart)), 0);
    ck_assert_uint_eq(count_tables("flat", fixture_patched(file, 0x800, one_end_mark_lost)), 0);
}

TEST(probe_leaves_the_odd_overlapping_pair_out_of_a_long_list)
{
    g_autoptr(GByteArray) pointers = g_byte_array_new();
    g_autoptr(GByteArray) streams = g_byte_array_new();
    for (uint32_t slot = 0; slot < 10; slot++) {
        cfs_append_int(pointers, 4, CFS_LITTLE_ENDIAN, 0x800 + streams->len);
        cfs_append(streams, test_hex(slot == 4 ? "3f553f55" : "e46455ff"));
    }
    struct cfs_span file = fixture_patched(noise(1, 0x1000), 0x100, cfs_span_of_array(pointers));
    test_write("data", fixture_patched(file, 0x800, cfs_span_of_array(streams)));
    assert_contains(draft_for("data"), "; Another 2 overlap each other, and are left out.\n");
    assert_contains(draft_for("data"), "pointers = 0x100\nslots = 0-3, 6-9\n");
}

TEST(probe_prints_only_one_of_two_tables_whose_streams_overlap_each_others)
{
    struct cfs_span file = noise(1, 0x1000);
    file = fixture_patched(file, 0x100, test_hex("00000800 00000806 0000080c 00000812"));
    file = fixture_patched(file, 0x200, test_hex("00000802 00000808 0000080e 00000814"));
    file = fixture_patched(file, 0x800,
                           test_hex("3f11e46455ff 3f11e46555ff 3f11e46655ff 3f11e46755ff"));
    test_write("data", file);
    draft_for("data");
    ck_assert_str_eq(sh("grep '^.table' draft"), "[table at-100]\n");
}

TEST_WITH(probe_invents_nothing_in_dragons_castle, .skip = test_needs_corpus)
{
    const char *output = sh("cartfs probe '%s/dragons-castle/witch.bin'", test_corpus());
    assert_contains(output, "no run of pointers");
    ck_assert_ptr_null(strstr(output, " a pointer at "));
}

TEST(an_image_full_of_pointers_to_one_stream_stops_the_search)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cfs_append(bytes, test_hex("00000000 1024000060 00f000f000 0000"));
    while (bytes->len < 4 * SIZE) {
        cfs_append_int(bytes, 4, CFS_LITTLE_ENDIAN, 0x08000004);
    }
    g_autoptr(cfs_probe) probe = cfs_probe_run(&cfs_gba, cfs_span_of_array(bytes), PATIENCE);
    ck_assert(probe->is_cut_short);
    ck_assert_uint_eq(probe->tables->len, 0);
}

TEST_WITH(probe_finds_no_table_in_random_bytes_or_in_fill, .repeat = G_N_ELEMENTS(platforms),
          .soak = G_N_ELEMENTS(platforms) - 1)
{
    for (uint32_t seed = 0; seed < 3; seed++) {
        ck_assert_uint_eq(count_tables(platforms[_i], noise(seed, SIZE)), 0);
    }
    for (int fill = 0; fill <= 0xFF; fill += 0xFF) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        cfs_append_fill(bytes, (uint8_t)fill, SIZE);
        ck_assert_uint_eq(count_tables(platforms[_i], cfs_span_of_array(bytes)), 0);
    }
}

TEST(a_probe_that_runs_out_of_time_says_so)
{
    g_autoptr(cfs_probe) probe = cfs_probe_run(cfs_console_find("snes-hirom"), noise(1, SIZE), 0);
    ck_assert(probe->is_cut_short);
}

TEST(probe_says_when_it_found_nothing)
{
    sh("touch empty");
    assert_contains(sh("cartfs probe empty"), "no run of pointers");
}
