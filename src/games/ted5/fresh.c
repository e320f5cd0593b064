#include "cartfs/games/ted5/fresh.h"

#include "cartfs/games/ted5/ted5.h"

/* The planes that TED5 was set up for; 0 if the set has no MAPTHEAD. */
static unsigned editors_planes(const cfs_edit *edit)
{
    const struct cfs_ted5_set *set = &cfs_ted5_of(cfs_edit_catalog(edit))->set;
    for (size_t i = 0; i < G_N_ELEMENTS(set->heads); i++) {
        if (set->heads[i].type == CFS_TED5_MAPTHEAD) {
            return cfs_span_le16(cfs_edit_image(edit)->parts[cfs_part_of(set->heads[i].slots)], 0);
        }
    }
    return 0;
}

/* A blank map stores the same planes as the set's other maps. */
static unsigned usual_planes(const cfs_edit *edit)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    unsigned planes = editors_planes(edit);
    for (uint32_t slot = 0; slot < ted5->set.slot_count; slot++) {
        for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
            planes |= ted5->planes[slot][plane] ? 1U << plane : 0;
        }
    }
    return planes ? planes | ted5->engine->needed_planes : ted5->engine->stored_planes;
}

static GBytes *draw_room(const struct cfs_ted5_room *room, uint32_t slot, size_t plane,
                         const struct cfs_ted5_header *size)
{
    /* A map smaller than the room keeps at least one cell inside its walls. */
    uint32_t margin = MIN(room->margin, (MIN(size->width, size->height) - 1U) / 2);
    uint32_t right = size->width - margin;
    uint32_t bottom = size->height - margin;
    uint32_t start_x = MIN(margin + 2, right - 1);
    uint32_t start_y = bottom - MIN(2, bottom - margin);
    GByteArray *cells = g_byte_array_new();
    for (uint32_t y = 0; y < size->height; y++) {
        for (uint32_t x = 0; x < size->width; x++) {
            bool is_wall = x < margin || x >= right || y < margin || y >= bottom;
            uint16_t cell = plane == 0 ? room->background : 0;
            if (plane == room->wall_plane && is_wall) {
                cell = room->exit && x == right && y == start_y ? room->exit : room->wall;
            } else if (plane == room->start_plane && x == start_x && y == start_y) {
                cell = slot == 0 && room->world_start ? room->world_start : room->start;
            }
            cfs_append_int(cells, 2, CFS_LITTLE_ENDIAN, cell);
        }
    }
    return g_byte_array_free_to_bytes(cells);
}

static void draw_blank(cfs_edit *edit, uint32_t slot, const struct cfs_ted5_header *size,
                       cfs_ted5_planes *planes)
{
    const struct cfs_ted5_room *room = cfs_ted5_of(cfs_edit_catalog(edit))->engine->room;
    unsigned stored = usual_planes(edit);
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        planes->cells[plane] = stored >> plane & 1 ? draw_room(room, slot, plane, size) : NULL;
    }
    if (!room->wall) {
        cfs_edit_warn(edit, "cartfs does not know this game's %s; draw %s before playing the map",
                      room->start ? "solid tiles" : "tiles",
                      room->start ? "a floor" : "walls and a start");
    }
}

static GBytes *file_in(const cfs_changes *batch, uint32_t slot, const char *name)
{
    g_autofree char *path = g_strdup_printf("maps/%02u/%s", slot, name);
    return cfs_changes_content(batch, path);
}

static bool take_name_and_size(uint32_t slot, const cfs_changes *batch,
                               struct cfs_ted5_header *header, GError **error)
{
    GBytes *name = file_in(batch, slot, "name.txt");
    GBytes *size = file_in(batch, slot, "size.txt");
    if (name && !cfs_ted5_parse_name(cfs_span_of(name), header->name, error)) {
        g_prefix_error(error, "name.txt: ");
        return false;
    }
    if (size && !cfs_ted5_parse_size(cfs_span_of(size), header, error)) {
        g_prefix_error(error, "size.txt: ");
        return false;
    }
    return true;
}

static size_t plane_size(const struct cfs_ted5_header *header)
{
    return (size_t)2 * header->width * header->height;
}

static bool check_plane(const cfs_edit *edit, size_t plane, GBytes *cells,
                        const struct cfs_ted5_header *header, GError **error)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    if (!cells) {
        return !(ted5->engine->needed_planes >> plane & 1) ||
               cfs_fail(error, CFS_ERROR_INVALID,
                        "plane%zu.bin is missing, and %s cannot load a map without it; add that "
                        "file",
                        plane, ted5->engine->name);
    }
    if (plane >= ted5->set.format.plane_count) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "this set's maps have at most %zu planes; leave out plane%zu.bin",
                        ted5->set.format.plane_count, plane);
    }
    return g_bytes_get_size(cells) == plane_size(header) ||
           cfs_fail(
               error, CFS_ERROR_INVALID,
               "plane%zu.bin has %zu bytes, but a map of %ux%u cells needs %zu; give the map's "
               "size in size.txt, or its own plane",
               plane, g_bytes_get_size(cells), header->width, header->height, plane_size(header));
}

bool cfs_ted5_fresh_map(cfs_edit *edit, uint32_t slot, const cfs_changes *batch,
                        struct cfs_ted5_header *header, cfs_ted5_planes *planes, GError **error)
{
    const struct cfs_ted5_room *room = cfs_ted5_of(cfs_edit_catalog(edit))->engine->room;
    *header =
        (struct cfs_ted5_header){.width = room->width, .height = room->height, .name = "New map"};
    if (!take_name_and_size(slot, batch, header, error)) {
        return false;
    }
    bool is_blank = true;
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        g_autofree char *name = g_strdup_printf("plane%zu.bin", plane);
        GBytes *cells = file_in(batch, slot, name);
        planes->cells[plane] = cells ? g_bytes_ref(cells) : NULL;
        is_blank = is_blank && !cells;
    }
    if (is_blank) {
        draw_blank(edit, slot, header, planes);
    }
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (!check_plane(edit, plane, planes->cells[plane], header, error)) {
            return false;
        }
    }
    return true;
}

GBytes *cfs_ted5_fresh_plane(const char *path, const cfs_changes *batch,
                             const struct cfs_ted5_header *header)
{
    /* Cells of another length may be for a size that the batch has yet to set. */
    GBytes *cells = cfs_changes_content(batch, path);
    size_t size = plane_size(header);
    return cells && g_bytes_get_size(cells) == size ? g_bytes_ref(cells)
                                                    : g_bytes_new_take(g_malloc0(size), size);
}
