#include "cartfs/games/wily/checks.h"

#include "cartfs/games/wily/names.h"
#include "cartfs/games/wily/seal.h"
#include "cartfs/games/wily/survey.h"
#include "cartfs/image/patch.h"

#define CLEAN_CRC32 0xDCF6E8B2u

enum {
    QUICK_MAN = 0x16, /* both his stage's id and his track's number */
};

static bool levels_are_stock(struct cfs_span rom)
{
    enum {
        MAP = 0x113272,
        SCREENS = 0x11339E,
        LAST_SCREEN = 23
    };
    return cfs_wily_field(rom, QUICK_MAN, CFS_WILY_MAP) == MAP &&
           cfs_wily_field(rom, QUICK_MAN, CFS_WILY_SCREENS) == SCREENS &&
           cfs_wily_field(rom, QUICK_MAN, CFS_WILY_TSA_PROPERTIES) == 0x113172 &&
           cfs_wily_field(rom, QUICK_MAN, CFS_WILY_CONTINUE_POINTS) == 0x113396 &&
           cfs_wily_measure_map(cfs_span_from(rom, MAP)) == CFS_WILY_MAP_HEADER + 2 * 144 &&
           cfs_span_be32(rom, SCREENS) == 0x1133FE &&
           cfs_span_be32(rom, cfs_wily_slot(SCREENS, LAST_SCREEN)) == 0x11498E;
}

static bool enemies_are_stock(struct cfs_span rom)
{
    enum {
        WOOD_MAN = 0x18,
        TABLE = 0x7981A
    };
    return cfs_span_be32(rom, cfs_wily_slot(CFS_WILY_ENEMY_POINTERS, WOOD_MAN)) == TABLE &&
           cfs_span_be32(rom, cfs_wily_slot(TABLE, 1)) == 0x7987C;
}

static bool tracks_are_stock(struct cfs_span rom)
{
    uint32_t start = 0;
    uint32_t end = CFS_WILY_FIRST_TRACK;
    for (uint32_t track = 0; track < CFS_WILY_TRACK_COUNT; track++) {
        start = cfs_span_be32(rom, cfs_wily_slot(CFS_WILY_TRACK_POINTERS, track));
        if (start != end) {
            return false;
        }
        end = start + 2 + cfs_span_be16(rom, start);
    }
    return start == 0x1FEDE4;
}

static bool stage_music_is_stock(struct cfs_span rom)
{
    return cfs_span_u8(rom, CFS_WILY_STAGE_MUSIC + QUICK_MAN) == QUICK_MAN;
}

static bool palettes_are_stock(struct cfs_span rom)
{
    uint32_t site = cfs_wily_slot(CFS_WILY_PALETTE_POINTERS, CFS_WILY_KNOWN_PALETTE);
    return cfs_span_be32(rom, site) == 0x1E16C4;
}

static bool is_sealed(struct cfs_span rom)
{
    return cfs_wily_first_bad_block(rom) == CFS_WILY_BLOCK_COUNT && cfs_wily_checksum_is_right(rom);
}

#define DOUBT(what) "this clean dump contradicts the published notes on " what

static const struct {
    bool (*passes)(struct cfs_span rom);
    const char *doubt;
    const char *files[2]; /* globs for what rests on those notes; none stands for everything */
} stock_checks[] = {
    {is_sealed, DOUBT("its checksums"), {NULL}},
    {levels_are_stock, DOUBT("Quick Man's stage at 0x1002c0"), {"stages/*", "pointers/levels/*"}},
    {enemies_are_stock, DOUBT("Wood Man's enemies at 0x77a24"), {"*/enemies/*"}},
    {tracks_are_stock, DOUBT("the tracks at 0x6e348"), {"music/*", "pointers/music/*"}},
    {stage_music_is_stock, DOUBT("stage music at 0x65888"), {"tables/*-music.bin"}},
    {palettes_are_stock, DOUBT("Cut Man's palette at 0x1e0c28"), {"*palettes/*"}},
};

static void protect(cfs_catalog *catalog, const char *glob, const char *reason)
{
    for (guint i = 0; glob && i < catalog->assets->len; i++) {
        struct cfs_asset *asset = g_ptr_array_index(catalog->assets, i);
        if (g_pattern_match_simple(glob, asset->path)) {
            asset->read_only = reason;
        }
    }
}

