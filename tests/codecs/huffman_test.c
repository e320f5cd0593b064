#include "cartfs/codecs/huffman.h"

#include "codecs/trial.h"

/* The deepest tree there is: byte n is n one bits and a zero, and 255 is all ones. */
static struct cfs_span ladder(uint16_t last_branch)
{
    GByteArray *nodes = g_byte_array_new();
    for (uint32_t node = 0; node < 255; node++) {
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, 254 - node);
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, node == 0 ? last_branch : 255 + node);
    }
    return test_keep(g_byte_array_free_to_bytes(nodes));
}

static struct cfs_chain huffman(struct cfs_span dictionary)
{
    return (struct cfs_chain){&cfs_codec_huffman, .options.huffman_dictionary = dictionary};
}

TEST(bare_bits_go_lowest_first_with_no_size_word)
{
    struct cfs_span plain = test_hex("0001cdab00");
    assert_same_bytes(test_keep(cfs_huffman_pack(trial_toy_dictionary(), plain, NULL)),
                      test_hex("da01"));
    size_t used = 0;
    GBytes *back = cfs_huffman_expand(trial_toy_dictionary(), test_hex("da01ffff"), 5, &used, NULL);
    assert_same_bytes(test_keep(back), plain);
    ck_assert_uint_eq(used, 2);
}

TEST(codes_may_have_255_bits)
{
    struct cfs_chain chain = huffman(ladder(255));
    ck_assert_uint_eq(trial_encode(&chain, test_hex("ff00")).size, 2 + 32);
    for (guint32 seed = 0; seed < 40; seed++) {
        trial_encode(&chain, trial_input(seed, 10 * seed, 50, 0, 256));
    }
}

TEST(a_byte_with_no_code_is_refused)
{
    struct cfs_chain chain = huffman(trial_toy_dictionary());
    assert_not_encoded(&chain, test_hex("0002"), CFS_ERROR_INVALID, "0x02");
}

TEST(a_dictionary_that_is_not_a_tree_is_damaged)
{
    static const uint16_t branches[] = {256, 300, 510, 511, 0xffff};
    for (size_t i = 0; i < G_N_ELEMENTS(branches); i++) {
        struct cfs_chain chain = huffman(ladder(branches[i]));
        assert_not_encoded(&chain, test_hex("00"), CFS_ERROR_DAMAGED, "node 0 branches to");
        assert_not_decoded(&chain, "0100 00", CFS_ERROR_DAMAGED, "not a tree");
    }
}

TEST(a_dictionary_may_be_padded_but_not_short)
{
    g_autoptr(GByteArray) padded = g_byte_array_new();
    cfs_append(padded, ladder(255));
    cfs_append_fill(padded, 0xff, 4);
    struct cfs_chain chain = huffman(cfs_span_of_array(padded));
    trial_encode(&chain, test_hex("0102"));
    chain.options.huffman_dictionary.size = 1019;
    assert_not_decoded(&chain, "0100 00", CFS_ERROR_DAMAGED, "has 1019 bytes");
}

TEST(a_huge_size_is_damage_and_no_allocation)
{
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    ck_assert_ptr_null(cfs_huffman_expand(ladder(255), test_hex("00"), SIZE_MAX, &used, &error));
    assert_error(error, CFS_ERROR_DAMAGED, "ends early");
}

TEST(a_stream_past_16_bits_is_too_big)
{
    struct cfs_chain chain = huffman(ladder(255));
    assert_not_encoded(&chain, trial_noise(8000), CFS_ERROR_TOO_BIG, "stored length");
    assert_not_encoded(&chain, trial_zeros(65536), CFS_ERROR_TOO_BIG, "65536 bytes");
}
