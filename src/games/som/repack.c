#include "cartfs/games/som/repack.h"

#include "cartfs/catalog/place.h"
#include "cartfs/catalog/run.h"
#include "cartfs/games/som/space.h"

enum {
    LAST_BANK = CFS_SOM_PIECE_BANKS - 1
};

/* A layout to try. The run has a member for each piece, in id order. */
struct plan {
    cfs_edit *edit;
    const struct cfs_som *som;
    cfs_run *run;
    struct cfs_som_loader loader; /* with the thresholds of the last layout */
    size_t first_bank, last_bank; /* the pieces in other banks are left alone */
    size_t first, end;            /* the members that are in those banks */
    cfs_extents *free;            /* in those banks, with those members released */
    bool fills_holes;
    uint32_t share; /* no piece starts further than this into a bank */
};

typedef struct plan owned_plan;

static void plan_clear(struct plan *plan)
{
    g_clear_pointer(&plan->run, g_ptr_array_unref);
    g_clear_pointer(&plan->free, cfs_extents_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(owned_plan, plan_clear)

/* Its run is NULL after a failure. */
static struct plan plan_new(cfs_edit *edit, const struct cfs_som *som, const cfs_writes *writes,
                            GError **error)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    for (uint32_t id = 1; id < CFS_SOM_PIECE_COUNT; id++) {
        if (som->slots[id].role == CFS_SOM_ROLE_PIECE) {
            g_ptr_array_add(pieces, som->slots[id].piece);
        }
    }
    return (struct plan){.edit = edit,
                         .som = som,
                         .run = cfs_run_new(edit, pieces, writes, error),
                         .loader = som->loader,
                         .share = CFS_SOM_BANK_SIZE};
}

static size_t old_bank(const struct plan *plan, size_t member)
{
    return cfs_som_loader_bank(&plan->som->loader, cfs_run_at(plan->run, member)->asset->slot);
}

/* Releases the pieces that lie in these banks, and limits the plan to them. */
static void take_banks(struct plan *plan, size_t first_bank, size_t last_bank)
{
    plan->first_bank = first_bank;
    plan->last_bank = last_bank;
    plan->first = plan->end = 0;
    for (size_t i = 0; i < plan->run->len; i++) {
        plan->first += old_bank(plan, i) < first_bank;
        plan->end += old_bank(plan, i) <= last_bank;
    }
    cfs_run_release(plan->edit, plan->run, plan->first, plan->end);
    g_autoptr(cfs_extents) all = cfs_usable_ranges(plan->edit);
    g_clear_pointer(&plan->free, cfs_extents_free);
    plan->free = cfs_extents_new();
    for (size_t bank = first_bank; bank <= last_bank; bank++) {
        struct cfs_extent bytes = {plan->loader.banks[bank], CFS_SOM_BANK_SIZE};
        g_autoptr(cfs_extents) part = cfs_extents_within(all, bytes);
        cfs_extents_add_all(plan->free, part);
    }
}

/* The lowest id that leads to a member, which may be that of an alias. */
static uint32_t first_id(const struct plan *plan, size_t member)
{
    return cfs_som_first_alias(plan->som, cfs_run_at(plan->run, member)->asset->slot);
}

/* Gives each piece a place, in id order, and sets the thresholds to match. False if one finds no
 * space. */
static bool lay_out(struct plan *plan)
{
    g_autoptr(cfs_extents) ranges = cfs_extents_copy(plan->free);
    uint32_t past_all = plan->last_bank == LAST_BANK
                            ? CFS_SOM_PIECE_COUNT
                            : plan->som->loader.thresholds[plan->last_bank];
    size_t next = plan->first;
    for (size_t bank = plan->first_bank; bank <= plan->last_bank; bank++) {
        if (next < plan->end) {
            struct cfs_placement rules = *cfs_run_at(plan->run, next)->asset->placement;
            rules.allowed = (struct cfs_extent){plan->loader.banks[bank], plan->share};
            next = cfs_run_lay_out(cfs_edit_catalog(plan->edit), plan->run, next, plan->end, rules,
                                   plan->fills_holes, ranges);
        }
        if (bank < plan->last_bank) {
            plan->loader.thresholds[bank] =
                (uint16_t)(next < plan->end ? first_id(plan, next) : past_all);
        }
    }
    return next == plan->end;
}

static void write_plan(const struct plan *plan)
{
    cfs_run_write(plan->edit, plan->run, plan->first, plan->end);
    cfs_som_loader_write(&plan->loader, plan->edit);
    size_t next = plan->first;
    for (uint32_t id = 1; id < CFS_SOM_PIECE_COUNT; id++) {
        size_t bank = cfs_som_loader_bank(&plan->som->loader, id);
        struct cfs_pointer_location location = cfs_som_loader_location(&plan->loader, id);
        if (bank < plan->first_bank || bank > plan->last_bank) {
            continue;
        }
        if (!plan->som->slots[id].piece) {
            cfs_edit_write_int(plan->edit, location.offset, 2, CFS_LITTLE_ENDIAN, CFS_SOM_NO_PIECE);
        } else if (next < plan->end) {
            cfs_edit_repoint(plan->edit, &location, cfs_run_at(plan->run, next)->offset);
            next += plan->som->slots[id].role == CFS_SOM_ROLE_PIECE;
        }
    }
}

/* The member's tiles packed better than they are stored; NULL if that gains nothing. Encoding again
 * would lose a stream's stamps, and whatever it takes from around its piece. */
static GBytes *shorter_stream(const struct plan *plan, const struct cfs_member *member)
{
    const struct cfs_asset *piece = member->asset;
    struct cfs_mana_traits traits = plan->som->slots[piece->slot].traits;
    if (member->is_changed || member->stays || traits.uses_stamps || traits.reads_outside) {
        return NULL;
    }
    g_autoptr(GBytes) stream =
        cfs_chain_encode(&piece->kind->chain, cfs_asset_content(piece), NULL, NULL);
    return stream && g_bytes_get_size(stream) < g_bytes_get_size(member->bytes)
               ? g_steal_pointer(&stream)
               : NULL;
}

static void exchange(GBytes **a, GBytes **b)
{
    GBytes *held = *a;
    *a = *b;
    *b = held;
}

/* Tries id order first, because the randomizer takes each length from the next pointer. */
static bool lay_out_in_any_order(struct plan *plan)
{
    plan->fills_holes = false;
    if (lay_out(plan)) {
        return true;
    }
    plan->fills_holes = true;
    return lay_out(plan);
}

/* Encodes pieces again until the layout fits, the longest first since they gain the most. Then
 * restores the original stream of each piece for which the layout still fits. */
static bool shorten_until_it_fits(struct plan *plan)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    g_ptr_array_extend(members, plan->run, NULL, NULL);
    g_ptr_array_sort(members, cfs_members_longest_first);
    g_autofree GBytes **others = g_new0(GBytes *, members->len);
    bool fits = false;
    for (guint i = 0; i < members->len && !fits; i++) {
        struct cfs_member *member = members->pdata[i];
        if ((others[i] = shorter_stream(plan, member))) {
            exchange(&member->bytes, &others[i]);
            fits = lay_out(plan);
        }
    }
    fits = fits || lay_out_in_any_order(plan);
    for (guint i = members->len; i-- > 0;) {
        struct cfs_member *member = members->pdata[i];
        if (fits && others[i]) {
            exchange(&member->bytes, &others[i]);
            if (!lay_out(plan)) {
                exchange(&member->bytes, &others[i]);
            }
        }
        g_bytes_unref(others[i]);
    }
    return fits && lay_out(plan);
}

