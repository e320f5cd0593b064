#include "cartfs/games/ted5/art/vswap.h"

enum {
    HEADER_SIZE = 6, /* three counts; then come the chunks' offsets, and then their lengths */
    WALL_SIZE = CFS_VSWAP_SIDE * CFS_VSWAP_SIDE,
    PICTURE_LIMIT = 8192, /* the games have under a thousand */
};

static uint32_t offset_of(const struct cfs_vswap *vswap, uint32_t chunk)
{
    return cfs_span_le32(vswap->file, HEADER_SIZE + 4 * chunk);
}

static uint32_t length_of(const struct cfs_vswap *vswap, uint32_t chunk)
{
    return cfs_span_le16(vswap->file, HEADER_SIZE + 4 * vswap->chunk_count + 2 * chunk);
}

static struct cfs_span bytes_of(const struct cfs_vswap *vswap, uint32_t chunk)
{
    return cfs_span_slice(vswap->file, offset_of(vswap, chunk), length_of(vswap, chunk));
}

bool cfs_vswap_has(const struct cfs_vswap *vswap, uint32_t chunk)
{
    return chunk < vswap->first_sound && offset_of(vswap, chunk) != 0;
}

/* With no `indexes`, nothing is drawn. */
struct pen {
    const uint8_t *indexes;
    struct cfs_canvas canvas;
};

/* Draws a run of pixels downward from x,top. */
static void draw_run(const struct pen *pen, uint32_t x, uint32_t top, struct cfs_span colours)
{
    for (uint32_t i = 0; pen->indexes && i < colours.size; i++) {
        cfs_canvas_plot(pen->canvas, x * pen->canvas.width / CFS_VSWAP_SIDE,
                        (top + i) * pen->canvas.height / CFS_VSWAP_SIDE,
                        pen->indexes[colours.data[i]]);
    }
}

/* A column is a list of posts that ends with a 0. A post is three words: twice its end row, the
 * offset that row 0's colour would have (which may be negative), and twice its first row. */
static bool draw_column(const struct pen *pen, struct cfs_span sprite, uint32_t x, size_t at)
{
    struct cfs_cursor posts = {.span = sprite, .at = at};
    for (uint32_t count = 0; count <= CFS_VSWAP_SIDE; count++) {
        uint32_t end = cfs_cursor_le16(&posts) / 2U;
        if (end == 0) {
            return !posts.overrun;
        }
        uint32_t base = cfs_cursor_le16(&posts);
        uint32_t top = cfs_cursor_le16(&posts) / 2U;
        size_t first = (uint16_t)(base + top);
        if (top > end || end > CFS_VSWAP_SIDE || !cfs_span_holds(sprite, first, end - top)) {
            return false;
        }
        draw_run(pen, x, top, cfs_span_slice(sprite, first, end - top));
    }
    return false;
}

/* A sprite gives its first and last column, and then the offset of each. */
static bool draw_sprite(const struct pen *pen, struct cfs_span sprite)
{
    struct cfs_cursor header = {.span = sprite};
    uint32_t first = cfs_cursor_le16(&header);
    uint32_t last = cfs_cursor_le16(&header);
    bool is_sound = last < CFS_VSWAP_SIDE;
    for (uint32_t x = first; is_sound && x <= last; x++) {
        is_sound = draw_column(pen, sprite, x, cfs_cursor_le16(&header));
    }
    return is_sound && !header.overrun;
}

static bool check_picture(const struct cfs_vswap *vswap, uint32_t chunk, GError **error)
{
    struct cfs_span bytes = bytes_of(vswap, chunk);
    if (bytes.size < length_of(vswap, chunk)) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "the file ends before chunk %u does; restore it from a backup", chunk);
    }
    if (chunk < vswap->first_sprite) {
        return bytes.size == WALL_SIZE ||
               cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "chunk %u has %zu bytes, so it is no 64x64 wall; use the DOS game's file",
                        chunk, bytes.size);
    }
    return draw_sprite(&(struct pen){0}, bytes) ||
           cfs_fail(error, CFS_ERROR_DAMAGED,
                    "chunk %u is no 64x64 sprite; restore the file from a backup", chunk);
}

bool cfs_vswap_open(struct cfs_span file, struct cfs_vswap *vswap, GError **error)
{
    *vswap = (struct cfs_vswap){file, cfs_span_le16(file, 0), cfs_span_le16(file, 2),
                                cfs_span_le16(file, 4)};
    if (vswap->first_sprite == 0 || vswap->first_sprite > vswap->first_sound ||
        vswap->first_sound > MIN(vswap->chunk_count, PICTURE_LIMIT) ||
        !cfs_span_holds(file, HEADER_SIZE, 6 * vswap->chunk_count)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "it does not begin as a VSWAP does; use the game's own file");
    }
    for (uint32_t chunk = 0; chunk < vswap->first_sound; chunk++) {
        if (cfs_vswap_has(vswap, chunk) && !check_picture(vswap, chunk, error)) {
            return false;
        }
    }
    return true;
}

bool cfs_vswap_draw(const struct cfs_vswap *vswap, uint32_t chunk, const uint8_t *indexes,
                    struct cfs_canvas canvas)
{
    if (!cfs_vswap_has(vswap, chunk)) {
        return false;
    }
    const struct pen pen = {indexes, canvas};
    struct cfs_span bytes = bytes_of(vswap, chunk);
    if (chunk >= vswap->first_sprite) {
        return draw_sprite(&pen, bytes);
    }
    for (uint32_t x = 0; x < CFS_VSWAP_SIDE; x++) {
        draw_run(&pen, x, 0, cfs_span_slice(bytes, x * CFS_VSWAP_SIDE, CFS_VSWAP_SIDE));
    }
    return true;
}
