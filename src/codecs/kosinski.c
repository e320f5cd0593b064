/* Kosinski, and its moduled form. Commands are chosen by flag bits, which come from 16-bit words
 * that lie among the data bytes. The next word is fetched as soon as the last bit of one is taken,
 * so it comes before the data of the command that took that bit. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/stream.h"

#define NAME "kosinski"
#define MODULED_NAME "kosinski-moduled"

enum {
    FLAG_BITS = 16,
    NEAR_WINDOW = 0x100,
    WINDOW = 0x2000,
    LONGEST_COPY = 256,
    LARGEST_PLAIN = 0xffffff,

    /* These count bytes do not stand for a length. */
    COUNT_END = 0,
    COUNT_NOTHING = 1,
    END_DISTANCE = 0xf000, /* ignored; this is what Sega's packer writes */

    MODULED_HEADER_SIZE = 2,
    MODULE_SIZE = 0x1000,
    MODULE_ALIGNMENT = 16, /* counted from the first module's start */
    MISREAD_SIZE = 0xa000, /* the games read this header as MISREAD_AS */
    MISREAD_AS = 0x8000,
};

/* `flags` holds the unread bits, with a 1 above them. */
static uint32_t read_flag_word(struct cfs_cursor *in)
{
    return 1U << FLAG_BITS | cfs_cursor_le16(in);
}

static inline size_t read_flag(struct cfs_cursor *in, uint32_t *flags)
{
    size_t bit = *flags & 1;
    *flags >>= 1;
    if (*flags == 1) {
        *flags = read_flag_word(in);
    }
    return bit;
}

/* Decodes one stream into `out`, which must be empty. */
static bool expand(struct cfs_cursor *in, struct cfs_output *out, GError **error)
{
    uint32_t flags = read_flag_word(in);
    while (!in->overrun) {
        size_t length = 0;
        size_t distance = 0;
        if (read_flag(in, &flags)) {
            if (!cfs_output_put(out, cfs_cursor_u8(in), error)) {
                return false;
            }
        } else if (!read_flag(in, &flags)) {
            length = 2 + 2 * read_flag(in, &flags);
            length += read_flag(in, &flags);
            distance = NEAR_WINDOW - cfs_cursor_u8(in);
        } else {
            size_t word = cfs_cursor_le16(in);
            size_t count = word >> 8 & 7 ? (word >> 8 & 7) + 1 : cfs_cursor_u8(in);
            if (count == COUNT_END && !in->overrun) {
                return true;
            }
            length = count == COUNT_NOTHING ? 0 : count + 1;
            distance = WINDOW - (word >> 11 << 8 | (word & 0xff));
        }
        if (length > 0 && !in->overrun && !cfs_output_copy(out, distance, length, in->at, error)) {
            return false;
        }
    }
    return cfs_stream_cut_short(error, out->codec, in->span);
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    struct cfs_output out = {.codec = NAME, .limit = MIN(limit, LARGEST_PLAIN)};
    bool succeeded = expand(&cursor, &out, error);
    return cfs_output_finish(&out, succeeded, cursor.at, used);
}

enum form {
    LITERAL,
    SHORT_COPY, /* only from the near window */
    MEDIUM_COPY,
    LONG_COPY,
    FORMS,
};

static const struct {
    uint16_t shortest, longest;
    uint8_t flag_bits, data_bytes;
} forms[FORMS] = {
    [LITERAL] = {1, 1, 1, 1},
    [SHORT_COPY] = {2, 5, 4, 1},
    [MEDIUM_COPY] = {3, 9, 2, 2},
    [LONG_COPY] = {10, LONGEST_COPY, 2, 3},
};

struct copies {
    const cfs_matches *near, *far;
};

/* Only the longest use of each form is worth trying. Whatever commands follow a shorter use can be
 * made to start later with no more flags and no more data. */
