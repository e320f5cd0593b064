#include "cartfs/games/wily/stage_kinds.h"

#include "cartfs/games/review.h"
#include "cartfs/games/wily/store.h"
#include "cartfs/games/wily/survey.h"

/* The game's own limit is unknown. This only bounds what a stray pointer can make us read. */
enum {
    MOST_CELLS = 128 * 128
};

/* Refuses a map that names a screen which the stage lacks, unless it already named that one. */
static bool check_screens(const struct cfs_asset *asset, struct cfs_span content, GError **error)
{
    const struct cfs_wily_stage *stage = asset->detail;
    struct cfs_span old = cfs_asset_content(asset);
    bool was_named[CFS_WILY_TABLE_LIMIT] = {false};
    for (size_t at = CFS_WILY_MAP_HEADER; at < old.size; at += 2) {
        was_named[cfs_span_u8(old, at + 1)] |= cfs_span_be16(old, at) != CFS_WILY_EMPTY_CELL;
    }
    size_t width = cfs_span_be16(content, 0);
    for (size_t at = CFS_WILY_MAP_HEADER; at < content.size; at += 2) {
        uint8_t screen = cfs_span_u8(content, at + 1);
        if (cfs_span_be16(content, at) != CFS_WILY_EMPTY_CELL && screen >= stage->screens.count &&
            !was_named[screen]) {
            size_t cell = (at - CFS_WILY_MAP_HEADER) / 2;
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the cell at %zu,%zu (offset 0x%zx) names screen %02x, but the stage "
                            "has %u screens; use one in screens/, or ffff for none",
                            cell % width, cell / width, at, screen, stage->screens.count);
        }
    }
    return true;
}

static bool validate_map(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                         struct cfs_span content, GPtrArray *warnings, GError **error)
{
    if (content.size <= CFS_WILY_MAP_HEADER) {
        return cfs_fail(error, CFS_ERROR_INVALID, "the map is %ux%u; give it at least one cell",
                        cfs_span_be16(content, 0), cfs_span_be16(content, 2));
    }
    if (!check_screens(asset, content, error)) {
        return false;
    }
    const struct cfs_wily_stage *stage = asset->detail;
    uint32_t needed = cfs_wily_screens_needed(content);
    if (needed == 0) {
        cfs_warn(warnings, "every cell is empty, so the stage has no screen to start on");
    } else if (needed > stage->screens.count) {
        cfs_warn(warnings, "names screen %02x, but the stage has %u screens", needed - 1,
                 stage->screens.count);
    } else if (stage->enemies.count > 0 && needed > stage->enemies.count) {
        cfs_warn(warnings, "names screen %02x, but the stage has %u enemy lists", needed - 1,
                 stage->enemies.count);
    }
    if (asset->content && cfs_span_be32(content, 0) != cfs_span_be32(cfs_asset_content(asset), 0)) {
        cfs_warn(warnings, "its size changed, and continue-points.bin picks cells "
                           "of it; check that they are still the right ones");
    }
    return true;
}

const struct cfs_kind cfs_wily_map_kind = {
    .noun = "stage map",
    .shape = {.type = CFS_SHAPE_GRID,
              .grid = {.cell_width = 2, .size_width = 2, .order = CFS_BIG_ENDIAN}},
    .placement = CFS_WILY_MOVABLE,
    .length = CFS_LENGTH_STATED,
    .max_size = CFS_WILY_MAP_HEADER + 2 * MOST_CELLS,
    .validate = validate_map,
    .store = cfs_wily_store,
};

static const struct cfs_field continue_fields[] = {
    {.name = "start", .offset = 0, .width = 2, .order = CFS_BIG_ENDIAN},
    {.name = "midway", .offset = 2, .width = 2, .order = CFS_BIG_ENDIAN},
    {.name = "boss", .offset = 4, .width = 2, .order = CFS_BIG_ENDIAN},
    {.name = "fourth", .offset = 6, .width = 2, .order = CFS_BIG_ENDIAN},
};

const struct cfs_kind cfs_wily_continue_points_kind = {
    .noun = "set of continue points",
    .shape = {.type = CFS_SHAPE_RECORDS,
              .records = {continue_fields, G_N_ELEMENTS(continue_fields), .size = 8, .count = 1}},
    .placement = CFS_WILY_MOVABLE,
    .size = 8,
    .store = cfs_wily_store,
};

const struct cfs_kind cfs_wily_screen_kind = {
    .noun = "screen",
    .shape = {.type = CFS_SHAPE_GRID,
              .grid = {.cell_width = 1,
                       .width = CFS_WILY_SCREEN_WIDTH,
                       .height = CFS_WILY_SCREEN_HEIGHT}},
    .placement = CFS_WILY_MOVABLE,
    .size = CFS_WILY_SCREEN_WIDTH * CFS_WILY_SCREEN_HEIGHT,
    .store = cfs_wily_store_member,
};

/* The largest sizes of these two are Quick Man's, the only ones published. */
const struct cfs_kind cfs_wily_tsa_kind = {
    .noun = "TSA",
    .placement = CFS_WILY_UNMEASURED,
    .max_size = 0x872,
};

const struct cfs_kind cfs_wily_tsa_properties_kind = {
    .noun = "table of TSA properties",
    .placement = CFS_WILY_UNMEASURED,
    .max_size = 0x100,
};
