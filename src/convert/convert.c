#include "cartfs/convert/convert.h"

#include "cartfs/convert/csv.h"
#include "cartfs/draw/png.h"
#include "cartfs/views/scenes.h"
#include "cartfs/views/view.h"

enum {
    CONVERTER_LIMIT = 12, /* for one asset */
    SNIFFED = 256,        /* bytes at the start of a file that tell its format */
};

/* A format with no `convert` of its own is read by a view. */
struct converter {
    const struct cfs_exchange *format; /* NULL if there is no such converter */
    const struct cfs_view *view;
    const char *view_extension;
};

static bool starts_with_text(struct cfs_span file, const char *text)
{
    return file.size > 0 &&
           g_strstr_len((const char *)file.data, (gssize)MIN(file.size, SNIFFED), text);
}

static bool resembles_tmx(struct cfs_span file)
{
    return starts_with_text(file, "<map ");
}

static bool resembles_gpl(struct cfs_span file)
{
    return starts_with_text(file, "GIMP Palette");
}

static const struct cfs_exchange tmx = {.extension = ".tmx", .resembles = resembles_tmx};
static const struct cfs_exchange gpl = {.extension = ".gpl", .resembles = resembles_gpl};
static const struct cfs_exchange tiles_png = {.extension = ".tiles.png"};
static const struct cfs_exchange png = {.extension = ".png", .resembles = cfs_png_has_signature};

static const struct cfs_paintable *find_paintable(const cfs_scenes *scenes,
                                                  const struct cfs_asset *asset)
{
    for (guint i = 0; i < scenes->paintables->len; i++) {
        const struct cfs_paintable *paintable =
            &g_array_index(scenes->paintables, struct cfs_paintable, i);
        if (paintable->asset == asset) {
            return paintable;
        }
    }
    return NULL;
}

/* The table: an asset's converters, of which the first that fits a name is used. */
static size_t list_converters(const cfs_snapshot *snapshot, const struct cfs_asset *asset,
                              struct converter table[CONVERTER_LIMIT])
{
    bool is_grid = asset->kind->shape.type == CFS_SHAPE_GRID;
    g_autoptr(cfs_scenes) scenes = is_grid ? NULL : cfs_view_scenes(snapshot, NULL);
    const struct cfs_paintable *paintable = scenes ? find_paintable(scenes, asset) : NULL;
    bool is_tiles = paintable && !paintable->is_palette;
    size_t count = 0;
    if (is_tiles) {
        table[count++] = (struct converter){&tiles_png, &cfs_view_art, tiles_png.extension};
    }
    for (const struct cfs_exchange *own = asset->kind->exchanges; own && own->extension; own++) {
        g_assert(count < CONVERTER_LIMIT - 2);
        table[count++] = (struct converter){.format = own};
    }
    if (is_grid) {
        table[count++] = (struct converter){&tmx, &cfs_view_tiled, tmx.extension};
        table[count++] = (struct converter){.format = &cfs_exchange_csv};
    } else if (paintable) {
        table[count++] = is_tiles ? (struct converter){&png, &cfs_view_art, tiles_png.extension}
                                  : (struct converter){&gpl, &cfs_view_art, gpl.extension};
    }
    return count;
}

static bool has_extension(const char *name, const struct cfs_exchange *format)
{
    size_t length = strlen(format->extension);
    return strlen(name) >= length &&
           g_ascii_strcasecmp(name + strlen(name) - length, format->extension) == 0;
}

static bool is_among(const char *name, const struct cfs_exchange *formats)
{
    while (formats && formats->extension && !has_extension(name, formats)) {
        formats++;
    }
    return formats && formats->extension;
}

bool cfs_convert_knows(const cfs_snapshot *snapshot, const char *name)
{
    bool is_known = has_extension(name, &tmx) || has_extension(name, &cfs_exchange_csv) ||
                    has_extension(name, &png) || has_extension(name, &gpl);
    for (guint i = 0; !is_known && i < snapshot->catalog->assets->len; i++) {
        is_known = is_among(name, cfs_catalog_at(snapshot->catalog, i)->kind->exchanges);
    }
    return is_known;
}

static struct converter find_converter(const cfs_snapshot *snapshot, const struct cfs_asset *asset,
                                       const char *name)
{
    struct converter table[CONVERTER_LIMIT];
    size_t count = list_converters(snapshot, asset, table);
    for (size_t i = 0; i < count; i++) {
        if (has_extension(name, table[i].format)) {
            return table[i];
        }
    }
    return (struct converter){0};
}

/* A folder stands for the first of its grids that takes the file, if all of those are in one slot.
 * A CSV holds only one grid, so for that there must be no other. */
static const struct cfs_asset *find_in_folder(const cfs_snapshot *snapshot, const char *folder,
                                              const char *name)
{
    const struct cfs_asset *found = NULL;
    for (guint i = 0; *folder && i < snapshot->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        if (asset->kind->shape.type != CFS_SHAPE_GRID || !cfs_level_holds(folder, asset->path) ||
            !find_converter(snapshot, asset, name).format) {
            continue;
        }
        if (found && (found->slot != asset->slot || found->kind != asset->kind ||
                      has_extension(name, &cfs_exchange_csv))) {
            return NULL;
        }
        found = found ? found : asset;
    }
    return found;
}

/* NULL unless a file of this name is converted for it. */
static const struct cfs_asset *find_asset(const cfs_snapshot *snapshot, const char *path,
                                          const char *name)
{
    if (!cfs_convert_knows(snapshot, name)) {
        return NULL;
    }
    const struct cfs_asset *asset = cfs_art_find(snapshot->catalog, "%s", path);
    if (!asset) {
        return find_in_folder(snapshot, path, name);
    }
    return find_converter(snapshot, asset, name).format ? asset : NULL;
}

