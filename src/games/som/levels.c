#include "cartfs/games/som/levels.h"

#include "cartfs/catalog/place.h"
#include "cartfs/games/som/placements.h"
#include "cartfs/games/som/repack.h"

#define FOLDER "pieces/"

enum {
    ID_DIGITS = 4,
    BLANK_SIDE = 16, /* tiles, which fill the screen */
};

static enum cfs_slot slot_of(const cfs_catalog *catalog G_GNUC_UNUSED, const char *path)
{
    const char *name = g_str_has_prefix(path, FOLDER) ? path + strlen(FOLDER) : "";
    return strspn(name, "0123456789") == ID_DIGITS && g_str_equal(name + ID_DIGITS, ".bin")
               ? CFS_SLOT_FILE
               : CFS_SLOT_NONE;
}

static uint32_t id_of(const char *path)
{
    return (uint32_t)g_ascii_strtoull(path + strlen(FOLDER), NULL, 10);
}

static bool check_id(const struct cfs_som *som, uint32_t id, GError **error)
{
    uint32_t first = cfs_som_loader_first_id(&som->loader);
    if (som->loader.type == CFS_SOM_LOADER_UNKNOWN) {
        return cfs_fail(error, CFS_ERROR_READ_ONLY, "read-only: " CFS_SOM_UNKNOWN_LOADER);
    }
    return (id >= first && id < CFS_SOM_PIECE_COUNT) ||
           cfs_fail(error, CFS_ERROR_FORBIDDEN, "the game's pieces are numbered from %04u to %04d",
                    first, CFS_SOM_PIECE_COUNT - 1);
}

static GBytes *blank_piece(void)
{
    GByteArray *piece = g_byte_array_new();
    cfs_append_fill(piece, BLANK_SIDE, CFS_SOM_PIECE_HEADER);
    cfs_append_fill(piece, 0, (size_t)BLANK_SIDE * BLANK_SIDE);
    return g_byte_array_free_to_bytes(piece);
}

/* Stores the piece in free space, or else repacks the others around it. A failed store leaves the
 * edit as it was, because the piece has no old bytes to release. */
static bool store_new(cfs_edit *edit, struct cfs_asset *piece, GBytes *content, GError **error)
{
    g_autoptr(GError) no_space = NULL;
    if (cfs_store(edit, piece, cfs_span_of(content), &no_space)) {
        return true;
    }
    g_autofree struct cfs_som *with_piece =
        g_memdup2(cfs_edit_catalog(edit)->detail, sizeof *with_piece);
    with_piece->slots[piece->slot] =
        (struct cfs_som_slot){.role = CFS_SOM_ROLE_PIECE, .piece = piece};
    g_autoptr(GHashTable) writes = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(writes, piece, content);
    g_autoptr(GError) failure = NULL;
    if (cfs_som_repack_as(edit, with_piece, writes, &failure)) {
        return true;
    }
    g_propagate_error(error, failure ? g_steal_pointer(&failure) : g_steal_pointer(&no_space));
    return false;
}

static bool is_listed_by(const struct cfs_som *som, const cfs_changes *batch, uint32_t id)
{
    for (uint32_t map = 0; map < CFS_SOM_MAP_COUNT; map++) {
        const struct cfs_asset *placements = som->maps[map].placements;
        GBytes *content = placements ? cfs_changes_content(batch, placements->path) : NULL;
        if (content && cfs_som_placements_draw(cfs_span_of(content), id)) {
            return true;
        }
    }
    return false;
}

/* An alias is a symlink, and becomes a file only when a map lists it, as in a merge. */
static bool check_unused(const struct cfs_som *som, const cfs_changes *batch, uint32_t id,
                         GError **error)
{
    return som->slots[id].role != CFS_SOM_ROLE_ALIAS || is_listed_by(som, batch, id) ||
           cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "that is another name of %s; choose a number that has no file or symlink",
                    som->slots[id].piece->path);
}

/* Any aliases before the id follow the new piece. */
static bool add(cfs_edit *edit, const char *path, const cfs_changes *batch, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_som *som = catalog->detail;
    uint32_t id = id_of(path);
    if (!check_id(som, id, error) || !check_unused(som, batch, id, error)) {
        return false;
    }
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(struct cfs_pointer_location));
    for (uint32_t user = cfs_som_first_alias(som, id); user <= id; user++) {
        struct cfs_pointer_location location = cfs_som_loader_location(&som->loader, user);
        g_array_append_val(locations, location);
    }
    struct cfs_asset piece = {.path = path,
                              .kind = &cfs_som_piece_kind,
                              .placement = &cfs_som_piece_kind.placement,
                              .locations =
                                  &g_array_index(locations, struct cfs_pointer_location, 0),
                              .location_count = locations->len,
                              .slot = id};
    GBytes *given = cfs_changes_content(batch, path);
    g_autoptr(GBytes) wanted = given ? g_bytes_ref(given) : blank_piece();
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) content = cfs_asset_accept(catalog, &piece, wanted, warnings, error);
    return content && store_new(edit, &piece, content, error);
}

/* Sets `*first` to the lowest map that draws the piece, and returns how many do. */
static uint32_t count_users(const struct cfs_som *som, uint32_t id, uint32_t *first)
{
    uint32_t count = 0;
    for (uint32_t map = CFS_SOM_MAP_COUNT; map-- > 0;) {
        const struct cfs_asset *placements = som->maps[map].placements;
        if (placements && cfs_som_placements_draw(cfs_asset_content(placements), id)) {
            *first = map;
            count++;
        }
    }
    return count;
}

static void write_null(cfs_edit *edit, const struct cfs_som_loader *loader, uint32_t id)
{
    struct cfs_pointer_location location = cfs_som_loader_location(loader, id);
    uint32_t bank = CFS_SOM_ADDRESS_BASE + loader->banks[CFS_SOM_PIECE_BANKS - 1];
    cfs_edit_write_int(edit, location.offset, location.format.width, CFS_LITTLE_ENDIAN,
                       bank + CFS_SOM_NO_PIECE);
}

static bool remove_piece(cfs_edit *edit, const char *path, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_som *som = catalog->detail;
    uint32_t id = id_of(path);
    if (!check_id(som, id, error)) {
        return false;
    }
    uint32_t map = 0;
    uint32_t users = count_users(som, id, &map);
    if (users > 0) {
        g_autofree char *others =
            users > 1 ? g_strdup_printf(" and %u more", users - 1) : g_strdup("");
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "it is still drawn by maps/%03u/placements.bin%s; take it out there first",
                        map, others);
    }
    for (uint32_t user = cfs_som_first_alias(som, id); user <= id; user++) {
        write_null(edit, &som->loader, user);
    }
    const struct cfs_asset *piece = som->slots[id].piece;
    cfs_release(edit, path, piece->placement->reuse,
                cfs_catalog_exclusive_bytes(catalog, piece, 1));
    cfs_edit_warn(edit, "no map lists it, but the game can also draw a piece by its number, which "
                        "cartfs cannot see");
    return true;
}

static bool move(cfs_edit *edit G_GNUC_UNUSED, const char *from G_GNUC_UNUSED,
                 const char *path G_GNUC_UNUSED, GError **error)
{
    return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "a piece keeps its number, since the game can draw one by number where cartfs "
                    "cannot see; add a copy, and name that in the map's placements");
}

const struct cfs_levels cfs_som_levels = {
    .folder = "pieces", .slot = slot_of, .add = add, .remove = remove_piece, .move = move};
