/* A head that is no file of the set. Keen and Catacomb keep theirs inside the game's EXE, and a
 * mod's script may load one from the middle of an object file. Such a head is only ever read. */
#pragma once

#include "cartfs/games/ted5/script.h"
#include "cartfs/games/ted5/set.h"
#include "cartfs/image/neighbours.h"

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

/* What to give cfs_ted5_script_find: the script that the user named, or else the data file. */
const char *cfs_ted5_script_place(const cfs_neighbours *neighbours);

/* The script that loads the set; NULL if there is none, if several disagree, or for NULL. */
cfs_ted5_script *cfs_ted5_script_beside(const cfs_neighbours *neighbours);

/* Whether a CKPatch script beside the set makes the game load the set's head file. */
bool cfs_ted5_script_loads_head(const struct cfs_image *image);
