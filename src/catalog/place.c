#include "cartfs/catalog/place.h"

#include "cartfs/catalog/room.h"
#include "cartfs/catalog/step.h"

#define NOWHERE UINT32_MAX

/* Each source adds to those before it, so that a block may span two. */
enum source {
    SOURCE_LEDGER,
    SOURCE_FILLER,
    SOURCE_GROWTH,
};

struct search {
    cfs_edit *edit;
    const char *owner; /* interned */
    const struct cfs_placement *rules;
    uint32_t length;
    uint32_t preferred; /* taken before any other offset of the same source; or NOWHERE */
    uint32_t largest;   /* the most that any place seen so far would hold */
};

static uint32_t tag_size_at(const cfs_edit *edit, uint32_t offset)
{
    uint32_t from = edit->catalog->growth.tagged_from;
    return from && offset >= from ? CFS_RATS_TAG_SIZE : 0;
}

static uint32_t bank_end(const struct cfs_placement *rules, uint32_t offset)
{
    return rules->bank_size ? cfs_round_up(offset + 1, rules->bank_size) : NOWHERE;
}

static cfs_extents *free_space(const struct search *search, enum source source)
{
    const cfs_edit *edit = search->edit;
    cfs_extents *room = cfs_extents_new();
    for (guint i = 0; i < edit->ledger->len; i++) {
        const struct cfs_ledger_entry *entry = cfs_ledger_at(edit->ledger, i);
        if (!entry->allocated && (!entry->owner || entry->owner == search->owner)) {
            cfs_extents_add(room, entry->extent);
        }
    }
    if (source >= SOURCE_FILLER) {
        g_autoptr(cfs_extents) filler = cfs_extents_new();
        cfs_room_add_offered(filler, edit->catalog, edit->image.parts[0]);
        for (guint i = 0; i < edit->ledger->len; i++) {
            cfs_extents_remove(filler, cfs_ledger_at(edit->ledger, i)->extent);
        }
        cfs_extents_add_all(room, filler);
    }
    if (source >= SOURCE_GROWTH) {
        cfs_extents_add(
            room, cfs_extent_between((uint32_t)edit->start.sizes[0], edit->catalog->growth.limit));
    }
    cfs_extents_remove_all(room, edit->busy);
    cfs_room_remove_tagged(room, edit->catalog, edit->image.parts[0]);
    if (edit->frozen) {
        cfs_extents_remove_all(room, edit->frozen);
    }
    return room;
}

static bool is_top_down(const struct search *search, uint32_t offset)
{
    return cfs_extent_overlaps(search->edit->catalog->top_down, (struct cfs_extent){offset, 1});
}

/* Where the data would start in a free piece that lies within one bank; NOWHERE if it is small. */
static uint32_t fit_in_piece(struct search *search, struct cfs_extent piece)
{
    uint32_t tag = tag_size_at(search->edit, piece.offset);
    uint32_t start = cfs_round_up(piece.offset + tag, search->rules->alignment);
    uint32_t room = cfs_extent_between(start, cfs_extent_end(piece)).length;
    room = tag ? MIN(room, 0x10000) : room;
    search->largest = MAX(search->largest, room);
    if (room < search->length) {
        return NOWHERE;
    }
    bool holds_preferred = search->preferred != NOWHERE && search->preferred >= start &&
                           search->preferred + search->length <= cfs_extent_end(piece);
    if (is_top_down(search, start)) {
        uint32_t spare = room - search->length;
        start += spare - spare % MAX(search->rules->alignment, 1);
    }
    return holds_preferred ? search->preferred : start;
}

static uint32_t first_fit(struct search *search, const cfs_extents *room)
{
    const struct cfs_placement *rules = search->rules;
    uint32_t tagged_from = search->edit->catalog->growth.tagged_from;
    uint32_t first = NOWHERE;
    for (uint32_t i = 0; i < room->count; i++) {
        struct cfs_extent run = room->runs[i];
        run = rules->window.length ? cfs_extent_clip(run, rules->window) : run;
        for (uint32_t at = run.offset, end = 0; at < cfs_extent_end(run); at = end) {
            end = MIN(cfs_extent_end(run), bank_end(rules, at));
            end = at < tagged_from ? MIN(end, tagged_from) : end;
            uint32_t start = fit_in_piece(search, cfs_extent_between(at, end));
            bool is_better = first == NOWHERE || start == search->preferred ||
                             (first != search->preferred && is_top_down(search, first) &&
                              is_top_down(search, start));
            first = start != NOWHERE && is_better ? start : first;
        }
    }
    return first;
}

static bool overlaps_own_space(const struct search *search, struct cfs_extent block)
{
    const cfs_ledger *ledger = search->edit->ledger;
    for (guint i = 0; i < ledger->len; i++) {
        const struct cfs_ledger_entry *entry = cfs_ledger_at(ledger, i);
        if (entry->owner && cfs_extent_overlaps(entry->extent, block)) {
            return true;
        }
    }
    return false;
}

