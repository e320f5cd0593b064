/* The ways in which a sheet or a palette gets into an image. */
#include "support/kart.h"
#include "support/pictures.h"

#define GHOST "themes/0-ghost-valley/"
#define RAINBOW "themes/7-rainbow-road/"

/* Keeps Rainbow Road's art in the folder `rainbow`, in the raw and art views. */
static void keep_rainbow_art(void)
{
    test_write(KART, kart_image(SMK_US, 0));
    sh("cartfs extract " KART " raw && cartfs extract " KART " art --view art");
    sh("mkdir rainbow && cp raw/" RAINBOW "* art/" RAINBOW "* rainbow");
    sh_fails(1, "cmp rainbow/tileset.bin raw/" GHOST "tileset.bin");
    sh_fails(1, "cmp rainbow/palette.bin raw/" GHOST "palette.bin");
}

static void assert_ghost_valley_has_it(void)
{
    sh("cartfs cat " KART " " GHOST "tileset.bin | cmp - rainbow/tileset.bin");
    sh("cartfs cat " KART " " GHOST "palette.bin | cmp - rainbow/palette.bin");
}

TEST(a_mount_saves_art)
{
    keep_rainbow_art();
    sh("mkdir mnt && cartfs mount " KART " mnt");
    sh("cp rainbow/palette.gpl rainbow/tileset.tiles.png mnt/" ART_VIEW GHOST);
    sh("cartfs unmount mnt");
    assert_ghost_valley_has_it();
}

TEST(import_saves_art)
{
    keep_rainbow_art();
    sh("cp rainbow/palette.gpl rainbow/tileset.tiles.png art/" GHOST);
    sh("cartfs import " KART " art");
    assert_ghost_valley_has_it();
}

TEST(put_saves_art)
{
    keep_rainbow_art();
    sh("cartfs put " KART " " ART_VIEW GHOST "palette.gpl rainbow/palette.gpl");
    sh("cartfs put " KART " " ART_VIEW GHOST "tileset.tiles.png rainbow/tileset.tiles.png");
    assert_ghost_valley_has_it();
}
