/* Nemesis: 4-bit tiles as runs of equal pixels, with a table of prefix codes for the common runs.
 */
#include "cartfs/codecs/bits.h"
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/nemesis_table.h"
#include "cartfs/codecs/stream.h"

#define NAME "nemesis"

enum {
    TILE_SIZE = 32,
    ROW_SIZE = 4,
    MAX_TILES = 0x2000,
    XOR_MODE = 0x8000, /* in the header: each row is stored XORed with the row before it */
    SELECT_COLOUR = 0x80,
    TABLE_END = 0xff,
};

/* What a stream means whose next 8 bits have some value. `bits` is 0 if no code begins them. */
struct meaning {
    uint8_t bits, colour, length;
};

static bool read_table(struct cfs_cursor *in, struct meaning meanings[256], GError **error)
{
    /* The games take the first byte as a colour whether or not its top bit is set. */
    for (uint8_t byte = cfs_cursor_u8(in); byte != TABLE_END && !in->overrun;) {
        uint8_t colour = byte & 15;
        while ((byte = cfs_cursor_u8(in)) < SELECT_COLOUR) {
            struct meaning meaning = {byte & 15, colour, (uint8_t)(byte / 16 + 1)};
            size_t code = cfs_cursor_u8(in);
            if (in->overrun) {
                break;
            }
            if (meaning.bits < 1 || meaning.bits > NEMESIS_LONGEST_CODE || code >> meaning.bits) {
                return cfs_stream_damaged(error, NAME, in->at - 2, "has an impossible code");
            }
            size_t values = 256U >> meaning.bits;
            for (size_t i = 0; i < values; i++) {
                meanings[code * values + i] = meaning;
            }
        }
    }
    return !in->overrun || cfs_stream_cut_short(error, NAME, in->span);
}

/* Fills `out`, which must be zeroed. A last run that is too long is cut, as in the games. */
static bool read_pixels(struct cfs_bit_reader *in, const struct meaning meanings[256], uint8_t *out,
                        size_t size, GError **error)
{
    for (size_t pixel = 0; pixel < 2 * size;) {
        struct meaning run = meanings[cfs_bits_peek(in, 8)];
        if (cfs_bits_peek(in, NEMESIS_ESCAPE_BITS) == NEMESIS_ESCAPE) {
            uint32_t bits = cfs_bits_peek(in, NEMESIS_ESCAPED_BITS);
            run = (struct meaning){NEMESIS_ESCAPED_BITS, bits & 15, (uint8_t)((bits >> 4 & 7) + 1)};
        }
        in->at += MAX(run.bits, 1);
        if (cfs_bits_used(in) > in->span.size) {
            return cfs_stream_cut_short(error, NAME, in->span);
        }
        if (run.bits == 0) {
            return cfs_stream_damaged(error, NAME, cfs_bits_used(in) - 1,
                                      "has a code that is not in its table");
        }
        for (size_t end = MIN(pixel + run.length, 2 * size); pixel < end; pixel++) {
            out[pixel / 2] |= (uint8_t)(run.colour << (pixel % 2 ? 0 : 4));
        }
    }
    return true;
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    size_t header = cfs_cursor_int(&cursor, 2, CFS_BIG_ENDIAN);
    size_t size = header % XOR_MODE * TILE_SIZE;
    if (size == 0 || size > MAX_TILES * TILE_SIZE) {
        cfs_stream_damaged(error, NAME, 0, "has no valid header");
        return NULL;
    }
    if (size > limit) {
        cfs_stream_past_limit(error, NAME, limit);
        return NULL;
    }
    struct meaning meanings[256] = {0};
    if (!read_table(&cursor, meanings, error)) {
        return NULL;
    }
    struct cfs_bit_reader bits = {in, (uint64_t)cursor.at * 8};
    g_autofree uint8_t *out = g_malloc0(size);
    if (!read_pixels(&bits, meanings, out, size, error)) {
        return NULL;
    }
    for (size_t at = ROW_SIZE; header & XOR_MODE && at < size; at++) {
        out[at] ^= out[at - ROW_SIZE];
    }
    *used = cfs_bits_used(&bits);
    return g_bytes_new_take(g_steal_pointer(&out), size);
}

