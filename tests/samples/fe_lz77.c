#include "samples/fe.h"

enum {
    WINDOW = 4096,
    SHORTEST = 3,
    LONGEST = 18,
    TRIES = 24,
    BUCKETS = 4096,
};

static size_t bucket_of(struct cfs_span plain, size_t at)
{
    return (cfs_span_int(plain, at, SHORTEST, CFS_LITTLE_ENDIAN) * 2654435761u) >> 20;
}

/* `earlier` links each position to the last one before it in its bucket, or to -1. */
static size_t longest_match(struct cfs_span plain, const int *earlier, size_t at, size_t *distance)
{
    size_t best = 0;
    int from = earlier[at];
    for (int try = 0; try < TRIES && from >= 0 && at - (size_t)from <= WINDOW && best < LONGEST;
         try++) {
        size_t length = 0;
        while (length < LONGEST && at + length < plain.size &&
               plain.data[(size_t)from + length] == plain.data[at + length]) {
            length++;
        }
        if (length > best && at - (size_t)from > 1) {
            best = length;
            *distance = at - (size_t)from;
        }
        from = earlier[from];
    }
    return best;
}

void fe_pack(GByteArray *out, struct cfs_span plain)
{
    g_autofree int *earlier = g_new(int, plain.size);
    int latest[BUCKETS];
    memset(latest, -1, sizeof latest);
    for (size_t at = 0; at < plain.size; at++) {
        earlier[at] = latest[bucket_of(plain, at)];
        latest[bucket_of(plain, at)] = (int)at;
    }
    cfs_append_int(out, 4, CFS_LITTLE_ENDIAN, (uint32_t)plain.size << 8 | 0x10);
    size_t flags = 0;
    for (size_t at = 0, item = 0; at < plain.size; item++) {
        if (item % 8 == 0) {
            flags = out->len;
            cfs_append_fill(out, 0, 1);
        }
        size_t distance = 0;
        size_t length = longest_match(plain, earlier, at, &distance);
        if (length < SHORTEST) {
            cfs_append_fill(out, plain.data[at++], 1);
            continue;
        }
        out->data[flags] |= (uint8_t)(0x80 >> item % 8);
        cfs_append_int(out, 2, CFS_BIG_ENDIAN,
                       (uint32_t)((length - SHORTEST) << 12 | (distance - 1)));
        at += length;
    }
    cfs_append_fill(out, 0, -out->len % 4);
}

GBytes *fe_unpack(struct cfs_span stream, uint32_t *padded_size)
{
    g_assert(cfs_span_u8(stream, 0) == 0x10);
    size_t size = cfs_span_le32(stream, 0) >> 8;
    uint8_t *plain = g_malloc0(size);
    struct cfs_cursor in = {.span = stream, .at = 4};
    unsigned flags = 0;
    for (size_t at = 0, item = 0; at < size; item++) {
        flags = item % 8 == 0 ? cfs_cursor_u8(&in) : flags << 1;
        if (!(flags & 0x80)) {
            plain[at++] = cfs_cursor_u8(&in);
            continue;
        }
        uint32_t match = cfs_cursor_int(&in, 2, CFS_BIG_ENDIAN);
        size_t distance = match % WINDOW + 1;
        size_t end = at + match / WINDOW + SHORTEST;
        /* Video memory cannot take a distance of 1, and the BIOS would not cut a match short. */
        g_assert(distance > 1 && distance <= at && end <= size);
        for (; at < end; at++) {
            plain[at] = plain[at - distance];
        }
    }
    *padded_size = (uint32_t)(in.at + 3) / 4 * 4;
    return g_bytes_new_take(plain, size);
}
