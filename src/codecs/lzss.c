/* LZSS in the layout that its options state: a header, then groups of a flag byte and eight items.
 * An item is a literal byte, or a copy that packs a length and a source into one integer. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/parser.h"
#include "cartfs/codecs/stream.h"

#define NAME "lzss"

enum {
    LARGEST_PLAIN = 0xffffff
};

/* What tells the decoder to stop. */
enum ending {
    UNPACKED_SIZE,
    PACKED_SIZE, /* of what follows the header */
    TOTAL_SIZE,  /* of the stream with its header */
    END_MARK,    /* a copy whose distance field is 0; the header has no size */
};

enum fill {
    NO_FILL,
    ZEROS,
    SPACES,
};

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define BYTE_ORDER_CHOICES .usual = CFS_BIG_ENDIAN, CHOICES("little", "big")

static const struct cfs_codec_option magic = {"lzss-magic", .most = UINT32_MAX};
static const struct cfs_codec_option magic_bytes = {"lzss-magic-bytes", .most = 4};
static const struct cfs_codec_option ending = {"lzss-size",
                                               CHOICES("unpacked", "packed", "total", "none")};
static const struct cfs_codec_option size_bytes = {"lzss-size-bytes", 2, .least = 1, .most = 4};
static const struct cfs_codec_option size_order = {"lzss-size-order", BYTE_ORDER_CHOICES};
static const struct cfs_codec_option flag_order = {"lzss-flag-order",
                                                   CHOICES("high-first", "low-first")};
static const struct cfs_codec_option literal_flag = {"lzss-literal-flag", .most = 1};
static const struct cfs_codec_option copy_order = {"lzss-copy-order", BYTE_ORDER_CHOICES};
static const struct cfs_codec_option length_bits = {"lzss-length-bits", 4, .least = 1, .most = 12};
static const struct cfs_codec_option length_shift = {"lzss-length-shift", .most = 20};
static const struct cfs_codec_option length_bias = {"lzss-length-bias", 3, .least = 1, .most = 255};
static const struct cfs_codec_option distance_bits = {"lzss-distance-bits", 12, .least = 1,
                                                      .most = 20};
static const struct cfs_codec_option distance_bias = {"lzss-distance-bias", 1, .most = 255};
static const struct cfs_codec_option source = {"lzss-source", CHOICES("distance", "ring")};
static const struct cfs_codec_option ring_start = {"lzss-ring-start", .most = 0xfffff};
static const struct cfs_codec_option fill = {"lzss-fill", CHOICES("none", "zeros", "spaces")};

static const struct cfs_codec_option *const all_options[] = {
    &magic,         &magic_bytes, &ending,      &size_bytes,   &size_order,  &flag_order,
    &literal_flag,  &copy_order,  &length_bits, &length_shift, &length_bias, &distance_bits,
    &distance_bias, &source,      &ring_start,  &fill,         NULL,
};

/* The options' values. */
struct layout {
    uint32_t magic, magic_bytes;
    enum ending ending;
    uint32_t size_bytes;
    enum cfs_byte_order size_order, copy_order;
    bool is_low_first, literal_flag;
    uint32_t length_bits, length_shift, length_bias;
    uint32_t distance_bits, distance_bias;
    bool is_ring; /* the distance field is a position in a ring buffer instead */
    uint32_t ring_start;
    enum fill fill; /* what a copy finds before the start of the output */
};

static struct layout layout_of(const struct cfs_codec_options *options)
{
    bool has_size = cfs_codec_get(options, &ending) != END_MARK;
    return (struct layout){
        .magic = cfs_codec_get(options, &magic),
        .magic_bytes = cfs_codec_get(options, &magic_bytes),
        .ending = cfs_codec_get(options, &ending),
        .size_bytes = has_size ? cfs_codec_get(options, &size_bytes) : 0,
        .size_order = cfs_codec_get(options, &size_order),
        .copy_order = cfs_codec_get(options, &copy_order),
        .is_low_first = cfs_codec_get(options, &flag_order),
        .literal_flag = cfs_codec_get(options, &literal_flag),
        .length_bits = cfs_codec_get(options, &length_bits),
        .length_shift = cfs_codec_get(options, &length_shift),
        .length_bias = cfs_codec_get(options, &length_bias),
        .distance_bits = cfs_codec_get(options, &distance_bits),
        .distance_bias = cfs_codec_get(options, &distance_bias),
        .is_ring = cfs_codec_get(options, &source),
        .ring_start = cfs_codec_get(options, &ring_start),
        .fill = cfs_codec_get(options, &fill),
    };
}

