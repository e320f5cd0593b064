#include "cartfs/compare/own.h"

#include "cartfs/compare/served.h"
#include "cartfs/compare/versions.h"

enum {
    BLOCK = 1024, /* compared at once */
    MARGIN = 64,
};

/* One image, as seen from the other. */
struct side {
    cfs_snapshot *image, *other;
    cfs_extents *served;
    cfs_extents *open; /* where placement may have been at work */
    cfs_extents *suspects;
    cfs_extents *dead;
    cfs_extents *doubtful; /* the copies that could as well be new data */
    cfs_extents *copied;   /* the suspects that lay in dead copies */
};

void cfs_add_differences(cfs_extents *set, const struct cfs_image *image,
                         const struct cfs_image *other, struct cfs_extent extent)
{
    struct cfs_span here = cfs_image_slice(image, extent);
    struct cfs_span there = cfs_image_slice(other, extent);
    uint32_t shared = (uint32_t)MIN(here.size, there.size);
    for (uint32_t at = 0; at < shared;) {
        uint32_t end = MIN(at + BLOCK, shared);
        at = memcmp(here.data + at, there.data + at, end - at) == 0 ? end : at;
        while (at < end) {
            uint32_t start = at;
            while (at < end && here.data[at] != there.data[at]) {
                at++;
            }
            cfs_extents_add(set, (struct cfs_extent){extent.offset + start, at - start});
            at += at < end;
        }
    }
    cfs_extents_add(set, (struct cfs_extent){extent.offset + shared, (uint32_t)here.size - shared});
}

static uint32_t end_of(const cfs_snapshot *snapshot, size_t part)
{
    return cfs_part_start(part) + (uint32_t)snapshot->image.parts[part].size;
}

/* Takes out of the suspects each byte within `where` that has this value. */
static void excuse(struct side *side, const cfs_extents *where, uint8_t value)
{
    cfs_extents *rest = cfs_extents_new();
    for (uint32_t i = 0; i < side->suspects->count; i++) {
        struct cfs_extent run = side->suspects->runs[i];
        struct cfs_span bytes = cfs_image_slice(&side->image->image, run);
        uint32_t start = 0;
        for (uint32_t at = 0; at < bytes.size; at++) {
            uint32_t inside_until = bytes.data[at] == value
                                        ? cfs_extent_end(cfs_extents_run_at(where, run.offset + at))
                                        : 0;
            if (inside_until > run.offset + at) {
                cfs_extents_add(rest, (struct cfs_extent){run.offset + start, at - start});
                uint32_t limit = MIN(run.length, inside_until - run.offset);
                while (at + 1 < limit && bytes.data[at + 1] == value) {
                    at++;
                }
                start = at + 1;
            }
        }
        cfs_extents_add(rest, (struct cfs_extent){run.offset + start, run.length - start});
    }
    cfs_extents_free(side->suspects);
    side->suspects = rest;
}

static void excuse_filler(struct side *side, const cfs_extents *where)
{
    const cfs_catalog *catalogs[] = {side->image->catalog, side->other->catalog};
    bool is_filler[UINT8_MAX + 1] = {false};
    for (size_t i = 0; i < G_N_ELEMENTS(catalogs); i++) {
        is_filler[catalogs[i]->growth.filler] = true;
        for (guint offer = 0; offer < catalogs[i]->offers->len; offer++) {
            is_filler[g_array_index(catalogs[i]->offers, struct cfs_offer, offer).filler] = true;
        }
    }
    for (unsigned value = 0; value <= UINT8_MAX; value++) {
        if (is_filler[value]) {
            excuse(side, where, (uint8_t)value);
        }
    }
}

