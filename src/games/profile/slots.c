/* Follows the slots of a table to their assets, and gives each asset all of its pointers. */
#include "cartfs/games/profile/walk.h"

/* A slot whose pointer, if it has one, has been read. */
struct slot {
    struct cfs_profile_entry *entry;
    struct cfs_profile_found *found;
    bool is_found; /* the entry's location is known */
    struct cfs_pointer_row row;
    const char *damage;
};

static void add_fixed(struct cfs_profile_walk *walk, const struct cfs_profile_table *table,
                      struct cfs_extent extent, const char *label)
{
    struct cfs_fixed_range range = {extent, label, table};
    g_array_append_vals(walk->fixed, &range, table->is_regular && extent.length > 0);
}

static void add_other_target(struct cfs_profile_walk *walk, struct cfs_extent extent,
                             const char *label)
{
    struct cfs_claim claim = {extent, CFS_CLAIM_RESERVED, label, NULL};
    g_array_append_vals(walk->other_targets, &claim, extent.length > 0);
}

static void add_location(cfs_catalog *catalog, const struct cfs_profile_entry *entry,
                         const struct cfs_pointer_location *location)
{
    struct cfs_asset *file = NULL;
    for (size_t i = 0; (file = cfs_profile_entry_file(entry, i)); i++) {
        cfs_scan_pointer_location(catalog, file, *location);
    }
}

/* Gives an asset one more pointer, which moves with it. That pointer gets no file, since writing
 * the file would leave the asset's other pointers behind. */
static void add_follower(struct cfs_profile_walk *walk, struct cfs_profile_entry *entry,
                         const struct cfs_pointer_location *location)
{
    GHashTable *by_location = walk->found[entry->table->index].by_location;
    if (g_hash_table_contains(by_location, GUINT_TO_POINTER(location->offset))) {
        return;
    }
    g_hash_table_insert(by_location, GUINT_TO_POINTER(location->offset), entry);
    add_location(walk->catalog, entry, location);
    entry->pointer->kind = &cfs_profile_pointer_kind;
    const char *label = cfs_scan_text(walk->catalog, "a pointer to %s", entry->asset->path);
    struct cfs_extent pieces[CFS_POINTER_PIECES];
    for (size_t i = cfs_pointer_pieces(location, pieces); i-- > 0;) {
        cfs_scan_claim(walk->catalog, CFS_CLAIM_BOOKKEEPING, pieces[i], label);
    }
}

static void add_pointer_file(struct cfs_profile_walk *walk, const struct slot *slot)
{
    struct cfs_profile_entry *entry = slot->entry;
    const struct cfs_profile_table *table = entry->table;
    cfs_catalog *catalog = walk->catalog;
    struct cfs_extent pieces[CFS_POINTER_PIECES];
    size_t count = cfs_pointer_pieces(&entry->location, pieces);
    struct cfs_asset *file = entry->pointer = cfs_scan_pointer(
        catalog, walk->image, cfs_naming_pointer_path(catalog, table->name, slot->row.slot),
        count > 1 || table->is_mixed ? &cfs_profile_pointer_kind : NULL, pieces[0],
        table->part_count > 0 ? cfs_scan_text(catalog, "%s/", entry->path) : entry->path);
    file->slot = entry->slot;
    file->detail = entry;
    add_fixed(walk, table, pieces[0], file->path);
    for (size_t i = 1; i < count; i++) {
        cfs_scan_extent(catalog, file, pieces[i]);
        add_fixed(walk, table, pieces[i], file->path);
    }
    if (count > 1) {
        uint8_t whole[sizeof(uint32_t)];
        file->size = table->pointer.width;
        cfs_put_int(whole, file->size, table->pointer.order, slot->row.address.value);
        g_bytes_unref(file->content);
        file->content = g_bytes_new(whole, file->size);
    }
}

/* An earlier slot that is the same asset; NULL if there is none. */
static struct cfs_profile_entry *find_twin(const struct slot *slot)
{
    const struct cfs_profile_entry *entry = slot->entry;
    struct cfs_profile_entry *twin =
        g_hash_table_lookup(slot->found->by_location, GUINT_TO_POINTER(entry->location.offset));
    if (!twin && entry->table->links_shared) {
        twin = g_hash_table_lookup(slot->found->by_target, GUINT_TO_POINTER(slot->row.offset));
    }
    bool is_alike = twin && twin->is_located && twin->size_entry == entry->size_entry &&
                    twin->size == entry->size && twin->length_offset == entry->length_offset;
    return is_alike && !slot->damage ? twin : NULL;
}

static void record_slot(const struct slot *slot, struct cfs_profile_entry *holder)
{
    g_array_append_val(slot->found->slots, slot->entry->slot);
    g_hash_table_insert(slot->found->by_slot, GUINT_TO_POINTER(slot->entry->slot), holder);
}

static void add_link(struct cfs_profile_walk *walk, struct slot *slot,
                     struct cfs_profile_entry *twin)
{
    const struct cfs_profile_entry *entry = slot->entry;
    cfs_scan_symlink(walk->catalog, entry->path, twin->path);
    record_slot(slot, twin);
    if (twin->pointer) {
        add_follower(walk, twin, &entry->location);
    }
    slot->row.target = twin->asset;
}

static void remember(GHashTable *table, uint32_t offset, struct cfs_profile_entry *entry)
{
    if (!g_hash_table_contains(table, GUINT_TO_POINTER(offset))) {
        g_hash_table_insert(table, GUINT_TO_POINTER(offset), entry);
    }
}

