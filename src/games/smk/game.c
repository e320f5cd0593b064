/* Super Mario Kart: recognising it, its free space, and what there is to say about an image. */
#include "cartfs/games/game.h"

#include "cartfs/games/console.h"
#include "cartfs/games/padding.h"
#include "cartfs/games/smk/art.h"
#include "cartfs/games/smk/code.h"
#include "cartfs/games/smk/parts.h"
#include "cartfs/image/snes.h"

#define TITLE "SUPER MARIO KART"

enum {
    SLOW_HIROM = 0x21,
    FAST_HIROM = 0x31,
    DSP_AND_BATTERY = 0x05,
    SRAM_2_KIB = 0x01,
    GROWTH_STEP = 0x40000, /* Epic Edit opens no other sizes */
};

static uint8_t header_byte(const struct cfs_image *image, uint32_t field)
{
    return cfs_span_u8(image->parts[0], cfs_snes_header_offset(CFS_MAPPING_HIROM) + field);
}

/* Hacks change any of the header, so the release is the one whose code leads to track maps. NULL if
 * there is none. */
static const struct cfs_smk_region *find_region(const struct cfs_image *image, uint32_t *maps)
{
    size_t stated = header_byte(image, CFS_SNES_REGION);
    for (size_t i = 0; i < CFS_SMK_REGIONS; i++) {
        const struct cfs_smk_region *region = &cfs_smk_regions[(stated + i) % CFS_SMK_REGIONS];
        if (cfs_smk_locate_maps(region, image, maps)) {
            return region;
        }
    }
    return NULL;
}

/* The title counts too, so that the scan can say why such an image does not open. */
static bool probe(const struct cfs_image *image)
{
    uint32_t maps = 0;
    return cfs_span_matches(image->parts[0], cfs_hirom.title.offset, CFS_SPAN_TEXT(TITLE)) ||
           find_region(image, &maps) != NULL;
}

static bool identify(const struct cfs_image *image, struct cfs_smk_rom *rom, GError **error)
{
    if (image->parts[0].size < CFS_SMK_STOCK_SIZE) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "Super Mario Kart is at least %d bytes, but this image is %zu; use a "
                        "whole dump",
                        CFS_SMK_STOCK_SIZE, image->parts[0].size);
    }
    uint32_t maps = 0;
    rom->region = find_region(image, &maps);
    if (!rom->region) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "the code leads to no track maps, so this is not Super Mario Kart, or a "
                        "hack has replaced its track loader");
    }
    cfs_smk_read_code(rom, image->parts[0], maps);
    return true;
}

/* Reserves the bytes of `used` that lie past the stock image and belong to no asset. */
static void reserve_editors_area(cfs_catalog *catalog, const cfs_extents *used, uint32_t size)
{
    g_autoptr(cfs_extents) area = cfs_extents_new();
    for (size_t i = 0; i < used->count; i++) {
        cfs_extents_add(
            area, cfs_extent_clip(used->runs[i], cfs_extent_between(CFS_SMK_STOCK_SIZE, size)));
    }
    for (size_t i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->kind->chain.outer && asset->kind->length == CFS_LENGTH_FIXED) {
            cfs_extents_remove(area, asset->stored);
        }
    }
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    const char *label = rom->make_loader ? "MAKE's tables" : "a hack's code";
    if (memchr(rom->patched, true, sizeof rom->patched)) {
        label = "Epic Edit's code and tables";
    }
    for (size_t i = 0; i < area->count; i++) {
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, area->runs[i], label);
    }
}

/* Other hacks keep code past the stock image too, so the only free space there is padding that
 * runs to the end, after everything that a pointer, a hook or a RATS tag reaches. */
