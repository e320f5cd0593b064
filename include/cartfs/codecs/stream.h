/* What the codecs share: error messages, overlapping copies and TED5's size word. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* Each sets CFS_ERROR_DAMAGED and returns false. `at` is an offset in the stream. */
bool cfs_stream_damaged(GError **error, const char *codec, size_t at, const char *fault);
bool cfs_stream_cut_short(GError **error, const char *codec, struct cfs_span in);
bool cfs_stream_past_limit(GError **error, const char *codec, size_t limit);

/* Fails with CFS_ERROR_TOO_BIG if `plain` is longer than the format can describe. */
bool cfs_stream_check_plain(const char *codec, struct cfs_span plain, size_t most, GError **error);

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

/* A sized stream, as TED5 uses, begins with its unpacked size in 16 bits. This reads that size, and
 * fails if it is past `limit`. */
bool cfs_sized_stream_open(const char *codec, struct cfs_cursor *in, size_t limit, size_t *size,
                           GError **error);

/* Starts the stream for `plain`, which must be whole units of `unit` bytes. */
GByteArray *cfs_sized_stream_begin(const char *codec, struct cfs_span plain, size_t unit,
                                   GError **error);

/* Takes ownership of `stream`. Fails if its length does not fit 16 bits, as a map header needs. */
GBytes *cfs_sized_stream_end(const char *codec, GByteArray *stream, GError **error);
