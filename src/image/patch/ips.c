/* IPS records are big-endian: an offset, a length and that many bytes; or an offset, a zero length,
 * a count and a byte to repeat. "EOF" ends them, and a size to cut the output to may follow. */
#include "cartfs/image/container.h"
#include "cartfs/image/patch/formats.h"

enum {
    OFFSET_SIZE = 3,
    LENGTH_SIZE = 2,
    RECORD_HEADER_SIZE = OFFSET_SIZE + LENGTH_SIZE,
    RUN_BODY_SIZE = LENGTH_SIZE + 1,
    END_MARK = 0x454F46, /* "EOF", where an offset would be */
    OFFSET_END = 0x1000000,
    LENGTH_LIMIT = 0xFFFF,
    /* Records may overlap, and eight bytes can write 64 KiB, so size alone bounds no work. */
    WRITTEN_LIMIT = 4 * CFS_IMAGE_LIMIT,
};

static size_t run_length(struct cfs_span bytes, size_t at)
{
    return 1 + cfs_agreeing_length(bytes, at, bytes, at + 1);
}

/* How many of these bytes come before the first run that is cheaper as a record of its own. */
static size_t plain_length(struct cfs_span bytes)
{
    size_t at = 0;
    while (at < bytes.size) {
        size_t run = run_length(bytes, at);
        size_t neighbours = (size_t)(at > 0) + (at + run < bytes.size);
        if (run > RUN_BODY_SIZE + neighbours * RECORD_HEADER_SIZE) {
            break;
        }
        at += run;
    }
    return at;
}

/* Writes one record for the start of `bytes`, and says how many it covers. */
static size_t append_record(GByteArray *patch, size_t offset, struct cfs_span bytes)
{
    size_t plain = plain_length(bytes);
    cfs_append_int(patch, OFFSET_SIZE, CFS_BIG_ENDIAN, (uint32_t)offset);
    cfs_append_int(patch, LENGTH_SIZE, CFS_BIG_ENDIAN, (uint32_t)plain);
    if (plain > 0) {
        cfs_append(patch, cfs_span_slice(bytes, 0, plain));
        return plain;
    }
    size_t run = run_length(bytes, 0);
    cfs_append_int(patch, LENGTH_SIZE, CFS_BIG_ENDIAN, (uint32_t)run);
    cfs_append(patch, cfs_span_slice(bytes, 0, 1));
    return run;
}

static void append_records(GByteArray *patch, struct cfs_span target, size_t at, size_t end)
{
    while (at < end) {
        if (at == END_MARK) {
            /* Step over the offset that reads as the end, from the byte before it. */
            append_record(patch, at - 1, cfs_span_slice(target, at - 1, 2));
            at++;
        } else {
            at += append_record(patch, at, cfs_span_slice(target, at, MIN(end - at, LENGTH_LIMIT)));
        }
    }
}

/* Where the change that starts at `at` ends, bridging gaps that cost less than a new record. All
 * bytes past the source's end count as changed, even zeros, so the output reaches its full size. */
static size_t change_end(struct cfs_span source, struct cfs_span target, size_t at)
{
    size_t end = at + 1;
    for (at = end; at < target.size && at - end <= RECORD_HEADER_SIZE; at++) {
        if (at >= source.size || source.data[at] != target.data[at]) {
            end = at + 1;
        }
    }
    return end;
}

static GBytes *refuse_size(size_t end, GError **error)
{
    cfs_error_set(error, CFS_ERROR_TOO_BIG,
                  "IPS reaches only the first 16 MiB, and this change goes up to offset 0x%zx; "
                  "use .bps or .ups",
                  end - 1);
    return NULL;
}

GBytes *cfs_ips_create(struct cfs_span source, struct cfs_span target, GError **error)
{
    g_autoptr(GByteArray) patch = g_byte_array_new();
    cfs_append(patch, CFS_SPAN_TEXT(CFS_IPS_MAGIC));
    size_t at = cfs_agreeing_length(source, 0, target, 0);
    while (at < target.size) {
        size_t end = change_end(source, target, at);
        if (end > OFFSET_END) {
            return refuse_size(end, error);
        }
        append_records(patch, target, at, end);
        at = end + cfs_agreeing_length(source, end, target, end);
    }
    cfs_append_int(patch, OFFSET_SIZE, CFS_BIG_ENDIAN, END_MARK);
    if (target.size < source.size) {
        if (target.size >= OFFSET_END) {
            return refuse_size(source.size, error);
        }
        cfs_append_int(patch, OFFSET_SIZE, CFS_BIG_ENDIAN, (uint32_t)target.size);
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&patch));
}

/* Applies the record whose offset was just read. Gives the bytes written; 0 if it is invalid. */
static size_t apply_record(struct cfs_cursor *patch, size_t offset, GByteArray *output)
{
    size_t plain = cfs_cursor_int(patch, LENGTH_SIZE, CFS_BIG_ENDIAN);
    size_t length = plain > 0 ? plain : cfs_cursor_int(patch, LENGTH_SIZE, CFS_BIG_ENDIAN);
    struct cfs_span bytes = cfs_cursor_take(patch, MAX(plain, 1));
    if (patch->overrun || length == 0) {
        return 0;
    }
    if (offset + length > output->len) {
        cfs_append_fill(output, 0, offset + length - output->len);
    }
    if (plain > 0) {
        memcpy(output->data + offset, bytes.data, length);
    } else {
        memset(output->data + offset, bytes.data[0], length);
    }
    return length;
}

/* Leaves the cursor after the end mark. Some tools write a record at the offset that reads as
 * "EOF", so those letters end the patch only if nothing follows but a size. */
static bool apply_records(struct cfs_cursor *patch, GByteArray *output, GError **error)
{
    size_t first_mark = 0;
    for (size_t written = 0; written <= WRITTEN_LIMIT;) {
        size_t record = patch->at;
        size_t offset = cfs_cursor_int(patch, OFFSET_SIZE, CFS_BIG_ENDIAN);
        size_t rest = patch->span.size - patch->at;
        if (offset == END_MARK && (rest == 0 || rest == OFFSET_SIZE)) {
            return true;
        }
        if (offset == END_MARK && first_mark == 0) {
            first_mark = record;
        }
        size_t length = apply_record(patch, offset, output);
        if (length == 0 && first_mark > 0) {
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "the patch has %zu bytes after its end mark at offset 0x%zx; get a "
                            "fresh copy, or ask its author for a BPS patch",
                            patch->span.size - first_mark - OFFSET_SIZE, first_mark);
        }
        if (length == 0) {
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "the patch %s at offset 0x%zx; get a fresh copy",
                            patch->overrun ? "is truncated" : "has a run of no bytes", record);
        }
        written += length;
    }
    return cfs_fail(error, CFS_ERROR_TOO_BIG,
                    "the patch's records overlap to write more than %d MiB; ask its author for a "
                    "new one",
                    WRITTEN_LIMIT >> 20);
}

GBytes *cfs_ips_apply(struct cfs_span patch, struct cfs_span source, GError **error)
{
    struct cfs_cursor cursor = {.span = patch, .at = strlen(CFS_IPS_MAGIC)};
    g_autoptr(GByteArray) output = g_byte_array_new();
    cfs_append(output, source);
    if (!apply_records(&cursor, output, error)) {
        return NULL;
    }
    if (cursor.at < patch.size) {
        uint32_t size = cfs_cursor_int(&cursor, OFFSET_SIZE, CFS_BIG_ENDIAN);
        g_byte_array_set_size(output, MIN(size, output->len));
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&output));
}
