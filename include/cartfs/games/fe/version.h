/* The five releases, and where the code of each keeps the addresses of its tables. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* What a slot of the pointer list can hold. The code reads each through an address of its own, so
 * a hack may give each a list of its own. */
enum cfs_fe_list {
    CFS_FE_MAPS,
    CFS_FE_CONFIGS,
    CFS_FE_TILESETS,
    CFS_FE_CHANGES,
    CFS_FE_TILE_ANIMATIONS,
    CFS_FE_PALETTE_ANIMATIONS,
    CFS_FE_EVENTS,
    CFS_FE_WORLD_EVENTS,
    CFS_FE_PALETTES,
    CFS_FE_LIST_COUNT,
    CFS_FE_NO_LIST = CFS_FE_LIST_COUNT,
};

enum {
    CFS_FE_CHAPTER_LOCATIONS = 6,
    CFS_FE_LOCATION_LIMIT = CFS_FE_LIST_COUNT + 2,
};

/* A pointer location is the offset of a pointer in the game's code; 0 is none. */
struct cfs_fe_version {
    const char *name; /* as its community writes it */
    const char *region;
    const char *code; /* in the cartridge header */
    uint32_t size, crc32;

    uint32_t chapter_locations[CFS_FE_CHAPTER_LOCATIONS]; /* the map loader reads the first */
    uint32_t chapter_table, chapter_count, entry_size;
    uint32_t events_at;           /* of that index, within an entry */
    uint32_t multiplier_location; /* the instruction that a patch changes to lengthen entries */

    uint32_t list_locations[CFS_FE_LIST_COUNT];
    uint32_t palette_reload_location, animation_restart_location;
    uint32_t list, slot_count;
};

/* A pointer in the code to one of the lists. */
struct cfs_fe_location {
    uint32_t offset;
    enum cfs_fe_list list;
};

/* Gives all that the release has, and returns their number. Two kinds may share an offset. */
size_t cfs_fe_list_locations(const struct cfs_fe_version *version,
                             struct cfs_fe_location locations[CFS_FE_LOCATION_LIMIT]);

/* Whether the header names one of the three games, in any region. */
bool cfs_fe_recognise(struct cfs_span rom);

/* Fails with CFS_ERROR_UNSUPPORTED for another region or game. */
const struct cfs_fe_version *cfs_fe_version_of(struct cfs_span rom, GError **error);
