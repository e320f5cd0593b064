/* Carmack: 16-bit words, where two values of the high byte mark copies of earlier output. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/parser.h"
#include "cartfs/codecs/stream.h"

#define NAME "carmack"

enum {
    NEAR_MARK = 0xa7, /* then a byte: the distance back */
    FAR_MARK = 0xa8,  /* then a word: the source's index from the start of the output */
    LONGEST_COPY = 255,
    NEAR_WINDOW = 255,
};

static bool is_mark(uint8_t high)
{
    return high == NEAR_MARK || high == FAR_MARK;
}

static bool expand(struct cfs_cursor *in, uint8_t *out, size_t words, GError **error)
{
    for (size_t at = 0; at < words;) {
        size_t start = in->at;
        uint8_t low = cfs_cursor_u8(in);
        uint8_t high = cfs_cursor_u8(in);
        size_t count = is_mark(high) ? low : 0;
        size_t source = 0;
        if (count > 0) {
            source = high == NEAR_MARK ? at - cfs_cursor_u8(in) : cfs_cursor_le16(in);
        } else if (is_mark(high)) {
            low = cfs_cursor_u8(in);
        }
        if (in->overrun) {
            return cfs_stream_cut_short(error, NAME, in->span);
        }
        if (count == 0) {
            out[2 * at] = low;
            out[2 * at + 1] = high;
            at++;
        } else if (source >= at) {
            return cfs_stream_bad_copy(error, NAME, start);
        } else if (count > words - at) {
            return cfs_stream_damaged(error, NAME, start, "has a copy past its stated size");
        } else {
            cfs_copy_back(out + 2 * at, 2 * (at - source), 2 * count);
            at += count;
        }
    }
    return true;
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    size_t size = 0;
    if (!cfs_sized_stream_open(NAME, &cursor, limit, &size, error)) {
        return NULL;
    }
    size_t words = size / 2; /* the games round an odd size down */
    g_autofree uint8_t *out = g_malloc(2 * words);
    if (!expand(&cursor, out, words, error)) {
        return NULL;
    }
    *used = cursor.at;
    return g_bytes_new_take(g_steal_pointer(&out), 2 * words);
}

enum command {
    WORD,
    ESCAPED_WORD,
    NEAR_COPY,
    FAR_COPY,
};

static struct cfs_token *parse(struct cfs_span plain, const cfs_matches *near,
                               const cfs_matches *far)
{
    static const struct cfs_band one_word[] = {{1, 1, 2}, {0}};
    static const struct cfs_band copy[] = {{2, LONGEST_COPY, 2}, {0}};

    size_t words = plain.size / 2;
    g_autofree uint16_t *unmarked = g_new(uint16_t, words);
    for (size_t at = 0; at < words; at++) {
        unmarked[at] = !is_mark(plain.data[2 * at + 1]);
    }
    const struct cfs_codec_command commands[] = {
        [WORD] = {.bands = one_word, .reach = unmarked},
        [ESCAPED_WORD] = {.bands = one_word, .operand_price = 1},
        [NEAR_COPY] = {.bands = copy, .reach = near->length, .operand_price = 1},
        [FAR_COPY] = {.bands = copy, .reach = far->length, .operand_price = 2},
    };
    return cfs_parse(commands, G_N_ELEMENTS(commands), words, CFS_TIES_LONGEST);
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    GByteArray *out = cfs_sized_stream_begin(NAME, plain, 2, error);
    if (!out) {
        return NULL;
    }
    /* TED5 writes no copy that overlaps its own output, so other editors may not read one. */
    g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(plain, 2, LONGEST_COPY);
    g_autoptr(cfs_matches) near =
        cfs_matches_find(suffixes, (struct cfs_window){.nearest = 1, .farthest = NEAR_WINDOW});
    g_autoptr(cfs_matches) far =
        cfs_matches_find(suffixes, (struct cfs_window){.nearest = 1, .farthest = SIZE_MAX});
    g_autofree struct cfs_token *tokens = parse(plain, near, far);

    for (uint32_t at = 0; at < plain.size / 2; at += tokens[at].length) {
        uint32_t word = cfs_span_le16(plain, 2 * at);
        uint32_t length = tokens[at].length;
        switch ((enum command)tokens[at].command) {
        case WORD:
            cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, word);
            break;
        case ESCAPED_WORD: /* a count of 0, the mark, then the low byte */
            cfs_append_int(out, 3, CFS_BIG_ENDIAN, word);
            break;
        case NEAR_COPY:
            cfs_append_int(out, 3, CFS_LITTLE_ENDIAN,
                           length | NEAR_MARK << 8 | (at - near->source[at]) << 16);
            break;
        case FAR_COPY:
            cfs_append_int(out, 4, CFS_LITTLE_ENDIAN,
                           length | FAR_MARK << 8 | far->source[at] << 16);
            break;
        }
    }
    return cfs_sized_stream_end(NAME, out, error);
}

const struct cfs_codec cfs_codec_carmack = {.name = NAME, .decode = decode, .encode = encode};
