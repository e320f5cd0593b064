/* What the codecs share: error messages, a decoder's output, and TED5's size word. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* Each sets CFS_ERROR_DAMAGED and returns false. `at` is an offset in the stream. */
bool cfs_stream_damaged(GError **error, const char *codec, size_t at, const char *fault);
bool cfs_stream_cut_short(GError **error, const char *codec, struct cfs_span in);
bool cfs_stream_bad_copy(GError **error, const char *codec, size_t at);
bool cfs_stream_past_limit(GError **error, const char *codec, size_t limit);

/* Fails with CFS_ERROR_TOO_BIG if `plain` is longer than the format can describe. */
bool cfs_stream_check_plain(const char *codec, struct cfs_span plain, size_t most, GError **error);

/* Fails with CFS_ERROR_INVALID if `plain` has an odd length. */
bool cfs_stream_check_words(const char *codec, struct cfs_span plain, GError **error);

/* Writes `size` bytes at `out`, each a copy of the one `distance` before it. */
static inline void cfs_copy_back(uint8_t *out, size_t distance, size_t size)
{
    const uint8_t *source = out - distance;
    for (; size > distance; distance *= 2) {
        memcpy(out, source, distance);
        out += distance;
        size -= distance;
    }
    memcpy(out, source, size);
}

/* The output of a decoder that does not know its size in advance. Set `codec` and `limit`. */
struct cfs_output {
    const char *codec;
    size_t limit;
    uint8_t *data;
    size_t size, capacity;
};

/* Makes room for `more` bytes, or fails because that would pass the limit. */
bool cfs_output_reserve(struct cfs_output *out, size_t more, GError **error);

/* Adds `more` bytes at the end, for the caller to fill. */
static inline bool cfs_output_extend(struct cfs_output *out, size_t more, GError **error)
{
    bool is_full = !out->data || more > out->capacity - out->size;
    if (is_full && !cfs_output_reserve(out, more, error)) {
        return false;
    }
    out->size += more;
    return true;
}

static inline bool cfs_output_put(struct cfs_output *out, uint8_t byte, GError **error)
{
    if (!cfs_output_extend(out, 1, error)) {
        return false;
    }
    out->data[out->size - 1] = byte;
    return true;
}

/* Adds `length` bytes from `distance` back. `at` is the offset in the stream, for the error. */
bool cfs_output_copy(struct cfs_output *out, size_t distance, size_t length, size_t at,
                     GError **error);

/* Ends a codec's `decode`: returns the output and sets `*used` to `stream_size`, or frees the
 * output and returns NULL. */
GBytes *cfs_output_finish(struct cfs_output *out, bool succeeded, size_t stream_size, size_t *used);

/* A sized stream, as TED5 uses, begins with its unpacked size in 16 bits. This reads that size, and
 * fails if it is past `limit`. */
bool cfs_sized_stream_open(const char *codec, struct cfs_cursor *in, size_t limit, size_t *size,
                           GError **error);

/* Starts the stream for `plain`, which must be whole units of `unit` bytes. */
GByteArray *cfs_sized_stream_begin(const char *codec, struct cfs_span plain, size_t unit,
                                   GError **error);

/* Takes ownership of `stream`. Fails if its length does not fit 16 bits, as a map header needs. */
GBytes *cfs_sized_stream_end(const char *codec, GByteArray *stream, GError **error);
