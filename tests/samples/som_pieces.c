/* The sample's pieces: countryside, packed by a greedy packer of its own. */
#include "samples/som.h"

enum {
    SIDE = 128,
    STAMP = 0xF8,
    STAMPED_TREES = 6,
    VILLAGE = 14,
};

struct piece {
    uint32_t id;
    int width, height;
    uint8_t tiles[SIDE * SIDE];
};

static uint8_t *cell(struct piece *piece, int x, int y)
{
    return &piece->tiles[CLAMP(y, 0, piece->height - 1) * piece->width +
                         CLAMP(x, 0, piece->width - 1)];
}

static int pick(const struct piece *piece, int x, int y, int count)
{
    return (int)(sample_som_hash(piece->id, x, y) % (uint32_t)count);
}

/* Smooth, from 0 to 255, with hills about 8 tiles wide. */
static int noise(const struct piece *piece, int x, int y)
{
    int sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int right = corner & 1;
        int down = corner >> 1;
        sum += pick(piece, x / 8 + right, y / 8 + down, 256) * (right ? x % 8 : 8 - x % 8) *
               (down ? y % 8 : 8 - y % 8);
    }
    return sum / 64;
}

static bool is_clear(struct piece *piece, int left, int top, int width, int height)
{
    bool clear =
        left >= 0 && top >= 0 && left + width <= piece->width && top + height <= piece->height;
    for (int i = 0; clear && i < width * height; i++) {
        clear = *cell(piece, left + i % width, top + i / width) == SAMPLE_SOM_GRASS;
    }
    return clear;
}

/* Puts consecutive tiles in a rectangle, if that is all grass. */
static bool build(struct piece *piece, int left, int top, int width, int height, int first)
{
    if (!is_clear(piece, left, top, width, height)) {
        return false;
    }
    for (int i = 0; i < width * height; i++) {
        *cell(piece, left + i % width, top + i / width) = (uint8_t)(first + i);
    }
    return true;
}

static void add_river(struct piece *piece)
{
    for (int y = 0; y < piece->height; y++) {
        int left = piece->width * 5 / 8 + noise(piece, 400, (y + 1) / 4 * 4) / 48 - 2;
        for (int x = left; x < MIN(left + 5, piece->width); x++) {
            *cell(piece, x, y) = SAMPLE_SOM_WATER;
        }
    }
}

/* A street from side to side, with houses and garden walls along it. */
static void add_street(struct piece *piece, int y)
{
    for (int i = 0; i < 2 * piece->width; i++) {
        uint8_t *tile = cell(piece, i / 2, y + i % 2);
        *tile = *tile == SAMPLE_SOM_WATER ? SAMPLE_SOM_BRIDGE : SAMPLE_SOM_ROAD;
    }
    for (int x = 2; x < piece->width; x += 6) {
        if (pick(piece, x, y, 4) > 0 && build(piece, x, y - 4, 4, 3, SAMPLE_SOM_HOUSE)) {
            *cell(piece, x + 1, y - 2) = SAMPLE_SOM_DOOR;
            *cell(piece, x + 1, y - 1) = SAMPLE_SOM_ROAD;
            for (int i = -1; i < 4; i++) {
                build(piece, x + i, y + 3, 1, 1, SAMPLE_SOM_WALL);
            }
        }
    }
}

static void add_plants(struct piece *piece)
{
    static const uint8_t scatter[] = {1, 1, 1, 2, 2, 3, SAMPLE_SOM_ROCK, SAMPLE_SOM_BUSH};
    for (int y = 0; y < piece->height; y += 2) {
        for (int x = 0; x < piece->width; x += 2) {
            bool border = x == 0 || y == 0 || x + 3 >= piece->width || y + 3 >= piece->height;
            int luck = pick(piece, x + 200, y, 32);
            if (border || noise(piece, x, y) > 160) {
                build(piece, x, y, 2, 2, SAMPLE_SOM_TREE);
            } else if (luck < 8) {
                build(piece, x + luck % 2, y + pick(piece, x, y, 2), 1, 1, scatter[luck]);
            }
        }
    }
}

