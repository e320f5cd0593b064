/* The XML of a .tmx file. */
#include <expat.h>

#include "cartfs/views/tiled/tmx.h"
#include "cartfs/views/view.h"

G_STATIC_ASSERT(CFS_VIEW_LIMIT <= INT_MAX); /* XML_Parse takes an int */

enum {
    DEPTH_LIMIT = 16
};

enum context {
    IN_FILE,
    IN_MAP,
    IN_LAYER,
    IN_OBJECT_LAYER,
    IN_OBJECT,
    IN_PROPERTIES,
    IN_PROPERTY,
    IN_DATA,
    IN_LEAF,
    IN_EDITOR_PART, /* editor settings or a tileset, whose children are all ignored */
};

struct reader {
    XML_Parser parser;
    cfs_tmx *tmx;
    GError *error;
    enum context contexts[DEPTH_LIMIT];
    size_t depth;
    GString *tag; /* the raw text of the current start tag; NULL without a DOCTYPE */

    struct cfs_tmx_layer *layer;   /* NULL outside a layer */
    struct cfs_tmx_object *object; /* NULL outside an object */
    size_t object_count;
    size_t listed; /* <tile> elements so far */
    char *encoding, *compression;
    char **value; /* of the latest property */
    GString *text;
};

#define refuse(reader, ...) cfs_fail(&(reader)->error, CFS_ERROR_INVALID, __VA_ARGS__)

static const char *attribute(const XML_Char **attributes, const char *name, const char *absent)
{
    for (; *attributes; attributes += 2) {
        if (g_str_equal(attributes[0], name)) {
            return attributes[1];
        }
    }
    return absent;
}

static size_t cell_count(const cfs_tmx *tmx)
{
    return (size_t)tmx->width * tmx->height;
}

static bool check_count(struct reader *reader, const GArray *list, guint limit, const char *things)
{
    return list->len < limit || cfs_fail(&reader->error, CFS_ERROR_TOO_BIG,
                                         "there are more than %u %s; remove some", limit, things);
}

static bool start_map(struct reader *reader, const XML_Char **attributes)
{
    if (!g_str_equal(attribute(attributes, "infinite", "0"), "0")) {
        return refuse(reader, "the map is infinite; turn Infinite off in Map Properties");
    }
    if (!g_str_equal(attribute(attributes, "orientation", "orthogonal"), "orthogonal")) {
        return refuse(reader, "the map is not orthogonal; set Orientation in Map Properties");
    }
    const struct {
        const char *name, *absent;
        uint32_t *value;
    } sizes[] = {
        {"width", "", &reader->tmx->width},
        {"height", "", &reader->tmx->height},
        {"tilewidth", "0", &reader->tmx->tile_width},
        {"tileheight", "0", &reader->tmx->tile_height},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (!cfs_tmx_number(sizes[i].name, attribute(attributes, sizes[i].name, sizes[i].absent),
                            UINT16_MAX, sizes[i].value, &reader->error)) {
            return false;
        }
    }
    return true;
}

/* The path may have been written on Windows. */
static char *file_stem(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    const char *dot = strrchr(name, '.');
    return dot ? g_strndup(name, (size_t)(dot - name)) : g_strdup(name);
}

static bool start_tileset(struct reader *reader, const XML_Char **attributes)
{
    uint32_t first_gid = 0;
    if (!check_count(reader, reader->tmx->tilesets, CFS_TMX_TILESET_LIMIT, "tilesets") ||
        !cfs_tmx_number("firstgid", attribute(attributes, "firstgid", ""), CFS_TMX_LAST_GID,
                        &first_gid, &reader->error)) {
        return false;
    }
    g_autofree char *stem = file_stem(attribute(attributes, "source", ""));
    cfs_tmx_add_tileset(reader->tmx, attribute(attributes, "name", stem), first_gid);
    return true;
}

