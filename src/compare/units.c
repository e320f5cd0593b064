#include "cartfs/compare/units.h"

enum {
    WIDEST = 4
};

bool cfs_units_line_up(const struct cfs_asset *a, const struct cfs_asset *b)
{
    const struct cfs_shape *shape = &a->kind->shape;
    struct cfs_span first = cfs_asset_content(a);
    struct cfs_span second = cfs_asset_content(b);
    if (first.size != second.size || shape->type == CFS_SHAPE_TEXT) {
        return false;
    }
    if (shape->type == CFS_SHAPE_GRID) {
        return cfs_grid_of(a, first).width == cfs_grid_of(b, second).width;
    }
    return shape->type == CFS_SHAPE_BYTES ||
           (!shape->records.split && (shape->records.count || a->size > 0));
}

struct listing {
    GArray *units;
    bool *covered; /* for each byte of the content */
    size_t size;
};

static void add(struct listing *listing, struct cfs_unit unit)
{
    if ((size_t)unit.offset + unit.width <= listing->size) {
        g_array_append_val(listing->units, unit);
        memset(listing->covered + unit.offset, true, unit.width);
    }
}

static void add_cells(struct listing *listing, const struct cfs_asset *asset)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    struct cfs_unit cell = {
        .type = CFS_UNIT_CELL, .width = grid.shape->cell_width, .order = grid.shape->order};
    for (cell.y = 0; cell.y < grid.height; cell.y++) {
        for (cell.x = 0; cell.x < grid.width; cell.x++) {
            cell.offset = (uint32_t)(listing->size - grid.cells.size +
                                     cfs_grid_offset(&grid, cell.x, cell.y));
            add(listing, cell);
        }
    }
}

static void add_fields(struct listing *listing, const struct cfs_record_shape *shape)
{
    size_t count = cfs_records_count(shape, listing->size);
    for (uint32_t record = 0; record < count; record++) {
        const struct cfs_record_shape *own = cfs_record_shape_at(shape, record);
        for (size_t i = 0; i < own->field_count; i++) {
            const struct cfs_field *field = &own->fields[i];
            add(listing, (struct cfs_unit){
                             .type = CFS_UNIT_FIELD,
                             .record = record,
                             .field = field->name,
                             .offset = (uint32_t)cfs_field_offset(shape, field, record),
                             .width = field->width,
                             .order = field->order,
                             .shift = field->shift,
                             .bits = field->bits,
                         });
        }
    }
}

static void add_bytes(struct listing *listing, uint8_t widest)
{
    for (uint32_t at = 0; at < listing->size; at++) {
        struct cfs_unit unit = {.type = CFS_UNIT_BYTE, .offset = at, .order = CFS_BIG_ENDIAN};
        while (unit.width < widest && at + unit.width < listing->size &&
               !listing->covered[at + unit.width]) {
            unit.width++;
        }
        if (unit.width > 0) {
            add(listing, unit);
        }
    }
}

GArray *cfs_units_list(const struct cfs_asset *asset)
{
    const struct cfs_shape *shape = &asset->kind->shape;
    size_t size = cfs_asset_content(asset).size;
    g_autofree bool *covered = g_new0(bool, size + 1);
    struct listing listing = {g_array_new(FALSE, FALSE, sizeof(struct cfs_unit)), covered, size};
    if (shape->type == CFS_SHAPE_GRID) {
        add_cells(&listing, asset);
    } else if (shape->type == CFS_SHAPE_RECORDS) {
        add_fields(&listing, &shape->records);
    }
    /* What no field covers may be a pointer, and halves of two pointers make no third. */
    add_bytes(&listing, shape->type == CFS_SHAPE_RECORDS ? WIDEST : 1);
    return listing.units;
}

static struct cfs_field field_of(const struct cfs_unit *unit)
{
    return (struct cfs_field){
        .width = unit->width, .order = unit->order, .shift = unit->shift, .bits = unit->bits};
}

uint32_t cfs_unit_value(const struct cfs_unit *unit, const struct cfs_asset *asset)
{
    struct cfs_field field = field_of(unit);
    return cfs_field_get(&field, cfs_asset_content(asset), unit->offset);
}

void cfs_unit_put(const struct cfs_unit *unit, uint8_t *content, uint32_t value)
{
    struct cfs_field field = field_of(unit);
    cfs_field_put(&field, content + unit->offset, value);
}

char *cfs_unit_describe(const struct cfs_unit *unit)
{
    if (unit->type == CFS_UNIT_CELL) {
        return g_strdup_printf("cell %u,%u", unit->x, unit->y);
    }
    return unit->type == CFS_UNIT_FIELD ? g_strdup_printf("record %u %s", unit->record, unit->field)
                                        : g_strdup_printf("byte 0x%x", unit->offset);
}
