#include "cartfs/games/wily/stock.h"

#include "cartfs/catalog/scan.h"
#include "cartfs/games/wily/checksum.h"
#include "cartfs/games/wily/names.h"
#include "cartfs/games/wily/survey.h"

#define CLEAN_CRC32 0xDCF6E8B2u

enum {
    QUICK_MAN = 0x16, /* both his stage's id and his track's number */
    WOOD_MAN = 0x18,
    TRACK_HEADER = 2, /* the length word */
};

/* What one part's comparison reads, and what it finds. */
struct comparison {
    struct cfs_span rom;
    const struct cfs_wily_survey *survey;
    bool is_clean;
    uint32_t entries, malformed;
    uint32_t location, found, published; /* of the first value that differs; all 0 if none does */
};

static void count_entry(struct comparison *comparison, bool is_well_formed)
{
    comparison->entries++;
    comparison->malformed += !is_well_formed;
}

static void expect(struct comparison *comparison, uint32_t location, uint32_t found,
                   uint32_t published)
{
    if (found != published && comparison->location == 0) {
        comparison->location = location;
        comparison->found = found;
        comparison->published = published;
    }
}

/* Data in a free area was moved there by a hack or by cartfs, so it does not contradict the notes.
 */
static bool was_moved(const struct comparison *comparison, uint32_t offset)
{
    return !comparison->is_clean && cfs_wily_is_in_free_area(offset);
}

/* Returns the pointer. */
static uint32_t expect_pointer(struct comparison *comparison, uint32_t location, uint32_t published)
{
    uint32_t found = cfs_span_be32(comparison->rom, location);
    if (!was_moved(comparison, found)) {
        expect(comparison, location, found, published);
    }
    return found;
}

static void compare_levels(struct comparison *comparison)
{
    enum {
        CELLS = 144,
        LAST_SCREEN = 23
    };
    for (uint32_t id = 0; id < CFS_WILY_FIRST_TOWER_STAGE; id++) {
        if (cfs_wily_stage_exists(id)) {
            count_entry(comparison, comparison->survey->stages[id].screens.count > 0);
        }
    }
    uint32_t entry = cfs_wily_level(QUICK_MAN);
    uint32_t map = expect_pointer(comparison, cfs_wily_slot(entry, CFS_WILY_MAP), 0x113272);
    uint32_t screens = expect_pointer(comparison, cfs_wily_slot(entry, CFS_WILY_SCREENS), 0x11339E);
    expect_pointer(comparison, cfs_wily_slot(entry, CFS_WILY_TSA_PROPERTIES), 0x113172);
    expect_pointer(comparison, cfs_wily_slot(entry, CFS_WILY_CONTINUE_POINTS), 0x113396);
    expect_pointer(comparison, screens, 0x1133FE);
    expect_pointer(comparison, cfs_wily_slot(screens, LAST_SCREEN), 0x11498E);
    if (!was_moved(comparison, map)) {
        uint32_t width = cfs_span_be16(comparison->rom, map);
        expect(comparison, map, width * cfs_span_be16(comparison->rom, map + 2), CELLS);
    }
}

static uint32_t expect_enemy_table(struct comparison *comparison, uint32_t id)
{
    return expect_pointer(comparison, cfs_wily_slot(CFS_WILY_ENEMY_POINTERS, id),
                          cfs_wily_stock_enemies(id).offset);
}

static void compare_enemies(struct comparison *comparison)
{
    for (uint32_t id = 0; id < CFS_WILY_FIRST_TOWER_STAGE; id++) {
        if (cfs_wily_stage_exists(id)) {
            count_entry(comparison, comparison->survey->stages[id].enemies.count > 0);
        }
    }
    expect_pointer(comparison, cfs_wily_slot(expect_enemy_table(comparison, WOOD_MAN), 1), 0x7987C);
}

