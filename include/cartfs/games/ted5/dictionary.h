/* The MAPDICT of a new Huffman set. */
#pragma once

#include <glib.h>

/* It has a code for every byte, and short ones for those that RLEW streams are full of: zero, the
 * usual tag, and small numbers. */
GBytes *cfs_ted5_make_dictionary(void);
