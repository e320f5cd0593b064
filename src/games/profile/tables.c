/* Adds a profile's tables to a catalog, and refuses the mistakes that only an image can show. */
#include "cartfs/games/profile/counts.h"

/* Bytes at a fixed place, which no table of the profile may share. */
struct fixed_range {
    struct cfs_extent extent;
    const char *label;
    const struct cfs_profile_table *table; /* NULL for the header and for the base game's */
};

struct walk {
    const struct cfs_image *image;
    cfs_catalog *catalog;
    GArray *fixed;         /* of struct fixed_range */
    GArray *other_targets; /* of uint32_t: where the other slots of mixed tables lead */
    cfs_extents *data;     /* the assets that lie at a fixed place */
};

/* The `detail` of a mixed table's pointer files. */
struct mixed_table {
    const struct cfs_table *table;
    uint32_t start;
};

/* What a path takes at the top of the tree, or under pointers/, whatever its extension. */
static char *root_of(const char *path)
{
    size_t skipped = g_str_has_prefix(path, "pointers/") ? strlen("pointers/") : 0;
    return g_strndup(path, skipped + strcspn(path + skipped, "/."));
}

static GHashTable *list_roots(const cfs_catalog *catalog)
{
    GHashTable *roots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < catalog->assets->len; i++) {
        g_hash_table_add(roots, root_of(cfs_catalog_at(catalog, i)->path));
    }
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        g_hash_table_add(roots,
                         root_of(g_array_index(catalog->symlinks, struct cfs_symlink, i).path));
    }
    for (guint i = 0; i < catalog->rows->len; i++) {
        const char *list = g_array_index(catalog->rows, struct cfs_pointer_row, i).list;
        g_hash_table_add(roots, g_strconcat("pointers/", list, NULL));
    }
    return roots;
}

static bool check_roots(const cfs_profile *profile, const cfs_catalog *catalog, GError **error)
{
    g_autoptr(GHashTable) roots = list_roots(catalog);
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *table = profile->tables->pdata[i];
        const struct cfs_naming *naming = &table->table.naming;
        g_autofree char *root = root_of(naming->only ? naming->only : naming->folder);
        g_autofree char *pointers = g_strconcat("pointers/", table->table.name, NULL);
        const char *taken = g_hash_table_lookup(roots, root);
        taken = taken ? taken : g_hash_table_lookup(roots, pointers);
        if (taken) {
            return cfs_ini_refuse(profile->ini, table->path_line, error,
                                  "%s already has %s; choose another name", profile->base->name,
                                  taken);
        }
    }
    return true;
}

static void add_fixed(struct walk *walk, struct fixed_range tenant)
{
    if (tenant.extent.length > 0) {
        g_array_append_val(walk->fixed, tenant);
    }
}

static void add_earlier_fixed(struct walk *walk, const struct cfs_console *console)
{
    const cfs_catalog *catalog = walk->catalog;
    add_fixed(walk, (struct fixed_range){console->header, "the cartridge header", NULL});
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->content) {
            add_fixed(walk, (struct fixed_range){asset->stored, asset->path, NULL});
        }
    }
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(catalog->claims, struct cfs_claim, i);
        if (claim->type != CFS_CLAIM_RESERVED) {
            add_fixed(walk, (struct fixed_range){claim->extent, claim->label, NULL});
        }
    }
}

static int by_offset(gconstpointer a, gconstpointer b)
{
    uint32_t left = ((const struct fixed_range *)a)->extent.offset;
    uint32_t right = ((const struct fixed_range *)b)->extent.offset;
    return (left > right) - (left < right);
}

/* The base game's own assets may overlap each other. */
static bool check_overlaps(const cfs_profile *profile, GArray *fixed, GError **error)
{
    const struct fixed_range *furthest = NULL;
    g_array_sort(fixed, by_offset);
    for (guint i = 0; i < fixed->len; i++) {
        const struct fixed_range *next = &g_array_index(fixed, struct fixed_range, i);
        if (furthest && (next->table || furthest->table) &&
            cfs_extent_overlaps(next->extent, furthest->extent)) {
            const struct fixed_range *ours = next->table ? next : furthest;
            return cfs_ini_refuse(profile->ini, ours->table->line, error,
                                  "%s overlaps %s at 0x%x; check the offset and the count",
                                  ours->label, (ours == next ? furthest : next)->label,
                                  next->extent.offset);
        }
        if (!furthest || cfs_extent_end(next->extent) > cfs_extent_end(furthest->extent)) {
            furthest = next;
        }
    }
    return true;
}

/* Whether the slot's target decodes. `stored` is empty if the slot leads nowhere. */
static bool try_slot(const struct mixed_table *mixed, const struct cfs_image *image, uint32_t slot,
                     struct cfs_extent *stored)
{
    g_autoptr(cfs_catalog) trial = cfs_scan_begin();
    const struct cfs_asset *asset =
        cfs_table_scan_slot(trial, image, mixed->table, mixed->start, slot);
    *stored = asset ? asset->stored : (struct cfs_extent){0, 0};
    return asset && asset->content;
}

