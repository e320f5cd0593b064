/* Adds a profile's tables to a catalog, and refuses the mistakes that only an image can show. */
#include "cartfs/base/order.h"
#include "cartfs/games/profile/counts.h"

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
        g_hash_table_add(roots, root_of(cfs_catalog_symlink(catalog, i)->path));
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
        const struct cfs_naming *naming = &table->naming;
        g_autofree char *root = root_of(naming->only ? naming->only : naming->folder);
        g_autofree char *pointers = g_strconcat("pointers/", table->name, NULL);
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

static void add_fixed(struct cfs_profile_walk *walk, struct cfs_fixed_range range)
{
    if (range.extent.length > 0) {
        g_array_append_val(walk->fixed, range);
    }
}

static void add_earlier_fixed(struct cfs_profile_walk *walk, const struct cfs_console *console)
{
    const cfs_catalog *catalog = walk->catalog;
    add_fixed(walk, (struct cfs_fixed_range){console->header, "the cartridge header", NULL});
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->content) {
            add_fixed(walk, (struct cfs_fixed_range){asset->stored, asset->path, NULL});
        }
    }
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->type != CFS_CLAIM_RESERVED) {
            add_fixed(walk, (struct cfs_fixed_range){claim->extent, claim->label, NULL});
        }
    }
}

static int by_offset(gconstpointer a, gconstpointer b)
{
    return cfs_compare(((const struct cfs_fixed_range *)a)->extent.offset,
                       ((const struct cfs_fixed_range *)b)->extent.offset);
}

