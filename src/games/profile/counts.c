#include "cartfs/games/profile/counts.h"

/* Of the entries of a regular table of pointers, each has a pointer file. */
static struct cfs_profile_entry *entry_at(const GPtrArray *entries, guint index)
{
    return g_ptr_array_index(entries, index);
}

static void protect(const struct cfs_profile_entry *entry, const char *reason)
{
    struct cfs_asset *file = NULL;
    for (size_t i = 0; (file = cfs_profile_entry_file(entry, i)); i++) {
        file->read_only = file->read_only ? file->read_only : reason;
    }
}

/* The first entry whose asset covers a later pointer of its own table; NULL if there is none. */
static const struct cfs_profile_entry *find_asset_in_table(const GPtrArray *entries)
{
    g_autoptr(cfs_extents) pointers = cfs_extents_new();
    for (guint i = 0; i < entries->len; i++) {
        cfs_extents_add(pointers, entry_at(entries, i)->pointer->stored);
    }
    for (guint i = 0; i < entries->len; i++) {
        const struct cfs_profile_entry *entry = entry_at(entries, i);
        if (entry->is_located && entry->stored.offset >= cfs_extent_end(entry->pointer->stored) &&
            cfs_extents_overlap(pointers, entry->stored)) {
            return entry;
        }
    }
    return NULL;
}

/* Games often keep the first asset right behind its table, where too high a count runs into it.
 * That asset is protected too, because an edit would move it and so hide the mistake. */
static void protect_overrun(cfs_catalog *catalog, const GPtrArray *entries)
{
    const struct cfs_profile_entry *inside = find_asset_in_table(entries);
    if (!inside) {
        return;
    }
    guint index = 0;
    while (!cfs_extent_overlaps(entry_at(entries, index)->pointer->stored, inside->stored)) {
        index++;
    }
    const char *reason = cfs_scan_text(
        catalog,
        "%s lies at 0x%x, inside its own table, which seems to end before %s; lower "
        "`count` in the profile",
        inside->asset->path, inside->stored.offset, entry_at(entries, index)->pointer->path);
    protect(inside, reason);
    for (; index < entries->len; index++) {
        entry_at(entries, index)->pointer->read_only = reason;
        protect(entry_at(entries, index), reason);
    }
}

/* Whether a pointer leads outside the image, and is not all 00 or all FF as an unused slot is. */
static bool is_wild(const struct cfs_profile_entry *entry, const struct cfs_image *image)
{
    struct cfs_span pointer = cfs_asset_content(entry->pointer);
    bool is_blank = cfs_span_count_leading(pointer, 0) == pointer.size ||
                    cfs_span_count_leading(pointer, 0xFF) == pointer.size;
    struct cfs_extent stored = entry->asset->stored;
    return !is_blank && !entry->asset->content &&
           (stored.length == 0 || stored.offset >= image->parts[0].size);
}

/* A slot is known to be part of the table if it or a later one reads. Raw data reads from any
 * address, so there nothing after a wild pointer counts. The pointer files stay writable, since
 * the last slot may really be damaged, and repointing it is then the way to repair it. */
static void protect_unconfirmed(const struct cfs_profile_walk *walk,
                                const struct cfs_profile_table *table, const GPtrArray *entries)
{
    guint end = 0;
    for (guint i = 0; i < entries->len; i++) {
        const struct cfs_profile_entry *entry = entry_at(entries, i);
        if (!entry->asset) {
            continue;
        }
        if (entry->pointer->read_only ||
            (!table->kind.chain.outer && is_wild(entry, walk->image))) {
            break;
        }
        bool is_in_header = cfs_extent_overlaps(entry->stored, walk->profile->console->header);
        end = entry->asset->content && !is_in_header ? i + 1 : end;
    }
    const char *reason =
        end == entries->len
            ? NULL
            : cfs_scan_text(walk->catalog,
                            "table %s seems to end before %s; correct `count` or `null` in the "
                            "profile, or repair that pointer",
                            table->name, entry_at(entries, end)->pointer->path);
    for (; end < entries->len; end++) {
        protect(entry_at(entries, end), reason);
    }
}

static bool is_counted(const struct cfs_profile_table *table)
{
    /* A mixed table needs no test: each of its slots is a file only while it decodes. */
    return table->is_regular && table->pointer.width > 0 && !table->is_mixed;
}

void cfs_profile_protect_excess(const struct cfs_profile_walk *walk,
                                const struct cfs_profile_table *table)
{
    if (is_counted(table)) {
        protect_overrun(walk->catalog, walk->found[table->index].entries);
        protect_unconfirmed(walk, table, walk->found[table->index].entries);
    }
}

/* Only a stream that unpacks to the exact size is evidence of one more asset. */
bool cfs_profile_table_goes_on(const struct cfs_profile_table *table, const struct cfs_image *image,
                               const cfs_catalog *catalog)
{
    if (!is_counted(table) || table->naming.only || !table->kind.chain.outer ||
        table->kind.size == 0 || table->stride == 0 ||
        table->slots[table->slot_count - 1] != table->slot_count - 1) {
        return false;
    }
    g_autoptr(cfs_catalog) strings = cfs_scan_begin();
    const char *number = cfs_naming_number(strings, &table->naming, table->slot_count - 1);
    const struct cfs_asset *last =
        cfs_catalog_find(catalog, cfs_naming_pointer_path(strings, table->name, number));
    if (!last) {
        return false;
    }
    struct cfs_profile_entry next = *(const struct cfs_profile_entry *)last->detail;
    next.location.offset += table->stride;
    next.location.high_offset += next.location.high_offset ? table->stride : 0;
    next.location.bank_offset += next.location.bank_offset ? table->stride : 0;
    struct cfs_extent pointer = {next.location.offset, last->stored.length};
    struct cfs_address address = cfs_pointer_read(&next.location, image);
    uint32_t target = 0;
    return cfs_span_holds(image->parts[0], pointer.offset, pointer.length) &&
           !cfs_extents_overlap(catalog->claimed, pointer) &&
           !(table->has_null && address.value == table->null) &&
           cfs_pointer_resolve(next.location.format, address, &target) &&
           cfs_profile_try_offset(&next, image, target).length > 0;
}
