#include "support/pictures.h"

#include <fcntl.h>
#include <png.h>
#include <unistd.h>

#include "cartfs/draw/png.h"
#include "cartfs/project/save.h"
#include "cartfs/tree/listing.h"
#include "cartfs/views/scenes.h"

static const char *keep_string(GString *text)
{
    size_t size = text->len + 1;
    return (const char *)test_keep(g_bytes_new_take(g_string_free(text, FALSE), size)).data;
}

static struct cfs_span span_of_text(const char *text)
{
    return (struct cfs_span){(const uint8_t *)text, strlen(text)};
}

struct bitmap bitmap_decode(struct cfs_span file)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert_msg(png_image_begin_read_from_memory(&image, file.data, file.size), "%s",
                  image.message);
    image.format = PNG_FORMAT_RGBA;
    size_t size = PNG_IMAGE_SIZE(image);
    uint8_t *rgba = g_malloc(size);
    ck_assert_msg(png_image_finish_read(&image, NULL, rgba, 0, NULL), "%s", image.message);
    return (struct bitmap){image.width, image.height, test_keep(g_bytes_new_take(rgba, size))};
}

struct cfs_span picture_read(cfs_project *project, const char *path)
{
    g_autoptr(GError) error = NULL;
    GBytes *content = picture_try_read(project, path, &error);
    assert_no_error(error);
    return test_keep(content);
}

struct bitmap bitmap_of(cfs_project *project, const char *path)
{
    return bitmap_decode(picture_read(project, path));
}

struct bitmap bitmap_unmarked(cfs_project *project, const char *path)
{
    path += strlen(PNG_VIEW);
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(cfs_project_snapshot(project), path);
    ck_assert_ptr_nonnull(cfs_scenes_find(scenes, path, ".png"));
    struct cfs_scene scene = *cfs_scenes_find(scenes, path, ".png");
    scene.object_layer_count = 0;
    g_autoptr(cfs_picture) picture = cfs_scene_draw(&scene, NULL);
    ck_assert_ptr_nonnull(picture);
    return bitmap_decode(test_keep(cfs_png_encode(picture, NULL)));
}

uint32_t bitmap_snes_colour(uint32_t word)
{
    uint32_t pixel = 0;
    for (int channel = 0; channel < 3; channel++, word /= 32) {
        pixel = pixel << 8 | word % 32 * 33 / 4;
    }
    return pixel << 8 | 0xFF;
}

const char *bitmap_difference(struct bitmap a, struct bitmap b)
{
    ck_assert(a.width == b.width && a.height == b.height);
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    for (uint32_t y = 0; y < a.height; y++) {
        for (uint32_t x = 0; x < a.width; x++) {
            if (bitmap_at(a, x, y) != bitmap_at(b, x, y)) {
                left = MIN(left, x);
                top = MIN(top, y);
                right = MAX(right, x + 1);
                bottom = y + 1;
            }
        }
    }
    GString *text = g_string_new("same");
    if (right > 0) {
        g_string_printf(text, "%ux%u at %u,%u", right - left, bottom - top, left, top);
    }
    return keep_string(text);
}

void bitmap_assert(struct bitmap bitmap, uint32_t width, uint32_t height,
                   const struct painter *wanted)
{
    ck_assert_uint_eq(bitmap.width, width);
    ck_assert_uint_eq(bitmap.height, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            uint32_t pixel = wanted->pixel(wanted, x, y);
            if (bitmap_at(bitmap, x, y) != pixel) {
                ck_abort_msg("%u,%u is %08x, not %08x", x, y, bitmap_at(bitmap, x, y), pixel);
            }
        }
    }
}

cfs_project *picture_sample(const char *name)
{
    return fixture_open(fixture_sample(name));
}

void picture_replace_art(cfs_project *project, const struct cfs_art *art)
{
    static struct cfs_game game;
    cfs_snapshot *snapshot = cfs_project_snapshot(project);
    game = *snapshot->game;
    game.art = art;
    snapshot->game = &game;
}

/* Splits a path views/NAME/REST. Calling the view directly is much faster than going through a
 * listing for each file. */
static const struct cfs_view *view_of(const char *path, const char **rest)
{
    path += strlen(CFS_VIEWS_FOLDER "/");
    const struct cfs_view *const *view = cfs_views;
    while (!g_str_has_prefix(path, (*view)->name)) {
        view++;
    }
    *rest = path + strlen((*view)->name) + 1;
    return *view;
}

GPtrArray *picture_list(cfs_project *project, const char *view, const char *ending)
{
    const char *rest = NULL;
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct cfs_view_file));
    view_of(view, &rest)->list(cfs_project_snapshot(project), files);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_array_index(files, struct cfs_view_file, i).path;
        if (g_str_has_suffix(path, ending)) {
            g_ptr_array_add(paths, g_strconcat(view, path, NULL));
        }
    }
    return paths;
}

GBytes *picture_try_read(cfs_project *project, const char *path, GError **error)
{
    const struct cfs_view *view = view_of(path, &path);
    return view->render(cfs_project_snapshot(project), path, error);
}

void picture_poke(cfs_project *project, const char *path, size_t at, const char *hex)
{
    fixture_save(project, path, fixture_patched(fixture_content(project, path), at, test_hex(hex)));
}

