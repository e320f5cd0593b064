/* A merge decides each asset's content, copies their own bytes into ours, places the assets around
 * both sides' own bytes, and then reads the result back: what is not there is a conflict. */
#include "cartfs/compare/diff.h"
#include "cartfs/compare/merge_steps.h"
#include "cartfs/compare/own.h"
#include "cartfs/compare/versions.h"
#include "cartfs/project/transaction.h"

static void add_conflict(cfs_merge *merge, bool is_settled, const char *format, va_list arguments)
    G_GNUC_PRINTF(3, 0);

static void add_conflict(cfs_merge *merge, bool is_settled, const char *format, va_list arguments)
{
    struct cfs_conflict conflict = {g_strdup_vprintf(format, arguments), is_settled};
    g_array_append_val(merge->conflicts, conflict);
}

void cfs_merge_clash(cfs_merge *merge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_conflict(merge, merge->preferred != CFS_BASE, format, arguments);
    va_end(arguments);
}

void cfs_merge_refuse(cfs_merge *merge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_conflict(merge, merge->preferred == CFS_OURS, format, arguments);
    va_end(arguments);
}

static bool check_same_files(cfs_snapshot *const versions[CFS_VERSION_COUNT], GError **error)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *name = versions[CFS_THEIRS]->image.names[part];
        if (name && !versions[CFS_OURS]->parts[part]) {
            return cfs_fail(
                error, CFS_ERROR_INVALID,
                "%s: theirs has this file and ours does not; give sets of the same files", name);
        }
    }
    return true;
}

/* Ours, expanded if theirs has been since the base. */
static cfs_snapshot *match_expansion(cfs_merge *merge)
{
    cfs_snapshot *ours = merge->versions[CFS_OURS];
    cfs_snapshot *base = merge->versions[CFS_BASE];
    g_autoptr(cfs_snapshot) by_them = cfs_versions_catch_up(base, merge->versions[CFS_THEIRS]);
    g_autoptr(cfs_snapshot) by_us = by_them ? cfs_versions_catch_up(base, ours) : NULL;
    if (by_them && !by_us) {
        g_autoptr(GError) error = NULL;
        cfs_snapshot *expanded = cfs_versions_expand(ours, &error);
        if (expanded) {
            return expanded;
        }
        cfs_merge_refuse(merge, "theirs is expanded, and ours cannot be: %s", error->message);
    }
    return cfs_snapshot_ref(ours);
}

static bool reads_as(const cfs_snapshot *snapshot, const struct cfs_change *change)
{
    const struct cfs_asset *asset = cfs_catalog_find(snapshot->catalog, change->path);
    return asset && asset->content && g_bytes_equal(asset->content, change->content);
}

/* Reports the changes that failed, and takes them out of `changes` and `wanted`. */
static bool give_up_failures(cfs_merge *merge, cfs_changes *changes, cfs_changes *wanted)
{
    const GPtrArray *failures = merge->outcome->failures;
    guint count = changes->len;
    for (guint i = 0; i < failures->len; i++) {
        const char *message = ((const GError *)failures->pdata[i])->message;
        cfs_merge_refuse(merge, "%s", message);
        for (guint j = changes->len; j-- > 0;) {
            g_autofree char *prefix = g_strconcat(cfs_changes_at(changes, j)->path, ": ", NULL);
            if (g_str_has_prefix(message, prefix)) {
                g_ptr_array_remove(wanted, g_ptr_array_remove_index(changes, j));
            }
        }
    }
    return changes->len < count;
}

