/* Copying their non-asset changes into ours. Such bytes keep their offsets, since cartfs does not
 * know what points at them; our assets move out of their way. */
#include "cartfs/catalog/pass.h"
#include "cartfs/catalog/space.h"
#include "cartfs/compare/conflict.h"
#include "cartfs/compare/known.h"
#include "cartfs/compare/merge_plan.h"
#include "cartfs/compare/moves.h"
#include "cartfs/compare/non_asset.h"
#include "cartfs/compare/unused.h"
#include "cartfs/compare/versions.h"
#include "cartfs/project/transaction.h"

#define BOTH_CHANGED "both sides changed these bytes"

/* Their changes this close together are taken or left together, as they may be one instruction. */
enum {
    HUNK_GAP = 3
};

static bool is_symlink(const cfs_catalog *catalog, const char *path)
{
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        if (g_str_equal(cfs_catalog_symlink(catalog, i)->path, path)) {
            return true;
        }
    }
    return false;
}

/* Adds the asset's pointers to `copy` if theirs has changed any of them, and says whether it has.
 */
static bool copy_slot(const cfs_merge *merge, const struct cfs_asset *asset, cfs_extents *copy)
{
    g_autoptr(cfs_extents) pointers = cfs_extents_new();
    for (uint32_t i = 0; i < asset->location_count; i++) {
        cfs_pointer_add_pieces(&asset->locations[i], pointers);
    }
    g_autoptr(cfs_extents) changed =
        cfs_versions_differences(merge->versions[CFS_THEIRS], merge->versions[CFS_BASE], pointers);
    if (changed->count > 0) {
        cfs_extents_add_all(copy, pointers);
    }
    return changed->count > 0;
}

static bool is_in_level(const cfs_snapshot *snapshot, const char *path)
{
    g_autofree char *level = cfs_level_of(snapshot, path);
    return level != NULL;
}

/* A save can add and remove only levels, so their pointers to other such assets are copied as
 * bytes. An added asset is copied too, to the offset that it has in theirs. */
static void copy_added_and_removed(const cfs_merge *merge, const struct cfs_merge_plan *plan,
                                   const cfs_snapshot *ours, cfs_extents *copy)
{
    const cfs_catalog *base = merge->versions[CFS_BASE]->catalog;
    const cfs_snapshot *theirs = merge->versions[CFS_THEIRS];
    for (guint i = 0; i < plan->wanted->len; i++) {
        const char *path = cfs_changes_at(plan->wanted, i)->path;
        const struct cfs_asset *asset = cfs_catalog_find(theirs->catalog, path);
        bool is_added = asset && !cfs_catalog_find(ours->catalog, path) &&
                        !is_symlink(ours->catalog, path) && !is_in_level(ours, path) &&
                        copy_slot(merge, asset, copy);
        for (guint j = 0; is_added && j < theirs->catalog->claims->len; j++) {
            const struct cfs_claim *claim = cfs_catalog_claim(theirs->catalog, j);
            if (claim->asset == asset && !cfs_versions_match(ours, theirs, claim->extent)) {
                cfs_extents_add(copy, claim->extent);
            }
        }
    }
    for (guint i = 0; i < plan->removed->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_find(base, plan->removed->pdata[i]);
        if (asset && !is_symlink(theirs->catalog, asset->path) && !is_in_level(ours, asset->path)) {
            copy_slot(merge, asset, copy);
        }
    }
}

/* Reports each hunk of `copy` that would change some of the `needed` bytes of `ours`, and takes it
 * out of `copy` unless the conflict is settled their way. */
static void report_overlaps(cfs_merge *merge, const cfs_snapshot *ours, cfs_extents *copy,
                            const cfs_extents *needed, enum cfs_settled_by settled_by,
                            const char *what)
{
    const cfs_snapshot *theirs = merge->versions[CFS_THEIRS];
    g_autoptr(cfs_extents) common = cfs_extents_common(copy, needed);
    g_autoptr(cfs_extents) overwritten = cfs_versions_differences(theirs, ours, common);
    g_autoptr(cfs_extents) left = cfs_extents_new();
    for (uint32_t i = 0; i < copy->count;) {
        struct cfs_extent hunk = copy->runs[i++];
        while (i < copy->count && copy->runs[i].offset - cfs_extent_end(hunk) <= HUNK_GAP) {
            hunk = cfs_extent_between(hunk.offset, cfs_extent_end(copy->runs[i++]));
        }
        if (cfs_extents_overlap(overwritten, hunk)) {
            g_autofree char *where = cfs_range_describe(&theirs->image, hunk);
            cfs_conflict_add(merge, settled_by, "%s: %s", where, what);
            cfs_extents_add(left, hunk);
        }
    }
    if (settled_by != CFS_SETTLED_BY_EITHER || merge->preferred != CFS_THEIRS) {
        cfs_complete_pointers(theirs->catalog, left);
        cfs_extents_remove_all(copy, left);
    }
}