static bool check_side(struct reader *reader, const XML_Char **attributes, const char *name,
                       uint32_t wanted)
{
    const char *text = attribute(attributes, name, NULL);
    uint32_t side = wanted;
    if (text && !cfs_tmx_number(name, text, UINT32_MAX, &side, &reader->error)) {
        return false;
    }
    return side == wanted ||
           refuse(reader, "its %s is %u, but the map's is %u; make them agree", name, side, wanted);
}

static bool check_no_offset(struct reader *reader, const XML_Char **attributes)
{
    static const char *const shifts[] = {"offsetx", "offsety", "x", "y"};
    for (size_t i = 0; i < G_N_ELEMENTS(shifts); i++) {
        if (g_ascii_strtod(attribute(attributes, shifts[i], "0"), NULL) != 0) {
            return refuse(reader, "the game cannot store its offset; set that to 0, and move "
                                  "its content with Map > Offset Map");
        }
    }
    return true;
}

static bool start_layer(struct reader *reader, const XML_Char **attributes)
{
    cfs_tmx *tmx = reader->tmx;
    if (!check_count(reader, tmx->layers, CFS_TMX_COUNT_LIMIT, "layers")) {
        return false;
    }
    reader->layer = cfs_tmx_add_layer(tmx, attribute(attributes, "name", ""));
    if ((uint64_t)tmx->layers->len * cell_count(tmx) > CFS_TMX_CELL_LIMIT) {
        return cfs_fail(&reader->error, CFS_ERROR_TOO_BIG,
                        "at %ux%u the layers have more than %d cells; make the map smaller",
                        tmx->width, tmx->height, CFS_TMX_CELL_LIMIT);
    }
    return check_no_offset(reader, attributes) &&
           check_side(reader, attributes, "width", tmx->width) &&
           check_side(reader, attributes, "height", tmx->height);
}

static bool start_object_layer(struct reader *reader, const XML_Char **attributes)
{
    if (!check_count(reader, reader->tmx->object_layers, CFS_TMX_COUNT_LIMIT, "object layers")) {
        return false;
    }
    reader->layer = cfs_tmx_add_object_layer(reader->tmx, attribute(attributes, "name", ""));
    return check_no_offset(reader, attributes);
}

/* Tiled 1.9 calls an object's type its class. */
static bool start_object(struct reader *reader, const XML_Char **attributes)
{
    if (++reader->object_count > CFS_TMX_OBJECT_LIMIT) {
        return cfs_fail(&reader->error, CFS_ERROR_TOO_BIG,
                        "there are more than %d objects; remove some", CFS_TMX_OBJECT_LIMIT);
    }
    struct cfs_tmx_object *object =
        cfs_tmx_add_object(reader->layer, attribute(attributes, "name", ""),
                           attribute(attributes, "type", attribute(attributes, "class", "")));
    reader->object = object;
    object->oddity = attribute(attributes, "template", NULL) ? "an object from a template"
                     : attribute(attributes, "gid", NULL)    ? "a tile as an object"
                                                             : NULL;
    const struct {
        const char *name;
        double *value;
    } reals[] = {
        {"x", &object->x},
        {"y", &object->y},
        {"width", &object->width},
        {"height", &object->height},
        {"rotation", &object->rotation},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reals); i++) {
        if (!cfs_tmx_real(reals[i].name, attribute(attributes, reals[i].name, "0"), reals[i].value,
                          &reader->error)) {
            return false;
        }
    }
    return cfs_tmx_number("an object's id", attribute(attributes, "id", "0"), UINT32_MAX,
                          &object->id, &reader->error);
}

static bool start_point(struct reader *reader, const XML_Char **attributes G_GNUC_UNUSED)
{
    reader->object->is_point = true;
    return true;
}

static bool start_polygon(struct reader *reader, const XML_Char **attributes)
{
    g_free(reader->object->points);
    reader->object->points = g_strdup(attribute(attributes, "points", ""));
    return true;
}

