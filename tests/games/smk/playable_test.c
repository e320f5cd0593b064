/* Warnings of what spoils a race. */
#include "support/kart.h"
#include "support/pictures.h"

static cfs_project *open_sample(void)
{
    return kart_open(kart_image(SMK_US, 0));
}

TEST(a_lap_line_must_lie_within_the_rows_of_its_area)
{
    const char *path = CIRCUIT "lap-line.bin";
    g_autoptr(cfs_project) project = open_sample();
    /* The area is two cells high from row 1. */
    ck_assert_str_eq(fixture_save(project, path, test_hex("1000 4000 0102")), "");
    ck_assert_str_eq(fixture_save(project, path, test_hex("2f00 4000 0102")), "");
    assert_contains(fixture_save(project, path, test_hex("0f00 4000 0102")),
                    "no lap will ever count");
    assert_contains(fixture_save(project, path, test_hex("3000 4000 0102")),
                    "the lap line at y 48 is outside its area, which covers y 16 to 47");
    assert_contains(sh("cartfs check " KART), CIRCUIT "lap-line.bin: the lap line at y 48");
}

TEST(a_kart_in_no_area_is_warned_of_whichever_file_is_saved)
{
    g_autoptr(cfs_project) project = open_sample();
    assert_contains(fixture_save(project, CIRCUIT "start.bin", test_hex("2000 0000 e0ff")),
                    "kart 1 starts at x 32, y 0, which is in no area");

    /* The last kart is in cell 0,10. A triangle covers the cells whose distances add up to less
     * than its side, and the seventh is in cell 2,9. */
    ck_assert_str_eq(fixture_save(project, CIRCUIT "ai.bin", test_hex("000000030b ff 000000")), "");
    ck_assert_str_eq(fixture_save(project, CIRCUIT "ai.bin", test_hex("0200000c ff 000000")), "");
    assert_contains(fixture_save(project, CIRCUIT "ai.bin", test_hex("0200000b ff 000000")),
                    "kart 7 starts at x 32, y 144");
    assert_contains(fixture_save(project, CIRCUIT "ai.bin", test_hex("000000030a ff 000000")),
                    "kart 8 starts at x 0, y 168");
    ck_assert_str_eq(sh("cartfs check " KART " 2>&1 | grep -c 'in no area'"), "1\n");
}

TEST(moving_the_start_together_with_its_area_gives_no_warning)
{
    g_autoptr(cfs_project) project = open_sample();
    sh("mkdir -p tree/" CIRCUIT);
    test_write("tree/" CIRCUIT "start.bin", test_hex("2000 0000 e0ff"));
    test_write("tree/" CIRCUIT "ai.bin", test_hex("000000030b ff 000000"));
    ck_assert_ptr_null(strstr(sh("cartfs import " KART " tree"), "warning"));
}

TEST(a_tile_that_loses_its_picture_is_warned_of)
{
    const char *tileset = "themes/0-ghost-valley/tileset.bin";
    g_autoptr(cfs_project) project = open_sample();
    assert_contains(fixture_save(project, CIRCUIT "theme.bin", BYTES(0x0E)),
                    "is past the 12 tiles of themes/7-rainbow-road/tileset.bin and will be drawn "
                    "as garbage in mario-circuit-1");
    assert_contains(
        fixture_save(project, tileset,
                     cfs_span_slice(fixture_content(project, tileset), 0, 256 + 32 * 16)),
        "garbage in ghost-valley-3");
}
