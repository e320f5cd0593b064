#include "cartfs/codecs/stream.h"

enum {
    FIRST_CAPACITY = 1024
};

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

bool cfs_stream_bad_copy(GError **error, const char *codec, size_t at)
{
    return cfs_stream_damaged(error, codec, at, "copies from outside its output");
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

bool cfs_stream_check_words(const char *codec, struct cfs_span plain, GError **error)
{
    return plain.size % 2 == 0 ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "%s packs 16-bit words, but the length %zu is odd; add or remove a byte", codec,
                    plain.size);
}

bool cfs_output_reserve(struct cfs_output *out, size_t more, GError **error)
{
    if (more > out->limit - out->size) {
        return cfs_stream_past_limit(error, out->codec, out->limit);
    }
    out->capacity = MIN(FIRST_CAPACITY + 2 * (out->size + more), out->limit);
    out->data = g_realloc(out->data, out->capacity);
    return true;
}

bool cfs_output_copy(struct cfs_output *out, size_t distance, size_t length, size_t at,
                     GError **error)
{
    if (distance == 0 || distance > out->size) {
        return cfs_stream_bad_copy(error, out->codec, at);
    }
    if (!cfs_output_extend(out, length, error)) {
        return false;
    }
    cfs_copy_back(out->data + out->size - length, distance, length);
    return true;
}

GBytes *cfs_output_finish(struct cfs_output *out, bool succeeded, size_t stream_size, size_t *used)
{
    g_autofree uint8_t *data = g_steal_pointer(&out->data);
    if (!succeeded) {
        return NULL;
    }
    *used = stream_size;
    return g_bytes_new_take(g_realloc(g_steal_pointer(&data), out->size), out->size);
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
    if (!cfs_stream_check_plain(codec, plain, UINT16_MAX, error) ||
        (unit == 2 && !cfs_stream_check_words(codec, plain, error))) {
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
