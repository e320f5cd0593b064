/* Plain file I/O on a mount, in which failure is an answer rather than the end of the test. */
#pragma once

#include <stdio.h>

#include "fuse/mounted.h"

/* Whether the write and the close both worked. */
static inline bool try_save(const char *mount, const char *path, struct cfs_span content)
{
    g_autofree char *file = g_build_filename(mount, path, NULL);
    int descriptor = open(file, O_WRONLY | O_TRUNC);
    if (descriptor < 0) {
        return false;
    }
    bool written = write(descriptor, content.data, content.size) == (ssize_t)content.size;
    return close(descriptor) == 0 && written;
}

/* `flags` are those of renameat2. */
static inline bool try_rename(const char *mount, const char *from, const char *to, unsigned flags)
{
    g_autofree char *source = g_build_filename(mount, from, NULL);
    g_autofree char *target = g_build_filename(mount, to, NULL);
    return renameat2(AT_FDCWD, source, AT_FDCWD, target, flags) == 0;
}

/* NULL if it cannot be read. */
static inline GBytes *try_read(const char *mount, const char *path)
{
    g_autofree char *file = g_build_filename(mount, path, NULL);
    return cfs_file_read_stream(file, CFS_IMAGE_LIMIT, NULL);
}
