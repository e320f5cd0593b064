/* Huffman bits without the size word, as in a packed map header. A dictionary is 255 nodes of two
 * words; one that is short or is not a tree is CFS_ERROR_DAMAGED. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* Exactly `size` bytes from the start of `in`. On success `*used` is the count of bytes read. */
GBytes *cfs_huffman_expand(struct cfs_span dictionary, struct cfs_span in, size_t size,
                           size_t *used, GError **error);

/* Pads with zero bits. A byte for which the dictionary has no code is CFS_ERROR_INVALID. */
GBytes *cfs_huffman_pack(struct cfs_span dictionary, struct cfs_span plain, GError **error);
