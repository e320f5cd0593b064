#include "cartfs/base/extent.h"

struct storage {
    cfs_extents set; /* the first member, so that a set can be cast to its storage */
    GArray *runs;
};

cfs_extents *cfs_extents_new(void)
{
    struct storage *storage = g_new0(struct storage, 1);
    storage->runs = g_array_new(FALSE, FALSE, sizeof(struct cfs_extent));
    return &storage->set;
}

cfs_extents *cfs_extents_copy(const cfs_extents *set)
{
    cfs_extents *copy = cfs_extents_new();
    GArray *runs = g_array_append_vals(((struct storage *)copy)->runs, set->runs, set->count);
    *copy = (cfs_extents){(struct cfs_extent *)runs->data, runs->len};
    return copy;
}

void cfs_extents_free(cfs_extents *set)
{
    g_array_unref(((struct storage *)set)->runs);
    g_free(set);
}

/* The index of the first run that ends at or after `offset`. */
static uint32_t first_reaching(const cfs_extents *set, uint32_t offset)
{
    uint32_t low = 0;
    uint32_t high = set->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cfs_extent_end(set->runs[middle]) < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void splice(cfs_extents *set, struct cfs_extent extent, bool add)
{
    if (extent.length == 0) {
        return;
    }
    uint32_t start = extent.offset;
    uint32_t end = cfs_extent_end(extent);
    uint32_t first = first_reaching(set, start);
    uint32_t last = first;
    for (; last < set->count && set->runs[last].offset <= cfs_extent_end(extent); last++) {
        start = MIN(start, set->runs[last].offset);
        end = MAX(end, cfs_extent_end(set->runs[last]));
    }
    const struct cfs_extent pieces[] = {
        cfs_extent_between(start, add ? end : extent.offset),
        cfs_extent_between(add ? end : cfs_extent_end(extent), end),
    };
    GArray *runs = ((struct storage *)set)->runs;
    g_array_remove_range(runs, first, last - first);
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        if (pieces[i].length > 0) {
            g_array_insert_vals(runs, first++, &pieces[i], 1);
        }
    }
    *set = (cfs_extents){(struct cfs_extent *)runs->data, runs->len};
}

void cfs_extents_add(cfs_extents *set, struct cfs_extent extent)
{
    splice(set, extent, true);
}

void cfs_extents_remove(cfs_extents *set, struct cfs_extent extent)
{
    splice(set, extent, false);
}

void cfs_extents_add_all(cfs_extents *set, const cfs_extents *other)
{
    for (uint32_t i = 0; i < other->count; i++) {
        cfs_extents_add(set, other->runs[i]);
    }
}

void cfs_extents_remove_all(cfs_extents *set, const cfs_extents *other)
{
    for (uint32_t i = 0; i < other->count; i++) {
        cfs_extents_remove(set, other->runs[i]);
    }
}

bool cfs_extents_overlap(const cfs_extents *set, struct cfs_extent extent)
{
    uint32_t index = first_reaching(set, extent.offset + 1);
    return index < set->count && cfs_extent_overlaps(set->runs[index], extent);
}

cfs_extents *cfs_extents_within(const cfs_extents *set, struct cfs_extent extent)
{
    cfs_extents *within = cfs_extents_new();
    for (uint32_t i = first_reaching(set, extent.offset);
         i < set->count && set->runs[i].offset < cfs_extent_end(extent); i++) {
        cfs_extents_add(within, cfs_extent_clip(set->runs[i], extent));
    }
    return within;
}

cfs_extents *cfs_extents_gaps(const cfs_extents *set, struct cfs_extent extent)
{
    cfs_extents *gaps = cfs_extents_new();
    cfs_extents_add(gaps, extent);
    cfs_extents_remove_all(gaps, set);
    return gaps;
}

struct cfs_extent cfs_extents_run_at(const cfs_extents *set, uint32_t offset)
{
    uint32_t index = first_reaching(set, offset + 1);
    if (index < set->count && set->runs[index].offset <= offset) {
        return set->runs[index];
    }
    return (struct cfs_extent){offset, 0};
}

uint32_t cfs_extents_total(const cfs_extents *set)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        total += set->runs[i].length;
    }
    return total;
}

cfs_extents *cfs_extents_common(const cfs_extents *a, const cfs_extents *b)
{
    cfs_extents *common = cfs_extents_new();
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        cfs_extents_add(common, cfs_extent_clip(a->runs[i], b->runs[j]));
        if (cfs_extent_end(a->runs[i]) < cfs_extent_end(b->runs[j])) {
            i++;
        } else {
            j++;
        }
    }
    return common;
}
