#include "cartfs/games/profile/walk.h"

struct cfs_profile_entry *cfs_profile_find_entry(const struct cfs_profile_walk *walk,
                                                 const struct cfs_profile_table *table,
                                                 int64_t slot)
{
    const struct cfs_profile_table *whole = table->record ? table->record : table;
    struct cfs_profile_entry *entry =
        slot < 0 ? NULL
                 : g_hash_table_lookup(walk->found[whole->index].by_slot, GUINT_TO_POINTER(slot));
    return entry && table->record ? &entry->parts[table->index - whole->index - 1] : entry;
}

static struct cfs_value find_asset(const struct cfs_scope *scope, size_t table, int64_t slot)
{
    const struct cfs_profile_walk *walk = (const struct cfs_profile_walk *)scope;
    const struct cfs_profile_entry *entry =
        cfs_profile_find_entry(walk, cfs_profile_table_at(walk->profile, table), slot);
    if (!entry) {
        return (struct cfs_value){.type = CFS_VALUE_NOTHING};
    }
    return entry->is_located ? cfs_value_of(entry->stored.offset)
                             : cfs_value_broken("needs an asset that is damaged");
}

void cfs_profile_walk_begin(struct cfs_profile_walk *walk, const cfs_profile *profile,
                            size_t release, const struct cfs_image *image, cfs_catalog *catalog)
{
    *walk = (struct cfs_profile_walk){
        .scope = {release, &walk->slot, image->parts[0], profile->console->pointer,
                  g_hash_table_new_full(NULL, NULL, NULL, g_free), find_asset},
        .profile = profile,
        .image = image,
        .catalog = catalog,
        .found = g_new(struct cfs_profile_found, profile->tables->len),
        .fixed = g_array_new(FALSE, FALSE, sizeof(struct cfs_fixed_range)),
        .other_targets = g_array_new(FALSE, FALSE, sizeof(struct cfs_claim)),
    };
    for (guint i = 0; i < profile->tables->len; i++) {
        walk->found[i] = (struct cfs_profile_found){
            g_ptr_array_new(),
            g_array_new(FALSE, FALSE, sizeof(uint32_t)),
            g_hash_table_new(NULL, NULL),
            g_hash_table_new(NULL, NULL),
            g_hash_table_new(NULL, NULL),
        };
    }
}

void cfs_profile_walk_clear(struct cfs_profile_walk *walk)
{
    for (guint i = 0; i < walk->profile->tables->len; i++) {
        g_ptr_array_unref(walk->found[i].entries);
        g_array_unref(walk->found[i].slots);
        g_hash_table_unref(walk->found[i].by_slot);
        g_hash_table_unref(walk->found[i].by_location);
        g_hash_table_unref(walk->found[i].by_target);
    }
    g_free(walk->found);
    g_array_unref(walk->fixed);
    g_array_unref(walk->other_targets);
    g_hash_table_unref(walk->scope.searches);
}

struct cfs_value cfs_profile_evaluate(struct cfs_profile_walk *walk,
                                      const cfs_expression *expression, uint32_t slot)
{
    walk->slot = slot;
    return cfs_evaluate(expression, &walk->scope);
}

bool cfs_profile_test(struct cfs_profile_walk *walk, const cfs_expression *expression,
                      uint32_t slot)
{
    walk->slot = slot;
    return cfs_evaluate_test(expression, &walk->scope);
}

GArray *cfs_profile_place_slots(const struct cfs_profile_walk *walk,
                                const struct cfs_profile_place *place)
{
    const struct cfs_profile_table *table = place->table;
    if (table) {
        return g_array_copy(walk->found[(table->record ? table->record : table)->index].slots);
    }
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t slot = place->range.offset; slot < cfs_extent_end(place->range); slot++) {
        g_array_append_val(slots, slot);
    }
    return slots;
}

struct cfs_value cfs_profile_locate(struct cfs_profile_walk *walk,
                                    const struct cfs_profile_table *table,
                                    const struct cfs_profile_place *place, uint32_t slot,
                                    uint32_t steps, struct cfs_pointer_location *location)
{
    *location = (struct cfs_pointer_location){.format = table->pointer};
    uint32_t first_size = MAX(table->pointer.width, 1U) - !!place->high - !!place->bank;
    const struct {
        const cfs_expression *expression;
        uint32_t size;
        uint32_t *offset;
    } pieces[] = {
        {place->offset, first_size, &location->offset},
        {place->high, 1, &location->high_offset},
        {place->bank, 1, &location->bank_offset},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        if (!pieces[i].expression) {
            continue;
        }
        struct cfs_value value = cfs_profile_evaluate(walk, pieces[i].expression, slot);
        if (value.type != CFS_VALUE_NUMBER) {
            return value;
        }
        int64_t stride = table->stride ? table->stride : pieces[i].size;
        int64_t offset = value.number + (pieces[i].expression->uses_slot ? 0 : steps * stride);
        /* A location uses an offset of 0 to say that it has no such piece. */
        if (offset < (i > 0) || offset + pieces[i].size > (int64_t)walk->scope.image.size) {
            return cfs_value_broken("leads outside the image");
        }
        *pieces[i].offset = (uint32_t)offset;
    }
    struct cfs_value base = table->base ? cfs_profile_evaluate(walk, table->base, slot)
                                        : cfs_value_of(table->pointer.base);
    location->format.base = (uint32_t)base.number;
    return base.number < 0 ? cfs_value_broken("gives a negative base") : base;
}

const char *cfs_profile_describe_break(const struct cfs_profile_walk *walk, uint32_t line,
                                       struct cfs_value value)
{
    return cfs_scan_text(walk->catalog, "the expression at %s:%u %s", walk->profile->ini->path,
                         line, value.type == CFS_VALUE_BROKEN ? value.why : "leads to nothing");
}
