/* Tiled itself, on a real mount. */
#include "support/pictures.h"

#define HEADLESS "QT_QPA_PLATFORM=offscreen XDG_RUNTIME_DIR=$PWD timeout 60 "

static const struct level {
    const char *sample;
    const char *stem;
    const char *grid; /* the first layer's */
    size_t first_cell;
    const char *painted; /* that cell, once it shows tile 2 */
    const char *prepare; /* a command that takes away what only the picture shows */
} levels[] = {
    {"ted5", "maps/00/map", "maps/00/plane0.bin", 0, "0200", "true"},
    {"ted5-dreams", "maps/00/map", "maps/00/plane0.bin", 0, "0200",
     "head -c $(stat -c %s maps/00/plane2.bin) /dev/zero | dd of=maps/00/plane2.bin conv=notrunc"},
    {"smk", "tracks/07-mario-circuit-1/map", "tracks/07-mario-circuit-1/map.bin", 0, "02",
     "printf '\\377\\377\\377' | dd of=tracks/07-mario-circuit-1/overlay.bin conv=notrunc"},
    {"fe", "chapters/01/map", "maps/08.bin", 2, "0800", "true"},
    {"som", "pieces/0014/map", "pieces/0014.bin", 2, "02", "true"},
    {"wily", "stages/16-quick-man/map", "stages/16-quick-man/map.bin", 4, "0002", "true"},
    {"wily", "stages/16-quick-man/screens/01", "stages/16-quick-man/screens/01.bin", 0, "02",
     "printf '\\0\\0' > stages/16-quick-man/enemies/01.bin"},
};

static void mount_sample(const char *name)
{
    sh("mkdir mnt && cartfs mount %s mnt", fixture_sample(name));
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
    mount_sample(level->sample);
    sh("cd mnt && %s", level->prepare);
    sh(HEADLESS "tmxrasterizer --no-smoothing mnt/" TILED_VIEW "%s.tmx theirs.png", level->stem);
    sh("cp mnt/" PNG_VIEW "%s.png ours.png && cartfs unmount mnt", level->stem);

    struct bitmap theirs = on_backdrop(bitmap_decode(test_read("theirs.png")));
    ck_assert_str_eq(bitmap_difference(bitmap_decode(test_read("ours.png")), theirs), "same");
}

TEST_WITH(tiled_saves_onto_the_mount, .repeat = G_N_ELEMENTS(levels), .timeout = 120)
{
    const struct level *level = &levels[_i];
    mount_sample(level->sample);
    g_autofree char *map = g_strconcat("mnt/" TILED_VIEW, level->stem, ".tmx", NULL);
    const char *untouched = checksums(level->sample);
    sh(HEADLESS "tiled --export-map tmx %s %s", map, map);
    ck_assert_str_eq(checksums(level->sample), untouched);

    sh("cp mnt/%s before.bin", level->grid);
    sh(HEADLESS "tiled --export-map tmx %s copy.tmx", map);
    sh("sed -i '0,/csv/b; 0,/^[0-9]*/s//3/' copy.tmx");
    sh(HEADLESS "tiled --export-map tmx copy.tmx %s", map);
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
    mount_sample("ted5-maptemp");
    sh("for plane in 0 1 2; do printf '\\377\\357\\0\\020' | "
       "dd of=mnt/maps/00/plane$plane.bin conv=notrunc; done");
    const char *untouched = checksums("ted5-maptemp");
    sh(HEADLESS "tiled --export-map tmx mnt/" TILED_VIEW "maps/00/map.tmx copy.tmx");
    assert_contains(sh("grep firstgid copy.tmx"), "firstgid=\"61441\"");
    sh("cp copy.tmx mnt/" TILED_VIEW "maps/00/map.tmx && cartfs unmount mnt");
    ck_assert_str_eq(checksums("ted5-maptemp"), untouched);
}

/* Tiled takes the format in which it saves from the layer that it read last. */
static const char *const formats[] = {
    "<data>",
    "<data encoding=\"base64\">",
    "<data encoding=\"base64\" compression=\"zlib\">",
    "<data encoding=\"base64\" compression=\"gzip\">",
};

TEST_WITH(each_of_tileds_layer_formats_is_read, .repeat = G_N_ELEMENTS(formats), .timeout = 120)
{
    mount_sample("fe");
    const char *map = "mnt/" TILED_VIEW "chapters/01/map.tmx";
    const char *untouched = checksums("fe");
    sh(HEADLESS "tiled --export-map tmx %s copy.tmx", map);
    sh("sed -i 's|</map>|<layer name=\"last\" width=\"0\" height=\"0\">%s</data></layer>&|' "
       "copy.tmx",
       formats[_i]);
    sh(HEADLESS "tiled --export-map tmx copy.tmx packed.tmx");
    sh("sed '/name=\"last\"/,/<.layer>/d' packed.tmx > level.tmx");
    assert_contains(sh("grep -m1 '<data' level.tmx"), formats[_i]);
    sh("cp level.tmx %s && cartfs unmount mnt", map);
    ck_assert_str_eq(checksums("fe"), untouched);
}