static bool only_seal(cfs_edit *edit G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

static cfs_snapshot *place_assets(cfs_merge *merge, cfs_snapshot *ours, cfs_changes *wanted,
                                  const cfs_extents *keep_clear, GError **error)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    for (guint i = 0; i < wanted->len; i++) {
        if (!reads_as(ours, cfs_changes_at(wanted, i))) {
            g_ptr_array_add(changes, wanted->pdata[i]);
        }
    }
    bool needs_seal = ours != merge->versions[CFS_OURS] && !ours->catalog->read_only;
    struct cfs_plan plan = {
        .changes = changes, .prepare = needs_seal ? only_seal : NULL, .keep_clear = keep_clear};
    for (;;) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(cfs_result) result = cfs_transaction_run(ours, &plan, merge->outcome, &failure);
        if (result) {
            return cfs_snapshot_ref(result->snapshot);
        }
        if (!give_up_failures(merge, changes, wanted)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

/* No preference settles these: the result would be neither side's. */
static void report_loss(cfs_merge *merge, const char *where, const char *what)
{
    struct cfs_conflict conflict = {g_strconcat(where, ": ", what, NULL), false};
    g_array_append_val(merge->conflicts, conflict);
}

static void check_assets(cfs_merge *merge, const cfs_changes *wanted, const GPtrArray *gone)
{
    for (guint i = 0; i < wanted->len; i++) {
        const struct cfs_change *change = cfs_changes_at(wanted, i);
        if (!reads_as(merge->result, change)) {
            report_loss(merge, change->path, "the other changes leave it altered or take it away");
        }
    }
    for (guint i = 0; i < gone->len; i++) {
        if (cfs_catalog_find(merge->result->catalog, gone->pdata[i])) {
            cfs_merge_refuse(merge, "%s: theirs removed it, but ours still leads to it",
                             (const char *)gone->pdata[i]);
        }
    }
}

/* A game that lays out an area by itself takes any filler there for free space. */
static void check_bytes(cfs_merge *merge, cfs_snapshot *unplaced, const cfs_extents *keep_clear)
{
    g_autoptr(cfs_extents) lost = cfs_extents_new();
    for (uint32_t i = 0; i < keep_clear->count; i++) {
        cfs_add_differences(lost, &unplaced->image, &merge->result->image, keep_clear->runs[i]);
    }
    g_autoptr(cfs_own) own =
        lost->count > 0 ? cfs_own_find(merge->versions[CFS_BASE], unplaced, CFS_KINSHIP_DIRECT)
                        : NULL;
    for (uint32_t i = 0; i < lost->count; i++) {
        if (cfs_extents_overlap(own->bytes[1], lost->runs[i])) {
            g_autofree char *where = cfs_range_describe(&unplaced->image, lost->runs[i]);
            report_loss(merge, where, "placing the assets would overwrite a side's own bytes");
        }
    }
}

static void forget_what_survived(cfs_merge *merge, enum cfs_version side)
{
    cfs_extents *lost = cfs_extents_new();
    for (uint32_t i = 0; i < merge->unused[side]->count; i++) {
        struct cfs_extent run = merge->unused[side]->runs[i];
        if (!cfs_span_equal(cfs_image_slice(&merge->versions[side]->image, run),
                            cfs_image_slice(&merge->result->image, run))) {
            cfs_extents_add(lost, run);
        }
    }
    cfs_extents_free(merge->unused[side]);
    merge->unused[side] = lost;
}

static bool is_settled(const cfs_merge *merge)
{
    for (guint i = 0; i < merge->conflicts->len; i++) {
        if (!g_array_index(merge->conflicts, struct cfs_conflict, i).is_settled) {
            return false;
        }
    }
    return true;
}

static void clear_conflict(gpointer conflict)
{
    g_free(((struct cfs_conflict *)conflict)->text);
}

cfs_merge *cfs_merge_run(cfs_snapshot *const versions[CFS_VERSION_COUNT],
                         enum cfs_version preferred, GError **error)
{
    if (!check_same_files(versions, error)) {
        return NULL;
    }
    g_autoptr(cfs_merge) merge = g_new(cfs_merge, 1);
    *merge = (cfs_merge){
        .versions = {versions[CFS_BASE], versions[CFS_OURS], versions[CFS_THEIRS]},
        .preferred = preferred,
        .conflicts = g_array_new(FALSE, FALSE, sizeof(struct cfs_conflict)),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .outcome = cfs_outcome_new(),
        .unused = {[CFS_OURS] = cfs_extents_new(), [CFS_THEIRS] = cfs_extents_new()},
    };
    g_array_set_clear_func(merge->conflicts, clear_conflict);
    g_autoptr(cfs_changes) wanted = cfs_changes_new();
    g_autoptr(GPtrArray) gone = g_ptr_array_new();
    g_autoptr(cfs_extents) keep_clear = cfs_extents_new();
    cfs_merge_assets(merge, wanted, gone);
    g_autoptr(cfs_snapshot) ours = match_expansion(merge);
    g_autoptr(cfs_snapshot) unplaced =
        cfs_merge_bytes(merge, ours, wanted, gone, keep_clear, error);
    merge->result = unplaced ? place_assets(merge, unplaced, wanted, keep_clear, error) : NULL;
    if (!merge->result) {
        return NULL;
    }
    check_assets(merge, wanted, gone);
    check_bytes(merge, unplaced, keep_clear);
    forget_what_survived(merge, CFS_OURS);
    forget_what_survived(merge, CFS_THEIRS);
    if (!is_settled(merge)) {
        g_clear_pointer(&merge->result, cfs_snapshot_unref);
    }
    return g_steal_pointer(&merge);
}

void cfs_merge_free(cfs_merge *merge)
{
    g_clear_pointer(&merge->result, cfs_snapshot_unref);
    g_array_unref(merge->conflicts);
    g_ptr_array_unref(merge->warnings);
    cfs_outcome_free(merge->outcome);
    cfs_extents_free(merge->unused[CFS_OURS]);
    cfs_extents_free(merge->unused[CFS_THEIRS]);
    g_free(merge);
}