static void compare_other_enemies(struct comparison *comparison)
{
    for (uint32_t id = 0; id < CFS_WILY_FIRST_TOWER_STAGE; id++) {
        struct cfs_wily_stock_table stock = cfs_wily_stock_enemies(id);
        if (stock.count > 0 && id != WOOD_MAN) {
            uint32_t table = expect_enemy_table(comparison, id);
            expect(comparison, table, comparison->survey->stages[id].enemies.count, stock.count);
        }
    }
}

/* The tracks lie end to end, until one is moved or made shorter. */
static void compare_tracks(struct comparison *comparison)
{
    enum {
        LAST = CFS_WILY_TRACK_COUNT - 1
    };
    uint32_t start = expect_pointer(comparison, CFS_WILY_TRACK_POINTERS, CFS_WILY_FIRST_TRACK);
    for (uint32_t track = 0; track <= LAST; track++) {
        uint32_t length = cfs_span_be16(comparison->rom, start);
        count_entry(comparison, cfs_wily_is_target(start) && length <= CFS_WILY_LONGEST_TRACK);
        uint32_t end = start + TRACK_HEADER + length;
        uint32_t location = cfs_wily_slot(CFS_WILY_TRACK_POINTERS, track + 1);
        uint32_t next = cfs_span_be32(comparison->rom, location);
        if (track < LAST && !was_moved(comparison, start) && (comparison->is_clean || next < end)) {
            expect_pointer(comparison, location, end);
        }
        start = next;
    }
    expect_pointer(comparison, cfs_wily_slot(CFS_WILY_TRACK_POINTERS, LAST), 0x1FEDE4);
}

static void compare_stage_music(struct comparison *comparison)
{
    uint32_t location = CFS_WILY_STAGE_MUSIC + QUICK_MAN;
    expect(comparison, location, cfs_span_u8(comparison->rom, location), QUICK_MAN);
}

static void compare_palettes(struct comparison *comparison)
{
    uint32_t location = cfs_wily_slot(CFS_WILY_PALETTE_POINTERS, CFS_WILY_KNOWN_PALETTE);
    count_entry(comparison, cfs_wily_is_target(expect_pointer(comparison, location, 0x1E16C4)));
}

/* No value of this table has been published. But nearly half of all byte values are no known damage
 * value, so other data in its place stands out. */
static void compare_enemy_properties(struct comparison *comparison)
{
    enum {
        FIRST_DAMAGE = 2,
        HIGHEST_DAMAGE = 0x88,
        MOST_UNKNOWN = 4
    };
    for (uint32_t id = 0; id < CFS_WILY_ENEMY_COUNT; id++) {
        uint32_t record = CFS_WILY_ENEMY_PROPERTIES + id * CFS_WILY_ENEMY_SIZE;
        uint32_t unknown = 0;
        for (uint32_t at = FIRST_DAMAGE; at < CFS_WILY_ENEMY_SIZE; at++) {
            unknown += cfs_span_u8(comparison->rom, record + at) > HIGHEST_DAMAGE;
        }
        count_entry(comparison, unknown <= MOST_UNKNOWN);
    }
}

static const struct part {
    void (*compare)(struct comparison *comparison);
    const char *table;    /* what is malformed, if most entries are */
    const char *example;  /* what the published values are of */
    const char *files[2]; /* globs for the files that become read-only; with none it only warns */
} parts[] = {
    {compare_levels,
     "the level table at 0x100000",
     "Quick Man's stage",
     {"stages/*", "pointers/levels/*"}},
    {compare_enemies, "the enemy pointers at 0x779c4", "Wood Man's enemies", {"*/enemies/*"}},
    {compare_other_enemies, NULL, "the enemy tables", {NULL}},
    {compare_tracks,
     "the music pointers at 0x6e348",
     "the tracks",
     {"music/*", "pointers/music/*"}},
    {compare_stage_music, NULL, "stage music", {"tables/*-music.bin"}},
    {compare_palettes, "the palette pointers at 0x1e0c00", "Cut Man's palette", {"*palettes/*"}},
    {compare_enemy_properties, "the enemy properties at 0x6e530", NULL, {"enemy-properties/*"}},
};

