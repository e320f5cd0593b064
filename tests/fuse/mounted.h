/* Real mounts. Shell commands find the image in $IMAGE, the path of one of its planes in $PLANE,
 * and that plane's file in the mount in $FILE. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "support/fixture.h"

#define PLANE "maps/00/plane0.bin"
#define FILE_IN_MOUNT "mnt/" PLANE

#define MOUNT_TEST(name) TEST_WITH(name, .skip = needs_fuse)

static inline const char *needs_fuse(void)
{
    return access("/dev/fuse", R_OK | W_OK) == 0 ? NULL : "/dev/fuse cannot be opened";
}

/* Also leaves the plane in the file `old`, and in `new` with its byte 200 changed to Z. */
static inline void prepare_image(const char *image, const char *plane)
{
    g_setenv("IMAGE", image, TRUE);
    g_setenv("PLANE", plane, TRUE);
    g_autofree char *file = g_build_filename("mnt", plane, NULL);
    g_setenv("FILE", file, TRUE);
    sh("mkdir mnt && cartfs cat $IMAGE $PLANE > old");
    test_write("new", fixture_patched(test_read("old"), 200, CFS_SPAN_TEXT("Z")));
    sh_fails(1, "cmp old new");
}

static inline void prepare_sample(void)
{
    prepare_image(fixture_sample("ted5"), PLANE);
}

static inline void mount_sample(void)
{
    prepare_sample();
    sh("cartfs mount $IMAGE mnt");
}

/* Mounts with -f. The log goes to the file `log`, the process id to `pid`, and at the end the exit
 * status to `status`. */
static inline void mount_sample_in_front(void)
{
    prepare_sample();
    sh("(cartfs mount $IMAGE mnt -f & echo $! > pid; wait $!; echo $? > status) &> log &");
    sh_eventually("[ -s pid -a -e $FILE ]");
}

static inline void assert_plane_is(const char *file)
{
    sh("cartfs cat $IMAGE $PLANE | cmp - %s", file);
}