/* The greatest value of a field. */
static uint32_t all_ones(uint32_t bits)
{
    return (uint32_t)(((uint64_t)1 << bits) - 1);
}

static const char *contradiction(const struct layout *layout)
{
    if ((layout->length_bits + layout->distance_bits) % 8 != 0) {
        return "a copy is not whole bytes; make lzss-length-bits and lzss-distance-bits add up to "
               "8, 16, 24 or 32";
    }
    if (layout->length_shift > layout->distance_bits) {
        return "the length lies outside the copy; make lzss-length-shift at most "
               "lzss-distance-bits";
    }
    if (layout->magic > all_ones(8 * layout->magic_bytes)) {
        return "lzss-magic does not fit its bytes; raise lzss-magic-bytes";
    }
    if (!layout->is_ring) {
        return layout->ring_start ? "lzss-ring-start needs a ring; set lzss-source to ring" : NULL;
    }
    if (layout->ring_start > all_ones(layout->distance_bits)) {
        return "lzss-ring-start is outside the ring; lower it, or raise lzss-distance-bits";
    }
    if (layout->distance_bias != distance_bias.usual) {
        return "a position in a ring has no lzss-distance-bias; use lzss-ring-start";
    }
    return layout->ending == END_MARK ? "a ring has no end mark; give lzss-size another value"
                                      : NULL;
}

static bool check(const struct cfs_codec_options *options, GError **error)
{
    struct layout layout = layout_of(options);
    const char *fault = contradiction(&layout);
    return !fault || cfs_fail(error, CFS_ERROR_INVALID, "%s", fault);
}

static size_t copy_size(const struct layout *layout)
{
    return (layout->length_bits + layout->distance_bits) / 8;
}

static uint8_t flag_mask(const struct layout *layout, size_t item)
{
    return (uint8_t)(layout->is_low_first ? 1 << item % 8 : 0x80 >> item % 8);
}

static uint8_t fill_byte(const struct layout *layout)
{
    return layout->fill == SPACES ? ' ' : 0;
}

/* A copy's two fields, without their biases. The source has the bits on both sides of the length.
 */
struct fields {
    uint32_t length, source;
};

static struct fields read_fields(const struct layout *layout, struct cfs_cursor *in)
{
    uint64_t copy = cfs_cursor_int(in, copy_size(layout), layout->copy_order);
    uint32_t shift = layout->length_shift;
    return (struct fields){
        (uint32_t)(copy >> shift) & all_ones(layout->length_bits),
        (uint32_t)(copy >> (shift + layout->length_bits) << shift | (copy & all_ones(shift))),
    };
}

static void append_fields(const struct layout *layout, GByteArray *out, struct fields fields)
{
    uint32_t shift = layout->length_shift;
    uint64_t copy = (uint64_t)(fields.source >> shift) << (shift + layout->length_bits) |
                    fields.length << shift | (fields.source & all_ones(shift));
    cfs_append_int(out, copy_size(layout), layout->copy_order, (uint32_t)copy);
}

/* `most` cuts a last copy that runs past the stated size. */
static bool run_copy(const struct layout *layout, struct fields fields, size_t most, size_t at,
                     struct cfs_output *out, GError **error)
{
    size_t length = MIN(fields.length + layout->length_bias, most);
    size_t behind = layout->ring_start + out->size - fields.source - 1;
    size_t distance = layout->is_ring ? (behind & all_ones(layout->distance_bits)) + 1
                                      : fields.source + layout->distance_bias;
    for (; layout->fill != NO_FILL && distance > out->size && length > 0; length--) {
        if (!cfs_output_put(out, fill_byte(layout), error)) {
            return false;
        }
    }
    return length == 0 || cfs_output_copy(out, distance, length, at, error);
}

/* Decodes items until there are `size` bytes, or `in` has reached `end`, or an end mark. */
static bool expand_items(const struct layout *layout, struct cfs_cursor *in, size_t size,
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
        if (in->overrun || (layout->ending == END_MARK && fields.source == 0)) {
            break;
        }
        if (!run_copy(layout, fields, size - out->size, in->at, out, error)) {
            return false;
        }
    }
    return !in->overrun || cfs_stream_cut_short(error, NAME, in->span);
}

