/* The game unpacks a piece straight into a map layer, so a copy's source is a position in that
 * layer and may lie outside the piece. This decoder draws on a canvas in the same way. */
#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/mana.h"
#include "cartfs/codecs/mana_commands.h"
#include "cartfs/codecs/stream.h"

#define NAME "mana"

enum {
    MAX_STAMPS = 8,
    LARGEST_STAMP_SIDE = 16,
    LAST_STAMP_START = 255, /* the game keeps each stamp's offset in a byte */
    TABLE_END = 0xff,
    TOP_MARGIN = 2,
    KNOWN = 0x100, /* set in a cell whose tile does not depend on the layer's old content */
};

/* The rectangle of a piece or a stamp. The canvas has margins around it for the reads and writes
 * that go outside. */
struct area {
    uint16_t *corner;
    ptrdiff_t stride;
    ptrdiff_t width;
    ptrdiff_t height;
};

struct pen {
    struct area area;
    uint16_t *row;
    ptrdiff_t x;
};

struct placement {
    ptrdiff_t x;
    ptrdiff_t y;
    size_t stamp;
};

struct stamps {
    size_t entries[MAX_STAMPS]; /* the offset of each one's size byte */
    size_t count;
    GArray *placements;
};

/* The cell `distance` before the pen. Like the game, this wraps to the row above only once, so in a
 * narrow area the cell may lie outside. */
static inline uint16_t pen_back(const struct pen *pen, ptrdiff_t distance)
{
    ptrdiff_t x = pen->x - distance;
    return pen->row[x >= 0 ? x : x + pen->area.width - pen->area.stride];
}

static inline void pen_put(struct pen *pen, unsigned cell)
{
    pen->row[pen->x++] = (uint16_t)cell;
    if (pen->x == pen->area.width) {
        pen->x = 0;
        pen->row += pen->area.stride;
    }
}

/* Runs a fill, copy or count command for at most `room` cells, and returns how many it drew. */
static inline size_t run_command(struct pen *pen, uint8_t command, struct cfs_cursor *in,
                                 size_t room)
{
    size_t count = (command & 7U) + 1;
    bool flag = false;
    if (command == MANA_ABOVE || (command >= MANA_COPY && command <= MANA_COUNT)) {
        uint8_t operand = cfs_cursor_u8(in);
        flag = operand >= MANA_FLAG;
        count = operand % MANA_FLAG + 1U;
    }
    count = MIN(count, room);

    if (command < MANA_ABOVE) {
        uint16_t cell = pen_back(pen, (command >> 3 & 3) + 1);
        for (size_t i = 0; i < count; i++) {
            pen_put(pen, cell);
        }
    } else if (command < MANA_COPY) {
        for (size_t i = 0; i < count; i++) {
            pen_put(pen, pen->row[pen->x - (flag + 1) * pen->area.stride]);
        }
    } else if (command < MANA_COUNT) {
        for (size_t i = 0; i < count; i++) {
            pen_put(pen, pen_back(pen, 2 * (command & 7) + flag + 1));
        }
    } else {
        uint16_t cell = pen_back(pen, 1);
        for (size_t i = 1; i <= count; i++) {
            pen_put(pen, (cell & KNOWN) | (uint8_t)(flag ? cell - i : cell + i));
        }
    }
    return count;
}

/* Fills an area from a stream, queueing its placements. `stamps` is NULL within a stamp. */
static bool draw(struct area area, struct cfs_cursor *in, struct stamps *stamps, GError **error)
{
    struct pen pen = {area, area.corner, 0};
    for (size_t room = (size_t)(area.width * area.height); room > 0 && !in->overrun;) {
        uint8_t command = cfs_cursor_u8(in);
        size_t stamp = command & 7U;
        if (command < MANA_FILL) {
            pen_put(&pen, KNOWN | command);
            room--;
        } else if (command < MANA_STAMP) {
            room -= run_command(&pen, command, in, room);
        } else if (stamps && stamp < stamps->count) {
            struct placement placement = {pen.x, (pen.row - area.corner) / area.stride, stamp};
            g_array_append_val(stamps->placements, placement);
            pen_put(&pen, pen.row[pen.x]);
            room--;
        } else {
            return cfs_stream_damaged(error, NAME, in->at - 1,
                                      stamps ? "places a stamp that it does not define"
                                             : "has a stamp that is not full");
        }
    }
    return !in->overrun || cfs_stream_cut_short(error, NAME, in->span);
}