/* Other tools pad with 00 or FF, whatever the game's filler, and put assets in such padding. */
static void excuse_padding(struct side *side, const cfs_extents *others_assets)
{
    g_autoptr(cfs_extents) where = cfs_extents_new();
    struct cfs_span bytes = side->image->image.parts[0];
    uint32_t start = (uint32_t)bytes.size;
    while (start > end_of(side->other, 0) && bytes.data[start - 1] == bytes.data[bytes.size - 1]) {
        start--;
    }
    cfs_extents_add_all(where, others_assets);
    if (bytes.size - start >= MARGIN) {
        cfs_extents_add(where, cfs_extent_between(start, (uint32_t)bytes.size));
    }
    cfs_extents_remove_all(where, side->image->catalog->claimed);
    excuse(side, where, 0x00);
    excuse(side, where, 0xFF);
}

/* An expansion may copy the image's start to behind its old end, where the console mirrored it. The
 * copy has whatever edits and checksum the image had at that time. */
static void excuse_mirror(const struct side *side, const cfs_snapshot *expanded, cfs_extents *rest)
{
    struct cfs_span old = side->other->image.parts[0];
    struct cfs_span copy = cfs_span_from(expanded->image.parts[0], old.size);
    struct cfs_span now = side->image->image.parts[0];
    for (uint32_t at = 0; at < MIN(old.size, copy.size) && copy.data[at] == old.data[at]; at++) {
        if (cfs_span_u8(now, old.size + at) == now.data[at] ||
            cfs_extents_overlap(side->served, (struct cfs_extent){at, 1})) {
            cfs_extents_remove(rest, (struct cfs_extent){(uint32_t)old.size + at, 1});
        }
    }
}

/* If the image is expanded and the other is not, forgets what expanding wrote, on both sides. */
static void excuse_expansion(struct side *side, struct side *unexpanded)
{
    g_autoptr(cfs_snapshot) expanded =
        side->suspects->count > 0 ? cfs_versions_catch_up(side->other, side->image) : NULL;
    if (!expanded) {
        return;
    }
    g_autoptr(cfs_extents) written = cfs_extents_new();
    g_autoptr(cfs_extents) beyond = cfs_extents_new();
    struct cfs_extent all = {0, CFS_PART_SPAN};
    cfs_add_differences(written, &expanded->image, &side->other->image, all);
    cfs_add_differences(beyond, &side->image->image, &expanded->image, all);
    excuse_mirror(side, expanded, beyond);
    cfs_extents_remove_all(written, beyond);
    cfs_extents_remove_all(side->suspects, written);
    cfs_extents_remove_all(unexpanded->suspects, written);
}

static void survey(struct side *side, const cfs_extents *others_served)
{
    side->open = cfs_extents_new();
    cfs_extents_add_all(side->open, others_served);
    cfs_add_offers(side->open, side->image->catalog);
    cfs_add_offers(side->open, side->other->catalog);
    cfs_extents_add(side->open, cfs_extent_between(end_of(side->other, 0), CFS_PART_SPAN));
    cfs_extents_remove_all(side->open, side->image->catalog->claimed);
    cfs_extents_remove_all(side->open, side->served);

    g_autoptr(cfs_extents) unserved = cfs_extents_new();
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        cfs_extents_add(unserved,
                        cfs_extent_between(cfs_part_start(part), end_of(side->image, part)));
    }
    cfs_extents_remove_all(unserved, side->served);
    side->suspects = cfs_extents_new();
    for (uint32_t i = 0; i < unserved->count; i++) {
        cfs_add_differences(side->suspects, &side->image->image, &side->other->image,
                            unserved->runs[i]);
    }
    excuse_filler(side, side->open);
    excuse_padding(side, others_served);
}

static void excuse_dead_copies(struct side *side, enum cfs_kinship kinship)
{
    side->doubtful = cfs_extents_new();
    side->copied = cfs_extents_new();
    side->dead = cfs_dead_copies(side->image, side->other, side->suspects, side->open, kinship,
                                 side->doubtful);
    cfs_extents_add_all(side->copied, side->suspects);
    cfs_extents_remove_all(side->suspects, side->dead);
    cfs_extents_remove_all(side->copied, side->suspects);
}

/* Makes the doubtful copies own if there are own bytes that could lead to them. A game with no
 * pointer sites is a set of data files, which holds no code. */
