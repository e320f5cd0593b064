/* The sample's tiles, drawn by rule, and its maps, laid out from plans. */
#include "samples/fe.h"

enum colour {
    GRASS = 1,
    GRASS_LIGHT,
    GRASS_DARK,
    LEAF,
    SHADOW,
    EARTH,
    EARTH_DARK,
    WATER,
    WATER_LIGHT,
    STONE_LIGHT,
    STONE,
    STONE_DARK,
    ROOF,
    WOOD,
    GOLD,
};

static const uint32_t colours[16] = {
    0x000000, 0x98C060, 0xB0D078, 0x70A050, 0x407848, 0x283838, 0xE0D098, 0xB8A070,
    0x5088C8, 0x98C8E8, 0xE0E0D0, 0xA8A8A8, 0x707080, 0xC05040, 0x906038, 0xF0C848,
};

/* The sides on which a road, a river or a wall goes on. */
enum {
    NORTH = 1,
    EAST = 2,
    SOUTH = 4,
    WEST = 8,
    SIDE_SETS = 16,
};

static unsigned speckle(int x, int y, unsigned one_in)
{
    unsigned hash = (unsigned)(x * 73 + y * 151 + 19) * 2654435761u;
    return (hash ^ hash >> 15) * 40503u / 4096 % one_in;
}

static int grass(int x, int y, int variant)
{
    unsigned roll = speckle(x + 16 * variant, y, 16);
    return roll == 0 ? GRASS_DARK : roll < 3 ? GRASS_LIGHT : GRASS;
}

/* How far a pixel is from the sides on which its strip ends, with rounded corners. */
static int depth(int x, int y, int sides)
{
    int across = MIN(sides & WEST ? 16 : x, sides & EAST ? 16 : 15 - x);
    int down = MIN(sides & NORTH ? 16 : y, sides & SOUTH ? 16 : 15 - y);
    return MIN(MIN(across, down), across + down - 4);
}

static int road(int x, int y, int sides)
{
    int inside = depth(x, y, sides) - (speckle(x, y, 3) == 0);
    return inside < 1 ? grass(x, y, 0) : inside == 1 || speckle(x, y, 19) == 0 ? EARTH_DARK : EARTH;
}

static int river(int x, int y, int sides)
{
    int inside = depth(x, y, sides);
    bool ripple = y % 4 == 1 && (x + y * 5 / 4) % 8 < 3;
    return inside < 1              ? GRASS_DARK
           : inside == 1           ? EARTH_DARK
           : inside == 2 || ripple ? WATER_LIGHT
                                   : WATER;
}

static int paving(int x, int y, int variant G_GNUC_UNUSED)
{
    return x % 8 == 0 || y % 8 == 0 ? EARTH_DARK : (x / 8 + y / 8) % 2 ? EARTH : STONE_LIGHT;
}

static int wall(int x, int y, int sides)
{
    if (!(sides & SOUTH) && y >= 7) {
        return y % 3 == 0 || (x + y / 3 * 3) % 6 == 0 ? SHADOW : STONE_DARK;
    }
    int inside = depth(x, y, sides | SOUTH);
    return inside <= 0 ? SHADOW : inside == 1 || (!(sides & SOUTH) && y == 6) ? STONE_LIGHT : STONE;
}

static int bridge(int x, int y, int variant G_GNUC_UNUSED)
{
    if (y < 2 || y > 13) {
        return y == 14 ? SHADOW : river(x, y, NORTH | SOUTH);
    }
    return y < 4 || y > 11 || x % 3 == 0 ? WOOD : EARTH_DARK;
}

