/* Tiled itself, on a real mount. */
#include "cartfs/views/scenes.h"
#include "cartfs/views/tiled/tmx.h"

#include "support/pictures.h"

#define HEADLESS "QT_QPA_PLATFORM=offscreen XDG_RUNTIME_DIR=$PWD timeout 60 "

/* These remove what a picture shows and a Tiled map does not. */
static void clear_third_plane(void)
{
    const char *path = "mnt/maps/00/plane2.bin";
    g_autofree char *zeros = g_strnfill(2 * test_read(path).size, '0');
    picture_poke_file(path, 0, zeros);
}

static void clear_overlay(void)
{
    picture_poke_file("mnt/tracks/07-mario-circuit-1/overlay.bin", 0, "ffffff");
}

static void clear_enemies(void)
{
    test_write("empty-list.bin", test_hex("0000"));
    sh("cp empty-list.bin mnt/stages/16-quick-man/enemies/01.bin");
}

static const struct level {
    const char *sample;
    const char *stem;
    const char *grid;    /* the asset of the first layer */
    size_t first_cell;   /* its offset in that asset */
    const char *painted; /* that cell's bytes, once it shows tile 2 */
    void (*clear_extras)(void);
} levels[] = {
    {"ted5-maptemp", "maps/00/map", "maps/00/plane0.bin", 0, "0200", NULL},
    {"ted5-dreams", "maps/00/map", "maps/00/plane0.bin", 0, "0200", clear_third_plane},
    {"smk", "tracks/07-mario-circuit-1/map", "tracks/07-mario-circuit-1/map.bin", 0, "02",
     clear_overlay},
    {"fe", "chapters/01/map", "maps/08.bin", 2, "0800", NULL},
    {"som", "pieces/0014/map", "pieces/0014.bin", 2, "02", NULL},
    {"wily", "stages/16-quick-man/map", "stages/16-quick-man/map.bin", 4, "0002", NULL},
    {"wily", "stages/16-quick-man/screens/01", "stages/16-quick-man/screens/01.bin", 0, "02",
     clear_enemies},
};

/* Has Tiled load one map and save it as another. */
static void save_with_tiled(const char *from, const char *to)
{
    sh(HEADLESS "tiled --export-map tmx %s %s", from, to);
}

/* Opens a sample that is there already. */
static cfs_project *open_sample(const char *name)
{
    g_autofree char *image = g_build_filename(name, sample_find(name)->image, NULL);
    return fixture_open(image);
}

static const char *checksums(const char *sample)
{
    return sh("find %s -maxdepth 1 -type f | sort | xargs cksum", sample);
}

/* Tiled leaves the backdrop of a diagram clear. */
static struct bitmap on_backdrop(struct bitmap bitmap)
{
    uint8_t *rgba = g_memdup2(bitmap.rgba.data, bitmap.rgba.size);
    for (size_t at = 0; at < bitmap.rgba.size; at += 4) {
        if (rgba[at + 3] == 0) {
            cfs_put_int(rgba + at, 4, CFS_BIG_ENDIAN, 0x101014FF);
        }
    }
    bitmap.rgba = test_keep(g_bytes_new_take(rgba, bitmap.rgba.size));
    return bitmap;
}

TEST_WITH(tiled_draws_what_the_picture_shows, .repeat = G_N_ELEMENTS(levels), .timeout = 120)
{
    const struct level *level = &levels[_i];
    picture_mount(level->sample);
    if (level->clear_extras) {
        level->clear_extras();
    }

    g_autofree char *map = g_strconcat("mnt/" TILED_VIEW, level->stem, ".tmx", NULL);
    sh("sed -n 's/.*<objectgroup.* name=\"\\([^\"]*\\).*/--hide-layer=\\1/p' %s > hidden", map);
    sh(HEADLESS "xargs -a hidden -d '\\n' tmxrasterizer --no-smoothing %s theirs.png", map);
    sh("cartfs unmount mnt");

    g_autoptr(cfs_project) project = open_sample(level->sample);
    g_autofree char *picture = g_strconcat(PNG_VIEW, level->stem, ".png", NULL);
    struct bitmap theirs = on_backdrop(bitmap_decode(test_read("theirs.png")));
    ck_assert_str_eq(bitmap_difference(bitmap_unmarked(project, picture), theirs), "same");
}

