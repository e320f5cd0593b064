#include "cartfs/games/smk/layout.h"

const struct cfs_smk_region cfs_smk_regions[CFS_SMK_REGIONS] = {
    {
        .name = "Japan",
        .clean_crc = 0xC8002453,
        .map_operand = 0x1E74D,
        .tileset_loader = 0x1E695,
        .start_data = 0x18B5F,
        .ai_loader = 0x1FBBE,
        .ai_pointers = 0x1FF8C,
        .patterns = 0x4F0B5,
        .palette_hook = 0x19E8E,
        .battle_order = 0x1C022,
        .first_battle = 0x1BF0A,
        .ghost_operands = 0x3F04B,
    },
    {
        .name = "US",
        .clean_crc = 0xCD80DB86,
        .map_operand = 0x1E749,
        .tileset_loader = 0x1E691,
        .start_data = 0x18B4B,
        .ai_loader = 0x1FBCD,
        .ai_pointers = 0x1FF9B,
        .patterns = 0x4F23D,
        .palette_hook = 0x19E2B,
        .battle_order = 0x1C15C,
        .first_battle = 0x1C04C,
        .ghost_operands = 0x3F058,
        .title_music = {0x49801, 0x418},
    },
    {
        .name = "Europe",
        .clean_crc = 0x56410E5E,
        .map_operand = 0x1E738,
        .tileset_loader = 0x1E680,
        .start_data = 0x18B64,
        .ai_loader = 0x1FB97,
        .ai_pointers = 0x1FF6D,
        .patterns = 0x4F159,
        .palette_hook = 0x19E68,
        .battle_order = 0x1BFF8,
        .first_battle = 0x1BEE8,
        .ghost_operands = 0x3F058,
    },
};

const char *const cfs_smk_patch_names[CFS_SMK_PATCH_COUNT] = {
    [CFS_SMK_PATCH_TILESETS] = "256-tile tilesets",
    [CFS_SMK_PATCH_PROPERTIES] = "tile properties moved",
    [CFS_SMK_PATCH_BATTLE_STARTS] = "battle starts moved",
    [CFS_SMK_PATCH_ZONES] = "object zones moved",
};

const char cfs_smk_make_refusal[] = "the editor MAKE keeps this track in its own form; save the "
                                    "ROM once in Epic Edit to convert it";

const char *const cfs_smk_track_slugs[CFS_SMK_TRACKS] = {
    "mario-circuit-3", "ghost-valley-2",  "donut-plains-2",  "bowser-castle-2", "vanilla-lake-2",
    "rainbow-road",    "koopa-beach-2",   "mario-circuit-1", "ghost-valley-3",  "bowser-castle-3",
    "choco-island-2",  "donut-plains-3",  "vanilla-lake-1",  "koopa-beach-1",   "mario-circuit-4",
    "mario-circuit-2", "ghost-valley-1",  "bowser-castle-1", "choco-island-1",  "donut-plains-1",
    "battle-course-3", "battle-course-4", "battle-course-1", "battle-course-2",
};

const char *const cfs_smk_theme_slugs[CFS_SMK_THEMES] = {
    "ghost-valley", "mario-circuit", "donut-plains",  "choco-island",
    "vanilla-lake", "koopa-beach",   "bowser-castle", "rainbow-road",
};

bool cfs_smk_is_make_track(const struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t track)
{
    return rom->make_loader &&
           cfs_span_int(bytes, CFS_SMK_MAKE_MAPS + 4 * track, 3, CFS_LITTLE_ENDIAN) != 0;
}

uint32_t cfs_smk_follow_operands(struct cfs_span bytes, uint32_t address_at, uint32_t bank_at)
{
    struct cfs_address address = {(uint32_t)cfs_span_u8(bytes, bank_at) << 16 |
                                  cfs_span_le16(bytes, address_at)};
    uint32_t offset = 0;
    return cfs_pointer_resolve((struct cfs_pointer_format)CFS_SMK_LONG_POINTER, address, &offset)
               ? offset
               : (uint32_t)bytes.size;
}

uint32_t cfs_smk_follow(struct cfs_span bytes, uint32_t at)
{
    return cfs_smk_follow_operands(bytes, at, at + 2);
}

uint32_t cfs_smk_follow_near(struct cfs_span bytes, uint32_t at)
{
    uint32_t address = cfs_span_le16(bytes, at);
    return address >= CFS_SMK_BANK / 2 ? at - at % CFS_SMK_BANK + address : (uint32_t)bytes.size;
}

const struct cfs_asset *cfs_smk_track_asset(const cfs_catalog *catalog, uint32_t track,
                                            const char *leaf)
{
    g_autofree char *path =
        g_strdup_printf("tracks/%02u-%s/%s.bin", track, cfs_smk_track_slugs[track], leaf);
    return cfs_catalog_find(catalog, path);
}

const struct cfs_asset *cfs_smk_theme_asset(const cfs_catalog *catalog, uint32_t theme,
                                            const char *leaf)
{
    g_autofree char *path =
        g_strdup_printf("themes/%u-%s/%s.bin", theme, cfs_smk_theme_slugs[theme], leaf);
    return cfs_catalog_find(catalog, path);
}