/* The longest stream that the member could have for the layout to fit. */
static uint32_t longest_that_fits(struct plan *plan, struct cfs_member *member)
{
    g_autoptr(GBytes) whole = g_bytes_ref(member->bytes);
    size_t fits = 0;
    size_t fails = g_bytes_get_size(whole);
    while (fails - fits > 1) {
        size_t length = fits + (fails - fits) / 2;
        g_bytes_unref(member->bytes);
        member->bytes = g_bytes_new_from_bytes(whole, 0, length);
        *(lay_out_in_any_order(plan) ? &fits : &fails) = length;
    }
    return (uint32_t)fits;
}

static bool store_in_new_banks(cfs_edit *edit, const struct cfs_som *som, const cfs_writes *writes,
                               GError **error)
{
    GHashTable *contents = (cfs_writes *)writes;
    /* The next scan shows where the bank after this one should go, so one is taken at a time. */
    bool stored = cfs_som_space_add_banks(edit, 1) != 0;
    for (uint32_t id = 0; stored && id < CFS_SOM_PIECE_COUNT; id++) {
        const struct cfs_som_slot *slot = &som->slots[id];
        GBytes *content =
            slot->role == CFS_SOM_ROLE_PIECE ? g_hash_table_lookup(contents, slot->piece) : NULL;
        stored = !content || cfs_store(edit, slot->piece, cfs_span_of(content), error);
    }
    return stored;
}

