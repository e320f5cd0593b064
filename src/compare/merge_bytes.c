/* Carrying their own code and data into ours. Such bytes cannot move, since what points at them is
 * unknown; assets can, so those give way. */
#include "cartfs/catalog/step.h"
#include "cartfs/compare/diff.h"
#include "cartfs/compare/merge_steps.h"
#include "cartfs/compare/own.h"
#include "cartfs/compare/served.h"
#include "cartfs/compare/spare.h"
#include "cartfs/project/transaction.h"

#define BOTH_CHANGED "%s: both sides changed these bytes"

/* Their changes this close together are taken or left together, as they may be one instruction. */
enum {
    HUNK_GAP = 3
};

struct carrier {
    cfs_merge *merge;
    const cfs_snapshot *base, *theirs;
    cfs_snapshot *ours;   /* owned; it is replaced as its assets move */
    cfs_extents *load;    /* what is to be copied */
    cfs_extents *vacated; /* what our assets have moved out of */
};

static bool is_symlink(const cfs_catalog *catalog, const char *path)
{
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        if (g_str_equal(g_array_index(catalog->symlinks, struct cfs_symlink, i).path, path)) {
            return true;
        }
    }
    return false;
}

/* Adds the pointers that make the asset exist, where they changed them. */
static bool load_pointers(struct carrier *carrier, const cfs_catalog *catalog,
                          const struct cfs_asset *asset)
{
    g_autoptr(cfs_extents) pointers = cfs_extents_new();
    for (guint i = 0; asset->sites && i < asset->sites->len; i++) {
        const struct cfs_site *site = &g_array_index(asset->sites, struct cfs_site, i);
        cfs_extents_add(pointers, (struct cfs_extent){site->offset, site->format.width});
    }
    for (guint i = 0; !asset->sites && i < catalog->assets->len; i++) {
        const struct cfs_asset *file = cfs_catalog_at(catalog, i);
        if (file->kind->is_pointer && cfs_asset_is_linked(file, asset->path)) {
            cfs_extents_add(pointers, file->stored);
        }
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < pointers->count; i++) {
        if (!cfs_span_equal(cfs_image_slice(&carrier->base->image, pointers->runs[i]),
                            cfs_image_slice(&carrier->theirs->image, pointers->runs[i]))) {
            cfs_extents_add(carrier->load, pointers->runs[i]);
            has_changed = true;
        }
    }
    return has_changed;
}

/* An asset that ours has no slot for cannot be placed, so it comes over where they put it. */
static void load_added_asset(struct carrier *carrier, const char *path)
{
    const cfs_catalog *catalog = carrier->theirs->catalog;
    const struct cfs_asset *asset = cfs_catalog_find(catalog, path);
    if (cfs_catalog_find(carrier->ours->catalog, path) ||
        is_symlink(carrier->ours->catalog, path) || !asset ||
        !load_pointers(carrier, catalog, asset)) {
        return;
    }
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(catalog->claims, struct cfs_claim, i);
        if (claim->asset == asset &&
            !cfs_span_equal(cfs_image_slice(&carrier->ours->image, claim->extent),
                            cfs_image_slice(&carrier->theirs->image, claim->extent))) {
            cfs_extents_add(carrier->load, claim->extent);
        }
    }
}

static void load_slots(struct carrier *carrier, const cfs_changes *wanted, const GPtrArray *gone)
{
    for (guint i = 0; i < wanted->len; i++) {
        load_added_asset(carrier, cfs_changes_at(wanted, i)->path);
    }
    for (guint i = 0; i < gone->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_find(carrier->base->catalog, gone->pdata[i]);
        if (asset && !is_symlink(carrier->theirs->catalog, asset->path)) {
            load_pointers(carrier, carrier->base->catalog, asset);
        }
    }
}

/* The runs of the load from `*index` on that belong together. */
static struct cfs_extent next_hunk(const cfs_extents *load, uint32_t *index)
{
    struct cfs_extent hunk = load->runs[(*index)++];
    while (*index < load->count && load->runs[*index].offset - cfs_extent_end(hunk) <= HUNK_GAP) {
        hunk = cfs_extent_between(hunk.offset, cfs_extent_end(load->runs[(*index)++]));
    }
    return hunk;
}

/* Whether copying the load within `hunk` would change any of `bytes`. */
static bool disturbs(const struct carrier *carrier, struct cfs_extent hunk,
                     const cfs_extents *bytes)
{
    g_autoptr(cfs_extents) changes = cfs_extents_new();
    if (cfs_extents_overlap(bytes, hunk)) {
        cfs_add_differences(changes, &carrier->theirs->image, &carrier->ours->image, hunk);
    }
    for (uint32_t i = 0; i < changes->count; i++) {
        struct cfs_extent byte = {changes->runs[i].offset, 1};
        for (; byte.offset < cfs_extent_end(changes->runs[i]); byte.offset++) {
            if (cfs_extents_overlap(bytes, byte) && cfs_extents_overlap(carrier->load, byte)) {
                return true;
            }
        }
    }
    return false;
}

