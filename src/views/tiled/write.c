/* Writes a scene as a .tmx file. Each element has a line of its own, as FEBuilder needs. */
#include "cartfs/base/text.h"
#include "cartfs/views/tiled/map_changes.h"
#include "cartfs/views/tiled/objects.h"
#include "cartfs/views/tiled/parts.h"
#include "cartfs/views/tiled/scene.h"

/* Each tileset reserves a gid for every 16-bit value, even those past the end of its sheet. Tiled
 * shows such a cell as a missing tile, but keeps its value when it saves. */
enum {
    GIDS_PER_TILESET = 0x10000
};

struct writer {
    GString *out;
    const struct cfs_scene *scene;
    uint32_t width, height;
    uint32_t *gids; /* of the layer being written */
    uint32_t layers_written;
};

char *cfs_tiled_sheet_path(const struct cfs_scene *scene, size_t layer)
{
    const char *name = scene->names_sheets ? scene->layers[layer].tileset.name
                       : layer > 0         ? scene->layers[layer].name
                                           : "";
    return g_strdup_printf("%.*stileset%s%s.png", (int)(basename(scene->stem) - scene->stem),
                           scene->stem, *name ? "-" : "", name);
}

static uint32_t first_gid(size_t layer)
{
    return 1 + (uint32_t)layer * GIDS_PER_TILESET;
}

static void write_map(const struct writer *writer, size_t layer_count, uint32_t next_object)
{
    const struct cfs_tileset *tileset = &writer->scene->layers[0].tileset;
    struct cfs_colour colours[CFS_COLOUR_COUNT];
    cfs_tileset_colours(tileset, colours);
    struct cfs_colour backdrop = colours[CFS_BACKDROP];
    g_string_append_printf(
        writer->out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<map version=\"1.0\" orientation=\"orthogonal\" renderorder=\"right-down\" width=\"%u\" "
        "height=\"%u\" tilewidth=\"%u\" tileheight=\"%u\" infinite=\"0\" "
        "backgroundcolor=\"#%02x%02x%02x\" nextlayerid=\"%zu\" nextobjectid=\"%u\">\n",
        writer->width, writer->height, tileset->tile_width, tileset->tile_height, backdrop.red,
        backdrop.green, backdrop.blue, layer_count + 1, next_object);
}

/* Does nothing if `value` is NULL. */
static void append_property(GString *lines, const char *name, const char *value)
{
    g_autofree char *escaped = value ? g_markup_escape_text(value, -1) : NULL;
    if (escaped) {
        g_string_append_printf(lines, "  <property name=\"%s\" value=\"%s\"/>\n", name, escaped);
    }
}

static void write_map_properties(const struct writer *writer)
{
    const struct cfs_scene *scene = writer->scene;
    g_autofree char *title = scene->title ? cfs_text_show_line(scene->title->content) : NULL;
    g_autofree char *parts = scene->list_parts ? cfs_tiled_parts_property(scene) : NULL;
    g_autoptr(GString) lines = g_string_new(NULL);
    append_property(lines, CFS_TILED_TITLE, title);
    append_property(lines, CFS_TILED_PARTS, parts);
    if (lines->len > 0) {
        g_string_append_printf(writer->out, " <properties>\n%s </properties>\n", lines->str);
    }
}

/* A name is the tile's type, which Tiled shows among its properties. */
static void write_tile_names(GString *out, const struct cfs_tileset *tileset)
{
    for (uint32_t tile = 0; tileset->tile_name && tile < tileset->count; tile++) {
        g_autofree char *name = tileset->tile_name(tileset, tile);
        if (name) {
            g_autofree char *line = cfs_text_one_line(name);
            g_autofree char *escaped = g_markup_escape_text(line, -1);
            g_string_append_printf(out, "  <tile id=\"%u\" type=\"%s\"/>\n", tile, escaped);
        }
    }
}

static void write_tileset(const struct writer *writer, size_t layer)
{
    const struct cfs_tileset *tileset = &writer->scene->layers[layer].tileset;
    g_autofree char *path = cfs_tiled_sheet_path(writer->scene, layer);
    g_autofree char *image = g_path_get_basename(path);
    g_autofree char *element = g_markup_printf_escaped(
        " <tileset firstgid=\"%u\" name=\"%s\" tilewidth=\"%u\" tileheight=\"%u\" "
        "tilecount=\"%u\" columns=\"%u\">\n"
        "  <image source=\"%s\" width=\"%u\" height=\"%u\"/>\n",
        first_gid(layer), tileset->name, tileset->tile_width, tileset->tile_height, tileset->count,
        tileset->columns, image, tileset->columns * tileset->tile_width,
        (tileset->count + tileset->columns - 1) / tileset->columns * tileset->tile_height);
    g_string_append(writer->out, element);
    write_tile_names(writer->out, tileset);
    g_string_append(writer->out, " </tileset>\n");
}

static void open_layer(struct writer *writer, const char *name, bool visible)
{
    g_autofree char *element =
        g_markup_printf_escaped(" <layer id=\"%u\" name=\"%s\" width=\"%u\" height=\"%u\"",
                                ++writer->layers_written, name, writer->width, writer->height);
    g_string_append_printf(writer->out, "%s%s>\n", element, visible ? "" : " visible=\"0\"");
}

