#include "cartfs/project/dry_run.h"

static void add_hash(GArray *hashes, gconstpointer data, size_t size)
{
    uint64_t hash = cfs_span_hash((struct cfs_span){data, size});
    g_array_append_val(hashes, hash);
}

static uint64_t key_of(const cfs_snapshot *before, const struct cfs_plan *plan)
{
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(hashes, before->hashes, CFS_PART_COUNT);
    g_autoptr(GVariant) alloc_map = g_variant_ref_sink(cfs_alloc_map_pack(plan->alloc_map));
    add_hash(hashes, g_variant_get_data(alloc_map), g_variant_get_size(alloc_map));
    const GArray *stale = plan->stale_pointers;
    add_hash(hashes, stale ? stale->data : NULL, stale ? stale->len * sizeof(uint64_t) : 0);
    for (guint i = 0; i < plan->changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(plan->changes, i);
        struct cfs_span content =
            change->content ? cfs_span_of(change->content) : (struct cfs_span){0};
        add_hash(hashes, &change->type, sizeof change->type);
        add_hash(hashes, change->path, strlen(change->path));
        add_hash(hashes, change->from, change->from ? strlen(change->from) : 0);
        add_hash(hashes, content.data, content.size);
    }
    return cfs_span_hash(
        (struct cfs_span){(const uint8_t *)hashes->data, hashes->len * sizeof(uint64_t)});
}

bool cfs_dry_run_start(struct cfs_dry_run *dry_run, cfs_snapshot *before,
                       const struct cfs_plan *plan, cfs_outcome *outcome, GError **error)
{
    cfs_dry_run_clear(dry_run);
    cfs_result *result = cfs_transaction_run(before, plan, outcome, error);
    if (result) {
        *dry_run = (struct cfs_dry_run){key_of(before, plan), result, cfs_outcome_new()};
        cfs_outcome_extend(dry_run->outcome, outcome);
    }
    return result != NULL;
}

cfs_result *cfs_dry_run_perform(struct cfs_dry_run *dry_run, cfs_snapshot *before,
                                const struct cfs_plan *plan, cfs_outcome *outcome, GError **error)
{
    cfs_result *result = NULL;
    if (dry_run->result && plan->changes && dry_run->key == key_of(before, plan)) {
        result = g_steal_pointer(&dry_run->result);
        cfs_outcome_reset(outcome);
        cfs_outcome_extend(outcome, dry_run->outcome);
    }
    cfs_dry_run_clear(dry_run);
    return result ? result : cfs_transaction_run(before, plan, outcome, error);
}

void cfs_dry_run_clear(struct cfs_dry_run *dry_run)
{
    g_clear_pointer(&dry_run->result, cfs_result_free);
    g_clear_pointer(&dry_run->outcome, cfs_outcome_free);
}
