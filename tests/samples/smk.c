/* Lays the Super Mario Kart sample out as the game is: streams end to end with no room between
 * them, in an image whose other bytes are noise. */
#include "samples/smk.h"

#include "cartfs/base/extent.h"

enum {
    TRACKS = 24,
    RACES = 20,
    THEMES = 8,
    STOCK_SIZE = 0x80000
};

const struct smk_offsets smk_offsets[SMK_REGIONS] = {
    {0x1E74D, 0x1EB5F, 0x1E695, 0x18B5F, 0x1FBC4, 0x1FF8C, 0x4F0B5, 0x1C022, 0x1BF0A, 0x3F04B,
     0x19E8E},
    {0x1E749, 0x1EB5B, 0x1E691, 0x18B4B, 0x1FBD3, 0x1FF9B, 0x4F23D, 0x1C15C, 0x1C04C, 0x3F058,
     0x19E2B},
    {0x1E738, 0x1EB4A, 0x1E680, 0x18B64, 0x1FB9D, 0x1FF6D, 0x4F159, 0x1BFF8, 0x1BEE8, 0x3F058,
     0x19E68},
};

static const uint8_t track_themes[TRACKS] = {1, 0, 2, 6, 4, 7, 5, 1, 0, 6, 3, 2,
                                             4, 5, 1, 1, 0, 6, 3, 2, 4, 1, 2, 5};
static const uint8_t tile_counts[THEMES] = {41, 192, 128, 100, 126, 128, 92, 12};

struct builder {
    uint8_t *rom;
    const struct smk_offsets *at;
    unsigned edits;
    uint32_t expansion; /* the next free byte past the stock image */
};

static uint32_t put(const struct builder *builder, uint32_t offset, struct cfs_span bytes)
{
    memcpy(builder->rom + offset, bytes.data, bytes.size);
    return offset + (uint32_t)bytes.size;
}

#define PUT(builder, offset, ...) put(builder, offset, CFS_SPAN(((const uint8_t[]){__VA_ARGS__})))

static void put_word(const struct builder *builder, uint32_t offset, uint32_t value)
{
    cfs_put_int(builder->rom + offset, 2, CFS_LITTLE_ENDIAN, value);
}

/* The game mixes banks 8x and Cx. */
static void put_pointer(const struct builder *builder, uint32_t offset, uint32_t target)
{
    uint32_t banks = target & 0x8000 && target < STOCK_SIZE ? 0x800000 : 0xC00000;
    cfs_put_int(builder->rom + offset, 3, CFS_LITTLE_ENDIAN, banks + target);
}

static void append_command(GByteArray *out, uint32_t kind, size_t length)
{
    uint32_t count = (uint32_t)length - 1;
    if (length > 32) {
        cfs_append_int(out, 2, CFS_BIG_ENDIAN, 0xE000 | kind << 10 | count);
    } else {
        cfs_append_int(out, 1, CFS_BIG_ENDIAN, kind << 5 | count);
    }
}

/* A greedy packer that knows only literals and copies from a few distances. It leaves out the end
 * mark. */
static GByteArray *pack(struct cfs_span plain)
{
    static const uint16_t distances[] = {1, 16, 32, 127, 128, 129, 1024};
    GByteArray *out = g_byte_array_new();
    for (size_t at = 0, literals = 0; at <= plain.size;) {
        size_t best = 0;
        size_t distance = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(distances) && distances[i] <= at; i++) {
            size_t length = 0;
            while (length < 255 && at + length < plain.size &&
                   plain.data[at + length] == plain.data[at + length - distances[i]]) {
                length++;
            }
            distance = length > best ? distances[i] : distance;
            best = MAX(best, length);
        }
        bool copies = best > 3;
        if (literals > 0 && (copies || literals == 255 || at == plain.size)) {
            append_command(out, 0, literals);
            cfs_append(out, cfs_span_slice(plain, at - literals, literals));
            literals = 0;
        }
        if (copies) {
            bool near = distance < 256;
            append_command(out, near ? 6 : 4, best);
            cfs_append_int(out, near ? 1 : 2, CFS_LITTLE_ENDIAN,
                           (uint32_t)(near ? distance : at - distance));
        }
        literals += !copies;
        at += copies ? best : 1;
    }
    return out;
}

