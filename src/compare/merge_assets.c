/* Deciding what each asset holds after a merge. */
#include "cartfs/compare/conflict.h"
#include "cartfs/compare/merge_plan.h"
#include "cartfs/compare/movable.h"
#include "cartfs/compare/moves.h"
#include "cartfs/compare/units.h"
#include "cartfs/compare/versions.h"

/* One path in each version; NULL where it is absent. */
struct trio {
    const char *path;
    const struct cfs_asset *in[CFS_VERSION_COUNT];
};

static struct trio trio_at(const cfs_merge *merge, const char *path)
{
    struct trio trio = {.path = path};
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        trio.in[i] = cfs_catalog_find(merge->versions[i]->catalog, path);
    }
    return trio;
}

static bool agree(const struct trio *trio, enum cfs_version a, enum cfs_version b)
{
    return cfs_versions_agree(trio->in[a], trio->in[b]);
}

static bool lines_up(const struct trio *trio)
{
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        if (!trio->in[i] || !trio->in[i]->content ||
            !cfs_units_line_up(trio->in[CFS_BASE], trio->in[i])) {
            return false;
        }
    }
    return true;
}

static GBytes *merge_units(cfs_merge *merge, const struct trio *trio)
{
    struct cfs_span content = cfs_asset_content(trio->in[CFS_OURS]);
    uint8_t *merged = g_memdup2(content.data, content.size);
    g_autoptr(GArray) units = cfs_units_list(trio->in[CFS_OURS]);
    for (guint i = 0; i < units->len; i++) {
        const struct cfs_unit *unit = &g_array_index(units, struct cfs_unit, i);
        uint32_t base = cfs_unit_value(unit, trio->in[CFS_BASE]);
        uint32_t ours = cfs_unit_value(unit, trio->in[CFS_OURS]);
        uint32_t theirs = cfs_unit_value(unit, trio->in[CFS_THEIRS]);
        if (theirs == base || theirs == ours) {
            continue;
        }
        if (ours != base) {
            g_autofree char *where = cfs_unit_describe(unit);
            int digits = 2 * unit->width;
            cfs_conflict_add(merge, CFS_SETTLED_BY_EITHER,
                             "%s: %s was %0*x; ours has %0*x, theirs %0*x", trio->path, where,
                             digits, base, digits, ours, digits, theirs);
        }
        if (ours == base || merge->preferred == CFS_THEIRS) {
            cfs_unit_put(unit, merged, theirs);
        }
    }
    return g_bytes_new_take(merged, content.size);
}

static const char *verb_for(const struct trio *trio, enum cfs_version side)
{
    const struct cfs_asset *base = trio->in[CFS_BASE];
    const struct cfs_asset *asset = trio->in[side];
    if (!base || !asset) {
        return base ? "removed" : "added";
    }
    if (!asset->content) {
        return "damaged";
    }
    bool is_grid = asset->kind->shape.type == CFS_SHAPE_GRID;
    return is_grid && base->content && !cfs_units_line_up(base, asset) ? "resized" : "changed";
}

static enum cfs_version settled_side(const cfs_merge *merge)
{
    return merge->preferred == CFS_THEIRS ? CFS_THEIRS : CFS_OURS;
}

static size_t count_differences(const struct cfs_asset *a, const struct cfs_asset *b)
{
    struct cfs_span first = cfs_asset_content(a);
    struct cfs_span second = cfs_asset_content(b);
    size_t count = 0;
    for (size_t at = 0; at < first.size; at++) {
        count += first.data[at] != cfs_span_u8(second, at);
    }
    return count;
}

/* The grid of the base that this side may have moved here and then edited: one that is no longer
 * in its own slot, and that the side's grid is at least twice as close to. NULL if there is none.
 */
