/* RLEW: 16-bit words, where a tag word, a count and a value make a run. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/stream.h"

#define NAME "rlew"

enum {
    SHORTEST_RUN = 4,     /* TED5's choice; a run of 3 is no shorter than its words */
    LONGEST_RUN = 0x7ff7, /* the DOS decoder needs a run to stay under 0xfff0 bytes */
};

const struct cfs_codec_option cfs_rlew_tag = {NAME "-tag", .usual = 0xabcd, .most = UINT16_MAX};

static bool expand(uint16_t tag, struct cfs_cursor *in, uint8_t *out, size_t size, GError **error)
{
    if (size % 2 != 0) {
        return cfs_stream_damaged(error, NAME, 0, "has an odd size");
    }
    for (size_t at = 0; at < size;) {
        size_t start = in->at;
        size_t count = 1;
        uint16_t value = cfs_cursor_le16(in);
        if (value == tag) {
            count = cfs_cursor_le16(in);
            value = cfs_cursor_le16(in);
        }
        if (in->overrun) {
            return cfs_stream_cut_short(error, NAME, in->span);
        }
        if (2 * count > size - at) {
            return cfs_stream_damaged(error, NAME, start, "has a run past its stated size");
        }
        for (; count > 0; count--, at += 2) {
            cfs_put_int(out + at, 2, CFS_LITTLE_ENDIAN, value);
        }
    }
    return true;
}

static GBytes *decode(const struct cfs_codec_options *options, struct cfs_span in, size_t limit,
                      size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    size_t size = 0;
    if (!cfs_sized_stream_open(NAME, &cursor, limit, &size, error)) {
        return NULL;
    }
    g_autofree uint8_t *out = g_malloc(size);
    if (!expand((uint16_t)cfs_codec_get(options, &cfs_rlew_tag), &cursor, out, size, error)) {
        return NULL;
    }
    *used = cursor.at;
    return g_bytes_new_take(g_steal_pointer(&out), size);
}

/* Skips the words that are neither the tag nor the start of a run. It stops at the last word. */
static size_t skip_lone_words(struct cfs_span plain, size_t at, uint16_t tag)
{
    const uint8_t tag_bytes[] = {(uint8_t)tag, (uint8_t)(tag >> 8)};
    while (at + 2 < plain.size && memcmp(plain.data + at, plain.data + at + 2, 2) != 0 &&
           memcmp(plain.data + at, tag_bytes, 2) != 0) {
        at += 2;
    }
    return at;
}

static GBytes *encode(const struct cfs_codec_options *options, struct cfs_span plain,
                      GError **error)
{
    GByteArray *out = cfs_sized_stream_begin(NAME, plain, 2, error);
    if (!out) {
        return NULL;
    }
    uint16_t tag = (uint16_t)cfs_codec_get(options, &cfs_rlew_tag);
    size_t written = 0; /* the literal words from this offset to `at` are not yet written */
    for (size_t at = 0; at < plain.size;) {
        at = skip_lone_words(plain, at, tag);
        uint16_t value = cfs_span_le16(plain, at);
        size_t start = at;
        size_t last = MIN(plain.size, start + 2 * LONGEST_RUN);
        do {
            at += 2;
        } while (at < last && memcmp(plain.data + at, plain.data + start, 2) == 0);

        uint32_t count = (uint32_t)(at - start) / 2;
        if (count >= SHORTEST_RUN || value == tag) {
            cfs_append(out, cfs_span_slice(plain, written, start - written));
            cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, tag);
            cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, count);
            cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, value);
            written = at;
        }
    }
    cfs_append(out, cfs_span_from(plain, written));
    return cfs_sized_stream_end(NAME, out, error);
}

const struct cfs_codec cfs_codec_rlew = {
    .name = NAME,
    .decode = decode,
    .encode = encode,
    .options = (const struct cfs_codec_option *const[]){&cfs_rlew_tag, NULL},
};
