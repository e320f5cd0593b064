#include "cartfs/games/smk/overlay.h"

#include "cartfs/games/smk/parts.h"

enum {
    END_POSITION = 0xFFFF,
    CLASS_SHIFT = 6,
    PATTERN_MASK = (1 << CLASS_SHIFT) - 1,
};

#define PATTERN_KIND(columns, rows)                                                                \
    {                                                                                              \
        .noun = "overlay pattern", .size = (columns) * (rows),                                     \
        .shape = {                                                                                 \
            .type = CFS_SHAPE_GRID,                                                                \
            .grid = {.cell_width = 1, .width = (columns), .height = (rows)},                       \
        },                                                                                         \
    }

static const struct cfs_kind pattern_kinds[CFS_SMK_SIZE_CLASSES] = {
    PATTERN_KIND(2, 2),
    PATTERN_KIND(3, 1),
    PATTERN_KIND(1, 3),
    PATTERN_KIND(5, 5),
};

uint32_t cfs_smk_usual_class(uint32_t pattern)
{
    return pattern < 20 ? 0 : pattern < 24 ? 1 : pattern < 28 ? 2 : pattern < 52 ? 3 : 1;
}

bool cfs_smk_read_stamp(struct cfs_span overlay, size_t index, struct cfs_smk_stamp *stamp)
{
    struct cfs_span record =
        cfs_span_slice(overlay, index * CFS_SMK_STAMP_SIZE, CFS_SMK_STAMP_SIZE);
    uint32_t position = cfs_span_le16(record, 1);
    if (record.size < CFS_SMK_STAMP_SIZE || position == END_POSITION) {
        return false;
    }
    uint32_t size_class = record.data[0] >> CLASS_SHIFT;
    *stamp = (struct cfs_smk_stamp){
        .size_class = size_class,
        .pattern = record.data[0] & PATTERN_MASK,
        .x = position % CFS_SMK_MAP_SIDE,
        .y = position / CFS_SMK_MAP_SIDE,
        .width = pattern_kinds[size_class].shape.grid.width,
        .height = pattern_kinds[size_class].shape.grid.height,
    };
    return true;
}

static bool review_stamp(const struct cfs_review *review, size_t index, struct cfs_smk_stamp stamp)
{
    size_t at = index * CFS_SMK_STAMP_SIZE;
    if (index >= CFS_SMK_STAMP_LIMIT) {
        return cfs_review_reject(
            review,
            "the list has not ended at offset 0x%zx; keep to %d records and pad "
            "with 0xff",
            at, CFS_SMK_STAMP_LIMIT);
    }
    if (stamp.pattern >= CFS_SMK_PATTERNS) {
        return cfs_review_reject(review, "the record at offset 0x%zx names pattern %u; use 0 to %d",
                                 at, stamp.pattern, CFS_SMK_PATTERNS - 1);
    }
    if ((stamp.y + stamp.height - 1) * CFS_SMK_MAP_SIDE + stamp.x + stamp.width >
        CFS_SMK_MAP_SIZE) {
        return cfs_review_reject(review,
                                 "the record at offset 0x%zx (x %u, y %u) runs off the end of the "
                                 "map, into other RAM; move it up",
                                 at, stamp.x, stamp.y);
    }
    if (stamp.x + stamp.width > CFS_SMK_MAP_SIDE) {
        cfs_warn(review->warnings, "the record at offset 0x%zx wraps around the right edge", at);
    }
    if (stamp.size_class != cfs_smk_usual_class(stamp.pattern)) {
        cfs_warn(review->warnings,
                 "the record at offset 0x%zx has size class %u, but pattern %u is of class %u; "
                 "Epic Edit will drop it",
                 at, stamp.size_class, stamp.pattern, cfs_smk_usual_class(stamp.pattern));
    }
    return true;
}

static bool validate_overlay(const cfs_catalog *catalog G_GNUC_UNUSED,
                             const struct cfs_asset *asset, struct cfs_span content,
                             GPtrArray *warnings, GError **error)
{
    struct cfs_review review = {.warnings = warnings, .error = error};
    struct cfs_smk_stamp stamp;
    for (size_t i = 0; cfs_smk_read_stamp(content, i, &stamp); i++) {
        review.known =
            cfs_smk_is_unchanged(asset, content, i * CFS_SMK_STAMP_SIZE, CFS_SMK_STAMP_SIZE);
        if (!review_stamp(&review, i, stamp)) {
            return false;
        }
    }
    return true;
}

static void split_overlay(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                          cfs_rows *rows)
{
    struct cfs_smk_stamp stamp;
    for (size_t i = 0; cfs_smk_read_stamp(content, i, &stamp); i++) {
        const uint32_t values[] = {stamp.pattern, stamp.size_class, stamp.x, stamp.y};
        cfs_rows_add(rows, values, G_N_ELEMENTS(values));
    }
}