static void close_layer(const struct writer *writer)
{
    g_string_append(writer->out, "  <data encoding=\"csv\">\n");
    uint32_t count = writer->width * writer->height;
    for (uint32_t i = 0; i < count; i++) {
        char text[16];
        g_snprintf(text, sizeof text, "%u%s%s", writer->gids[i], i + 1 < count ? "," : "",
                   (i + 1) % writer->width == 0 ? "\n" : "");
        g_string_append(writer->out, text);
    }
    g_string_append(writer->out, "</data>\n </layer>\n");
}

static bool write_layer(struct writer *writer, size_t index, GError **error)
{
    const struct cfs_layer *layer = &writer->scene->layers[index];
    g_autofree uint32_t *tiles = cfs_scene_tiles(writer->scene, index);
    for (uint32_t i = 0; i < writer->width * writer->height; i++) {
        uint32_t x = i % writer->width;
        uint32_t y = i / writer->width;
        uint32_t tile = tiles[i];
        if (tile != CFS_NO_TILE && tile >= CFS_TMX_LAST_GID) {
            return cfs_fail(error, CFS_ERROR_TOO_BIG,
                            "the cell at %u,%u is 0x%x, too large for Tiled; use the text view", x,
                            y, tile);
        }
        writer->gids[i] = tile == CFS_NO_TILE ? 0 : first_gid(index) + tile;
    }
    open_layer(writer, layer->name, true);
    if (writer->scene->main_properties) {
        g_string_append(writer->out, "  <properties>\n"
                                     "   <property name=\"" CFS_TILED_MAIN "\" value=\"\"/>\n"
                                     "  </properties>\n");
    }
    close_layer(writer);
    return true;
}

/* The layer is hidden, so that Tiled shows the map as it is when the level begins. */
static void write_map_change(struct writer *writer, const GArray *row)
{
    for (uint32_t i = 0; i < writer->width * writer->height; i++) {
        uint32_t cell = 0;
        writer->gids[i] = cfs_map_change_cell(row, i % writer->width, i / writer->width, &cell)
                              ? first_gid(0) + cfs_layer_tile(&writer->scene->layers[0], cell)
                              : 0;
    }
    g_autofree char *name = g_strdup_printf("Change %u", cfs_row_value(row, CFS_MAP_CHANGE_ID));
    open_layer(writer, name, false);
    g_string_append(writer->out, "  <properties>\n");
    for (size_t field = 0; field < CFS_MAP_CHANGE_FIELDS; field++) {
        g_string_append_printf(writer->out, "   <property name=\"%s\" value=\"%u\"/>\n",
                               cfs_map_change_properties[field], cfs_row_value(row, field));
    }
    g_string_append(writer->out, "  </properties>\n");
    close_layer(writer);
}

/* The <map> tag needs the number of objects, so their layers are written first, and apart. Each
 * object's id is below `*next_object`. */
static char *object_layers_of(const struct cfs_scene *scene, size_t tile_layer_count,
                              uint32_t *next_object)
{
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < scene->object_layer_count; i++) {
        cfs_tiled_write_objects(out, &scene->objects[i], (uint32_t)(tile_layer_count + i + 1),
                                next_object);
    }
    return g_string_free(out, FALSE);
}

GBytes *cfs_tiled_write(const struct cfs_scene *scene, GError **error)
{
    if (!cfs_scene_check(scene, error)) {
        return NULL;
    }
    const struct cfs_asset *list = scene->map_changes;
    g_autoptr(cfs_rows) map_changes =
        list ? cfs_rows_split(list, cfs_asset_content(list)) : cfs_rows_new();
    uint32_t width = 0, height = 0;
    cfs_scene_measure(scene, &width, &height);
    size_t layer_count = scene->layer_count + map_changes->len;
    if ((uint64_t)width * height > CFS_TMX_CELL_LIMIT / layer_count) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "at %ux%u the layers have more than %d cells; use the text view", width,
                      height, CFS_TMX_CELL_LIMIT);
        return NULL;
    }
    uint32_t next_object = 1;
    g_autofree char *object_layers = object_layers_of(scene, layer_count, &next_object);
    if (next_object > CFS_TMX_OBJECT_LIMIT + 1) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "the map has more than %d objects; use the text view", CFS_TMX_OBJECT_LIMIT);
        return NULL;
    }
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree uint32_t *gids = g_new(uint32_t, width * height);
    struct writer writer = {out, scene, width, height, gids, 0};
    write_map(&writer, layer_count + scene->object_layer_count, next_object);
    write_map_properties(&writer);
    for (size_t i = 0; i < scene->layer_count; i++) {
        write_tileset(&writer, i);
    }
    for (size_t i = 0; i < scene->layer_count; i++) {
        if (!write_layer(&writer, i, error)) {
            return NULL;
        }
    }
    for (guint i = 0; i < map_changes->len; i++) {
        write_map_change(&writer, cfs_rows_at(map_changes, i));
    }
    g_string_append_printf(out, "%s</map>\n", object_layers);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