/* Refuses a pointer whose target does not decode: the slot and this file would leave the tree. */
static bool store_mixed_pointer(cfs_edit *edit, const struct cfs_asset *asset,
                                struct cfs_span content, GError **error)
{
    const struct mixed_table *mixed = asset->detail;
    struct cfs_extent target;
    cfs_edit_write(edit, asset->stored.offset, content);
    return try_slot(mixed, cfs_edit_image(edit), asset->slot, &target) ||
           cfs_fail(error, CFS_ERROR_INVALID, "it leads to no %s; point it at one",
                    mixed->table->kind->noun);
}

static const struct cfs_kind mixed_pointer = {
    .noun = "pointer entry",
    .is_pointer = true,
    .store = store_mixed_pointer,
};

static void add_slots(struct walk *walk, const struct cfs_profile_table *table, uint32_t start)
{
    cfs_catalog *catalog = walk->catalog;
    struct mixed_table *mixed = cfs_scan_new(catalog, struct mixed_table, 1);
    *mixed = (struct mixed_table){&table->table, start};
    for (uint32_t i = 0; i < table->slot_count; i++) {
        struct cfs_extent target;
        if (table->is_mixed && !try_slot(mixed, walk->image, table->slots[i], &target)) {
            g_array_append_vals(walk->other_targets, &target.offset, target.length > 0);
            continue;
        }
        /* The entry comes first: a pointer file, or else the asset itself. */
        guint first = catalog->assets->len;
        cfs_table_scan_slot(catalog, walk->image, &table->table, start, table->slots[i]);
        struct cfs_asset *entry = catalog->assets->pdata[first];
        add_fixed(walk, (struct fixed_range){entry->stored, entry->path, table});
        if (entry->content && !entry->kind->is_pointer) {
            cfs_extents_add(walk->data, entry->stored);
        }
        if (table->is_mixed) {
            entry->kind = &mixed_pointer;
            entry->detail = mixed;
        }
    }
}

/* Reserves what the other slots of mixed tables lead to, unless it is another table's asset. A
 * second claim would stop that asset from being overwritten in place. */
static void reserve_other_targets(const struct walk *walk)
{
    cfs_catalog *catalog = walk->catalog;
    g_autoptr(GHashTable) served = g_hash_table_new(NULL, NULL);
    for (guint i = 0; walk->other_targets->len > 0 && i < catalog->assets->len; i++) {
        g_hash_table_add(served, GUINT_TO_POINTER(cfs_catalog_at(catalog, i)->stored.offset));
    }
    for (guint i = 0; i < walk->other_targets->len; i++) {
        uint32_t offset = g_array_index(walk->other_targets, uint32_t, i);
        if (g_hash_table_add(served, GUINT_TO_POINTER(offset))) {
            cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, (struct cfs_extent){offset, 1},
                           "the target of a slot of another kind");
        }
    }
}

/* The first `count` claims may reserve bytes that are now the profile's files. This cuts those out,
 * because bytes that are claimed twice are never written. */
static void hand_over_reserved(const struct walk *walk, guint count)
{
    GArray *claims = walk->catalog->claims;
    for (guint i = count; i-- > 0;) {
        struct cfs_claim claim = g_array_index(claims, struct cfs_claim, i);
        if (claim.type != CFS_CLAIM_RESERVED || !cfs_extents_overlap(walk->data, claim.extent)) {
            continue;
        }
        g_autoptr(cfs_extents) rest = cfs_extents_new();
        cfs_extents_add(rest, claim.extent);
        cfs_extents_remove_all(rest, walk->data);
        g_array_remove_index(claims, i);
        for (uint32_t run = 0; run < rest->count; run++) {
            cfs_scan_claim(walk->catalog, claim.type, rest->runs[run], claim.label);
        }
    }
}

static bool add_table(struct walk *walk, const cfs_profile *profile,
                      const struct cfs_profile_table *table, GError **error)
{
    const struct cfs_table *plain = &table->table;
    uint32_t start = 0;
    if (!cfs_table_locate(plain, walk->image, &start)) {
        return cfs_ini_refuse(profile->ini, table->line, error,
                              "table %s does not lie within the image's 0x%zx bytes; check the "
                              "count, and give a file offset, not a console address",
                              plain->name, walk->image->parts[0].size);
    }
    cfs_scan_claim(walk->catalog, CFS_CLAIM_RESERVED,
                   (struct cfs_extent){plain->offset, plain->locator.width},
                   cfs_scan_text(walk->catalog, "the pointer to table %s", plain->name));
    guint first = walk->catalog->assets->len;
    add_slots(walk, table, start);
    cfs_profile_protect_excess(profile, table, walk->image, walk->catalog, first);
    return true;
}

bool cfs_profile_scan_tables(const cfs_profile *profile, const struct cfs_image *image,
                             cfs_catalog *catalog, GError **error)
{
    if (profile->base && !check_roots(profile, catalog, error)) {
        return false;
    }
    g_autoptr(GArray) fixed = g_array_new(FALSE, FALSE, sizeof(struct fixed_range));
    g_autoptr(GArray) other_targets = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(cfs_extents) data = cfs_extents_new();
    struct walk walk = {image, catalog, fixed, other_targets, data};
    guint earlier_claims = catalog->claims->len;
    add_earlier_fixed(&walk, profile->console);
    for (guint i = 0; i < profile->tables->len; i++) {
        if (!add_table(&walk, profile, profile->tables->pdata[i], error)) {
            return false;
        }
    }
    reserve_other_targets(&walk);
    hand_over_reserved(&walk, earlier_claims);
    return check_overlaps(profile, fixed, error);
}