static GByteArray *pack_whole(struct cfs_span plain)
{
    GByteArray *out = pack(plain);
    cfs_append_fill(out, 0xFF, 1);
    return out;
}

/* Packs and empties `plain`, and returns where the stream ends. */
static uint32_t put_stream(const struct builder *builder, uint32_t offset, GByteArray *plain)
{
    g_autoptr(GByteArray) packed = pack_whole(cfs_span_of_array(plain));
    g_byte_array_set_size(plain, 0);
    return put(builder, offset, cfs_span_of_array(packed));
}

/* The same for a stream that lacks its end mark and runs on into the one at `next`. Returns where
 * it begins. */
static uint32_t put_run_on(const struct builder *builder, uint32_t next, GByteArray *plain)
{
    g_autoptr(GByteArray) packed = pack(cfs_span_of_array(plain));
    g_byte_array_set_size(plain, 0);
    put(builder, next - packed->len, cfs_span_of_array(packed));
    return next - packed->len;
}

static void put_map(const struct builder *builder, unsigned id, const struct smk_track *track,
                    struct cfs_extent **room)
{
    g_autoptr(GByteArray) inner = pack_whole(CFS_SPAN(track->map));
    g_autoptr(GByteArray) outer = pack_whole(cfs_span_of_array(inner));
    while ((*room)->length < outer->len) {
        g_assert((*room)->offset != 0);
        ++*room;
    }
    put_pointer(builder, builder->at->maps + 3 * id, (*room)->offset);
    (*room)->offset = put(builder, (*room)->offset, cfs_span_of_array(outer));
    (*room)->length -= outer->len;
}

static void put_make_track(struct builder *builder, const struct smk_track *track)
{
    uint32_t map = 0x90000;
    uint32_t areas = put(builder, map, CFS_SPAN(track->map));
    put(builder, areas, (struct cfs_span){track->ai, track->ai_size});
    memset(builder->rom + STOCK_SIZE, 0, 0x200);
    put_pointer(builder, 0x80180 + 4 * SMK_MAKE_TRACK, map);
    put_pointer(builder, 0x80080 + 3 * SMK_MAKE_TRACK, areas);
    put_pointer(builder, 0x80100 + 3 * SMK_MAKE_TRACK, areas + (uint32_t)track->areas_size);
    builder->rom[map] = SMK_BLOCK; /* unlike the stale map in the stock table */
    builder->rom[builder->at->ai_bank - 6] = 0x5C;
}

static void put_start_script(const struct builder *builder, unsigned id, uint32_t script,
                             uint32_t record)
{
    put_word(builder, builder->at->starts - 0xD2 + 2 * id, script);
    put_word(builder, script, record);
}

