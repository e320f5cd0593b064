#include "cartfs/compare/diff.h"

#include "cartfs/compare/movable.h"
#include "cartfs/compare/moves.h"
#include "cartfs/compare/non_asset.h"
#include "cartfs/compare/unused.h"
#include "cartfs/compare/versions.h"

/* Changed bytes this close together are one range. */
enum {
    RANGE_GAP = 8
};

static void note(struct cfs_asset_change *change, struct cfs_unit unit, int64_t before,
                 int64_t after)
{
    struct cfs_unit_change noted = {unit, before, after};
    if (before != after) {
        g_array_append_val(change->units, noted);
    }
}

static void compare_units(struct cfs_asset_change *change)
{
    g_autoptr(GArray) units = cfs_units_list(change->after);
    for (guint i = 0; i < units->len; i++) {
        const struct cfs_unit *unit = &g_array_index(units, struct cfs_unit, i);
        note(change, *unit, cfs_unit_value(unit, change->before),
             cfs_unit_value(unit, change->after));
    }
}

static void compare_shared_cells(struct cfs_asset_change *change)
{
    struct cfs_grid before = cfs_asset_grid(change->before);
    struct cfs_grid after = cfs_asset_grid(change->after);
    struct cfs_unit cell = {.type = CFS_UNIT_CELL, .width = after.shape->cell_width};
    for (cell.y = 0; cell.y < MIN(before.height, after.height); cell.y++) {
        for (cell.x = 0; cell.x < MIN(before.width, after.width); cell.x++) {
            note(change, cell, cfs_grid_cell(&before, cell.x, cell.y),
                 cfs_grid_cell(&after, cell.x, cell.y));
        }
    }
}

static int64_t value_in(const cfs_rows *rows, uint32_t record, size_t index)
{
    const GArray *row = record < rows->len ? cfs_rows_at(rows, record) : NULL;
    return row && index < row->len ? (int64_t)cfs_row_value(row, index) : CFS_NO_VALUE;
}

static void compare_rows(struct cfs_asset_change *change)
{
    const struct cfs_record_shape *records = &change->after->kind->shape.records;
    g_autoptr(cfs_rows) old = cfs_rows_split(change->before, cfs_asset_content(change->before));
    g_autoptr(cfs_rows) new = cfs_rows_split(change->after, cfs_asset_content(change->after));
    for (uint32_t record = 0; record < MAX(old->len, new->len); record++) {
        const struct cfs_record_shape *shape = cfs_record_shape_at(records, record);
        for (size_t i = 0; i < shape->field_count || shape->tail; i++) {
            const struct cfs_field *field =
                i < shape->field_count ? &shape->fields[i] : shape->tail;
            int64_t before = value_in(old, record, i);
            int64_t after = value_in(new, record, i);
            if (before == CFS_NO_VALUE && after == CFS_NO_VALUE) {
                break;
            }
            struct cfs_unit unit = {.type = CFS_UNIT_FIELD,
                                    .record = record,
                                    .field = field->name,
                                    .width = field->width};
            note(change, unit, before, after);
        }
    }
}

static int64_t byte_in(struct cfs_span content, uint32_t at)
{
    return at < content.size ? content.data[at] : CFS_NO_VALUE;
}

static void compare_bytes(struct cfs_asset_change *change)
{
    struct cfs_span before = cfs_asset_content(change->before);
    struct cfs_span after = cfs_asset_content(change->after);
    for (uint32_t at = 0; at < MAX(before.size, after.size); at++) {
        note(change, (struct cfs_unit){.type = CFS_UNIT_BYTE, .offset = at, .width = 1},
             byte_in(before, at), byte_in(after, at));
    }
}

static void compare_contents(struct cfs_asset_change *change)
{
    enum cfs_shape_type type = change->after->kind->shape.type;
    if (cfs_units_line_up(change->before, change->after)) {
        compare_units(change);
    } else if (type == CFS_SHAPE_GRID) {
        compare_shared_cells(change);
    } else if (type != CFS_SHAPE_TEXT) {
        if (type == CFS_SHAPE_RECORDS) {
            compare_rows(change);
        }
        if (change->units->len == 0) {
            compare_bytes(change);
        }
    }
}