static void declare_free_space(cfs_catalog *catalog, struct cfs_span bytes, const cfs_extents *used)
{
    uint32_t end = (uint32_t)MIN(bytes.size, CFS_SMK_LARGEST);
    uint32_t known = CFS_SMK_STOCK_SIZE;
    for (size_t i = 0; i < used->count && used->runs[i].offset < CFS_SMK_LARGEST; i++) {
        known = MAX(known, MIN(cfs_extent_end(used->runs[i]), CFS_SMK_LARGEST));
    }
    if (known > end) {
        /* If the ROM grew, the game would read the new bytes as the editor's tables. */
        catalog->growth.advice = "the code expects an editor's tables past the end of this ROM, so "
                                 "it cannot grow; use the whole ROM that the editor saved";
        return;
    }
    catalog->growth = (struct cfs_growth){
        .limit = CFS_SMK_LARGEST,
        .step = GROWTH_STEP,
        .filler = cfs_padding_filler(bytes, cfs_extent_between(CFS_SMK_STOCK_SIZE, end)),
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
    for (struct cfs_extent block = cfs_rats.find(bytes, known);
         block.length > 0 && block.offset < end; block = cfs_rats.find(bytes, known)) {
        known = cfs_extent_end(block);
    }
    cfs_padding_declare_free(catalog, bytes, cfs_extent_between(known, end));
}

static void check_memory_map(cfs_catalog *catalog, const struct cfs_image *image)
{
    uint8_t mode = header_byte(image, CFS_SNES_MAP_MODE);
    if (mode != FAST_HIROM && mode != SLOW_HIROM) {
        catalog->read_only = cfs_scan_text(
            catalog,
            "the map mode at 0xffd5 is 0x%02x, and cartfs knows where this game's pointers lead "
            "only in HiROM (0x31); edit the ROM before converting it",
            mode);
    }
}

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error)
{
    struct cfs_smk_rom *rom = cfs_scan_new(catalog, struct cfs_smk_rom, 1);
    if (!identify(image, rom, error)) {
        return false;
    }
    g_autoptr(cfs_extents) editors_area = cfs_extents_new();
    cfs_smk_read_hooks(rom, image->parts[0], editors_area);
    catalog->detail = rom;
    check_memory_map(catalog, image);
    cfs_console_scan(&cfs_hirom, image->parts[0], catalog);
    cfs_smk_scan_maps(catalog, image);
    cfs_smk_scan_ai(catalog, image);
    cfs_smk_scan_overlays(catalog, image);
    cfs_smk_scan_objects(catalog, image);
    cfs_smk_scan_starts(catalog, image);
    cfs_smk_scan_themes(catalog, image);
    cfs_smk_scan_properties(catalog, image);
    cfs_smk_scan_orders(catalog, image);
    reserve_editors_area(catalog, editors_area, (uint32_t)image->parts[0].size);
    declare_free_space(catalog, image->parts[0], editors_area);
    return true;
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

static void inspect_header(const struct cfs_image *image, const struct cfs_smk_rom *rom,
                           struct cfs_report *report)
{
    const struct {
        uint32_t field;
        uint8_t stock;
        const char *name;
    } fields[] = {
        {CFS_SNES_MAP_MODE, FAST_HIROM, "map mode"},
        {CFS_SNES_CHIPS, DSP_AND_BATTERY, "cartridge type"},
        {CFS_SNES_SRAM_SIZE, SRAM_2_KIB, "save RAM size"},
        {CFS_SNES_REGION, (uint8_t)(rom->region - cfs_smk_regions), "region"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        uint8_t found = header_byte(image, fields[i].field);
        if (found != fields[i].stock) {
            cfs_report_finding(
                report, CFS_SEVERITY_WARNING, NULL,
                "the header's %s is 0x%02x; Epic Edit opens this ROM only with 0x%02x",
                fields[i].name, found, fields[i].stock);
        }
    }
    if (!rom->is_code_known) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the code that names the tables was not recognised, so they are taken "
                           "to lie where the stock game has them");
    }
}

static void inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_span bytes = image->parts[0];
    bool clean = cfs_span_crc32(bytes) == rom->region->clean_crc;
    cfs_report_fact(report, "region", g_variant_new_string(rom->region->name));
    cfs_report_fact(report, "clean", g_variant_new_boolean(clean));
    cfs_report_fact(report, "patches", list_patches(rom));
    cfs_console_inspect(image, catalog, report);
    inspect_header(image, rom, report);

    for (size_t i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->content && asset->read_only && !asset->kind->is_pointer) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path, "read-only: %s",
                               asset->read_only);
        }
        struct cfs_extent allowed = asset->kind->placement.allowed;
        if (asset->content && allowed.length > 0 && !cfs_extent_contains(allowed, asset->stored)) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path,
                               "it lies at 0x%x, and Epic Edit handles it only below 0x%x",
                               asset->stored.offset, cfs_extent_end(allowed));
        }
    }
}

const struct cfs_game cfs_game_smk = {
    .id = "smk",
    .name = "Super Mario Kart",
    .platform = CFS_PLATFORM_SNES,
    .probe = probe,
    .scan = scan,
    .fix_checksums = cfs_console_fix_checksums,
    .inspect = inspect,
    .art = &cfs_smk_art,
};
