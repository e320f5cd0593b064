#include "cartfs/codecs/lc_lz.h"
#include "cartfs/codecs/matches.h"
#include "cartfs/codecs/stream.h"

enum {
    NEAR_WINDOW = 255,
    MAX_SOURCE_HOPS = 32, /* keeps the time linear */
};

static const struct cfs_band pair_headers[] = {
    {2, 2 * CFS_LZ_LONGEST_SHORT, 1},
    {2 * CFS_LZ_LONGEST_SHORT + 2, 2 * CFS_LZ_LONGEST, 2},
    {0},
};

/* For each position, the length of the run there in which each byte is `step` more than the byte
 * `period` before it. */
static cfs_matches *find_pattern(struct cfs_span plain, size_t period, uint8_t step)
{
    cfs_matches *runs = g_new(cfs_matches, 1);
    *runs = (cfs_matches){.length = g_new(uint16_t, plain.size)};
    size_t length = 0;
    for (size_t at = plain.size; at-- > 0;) {
        bool goes_on =
            at + period < plain.size && plain.data[at + period] == (uint8_t)(plain.data[at] + step);
        length = goes_on ? length + 1 : MIN(period, plain.size - at);
        runs->length[at] = (uint16_t)MIN(length, UINT16_MAX);
    }
    return runs;
}

/* The text in which copies are looked for: the input, and if the dialect can copy in those ways,
 * the input with each byte mirrored and then the input from back to front. */
static GBytes *searched_text(const struct cfs_lz_dialect *dialect, struct cfs_span plain)
{
    bool has_variants = false;
    for (size_t kind = 0; kind < CFS_LZ_KINDS; kind++) {
        has_variants |= dialect->commands[kind] == CFS_LZ_COPY_MIRRORED ||
                        dialect->commands[kind] == CFS_LZ_COPY_BACKWARDS;
    }
    if (!has_variants) {
        return g_bytes_new_static(plain.data, plain.size);
    }
    uint8_t *text = g_malloc(3 * plain.size);
    for (size_t at = 0; at < plain.size; at++) {
        text[at] = text[3 * plain.size - 1 - at] = plain.data[at];
        text[plain.size + at] = cfs_lz_mirror(plain.data[at]);
    }
    return g_bytes_new_take(text, 3 * plain.size);
}

/* How far a command can reach at each position. NULL for a literal run, which has no limit. */
static cfs_matches *find_reach(enum cfs_lz_command command, struct cfs_span plain,
                               const cfs_suffixes *suffixes)
{
    switch (command) {
    case CFS_LZ_FILL:
        return find_pattern(plain, 1, 0);
    case CFS_LZ_PAIR:
    case CFS_LZ_WHOLE_PAIRS:
        return find_pattern(plain, 2, 0);
    case CFS_LZ_RAMP:
        return find_pattern(plain, 1, 1);
    case CFS_LZ_COPY:
        return cfs_matches_find_in(suffixes, plain.size, (struct cfs_variant){0});
    case CFS_LZ_COPY_MIRRORED:
        return cfs_matches_find_in(suffixes, plain.size, (struct cfs_variant){plain.size, false});
    case CFS_LZ_COPY_BACKWARDS:
        return cfs_matches_find_in(suffixes, plain.size,
                                   (struct cfs_variant){2 * plain.size, true});
    case CFS_LZ_NEAR:
        return cfs_matches_find(suffixes, (struct cfs_window){1, NEAR_WINDOW, true});
    default:
        return NULL;
    }
}

/* Moves a copy's source to the source of that source, for as long as the bytes there match too.
 * Equal data then tends to get equal commands, which a second layer can pack. */
static uint32_t early_source(const cfs_matches *matches, size_t at, size_t length)
{
    uint32_t source = matches->source[at];
    for (int hops = 0; hops < MAX_SOURCE_HOPS && matches->length[source] >= length; hops++) {
        source = matches->source[source];
    }
    return source;
}

static void append_command(GByteArray *out, const struct cfs_lz_dialect *dialect,
                           struct cfs_span plain, uint32_t at, struct cfs_token token,
                           const cfs_matches *matches)
{
    uint32_t kind = dialect->written[token.command];
    enum cfs_lz_command command = dialect->commands[kind];
    uint32_t count = command == CFS_LZ_WHOLE_PAIRS ? token.length / 2 : token.length;
    if (count <= CFS_LZ_LONGEST_SHORT) {
        cfs_append_int(out, 1, CFS_BIG_ENDIAN, kind << 5 | (count - 1));
    } else {
        cfs_append_int(out, 2, CFS_BIG_ENDIAN, CFS_LZ_LONG_FORM << 8 | kind << 10 | (count - 1));
    }

    if (command == CFS_LZ_NEAR) {
        cfs_append_int(out, 1, dialect->order, at - matches->source[at]);
    } else if (command == CFS_LZ_COPY) {
        cfs_append_int(out, 2, dialect->order, early_source(matches, at, token.length));
    } else if (command > CFS_LZ_COPY) {
        cfs_append_int(out, 2, dialect->order, matches->source[at]);
    } else {
        cfs_append(out, cfs_span_slice(plain, at, cfs_lz_operand_size(command, token.length)));
    }
}

GBytes *cfs_lz_encode(const struct cfs_lz_dialect *dialect, struct cfs_span plain,
                      enum cfs_ties ties, GError **error)
{
    if (!cfs_stream_check_plain(dialect->name, plain, CFS_LZ_LARGEST_PLAIN, error)) {
        return NULL;
    }
    g_autoptr(GBytes) text = searched_text(dialect, plain);
    g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(cfs_span_of(text), 1, CFS_LZ_LONGEST);
    cfs_matches *matches[CFS_LZ_KINDS] = {0};
    struct cfs_codec_command commands[CFS_LZ_KINDS];
    for (size_t i = 0; i < dialect->written_count; i++) {
        enum cfs_lz_command command = dialect->commands[dialect->written[i]];
        matches[i] = find_reach(command, plain, suffixes);
        commands[i] = (struct cfs_codec_command){
            .bands = command == CFS_LZ_WHOLE_PAIRS ? pair_headers : dialect->headers,
            .reach = matches[i] ? matches[i]->length : NULL,
            .operand_price = (uint16_t)cfs_lz_operand_size(command, 0),
            .pricing = command == CFS_LZ_LITERAL       ? CFS_PRICE_EACH_UNIT
                       : command == CFS_LZ_WHOLE_PAIRS ? CFS_PRICE_EVEN_LENGTHS
                                                       : CFS_PRICE_FLAT,
        };
    }
    g_autofree struct cfs_token *tokens =
        cfs_parse(commands, dialect->written_count, plain.size, ties);

    GByteArray *out = g_byte_array_sized_new((guint)plain.size);
    for (uint32_t at = 0; at < plain.size; at += tokens[at].length) {
        append_command(out, dialect, plain, at, tokens[at], matches[tokens[at].command]);
    }
    cfs_append_fill(out, CFS_LZ_END_MARK, 1);
    for (size_t i = 0; i < dialect->written_count; i++) {
        g_clear_pointer(&matches[i], cfs_matches_free);
    }
    return g_byte_array_free_to_bytes(out);
}
