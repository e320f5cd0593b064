/* The form of ai.bin. ai_bank.c finds and stores its two lists. */
#include "cartfs/games/smk/ai.h"

enum {
    LAST_SHAPE = 0x0C,
    END_MARK = 0xFF,
    AREA_LIMIT = 127, /* the game's grid marks "no area" with 0x7F */
};

size_t cfs_smk_area_size(uint32_t shape)
{
    return cfs_smk_is_triangle(shape) ? CFS_SMK_AI_HEIGHT : CFS_SMK_AI_HEIGHT + 1;
}

struct cfs_smk_areas cfs_smk_measure_areas(struct cfs_span bytes)
{
    struct cfs_smk_areas areas = {0};
    for (; areas.size < bytes.size && bytes.data[areas.size] != END_MARK; areas.count++) {
        areas.size += cfs_smk_area_size(bytes.data[areas.size]);
    }
    areas.size++;
    return areas;
}

size_t cfs_smk_ai_measure(struct cfs_span content)
{
    struct cfs_smk_areas areas = cfs_smk_measure_areas(content);
    return areas.size + areas.count * CFS_SMK_TARGET_SIZE;
}

static const char *shape_label(uint32_t value)
{
    static const char *const labels[] = {"rectangle", "top left triangle", "top right triangle",
                                         "bottom right triangle", "bottom left triangle"};
    return value % 2 == 0 && value <= CFS_SMK_BOTTOM_LEFT ? labels[value / 2] : NULL;
}

static bool review_area(const struct cfs_review *review, struct cfs_span area, size_t at)
{
    uint8_t shape = area.data[CFS_SMK_AI_SHAPE];
    uint8_t width = area.data[CFS_SMK_AI_WIDTH];
    uint8_t height = area.data[area.size - 1];
    if (shape % 2 != 0 || shape > LAST_SHAPE) {
        return cfs_review_reject(
            review,
            "0x%02x at offset 0x%zx is no shape; use 0 for a rectangle, or 2, 4, "
            "6 or 8 for a triangle",
            shape, at);
    }
    if (MAX(area.data[CFS_SMK_AI_X], area.data[CFS_SMK_AI_Y]) >= CFS_SMK_CELLS ||
        MIN(width, height) == 0 || MAX(width, height) > CFS_SMK_CELLS) {
        return cfs_review_reject(
            review,
            "the area at offset 0x%zx is %ux%u at x %u, y %u; use sides of 1 to "
            "%d cells and coordinates below that",
            at, width, height, area.data[CFS_SMK_AI_X], area.data[CFS_SMK_AI_Y], CFS_SMK_CELLS);
    }
    if (shape > CFS_SMK_BOTTOM_LEFT) {
        cfs_warn(review->warnings, "Epic Edit misreads shape 0x%02x, at offset 0x%zx", shape, at);
    }
    if (width > (cfs_smk_runs_left(shape) ? area.data[CFS_SMK_AI_X] + 1
                                          : CFS_SMK_CELLS - area.data[CFS_SMK_AI_X]) ||
        height > (cfs_smk_runs_up(shape) ? area.data[CFS_SMK_AI_Y] + 1
                                         : CFS_SMK_CELLS - area.data[CFS_SMK_AI_Y])) {
        cfs_warn(review->warnings, "the area at offset 0x%zx reaches past the map's edge", at);
    }
    return true;
}

static bool holds(struct cfs_span whole, struct cfs_span part)
{
    return whole.size > 0 && memmem(whole.data, whole.size, part.data, part.size);
}

