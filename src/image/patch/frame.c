#include "cartfs/image/patch/frame.h"

#include "cartfs/image/container.h"
#include "cartfs/image/patch.h"

enum {
    MAGIC_SIZE = 4,
    CRC_SIZE = 4,
    FOOTER_SIZE = 3 * CRC_SIZE,
    NUMBER_LAST = 0x80, /* marks a number's last byte; the other seven bits are digits */
    NUMBER_SIZE_LIMIT = 8,
};

uint64_t cfs_frame_read_number(struct cfs_cursor *cursor)
{
    uint64_t number = 0;
    for (unsigned i = 0; i < NUMBER_SIZE_LIMIT; i++) {
        uint8_t byte = cfs_cursor_u8(cursor);
        /* Later digits count from one, so that no number has two spellings. */
        number += (uint64_t)(byte % NUMBER_LAST + (i > 0)) << (7 * i);
        if (byte & NUMBER_LAST) {
            return number;
        }
    }
    cursor->overrun = true;
    return 0;
}

void cfs_frame_append_number(GByteArray *patch, uint64_t number)
{
    for (; number >= NUMBER_LAST; number = number / NUMBER_LAST - 1) {
        cfs_append_fill(patch, number % NUMBER_LAST, 1);
    }
    cfs_append_fill(patch, (uint8_t)(number | NUMBER_LAST), 1);
}

size_t cfs_frame_number_size(uint64_t number)
{
    size_t size = 1;
    for (; number >= NUMBER_LAST; number = number / NUMBER_LAST - 1) {
        size++;
    }
    return size;
}

bool cfs_frame_open(struct cfs_span patch, struct cfs_frame *frame, GError **error)
{
    if (patch.size < MAGIC_SIZE + FOOTER_SIZE ||
        cfs_span_crc32(cfs_span_slice(patch, 0, patch.size - CRC_SIZE)) !=
            cfs_span_le32(patch, patch.size - CRC_SIZE)) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "the patch fails its own checksum, so it is truncated or damaged; get a "
                        "fresh copy");
    }
    size_t footer = patch.size - FOOTER_SIZE;
    frame->body = (struct cfs_cursor){.span = cfs_span_slice(patch, 0, footer), .at = MAGIC_SIZE};
    frame->source.size = cfs_frame_read_number(&frame->body);
    frame->target.size = cfs_frame_read_number(&frame->body);
    frame->source.crc = cfs_span_le32(patch, footer);
    frame->target.crc = cfs_span_le32(patch, footer + CRC_SIZE);
    if (frame->body.overrun) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "the patch's header states no valid sizes; ask its author for a new one");
    }
    if (frame->target.size > CFS_IMAGE_LIMIT) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "the patch makes a file of %" G_GUINT64_FORMAT " bytes, and the limit is "
                        "%u MiB; use a general-purpose patcher",
                        frame->target.size, CFS_IMAGE_LIMIT >> 20);
    }
    return true;
}

static bool is_file(struct cfs_frame_file file, struct cfs_span bytes)
{
    return bytes.size == file.size && cfs_span_crc32(bytes) == file.crc;
}

bool cfs_frame_names(const struct cfs_frame *frame, struct cfs_span bytes)
{
    return is_file(frame->source, bytes) || is_file(frame->target, bytes);
}

bool cfs_frame_check_source(const struct cfs_frame *frame, struct cfs_span source, GError **error)
{
    if (is_file(frame->source, source)) {
        return true;
    }
    if (is_file(frame->target, source)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "already patched: CRC32 %08X is what this patch makes; use it as it is",
                        frame->target.crc);
    }
    bool wants_header = frame->source.size == source.size + CFS_COPIER_HEADER_SIZE;
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "the patch expects CRC32 %08X and %" G_GUINT64_FORMAT " bytes, but found "
                    "CRC32 %08X and %zu bytes; apply it to %s",
                    frame->source.crc, frame->source.size, cfs_span_crc32(source), source.size,
                    wants_header ? "a copy with the copier header that its author had"
                                 : "the exact version that it was made from");
}

GBytes *cfs_frame_accept(const struct cfs_frame *frame, GByteArray *output, GError **error)
{
    g_autoptr(GBytes) target = g_byte_array_free_to_bytes(output);
    if (frame->body.overrun) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "the patch has an invalid command before offset 0x%zx; ask its author for a "
                      "new one",
                      frame->body.at);
        return NULL;
    }
    struct cfs_span made = cfs_span_of(target);
    if (!is_file(frame->target, made)) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "the patch promises CRC32 %08X and %" G_GUINT64_FORMAT " bytes, but makes "
                      "CRC32 %08X and %zu bytes; ask its author for a new one",
                      frame->target.crc, frame->target.size, cfs_span_crc32(made), made.size);
        return NULL;
    }
    return g_steal_pointer(&target);
}

GByteArray *cfs_frame_begin(struct cfs_span magic, struct cfs_span source, struct cfs_span target)
{
    GByteArray *patch = g_byte_array_new();
    cfs_append(patch, magic);
    cfs_frame_append_number(patch, source.size);
    cfs_frame_append_number(patch, target.size);
    return patch;
}

static void append_crc(GByteArray *patch, struct cfs_span bytes)
{
    cfs_append_int(patch, CRC_SIZE, CFS_LITTLE_ENDIAN, cfs_span_crc32(bytes));
}

GBytes *cfs_frame_finish(GByteArray *patch, struct cfs_span source, struct cfs_span target)
{
    append_crc(patch, source);
    append_crc(patch, target);
    append_crc(patch, cfs_span_of_array(patch));
    return g_byte_array_free_to_bytes(patch);
}
