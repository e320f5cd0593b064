/* A race's obstacles, and the zones that choose which group of them is shown. */
#include "cartfs/games/smk/parts.h"

enum {
    OBJECT_WORDS = 32,
    COORDINATE_BITS = 7,
    COORDINATE_MASK = (1 << COORDINATE_BITS) - 1,

    ZONE_POINTERS = 0x4DB93,
    OBJECT_TYPES = 0x28, /* two arrays by track, from the region's start data */
    ZONE_CHOICES = 0x41,
    ZONE_LIST_SIZE = 5,
    ZONES_SIZE = 2 * ZONE_LIST_SIZE,
    ZONE_END = 0xFF,
    PILLARS = -1,
};

static void split_objects(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                          cfs_rows *rows)
{
    for (size_t at = 0; cfs_span_holds(content, at, 2); at += 2) {
        uint32_t word = cfs_span_le16(content, at);
        const uint32_t values[] = {word & COORDINATE_MASK,
                                   word >> COORDINATE_BITS & COORDINATE_MASK,
                                   word >> 2 * COORDINATE_BITS};
        cfs_rows_add(rows, values, G_N_ELEMENTS(values));
    }
}

static GBytes *join_objects(const struct cfs_asset *asset, const cfs_rows *rows, GError **error)
{
    static const uint32_t limits[] = {COORDINATE_MASK, COORDINATE_MASK, 3};
    if (rows->len != OBJECT_WORDS) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "there are %u records; give all %d, with zeros for unused ones", rows->len,
                      OBJECT_WORDS);
        return NULL;
    }
    uint8_t words[2 * OBJECT_WORDS];
    for (size_t i = 0; i < OBJECT_WORDS; i++) {
        const GArray *row = cfs_rows_at(rows, i);
        if (!cfs_smk_check_row(asset, rows, i, limits, error)) {
            return NULL;
        }
        cfs_put_int(words + 2 * i, 2, CFS_LITTLE_ENDIAN,
                    cfs_row_value(row, 0) | cfs_row_value(row, 1) << COORDINATE_BITS |
                        cfs_row_value(row, 2) << 2 * COORDINATE_BITS);
    }
    return cfs_span_copy(CFS_SPAN(words));
}

/* Only Match Race objects move. 0 has no name, because every obstacle holds it too. */
static const char *motion_label(uint32_t value)
{
    return value == 0 ? NULL : value == 1 ? "moves vertically" : "still";
}

static const struct cfs_field object_fields[] = {
    {.name = "x", .width = 1},
    {.name = "y", .width = 1},
    {.name = "motion", .width = 1, .label = motion_label},
};

static const struct cfs_kind objects_kind = {
    .noun = "object list",
    .shape = CFS_SMK_RECORDS(object_fields, .count = OBJECT_WORDS, .split = split_objects,
                             .join = join_objects),
    .size = 2 * OBJECT_WORDS,
};

static bool validate_zones(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                           struct cfs_span content, GPtrArray *warnings, GError **error)
{
    for (size_t at = 0; at < ZONES_SIZE; at += ZONE_LIST_SIZE) {
        const struct cfs_review review = {warnings, error,
                                          cfs_smk_is_unchanged(asset, content, at, ZONE_LIST_SIZE)};
        const uint8_t *list = content.data + at;
        if (!memchr(list, ZONE_END, ZONE_LIST_SIZE) &&
            !cfs_review_reject(&review,
                               "the list at offset 0x%zx has no end; close it with 0xff after at "
                               "most four area numbers",
                               at)) {
            return false;
        }
        for (size_t i = 1; i < ZONE_LIST_SIZE && list[i - 1] != ZONE_END; i++) {
            if (list[i] < list[i - 1]) {
                cfs_warn(warnings, "the area numbers fall at offset 0x%zx, so a zone is empty",
                         at + i);
            }
        }
    }
    return true;
}

/* A record for the front view, then one for the rear view. */
static const struct cfs_field zone_fields[] = {
    {.name = "area1", .offset = 0, .width = 1}, {.name = "area2", .offset = 1, .width = 1},
    {.name = "area3", .offset = 2, .width = 1}, {.name = "area4", .offset = 3, .width = 1},
    {.name = "end", .offset = 4, .width = 1},
};

static const struct cfs_kind zones_kind = {
    .noun = "object zones",
    .shape = CFS_SMK_RECORDS(zone_fields, .size = ZONE_LIST_SIZE, .count = 2),
    .size = ZONES_SIZE,
    .validate = validate_zones,
};

/* The stock game takes a list of zone pointers by the track's object type, and then one of them by
 * another byte of the track's. That second array has been seen only in the US release. */
static bool is_zone_pointer(const struct cfs_smk_rom *rom, struct cfs_span bytes, uint32_t track,
                            uint32_t pointer)
{
    if (!rom->is_code_known || !cfs_smk_is_us(rom)) {
        return true;
    }
    uint32_t type = cfs_span_u8(bytes, rom->region->start_data + OBJECT_TYPES + track);
    uint32_t choice = cfs_span_u8(bytes, rom->region->start_data + ZONE_CHOICES + track);
    return cfs_smk_follow_near(bytes, rom->tables[CFS_SMK_TABLE_ZONES].offset + type) + choice ==
           pointer;
}

static void scan_zones(cfs_catalog *catalog, const struct cfs_image *image, uint32_t track)
{
    /* Each race's place among the stock pointers. Ghost Valley has pillars instead of zones. */
    static const int8_t places[CFS_SMK_RACES] = {
        2, PILLARS, 12, 8, 15, 10, 17, 0, PILLARS, 9, 5, 13, 14, 17, 3, 1, PILLARS, 7, 4, 11};
    static const struct cfs_naming naming = CFS_SMK_TRACK_FILE("zones");

    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_smk_location zones = rom->tables[CFS_SMK_TABLE_ZONES];
    struct cfs_span bytes = image->parts[0];
    const char *path = cfs_naming_path(catalog, &naming, track);
    size_t first = catalog->assets->len;
    if (rom->patched[CFS_SMK_PATCH_ZONES]) {
        cfs_smk_scan_record(catalog, image, path, &zones_kind, zones.offset + ZONES_SIZE * track);
    } else if (places[track] != PILLARS) {
        uint32_t pointer = ZONE_POINTERS + 2 * (uint32_t)places[track];
        uint32_t offset = cfs_smk_follow_near(bytes, pointer);
        if (is_zone_pointer(rom, bytes, track, pointer)) {
            cfs_smk_scan_shared_record(catalog, image, path, &zones_kind, offset);
        } else {
            cfs_smk_scan_record(catalog, image, path, &zones_kind, offset)->read_only =
                "the track's object type has been changed, so the game does not use these zones "
                "for it; save the ROM once in Epic Edit, which gives each race its own";
        }
    }
    cfs_smk_protect(catalog, first, zones.read_only);
}

void cfs_smk_scan_objects(cfs_catalog *catalog, const struct cfs_image *image)
{
    static const struct cfs_table objects = {
        .naming = CFS_SMK_TRACK_FILE("objects"),
        .kind = &objects_kind,
        .count = CFS_SMK_RACES,
        .stride = 2 * OBJECT_WORDS,
    };
    for (uint32_t track = 0; track < CFS_SMK_RACES; track++) {
        cfs_smk_scan_slot(catalog, image, &objects, CFS_SMK_TABLE_OBJECTS, track);
    }
    for (uint32_t track = 0; track < CFS_SMK_RACES; track++) {
        scan_zones(catalog, image, track);
    }
}
