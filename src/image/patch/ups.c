/* A UPS hunk is a count of bytes to skip, values to XOR, and a 00 that also uses up a position.
 * Both files read as 00 past their ends. */
#include "cartfs/image/patch/formats.h"
#include "cartfs/image/patch/frame.h"

static uint8_t difference(struct cfs_span source, struct cfs_span target, size_t at)
{
    return cfs_span_u8(source, at) ^ cfs_span_u8(target, at);
}

GBytes *cfs_ups_create(struct cfs_span source, struct cfs_span target, GError **error G_GNUC_UNUSED)
{
    GByteArray *patch = cfs_frame_begin(CFS_SPAN_TEXT(CFS_UPS_MAGIC), source, target);
    size_t end = MAX(source.size, target.size); /* so that other tools can run it backwards */
    size_t covered = 0;
    for (size_t at = 0; at < end; at++) {
        at += cfs_agreeing_length(source, at, target, at);
        size_t length = 0;
        while (difference(source, target, at + length) != 0) {
            length++;
        }
        if (length == 0) {
            continue;
        }
        cfs_frame_append_number(patch, at - covered);
        cfs_append_fill(patch, 0, length + 1);
        uint8_t *hunk = patch->data + patch->len - (length + 1);
        for (size_t i = 0; i < length; i++) {
            hunk[i] = difference(source, target, at + i);
        }
        at += length;
        covered = at + 1;
    }
    return cfs_frame_finish(patch, source, target);
}

GBytes *cfs_ups_apply(struct cfs_span patch, struct cfs_span source, GError **error)
{
    struct cfs_frame frame;
    if (!cfs_frame_open(patch, &frame, error) || !cfs_frame_check_source(&frame, source, error)) {
        return NULL;
    }
    size_t size = (size_t)frame.target.size;
    GByteArray *output = g_byte_array_sized_new((guint)size);
    cfs_append(output, cfs_span_slice(source, 0, size));
    cfs_append_fill(output, 0, size - output->len);
    size_t at = 0;
    while (frame.body.at < frame.body.span.size && !frame.body.overrun) {
        uint64_t skip = cfs_frame_read_number(&frame.body);
        at = (size_t)MIN(at + skip, size);
        uint8_t value;
        do {
            value = cfs_cursor_u8(&frame.body);
            if (at < size) {
                output->data[at++] ^= value;
            }
        } while (value != 0);
    }
    return cfs_frame_accept(&frame, output, error);
}