static inline uint32_t length_at(struct copies copies, enum form form, size_t at)
{
    uint32_t reach = form == LITERAL      ? 1
                     : form == SHORT_COPY ? copies.near->length[at]
                                          : copies.far->length[at];
    return MIN(reach, forms[form].longest);
}

/* The cheapest ways from a position to the end, with an even and with an odd number of data bytes.
 * Flags are rounded up to whole words, so the path with the fewest bits can take a byte more than
 * another; among paths of one parity it cannot. The shared parser keeps only one path. */
struct paths {
    uint32_t bits[2];
    uint8_t form[2];
};

#define NO_PATH (UINT32_MAX / 2)

static struct paths *parse(struct copies copies, size_t size)
{
    struct paths *paths = g_new(struct paths, size + 1);
    uint32_t end_bits = forms[LONG_COPY].flag_bits + 8U * forms[LONG_COPY].data_bytes;
    paths[size] = (struct paths){.bits = {NO_PATH, end_bits}};
    for (size_t at = size; at-- > 0;) {
        struct paths best = {.bits = {NO_PATH, NO_PATH}};
        for (enum form form = LITERAL; form < FORMS; form++) {
            uint32_t length = length_at(copies, form, at);
            for (unsigned odd = 0; odd < 2 && length >= forms[form].shortest; odd++) {
                uint32_t bits = forms[form].flag_bits + 8U * forms[form].data_bytes +
                                paths[at + length].bits[(odd + forms[form].data_bytes) % 2];
                if (bits < best.bits[odd]) {
                    best.bits[odd] = bits;
                    best.form[odd] = (uint8_t)form;
                }
            }
        }
        paths[at] = best;
    }
    return paths;
}

static uint32_t stream_size(const struct paths *paths, unsigned odd)
{
    return 2 * ((paths->bits[odd] - 8 * odd) / FLAG_BITS + 1) + odd;
}

struct writer {
    GByteArray *out;
    size_t word_at;
    unsigned used_bits;
};

static void begin_flag_word(struct writer *writer)
{
    writer->word_at = writer->out->len;
    writer->used_bits = 0;
    cfs_append_fill(writer->out, 0, 2);
}

/* The lowest of the `flags` is written first. */
static void write_command(struct writer *writer, enum form form, uint32_t flags, uint32_t data)
{
    for (unsigned i = 0; i < forms[form].flag_bits; i++) {
        writer->out->data[writer->word_at + writer->used_bits / 8] |=
            (uint8_t)((flags >> i & 1) << writer->used_bits % 8);
        if (++writer->used_bits == FLAG_BITS) {
            begin_flag_word(writer);
        }
    }
    cfs_append_int(writer->out, forms[form].data_bytes, CFS_LITTLE_ENDIAN, data);
}

static void write_copy(struct writer *writer, enum form form, uint32_t length, uint32_t distance)
{
    uint32_t count = length - 2;
    if (form == SHORT_COPY) {
        write_command(writer, form, count / 2 << 2 | count % 2 << 3, NEAR_WINDOW - distance);
        return;
    }
    uint32_t offset = WINDOW - distance;
    uint32_t length_field = form == MEDIUM_COPY ? count << 8 : (length - 1) << 16;
    write_command(writer, form, 2, (offset & 0xff) | offset >> 8 << 11 | length_field);
}

