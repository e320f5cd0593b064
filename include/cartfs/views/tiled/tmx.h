/* A .tmx file, as far as a game could store it: a finite, orthogonal map of tile layers and object
 * layers. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum {
    CFS_TMX_CELL_LIMIT = 4 << 20, /* in all layers together */
    CFS_TMX_COUNT_LIMIT = 512,    /* of layers, and of each one's properties */
    CFS_TMX_TILESET_LIMIT = 32,
    CFS_TMX_OBJECT_LIMIT = 16384, /* in all layers together */
};

/* A gid is 0 for an empty cell, or else a tileset's first gid plus a tile's number. The bits above
 * this one are flips and rotations. */
#define CFS_TMX_LAST_GID 0x0FFFFFFFu

/* A copy of text from the file that is safe to quote in a message: short, and on one line. The
 * names in the structs below are stored in this form. */
char *cfs_tmx_shown(const char *text);

struct cfs_tmx_property {
    char *name;
    char *value;
};

struct cfs_tmx_tileset {
    char *name; /* an external one is named after its file, without the folder and ".tsx" */
    uint32_t first_gid;
    bool is_used; /* by a cell of a tile layer */
};

/* A rectangle, unless it is a point or has `points`. Lengths are in pixels. */
struct cfs_tmx_object {
    uint32_t id; /* 0 if the file gives none */
    char *name, *class_name;
    GArray *properties; /* of struct cfs_tmx_property */
    double x, y, width, height;
    double rotation; /* clockwise, in degrees */
    bool is_point;
    char *points;       /* a polygon's corners as the file spells them; or NULL */
    const char *oddity; /* such as "an ellipse", for an object that no game can store; or NULL */
};

struct cfs_tmx_layer {
    char *name;
    GArray *properties; /* of struct cfs_tmx_property */
    uint32_t *gids;     /* of a tile layer: one for each cell of the map */
    GArray *objects;    /* of an object layer: struct cfs_tmx_object */
};

typedef struct cfs_tmx {
    uint32_t width, height;
    uint32_t tile_width, tile_height; /* 0 if the file does not say */
    GArray *properties;               /* of struct cfs_tmx_property */
    GArray *tilesets;                 /* of struct cfs_tmx_tileset */
    GArray *layers;        /* of struct cfs_tmx_layer, from the bottom up: the tile layers */
    GArray *object_layers; /* likewise */
} cfs_tmx;

/* Fails if the map holds anything that a cfs_tmx cannot. It opens no other file and expands no XML
 * entity. */
cfs_tmx *cfs_tmx_read(struct cfs_span file, GError **error);

cfs_tmx *cfs_tmx_new(void);
void cfs_tmx_free(cfs_tmx *tmx);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_tmx, cfs_tmx_free)

/* These copy their strings. A new layer has no gids yet. A new layer or object is valid until the
 * next is added. */
struct cfs_tmx_layer *cfs_tmx_add_layer(cfs_tmx *tmx, const char *name);
struct cfs_tmx_layer *cfs_tmx_add_object_layer(cfs_tmx *tmx, const char *name);
struct cfs_tmx_object *cfs_tmx_add_object(struct cfs_tmx_layer *layer, const char *name,
                                          const char *class_name);
void cfs_tmx_add_tileset(cfs_tmx *tmx, const char *name, uint32_t first_gid);
void cfs_tmx_add_property(GArray *properties, const char *name, const char *value);

static inline struct cfs_tmx_layer *cfs_tmx_layer_at(const cfs_tmx *tmx, size_t index)
{
    return &g_array_index(tmx->layers, struct cfs_tmx_layer, index);
}

/* The tileset that a gid is from; NULL if there is none. */
struct cfs_tmx_tileset *cfs_tmx_tileset_of(const cfs_tmx *tmx, uint32_t gid);

/* The value, by a name in any letter case; NULL if there is none. */
const char *cfs_tmx_property(const GArray *properties, const char *name);

/* Parses `text` as a decimal number, or a hex one after 0x. `name` is for the error message. */
bool cfs_tmx_number(const char *name, const char *text, uint32_t most, uint32_t *value,
                    GError **error);

/* The same for a length or an angle, which may be negative or have a fraction. */
bool cfs_tmx_real(const char *name, const char *text, double *value, GError **error);

/* Decodes the text of a <data> element to exactly `count` gids. `compression` may be empty. */
bool cfs_tmx_decode(const char *text, const char *encoding, const char *compression, uint32_t *gids,
                    size_t count, GError **error);

/* Fails unless a layer has as many cells as its map. */
bool cfs_tmx_check_count(size_t found, size_t count, GError **error);