void picture_poke_file(const char *path, size_t at, const char *hex)
{
    struct cfs_span bytes = test_hex(hex);
    int file = open(path, O_WRONLY);
    ck_assert_msg(file >= 0, "cannot open %s", path);
    ck_assert_int_eq(pwrite(file, bytes.data, bytes.size, (off_t)at), (ssize_t)bytes.size);
    ck_assert_int_eq(close(file), 0);
}

void picture_mount(const char *name)
{
    sh("mkdir mnt && cartfs mount %s mnt", fixture_sample(name));
}

const char *tmx_read_file(const char *path)
{
    struct cfs_span text = test_read(path);
    return keep_string(g_string_new_len((const char *)text.data, (gssize)text.size));
}

void tmx_write_file(const char *path, const char *text)
{
    test_write(path, span_of_text(text));
}

const char *tmx_of(cfs_project *project, const char *path)
{
    struct cfs_span text = picture_read(project, path);
    return keep_string(g_string_new_len((const char *)text.data, (gssize)text.size));
}

const char *tmx_replaced(const char *text, const char *old, const char *new)
{
    GString *result = g_string_new(text);
    ck_assert_msg(g_string_replace(result, old, new, 1) == 1, "no \"%s\" in the map", old);
    return keep_string(result);
}

static const char *find(const char *text, const char *part)
{
    assert_contains(text, part);
    return strstr(text, part);
}

static const char *spliced(const char *text, const char *start, const char *end, const char *new)
{
    GString *result = g_string_new_len(text, start - text);
    return keep_string(g_string_append(g_string_append(result, new), end));
}

static const char *find_object(const char *text, const char *near)
{
    return g_strrstr_len(text, find(text, near) + strlen(near) - text, "<object ");
}

const char *tmx_with_attribute(const char *text, const char *near, const char *name,
                               const char *value)
{
    g_autofree char *start = g_strdup_printf(" %s=\"", name);
    const char *old = find(find_object(text, near), start) + strlen(start);
    return spliced(text, old, strchr(old, '"'), value);
}

const char *tmx_without_object(const char *text, const char *near)
{
    const char *start = find_object(text, near);
    return spliced(text, start, find(start, "</object>") + strlen("</object>"), "");
}

const char *tmx_with_objects(const char *text, const char *layer, const char *objects)
{
    g_autofree char *name = g_strdup_printf("name=\"%s\" color", layer);
    const char *end = find(find(text, name), "</objectgroup>");
    return spliced(text, end, end, objects);
}

static const char *find_gid(const char *text, size_t layer, size_t cell)
{
    for (size_t i = 0; i <= layer; i++) {
        text = strstr(text, "\"csv\">");
        ck_assert_ptr_nonnull(text);
        text = strchr(text, '>') + 1;
    }
    for (size_t i = 0; i < cell; i++) {
        text = strchr(text, ',') + 1;
    }
    return text + strspn(text, "\n");
}

uint32_t tmx_gid(const char *text, size_t layer, size_t cell)
{
    return (uint32_t)g_ascii_strtoull(find_gid(text, layer, cell), NULL, 10);
}

const char *tmx_with_gid(const char *text, size_t layer, size_t cell, uint32_t gid)
{
    const char *at = find_gid(text, layer, cell);
    GString *result = g_string_new_len(text, at - text);
    g_string_append_printf(result, "%u%s", gid, at + strspn(at, G_CSET_DIGITS));
    return keep_string(result);
}

cfs_changes *picture_parse(cfs_project *project, const char *path, struct cfs_span file,
                           GError **error)
{
    const struct cfs_view *view = view_of(path, &path);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    return view->parse(cfs_project_snapshot(project), path, file, changes, error)
               ? g_steal_pointer(&changes)
               : NULL;
}

static bool save(cfs_project *project, const char *path, struct cfs_span file, cfs_outcome *outcome,
                 GError **error)
{
    g_autoptr(cfs_changes) changes = picture_parse(project, path, file, error);
    return changes &&
           cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, error);
}

const char *picture_save(cfs_project *project, const char *path, struct cfs_span file)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    save(project, path, file, outcome, &error);
    assert_no_error(error);
    GString *paths = g_string_new(NULL);
    for (guint i = 0; i < outcome->saved->len; i++) {
        g_string_append_printf(paths, "%s\n",
                               g_array_index(outcome->saved, struct cfs_saved, i).path);
    }
    return keep_string(paths);
}

void picture_refuse(cfs_project *project, const char *path, struct cfs_span file,
                    enum cfs_error_code code, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    const cfs_snapshot *before = cfs_project_snapshot(project);
    ck_assert_msg(!save(project, path, file, outcome, &error), "saved, without \"%s\"", part);
    assert_error(error, code, part);
    ck_assert_ptr_eq(cfs_project_snapshot(project), before);
}

cfs_changes *tmx_parse(cfs_project *project, const char *path, const char *text, GError **error)
{
    return picture_parse(project, path, span_of_text(text), error);
}

const char *tmx_save(cfs_project *project, const char *path, const char *text)
{
    return picture_save(project, path, span_of_text(text));
}

void tmx_refuse(cfs_project *project, const char *path, const char *text, enum cfs_error_code code,
                const char *part)
{
    picture_refuse(project, path, span_of_text(text), code, part);
}