static void append_stream(GByteArray *out, struct cfs_span plain)
{
    g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(plain, 1, LONGEST_COPY);
    g_autoptr(cfs_matches) near =
        cfs_matches_find(suffixes, (struct cfs_window){1, NEAR_WINDOW, true});
    g_autoptr(cfs_matches) far = cfs_matches_find(suffixes, (struct cfs_window){1, WINDOW, true});
    struct copies copies = {near, far};
    g_autofree struct paths *paths = parse(copies, plain.size);

    struct writer writer = {.out = out};
    begin_flag_word(&writer);
    unsigned odd = stream_size(paths, 1) < stream_size(paths, 0);
    for (uint32_t at = 0; at < plain.size;) {
        enum form form = paths[at].form[odd];
        uint32_t length = length_at(copies, form, at);
        if (form == LITERAL) {
            write_command(&writer, form, 1, plain.data[at]);
        } else {
            write_copy(&writer, form, length, at - (form == SHORT_COPY ? near : far)->source[at]);
        }
        odd = (odd + forms[form].data_bytes) % 2;
        at += length;
    }
    write_command(&writer, LONG_COPY, 2, END_DISTANCE | COUNT_END << 16);
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    if (!cfs_stream_check_plain(NAME, plain, LARGEST_PLAIN, error)) {
        return NULL;
    }
    GByteArray *out = g_byte_array_new();
    append_stream(out, plain);
    return g_byte_array_free_to_bytes(out);
}

const struct cfs_codec cfs_codec_kosinski = {.name = NAME, .decode = decode, .encode = encode};

static size_t padding_before_module(size_t at)
{
    return (MODULED_HEADER_SIZE - at) % MODULE_ALIGNMENT;
}

static bool expand_modules(struct cfs_cursor *in, struct cfs_output *out, GError **error)
{
    size_t size = cfs_cursor_int(in, MODULED_HEADER_SIZE, CFS_BIG_ENDIAN);
    if (size == 0) {
        return cfs_stream_damaged(error, MODULED_NAME, 0, "has no valid header");
    }
    size = size == MISREAD_SIZE ? MISREAD_AS : size;
    while (out->size < size) {
        cfs_cursor_take(in, padding_before_module(in->at));
        size_t start = in->at;
        struct cfs_output module = {.codec = MODULED_NAME, .limit = MODULE_SIZE};
        bool is_whole = expand(in, &module, error);
        g_autofree uint8_t *bytes = module.data;
        if (!is_whole) {
            return false;
        }
        /* Some shipped streams have a last module that is longer than their header says. */
        size_t wanted = MIN(MODULE_SIZE, size - out->size);
        if (!bytes || module.size < wanted) {
            return cfs_stream_damaged(error, MODULED_NAME, start, "has too short a module");
        }
        if (!cfs_output_extend(out, wanted, error)) {
            return false;
        }
        memcpy(out->data + out->size - wanted, bytes, wanted);
    }
    return true;
}

static GBytes *decode_moduled(const struct cfs_codec_options *options G_GNUC_UNUSED,
                              struct cfs_span in, size_t limit, size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    struct cfs_output out = {.codec = MODULED_NAME, .limit = limit};
    bool succeeded = expand_modules(&cursor, &out, error);
    return cfs_output_finish(&out, succeeded, cursor.at, used);
}

static GBytes *encode_moduled(const struct cfs_codec_options *options G_GNUC_UNUSED,
                              struct cfs_span plain, GError **error)
{
    if (!cfs_stream_check_plain(MODULED_NAME, plain, UINT16_MAX - 1, error) ||
        !cfs_stream_check_words(MODULED_NAME, plain, error)) {
        return NULL;
    }
    if (plain.size == 0 || plain.size == MISREAD_SIZE) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "the games misread a %s size of %zu; add some bytes", MODULED_NAME,
                      plain.size);
        return NULL;
    }
    GByteArray *out = g_byte_array_new();
    cfs_append_int(out, MODULED_HEADER_SIZE, CFS_BIG_ENDIAN, (uint32_t)plain.size);
    for (size_t at = 0; at < plain.size; at += MODULE_SIZE) {
        cfs_append_fill(out, 0, padding_before_module(out->len));
        append_stream(out, cfs_span_slice(plain, at, MODULE_SIZE));
    }
    return g_byte_array_free_to_bytes(out);
}

const struct cfs_codec cfs_codec_kosinski_moduled = {
    .name = MODULED_NAME,
    .decode = decode_moduled,
    .encode = encode_moduled,
};
