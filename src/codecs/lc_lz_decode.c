#include "cartfs/codecs/lc_lz.h"
#include "cartfs/codecs/stream.h"

/* Writes `length` bytes at `out + at`; false for a copy from outside the output so far. */
static bool run_copy(enum cfs_lz_command command, size_t source, uint8_t *out, size_t at,
                     size_t length)
{
    if (source >= at || (command == CFS_LZ_COPY_BACKWARDS && length > source + 1)) {
        return false;
    }
    if (command == CFS_LZ_COPY || command == CFS_LZ_NEAR) {
        cfs_copy_back(out + at, at - source, length);
        return true;
    }
    for (size_t i = 0; i < length; i++) {
        out[at + i] = command == CFS_LZ_COPY_BACKWARDS  ? out[source - i]
                      : command == CFS_LZ_COPY_MIRRORED ? cfs_lz_mirror(out[source + i])
                                                        : (uint8_t)~out[source + i];
    }
    return true;
}

static bool run_command(const struct cfs_lz_dialect *dialect, enum cfs_lz_command command,
                        struct cfs_span operand, uint8_t *out, size_t at, size_t length)
{
    if (command >= CFS_LZ_COPY) {
        size_t source = command >= CFS_LZ_NEAR ? at - operand.data[0]
                                               : cfs_span_int(operand, 0, 2, dialect->order);
        return run_copy(command, source, out, at, length);
    }
    if (command == CFS_LZ_LITERAL) {
        memcpy(out + at, operand.data, length);
    } else if (command == CFS_LZ_FILL) {
        memset(out + at, operand.data[0], length);
    } else {
        for (size_t i = 0; i < length; i++) {
            out[at + i] =
                command == CFS_LZ_RAMP ? (uint8_t)(operand.data[0] + i) : operand.data[i % 2];
        }
    }
    return true;
}

static bool expand(const struct cfs_lz_dialect *dialect, struct cfs_cursor *in,
                   struct cfs_output *out, GError **error)
{
    for (uint8_t header = 0; (header = cfs_cursor_u8(in)) != CFS_LZ_END_MARK;) {
        size_t start = in->at - 1;
        size_t kind = header >> 5;
        size_t length = (header & 0x1fU) + 1;
        if (header >= CFS_LZ_LONG_FORM) {
            kind = header >> 2 & 7;
            length = ((header & 3U) << 8 | cfs_cursor_u8(in)) + 1;
        }
        enum cfs_lz_command command = dialect->commands[kind];
        length *= command == CFS_LZ_WHOLE_PAIRS ? 2 : 1;
        struct cfs_span operand = cfs_cursor_take(in, cfs_lz_operand_size(command, length));
        if (in->overrun) {
            return cfs_stream_cut_short(error, dialect->name, in->span);
        }
        if (!cfs_output_extend(out, length, error)) {
            return false;
        }
        if (!run_command(dialect, command, operand, out->data, out->size - length, length)) {
            return cfs_stream_bad_copy(error, dialect->name, start);
        }
    }
    return true;
}

GBytes *cfs_lz_decode(const struct cfs_lz_dialect *dialect, struct cfs_span in, size_t limit,
                      size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    struct cfs_output out = {.codec = dialect->name, .limit = MIN(limit, CFS_LZ_LARGEST_PLAIN)};
    bool succeeded = expand(dialect, &cursor, &out, error);
    return cfs_output_finish(&out, succeeded, cursor.at, used);
}
