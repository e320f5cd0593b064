/* What each file of a map may hold, and what writing it means for the map. */
#include "cartfs/base/text.h"
#include "cartfs/codecs/huffman.h"
#include "cartfs/games/size_file.h"
#include "cartfs/games/ted5/slots.h"
#include "cartfs/games/ted5/store.h"
#include "cartfs/games/ted5/ted5.h"

enum {
    WOLFENSTEIN_SIDE = 64,
    LONGEST_RUN = 0xfff0 / 2 - 1, /* cells; the DOS decoder fills a run within one segment */
    TEXT_LIMIT = 256,
};

static const cfs_ted5_planes no_planes;

static struct cfs_ted5_header header_of(const cfs_edit *edit, const struct cfs_asset *asset)
{
    return cfs_ted5_of(cfs_edit_catalog(edit))->set.maps[asset->slot].header;
}

size_t cfs_ted5_plane_number(const struct cfs_ted5 *ted5, const struct cfs_asset *plane)
{
    size_t number = 0;
    while (ted5->planes[plane->slot][number] != plane) {
        number++;
    }
    return number;
}

static bool check_runs(struct cfs_span cells, GError **error)
{
    size_t run = 1;
    for (size_t at = 2; at < cells.size; at += 2) {
        run = cfs_span_le16(cells, at) == cfs_span_le16(cells, at - 2) ? run + 1 : 1;
        if (run > LONGEST_RUN) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "more than %d equal cells in a row overrun the DOS decoder; vary one",
                            LONGEST_RUN);
        }
    }
    return true;
}

static bool validate_plane(const cfs_catalog *catalog G_GNUC_UNUSED,
                           const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span cells,
                           GPtrArray *warnings G_GNUC_UNUSED, GError **error)
{
    return check_runs(cells, error);
}

static bool store_plane(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error)
{
    g_auto(cfs_ted5_planes) planes = {0};
    planes.cells[cfs_ted5_plane_number(cfs_ted5_of(cfs_edit_catalog(edit)), asset)] =
        cfs_span_copy(content);
    return cfs_ted5_store_map(edit, asset->slot, header_of(edit, asset), &planes, error);
}

const struct cfs_kind cfs_ted5_plane_kind = {
    .noun = "plane",
    .shape = {.type = CFS_SHAPE_GRID, .grid = {.cell_width = 2}},
    .max_size = 2 * CFS_TED5_MAX_CELLS,
    .validate = validate_plane,
    .store = store_plane,
};

/* The one line that a text file holds, without the empty lines around it. */
static char *only_line(struct cfs_span file, GError **error)
{
    g_autofree char *whole = cfs_text_of_file(file, error);
    if (!whole) {
        return NULL;
    }
    const char *start = whole + strspn(whole, "\r\n");
    size_t length = strcspn(start, "\r\n");
    if (start[length + strspn(start + length, " \t\r\n")]) {
        cfs_error_set(error, CFS_ERROR_INVALID, "has more than one line; keep only the first");
        return NULL;
    }
    return g_strndup(start, length);
}

GBytes *cfs_ted5_name_text(struct cfs_span name)
{
    g_autofree char *text =
        g_convert((const char *)name.data, (gssize)name.size, "UTF-8", "CP437", NULL, NULL, NULL);
    char *line = g_strconcat(text ? text : "", "\n", NULL);
    return g_bytes_new_take(line, strlen(line));
}

bool cfs_ted5_parse_name(struct cfs_span text, uint8_t name[CFS_TED5_NAME_SIZE], GError **error)
{
    g_autofree char *line = only_line(text, error);
    if (!line) {
        return false;
    }
    gsize length = 0;
    g_autofree char *stored = g_convert(line, -1, "CP437", "UTF-8", NULL, &length, NULL);
    if (!stored) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "has a character that DOS (code page 437) lacks; use another");
    }
    if (length > CFS_TED5_NAME_SIZE) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "%zu characters, but a map's name holds at most %d; shorten it", length,
                        CFS_TED5_NAME_SIZE);
    }
    memset(name, 0, CFS_TED5_NAME_SIZE);
    memcpy(name, stored, length);
    return true;
}

static GBytes *normalize_name(struct cfs_span text, GError **error)
{
    uint8_t name[CFS_TED5_NAME_SIZE];
    return cfs_ted5_parse_name(text, name, error)
               ? cfs_ted5_name_text(cfs_ted5_name_in(CFS_SPAN(name)))
               : NULL;
}

static bool store_name(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span text,
                       GError **error)
{
    struct cfs_ted5_header header = header_of(edit, asset);
    return cfs_ted5_parse_name(text, header.name, error) &&
           cfs_ted5_store_map(edit, asset->slot, header, &no_planes, error);
}

const struct cfs_kind cfs_ted5_name_kind = {
    .noun = "map name",
    .shape = {.type = CFS_SHAPE_TEXT},
    .length = CFS_LENGTH_FREE,
    .max_size = TEXT_LIMIT,
    .normalize = normalize_name,
    .store = store_name,
};

bool cfs_ted5_parse_size(struct cfs_span text, struct cfs_ted5_header *header, GError **error)
{
    uint32_t width = 0;
    uint32_t height = 0;
    if (!cfs_size_file_parse(text, &width, &height, error)) {
        return false;
    }
    if ((uint64_t)width * height > CFS_TED5_MAX_CELLS) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "%ux%u is more than the %d cells that a map can have; make it smaller",
                        width, height, CFS_TED5_MAX_CELLS);
    }
    header->width = (uint16_t)width;
    header->height = (uint16_t)height;
    return true;
}

