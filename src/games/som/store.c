/* Where a saved piece goes: in place, else to free space that its pointer reaches, else into a new
 * layout of all the pieces or, with 3-byte pointers, into a new bank. */
#include "cartfs/games/som/repack.h"

static struct cfs_extent reach_of(const struct cfs_som *som, uint32_t id)
{
    return cfs_pointer_reach(cfs_som_loader_site(&som->loader, id).format);
}

/* `free` includes `old`, the piece's own bytes, which is empty if they must be left alone. */
static bool place(cfs_edit *edit, const struct cfs_asset *piece, struct cfs_extent old,
                  const cfs_extents *free, struct cfs_span stream)
{
    const struct cfs_som *som = cfs_edit_catalog(edit)->detail;
    struct cfs_extent target = {old.offset, (uint32_t)stream.size};
    if (!cfs_extent_contains(cfs_extents_run_at(free, old.offset), target)) {
        target = cfs_som_space_find(free, reach_of(som, piece->slot), target.length);
    }
    if (target.length == 0) {
        return false;
    }
    cfs_som_space_wipe(edit, old);
    if (!cfs_extent_contains(old, target)) {
        /* The rest of a gap that held some other byte would no longer be known as free. */
        cfs_som_space_wipe(edit, cfs_extents_run_at(free, target.offset));
    }
    cfs_edit_write(edit, target.offset, stream);
    for (guint i = 0; target.offset != old.offset && i < piece->sites->len; i++) {
        cfs_edit_repoint(edit, &g_array_index(piece->sites, struct cfs_site, i), target.offset);
    }
    return true;
}

static uint32_t longest_free(const cfs_extents *free, struct cfs_extent reach)
{
    uint32_t longest = 0;
    for (uint32_t i = 0; i < free->count; i++) {
        longest = MAX(longest, cfs_som_space_usable(free->runs[i], reach).length);
    }
    return longest;
}

static const char *advice_for(const struct cfs_som_loader *loader)
{
    if (loader->type == CFS_SOM_LOADER_LONG) {
        return "the image has no blank bank left, so simplify this piece";
    }
    return cfs_som_loader_is_expanded(loader)
               ? "the image is already expanded, so simplify this piece or another"
               : "run `cartfs expand` on the image, or simplify this piece or another";
}

bool cfs_som_store_piece(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                         GError **error)
{
    g_autoptr(GBytes) packed = cfs_chain_encode(&asset->kind->chain, content, NULL, error);
    if (!packed) {
        return false;
    }
    struct cfs_span stream = cfs_span_of(packed);
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_som *som = catalog->detail;
    g_auto(cfs_som_space) space = cfs_som_space_survey(catalog, cfs_edit_image(edit)->parts[0]);
    struct cfs_extent old =
        cfs_som_space_owns(&space, edit, asset, 1) ? asset->stored : (struct cfs_extent){0, 0};
    cfs_extents_add(space.free, old);
    if (place(edit, asset, old, space.free, stream)) {
        return true;
    }
    uint32_t longest = 0;
    bool stored = som->loader.type == CFS_SOM_LOADER_LONG
                      ? cfs_som_space_annex(edit, 1, space.free) != 0 &&
                            place(edit, asset, old, space.free, stream)
                      : cfs_som_repack(edit, &space, asset->slot, packed, &longest);
    if (stored) {
        return true;
    }
    longest = MAX(longest, longest_free(space.free, reach_of(som, asset->slot)));
    return cfs_fail(error, CFS_ERROR_NO_SPACE,
                    "packs to %zu bytes, %zu more than there is room for; %s", stream.size,
                    stream.size - longest, advice_for(&som->loader));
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
    g_autoptr(cfs_extents) room = cfs_extents_new();
    uint32_t first_bank = cfs_som_space_annex(edit, CFS_SOM_PIECE_BANKS, room);
    if (first_bank == 0) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "another tool has left no four blank banks below 4 MiB; expand the image "
                        "before applying that tool");
    }
    if (!cfs_som_spread(edit, first_bank, room)) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the pieces overlap, and apart they do not fit in four banks; `cartfs "
                        "check` names them");
    }
    return true;
}