static void add_edges(struct piece *piece)
{
    for (int y = 0; y < piece->height; y++) {
        for (int x = 0; x < piece->width; x++) {
            uint8_t ground = *cell(piece, x, y);
            for (int side = 0;
                 side < 4 && (ground == SAMPLE_SOM_ROAD || ground == SAMPLE_SOM_WATER); side++) {
                uint8_t next =
                    *cell(piece, x + (side == 3) - (side == 2), y + (side == 1) - (side == 0));
                if ((next & 0xF0) != ground && next != SAMPLE_SOM_BRIDGE) {
                    *cell(piece, x, y) |= (uint8_t)(1 << side);
                }
            }
        }
    }
}

static void draw(struct piece *piece)
{
    memset(piece->tiles, SAMPLE_SOM_GRASS, (size_t)piece->width * (size_t)piece->height);
    if (piece->id % 3 != 0) {
        add_river(piece);
    }
    for (int y = 0; y < piece->height; y++) {
        *cell(piece, piece->width / 12 * 6, y) = SAMPLE_SOM_ROAD;
    }
    for (int y = 8; y + 4 < piece->height; y += 16) {
        add_street(piece, y);
    }
    add_plants(piece);
    add_edges(piece);
}

struct command {
    int cells;
    int size;
    uint8_t bytes[2];
};

/* How many cells from `at` are the one `back` before them plus `step`. */
static int match(const struct piece *piece, int at, int back, int step, int limit)
{
    int count = 0;
    while (back <= at && count < limit && piece->tiles[at + count] != STAMP &&
           piece->tiles[at + count] == piece->tiles[at + count - back] + step) {
        count++;
    }
    return count;
}

static void consider(struct command *best, int cells, int size, int first, int second)
{
    if (cells - size > best->cells - best->size) {
        *best = (struct command){cells, size, {(uint8_t)first, (uint8_t)second}};
    }
}

/* The command that saves most over literals, but no more than `wanted`. */
static struct command choose(const struct piece *piece, int at, int wanted, bool rows)
{
    int left = piece->width * piece->height - at;
    int few = MIN(MIN(left, 8), wanted + 1);
    int many = MIN(MIN(left, 128), wanted + 2);
    struct command best = {1, 1, {piece->tiles[at]}};
    int count = match(piece, at, 1, 0, few);
    consider(&best, count, 1, 0xC0 + count - 1, 0);
    for (int back = 2; back <= 4 && few > 1; back++) {
        if (match(piece, at, back, 0, 1)) {
            count = 1 + match(piece, at + 1, 1, 0, few - 1);
            consider(&best, count, 1, 0xC0 + 8 * (back - 1) + count - 1, 0);
        }
    }
    count = match(piece, at, 1, 1, few);
    consider(&best, count, 1, 0xF0 + count - 1, 0);
    for (int back = 1; back <= 16; back++) {
        count = match(piece, at, back, 0, many);
        consider(&best, count, 2, 0xE8 + (back - 1) / 2, (back - 1) % 2 << 7 | (count - 1));
    }
    if (rows) {
        count = match(piece, at, piece->width, 0, few);
        consider(&best, count, 1, 0xE0 + count - 1, 0);
    }
    for (int up = rows ? 1 : 2; up <= 2; up++) {
        count = match(piece, at, up * piece->width, 0, many);
        consider(&best, count, 2, 0xE0, (up - 1) << 7 | (count - 1));
    }
    return best;
}