static bool is_frozen(const cfs_edit *edit, struct cfs_extent extent)
{
    return edit->frozen && cfs_extents_overlap(edit->frozen, extent);
}

/* Leaves no scraps of old data, which diff and merge could not tell from someone's own bytes. */
static void wipe(cfs_edit *edit, struct cfs_extent extent)
{
    if (!is_frozen(edit, extent)) {
        cfs_edit_fill(edit, extent, edit->catalog->growth.filler);
    }
}

/* Wipes what `block` leaves of the vacated space in which it ends. */
static void wipe_rest(cfs_edit *edit, struct cfs_extent block)
{
    uint32_t end = cfs_extent_end(block);
    const struct cfs_ledger_entry *entry = cfs_ledger_find(edit->ledger, end - 1);
    if (entry && !entry->allocated) {
        struct cfs_extent rest = cfs_extent_between(end, cfs_extent_end(entry->extent));
        if (!cfs_extents_overlap(edit->busy, rest)) {
            wipe(edit, rest);
        }
    }
}

static void take(const struct search *search, uint32_t offset)
{
    cfs_edit *edit = search->edit;
    const struct cfs_growth *growth = &edit->catalog->growth;
    uint32_t tag_size = tag_size_at(edit, offset);
    struct cfs_extent block = cfs_extent_between(offset - tag_size, offset + search->length);
    if (cfs_extent_end(block) > edit->image.parts[0].size) {
        uint32_t size = MIN(cfs_round_up(cfs_extent_end(block), growth->step), growth->limit);
        cfs_edit_grow(edit, 0, size, growth->filler);
    }
    wipe_rest(edit, block);
    if (tag_size) {
        uint8_t tag[CFS_RATS_TAG_SIZE];
        cfs_rats_make_tag(tag, search->length);
        cfs_edit_write(edit, block.offset, CFS_SPAN(tag));
    }
    /* Space that was the owner's alone must not become ours, which goes to anyone when vacated. */
    if (!tag_size && overlaps_own_space(search, block)) {
        cfs_ledger_forget(edit->ledger, block);
    } else {
        cfs_ledger_add_allocated(edit->ledger, block);
    }
    cfs_extents_add(edit->busy, block);
}

static bool fail_no_room(const struct search *search, const char *advice, GError **error)
{
    return cfs_fail(error, CFS_ERROR_NO_SPACE,
                    "needs %u bytes in the image, but there is room for %u: %u bytes missing; %s",
                    search->length, search->largest, search->length - search->largest, advice);
}

static bool allocate(struct search *search, uint32_t *offset, GError **error)
{
    for (enum source source = SOURCE_LEDGER; source <= SOURCE_GROWTH; source++) {
        g_autoptr(cfs_extents) room = free_space(search, source);
        uint32_t found = first_fit(search, room);
        if (found != NOWHERE) {
            take(search, found);
            *offset = found;
            return true;
        }
    }
    const char *advice =
        search->rules->confined ? search->rules->confined : search->edit->catalog->growth.advice;
    return fail_no_room(search, advice ? advice : "make it smaller or simpler", error);
}

bool cfs_allocate(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
                  uint32_t length, uint32_t *offset, GError **error)
{
    struct search search = {edit, g_intern_string(owner), rules, length, NOWHERE, 0};
    return allocate(&search, offset, error);
}

/* The block that cartfs allocated for `old`, if nothing else has come to lie in it. */
static struct cfs_extent home_of(const cfs_edit *edit, struct cfs_extent old)
{
    const struct cfs_ledger_entry *entry = cfs_ledger_find(edit->ledger, old.offset);
    if (!entry || !entry->allocated || !cfs_extent_contains(entry->extent, old)) {
        return (struct cfs_extent){0, 0};
    }
    struct cfs_extent home = entry->extent;
    struct cfs_extent front = cfs_extent_between(home.offset, old.offset);
    struct cfs_extent back = cfs_extent_between(cfs_extent_end(old), cfs_extent_end(home));
    bool alone = front.length == tag_size_at(edit, home.offset) &&
                 !cfs_extents_overlap(edit->catalog->claimed, front) &&
                 !cfs_extents_overlap(edit->catalog->claimed, back);
    return alone ? home : (struct cfs_extent){0, 0};
}

/* `old` with what the owner left behind it by shrinking. */
static struct cfs_extent with_slack(const cfs_edit *edit, const char *owner, struct cfs_extent old)
{
    const struct cfs_ledger_entry *next = cfs_ledger_find(edit->ledger, cfs_extent_end(old));
    if (next && next->owner == g_intern_string(owner) &&
        !cfs_extents_overlap(edit->busy, next->extent)) {
        return cfs_extent_between(old.offset, cfs_extent_end(next->extent));
    }
    return old;
}