/* Replaces `*ours` with the result of saving `content`, unless that is refused. */
static bool try_save(cfs_merge *merge, cfs_snapshot **ours, const char *path, GBytes *content,
                     const cfs_extents *keep_clear)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_changes_set(changes, path, content);
    struct cfs_plan plan = {.changes = changes, .keep_clear = keep_clear};
    g_autoptr(cfs_result) result = cfs_transaction_run(*ours, &plan, outcome, NULL);
    if (result) {
        cfs_snapshot_unref(*ours);
        *ours = cfs_snapshot_ref(result->snapshot);
        cfs_notes_extend(merge->warnings, outcome->warnings);
    }
    return result != NULL;
}

/* Gives `ours` with each asset moved that lies on `copy` and can move. It moves with its merged
 * content if possible, since a second move would leave a stale copy. */
static cfs_snapshot *move_assets_away(cfs_merge *merge, const struct cfs_merge_plan *plan,
                                      cfs_snapshot *ours, const cfs_extents *copy)
{
    cfs_snapshot *moved = cfs_snapshot_ref(ours);
    for (guint i = 0; i < plan->wanted->len; i++) {
        const struct cfs_change *change = cfs_changes_at(plan->wanted, i);
        const struct cfs_asset *asset = cfs_catalog_find(ours->catalog, change->path);
        if (asset && asset->content && cfs_extents_overlap(copy, asset->stored) &&
            !try_save(merge, &moved, asset->path, change->content, plan->keep_clear)) {
            try_save(merge, &moved, asset->path, asset->content, plan->keep_clear);
        }
    }
    return moved;
}

/* The known bytes of `ours`, except for pointers and bookkeeping that ours has left as in the base:
 * theirs may write those. A claim may be one piece of a pointer, so its file is compared too. */
static cfs_extents *find_in_use(const cfs_merge *merge, const cfs_snapshot *ours)
{
    cfs_extents *in_use = cfs_known_bytes(ours);
    const cfs_snapshot *base = merge->versions[CFS_BASE];
    const cfs_catalog *theirs = merge->versions[CFS_THEIRS]->catalog;
    for (guint i = 0; i < theirs->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(theirs, i);
        const struct cfs_asset *old = cfs_catalog_find(base->catalog, claim->label);
        if ((claim->type == CFS_CLAIM_POINTER || claim->type == CFS_CLAIM_BOOKKEEPING) &&
            cfs_versions_match(ours, base, claim->extent) &&
            (!old || cfs_versions_agree(old, cfs_catalog_find(ours->catalog, old->path)))) {
            cfs_extents_remove(in_use, claim->extent);
        }
    }
    return in_use;
}

/* Their unused bytes mean something only while our asset lies where theirs does. */
static void copy_unused(cfs_merge *merge, const cfs_snapshot *ours, cfs_extents *copy)
{
    const cfs_snapshot *base = merge->versions[CFS_BASE];
    const cfs_snapshot *theirs = merge->versions[CFS_THEIRS];
    g_autoptr(cfs_extents) unused = cfs_unused_changes(base, theirs);
    for (guint i = 0; i < theirs->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(theirs->catalog, i);
        if (cfs_extents_overlap(unused, asset->stored) &&
            !cfs_versions_same_place(asset, cfs_catalog_find(ours->catalog, asset->path))) {
            cfs_conflict_add(merge, CFS_SETTLED_BY_OURS,
                             "%s: theirs changed unused bytes in it, and ours moved or resized it",
                             asset->path);
            cfs_extents_remove(unused, asset->stored);
        }
    }
    g_autoptr(cfs_extents) changed_by_us = cfs_versions_differences(ours, base, unused);
    report_overlaps(merge, ours, unused, changed_by_us, CFS_SETTLED_BY_EITHER, BOTH_CHANGED);
    cfs_extents_add_all(copy, unused);
    cfs_extents_add_all(merge->left_out[CFS_THEIRS], unused);
}

/* Ours is never shortened, so what they cut off the base's end cannot be carried over. */
static void report_cuts(cfs_merge *merge, const cfs_snapshot *ours, const cfs_extents *only_in_base)
{
    const struct cfs_image *base = &merge->versions[CFS_BASE]->image;
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        size_t size = merge->versions[CFS_THEIRS]->image.parts[part].size;
        uint32_t start = cfs_part_start(part);
        struct cfs_extent cut =
            cfs_extent_between(start + (uint32_t)size, start + (uint32_t)base->parts[part].size);
        if (cfs_extents_overlap(only_in_base, cut) && ours->image.parts[part].size > size) {
            g_autofree char *where = cfs_range_describe(base, cut);
            cfs_conflict_add(merge, CFS_SETTLED_BY_OURS, "%s: theirs cut these bytes off", where);
        }
    }
}

