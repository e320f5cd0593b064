#include "codecs/trial.h"

static const struct cfs_chain kosinski = {.outer = &cfs_codec_kosinski};
static const struct cfs_chain moduled = {.outer = &cfs_codec_kosinski_moduled};

/* The bytes from a position to the end, by how many bits of the flag word are already used. */
struct costs {
    size_t by_phase[16];
};

static void try_command(struct costs *costs, size_t length, size_t flags, size_t data)
{
    for (size_t phase = 0; phase < 16; phase++) {
        size_t cost =
            data + (phase + flags) / 16 * 2 + costs[length].by_phase[(phase + flags) % 16];
        costs->by_phase[phase] = MIN(costs->by_phase[phase], cost);
    }
}

/* Tries every length of every form in every phase. */
static size_t slow_shortest(struct cfs_span plain)
{
    g_autofree struct costs *costs = g_new(struct costs, plain.size + 2);
    memset(costs, 0x7f, (plain.size + 1) * sizeof *costs);
    costs[plain.size + 1] = (struct costs){0};
    try_command(&costs[plain.size], 1, 2, 3); /* the end mark */
    for (size_t at = plain.size; at-- > 0;) {
        size_t near = 0;
        size_t far = 0;
        for (size_t distance = 1; distance <= MIN(at, 8192); distance++) {
            size_t length = trial_match(plain, at, distance);
            far = MAX(far, length);
            near = distance <= 256 ? far : near;
        }
        try_command(&costs[at], 1, 1, 1);
        for (size_t length = 2; length <= MIN(near, 5); length++) {
            try_command(&costs[at], length, 4, 1);
        }
        for (size_t length = 3; length <= MIN(far, 256); length++) {
            try_command(&costs[at], length, 2, length <= 9 ? 2 : 3);
        }
    }
    return 2 + costs[0].by_phase[0];
}

TEST(streams_are_the_shortest_possible)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        struct cfs_span plain = trial_input(seed, seed * 4, seed % 5 ? 12 : 400, 0, 256);
        ck_assert_uint_eq(trial_encode(&kosinski, plain).size, slow_shortest(plain));
    }
}

TEST(a_flag_word_comes_before_the_data_of_the_command_that_emptied_the_last)
{
    assert_same_bytes(trial_encode(&kosinski, CFS_SPAN_TEXT("acegikmoqsuwyACE")),
                      test_hex("ffff 61636567696b6d6f71737577794143 0200 45 00f000"));
    assert_same_bytes(trial_encode(&kosinski, CFS_SPAN_TEXT("acegikmoqsuwyA")),
                      test_hex("ffbf 61636567696b6d6f717375777941 0000 00f000"));
}

static size_t size_with_repeat_from(size_t distance)
{
    g_autoptr(GByteArray) plain = g_byte_array_new();
    cfs_append(plain, trial_noise(distance));
    cfs_append(plain, trial_noise(200));
    return trial_encode(&kosinski, cfs_span_of_array(plain)).size;
}

TEST(a_copy_reaches_8192_bytes_back_and_no_further)
{
    ck_assert_uint_lt(size_with_repeat_from(8192) + 200, size_with_repeat_from(8193));
}

TEST(each_module_is_a_whole_stream_at_2_past_a_multiple_of_16)
{
    struct cfs_span plain = trial_input(1, 2 * 4096 + 10, 300, 0, 256);
    g_autoptr(GByteArray) wanted = g_byte_array_new();
    cfs_append(wanted, test_hex("200a"));
    for (size_t at = 0; at < plain.size; at += 4096) {
        while (wanted->len % 16 != 2) {
            cfs_append_fill(wanted, 0, 1);
        }
        cfs_append(wanted, trial_encode(&kosinski, cfs_span_slice(plain, at, 4096)));
    }
    assert_same_bytes(trial_encode(&moduled, plain), cfs_span_of_array(wanted));
}

TEST(moduled_sizes_that_the_games_misread_are_refused)
{
    assert_not_encoded(&moduled, trial_zeros(0), CFS_ERROR_INVALID, "size of 0");
    assert_not_encoded(&moduled, trial_zeros(0xa000), CFS_ERROR_INVALID, "size of 40960");
    assert_not_encoded(&moduled, trial_zeros(33), CFS_ERROR_INVALID, "is odd");
    assert_not_encoded(&moduled, trial_zeros(65536), CFS_ERROR_TOO_BIG, "65536 bytes");
    trial_encode(&moduled, trial_zeros(65534));
}

TEST(a_moduled_header_of_a000_means_8000)
{
    g_autoptr(GByteArray) stream = g_byte_array_new();
    cfs_append(stream, trial_encode(&moduled, trial_zeros(0x8000)));
    stream->data[0] = 0xa0;
    ck_assert_uint_eq(trial_decode(&moduled, cfs_span_of_array(stream)).size, 0x8000);
}

TEST(a_last_module_may_be_longer_than_the_header_says_but_not_shorter)
{
    assert_same_bytes(trial_decode(&moduled, test_hex("0002 83006162fe00f000")),
                      CFS_SPAN_TEXT("ab"));
    assert_not_decoded(&moduled, "0006 83006162fe00f000", CFS_ERROR_DAMAGED, "too short a module");
}
