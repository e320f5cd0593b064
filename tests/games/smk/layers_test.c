/* A track's lists in Tiled and in its picture. */
#include "support/kart.h"
#include "support/pictures.h"

#define MAP TILED_VIEW CIRCUIT "map.tmx"
#define BATTLE "tracks/20-battle-course-3/"

static void assert_holds(const cfs_project *project, const char *path, size_t at, const char *hex)
{
    struct cfs_span wanted = test_hex(hex);
    assert_same_bytes(cfs_span_slice(fixture_content(project, path), at, wanted.size), wanted);
}

TEST(a_triangle_is_stored_by_the_cell_of_its_right_angle)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    fixture_save(project, CIRCUIT "ai.bin", test_hex("060a0b03 ff 000000"));
    const char *text = tmx_of(project, MAP);
    assert_contains(text, "name=\"0\" x=\"128\" y=\"144\">");
    assert_contains(text, "<polygon points=\"48,0 48,48 0,48\"/>");
    tmx_refuse(project, MAP, tmx_replaced(text, "48,48 0,48", "48,64 0,64"), CFS_ERROR_INVALID,
               "it is 3x4 cells; give a triangle the same");
    tmx_refuse(project, MAP, tmx_with_attribute(text, "name=\"0\"", "x", "992"), CFS_ERROR_INVALID,
               "its right angle is off the map");
    tmx_refuse(project, MAP, tmx_with_attribute(text, "name=\"0\"", "value", "4"),
               CFS_ERROR_INVALID, "use a speed of 0 to 3");
}

TEST(odd_bits_move_with_their_objects)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    /* The second area has a shape that the stock game does not use, and unknown flags. The second
     * stamp is an item box with the size of a jump bar. */
    fixture_save(project, CIRCUIT "ai.bin", test_hex("0001010101 0c02020303 ff 000000 05067d"));
    picture_poke(project, CIRCUIT "overlay.bin", 0, "100100 400200 ffffff");

    const char *text = tmx_without_object(tmx_of(project, MAP), "name=\"0\"");
    tmx_save(project, MAP, tmx_without_object(text, "name=\"oil\" x"));
    assert_holds(project, CIRCUIT "ai.bin", 0, "0c02020303 ff 05067d");
    assert_holds(project, CIRCUIT "overlay.bin", 0, "400200 ffffff");
}

TEST(a_stamp_takes_the_size_of_its_new_pattern)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    picture_poke(project, CIRCUIT "overlay.bin", 0, "100100 ffffff");
    tmx_save(project, MAP,
             tmx_with_attribute(tmx_of(project, MAP), "name=\"oil\" x", "value", "28"));
    assert_holds(project, CIRCUIT "overlay.bin", 0, "dc0100 ffffff");
    assert_contains(tmx_of(project, MAP),
                    "name=\"five coins as +\" x=\"8\" y=\"0\" width=\"40\" height=\"40\"");
}

TEST(obstacles_keep_to_the_slots_of_their_groups)
{
    const char *path = CIRCUIT "objects.bin";
    const char *added = "<object name=\"obstacle 2\" x=\"40\" y=\"8\"><point/></object>";
    static const uint8_t none[64];
    g_autoptr(cfs_project) project = picture_sample("smk");
    fixture_save(project, path, CFS_SPAN(none));
    picture_poke(project, path, 8, "0100 0000 0200");
    picture_poke(project, path, 32, "0340 0480");
    picture_poke(project, path, 62, "0600");

    const char *text = tmx_with_objects(tmx_of(project, MAP), "obstacles", added);
    tmx_save(project, MAP, tmx_without_object(text, "name=\"Match Race object\""));
    assert_holds(project, path, 8, "0100 0000 0200 8500");
    assert_holds(project, path, 32, "0480 0000");
    assert_holds(project, path, 62, "0600");

    tmx_refuse(project, MAP, tmx_with_objects(text, "obstacles", added), CFS_ERROR_TOO_BIG,
               "the object at 40,8 is one too many for group 2, which holds 4");
    tmx_refuse(project, MAP, tmx_with_attribute(text, "name=\"obstacle 2\"", "x", "0"),
               CFS_ERROR_INVALID, "first tile stands for no object");
}

TEST(the_pole_position_is_a_point_with_a_signed_second_column)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    const char *pole = "name=\"pole position\"";
    const char *text = tmx_with_attribute(tmx_of(project, MAP), pole, "value", "-32");
    tmx_save(project, MAP, tmx_with_attribute(text, pole, "x", "900.6"));
    assert_holds(project, CIRCUIT "start.bin", 0, "8503 1802 e0ff");
    assert_contains(tmx_of(project, MAP), "name=\"second-column\" type=\"int\" value=\"-32\"");
    tmx_refuse(project, MAP, tmx_without_object(text, pole), CFS_ERROR_INVALID,
               "layer \"start\": it has 0 objects");
}

TEST_WITH(a_battles_players_are_found_in_either_stored_order, .repeat = 2)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, _i ? SMK_EPIC_EDIT : 0));
    const char *map = TILED_VIEW BATTLE "map.tmx";
    const char *text = tmx_with_attribute(tmx_of(project, map), "name=\"player 1\"", "x", "291");
    ck_assert_str_eq(tmx_save(project, map, text), BATTLE "start.bin\n");
    assert_holds(project, BATTLE "start.bin", _i ? 0 : 4, "2301");
    tmx_refuse(project, map, tmx_with_attribute(text, "name=\"player 2\"", "value", "1"),
               CFS_ERROR_INVALID, "it needs one \"player 1\", one \"player 2\"");
}