/* Reports each hunk that would change some of `bytes`, and unloads it unless theirs may win. */
static void give_way_to(struct carrier *carrier, const cfs_extents *bytes, bool may_overwrite)
{
    g_autoptr(cfs_extents) left = cfs_extents_new();
    for (uint32_t i = 0; i < carrier->load->count;) {
        struct cfs_extent hunk = next_hunk(carrier->load, &i);
        if (!disturbs(carrier, hunk, bytes)) {
            continue;
        }
        g_autofree char *where = cfs_range_describe(&carrier->theirs->image, hunk);
        if (may_overwrite) {
            cfs_merge_clash(carrier->merge, BOTH_CHANGED, where);
        } else {
            cfs_merge_refuse(carrier->merge,
                             "%s: theirs has its own bytes where ours has data that cannot move; "
                             "`cartfs whatis` names it",
                             where);
        }
        if (!may_overwrite || carrier->merge->preferred != CFS_THEIRS) {
            cfs_extents_add(left, hunk);
        }
    }
    cfs_extents_remove_all(carrier->load, left);
}

static GBytes *content_for(const cfs_changes *wanted, const char *path)
{
    for (guint i = 0; i < wanted->len; i++) {
        if (g_str_equal(cfs_changes_at(wanted, i)->path, path)) {
            return cfs_changes_at(wanted, i)->content;
        }
    }
    return NULL;
}

static bool rewrite(struct carrier *carrier, const char *path, GBytes *content,
                    const cfs_extents *keep_clear)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_changes_add(changes, path, content);
    struct cfs_plan plan = {.changes = changes, .keep_clear = keep_clear};
    g_autoptr(cfs_result) result = cfs_transaction_run(carrier->ours, &plan, outcome, NULL);
    if (result) {
        cfs_snapshot_unref(carrier->ours);
        carrier->ours = cfs_snapshot_ref(result->snapshot);
        g_ptr_array_extend_and_steal(carrier->merge->warnings, g_ptr_array_ref(outcome->warnings));
    }
    return result != NULL;
}

/* Moves each of our assets that lies on the load and can move. */
static void clear_the_way(struct carrier *carrier, const cfs_changes *wanted,
                          const cfs_extents *keep_clear)
{
    g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(carrier->ours);
    for (guint i = 0; i < before->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(before->catalog, i);
        if (!asset->content || asset->kind->is_pointer ||
            !cfs_extents_overlap(carrier->load, asset->stored)) {
            continue;
        }
        /* With its merged content if it can, since a second move would leave a copy behind. */
        GBytes *merged = content_for(wanted, asset->path);
        if (!merged || !rewrite(carrier, asset->path, merged, keep_clear)) {
            rewrite(carrier, asset->path, asset->content, keep_clear);
        }
    }
    g_autoptr(cfs_extents) base_served = cfs_served_bytes(carrier->base);
    g_autoptr(cfs_extents) served_before = cfs_served_bytes(before);
    g_autoptr(cfs_extents) served_now = cfs_served_bytes(carrier->ours);
    cfs_extents_add_all(carrier->vacated, served_before);
    cfs_extents_remove_all(carrier->vacated, served_now);
    cfs_extents_remove_all(carrier->vacated, base_served);
    cfs_extents_remove_all(carrier->vacated, carrier->ours->catalog->claimed);
}

/* What our assets need: their bytes, and all their bookkeeping but for slots that are as in the
 * base and that theirs still has as slots. */
static cfs_extents *bytes_in_use(const struct carrier *carrier)
{
    cfs_extents *used = cfs_served_bytes(carrier->ours);
    const GArray *claims = carrier->theirs->catalog->claims;
    for (guint i = 0; i < claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(claims, struct cfs_claim, i);
        bool is_slot =
            claim->asset ? claim->asset->kind->is_pointer : claim->type == CFS_CLAIM_BOOKKEEPING;
        if (is_slot && cfs_span_equal(cfs_image_slice(&carrier->ours->image, claim->extent),
                                      cfs_image_slice(&carrier->base->image, claim->extent))) {
            cfs_extents_remove(used, claim->extent);
        }
    }
    return used;
}

/* Their spare bytes mean something only while our asset lies where theirs does. */
static void load_spare_bytes(struct carrier *carrier, const cfs_extents *spare)
{
    for (uint32_t i = 0; i < spare->count; i++) {
        struct cfs_extent run = spare->runs[i];
        struct cfs_span ours = cfs_image_slice(&carrier->ours->image, run);
        g_autofree char *where = cfs_range_describe(&carrier->theirs->image, run);
        if (!cfs_claim_in_both(carrier->theirs->catalog, carrier->ours->catalog, run)) {
            cfs_merge_refuse(
                carrier->merge,
                "%s: theirs changed spare bytes of an asset that ours moved or resized", where);
            continue;
        }
        bool clashes = !cfs_span_equal(ours, cfs_image_slice(&carrier->base->image, run)) &&
                       !cfs_span_equal(ours, cfs_image_slice(&carrier->theirs->image, run));
        if (clashes) {
            cfs_merge_clash(carrier->merge, BOTH_CHANGED, where);
        }
        if (!clashes || carrier->merge->preferred == CFS_THEIRS) {
            cfs_extents_add(carrier->load, run);
            cfs_extents_add(carrier->merge->unused[CFS_THEIRS], run);
        }
    }
}

