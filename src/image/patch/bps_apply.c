#include "cartfs/image/patch/formats.h"
#include "cartfs/image/patch/frame.h"

struct decoder {
    struct cfs_frame frame;
    struct cfs_span source;
    GByteArray *output;
    uint64_t source_cursor;
    uint64_t target_cursor;
};

/* Moves a cursor by the next number, whose low bit is its sign, and gives where the copy starts.
 * Moving before the start wraps round to a place that no file has. */
static uint64_t seek(struct cfs_cursor *body, uint64_t *cursor, size_t length)
{
    uint64_t number = cfs_frame_read_number(body);
    uint64_t from = number & 1 ? *cursor - (number >> 1) : *cursor + (number >> 1);
    *cursor = from + length;
    return from;
}

static bool copy_from(GByteArray *output, struct cfs_span bytes, uint64_t from, size_t length)
{
    if (from > bytes.size || !cfs_span_holds(bytes, (size_t)from, length)) {
        return false;
    }
    cfs_append(output, cfs_span_slice(bytes, (size_t)from, length));
    return true;
}

static bool copy_earlier(GByteArray *output, uint64_t from, size_t length)
{
    size_t at = output->len;
    if (from >= at) {
        return false;
    }
    g_byte_array_set_size(output, (guint)(at + length));
    uint8_t *bytes = output->data;
    for (size_t i = 0; i < length; i++) {
        bytes[at + i] = bytes[from + i]; /* in order: overlap is how runs are made */
    }
    return true;
}

static bool run_command(struct decoder *decoder)
{
    struct cfs_cursor *body = &decoder->frame.body;
    GByteArray *output = decoder->output;
    uint64_t command = cfs_frame_read_number(body);
    if (command >> 2 >= decoder->frame.target.size - output->len) {
        return false;
    }
    size_t length = (size_t)(command >> 2) + 1;
    switch (command & 3) {
    case CFS_BPS_SOURCE_READ:
        return copy_from(output, decoder->source, output->len, length);
    case CFS_BPS_LITERAL:
        return copy_from(output, cfs_cursor_take(body, length), 0, length);
    case CFS_BPS_SOURCE_COPY:
        return copy_from(output, decoder->source, seek(body, &decoder->source_cursor, length),
                         length);
    default:
        return copy_earlier(output, seek(body, &decoder->target_cursor, length), length);
    }
}

GBytes *cfs_bps_apply(struct cfs_span patch, struct cfs_span source, GError **error)
{
    struct decoder decoder = {.source = source};
    struct cfs_frame *frame = &decoder.frame;
    if (!cfs_frame_open(patch, frame, error) || !cfs_frame_check_source(frame, source, error)) {
        return NULL;
    }
    uint64_t metadata = cfs_frame_read_number(&frame->body);
    cfs_cursor_take(&frame->body, (size_t)MIN(metadata, patch.size));
    decoder.output = g_byte_array_sized_new((guint)frame->target.size);
    while (frame->body.at < frame->body.span.size && !frame->body.overrun) {
        if (!run_command(&decoder)) {
            frame->body.overrun = true;
        }
    }
    return cfs_frame_accept(frame, decoder.output, error);
}
