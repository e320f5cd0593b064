/* For the tests of pictures and Tiled maps. Paths are from the tree's root. Each call asserts that
 * it worked, and its result is valid until the test ends. */
#pragma once

#include "support/fixture.h"

#define PNG_VIEW "views/png/"
#define TILED_VIEW "views/tiled/"
#define ART_VIEW "views/art/"

/* A decoded PNG file. */
struct bitmap {
    uint32_t width, height;
    struct cfs_span rgba;
};

struct bitmap bitmap_decode(struct cfs_span file);
struct bitmap bitmap_of(cfs_project *project, const char *path);

/* A picture of the PNG view, without the marks of its objects. */
struct bitmap bitmap_unmarked(cfs_project *project, const char *path);

/* As 0xRRGGBBAA. */
static inline uint32_t bitmap_at(struct bitmap bitmap, uint32_t x, uint32_t y)
{
    return cfs_span_be32(bitmap.rgba, 4 * ((size_t)y * bitmap.width + x));
}

/* The opaque pixel for a 15-bit colour, as the SNES's pictures widen it. */
uint32_t bitmap_snes_colour(uint32_t word);

/* The smallest rectangle that holds every difference, as "WxH at X,Y"; or "same". */
const char *bitmap_difference(struct bitmap a, struct bitmap b);

/* Asserts that the bitmap has this size, and at each place the pixel that `wanted` gives. */
struct painter {
    uint32_t (*pixel)(const struct painter *painter, uint32_t x, uint32_t y);
    struct cfs_span parts[5];
};
void bitmap_assert(struct bitmap bitmap, uint32_t width, uint32_t height,
                   const struct painter *wanted);

/* Opens a sample. */
cfs_project *picture_sample(const char *name);

/* Has the project's game drawn by `art`, which may be NULL, from now on. */
void picture_replace_art(cfs_project *project, const struct cfs_art *art);

/* The files of a view whose names end with `ending`. */
GPtrArray *picture_list(cfs_project *project, const char *view, const char *ending);

GBytes *picture_try_read(cfs_project *project, const char *path, GError **error);
struct cfs_span picture_read(cfs_project *project, const char *path);

/* What writing the file to a view's `path` would change; NULL if that is refused. */
cfs_changes *picture_parse(cfs_project *project, const char *path, struct cfs_span file,
                           GError **error);

/* Returns the paths of the assets that changed, a line each. */
const char *picture_save(cfs_project *project, const char *path, struct cfs_span file);

/* Saving the file must fail with `code`, and a reason that holds `part`. */
void picture_refuse(cfs_project *project, const char *path, struct cfs_span file,
                    enum cfs_error_code code, const char *part);

/* Saves the asset at `path` with the bytes at `at` replaced by these, which are given in hex. */
void picture_poke(cfs_project *project, const char *path, size_t at, const char *hex);

/* The same for a file on a mount, which is written in place as a hex editor would. */
void picture_poke_file(const char *path, size_t at, const char *hex);

/* Mounts the sample on ./mnt. */
void picture_mount(const char *name);

/* The text of a real file, and writing one. */
const char *tmx_read_file(const char *path);
void tmx_write_file(const char *path, const char *text);

/* A map's text. */
const char *tmx_of(cfs_project *project, const char *path);

/* The text with the first `old` replaced. */
const char *tmx_replaced(const char *text, const char *old, const char *new);

/* The text with another value for an attribute of the object whose tag holds `near`, or
 * without that object. */
const char *tmx_with_attribute(const char *text, const char *near, const char *name,
                               const char *value);
const char *tmx_without_object(const char *text, const char *near);

/* The text with `objects` added at the end of that object layer. */
const char *tmx_with_objects(const char *text, const char *layer, const char *objects);

/* A gid of a layer, both counted from 0, in a map that is written as CSV. */
uint32_t tmx_gid(const char *text, size_t layer, size_t cell);
const char *tmx_with_gid(const char *text, size_t layer, size_t cell, uint32_t gid);

/* picture_parse, picture_save and picture_refuse, for a file that is text. */
cfs_changes *tmx_parse(cfs_project *project, const char *path, const char *text, GError **error);
const char *tmx_save(cfs_project *project, const char *path, const char *text);
void tmx_refuse(cfs_project *project, const char *path, const char *text, enum cfs_error_code code,
                const char *part);