static void put_tracks(struct builder *builder)
{
    static const uint8_t start_places[RACES] = {14, 10, 7,  8, 15, 19, 16, 4, 17, 13,
                                                6,  12, 11, 5, 18, 9,  2,  3, 1,  0};
    struct cfs_extent rooms[] = {{0x68000, 0x8000}, {0x70000, 0xFDBA}, {0x32000, 0xD000}, {0}};
    struct cfs_extent *room = rooms;
    const struct smk_offsets *at = builder->at;
    bool moved = builder->edits & (SMK_EPIC_EDIT | SMK_MOVED_AI);
    uint32_t ai = moved ? builder->expansion : 0x60526;
    PUT(builder, at->ai_bank, moved ? 0xC8 : 0xC6);

    g_autofree struct smk_track *track = g_new(struct smk_track, 1);
    for (unsigned id = 0; id < TRACKS; id++) {
        smk_draw_track(track, id, track_themes[id]);
        put_map(builder, id, track, &room);
        PUT(builder, at->maps + 0xD4 + id, (uint8_t)(2 * track_themes[id]));
        put(builder, 0x5D000 + 128 * id, CFS_SPAN(track->overlay));
        if (id < RACES) {
            put(builder, 0x5C800 + 64 * id, CFS_SPAN(track->objects));
            put(builder, at->starts + 0xC8 + 8U * start_places[id], CFS_SPAN(track->start));
            put_start_script(builder, id, at->starts - 0xA0 + 8U * start_places[id],
                             at->starts + 0xC6 + 8U * start_places[id]);
            put(builder, 0x180D4 + 6 * id, CFS_SPAN(track->lap_line));
        }
        uint32_t entry = at->ai_pointers + 2 * id;
        if (!moved && (id == 21 || id == 23)) {
            memcpy(builder->rom + entry, builder->rom + at->ai_pointers + 2 * 20, 2);
            memcpy(builder->rom + entry + 0x30, builder->rom + at->ai_pointers + 0x30 + 2 * 20, 2);
        } else {
            put_word(builder, entry, ai);
            put_word(builder, entry + 0x30, ai + (uint32_t)track->areas_size);
            ai = put(builder, ai, (struct cfs_span){track->ai, track->ai_size});
        }
        if (id == SMK_MAKE_TRACK && builder->edits & SMK_MAKE) {
            put_make_track(builder, track);
        }
    }
    builder->expansion = moved ? ai : builder->expansion;
}

static void put_tilesets(struct builder *builder)
{
    enum {
        BOWSER_CASTLE = 6,
        MUSIC = 0x49801
    };
    const struct smk_offsets *at = builder->at;
    bool full = builder->edits & SMK_FULL_TILESETS;
    g_autoptr(GByteArray) plain = g_byte_array_new();
    uint32_t stock = 0x50000;
    uint32_t *next = full ? &builder->expansion : &stock;

    cfs_append_fill(plain, 0x5A, 46 * 32 + 26);
    put_stream(builder, MUSIC, plain);
    for (unsigned theme = 0; theme < THEMES; theme++) {
        uint32_t entry = at->maps + 0x48 + 3 * theme;
        smk_draw_tileset(plain, theme, 0, full ? 256 : tile_counts[theme]);
        if (theme == BOWSER_CASTLE && !full) {
            put_pointer(builder, entry, put_run_on(builder, MUSIC, plain));
        } else {
            put_pointer(builder, entry, *next);
            *next = put_stream(builder, *next, plain);
        }
    }
    smk_draw_tileset(plain, 0, SMK_ITEM_BOX, 64);
    put_stream(builder, 0x40000, plain);
    PUT(builder, at->loader, full ? 0x60 : 0xA9);
    PUT(builder, at->loader + 0x28, full ? 0x60 : 0xA0, 0x00, 0x00, 0xA9, 0xC4, 0x00, 0xA2, 0x00,
        0x00);
    PUT(builder, at->loader + 0x60, full ? 0x00 : 0xC0);
    PUT(builder, at->loader + 0xF2, full ? 0x40 : 0x30);
}

/* Bands of a few bytes each, for the graphics that nothing draws. */
static void append_bands(GByteArray *out, unsigned seed, unsigned size)
{
    for (unsigned i = 0; i < size; i++) {
        cfs_append_fill(out, (uint8_t)(i % 2 ? 0 : (seed + i / 64) % 24), 1);
    }
}

