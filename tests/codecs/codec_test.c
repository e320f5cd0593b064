#include "codecs/trial.h"

static const struct cfs_chain twice = {&cfs_codec_lz5, &cfs_codec_lz5, .inner_limit = 16384};

TEST(codecs_are_found_by_name_in_any_case)
{
    ck_assert_ptr_eq(cfs_codec_find("RLEW"), &cfs_codec_rlew);
    ck_assert_ptr_eq(cfs_codec_find("Gba-lz77"), &cfs_codec_gba_lz77);
    ck_assert_ptr_eq(cfs_codec_find("mana"), &cfs_codec_mana);
    ck_assert_ptr_null(cfs_codec_find("lz"));
}

TEST(a_chain_with_no_codec_copies)
{
    struct cfs_span plain = CFS_SPAN_TEXT("abc");
    assert_same_bytes(test_keep(cfs_chain_encode(&(struct cfs_chain){0}, plain, NULL, NULL)),
                      plain);
}

static size_t outer_size(GBytes *inner)
{
    return test_keep(cfs_codec_lz5.encode(&trial_options, test_keep(inner), NULL)).size;
}

TEST(two_layers_keep_the_smaller_of_both_tie_orders)
{
    bool first_won = false;
    bool second_won = false;
    for (guint32 seed = 0; seed < 60; seed++) {
        struct cfs_span plain = trial_input(seed, 4000, 100, 0, 256);
        size_t first = outer_size(cfs_codec_lz5.encode(&trial_options, plain, NULL));
        size_t second = outer_size(cfs_codec_lz5.encode_other_way(&trial_options, plain, NULL));
        ck_assert_uint_eq(trial_encode(&twice, plain).size, MIN(first, second));
        first_won |= first < second;
        second_won |= second < first;
    }
    ck_assert(first_won && second_won);
}

TEST(an_inner_stream_may_fill_its_limit_but_not_pass_it)
{
    struct cfs_chain chain = twice;
    struct cfs_span plain = CFS_SPAN_TEXT("cartfs");
    size_t inner_size = 0;
    test_keep(cfs_chain_encode(&chain, plain, &inner_size, NULL));
    ck_assert_uint_eq(inner_size, 8);

    chain.inner_limit = 8;
    assert_same_bytes(trial_encode(&chain, plain), test_hex("07 05 636172746673 ff ff"));
    chain.inner_limit = 7;
    assert_not_encoded(&chain, plain, CFS_ERROR_INVALID, "takes 8 bytes");
    assert_not_decoded(&chain, "07 05 636172746673 ff ff", CFS_ERROR_DAMAGED, "more than 7");
}

TEST(a_track_of_noise_cannot_be_stored)
{
    assert_not_encoded(&twice, trial_noise(16384), CFS_ERROR_INVALID, "only 16384");
}

TEST(damage_in_the_inner_stream_names_its_layer)
{
    assert_not_decoded(&twice, "01 0041 ff", CFS_ERROR_DAMAGED, "under the lz5 layer");
}
