/* What the codec tests share: invented input, round trips and refusals. */
#pragma once

#include "cartfs/codecs/codec.h"

#include "support/test.h"

static const struct cfs_codec_options trial_options = {0};

/* A Huffman dictionary that has codes only for 00, 01, cd and ab. */
static inline struct cfs_span trial_toy_dictionary(void)
{
    GByteArray *nodes = g_byte_array_new();
    cfs_append_fill(nodes, 0, 252 * 4);
    cfs_append(nodes, test_hex("cd00ab00 0100fc01 0000fd01"));
    return test_keep(g_byte_array_free_to_bytes(nodes));
}

static inline size_t trial_below(GRand *random, size_t end)
{
    return g_rand_int(random) % end;
}

/* Input made of random bytes, counting runs and repeats, mostly short but up to `longest` each. All
 * bytes are in [first, first + values); the seed picks how many of those values occur. */
static inline struct cfs_span trial_input(guint32 seed, size_t size, size_t longest, uint8_t first,
                                          size_t values)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    values = seed % 2 ? values : 2 + seed % 3;
    uint8_t *bytes = g_malloc(size);
    for (size_t at = 0; at < size;) {
        size_t kind = at == 0 ? 0 : trial_below(random, 6);
        size_t distance = at == 0 ? 0 : 1 + trial_below(random, kind == 3 ? MIN(at, 4) : at);
        size_t end = at + 1 + trial_below(random, trial_below(random, 8) ? 12 : longest);
        for (; at < MIN(end, size); at++) {
            size_t value = kind == 0   ? trial_below(random, values)
                           : kind == 1 ? bytes[at - 1] + 1U
                           : kind == 2 ? bytes[at - 1] + values - 1
                                       : bytes[at - distance];
            bytes[at] = (uint8_t)(value % values);
        }
    }
    for (size_t at = 0; at < size; at++) {
        bytes[at] += first;
    }
    return test_keep(g_bytes_new_take(bytes, size));
}

static inline struct cfs_span trial_noise(size_t size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint8_t *bytes = g_malloc(size);
    for (size_t at = 0; at < size; at++) {
        bytes[at] = (uint8_t)g_rand_int(random);
    }
    return test_keep(g_bytes_new_take(bytes, size));
}

static inline struct cfs_span trial_zeros(size_t size)
{
    return test_keep(g_bytes_new_take(g_malloc0(size), size));
}

/* Decodes `stream`, asserting that all of it is used. */
static inline struct cfs_span trial_decode(const struct cfs_chain *chain, struct cfs_span stream)
{
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    GBytes *plain = cfs_chain_decode(chain, stream, SIZE_MAX, &used, &error);
    assert_no_error(error);
    ck_assert_uint_eq(used, stream.size);
    return test_keep(plain);
}

/* Encodes `plain`, asserting that it comes back. */
static inline struct cfs_span trial_encode(const struct cfs_chain *chain, struct cfs_span plain)
{
    g_autoptr(GError) error = NULL;
    GBytes *stream = cfs_chain_encode(chain, plain, NULL, &error);
    assert_no_error(error);
    assert_same_bytes(trial_decode(chain, test_keep(stream)), plain);
    return cfs_span_of(stream);
}

static inline void assert_not_decoded(const struct cfs_chain *chain, const char *hex,
                                      enum cfs_error_code code, const char *reason)
{
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    ck_assert_ptr_null(cfs_chain_decode(chain, test_hex(hex), SIZE_MAX, &used, &error));
    assert_error(error, code, reason);
}

static inline void assert_not_encoded(const struct cfs_chain *chain, struct cfs_span plain,
                                      enum cfs_error_code code, const char *reason)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(cfs_chain_encode(chain, plain, NULL, &error));
    assert_error(error, code, reason);
}

/* How many bytes from `at` on equal those `distance` before them. */
static inline size_t trial_match(struct cfs_span text, size_t at, size_t distance)
{
    size_t end = at;
    while (end < text.size && text.data[end] == text.data[end - distance]) {
        end++;
    }
    return end - at;
}

/* For the brute-force parsers: lowers `cost[0]` to `price` plus the least of
 * `cost[shortest..longest]`, if that is less. */
static inline void trial_declare_free(size_t *cost, size_t shortest, size_t longest, size_t price)
{
    for (size_t length = shortest; length <= longest; length++) {
        cost[0] = MIN(cost[0], cost[length] + price);
    }
}
