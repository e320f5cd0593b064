/* Where Super Mario Kart keeps things, and which editors' changes to its code an image has. */
#pragma once

#include "cartfs/catalog/table.h"

enum {
    CFS_SMK_TRACKS = 24,
    CFS_SMK_RACES = 20, /* the ids after these are battle courses */
    CFS_SMK_BATTLES = CFS_SMK_TRACKS - CFS_SMK_RACES,
    CFS_SMK_THEMES = 8,

    CFS_SMK_MAP_SIDE = 128, /* in tiles of 8 x 8 pixels */
    CFS_SMK_MAP_SIZE = CFS_SMK_MAP_SIDE * CFS_SMK_MAP_SIDE,
    CFS_SMK_PIXELS = CFS_SMK_MAP_SIDE * 8,
    CFS_SMK_CELLS = CFS_SMK_MAP_SIDE / 2, /* AI areas and lap lines count in 2 x 2 tiles */
    CFS_SMK_CELL_PIXELS = CFS_SMK_PIXELS / CFS_SMK_CELLS,

    /* A tileset is a palette base (row * 16) for each of 256 tiles, then each tile's pixels: two a
     * byte, the left one in the low nibble. */
    CFS_SMK_TILES = 256,
    CFS_SMK_TILE_SIZE = 32,
    CFS_SMK_THEME_TILES = 192, /* the rest are the shared tileset's, unless that is patched out */

    CFS_SMK_BANK = 0x10000,
    CFS_SMK_STOCK_SIZE = 0x80000,
    CFS_SMK_LARGEST = 0x100000, /* Epic Edit keeps only four bits of a pointer's bank */
};

/* The tables whose place the game's code states. */
enum cfs_smk_table {
    CFS_SMK_TABLE_MAPS,
    CFS_SMK_TABLE_TILESETS,
    CFS_SMK_TABLE_PALETTES,
    CFS_SMK_TABLE_OBJECT_GRAPHICS,
    CFS_SMK_TABLE_BACKGROUNDS,
    CFS_SMK_TABLE_LAYOUTS,
    CFS_SMK_TABLE_CUP_ORDER,
    CFS_SMK_TABLE_TRACK_THEMES,
    CFS_SMK_TABLE_PROPERTY_STARTS,
    CFS_SMK_TABLE_PROPERTIES, /* the stock stream, or Epic Edit's plain table */
    CFS_SMK_TABLE_AI_AREAS,
    CFS_SMK_TABLE_AI_TARGETS,
    CFS_SMK_TABLE_START_SCRIPTS,
    CFS_SMK_TABLE_BATTLE_STARTS, /* the stock scripts, or Epic Edit's records */
    CFS_SMK_TABLE_LAP_LINES,
    CFS_SMK_TABLE_OBJECTS,
    CFS_SMK_TABLE_ZONES, /* the stock lists of pointers by object type, or Epic Edit's records */
    CFS_SMK_TABLE_OVERLAYS,
    CFS_SMK_TABLE_PATTERNS,
    CFS_SMK_TABLE_PATTERN_SIZES,
    CFS_SMK_TABLE_BATTLE_ORDER,
    CFS_SMK_TABLE_COUNT,
};

struct cfs_smk_location {
    uint32_t offset;
    const char *read_only; /* why the game may not read the table there; NULL if it does */
};

/* MAKE's tables of long pointers by track. The maps' entries are four bytes apart. */
enum {
    CFS_SMK_MAKE_AREAS = 0x80080,
    CFS_SMK_MAKE_TARGETS = 0x80100,
    CFS_SMK_MAKE_MAPS = 0x80180,
    CFS_SMK_MAKE_END = CFS_SMK_MAKE_MAPS + 4 * CFS_SMK_TRACKS,
};

#define CFS_SMK_LONG_POINTER                                                                       \
    {                                                                                              \
        .width = 3, .mapping = CFS_MAPPING_HIROM                                                   \
    }

