/* The edit that every program is asked to make: the low byte of a Fire Emblem map's first cell,
 * which must be a multiple of 4. */
#pragma once

#include "fuse/mounted.h"

#define MAP "maps/04.bin"
#define MAP_TEXT "views/text/maps/04.txt"

enum cell {
    CELL_GOOD = 'D',
    CELL_BAD = 'E',
    CELL_FIXED = 'H',
};

/* Repeats a shell condition until it holds. It may be slow, so the limit is in seconds. */
static inline void await(const char *condition)
{
    sh_within(20, "%s", condition);
}

static inline void mount_map(const char *path)
{
    prepare_image(fixture_sample("fe"), path);
    sh("cartfs mount $IMAGE mnt");
}

/* Puts the byte in $HEX and $CHAR, and what the program should write in the file `wanted`. */
static inline void aim_at(enum cell cell)
{
    g_autofree char *hex = g_strdup_printf("%02x", cell);
    const char character[] = {(char)cell, '\0'};
    g_setenv("HEX", hex, TRUE);
    g_setenv("CHAR", character, TRUE);
    if (g_str_equal(g_getenv("PLANE"), MAP_TEXT)) {
        sh("sed \"3s/^..../00$HEX/\" old > wanted");
    } else {
        test_write("wanted", fixture_patched(test_read("old"), 2, test_hex(hex)));
    }
}

/* Leaves the image as it then is in the file `saved`. */
static inline void await_landing(void)
{
    await("cartfs cat $IMAGE $PLANE | cmp - wanted");
    sh("test ! -e mnt/ERRORS.txt && cmp $FILE wanted && cp $IMAGE saved && cp wanted landed");
}

static inline void await_refusal(void)
{
    await("test -e mnt/ERRORS.txt");
    const char *errors = sh("grep \"^$PLANE: \" mnt/ERRORS.txt");
    ck_assert_str_eq(errors, sh("cat mnt/ERRORS.txt"));
    assert_contains(errors, "is 0x0045, which names no metatile");
    assert_contains(errors, "/fe8.gba.cartfs/refused/");
    sh("cmp wanted \"$(sed 's/.*; kept in //' mnt/ERRORS.txt)\" && cmp $IMAGE saved");
}

/* Once the program has gone, the refusal still stands, and the file is back as last saved. */
static inline void assert_taken_back(void)
{
    await("cmp $FILE landed");
    await_refusal();
    assert_contains(sh_fails(1, "sync $FILE"), "Invalid argument");
}
