/* Adding, removing and moving maps, and single planes. */
#include "cartfs/catalog/place.h"
#include "cartfs/games/ted5/fresh.h"
#include "cartfs/games/ted5/keen4_slots.h"
#include "cartfs/games/ted5/slots.h"
#include "cartfs/games/ted5/ted5.h"
#include "cartfs/games/ted5/walked.h"

/* What a path such as maps/03 or maps/03/plane2.bin names. */
struct level {
    enum cfs_slot type;
    uint32_t slot;
    uint32_t plane;
};

/* Takes `prefix` and the decimal number behind it from `*text`. One too large is UINT32_MAX. */
static bool take_number(const char **text, const char *prefix, uint32_t *number)
{
    if (!g_str_has_prefix(*text, prefix) || !g_ascii_isdigit((*text)[strlen(prefix)])) {
        return false;
    }
    char *end = NULL;
    guint64 value = g_ascii_strtoull(*text + strlen(prefix), &end, 10);
    *number = (uint32_t)MIN(value, UINT32_MAX);
    *text = end;
    return true;
}

static struct level parse_level(const char *path)
{
    struct level level = {CFS_SLOT_NONE, 0, 0};
    if (!take_number(&path, "maps/", &level.slot)) {
        return level;
    }
    if (!*path) {
        level.type = CFS_SLOT_FOLDER;
    } else if (take_number(&path, "/plane", &level.plane) && g_str_equal(path, ".bin")) {
        level.type = CFS_SLOT_FILE;
    }
    return level;
}

static enum cfs_slot slot_type(const cfs_catalog *catalog G_GNUC_UNUSED, const char *path)
{
    return parse_level(path).type;
}

static const struct cfs_ted5 *ted5_of(const cfs_edit *edit)
{
    return cfs_ted5_of(cfs_edit_catalog(edit));
}

static bool is_walked(const cfs_edit *edit)
{
    return ted5_of(edit)->set.numbering == CFS_TED5_BY_WALK;
}

/* For a path that is about to get a level. */
static bool check_target(const cfs_edit *edit, const char *path, GError **error)
{
    const struct cfs_ted5_set *set = &ted5_of(edit)->set;
    struct level level = parse_level(path);
    /* Only a set that has more than the stock slots is for an engine that reads more. */
    uint32_t slots =
        set->slot_count > CFS_TED5_STOCK_SLOTS ? CFS_TED5_MAX_SLOTS : CFS_TED5_STOCK_SLOTS;
    if (level.slot >= slots) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the set's slots are 00 to %u; choose one of them", slots - 1);
    }
    if (level.plane >= set->format.plane_count) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the set's maps have planes 0 to %zu; choose one of them",
                        set->format.plane_count - 1);
    }
    g_autofree char *proper =
        level.type == CFS_SLOT_FOLDER
            ? g_strdup_printf("maps/%02u", level.slot)
            : g_strdup_printf("maps/%02u/plane%u.bin", level.slot, level.plane);
    return g_str_equal(path, proper) ||
           cfs_fail(error, CFS_ERROR_INVALID, "that slot is spelt %s; use that name", proper);
}

/* For a free slot that is about to get a map. */
static bool check_free_slot(const cfs_edit *edit, uint32_t slot, GError **error)
{
    const struct cfs_ted5_set *set = &ted5_of(edit)->set;
    const struct cfs_image *image = cfs_edit_image(edit);
    return !cfs_ted5_is_offset(cfs_ted5_slot_value(image, &set->heads[1], slot)) ||
           cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "that slot is free in %s but taken in %s; choose another, or move the stale "
                    "head away",
                    image->names[CFS_TED5_HEAD], image->names[CFS_TED5_SECOND_HEAD]);
}

static void warn_of_high_slot(cfs_edit *edit, uint32_t slot)
{
    const struct cfs_ted5_engine *engine = ted5_of(edit)->engine;
    if (!engine->slots || slot < engine->slots) {
        return;
    }
    g_autoptr(cfs_ted5_script) script = cfs_ted5_script_beside(cfs_edit_image(edit)->neighbours);
    if (slot >= CFS_TED5_PATCHED_KEEN4_SLOTS || !cfs_ted5_has_keen4_slots(script)) {
        cfs_edit_warn(edit, "stock %s plays only slots 00 to %u", engine->name, engine->slots - 1);
    }
}

static bool fail_gap(GError **error, const char *cure, uint32_t slot)
{
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "the set has no head, so its maps are numbered without a gap; %s maps/%02u",
                    cure, slot);
}

static bool add_map(cfs_edit *edit, uint32_t slot, const cfs_changes *batch, GError **error)
{
    uint32_t count = ted5_of(edit)->set.slot_count;
    if (is_walked(edit) && slot != count) {
        return fail_gap(error, "add", count);
    }
    if (!is_walked(edit) &&
        !(cfs_ted5_begin_head_change(edit, error) && check_free_slot(edit, slot, error))) {
        return false;
    }
    warn_of_high_slot(edit, slot);
    struct cfs_ted5_header header;
    g_auto(cfs_ted5_planes) planes = {0};
    return cfs_ted5_fresh_map(edit, slot, batch, &header, &planes, error) &&
           cfs_ted5_store_map(edit, slot, header, &planes, error);
}

