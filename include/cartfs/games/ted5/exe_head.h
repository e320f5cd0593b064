/* A head that is no file of the set. Keen and Catacomb keep theirs inside the game's EXE, and a
 * mod's script may load one from the middle of an object file. Such a head is only ever read. */
#pragma once

#include "cartfs/games/ted5/script.h"
#include "cartfs/games/ted5/set.h"

/* It lasts as long as the image's neighbours. */
struct cfs_ted5_exe_head {
    char *file; /* the name of the file that holds it */
    GBytes *head;
    GBytes *dictionary; /* NULL unless the maps are Huffman-packed */
    size_t head_offset; /* in the program's image */
};

/* For a set that lacks its head or its dictionary: replaces `set` with the reading that the files
 * beside it give, unless that finds fewer maps. Returns what it used; NULL if `set` stays. */
const struct cfs_ted5_exe_head *cfs_ted5_read_with_exe(const struct cfs_image *image,
                                                       struct cfs_ted5_set *set);

/* The head beside the set that leads to most of its maps; NULL if none leads to any. */
const struct cfs_ted5_exe_head *cfs_ted5_find_exe_head(const struct cfs_image *image);

/* Whether a CKPatch script beside the set makes the game load the set's head file. */
bool cfs_ted5_script_loads_head(const struct cfs_image *image);