/* Packs no tighter than `least` bytes, and returns the length. */
static int pack(struct piece *piece, int least, uint8_t *out)
{
    bool outside = piece->id % SAMPLE_SOM_OUTSIDE_EVERY == 0;
    bool stamps = !outside && piece->id % SAMPLE_SOM_STAMPS_EVERY == 0;
    bool loose = !outside && !stamps && piece->id % SAMPLE_SOM_LOOSE_EVERY == 0;
    int cells = piece->width * piece->height;
    int size = 0;
    int at = 0;
    out[size++] = (uint8_t)((piece->width - 1) << 1 | stamps);
    out[size++] = (uint8_t)((piece->height - 1) << 1);
    if (stamps) {
        const uint8_t tree[] = {0x11, SAMPLE_SOM_TREE, 0xF2, 0xFF};
        memcpy(out + size, tree, sizeof tree);
        size += (int)sizeof tree;
        for (int i = cells / 2, queued = 0; i < cells && queued < STAMPED_TREES; i++) {
            if (piece->tiles[i] == SAMPLE_SOM_TREE) {
                piece->tiles[i] = STAMP;
                queued++;
            }
        }
    }
    if (outside) {
        out[size++] = 0xE1;
        piece->tiles[at++] = STAMP; /* so that nothing copies these two */
        piece->tiles[at++] = STAMP;
    }
    while (at < cells) {
        struct command command = choose(piece, at, size + cells - at - least, !loose);
        memcpy(out + size, command.bytes, (size_t)command.size);
        size += command.size;
        at += command.cells;
    }
    return size;
}

/* Makes a piece of about `budget` bytes, or of exactly that many. */
static int make_piece(uint32_t id, int budget, bool exact, uint8_t *out)
{
    struct piece piece;
    piece.id = id;
    int cells = budget * (exact ? 5 : 3) * (exact ? 100 : 40 + pick(&piece, -1, 0, 120)) / 100;
    piece.width = 16;
    while (piece.width * piece.width < cells) {
        piece.width += 2;
    }
    piece.height = MAX(cells / piece.width / 2 * 2, 6);
    if (id == VILLAGE) {
        piece.width = 56;
        piece.height = 36;
    }
    for (;; piece.height--) {
        g_assert(piece.height > 0);
        draw(&piece);
        int size = pack(&piece, exact ? budget : 0, out);
        if (!exact || size == budget) {
            return size;
        }
    }
}

/* Runs of ids whose bodies follow one another, as in the retail game. */
static const struct run {
    uint32_t first, last;
    uint32_t start, end;
    uint32_t spill; /* how far the last body runs into the next bank */
} runs[] = {
    {1, 162, 0xD0804, 0xE0249, 0x249}, {163, 517, 0xE0249, 0xF0132, 0x132},
    {518, 753, 0xF0132, 0xFFCFE, 0},   {768, 883, 0xC0C00, 0xC92F1, 0},
    {895, 902, 0xCF000, 0xCFBA2, 0},
};

bool sample_som_has_body(uint32_t id)
{
    if (id < 741) {
        return id % SAMPLE_SOM_ALIAS_EVERY != 0;
    }
    return id == 752 || id == 753 || (id >= 768 && id <= 883 && id != 800) ||
           (id >= 896 && id <= 902);
}

static void put_pointers(uint8_t *rom, uint32_t first, uint32_t last, uint32_t offset)
{
    for (uint32_t id = first; id <= last; id++) {
        sample_som_put(rom, 0xD0004 + 2 * id, 2, offset);
    }
}

static void put_run(uint8_t *rom, const struct run *run)
{
    uint32_t left = 0;
    for (uint32_t id = run->first; id <= run->last; id++) {
        left += sample_som_has_body(id);
    }
    uint32_t at = run->start;
    for (uint32_t id = run->first; id <= run->last; id++) {
        put_pointers(rom, id, id, at);
        if (sample_som_has_body(id)) {
            uint32_t room = run->end - at;
            int budget = (int)(left == 1 ? room : (room - run->spill) / left);
            uint8_t stream[SIDE * SIDE];
            int size = make_piece(id, budget, --left == 0, stream);
            g_assert(at + (uint32_t)size <= run->end);
            memcpy(rom + at, stream, (size_t)size);
            at += (uint32_t)size;
        }
    }
}

void sample_som_put_pieces(uint8_t *rom)
{
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        put_run(rom, &runs[i]);
    }
    sample_som_put(rom, 0xD0000, 2, 163);
    sample_som_put(rom, 0xD0002, 2, 518);
    sample_som_put(rom, 0xD0004, 2, 768);
    put_pointers(rom, 754, 767, 0xFFCFE);
    put_pointers(rom, 884, 886, 0xC92F1);
    put_pointers(rom, 903, 903, 0xCFBA2);
}
