/* Each colour is named after its stored word, such as $7fff. The numbers say what the colour is;
 * the name only brings back the bits that are no part of it. */
#include "cartfs/views/art/palette.h"

#include "cartfs/base/text.h"
#include "cartfs/views/text/reader.h"

enum {
    COLOUR_SIZE = 2
};

static enum cfs_byte_order order_of(const struct cfs_paintable *palette)
{
    return palette->tileset.palette.format == CFS_COLOURS_MEGA_DRIVE ? CFS_BIG_ENDIAN
                                                                     : CFS_LITTLE_ENDIAN;
}

GBytes *cfs_gpl_write(const struct cfs_paintable *palette, GError **error G_GNUC_UNUSED)
{
    struct cfs_span content = cfs_asset_content(palette->asset);
    g_autofree char *name = cfs_text_one_line(palette->asset->path);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "GIMP Palette\nName: %s\nColumns: %u\n#\n", name,
                    palette->tileset.columns);
    for (size_t i = 0; i < content.size / COLOUR_SIZE; i++) {
        struct cfs_colour colour = cfs_palette_colour(palette->tileset.palette.format, content, i);
        g_string_append_printf(
            text, "%3u %3u %3u\t$%04x\n", colour.red, colour.green, colour.blue,
            cfs_span_int(content, i * COLOUR_SIZE, COLOUR_SIZE, order_of(palette)));
    }
    return g_string_free_to_bytes(text);
}

static bool read_header(struct cfs_reader *reader, GError **error)
{
    if (!cfs_reader_take(reader, "GIMP") || !cfs_reader_take(reader, "Palette")) {
        return cfs_reader_expected(reader, error, "the line `GIMP Palette`, which starts a .gpl");
    }
    /* The rest of the header, such as `Name:` or Aseprite's `Channels:`, is of no use here. */
    do {
        cfs_reader_skip_line(reader);
    } while (cfs_reader_has_word(reader) && !g_ascii_isdigit(reader->word.data[0]) &&
             memchr(reader->word.data, ':', reader->word.size));
    return true;
}

/* Changes the stored `word`. An alpha, or a name that is no word, is ignored. */
static bool read_colour(struct cfs_reader *reader, const struct cfs_paintable *palette,
                        uint8_t *word, GError **error)
{
    struct cfs_colour colour = {0};
    static const char *const names[] = {"red", "green", "blue"};
    uint8_t *channels[] = {&colour.red, &colour.green, &colour.blue};
    for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
        struct cfs_reader start = *reader;
        uint16_t level = 0;
        if (!cfs_reader_decimal(reader, names[i], &level, NULL) || level > UINT8_MAX) {
            return cfs_reader_expected(&start, error, "the amount of %s, from 0 to 255", names[i]);
        }
        *channels[i] = (uint8_t)level;
    }
    uint32_t named = 0;
    if (cfs_span_u8(reader->word, 0) == '$' &&
        cfs_reader_hex(reader, "a word", COLOUR_SIZE, &named, NULL)) {
        cfs_put_int(word, COLOUR_SIZE, order_of(palette), named);
    }
    cfs_palette_put_colour(palette->tileset.palette.format, word, colour);
    cfs_reader_skip_line(reader);
    return true;
}

bool cfs_gpl_read(const struct cfs_paintable *palette, struct cfs_span file, cfs_changes *changes,
                  GError **error)
{
    struct cfs_reader reader = cfs_reader_start(file);
    if (!read_header(&reader, error)) {
        return false;
    }
    g_autoptr(GByteArray) content = g_byte_array_new();
    cfs_append(content, cfs_asset_content(palette->asset));
    if (!palette->asset->content) {
        cfs_append_fill(content, 0, cfs_asset_max_size(palette->asset));
    }
    size_t wanted = content->len / COLOUR_SIZE;
    size_t count = 0;
    for (; cfs_reader_has_word(&reader); count++) {
        uint8_t spare[COLOUR_SIZE] = {0};
        if (!read_colour(&reader, palette,
                         count < wanted ? content->data + count * COLOUR_SIZE : spare, error)) {
            return false;
        }
    }
    if (count != wanted) {
        cfs_error_set(error, CFS_ERROR_INVALID, "it has %zu colours, but this %s has %zu; %s",
                      count, palette->asset->kind->noun, wanted,
                      count < wanted ? "give them all" : "remove the rest");
        return false;
    }
    g_autoptr(GBytes) stored = g_byte_array_free_to_bytes(g_steal_pointer(&content));
    cfs_changes_set(changes, palette->asset->path, stored);
    return true;
}
