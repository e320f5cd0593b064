#include "cartfs/catalog/place.h"

#include "cartfs/catalog/pass.h"

static cfs_extents *without_frozen(const cfs_edit *edit, cfs_extents *ranges)
{
    if (edit->frozen) {
        cfs_extents_remove_all(ranges, edit->frozen);
    }
    return ranges;
}

/* Bytes left over from old data would look like someone's own work to diff and merge. */
static void wipe(cfs_edit *edit, struct cfs_extent extent)
{
    if (extent.length > 0 && !cfs_edit_is_frozen(edit, extent)) {
        g_autoptr(GBytes) filler = cfs_space_filler(edit->catalog, extent);
        cfs_edit_write(edit, extent.offset, cfs_span_of(filler));
    }
}

void cfs_release(cfs_edit *edit, const char *owner, enum cfs_reuse reuse, struct cfs_extent old)
{
    if (old.length == 0) {
        return;
    }
    cfs_extents_add(edit->touched, old);
    g_autoptr(cfs_extents) to_wipe =
        cfs_space_release(edit->space, edit->image.parts[0], owner, reuse, old);
    for (uint32_t i = 0; i < to_wipe->count; i++) {
        wipe(edit, to_wipe->runs[i]);
    }
}

bool cfs_wipe_free_space(cfs_edit *edit, GError **error G_GNUC_UNUSED)
{
    for (uint32_t i = 0; i < edit->space->free->count; i++) {
        wipe(edit, edit->space->free->runs[i]);
    }
    return true;
}

cfs_extents *cfs_usable_ranges(const cfs_edit *edit)
{
    return without_frozen(edit, cfs_space_with_growth(edit->space, edit->image.parts[0].size));
}

static void grow_to_hold(cfs_edit *edit, struct cfs_extent block)
{
    const struct cfs_growth *growth = &edit->catalog->growth;
    uint32_t old_size = (uint32_t)edit->image.parts[0].size;
    if (cfs_extent_end(block) <= old_size) {
        return;
    }
    uint32_t size = MIN(cfs_round_up(cfs_extent_end(block), growth->step), growth->limit);
    g_autoptr(cfs_extents) ranges = cfs_space_with_growth(edit->space, old_size);
    g_autoptr(cfs_extents) gained = cfs_extents_within(ranges, cfs_extent_between(old_size, size));
    cfs_edit_grow(edit, 0, size, growth->filler);
    for (uint32_t i = 0; i < gained->count; i++) {
        cfs_space_add(edit->space, gained->runs[i]);
    }
}

/* A free run may still hold an asset's old stream, or the padding that its range was shipped with.
 * A block beside it turns that into a fragment that nothing could recognise. */
static void wipe_free_run_at(cfs_edit *edit, uint32_t offset)
{
    struct cfs_extent run = cfs_extents_run_at(edit->space->free, offset);
    g_autoptr(GBytes) filler = cfs_space_filler(edit->catalog, (struct cfs_extent){offset, 1});
    if (cfs_span_count_leading(cfs_image_slice(&edit->image, run), cfs_span_of(filler).data[0]) <
        run.length) {
        wipe(edit, run);
    }
}

static void write_padded(cfs_edit *edit, struct cfs_extent block, struct cfs_span bytes)
{
    cfs_edit_write(edit, block.offset, bytes);
    cfs_edit_fill(
        edit, cfs_extent_between(block.offset + (uint32_t)bytes.size, cfs_extent_end(block)), 0);
}

/* Whether a block at `offset` gets a tag, which it does where the bytes before it are free. */
static uint32_t tag_size_before(const cfs_edit *edit, uint32_t offset)
{
    const struct cfs_tag_format *tags = edit->catalog->growth.tags;
    struct cfs_extent run = cfs_extents_run_at(edit->space->free, offset);
    return tags && offset - run.offset >= tags->size
               ? cfs_space_tag_size(edit->catalog, offset - tags->size)
               : 0;
}

/* If `data` lies in one of the `kept` original locations, the rest of that is wiped. */
static void occupy(cfs_edit *edit, const cfs_extents *kept, struct cfs_extent data,
                   struct cfs_span bytes, bool is_recorded)
{
    struct cfs_extent home = cfs_extents_run_at(kept, data.offset);
    wipe(edit, cfs_extent_between(cfs_extent_end(data), cfs_extent_end(home)));
    grow_to_hold(edit, data);
    uint32_t tag_size = tag_size_before(edit, data.offset);
    struct cfs_extent block = cfs_extent_between(data.offset - tag_size, cfs_extent_end(data));
    cfs_space_take(edit->space, block, is_recorded || tag_size > 0);
    wipe_free_run_at(edit, block.offset - 1);
    wipe_free_run_at(edit, cfs_extent_end(block));
    if (tag_size > 0) {
        uint8_t tag[CFS_TAG_SIZE_LIMIT];
        edit->catalog->growth.tags->make(tag, data.length);
        cfs_edit_write(edit, block.offset, (struct cfs_span){tag, tag_size});
    }
    write_padded(edit, data, bytes);
}

