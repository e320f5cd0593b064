#include "cartfs/games/profile/probe_streams.h"

#include "cartfs/catalog/asset.h"

enum {
    SMALLEST_PLAIN = 32,
    LARGEST_PLAIN = 0x40000,
    FILLER_SIZE = 8,         /* this many equal bytes are taken for unused space */
    DECODES_PER_CLOCK = 256, /* how often the deadline is tested */
};

static const struct cfs_codec_options usual = {0};

struct cfs_probe_streams {
    const struct cfs_probe_codec *codec;
    const struct cfs_console *console;
    struct cfs_span image;
    uint8_t *is_tried; /* a bit for each offset */
    GHashTable *found; /* from an offset to its struct cfs_probe_stream */
    clock_t deadline;
    uint32_t decodes;
    bool is_out_of_time;
};

cfs_probe_streams *cfs_probe_streams_new(const struct cfs_probe_codec *codec,
                                         const struct cfs_console *console, struct cfs_span image,
                                         clock_t deadline)
{
    cfs_probe_streams *streams = g_new(cfs_probe_streams, 1);
    *streams = (cfs_probe_streams){
        .codec = codec,
        .console = console,
        .image = image,
        .is_tried = g_malloc0(image.size / 8 + 1),
        .found = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .deadline = deadline,
    };
    return streams;
}

void cfs_probe_streams_free(cfs_probe_streams *streams)
{
    g_free(streams->is_tried);
    g_hash_table_unref(streams->found);
    g_free(streams);
}

bool cfs_probe_streams_ran_out_of_time(const cfs_probe_streams *streams)
{
    return streams->is_out_of_time;
}

static GBytes *unpack(cfs_probe_streams *streams, struct cfs_span stream, size_t *used)
{
    uint8_t first = cfs_span_u8(stream, 0);
    if (streams->codec->first_byte && first != streams->codec->first_byte) {
        return NULL;
    }
    /* Filler is valid in several codecs, and would be decoded to its end for nothing. */
    if (cfs_span_count_leading(cfs_span_slice(stream, 0, FILLER_SIZE), first) == FILLER_SIZE) {
        return NULL;
    }
    if (++streams->decodes % DECODES_PER_CLOCK == 0 && clock() > streams->deadline) {
        streams->is_out_of_time = true;
    }
    return streams->codec->codec->decode(&usual, stream, LARGEST_PLAIN, used, NULL);
}

static struct cfs_probe_stream *read_stream(cfs_probe_streams *streams, uint32_t offset)
{
    const struct cfs_placement banks = {.bank_size = streams->console->bank_size,
                                        .first_bank =
                                            streams->console->pointer.window.first_offset};
    size_t bound = cfs_placement_bank_end(&banks, offset) - offset;
    size_t used = 0;
    g_autoptr(GBytes) outer = unpack(streams, cfs_span_slice(streams->image, offset, bound), &used);
    if (!outer) {
        return NULL;
    }
    size_t inner_used = 0;
    g_autoptr(GBytes) inner = unpack(streams, cfs_span_of(outer), &inner_used);
    bool is_double = inner && inner_used == g_bytes_get_size(outer);
    size_t plain_size = g_bytes_get_size(is_double ? inner : outer);
    if (plain_size < SMALLEST_PLAIN || plain_size <= used) {
        return NULL;
    }
    struct cfs_probe_stream stream = {
        streams->codec, {offset, (uint32_t)used}, (uint32_t)plain_size, is_double ? 2 : 1};
    return g_memdup2(&stream, sizeof stream);
}

const struct cfs_probe_stream *cfs_probe_stream_at(cfs_probe_streams *streams, uint32_t offset)
{
    if (streams->is_tried[offset / 8] >> offset % 8 & 1) {
        return g_hash_table_lookup(streams->found, GUINT_TO_POINTER(offset));
    }
    if (streams->is_out_of_time || offset % streams->console->alignment != 0) {
        return NULL;
    }
    streams->is_tried[offset / 8] |= (uint8_t)(1U << offset % 8);
    struct cfs_probe_stream *stream = read_stream(streams, offset);
    if (stream) {
        g_hash_table_insert(streams->found, GUINT_TO_POINTER(offset), stream);
    }
    return stream;
}

bool cfs_probe_stream_is_tight(const struct cfs_probe_stream *stream, struct cfs_span image)
{
    const struct cfs_codec *codec = stream->codec->codec;
    size_t used = 0;
    g_autoptr(GBytes) plain = codec->decode(&usual, cfs_span_from(image, stream->extent.offset),
                                            LARGEST_PLAIN, &used, NULL);
    g_autoptr(GBytes) packed = codec->encode(&usual, cfs_span_of(plain), NULL);
    return packed && 3 * g_bytes_get_size(packed) >= 2 * used;
}