static const struct cfs_asset *possible_source(const cfs_merge *merge, const struct trio *trio,
                                               enum cfs_version side)
{
    const struct cfs_asset *grid = trio->in[side];
    const cfs_catalog *base = merge->versions[CFS_BASE]->catalog;
    size_t distance = count_differences(grid, trio->in[CFS_BASE]);
    for (guint i = 0; grid->kind->shape.type == CFS_SHAPE_GRID && i < base->assets->len; i++) {
        const struct cfs_asset *other = cfs_catalog_at(base, i);
        if (other->content && other->kind->shape.type == CFS_SHAPE_GRID &&
            cfs_units_line_up(other, grid) && 2 * count_differences(grid, other) < distance &&
            !cfs_versions_agree(other,
                                cfs_catalog_find(merge->versions[side]->catalog, other->path))) {
            return other;
        }
    }
    return NULL;
}

/* Merging cells would put the other side's edits into the wrong level. */
static bool report_possible_move(cfs_merge *merge, const struct trio *trio, enum cfs_version side)
{
    const struct cfs_asset *source = possible_source(merge, trio, side);
    if (source) {
        cfs_conflict_add(merge, CFS_SETTLED_BY_EITHER,
                         "%s: both changed it, and in %s it is more like the base's %s; cartfs "
                         "cannot tell whether that was moved here",
                         trio->path, side == CFS_OURS ? "ours" : "theirs", source->path);
    }
    return source != NULL;
}

/* The side whose version is taken whole; CFS_BASE if the two are merged unit by unit. */
static enum cfs_version choose(cfs_merge *merge, const struct trio *trio)
{
    if (agree(trio, CFS_THEIRS, CFS_BASE) || agree(trio, CFS_THEIRS, CFS_OURS)) {
        return CFS_OURS;
    }
    if (agree(trio, CFS_OURS, CFS_BASE)) {
        return CFS_THEIRS;
    }
    if (lines_up(trio)) {
        bool is_unsure = report_possible_move(merge, trio, CFS_THEIRS) ||
                         report_possible_move(merge, trio, CFS_OURS);
        return is_unsure ? settled_side(merge) : CFS_BASE;
    }
    cfs_conflict_add(merge, CFS_SETTLED_BY_EITHER,
                     "%s: ours %s it and theirs %s it, and it only merges whole", trio->path,
                     verb_for(trio, CFS_OURS), verb_for(trio, CFS_THEIRS));
    return settled_side(merge);
}

static const char *size_path_of(const struct trio *trio)
{
    const struct cfs_asset *asset = trio->in[CFS_OURS];
    return asset && asset->size_path ? asset->size_path : trio->path;
}

/* The size files on which the sides differ while both have changed a grid of that size. Such a file
 * and all its grids must come from one side. */
static GHashTable *find_disputed_sizes(const cfs_merge *merge, const GPtrArray *paths)
{
    GHashTable *disputed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        struct trio grid = trio_at(merge, paths->pdata[i]);
        struct trio size = trio_at(merge, size_path_of(&grid));
        if (size.path != grid.path && !agree(&size, CFS_OURS, CFS_THEIRS) &&
            !agree(&grid, CFS_BASE, CFS_OURS) && !agree(&grid, CFS_BASE, CFS_THEIRS)) {
            g_hash_table_add(disputed, (gpointer)size.path);
        }
    }
    return disputed;
}

static bool level_agrees(const cfs_merge *merge, const GPtrArray *paths, const char *level,
                         enum cfs_version a, enum cfs_version b)
{
    for (guint i = 0; i < paths->len; i++) {
        if (cfs_level_holds(level, paths->pdata[i])) {
            struct trio trio = trio_at(merge, paths->pdata[i]);
            if (!agree(&trio, a, b)) {
                return false;
            }
        }
    }
    return true;
}

/* Whether the level is one that a version lacks, and that the sides changed in different ways. All
 * its files must then come from one side. */
