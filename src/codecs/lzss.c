/* LZSS in the layout that its options state: a header, then groups of a flag byte and eight items.
 * An item is a literal byte, or a copy that packs a length and a source into one integer. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/lzss_layout.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/parser.h"
#include "cartfs/codecs/stream.h"

#define NAME "lzss"

enum {
    LARGEST_PLAIN = 0xffffff
};

static size_t copy_size(const struct cfs_lzss_layout *layout)
{
    return (layout->length_bits + layout->distance_bits) / 8;
}

static uint8_t flag_mask(const struct cfs_lzss_layout *layout, size_t item)
{
    return (uint8_t)(layout->is_low_first ? 1 << item % 8 : 0x80 >> item % 8);
}

static uint8_t fill_byte(const struct cfs_lzss_layout *layout)
{
    return layout->fill == LZSS_SPACES ? ' ' : 0;
}

/* A copy's two fields, without their biases. The source has the bits on both sides of the length.
 */
struct fields {
    uint32_t length, source;
};

static struct fields read_fields(const struct cfs_lzss_layout *layout, struct cfs_cursor *in)
{
    uint64_t copy = cfs_cursor_int(in, copy_size(layout), layout->copy_order);
    uint32_t shift = layout->length_shift;
    return (struct fields){
        (uint32_t)(copy >> shift) & cfs_all_ones(layout->length_bits),
        (uint32_t)(copy >> (shift + layout->length_bits) << shift | (copy & cfs_all_ones(shift))),
    };
}

static void append_fields(const struct cfs_lzss_layout *layout, GByteArray *out,
                          struct fields fields)
{
    uint32_t shift = layout->length_shift;
    uint64_t copy = (uint64_t)(fields.source >> shift) << (shift + layout->length_bits) |
                    fields.length << shift | (fields.source & cfs_all_ones(shift));
    cfs_append_int(out, copy_size(layout), layout->copy_order, (uint32_t)copy);
}

/* `most` cuts a last copy that runs past the stated size. */
static bool run_copy(const struct cfs_lzss_layout *layout, struct fields fields, size_t most,
                     size_t at, struct cfs_output *out, GError **error)
{
    size_t length = MIN(fields.length + layout->length_bias, most);
    size_t behind = layout->ring_start + out->size - fields.source - 1;
    size_t distance = layout->is_ring ? (behind & cfs_all_ones(layout->distance_bits)) + 1
                                      : fields.source + layout->distance_bias;
    for (; layout->fill != LZSS_NO_FILL && distance > out->size && length > 0; length--) {
        if (!cfs_output_put(out, fill_byte(layout), error)) {
            return false;
        }
    }
    return length == 0 || cfs_output_copy(out, distance, length, at, error);
}

/* Decodes items until there are `size` bytes, or `in` has reached `end`, or an end mark. */
static bool expand_items(const struct cfs_lzss_layout *layout, struct cfs_cursor *in, size_t size,
                         size_t end, struct cfs_output *out, GError **error)
{
    uint8_t flags = 0;
    for (size_t item = 0; out->size < size && in->at < end && !in->overrun; item++) {
        flags = item % 8 == 0 ? cfs_cursor_u8(in) : flags;
        if (in->at == end) {
            break;
        }
        if (((flags & flag_mask(layout, item)) != 0) == layout->literal_flag) {
            if (!cfs_output_put(out, cfs_cursor_u8(in), error)) {
                return false;
            }
            continue;
        }
        struct fields fields = read_fields(layout, in);
        if (in->overrun || (layout->ending == LZSS_END_MARK && fields.source == 0)) {
            break;
        }
        if (!run_copy(layout, fields, size - out->size, in->at, out, error)) {
            return false;
        }
    }
    return !in->overrun || cfs_stream_cut_short(error, NAME, in->span);
}

static bool expand(const struct cfs_lzss_layout *layout, struct cfs_cursor *in,
                   struct cfs_output *out, GError **error)
{
    uint32_t found_magic = cfs_cursor_int(in, layout->magic_bytes, CFS_BIG_ENDIAN);
    size_t size = cfs_cursor_int(in, layout->size_bytes, layout->size_order);
    if (in->overrun) {
        return cfs_stream_cut_short(error, NAME, in->span);
    }
    if (found_magic != layout->magic || (layout->ending == LZSS_TOTAL_SIZE && size < in->at)) {
        return cfs_stream_damaged(error, NAME, 0, "has no valid header");
    }
    if (layout->ending == LZSS_UNPACKED_SIZE || layout->ending == LZSS_END_MARK) {
        return expand_items(layout, in, layout->ending == LZSS_END_MARK ? SIZE_MAX : size, SIZE_MAX,
                            out, error);
    }
    size_t start = layout->ending == LZSS_PACKED_SIZE ? in->at : 0;
    if (!cfs_span_holds(in->span, start, size)) {
        return cfs_stream_cut_short(error, NAME, in->span);
    }
    in->span.size = start + size;
    return expand_items(layout, in, SIZE_MAX, in->span.size, out, error);
}

static GBytes *decode(const struct cfs_codec_options *options, struct cfs_span in, size_t limit,
                      size_t *used, GError **error)
{
    struct cfs_lzss_layout layout = cfs_lzss_layout_of(options);
    struct cfs_cursor cursor = {.span = in};
    struct cfs_output out = {.codec = NAME, .limit = MIN(limit, LARGEST_PLAIN)};
    bool succeeded = cfs_lzss_check(options, error) && expand(&layout, &cursor, &out, error);
    return cfs_output_finish(&out, succeeded, cursor.at, used);
}