bool cfs_som_repack_as(cfs_edit *edit, const struct cfs_som *som, const cfs_writes *writes,
                       GError **error)
{
    if (som->loader.type == CFS_SOM_LOADER_LONG) {
        return store_in_new_banks(edit, som, writes, error);
    }
    g_auto(owned_plan) plan = plan_new(edit, som, writes, error);
    if (!plan.run) {
        return false;
    }
    size_t first_changed = SIZE_MAX;
    size_t last_changed = 0;
    for (size_t i = 0; i < plan.run->len; i++) {
        if (cfs_run_at(plan.run, i)->is_changed) {
            first_changed = MIN(first_changed, i);
            last_changed = i;
        }
    }
    /* The stock game's three consecutive banks are one area and the fourth is another. Expanded
     * banks are all one area, in which a stream may run from any bank into the next. */
    bool is_expanded = cfs_som_loader_is_expanded(&som->loader);
    take_banks(&plan, !is_expanded && old_bank(&plan, first_changed) == LAST_BANK ? LAST_BANK : 0,
               !is_expanded && old_bank(&plan, last_changed) < LAST_BANK ? LAST_BANK - 1
                                                                         : LAST_BANK);
    bool fits = lay_out(&plan);
    if (!fits) {
        take_banks(&plan, 0, LAST_BANK);
        fits = lay_out(&plan) || shorten_until_it_fits(&plan);
    }
    if (fits) {
        write_plan(&plan);
        return true;
    }
    struct cfs_member *member = cfs_run_at(plan.run, first_changed);
    struct cfs_search search = {.rules = member->asset->placement,
                                .length = (uint32_t)cfs_member_size(member)};
    search.largest = longest_that_fits(&plan, member);
    return cfs_fail_no_space(edit, &search, error);
}

bool cfs_som_repack(cfs_edit *edit, const cfs_writes *writes, GError **error)
{
    return cfs_som_repack_as(edit, cfs_edit_catalog(edit)->detail, writes, error);
}

static bool check_expandable(const struct cfs_som *som, GError **error)
{
    if (som->loader.type == CFS_SOM_LOADER_LONG) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "with the randomizer's 24-bit table a piece moves to new space by itself; "
                        "there is nothing to expand");
    }
    if (som->loader.type == CFS_SOM_LOADER_UNKNOWN) {
        return cfs_fail(error, CFS_ERROR_READ_ONLY, CFS_SOM_UNKNOWN_LOADER);
    }
    if (cfs_som_loader_is_expanded(&som->loader)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "already expanded, with its pieces in the banks from offset 0x%x; the "
                        "loader cannot reach more than those four",
                        som->loader.banks[0]);
    }
    for (uint32_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        const struct cfs_asset *piece = som->slots[id].piece;
        if (piece && !piece->content) {
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "%s does not decode, so it cannot be moved; replace it or point "
                            "pointers/%s at a sound piece first",
                            piece->path, piece->path);
        }
    }
    return true;
}

bool cfs_som_expand(cfs_edit *edit, GError **error)
{
    if (!check_expandable(cfs_edit_catalog(edit)->detail, error)) {
        return false;
    }
    g_auto(owned_plan) plan = plan_new(edit, cfs_edit_catalog(edit)->detail, NULL, NULL);
    uint32_t first_bank = cfs_som_space_add_banks(edit, CFS_SOM_PIECE_BANKS);
    if (first_bank == 0) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "another tool has left no four blank banks below 4 MiB; expand the image "
                        "before applying that tool");
    }
    for (uint32_t bank = 0; bank <= LAST_BANK; bank++) {
        plan.loader.banks[bank] = first_bank + bank * CFS_SOM_BANK_SIZE;
    }
    /* Every piece is copied, and its old bytes stay as they are. */
    size_t total = 0;
    for (guint i = 0; i < plan.run->len; i++) {
        struct cfs_member *member = cfs_run_at(plan.run, i);
        member->stays = false;
        member->old.length = 0;
        total += member->twin ? 0 : cfs_member_size(member);
    }
    take_banks(&plan, 0, LAST_BANK);
    /* With space left in every bank, most pieces can later grow without moving the others. */
    uint32_t tag = plan.free->runs[0].offset - first_bank;
    plan.share = MIN(tag + (uint32_t)total / CFS_SOM_PIECE_BANKS + 1, CFS_SOM_BANK_SIZE);
    if (!lay_out(&plan)) {
        plan.share = CFS_SOM_BANK_SIZE;
        if (!lay_out(&plan)) {
            return cfs_fail(error, CFS_ERROR_NO_SPACE,
                            "the pieces overlap, and apart they do not fit in four banks; `cartfs "
                            "check` names them");
        }
    }
    write_plan(&plan);
    return true;
}
