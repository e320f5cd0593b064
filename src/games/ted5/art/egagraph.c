#include "cartfs/games/ted5/art/egagraph.h"

#include "cartfs/codecs/huffman.h"
#include "cartfs/games/ted5/exe.h"
#include "cartfs/games/ted5/map.h"

enum {
    BITPLANE_SIZE = 32,
    COLOUR_BITS = 4,
    TILES_TRIED = 64,   /* to tell whether a head and a dictionary fit */
    MATCHES_TRIED = 16, /* a real program holds the file's size once or twice */
};

/* Words of a GFXINFOE. Each is followed by the same for the foreground. */
enum {
    INFO_COUNT = 2 * 2,
    INFO_FIRST_CHUNK = 2 * 8,
};

struct cfs_egagraph {
    struct cfs_egagraph_layout layout;
    GBytes *file, *dictionary;
    struct cfs_span *chunks; /* of each tile, the background's first; empty if it is absent */
};

const struct cfs_egagraph_layout *cfs_egagraph_layout_for(const char *extension)
{
    static const struct {
        const char *extension;
        struct cfs_egagraph_layout layout;
    } games[] = {
        {"ck4", {3, 523, {1296, 2916}}}, {"ck5", {3, 450, {1512, 2952}}},
        {"ck6", {3, 438, {2376, 2736}}}, {"kdr", {4, 370, {1440, 1206}}},
        {"bm1", {3, 413, {1512, 2682}}}, {"bm2", {3, 442, {1728, 2466}}},
        {"bm3", {3, 457, {1080, 2682}}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
        if (g_str_equal(extension, games[i].extension)) {
            return &games[i].layout;
        }
    }
    return NULL;
}

bool cfs_egagraph_read_info(struct cfs_span info, struct cfs_egagraph_layout *layout)
{
    layout->first_chunk = cfs_span_le16(info, INFO_FIRST_CHUNK);
    layout->counts[CFS_EGAGRAPH_BACKGROUND] = cfs_span_le16(info, INFO_COUNT);
    layout->counts[CFS_EGAGRAPH_FOREGROUND] = cfs_span_le16(info, INFO_COUNT + 2);
    return layout->counts[CFS_EGAGRAPH_BACKGROUND] > 0 &&
           layout->counts[CFS_EGAGRAPH_FOREGROUND] > 0 &&
           cfs_span_le16(info, INFO_FIRST_CHUNK + 2) ==
               layout->first_chunk + layout->counts[CFS_EGAGRAPH_BACKGROUND];
}

static uint32_t count_tiles(const struct cfs_egagraph_layout *layout)
{
    return layout->counts[CFS_EGAGRAPH_BACKGROUND] + layout->counts[CFS_EGAGRAPH_FOREGROUND];
}

/* The entry of a chunk that the file lacks. */
static uint32_t absent_entry(const struct cfs_egagraph_layout *layout)
{
    return (uint32_t)((UINT64_C(1) << 8 * layout->entry_size) - 1);
}

/* Walks back from a head's last entry to its first, which is 0. */
static size_t find_first_entry(const struct cfs_egagraph_layout *layout, struct cfs_span program,
                               size_t last)
{
    uint32_t ceiling = UINT32_MAX;
    for (size_t end = last + layout->entry_size; end >= layout->entry_size;) {
        end -= layout->entry_size;
        uint32_t offset = cfs_span_int(program, end, layout->entry_size, CFS_LITTLE_ENDIAN);
        if (offset == 0) {
            return end;
        }
        if (offset != absent_entry(layout) && offset > ceiling) {
            break;
        }
        ceiling = offset == absent_entry(layout) ? ceiling : offset;
    }
    return CFS_TED5_NOWHERE;
}

void cfs_egagraph_find_heads(const struct cfs_egagraph_layout *layout, struct cfs_span program,
                             size_t file_size, GPtrArray *heads)
{
    uint8_t bytes[4];
    cfs_put_int(bytes, sizeof bytes, CFS_LITTLE_ENDIAN, (uint32_t)file_size);
    const struct cfs_span last_entry = {bytes, layout->entry_size};
    size_t last = cfs_ted5_exe_find(program, 0, last_entry);
    for (int tried = 0; tried < MATCHES_TRIED && last != CFS_TED5_NOWHERE; tried++) {
        size_t first = find_first_entry(layout, program, last);
        if (first != CFS_TED5_NOWHERE && (last - first) / last_entry.size >= count_tiles(layout)) {
            g_ptr_array_add(heads, cfs_span_copy(cfs_span_slice(program, first,
                                                                last - first + last_entry.size)));
        }
        last = cfs_ted5_exe_find(program, last + 1, last_entry);
    }
}

/* A chunk ends where the next present one starts. After the tiles a mod's head may lack its last
 * entry or be padded, so there an entry counts only if it makes sense. */
static bool find_chunks(cfs_egagraph *graph, struct cfs_span head)
{
    const struct cfs_egagraph_layout *layout = &graph->layout;
    struct cfs_span file = cfs_span_of(graph->file);
    struct cfs_cursor entries = {cfs_span_from(head, layout->first_chunk * layout->entry_size), 0,
                                 false};
    struct cfs_span *previous = NULL;
    for (uint32_t tile = 0; !entries.overrun; tile++) {
        uint32_t offset = cfs_cursor_int(&entries, layout->entry_size, CFS_LITTLE_ENDIAN);
        if (offset == absent_entry(layout)) {
            continue;
        }
        size_t least = previous ? file.size - previous->size : 0;
        bool is_sound = !entries.overrun && offset >= least && offset <= file.size;
        if (previous && is_sound) {
            previous->size = offset - least;
        }
        if (!is_sound || tile >= count_tiles(layout)) {
            return tile >= count_tiles(layout);
        }
        previous = &graph->chunks[tile];
        *previous = cfs_span_from(file, offset);
    }
    return false;
}

/* A foreground tile starts with a mask, in which 1 is clear. */
static size_t mask_size(enum cfs_egagraph_plane plane)
{
    return plane == CFS_EGAGRAPH_FOREGROUND ? BITPLANE_SIZE : 0;
}

static struct cfs_span chunk_of(const cfs_egagraph *graph, enum cfs_egagraph_plane plane,
                                uint32_t tile)
{
    const uint32_t *counts = graph->layout.counts;
    uint32_t first = plane == CFS_EGAGRAPH_FOREGROUND ? counts[CFS_EGAGRAPH_BACKGROUND] : 0;
    return tile < counts[plane] ? graph->chunks[first + tile] : (struct cfs_span){NULL, 0};
}

static GBytes *unpack(const cfs_egagraph *graph, enum cfs_egagraph_plane plane,
                      struct cfs_span chunk, size_t *used)
{
    return cfs_huffman_expand(cfs_span_of(graph->dictionary), chunk,
                              mask_size(plane) + COLOUR_BITS * BITPLANE_SIZE, used, NULL);
}

/* Any dictionary decodes any bits, but only the right one uses up each chunk. One spare byte and
 * an `!ID!` may follow the bits. */
static bool do_first_tiles_fit(const cfs_egagraph *graph)
{
    uint32_t tried = 0;
    for (uint32_t tile = 0;
         tile < graph->layout.counts[CFS_EGAGRAPH_BACKGROUND] && tried < TILES_TRIED; tile++) {
        struct cfs_span chunk = graph->chunks[tile];
        if (chunk.size == 0) {
            continue;
        }
        size_t used = 0;
        g_autoptr(GBytes) bits = unpack(graph, CFS_EGAGRAPH_BACKGROUND, chunk, &used);
        bool is_marked = cfs_span_matches(chunk, chunk.size - CFS_TED5_MARK.size, CFS_TED5_MARK);
        if (!bits || chunk.size - used > 1 + (is_marked ? CFS_TED5_MARK.size : 0)) {
            return false;
        }
        tried++;
    }
    return tried > 0;
}

cfs_egagraph *cfs_egagraph_open(const struct cfs_egagraph_layout *layout, GBytes *file,
                                struct cfs_span head, GBytes *dictionary)
{
    g_autoptr(cfs_egagraph) graph = g_new(cfs_egagraph, 1);
    *graph = (cfs_egagraph){*layout, g_bytes_ref(file), g_bytes_ref(dictionary),
                            g_new0(struct cfs_span, count_tiles(layout))};
    return find_chunks(graph, head) && do_first_tiles_fit(graph) ? g_steal_pointer(&graph) : NULL;
}

void cfs_egagraph_free(cfs_egagraph *graph)
{
    g_bytes_unref(graph->file);
    g_bytes_unref(graph->dictionary);
    g_free(graph->chunks);
    g_free(graph);
}

bool cfs_egagraph_has(const cfs_egagraph *graph, enum cfs_egagraph_plane plane, uint32_t tile)
{
    return chunk_of(graph, plane, tile).size > 0;
}

/* A bitplane holds the pixels in reading order, the first in a byte's top bit. */
static uint32_t bit_of(struct cfs_span bitplanes, uint32_t bitplane, uint32_t pixel)
{
    return (uint32_t)cfs_span_u8(bitplanes, bitplane * BITPLANE_SIZE + pixel / 8) >>
               (7 - pixel % 8) &
           1;
}

bool cfs_egagraph_draw(const cfs_egagraph *graph, enum cfs_egagraph_plane plane, uint32_t tile,
                       const uint8_t *indexes, struct cfs_canvas canvas)
{
    size_t used = 0;
    g_autoptr(GBytes) bits = cfs_egagraph_has(graph, plane, tile)
                                 ? unpack(graph, plane, chunk_of(graph, plane, tile), &used)
                                 : NULL;
    if (!bits) {
        return false;
    }
    struct cfs_span mask = cfs_span_slice(cfs_span_of(bits), 0, mask_size(plane));
    struct cfs_span bitplanes = cfs_span_from(cfs_span_of(bits), mask.size);
    for (uint32_t pixel = 0; pixel < CFS_EGAGRAPH_SIDE * CFS_EGAGRAPH_SIDE; pixel++) {
        uint32_t colour = 0;
        for (uint32_t bit = 0; bit < COLOUR_BITS; bit++) {
            colour |= bit_of(bitplanes, bit, pixel) << bit;
        }
        if (!bit_of(mask, 0, pixel)) {
            cfs_canvas_plot(canvas, pixel % CFS_EGAGRAPH_SIDE, pixel / CFS_EGAGRAPH_SIDE,
                            indexes[colour]);
        }
    }
    return true;
}

bool cfs_egagraph_is_opaque(const cfs_egagraph *graph, uint32_t tile)
{
    size_t used = 0;
    g_autoptr(GBytes) bits = unpack(graph, CFS_EGAGRAPH_FOREGROUND,
                                    chunk_of(graph, CFS_EGAGRAPH_FOREGROUND, tile), &used);
    return bits && cfs_span_count_leading(cfs_span_of(bits), 0) >= BITPLANE_SIZE;
}

static uint8_t ega_level(uint32_t number, uint32_t bit)
{
    return (uint8_t)(170 * (number >> bit & 1) + 85 * (number >> 3 & 1));
}

struct cfs_colour cfs_ega_colour(uint32_t number)
{
    enum {
        BROWN = 6 /* monitors halve its green */
    };
    return (struct cfs_colour){ega_level(number, 2), number == BROWN ? 85 : ega_level(number, 1),
                               ega_level(number, 0), UINT8_MAX};
}
