#include "support/pictures.h"

#define COLOURS "themes/1-mario-circuit/palette.bin"
#define GPL ART_VIEW "themes/1-mario-circuit/palette.gpl"
#define START "GIMP Palette\nName: " COLOURS "\nColumns: 16\n#\n"
#define FIRST_TWO "255 132 132\t$421f\n  0   0 255\t$fc00\n"

/* The second colour has the bit that is no part of a colour. */
static cfs_project *open_sample(void)
{
    cfs_project *project = picture_sample("smk");
    picture_poke(project, COLOURS, 0, "1f42 00fc");
    return project;
}

TEST(a_palette_is_a_line_for_each_colour)
{
    g_autoptr(cfs_project) project = open_sample();
    ck_assert(g_str_has_prefix(tmx_of(project, GPL), START FIRST_TWO));
}

static const char *const spellings[] = {
    START "8 16 24\t$421f\n  0   0 255\t$fc00\n",
    "\xef\xbb\xbfGIMP Palette\r\n\r\n# mine\r\n8 16 24\r\n0 0 255 Sky blue #2\r\n",
    "GIMP Palette\nChannels: RGBA\n#\n  8  16  24 255\tUntitled\n  0   0 248 255\tUntitled\n",
    "gimp palette\nName: 3 rows\n015\t023\t031\t#0f171f\n0\t0\t255\n",
};

TEST_WITH(each_editors_spelling_gives_the_same_colours, .repeat = G_N_ELEMENTS(spellings))
{
    g_autoptr(cfs_project) project = open_sample();
    struct cfs_span wanted =
        fixture_patched(fixture_content(project, COLOURS), 0, test_hex("410c"));
    tmx_save(project, GPL, tmx_replaced(tmx_of(project, GPL), START FIRST_TWO, spellings[_i]));
    assert_same_bytes(fixture_content(project, COLOURS), wanted);
}

TEST(an_old_file_restores_the_unused_bits_too)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *backup = tmx_of(project, GPL);
    picture_poke(project, COLOURS, 0, "ffff 0000");
    tmx_save(project, GPL, backup);
    ck_assert(cfs_span_matches(fixture_content(project, COLOURS), 0, test_hex("1f42 00fc")));
}

TEST(a_bad_file_is_refused_with_its_line)
{
    static const char *const faults[][3] = {
        {"GIMP Palette", "JASC-PAL", "line 1, column 1: expected the line `GIMP Palette`"},
        {"255 132 132", "255 256 132",
         "line 5, column 5: expected the amount of green, from 0 to 255"},
        {"255 132 132\t$421f", "255 132", "line 5, column 8: expected the amount of blue"},
        {FIRST_TWO, "", "it has 254 colours, but this palette has 256; give them all"},
        {FIRST_TWO, FIRST_TWO FIRST_TWO,
         "it has 258 colours, but this palette has 256; remove the rest"},
    };
    g_autoptr(cfs_project) project = open_sample();
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        tmx_refuse(project, GPL, tmx_replaced(tmx_of(project, GPL), faults[i][0], faults[i][1]),
                   CFS_ERROR_INVALID, faults[i][2]);
    }
}
