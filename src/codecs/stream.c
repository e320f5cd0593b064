#include "cartfs/codecs/stream.h"

#define CURE "check that this is the right data, or restore it from a good copy"

bool cfs_stream_damaged(GError **error, const char *codec, size_t at, const char *fault)
{
    return cfs_fail(error, CFS_ERROR_DAMAGED, "the %s stream %s at its byte 0x%zx; " CURE, codec,
                    fault, at);
}

bool cfs_stream_cut_short(GError **error, const char *codec, struct cfs_span in)
{
    return cfs_stream_damaged(error, codec, in.size, "ends early");
}

bool cfs_stream_past_limit(GError **error, const char *codec, size_t limit)
{
    return cfs_fail(error, CFS_ERROR_DAMAGED, "the %s stream unpacks to more than %zu bytes; " CURE,
                    codec, limit);
}

bool cfs_stream_check_plain(const char *codec, struct cfs_span plain, size_t most, GError **error)
{
    if (plain.size > most) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "%zu bytes are more than the %zu that %s can pack; make the data smaller",
                        plain.size, most, codec);
    }
    return true;
}

bool cfs_sized_stream_open(const char *codec, struct cfs_cursor *in, size_t limit, size_t *size,
                           GError **error)
{
    *size = cfs_cursor_le16(in);
    if (in->overrun) {
        return cfs_stream_cut_short(error, codec, in->span);
    }
    return *size <= limit || cfs_stream_past_limit(error, codec, limit);
}

GByteArray *cfs_sized_stream_begin(const char *codec, struct cfs_span plain, size_t unit,
                                   GError **error)
{
    if (!cfs_stream_check_plain(codec, plain, UINT16_MAX, error)) {
        return NULL;
    }
    if (plain.size % unit != 0) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "%s packs 16-bit words, but the length %zu is odd; add or remove a byte",
                      codec, plain.size);
        return NULL;
    }
    GByteArray *stream = g_byte_array_sized_new((guint)plain.size + 2);
    cfs_append_int(stream, 2, CFS_LITTLE_ENDIAN, (uint32_t)plain.size);
    return stream;
}

GBytes *cfs_sized_stream_end(const char *codec, GByteArray *stream, GError **error)
{
    if (stream->len > UINT16_MAX) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "%s packs this to %u bytes, more than the %d that a stored length can say; "
                      "make the data smaller or more regular",
                      codec, stream->len, UINT16_MAX);
        g_byte_array_unref(stream);
        return NULL;
    }
    return g_byte_array_free_to_bytes(stream);
}
