/* Mega Man: The Wily Wars, for the Mega Drive. */
#include "cartfs/games/wily/art.h"
#include "cartfs/games/wily/checks.h"
#include "cartfs/games/wily/checksum.h"
#include "cartfs/games/wily/parts.h"
#include "cartfs/games/wily/stock.h"
#include "cartfs/image/mega_drive.h"

#define EUROPEAN_SERIAL "T-12046"
#define OTHER_SERIAL "T-12053" /* Japan and the USA, whose layouts differ again */

enum {
    FILLER = 0xFF,
    SHORTEST_FREE_RUN = 64, /* hacks use the free areas too, and their data may hold some FF */
};

static bool has_serial(struct cfs_span rom, const char *serial)
{
    struct cfs_span field = cfs_span_slice(rom, CFS_MEGA_DRIVE_SERIAL, CFS_MEGA_DRIVE_SERIAL_SIZE);
    return field.size > 0 && memmem(field.data, field.size, serial, strlen(serial));
}

static bool probe(const struct cfs_image *image)
{
    return has_serial(image->parts[0], EUROPEAN_SERIAL) ||
           has_serial(image->parts[0], OTHER_SERIAL);
}

static bool check_release(struct cfs_span rom, GError **error)
{
    if (has_serial(rom, OTHER_SERIAL)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "this is the Japanese or US Wily Wars (" OTHER_SERIAL "), whose layout is "
                        "not known; use the European one (" EUROPEAN_SERIAL ")");
    }
    if (!has_serial(rom, EUROPEAN_SERIAL)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "the serial at 0x%x is not " EUROPEAN_SERIAL "; use the European Wily Wars",
                        CFS_MEGA_DRIVE_SERIAL);
    }
    if (rom.size != CFS_WILY_SIZE) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "the image has %zu bytes, but The Wily Wars has %d; use a whole dump that "
                        "was not expanded",
                        rom.size, CFS_WILY_SIZE);
    }
    return true;
}

/* Claims the boundary marks. No block may be placed across a marked boundary, so one at which no
 * data begins any more gets a claim of its own. */
static void claim_marks(const struct cfs_wily_scan *scan)
{
    GArray *claims = scan->catalog->claims;
    GPtrArray *assets = scan->catalog->assets;
    for (uint32_t at = 0; (at = cfs_wily_next_mark(scan->rom, at)) != 0; at += 2) {
        cfs_scan_claim(scan->catalog, CFS_CLAIM_BOOKKEEPING,
                       (struct cfs_extent){at, CFS_WILY_MARK_SIZE}, "a boundary mark");
        uint32_t boundary = cfs_span_be32(scan->rom, at + CFS_WILY_MARK_TEXT.size);
        bool is_vacant = cfs_wily_is_target(boundary);
        for (guint i = 0; is_vacant && i < assets->len; i++) {
            is_vacant = cfs_catalog_at(scan->catalog, i)->stored.offset != boundary;
        }
        for (guint i = 0; is_vacant && i < claims->len; i++) {
            is_vacant = g_array_index(claims, struct cfs_claim, i).extent.offset != boundary;
        }
        if (is_vacant) {
            cfs_scan_claim(scan->catalog, CFS_CLAIM_RESERVED, (struct cfs_extent){boundary, 2},
                           "a marked boundary");
        }
    }
}

static void claim_space(cfs_catalog *catalog)
{
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){CFS_MEGA_DRIVE_CHECKSUM, 2},
                   "the header checksum");
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                   cfs_extent_between(CFS_WILY_BLOCK_SUMS, CFS_WILY_PROGRAM), "the block sums");
    for (size_t i = 0; i < CFS_WILY_FREE_AREA_COUNT; i++) {
        cfs_scan_declare_free(
            catalog, (struct cfs_free_range){cfs_wily_free_areas[i], FILLER, SHORTEST_FREE_RUN});
    }
    /* Hacks fill this area from its start, and may be applied after our edits. */
    catalog->growth.top_down = cfs_wily_free_areas[0];
    catalog->growth.advice = "this game cannot grow, so make it smaller or undo another edit";
}

static bool scan_image(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                       cfs_catalog *catalog, GError **error)
{
    if (!check_release(image->parts[0], error)) {
        return false;
    }
    const struct cfs_wily_scan scan = {catalog, image, image->parts[0],
                                       cfs_scan_new(catalog, struct cfs_wily_survey, 1)};
    cfs_wily_survey(scan.survey, scan.rom);
    scan.survey->keeps_block_sums = cfs_wily_uses_block_sums(scan.rom);
    catalog->detail = scan.survey;
    cfs_wily_scan_stages(&scan);
    cfs_wily_scan_music(&scan);
    cfs_wily_scan_tables(&scan);
    claim_marks(&scan);
    claim_space(catalog);
    cfs_wily_protect_mismatches(catalog, scan.rom);
    return true;
}

const struct cfs_game cfs_game_wily = {
    .id = "wily",
    .name = "Mega Man: The Wily Wars",
    .platform = CFS_PLATFORM_MEGA_DRIVE,
    .probe = probe,
    .scan = scan_image,
    .fix_checksums = cfs_wily_fix_checksums,
    .inspect = cfs_wily_inspect,
    .art = &cfs_wily_art,
};
