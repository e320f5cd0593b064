/* Which offsets of an image hold a stream of one codec, for `probe`. */
#pragma once

#include <time.h>

#include "cartfs/codecs/codec.h"
#include "cartfs/image/console.h"

/* A codec that `probe` tries. */
struct cfs_probe_codec {
    const struct cfs_codec *codec;
    uint32_t platforms; /* a bit for each enum cfs_platform on which games use it */

    /* Fewer than one offset in 10,000 of a game decodes by chance. For the other codecs it is
     * about one in 20. */
    bool is_distinctive;
    uint8_t first_byte; /* unless 0, what a stream must begin with */
};

struct cfs_probe_stream {
    const struct cfs_probe_codec *codec;
    struct cfs_extent extent;
    uint32_t plain_size;
    uint32_t layers; /* 2 if it unpacks to another whole stream */
};

/* Decodes each offset at most once. */
typedef struct cfs_probe_streams cfs_probe_streams;

/* Borrows `image`. Once the processor clock has passed `deadline`, nothing more is decoded. */
cfs_probe_streams *cfs_probe_streams_new(const struct cfs_probe_codec *codec,
                                         const struct cfs_console *console, struct cfs_span image,
                                         clock_t deadline);
void cfs_probe_streams_free(cfs_probe_streams *streams);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_probe_streams, cfs_probe_streams_free)

/* The stream at `offset`, which must be inside the image, if one starts there that unpacks to more
 * than it takes; else NULL. It lasts as long as `streams`. */
const struct cfs_probe_stream *cfs_probe_stream_at(cfs_probe_streams *streams, uint32_t offset);

bool cfs_probe_streams_ran_out_of_time(const cfs_probe_streams *streams);

/* Whether the stream is nearly as short as we could make it, as a real packer's output is. Other
 * bytes that happen to decode seldom are. This costs an encoding. */
bool cfs_probe_stream_is_tight(const struct cfs_probe_stream *stream, struct cfs_span image);