/* What our assets have just moved out of, unless the base has them there: only such a place can be
 * reached by a pointer that cartfs does not know. */
static cfs_extents *find_vacated(const cfs_merge *merge, const cfs_snapshot *before,
                                 const cfs_snapshot *after)
{
    cfs_extents *vacated = cfs_known_bytes(before);
    g_autoptr(cfs_extents) known = cfs_known_bytes(after);
    cfs_extents_remove_all(vacated, known);
    cfs_extents_remove_all(vacated, after->catalog->claimed);
    cfs_extents_remove_all(vacated, merge->versions[CFS_BASE]->catalog->claimed);
    return vacated;
}

static cfs_snapshot *write_bytes(const cfs_snapshot *ours, const cfs_extents *wipe,
                                 const cfs_extents *copy, const struct cfs_image *theirs,
                                 GError **error)
{
    g_autoptr(cfs_edit) edit = cfs_edit_new(&ours->image);
    for (uint32_t i = 0; i < wipe->count; i++) {
        g_autoptr(GBytes) filler = cfs_space_filler(ours->catalog, wipe->runs[i]);
        cfs_edit_write(edit, wipe->runs[i].offset, cfs_span_of(filler));
    }
    for (uint32_t i = 0; i < copy->count; i++) {
        struct cfs_extent run = copy->runs[i];
        size_t part = cfs_part_of(run.offset);
        /* Grow to their whole size, which is one that the game and its editors accept. */
        if (cfs_image_slice(cfs_edit_image(edit), run).size < run.length) {
            cfs_edit_grow(edit, part, (uint32_t)theirs->parts[part].size,
                          ours->catalog->growth.filler);
        }
        cfs_edit_write(edit, run.offset, cfs_image_slice(theirs, run));
    }
    cfs_snapshot *merged = cfs_snapshot_of_edit(ours, edit, NULL, error);
    g_prefix_error(error, "with both sides' changes outside assets the image no longer opens: ");
    return merged;
}

cfs_snapshot *cfs_merge_bytes(cfs_merge *merge, const struct cfs_merge_plan *plan,
                              cfs_snapshot *ours, GError **error)
{
    cfs_snapshot *base = merge->versions[CFS_BASE];
    cfs_snapshot *theirs = merge->versions[CFS_THEIRS];
    g_autoptr(cfs_non_asset) our = cfs_non_asset_compare(base, merge->versions[CFS_OURS], false);
    g_autoptr(cfs_non_asset) their = cfs_non_asset_compare(base, theirs, false);
    g_autoptr(cfs_extents) our_unused = cfs_unused_changes(base, merge->versions[CFS_OURS]);
    cfs_extents_add_all(merge->left_out[CFS_OURS], our_unused);
    cfs_extents_add_all(merge->left_out[CFS_OURS], our->stale[1]);
    cfs_extents_add_all(merge->left_out[CFS_THEIRS], their->stale[1]);
    report_cuts(merge, ours, their->changed[0]);

    g_autoptr(cfs_extents) copy = cfs_extents_copy(their->occupied[1]);
    cfs_extents_remove_all(copy, our->changed[1]);
    cfs_extents_add_all(copy, their->changed[1]);
    copy_added_and_removed(merge, plan, ours, copy);
    report_overlaps(merge, ours, copy, our->changed[1], CFS_SETTLED_BY_EITHER, BOTH_CHANGED);
    cfs_extents_add_all(plan->keep_clear, our->occupied[1]);
    cfs_extents_add_all(plan->keep_clear, copy);

    g_autoptr(cfs_snapshot) moved = move_assets_away(merge, plan, ours, copy);
    g_autoptr(cfs_extents) in_use = find_in_use(merge, moved);
    report_overlaps(merge, moved, copy, in_use, CFS_SETTLED_BY_OURS,
                    "theirs changed these bytes, where ours has data that cannot move; `cartfs "
                    "whatis` names it");
    copy_unused(merge, moved, copy);
    g_autoptr(cfs_extents) vacated = find_vacated(merge, ours, moved);
    cfs_snapshot *merged = copy->count > 0
                               ? write_bytes(moved, vacated, copy, &theirs->image, error)
                               : cfs_snapshot_ref(moved);
    if (merged) {
        g_autoptr(cfs_extents) known = cfs_known_bytes(merged);
        g_autoptr(cfs_extents) copied = cfs_extents_common(their->changed[1], copy);
        cfs_extents_add_all(plan->non_asset, our->changed[1]);
        cfs_extents_add_all(plan->non_asset, copied);
        cfs_extents_remove_all(plan->non_asset, known);
        cfs_extents_remove_all(plan->keep_clear, known);
    }
    return merged;
}
