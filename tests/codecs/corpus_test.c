/* The TED5 codecs on real planes, which are found here without the game's own reader. */
#include "cartfs/codecs/huffman.h"

#include "codecs/trial.h"

enum {
    SLOTS = 100,
    HEAD_SLOTS_AT = 2,
    EDITOR_HEAD_SLOTS_AT = 294,
    HEADER_SIZE = 38,
    HEADER_LENGTHS_AT = 12,
};

struct totals {
    size_t planes;
    size_t reproduced;
    size_t stored;
    size_t encoded;
};

static struct cfs_span read_corpus(const char *name)
{
    g_autofree char *path = g_build_filename(test_corpus(), name, NULL);
    return test_read(path);
}

static struct cfs_span unpack_header(struct cfs_span dictionary, struct cfs_span stored)
{
    size_t used = 0;
    struct cfs_span header =
        test_keep(cfs_huffman_expand(dictionary, stored, HEADER_SIZE, &used, NULL));
    assert_same_bytes(test_keep(cfs_huffman_pack(dictionary, header, NULL)),
                      cfs_span_slice(stored, 0, used));
    return header;
}

static struct totals encode_again(struct cfs_chain chain, const char *head, size_t slots_at,
                                  const char *maps)
{
    struct cfs_span slots = cfs_span_from(read_corpus(head), slots_at);
    struct cfs_span data = read_corpus(maps);
    chain.inner_limit = UINT16_MAX;
    struct totals totals = {0};
    for (size_t slot = 0; slot < SLOTS; slot++) {
        uint32_t offset = cfs_span_le32(slots, 4 * slot);
        if (offset == 0 || offset == UINT32_MAX) {
            continue;
        }
        struct cfs_span header = cfs_span_from(data, offset);
        if (chain.outer == &cfs_codec_huffman) {
            header = unpack_header(chain.options.huffman_dictionary, header);
        }
        for (size_t plane = 0; plane < 3; plane++) {
            struct cfs_span stored =
                cfs_span_slice(data, cfs_span_le32(header, 4 * plane),
                               cfs_span_le16(header, HEADER_LENGTHS_AT + 2 * plane));
            if (stored.size > 0) {
                struct cfs_span encoded = trial_encode(&chain, trial_decode(&chain, stored));
                totals.planes++;
                totals.reproduced += cfs_span_equal(encoded, stored);
                totals.stored += stored.size;
                totals.encoded += encoded.size;
            }
        }
    }
    ck_assert_uint_gt(totals.planes, 0);
    return totals;
}

TEST_WITH(carmack_planes_pack_as_tightly_as_is_known, .skip = test_needs_corpus)
{
    struct cfs_chain chain = {.outer = &cfs_codec_carmack, .inner = &cfs_codec_rlew};
    struct totals totals = encode_again(chain, "bse90-carmack/MAPHEAD.WL6", HEAD_SLOTS_AT,
                                        "bse90-carmack/GAMEMAPS.WL6");
    ck_assert_uint_eq(totals.planes, 60);
    ck_assert_uint_le(totals.encoded, 56445);
}

TEST_WITH(huffman_planes_and_headers_are_reproduced, .skip = test_needs_corpus)
{
    struct cfs_chain chain = {.outer = &cfs_codec_huffman, .inner = &cfs_codec_rlew};
    chain.options.huffman_dictionary = read_corpus("bse90-huffman/MAPDICT.KDR");
    struct totals totals = encode_again(chain, "bse90-huffman/MAPHEAD.KDR", HEAD_SLOTS_AT,
                                        "bse90-huffman/GAMEMAPS.KDR");
    ck_assert_uint_eq(totals.reproduced, totals.planes);
}

TEST_WITH(planes_that_ted5_wrote_are_reproduced, .skip = test_needs_corpus)
{
    struct totals totals =
        encode_again((struct cfs_chain){.outer = &cfs_codec_rlew}, "ted5-sample/MAPTHEAD",
                     EDITOR_HEAD_SLOTS_AT, "ted5-sample/MAPTEMP");
    ck_assert_uint_eq(totals.reproduced, totals.planes);
}

TEST_WITH(planes_with_runs_of_three_keep_their_size, .skip = test_needs_corpus)
{
    struct totals totals = encode_again((struct cfs_chain){.outer = &cfs_codec_rlew},
                                        "bse90/maphead.bs6", HEAD_SLOTS_AT, "bse90/maptemp.bs6");
    ck_assert_uint_eq(totals.encoded, totals.stored);
}
