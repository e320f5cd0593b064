/* The layers between a file as the user keeps it and the cartridge's bytes in address order: a
 * zip, then a copier header, then an interleave or a byte swap. */
#pragma once

#include "cartfs/image/console.h"

typedef struct cfs_container cfs_container;

/* Takes the layers off `file`. The caller owns `*image`, which shares the file's memory where it
 * can; the container keeps no more of the file than wrapping needs. */
cfs_container *cfs_container_unwrap(GBytes *file, enum cfs_platform platform, GBytes **image,
                                    GError **error);

/* Takes off only a zip, if there is one. `*dump` keeps its copier header and its byte order. */
cfs_container *cfs_container_unzip(GBytes *file, GBytes **dump, GError **error);

/* The file for `image`, in the form in which it came. A plain file shares the image's memory. */
GBytes *cfs_container_wrap(const cfs_container *container, GBytes *image, GError **error);

enum cfs_platform cfs_container_platform(const cfs_container *container);

/* Such as "plain", or "zip, copier header". Borrowed. */
const char *cfs_container_describe(const cfs_container *container);

void cfs_container_free(cfs_container *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_container, cfs_container_free)
