/* Real image programs, saving sheets onto a real mount. */
#include "support/kart.h"
#include "support/pictures.h"

#define TILES "mnt/themes/1-mario-circuit/tileset.bin"
#define SHEET "mnt/" ART_VIEW "themes/1-mario-circuit/tileset.tiles.png"

enum {
    FIRST_PIXELS = 256, /* their offset in the tileset */
    BIT_DEPTH = 24,     /* offsets in a PNG */
    COLOUR_TYPE = 25,
};

enum colour_type {
    RGB = 2,
    INDEXED = 3,
    RGBA = 6,
};

/* Each command loads the sheet $S, gives pixel 0,0 the colour $C of pixel 1,0, and saves it. */
#define MAGICK "mogrify +antialias -fill $C -draw 'point 0,0' "
#define NETPBM "pngtopnm $S > all.ppm && ppmmake $C 1 1 | pnmpaste - 0 0 all.ppm | "

static const struct painter_run {
    const char *command;
    uint8_t depth;
    enum colour_type type;
} runs[] = {
    {MAGICK "-define png:format=png8 $S", 8, INDEXED},
    {MAGICK "-define png:format=png24 -interlace PNG $S", 8, RGB},
    {MAGICK "-define png:format=png64 $S", 16, RGBA},
    {NETPBM "pnmtopng > $S", 4, INDEXED},
    {NETPBM "pamdepth 65535 | pnmtopng -force > $S", 16, RGB},
};

/* The first two pixels get the values 1 and 2. */
static struct cfs_span mount_tiles(void)
{
    picture_mount("smk");
    picture_poke_file(TILES, FIRST_PIXELS, "21");
    g_autofree char *colour =
        g_strdup_printf("#%06x", bitmap_at(bitmap_decode(test_read(SHEET)), 1, 0) >> 8);
    g_setenv("C", colour, TRUE);
    g_setenv("S", SHEET, TRUE);
    return test_read(TILES);
}

static void assert_one_pixel_changed(struct cfs_span before)
{
    assert_same_bytes(test_read(TILES), fixture_patched(before, FIRST_PIXELS, BYTES(0x22)));
    sh("cartfs unmount mnt");
}

TEST_WITH(a_program_paints_one_pixel, .repeat = G_N_ELEMENTS(runs))
{
    struct cfs_span before = mount_tiles();
    sh("cp $S copy.png && S=copy.png && %s", runs[_i].command);
    ck_assert_uint_eq(test_read("copy.png").data[BIT_DEPTH], runs[_i].depth);
    ck_assert_uint_eq(test_read("copy.png").data[COLOUR_TYPE], runs[_i].type);

    sh("%s", runs[_i].command);
    assert_one_pixel_changed(before);
}

static const char *needs_gimp(void)
{
    g_autofree char *program = g_find_program_in_path("gimp-console-2.10");
    return program ? NULL : "GIMP 2.10 is not installed";
}

TEST_WITH(gimp_paints_one_pixel, .skip = needs_gimp, .timeout = 120)
{
    struct cfs_span before = mount_tiles();
    const char *script =
        "(let* ((image (car (file-png-load 1 \"" SHEET "\" \"\")))"
        "       (layer (car (gimp-image-get-active-layer image))))"
        "  (gimp-drawable-set-pixel layer 0 0 1 (cadr (gimp-drawable-get-pixel layer 1 0)))"
        "  (file-png-save-defaults 1 image layer \"" SHEET "\" \"\"))";
    sh("HOME=$PWD timeout 100 gimp-console-2.10 --no-data --no-fonts -b '%s' -b '(gimp-quit 0)'",
       script);
    assert_one_pixel_changed(before);
}