/* Offsets that differ between the releases. */
struct cfs_smk_region {
    const char *name;
    uint32_t clean_crc;
    uint32_t map_operand;    /* a long pointer, in code, to the table of maps */
    uint32_t tileset_loader; /* code */
    uint32_t start_data;
    uint32_t ai_loader; /* code */
    uint32_t ai_pointers;
    uint32_t patterns;
    uint32_t palette_hook; /* code from which Epic Edit jumps to its object palettes */
    uint32_t battle_order;
    uint32_t first_battle;   /* in code: the course that the menu opens on */
    uint32_t ghost_operands; /* in code: Ghost Valley's background tiles, which are animated */
    struct cfs_extent title_music; /* empty where it is not known */
};

/* By the header's region byte. */
enum {
    CFS_SMK_JAPAN,
    CFS_SMK_US,
    CFS_SMK_EUROPE,
    CFS_SMK_REGIONS
};
extern const struct cfs_smk_region cfs_smk_regions[CFS_SMK_REGIONS];

/* Epic Edit's changes to the code. Its versions differ, so an image may have any of them. */
enum cfs_smk_patch {
    CFS_SMK_PATCH_TILESETS,
    CFS_SMK_PATCH_PROPERTIES,
    CFS_SMK_PATCH_BATTLE_STARTS,
    CFS_SMK_PATCH_ZONES,
    CFS_SMK_PATCH_COUNT,
};

extern const char *const cfs_smk_patch_names[CFS_SMK_PATCH_COUNT];

/* A catalog's `detail`. */
struct cfs_smk_rom {
    const struct cfs_smk_region *region;
    struct cfs_smk_location tables[CFS_SMK_TABLE_COUNT];
    bool is_code_known; /* if not, the tables are taken to lie where the stock game has them */
    bool patched[CFS_SMK_PATCH_COUNT];
    bool has_foreign_tilesets; /* the tileset loader is neither stock nor Epic Edit's */
    bool make_loader;          /* the editor MAKE has replaced the track loader */
};

static inline const struct cfs_smk_rom *cfs_smk_rom_of(const cfs_catalog *catalog)
{
    return catalog->detail;
}

static inline bool cfs_smk_is_us(const struct cfs_smk_rom *rom)
{
    return rom->region == &cfs_smk_regions[CFS_SMK_US];
}

/* Whether MAKE keeps this track's map and AI, leaving the stock tables stale. */
bool cfs_smk_is_make_track(const struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t track);
extern const char cfs_smk_make_refusal[];

/* The offset that the long pointer at `at` leads to; past the image if that is not ROM. */
uint32_t cfs_smk_follow(struct cfs_span bytes, uint32_t at);

/* The same for a pointer that code loads in two pieces. */
uint32_t cfs_smk_follow_operands(struct cfs_span bytes, uint32_t address_at, uint32_t bank_at);

/* The same for a 16-bit pointer, which leads into the upper half of the bank that it lies in. */
uint32_t cfs_smk_follow_near(struct cfs_span bytes, uint32_t at);

extern const char *const cfs_smk_track_slugs[CFS_SMK_TRACKS];
extern const char *const cfs_smk_theme_slugs[CFS_SMK_THEMES];

#define CFS_SMK_TRACK_FILE(name)                                                                   \
    {                                                                                              \
        .folder = "tracks", .leaf = (name), .digits = 2, .slugs = cfs_smk_track_slugs,             \
        .slug_count = CFS_SMK_TRACKS                                                               \
    }
#define CFS_SMK_THEME_FILE(name)                                                                   \
    {                                                                                              \
        .folder = "themes", .leaf = (name), .digits = 1, .slugs = cfs_smk_theme_slugs,             \
        .slug_count = CFS_SMK_THEMES                                                               \
    }

/* tracks/NN-SLUG/LEAF.bin, or themes/N-SLUG/LEAF.bin; NULL if there is none. */
const struct cfs_asset *cfs_smk_track_asset(const cfs_catalog *catalog, uint32_t track,
                                            const char *leaf);
const struct cfs_asset *cfs_smk_theme_asset(const cfs_catalog *catalog, uint32_t theme,
                                            const char *leaf);

static inline size_t cfs_smk_tile_count(struct cfs_span tileset)
{
    return cfs_span_from(tileset, CFS_SMK_TILES).size / CFS_SMK_TILE_SIZE;
}
