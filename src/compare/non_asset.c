#include "cartfs/compare/non_asset.h"

#include "cartfs/catalog/space.h"
#include "cartfs/compare/known.h"
#include "cartfs/compare/movable.h"
#include "cartfs/compare/stale.h"
#include "cartfs/compare/versions.h"

enum {
    MARGIN = 64, /* new data may begin or end with this many bytes that look like filler */
    WIDEST_POINTER = 4,
};

/* One version, as compared with the other. */
struct side {
    cfs_snapshot *version;
    cfs_extents *known;
    cfs_extents *changed; /* starts as all that differs outside `known`; each rule takes some out */
    cfs_extents *filler;  /* the bytes that began in `changed` and hold filler */
    cfs_extents *open;    /* where a save may have put or left an asset */
};

static cfs_extents *all_of(const cfs_snapshot *version)
{
    cfs_extents *all = cfs_extents_new();
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        uint32_t size = (uint32_t)version->image.parts[part].size;
        cfs_extents_add(all, (struct cfs_extent){cfs_part_start(part), size});
    }
    return all;
}

/* Filler is what either version's free space would hold there, or the 00 or FF with which other
 * tools pad. */
static cfs_extents *find_filler(const cfs_snapshot *version, const cfs_snapshot *other,
                                const cfs_extents *within)
{
    cfs_extents *filler = cfs_extents_new();
    for (uint32_t i = 0; i < within->count; i++) {
        uint32_t offset = within->runs[i].offset;
        struct cfs_span bytes = cfs_image_slice(&version->image, within->runs[i]);
        g_autoptr(GBytes) here = cfs_space_filler(version->catalog, within->runs[i]);
        g_autoptr(GBytes) there = cfs_space_filler(other->catalog, within->runs[i]);
        const uint8_t *wiped[] = {cfs_span_of(here).data, cfs_span_of(there).data};
        for (uint32_t start = 0, end = 0; start < bytes.size; start = end + 1) {
            end = start;
            while (end < bytes.size &&
                   (bytes.data[end] == 0x00 || bytes.data[end] == 0xFF ||
                    bytes.data[end] == wiped[0][end] || bytes.data[end] == wiped[1][end])) {
                end++;
            }
            cfs_extents_add(filler, cfs_extent_between(offset + start, offset + end));
        }
    }
    return filler;
}

static struct side begin_side(cfs_snapshot *version, const cfs_snapshot *other)
{
    struct side side = {.version = version, .known = cfs_known_bytes(version)};
    cfs_movable_add_known(side.known, version->catalog, other->catalog);
    g_autoptr(cfs_extents) unknown = all_of(version);
    cfs_extents_remove_all(unknown, side.known);
    side.changed = cfs_versions_differences(version, other, unknown);
    side.filler = find_filler(version, other, side.changed);
    return side;
}

/* The bytes that the other version uses for assets, has free or lacks; and those in a declared
 * free range where it has filler. */
static cfs_extents *find_open(const struct side *side, const struct side *other)
{
    const cfs_catalog *catalog = side->version->catalog;
    struct cfs_span rom = other->version->image.parts[0];
    g_autoptr(cfs_extents) declared = cfs_extents_new();
    for (guint i = 0; i < catalog->free_ranges->len; i++) {
        cfs_extents_add(declared,
                        g_array_index(catalog->free_ranges, struct cfs_free_range, i).extent);
    }
    g_autoptr(cfs_space) space = cfs_space_new(other->version->catalog, rom, NULL);
    cfs_extents *open = cfs_extents_common(declared, other->filler);
    cfs_extents_add_all(open, other->known);
    cfs_extents_add_all(open, space->free);
    cfs_extents_add(open, cfs_extent_between((uint32_t)rom.size, CFS_PART_SPAN));
    cfs_extents_remove_all(open, side->known);
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        /* A game may go on reserving the place where an asset began before it moved. */
        if (claim->asset || !cfs_extents_overlap(other->known, claim->extent)) {
            cfs_extents_remove(open, claim->extent);
        }
    }
    return open;
}

static void pass_over_filler(struct side *side, const cfs_extents *where)
{
    g_autoptr(cfs_extents) filler = cfs_extents_common(side->filler, where);
    cfs_extents_remove_all(side->changed, filler);
}

/* Takes out of `gaps` each place that a packed asset of the other version has left, and that still
 * holds three quarters of it. No save has used it since, so a change there is a whole stale copy or
 * else someone's own. */
static void exclude_unreused_places(const struct side *side, const struct side *other,
                                    cfs_extents *gaps)
{
    const cfs_catalog *catalog = other->version->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->kind->chain.outer || cfs_extents_overlap(side->known, asset->stored)) {
            continue;
        }
        g_autoptr(cfs_extents) changed = cfs_extents_within(side->changed, asset->stored);
        if (cfs_extents_total(changed) < asset->stored.length / 4) {
            cfs_extents_remove(gaps, asset->stored);
        }
    }
}

/* In a file with no code, the open bytes between assets are whatever moved and removed assets left
 * there, however little of it is still whole. Siblings may both have moved on from the same bytes,
 * so for them that goes for all unclaimed bytes before the last asset. */
static void pass_over_leftovers(struct side *side, const struct side *other, bool may_be_siblings)
{
    g_autoptr(cfs_extents) used =
        cfs_extents_within(side->known, (struct cfs_extent){0, CFS_PART_SPAN});
    if (side->version->game->holds_only_assets && used->count > 0) {
        struct cfs_extent span = {0, cfs_extent_end(used->runs[used->count - 1])};
        g_autoptr(cfs_extents) leftovers = cfs_extents_within(side->open, span);
        if (may_be_siblings) {
            cfs_extents_add(leftovers, span);
            cfs_extents_remove_all(leftovers, side->version->catalog->claimed);
        }
        exclude_unreused_places(side, other, leftovers);
        cfs_extents_remove_all(side->changed, leftovers);
    }
}

