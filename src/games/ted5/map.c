#include "cartfs/games/ted5/map.h"

#include "cartfs/codecs/huffman.h"

bool cfs_ted5_has_known_banner(struct cfs_span file)
{
    static const char *const banners[] = {"TED5v", "TED6v", "TOMv", "CED0."};
    for (size_t i = 0; i < G_N_ELEMENTS(banners); i++) {
        if (cfs_span_matches(file, 0,
                             (struct cfs_span){(const uint8_t *)banners[i], strlen(banners[i])})) {
            return true;
        }
    }
    return false;
}

struct cfs_span cfs_ted5_banner(struct cfs_span file)
{
    size_t size = CFS_TED5_SIGNATURE.size;
    return file.size >= size && cfs_ted5_has_known_banner(file) ? cfs_span_slice(file, 0, size)
                                                                : CFS_TED5_SIGNATURE;
}

uint32_t cfs_ted5_header_size(const struct cfs_ted5_format *format)
{
    /* An offset and a length for each plane, then the width, the height and the name. */
    return (uint32_t)format->plane_count * (4 + 2) + 2 + 2 + CFS_TED5_NAME_SIZE;
}

struct cfs_ted5_header cfs_ted5_parse_header(const struct cfs_ted5_format *format,
                                             struct cfs_span bytes)
{
    struct cfs_cursor cursor = {.span = bytes};
    struct cfs_ted5_header header = {0};
    for (size_t plane = 0; plane < format->plane_count; plane++) {
        header.planes[plane].offset = cfs_cursor_int(&cursor, 4, CFS_LITTLE_ENDIAN);
    }
    for (size_t plane = 0; plane < format->plane_count; plane++) {
        header.planes[plane].length = cfs_cursor_le16(&cursor);
    }
    header.width = cfs_cursor_le16(&cursor);
    header.height = cfs_cursor_le16(&cursor);
    for (size_t i = 0; i < CFS_TED5_NAME_SIZE; i++) {
        header.name[i] = cfs_cursor_u8(&cursor);
    }
    return header;
}

GBytes *cfs_ted5_format_header(const struct cfs_ted5_format *format,
                               const struct cfs_ted5_header *header)
{
    GByteArray *bytes = g_byte_array_sized_new(cfs_ted5_header_size(format));
    for (size_t plane = 0; plane < format->plane_count; plane++) {
        cfs_append_int(bytes, 4, CFS_LITTLE_ENDIAN, header->planes[plane].offset);
    }
    for (size_t plane = 0; plane < format->plane_count; plane++) {
        cfs_append_int(bytes, 2, CFS_LITTLE_ENDIAN, header->planes[plane].length);
    }
    cfs_append_int(bytes, 2, CFS_LITTLE_ENDIAN, header->width);
    cfs_append_int(bytes, 2, CFS_LITTLE_ENDIAN, header->height);
    cfs_append(bytes, CFS_SPAN(header->name));
    return g_byte_array_free_to_bytes(bytes);
}

GBytes *cfs_ted5_pack_header(const struct cfs_ted5_format *format,
                             const struct cfs_ted5_header *header, GError **error)
{
    g_autoptr(GBytes) bytes = cfs_ted5_format_header(format, header);
    if (format->packing != CFS_TED5_HUFFMAN) {
        return g_steal_pointer(&bytes);
    }
    g_autoptr(GBytes) packed =
        cfs_huffman_pack(format->chain.options.huffman_dictionary, cfs_span_of(bytes), error);
    if (packed && g_bytes_get_size(packed) > UINT8_MAX) {
        cfs_error_set(error, CFS_ERROR_NO_SPACE,
                      "the map's header packs to %zu bytes, but its length must fit 8 bits; give "
                      "the map a shorter name",
                      g_bytes_get_size(packed));
        return NULL;
    }
    return g_steal_pointer(&packed);
}

GBytes *cfs_ted5_pack_plane(const struct cfs_ted5_format *format, size_t plane,
                            struct cfs_span cells, GError **error)
{
    g_autoptr(GBytes) packed = cfs_chain_encode(&format->chain, cells, NULL, error);
    if (packed && g_bytes_get_size(packed) > UINT16_MAX) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "plane %zu packs to %zu bytes, but its length must fit 16 bits; make the map "
                      "smaller or simpler",
                      plane, g_bytes_get_size(packed));
        return NULL;
    }
    return g_steal_pointer(&packed);
}

