/* The game's own files beside a set: its graphics, and the tables in its program. They are read
 * once, when they are first asked for. */
#pragma once

#include "cartfs/catalog/report.h"
#include "cartfs/games/ted5/art/egagraph.h"
#include "cartfs/games/ted5/art/palette.h"
#include "cartfs/games/ted5/art/vswap.h"
#include "cartfs/games/ted5/script.h"
#include "cartfs/image/image.h"

struct cfs_ted5_files {
    GPtrArray *programs; /* of GBytes: the image of each DOS program that could be read */

    /* For Keen's family. `layout` is all zero for any other. */
    struct cfs_egagraph_layout layout;
    cfs_egagraph *tiles;     /* NULL if they could not be read */
    cfs_ted5_script *script; /* NULL unless the set is a CKPatch mod's */

    /* For Wolfenstein's family. */
    GBytes *vswap_file; /* NULL unless it is sound */
    struct cfs_vswap vswap;

    GError *why_no_art; /* NULL if maps can be drawn. Absent graphics are CFS_ERROR_NOT_FOUND */
    struct cfs_ted5_palette palette; /* only if they can */
    GPtrArray *sources;              /* the names of the files that the art came from */
};

/* NULL for an image that is only in memory. The result lasts as long as the project. */
const struct cfs_ted5_files *cfs_ted5_files_beside(const struct cfs_image *image);

/* Says which art was found or what is missing, and warns of files that are there but unusable. */
void cfs_ted5_report_art(const struct cfs_image *image, struct cfs_report *report);