static void put_themes(const struct builder *builder)
{
    enum {
        KOOPA_BEACH = 5,
        LAYOUTS = 0x21000
    };
    const struct smk_offsets *at = builder->at;
    g_autoptr(GByteArray) plain = g_byte_array_new();
    uint32_t palette = 0x4117F;
    uint32_t objects = 0x00000;
    uint32_t tiles = 0x20000;
    uint32_t layout = LAYOUTS;
    PUT(builder, at->ghost, 0xC2, 0x00, 0xA0, 0x00, 0x00);
    PUT(builder, 0x8C47, 0x7F, 0x11, 0xA9, 0xC4);
    for (unsigned theme = 0; theme < THEMES; theme++) {
        uint32_t entry = at->maps + 3 * theme;
        smk_draw_palette(plain, theme);
        put_pointer(builder, entry + 0x60, palette);
        palette = put_stream(builder, palette, plain);

        if (theme == 4 || theme == 7) { /* pipes and Thwomps serve two themes each */
            memcpy(builder->rom + entry + 0x78, builder->rom + entry + 0x78 - (theme == 4 ? 9 : 3),
                   3);
        } else {
            append_bands(plain, theme, 57 * 32);
            put_pointer(builder, entry + 0x78, objects);
            objects = put_stream(builder, objects, plain);
        }

        append_bands(plain, theme, 24 * 16);
        if (theme == KOOPA_BEACH) {
            put_pointer(builder, entry + 0x90, put_run_on(builder, LAYOUTS, plain));
        } else {
            put_pointer(builder, entry + 0x90, tiles);
            tiles = put_stream(builder, tiles, plain);
        }

        append_bands(plain, theme, 1536);
        put_pointer(builder, entry + 0xA8, layout);
        layout = put_stream(builder, layout, plain);
    }
}

static void put_properties(const struct builder *builder)
{
    static const uint16_t starts[THEMES] = {0x100, 0x40, 0x129, 0x283, 0x205, 0x2E7, 0x1A9, 0x367};
    bool moved = builder->edits & SMK_MOVED_PROPERTIES;
    g_autoptr(GByteArray) stream = g_byte_array_new();
    g_byte_array_set_size(stream, 883);
    for (unsigned theme = 0; theme < THEMES; theme++) {
        put_word(builder, builder->at->maps - 0x10 + 2 * theme, starts[theme]);
        for (unsigned tile = 0; tile < 256; tile++) {
            if (tile >= SMK_ITEM_BOX || tile < tile_counts[theme]) {
                stream->data[tile < SMK_ITEM_BOX ? starts[theme] + tile : tile - SMK_ITEM_BOX] =
                    smk_tile_property(tile);
            }
            if (moved) {
                PUT(builder, smk_patches(builder->edits).properties + 256 * theme + tile,
                    smk_tile_property(tile));
            }
        }
    }
    put_stream(builder, 0x7FDBA, stream);
}

static void put_patterns(const struct builder *builder)
{
    enum {
        C = SMK_COIN,
        J = SMK_JUMP_BAR,
        N = 0xFF
    };
    uint32_t table = builder->at->patterns;
    uint32_t next = table + 2 * 56;
    uint32_t pattern = 0;
    for (unsigned id = 0; id < 56; id++) {
        if (id <= 12 || id % 4 == 0) {
            pattern = next;
            uint8_t first = id < 8    ? SMK_ITEM_BOX
                            : id < 12 ? SMK_BOOST
                            : id < 16 ? SMK_BLOCK
                                      : SMK_OIL;
            next = id < 20   ? PUT(builder, next, first, first + 1, first + 2, first + 3)
                   : id < 28 ? PUT(builder, next, J, J, J)
                   : id > 51 ? PUT(builder, next, C, N, C)
                             : PUT(builder, next, N, N, C, N, N, N, N, N, N, N, C, N, C, N, C, N, N,
                                   N, N, N, N, N, C, N, N);
        }
        put_word(builder, table + 2 * id, pattern);
    }
    PUT(builder, table + 0x147, 2, 2, 3, 1, 1, 3, 5, 5);
}

