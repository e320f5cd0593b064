/* Invented tiles for the two Keen samples. */
#include "cartfs/codecs/huffman.h"

#include "samples/ted5_art.h"

enum ega {
    BLACK,
    GREEN = 2,
    RED = 4,
    BROWN = 6,
    GREY,
    DARK_GREY,
    LIGHT_BLUE,
    LIGHT_GREEN,
    YELLOW = 14,
    WHITE,
};

enum {
    SIDE = 16,
    BITPLANE_SIZE = 32,
    NODES = 255,
    BLANK_ROOM_SKY = 1086,
};

struct game {
    uint32_t entry_size, first_chunk, backgrounds, foregrounds, chunks;
};

static const struct game keen_4 = {3, 523, 1296, 2916, 4751};
static const struct game dreams = {4, 370, 1440, 1206, 3016};

static int background_pixel(uint32_t tile, int x, int y)
{
    switch (tile) {
    case BLANK_ROOM_SKY:
    case TED5_SAMPLE_SKY:
        return LIGHT_BLUE;
    case TED5_SAMPLE_CLOUD:
        return (x - 8) * (x - 8) + 2 * (y - 8) * (y - 8) > 85 ? LIGHT_BLUE : y > 11 ? GREY : WHITE;
    default:
        return (int)(x < y * 2 ? tile : tile / 16 + 8) % 16;
    }
}

static int earth_pixel(int x, int y)
{
    int speck = (x * x * 5 + y * y * 3 + x * y + y * 7) % 23;
    return speck == 0 ? DARK_GREY : speck < 3 ? RED : BROWN;
}

static int foreground_pixel(uint32_t tile, int x, int y)
{
    switch (tile) {
    case TED5_SAMPLE_GRASS:
        return y < x * 5 % 3   ? TED5_SAMPLE_CLEAR
               : y < 4         ? LIGHT_GREEN
               : y < 6 + x % 4 ? GREEN
                               : earth_pixel(x, y);
    case TED5_SAMPLE_EARTH:
        return earth_pixel(x, y);
    case TED5_SAMPLE_LEDGE:
        return y > 7 ? TED5_SAMPLE_CLEAR : y == 0 ? WHITE : y == 7 || x == 15 ? DARK_GREY : GREY;
    case TED5_SAMPLE_DOOR:
        return x < 2 || x > 13 ? TED5_SAMPLE_CLEAR : x < 4 || x > 11 || y < 2 ? YELLOW : BLACK;
    default:
        return x + y * 2 < 10 ? TED5_SAMPLE_CLEAR : (int)(x < 10 ? tile : tile / 16) % 16;
    }
}

int ted5_sample_tile_pixel(bool is_foreground, uint32_t tile, int x, int y)
{
    return (is_foreground ? foreground_pixel : background_pixel)(tile, x, y);
}

/* Bytes 0 and 1 have the shortest codes. */
static GByteArray *make_dictionary(void)
{
    GByteArray *nodes = g_byte_array_new();
    for (uint32_t branch = 0; branch < 2 * (NODES - 2); branch++) {
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, branch + 2);
    }
    const uint32_t top[] = {1, 508, 0, 509};
    for (size_t i = 0; i < G_N_ELEMENTS(top); i++) {
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, top[i]);
    }
    return nodes;
}

/* Another one, in which every code has eight bits. */
static GByteArray *make_flat_dictionary(void)
{
    GByteArray *nodes = g_byte_array_new();
    for (uint32_t branch = 0; branch < 2 * NODES; branch++) {
        cfs_append_int(nodes, 2, CFS_LITTLE_ENDIAN, branch);
    }
    return nodes;
}

static void append_tile(const struct ted5_egagraph *files, bool is_foreground, uint32_t tile,
                        int tint)
{
    uint8_t bitplanes[5][BITPLANE_SIZE] = {0};
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        int colour = ted5_sample_tile_pixel(is_foreground, tile, pixel % SIDE, pixel / SIDE);
        int bits = colour == TED5_SAMPLE_CLEAR ? 1 : (colour ^ tint) << 1;
        for (int i = 0; i < 5; i++) {
            bitplanes[i][pixel / 8] |= (uint8_t)((bits >> i & 1) << (7 - pixel % 8));
        }
    }
    struct cfs_span all = {(const uint8_t *)bitplanes, sizeof bitplanes};
    g_autoptr(GBytes) packed =
        cfs_huffman_pack(cfs_span_of_array(files->dictionary),
                         cfs_span_from(all, is_foreground ? 0 : BITPLANE_SIZE), NULL);
    cfs_append(files->graph, cfs_span_of(packed));
    cfs_append_fill(files->graph, 0, tile % 5 == 0); /* id's packer may leave a spare byte */
}

