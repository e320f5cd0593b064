/* Adds the files of one entry to the catalog: its asset, or the parts of its record. */
#include "cartfs/games/profile/walk.h"
#include "cartfs/games/size_file.h"

static const char *measure_grid(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry)
{
    const struct cfs_profile_table *table = entry->table;
    struct cfs_profile_entry *size = cfs_profile_find_entry(walk, table->size_table, entry->slot);
    if (!size || !size->asset->content) {
        return cfs_scan_text(walk->catalog, "table %s has no size for it", table->size_table->name);
    }
    uint64_t bytes = (uint64_t)size->width * size->height * table->kind.shape.grid.cell_width;
    if (bytes == 0 || MAX(size->width, size->height) > CFS_PROFILE_SIDE_LIMIT ||
        bytes > table->kind.max_size) {
        return cfs_scan_text(walk->catalog, "%s gives it a size that it cannot have",
                             size->asset->path);
    }
    entry->size_entry = size;
    entry->size = (uint32_t)bytes;
    return NULL;
}

const char *cfs_profile_measure(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry)
{
    const struct cfs_profile_table *table = entry->table;
    const cfs_expression *expression = table->length ? table->length : table->size;
    if (!expression) {
        return table->size_table ? measure_grid(walk, entry) : NULL;
    }
    struct cfs_value value = cfs_profile_evaluate(walk, expression, entry->slot);
    int64_t size = value.number * (table->length ? table->length_unit : 1);
    if (value.type == CFS_VALUE_NUMBER && (size < !table->length || size > table->kind.max_size)) {
        value = cfs_value_broken("gives a length that it cannot have");
    }
    if (value.type != CFS_VALUE_NUMBER) {
        return cfs_profile_describe_break(walk, expression->line, value);
    }
    entry->size = (uint32_t)size;
    if (table->length) {
        entry->length_offset =
            (uint32_t)cfs_profile_evaluate(walk, expression->operands[0], entry->slot).number;
    }
    return NULL;
}

static const char *unmet_requirement(struct cfs_profile_walk *walk,
                                     const struct cfs_profile_entry *entry)
{
    const struct cfs_profile_conditions *requirements = &entry->table->requirements;
    for (size_t i = 0; i < requirements->count; i++) {
        if (!cfs_profile_test(walk, requirements->items[i].test, entry->slot)) {
            return requirements->items[i].failure;
        }
    }
    return NULL;
}

/* A size cannot change unless each of its grids can follow. */
static void join_size(struct cfs_profile_walk *walk, struct cfs_profile_entry *grid)
{
    struct cfs_profile_entry *size =
        cfs_profile_find_entry(walk, grid->table->size_table, grid->slot);
    if (!size) {
        return;
    }
    grid->asset->size_path = size->asset->path;
    grid->next_grid = size->next_grid;
    size->next_grid = grid;
    cfs_scan_link(walk->catalog, size->asset, grid->asset->path);
    if (grid->asset->read_only && !size->asset->read_only) {
        size->asset->read_only =
            cfs_scan_text(walk->catalog, "%s could not be resized with it", grid->asset->path);
    }
}

static void add_asset(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry,
                      uint32_t offset, const char *damage)
{
    const struct cfs_profile_table *table = entry->table;
    cfs_catalog *catalog = walk->catalog;
    struct cfs_asset *asset = entry->asset = cfs_scan_asset(catalog, entry->path, &table->kind);
    asset->slot = entry->slot;
    asset->detail = entry;
    if (damage) {
        cfs_scan_damage(asset, damage);
    } else {
        cfs_profile_load_asset(catalog, entry, asset, walk->image, offset);
    }
    entry->stored = asset->stored;
    entry->is_located = asset->content != NULL;
    if (table->holds == CFS_HOLDS_SIZE) {
        cfs_size_file_parse(cfs_asset_content(asset), &entry->width, &entry->height, NULL);
    }
    if (table->length && asset->content) {
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                       (struct cfs_extent){entry->length_offset, (uint32_t)table->length->number},
                       cfs_scan_text(catalog, "the length of %s", asset->path));
    }
    /* Format 1 lets a damaged asset be replaced. Format 2 writes only what it has recognised. */
    if (!asset->content && walk->profile->format > 1) {
        asset->read_only = "it is damaged, so this may not be where the game keeps it";
    } else if (!asset->read_only) {
        asset->read_only = unmet_requirement(walk, entry);
    }
    if (table->size_table) {
        join_size(walk, entry);
    }
}

/* Claims bytes of a record that no file shows, and returns false if the image ends before them. */
static bool add_hidden(struct cfs_profile_walk *walk, const struct cfs_profile_entry *record,
                       struct cfs_extent extent)
{
    if (!cfs_span_holds(walk->scope.image, extent.offset, extent.length)) {
        return false;
    }
    if (extent.length > 0) {
        cfs_scan_claim(walk->catalog, CFS_CLAIM_BOOKKEEPING, extent,
                       cfs_scan_text(walk->catalog, "a hidden part of %s", record->path));
    }
    return true;
}

/* Adds the part that follows those which the record has so far. */
static void add_part(struct cfs_profile_walk *walk, struct cfs_profile_entry *part,
                     const char *damage)
{
    const struct cfs_profile_table *table = part->table;
    struct cfs_profile_entry *record = part->record;
    uint32_t start =
        record->stored.offset + cfs_round_up(record->stored.length, table->part_alignment);
    damage = damage ? damage : cfs_profile_measure(walk, part);
    if (!damage) {
        add_hidden(walk, record, cfs_extent_between(cfs_extent_end(record->stored), start));
    }
    if (!table->is_hidden) {
        part->path = cfs_profile_path(walk->catalog, table, part->slot);
        add_asset(walk, part, start, damage);
    } else if (!damage) {
        part->stored = (struct cfs_extent){start, table->kind.size};
        part->is_located = add_hidden(walk, record, part->stored);
    }
    if (part->is_located) {
        record->stored = cfs_extent_between(record->stored.offset, cfs_extent_end(part->stored));
    }
}

static void add_record(struct cfs_profile_walk *walk, struct cfs_profile_entry *record,
                       uint32_t offset, const char *damage)
{
    const struct cfs_profile_table *table = record->table;
    record->parts = cfs_scan_new(walk->catalog, struct cfs_profile_entry, table->part_count);
    record->stored.offset = offset;
    record->is_located = !damage;
    for (size_t i = 0; i < table->part_count; i++) {
        struct cfs_profile_entry *part = &record->parts[i];
        *part = (struct cfs_profile_entry){
            .table = cfs_profile_table_at(walk->profile, table->index + 1 + i),
            .slot = record->slot,
            .release = record->release,
            .record = record,
        };
        add_part(walk, part, damage);
        if (!damage && !part->is_located) {
            damage = cfs_scan_text(walk->catalog, "the part `%s` of its record does not read",
                                   part->table->name);
        }
    }
    record->asset = cfs_profile_entry_file(record, 0);
    const char *read_only = damage ? damage : unmet_requirement(walk, record);
    struct cfs_asset *file = NULL;
    for (size_t i = 0; (file = cfs_profile_entry_file(record, i)); i++) {
        file->read_only = read_only ? read_only : file->read_only;
    }
}

void cfs_profile_add_files(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry,
                           uint32_t offset, const char *damage)
{
    (entry->table->part_count > 0 ? add_record : add_asset)(walk, entry, offset, damage);
}