static bool start_other_shape(struct reader *reader, const XML_Char **attributes G_GNUC_UNUSED)
{
    reader->object->oddity = "an ellipse, an open line or a text";
    return true;
}

static bool start_property(struct reader *reader, const XML_Char **attributes)
{
    GArray *properties = reader->object  ? reader->object->properties
                         : reader->layer ? reader->layer->properties
                                         : reader->tmx->properties;
    if (!check_count(reader, properties, CFS_TMX_COUNT_LIMIT, "properties")) {
        return false;
    }
    cfs_tmx_add_property(properties, attribute(attributes, "name", ""),
                         attribute(attributes, "value", ""));
    reader->value = &g_array_index(properties, struct cfs_tmx_property, properties->len - 1).value;
    g_string_truncate(reader->text, 0);
    return true;
}

static bool start_data(struct reader *reader, const XML_Char **attributes)
{
    if (reader->layer->gids) {
        return refuse(reader, "it has two <data> elements; keep one");
    }
    reader->layer->gids = g_new0(uint32_t, cell_count(reader->tmx) + 1);
    reader->listed = 0;
    g_free(reader->encoding);
    g_free(reader->compression);
    reader->encoding = g_strdup(attribute(attributes, "encoding", ""));
    reader->compression = g_strdup(attribute(attributes, "compression", ""));
    g_string_truncate(reader->text, 0);
    return true;
}

static bool start_tile(struct reader *reader, const XML_Char **attributes)
{
    if (*reader->encoding) {
        return refuse(reader, "its data is encoded, but also has <tile> elements; keep one form");
    }
    size_t at =
        MIN(reader->listed, cell_count(reader->tmx)); /* extra tiles all go to a spare slot */
    reader->listed++;
    return cfs_tmx_number("gid", attribute(attributes, "gid", "0"), UINT32_MAX,
                          &reader->layer->gids[at], &reader->error);
}

static const struct element {
    enum context parent;
    enum context context;
    const char *name;
    bool (*start)(struct reader *reader, const XML_Char **attributes);
} elements[] = {
    {IN_FILE, IN_MAP, "map", start_map},
    {IN_MAP, IN_EDITOR_PART, "editorsettings", NULL},
    {IN_MAP, IN_EDITOR_PART, "tileset", start_tileset},
    {IN_MAP, IN_PROPERTIES, "properties", NULL},
    {IN_MAP, IN_LAYER, "layer", start_layer},
    {IN_LAYER, IN_PROPERTIES, "properties", NULL},
    {IN_LAYER, IN_DATA, "data", start_data},
    {IN_MAP, IN_OBJECT_LAYER, "objectgroup", start_object_layer},
    {IN_OBJECT_LAYER, IN_PROPERTIES, "properties", NULL},
    {IN_OBJECT_LAYER, IN_OBJECT, "object", start_object},
    {IN_OBJECT, IN_PROPERTIES, "properties", NULL},
    {IN_OBJECT, IN_LEAF, "point", start_point},
    {IN_OBJECT, IN_LEAF, "polygon", start_polygon},
    {IN_OBJECT, IN_EDITOR_PART, "ellipse", start_other_shape},
    {IN_OBJECT, IN_EDITOR_PART, "polyline", start_other_shape},
    {IN_OBJECT, IN_EDITOR_PART, "text", start_other_shape},
    {IN_PROPERTIES, IN_PROPERTY, "property", start_property},
    {IN_PROPERTY, IN_EDITOR_PART, "properties", NULL}, /* the members of a class */
    {IN_DATA, IN_LEAF, "tile", start_tile},
};

static bool refuse_element(struct reader *reader, const char *name, const XML_Char **attributes)
{
    static const char *const layers[][2] = {{"imagelayer", "image layer"}, {"group", "group"}};
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        if (g_str_equal(name, layers[i][0])) {
            g_autofree char *shown = cfs_tmx_shown(attribute(attributes, "name", ""));
            return refuse(reader,
                          "the game cannot store the %s \"%s\"; keep only tile and object layers",
                          layers[i][1], shown);
        }
    }
    g_autofree char *shown = cfs_tmx_shown(name);
    return refuse(reader, "a tile map has no <%s> here; save a map from Tiled", shown);
}

