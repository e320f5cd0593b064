/* Enemies and items in Tiled, and the tiles and colours that can be painted. */
#include "support/pictures.h"
#include "support/wily_rom.h"

#define LIST WILY_QUICK "enemies/01.bin"
#define SCREEN TILED_VIEW WILY_QUICK "screens/01.tmx"
#define SHOTS "tilesets/shots.bin"

#define PIPI "0328804001050703"
#define HEALTH "0401102000000002"

static cfs_project *open_with_two_objects(void)
{
    cfs_project *project = wily_open_sample();
    wily_save(project, LIST, test_hex(PIPI HEALTH "7700"));
    return project;
}

TEST(enemies_and_items_have_their_own_names)
{
    g_autoptr(cfs_project) project = open_with_two_objects();

    assert_contains(tmx_of(project, SCREEN), "name=\"Pipi\" x=\"128\" y=\"64\"");
    assert_contains(tmx_of(project, SCREEN), "name=\"item: small health\" x=\"16\" y=\"32\"");
    assert_contains(tmx_of(project, "views/text/" WILY_QUICK "enemies/01.txt"),
                    "# item: small health\n");
}

TEST(an_object_is_dragged_added_and_deleted_in_tiled)
{
    g_autoptr(cfs_project) project = open_with_two_objects();
    const char *screen = tmx_of(project, SCREEN);

    ck_assert_str_eq(tmx_save(project, SCREEN, tmx_replaced(screen, "x=\"128\"", "x=\"200.4\"")),
                     LIST "\n");
    assert_same_bytes(fixture_content(project, LIST), test_hex("0328c84001050703" HEALTH "7700"));

    const char *with_press = tmx_with_objects(
        screen, "objects", "<object id=\"9\" name=\"Press\" x=\"1\" y=\"2\"><point/></object>");
    tmx_save(project, SCREEN, tmx_without_object(with_press, "Pipi"));
    assert_same_bytes(fixture_content(project, LIST), test_hex(HEALTH "0030010200000000"
                                                                      "7700"));
    wily_assert_checksums(test_read(WILY_IMAGE));
}

TEST(an_object_off_the_screen_or_with_no_id_is_refused_with_its_place)
{
    g_autoptr(cfs_project) project = open_with_two_objects();
    const char *screen = tmx_of(project, SCREEN);

    tmx_refuse(project, SCREEN, tmx_replaced(screen, "y=\"64\"", "y=\"240\""), CFS_ERROR_INVALID,
               "at 128,240: it is off the map");
    tmx_refuse(project, SCREEN, tmx_replaced(screen, "value=\"40\"", "value=\"0\""),
               CFS_ERROR_INVALID, "at 128,64: its id is 0");
}

TEST(an_edit_that_the_game_cannot_play_is_warned_of)
{
    g_autoptr(cfs_project) project = wily_open_sample();

    assert_contains(wily_save(project, LIST, test_hex("0046c0b0000000000000")),
                    "Quick Man at 192,176 only poses unless its byte5 is 01");
    ck_assert_str_eq(wily_save(project, LIST, test_hex("0046c0b0000100000000")), "");
    assert_contains(wily_save(project, LIST, test_hex("002810f0000000000000")),
                    "at 16,240 is below the screen");
    assert_contains(wily_save(project, WILY_QUICK "map.bin", test_hex("00010001ffff")),
                    "no screen to start on");
}

TEST(a_cells_flags_are_named_by_how_it_scrolls)
{
    g_autoptr(cfs_project) project = wily_open_sample();

    assert_contains(tmx_of(project, TILED_VIEW WILY_QUICK "map.tmx"), "\"scrolls right, left\"");
}

TEST(the_shots_tiles_are_painted_with_the_left_pixel_in_the_high_bits)
{
    const char *sheet = "views/art/tilesets/shots.tiles.png";
    g_autoptr(cfs_project) project = wily_open_sample();
    struct cfs_span before = test_read(WILY_IMAGE);
    struct bitmap unpainted = bitmap_of(project, sheet);
    ck_assert(unpainted.width == 128 && unpainted.height == 88);

    /* The first two pixels of the last row of the last tile, which is number 170. */
    picture_poke(project, SHOTS, 171 * 32 - 4, "f0");
    ck_assert_str_eq(bitmap_difference(unpainted, bitmap_of(project, sheet)), "1x1 at 80,87");
    struct cfs_span painted = test_read(WILY_IMAGE);
    wily_assert_changed_only(before, painted, &(struct cfs_extent){0x808D8, 1}, 1);

    test_write("other.md", before);
    sh("cartfs cat " WILY_IMAGE " %s > sheet.png", sheet);
    sh("cartfs put other.md %s sheet.png", sheet);
    assert_same_bytes(test_read("other.md"), painted);
}

TEST(the_shots_tiles_are_read_only_once_a_pointer_leads_into_them)
{
    g_autofree uint8_t *rom = wily_sample_new();
    wily_sample_put(rom, 0x1002C0 + 0x10, 4, 0x80000); /* Quick Man's continue points */
    g_autoptr(cfs_project) project = wily_open(rom);

    fixture_refuse(project, SHOTS,
                   fixture_patched(fixture_content(project, SHOTS), 0, test_hex("ff")),
                   CFS_ERROR_READ_ONLY, "a pointer leads to 0x80000");
    assert_contains(sh("cartfs check " WILY_IMAGE), SHOTS ": read-only");
    wily_save(project, WILY_QUICK "continue-points.bin", test_hex("0001000200030004"));
}
