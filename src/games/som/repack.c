#include "cartfs/games/som/repack.h"

/* One stream, and every id that points at it. */
struct body {
    const struct cfs_asset *piece; /* the first of those; NULL for the stream being saved */
    size_t users;
    bool stays;      /* its bytes are not ours to overwrite, so it keeps its place and its bank */
    GBytes *stream;  /* NULL if it does not decode */
    GBytes *shorter; /* the same tiles packed better; NULL unless that has been tried and gains */
    uint32_t length; /* of whichever of the two is to be written */
};

struct plan {
    const struct cfs_som *som;
    struct body bodies[CFS_SOM_PIECE_COUNT];
    size_t body_count;
    struct body *body_of[CFS_SOM_PIECE_COUNT]; /* NULL for an id with no piece */
    const cfs_extents *free;                   /* with the bytes of the pieces that may move */

    /* What to try. */
    size_t first_bank, last_bank; /* the ids in other banks are left alone */
    bool backfill;  /* a piece may take a hole before its predecessor's place in the same bank */
    uint32_t share; /* unless 0, move on to the next bank once this many bytes are in one */

    /* The last layout tried. */
    struct cfs_som_loader loader;
    uint32_t offsets[CFS_SOM_PIECE_COUNT];
};

typedef struct plan owned_plan;

static void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->body_count; i++) {
        g_bytes_unref(plan->bodies[i].stream);
        g_bytes_unref(plan->bodies[i].shorter);
    }
    g_free(plan);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(owned_plan, plan_free)

/* Takes the reference to `stream`. */
static struct body *add_body(struct plan *plan, const struct cfs_asset *piece, GBytes *stream)
{
    struct body *body = &plan->bodies[plan->body_count++];
    *body = (struct body){.piece = piece, .stream = stream};
    body->length = stream ? (uint32_t)g_bytes_get_size(stream) : 0;
    return body;
}

/* A plan for all four banks, with every piece as it is stored now. */
static struct plan *plan_new(const cfs_edit *edit, const cfs_extents *free)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->som = cfs_edit_catalog(edit)->detail;
    plan->free = free;
    plan->loader = plan->som->loader;
    plan->last_bank = CFS_SOM_PIECE_BANKS - 1;

    g_autoptr(GHashTable) by_offset = g_hash_table_new(g_int_hash, g_int_equal);
    for (uint32_t id = 1; id < CFS_SOM_PIECE_COUNT; id++) {
        const struct cfs_som_slot *slot = &plan->som->slots[id];
        if (!slot->piece) {
            continue;
        }
        struct body *body = g_hash_table_lookup(by_offset, &slot->offset);
        if (!body) {
            struct cfs_span stored = cfs_image_slice(cfs_edit_image(edit), slot->piece->stored);
            body = add_body(plan, slot->piece, slot->piece->content ? cfs_span_copy(stored) : NULL);
            g_hash_table_insert(by_offset, (gpointer)&slot->offset, body);
        }
        body->users += slot->role == CFS_SOM_ROLE_PIECE;
        plan->body_of[id] = body;
    }
    return plan;
}

static bool is_in_scope(const struct plan *plan, uint32_t id)
{
    size_t bank = cfs_som_loader_bank(&plan->som->loader, id);
    return bank >= plan->first_bank && bank <= plan->last_bank;
}

/* What the plan may write: the part of `free` in its banks. */
static cfs_extents *gather_room(const struct plan *plan)
{
    cfs_extents *room = cfs_extents_new();
    for (size_t i = plan->first_bank; i <= plan->last_bank; i++) {
        struct cfs_extent bank = {plan->loader.banks[i], CFS_SOM_BANK_SIZE};
        for (uint32_t run = 0; run < plan->free->count; run++) {
            cfs_extents_add(room, cfs_extent_clip(plan->free->runs[run], bank));
        }
    }
    return room;
}

/* How far a layout has come. */
struct progress {
    cfs_extents *room;
    size_t bank;
    uint32_t cursor;                       /* the end of the last piece placed in this bank */
    uint32_t placed;                       /* bytes in this bank */
    uint32_t offsets[CFS_SOM_PIECE_COUNT]; /* by body: its copy in this bank, or 0 */
};

/* `id` is the first past the current bank. */
static bool next_bank(struct plan *plan, struct progress *progress, uint32_t id)
{
    if (progress->bank == plan->last_bank) {
        return false;
    }
    plan->loader.thresholds[progress->bank] = (uint16_t)id;
    *progress = (struct progress){.room = progress->room, .bank = progress->bank + 1};
    return true;
}