static bool decodes(const struct cfs_asset *asset)
{
    return asset && asset->content;
}

/* What is claimed at `extent`. An asset that decodes is named only for its unused bytes: any other
 * change there is to what the earlier version has in that place. */
static const char *label_at(const cfs_catalog *catalog, struct cfs_extent extent, bool is_unused)
{
    bool is_claimed = cfs_extents_overlap(catalog->claimed, extent);
    const char *table = NULL;
    for (guint i = 0; is_claimed && i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        bool is_content = claim->type == CFS_CLAIM_ASSET && claim->asset->content;
        if ((is_unused || !is_content) && cfs_extent_overlaps(claim->extent, extent)) {
            if (claim->type != CFS_CLAIM_BOOKKEEPING) {
                return claim->label;
            }
            table = table ? table : claim->label;
        }
    }
    return table;
}

static void list_ranges(cfs_diff *diff, cfs_snapshot *before, cfs_snapshot *after)
{
    GArray *ranges = diff->ranges;
    g_autoptr(cfs_non_asset) non_asset = cfs_non_asset_compare(before, after, true);
    g_autoptr(cfs_extents) unused = cfs_unused_changes(before, after);
    g_autoptr(cfs_extents) changed = cfs_extents_copy(unused);
    for (size_t i = 0; i < 2; i++) {
        cfs_extents_add_all(changed, non_asset->changed[i]);
        diff->stale[i] = cfs_extents_copy(non_asset->stale[i]);
    }
    for (guint i = 0; i < after->catalog->assets->len; i++) {
        const struct cfs_asset *file = cfs_catalog_at(after->catalog, i);
        if (cfs_is_movable_pointer(after->catalog, file, before->catalog) &&
            !cfs_versions_agree(file, cfs_catalog_find(before->catalog, file->path))) {
            cfs_extents_add(changed, file->stored);
        }
    }
    struct cfs_range_change *last = NULL;
    for (uint32_t i = 0; i < changed->count; i++) {
        struct cfs_extent run = changed->runs[i];
        struct cfs_range_change range = {
            run, run.length, label_at(after->catalog, run, cfs_extents_overlap(unused, run))};
        if (last && last->label == range.label &&
            run.offset - cfs_extent_end(last->extent) <= RANGE_GAP) {
            last->extent = cfs_extent_between(last->extent.offset, cfs_extent_end(run));
            last->changed += run.length;
        } else {
            g_array_append_val(ranges, range);
            last = &g_array_index(ranges, struct cfs_range_change, ranges->len - 1);
        }
    }
}

static void clear_change(gpointer change)
{
    g_array_unref(((struct cfs_asset_change *)change)->units);
}

bool cfs_asset_change_is_move(const struct cfs_asset_change *change)
{
    return change->before && change->after && !g_str_equal(change->before->path, change->path);
}

static void add_change(cfs_diff *diff, struct cfs_asset_change change)
{
    if (cfs_asset_change_is_move(&change) || !cfs_versions_agree(change.before, change.after)) {
        change.units = g_array_new(FALSE, FALSE, sizeof(struct cfs_unit_change));
        if (decodes(change.before) && decodes(change.after)) {
            compare_contents(&change);
        }
        g_array_append_val(diff->assets, change);
    }
}

