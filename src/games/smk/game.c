/* Super Mario Kart: recognising it, its room to grow, and what there is to say about an image. */
#include "cartfs/games/game.h"

#include "cartfs/games/smk/art.h"
#include "cartfs/games/smk/parts.h"
#include "cartfs/games/snes.h"
#include "cartfs/image/patch.h"
#include "cartfs/image/snes.h"

enum {
    FAST_HIROM = 0x31,
    DSP_AND_BATTERY = 0x05,
    SRAM_2_KIB = 0x01,
    GROWTH_STEP = 0x40000, /* Epic Edit opens no other sizes */
    FILLER = 0xFF,
};

static uint8_t header_byte(const struct cfs_image *image, uint32_t field)
{
    return cfs_span_u8(image->parts[0], cfs_snes_header_offset(CFS_MAPPING_HIROM) + field);
}

static bool probe(const struct cfs_image *image)
{
    if (header_byte(image, CFS_SNES_MAP_MODE) != FAST_HIROM ||
        header_byte(image, CFS_SNES_CHIPS) != DSP_AND_BATTERY ||
        header_byte(image, CFS_SNES_SRAM_SIZE) != SRAM_2_KIB) {
        return false;
    }
    for (size_t i = 0; i < CFS_SMK_REGIONS; i++) {
        uint32_t table = 0;
        if (cfs_smk_locate_maps(&cfs_smk_regions[i], image, &table)) {
            return true;
        }
    }
    return false;
}

static bool identify(const struct cfs_image *image, struct cfs_smk_rom *rom, GError **error)
{
    uint8_t region = header_byte(image, CFS_SNES_REGION);
    if (image->parts[0].size < CFS_SMK_STOCK_SIZE) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "Super Mario Kart is at least %d bytes, but this image is %zu; use a "
                        "whole dump",
                        CFS_SMK_STOCK_SIZE, image->parts[0].size);
    }
    if (region >= CFS_SMK_REGIONS) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "the region byte at 0xffd9 is 0x%02x; use the Japanese (0), US (1) or "
                        "European (2) Super Mario Kart",
                        region);
    }
    rom->region = &cfs_smk_regions[region];
    if (!cfs_smk_locate_maps(rom->region, image, &rom->maps)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "the region byte at 0xffd9 says %s, but the code at 0x%x leads to no "
                        "track maps; if this is Super Mario Kart, restore that byte",
                        rom->region->name, rom->region->map_operand);
    }
    cfs_smk_detect_patches(rom, image->parts[0]);
    return true;
}

/* Reserves what editors keep just past the stock image, and returns where that ends. */
static uint32_t reserve_editors_area(cfs_catalog *catalog, uint32_t size)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    bool epic = cfs_smk_has_patch(rom);
    uint32_t end = epic               ? CFS_SMK_PATCHES_END
                   : rom->make_loader ? CFS_SMK_MAKE_END
                                      : CFS_SMK_STOCK_SIZE;
    g_autoptr(cfs_extents) area = cfs_extents_new();
    cfs_extents_add(area, cfs_extent_between(CFS_SMK_STOCK_SIZE, MIN(end, size)));
    for (size_t i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->kind->chain.outer && asset->kind->length == CFS_LENGTH_FIXED) {
            cfs_extents_remove(area, asset->stored);
        }
    }
    for (size_t i = 0; i < area->count; i++) {
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, area->runs[i],
                       epic ? "Epic Edit's code and tables" : "MAKE's tables");
    }
    return end;
}

/* Other hacks keep code past the stock image too, so the only free space there is filler that
 * runs to the end, after everything that a pointer reaches. */
static void declare_room(cfs_catalog *catalog, struct cfs_span bytes)
{
    uint32_t end = (uint32_t)MIN(bytes.size, CFS_SMK_LARGEST);
    uint32_t known = reserve_editors_area(catalog, end);
    if (known > end) {
        /* New bytes would be taken for the editor's tables. */
        catalog->growth.advice = "the code expects an editor's tables past the end of this ROM, so "
                                 "it cannot grow; use the whole ROM that the editor saved";
        return;
    }
    catalog->growth = (struct cfs_growth){
        .limit = CFS_SMK_LARGEST,
        .step = GROWTH_STEP,
        .filler = FILLER,
        .tags = &cfs_rats,
        .tagged_from = CFS_SMK_STOCK_SIZE,
        .advice = "simplify this or another asset, since Epic Edit can read nothing past 1 MiB",
    };
    for (size_t i = 0; i < catalog->assets->len; i++) {
        struct cfs_extent stored = cfs_catalog_at(catalog, i)->stored;
        if (stored.offset < end) {
            known = MAX(known, cfs_extent_end(stored));
        }
    }
    uint32_t start = end;
    while (start > known && bytes.data[start - 1] == FILLER) {
        start--;
    }
    /* With a stranger's last byte inside the offer, placement keeps its distance from it. */
    start -= start > known;
    if (start < end) {
        cfs_scan_offer(catalog, (struct cfs_offer){cfs_extent_between(start, end), FILLER, 1});
    }
}

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error)
{
    struct cfs_smk_rom *rom = cfs_scan_new(catalog, struct cfs_smk_rom, 1);
    if (!identify(image, rom, error)) {
        return false;
    }
    catalog->detail = rom;
    cfs_snes_claim_header(catalog, CFS_MAPPING_HIROM);
    cfs_smk_scan_maps(catalog, image);
    cfs_smk_scan_ai(catalog, image);
    cfs_smk_scan_overlays(catalog, image);
    cfs_smk_scan_objects(catalog, image);
    cfs_smk_scan_starts(catalog, image);
    cfs_smk_scan_themes(catalog, image);
    cfs_smk_scan_properties(catalog, image);
    cfs_smk_scan_orders(catalog, image);
    declare_room(catalog, image->parts[0]);
    return true;
}

static void seal(const struct cfs_game *game G_GNUC_UNUSED, cfs_edit *edit)
{
    cfs_snes_seal(edit, CFS_MAPPING_HIROM);
}

static GVariant *list_patches(const struct cfs_smk_rom *rom)
{
    const char *names[CFS_SMK_PATCH_COUNT + 1];
    gssize count = 0;
    for (size_t i = 0; i < CFS_SMK_PATCH_COUNT; i++) {
        if (rom->patched[i]) {
            names[count++] = cfs_smk_patch_names[i];
        }
    }
    if (rom->make_loader) {
        names[count++] = "MAKE's track loader";
    }
    return g_variant_new_strv(names, count);
}

static void inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_span bytes = image->parts[0];
    bool clean = cfs_patch_crc32(bytes) == rom->region->clean_crc;
    cfs_report_fact(report, "region", g_variant_new_string(rom->region->name));
    cfs_report_fact(report, "clean", g_variant_new_boolean(clean));
    cfs_report_fact(report, "patches", list_patches(rom));
    cfs_snes_inspect(image, CFS_MAPPING_HIROM, report);

    for (size_t i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        struct cfs_extent window = asset->kind->placement.window;
        if (asset->content && window.length > 0 && !cfs_extent_contains(window, asset->stored)) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path,
                               "it lies at 0x%x, and Epic Edit handles it only below 0x%x",
                               asset->stored.offset, cfs_extent_end(window));
        }
    }
}

const struct cfs_game cfs_game_smk = {
    .id = "smk",
    .name = "Super Mario Kart",
    .platform = CFS_PLATFORM_SNES,
    .probe = probe,
    .scan = scan,
    .seal = seal,
    .inspect = inspect,
    .art = &cfs_smk_art,
};
