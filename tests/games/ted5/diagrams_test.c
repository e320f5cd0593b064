/* Maps whose art is not beside them. */
#include "support/pictures.h"

#define PICTURE PNG_VIEW "maps/00/map.png"
#define MAP TILED_VIEW "maps/00/map.tmx"

static cfs_project *without_art(const char *sample)
{
    const char *image = fixture_sample(sample);
    sh("rm -f %s/VSWAP.* %s/*EGA*", sample, sample);
    return fixture_open(image);
}

/* The picture, with these codes in the first cell. */
static struct bitmap drawn(cfs_project *project, const char *wall, const char *object)
{
    picture_poke(project, "maps/00/plane0.bin", 0, wall);
    picture_poke(project, "maps/00/plane1.bin", 0, object);
    return bitmap_of(project, PICTURE);
}

TEST(wolfenstein_doors_lie_across_the_way_through_them)
{
    g_autoptr(cfs_project) project = without_art("ted5");
    struct bitmap plain = drawn(project, "5a00", "0000");
    ck_assert(plain.width == 1024 && plain.height == 1024);
    ck_assert_uint_eq(bitmap_at(plain, 8, 0), 0x33FFFFFF);
    ck_assert_uint_eq(bitmap_at(plain, 0, 8), 0x242424FF);
    struct bitmap locked = drawn(project, "5d00", "0000");
    ck_assert_uint_eq(bitmap_at(locked, 0, 8), 0xFFEB33FF);
    ck_assert_uint_eq(bitmap_at(locked, 8, 0), 0x242424FF);
}

/* A pixel at an arrow's broad end. */
static const struct {
    const char *code;
    uint32_t x, y, colour;
} facings[] = {
    {"1300", 2, 15, 0xFFFFFFFF},  /* the player, north */
    {"1400", 0, 2, 0xFFFFFFFF},   /* east */
    {"6c00", 2, 2, 0xFF3333FF},   /* a guard, east */
    {"9100", 13, 13, 0xFF3333FF}, /* one of medium skill, north */
    {"ff00", 13, 2, 0xFF3333FF},  /* a mutant of hard skill, south */
};

TEST_WITH(wolfenstein_actors_are_arrows, .repeat = G_N_ELEMENTS(facings))
{
    g_autoptr(cfs_project) project = without_art("ted5");
    struct bitmap picture = drawn(project, "6c00", facings[_i].code);
    uint32_t x = facings[_i].x;
    uint32_t y = facings[_i].y;
    ck_assert_uint_eq(bitmap_at(picture, x, y), facings[_i].colour);
    ck_assert_uint_ne(bitmap_at(picture, 15 - x, 15 - y), facings[_i].colour);
}

TEST(other_games_stack_their_planes_with_zero_clear)
{
    g_autoptr(cfs_project) project = without_art("ted5-maptemp");
    picture_poke(project, "maps/00/plane2.bin", 0, "0000");
    ck_assert_uint_eq(bitmap_at(drawn(project, "0000", "0000"), 0, 0), 0x101014FF);
    ck_assert_uint_eq(bitmap_at(drawn(project, "0100", "0000"), 0, 0), 0x242B34FF);
    struct bitmap front = drawn(project, "0100", "0100");
    ck_assert_uint_eq(bitmap_at(front, 0, 0), 0x6181B0FF);

    picture_poke(project, "maps/00/plane2.bin", 0, "ffff");
    ck_assert_str_eq(bitmap_difference(front, bitmap_of(project, PICTURE)), "15x7 at 0,4");
}

TEST(every_16_bit_value_survives_in_each_plane)
{
    g_autoptr(cfs_project) project = without_art("ted5-dreams");
    fixture_save(project, "maps/00/size.txt", CFS_SPAN_TEXT("128x128\n"));
    const char *blank = tmx_of(project, MAP);
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        g_autoptr(GByteArray) cells = g_byte_array_new();
        for (uint32_t i = 0; i < 0x4000; i++) {
            cfs_append_int(cells, 2, CFS_LITTLE_ENDIAN, 4 * i + quarter);
        }
        const char *const planes[] = {"maps/00/plane0.bin", "maps/00/plane1.bin",
                                      "maps/00/plane2.bin"};
        for (size_t plane = 0; plane < 3; plane++) {
            fixture_save(project, planes[plane], cfs_span_of_array(cells));
        }
        const char *text = tmx_of(project, MAP);
        tmx_save(project, MAP, blank);
        ck_assert_str_eq(tmx_save(project, MAP, text),
                         "maps/00/plane0.bin\nmaps/00/plane1.bin\nmaps/00/plane2.bin\n");
        for (size_t plane = 0; plane < 3; plane++) {
            assert_same_bytes(fixture_content(project, planes[plane]), cfs_span_of_array(cells));
        }
    }
    struct bitmap sheet = bitmap_of(project, TILED_VIEW "maps/00/tileset-plane2.png");
    ck_assert(sheet.width == 256 && sheet.height == 4096);
}

TEST(a_maps_parts_save_together_or_not_at_all)
{
    g_autoptr(cfs_project) project = without_art("ted5");
    const char *text = tmx_with_gid(tmx_of(project, MAP), 0, 0, 1 + 60);
    text = tmx_with_gid(text, 1, 0, 0x10001 + 23);
    tmx_refuse(project, MAP, tmx_replaced(text, "value=\"", "value=\"far too long a name"),
               CFS_ERROR_TOO_BIG, "name.txt");
    ck_assert_str_eq(tmx_save(project, MAP, text), "maps/00/plane0.bin\nmaps/00/plane1.bin\n");
}

TEST(a_tile_of_another_planes_tileset_is_refused)
{
    g_autoptr(cfs_project) project = without_art("ted5");
    tmx_refuse(project, MAP, tmx_with_gid(tmx_of(project, MAP), 1, 64 + 2, 5), CFS_ERROR_INVALID,
               "layer \"plane1\" at 2,1: the tile is from tileset \"plane0\"");
}

TEST(a_maps_name_is_a_property_that_stays_text)
{
    g_autoptr(cfs_project) project = without_art("ted5");
    fixture_save(project, "maps/00/name.txt", CFS_SPAN_TEXT("\"/><a>&é\n"));
    const char *text = tmx_of(project, MAP);
    assert_contains(text, "<property name=\"Name\" value=\"&quot;/&gt;&lt;a&gt;&amp;é\"/>");
    ck_assert_str_eq(tmx_save(project, MAP, text), "");

    ck_assert_str_eq(tmx_save(project, MAP, tmx_replaced(text, "&quot;/", "x")),
                     "maps/00/name.txt\n");
    assert_same_bytes(fixture_content(project, "maps/00/name.txt"), CFS_SPAN_TEXT("x><a>&é\n"));
}