static bool expand(const struct layout *layout, struct cfs_cursor *in, struct cfs_output *out,
                   GError **error)
{
    uint32_t found_magic = cfs_cursor_int(in, layout->magic_bytes, CFS_BIG_ENDIAN);
    size_t size = cfs_cursor_int(in, layout->size_bytes, layout->size_order);
    if (in->overrun) {
        return cfs_stream_cut_short(error, NAME, in->span);
    }
    if (found_magic != layout->magic || (layout->ending == TOTAL_SIZE && size < in->at)) {
        return cfs_stream_damaged(error, NAME, 0, "has no valid header");
    }
    if (layout->ending == UNPACKED_SIZE || layout->ending == END_MARK) {
        return expand_items(layout, in, layout->ending == END_MARK ? SIZE_MAX : size, SIZE_MAX, out,
                            error);
    }
    size_t start = layout->ending == PACKED_SIZE ? in->at : 0;
    if (!cfs_span_holds(in->span, start, size)) {
        return cfs_stream_cut_short(error, NAME, in->span);
    }
    in->span.size = start + size;
    return expand_items(layout, in, SIZE_MAX, in->span.size, out, error);
}

static GBytes *decode(const struct cfs_codec_options *options, struct cfs_span in, size_t limit,
                      size_t *used, GError **error)
{
    struct layout layout = layout_of(options);
    struct cfs_cursor cursor = {.span = in};
    struct cfs_output out = {.codec = NAME, .limit = MIN(limit, LARGEST_PLAIN)};
    bool succeeded = check(options, error) && expand(&layout, &cursor, &out, error);
    return cfs_output_finish(&out, succeeded, cursor.at, used);
}

struct writer {
    const struct layout *layout;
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

static struct cfs_window window_of(const struct layout *layout)
{
    size_t greatest = all_ones(layout->distance_bits);
    if (layout->is_ring) {
        return (struct cfs_window){1, greatest + 1, true};
    }
    size_t nearest = layout->distance_bias + (layout->ending == END_MARK);
    return (struct cfs_window){MAX(nearest, 1), greatest + layout->distance_bias, true};
}

static void append_items(const struct layout *layout, GByteArray *out, struct cfs_span plain)
{
    enum {
        LITERAL,
        COPY,
    };
    uint16_t longest = (uint16_t)(layout->length_bias + all_ones(layout->length_bits));
    struct cfs_window window = window_of(layout);

    /* The fill goes before the input, far enough back for any copy to lie wholly in it. */
    size_t lead = layout->fill == NO_FILL ? 0 : MAX(longest, window.nearest);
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
        uint32_t in_ring = (layout->ring_start + at - distance) & all_ones(layout->distance_bits);
        append_fields(
            layout, out,
            (struct fields){tokens[at].length - layout->length_bias,
                            layout->is_ring ? in_ring : distance - layout->distance_bias});
    }
    if (layout->ending == END_MARK) {
        begin_item(&writer, false);
        append_fields(layout, out, (struct fields){0});
    }
}

static GBytes *encode(const struct cfs_codec_options *options, struct cfs_span plain,
                      GError **error)
{
    struct layout layout = layout_of(options);
    uint32_t most = all_ones(8 * layout.size_bytes);
    size_t largest = layout.ending == UNPACKED_SIZE ? MIN(most, LARGEST_PLAIN) : LARGEST_PLAIN;
    if (!check(options, error) || !cfs_stream_check_plain(NAME, plain, largest, error)) {
        return NULL;
    }
    g_autoptr(GByteArray) out = g_byte_array_new();
    cfs_append_int(out, layout.magic_bytes, CFS_BIG_ENDIAN, layout.magic);
    cfs_append_fill(out, 0, layout.size_bytes);
    size_t header_size = out->len;
    append_items(&layout, out, plain);

    size_t size = layout.ending == UNPACKED_SIZE ? plain.size
                  : layout.ending == PACKED_SIZE ? out->len - header_size
                  : layout.ending == TOTAL_SIZE  ? out->len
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
    .options = all_options,
    .check = check,
};