static void add_entry(struct cfs_profile_walk *walk, struct slot *slot, bool is_null)
{
    struct cfs_profile_entry *entry = slot->entry;
    g_ptr_array_add(slot->found->entries, entry);
    if (slot->is_found && entry->table->pointer.width > 0) {
        add_pointer_file(walk, slot);
    }
    if (is_null) {
        return;
    }
    record_slot(slot, entry);
    cfs_profile_add_files(walk, entry, slot->row.offset, slot->damage);
    slot->row.target = entry->asset;
    if (entry->pointer) {
        add_location(walk->catalog, entry, &entry->location);
    } else {
        add_fixed(walk, entry->table, entry->stored, entry->asset->path);
    }
    if (slot->is_found) {
        remember(slot->found->by_location, entry->location.offset, entry);
    }
    if (entry->is_located) {
        remember(slot->found->by_target, slot->row.offset, entry);
    }
}

/* Returns whether the pointer is null. */
static bool read_pointer(const struct cfs_profile_walk *walk, struct slot *slot)
{
    const struct cfs_profile_entry *entry = slot->entry;
    const struct cfs_profile_table *table = entry->table;
    struct cfs_pointer_row *row = &slot->row;
    row->list = table->name;
    row->slot = cfs_naming_number(walk->catalog, &table->naming, entry->slot);
    row->address = cfs_pointer_read(&entry->location, walk->image);
    bool is_null = table->has_null && row->address.value == table->null;
    row->has_target =
        !is_null && cfs_pointer_resolve(entry->location.format, row->address, &row->offset);
    if (!row->has_target) {
        slot->damage = cfs_scan_text(walk->catalog, "its pointer 0x%x does not lead to ROM",
                                     row->address.value);
    }
    return is_null;
}

void cfs_profile_add_slot(struct cfs_profile_walk *walk, const struct cfs_profile_table *table,
                          uint32_t slot_number)
{
    struct cfs_profile_entry *entry = cfs_scan_new(walk->catalog, struct cfs_profile_entry, 1);
    *entry = (struct cfs_profile_entry){
        .table = table, .slot = slot_number, .release = walk->scope.release};
    bool is_listed = table->places.count > 1;
    struct cfs_value place =
        cfs_profile_locate(walk, table, &table->places.items[is_listed ? slot_number : 0],
                           slot_number, is_listed ? 0 : slot_number, &entry->location);
    if (place.type == CFS_VALUE_NOTHING) {
        return;
    }
    struct slot slot = {entry, &walk->found[table->index], place.type == CFS_VALUE_NUMBER,
                        .row.offset = entry->location.offset};
    bool has_pointer = slot.is_found && table->pointer.width > 0;
    bool is_null = has_pointer && read_pointer(walk, &slot);
    if (!slot.damage) {
        slot.damage = slot.is_found ? cfs_profile_measure(walk, entry)
                                    : cfs_profile_describe_break(walk, table->line, place);
    }
    if (table->is_mixed &&
        (slot.damage || cfs_profile_try_offset(entry, walk->image, slot.row.offset).length == 0)) {
        add_other_target(walk, (struct cfs_extent){slot.row.offset, slot.row.has_target},
                         "the target of a slot of another kind");
        return;
    }
    entry->path = cfs_profile_path(walk->catalog, table, slot_number);
    struct cfs_profile_entry *twin = find_twin(&slot);
    if (twin) {
        add_link(walk, &slot, twin);
    } else {
        add_entry(walk, &slot, is_null);
    }
    if (has_pointer) {
        cfs_scan_row(walk->catalog, slot.row);
    }
}

static void add_further_pointer(struct cfs_profile_walk *walk,
                                const struct cfs_profile_table *table,
                                const struct cfs_pointer_location *location)
{
    struct cfs_address address = cfs_pointer_read(location, walk->image);
    uint32_t target = 0;
    if ((table->has_null && address.value == table->null) ||
        !cfs_pointer_resolve(location->format, address, &target)) {
        return;
    }
    struct cfs_profile_entry *entry =
        g_hash_table_lookup(walk->found[table->index].by_target, GUINT_TO_POINTER(target));
    bool has_own_length =
        table->part_count == 0 && !table->size && !table->length && !table->size_table;
    if (entry) {
        add_follower(walk, entry, location);
    } else if (has_own_length) {
        const struct cfs_profile_entry unlisted = {.table = table};
        add_other_target(walk, cfs_profile_try_offset(&unlisted, walk->image, target),
                         table->unlisted_label);
    } else {
        /* Its length is unknown, but one reserved byte keeps an asset that holds it from being
         * overwritten or freed. */
        add_other_target(walk, (struct cfs_extent){target, 1}, "the target of an `also` pointer");
    }
}

void cfs_profile_add_further_pointers(struct cfs_profile_walk *walk,
                                      const struct cfs_profile_table *table)
{
    for (size_t i = 0; i < table->further_pointers.count; i++) {
        const struct cfs_profile_place *place = &table->further_pointers.items[i];
        g_autoptr(GArray) slots = cfs_profile_place_slots(walk, place);
        for (guint n = 0; n < slots->len; n++) {
            uint32_t slot = g_array_index(slots, uint32_t, n);
            struct cfs_pointer_location location;
            if (cfs_profile_locate(walk, table, place, slot, slot, &location).type ==
                CFS_VALUE_NUMBER) {
                add_further_pointer(walk, table, &location);
            }
        }
    }
}