void cfs_wily_protect_doubtful(cfs_catalog *catalog, struct cfs_span rom)
{
    if (cfs_patch_crc32(rom) != CLEAN_CRC32) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(stock_checks); i++) {
        if (stock_checks[i].passes(rom)) {
            continue;
        }
        if (!stock_checks[i].files[0]) {
            catalog->read_only = stock_checks[i].doubt;
        }
        protect(catalog, stock_checks[i].files[0], stock_checks[i].doubt);
        protect(catalog, stock_checks[i].files[1], stock_checks[i].doubt);
    }
}

static const char *check_stock(struct cfs_span rom, struct cfs_report *report)
{
    const char *verdict = "passed";
    for (size_t i = 0; i < G_N_ELEMENTS(stock_checks); i++) {
        if (!stock_checks[i].passes(rom)) {
            const char *files = stock_checks[i].files[0];
            cfs_report_finding(report, CFS_SEVERITY_ERROR, NULL,
                               "%s, so %s is read-only; please report this", stock_checks[i].doubt,
                               files ? files : "all of it");
            verdict = "failed";
        }
    }
    return verdict;
}

static void check_seal(struct cfs_span rom, struct cfs_report *report)
{
    static const char *const guards[] = {
        [CFS_WILY_GUARD_INTACT] = "intact",
        [CFS_WILY_GUARD_NO_BRANCH] = "bypassed at 0x36a",
        [CFS_WILY_GUARD_NO_COMPARE] = "bypassed at 0x368",
        [CFS_WILY_GUARD_UNKNOWN] = "unknown",
    };
    enum cfs_wily_guard guard = cfs_wily_guard_of(rom);
    cfs_report_fact(report, "start_up_check", g_variant_new_string(guards[guard]));
    uint32_t block = cfs_wily_first_bad_block(rom);
    if (guard == CFS_WILY_GUARD_UNKNOWN) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, CFS_WILY_UNKNOWN_GUARD_WARNING);
    } else if (guard == CFS_WILY_GUARD_INTACT && block < CFS_WILY_BLOCK_COUNT) {
        cfs_report_finding(report, CFS_SEVERITY_ERROR, NULL,
                           "block %u does not add up to the word at 0x%x, so the game stops at a "
                           "red screen; any save that changes something mends this",
                           block, CFS_WILY_BLOCK_SUMS + 2 * block);
    }
    if (!cfs_wily_checksum_is_right(rom)) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the header checksum is stale; any save that changes something mends "
                           "this");
    }
}

static void check_table(struct cfs_report *report, uint32_t id, struct cfs_wily_table table,
                        const char *list, const char *members)
{
    if (table.count == 0) {
        g_autofree char *path = g_strdup_printf("pointers/%s/%02x.bin", list, id);
        cfs_report_finding(
            report, cfs_wily_stage_exists(id) ? CFS_SEVERITY_ERROR : CFS_SEVERITY_WARNING, path,
            "0x%x holds no table of %s, so none is served", table.offset, members);
    }
}

static void check_stages(const struct cfs_wily_survey *survey, struct cfs_report *report)
{
    uint32_t served = 0;
    for (uint32_t id = 0; id < CFS_WILY_TABLE_LIMIT; id++) {
        const struct cfs_wily_stage *stage = &survey->stages[id];
        if (stage->is_served) {
            served++;
            check_table(report, id, stage->screens, "levels", "screens");
        }
        if (stage->has_enemy_pointer) {
            check_table(report, id, stage->enemies, "enemies", "enemy lists");
        }
    }
    cfs_report_fact(report, "stages", g_variant_new_uint32(served));
}

void cfs_wily_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                      struct cfs_report *report)
{
    struct cfs_span rom = image->parts[0];
    bool is_clean = cfs_patch_crc32(rom) == CLEAN_CRC32;
    cfs_report_fact(report, "region", g_variant_new_string("Europe"));
    cfs_report_fact(report, "clean", g_variant_new_boolean(is_clean));
    cfs_report_fact(report, "stock_checks",
                    g_variant_new_string(is_clean ? check_stock(rom, report) : "skipped"));
    check_seal(rom, report);
    check_stages(catalog->detail, report);
}
