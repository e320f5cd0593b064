/* Where karts start, and where a lap ends. */
#include "cartfs/games/smk/parts.h"
#include "cartfs/games/smk/playable.h"

enum {
    RACE_STARTS = 0xC8, /* from the region's start data */
    RACE_START_SIZE = 6,
    START_STRIDE = 8, /* the two bytes between race starts are addresses of code */
    COLUMN_DISTANCE = 4,
    BATTLE_START_SIZE = 8,
    ROUTINE_SIZE = 2, /* a script leads to the address of a routine, and its positions follow */

    LAP_LINE_SIZE = 6,
};

struct bounds {
    uint32_t least, most;
};

/* Checks a record's leading fields, each against its own bounds. */
static bool review_fields(const struct cfs_asset *asset, struct cfs_span content,
                          const struct bounds *bounds, size_t count, GPtrArray *warnings,
                          GError **error)
{
    for (size_t i = 0; i < count; i++) {
        const struct cfs_field *field = &asset->kind->shape.records.fields[i];
        const struct cfs_review review = {
            warnings, error, cfs_smk_is_unchanged(asset, content, field->offset, field->width)};
        uint32_t value = cfs_span_int(content, field->offset, field->width, field->order);
        if ((value < bounds[i].least || value > bounds[i].most) &&
            !cfs_review_reject(&review, "%s at offset 0x%x is %u; use %u to %u", field->name,
                               field->offset, value, bounds[i].least, bounds[i].most)) {
            return false;
        }
    }
    return true;
}

static const struct bounds on_the_map[] = {
    {0, CFS_SMK_PIXELS - 1},
    {0, CFS_SMK_PIXELS - 1},
    {0, CFS_SMK_PIXELS - 1},
    {0, CFS_SMK_PIXELS - 1},
};

static bool validate_race_start(const cfs_catalog *catalog G_GNUC_UNUSED,
                                const struct cfs_asset *asset, struct cfs_span content,
                                GPtrArray *warnings, GError **error)
{
    int distance = (int16_t)cfs_span_le16(content, COLUMN_DISTANCE);
    if (distance < -256 || distance > 255) {
        cfs_warn(warnings, "the second column is %d pixels away; Epic Edit reads only -256 to 255",
                 distance);
    }
    return review_fields(asset, content, on_the_map, 2, warnings, error);
}

static bool validate_battle_start(const cfs_catalog *catalog G_GNUC_UNUSED,
                                  const struct cfs_asset *asset, struct cfs_span content,
                                  GPtrArray *warnings, GError **error)
{
    return review_fields(asset, content, on_the_map, G_N_ELEMENTS(on_the_map), warnings, error);
}

static bool validate_lap_line(const cfs_catalog *catalog G_GNUC_UNUSED,
                              const struct cfs_asset *asset, struct cfs_span content,
                              GPtrArray *warnings, GError **error)
{
    static const struct bounds bounds[] = {
        {0, CFS_SMK_PIXELS - 1},
        {0, CFS_SMK_CELLS * CFS_SMK_CELLS - 1},
        {1, CFS_SMK_CELLS},
        {1, CFS_SMK_CELLS},
    };
    uint32_t y = cfs_span_le16(content, 0);
    uint32_t top = cfs_span_le16(content, 2) / CFS_SMK_CELLS * CFS_SMK_CELL_PIXELS;
    uint32_t height = cfs_span_u8(content, 5) * (uint32_t)CFS_SMK_CELL_PIXELS;
    if (height > 0 && (y < top || y >= top + height)) {
        cfs_warn(warnings,
                 "the lap line at y %u is outside its area, which covers y %u to %u, so no lap "
                 "will ever count",
                 y, top, top + height - 1);
    }
    return review_fields(asset, content, bounds, G_N_ELEMENTS(bounds), warnings, error);
}

static const struct cfs_field race_fields[] = {
    {.name = "x", .offset = 0, .width = 2},
    {.name = "y", .offset = 2, .width = 2},
    {.name = "second-column", .offset = COLUMN_DISTANCE, .width = 2},
};

static const struct cfs_field stock_battle_fields[] = {
    {.name = "x1", .offset = 4, .width = 2},
    {.name = "y1", .offset = 6, .width = 2},
    {.name = "x2", .offset = 0, .width = 2},
    {.name = "y2", .offset = 2, .width = 2},
};

static const struct cfs_field moved_battle_fields[] = {
    {.name = "x1", .offset = 0, .width = 2},
    {.name = "y1", .offset = 2, .width = 2},
    {.name = "x2", .offset = 4, .width = 2},
    {.name = "y2", .offset = 6, .width = 2},
};