static GBytes *normalize_size(struct cfs_span text, GError **error)
{
    struct cfs_ted5_header header = {0};
    return cfs_ted5_parse_size(text, &header, error)
               ? cfs_size_file_text(header.width, header.height)
               : NULL;
}

static bool validate_size(const cfs_catalog *catalog, const struct cfs_asset *asset G_GNUC_UNUSED,
                          struct cfs_span text, GPtrArray *warnings, GError **error)
{
    const struct cfs_ted5_engine *engine = cfs_ted5_of(catalog)->engine;
    struct cfs_ted5_header size = {0};
    if (!cfs_ted5_parse_size(text, &size, error)) {
        return false;
    }
    if (engine->is_wolfenstein_family &&
        (size.width != WOLFENSTEIN_SIDE || size.height != WOLFENSTEIN_SIDE)) {
        g_ptr_array_add(warnings, g_strdup_printf("is %ux%u, but stock %s plays only 64x64 maps",
                                                  size.width, size.height, engine->name));
    }
    if (engine->max_width && size.width > engine->max_width) {
        g_ptr_array_add(warnings, g_strdup_printf("is %u wide, but stock %s takes at most %u",
                                                  size.width, engine->name, engine->max_width));
    }
    if (engine->max_height && size.height > engine->max_height) {
        g_ptr_array_add(warnings, g_strdup_printf("is %u high, but stock %s takes at most %u",
                                                  size.height, engine->name, engine->max_height));
    }
    return true;
}

static bool store_size(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span text,
                       GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    struct cfs_ted5_header header = header_of(edit, asset);
    g_auto(cfs_ted5_planes) planes = {0};
    size_t lost = 0;
    bool stored = cfs_ted5_parse_size(text, &header, error);
    for (size_t i = 0; stored && i < CFS_TED5_MAX_PLANES; i++) {
        const struct cfs_asset *plane = cfs_ted5_of(catalog)->planes[asset->slot][i];
        if (plane && !plane->content) {
            stored =
                cfs_fail(error, CFS_ERROR_INVALID, "%s is damaged; write that first", plane->path);
        } else if (plane) {
            size_t cropped = 0;
            planes.cells[i] = cfs_size_file_resize(plane, header.width, header.height, &cropped);
            lost += cfs_edit_will_set(edit, plane->path) ? 0 : cropped;
            stored = check_runs(cfs_span_of(planes.cells[i]), error);
        }
    }
    stored = stored && cfs_ted5_store_map(edit, asset->slot, header, &planes, error);
    if (lost > 0) {
        cfs_edit_warn(
            edit, "cropping lost %zu cells that were not 0; `cartfs undo` brings them back", lost);
    }
    return stored;
}

const struct cfs_kind cfs_ted5_size_kind = {
    .noun = "map size",
    .shape = {.type = CFS_SHAPE_TEXT},
    .length = CFS_LENGTH_FREE,
    .max_size = TEXT_LIMIT,
    .normalize = normalize_size,
    .validate = validate_size,
    .store = store_size,
};

static bool is_gapless(const struct cfs_ted5_map *map, const struct cfs_ted5_header *header)
{
    uint32_t next = cfs_extent_end(map->stored);
    for (size_t plane = 0; plane < CFS_TED5_MAX_PLANES; plane++) {
        if (header->planes[plane].length > 0 && header->planes[plane].offset != next) {
            return false;
        }
        next += header->planes[plane].length;
    }
    return true;
}

static bool store_header(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                         GError **error)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(cfs_edit_catalog(edit));
    struct cfs_ted5_header header = cfs_ted5_parse_header(&ted5->set.format, content);
    bool is_shared = !cfs_catalog_is_exclusive(cfs_edit_catalog(edit), asset);
    if (ted5->keeps_blocks && is_shared) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "other data shares this header's bytes; save a plane of the map first, "
                        "which gives it a header of its own");
    }
    if (ted5->keeps_blocks && !is_gapless(&ted5->set.maps[asset->slot], &header)) {
        cfs_edit_warn(edit,
                      "the planes no longer follow the header, so TED5's next save would lose "
                      "them; games do not mind");
    }
    return cfs_ted5_store_map(edit, asset->slot, header, &no_planes, error);
}

const struct cfs_kind cfs_ted5_header_kind = {
    .noun = "map header",
    .is_pointer = true,
    .store = store_header,
};

/* What a head's table of sizes must say of the header at `offset`. */
static uint32_t stored_header_size(const cfs_edit *edit, uint32_t offset)
{
    const struct cfs_ted5_set *set = &cfs_ted5_of(cfs_edit_catalog(edit))->set;
    const struct cfs_ted5_map *map = cfs_ted5_map_at(set, offset);
    if (map) {
        return map->stored.length;
    }
    size_t size = cfs_ted5_header_size(&set->format);
    size_t used = size;
    if (set->format.packing == CFS_TED5_HUFFMAN) {
        struct cfs_span packed = cfs_span_slice(cfs_edit_image(edit)->parts[0], offset, UINT8_MAX);
        g_autoptr(GBytes) header G_GNUC_UNUSED = cfs_huffman_expand(
            set->format.chain.options.huffman_dictionary, packed, size, &used, NULL);
    }
    return (uint32_t)used;
}

static bool store_slot(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                       GError **error G_GNUC_UNUSED)
{
    uint32_t value = cfs_span_le32(content, 0);
    cfs_ted5_set_slot(edit, asset->slot, value,
                      cfs_ted5_is_offset(value) ? stored_header_size(edit, value) : 0);
    return true;
}

const struct cfs_kind cfs_ted5_slot_kind = {
    .noun = "slot",
    .is_pointer = true,
    .store = store_slot,
};
