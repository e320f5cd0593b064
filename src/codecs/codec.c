#include "cartfs/codecs/codec.h"

const struct cfs_codec *const cfs_codecs[] = {
    &cfs_codec_rlew,
    &cfs_codec_carmack,
    &cfs_codec_huffman,
    &cfs_codec_lz1,
    &cfs_codec_lz2,
    &cfs_codec_lz5,
    &cfs_codec_hal,
    &cfs_codec_gba_lz77,
    &cfs_codec_mana,
    &cfs_codec_kosinski,
    &cfs_codec_kosinski_moduled,
    &cfs_codec_nemesis,
    &cfs_codec_enigma,
    &cfs_codec_lzss,
    NULL,
};

const struct cfs_codec *cfs_codec_find(const char *name)
{
    const struct cfs_codec *const *codec = cfs_codecs;
    while (*codec && g_ascii_strcasecmp((*codec)->name, name) != 0) {
        codec++;
    }
    return *codec;
}

bool cfs_codecs_agree(const struct cfs_codec *one, const struct cfs_codec *other,
                      struct cfs_span in)
{
    const struct cfs_codec_options usual = {0};
    size_t used = 0;
    size_t other_used = 0;
    g_autoptr(GBytes) plain = one->decode(&usual, in, SIZE_MAX, &used, NULL);
    g_autoptr(GBytes) other_plain =
        plain ? other->decode(&usual, in, g_bytes_get_size(plain), &other_used, NULL) : NULL;
    return other_plain && used == other_used && g_bytes_equal(plain, other_plain);
}

GBytes *cfs_chain_decode(const struct cfs_chain *chain, struct cfs_span in, size_t limit,
                         size_t *used, GError **error)
{
    if (!chain->inner) {
        return chain->outer->decode(&chain->options, in, limit, used, error);
    }
    size_t outer_used = 0;
    g_autoptr(GBytes) inner =
        chain->outer->decode(&chain->options, in, chain->inner_limit, &outer_used, error);
    if (!inner) {
        return NULL;
    }
    size_t inner_used = 0;
    GBytes *plain =
        chain->inner->decode(&chain->options, cfs_span_of(inner), limit, &inner_used, error);
    if (plain) {
        *used = outer_used;
    } else {
        g_prefix_error(error, "under the %s layer, ", chain->outer->name);
    }
    return plain;
}

/* Packs `inner` with the outer codec. If the inner codec has a second, equally short encoding of
 * `plain`, packs that too and returns the smaller result. */
static GBytes *encode_outer(const struct cfs_chain *chain, struct cfs_span plain, GBytes *inner,
                            GError **error)
{
    const struct cfs_codec_options *options = &chain->options;
    g_autoptr(GBytes) first = chain->outer->encode(options, cfs_span_of(inner), error);
    if (!first || !chain->inner->encode_other_way) {
        return g_steal_pointer(&first);
    }
    g_autoptr(GBytes) other = chain->inner->encode_other_way(options, plain, NULL);
    g_autoptr(GBytes) second =
        other ? chain->outer->encode(options, cfs_span_of(other), NULL) : NULL;
    return g_bytes_ref(second && g_bytes_get_size(second) < g_bytes_get_size(first) ? second
                                                                                    : first);
}

GBytes *cfs_chain_encode(const struct cfs_chain *chain, struct cfs_span plain, size_t *inner_size,
                         GError **error)
{
    g_autoptr(GBytes) inner = NULL;
    if (chain->inner) {
        inner = chain->inner->encode(&chain->options, plain, error);
        if (!inner) {
            return NULL;
        }
    }
    size_t size = inner ? g_bytes_get_size(inner) : plain.size;
    if (inner_size) {
        *inner_size = size;
    }
    if (!inner) {
        return chain->outer ? chain->outer->encode(&chain->options, plain, error)
                            : cfs_span_copy(plain);
    }
    if (size > chain->inner_limit) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "the inner %s stream takes %zu bytes, but the game can unpack only %zu; "
                      "make the content more regular",
                      chain->inner->name, size, chain->inner_limit);
        return NULL;
    }
    return encode_outer(chain, plain, inner, error);
}