static int forest(int x, int y, int variant)
{
    static const int tops[][2] = {{7, 6}, {3, 1}, {12, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        int across = x - tops[i][0];
        int down = y - tops[i][1];
        int reach = (down + 1) / 2 - (down == 5);
        if (down >= 0 && down < 8 && ABS(across) <= reach) {
            return across == reach || down == 7 ? SHADOW
                   : across < 0 && down % 3     ? GRASS_DARK
                                                : LEAF;
        }
        if (across == 0 && (down == 8 || down == 9)) {
            return WOOD;
        }
    }
    return grass(x, y, variant);
}

static int peak(int x, int y, int variant)
{
    int reach = y * 5 / 8;
    int across = x - 7;
    if (ABS(across) > reach || y + (int)speckle(x, 0, 2) > 15) {
        return grass(x, y, variant);
    }
    bool lit = across + y / 2 % 2 < 1;
    return across == reach ? SHADOW : y < 5 ? (lit ? STONE_LIGHT : STONE) : lit ? EARTH_DARK : WOOD;
}

static int house(int x, int y, int variant)
{
    if (y >= 2 && y < 8 && ABS(2 * x - 15) < 5 + 2 * MIN(y - 1, 5)) {
        return y == 7 ? SHADOW : y % 2 && x % 2 ? WOOD : ROOF;
    }
    if (y < 8 || y > 14 || x < 2 || x > 13) {
        return grass(x, y, variant);
    }
    bool window = (y == 9 || y == 10) && (x == 4 || x == 11);
    return y == 14 ? SHADOW : window ? WATER : y > 9 && (x == 7 || x == 8) ? WOOD : STONE_LIGHT;
}

static int fort(int x, int y, int variant)
{
    if (x < 1 || x > 14 || y < 2 || y > 14 || (y < 4 && x % 4 == 0)) {
        return grass(x, y, variant);
    }
    bool gate = ABS(2 * x - 15) < MIN(2 * (y - 8), 5);
    return gate || y == 14 || x == 14 ? SHADOW
           : y < 6                    ? STONE_LIGHT
           : y % 3 == 0               ? STONE_DARK
                                      : STONE;
}

static int pillar(int x, int y, int variant)
{
    int half = y < 3 || y > 12 ? 9 : 5;
    if (y == 0 || ABS(2 * x - 15) > half) {
        return paving(x, y, variant);
    }
    return y == 15 || y == 3 ? SHADOW : x < 7 ? STONE_LIGHT : x < 9 ? STONE : STONE_DARK;
}

static int door(int x, int y, int variant G_GNUC_UNUSED)
{
    return y < 3                             ? STONE
           : x % 15 == 0 || x == 8 || y == 3 ? SHADOW
           : y % 5 == 2 && x % 3 == 0        ? GOLD
                                             : WOOD;
}

static int chest(int x, int y, int open)
{
    if (x < 2 || x > 13 || y < 4 || y > 13) {
        return paving(x, y, 0);
    }
    bool rim = x == 2 || x == 13 || y == 4 || y == 13;
    return rim || (open && y < 8) ? SHADOW : y == 8 || x == 4 || x == 11 ? GOLD : WOOD;
}

static int carpet(int x, int y, int throne)
{
    if (throne && x > 3 && x < 12 && y > 0 && y < 13) {
        return y == 12 || y == 8 ? SHADOW : x > 5 && x < 10 && y > 2 ? WATER : GOLD;
    }
    return x < 1 || x > 14 ? paving(x, y, 0) : x == 2 || x == 13 ? GOLD : ROOF;
}

/* Each takes `count` metatiles, in this order. */
static const struct feature {
    char letter;
    uint8_t terrain;
    int first_variant, count;
    int (*draw)(int x, int y, int variant);
    const char *joins; /* the letters that a strip runs on into */
} features[] = {
    {'.', 0x01, 0, 3, grass, NULL},         {'=', 0x02, 0, SIDE_SETS, road, "=bD!"},
    {'~', 0x10, 0, SIDE_SETS, river, "~b"}, {'#', 0x1A, 0, SIDE_SETS, wall, "#D"},
    {'b', 0x13, 0, 1, bridge, NULL},        {'f', 0x0C, 0, 1, forest, NULL},
    {'^', 0x12, 0, 1, peak, NULL},          {'h', 0x05, 0, 1, house, NULL},
    {'F', 0x0A, 0, 1, fort, NULL},          {'_', 0x17, 0, 1, paving, NULL},
    {'I', 0x1D, 0, 1, pillar, NULL},        {'D', 0x1E, 0, 1, door, NULL},
    {'C', 0x21, 0, 1, chest, NULL},         {'c', 0x20, 1, 1, chest, NULL},
    {'!', 0x17, 0, 1, carpet, NULL},        {'T', 0x1F, 1, 1, carpet, NULL},
};

static const struct feature *const features_end = features + G_N_ELEMENTS(features);

/* Metatile 0 stays blank, since a map change cannot place it. Metatile m has tiles 4m to 4m + 3. */
void fe_draw_tiles(GByteArray *out)
{
    cfs_append_fill(out, 0, 4 * 32);
    for (const struct feature *feature = features; feature < features_end; feature++) {
        for (int i = 0; i < feature->count * 256; i += 2) {
            int variant = feature->first_variant + i / 256;
            int x = i / 64 % 2 * 8 + i % 8;
            int y = i / 128 % 2 * 8 + i / 8 % 8;
            cfs_append_fill(
                out,
                (uint8_t)(feature->draw(x, y, variant) | feature->draw(x + 1, y, variant) << 4), 1);
        }
    }
}

void fe_draw_config(GByteArray *out, uint32_t first_tile)
{
    uint8_t config[0x2400] = {0};
    uint32_t metatile = 1;
    for (const struct feature *feature = features; feature < features_end; feature++) {
        for (int i = 0; i < feature->count; i++, metatile++) {
            for (uint32_t tile = 4 * metatile; tile < 4 * metatile + 4; tile++) {
                cfs_put_int(&config[2 * tile], 2, CFS_LITTLE_ENDIAN, first_tile + tile);
            }
            config[0x2000 + metatile] = feature->terrain;
        }
    }
    cfs_append(out, CFS_SPAN(config));
}

/* Each row is a little darker than the last, and the five fogged ones are washed out. */
void fe_draw_palette(GByteArray *out, bool dusk)
{
    for (uint32_t i = 0; i < 160; i++) {
        uint32_t colour = 0;
        for (uint32_t channel = 0; channel < 3; channel++) {
            uint32_t level =
                (colours[i % 16] >> (16 - 8 * channel) & 0xFF) * (16 - i / 16 % 5) / 16;
            level = dusk && channel > 0 ? level * 7 / 8 : level;
            colour |= (i < 80 ? level : level / 2 + 100) / 8 << 5 * channel;
        }
        cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, colour);
    }
}