struct writer {
    const struct cfs_lzss_layout *layout;
    GByteArray *out;
    size_t item, flags_at;
};

static void begin_item(struct writer *writer, bool is_literal)
{
    if (writer->item % 8 == 0) {
        writer->flags_at = writer->out->len;
        cfs_append_fill(writer->out, 0, 1);
    }
    if (is_literal == writer->layout->literal_flag) {
        writer->out->data[writer->flags_at] |= flag_mask(writer->layout, writer->item);
    }
    writer->item++;
}

static struct cfs_window window_of(const struct cfs_lzss_layout *layout)
{
    size_t greatest = cfs_all_ones(layout->distance_bits);
    if (layout->is_ring) {
        return (struct cfs_window){1, greatest + 1, true};
    }
    size_t nearest = layout->distance_bias + (layout->ending == LZSS_END_MARK);
    return (struct cfs_window){MAX(nearest, 1), greatest + layout->distance_bias, true};
}

static void append_items(const struct cfs_lzss_layout *layout, GByteArray *out,
                         struct cfs_span plain)
{
    enum {
        LITERAL,
        COPY,
    };
    uint16_t longest = (uint16_t)(layout->length_bias + cfs_all_ones(layout->length_bits));
    struct cfs_window window = window_of(layout);

    /* The fill goes before the input, far enough back for any copy to lie wholly in it. */
    size_t lead = layout->fill == LZSS_NO_FILL ? 0 : MAX(longest, window.nearest);
    g_autoptr(GByteArray) text = g_byte_array_new();
    cfs_append_fill(text, fill_byte(layout), lead);
    cfs_append(text, plain);
    g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(cfs_span_of_array(text), 1, longest);
    g_autoptr(cfs_matches) matches = cfs_matches_find(suffixes, window);

    /* Prices are in bits, with the item's flag. The fewest bits also make the fewest bytes. */
    static const struct cfs_band literal[] = {{1, 1, 9}, {0}};
    const struct cfs_band copy[] = {
        {(uint16_t)layout->length_bias, longest, (uint16_t)(1 + 8 * copy_size(layout))}, {0}};
    const struct cfs_codec_command commands[] = {
        [LITERAL] = {.bands = literal},
        [COPY] = {.bands = copy, .reach = plain.size > 0 ? matches->length + lead : NULL},
    };
    g_autofree struct cfs_token *tokens =
        cfs_parse(commands, G_N_ELEMENTS(commands), plain.size, CFS_TIES_LONGEST);

    struct writer writer = {.layout = layout, .out = out};
    for (uint32_t at = 0; at < plain.size; at += tokens[at].length) {
        begin_item(&writer, tokens[at].command == LITERAL);
        if (tokens[at].command == LITERAL) {
            cfs_append(out, cfs_span_slice(plain, at, 1));
            continue;
        }
        uint32_t distance = (uint32_t)lead + at - matches->source[lead + at];
        uint32_t in_ring =
            (layout->ring_start + at - distance) & cfs_all_ones(layout->distance_bits);
        append_fields(
            layout, out,
            (struct fields){tokens[at].length - layout->length_bias,
                            layout->is_ring ? in_ring : distance - layout->distance_bias});
    }
    if (layout->ending == LZSS_END_MARK) {
        begin_item(&writer, false);
        append_fields(layout, out, (struct fields){0});
    }
}

static GBytes *encode(const struct cfs_codec_options *options, struct cfs_span plain,
                      GError **error)
{
    struct cfs_lzss_layout layout = cfs_lzss_layout_of(options);
    uint32_t most = cfs_all_ones(8 * layout.size_bytes);
    size_t largest = layout.ending == LZSS_UNPACKED_SIZE ? MIN(most, LARGEST_PLAIN) : LARGEST_PLAIN;
    if (!cfs_lzss_check(options, error) || !cfs_stream_check_plain(NAME, plain, largest, error)) {
        return NULL;
    }
    g_autoptr(GByteArray) out = g_byte_array_new();
    cfs_append_int(out, layout.magic_bytes, CFS_BIG_ENDIAN, layout.magic);
    cfs_append_fill(out, 0, layout.size_bytes);
    size_t header_size = out->len;
    append_items(&layout, out, plain);

    size_t size = layout.ending == LZSS_UNPACKED_SIZE ? plain.size
                  : layout.ending == LZSS_PACKED_SIZE ? out->len - header_size
                  : layout.ending == LZSS_TOTAL_SIZE  ? out->len
                                                      : 0;
    if (size > most) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "%s packs this to %zu bytes, more than the %u that its header can say; make "
                      "the data smaller or more regular",
                      NAME, size, most);
        return NULL;
    }
    cfs_put_int(out->data + layout.magic_bytes, layout.size_bytes, layout.size_order,
                (uint32_t)size);
    return g_byte_array_free_to_bytes(g_steal_pointer(&out));
}

const struct cfs_codec cfs_codec_lzss = {
    .name = NAME,
    .decode = decode,
    .encode = encode,
    .options = cfs_lzss_options,
    .check = cfs_lzss_check,
};