static bool enter(struct reader *reader, const char *name, const XML_Char **attributes)
{
    enum context parent = reader->contexts[reader->depth];
    if (reader->depth + 1 == DEPTH_LIMIT) {
        return refuse(reader, "elements nest more than %d deep; save a map from Tiled",
                      DEPTH_LIMIT - 1);
    }
    if (parent == IN_EDITOR_PART) {
        reader->contexts[++reader->depth] = parent;
        return true;
    }
    for (const struct element *element = elements; element < elements + G_N_ELEMENTS(elements);
         element++) {
        if (element->parent == parent && g_str_equal(element->name, name)) {
            reader->contexts[++reader->depth] = element->context;
            return !element->start || element->start(reader, attributes);
        }
    }
    return refuse_element(reader, name, attributes);
}

static bool leave(struct reader *reader)
{
    enum context context = reader->contexts[reader->depth--];
    if (context == IN_DATA) {
        size_t count = cell_count(reader->tmx);
        return *reader->encoding
                   ? cfs_tmx_decode(reader->text->str, reader->encoding, reader->compression,
                                    reader->layer->gids, count, &reader->error)
                   : cfs_tmx_check_count(reader->listed, count, &reader->error);
    }
    /* Tiled writes a value of several lines as the element's text. */
    if (context == IN_PROPERTY && !**reader->value) {
        g_free(*reader->value);
        *reader->value = g_strstrip(g_strdup(reader->text->str));
    }
    if (context == IN_LAYER && !reader->layer->gids) {
        return refuse(reader, "it has no <data>; save a map from Tiled");
    }
    if (context == IN_LAYER || context == IN_OBJECT_LAYER) {
        reader->layer = NULL;
    } else if (context == IN_OBJECT) {
        reader->object = NULL;
    }
    return true;
}

static bool take_text(struct reader *reader, const char *text, int length)
{
    enum context context = reader->contexts[reader->depth];
    if (context == IN_PROPERTY || (context == IN_DATA && *reader->encoding)) {
        g_string_append_len(reader->text, text, length);
        return true;
    }
    for (int i = 0; context != IN_EDITOR_PART && i < length; i++) {
        if (!g_ascii_isspace(text[i])) {
            return refuse(reader, "the game cannot store the text here; remove it");
        }
    }
    return true;
}

/* Adds the position to the error and stops the parser. Expat may still call a handler afterwards,
 * so each handler first tests for an error. */
static void stop(struct reader *reader)
{
    if (reader->layer) {
        g_prefix_error(&reader->error, "layer \"%s\": ", reader->layer->name);
    } else {
        g_prefix_error(&reader->error,
                       "line %lu: ", (unsigned long)XML_GetCurrentLineNumber(reader->parser));
    }
    XML_StopParser(reader->parser, XML_FALSE);
}

static void refuse_entities(struct reader *reader)
{
    if (!reader->error) {
        cfs_error_set(&reader->error, CFS_ERROR_INVALID,
                      "cartfs expands no entities; remove them and the DOCTYPE");
        stop(reader);
    }
}

static void XMLCALL on_markup(void *data, const XML_Char *text, int length)
{
    struct reader *reader = data;
    g_string_append_len(reader->tag, text, length);
}

/* If the file names a DTD, expat silently drops unknown entities from attributes. This looks for
 * them in the tag's raw text. */
static bool tag_has_unknown_entity(struct reader *reader)
{
    g_string_truncate(reader->tag, 0);
    XML_SetDefaultHandlerExpand(reader->parser, on_markup);
    XML_DefaultCurrent(reader->parser);
    XML_SetDefaultHandlerExpand(reader->parser, NULL);
    return strchr(reader->tag->str, '&') &&
           g_regex_match_simple("&(?!#|(amp|lt|gt|apos|quot);)", reader->tag->str, G_REGEX_RAW, 0);
}