static const struct cfs_field lap_line_fields[] = {
    {.name = "y", .offset = 0, .width = 2},
    {.name = "cell", .offset = 2, .width = 2},
    {.name = "width", .offset = 4, .width = 1},
    {.name = "height", .offset = 5, .width = 1},
};

#define ONE_RECORD(noun_, fields_, size_, ...)                                                     \
    {                                                                                              \
        .noun = (noun_), .shape = CFS_SMK_RECORDS(fields_, .size = (size_), .count = 1),           \
        .size = (size_), __VA_ARGS__                                                               \
    }

static const struct cfs_kind race_start_kind =
    ONE_RECORD("race start", race_fields, RACE_START_SIZE, .validate = validate_race_start,
               .cross_check = cfs_smk_check_start);
static const struct cfs_kind stock_battle_kind = ONE_RECORD(
    "battle start", stock_battle_fields, BATTLE_START_SIZE, .validate = validate_battle_start);
static const struct cfs_kind moved_battle_kind = ONE_RECORD(
    "battle start", moved_battle_fields, BATTLE_START_SIZE, .validate = validate_battle_start);
static const struct cfs_kind lap_line_kind =
    ONE_RECORD("lap line", lap_line_fields, LAP_LINE_SIZE, .validate = validate_lap_line);

static const struct cfs_naming start_naming = CFS_SMK_TRACK_FILE("start");

/* The game finds a track's start through the first word of a script, and the script through a table
 * by track. Gives the reason if that does not lead to `record`. */
static const char *check_script(const struct cfs_smk_rom *rom, struct cfs_span bytes,
                                uint32_t track, uint32_t record)
{
    struct cfs_smk_location scripts = rom->tables[CFS_SMK_TABLE_START_SCRIPTS];
    uint32_t script = cfs_smk_follow_near(bytes, scripts.offset + 2 * track);
    if (rom->is_code_known && cfs_smk_follow_near(bytes, script) + ROUTINE_SIZE != record) {
        return "a hack has changed how the karts are placed on this track, so the game does not "
               "read this record for it";
    }
    return scripts.read_only;
}

static void scan_battle_start(cfs_catalog *catalog, const struct cfs_image *image, uint32_t course)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_smk_location table = rom->tables[CFS_SMK_TABLE_BATTLE_STARTS];
    const char *path = cfs_naming_path(catalog, &start_naming, CFS_SMK_RACES + course);
    if (rom->patched[CFS_SMK_PATCH_BATTLE_STARTS]) {
        cfs_smk_scan_record(catalog, image, path, &moved_battle_kind,
                            table.offset + BATTLE_START_SIZE * course);
        return;
    }
    uint32_t record =
        cfs_smk_follow_near(image->parts[0], table.offset + START_STRIDE * course) + ROUTINE_SIZE;
    size_t first = catalog->assets->len;
    const char *unused = check_script(rom, image->parts[0], CFS_SMK_RACES + course, record);
    /* A read-only start must not be a symlink, or a write would reach another course's file. */
    (unused ? cfs_smk_scan_record : cfs_smk_scan_shared_record)(catalog, image, path,
                                                                &stock_battle_kind, record);
    cfs_smk_protect(catalog, first, table.read_only ? table.read_only : unused);
}

void cfs_smk_scan_starts(cfs_catalog *catalog, const struct cfs_image *image)
{
    static const uint8_t places[CFS_SMK_RACES] = {14, 10, 7,  8, 15, 19, 16, 4, 17, 13,
                                                  6,  12, 11, 5, 18, 9,  2,  3, 1,  0};
    static const struct cfs_table lap_lines = {
        .naming = CFS_SMK_TRACK_FILE("lap-line"),
        .kind = &lap_line_kind,
        .count = CFS_SMK_RACES,
        .stride = LAP_LINE_SIZE,
    };

    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    for (uint32_t track = 0; track < CFS_SMK_RACES; track++) {
        uint32_t record = rom->region->start_data + RACE_STARTS + START_STRIDE * places[track];
        struct cfs_asset *start =
            cfs_smk_scan_record(catalog, image, cfs_naming_path(catalog, &start_naming, track),
                                &race_start_kind, record);
        start->slot = track;
        start->read_only = check_script(rom, image->parts[0], track, record);
    }
    for (uint32_t course = 0; course < CFS_SMK_BATTLES; course++) {
        scan_battle_start(catalog, image, course);
    }
    for (uint32_t track = 0; track < CFS_SMK_RACES; track++) {
        cfs_smk_scan_slot(catalog, image, &lap_lines, CFS_SMK_TABLE_LAP_LINES, track);
    }
}