static bool place_in_bank(struct plan *plan, struct progress *progress, uint32_t id)
{
    const struct body *body = plan->body_of[id];
    if (body->stays) {
        plan->offsets[id] = plan->som->slots[id].offset;
        return progress->bank == cfs_som_loader_bank(&plan->som->loader, id);
    }
    uint32_t *copy = &progress->offsets[body - plan->bodies];
    if (*copy == 0) {
        uint32_t bank = plan->loader.banks[progress->bank];
        uint32_t from = plan->backfill ? bank : MAX(bank, progress->cursor);
        struct cfs_extent place = cfs_som_space_find(
            progress->room, cfs_extent_between(from, bank + CFS_SOM_BANK_SIZE), body->length);
        if (place.length == 0 || (plan->share > 0 && progress->placed >= plan->share)) {
            return false;
        }
        cfs_extents_remove(progress->room, place);
        progress->cursor = cfs_extent_end(place);
        progress->placed += place.length;
        *copy = place.offset;
    }
    plan->offsets[id] = *copy;
    return true;
}

/* Gives each id a place, in id order, and sets the thresholds to match. False if room runs out. */
static bool lay_out(struct plan *plan)
{
    g_autoptr(cfs_extents) room = gather_room(plan);
    struct progress progress = {.room = room, .bank = plan->first_bank};
    memcpy(plan->loader.thresholds, plan->som->loader.thresholds, sizeof plan->loader.thresholds);
    uint32_t end = 1;
    for (uint32_t id = 1; id < CFS_SOM_PIECE_COUNT; id++) {
        if (!is_in_scope(plan, id)) {
            continue;
        }
        while (plan->body_of[id] && !place_in_bank(plan, &progress, id)) {
            if (!next_bank(plan, &progress, id)) {
                return false;
            }
        }
        end = id + 1;
    }
    for (size_t bank = progress.bank; bank < plan->last_bank; bank++) {
        plan->loader.thresholds[bank] = (uint16_t)end;
    }
    return true;
}

static void write_plan(const struct plan *plan, cfs_edit *edit)
{
    g_autoptr(cfs_extents) room = gather_room(plan);
    for (uint32_t i = 0; i < room->count; i++) {
        cfs_som_space_wipe(edit, room->runs[i]);
    }
    cfs_som_loader_write(&plan->loader, edit);
    for (uint32_t id = 1; id < CFS_SOM_PIECE_COUNT; id++) {
        const struct body *body = plan->body_of[id];
        if (!is_in_scope(plan, id) || (body && body->stays)) {
            continue;
        }
        struct cfs_site site = cfs_som_loader_site(&plan->loader, id);
        if (!body) {
            cfs_edit_write_int(edit, site.offset, 2, CFS_LITTLE_ENDIAN, CFS_SOM_NO_PIECE);
            continue;
        }
        bool as_it_was = body->length == g_bytes_get_size(body->stream);
        cfs_edit_write(edit, plan->offsets[id],
                       cfs_span_of(as_it_was ? body->stream : body->shorter));
        cfs_edit_repoint(edit, &site, plan->offsets[id]);
    }
}

/* Encoding again would lose stamps, and whatever a stream takes from around its piece. */
static bool shorten(const struct plan *plan, struct body *body)
{
    if (!body->piece || body->stays || body->users == 0) {
        return false;
    }
    struct cfs_mana_traits traits = plan->som->slots[body->piece->slot].traits;
    if (traits.uses_stamps || traits.reads_outside) {
        return false;
    }
    g_autoptr(GBytes) stream =
        cfs_chain_encode(&body->piece->kind->chain, cfs_asset_content(body->piece), NULL, NULL);
    if (!stream || g_bytes_get_size(stream) >= body->length) {
        return false;
    }
    body->length = (uint32_t)g_bytes_get_size(stream);
    body->shorter = g_steal_pointer(&stream);
    return true;
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(struct body *const *)b)->length - (int)(*(struct body *const *)a)->length;
}

/* Re-encodes pieces until the layout fits. The longest come first, since they gain the most. */
static bool shorten_until_it_fits(struct plan *plan)
{
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    for (size_t i = 0; i < plan->body_count; i++) {
        g_ptr_array_add(bodies, &plan->bodies[i]);
    }
    g_ptr_array_sort(bodies, longest_first);
    for (guint i = 0; i < bodies->len; i++) {
        if (shorten(plan, g_ptr_array_index(bodies, i)) && lay_out(plan)) {
            return true;
        }
    }
    return false;
}

