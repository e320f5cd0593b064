#include "cartfs/base/text.h"

#include "codecs/trial.h"

static void set_option(struct cfs_chain *chain, const char *setting)
{
    g_auto(GStrv) halves = g_strsplit(setting, "=", 2);
    const struct cfs_codec_option *const *option = cfs_codec_lzss.options;
    while (strcmp((*option)->name + strlen("lzss-"), halves[0]) != 0) {
        option++;
    }
    uint32_t value = 0;
    if (!cfs_text_to_number(halves[1], &value)) {
        while (strcmp((*option)->choices[value], halves[1]) != 0) {
            value++;
        }
    }
    cfs_codec_set(&chain->options, *option, value);
}

/* `settings` are KEY=VALUE with spaces between them, and without "lzss-". */
static struct cfs_chain lzss(const char *settings)
{
    struct cfs_chain chain = {.outer = &cfs_codec_lzss};
    g_auto(GStrv) words = g_strsplit(settings, " ", 0);
    for (char **word = words; *word; word++) {
        set_option(&chain, *word);
    }
    return chain;
}

#define GBA "magic=0x10 magic-bytes=1 size-bytes=3 size-order=little"
#define OKUMURA                                                                                    \
    "size=packed flag-order=low-first literal-flag=1 copy-order=little length-shift=8 "            \
    "source=ring ring-start=0xfee fill=spaces"

