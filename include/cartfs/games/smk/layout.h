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

    /* A tileset is a palette base (row * 16) for each of 256 tiles, then each tile's pixels: two a
     * byte, the left one in the low nibble. */
    CFS_SMK_TILES = 256,
    CFS_SMK_TILE_SIZE = 32,
    CFS_SMK_THEME_TILES = 192, /* the rest are the shared tileset's, unless that is patched out */

    CFS_SMK_BANK = 0x10000,
    CFS_SMK_STOCK_SIZE = 0x80000,
    CFS_SMK_LARGEST = 0x100000, /* Epic Edit keeps only four bits of a pointer's bank */
};

/* Tables that lie end to end around the table of maps, as offsets from it. */
enum {
    CFS_SMK_PROPERTY_STARTS = 0x10, /* before it */
    CFS_SMK_TILESET_TABLE = 0x48,
    CFS_SMK_PALETTE_TABLE = 0x60,
    CFS_SMK_OBJECT_TABLE = 0x78,
    CFS_SMK_BACKGROUND_TABLE = 0x90,
    CFS_SMK_LAYOUT_TABLE = 0xA8,
    CFS_SMK_CUP_ORDER = 0xC0,
    CFS_SMK_TRACK_THEMES = 0xD4,
};

/* What Epic Edit's patches keep past the stock image. */
enum {
    CFS_SMK_MOVED_BATTLE_STARTS = 0x80000,
    CFS_SMK_MOVED_ZONES = 0x80219,
    CFS_SMK_MOVED_PROPERTIES = 0x85F2A,
    CFS_SMK_PATCHES_END = 0x86732,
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
    uint32_t maps; /* the table */
    bool patched[CFS_SMK_PATCH_COUNT];
    bool foreign[CFS_SMK_PATCH_COUNT]; /* that code is neither stock nor Epic Edit's */
    bool make_loader;                  /* the editor MAKE has replaced the track loader */
};

static inline const struct cfs_smk_rom *cfs_smk_rom_of(const cfs_catalog *catalog)
{
    return catalog->detail;
}

void cfs_smk_detect_patches(struct cfs_smk_rom *rom, struct cfs_span bytes);
bool cfs_smk_has_patch(const struct cfs_smk_rom *rom);

/* Whether MAKE keeps this track's map and AI, leaving the stock tables stale. */
bool cfs_smk_is_make_track(const struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t track);
extern const char cfs_smk_make_refusal[];

/* The offset that the long pointer at `at` leads to; past the image if that is not ROM. */
uint32_t cfs_smk_follow(struct cfs_span bytes, uint32_t at);

/* The same for a pointer that code loads in two pieces. */
uint32_t cfs_smk_follow_operands(struct cfs_span bytes, uint32_t address_at, uint32_t bank_at);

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