bool cfs_smk_ai_validate(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                         struct cfs_span content, GPtrArray *warnings, GError **error)
{
    struct cfs_span old = cfs_asset_content(asset);
    struct cfs_smk_areas old_areas = cfs_smk_measure_areas(old);
    struct cfs_smk_areas areas = cfs_smk_measure_areas(content);
    struct cfs_review review = {warnings, error, asset->content && areas.count == old_areas.count};
    if ((areas.count == 0 || areas.count > AREA_LIMIT) &&
        !cfs_review_reject(&review, "it has %zu areas; give 1 to %d", areas.count, AREA_LIMIT)) {
        return false;
    }
    for (size_t i = 0, at = 0; i < areas.count; i++) {
        struct cfs_span area = cfs_span_slice(content, at, cfs_smk_area_size(content.data[at]));
        review.known = holds(cfs_span_slice(old, 0, old_areas.size), area);
        if (!review_area(&review, area, at)) {
            return false;
        }
        size_t target = areas.size + i * CFS_SMK_TARGET_SIZE;
        if (MAX(content.data[target], content.data[target + 1]) >= CFS_SMK_MAP_SIDE) {
            cfs_warn(warnings, "the target at offset 0x%zx is off the map", target);
        }
        at += area.size;
    }
    return true;
}

void cfs_smk_ai_split(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                      cfs_rows *rows)
{
    struct cfs_smk_areas areas = cfs_smk_measure_areas(content);
    for (size_t i = 0, at = 0; i < areas.count; i++) {
        size_t size = cfs_smk_area_size(content.data[at]);
        uint32_t values[CFS_SMK_AI_FIELDS];
        for (size_t column = CFS_SMK_AI_SHAPE; column <= CFS_SMK_AI_HEIGHT; column++) {
            values[column] = cfs_span_u8(content, at + MIN(column, size - 1));
        }
        for (size_t byte = 0; byte < CFS_SMK_TARGET_SIZE; byte++) {
            values[CFS_SMK_AI_TARGET_X + byte] =
                cfs_span_u8(content, areas.size + i * CFS_SMK_TARGET_SIZE + byte);
        }
        cfs_rows_add(rows, values, CFS_SMK_AI_FIELDS);
        at += size;
    }
}

static void append_columns(GByteArray *out, const GArray *row, size_t first, size_t count)
{
    for (size_t column = first; column < first + count; column++) {
        cfs_append_int(out, 1, CFS_LITTLE_ENDIAN, cfs_row_value(row, column));
    }
}

GBytes *cfs_smk_ai_join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error)
{
    static const uint32_t limits[CFS_SMK_AI_FIELDS] = {END_MARK - 1, 255, 255, 255,
                                                       255,          255, 255, 255};
    g_autoptr(GByteArray) out = g_byte_array_new();
    for (size_t i = 0; i < rows->len; i++) {
        const GArray *row = cfs_rows_at(rows, i);
        size_t size = cfs_smk_area_size(cfs_row_value(row, CFS_SMK_AI_SHAPE));
        if (!cfs_smk_check_row(asset, rows, i, limits, error)) {
            return NULL;
        }
        if (cfs_row_value(row, size - 1) != cfs_row_value(row, CFS_SMK_AI_HEIGHT)) {
            cfs_error_set(error, CFS_ERROR_INVALID,
                          "record %zu is a triangle; give it the same width and height", i);
            return NULL;
        }
        append_columns(out, row, CFS_SMK_AI_SHAPE, size);
    }
    cfs_append_fill(out, END_MARK, 1);
    for (size_t i = 0; i < rows->len; i++) {
        append_columns(out, cfs_rows_at(rows, i), CFS_SMK_AI_TARGET_X, CFS_SMK_TARGET_SIZE);
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&out));
}

const struct cfs_field cfs_smk_ai_fields[CFS_SMK_AI_FIELDS] = {
    [CFS_SMK_AI_SHAPE] = {.name = "shape", .width = 1, .label = shape_label},
    [CFS_SMK_AI_X] = {.name = "x", .width = 1},
    [CFS_SMK_AI_Y] = {.name = "y", .width = 1},
    [CFS_SMK_AI_WIDTH] = {.name = "width", .width = 1},
    [CFS_SMK_AI_HEIGHT] = {.name = "height", .width = 1},
    [CFS_SMK_AI_TARGET_X] = {.name = "target-x", .width = 1},
    [CFS_SMK_AI_TARGET_Y] = {.name = "target-y", .width = 1},
    [CFS_SMK_AI_FLAGS] = {.name = "flags", .width = 1},
};