TEST(each_option_changes_the_stream_as_it_says)
{
    static const struct {
        const char *settings, *stream;
    } layouts[] = {
        {"", "0008 20 6162 0013"},
        {"magic=0x4c5a magic-bytes=2", "4c5a 0008 20 6162 0013"},
        {"size=packed", "0005 20 6162 0013"},
        {"size=total magic-bytes=1", "00 0008 20 6162 0013"},
        {"size=none", "30 6162 0013 0000"},
        {"size-bytes=4 size-order=little", "08000000 20 6162 0013"},
        {"flag-order=low-first", "0008 04 6162 0013"},
        {"literal-flag=1", "0008 c0 6162 0013"},
        {"copy-order=little", "0008 20 6162 1300"},
        {"length-shift=12", "0008 20 6162 3001"},
        {"length-bias=2 distance-bias=0", "0008 20 6162 0024"},
        {"length-bits=3 distance-bits=5", "0008 20 6162 0b"},
        {"length-bits=8 distance-bits=16", "0008 20 6162 000103"},
        {"source=ring ring-start=0x123", "0008 20 6162 1233"},
        {OKUMURA, "0005 03 6162 eef3"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        struct cfs_chain chain = lzss(layouts[i].settings);
        assert_same_bytes(trial_encode(&chain, CFS_SPAN_TEXT("abababab")),
                          test_hex(layouts[i].stream));
    }
}

TEST(the_gba_layout_reads_and_writes_what_the_gba_codec_does)
{
    struct cfs_chain chain = lzss(GBA " length-shift=12");
    struct cfs_chain gba = {.outer = &cfs_codec_gba_lz77};
    for (guint32 seed = 0; seed < 20; seed++) {
        struct cfs_span plain = trial_input(seed, seed * 500, 100, 0, 256);
        assert_same_bytes(trial_decode(&chain, trial_encode(&gba, plain)), plain);
        assert_same_bytes(trial_decode(&gba, trial_encode(&chain, plain)), plain);
    }
}

TEST(a_copy_from_before_the_start_reads_the_fill_or_is_damage)
{
    struct cfs_chain spaces = lzss("fill=spaces");
    struct cfs_chain zeros = lzss("fill=zeros");
    struct cfs_chain none = lzss("");
    assert_same_bytes(trial_decode(&spaces, test_hex("0005 40 61 0021")), CFS_SPAN_TEXT("a  a "));
    assert_same_bytes(trial_decode(&zeros, test_hex("0005 40 61 0021")), test_hex("6100006100"));
    assert_not_decoded(&none, "0005 40 61 0021", CFS_ERROR_DAMAGED, "outside its output");
    ck_assert_uint_eq(trial_encode(&zeros, trial_zeros(18)).size, 2 + 1 + 2);
    ck_assert_uint_eq(trial_encode(&none, trial_zeros(18)).size, 2 + 1 + 1 + 2);
}

TEST(a_stated_size_cuts_the_last_copy_but_may_not_cut_its_fields)
{
    struct cfs_chain unpacked = lzss("");
    struct cfs_chain packed = lzss("size=packed");
    struct cfs_chain total = lzss("size=total");
    assert_same_bytes(trial_decode(&unpacked, test_hex("0003 40 61 000f")), CFS_SPAN_TEXT("aaa"));
    assert_not_decoded(&packed, "0003 40 61 000f", CFS_ERROR_DAMAGED, "ends early");
    assert_not_decoded(&packed, "0005 40 61 000f", CFS_ERROR_DAMAGED, "ends early");
    assert_not_decoded(&total, "0001 00 61", CFS_ERROR_DAMAGED, "no valid header");
}

TEST(a_stream_without_the_magic_is_damaged)
{
    struct cfs_chain chain = lzss(GBA);
    assert_not_decoded(&chain, "11 010000 00 61", CFS_ERROR_DAMAGED, "no valid header");
}

TEST(a_size_that_the_header_cannot_hold_is_refused)
{
    struct cfs_chain unpacked = lzss("size-bytes=1");
    struct cfs_chain packed = lzss("size-bytes=1 size=packed");
    trial_encode(&unpacked, trial_zeros(255));
    assert_not_encoded(&unpacked, trial_zeros(256), CFS_ERROR_TOO_BIG, "256 bytes");
    trial_encode(&packed, trial_noise(226));
    assert_not_encoded(&packed, trial_noise(227), CFS_ERROR_TOO_BIG, "to 256 bytes");
}

TEST(options_that_contradict_each_other_are_refused_by_name)
{
    static const struct {
        const char *settings, *reason;
    } faults[] = {
        {"length-bits=5", "add up to"},
        {"length-shift=13", "lzss-length-shift"},
        {"magic=0x100 magic-bytes=1", "lzss-magic-bytes"},
        {"ring-start=1", "needs a ring"},
        {"source=ring ring-start=0x1000", "outside the ring"},
        {"source=ring distance-bias=3", "no lzss-distance-bias"},
        {"source=ring size=none", "no end mark"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        struct cfs_chain chain = lzss(faults[i].settings);
        assert_not_encoded(&chain, trial_zeros(4), CFS_ERROR_INVALID, faults[i].reason);
        assert_not_decoded(&chain, "0001 00 61", CFS_ERROR_INVALID, faults[i].reason);
    }
}

/* Each option is either left alone or given any value that it allows. */
static struct cfs_chain random_layout(GRand *random)
{
    struct cfs_chain chain = {.outer = &cfs_codec_lzss};
    for (const struct cfs_codec_option *const *each = cfs_codec_lzss.options; *each; each++) {
        const struct cfs_codec_option *option = *each;
        uint32_t values = option->choices ? g_strv_length((char **)option->choices)
                                          : MIN(option->most, 255) - option->least + 1;
        if (g_rand_boolean(random)) {
            cfs_codec_set(&chain.options, option,
                          option->least + (uint32_t)trial_below(random, values));
        }
    }
    return chain;
}

TEST(every_consistent_layout_gives_back_what_it_packed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint32 tried = 0; tried < 1500;) {
        struct cfs_chain chain = random_layout(random);
        if (cfs_codec_lzss.check(&chain.options, NULL)) {
            trial_encode(&chain, trial_input(tried, tried % 200, 100, 0, 256));
            tried++;
        }
    }
}

TEST_WITH(dragons_castle_graphics_pack_no_longer_than_shipped, .skip = test_needs_corpus)
{
    static const struct {
        size_t at, stored, plain;
    } streams[] = {
        {0xea02, 3400, 5696}, {0xccec, 4220, 7936}, {0x113f8, 4237, 8320},
        {0x139e2, 724, 2624}, {0x1257a, 625, 4320}, {0x127ec, 2039, 6752},
        {0xdd68, 748, 3104},  {0xe054, 1713, 4736}, {0xf74a, 3530, 4608},
    };
    g_autofree char *path = g_build_filename(test_corpus(), "dragons-castle/witch.bin", NULL);
    struct cfs_span rom = test_read(path);
    struct cfs_chain chain = lzss("distance-bias=3");
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        struct cfs_span plain =
            trial_decode(&chain, cfs_span_slice(rom, streams[i].at, streams[i].stored));
        ck_assert_uint_eq(plain.size, streams[i].plain);
        ck_assert_uint_le(trial_encode(&chain, plain).size, streams[i].stored);
    }
}
