/* The piece table: which ids have a piece, which only repeat another, and which have none. */
#include "cartfs/catalog/place.h"
#include "cartfs/games/som/repack.h"

/* No retail map lists an id from here on, and what the retail table holds for them is not known. */
enum {
    FIRST_UNUSED_ID = 905
};

const struct cfs_kind cfs_som_piece_kind = {
    .noun = "map piece",
    .shape = {.type = CFS_SHAPE_GRID, .grid = {.cell_width = 1, .size_width = 1}},
    .chain = {.outer = &cfs_codec_mana},
    .placement = {.reuse = CFS_REUSE_POOL,
                  /* 3-byte pointers would reach the gaps that the maps' lists grow into. */
                  .allowed = {CFS_SOM_LOWEST_PIECE, CFS_SOM_MAX_SIZE - CFS_SOM_LOWEST_PIECE},
                  .may_overhang = true,
                  .is_bad_start = cfs_som_is_null_offset},
    .length = CFS_LENGTH_STATED,
    .max_size = CFS_SOM_PIECE_HEADER + CFS_SOM_LAYER_SIZE * CFS_SOM_LAYER_SIZE,
    .validate = cfs_som_validate_piece,
    .repack = cfs_som_repack,
};

static struct cfs_address read_entry(const struct cfs_pointer_location *location,
                                     struct cfs_span entry)
{
    return (struct cfs_address){
        cfs_span_int(entry, 0, location->format.width, location->format.order)};
}

static uint32_t target_of(const struct cfs_pointer_location *location, struct cfs_span entry)
{
    uint32_t offset = 0;
    return cfs_pointer_resolve(location->format, read_entry(location, entry), &offset)
               ? offset
               : CFS_NOWHERE;
}

/* The game never tests for a null pointer, so ask this only of an id that no map lists. */
static bool means_no_piece(const struct cfs_som *som, uint32_t id, uint32_t offset)
{
    return offset == CFS_NOWHERE || cfs_som_is_null_for(id, offset) ||
           (id >= FIRST_UNUSED_ID && offset == som->padding);
}

static bool check_target(const cfs_edit *edit, uint32_t id, uint32_t offset, GError **error)
{
    const struct cfs_som *som = cfs_edit_catalog(edit)->detail;
    if (means_no_piece(som, id, offset)) {
        return !som->slots[id].listed ||
               cfs_fail(error, CFS_ERROR_INVALID,
                        "that value means no piece, but a map draws piece %u; take it out of the "
                        "map's placements first",
                        id);
    }
    struct cfs_span rom = cfs_edit_image(edit)->parts[0];
    g_autoptr(GError) damage = NULL;
    size_t used = 0;
    struct cfs_mana_traits traits;
    g_autoptr(GBytes) piece = cfs_mana_decode(cfs_span_from(rom, offset), &used, &traits, &damage);
    g_autoptr(cfs_extents) free = cfs_usable_ranges(edit);
    if (cfs_extents_overlap(free, (struct cfs_extent){offset, piece ? (uint32_t)used : 1})) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "0x%x leads into free space; pointers/pieces.tsv says where pieces start",
                        offset);
    }
    if (!piece) {
        return cfs_fail(error, CFS_ERROR_INVALID, "there is no piece at 0x%x: %s", offset,
                        damage->message);
    }
    return cfs_som_check_placements(som, id, cfs_span_of(piece), error);
}

static bool store_pointer(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                          GError **error)
{
    const struct cfs_som *som = cfs_edit_catalog(edit)->detail;
    struct cfs_pointer_location location = cfs_som_loader_location(&som->loader, asset->slot);
    if (!check_target(edit, asset->slot, target_of(&location, content), error)) {
        return false;
    }
    cfs_edit_write(edit, location.offset, content);
    return true;
}

static const struct cfs_kind pointer_kind = {
    .noun = "piece pointer",
    .is_pointer = true,
    .store = store_pointer,
};

/* The value that more than half of the unused ids hold. It pads the table and stands for no piece.
 */
static uint32_t find_padding(const struct cfs_som *som)
{
    for (uint32_t id = FIRST_UNUSED_ID; id < CFS_SOM_PIECE_COUNT; id++) {
        uint32_t count = 0;
        for (uint32_t other = id; other < CFS_SOM_PIECE_COUNT; other++) {
            count += som->slots[other].offset == som->slots[id].offset;
        }
        if (count > (CFS_SOM_PIECE_COUNT - FIRST_UNUSED_ID) / 2) {
            return som->slots[id].offset;
        }
    }
    return CFS_NOWHERE;
}

