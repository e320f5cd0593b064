/* Enigma: big-endian words, usually a map of tiles. The games add a base to each word as they
 * unpack it; here the base is 0. */
#include "cartfs/codecs/bits.h"
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/enigma_parse.h"
#include "cartfs/codecs/stream.h"

#define NAME "enigma"

/* A value is a bit for each of the five flags of a word (priority, palette and flips) that the
 * header's mask names, and then a tile number of the header's width. */
enum {
    FLAG_COUNT = 5,
    TILE_BITS = 11,
    TILE_MASK = (1 << TILE_BITS) - 1,
    COMMON_CANDIDATES = 3,
};

struct header {
    uint32_t width, flag_mask, counter, common;
};

static uint32_t read_value(struct cfs_bit_reader *in, const struct header *header)
{
    uint32_t flags = 0;
    for (unsigned flag = FLAG_COUNT; flag-- > 0;) {
        flags |= cfs_bits_read(in, header->flag_mask >> flag & 1) << flag;
    }
    return (flags << TILE_BITS) + cfs_bits_read(in, header->width);
}

static void run_command(struct cfs_bit_reader *in, struct header *header, uint32_t command,
                        uint32_t length, uint8_t *out)
{
    uint32_t word = command == ENIGMA_COUNTER  ? header->counter
                    : command == ENIGMA_COMMON ? header->common
                                               : read_value(in, header);
    for (size_t i = 0; i < length; i++) {
        word = command == ENIGMA_LIST && i > 0 ? read_value(in, header) : word;
        cfs_put_int(out + 2 * i, 2, CFS_BIG_ENDIAN, word);
        word += command == ENIGMA_COUNTER || command == ENIGMA_RISE;
        word -= command == ENIGMA_FALL;
    }
    header->counter += command == ENIGMA_COUNTER ? length : 0;
}

static bool expand(struct cfs_bit_reader *in, struct cfs_output *out, GError **error)
{
    struct header header;
    header.width = cfs_bits_read(in, 8);
    header.flag_mask = cfs_bits_read(in, 8);
    header.counter = cfs_bits_read(in, 16);
    header.common = cfs_bits_read(in, 16);
    if (header.width < 1 || header.width > 16) {
        return cfs_stream_damaged(error, NAME, 0, "has no valid header");
    }
    for (;;) {
        uint32_t command = cfs_bits_read(in, cfs_bits_peek(in, 1) ? 3 : 2);
        uint32_t length = cfs_bits_read(in, 4) + 1;
        if (cfs_bits_used(in) > in->span.size) {
            return cfs_stream_cut_short(error, NAME, in->span);
        }
        if (command == ENIGMA_LIST && length == ENIGMA_LONGEST) {
            return true;
        }
        if (!cfs_output_extend(out, 2 * length, error)) {
            return false;
        }
        run_command(in, &header, command, length, out->data + out->size - 2 * length);
    }
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    struct cfs_bit_reader bits = {.span = in};
    struct cfs_output out = {.codec = NAME, .limit = MIN(limit, ENIGMA_LARGEST_PLAIN)};
    bool succeeded = expand(&bits, &out, error);
    return cfs_output_finish(&out, succeeded, cfs_bits_used(&bits), used);
}

static void write_value(struct cfs_bit_writer *writer, const struct header *header, uint32_t word)
{
    for (unsigned flag = FLAG_COUNT; flag-- > 0;) {
        cfs_bits_write(writer, header->flag_mask >> flag & 1, word >> (TILE_BITS + flag) & 1);
    }
    cfs_bits_write(writer, header->width, word & TILE_MASK);
}

static void write_command(struct cfs_bit_writer *writer, struct cfs_token token)
{
    cfs_bits_write(writer, token.command < ENIGMA_REPEAT ? 2 : 3, token.command);
    cfs_bits_write(writer, 4, token.length - 1U);
}

/* NULL if the header's values are too narrow for the words. */
static GBytes *pack(const uint16_t *words, size_t count, struct header header)
{
    uint32_t value_mask = header.flag_mask << TILE_BITS | ((1U << header.width) - 1);
    g_autofree struct cfs_token *tokens = cfs_enigma_parse(
        words, count, (struct cfs_enigma_header){(uint16_t)value_mask, (uint16_t)header.common});
    if (!tokens) {
        return NULL;
    }
    size_t first_use = 0;
    while (first_use < count && tokens[first_use].command != ENIGMA_COUNTER) {
        first_use += tokens[first_use].length;
    }
    struct cfs_bit_writer writer = {.out = g_byte_array_new()};
    cfs_bits_write(&writer, 8, header.width);
    cfs_bits_write(&writer, 8, header.flag_mask);
    cfs_bits_write(&writer, 16, first_use < count ? words[first_use] : 0);
    cfs_bits_write(&writer, 16, header.common);
    for (size_t at = 0; at < count; at += tokens[at].length) {
        struct cfs_token token = tokens[at];
        write_command(&writer, token);
        size_t values =
            token.command == ENIGMA_LIST ? token.length : token.command >= ENIGMA_REPEAT;
        for (size_t i = 0; i < values; i++) {
            write_value(&writer, &header, words[at + i]);
        }
    }
    write_command(&writer, (struct cfs_token){ENIGMA_LIST, ENIGMA_LONGEST});
    return g_byte_array_free_to_bytes(writer.out);
}

/* The narrowest values that hold every word but the common one. The games need a width of at least
 * 1, and misread values of more than 16 bits, which this never gives. */
static struct header header_for(const uint16_t *words, size_t count, uint16_t common)
{
    uint32_t bits = 1;
    for (size_t at = 0; at < count; at++) {
        bits |= words[at] == common ? 0 : words[at];
    }
    return (struct header){g_bit_storage(bits & TILE_MASK), bits >> TILE_BITS, 0, common};
}

/* Takes the most frequent word out of `frequency`. */
static uint16_t take_most_frequent(const uint16_t *words, size_t count, uint16_t *frequency)
{
    uint16_t most = count > 0 ? words[0] : 0;
    for (size_t at = 0; at < count; at++) {
        most = frequency[words[at]] > frequency[most] ? words[at] : most;
    }
    frequency[most] = 0;
    return most;
}

static void keep_shorter(GBytes **best, GBytes *stream)
{
    if (stream && (!*best || g_bytes_get_size(stream) < g_bytes_get_size(*best))) {
        g_bytes_unref(*best);
        *best = stream;
    } else {
        g_bytes_unref(stream);
    }
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    if (!cfs_stream_check_plain(NAME, plain, ENIGMA_LARGEST_PLAIN, error) ||
        !cfs_stream_check_words(NAME, plain, error)) {
        return NULL;
    }
    size_t count = plain.size / 2;
    g_autofree uint16_t *words = g_new(uint16_t, count);
    g_autofree uint16_t *frequency = g_new0(uint16_t, UINT16_MAX + 1);
    for (size_t at = 0; at < count; at++) {
        words[at] = cfs_span_be16(plain, 2 * at);
        frequency[words[at]]++;
    }

    GBytes *best = NULL;
    for (size_t i = 0; i < COMMON_CANDIDATES; i++) {
        struct header header =
            header_for(words, count, take_most_frequent(words, count, frequency));
        keep_shorter(&best, pack(words, count, header));
        /* The highest tiles may all be within reach of the counter or of a rising run. */
        if (--header.width > 0) {
            keep_shorter(&best, pack(words, count, header));
        }
    }
    return best;
}

const struct cfs_codec cfs_codec_enigma = {.name = NAME, .decode = decode, .encode = encode};
