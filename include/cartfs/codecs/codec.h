/* Codecs are pure functions: they never print, exit or keep state. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/codecs/options.h"

struct cfs_codec {
    const char *name;

    /* Decodes the stream at the start of `in`; trailing bytes are ignored. Fails with
     * CFS_ERROR_DAMAGED rather than produce more than `limit` bytes. On success `*used` is the
     * stream's length, without padding. */
    GBytes *(*decode)(const struct cfs_codec_options *options, struct cfs_span in, size_t limit,
                      size_t *used, GError **error);

    /* Returns the shortest stream that it can find and the games can read, without padding. Fails
     * with CFS_ERROR_INVALID or CFS_ERROR_TOO_BIG if the format cannot represent `plain`. */
    GBytes *(*encode)(const struct cfs_codec_options *options, struct cfs_span plain,
                      GError **error);

    /* Optional, for an inner codec. Like `encode`, but it breaks ties the other way. The stream is
     * equally short, and the outer codec may pack it better. */
    GBytes *(*encode_other_way)(const struct cfs_codec_options *options, struct cfs_span plain,
                                GError **error);

    /* The options that it takes, then NULL; itself NULL if there are none. */
    const struct cfs_codec_option *const *options;

    /* Optional. Fails with CFS_ERROR_INVALID if the options' values do not go together. `decode`
     * and `encode` then fail likewise. */
    bool (*check)(const struct cfs_codec_options *options, GError **error);

    bool needs_dictionary; /* which lies in another file, so a profile cannot use the codec */
};

/* These three streams begin with their 16-bit unpacked size. */
extern const struct cfs_codec cfs_codec_rlew;
extern const struct cfs_codec cfs_codec_carmack;
extern const struct cfs_codec cfs_codec_huffman;
extern const struct cfs_codec_option cfs_rlew_tag;

extern const struct cfs_codec cfs_codec_lz1;
extern const struct cfs_codec cfs_codec_lz2;
extern const struct cfs_codec cfs_codec_lz5;
extern const struct cfs_codec cfs_codec_hal;
extern const struct cfs_codec cfs_codec_gba_lz77;
extern const struct cfs_codec cfs_codec_kosinski;
extern const struct cfs_codec cfs_codec_kosinski_moduled;
extern const struct cfs_codec cfs_codec_nemesis;
extern const struct cfs_codec cfs_codec_enigma;
extern const struct cfs_codec cfs_codec_lzss;

/* Its unpacked form is a byte for the width, a byte for the height, then a byte for each tile. */
extern const struct cfs_codec cfs_codec_mana;

/* Every codec, then NULL. */
extern const struct cfs_codec *const cfs_codecs[];

/* By name, in any letter case; NULL if there is none. */
const struct cfs_codec *cfs_codec_find(const char *name);

/* Whether the stream at the start of `in` decodes under both codecs, with their usual options, to
 * the same bytes and with the same length. An lz1 stream usually does so as lz5, although the game
 * could not read what the lz5 encoder writes. */
bool cfs_codecs_agree(const struct cfs_codec *one, const struct cfs_codec *other,
                      struct cfs_span in);

/* How an asset is packed: with no codec, with one, or with an inner one and then an outer one. */
struct cfs_chain {
    const struct cfs_codec *outer; /* the one whose stream lies in the image */
    const struct cfs_codec *inner; /* NULL unless there are two layers */
    size_t inner_limit;            /* the longest inner stream that the game can unpack */
    struct cfs_codec_options options;
};

/* As a codec's `decode`, through every layer. The chain must have an outer codec. */
GBytes *cfs_chain_decode(const struct cfs_chain *chain, struct cfs_span in, size_t limit,
                         size_t *used, GError **error);

/* Encodes through every layer; a chain with no codec copies. An inner stream past `inner_limit`
 * is CFS_ERROR_INVALID. `inner_size`, unless NULL, receives that stream's length. */
GBytes *cfs_chain_encode(const struct cfs_chain *chain, struct cfs_span plain, size_t *inner_size,
                         GError **error);