void cfs_vacate(cfs_edit *edit, const char *owner, enum cfs_reuse reuse, struct cfs_extent old)
{
    if (old.length == 0) {
        return;
    }
    struct cfs_extent home = home_of(edit, old);
    wipe(edit, home);
    struct cfs_extent all = home.length > 0 ? home : with_slack(edit, owner, old);
    reuse = home.length > 0 ? CFS_REUSE_POOL : reuse;
    if (reuse == CFS_REUSE_NONE) {
        cfs_ledger_forget(edit->ledger, all);
        return;
    }
    cfs_ledger_add_vacated(edit->ledger, all, reuse == CFS_REUSE_SELF ? owner : NULL);
    cfs_extents_remove(edit->busy, all);
}

/* Keeps the asset at `old` if it fits the space that it had there at its largest. */
static bool stay(struct search *search, struct cfs_extent old)
{
    cfs_edit *edit = search->edit;
    if (old.length == 0 || is_frozen(edit, old)) {
        return false;
    }
    struct cfs_extent home = home_of(edit, old);
    uint32_t end = cfs_extent_end(home.length > 0 ? home : with_slack(edit, search->owner, old));
    end = MAX(cfs_extent_end(old), MIN(end, bank_end(search->rules, old.offset)));
    search->largest = end - old.offset;
    struct cfs_extent used = {old.offset, search->length};
    if (search->length > search->largest || is_frozen(edit, used)) {
        return false;
    }
    wipe(edit, cfs_extent_between(cfs_extent_end(used), cfs_extent_end(old)));
    if (home.length == 0) {
        cfs_ledger_forget(edit->ledger, used);
        cfs_ledger_add_vacated(edit->ledger, cfs_extent_between(cfs_extent_end(used), end),
                               search->owner);
    }
    cfs_extents_add(edit->busy, used);
    return true;
}

static bool move(struct search *search, struct cfs_extent old, uint32_t *offset, GError **error)
{
    if (search->rules->pinned) {
        g_autofree char *advice =
            g_strdup_printf("it %scannot move: %s", old.length ? "" : "shares its bytes and ",
                            search->rules->pinned);
        return fail_no_room(search, advice, error);
    }
    struct cfs_savepoint point = cfs_edit_mark(search->edit);
    cfs_vacate(search->edit, search->owner, search->rules->reuse, old);
    bool moved = allocate(search, offset, error);
    if (!moved) {
        cfs_edit_roll_back(search->edit, &point);
    }
    cfs_savepoint_clear(&point);
    return moved;
}

bool cfs_place(cfs_edit *edit, const char *owner, const struct cfs_placement *rules,
               struct cfs_extent old, struct cfs_span bytes, uint32_t *offset, GError **error)
{
    uint32_t size = (uint32_t)bytes.size;
    struct search search = {
        .edit = edit,
        .owner = g_intern_string(owner),
        .rules = rules,
        .length = cfs_round_up(size, rules->padding),
        .preferred = old.length > 0 ? old.offset : NOWHERE,
    };
    if (stay(&search, old)) {
        *offset = old.offset;
    } else if (!move(&search, old, offset, error)) {
        return false;
    }
    cfs_edit_write(edit, *offset, bytes);
    cfs_edit_fill(edit, (struct cfs_extent){*offset + size, search.length - size}, 0);
    return true;
}

static const struct cfs_site *site_at(const struct cfs_asset *asset, guint index)
{
    return asset->sites && index < asset->sites->len
               ? &g_array_index(asset->sites, struct cfs_site, index)
               : NULL;
}

static struct cfs_placement within_reach(const struct cfs_asset *asset)
{
    struct cfs_placement rules = asset->placement;
    rules.window = rules.window.length ? rules.window : (struct cfs_extent){0, CFS_PART_SPAN};
    for (guint i = 0; site_at(asset, i); i++) {
        rules.window = cfs_extent_clip(rules.window, cfs_pointer_reach(site_at(asset, i)->format));
    }
    if (!rules.pinned && (!asset->sites || rules.window.length == 0)) {
        rules.pinned = "no known pointer could follow it";
    }
    return rules;
}

bool cfs_store_packed(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span packed,
                      GError **error)
{
    struct cfs_placement rules = within_reach(asset);
    bool is_own = cfs_catalog_is_exclusive(edit->catalog, asset);
    struct cfs_extent old = is_own ? asset->stored : (struct cfs_extent){0, 0};
    uint32_t offset = 0;
    if (!cfs_place(edit, asset->path, &rules, old, packed, &offset, error)) {
        return false;
    }
    for (guint i = 0; site_at(asset, i) && (!is_own || offset != old.offset); i++) {
        cfs_edit_repoint(edit, site_at(asset, i), offset);
    }
    return true;
}

bool cfs_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
               GError **error)
{
    /* An entry that a stray pointer leads into must stay writable, or nothing could mend it. */
    if (asset->kind->is_pointer && asset->content) {
        cfs_edit_write(edit, asset->stored.offset, content);
        return true;
    }
    g_autoptr(GBytes) packed = cfs_chain_encode(&asset->kind->chain, content, NULL, error);
    return packed && cfs_store_packed(edit, asset, cfs_span_of(packed), error);
}
