/* The structure of a TED5 map set: a head of up to 100 slots, each leading to a map header in the
 * data file, which leads to up to three planes. */
#pragma once

#include "cartfs/codecs/codec.h"
#include "cartfs/image/image.h"

enum cfs_ted5_part {
    CFS_TED5_DATA,
    CFS_TED5_HEAD,
    CFS_TED5_SECOND_HEAD, /* a set may have both a MAPTHEAD and a MAPHEAD */
    CFS_TED5_DICTIONARY,
};

enum {
    CFS_TED5_SLOTS = 100,
    CFS_TED5_PLANES = 3,
    CFS_TED5_HEADER_SIZE = 38,
    CFS_TED5_NAME_SIZE = 16,
    CFS_TED5_MAX_CELLS = 32767, /* a plane's size in bytes is a 16-bit number */
    CFS_TED5_EDITOR_HEAD_SIZE = 1096,
};

#define CFS_TED5_MARK CFS_SPAN_TEXT("!ID!")

enum cfs_ted5_packing {
    CFS_TED5_RLEW,
    CFS_TED5_CARMACK,
    CFS_TED5_HUFFMAN,
};

/* Offsets are image offsets, so they name the head's part. */
struct cfs_ted5_head {
    bool is_editors;        /* a MAPTHEAD */
    uint32_t slot_count;    /* 0 if there is no such head */
    uint32_t slots;         /* the 32-bit offsets of the map headers */
    uint32_t header_sizes;  /* a MAPTHEAD's 32-bit ones, or Huffman's 8-bit ones; else 0 */
    struct cfs_extent rest; /* what follows the tables */
};

struct cfs_ted5_header {
    struct cfs_extent planes[CFS_TED5_PLANES]; /* length 0: not stored, and the offset is junk */
    uint16_t width, height;
    uint8_t name[CFS_TED5_NAME_SIZE];
};

struct cfs_ted5_map {
    bool exists;
    struct cfs_extent stored; /* of its header */
    bool has_header;          /* false if that cannot be read */
    struct cfs_ted5_header header;
};

struct cfs_ted5_set {
    enum cfs_ted5_packing packing;
    struct cfs_chain chain;
    struct cfs_ted5_head heads[2];
    struct cfs_ted5_map maps[CFS_TED5_SLOTS];
    size_t score; /* how well the files fit together: 0 if no map decodes */
};

/* Tells the packing from the bytes. With no head, finds Carmack maps by their marks. */
void cfs_ted5_read_set(const struct cfs_image *image, struct cfs_ted5_set *set);

/* Whether the head has packed sizes for exactly its maps, as only a Huffman set's does. */
bool cfs_ted5_head_wants_dictionary(const struct cfs_image *image);

/* The map whose header is at `offset`. Huffman headers take at most `packed_size` bytes. */
struct cfs_ted5_map cfs_ted5_read_map(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                      uint32_t offset, uint32_t packed_size);

/* What a head's slot holds, and whether that means a map. */
uint32_t cfs_ted5_slot_value(const struct cfs_image *image, const struct cfs_ted5_head *head,
                             uint32_t slot);
bool cfs_ted5_is_offset(uint32_t value);

/* A stored name ends at a NUL, or fills its field. */
struct cfs_span cfs_ted5_name_in(struct cfs_span field);

struct cfs_ted5_header cfs_ted5_parse_header(struct cfs_span bytes);
void cfs_ted5_format_header(const struct cfs_ted5_header *header,
                            uint8_t bytes[CFS_TED5_HEADER_SIZE]);
bool cfs_ted5_has_legal_size(const struct cfs_ted5_header *header);

/* A plane's cells; fails with CFS_ERROR_DAMAGED. */
GBytes *cfs_ted5_read_plane(const struct cfs_image *image, const struct cfs_ted5_set *set,
                            const struct cfs_ted5_header *header, size_t plane, size_t *used,
                            GError **error);