void cfs_place_at(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
                  uint32_t offset, struct cfs_span bytes)
{
    struct cfs_extent data = {offset, cfs_round_up((uint32_t)bytes.size, rules->padding)};
    g_autoptr(cfs_extents) kept = cfs_space_kept(edit->space, owner);
    occupy(edit, kept, data, bytes, rules->reuse != CFS_REUSE_POOL);
}

bool cfs_fail_no_space(const cfs_edit *edit, const struct cfs_search *search, GError **error)
{
    const struct cfs_placement *rules = search->rules;
    const char *advice = rules->why_confined ? rules->why_confined : edit->catalog->growth.advice;
    advice = rules->why_immovable ? rules->why_immovable : advice;
    return cfs_fail(error, CFS_ERROR_NO_SPACE,
                    "needs %u bytes in the image, but there is room for %u: %u bytes missing; %s%s",
                    search->length, search->largest, search->length - search->largest,
                    rules->why_immovable ? "it cannot move: " : "",
                    advice ? advice : "make it smaller or simpler");
}

/* Whether the block fits at `old`, which has just been released. Another tool may have put it where
 * the rules would not, so they bound only how far it grows. */
static bool fits_in_place(const cfs_edit *edit, struct cfs_search *search, struct cfs_extent old,
                          const cfs_extents *kept)
{
    const struct cfs_placement *rules = search->rules;
    g_autoptr(cfs_extents) usable = cfs_extents_copy(kept);
    /* Where blocks are tagged, one may grow into free bytes only if its tag can say so. */
    bool is_protected = cfs_space_tag_size(edit->catalog, cfs_extent_end(old)) == 0 ||
                        tag_size_before(edit, old.offset) > 0;
    if (is_protected) {
        cfs_extents_add_all(usable, edit->space->free);
    }
    cfs_extents_add(usable, old);
    uint32_t end = cfs_extent_end(cfs_extents_run_at(without_frozen(edit, usable), old.offset));
    uint32_t bound = cfs_placement_bank_end(rules, old.offset);
    if (rules->allowed.length > 0 && !rules->may_overhang) {
        bound = MIN(bound, cfs_extent_end(rules->allowed));
    }
    uint32_t available = MIN(end, MAX(bound, cfs_extent_end(old))) - old.offset;
    search->largest = MAX(search->largest, available);
    return old.length > 0 && available >= search->length;
}

/* The smallest of the owner's original locations that holds the block. Under CFS_REUSE_NONE those
 * are never written again, so it must hold these very bytes already. */
static uint32_t find_home(const cfs_edit *edit, struct cfs_search *search, const cfs_extents *kept,
                          struct cfs_span bytes)
{
    uint32_t best = CFS_NOWHERE;
    uint32_t best_length = UINT32_MAX;
    for (uint32_t i = 0; i < kept->count; i++) {
        struct cfs_extent home = kept->runs[i];
        if (cfs_edit_is_frozen(edit, home) ||
            (search->rules->reuse == CFS_REUSE_NONE &&
             !cfs_span_matches(edit->image.parts[0], home.offset, bytes))) {
            continue;
        }
        search->is_untagged = true;
        uint32_t found = cfs_space_find(edit->catalog, &(cfs_extents){&home, 1}, search);
        search->is_untagged = false;
        if (found != CFS_NOWHERE && home.length < best_length) {
            best = found;
            best_length = home.length;
        }
    }
    return best;
}

uint32_t cfs_find_home(const cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span bytes)
{
    g_autoptr(cfs_extents) kept = cfs_space_kept(edit->space, asset->path);
    struct cfs_search search = {.rules = asset->placement, .length = (uint32_t)bytes.size};
    return find_home(edit, &search, kept, bytes);
}