bool cfs_convert_takes(const cfs_snapshot *snapshot, const char *path, const char *name)
{
    return find_asset(snapshot, path, name) != NULL;
}

static bool shows(const struct cfs_scene *scene, const struct cfs_asset *grid)
{
    for (size_t i = 0; !scene->list_parts && i < scene->layer_count; i++) {
        if (scene->layers[i].grid == grid) {
            return true;
        }
    }
    return false;
}

/* Several chapters may show one map. The one in the folder that the user named is meant. If there
 * is none, any will do as long as they have the same map changes. `other` gets a second one. */
static const struct cfs_scene *find_scene(const cfs_scenes *scenes,
                                          const struct cfs_conversion *conversion,
                                          const struct cfs_scene **other)
{
    const struct cfs_scene *found = NULL;
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        if (!shows(scene, conversion->asset)) {
            continue;
        }
        g_autofree char *folder = g_path_get_dirname(scene->stem);
        if (g_str_equal(folder, conversion->folder)) {
            *other = NULL;
            return scene;
        }
        if (found && (!*other || (*other)->map_changes == found->map_changes)) {
            *other = scene;
        }
        found = found ? found : scene;
    }
    return found;
}

static bool convert_tmx(const cfs_snapshot *snapshot, const struct cfs_conversion *conversion,
                        cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(snapshot, NULL);
    const struct cfs_scene *other = NULL;
    const struct cfs_scene *scene = find_scene(scenes, conversion, &other);
    if (!scene) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "%s has no Tiled map of its own; use a CSV",
                        conversion->asset->path);
    }
    guint first = changes->len;
    g_autofree char *path = g_strconcat(scene->stem, tmx.extension, NULL);
    if (!cfs_view_tiled.parse(snapshot, path, conversion->file, changes, error)) {
        return false;
    }
    bool is_ambiguous = other && other->map_changes != scene->map_changes;
    for (guint i = first; other && i < changes->len; i++) {
        is_ambiguous |= cfs_changes_at(changes, i)->type == CFS_CHANGE_ADD;
    }
    return !is_ambiguous ||
           cfs_fail(
               error, CFS_ERROR_INVALID,
               "%s.bin and %s.bin are both %s, each with map changes of its own; name one of them",
               scene->stem, other->stem, conversion->asset->path);
}

static bool check_options(struct cfs_convert_options options, const struct cfs_exchange *format,
                          GError **error)
{
    if (options.width > 0 && !format->takes_width) {
        return cfs_fail(
            error, CFS_ERROR_INVALID,
            "--width is only for a map file that states no size, such as a .mar; leave it out");
    }
    return !options.with_palette || format->takes_palette ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "--with-palette is only for a Fire Emblem tileset's .png; leave it out");
}

bool cfs_convert_check_unused(struct cfs_convert_options options, GError **error)
{
    return check_options(options, &(struct cfs_exchange){0}, error);
}

bool cfs_convert(const cfs_snapshot *snapshot, const char *path, struct cfs_foreign_file file,
                 cfs_changes *changes, GError **error)
{
    const struct cfs_asset *asset = find_asset(snapshot, path, file.name);
    g_assert(asset);
    struct converter converter = find_converter(snapshot, asset, file.name);
    g_assert(converter.format);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(file.name);
    const struct cfs_conversion conversion = {snapshot->catalog, asset,       folder, name,
                                              file.content,      file.options};
    if (!check_options(file.options, converter.format, error)) {
        return false;
    }
    if (!converter.view) {
        return converter.format->convert(&conversion, changes, error);
    }
    if (converter.format == &tmx) {
        return convert_tmx(snapshot, &conversion, changes, error);
    }
    int stem =
        (int)(strlen(asset->path) - (g_str_has_suffix(asset->path, ".bin") ? strlen(".bin") : 0));
    g_autofree char *in_view =
        g_strdup_printf("%.*s%s", stem, asset->path, converter.view_extension);
    return converter.view->parse(snapshot, in_view, file.content, changes, error);
}

/* For a free slot: another level of its kind; NULL if there is none. */
static const struct cfs_asset *find_sibling(const cfs_snapshot *snapshot, const char *path)
{
    const struct cfs_levels *levels = snapshot->game->levels;
    if (!levels || levels->slot(snapshot->catalog, path) != CFS_SLOT_FILE) {
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    for (guint i = 0; i < snapshot->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        if (cfs_level_holds(folder, asset->path) &&
            levels->slot(snapshot->catalog, asset->path) == CFS_SLOT_FILE) {
            return asset;
        }
    }
    return NULL;
}

char *cfs_convert_explain(const cfs_snapshot *snapshot, const char *path, struct cfs_span content,
                          const GError *error)
{
    if (error->code != CFS_ERROR_INVALID && error->code != CFS_ERROR_TOO_BIG) {
        return g_strdup(error->message);
    }
    const struct cfs_asset *asset = cfs_art_find(snapshot->catalog, "%s", path);
    const char *command = asset ? "put" : "add";
    asset = asset ? asset : find_sibling(snapshot, path);
    struct converter table[CONVERTER_LIMIT];
    size_t count = asset ? list_converters(snapshot, asset, table) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct cfs_exchange *format = table[i].format;
        if (format->resembles && format->resembles(content)) {
            return g_strdup_printf(
                "%s; it looks like a %s file, which `cartfs %s IMAGE %s FILE%s` converts",
                error->message, format->extension, command, path, format->extension);
        }
    }
    return g_strdup(error->message);
}
