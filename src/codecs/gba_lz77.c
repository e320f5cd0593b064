/* The GBA BIOS formats: a type and a 24-bit size, then the data. Only LZ77 is written. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/parser.h"
#include "cartfs/codecs/stream.h"

#define NAME "gba-lz77"

/* The high nibble of the first byte. */
enum type {
    STORED,
    LZ77,
    HUFFMAN,
    RUN_LENGTH,
};

enum {
    HEADER_SIZE = 4,
    LARGEST_PLAIN = 0xffffff,
    SHORTEST_COPY = 3,
    LONGEST_COPY = 18,
    WINDOW = 4096,
    VRAM_NEAREST = 2, /* the BIOS writes VRAM in words, so it cannot copy from 1 byte back */
    RUN_FLAG = 0x80,
    SHORTEST_RUN = 3,
    GREATEST_RATIO = 65, /* a run of 130 from 2 bytes */
};

/* If the last item runs past the stated size, it is truncated. The same goes for run-length data.
 */
static bool expand_lz77(struct cfs_cursor *in, uint8_t *out, size_t size, GError **error)
{
    unsigned flags = 0;
    for (size_t at = 0, item = 0; at < size && !in->overrun; item++) {
        flags = item % 8 == 0 ? cfs_cursor_u8(in) : flags << 1;
        if (!(flags & 0x80)) {
            out[at++] = cfs_cursor_u8(in);
            continue;
        }
        size_t copy = cfs_cursor_int(in, 2, CFS_BIG_ENDIAN);
        size_t distance = copy % WINDOW + 1;
        size_t length = MIN(copy / WINDOW + SHORTEST_COPY, size - at);
        if (distance > at) {
            return in->overrun || cfs_stream_bad_copy(error, NAME, in->at - 2);
        }
        cfs_copy_back(out + at, distance, length);
        at += length;
    }
    return true;
}

static void expand_runs(struct cfs_cursor *in, uint8_t *out, size_t size)
{
    for (size_t at = 0; at < size && !in->overrun;) {
        size_t control = cfs_cursor_u8(in);
        size_t length = control & RUN_FLAG ? control - RUN_FLAG + SHORTEST_RUN : control + 1;
        length = MIN(length, size - at);
        if (control & RUN_FLAG) {
            memset(out + at, cfs_cursor_u8(in), length);
        } else {
            struct cfs_span bytes = cfs_cursor_take(in, length);
            memcpy(out + at, bytes.data, bytes.size);
        }
        at += length;
    }
}

static bool expand(enum type type, struct cfs_cursor *in, uint8_t *out, size_t size, GError **error)
{
    if (type == LZ77 && !expand_lz77(in, out, size, error)) {
        return false;
    }
    if (type == RUN_LENGTH) {
        expand_runs(in, out, size);
    } else if (type == STORED && size > 0) {
        struct cfs_span bytes = cfs_cursor_take(in, size);
        memcpy(out, bytes.data, bytes.size);
    }
    return !in->overrun || cfs_stream_cut_short(error, NAME, in->span);
}

static bool read_header(struct cfs_cursor *in, size_t limit, enum type *type, size_t *size,
                        GError **error)
{
    *type = cfs_cursor_u8(in) >> 4;
    *size = cfs_cursor_int(in, 3, CFS_LITTLE_ENDIAN);
    if (in->overrun) {
        return cfs_stream_cut_short(error, NAME, in->span);
    }
    if (*type == HUFFMAN) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "the stream has the BIOS Huffman type, which cartfs does not read; "
                        "store it as LZ77");
    }
    if (*type > RUN_LENGTH || (*type == STORED && *size < HEADER_SIZE)) {
        return cfs_stream_damaged(error, NAME, 0, "has no valid header");
    }
    *size -= *type == STORED ? HEADER_SIZE : 0; /* a stored size counts the header too */
    if (*size > limit) {
        return cfs_stream_past_limit(error, NAME, limit);
    }
    return *size / GREATEST_RATIO <= in->span.size || cfs_stream_cut_short(error, NAME, in->span);
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    enum type type = STORED;
    size_t size = 0;
    if (!read_header(&cursor, limit, &type, &size, error)) {
        return NULL;
    }
    g_autofree uint8_t *out = g_malloc(size);
    if (!expand(type, &cursor, out, size, error)) {
        return NULL;
    }
    *used = cursor.at;
    return g_bytes_new_take(g_steal_pointer(&out), size);
}

enum command {
    LITERAL,
    COPY,
};

static struct cfs_token *parse(size_t size, const cfs_matches *matches)
{
    /* Prices are in bits, and include the item's flag bit. The fewest bits also make the fewest
     * bytes. */
    static const struct cfs_band literal[] = {{1, 1, 9}, {0}};
    static const struct cfs_band copy[] = {{SHORTEST_COPY, LONGEST_COPY, 17}, {0}};
    const struct cfs_codec_command commands[] = {
        [LITERAL] = {.bands = literal},
        [COPY] = {.bands = copy, .reach = matches->length},
    };
    return cfs_parse(commands, G_N_ELEMENTS(commands), size, CFS_TIES_LONGEST);
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    if (!cfs_stream_check_plain(NAME, plain, LARGEST_PLAIN, error)) {
        return NULL;
    }
    g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(plain, 1, LONGEST_COPY);
    g_autoptr(cfs_matches) matches =
        cfs_matches_find(suffixes, (struct cfs_window){VRAM_NEAREST, WINDOW, true});
    g_autofree struct cfs_token *tokens = parse(plain.size, matches);

    uint8_t *out = g_malloc(HEADER_SIZE + plain.size + (plain.size + 7) / 8);
    cfs_put_int(out, HEADER_SIZE, CFS_LITTLE_ENDIAN, (uint32_t)plain.size << 8 | LZ77 << 4);
    size_t size = HEADER_SIZE;
    size_t flags_at = 0;
    for (uint32_t at = 0, item = 0; at < plain.size; at += tokens[at].length, item++) {
        if (item % 8 == 0) {
            flags_at = size++;
            out[flags_at] = 0;
        }
        if (tokens[at].command == LITERAL) {
            out[size++] = plain.data[at];
        } else {
            uint32_t length = tokens[at].length;
            uint32_t distance = at - matches->source[at];
            out[flags_at] |= (uint8_t)(0x80 >> item % 8);
            cfs_put_int(out + size, 2, CFS_BIG_ENDIAN,
                        (length - SHORTEST_COPY) * WINDOW + distance - 1);
            size += 2;
        }
    }
    return g_bytes_new_take(g_realloc(out, size), size);
}

const struct cfs_codec cfs_codec_gba_lz77 = {.name = NAME, .decode = decode, .encode = encode};