/* If only `side` has been expanded, passes over the bytes that are as `expand` writes them. */
static void pass_over_expansion(struct side *side, struct side *other)
{
    g_autoptr(cfs_snapshot) expanded =
        side->changed->count > 0 ? cfs_versions_expand_like(other->version, side->version) : NULL;
    if (expanded) {
        g_autoptr(cfs_extents) all = all_of(expanded);
        g_autoptr(cfs_extents) written = cfs_versions_differences(expanded, other->version, all);
        g_autoptr(cfs_extents) edited = cfs_versions_differences(side->version, expanded, written);
        cfs_extents_remove_all(written, edited);
        cfs_extents_remove_all(side->changed, written);
        cfs_extents_remove_all(other->changed, written);
    }
}

static cfs_extents *find_stale(const struct side *side, const struct side *other,
                               bool may_be_siblings)
{
    struct cfs_stale_search search = {side->version, other->version, side->known,
                                      other->known,  side->open,     may_be_siblings};
    g_autoptr(cfs_extents) data = cfs_extents_copy(side->changed);
    cfs_extents_remove_all(data, side->filler);
    cfs_extents *stale = cfs_stale_copies(&search, data);
    return stale ? stale : cfs_extents_new();
}

void cfs_complete_pointers(const cfs_catalog *catalog, cfs_extents *changed)
{
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        struct cfs_extent word = {claim->extent.offset, MIN(claim->extent.length, WIDEST_POINTER)};
        for (; claim->type == CFS_CLAIM_POINTER && cfs_extent_contains(claim->extent, word);
             word.offset += word.length) {
            if (cfs_extents_overlap(changed, word)) {
                cfs_extents_add(changed, word);
                g_hash_table_add(files, (gpointer)claim->asset);
            }
        }
    }
    /* A split pointer has a claim for each piece, and each is shorter than its file. */
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (g_hash_table_contains(files, claim->asset) &&
            claim->extent.length < cfs_asset_content(claim->asset).size) {
            cfs_extents_add(changed, claim->extent);
        }
    }
}

/* In each open range, all from the first change to the last, with a margin at both ends and the
 * rest of a tagged block. */
static cfs_extents *find_occupied(const struct side *side)
{
    cfs_extents *occupied = cfs_extents_copy(side->changed);
    struct cfs_span rom = side->version->image.parts[0];
    for (uint32_t i = 0; i < side->open->count; i++) {
        g_autoptr(cfs_extents) changed = cfs_extents_within(side->changed, side->open->runs[i]);
        if (changed->count > 0) {
            uint32_t start = changed->runs[0].offset;
            uint32_t last = cfs_extent_end(changed->runs[changed->count - 1]) - 1;
            struct cfs_extent block = cfs_space_tagged_block(side->version->catalog, rom, last);
            uint32_t end = MIN(MAX(last + 1 + MARGIN, cfs_extent_end(block)), (uint32_t)rom.size);
            struct cfs_extent wide = cfs_extent_between(start - MIN(start, MARGIN), end);
            cfs_extents_add(occupied, cfs_extent_clip(wide, side->open->runs[i]));
        }
    }
    return occupied;
}

cfs_non_asset *cfs_non_asset_compare(cfs_snapshot *first, cfs_snapshot *second,
                                     bool may_be_siblings)
{
    cfs_non_asset *changes = g_new(cfs_non_asset, 1);
    struct side sides[2] = {begin_side(first, second), begin_side(second, first)};
    for (size_t i = 0; i < 2; i++) {
        sides[i].open = find_open(&sides[i], &sides[1 - i]);
        pass_over_filler(&sides[i], sides[i].open);
        pass_over_leftovers(&sides[i], &sides[1 - i], may_be_siblings);
        pass_over_expansion(&sides[i], &sides[1 - i]);
    }
    g_autoptr(cfs_extents) first_stale = find_stale(&sides[0], &sides[1], may_be_siblings);
    g_autoptr(cfs_extents) second_stale = find_stale(&sides[1], &sides[0], may_be_siblings);
    const cfs_extents *stale[2] = {first_stale, second_stale};
    for (size_t i = 0; i < 2; i++) {
        struct side *side = &sides[i];
        /* One version may have wiped what the other left as a stale copy. */
        pass_over_filler(side, stale[1 - i]);
        g_autoptr(cfs_extents) explained = cfs_extents_common(side->changed, stale[i]);
        changes->stale[i] = cfs_extents_new();
        if (cfs_extents_total(explained) == cfs_extents_total(side->changed)) {
            cfs_extents_add_all(changes->stale[i], stale[i]);
            cfs_extents_remove_all(side->changed, explained);
        }
        cfs_complete_pointers(side->version->catalog, side->changed);
        changes->changed[i] = side->changed;
        changes->occupied[i] = find_occupied(side);
        cfs_extents_free(side->known);
        cfs_extents_free(side->filler);
        cfs_extents_free(side->open);
    }
    return changes;
}

void cfs_non_asset_free(cfs_non_asset *changes)
{
    for (size_t i = 0; i < 2; i++) {
        cfs_extents_free(changes->changed[i]);
        cfs_extents_free(changes->occupied[i]);
        cfs_extents_free(changes->stale[i]);
    }
    g_free(changes);
}
