#include "cartfs/views/tiled/review.h"

#include "cartfs/base/text.h"

static bool is_among(const char *name, const char *const *names)
{
    while (*names && g_ascii_strcasecmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

bool cfs_tiled_review_properties(const cfs_tmx *tmx, const struct cfs_tmx_layer *layer,
                                 const char *const *known, cfs_changes *changes, GError **error)
{
    const GArray *properties = layer ? layer->properties : tmx->properties;
    g_autofree char *where = layer ? g_strdup_printf("layer \"%s\": ", layer->name) : g_strdup("");
    for (guint i = 0; i < properties->len; i++) {
        const struct cfs_tmx_property *property =
            &g_array_index(properties, struct cfs_tmx_property, i);
        if (!is_among(property->name, known)) {
            cfs_changes_warn(changes, "%sthe property \"%s\" is not kept; the game cannot store it",
                             where, property->name);
        } else if (cfs_tmx_property(properties, property->name) != property->value) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "%sthe property \"%s\" is there twice; keep one", where,
                            property->name);
        }
    }
    return true;
}

static void warn_of_empty_cells(const cfs_tmx *tmx, const struct cfs_tmx_layer *layer,
                                cfs_changes *changes)
{
    uint32_t count = 0;
    uint32_t first = 0;
    for (uint32_t i = tmx->width * tmx->height; i-- > 0;) {
        count += layer->gids[i] == 0;
        first = layer->gids[i] == 0 ? i : first;
    }
    if (count > 0) {
        cfs_changes_warn(changes,
                         "layer \"%s\": empty cells are saved as tile 0; there are %u, from %u,%u",
                         layer->name, count, first % tmx->width, first / tmx->width);
    }
}

/* A property's value may be a symbol of the user's build, which says nothing here. */
static void warn_of_other_art(const struct cfs_scene *scene, const struct cfs_tmx_layer *layer,
                              const char *tileset, cfs_changes *changes)
{
    const char *own_tileset = scene->layers[0].tileset.name;
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) present = g_string_new(NULL);
    g_autofree char *lower = g_ascii_strdown(tileset, -1);
    g_autofree char *own_lower = g_ascii_strdown(own_tileset, -1);
    /* People put words around the digits, as in "FE8 - Village - 0e000f10". */
    if (*tileset && !strstr(lower, own_lower)) {
        g_string_printf(wanted, " \"%s\"", tileset);
    }
    for (size_t i = 0; i < CFS_ART_PROPERTY_LIMIT && scene->art_properties[i].name; i++) {
        const struct cfs_art_property *own = &scene->art_properties[i];
        const char *text = cfs_tmx_property(layer->properties, own->name);
        uint32_t value = 0;
        if (text && cfs_text_to_number(text, &value) && value != own->value) {
            g_string_append_printf(wanted, " %s=0x%02x", own->name, value);
            g_string_append_printf(present, " %s=0x%02x", own->name, own->value);
        }
    }
    if (wanted->len > 0) {
        cfs_changes_warn(changes,
                         "the map was drawn for the tileset%s, but %s has \"%s\"%s; see that it "
                         "looks right",
                         wanted->str, scene->stem, own_tileset, present->str);
    }
}

void cfs_tiled_review_main(const struct cfs_scene *scene, const cfs_tmx *tmx,
                           const struct cfs_tmx_layer *main_layer, cfs_changes *changes)
{
    warn_of_empty_cells(tmx, main_layer, changes);
    const char *used = "";
    for (guint i = 0; i < tmx->tilesets->len; i++) {
        const struct cfs_tmx_tileset *tileset =
            &g_array_index(tmx->tilesets, struct cfs_tmx_tileset, i);
        if (tileset->is_used) {
            used = tileset->name;
        } else {
            cfs_changes_warn(changes, "no cell uses the tileset \"%s\" (from gid %u)",
                             tileset->name, tileset->first_gid);
        }
    }
    if (scene->art_properties[0].name) {
        warn_of_other_art(scene, main_layer, used, changes);
    }
}