/* No file states a set's format, so without maps it is read as its file names suggest. */
static bool check_format_survives(const cfs_edit *edit, GError **error)
{
    const struct cfs_ted5_set *set = &ted5_of(edit)->set;
    bool is_usual = set->format.packing == cfs_ted5_default_packing(cfs_edit_image(edit)) &&
                    set->format.plane_count == CFS_TED5_STOCK_PLANES &&
                    set->heads[0].type != CFS_TED5_WIDE_MAPHEAD;
    return is_usual || cfs_ted5_count_maps(set) > 1 ||
           cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "only this last map shows the set's packing and number of planes, which are "
                    "not the usual ones for its name; add another map first");
}

static bool remove_map(cfs_edit *edit, uint32_t slot, GError **error)
{
    uint32_t last = ted5_of(edit)->set.slot_count - 1;
    if (is_walked(edit)) {
        return slot == last
                   ? check_format_survives(edit, error) &&
                         cfs_ted5_replace_walked(edit, slot, CFS_SPAN_TEXT(""), 0, error)
                   : fail_gap(error, "only the last can go, so first swap this one with", last);
    }
    if (!cfs_ted5_begin_head_change(edit, error) || !check_format_survives(edit, error)) {
        return false;
    }
    cfs_ted5_release_map(edit, slot);
    cfs_ted5_clear_slot(edit, slot);
    return true;
}

static bool swap_walked(cfs_edit *edit, uint32_t a, uint32_t b, GError **error)
{
    const struct cfs_image *image = cfs_edit_image(edit);
    struct cfs_extent block_a = cfs_ted5_walked_block(edit, a);
    struct cfs_extent block_b = cfs_ted5_walked_block(edit, b);
    g_autoptr(GBytes) bytes_a = cfs_span_copy(cfs_image_slice(image, block_a));
    g_autoptr(GBytes) bytes_b = cfs_span_copy(cfs_image_slice(image, block_b));
    return cfs_ted5_replace_walked(edit, a, cfs_span_of(bytes_b), block_b.offset, error) &&
           cfs_ted5_replace_walked(edit, b, cfs_span_of(bytes_a), block_a.offset, error);
}

/* Gives slot `to` what slot `from` had as the pass began. */
static bool copy_slot(cfs_edit *edit, uint32_t from, uint32_t to, GError **error)
{
    const struct cfs_ted5_set *set = &ted5_of(edit)->set;
    if (!cfs_ted5_has_map(set, from)) {
        cfs_ted5_clear_slot(edit, to);
        return true;
    }
    struct cfs_extent header = set->maps[from].stored;
    if (header.offset == 0 && to != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the header of maps/00 lies at offset 0, which in any other slot means no "
                        "map; run `cartfs compact` first");
    }
    warn_of_high_slot(edit, to);
    cfs_ted5_set_slot(edit, to, header.offset, header.length);
    return true;
}

static bool move_map(cfs_edit *edit, uint32_t from, uint32_t to, GError **error)
{
    const struct cfs_ted5_set *set = &ted5_of(edit)->set;
    bool is_swap = cfs_ted5_has_map(set, to);
    if (is_walked(edit)) {
        return is_swap ? swap_walked(edit, from, to, error)
                       : fail_gap(error, "swap it with one from maps/00 to", set->slot_count - 1);
    }
    return cfs_ted5_begin_head_change(edit, error) &&
           (is_swap || check_free_slot(edit, to, error)) && copy_slot(edit, from, to, error) &&
           copy_slot(edit, to, from, error);
}

/* The header of a map whose planes are about to change; NULL if they cannot. */
static const struct cfs_ted5_header *header_in(const cfs_edit *edit, uint32_t slot, GError **error)
{
    const struct cfs_ted5_set *set = &ted5_of(edit)->set;
    if (!cfs_ted5_has_map(set, slot)) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND, "there is no maps/%02u; add that map first",
                      slot);
        return NULL;
    }
    const struct cfs_ted5_map *map = &set->maps[slot];
    if (!map->has_header || !cfs_ted5_has_legal_size(&map->header)) {
        cfs_error_set(error, CFS_ERROR_READ_ONLY,
                      "the header of maps/%02u is damaged; remove the whole map", slot);
        return NULL;
    }
    return &map->header;
}

static bool add_plane(cfs_edit *edit, const char *path, const cfs_changes *batch, GError **error)
{
    struct level level = parse_level(path);
    const struct cfs_ted5_header *header = header_in(edit, level.slot, error);
    if (!header) {
        return false;
    }
    g_auto(cfs_ted5_planes) planes = {0};
    planes.cells[level.plane] = cfs_ted5_fresh_plane(path, batch, header);
    return cfs_ted5_store_map(edit, level.slot, *header, &planes, error);
}

