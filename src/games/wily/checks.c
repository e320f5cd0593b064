#include "cartfs/games/wily/checks.h"

#include "cartfs/games/wily/checksum.h"
#include "cartfs/games/wily/names.h"
#include "cartfs/games/wily/stock.h"
#include "cartfs/games/wily/survey.h"

static void check_checksums(struct cfs_span rom, struct cfs_report *report)
{
    static const char *const names[] = {
        [CFS_WILY_BOOT_CHECK_INTACT] = "intact",
        [CFS_WILY_BOOT_CHECK_NO_BRANCH] = "bypassed at 0x36a",
        [CFS_WILY_BOOT_CHECK_NO_COMPARE] = "bypassed at 0x368",
        [CFS_WILY_BOOT_CHECK_UNKNOWN] = "unknown",
    };
    enum cfs_wily_boot_check check = cfs_wily_boot_check_of(rom);
    cfs_report_fact(report, "start_up_check", g_variant_new_string(names[check]));
    uint32_t block = cfs_wily_first_bad_block(rom);
    if (check == CFS_WILY_BOOT_CHECK_UNKNOWN) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, CFS_WILY_UNKNOWN_CHECK_WARNING);
    } else if (check == CFS_WILY_BOOT_CHECK_INTACT && block < CFS_WILY_BLOCK_COUNT) {
        cfs_report_finding(report, CFS_SEVERITY_ERROR, NULL,
                           "block %u does not add up to the word at 0x%x, so the game stops at a "
                           "red screen; any save that changes something fixes this",
                           block, CFS_WILY_BLOCK_SUMS + 2 * block);
    }
    if (!cfs_wily_checksum_is_right(rom)) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the header checksum is stale; any save that changes something fixes "
                           "this");
    }
}

static void check_table(struct cfs_report *report, uint32_t id, struct cfs_wily_table table,
                        const char *list, const char *members)
{
    g_autofree char *path = g_strdup_printf("pointers/%s/%02x.bin", list, id);
    if (table.count == 0) {
        cfs_report_finding(
            report, cfs_wily_stage_exists(id) ? CFS_SEVERITY_ERROR : CFS_SEVERITY_WARNING, path,
            "0x%x holds no table of %s, so none is served", table.offset, members);
    } else if (table.is_unconfirmed) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, path,
                           "nothing marks the end of the table of %s at 0x%x; %u are served, and "
                           "what follows is left alone",
                           members, table.offset, table.count);
    }
}

static void check_stage(struct cfs_report *report, const struct cfs_wily_stage *stage)
{
    g_autofree char *path = g_strdup_printf("pointers/levels/%02x.bin", stage->id);
    bool is_stage = stage->id < CFS_WILY_FIRST_OTHER_SCREEN;
    if (is_stage || stage->screens.count == 0) {
        check_table(report, stage->id, stage->screens, "levels", "screens");
    }
    if (stage->screens.count == 0) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, path,
                           "without screens, the stage's map and block files are read-only");
    }
    if (stage->has_enemy_pointer) {
        check_table(report, stage->id, stage->enemies, "enemies", "enemy lists");
    } else if (is_stage) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, path,
                           "the enemy pointers end before this stage's, so its enemy lists are not "
                           "served");
    }
}

static void check_stages(const struct cfs_wily_survey *survey, struct cfs_report *report)
{
    uint32_t served = 0;
    for (uint32_t id = 0; id < CFS_WILY_TABLE_LIMIT; id++) {
        if (survey->stages[id].has_folder) {
            served++;
            check_stage(report, &survey->stages[id]);
        }
    }
    if (!survey->stages[CFS_WILY_FIRST_TOWER_STAGE].has_folder) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, "pointers/levels/3c.bin",
                           "Wily Tower should begin here, but this is not a stage's entry");
    }
    cfs_report_fact(report, "stages", g_variant_new_uint32(served));
}

static void check_palettes(const struct cfs_wily_survey *survey, struct cfs_span rom,
                           struct cfs_report *report)
{
    for (uint32_t slot = 0; slot <= survey->palette_count; slot++) {
        uint32_t location = cfs_wily_slot(CFS_WILY_PALETTE_POINTERS, slot);
        uint32_t target = cfs_span_be32(rom, location);
        bool is_passed_over = slot < survey->palette_count
                                  ? target != 0 && !cfs_wily_is_target(target)
                                  : cfs_wily_is_target(target);
        if (is_passed_over) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "palette %02x is not served: 0x%x holds 0x%x, which leads away from "
                               "the palettes",
                               slot, location, target);
        }
    }
}

void cfs_wily_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                      struct cfs_report *report)
{
    struct cfs_span rom = image->parts[0];
    cfs_report_fact(report, "region", g_variant_new_string("Europe"));
    cfs_wily_report_stock(catalog, rom, report);
    check_checksums(rom, report);
    check_stages(catalog->detail, report);
    check_palettes(catalog->detail, rom, report);
}