static GBytes *join_overlay(const struct cfs_asset *asset, const cfs_rows *rows, GError **error)
{
    static const uint32_t limits[] = {PATTERN_MASK, CFS_SMK_SIZE_CLASSES - 1, CFS_SMK_MAP_SIDE - 1,
                                      END_POSITION / CFS_SMK_MAP_SIDE};
    if (rows->len > CFS_SMK_OVERLAY_SIZE / CFS_SMK_STAMP_SIZE) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG, "%u records are too many; keep to %d", rows->len,
                      CFS_SMK_STAMP_LIMIT);
        return NULL;
    }
    g_autoptr(GByteArray) out = g_byte_array_new();
    for (size_t i = 0; i < rows->len; i++) {
        const GArray *row = cfs_rows_at(rows, i);
        if (!cfs_smk_check_row(asset, rows, i, limits, error)) {
            return NULL;
        }
        cfs_append_int(out, 1, CFS_LITTLE_ENDIAN,
                       cfs_row_value(row, 0) | cfs_row_value(row, 1) << CLASS_SHIFT);
        cfs_append_int(out, 2, CFS_LITTLE_ENDIAN,
                       cfs_row_value(row, 2) + cfs_row_value(row, 3) * CFS_SMK_MAP_SIDE);
    }
    /* If the number of records is unchanged, keep the end mark and the bytes after it. */
    struct cfs_span old = cfs_asset_content(asset);
    struct cfs_smk_stamp stamp;
    size_t old_count = 0;
    while (cfs_smk_read_stamp(old, old_count, &stamp)) {
        old_count++;
    }
    if (old_count == rows->len) {
        cfs_append(out, cfs_span_from(old, out->len));
    }
    cfs_append_fill(out, 0xFF, CFS_SMK_OVERLAY_SIZE - out->len);
    return g_byte_array_free_to_bytes(g_steal_pointer(&out));
}

static const char *class_label(uint32_t value)
{
    static const char *const labels[CFS_SMK_SIZE_CLASSES] = {"2x2", "3x1", "1x3", "5x5"};
    return value < CFS_SMK_SIZE_CLASSES ? labels[value] : NULL;
}

/* Each four patterns are alike. */
const char *cfs_smk_pattern_name(uint32_t pattern)
{
    static const char *const names[CFS_SMK_PATTERNS / 4] = {
        "item box",
        "spent item box",
        "zipper",
        "block",
        "oil",
        "jump bar across",
        "jump bar down",
        "five coins as +",
        "five coins as x",
        "three coins rising",
        "three coins falling",
        "three coins across",
        "three coins down",
        "coin",
    };
    return pattern < CFS_SMK_PATTERNS ? names[pattern / 4] : NULL;
}

static const struct cfs_field stamp_fields[CFS_SMK_STAMP_FIELDS] = {
    {.name = "pattern", .width = 1, .label = cfs_smk_pattern_name},
    {.name = "size", .width = 1, .label = class_label},
    {.name = "x", .width = 1},
    {.name = "y", .width = 2},
};

static const struct cfs_kind overlay_kind = {
    .noun = "overlay",
    .shape = CFS_SMK_RECORDS(stamp_fields, .split = split_overlay, .join = join_overlay),
    .size = CFS_SMK_OVERLAY_SIZE,
    .validate = validate_overlay,
};

/* Why stamps and patterns cannot be trusted to have the sizes of `pattern_kinds`; NULL if they can.
 */
static const char *check_sizes(struct cfs_span bytes, struct cfs_smk_location sizes)
{
    for (uint32_t i = 0; i < CFS_SMK_SIZE_CLASSES; i++) {
        if (cfs_span_u8(bytes, sizes.offset + 2 * i) != pattern_kinds[i].shape.grid.width ||
            cfs_span_u8(bytes, sizes.offset + 2 * i + 1) != pattern_kinds[i].shape.grid.height) {
            return "a hack has changed the sizes of the overlay patterns, and cartfs knows only "
                   "2x2, 3x1, 1x3 and 5x5";
        }
    }
    return sizes.read_only;
}

void cfs_smk_scan_overlays(cfs_catalog *catalog, const struct cfs_image *image)
{
    static const struct cfs_table overlays = {
        .naming = CFS_SMK_TRACK_FILE("overlay"),
        .kind = &overlay_kind,
        .count = CFS_SMK_TRACKS,
        .stride = CFS_SMK_OVERLAY_SIZE,
    };
    static const struct cfs_naming patterns = {.folder = "common/overlay-patterns", .digits = 2};

    const struct cfs_smk_location *tables = cfs_smk_rom_of(catalog)->tables;
    size_t first_overlay = catalog->assets->len;
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        cfs_smk_scan_slot(catalog, image, &overlays, CFS_SMK_TABLE_OVERLAYS, track);
    }

    size_t first_pattern = catalog->assets->len;
    uint32_t pointers = tables[CFS_SMK_TABLE_PATTERNS].offset;
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, (struct cfs_extent){pointers, 2 * CFS_SMK_PATTERNS},
                   "overlay pattern pointers");
    for (uint32_t i = 0; i < CFS_SMK_PATTERNS; i++) {
        cfs_smk_scan_shared_record(catalog, image, cfs_naming_path(catalog, &patterns, i),
                                   &pattern_kinds[cfs_smk_usual_class(i)],
                                   cfs_smk_follow_near(image->parts[0], pointers + 2 * i));
    }
    cfs_smk_protect(catalog, first_pattern, tables[CFS_SMK_TABLE_PATTERNS].read_only);
    cfs_smk_protect(catalog, first_overlay,
                    check_sizes(image->parts[0], tables[CFS_SMK_TABLE_PATTERN_SIZES]));
}
