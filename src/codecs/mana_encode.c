#include "cartfs/codecs/mana.h"
#include "cartfs/codecs/mana_commands.h"
#include "cartfs/codecs/parser.h"

enum {
    LARGEST_SIDE = 128,
    LONGEST_SHORT = 8,
    LONGEST = 128,
    FARTHEST_FILL = 4,
};

/* TILE is last because it alone needs no array of match lengths. */
enum command {
    FILL,
    ROW_ABOVE,
    TWO_ROWS_ABOVE,
    COPY,
    COUNT_UP,
    COUNT_DOWN,
    TILE,
};

struct grid {
    const uint8_t *tiles;
    size_t width;
    size_t count;
};

static bool check_plain(struct cfs_span plain, GError **error)
{
    size_t width = cfs_span_u8(plain, 0);
    size_t height = cfs_span_u8(plain, 1);
    if (MIN(width, height) == 0 || MAX(width, height) > LARGEST_SIDE) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "a piece cannot be %zux%zu; begin with a width and a height of 1 to %d",
                        width, height, LARGEST_SIDE);
    }
    if (plain.size != MANA_HEADER_SIZE + width * height) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "a %zux%zu piece takes %zu bytes, not %zu; make the size and tiles agree",
                        width, height, MANA_HEADER_SIZE + width * height, plain.size);
    }
    for (size_t at = MANA_HEADER_SIZE; at < plain.size; at++) {
        if (plain.data[at] >= MANA_FILL) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "tile 0x%02x at offset 0x%zx is in no tileset; use 0x00 to 0x%02x",
                            plain.data[at], at, MANA_FILL - 1);
        }
    }
    return true;
}

/* The game wraps to the row above only once: anything farther back lies outside the piece. */
static size_t farthest_back(struct grid grid, size_t at)
{
    return MIN(at, at % grid.width + grid.width);
}

/* The distance to an earlier copy of the tile at `at` that a fill command can repeat; 0 if none. */
static size_t fill_distance(struct grid grid, size_t at)
{
    size_t farthest = MIN(FARTHEST_FILL, farthest_back(grid, at));
    for (size_t distance = 1; distance <= farthest; distance++) {
        if (grid.tiles[at - distance] == grid.tiles[at]) {
            return distance;
        }
    }
    return 0;
}

/* For each cell, how many from there on are `step` more than the one `distance` before them. */
static void find_runs(struct grid grid, size_t distance, int step, uint16_t *reach)
{
    uint16_t length = 0;
    for (size_t at = grid.count; at-- > distance;) {
        length = grid.tiles[at] == grid.tiles[at - distance] + step ? length + 1 : 0;
        reach[at] = length;
    }
}

static void find_fills(struct grid grid, uint16_t *reach)
{
    uint16_t length = 0;
    for (size_t at = grid.count; at-- > 0;) {
        length = at + 1 < grid.count && grid.tiles[at + 1] == grid.tiles[at] ? length + 1 : 1;
        reach[at] = fill_distance(grid, at) ? length : 0;
    }
}

static void find_copies(struct grid grid, uint16_t *reach, uint8_t *distances)
{
    unsigned lengths[MANA_FARTHEST_COPY + 1] = {0};
    for (size_t at = grid.count; at-- > 0;) {
        size_t farthest = farthest_back(grid, at);
        unsigned best = 0; /* the length in the high bits, the distance in the low byte */
        for (unsigned distance = 1; distance <= MANA_FARTHEST_COPY; distance++) {
            unsigned same = distance <= farthest && grid.tiles[at - distance] == grid.tiles[at];
            lengths[distance] = (lengths[distance] + 1) * same;
            best = MAX(best, lengths[distance] << 8 | distance);
        }
        reach[at] = (uint16_t)(best >> 8);
        distances[at] = (uint8_t)best;
    }
}

