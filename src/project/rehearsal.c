#include "cartfs/project/rehearsal.h"

static void add_hash(GArray *hashes, gconstpointer data, size_t size)
{
    uint64_t hash = cfs_span_hash((struct cfs_span){data, size});
    g_array_append_val(hashes, hash);
}

static uint64_t key_of(const cfs_snapshot *before, const struct cfs_plan *plan)
{
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(hashes, before->hashes, CFS_PART_COUNT);
    g_autoptr(GVariant) ledger = g_variant_ref_sink(cfs_ledger_pack(plan->ledger));
    add_hash(hashes, g_variant_get_data(ledger), g_variant_get_size(ledger));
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

static void copy_outcome(cfs_outcome *to, const cfs_outcome *from)
{
    cfs_outcome_reset(to);
    for (guint i = 0; i < from->saved->len; i++) {
        struct cfs_saved saved = g_array_index(from->saved, struct cfs_saved, i);
        saved.path = g_strdup(saved.path);
        g_array_append_val(to->saved, saved);
    }
    for (guint i = 0; i < from->warnings->len; i++) {
        g_ptr_array_add(to->warnings, g_strdup(from->warnings->pdata[i]));
    }
}

bool cfs_rehearsal_run(struct cfs_rehearsal *rehearsal, cfs_snapshot *before,
                       const struct cfs_plan *plan, cfs_outcome *outcome, GError **error)
{
    cfs_rehearsal_clear(rehearsal);
    cfs_result *result = cfs_transaction_run(before, plan, outcome, error);
    if (result) {
        *rehearsal = (struct cfs_rehearsal){key_of(before, plan), result, cfs_outcome_new()};
        copy_outcome(rehearsal->outcome, outcome);
    }
    return result != NULL;
}

cfs_result *cfs_rehearsal_perform(struct cfs_rehearsal *rehearsal, cfs_snapshot *before,
                                  const struct cfs_plan *plan, cfs_outcome *outcome, GError **error)
{
    cfs_result *result = NULL;
    if (rehearsal->result && !plan->prepare && rehearsal->key == key_of(before, plan)) {
        result = g_steal_pointer(&rehearsal->result);
        copy_outcome(outcome, rehearsal->outcome);
    }
    cfs_rehearsal_clear(rehearsal);
    return result ? result : cfs_transaction_run(before, plan, outcome, error);
}

void cfs_rehearsal_clear(struct cfs_rehearsal *rehearsal)
{
    g_clear_pointer(&rehearsal->result, cfs_result_free);
    g_clear_pointer(&rehearsal->outcome, cfs_outcome_free);
}