cfs_diff *cfs_diff_new(cfs_snapshot *before, cfs_snapshot *after)
{
    cfs_diff *diff = g_new(cfs_diff, 1);
    diff->assets = g_array_new(FALSE, FALSE, sizeof(struct cfs_asset_change));
    diff->ranges = g_array_new(FALSE, FALSE, sizeof(struct cfs_range_change));
    g_array_set_clear_func(diff->assets, clear_change);
    g_autoptr(cfs_changes) moves = cfs_moves_find(before, after);
    g_autoptr(GPtrArray) paths = cfs_versions_list(before->catalog, after->catalog);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const struct cfs_asset *old = cfs_catalog_find(before->catalog, path);
        const struct cfs_asset *now = cfs_catalog_find(after->catalog, path);
        g_autofree char *later = cfs_moves_follow(moves, path);
        g_autofree char *earlier = cfs_moves_trace(moves, path);
        if (old && !cfs_catalog_find(after->catalog, later)) {
            add_change(diff, (struct cfs_asset_change){.path = path, .before = old});
        }
        if (now) {
            add_change(diff, (struct cfs_asset_change){
                                 path, cfs_catalog_find(before->catalog, earlier), now, NULL});
        }
    }
    list_ranges(diff, before, after);
    return diff;
}

void cfs_diff_free(cfs_diff *diff)
{
    g_array_unref(diff->assets);
    g_array_unref(diff->ranges);
    cfs_extents_free(diff->stale[0]);
    cfs_extents_free(diff->stale[1]);
    g_free(diff);
}

static char *text_of(const struct cfs_asset *asset)
{
    struct cfs_span text = cfs_asset_content(asset);
    return g_strchomp(text.size > 0 ? g_strndup((const char *)text.data, text.size) : g_strdup(""));
}

static void describe_resize(GString *text, const struct cfs_asset *before,
                            const struct cfs_asset *after)
{
    size_t old_size = cfs_asset_content(before).size;
    size_t new_size = cfs_asset_content(after).size;
    if (after->kind->shape.type == CFS_SHAPE_GRID && !cfs_units_line_up(before, after)) {
        g_string_printf(text, "resized from %ux%u to %ux%u, ", cfs_asset_grid(before).width,
                        cfs_asset_grid(before).height, cfs_asset_grid(after).width,
                        cfs_asset_grid(after).height);
    } else if (old_size != new_size) {
        g_string_printf(text, "resized from %zu to %zu bytes, ", old_size, new_size);
    }
}

static char *describe_content(const struct cfs_asset_change *change)
{
    static const char *const nouns[] = {
        [CFS_UNIT_CELL] = "cell", [CFS_UNIT_FIELD] = "field", [CFS_UNIT_BYTE] = "byte"};
    if (!change->before || !change->after) {
        return g_strdup(change->after ? "added" : "removed");
    }
    if (!change->before->content || !change->after->content) {
        return change->after->content ? g_strdup("fixed")
                                      : g_strconcat("damaged: ", change->after->damage, NULL);
    }
    if (change->after->kind->shape.type == CFS_SHAPE_TEXT) {
        g_autofree char *before = text_of(change->before);
        g_autofree char *after = text_of(change->after);
        return g_strdup_printf("\"%s\" changed to \"%s\"", before, after);
    }
    guint count = change->units->len;
    enum cfs_unit_type type =
        count ? g_array_index(change->units, struct cfs_unit_change, 0).unit.type : CFS_UNIT_CELL;
    GString *text = g_string_new(NULL);
    describe_resize(text, change->before, change->after);
    g_string_append_printf(text, "%u %s%s changed", count, nouns[type], count == 1 ? "" : "s");
    return g_string_free(text, FALSE);
}

int cfs_diff_stem_length(const char *path)
{
    return (int)(strlen(path) - (g_str_has_suffix(path, ".bin") ? strlen(".bin") : 0));
}

char *cfs_asset_change_describe(const struct cfs_asset_change *change)
{
    if (!cfs_asset_change_is_move(change)) {
        return describe_content(change);
    }
    g_autofree char *edits =
        cfs_versions_agree(change->before, change->after) ? NULL : describe_content(change);
    const char *from = change->before->path;
    return g_strdup_printf("moved from %.*s%s%s", cfs_diff_stem_length(from), from,
                           edits ? ", " : "", edits ? edits : "");
}
