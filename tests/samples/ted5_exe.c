/* An LZEXE packer. It takes the last place that began with the same two bytes as its only match. */
#include "samples/ted5_art.h"

enum {
    PARAGRAPH = 16,
    HEADER_SIZE = 2 * PARAGRAPH,
    NEAR_WINDOW = 0x100,
    FAR_WINDOW = 0x2000,
    LONGEST_COPY = 0x100,
    SEGMENT = 0xa000, /* the real packer marks a new segment about this often */
};

struct packer {
    GByteArray *out;
    size_t flags_at;
    uint32_t flag_count;
};

static void start_flags(struct packer *packer)
{
    packer->flags_at = packer->out->len;
    packer->flag_count = 0;
    cfs_append_fill(packer->out, 0, 2);
}

/* `flags` is a string of '0' and '1'. */
static void put_flags(struct packer *packer, const char *flags)
{
    for (; *flags; flags++) {
        uint32_t bit = packer->flag_count++;
        packer->out->data[packer->flags_at + bit / 8] |= (uint8_t)((*flags == '1') << bit % 8);
        if (packer->flag_count == 16) {
            start_flags(packer);
        }
    }
}

/* A `short_length` of 0 is followed by a byte with the length. */
static void put_far(struct packer *packer, size_t distance, size_t short_length)
{
    size_t back = FAR_WINDOW - distance;
    put_flags(packer, "01");
    cfs_append_fill(packer->out, (uint8_t)back, 1);
    cfs_append_fill(packer->out, (uint8_t)(back >> 8 << 3 | short_length), 1);
}

static void put_copy(struct packer *packer, size_t distance, size_t length)
{
    static const char *const near_flags[] = {"0000", "0001", "0010", "0011"};
    if (distance <= NEAR_WINDOW && length <= 5) {
        put_flags(packer, near_flags[length - 2]);
        cfs_append_fill(packer->out, (uint8_t)(NEAR_WINDOW - distance), 1);
    } else {
        put_far(packer, distance, length <= 9 ? length - 2 : 0);
        cfs_append_fill(packer->out, (uint8_t)(length - 1), length > 9);
    }
}

static void pack(struct packer *packer, struct cfs_span image)
{
    g_autofree size_t *last_seen = g_new0(size_t, UINT16_MAX + 1);
    start_flags(packer);
    for (size_t at = 0, length = 0; at < image.size; at += length) {
        size_t *seen = &last_seen[cfs_span_le16(image, at)];
        size_t distance = at - *seen;
        *seen = at;
        length = 0;
        while (distance > 0 && distance <= FAR_WINDOW && length < LONGEST_COPY &&
               at + length < image.size &&
               image.data[at + length] == image.data[at + length - distance]) {
            length++;
        }
        if (length >= (distance <= NEAR_WINDOW ? 2U : 3U)) {
            put_copy(packer, distance, length);
        } else {
            length = 1;
            put_flags(packer, "1");
            cfs_append_fill(packer->out, image.data[at], 1);
        }
        if (at / SEGMENT != (at + length) / SEGMENT) {
            put_far(packer, FAR_WINDOW, 0);
            cfs_append_fill(packer->out, 1, 1);
        }
    }
    put_far(packer, FAR_WINDOW, 0);
    cfs_append_fill(packer->out, 0, 1);
}

GBytes *ted5_sample_exe(struct cfs_span image)
{
    GByteArray *file = g_byte_array_new();
    cfs_append(file, CFS_SPAN_TEXT("MZ"));
    cfs_append_fill(file, 0, 0x1a);
    cfs_append(file, CFS_SPAN_TEXT("LZ91"));
    pack(&(struct packer){.out = file}, image);

    /* The stub, which would hold the unpacking code, starts at the next paragraph. */
    uint32_t paragraphs = (file->len - HEADER_SIZE + PARAGRAPH - 1) / PARAGRAPH;
    uint32_t stub = HEADER_SIZE + paragraphs * PARAGRAPH;
    cfs_append_fill(file, 0, stub + PARAGRAPH - file->len);
    cfs_put_int(file->data + 0x08, 2, CFS_LITTLE_ENDIAN, HEADER_SIZE / PARAGRAPH);
    cfs_put_int(file->data + 0x16, 2, CFS_LITTLE_ENDIAN, paragraphs);
    cfs_put_int(file->data + stub + 8, 2, CFS_LITTLE_ENDIAN, paragraphs);
    return g_byte_array_free_to_bytes(file);
}