static void XMLCALL on_start(void *data, const XML_Char *name, const XML_Char **attributes)
{
    struct reader *reader = data;
    if (reader->tag && tag_has_unknown_entity(reader)) {
        refuse_entities(reader);
    }
    if (!reader->error && !enter(reader, name, attributes)) {
        stop(reader);
    }
}

static void XMLCALL on_end(void *data, const XML_Char *name G_GNUC_UNUSED)
{
    struct reader *reader = data;
    if (!reader->error && !leave(reader)) {
        stop(reader);
    }
}

static void XMLCALL on_text(void *data, const XML_Char *text, int length)
{
    struct reader *reader = data;
    if (!reader->error && !take_text(reader, text, length)) {
        stop(reader);
    }
}

/* Old versions of Tiled name a DTD, which is harmless since it is never loaded. */
static void XMLCALL on_doctype(void *data, const XML_Char *name G_GNUC_UNUSED,
                               const XML_Char *system G_GNUC_UNUSED,
                               const XML_Char *public G_GNUC_UNUSED, int has_declarations)
{
    struct reader *reader = data;
    reader->tag = g_string_new(NULL);
    if (has_declarations) {
        refuse_entities(reader);
    }
}

static void XMLCALL on_skipped_entity(void *data, const XML_Char *name G_GNUC_UNUSED,
                                      int is_parameter G_GNUC_UNUSED)
{
    refuse_entities(data);
}

static void parse(struct reader *reader, struct cfs_span file)
{
    XML_Parser parser = reader->parser;
    XML_SetUserData(parser, reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetStartDoctypeDeclHandler(parser, on_doctype);
    XML_SetSkippedEntityHandler(parser, on_skipped_entity);
    if (XML_Parse(parser, (const char *)file.data, (int)file.size, XML_TRUE) != XML_STATUS_OK &&
        !reader->error) {
        cfs_error_set(&reader->error, CFS_ERROR_INVALID,
                      "line %lu, column %lu: %s; write the whole file, as XML",
                      (unsigned long)XML_GetCurrentLineNumber(parser),
                      (unsigned long)XML_GetCurrentColumnNumber(parser) + 1,
                      XML_ErrorString(XML_GetErrorCode(parser)));
    }
}

static void mark_used_tilesets(cfs_tmx *tmx)
{
    for (guint i = 0; i < tmx->layers->len; i++) {
        const uint32_t *gids = cfs_tmx_layer_at(tmx, i)->gids;
        for (size_t at = 0; at < cell_count(tmx); at++) {
            struct cfs_tmx_tileset *tileset = gids[at] ? cfs_tmx_tileset_of(tmx, gids[at]) : NULL;
            if (tileset) {
                tileset->is_used = true;
            }
        }
    }
}

cfs_tmx *cfs_tmx_read(struct cfs_span file, GError **error)
{
    if (file.size > CFS_VIEW_LIMIT) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "%zu bytes, but a map has at most %u; save its layers as CSV", file.size,
                      CFS_VIEW_LIMIT);
        return NULL;
    }
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser) {
        cfs_error_set(error, CFS_ERROR_FAILED, "there is no memory to read XML; free some");
        return NULL;
    }
    g_autoptr(cfs_tmx) tmx = cfs_tmx_new();
    g_autoptr(GString) text = g_string_new(NULL);
    struct reader reader = {.parser = parser, .tmx = tmx, .text = text};
    parse(&reader, file);
    XML_ParserFree(parser);
    if (reader.tag) {
        g_string_free(reader.tag, TRUE);
    }
    g_free(reader.encoding);
    g_free(reader.compression);
    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    mark_used_tilesets(tmx);
    return g_steal_pointer(&tmx);
}
