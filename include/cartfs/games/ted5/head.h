/* The head of a TED5 set: the RLEW tag, and a slot for each map with the offset of its header. */
#pragma once

#include "cartfs/games/ted5/map.h"

enum {
    CFS_TED5_STOCK_SLOTS = 100, /* modified engines have more */
    CFS_TED5_MAX_SLOTS = 1000,
    CFS_TED5_EDITOR_HEAD_SIZE = 1096,
    CFS_TED5_USUAL_TAG = 0xabcd,
};

enum cfs_ted5_head_type {
    CFS_TED5_NO_HEAD,
    CFS_TED5_MAPTHEAD, /* TED5's own */
    CFS_TED5_USUAL_MAPHEAD,
    CFS_TED5_WIDE_MAPHEAD, /* for four planes or more: a word that engines ignore follows the tag */
};

/* Offsets are image offsets, so they name the head's part. */
struct cfs_ted5_head {
    enum cfs_ted5_head_type type;
    uint32_t tag;
    uint32_t slots;         /* the 32-bit offsets of the map headers */
    uint32_t slot_count;    /* 0 if there is no such head */
    uint32_t header_sizes;  /* a MAPTHEAD's 32-bit ones, or Huffman's 8-bit ones; else 0 */
    struct cfs_extent rest; /* what follows the tables */
};

/* Of a MAPHEAD with the stock number of slots, and no TILEINFO. */
size_t cfs_ted5_stock_head_size(enum cfs_ted5_packing packing);

/* What the part's length and first word suggest. Only decoding its maps can tell for sure. */
enum cfs_ted5_head_type cfs_ted5_guess_head_type(const struct cfs_image *image, size_t part);

/* Takes the part as a head of that type with at most the stock number of slots. */
struct cfs_ted5_head cfs_ted5_read_head(const struct cfs_image *image, size_t part,
                                        enum cfs_ted5_head_type type,
                                        enum cfs_ted5_packing packing);

/* Turns the rest of a MAPHEAD into slots if most of its entries, empty ones aside, lead to maps,
 * or if all are empty and some are ffffffff. Otherwise that is TILEINFO. The count may then exceed
 * CFS_TED5_MAX_SLOTS. */
void cfs_ted5_find_extra_slots(const struct cfs_image *image, const struct cfs_ted5_format *format,
                               struct cfs_ted5_head *head);

/* What a slot holds, which is 0 past the last, and whether that means a map. */
uint32_t cfs_ted5_slot_value(const struct cfs_image *image, const struct cfs_ted5_head *head,
                             uint32_t slot);
bool cfs_ted5_is_offset(uint32_t value);

/* The map at the slot's offset, even if that offset means that there is none. */
struct cfs_ted5_map cfs_ted5_map_in_slot(const struct cfs_image *image,
                                         const struct cfs_ted5_format *format,
                                         const struct cfs_ted5_head *head, uint32_t slot);

/* Whether the head has packed sizes for exactly its maps, as only a Huffman set's does. */
bool cfs_ted5_head_wants_dictionary(const struct cfs_image *image);