static const struct feature *feature_of(char letter, uint16_t *cell)
{
    const struct feature *feature = features;
    for (*cell = 4; feature->letter != letter; feature++) {
        *cell += (uint16_t)(4 * feature->count);
    }
    return feature;
}

uint16_t fe_cell(char letter)
{
    uint16_t cell = 0;
    feature_of(letter, &cell);
    return cell;
}

/* A strip that reaches the edge of the map runs off it. */
static int sides_at(const char *const *plan, int x, int y, const char *joins)
{
    return (y == 0 || strchr(joins, plan[y - 1][x]) ? NORTH : 0) |
           (!plan[y][x + 1] || strchr(joins, plan[y][x + 1]) ? EAST : 0) |
           (!plan[y + 1] || strchr(joins, plan[y + 1][x]) ? SOUTH : 0) |
           (x == 0 || strchr(joins, plan[y][x - 1]) ? WEST : 0);
}

void fe_draw_map(GByteArray *out, const char *const *plan)
{
    cfs_append_fill(out, (uint8_t)strlen(plan[0]), 1);
    cfs_append_fill(out, (uint8_t)g_strv_length((char **)plan), 1);
    for (int y = 0; plan[y]; y++) {
        for (int x = 0; plan[y][x]; x++) {
            uint16_t cell = 0;
            const struct feature *feature = feature_of(plan[y][x], &cell);
            uint32_t variant = feature->joins ? (uint32_t)sides_at(plan, x, y, feature->joins)
                                              : speckle(x, y, (unsigned)feature->count);
            cfs_append_int(out, 2, CFS_LITTLE_ENDIAN, cell + 4 * variant);
        }
    }
}