bool cfs_ted5_has_legal_size(const struct cfs_ted5_header *header)
{
    uint32_t cells = (uint32_t)header->width * header->height;
    return cells > 0 && cells <= CFS_TED5_MAX_CELLS;
}

struct cfs_span cfs_ted5_name_in(struct cfs_span field)
{
    size_t length = 0;
    while (cfs_span_u8(field, length) != 0) {
        length++;
    }
    return cfs_span_slice(field, 0, length);
}

struct cfs_ted5_map cfs_ted5_read_map(const struct cfs_image *image,
                                      const struct cfs_ted5_format *format, uint32_t offset,
                                      uint32_t packed_size)
{
    bool is_packed = format->packing == CFS_TED5_HUFFMAN;
    uint32_t size = cfs_ted5_header_size(format);
    struct cfs_ted5_map map = {.exists = true, .stored = {offset, is_packed ? packed_size : size}};
    struct cfs_span bytes = cfs_span_slice(image->parts[CFS_TED5_DATA], offset, map.stored.length);
    struct cfs_span dictionary = format->chain.options.huffman_dictionary;
    size_t used = 0;
    g_autoptr(GBytes) unpacked =
        is_packed ? cfs_huffman_expand(dictionary, bytes, size, &used, NULL) : NULL;
    map.has_header = bytes.size == map.stored.length && (!is_packed || unpacked);
    map.header = cfs_ted5_parse_header(format, unpacked ? cfs_span_of(unpacked) : bytes);
    return map;
}

GBytes *cfs_ted5_read_plane(const struct cfs_image *image, const struct cfs_ted5_format *format,
                            const struct cfs_ted5_header *header, size_t plane, size_t *used,
                            GError **error)
{
    struct cfs_span data = image->parts[CFS_TED5_DATA];
    struct cfs_extent stored = header->planes[plane];
    size_t size = (size_t)2 * header->width * header->height;
    if (!cfs_span_holds(data, stored.offset, stored.length)) {
        cfs_error_set(error, CFS_ERROR_DAMAGED, "its %u bytes pass the end of the file at 0x%zx",
                      stored.length, data.size);
        return NULL;
    }
    g_autoptr(GBytes) cells = cfs_chain_decode(
        &format->chain, cfs_span_slice(data, stored.offset, stored.length), size, used, error);
    if (cells && g_bytes_get_size(cells) != size) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "it unpacks to %zu bytes, not the %zu of %ux%u cells",
                      g_bytes_get_size(cells), size, header->width, header->height);
        return NULL;
    }
    return g_steal_pointer(&cells);
}

size_t cfs_ted5_score_map(const struct cfs_image *image, const struct cfs_ted5_format *format,
                          const struct cfs_ted5_map *map, size_t planes)
{
    if (!map->has_header || !cfs_ted5_has_legal_size(&map->header)) {
        return 0;
    }
    size_t score = 0;
    for (size_t plane = 0; plane < format->plane_count && planes > 0; plane++) {
        size_t used = 0;
        g_autoptr(GBytes) cells =
            cfs_ted5_read_plane(image, format, &map->header, plane, &used, NULL);
        if (cells) {
            score += used == map->header.planes[plane].length ? CFS_TED5_EXACT_SCORE : 1;
            planes--;
        }
    }
    return score;
}

struct cfs_extent cfs_ted5_find_mark(const struct cfs_image *image,
                                     const struct cfs_ted5_format *format,
                                     const struct cfs_ted5_map *map)
{
    uint32_t at = cfs_extent_end(map->stored);
    for (size_t plane = 0; format->packing == CFS_TED5_RLEW && plane < format->plane_count;
         plane++) {
        struct cfs_extent stored = map->header.planes[plane];
        at = stored.offset == at ? cfs_extent_end(stored) : at;
    }
    bool found =
        map->has_header && cfs_span_matches(image->parts[CFS_TED5_DATA], at, CFS_TED5_MARK);
    return (struct cfs_extent){at, found ? (uint32_t)CFS_TED5_MARK.size : 0};
}