/* An entry ends at the first byte from MANA_STAMP up, even if that is an operand. */
static bool read_stamp_table(struct cfs_cursor *in, struct stamps *stamps, GError **error)
{
    for (uint8_t last = 0; last != TABLE_END;) {
        if (stamps->count == MAX_STAMPS || in->at + 1 > LAST_STAMP_START) {
            return cfs_stream_damaged(error, NAME, in->at, "has too long a stamp table");
        }
        stamps->entries[stamps->count++] = in->at;
        cfs_cursor_u8(in);
        do {
            last = cfs_cursor_u8(in);
        } while (last < MANA_STAMP && !in->overrun);
        if (in->overrun) {
            return cfs_stream_cut_short(error, NAME, in->span);
        }
    }
    return true;
}

static bool draw_stamps(struct area piece, struct cfs_span stream, const struct stamps *stamps,
                        struct cfs_mana_traits *traits, GError **error)
{
    for (guint i = 0; i < stamps->placements->len; i++) {
        struct placement place = g_array_index(stamps->placements, struct placement, i);
        struct cfs_cursor in = {.span = stream, .at = stamps->entries[place.stamp]};
        uint8_t size = cfs_cursor_u8(&in);
        struct area stamp = {piece.corner + place.y * piece.stride + place.x, piece.stride,
                             (size & 0xf) + 1, (size >> 4) + 1};
        if (!draw(stamp, &in, NULL, error)) {
            return false;
        }
        traits->uses_stamps = true;
        traits->writes_outside |=
            place.x + stamp.width > piece.width || place.y + stamp.height > piece.height;
    }
    return true;
}

static GBytes *plain_form(struct area piece, struct cfs_mana_traits *traits)
{
    size_t size = MANA_HEADER_SIZE + (size_t)(piece.width * piece.height);
    uint8_t *plain = g_malloc(size);
    uint8_t *out = plain;
    *out++ = (uint8_t)piece.width;
    *out++ = (uint8_t)piece.height;
    unsigned all = KNOWN;
    for (ptrdiff_t y = 0; y < piece.height; y++) {
        for (ptrdiff_t x = 0; x < piece.width; x++) {
            uint16_t cell = piece.corner[y * piece.stride + x];
            all &= cell;
            *out++ = (uint8_t)cell;
        }
    }
    traits->reads_outside = !all;
    return g_bytes_new_take(plain, size);
}

GBytes *cfs_mana_decode(struct cfs_span in, size_t *used, struct cfs_mana_traits *traits,
                        GError **error)
{
    /* Each header byte is a side - 1, above a bit that announces a stamp table. */
    struct cfs_cursor cursor = {.span = in};
    uint8_t across = cfs_cursor_u8(&cursor);
    uint8_t down = cfs_cursor_u8(&cursor);
    g_autoptr(GArray) placements = g_array_new(false, false, sizeof(struct placement));
    struct stamps stamps = {.placements = placements};
    if ((across | down) & 1 && !read_stamp_table(&cursor, &stamps, error)) {
        return NULL;
    }

    struct area piece = {.width = across / 2 + 1, .height = down / 2 + 1};
    piece.stride = MANA_FARTHEST_COPY + piece.width + LARGEST_STAMP_SIDE;
    ptrdiff_t rows = TOP_MARGIN + piece.height + LARGEST_STAMP_SIDE;
    g_autofree uint16_t *canvas = g_new0(uint16_t, (size_t)(rows * piece.stride));
    piece.corner = canvas + TOP_MARGIN * piece.stride + MANA_FARTHEST_COPY;

    struct cfs_mana_traits found = {0};
    if (!draw(piece, &cursor, &stamps, error) ||
        !draw_stamps(piece, cfs_span_slice(in, 0, cursor.at), &stamps, &found, error)) {
        return NULL;
    }
    GBytes *plain = plain_form(piece, &found);
    if (traits) {
        *traits = found;
    }
    *used = cursor.at;
    return plain;
}

static GBytes *decode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span in,
                      size_t limit, size_t *used, GError **error)
{
    size_t length = 0;
    g_autoptr(GBytes) plain = cfs_mana_decode(in, &length, NULL, error);
    if (!plain) {
        return NULL;
    }
    if (g_bytes_get_size(plain) > limit) {
        cfs_stream_past_limit(error, NAME, limit);
        return NULL;
    }
    *used = length;
    return g_steal_pointer(&plain);
}

static GBytes *encode(const struct cfs_codec_options *options G_GNUC_UNUSED, struct cfs_span plain,
                      GError **error)
{
    return cfs_mana_encode(plain, error);
}

const struct cfs_codec cfs_codec_mana = {.name = NAME, .decode = decode, .encode = encode};
