#include "cartfs/views/tiled/tmx.h"

#include "cartfs/base/text.h"

enum {
    SHOWN_LIMIT = 64 /* bytes of a name or a value that a message may quote */
};

/* Past any place that a game can store, and far below where 64-bit arithmetic would overflow. */
#define REAL_LIMIT 1e15

char *cfs_tmx_shown(const char *text)
{
    g_autofree char *start = g_strndup(text, SHOWN_LIMIT);
    return cfs_text_one_line(start);
}

static GArray *new_array(size_t element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(FALSE, FALSE, (guint)element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static void clear_property(gpointer data)
{
    struct cfs_tmx_property *property = data;
    g_free(property->name);
    g_free(property->value);
}

static void clear_tileset(gpointer tileset)
{
    g_free(((struct cfs_tmx_tileset *)tileset)->name);
}

static void clear_object(gpointer data)
{
    struct cfs_tmx_object *object = data;
    g_free(object->name);
    g_free(object->class_name);
    g_array_unref(object->properties);
    g_free(object->points);
}

static void clear_layer(gpointer data)
{
    struct cfs_tmx_layer *layer = data;
    g_free(layer->name);
    g_array_unref(layer->properties);
    g_free(layer->gids);
    g_clear_pointer(&layer->objects, g_array_unref);
}

cfs_tmx *cfs_tmx_new(void)
{
    cfs_tmx *tmx = g_new0(cfs_tmx, 1);
    tmx->properties = new_array(sizeof(struct cfs_tmx_property), clear_property);
    tmx->tilesets = new_array(sizeof(struct cfs_tmx_tileset), clear_tileset);
    tmx->layers = new_array(sizeof(struct cfs_tmx_layer), clear_layer);
    tmx->object_layers = new_array(sizeof(struct cfs_tmx_layer), clear_layer);
    return tmx;
}

void cfs_tmx_free(cfs_tmx *tmx)
{
    g_array_unref(tmx->properties);
    g_array_unref(tmx->tilesets);
    g_array_unref(tmx->layers);
    g_array_unref(tmx->object_layers);
    g_free(tmx);
}

static struct cfs_tmx_layer *add_layer(GArray *layers, const char *name)
{
    struct cfs_tmx_layer layer = {
        .name = cfs_tmx_shown(name),
        .properties = new_array(sizeof(struct cfs_tmx_property), clear_property),
    };
    g_array_append_val(layers, layer);
    return &g_array_index(layers, struct cfs_tmx_layer, layers->len - 1);
}

struct cfs_tmx_layer *cfs_tmx_add_layer(cfs_tmx *tmx, const char *name)
{
    return add_layer(tmx->layers, name);
}

struct cfs_tmx_layer *cfs_tmx_add_object_layer(cfs_tmx *tmx, const char *name)
{
    struct cfs_tmx_layer *layer = add_layer(tmx->object_layers, name);
    layer->objects = new_array(sizeof(struct cfs_tmx_object), clear_object);
    return layer;
}

struct cfs_tmx_object *cfs_tmx_add_object(struct cfs_tmx_layer *layer, const char *name,
                                          const char *class_name)
{
    struct cfs_tmx_object object = {
        .name = cfs_tmx_shown(name),
        .class_name = cfs_tmx_shown(class_name),
        .properties = new_array(sizeof(struct cfs_tmx_property), clear_property),
    };
    g_array_append_val(layer->objects, object);
    return &g_array_index(layer->objects, struct cfs_tmx_object, layer->objects->len - 1);
}

void cfs_tmx_add_tileset(cfs_tmx *tmx, const char *name, uint32_t first_gid)
{
    struct cfs_tmx_tileset tileset = {cfs_tmx_shown(name), first_gid, false};
    g_array_append_val(tmx->tilesets, tileset);
}

struct cfs_tmx_tileset *cfs_tmx_tileset_of(const cfs_tmx *tmx, uint32_t gid)
{
    struct cfs_tmx_tileset *owner = NULL;
    for (guint i = 0; i < tmx->tilesets->len; i++) {
        struct cfs_tmx_tileset *tileset = &g_array_index(tmx->tilesets, struct cfs_tmx_tileset, i);
        if (tileset->first_gid <= gid && (!owner || tileset->first_gid > owner->first_gid)) {
            owner = tileset;
        }
    }
    return owner;
}

void cfs_tmx_add_property(GArray *properties, const char *name, const char *value)
{
    struct cfs_tmx_property property = {cfs_tmx_shown(name), g_strdup(value)};
    g_array_append_val(properties, property);
}

const char *cfs_tmx_property(const GArray *properties, const char *name)
{
    for (guint i = 0; i < properties->len; i++) {
        const struct cfs_tmx_property *property =
            &g_array_index(properties, struct cfs_tmx_property, i);
        if (g_ascii_strcasecmp(property->name, name) == 0) {
            return property->value;
        }
    }
    return NULL;
}

bool cfs_tmx_number(const char *name, const char *text, uint32_t most, uint32_t *value,
                    GError **error)
{
    g_autofree char *digits = g_strstrip(g_strdup(text));
    bool hex = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(hex ? digits + 2 : digits, hex ? 16 : 10, 0, most, &number,
                                    NULL)) {
        g_autofree char *quoted = cfs_tmx_shown(text);
        return cfs_fail(error, CFS_ERROR_INVALID, "%s is \"%s\"; give a number from 0 to %u", name,
                        quoted, most);
    }
    *value = (uint32_t)number;
    return true;
}

bool cfs_tmx_real(const char *name, const char *text, double *value, GError **error)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    if (end != text && !*end && *value >= -REAL_LIMIT && *value <= REAL_LIMIT) {
        return true;
    }
    g_autofree char *quoted = cfs_tmx_shown(text);
    return cfs_fail(error, CFS_ERROR_INVALID, "%s is \"%s\"; give a number such as 16 or -2.5",
                    name, quoted);
}