static void resolve_doubts(struct side *side, cfs_extents *margins)
{
    if (side->suspects->count == 0 || cfs_widest_pointer(side->image->catalog).width == 0) {
        return;
    }
    cfs_extents_add_all(side->suspects, side->copied);
    cfs_extents_remove_all(side->copied, side->doubtful);
    cfs_extents_remove_all(side->suspects, side->copied);
    for (uint32_t i = 0; i < side->doubtful->count; i++) {
        if (cfs_extents_overlap(side->suspects, side->doubtful->runs[i])) {
            cfs_extents_add(margins, side->doubtful->runs[i]);
        }
    }
}

static cfs_extents *list_guesses(const struct side *side, const cfs_extents *margins)
{
    cfs_extents *guesses = cfs_extents_new();
    for (uint32_t i = 0; i < side->dead->count; i++) {
        if (cfs_extents_overlap(side->copied, side->dead->runs[i])) {
            cfs_extents_add(guesses, side->dead->runs[i]);
        }
    }
    cfs_extents_remove_all(guesses, margins);
    return guesses;
}

static void complete_pointers(const cfs_catalog *catalog, cfs_extents *own)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *file = cfs_catalog_at(catalog, i);
        if (!file->kind->is_pointer || !cfs_extents_overlap(own, file->stored)) {
            continue;
        }
        struct cfs_extent word = {file->stored.offset,
                                  cfs_pointer_file_word(catalog, file->stored)};
        for (; cfs_extent_contains(file->stored, word); word.offset += word.length) {
            if (cfs_extents_overlap(own, word)) {
                cfs_extents_add(own, word);
            }
        }
    }
}

static void add_margins(cfs_extents *margins, const struct side *side)
{
    for (uint32_t i = 0; i < side->suspects->count; i++) {
        struct cfs_extent run = side->suspects->runs[i];
        uint32_t end = MAX(cfs_extent_end(run) + MARGIN,
                           cfs_extent_end(cfs_tagged_block_at(side->image, run.offset)));
        struct cfs_extent wide = cfs_extent_between(run.offset - MIN(run.offset, MARGIN),
                                                    MIN(end, end_of(side->image, 0)));
        cfs_extents_add(margins, cfs_extent_clip(wide, cfs_extents_run_at(side->open, run.offset)));
    }
}

cfs_own *cfs_own_find(cfs_snapshot *first, cfs_snapshot *second, enum cfs_kinship kinship)
{
    struct side sides[2] = {
        {.image = first, .other = second, .served = cfs_served_bytes(first)},
        {.image = second, .other = first, .served = cfs_served_bytes(second)},
    };
    for (size_t i = 0; i < 2; i++) {
        survey(&sides[i], sides[1 - i].served);
    }
    for (size_t i = 0; i < 2; i++) {
        excuse_expansion(&sides[i], &sides[1 - i]);
    }
    for (size_t i = 0; i < 2; i++) {
        excuse_dead_copies(&sides[i], kinship);
    }
    cfs_own *own = g_new(cfs_own, 1);
    for (size_t i = 0; i < 2; i++) {
        excuse_filler(&sides[i], sides[1 - i].dead);
        own->margins[i] = cfs_extents_new();
        resolve_doubts(&sides[i], own->margins[i]);
        own->dead[i] = list_guesses(&sides[i], own->margins[i]);
        complete_pointers(sides[i].image->catalog, sides[i].suspects);
        own->bytes[i] = sides[i].suspects;
        add_margins(own->margins[i], &sides[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        cfs_extents_free(sides[i].served);
        cfs_extents_free(sides[i].open);
        cfs_extents_free(sides[i].dead);
        cfs_extents_free(sides[i].doubtful);
        cfs_extents_free(sides[i].copied);
    }
    return own;
}

void cfs_own_free(cfs_own *own)
{
    for (size_t i = 0; i < 2; i++) {
        cfs_extents_free(own->bytes[i]);
        cfs_extents_free(own->margins[i]);
        cfs_extents_free(own->dead[i]);
    }
    g_free(own);
}
