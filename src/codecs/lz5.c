/* LC_LZ5: commands of a kind and a length, then an end mark. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/parser.h"
#include "cartfs/codecs/stream.h"

#define NAME "lz5"

enum kind {
    LITERAL,
    FILL,
    PAIR,
    RAMP,
    ABSOLUTE,
    ABSOLUTE_INVERTED,
    RELATIVE,
    RELATIVE_INVERTED,
};

enum {
    LONG_FORM = 0xe0, /* 111kkkll llllllll; below it, kkklllll. Both store the length - 1 */
    END_MARK = 0xff,
    LONGEST_SHORT = 32,
    LONGEST_WRITTEN = 1023,
    RELATIVE_WINDOW = 255,
    MAX_SOURCE_HOPS = 32,    /* keeps the time linear */
    LARGEST_PLAIN = 0x10000, /* positions are 16 bits */
};

static size_t operand_size(enum kind kind, size_t length)
{
    if (kind == LITERAL) {
        return length;
    }
    return kind == PAIR || kind == ABSOLUTE || kind == ABSOLUTE_INVERTED ? 2 : 1;
}

/* Writes `length` bytes at `out + at`; false for a copy from outside the output so far. */
static bool run_command(enum kind kind, struct cfs_span operand, uint8_t *out, size_t at,
                        size_t length)
{
    if (kind == LITERAL) {
        memcpy(out + at, operand.data, length);
    } else if (kind == FILL) {
        memset(out + at, operand.data[0], length);
    } else if (kind == PAIR || kind == RAMP) {
        for (size_t i = 0; i < length; i++) {
            out[at + i] = kind == PAIR ? operand.data[i % 2] : (uint8_t)(operand.data[0] + i);
        }
    } else {
        size_t source = kind < RELATIVE ? cfs_span_le16(operand, 0) : at - operand.data[0];
        if (source >= at) {
            return false;
        }
        if (kind == ABSOLUTE || kind == RELATIVE) {
            cfs_copy_back(out + at, at - source, length);
        } else {
            for (size_t i = 0; i < length; i++) {
                out[at + i] = (uint8_t)~out[source + i];
            }
        }
    }
    return true;
}

static bool expand(struct cfs_cursor *in, uint8_t *out, size_t limit, size_t *size, GError **error)
{
    for (uint8_t header = cfs_cursor_u8(in); header != END_MARK; header = cfs_cursor_u8(in)) {
        size_t start = in->at - 1;
        enum kind kind = header >> 5;
        size_t length = (header & 0x1fU) + 1;
        if (header >= LONG_FORM) {
            kind = header >> 2 & 7;
            length = ((header & 3U) << 8 | cfs_cursor_u8(in)) + 1;
        }
        struct cfs_span operand = cfs_cursor_take(in, operand_size(kind, length));
        if (in->overrun) {
            return cfs_stream_cut_short(error, NAME, in->span);
        }
        if (length > limit - *size) {
            return cfs_stream_past_limit(error, NAME, limit);
        }
        if (!run_command(kind, operand, out, *size, length)) {
            return cfs_stream_damaged(error, NAME, start, "copies from outside its output");
        }
        *size += length;
    }
    return true;
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    limit = MIN(limit, LARGEST_PLAIN);
    struct cfs_cursor cursor = {.span = in};
    g_autofree uint8_t *out = g_malloc(limit);
    size_t size = 0;
    if (!expand(&cursor, out, limit, &size, error)) {
        return NULL;
    }
    *used = cursor.at;
    return g_bytes_new_take(g_realloc(g_steal_pointer(&out), size), size);
}

/* For each position, the length of the run there in which each byte is `step` more than the byte
 * `period` before it. */
static uint16_t *pattern_reach(struct cfs_span plain, size_t period, uint8_t step)
{
    uint16_t *reach = g_new(uint16_t, plain.size);
    size_t length = 0;
    for (size_t at = plain.size; at-- > 0;) {
        bool goes_on =
            at + period < plain.size && plain.data[at + period] == (uint8_t)(plain.data[at] + step);
        length = goes_on ? length + 1 : MIN(period, plain.size - at);
        reach[at] = (uint16_t)MIN(length, LONGEST_WRITTEN);
    }
    return reach;
}

/* The encoder writes no inverted copies: Epic Edit rejects one kind, and neither is known to work
 * outside the US release. Ties go to the earlier kind in this list, an order that lets the outer
 * layer pack best. */
