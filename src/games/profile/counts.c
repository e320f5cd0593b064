#include "cartfs/games/profile/counts.h"

/* The files of one table, by ascending slot: each pointer file, then its asset unless it is null.
 */
struct table_files {
    const struct cfs_profile_table *table;
    const struct cfs_image *image;
    cfs_catalog *catalog;
    guint first;
};

static struct cfs_asset *file_at(const struct table_files *files, guint index)
{
    return index < files->catalog->assets->len ? g_ptr_array_index(files->catalog->assets, index)
                                               : NULL;
}

static void protect_from(const struct table_files *files, guint index, bool with_pointers,
                         const char *reason)
{
    for (struct cfs_asset *file = NULL; (file = file_at(files, index)); index++) {
        if (!file->read_only && (with_pointers || !file->kind->is_pointer)) {
            file->read_only = reason;
        }
    }
}

/* The first asset that covers a later entry of its own table; NULL if none does. */
static struct cfs_asset *find_asset_in_table(const struct table_files *files)
{
    g_autoptr(cfs_extents) entries = cfs_extents_new();
    for (guint i = files->first; file_at(files, i); i++) {
        if (file_at(files, i)->kind->is_pointer) {
            cfs_extents_add(entries, file_at(files, i)->stored);
        }
    }
    for (guint i = files->first; file_at(files, i); i++) {
        struct cfs_asset *asset = file_at(files, i);
        if (!asset->kind->is_pointer && asset->content &&
            asset->stored.offset >= cfs_extent_end(file_at(files, i - 1)->stored) &&
            cfs_extents_overlap(entries, asset->stored)) {
            return asset;
        }
    }
    return NULL;
}

/* Games often keep the first asset right behind its table, where too high a count runs into it.
 * That asset is protected too, because an edit would move it and so hide the mistake. */
static void protect_overrun(const struct table_files *files)
{
    struct cfs_asset *asset = find_asset_in_table(files);
    if (!asset) {
        return;
    }
    guint index = files->first;
    while (!file_at(files, index)->kind->is_pointer ||
           !cfs_extent_overlaps(file_at(files, index)->stored, asset->stored)) {
        index++;
    }
    asset->read_only =
        cfs_scan_text(files->catalog,
                      "%s lies at 0x%x, inside its own table, which seems to end before %s; lower "
                      "`count` in the profile",
                      asset->path, asset->stored.offset, file_at(files, index)->path);
    protect_from(files, index, true, asset->read_only);
}

/* Whether a pointer leads outside the image, and is not all 00 or all FF as an unused slot is. */
static bool is_wild(const struct table_files *files, const struct cfs_asset *pointer,
                    const struct cfs_asset *asset)
{
    struct cfs_span entry = cfs_asset_content(pointer);
    uint32_t value = cfs_span_int(entry, 0, entry.size, CFS_BIG_ENDIAN);
    bool is_blank = value == 0 || value == UINT32_MAX >> (32 - 8 * entry.size);
    return !is_blank &&
           (asset->stored.length == 0 || asset->stored.offset >= files->image->parts[0].size);
}

/* A slot is known to be part of the table if it or a later one reads. Raw data reads from any
 * address, so there nothing after a wild pointer counts. The pointer files stay writable, since
 * the last slot may really be damaged, and repointing it is then the way to repair it. */
static void protect_unconfirmed(const struct table_files *files, struct cfs_extent header)
{
    guint end = files->first;
    for (guint i = files->first; file_at(files, i); i++) {
        const struct cfs_asset *asset = file_at(files, i);
        if (asset->kind->is_pointer) {
            continue;
        }
        const struct cfs_asset *pointer = file_at(files, i - 1);
        if (pointer->read_only || (!asset->kind->chain.outer && is_wild(files, pointer, asset))) {
            break;
        }
        end = asset->content && !cfs_extent_overlaps(asset->stored, header) ? i + 1 : end;
    }
    if (file_at(files, end)) {
        protect_from(files, end, false,
                     cfs_scan_text(files->catalog,
                                   "table %s seems to end before %s; correct `count` or `null` in "
                                   "the profile, or repair that pointer",
                                   files->table->table.name, file_at(files, end)->path));
    }
}

/* A mixed table needs none of this: each of its slots is a file only while it decodes. */
void cfs_profile_protect_excess(const cfs_profile *profile, const struct cfs_profile_table *table,
                                const struct cfs_image *image, cfs_catalog *catalog, guint first)
{
    const struct table_files files = {table, image, catalog, first};
    if (table->table.pointer.width > 0 && !table->is_mixed) {
        protect_overrun(&files);
        protect_unconfirmed(&files, profile->console->header);
    }
}

/* Whether the entry behind a whole table is nobody's and leads to one more asset. Only a stream
 * that unpacks to the exact size is evidence of that. */
static bool goes_on(const struct cfs_profile_table *table, const struct cfs_image *image,
                    const cfs_catalog *catalog)
{
    struct cfs_table longer = table->table;
    longer.count++;
    uint32_t start = 0;
    if (table->is_mixed || table->table.naming.only || table->slot_count != table->table.count ||
        longer.pointer.width == 0 || !table->kind.chain.outer || table->kind.size == 0 ||
        !cfs_table_locate(&longer, image, &start)) {
        return false;
    }
    g_autoptr(cfs_catalog) trial = cfs_scan_begin();
    const struct cfs_asset *next =
        cfs_table_scan_slot(trial, image, &longer, start, table->table.count);
    return next && next->content &&
           !cfs_extents_overlap(catalog->claimed, cfs_catalog_at(trial, 0)->stored);
}

static void report_table(const struct cfs_profile_table *table, const struct cfs_image *image,
                         const cfs_catalog *catalog, struct cfs_report *report)
{
    bool has_files = false;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        has_files |= asset->kind == &table->kind;
        if (asset->kind == &table->kind && asset->read_only) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path, "read-only: %s",
                               asset->read_only);
        }
    }
    if (!has_files) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "no slot of table %s holds an asset; check its offset, codec and size",
                           table->table.name);
    } else if (goes_on(table, image, catalog)) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, NULL,
            "table %s seems to have more than %u slots; raise `count`, since an edit "
            "may change data that the others share",
            table->table.name, table->table.count);
    }
}

void cfs_profile_report_counts(const cfs_profile *profile, const struct cfs_image *image,
                               const cfs_catalog *catalog, struct cfs_report *report)
{
    for (guint i = 0; i < profile->tables->len; i++) {
        report_table(profile->tables->pdata[i], image, catalog, report);
    }
}