TEST_WITH(tiled_saves_onto_the_mount, .repeat = G_N_ELEMENTS(levels), .timeout = 120)
{
    const struct level *level = &levels[_i];
    picture_mount(level->sample);
    g_autofree char *map = g_strconcat("mnt/" TILED_VIEW, level->stem, ".tmx", NULL);
    const char *untouched = checksums(level->sample);

    save_with_tiled(map, map);
    ck_assert_str_eq(checksums(level->sample), untouched);

    sh("cp mnt/%s before.bin", level->grid);
    save_with_tiled(map, "copy.tmx");
    tmx_write_file("copy.tmx", tmx_with_gid(tmx_read_file("copy.tmx"), 0, 0, 1 + 2));
    save_with_tiled("copy.tmx", map);
    sh("cartfs unmount mnt");

    sh("cartfs cat %s/%s %s > after.bin", level->sample, sample_find(level->sample)->image,
       level->grid);
    struct cfs_span before = test_read("before.bin");
    ck_assert(!cfs_span_matches(before, level->first_cell, test_hex(level->painted)));
    assert_same_bytes(test_read("after.bin"),
                      fixture_patched(before, level->first_cell, test_hex(level->painted)));
}

TEST_WITH(tiled_keeps_values_that_are_past_the_sheet, .timeout = 120)
{
    picture_mount("ted5-maptemp");
    const char *map = "mnt/" TILED_VIEW "maps/00/map.tmx";
    const char *large_cells = "ffef 0010"; /* 0xefff and 0x1000 */
    picture_poke_file("mnt/maps/00/plane0.bin", 0, large_cells);
    picture_poke_file("mnt/maps/00/plane1.bin", 0, large_cells);
    picture_poke_file("mnt/maps/00/plane2.bin", 0, large_cells);
    const char *untouched = checksums("ted5-maptemp");

    save_with_tiled(map, "copy.tmx");
    sh("cp copy.tmx %s", map);
    sh("cartfs unmount mnt");

    /* Tiled has renumbered the second tileset to start right after the first one's largest tile. */
    assert_contains(tmx_read_file("copy.tmx"), "firstgid=\"61441\"");
    ck_assert_str_eq(checksums("ted5-maptemp"), untouched);
}

static const char *const formats[] = {
    "<data>",
    "<data encoding=\"base64\">",
    "<data encoding=\"base64\" compression=\"zlib\">",
    "<data encoding=\"base64\" compression=\"gzip\">",
};

/* Tiled saves every layer in the format of the last one that it read. So this adds an empty last
 * layer with that <data> tag, has Tiled save the map, and removes the layer again. */
static void convert_with_tiled(const char *path, const char *data_tag)
{
    g_autofree char *ending = g_strdup_printf(
        "<layer name=\"last\" width=\"0\" height=\"0\">%s</data></layer></map>", data_tag);
    tmx_write_file(path, tmx_replaced(tmx_read_file(path), "</map>", ending));
    save_with_tiled(path, path);
    sh("sed -i '/name=\"last\"/,/<.layer>/d' %s", path);
}

TEST_WITH(each_of_tileds_layer_formats_is_read, .repeat = G_N_ELEMENTS(formats), .timeout = 120)
{
    picture_mount("fe");
    const char *map = "mnt/" TILED_VIEW "chapters/01/map.tmx";
    const char *untouched = checksums("fe");
    save_with_tiled(map, "copy.tmx");
    convert_with_tiled("copy.tmx", formats[_i]);
    assert_contains(sh("grep -m1 '<data' copy.tmx"), formats[_i]);

    sh("cp copy.tmx %s", map);
    sh("cartfs unmount mnt");

    ck_assert_str_eq(checksums("fe"), untouched);
}

/* The number of rows that `ours` has and `theirs` lacks, in any order, since a game may sort them.
 */