static const enum kind written_kinds[] = {LITERAL, RELATIVE, FILL, PAIR, RAMP, ABSOLUTE};

static struct cfs_token *parse(struct cfs_span plain, const cfs_matches *absolute,
                               const cfs_matches *relative, enum cfs_ties ties)
{
    /* The Japanese and European releases are said to mishandle multiples of 256. */
    static const struct cfs_band headers[] = {
        {1, LONGEST_SHORT, 1}, {LONGEST_SHORT + 1, 255, 2}, {257, 511, 2},
        {513, 767, 2},         {769, LONGEST_WRITTEN, 2},   {0},
    };
    g_autofree uint16_t *fill = pattern_reach(plain, 1, 0);
    g_autofree uint16_t *pair = pattern_reach(plain, 2, 0);
    g_autofree uint16_t *ramp = pattern_reach(plain, 1, 1);
    const uint16_t *reaches[] = {
        [FILL] = fill,
        [PAIR] = pair,
        [RAMP] = ramp,
        [ABSOLUTE] = absolute->length,
        [RELATIVE] = relative->length,
    };
    struct cfs_codec_command commands[G_N_ELEMENTS(written_kinds)];
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        enum kind kind = written_kinds[i];
        commands[i] = (struct cfs_codec_command){headers, reaches[kind],
                                                 (uint16_t)operand_size(kind, 0), kind == LITERAL};
    }
    return cfs_parse(commands, G_N_ELEMENTS(commands), plain.size, ties);
}

static void append_header(GByteArray *out, enum kind kind, uint32_t length)
{
    if (length <= LONGEST_SHORT) {
        cfs_append_int(out, 1, CFS_BIG_ENDIAN, kind << 5 | (length - 1));
    } else {
        cfs_append_int(out, 2, CFS_BIG_ENDIAN, LONG_FORM << 8 | kind << 10 | (length - 1));
    }
}

/* Moves a copy's source to the source of that source, for as long as the bytes there match too.
 * Equal data then tends to get equal commands, which the outer layer can pack. */
static uint32_t early_source(const cfs_matches *matches, size_t at, size_t length)
{
    uint32_t source = matches->source[at];
    for (int hops = 0; hops < MAX_SOURCE_HOPS && matches->length[source] >= length; hops++) {
        source = matches->source[source];
    }
    return source;
}

static GBytes *encode_with_ties(struct cfs_span plain, enum cfs_ties ties, GError **error)
{
    if (!cfs_stream_check_plain(NAME, plain, LARGEST_PLAIN, error)) {
        return NULL;
    }
    g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(plain, 1, LONGEST_WRITTEN);
    g_autoptr(cfs_matches) absolute =
        cfs_matches_find(suffixes, (struct cfs_window){1, SIZE_MAX, true});
    g_autoptr(cfs_matches) relative =
        cfs_matches_find(suffixes, (struct cfs_window){1, RELATIVE_WINDOW, true});
    g_autofree struct cfs_token *tokens = parse(plain, absolute, relative, ties);

    GByteArray *out = g_byte_array_new();
    for (uint32_t at = 0; at < plain.size; at += tokens[at].length) {
        enum kind kind = written_kinds[tokens[at].command];
        append_header(out, kind, tokens[at].length);
        if (kind == ABSOLUTE) {
            cfs_append_int(out, 2, CFS_LITTLE_ENDIAN,
                           early_source(absolute, at, tokens[at].length));
        } else if (kind == RELATIVE) {
            cfs_append_int(out, 1, CFS_LITTLE_ENDIAN, at - relative->source[at]);
        } else {
            cfs_append(out, cfs_span_slice(plain, at, operand_size(kind, tokens[at].length)));
        }
    }
    cfs_append_fill(out, END_MARK, 1);
    return g_byte_array_free_to_bytes(out);
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    return encode_with_ties(plain, CFS_TIES_LONGEST, error);
}

static GBytes *encode_other_way(const struct cfs_codec_options *options G_GNUC_UNUSED,
                                struct cfs_span plain, GError **error)
{
    return encode_with_ties(plain, CFS_TIES_SHORTEST, error);
}

const struct cfs_codec cfs_codec_lz5 = {
    .name = NAME,
    .decode = decode,
    .encode = encode,
    .encode_other_way = encode_other_way,
};