static bool report_disputed_level(cfs_merge *merge, const GPtrArray *paths, const char *level)
{
    bool has[CFS_VERSION_COUNT];
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        has[i] = cfs_catalog_has_level(merge->versions[i]->catalog, level);
    }
    if ((has[CFS_BASE] && has[CFS_OURS] && has[CFS_THEIRS]) ||
        level_agrees(merge, paths, level, CFS_OURS, CFS_THEIRS) ||
        level_agrees(merge, paths, level, CFS_BASE, CFS_OURS) ||
        level_agrees(merge, paths, level, CFS_BASE, CFS_THEIRS)) {
        return false;
    }
    cfs_conflict_add(merge, CFS_SETTLED_BY_EITHER, "%s: %s", level,
                     !has[CFS_BASE]  ? "each side added a different level there"
                     : has[CFS_OURS] ? "ours changed it and theirs removed it"
                                     : "ours removed it and theirs changed it");
    return true;
}

static void take(cfs_merge *merge, const struct trio *trio, enum cfs_version side,
                 const struct cfs_merge_plan *plan)
{
    const struct cfs_asset *asset = trio->in[side];
    if (side == CFS_BASE) {
        g_autoptr(GBytes) merged = merge_units(merge, trio);
        cfs_changes_set(plan->wanted, trio->path, merged);
    } else if (asset && asset->content) {
        cfs_changes_set(plan->wanted, trio->path, asset->content);
    } else if (!asset && trio->in[CFS_OURS]) {
        g_ptr_array_add(plan->removed, (gpointer)trio->path);
    } else if (asset && side == CFS_THEIRS) {
        cfs_conflict_add(merge, CFS_SETTLED_BY_OURS, "%s: theirs does not decode: %s", trio->path,
                         asset->damage);
    }
}

/* Takes the pointers to unknown data that theirs changed, where cfs_merge_bytes cannot. */
static void take_movable_slots(cfs_merge *merge, const struct cfs_merge_plan *plan)
{
    const cfs_catalog *theirs = merge->versions[CFS_THEIRS]->catalog;
    for (guint i = 0; i < theirs->assets->len; i++) {
        const struct cfs_asset *file = cfs_catalog_at(theirs, i);
        if (!cfs_is_movable_pointer(theirs, file, merge->versions[CFS_OURS]->catalog) &&
            !cfs_is_movable_pointer(theirs, file, merge->versions[CFS_BASE]->catalog)) {
            continue;
        }
        struct trio trio = trio_at(merge, file->path);
        if (agree(&trio, CFS_THEIRS, CFS_BASE) || agree(&trio, CFS_THEIRS, CFS_OURS)) {
            continue;
        }
        bool is_disputed = !agree(&trio, CFS_OURS, CFS_BASE);
        if (is_disputed) {
            cfs_conflict_add(merge, CFS_SETTLED_BY_EITHER, "%s: both sides changed this pointer",
                             file->path);
        }
        if (!is_disputed || settled_side(merge) == CFS_THEIRS) {
            cfs_changes_set(plan->wanted, file->path, file->content);
        }
    }
}

void cfs_merge_assets(cfs_merge *merge, const struct cfs_merge_plan *plan)
{
    g_autoptr(GPtrArray) paths =
        cfs_versions_list(merge->versions[CFS_OURS]->catalog, merge->versions[CFS_THEIRS]->catalog);
    g_autoptr(GHashTable) disputed = find_disputed_sizes(merge, paths);
    g_autofree char *level = NULL;
    bool is_level_disputed = false;
    for (guint i = 0; i < paths->len; i++) {
        struct trio trio = trio_at(merge, paths->pdata[i]);
        if (!level || !cfs_level_holds(level, trio.path)) {
            g_free(level);
            level = cfs_level_of(merge->versions[CFS_BASE], trio.path);
            is_level_disputed = level && report_disputed_level(merge, paths, level);
        }
        enum cfs_version side = is_level_disputed ? settled_side(merge) : choose(merge, &trio);
        if (g_hash_table_contains(disputed, size_path_of(&trio))) {
            side = settled_side(merge);
        }
        take(merge, &trio, side, plan);
    }
    take_movable_slots(merge, plan);
}