static cfs_snapshot *unload(const struct carrier *carrier, GError **error)
{
    const struct cfs_image *theirs = &carrier->theirs->image;
    uint8_t filler = carrier->ours->catalog->growth.filler;
    g_autoptr(cfs_edit) edit = cfs_edit_new(&carrier->ours->image);
    for (uint32_t i = 0; i < carrier->vacated->count; i++) {
        cfs_edit_fill(edit, carrier->vacated->runs[i], filler);
    }
    for (uint32_t i = 0; i < carrier->load->count; i++) {
        struct cfs_extent run = carrier->load->runs[i];
        size_t part = cfs_part_of(run.offset);
        /* Their whole size, which is one that the game and its editors take. */
        if (cfs_image_slice(cfs_edit_image(edit), run).size < run.length) {
            cfs_edit_grow(edit, part, (uint32_t)theirs->parts[part].size, filler);
        }
        cfs_edit_write(edit, run.offset, cfs_image_slice(theirs, run));
    }
    cfs_snapshot *merged = cfs_snapshot_of_edit(carrier->ours, edit, NULL, error);
    g_prefix_error(error, "with both sides' own bytes the image no longer opens: ");
    return merged;
}

/* Ours is never shortened, so what they cut off the base's end cannot be carried over. */
static void report_cuts(const struct carrier *carrier, const cfs_extents *base_bytes)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        size_t size = carrier->theirs->image.parts[part].size;
        uint32_t start = cfs_part_start(part);
        struct cfs_extent cut = cfs_extent_between(
            start + (uint32_t)size, start + (uint32_t)carrier->base->image.parts[part].size);
        if (cfs_extents_overlap(base_bytes, cut) && carrier->ours->image.parts[part].size > size) {
            g_autofree char *where = cfs_range_describe(&carrier->base->image, cut);
            cfs_merge_refuse(carrier->merge, "%s: theirs cut these bytes off", where);
        }
    }
}

cfs_snapshot *cfs_merge_bytes(cfs_merge *merge, cfs_snapshot *ours, const cfs_changes *wanted,
                              const GPtrArray *gone, cfs_extents *keep_clear, GError **error)
{
    cfs_snapshot *const *versions = merge->versions;
    g_autoptr(cfs_own) our =
        cfs_own_find(versions[CFS_BASE], versions[CFS_OURS], CFS_KINSHIP_DIRECT);
    g_autoptr(cfs_own) their =
        cfs_own_find(versions[CFS_BASE], versions[CFS_THEIRS], CFS_KINSHIP_DIRECT);
    g_autoptr(cfs_extents) load = cfs_extents_new();
    g_autoptr(cfs_extents) vacated = cfs_extents_new();
    struct carrier carrier = {
        merge, versions[CFS_BASE], versions[CFS_THEIRS], cfs_snapshot_ref(ours), load, vacated};
    g_autoptr(cfs_extents) our_spare = cfs_spare_changes(versions[CFS_BASE], versions[CFS_OURS]);
    g_autoptr(cfs_extents) their_spare =
        cfs_spare_changes(versions[CFS_BASE], versions[CFS_THEIRS]);
    cfs_extents_add_all(merge->unused[CFS_OURS], our_spare);
    cfs_extents_add_all(merge->unused[CFS_OURS], our->dead[1]);
    cfs_extents_add_all(merge->unused[CFS_THEIRS], their->dead[1]);
    report_cuts(&carrier, their->bytes[0]);
    cfs_extents_add_all(load, their->margins[1]);
    cfs_extents_remove_all(load, our->bytes[1]);
    cfs_extents_add_all(load, their->bytes[1]);
    load_slots(&carrier, wanted, gone);
    give_way_to(&carrier, our->bytes[1], true);

    cfs_extents_add_all(keep_clear, our->margins[1]);
    cfs_extents_add_all(keep_clear, our->bytes[1]);
    cfs_extents_add_all(keep_clear, load);
    if (load->count == 0 && their_spare->count == 0) {
        return carrier.ours;
    }
    clear_the_way(&carrier, wanted, keep_clear);
    g_autoptr(cfs_extents) used = bytes_in_use(&carrier);
    give_way_to(&carrier, used, false);
    load_spare_bytes(&carrier, their_spare);
    cfs_snapshot *merged = unload(&carrier, error);
    cfs_snapshot_unref(carrier.ours);
    if (merged) {
        g_autoptr(cfs_extents) served = cfs_served_bytes(merged);
        cfs_extents_remove_all(keep_clear, served);
    }
    return merged;
}
