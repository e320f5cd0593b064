/* Tiled itself, on a real mount. */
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
    {"ted5", "maps/00/map", "maps/00/plane0.bin", 0, "0200", NULL},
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

    sh(HEADLESS "tmxrasterizer --no-smoothing mnt/" TILED_VIEW "%s.tmx theirs.png", level->stem);
    sh("cp mnt/" PNG_VIEW "%s.png ours.png", level->stem);
    sh("cartfs unmount mnt");

    struct bitmap theirs = on_backdrop(bitmap_decode(test_read("theirs.png")));
    ck_assert_str_eq(bitmap_difference(bitmap_decode(test_read("ours.png")), theirs), "same");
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