static struct cfs_token *parse(struct grid grid, uint8_t *copy_distances)
{
    static const struct cfs_band tile[] = {{1, 1, 1}, {0}};
    static const struct cfs_band short_only[] = {{2, LONGEST_SHORT, 1}, {0}};
    static const struct cfs_band long_only[] = {{3, LONGEST, 2}, {0}};
    static const struct cfs_band both[] = {
        {2, LONGEST_SHORT, 1}, {LONGEST_SHORT + 1, LONGEST, 2}, {0}};

    g_autofree uint16_t *storage = g_new0(uint16_t, TILE * grid.count);
    uint16_t *reach[TILE];
    for (size_t i = 0; i < TILE; i++) {
        reach[i] = storage + i * grid.count;
    }
    find_fills(grid, reach[FILL]);
    find_runs(grid, grid.width, 0, reach[ROW_ABOVE]);
    find_runs(grid, 2 * grid.width, 0, reach[TWO_ROWS_ABOVE]);
    find_copies(grid, reach[COPY], copy_distances);
    find_runs(grid, 1, 1, reach[COUNT_UP]);
    find_runs(grid, 1, -1, reach[COUNT_DOWN]);

    const struct cfs_codec_command commands[] = {
        [FILL] = {.bands = short_only, .reach = reach[FILL]},
        [ROW_ABOVE] = {.bands = both, .reach = reach[ROW_ABOVE]},
        [TWO_ROWS_ABOVE] = {.bands = long_only, .reach = reach[TWO_ROWS_ABOVE]},
        [COPY] = {.bands = long_only, .reach = reach[COPY]},
        [COUNT_UP] = {.bands = both, .reach = reach[COUNT_UP]},
        [COUNT_DOWN] = {.bands = long_only, .reach = reach[COUNT_DOWN]},
        [TILE] = {.bands = tile},
    };
    return cfs_parse(commands, G_N_ELEMENTS(commands), grid.count, CFS_TIES_LONGEST);
}

/* A token's one or two bytes, as a big-endian number. It is above 0xff exactly if there are two. */
static size_t encode_token(struct grid grid, size_t at, struct cfs_token token,
                           size_t copy_distance)
{
    size_t count = token.length - 1U;
    bool is_short = token.length <= LONGEST_SHORT;
    switch ((enum command)token.command) {
    case FILL:
        return MANA_FILL | (fill_distance(grid, at) - 1) << 3 | count;
    case ROW_ABOVE:
        return (is_short ? MANA_ABOVE : MANA_ABOVE << 8) | count;
    case TWO_ROWS_ABOVE:
        return MANA_ABOVE << 8 | MANA_FLAG | count;
    case COPY:
        return MANA_COPY << 8 | (copy_distance - 1) << 7 | count;
    case COUNT_UP:
        return (is_short ? MANA_COUNT : MANA_COUNT << 8) | count;
    case COUNT_DOWN:
        return MANA_COUNT << 8 | MANA_FLAG | count;
    case TILE:
        break;
    }
    return grid.tiles[at];
}

GBytes *cfs_mana_encode(struct cfs_span plain, GError **error)
{
    if (!check_plain(plain, error)) {
        return NULL;
    }
    struct grid grid = {plain.data + MANA_HEADER_SIZE, plain.data[0],
                        plain.size - MANA_HEADER_SIZE};
    g_autofree uint8_t *copy_distances = g_malloc(grid.count);
    g_autofree struct cfs_token *tokens = parse(grid, copy_distances);

    GByteArray *out = g_byte_array_new();
    for (size_t side = 0; side < MANA_HEADER_SIZE; side++) {
        cfs_append_int(out, 1, CFS_BIG_ENDIAN, (plain.data[side] - 1U) << 1);
    }
    for (size_t at = 0; at < grid.count; at += tokens[at].length) {
        size_t bytes = encode_token(grid, at, tokens[at], copy_distances[at]);
        cfs_append_int(out, bytes > UINT8_MAX ? 2 : 1, CFS_BIG_ENDIAN, (uint32_t)bytes);
    }
    return g_byte_array_free_to_bytes(out);
}