static uint32_t choose_place(const cfs_edit *edit, struct cfs_search *search, struct cfs_extent old,
                             const cfs_extents *kept, struct cfs_span bytes)
{
    bool fits = fits_in_place(edit, search, old, kept);
    if (search->rules->why_immovable || (fits && cfs_extents_overlap(kept, old))) {
        return fits ? old.offset : CFS_NOWHERE;
    }
    uint32_t found = find_home(edit, search, kept, bytes);
    if (found == CFS_NOWHERE && (!fits || edit->is_compacting)) {
        g_autoptr(cfs_extents) inside = without_frozen(edit, cfs_extents_copy(edit->space->free));
        found = cfs_space_find(edit->catalog, inside, search);
    }
    if (found != CFS_NOWHERE || fits) {
        return found != CFS_NOWHERE ? found : old.offset;
    }
    g_autoptr(cfs_extents) all = cfs_usable_ranges(edit);
    return cfs_space_find(edit->catalog, all, search);
}

bool cfs_place(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
               struct cfs_extent old, struct cfs_span bytes, uint32_t *offset, GError **error)
{
    struct cfs_search search = {rules, cfs_round_up((uint32_t)bytes.size, rules->padding), false,
                                0};
    const struct cfs_alloc_map_entry *entry =
        cfs_alloc_map_find(edit->space->alloc_map, old.offset);
    bool is_away = entry && entry->allocated && !rules->why_immovable;
    if (old.length > 0 && old.length == search.length && !is_away && !edit->is_compacting &&
        !cfs_edit_is_frozen(edit, old)) {
        *offset = old.offset;
        write_padded(edit, old, bytes);
        return true;
    }
    cfs_release(edit, owner, rules->reuse, old);
    g_autoptr(cfs_extents) kept = cfs_space_kept(edit->space, owner);
    *offset = choose_place(edit, &search, old, kept, bytes);
    if (*offset == CFS_NOWHERE) {
        return cfs_fail_no_space(edit, &search, error);
    }
    occupy(edit, kept, (struct cfs_extent){*offset, search.length}, bytes, true);
    return true;
}

struct cfs_placement cfs_placement_within_reach(struct cfs_placement rules,
                                                const struct cfs_asset *asset)
{
    rules.allowed = rules.allowed.length ? rules.allowed : (struct cfs_extent){0, CFS_PART_SPAN};
    for (uint32_t i = 0; i < asset->location_count; i++) {
        rules.allowed =
            cfs_extent_clip(rules.allowed, cfs_pointer_reach(asset->locations[i].format));
    }
    if (!rules.why_immovable && (!asset->locations || rules.allowed.length == 0)) {
        rules.why_immovable = "no known pointer could follow it";
    }
    return rules;
}

bool cfs_store_packed(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span packed,
                      GError **error)
{
    struct cfs_placement rules = cfs_placement_within_reach(*asset->placement, asset);
    struct cfs_extent old = cfs_catalog_exclusive_bytes(edit->catalog, asset, 1);
    g_autoptr(GBytes) shorter = edit->is_compacting && old.length > 0 && old.length < packed.size
                                    ? cfs_span_copy(cfs_image_slice(&edit->image, old))
                                    : NULL;
    packed = shorter ? cfs_span_of(shorter) : packed;
    uint32_t offset = 0;
    if (!cfs_place(edit, asset->path, &rules, old, packed, &offset, error)) {
        if (rules.why_immovable && old.length == 0) {
            g_prefix_error(error, "it shares its bytes, so it ");
        }
        return false;
    }
    if (old.length == 0 || offset != old.offset) {
        cfs_edit_repoint_all(edit, asset, offset);
    }
    return true;
}

/* The stream that the asset left at its original location, if that still decodes to `content`.
 * Storing it again brings the image back byte for byte. */
static GBytes *original_stream(const cfs_edit *edit, const struct cfs_asset *asset,
                               struct cfs_span content)
{
    g_autoptr(cfs_extents) kept = cfs_space_kept(edit->space, asset->path);
    for (uint32_t i = 0; i < kept->count; i++) {
        struct cfs_span home = cfs_image_slice(&edit->image, kept->runs[i]);
        size_t used = 0;
        g_autoptr(GBytes) old =
            cfs_chain_decode(&asset->kind->chain, home, content.size, &used, NULL);
        if (old && cfs_span_equal(cfs_span_of(old), content)) {
            return cfs_span_copy(cfs_span_slice(home, 0, used));
        }
    }
    return NULL;
}

bool cfs_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
               GError **error)
{
    const struct cfs_chain *chain = &asset->kind->chain;
    g_autoptr(GBytes) packed = chain->outer ? original_stream(edit, asset, content) : NULL;
    if (!packed) {
        packed = cfs_chain_encode(chain, content, NULL, error);
    }
    return packed && cfs_store_packed(edit, asset, cfs_span_of(packed), error);
}