struct ted5_egagraph ted5_sample_egagraph(bool is_dreams, int tint)
{
    const struct game *game = is_dreams ? &dreams : &keen_4;
    struct ted5_egagraph files = {g_byte_array_new(), g_byte_array_new(), make_dictionary()};
    for (uint32_t chunk = 0; chunk < game->chunks; chunk++) {
        uint32_t start = files.graph->len;
        uint32_t tile = chunk - game->first_chunk;
        uint32_t front = tile - game->backgrounds;
        if (tile < TED5_SAMPLE_DRAWN_TILES || tile == BLANK_ROOM_SKY) {
            append_tile(&files, false, tile, tint);
        } else if (front > 0 && front < TED5_SAMPLE_DRAWN_TILES) {
            append_tile(&files, true, front, tint);
        } else if (tile >= game->backgrounds + game->foregrounds) {
            cfs_append(files.graph, CFS_SPAN_TEXT("no tile"));
        }
        cfs_append_int(files.head, game->entry_size, CFS_LITTLE_ENDIAN,
                       files.graph->len > start ? start : UINT32_MAX);
    }
    cfs_append_int(files.head, game->entry_size, CFS_LITTLE_ENDIAN, files.graph->len);
    return files;
}

void ted5_egagraph_clear(struct ted5_egagraph *files)
{
    g_byte_array_unref(files->graph);
    g_byte_array_unref(files->head);
    g_byte_array_unref(files->dictionary);
}

GBytes *ted5_sample_keen_tileinfo(void)
{
    size_t size = 2 * keen_4.backgrounds + 7 * keen_4.foregrounds;
    uint8_t *tables = g_malloc0(size);
    uint8_t *next = tables + 2 * keen_4.backgrounds + 4 * keen_4.foregrounds;
    uint8_t *property = next + keen_4.foregrounds;
    uint8_t *delay = property + keen_4.foregrounds;
    property[TED5_SAMPLE_DOOR] = 2;
    property[TED5_SAMPLE_GEM_HOLDER] = 0x80 | 7; /* the top bit puts it in front of sprites */
    for (size_t tile = TED5_SAMPLE_FIRST_ANIMATED; tile < TED5_SAMPLE_FIRST_ANIMATED + 68; tile++) {
        next[tile] = tile % 2 ? UINT8_MAX : 1;
        delay[tile] = 20;
    }
    return g_bytes_new_take(tables, size);
}

static void append_at(GByteArray *image, size_t offset, struct cfs_span bytes)
{
    cfs_append_fill(image, 0x90, offset - image->len);
    cfs_append(image, bytes);
}

void ted5_write_keen_art(const char *folder)
{
    struct ted5_egagraph files = ted5_sample_egagraph(false, 0);
    sample_write_file(folder, "EGAGRAPH.CK4", cfs_span_of_array(files.graph));

    /* The tables lie where Keen 4 has them. The head is of maps that are not among the samples,
     * and the dictionary of the sounds comes before that of the graphics. */
    g_autoptr(GBytes) tileinfo = ted5_sample_keen_tileinfo();
    g_autoptr(GByteArray) sounds = make_flat_dictionary();
    g_autoptr(GByteArray) image = g_byte_array_new();
    append_at(image, 0x21080, cfs_span_of_array(files.head));
    append_at(image, 0x24830, CFS_SPAN_TEXT("\xcd\xab\x00\x00\x10\x00"));
    cfs_append_fill(image, 0, 396);
    cfs_append(image, cfs_span_of(tileinfo));
    append_at(image, 0x354f6, cfs_span_of_array(sounds));
    append_at(image, 0x358f6, cfs_span_of_array(files.dictionary));
    g_autoptr(GBytes) program = ted5_sample_exe(cfs_span_of_array(image));
    sample_write_file(folder, "KEEN4E.EXE", cfs_span_of(program));
    ted5_egagraph_clear(&files);
}

void ted5_write_dreams_art(const char *folder)
{
    struct ted5_egagraph files = ted5_sample_egagraph(true, 0);
    sample_write_file(folder, "KDREAMS.EGA", cfs_span_of_array(files.graph));
    sample_write_file(folder, "EGAHEAD.KDR", cfs_span_of_array(files.head));
    cfs_append_fill(files.dictionary, 0, 4); /* id pads a loose one to 1024 bytes */
    sample_write_file(folder, "EGADICT.KDR", cfs_span_of_array(files.dictionary));
    ted5_egagraph_clear(&files);
}
