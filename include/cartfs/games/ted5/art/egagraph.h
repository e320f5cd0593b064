/* The 16x16 tiles in an EGAGRAPH, the graphics file of Keen's family. It is a row of Huffman-packed
 * chunks, and needs two tables that are stored elsewhere: a head with each chunk's offset, and a
 * dictionary. */
#pragma once

#include "cartfs/draw/picture.h"

enum {
    CFS_EGAGRAPH_SIDE = 16,
    CFS_EGA_COLOURS = 16,
};

/* These are also the numbers of the planes that show the tiles. */
enum cfs_egagraph_plane {
    CFS_EGAGRAPH_BACKGROUND,
    CFS_EGAGRAPH_FOREGROUND,
};

/* The foreground's chunks follow those of the background. */
struct cfs_egagraph_layout {
    uint32_t entry_size; /* of the head, in bytes */
    uint32_t first_chunk;
    uint32_t counts[2]; /* of each plane's tiles */
};

/* The stock layout for a game's extension in lower case; NULL if cartfs knows none. */
const struct cfs_egagraph_layout *cfs_egagraph_layout_for(const char *extension);

/* Takes the numbers from a GFXINFOE, which TED5 and Omnispeak read. False if it has none. */
bool cfs_egagraph_read_info(struct cfs_span info, struct cfs_egagraph_layout *layout);

/* Appends to `heads`, as GBytes, each table in a program whose offsets rise from 0 to `file_size`.
 */
void cfs_egagraph_find_heads(const struct cfs_egagraph_layout *layout, struct cfs_span program,
                             size_t file_size, GPtrArray *heads);

typedef struct cfs_egagraph cfs_egagraph;

/* NULL unless the head and dictionary belong to the file. Takes references of its own. */
cfs_egagraph *cfs_egagraph_open(const struct cfs_egagraph_layout *layout, GBytes *file,
                                struct cfs_span head, GBytes *dictionary);
void cfs_egagraph_free(cfs_egagraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_egagraph, cfs_egagraph_free)

/* A game leaves out the tiles that none of its maps uses. `tile` may be any number. */
bool cfs_egagraph_has(const cfs_egagraph *graph, enum cfs_egagraph_plane plane, uint32_t tile);

/* Plots each opaque pixel of EGA colour c as `indexes[c]`. Draws nothing and is false if the tile
 * is absent or does not decode. */
bool cfs_egagraph_draw(const cfs_egagraph *graph, enum cfs_egagraph_plane plane, uint32_t tile,
                       const uint8_t *indexes, struct cfs_canvas canvas);

/* Whether a foreground tile has no clear pixel. */
bool cfs_egagraph_is_opaque(const cfs_egagraph *graph, uint32_t tile);

struct cfs_colour cfs_ega_colour(uint32_t number);