static void put_zones(const struct builder *builder)
{
    for (unsigned i = 0; i < RACES; i++) {
        /* The stock lists have zeros after some of their end marks. */
        const uint8_t zones[] = {(uint8_t)(2 + i % 4), 12, 18, 24, 0xFF, 7, 13, 19, 0xFF,
                                 i % 2 ? 0x00 : 0xFF};
        if (i < 18) {
            put(builder, 0x4DACF + 10 * i, CFS_SPAN(zones));
            put_word(builder, 0x4DB93 + 2 * i, 0x4DACF + 10 * i);
        }
        if (builder->edits & SMK_MOVED_ZONES) {
            put(builder, smk_patches(builder->edits).zones + 10 * i, CFS_SPAN(zones));
        }
    }
    /* Each object type has a run of those pointers, and each track a type and a place in its run.
     */
    static const uint8_t runs[] = {0, 11, 4, 14, 16, 7, 0};
    for (unsigned type = 1; type <= G_N_ELEMENTS(runs); type++) {
        put_word(builder, 0x4DB83 + 2 * type, 0x4DB93 + 2U * runs[type - 1]);
    }
    PUT(builder, builder->at->starts + 0x28, 2, 0, 4, 12, 8, 12, 10, 2, 0, 12, 6, 4, 8, 10, 2, 2, 0,
        12, 6, 4);
    PUT(builder, builder->at->starts + 0x41, 4, 2, 2, 2, 2, 6, 2, 0, 4, 4, 2, 4, 0, 2, 6, 2, 0, 0,
        0, 0);
}

static void put_battles(const struct builder *builder)
{
    const struct smk_offsets *at = builder->at;
    static const uint8_t positions[] = {0x00, 0x02, 0x78, 0x00, 0x00, 0x02, 0x88, 0x03};
    for (uint32_t course = 0; course < 4; course++) {
        uint32_t record = at->starts + (course == 0 ? 0xBC : 0xB2);
        put_start_script(builder, RACES + course, at->starts + 8 * course, record);
        put(builder, record + 2, CFS_SPAN(positions));
        if (builder->edits & SMK_MOVED_BATTLE_STARTS) {
            put(builder, STOCK_SIZE + 8 * course, CFS_SPAN(positions));
        }
    }
    PUT(builder, at->battle_order, 22, 23, 20, 21, 2, 3, 0, 1);
    PUT(builder, at->first_battle, 22);
}

uint16_t smk_sum(struct cfs_span image)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < image.size; i++) {
        sum += image.data[i] * (image.size == 0xC0000 && i >= STOCK_SIZE ? 2U : 1U);
    }
    return (uint16_t)sum;
}

GByteArray *smk_sample(enum smk_region region, unsigned edits)
{
    GByteArray *image = g_byte_array_new();
    cfs_append_fill(image, 0xFF, edits ? 0xC0000 : STOCK_SIZE);
    struct builder builder = {image->data, &smk_offsets[region], edits, smk_patches(edits).end};
    uint32_t noise = 1992;
    for (uint32_t i = 0; i < builder.expansion; i++) {
        noise = noise * 1664525 + 1013904223;
        image->data[i] = (uint8_t)(noise >> 24);
    }

    smk_put_code(image->data, region, edits);
    PUT(&builder, builder.at->maps + 0xC0, 7, 19, 16, 17, 15, 18, 1, 2, 3, 0, 13, 10, 12, 9, 14, 11,
        6, 8, 4, 5);
    put_tracks(&builder);
    put_tilesets(&builder);
    put_themes(&builder);
    put_properties(&builder);
    put_patterns(&builder);
    put_zones(&builder);
    put_battles(&builder);

    put(&builder, 0xFFC0, CFS_SPAN_TEXT("CARTFS KART SAMPLE   "));
    PUT(&builder, 0xFFD5, 0x31, 0x05, edits ? 0x0A : 0x09, 0x01, (uint8_t)region, 0x01, 0x00, 0xFF,
        0xFF, 0x00, 0x00);
    put_word(&builder, 0xFFFC, 0x8000);
    uint16_t sum = smk_sum(cfs_span_of_array(image));
    put_word(&builder, 0xFFDC, sum ^ 0xFFFFU);
    put_word(&builder, 0xFFDE, sum);
    return image;
}

static void write_sample(const char *folder)
{
    g_autoptr(GByteArray) image = smk_sample(SMK_US, 0);
    sample_write_file(folder, "kart.sfc", cfs_span_of_array(image));
}

SAMPLE(smk, .name = "smk", .image = "kart.sfc", .game = "smk", .grids = "tracks/*/map.bin",
       .write = write_sample)