/* A byte for each stored pixel. */
static GBytes *spread_pixels(struct cfs_span plain, bool is_xored)
{
    uint8_t *pixels = g_malloc(2 * plain.size);
    for (size_t at = 0; at < plain.size; at++) {
        uint8_t byte =
            plain.data[at] ^ (is_xored && at >= ROW_SIZE ? plain.data[at - ROW_SIZE] : 0);
        pixels[2 * at] = byte >> 4;
        pixels[2 * at + 1] = byte & 15;
    }
    return g_bytes_new_take(pixels, 2 * plain.size);
}

/* By colour and by piece. */
struct codes {
    uint8_t of[NEMESIS_COLOURS][NEMESIS_LONGEST_PIECE + 1];
};

static struct codes assign_codes(const struct cfs_nemesis_table *table)
{
    struct codes codes = {0};
    unsigned next = 0;
    for (unsigned bits = 1; bits <= NEMESIS_LONGEST_CODE; bits++, next *= 2) {
        for (size_t colour = 0; colour < NEMESIS_COLOURS; colour++) {
            for (size_t piece = 1; piece <= NEMESIS_LONGEST_PIECE; piece++) {
                if (table->colours[colour].code_bits[piece] == bits) {
                    codes.of[colour][piece] = (uint8_t)next++;
                }
            }
        }
    }
    return codes;
}

static void append_table(GByteArray *out, const struct cfs_nemesis_table *table,
                         const struct codes *codes)
{
    for (uint32_t colour = 0; colour < NEMESIS_COLOURS; colour++) {
        bool is_selected = false;
        for (uint32_t piece = 1; piece <= NEMESIS_LONGEST_PIECE; piece++) {
            uint32_t bits = table->colours[colour].code_bits[piece];
            if (bits == 0) {
                continue;
            }
            if (!is_selected) {
                cfs_append_int(out, 1, CFS_BIG_ENDIAN, SELECT_COLOUR | colour);
                is_selected = true;
            }
            cfs_append_int(out, 2, CFS_BIG_ENDIAN,
                           (piece - 1) << 12 | bits << 8 | codes->of[colour][piece]);
        }
    }
    cfs_append_fill(out, TABLE_END, 1);
}

static void append_pixels(GByteArray *out, const struct cfs_nemesis_table *table,
                          const struct codes *codes, struct cfs_span pixels)
{
    struct cfs_bit_writer writer = {.out = out};
    for (size_t at = 0, piece = 0, left = 0; at < pixels.size; at += piece, left -= piece) {
        uint8_t colour = pixels.data[at];
        const struct cfs_nemesis_colour *split = &table->colours[colour];
        left = left ? left : cfs_span_count_leading(cfs_span_from(pixels, at), colour);
        piece = left > NEMESIS_LONGEST_SPLIT ? split->thriftiest : split->first_piece[left];
        if (split->code_bits[piece]) {
            cfs_bits_write(&writer, split->code_bits[piece], codes->of[colour][piece]);
        } else {
            cfs_bits_write(&writer, NEMESIS_ESCAPED_BITS,
                           NEMESIS_ESCAPE << 7 | (uint32_t)(piece - 1) << 4 | colour);
        }
    }
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    if (!cfs_stream_check_plain(NAME, plain, MAX_TILES * TILE_SIZE, error)) {
        return NULL;
    }
    if (plain.size == 0 || plain.size % TILE_SIZE != 0) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "%s packs one or more tiles of %d bytes, not %zu bytes; add %zu more", NAME,
                      TILE_SIZE, plain.size, TILE_SIZE - plain.size % TILE_SIZE);
        return NULL;
    }
    g_autoptr(GBytes) direct = spread_pixels(plain, false);
    g_autoptr(GBytes) xored = spread_pixels(plain, true);
    struct cfs_nemesis_table for_direct = cfs_nemesis_choose_table(cfs_span_of(direct), UINT32_MAX);
    struct cfs_nemesis_table for_xored =
        cfs_nemesis_choose_table(cfs_span_of(xored), for_direct.bits);
    bool is_xored = for_xored.bits < for_direct.bits;
    const struct cfs_nemesis_table *table = is_xored ? &for_xored : &for_direct;
    struct codes codes = assign_codes(table);

    GByteArray *out = g_byte_array_new();
    cfs_append_int(out, 2, CFS_BIG_ENDIAN,
                   (is_xored ? XOR_MODE : 0) | (uint32_t)(plain.size / TILE_SIZE));
    append_table(out, table, &codes);
    append_pixels(out, table, &codes, cfs_span_of(is_xored ? xored : direct));
    return g_byte_array_free_to_bytes(out);
}

const struct cfs_codec cfs_codec_nemesis = {.name = NAME, .decode = decode, .encode = encode};
