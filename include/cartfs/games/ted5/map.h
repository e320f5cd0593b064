/* One map of a TED5 set: a header in the data file, which leads to its planes. */
#pragma once

#include "cartfs/codecs/codec.h"
#include "cartfs/image/image.h"

enum cfs_ted5_part {
    CFS_TED5_DATA,
    CFS_TED5_HEAD,
    CFS_TED5_SECOND_HEAD, /* a set may have both a MAPTHEAD and a MAPHEAD */
    CFS_TED5_DICTIONARY,
    CFS_TED5_ATTRIBUTES, /* the TILEINFO that a mod's script loads */
};

enum {
    CFS_TED5_STOCK_PLANES = 3, /* modified engines have more */
    CFS_TED5_MAX_PLANES = 16,
    CFS_TED5_NAME_SIZE = 16,
    CFS_TED5_MAX_CELLS = 32767, /* a plane's size in bytes is a 16-bit number */
};

#define CFS_TED5_SIGNATURE CFS_SPAN_TEXT("TED5v1.0")
#define CFS_TED5_MARK CFS_SPAN_TEXT("!ID!")

enum cfs_ted5_packing {
    CFS_TED5_RLEW,
    CFS_TED5_CARMACK,
    CFS_TED5_HUFFMAN,
};

/* How every map of a set is stored. No file states the packing or the number of planes. */
struct cfs_ted5_format {
    enum cfs_ted5_packing packing;
    struct cfs_chain chain;
    size_t plane_count; /* that a header has fields for */
};

struct cfs_ted5_header {
    /* A plane of length 0 is not stored, and its offset is junk. Those past the format's count are
     * all zero. */
    struct cfs_extent planes[CFS_TED5_MAX_PLANES];
    uint16_t width, height;
    uint8_t name[CFS_TED5_NAME_SIZE];
};

struct cfs_ted5_map {
    bool exists;
    struct cfs_extent stored; /* of its header */
    bool has_header;          /* false if that cannot be read */
    struct cfs_ted5_header header;
};

/* Engines skip the banner that opens a data file, so each editor writes its own, and some none. */
bool cfs_ted5_has_known_banner(struct cfs_span file);

/* The first 8 bytes of the file if they are a known banner, and otherwise TED5's signature. */
struct cfs_span cfs_ted5_banner(struct cfs_span file);

/* Unpacked: 38 bytes for three planes. */
uint32_t cfs_ted5_header_size(const struct cfs_ted5_format *format);

struct cfs_ted5_header cfs_ted5_parse_header(const struct cfs_ted5_format *format,
                                             struct cfs_span bytes);
GBytes *cfs_ted5_format_header(const struct cfs_ted5_format *format,
                               const struct cfs_ted5_header *header);

/* A header and a plane as the data file stores them. These fail if the result is too long for its
 * length field, or has a byte that a Huffman dictionary lacks. */
GBytes *cfs_ted5_pack_header(const struct cfs_ted5_format *format,
                             const struct cfs_ted5_header *header, GError **error);
GBytes *cfs_ted5_pack_plane(const struct cfs_ted5_format *format, size_t plane,
                            struct cfs_span cells, GError **error);

bool cfs_ted5_has_legal_size(const struct cfs_ted5_header *header);

/* A stored name ends at a NUL, or fills its field. */
struct cfs_span cfs_ted5_name_in(struct cfs_span field);

/* The map whose header is at `offset`. Huffman headers take at most `packed_size` bytes. */
struct cfs_ted5_map cfs_ted5_read_map(const struct cfs_image *image,
                                      const struct cfs_ted5_format *format, uint32_t offset,
                                      uint32_t packed_size);

/* A plane's cells; fails with CFS_ERROR_DAMAGED. */
GBytes *cfs_ted5_read_plane(const struct cfs_image *image, const struct cfs_ted5_format *format,
                            const struct cfs_ted5_header *header, size_t plane, size_t *used,
                            GError **error);

enum {
    CFS_TED5_EXACT_SCORE = 2
};

/* The evidence that the map has this format. A plane that decodes counts 1, or CFS_TED5_EXACT_SCORE
 * if it takes exactly its stored length. Stops once `planes` of them have decoded. */
size_t cfs_ted5_score_map(const struct cfs_image *image, const struct cfs_ted5_format *format,
                          const struct cfs_ted5_map *map, size_t planes);

/* Where the `!ID!` of a map belongs: after its header or, in a MAPTEMP, after the planes that
 * follow the header with no gap. The extent is empty if no mark is there. */
struct cfs_extent cfs_ted5_find_mark(const struct cfs_image *image,
                                     const struct cfs_ted5_format *format,
                                     const struct cfs_ted5_map *map);