static guint count_own_rows(const struct cfs_object_layer *ours,
                            const struct cfs_object_layer *theirs)
{
    g_autoptr(cfs_objects) own = cfs_objects_read(ours);
    g_autoptr(cfs_objects) other = cfs_objects_read(theirs);
    for (guint i = 0; i < other->rows->len; i++) {
        for (guint j = 0; j < own->rows->len; j++) {
            if (memcmp(cfs_row_values(cfs_rows_at(own->rows, j)),
                       cfs_row_values(cfs_rows_at(other->rows, i)),
                       own->field_count * sizeof(uint32_t)) == 0) {
                g_ptr_array_remove_index(own->rows, j);
                break;
            }
        }
    }
    return own->rows->len;
}

/* Moves the layer's last object, which is a target if it has any, up or down by a step of the
 * game's grid. Returns false if the layer is empty. */
static bool move_object(const char *file, const struct cfs_scene *scene, size_t layer)
{
    g_autoptr(cfs_tmx) tmx = cfs_tmx_read(test_read(file), NULL);
    ck_assert(tmx && tmx->object_layers->len == scene->object_layer_count);
    const GArray *objects = g_array_index(tmx->object_layers, struct cfs_tmx_layer, layer).objects;
    if (objects->len == 0) {
        return false;
    }
    const struct cfs_tmx_object *last =
        &g_array_index(objects, struct cfs_tmx_object, objects->len - 1);
    const struct cfs_object_shape *shape = scene->objects[layer].shape;
    int step = MAX(shape->unit, shape->target_unit);
    g_autofree char *tag = g_strdup_printf("<object id=\"%u\"", last->id);
    g_autofree char *y = g_strdup_printf("%d", (int)last->y + (last->y >= 2 * step ? -step : step));
    tmx_write_file(file, tmx_with_attribute(tmx_read_file(file), tag, "y", y));
    return true;
}

/* Returns false if the layer has no object to move. */
static bool try_layer(const char *sample, const struct cfs_scene *scene, size_t layer)
{
    g_autofree char *name = g_strconcat(scene->stem, ".tmx", NULL);
    g_autofree char *map = g_strconcat("mnt/" TILED_VIEW, name, NULL);
    sh("cp %s copy.tmx", map);
    if (!move_object("copy.tmx", scene, layer)) {
        return false;
    }
    const char *untouched = checksums(sample);
    save_with_tiled(map, map);
    ck_assert_str_eq(checksums(sample), untouched);

    sh("cp %s old.tmx", map);
    save_with_tiled("copy.tmx", map);
    g_autoptr(cfs_project) project = open_sample(sample);
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(cfs_project_snapshot(project), name);
    const struct cfs_scene *after = cfs_scenes_find(scenes, name, ".tmx");
    for (size_t i = 0; i < scene->object_layer_count; i++) {
        if (!cfs_object_layer_is_guide(&scene->objects[i])) {
            ck_assert_uint_eq(count_own_rows(&scene->objects[i], &after->objects[i]), i == layer);
            ck_assert_uint_eq(count_own_rows(&after->objects[i], &scene->objects[i]), i == layer);
        }
    }
    sh("cp old.tmx %s && test ! -e mnt/ERRORS.txt", map);
    return true;
}

/* Tries one layer of each shape. Returns how many there were. */
static guint try_sample(const char *sample)
{
    picture_mount(sample);
    g_autoptr(cfs_project) project = open_sample(sample);
    g_autoptr(cfs_scenes) scenes = cfs_view_scenes(cfs_project_snapshot(project), "");
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        for (size_t layer = 0; scene->layer_count > 0 && layer < scene->object_layer_count;
             layer++) {
            const struct cfs_object_layer *list = &scene->objects[layer];
            if (!cfs_object_layer_is_guide(list) && !list->asset->read_only &&
                !g_hash_table_contains(tried, list->shape) && try_layer(sample, scene, layer)) {
                g_hash_table_add(tried, (gpointer)list->shape);
            }
        }
    }
    sh("cartfs unmount mnt && rmdir mnt");
    return g_hash_table_size(tried);
}

TEST_WITH(tiled_saves_every_object_layer_and_a_move_changes_one_record, .timeout = 300)
{
    const guint mario_karts = 6;
    guint count = 0;
    for (int i = 0; i < sample_count(); i++) {
        count += try_sample(sample_at(i)->name);
    }
    ck_assert_uint_ge(count, mario_karts);
}