/* Gives its own stream back to each piece that a fitting layout can do without shortening. */
static void restore_spare(struct plan *plan)
{
    for (size_t i = 0; i < plan->body_count; i++) {
        struct body *body = &plan->bodies[i];
        if (body->shorter) {
            body->length = (uint32_t)g_bytes_get_size(body->stream);
            if (!lay_out(plan)) {
                body->length = (uint32_t)g_bytes_get_size(body->shorter);
            }
        }
    }
    lay_out(plan);
}

/* Id order is given up last, because the randomizer takes each length from the next pointer. */
static bool lay_out_somehow(struct plan *plan)
{
    plan->backfill = false;
    if (lay_out(plan)) {
        return true;
    }
    plan->backfill = true;
    return lay_out(plan);
}

static uint32_t longest_that_fits(struct plan *plan, struct body *body)
{
    uint32_t fits = 0;
    uint32_t fails = body->length;
    while (fails - fits > 1) {
        body->length = fits + (fails - fits) / 2;
        *(lay_out_somehow(plan) ? &fits : &fails) = body->length;
    }
    return fits;
}

/* The stock game's three consecutive banks are one area and the fourth is another. */
static bool lay_out_own_area(struct plan *plan, uint32_t id)
{
    if (cfs_som_loader_is_expanded(&plan->loader)) {
        return false; /* its banks are all one area, and a stream may run from any into the next */
    }
    size_t fourth = CFS_SOM_PIECE_BANKS - 1;
    bool in_fourth = cfs_som_loader_bank(&plan->som->loader, id) == fourth;
    plan->first_bank = in_fourth ? fourth : 0;
    plan->last_bank = in_fourth ? fourth : fourth - 1;
    if (lay_out(plan)) {
        return true;
    }
    plan->first_bank = 0;
    plan->last_bank = fourth;
    return false;
}

/* Gives the piece `id` and its aliases a body of their own. */
static struct body *replace_body(struct plan *plan, uint32_t id, GBytes *stream)
{
    struct body *body = add_body(plan, NULL, g_bytes_ref(stream));
    plan->body_of[id]->users--;
    for (uint32_t other = 1; other <= id; other++) {
        if (plan->som->slots[other].piece == plan->som->slots[id].piece) {
            plan->body_of[other] = body;
        }
    }
    return body;
}

bool cfs_som_repack(cfs_edit *edit, const struct cfs_som_space *space, uint32_t id, GBytes *stream,
                    uint32_t *longest)
{
    g_autoptr(cfs_extents) free = cfs_extents_new();
    cfs_extents_add_all(free, space->free);
    g_autoptr(owned_plan) plan = plan_new(edit, free);
    for (size_t i = 0; i < plan->body_count; i++) {
        struct body *body = &plan->bodies[i];
        body->stays = !cfs_som_space_owns(space, edit, body->piece, body->users);
        if (!body->stays) {
            cfs_extents_add(free, body->piece->stored);
        }
    }
    struct body *saved = replace_body(plan, id, stream);

    if (!lay_out_own_area(plan, id) && !lay_out(plan)) {
        if (!shorten_until_it_fits(plan) && !lay_out_somehow(plan)) {
            *longest = longest_that_fits(plan, saved);
            return false;
        }
        restore_spare(plan);
    }
    write_plan(plan, edit);
    return true;
}

bool cfs_som_spread(cfs_edit *edit, uint32_t first_bank, const cfs_extents *room)
{
    g_autoptr(owned_plan) plan = plan_new(edit, room);
    for (uint32_t i = 0; i < CFS_SOM_PIECE_BANKS; i++) {
        plan->loader.banks[i] = first_bank + i * CFS_SOM_BANK_SIZE;
    }
    uint32_t total = 0;
    for (size_t i = 0; i < plan->body_count; i++) {
        total += plan->bodies[i].length;
    }
    /* With room in every bank, most pieces can later grow without moving the others. */
    plan->share = total / CFS_SOM_PIECE_BANKS + 1;
    if (!lay_out(plan)) {
        plan->share = 0;
        if (!lay_out(plan)) {
            return false;
        }
    }
    write_plan(plan, edit);
    return true;
}