/* The base game's own assets may overlap each other. */
static bool check_overlaps(const cfs_profile *profile, GArray *fixed, GError **error)
{
    const struct cfs_fixed_range *furthest = NULL;
    g_array_sort(fixed, by_offset);
    for (guint i = 0; i < fixed->len; i++) {
        const struct cfs_fixed_range *next = &g_array_index(fixed, struct cfs_fixed_range, i);
        if (furthest && (next->table || furthest->table) &&
            cfs_extent_overlaps(next->extent, furthest->extent)) {
            const struct cfs_fixed_range *ours = next->table ? next : furthest;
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

/* Reserves what pointers lead to that have no file, unless it is another table's asset. A second
 * claim would stop that asset from being overwritten in place. */
static void reserve_other_targets(const struct cfs_profile_walk *walk)
{
    cfs_catalog *catalog = walk->catalog;
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; walk->other_targets->len > 0 && i < catalog->assets->len; i++) {
        g_hash_table_add(starts, GUINT_TO_POINTER(cfs_catalog_at(catalog, i)->stored.offset));
    }
    for (guint i = 0; i < walk->other_targets->len; i++) {
        const struct cfs_claim *target = &g_array_index(walk->other_targets, struct cfs_claim, i);
        if (g_hash_table_add(starts, GUINT_TO_POINTER(target->extent.offset))) {
            cfs_scan_claim(catalog, target->type, target->extent, target->label);
        }
    }
}

/* The bytes of the assets that lie at a fixed place. */
static cfs_extents *list_data(const struct cfs_profile_walk *walk)
{
    cfs_extents *data = cfs_extents_new();
    for (guint table = 0; table < walk->profile->tables->len; table++) {
        const GPtrArray *entries = walk->found[table].entries;
        for (guint i = 0; i < entries->len; i++) {
            const struct cfs_profile_entry *entry = entries->pdata[i];
            if (!entry->pointer && entry->is_located) {
                cfs_extents_add(data, entry->stored);
            }
        }
    }
    return data;
}

/* The first `count` claims may reserve bytes that are now the profile's files. This cuts those out,
 * because bytes that are claimed twice are never written. */
static void hand_over_reserved(const struct cfs_profile_walk *walk, guint count)
{
    g_autoptr(cfs_extents) data = list_data(walk);
    GArray *claims = walk->catalog->claims;
    for (guint i = count; i-- > 0;) {
        struct cfs_claim claim = g_array_index(claims, struct cfs_claim, i);
        if (claim.type != CFS_CLAIM_RESERVED || !cfs_extents_overlap(data, claim.extent)) {
            continue;
        }
        g_autoptr(cfs_extents) rest = cfs_extents_gaps(data, claim.extent);
        g_array_remove_index(claims, i);
        for (uint32_t run = 0; run < rest->count; run++) {
            cfs_scan_claim(walk->catalog, claim.type, rest->runs[run], claim.label);
        }
    }
}

/* Of uint32_t, ascending. A number whose expression gives none is left out. */
static GArray *list_slots(struct cfs_profile_walk *walk, const struct cfs_profile_table *table)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_vals(slots, table->slots, table->slots ? table->slot_count : 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < table->slot_sources.count; i++) {
        const struct cfs_profile_place *source = &table->slot_sources.items[i];
        g_autoptr(GArray) inputs = cfs_profile_place_slots(walk, source);
        for (guint n = 0; n < inputs->len; n++) {
            struct cfs_value value =
                cfs_profile_evaluate(walk, source->offset, g_array_index(inputs, uint32_t, n));
            uint32_t slot = (uint32_t)value.number;
            if (value.type == CFS_VALUE_NUMBER && value.number >= 0 &&
                g_hash_table_add(seen, GUINT_TO_POINTER(slot))) {
                g_array_append_val(slots, slot);
            }
        }
    }
    g_array_sort(slots, cfs_by_number);
    return slots;
}

/* Whether a regular table lies within the image, unless it is not there at all. */
static bool lies_within(struct cfs_profile_walk *walk, const struct cfs_profile_table *table)
{
    const struct cfs_profile_place *place = table->places.items;
    uint32_t last = table->slots[table->slot_count - 1];
    struct cfs_pointer_location location;
    struct cfs_value first = cfs_profile_locate(walk, table, place, 0, 0, &location);
    if (first.type != CFS_VALUE_NUMBER) {
        return first.type == CFS_VALUE_NOTHING && !table->is_via;
    }
    uint32_t size = table->pointer.width || table->kind.chain.outer ? 1 : table->kind.size;
    return cfs_profile_locate(walk, table, place, last, last, &location).type == CFS_VALUE_NUMBER &&
           cfs_span_holds(walk->scope.image, location.offset, size);
}

/* Paths can clash through slots that come from the image, which reading a profile cannot see. */
static bool check_path(const struct cfs_profile_walk *walk, const struct cfs_profile_table *table,
                       uint32_t slot, GHashTable *paths, GError **error)
{
    for (size_t i = table->part_count > 0; i <= table->part_count; i++) {
        const struct cfs_profile_table *part =
            cfs_profile_table_at(walk->profile, table->index + i);
        const char *path = part->is_hidden ? NULL : cfs_profile_path(walk->catalog, part, slot);
        if (path && !g_hash_table_add(paths, (gpointer)path)) {
            return cfs_ini_refuse(walk->profile->ini, part->path_line, error,
                                  "an earlier table already has %s; give this one another `path`",
                                  path);
        }
    }
    return true;
}

static bool add_table(struct cfs_profile_walk *walk, const struct cfs_profile_table *table,
                      GHashTable *paths, GError **error)
{
    if (table->is_regular && !lies_within(walk, table)) {
        return cfs_ini_refuse(walk->profile->ini, table->line, error,
                              "table %s does not lie within the image's 0x%zx bytes; check the "
                              "count, and give a file offset, not a console address",
                              table->name, walk->scope.image.size);
    }
    if (table->is_via) {
        const cfs_expression *locator = table->places.items->offset->operands[0];
        struct cfs_extent pointer = {(uint32_t)cfs_profile_evaluate(walk, locator, 0).number,
                                     walk->scope.pointer.width};
        cfs_scan_claim(walk->catalog, CFS_CLAIM_RESERVED, pointer,
                       cfs_scan_text(walk->catalog, "the pointer to table %s", table->name));
    }
    g_autoptr(GArray) slots = list_slots(walk, table);
    for (guint i = 0; i < slots->len; i++) {
        uint32_t slot = g_array_index(slots, uint32_t, i);
        if (table->when && !cfs_profile_test(walk, table->when, slot)) {
            continue;
        }
        if (walk->profile->format > 1 && !check_path(walk, table, slot, paths, error)) {
            return false;
        }
        cfs_profile_add_slot(walk, table, slot);
    }
    cfs_profile_add_further_pointers(walk, table);
    cfs_profile_protect_excess(walk, table);
    return true;
}

static bool add_tables(struct cfs_profile_walk *walk, GError **error)
{
    const cfs_profile *profile = walk->profile;
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    guint earlier_claims = walk->catalog->claims->len;
    add_earlier_fixed(walk, profile->console);
    for (guint i = 0; i < profile->tables->len; i++) {
        const struct cfs_profile_table *table = cfs_profile_table_at(profile, i);
        if (!table->record && !add_table(walk, table, paths, error)) {
            return false;
        }
    }
    reserve_other_targets(walk);
    hand_over_reserved(walk, earlier_claims);
    cfs_profile_add_drawings(walk);
    return check_overlaps(profile, walk->fixed, error);
}

bool cfs_profile_scan_tables(const cfs_profile *profile, size_t release,
                             const struct cfs_image *image, cfs_catalog *catalog, GError **error)
{
    if (profile->base && !check_roots(profile, catalog, error)) {
        return false;
    }
    struct cfs_profile_walk walk;
    cfs_profile_walk_begin(&walk, profile, release, image, catalog);
    bool is_scanned = add_tables(&walk, error);
    cfs_profile_walk_clear(&walk);
    return is_scanned;
}