static bool check_dispensable(const cfs_edit *edit, struct level level, GError **error)
{
    const struct cfs_ted5 *ted5 = ted5_of(edit);
    if (ted5->engine->needed_planes >> level.plane & 1) {
        return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                        "%s cannot load a map without plane %u; fill it with 0, or remove the "
                        "whole map",
                        ted5->engine->name, level.plane);
    }
    return true;
}

static bool check_not_last(const cfs_edit *edit, struct level level, GError **error)
{
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (plane != level.plane && ted5_of(edit)->planes[level.slot][plane]) {
            return true;
        }
    }
    return cfs_fail(error, CFS_ERROR_FORBIDDEN,
                    "maps/%02u would have no plane left; remove the whole map", level.slot);
}

static bool remove_plane(cfs_edit *edit, struct level level, GError **error)
{
    const struct cfs_ted5_header *header = header_in(edit, level.slot, error);
    g_auto(cfs_ted5_planes) planes = {0};
    planes.cells[level.plane] = g_bytes_new(NULL, 0);
    return header && check_dispensable(edit, level, error) && check_not_last(edit, level, error) &&
           cfs_ted5_store_map(edit, level.slot, *header, &planes, error);
}

/* Gives plane `to` the cells of plane `from`, or none if that is not stored. */
static bool take_cells(const cfs_edit *edit, struct level from, struct level to,
                       cfs_ted5_planes *planes, GError **error)
{
    const struct cfs_asset *plane = ted5_of(edit)->planes[from.slot][from.plane];
    if (plane && !plane->content) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s is damaged; write that first", plane->path);
    }
    planes->cells[to.plane] = plane ? g_bytes_ref(plane->content) : g_bytes_new(NULL, 0);
    return plane || (check_dispensable(edit, to, error) &&
                     (from.slot == to.slot || check_not_last(edit, to, error)));
}

static bool exchange_planes(cfs_edit *edit, struct level a, struct level b, GError **error)
{
    /* Storing a map can shift those behind it, so the later one is stored first. */
    struct level early = a.slot < b.slot ? a : b;
    struct level late = a.slot < b.slot ? b : a;
    const struct cfs_ted5_header *first = header_in(edit, early.slot, error);
    const struct cfs_ted5_header *second = first ? header_in(edit, late.slot, error) : NULL;
    if (!second) {
        return false;
    }
    if (first->width != second->width || first->height != second->height) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "maps/%02u is %ux%u, but maps/%02u is %ux%u; give them one size first",
                        early.slot, first->width, first->height, late.slot, second->width,
                        second->height);
    }
    g_auto(cfs_ted5_planes) for_early = {0};
    g_auto(cfs_ted5_planes) for_late = {0};
    bool is_one_map = a.slot == b.slot;
    return take_cells(edit, late, early, &for_early, error) &&
           take_cells(edit, early, late, is_one_map ? &for_early : &for_late, error) &&
           (is_one_map || cfs_ted5_store_map(edit, late.slot, *second, &for_late, error)) &&
           cfs_ted5_store_map(edit, early.slot, *first, &for_early, error);
}

static bool add_level(cfs_edit *edit, const char *path, const cfs_changes *batch, GError **error)
{
    struct level level = parse_level(path);
    return check_target(edit, path, error) &&
           (level.type == CFS_SLOT_FOLDER ? add_map(edit, level.slot, batch, error)
                                          : add_plane(edit, path, batch, error));
}

static bool remove_level(cfs_edit *edit, const char *path, GError **error)
{
    struct level level = parse_level(path);
    return level.type == CFS_SLOT_FOLDER ? remove_map(edit, level.slot, error)
                                         : remove_plane(edit, level, error);
}

/* Cuts off the free bytes at the end of the file, and wipes all others. */
static bool drop_free_bytes(cfs_edit *edit, GError **error)
{
    g_autoptr(cfs_extents) usable = cfs_usable_ranges(edit);
    uint32_t size = (uint32_t)cfs_edit_image(edit)->parts[CFS_TED5_DATA].size;
    struct cfs_extent tail = cfs_extents_run_at(usable, size - 1);
    if (tail.length > 0 && tail.offset > 0) {
        cfs_edit_truncate(edit, CFS_TED5_DATA, tail.offset);
    }
    return cfs_wipe_free_space(edit, error);
}

static bool move_level(cfs_edit *edit, const char *from, const char *path, GError **error)
{
    struct level source = parse_level(from);
    struct level target = parse_level(path);
    return check_target(edit, path, error) &&
           (source.type == CFS_SLOT_FOLDER ? move_map(edit, source.slot, target.slot, error)
                                           : exchange_planes(edit, source, target, error));
}

const struct cfs_levels cfs_ted5_levels = {
    .folder = "maps",
    .slot = slot_type,
    .add = add_level,
    .remove = remove_level,
    .after_remove = drop_free_bytes,
    .move = move_level,
};
