#include "cartfs/games/ted5/compact.h"

#include "cartfs/games/ted5/headless.h"
#include "cartfs/games/ted5/layout.h"
#include "cartfs/games/ted5/slots.h"

static const struct cfs_ted5_set *set_of(const cfs_edit *edit)
{
    return &cfs_ted5_of(cfs_edit_catalog(edit))->set;
}

static struct cfs_span data_of(const cfs_edit *edit)
{
    return cfs_edit_image(edit)->parts[CFS_TED5_DATA];
}

/* Every byte that no sound map uses is dropped, so nothing else may be of value. */
static bool check_all_is_known(const cfs_edit *edit, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_image *image = cfs_edit_image(edit);
    const struct cfs_ted5_set *set = set_of(edit);
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->content && g_str_has_prefix(asset->path, "maps/")) {
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "%s is damaged, and what is left of it would be lost; write it, or "
                            "remove its map",
                            asset->path);
        }
    }
    uint32_t disputed = cfs_ted5_find_disputed_slot(image, set, 0);
    if (disputed != UINT32_MAX) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s and %s disagree about map %u; move the stale head away",
                        image->names[CFS_TED5_HEAD], image->names[CFS_TED5_SECOND_HEAD], disputed);
    }
    return set->numbering != CFS_TED5_BY_MARKS ||
           cfs_ted5_count_marks(data_of(edit)) <= set->slot_count ||
           cfs_fail(error, CFS_ERROR_DAMAGED,
                    "an !ID! mark follows no map's header, so a damaged map may be lost; put the "
                    "set's MAPHEAD or the game's EXE beside it");
}

/* The shorter of the plane's stream, without any bytes that trail it, and a new one. */
static GBytes *shortest_stream(const cfs_edit *edit, const struct cfs_asset *plane, size_t number)
{
    const struct cfs_image *image = cfs_edit_image(edit);
    const struct cfs_ted5_set *set = set_of(edit);
    size_t used = 0;
    g_autoptr(GBytes) cells = cfs_ted5_read_plane(
        image, &set->format, &set->maps[plane->slot].header, number, &used, NULL);
    g_autoptr(GBytes) packed = cfs_ted5_pack_plane(&set->format, number, cfs_span_of(cells), NULL);
    return packed && g_bytes_get_size(packed) < used
               ? g_steal_pointer(&packed)
               : cfs_span_copy(cfs_span_slice(data_of(edit), plane->stored.offset, used));
}

/* Of cfs_ted5_planes, by slot. */
static GArray *gather_streams(const cfs_edit *edit, bool repacks)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    GArray *streams = g_array_new(FALSE, TRUE, sizeof(cfs_ted5_planes));
    g_array_set_clear_func(streams, (GDestroyNotify)cfs_ted5_planes_clear);
    g_array_set_size(streams, ted5->set.slot_count);
    for (uint32_t slot = 0; slot < ted5->set.slot_count; slot++) {
        for (size_t number = 0; number < CFS_TED5_MAX_PLANES; number++) {
            const struct cfs_asset *plane = ted5->planes[slot][number];
            if (plane) {
                g_array_index(streams, cfs_ted5_planes, slot).cells[number] =
                    repacks ? shortest_stream(edit, plane, number)
                            : cfs_span_copy(cfs_image_slice(cfs_edit_image(edit), plane->stored));
            }
        }
    }
    return streams;
}

static bool moves_headers(const struct cfs_ted5_set *set, const cfs_ted5_layout *layout)
{
    for (uint32_t slot = 0; set->numbering == CFS_TED5_BY_HEAD && slot < set->slot_count; slot++) {
        if (set->maps[slot].exists &&
            !cfs_extent_equal(set->maps[slot].stored, layout->headers[slot])) {
            return true;
        }
    }
    return false;
}

static bool write_layout(cfs_edit *edit, const cfs_ted5_layout *layout, GError **error)
{
    const struct cfs_ted5_set *set = set_of(edit);
    if (layout->data->len > CFS_IMAGE_LIMIT) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "the file has no room for a copy of its maps: %u bytes missing; add the "
                        "maps to a new set instead",
                        layout->data->len - CFS_IMAGE_LIMIT);
    }
    cfs_edit_permit(edit, (struct cfs_extent){0, (uint32_t)data_of(edit).size});
    /* Emptying the file also empties the allocation map, which describes the old layout. */
    cfs_edit_truncate(edit, CFS_TED5_DATA, 0);
    cfs_edit_grow(edit, CFS_TED5_DATA, layout->data->len, 0);
    cfs_edit_write(edit, 0, cfs_span_of_array(layout->data));
    for (uint32_t i = 0; i < layout->gaps->count; i++) {
        cfs_edit_add_free(edit, layout->gaps->runs[i], 0);
    }
    bool repoints = moves_headers(set, layout);
    for (uint32_t slot = 0; repoints && slot < set->slot_count; slot++) {
        struct cfs_extent header = layout->headers[slot];
        if (set->maps[slot].exists) {
            cfs_ted5_set_slot(edit, slot, header.offset, header.length);
        }
    }
    return true;
}

/* Turns the final layout into the one for the next commit, which keeps the bytes now in use. */
static bool make_safe(cfs_edit *edit, const cfs_ted5_planes *streams, cfs_ted5_layout *layout,
                      GError **error)
{
    struct cfs_span old = data_of(edit);
    uint32_t size = layout->data->len;
    struct cfs_extent front = cfs_extent_between((uint32_t)CFS_TED5_SIGNATURE.size, size);
    if (!cfs_extents_overlap(cfs_edit_catalog(edit)->claimed, front)) {
        cfs_append(layout->data, cfs_span_from(old, size));
        return true;
    }
    g_autoptr(GByteArray) prefix = g_byte_array_new();
    cfs_append(prefix, old);
    cfs_append_fill(prefix, 0, size - MIN(size, prefix->len));
    return cfs_ted5_lay_out_in_order(set_of(edit), streams, cfs_span_of_array(prefix), layout,
                                     error);
}

static bool lay_out_in_order(cfs_edit *edit, const cfs_ted5_planes *streams,
                             cfs_ted5_layout *layout, GError **error)
{
    const struct cfs_ted5_set *set = set_of(edit);
    if (!cfs_ted5_lay_out_in_order(set, streams, cfs_ted5_banner(data_of(edit)), layout, error)) {
        return false;
    }
    if (!moves_headers(set, layout)) {
        return true;
    }
    cfs_ted5_warn_of_moved_header(edit, "the maps' headers have moved");
    return make_safe(edit, streams, layout, error);
}

static bool headers_stay(const cfs_edit *edit)
{
    return set_of(edit)->numbering != CFS_TED5_BY_WALK && !cfs_ted5_headers_may_move(edit);
}

static bool compact(cfs_edit *edit, bool repacks, GError **error)
{
    g_autoptr(GArray) gathered = gather_streams(edit, repacks);
    const cfs_ted5_planes *streams = &g_array_index(gathered, cfs_ted5_planes, 0);
    g_auto(cfs_ted5_layout) layout = {0};
    if (headers_stay(edit)) {
        cfs_ted5_lay_out_around_headers(set_of(edit), streams, data_of(edit), &layout);
    } else if (!lay_out_in_order(edit, streams, &layout, error)) {
        return false;
    }
    return write_layout(edit, &layout, error);
}

bool cfs_ted5_compact(cfs_edit *edit, GError **error)
{
    return check_all_is_known(edit, error) && compact(edit, true, error);
}

bool cfs_ted5_continue_compact(cfs_edit *edit, GError **error)
{
    return headers_stay(edit) || compact(edit, false, error);
}
