#include "cartfs/games/fe/version.h"

#include "cartfs/image/gba.h"

/* Tilesets and palettes load through one pointer, and so do both kinds of animation. */
#define LOCATIONS(configs, graphics, animations, maps, changes, events, world_events)              \
    {                                                                                              \
        [CFS_FE_CONFIGS] = (configs), [CFS_FE_TILESETS] = (graphics),                              \
        [CFS_FE_PALETTES] = (graphics), [CFS_FE_TILE_ANIMATIONS] = (animations),                   \
        [CFS_FE_PALETTE_ANIMATIONS] = (animations), [CFS_FE_MAPS] = (maps),                        \
        [CFS_FE_CHANGES] = (changes), [CFS_FE_EVENTS] = (events),                                  \
        [CFS_FE_WORLD_EVENTS] = (world_events),                                                    \
    }

static const struct cfs_fe_version versions[] = {
    {
        .name = "FE8U",
        .region = "US",
        .code = "BE8E",
        .size = 16 << 20,
        .crc32 = 0xA47246AE,
        .chapter_locations = {0x3462C, 0xB5E68, 0xB5F98, 0xB61C0, 0xB6328, 0xB6500},
        .chapter_table = 0x8B0890,
        .chapter_count = 79,
        .entry_size = 148,
        .events_at = 0x74,
        .list_locations = LOCATIONS(0x19900, 0x19968, 0x30134, 0x34680, 0x346AC, 0x346DC, 0),
        .palette_reload_location = 0x1999C,
        .animation_restart_location = 0x30C78,
        .list = 0x8B363C,
        .slot_count = 236,
    },
    {
        .name = "FE8J",
        .region = "Japan",
        .code = "BE8J",
        .size = 16 << 20,
        .crc32 = 0x9D76826F,
        .chapter_locations = {0x34534, 0xBA9EC, 0xBAB1C, 0xBAD44, 0xBAEAC},
        .chapter_table = 0x904E1C,
        .chapter_count = 79,
        .entry_size = 148,
        .events_at = 0x74,
        .list_locations = LOCATIONS(0x195D8, 0x19640, 0x30084, 0x34588, 0x345B4, 0x345E4, 0),
        .palette_reload_location = 0x19674,
        .animation_restart_location = 0x30BC8,
        .list = 0x907BC8,
        .slot_count = 236,
    },
    {
        .name = "FE7U",
        .region = "US",
        .code = "AE7E",
        .size = 16 << 20,
        .crc32 = 0x2A524221,
        .chapter_locations = {0x31580},
        .chapter_table = 0xC9A200,
        .chapter_count = 67,
        .entry_size = 152,
        .events_at = 0x78,
        .list_locations = LOCATIONS(0x191C8, 0x19230, 0x2D364, 0x3159C, 0x315B8, 0x315D4, 0),
        .palette_reload_location = 0x19264,
        .animation_restart_location = 0x2DEA4,
        .list = 0xC9C9C8,
        .slot_count = 247,
    },
    {
        .name = "FE7J",
        .region = "Japan",
        .code = "AE7J",
        .size = 16 << 20,
        .crc32 = 0xF0C10E72,
        .chapter_locations = {0x31A6C},
        .chapter_table = 0xD62110,
        .chapter_count = 69,
        .entry_size = 148,
        .events_at = 0x74,
        .list_locations = LOCATIONS(0x195B0, 0x19618, 0x2D824, 0x31ABC, 0x31AE8, 0x31B18, 0),
        .palette_reload_location = 0x1964C,
        .animation_restart_location = 0x2E364,
        .list = 0xD648F4,
        .slot_count = 252,
    },
    {
        .name = "FE6",
        .region = "Japan",
        .code = "AFEJ",
        .size = 8 << 20,
        .crc32 = 0xD38763E1,
        .chapter_locations = {0x2BB20},
        .chapter_table = 0x6637A4,
        .chapter_count = 45,
        .entry_size = 68,
        .events_at = 0x3A,
        .multiplier_location = 0x2BB12,
        .list_locations = LOCATIONS(0x18A7C, 0x18AE4, 0x28344, 0x2BB70, 0x2BB9C, 0x2BBCC, 0x9310C),
        .palette_reload_location = 0x18B18,
        .animation_restart_location = 0x28E7C,
        .list = 0x664398,
        .slot_count = 229,
    },
};

size_t cfs_fe_list_locations(const struct cfs_fe_version *version,
                             struct cfs_fe_location locations[CFS_FE_LOCATION_LIMIT])
{
    size_t count = 0;
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        if (version->list_locations[list]) {
            locations[count++] = (struct cfs_fe_location){version->list_locations[list], list};
        }
    }
    locations[count++] =
        (struct cfs_fe_location){version->palette_reload_location, CFS_FE_PALETTES};
    locations[count++] =
        (struct cfs_fe_location){version->animation_restart_location, CFS_FE_PALETTE_ANIMATIONS};
    return count;
}

/* The last letter of a game code is its region. */
enum {
    GAME_LETTERS = 3,
};

/* The first release whose code begins with the same `letters` as the ROM's. */
static const struct cfs_fe_version *match(struct cfs_span rom, size_t letters)
{
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        struct cfs_span code = {(const uint8_t *)versions[i].code, letters};
        if (cfs_span_matches(rom, CFS_GBA_GAME_CODE, code)) {
            return &versions[i];
        }
    }
    return NULL;
}

bool cfs_fe_recognise(struct cfs_span rom)
{
    return match(rom, GAME_LETTERS) != NULL;
}

const struct cfs_fe_version *cfs_fe_version_of(struct cfs_span rom, GError **error)
{
    const struct cfs_fe_version *version = match(rom, CFS_GBA_GAME_CODE_SIZE);
    if (version) {
        return version;
    }
    char letters[CFS_GBA_GAME_CODE_SIZE + 1] = "";
    for (size_t i = 0; i < CFS_GBA_GAME_CODE_SIZE; i++) {
        letters[i] = (char)cfs_span_u8(rom, CFS_GBA_GAME_CODE + i);
    }
    g_autofree char *code = g_strescape(letters, NULL);
    const struct cfs_fe_version *sibling = match(rom, GAME_LETTERS);
    if (!sibling) {
        cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                      "the game code at 0x%x is \"%s\", which is no Fire Emblem; use a ROM of FE6, "
                      "FE7 or FE8",
                      CFS_GBA_GAME_CODE, code);
        return NULL;
    }
    char region = letters[GAME_LETTERS];
    bool european = region == 'P' || region == 'X' || region == 'Y';
    cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                  "this is %s release of %.3s (game code %s), which keeps its tables elsewhere; "
                  "use FE8U, FE8J, FE7U, FE7J or the Japanese FE6",
                  european ? "the European" : "an unknown", sibling->name, code);
    return NULL;
}
