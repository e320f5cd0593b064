/* Secret of Mana (SNES, USA). */
#include "cartfs/games/game.h"

#include "cartfs/games/console.h"
#include "cartfs/games/som/art.h"
#include "cartfs/games/som/doors.h"
#include "cartfs/games/som/levels.h"
#include "cartfs/games/som/repack.h"
#include "cartfs/games/som/shift.h"
#include "cartfs/games/som/space.h"
#include "cartfs/image/snes.h"

#define TITLE "Secret of MANA"
#define CLEAN_CRC32 0xD0176B24U

enum {
    REGION_USA = 1
};

static struct cfs_span header_of(struct cfs_span rom)
{
    return cfs_span_slice(rom, cfs_snes_header_offset(CFS_MAPPING_HIROM), CFS_SNES_HEADER_SIZE);
}

/* A hack may change the title or patch the loader, so either will do. */
static bool probe(const struct cfs_image *image)
{
    struct cfs_span header = header_of(image->parts[0]);
    return header.size == CFS_SNES_HEADER_SIZE &&
           (g_ascii_strncasecmp((const char *)header.data, TITLE, strlen(TITLE)) == 0 ||
            cfs_som_loader_read(image->parts[0]).type != CFS_SOM_LOADER_UNKNOWN);
}

static bool check_release(struct cfs_span rom, GError **error)
{
    if (rom.size < CFS_SOM_STOCK_SIZE) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "Secret of Mana has at least %d bytes and this image has %zu; use a whole "
                        "dump",
                        CFS_SOM_STOCK_SIZE, rom.size);
    }
    uint8_t region = cfs_span_u8(header_of(rom), CFS_SNES_REGION);
    if (region != REGION_USA) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "this Secret of Mana has region code %u, and where that release keeps its "
                        "maps is not known; use the USA release (region code 1)",
                        region);
    }
    return true;
}

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error)
{
    struct cfs_span rom = image->parts[0];
    if (!check_release(rom, error)) {
        return false;
    }
    if (rom.size > CFS_SOM_MAX_SIZE) {
        catalog->read_only = "an image past 4 MiB has a memory map that cartfs does not know; edit "
                             "it before enlarging it";
    }
    struct cfs_som *som = cfs_scan_new(catalog, struct cfs_som, 1);
    catalog->detail = som;
    som->code = cfs_som_code_read(catalog, rom);
    som->loader = cfs_som_loader_read(rom);
    cfs_console_scan(&cfs_hirom, rom, catalog);
    cfs_som_loader_claim(&som->loader, catalog);
    cfs_som_space_declare(catalog, &som->loader, rom);
    cfs_som_scan_maps(catalog, image, som);
    cfs_som_scan_pieces(catalog, image, som);
    cfs_som_space_mark_foreign(catalog, rom);
    cfs_som_declare_gaps(catalog, som, rom);
    cfs_som_link_maps(catalog, som);
    cfs_som_scan_doors(catalog, image, som);
    cfs_som_scan_tiles(catalog, image, som);
    return true;
}

static const char *describe_loader(const struct cfs_som_loader *loader)
{
    if (loader->type == CFS_SOM_LOADER_BANKED) {
        return cfs_som_loader_is_expanded(loader) ? "expanded" : "stock";
    }
    return loader->type == CFS_SOM_LOADER_LONG ? "randomizer" : "unknown";
}

static void check_code(const struct cfs_som_code *code, struct cfs_report *report)
{
    if (code->is_blank) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the code that reads maps is all zeros, so their tables are taken to "
                           "be where the stock game has them");
    }
    for (size_t i = 0; i < CFS_SOM_ADDRESS_COUNT; i++) {
        if (code->why_unconfirmed[i]) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "%s", code->why_unconfirmed[i]);
        }
    }
}

static void inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report)
{
    const struct cfs_som *som = catalog->detail;
    struct cfs_span rom = image->parts[0];
    cfs_report_fact(report, "region", g_variant_new_string("USA"));
    cfs_report_fact(report, "clean", g_variant_new_boolean(cfs_span_crc32(rom) == CLEAN_CRC32));
    cfs_report_fact(report, "piece_loader", g_variant_new_string(describe_loader(&som->loader)));
    cfs_console_inspect(image, catalog, report);
    check_code(&som->code, report);
    cfs_som_check_maps(som, rom, report);
    cfs_som_check_pieces(som, report);
}

const struct cfs_game cfs_game_som = {
    .id = "som",
    .name = "Secret of Mana",
    .platform = CFS_PLATFORM_SNES,
    .probe = probe,
    .scan = scan,
    .fix_checksums = cfs_console_fix_checksums,
    .expand = cfs_som_expand,
    .inspect = inspect,
    .levels = &cfs_som_levels,
    .was_misread = cfs_som_was_misread,
    .art = &cfs_som_art,
};