TEST(the_lap_line_moves_by_pixels_and_its_area_by_cells)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    const char *text = tmx_with_attribute(tmx_of(project, MAP), "name=\"lap line\" x", "y", "513");
    text = tmx_with_attribute(text, "name=\"lap area\"", "x", "-3");
    tmx_save(project, MAP, tmx_with_attribute(text, "name=\"lap area\"", "width", "41"));
    assert_holds(project, CIRCUIT "lap-line.bin", 0, "0102 0007 03 08");
    tmx_refuse(project, MAP, tmx_with_attribute(text, "name=\"lap area\"", "x", "-30"),
               CFS_ERROR_INVALID, "its top left corner is off the map");
}

TEST(a_picture_marks_an_obstacle_where_it_stands)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    struct bitmap before = bitmap_of(project, PNG_VIEW CIRCUIT "map.png");
    picture_poke(project, CIRCUIT "objects.bin", 44, "8200");
    struct bitmap after = bitmap_of(project, PNG_VIEW CIRCUIT "map.png");
    ck_assert_str_eq(bitmap_difference(before, after), "7x7 at 17,9");
    ck_assert_uint_eq(bitmap_at(after, 20, 12), 0xFF50FFFF);
}

TEST(a_picture_outlines_an_area_and_leads_to_its_target)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    fixture_save(project, CIRCUIT "ai.bin", test_hex("0001010202 ff 0a0300"));
    struct bitmap picture = bitmap_of(project, PNG_VIEW CIRCUIT "map.png");
    const uint32_t cyan = 0x40E0FFFF;
    ck_assert(bitmap_at(picture, 16, 16) == cyan && bitmap_at(picture, 47, 47) == cyan);
    ck_assert(bitmap_at(picture, 20, 20) != cyan && bitmap_at(picture, 48, 48) != cyan);
    ck_assert_uint_eq(bitmap_at(picture, 84, 28), cyan);
}

TEST(tiles_are_named_by_their_properties_in_tiled_and_in_a_diff)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    picture_poke(project, "themes/1-mario-circuit/properties.bin", 5, "5e");
    assert_contains(tmx_of(project, MAP), "<tile id=\"5\" type=\"mud\"/>");
    assert_contains(tmx_of(project, MAP), "<tile id=\"254\" type=\"coin\"/>");

    picture_poke(project, CIRCUIT "map.bin", 0, "05");
    picture_poke(project, CIRCUIT "overlay.bin", 0, "10");
    const char *diff = sh_fails(1, "cartfs diff --cells " KART);
    assert_contains(diff, "  cell 0,0: 00 -> 05 (out of bounds -> mud)\n");
    assert_contains(diff, "  record 0 pattern: 00 -> 10 (item box -> oil)\n");
    assert_contains(diff, "  record 5 property: 40 -> 5e (road -> mud)\n");
    assert_contains(sh_fails(1, "cartfs diff --cells --json " KART), "\"after_name\": \"oil\"");
}

TEST(with_moved_properties_a_pattern_is_named_by_its_tiles)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, SMK_EPIC_EDIT));
    picture_poke(project, CIRCUIT "overlay.bin", 0, "100100 ffffff");
    assert_contains(tmx_of(project, MAP), "name=\"oil\" x=\"8\"");
    picture_poke(project, "themes/1-mario-circuit/properties.bin", SMK_OIL, "24");
    assert_contains(tmx_of(project, MAP), "name=\"lava\" x=\"8\"");
}

TEST(a_read_only_list_is_locked_and_blocks_only_its_own_edits)
{
    uint32_t pattern_sizes = smk_offsets[SMK_US].patterns + 0x147;
    g_autoptr(cfs_project) project =
        kart_open(fixture_patched(kart_image(SMK_US, 0), pattern_sizes, BYTES(4)));
    const char *text = tmx_of(project, MAP);
    assert_contains(text, "name=\"overlay\" color=\"#ffe020\" draworder=\"index\" locked=\"1\"");
    ck_assert_str_eq(tmx_save(project, MAP, tmx_with_gid(text, 0, 0, 5)), CIRCUIT "map.bin\n");
    tmx_refuse(project, MAP, tmx_without_object(text, "name=\"oil\" x"), CFS_ERROR_READ_ONLY,
               "changed the sizes");
}

/* Every list is random bytes, but for an end to the AI. */
TEST(any_stored_lists_come_back_from_their_layers_unchanged)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    g_autoptr(GByteArray) image = g_byte_array_new();
    cfs_append(image, test_read(KART));
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        bool is_list = g_str_has_prefix(asset->path, "tracks/") &&
                       asset->kind->shape.type == CFS_SHAPE_RECORDS;
        for (uint32_t at = 0; is_list && at < asset->stored.length; at++) {
            uint8_t *byte = &image->data[asset->stored.offset + at];
            if (*byte != 0xFF || !asset->kind->measure) {
                *byte = (uint8_t)(g_rand_int(random) % 255 >> g_rand_int_range(random, 0, 8));
            }
        }
    }
    test_write(KART, cfs_span_of_array(image));
    fixture_reopen(&project);

    g_autoptr(GPtrArray) maps = picture_list(project, TILED_VIEW, "/map.tmx");
    ck_assert_uint_eq(maps->len, 24);
    for (guint i = 0; i < maps->len; i++) {
        ck_assert_str_eq(tmx_save(project, maps->pdata[i], tmx_of(project, maps->pdata[i])), "");
    }
}
