/* What a profile lets new content be: whole items, the same size where it says so, and within each
 * of its limits. */
#include "cartfs/games/profile/entry.h"
#include "cartfs/games/profile/evaluate.h"
#include "cartfs/games/review.h"
#include "cartfs/games/size_file.h"

/* Content, as the variables of a limit. */
struct subject {
    const struct cfs_asset *asset;
    struct cfs_grid grid; /* only its size, for an asset that holds a size */
    cfs_rows *rows;       /* NULL unless it has records */
    size_t item_count;    /* cells or records */
    int64_t variables[CFS_VARIABLE_FIELDS + CFS_PROFILE_LIST_LIMIT];
};

static void describe(struct subject *subject, const struct cfs_asset *asset,
                     struct cfs_span content)
{
    const struct cfs_profile_entry *entry = asset->detail;
    const struct cfs_profile_table *table = entry->table;
    *subject = (struct subject){.asset = asset};
    size_t count = content.size / MAX(table->item_size, 1U);
    if (table->holds == CFS_HOLDS_SIZE) {
        cfs_size_file_parse(content, &subject->grid.width, &subject->grid.height, NULL);
    } else if (asset->kind->shape.type == CFS_SHAPE_GRID) {
        subject->grid = cfs_grid_of(asset, content);
        count = subject->item_count = (size_t)subject->grid.width * subject->grid.height;
    } else if (asset->kind->shape.type == CFS_SHAPE_RECORDS) {
        subject->rows = cfs_rows_split(asset, content);
        count = subject->item_count = subject->rows->len;
    }
    subject->variables[CFS_VARIABLE_SLOT] = entry->slot;
    subject->variables[CFS_VARIABLE_BYTES] = (int64_t)content.size;
    subject->variables[CFS_VARIABLE_WIDTH] = subject->grid.width;
    subject->variables[CFS_VARIABLE_HEIGHT] = subject->grid.height;
    subject->variables[CFS_VARIABLE_COUNT] = (int64_t)count;
}

static void select_item(struct subject *subject, size_t item)
{
    const GArray *row = subject->rows ? cfs_rows_at(subject->rows, item) : NULL;
    for (guint i = 0; row && i < row->len; i++) {
        subject->variables[CFS_VARIABLE_FIELDS + i] = cfs_row_value(row, i);
    }
    if (!row) {
        uint32_t width = subject->grid.width;
        subject->variables[CFS_VARIABLE_CELL] =
            cfs_grid_cell(&subject->grid, (uint32_t)(item % width), (uint32_t)(item / width));
    }
}

static char *name_item(const struct subject *subject, size_t item)
{
    uint32_t width = subject->grid.width;
    return subject->rows ? g_strdup_printf("record %zu: ", item)
                         : g_strdup_printf("the cell at %zu,%zu: ", item % width, item / width);
}

/* Counts the items that break the limit, or gives 1 if the content as a whole does. Unless it is
 * NULL, `*first` is set to words that name the first such item. */
static size_t count_breaches(const struct cfs_asset *asset, struct cfs_span content,
                             const cfs_expression *limit, char **first)
{
    struct subject subject;
    describe(&subject, asset, content);
    const struct cfs_profile_entry *entry = asset->detail;
    const struct cfs_scope scope = {.release = entry->release, .variables = subject.variables};
    size_t breaches = !limit->uses_item && !cfs_evaluate_test(limit, &scope);
    for (size_t item = 0; limit->uses_item && item < subject.item_count; item++) {
        select_item(&subject, item);
        if (!cfs_evaluate_test(limit, &scope) && breaches++ == 0 && first) {
            *first = name_item(&subject, item);
        }
    }
    g_clear_pointer(&subject.rows, g_ptr_array_unref);
    return breaches;
}

static bool check_limits(const struct cfs_asset *asset, struct cfs_span content,
                         GPtrArray *warnings, GError **error)
{
    const struct cfs_profile_entry *entry = asset->detail;
    const struct cfs_profile_conditions *limits = &entry->table->limits;
    for (size_t i = 0; i < limits->count; i++) {
        const struct cfs_profile_condition *limit = &limits->items[i];
        g_autofree char *item = NULL;
        size_t breaches = count_breaches(asset, content, limit->test, &item);
        if (breaches == 0) {
            continue;
        }
        bool is_known =
            asset->content &&
            breaches <= count_breaches(asset, cfs_asset_content(asset), limit->test, NULL);
        const struct cfs_review review = {warnings, error, is_known};
        if (!cfs_review_reject(&review, "%s%s", item ? item : "", limit->failure)) {
            return false;
        }
    }
    return true;
}

/* If the present content has extra bytes after its items, new content may have as many. */
static bool check_items(const struct cfs_asset *asset, struct cfs_span content, GError **error)
{
    const struct cfs_profile_table *table =
        ((const struct cfs_profile_entry *)asset->detail)->table;
    size_t size = table->item_size;
    if (size > 0 && asset->kind->length == CFS_LENGTH_FREE && content.size % size != 0 &&
        content.size % size != cfs_asset_content(asset).size % size) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%zu bytes are not whole %s of %zu; complete the last one", content.size,
                        table->holds == CFS_HOLDS_TILES    ? "tiles"
                        : table->holds == CFS_HOLDS_BLOCKS ? "blocks"
                                                           : "records",
                        size);
    }
    if (table->length &&
        (content.size % table->length_unit != 0 ||
         content.size / table->length_unit >= UINT64_C(1) << 8 * table->length->number)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "its length field cannot say %zu bytes; shorten it, to a multiple of %u",
                        content.size, table->length_unit);
    }
    bool is_resized = content.size != cfs_asset_content(asset).size ||
                      (asset->kind->shape.type == CFS_SHAPE_GRID &&
                       cfs_grid_of(asset, content).width != cfs_asset_grid(asset).width);
    return !table->keeps_size || !is_resized ||
           cfs_fail(error, CFS_ERROR_INVALID, "a %s cannot be resized; keep the size that it has",
                    asset->kind->noun);
}

static bool check_size(const struct cfs_profile_entry *size, struct cfs_span text, GError **error)
{
    const struct cfs_profile_table *table = size->table;
    uint32_t sides[G_N_ELEMENTS(table->sides)];
    if (!cfs_size_file_parse(text, &sides[0], &sides[1], error)) {
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        uint32_t stored = cfs_field_largest(&table->sides[i]);
        uint32_t largest = MIN(MIN(stored, CFS_PROFILE_SIDE_LIMIT) + table->side_bias,
                               (uint32_t)CFS_PROFILE_SIDE_LIMIT);
        if (sides[i] > largest) {
            return cfs_fail(error, CFS_ERROR_TOO_BIG, "its %s can be at most %u; make it smaller",
                            table->sides[i].name, largest);
        }
    }
    for (const struct cfs_profile_entry *grid = size->next_grid; grid; grid = grid->next_grid) {
        const struct cfs_kind *kind = &grid->table->kind;
        uint32_t most = kind->max_size / kind->shape.grid.cell_width;
        if (sides[0] * sides[1] > most) {
            return cfs_fail(error, CFS_ERROR_TOO_BIG,
                            "%ux%u is more than the %u cells that %s can have; make it smaller",
                            sides[0], sides[1], most, grid->asset->path);
        }
    }
    return true;
}

bool cfs_profile_validate(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                          struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_profile_entry *entry = asset->detail;
    return (entry->table->holds == CFS_HOLDS_SIZE ? check_size(entry, content, error)
                                                  : check_items(asset, content, error)) &&
           check_limits(asset, content, warnings, error);
}
