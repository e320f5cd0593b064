/* A target for each decoder. The input is a stream; for Huffman, a dictionary comes first, and
 * for lzss a byte for each option. */
#include "cartfs/codecs/codec.h"

#include "fuzz/target.h"

enum {
    PLAIN_LIMIT = 1 << 20,
    ENCODE_LIMIT = 2048, /* encoding more would take most of the fuzzer's time */
    HUFFMAN_NODES = 255,
    DICTIONARY_SIZE = 4 * HUFFMAN_NODES,
};

static void require_round_trip(const struct cfs_chain *chain, struct cfs_span plain)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) stream = cfs_chain_encode(chain, plain, NULL, &error);
    if (!fuzz_outcome(stream, &error)) {
        return;
    }
    size_t used = 0;
    g_autoptr(GBytes) again =
        cfs_chain_decode(chain, cfs_span_of(stream), plain.size, &used, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(used, ==, g_bytes_get_size(stream));
    fuzz_require_same(cfs_span_of(again), plain);
}

/* Takes a byte for each option from `input`: 0 leaves it alone, and any other picks a value. */
static void take_options(struct cfs_chain *chain, struct cfs_span *input)
{
    for (const struct cfs_codec_option *const *each = chain->outer->options; *each; each++) {
        const struct cfs_codec_option *option = *each;
        uint32_t byte = cfs_span_u8(*input, 0);
        uint32_t values = option->choices ? g_strv_length((char **)option->choices)
                                          : MIN(option->most, UINT8_MAX) - option->least + 1;
        if (byte > 0) {
            cfs_codec_set(&chain->options, option, option->least + (byte - 1) % values);
        }
        *input = cfs_span_from(*input, 1);
    }
}

static bool run(const char *name, struct cfs_span input)
{
    struct cfs_chain chain = {.outer = cfs_codec_find(name)};
    if (chain.outer->needs_dictionary) {
        chain.options.huffman_dictionary = cfs_span_slice(input, 0, DICTIONARY_SIZE);
        input = cfs_span_from(input, DICTIONARY_SIZE);
    } else if (chain.outer == &cfs_codec_lzss) {
        take_options(&chain, &input);
    }
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    g_autoptr(GBytes) decoded = cfs_chain_decode(&chain, input, PLAIN_LIMIT, &used, &error);
    if (!fuzz_outcome(decoded, &error)) {
        return false;
    }
    struct cfs_span plain = cfs_span_of(decoded);
    g_assert_cmpuint(used, <=, input.size);
    g_assert_cmpuint(plain.size, <=, PLAIN_LIMIT);
    if (plain.size > 0) {
        g_autoptr(GBytes) over = cfs_chain_decode(&chain, input, plain.size - 1, &used, NULL);
        g_assert_null(over);
    }
    if (plain.size <= ENCODE_LIMIT) {
        require_round_trip(&chain, plain);
    }
    return true;
}

/* The second column of each line of a file of vectors. */
static void add_vectors(const char *file, GPtrArray *seeds)
{
    g_autofree char *path = g_strdup_printf("%s/tests/vectors/%s.tsv", TEST_ROOT, file);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) columns = g_strsplit(*line, "\t", 3);
        g_autoptr(GBytes) stream = fuzz_unhex(columns[1]);
        fuzz_add_seed(seeds, cfs_span_of(stream));
    }
}

static void seed_from_ted5(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    add_vectors("ted5", seeds);
}

static void seed_from_consoles(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    add_vectors("console-codecs", seeds);
}

static void seed_lzss(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    GByteArray *usual = fuzz_add_seed(seeds, CFS_SPAN_TEXT(""));
    for (size_t i = 0; cfs_codec_lzss.options[i]; i++) {
        cfs_append_fill(usual, 0, 1);
    }
    cfs_append(usual, CFS_SPAN_TEXT("\0\x08\x20xy\0\x13"));
}

/* A branch is a byte, or 256 more than a node's number. The last node is the root. */
static void seed_huffman(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    GByteArray *balanced = fuzz_add_seed(seeds, CFS_SPAN_TEXT(""));
    GByteArray *deepest = fuzz_add_seed(seeds, CFS_SPAN_TEXT(""));
    for (uint32_t node = 0; node < HUFFMAN_NODES; node++) {
        cfs_append_int(balanced, 2, CFS_LITTLE_ENDIAN, 2 * node);
        cfs_append_int(balanced, 2, CFS_LITTLE_ENDIAN, 2 * node + 1);
        cfs_append_int(deepest, 2, CFS_LITTLE_ENDIAN, node);
        cfs_append_int(deepest, 2, CFS_LITTLE_ENDIAN, 255 + node);
    }
    cfs_append(balanced, CFS_SPAN_TEXT("\x04\0bits"));
    cfs_append(deepest, CFS_SPAN_TEXT("\x02\0"));
    cfs_append_fill(deepest, 0xff, 64);
}

FUZZ_TARGET(rlew, "rlew", run, seed_from_ted5)
FUZZ_TARGET(carmack, "carmack", run, seed_from_ted5)
FUZZ_TARGET(huffman, "huffman", run, seed_huffman)
FUZZ_TARGET(lz5, "lz5", run, add_vectors)
FUZZ_TARGET(gba_lz77, "gba-lz77", run, add_vectors)
FUZZ_TARGET(mana, "mana", run, add_vectors)
FUZZ_TARGET(lz1, "lz1", run, seed_from_consoles)
FUZZ_TARGET(lz2, "lz2", run, seed_from_consoles)
FUZZ_TARGET(hal, "hal", run, seed_from_consoles)
FUZZ_TARGET(kosinski, "kosinski", run, seed_from_consoles)
FUZZ_TARGET(kosinski_moduled, "kosinski-moduled", run, seed_from_consoles)
FUZZ_TARGET(nemesis, "nemesis", run, seed_from_consoles)
FUZZ_TARGET(enigma, "enigma", run, seed_from_consoles)
FUZZ_TARGET(lzss, "lzss", run, seed_lzss)