static void assign_roles(struct cfs_som *som, struct cfs_span rom)
{
    uint32_t first = cfs_som_loader_first_id(&som->loader);
    for (uint32_t id = first; id < CFS_SOM_PIECE_COUNT; id++) {
        struct cfs_pointer_location location = cfs_som_loader_location(&som->loader, id);
        som->slots[id].offset = target_of(&location, cfs_span_from(rom, location.offset));
    }
    som->padding = find_padding(som);
    const struct cfs_som_slot *next = NULL;
    for (uint32_t id = CFS_SOM_PIECE_COUNT; id-- > first;) {
        struct cfs_som_slot *slot = &som->slots[id];
        /* FFFF in the fourth bank is no piece even if a map lists the id: the table lies behind it.
         */
        if (slot->listed &&
            slot->offset != som->loader.banks[CFS_SOM_PIECE_BANKS - 1] + CFS_SOM_NO_PIECE) {
            slot->role = CFS_SOM_ROLE_PIECE;
        } else if (!means_no_piece(som, id, slot->offset)) {
            bool repeats = next && next->role != CFS_SOM_ROLE_NONE && next->offset == slot->offset;
            slot->role = repeats ? CFS_SOM_ROLE_ALIAS : CFS_SOM_ROLE_PIECE;
        }
        next = slot;
    }
}

static void decode_piece(cfs_catalog *catalog, struct cfs_span rom, struct cfs_som_slot *slot,
                         struct cfs_asset *piece)
{
    if (slot->offset >= rom.size) {
        cfs_scan_damage(piece, "its pointer leads outside the image");
        return;
    }
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    GBytes *content =
        cfs_mana_decode(cfs_span_from(rom, slot->offset), &used, &slot->traits, &error);
    if (!content) {
        cfs_scan_damage(piece, cfs_scan_text(catalog, "at 0x%x: %s", slot->offset, error->message));
        /* Its length is unknown. Its other bytes are safe, since only filler counts as free. */
        piece->stored = (struct cfs_extent){slot->offset, 1};
        return;
    }
    piece->stored = (struct cfs_extent){slot->offset, (uint32_t)used};
    cfs_scan_content(catalog, piece, content);
}

static const char *why_read_only(const struct cfs_som *som)
{
    return som->loader.type == CFS_SOM_LOADER_UNKNOWN ? CFS_SOM_UNKNOWN_LOADER : NULL;
}

/* Adds the piece `id` with the aliases that come before it. */
static void add_piece(cfs_catalog *catalog, struct cfs_span rom, struct cfs_som *som, uint32_t id)
{
    const char *path = cfs_scan_text(catalog, CFS_SOM_PIECE_PATH, id);
    struct cfs_asset *piece = cfs_scan_asset(catalog, path, &cfs_som_piece_kind);
    piece->slot = id;
    piece->read_only = why_read_only(som);
    decode_piece(catalog, rom, &som->slots[id], piece);
    som->slots[id].piece = piece;
    cfs_scan_pointer_location(catalog, piece, cfs_som_loader_location(&som->loader, id));
    for (uint32_t alias = id, first = cfs_som_first_alias(som, id); alias-- > first;) {
        som->slots[alias].piece = piece;
        cfs_scan_pointer_location(catalog, piece, cfs_som_loader_location(&som->loader, alias));
        cfs_scan_symlink(catalog, cfs_scan_text(catalog, CFS_SOM_PIECE_PATH, alias), path);
    }
}

static void add_pointer(cfs_catalog *catalog, const struct cfs_image *image,
                        const struct cfs_som *som, uint32_t id)
{
    const struct cfs_som_slot *slot = &som->slots[id];
    struct cfs_pointer_location location = cfs_som_loader_location(&som->loader, id);
    /* Retargeting one id can also make or unmake aliases of its neighbours. */
    struct cfs_asset *pointer = cfs_scan_pointer(
        catalog, image, cfs_scan_text(catalog, "pointers/" CFS_SOM_PIECE_PATH, id), &pointer_kind,
        (struct cfs_extent){location.offset, location.format.width}, "pieces/");
    pointer->slot = id;
    pointer->read_only = why_read_only(som);
    struct cfs_address stored = read_entry(&location, cfs_image_from(image, location.offset));
    cfs_scan_row(catalog, (struct cfs_pointer_row){
                              .list = "pieces",
                              .slot = cfs_scan_text(catalog, "%04u", id),
                              .address = {location.format.base + stored.value},
                              .has_target = slot->piece && slot->offset != CFS_NOWHERE,
                              .offset = slot->offset,
                              .target = slot->piece,
                          });
}

void cfs_som_scan_pieces(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_som *som)
{
    assign_roles(som, image->parts[0]);
    for (uint32_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        if (som->slots[id].role == CFS_SOM_ROLE_PIECE) {
            add_piece(catalog, image->parts[0], som, id);
        }
    }
    for (uint32_t id = cfs_som_loader_first_id(&som->loader); id < CFS_SOM_PIECE_COUNT; id++) {
        add_pointer(catalog, image, som, id);
    }
}

void cfs_som_check_pieces(const struct cfs_som *som, struct cfs_report *report)
{
    if (som->loader.type == CFS_SOM_LOADER_UNKNOWN) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, CFS_SOM_UNKNOWN_LOADER);
    }
    if (som->padding != CFS_NOWHERE && !cfs_som_is_null_offset(som->padding)) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "most piece ids from %d up point at 0x%x; those that no map lists are "
                           "taken to have no piece",
                           FIRST_UNUSED_ID, som->padding);
    }
}
