/* The files beside an image, such as a game's program and graphics. They are no part of the image,
 * and are only ever read. A game reads them when it first needs them and keeps the result here,
 * where every snapshot of the image finds it. */
#pragma once

#include <glib.h>

typedef struct cfs_neighbours {
    /* Absolute paths. */
    char *file;    /* of part 0 */
    char *named;   /* the file or folder that the user gave as the image */
    char *palette; /* the palette file that the user named; NULL if none */

    GHashTable *loaded; /* for neighbours.c alone */
} cfs_neighbours;

/* How a game makes something of the files. */
struct cfs_neighbour_reader {
    void *(*read)(cfs_neighbours *neighbours); /* never returns NULL */
    GDestroyNotify free;
};

/* Reads nothing. `palette` may be NULL. */
cfs_neighbours *cfs_neighbours_new(const char *file, const char *named, const char *palette);
void cfs_neighbours_free(cfs_neighbours *neighbours);

/* What the reader returned when this was first called with it. It lasts as long as `neighbours`. */
const void *cfs_neighbours_get(cfs_neighbours *neighbours,
                               const struct cfs_neighbour_reader *reader);