/* From best to worst. */
enum verdict {
    PASSED,
    DIFFERS,
    FAILED,
};

/* Sets `*reason`, which the caller frees, unless the part passed. */
static enum verdict judge(const struct part *part, struct comparison comparison, char **reason)
{
    part->compare(&comparison);
    if (2 * comparison.malformed > comparison.entries) {
        *reason = g_strdup_printf("%u of %u known entries in %s are malformed",
                                  comparison.malformed, comparison.entries, part->table);
        return FAILED;
    }
    if (comparison.location == 0) {
        return PASSED;
    }
    *reason =
        g_strdup_printf("this %s the published notes on %s (0x%x gives 0x%x, not 0x%x)",
                        comparison.is_clean ? "clean dump contradicts" : "image differs from",
                        part->example, comparison.location, comparison.found, comparison.published);
    return comparison.is_clean && part->files[0] ? FAILED : DIFFERS;
}

static struct comparison begin(const cfs_catalog *catalog, struct cfs_span rom)
{
    return (struct comparison){
        .rom = rom, .survey = catalog->detail, .is_clean = cfs_span_crc32(rom) == CLEAN_CRC32};
}

static void protect(cfs_catalog *catalog, const char *glob, const char *reason)
{
    for (guint i = 0; glob && i < catalog->assets->len; i++) {
        struct cfs_asset *asset = g_ptr_array_index(catalog->assets, i);
        if (g_pattern_match_simple(glob, asset->path)) {
            asset->read_only = reason;
        }
    }
}

/* Leaves out the header checksum, since nothing is known to require that it is a true sum. */
static const char *block_sum_mismatch(const struct comparison *comparison)
{
    return comparison->is_clean && cfs_wily_first_bad_block(comparison->rom) < CFS_WILY_BLOCK_COUNT
               ? "this clean dump contradicts the published notes on its checksums"
               : NULL;
}

void cfs_wily_protect_mismatches(cfs_catalog *catalog, struct cfs_span rom)
{
    const struct comparison comparison = begin(catalog, rom);
    catalog->read_only = block_sum_mismatch(&comparison);
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        g_autofree char *reason = NULL;
        if (judge(part, comparison, &reason) == FAILED) {
            const char *kept = cfs_scan_text(catalog, "%s", reason);
            protect(catalog, part->files[0], kept);
            protect(catalog, part->files[1], kept);
        }
    }
}

void cfs_wily_report_stock(const cfs_catalog *catalog, struct cfs_span rom,
                           struct cfs_report *report)
{
    static const char *const names[] = {
        [PASSED] = "passed", [DIFFERS] = "differs", [FAILED] = "failed"};
    const struct comparison comparison = begin(catalog, rom);
    const char *mismatch = block_sum_mismatch(&comparison);
    enum verdict worst = mismatch ? FAILED : PASSED;
    if (mismatch) {
        cfs_report_finding(report, CFS_SEVERITY_ERROR, NULL,
                           "%s, so all of it is read-only; please report this", mismatch);
    }
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        g_autofree char *reason = NULL;
        enum verdict verdict = judge(part, comparison, &reason);
        if (verdict == FAILED) {
            cfs_report_finding(report, CFS_SEVERITY_ERROR, NULL,
                               "%s, so %s is read-only; please report this", reason,
                               part->files[0]);
        } else if (verdict == DIFFERS) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "%s; unless a hack or an edit did that, please report it", reason);
        }
        worst = MAX(worst, verdict);
    }
    cfs_report_fact(report, "clean", g_variant_new_boolean(comparison.is_clean));
    cfs_report_fact(report, "stock_checks", g_variant_new_string(names[worst]));
}
