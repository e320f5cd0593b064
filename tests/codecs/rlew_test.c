#include "codecs/trial.h"

static const struct cfs_chain rlew = {.outer = &cfs_codec_rlew};

TEST(runs_start_at_four_words_and_a_tag_is_always_a_run)
{
    struct cfs_span plain = test_hex("0100 0100 0100  0200 0200 0200 0200  cdab  0300");
    assert_same_bytes(trial_encode(&rlew, plain),
                      test_hex("1200  0100 0100 0100  cdab 0400 0200  cdab 0100 cdab  0300"));
}

TEST(the_tag_comes_from_the_options)
{
    struct cfs_chain chain = rlew;
    cfs_codec_set(&chain.options, &cfs_rlew_tag, 0xfefe);
    assert_same_bytes(trial_encode(&chain, test_hex("cdab fefe")),
                      test_hex("0400 cdab fefe 0100 fefe"));
}

TEST(no_run_is_too_long_for_the_dos_decoder)
{
    assert_same_bytes(trial_encode(&rlew, trial_zeros(65534)),
                      test_hex("feff  cdab f77f 0000  cdab 0800 0000"));
}

TEST(a_run_of_no_words_yields_nothing)
{
    assert_same_bytes(trial_decode(&rlew, test_hex("0200 cdab 0000 0700 0100")), test_hex("0100"));
}

TEST(words_that_are_often_the_tag_come_back)
{
    struct cfs_chain chain = rlew;
    cfs_codec_set(&chain.options, &cfs_rlew_tag, 0x0101);
    for (guint32 seed = 0; seed < 100; seed++) {
        trial_encode(&chain, trial_input(seed, 20 * seed, 200, 0, 256));
    }
}

TEST(sizes_must_be_even_and_fit_16_bits)
{
    assert_not_encoded(&rlew, trial_zeros(3), CFS_ERROR_INVALID, "odd");
    assert_not_decoded(&rlew, "0300 0100 0200", CFS_ERROR_DAMAGED, "odd size");
    assert_not_encoded(&rlew, trial_zeros(65536), CFS_ERROR_TOO_BIG, "65536 bytes");
    assert_not_encoded(&rlew, trial_noise(65534), CFS_ERROR_TOO_BIG, "stored length");
}
