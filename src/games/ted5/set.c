#include "cartfs/games/ted5/set.h"

#include "cartfs/codecs/huffman.h"

enum {
    DEFAULT_TAG = 0xabcd,
    SHIPPED_TABLES_END = 402,
    EDITOR_TAG = 292,
    EDITOR_HEADER_SIZES = 694,
    HEADER_LENGTHS = 12,
    HEADER_WIDTH = 18,
    HEADER_HEIGHT = 20,
    HEADER_NAME = 22,
};

struct cfs_span cfs_ted5_name_in(struct cfs_span field)
{
    size_t length = 0;
    while (cfs_span_u8(field, length) != 0) {
        length++;
    }
    return cfs_span_slice(field, 0, length);
}

struct cfs_ted5_header cfs_ted5_parse_header(struct cfs_span bytes)
{
    struct cfs_ted5_header header = {
        .width = cfs_span_le16(bytes, HEADER_WIDTH),
        .height = cfs_span_le16(bytes, HEADER_HEIGHT),
    };
    for (size_t plane = 0; plane < CFS_TED5_PLANES; plane++) {
        header.planes[plane].offset = cfs_span_le32(bytes, 4 * plane);
        header.planes[plane].length = cfs_span_le16(bytes, HEADER_LENGTHS + 2 * plane);
    }
    for (size_t i = 0; i < CFS_TED5_NAME_SIZE; i++) {
        header.name[i] = cfs_span_u8(bytes, HEADER_NAME + i);
    }
    return header;
}

void cfs_ted5_format_header(const struct cfs_ted5_header *header,
                            uint8_t bytes[CFS_TED5_HEADER_SIZE])
{
    for (size_t plane = 0; plane < CFS_TED5_PLANES; plane++) {
        struct cfs_extent extent = header->planes[plane];
        cfs_put_int(bytes + 4 * plane, 4, CFS_LITTLE_ENDIAN, extent.offset);
        cfs_put_int(bytes + HEADER_LENGTHS + 2 * plane, 2, CFS_LITTLE_ENDIAN, extent.length);
    }
    cfs_put_int(bytes + HEADER_WIDTH, 2, CFS_LITTLE_ENDIAN, header->width);
    cfs_put_int(bytes + HEADER_HEIGHT, 2, CFS_LITTLE_ENDIAN, header->height);
    memcpy(bytes + HEADER_NAME, header->name, CFS_TED5_NAME_SIZE);
}

bool cfs_ted5_has_legal_size(const struct cfs_ted5_header *header)
{
    uint32_t cells = (uint32_t)header->width * header->height;
    return cells > 0 && cells <= CFS_TED5_MAX_CELLS;
}

GBytes *cfs_ted5_read_plane(const struct cfs_image *image, const struct cfs_ted5_set *set,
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
        &set->chain, cfs_span_slice(data, stored.offset, stored.length), size, used, error);
    if (cells && g_bytes_get_size(cells) != size) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "it unpacks to %zu bytes, not the %zu of %ux%u cells",
                      g_bytes_get_size(cells), size, header->width, header->height);
        return NULL;
    }
    return g_steal_pointer(&cells);
}

struct cfs_ted5_map cfs_ted5_read_map(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                      uint32_t offset, uint32_t packed_size)
{
    bool is_packed = set->packing == CFS_TED5_HUFFMAN;
    struct cfs_ted5_map map = {
        .exists = true,
        .stored = {offset, is_packed ? packed_size : CFS_TED5_HEADER_SIZE},
    };
    struct cfs_span bytes = cfs_span_slice(image->parts[CFS_TED5_DATA], offset, map.stored.length);
    size_t used = 0;
    g_autoptr(GBytes) unpacked = is_packed
                                     ? cfs_huffman_expand(set->chain.options.huffman_dictionary,
                                                          bytes, CFS_TED5_HEADER_SIZE, &used, NULL)
                                     : NULL;
    map.has_header = bytes.size == map.stored.length && (!is_packed || unpacked);
    map.header = cfs_ted5_parse_header(unpacked ? cfs_span_of(unpacked) : bytes);
    return map;
}

/* 0 unless the first stored plane decodes; 2 if it also takes exactly its stored length. */
static size_t score_map(const struct cfs_image *image, const struct cfs_ted5_set *set,
                        const struct cfs_ted5_map *map)
{
    if (!map->has_header || !cfs_ted5_has_legal_size(&map->header)) {
        return 0;
    }
    for (size_t plane = 0; plane < CFS_TED5_PLANES; plane++) {
        size_t used = 0;
        g_autoptr(GBytes) cells = cfs_ted5_read_plane(image, set, &map->header, plane, &used, NULL);
        if (cells) {
            return used == map->header.planes[plane].length ? 2 : 1;
        }
    }
    return 0;
}

static struct cfs_ted5_head read_head(const struct cfs_image *image, size_t part,
                                      enum cfs_ted5_packing packing)
{
    struct cfs_span bytes = image->parts[part];
    uint32_t start = cfs_part_start(part);
    uint16_t plane_mask = cfs_span_le16(bytes, 0);
    struct cfs_ted5_head head = {.slots = start + 2};
    uint32_t tables_end = SHIPPED_TABLES_END;
    if (bytes.size >= CFS_TED5_EDITOR_HEAD_SIZE && plane_mask >= 1 && plane_mask <= 7) {
        head.is_editors = true;
        head.slots += EDITOR_TAG;
        head.header_sizes = start + EDITOR_HEADER_SIZES;
        tables_end = CFS_TED5_EDITOR_HEAD_SIZE;
    } else if (packing == CFS_TED5_HUFFMAN) {
        head.header_sizes = start + SHIPPED_TABLES_END;
        tables_end += CFS_TED5_SLOTS;
    }
    head.slot_count = (uint32_t)MIN(CFS_TED5_SLOTS, cfs_image_from(image, head.slots).size / 4);
    head.rest = cfs_extent_between(start + tables_end, start + (uint32_t)bytes.size);
    return head;
}

uint32_t cfs_ted5_slot_value(const struct cfs_image *image, const struct cfs_ted5_head *head,
                             uint32_t slot)
{
    return cfs_span_le32(cfs_image_from(image, head->slots), (size_t)4 * slot);
}

bool cfs_ted5_is_offset(uint32_t value)
{
    return value != 0 && value != UINT32_MAX;
}

static uint32_t packed_size(const struct cfs_image *image, const struct cfs_ted5_head *head,
                            uint32_t slot)
{
    return cfs_span_u8(cfs_image_from(image, head->header_sizes), slot);
}

static void read_slots(const struct cfs_image *image, struct cfs_ted5_set *set)
{
    const struct cfs_ted5_head *head = &set->heads[0];
    for (uint32_t slot = 0; slot < head->slot_count; slot++) {
        uint32_t value = cfs_ted5_slot_value(image, head, slot);
        /* Some sets have no signature, and slot 0's header at offset 0. */
        if (cfs_ted5_is_offset(value) || (slot == 0 && value == 0)) {
            struct cfs_ted5_map map =
                cfs_ted5_read_map(image, set, value, packed_size(image, head, slot));
            size_t score = score_map(image, set, &map);
            set->maps[slot] = map;
            set->maps[slot].exists = value != 0 || score > 0;
            set->score += score;
        }
    }
}

static bool planes_lie_inside(const struct cfs_ted5_header *header, struct cfs_span data)
{
    uint32_t stored = 0;
    for (size_t plane = 0; plane < CFS_TED5_PLANES; plane++) {
        struct cfs_extent extent = header->planes[plane];
        if (extent.length > 0 && !cfs_span_holds(data, extent.offset, extent.length)) {
            return false;
        }
        stored += extent.length;
    }
    return stored > 0;
}

/* A map counts even if its planes are damaged, so that those after it keep their numbers. */
static void read_marks(const struct cfs_image *image, struct cfs_ted5_set *set)
{
    struct cfs_span data = image->parts[CFS_TED5_DATA];
    size_t count = 0;
    for (size_t at = CFS_TED5_HEADER_SIZE; at < data.size && count < CFS_TED5_SLOTS; at++) {
        const uint8_t *mark =
            memmem(data.data + at, data.size - at, CFS_TED5_MARK.data, CFS_TED5_MARK.size);
        if (!mark) {
            break;
        }
        at = (size_t)(mark - data.data);
        struct cfs_ted5_map map =
            cfs_ted5_read_map(image, set, (uint32_t)at - CFS_TED5_HEADER_SIZE, 0);
        size_t score = score_map(image, set, &map);
        if (score > 0 ||
            (cfs_ted5_has_legal_size(&map.header) && planes_lie_inside(&map.header, data))) {
            set->maps[count++] = map;
            set->score += score;
        }
    }
}

static void read_as(const struct cfs_image *image, enum cfs_ted5_packing packing,
                    struct cfs_ted5_set *set)
{
    static const struct cfs_codec *const outer_codecs[] = {
        [CFS_TED5_RLEW] = &cfs_codec_rlew,
        [CFS_TED5_CARMACK] = &cfs_codec_carmack,
        [CFS_TED5_HUFFMAN] = &cfs_codec_huffman,
    };
    *set = (struct cfs_ted5_set){
        .packing = packing,
        .chain = {outer_codecs[packing],
                  packing == CFS_TED5_RLEW ? NULL : &cfs_codec_rlew,
                  UINT16_MAX,
                  {DEFAULT_TAG, image->parts[CFS_TED5_DICTIONARY]}},
        .heads = {read_head(image, CFS_TED5_HEAD, packing),
                  read_head(image, CFS_TED5_SECOND_HEAD, packing)},
    };
    if (image->names[CFS_TED5_HEAD]) {
        set->chain.options.rlew_tag =
            cfs_span_le16(cfs_image_from(image, set->heads[0].slots - 2), 0);
        read_slots(image, set);
    } else if (packing == CFS_TED5_CARMACK) {
        read_marks(image, set);
    }
}

void cfs_ted5_read_set(const struct cfs_image *image, struct cfs_ted5_set *set)
{
    read_as(image, CFS_TED5_RLEW, set);
    enum cfs_ted5_packing last =
        image->names[CFS_TED5_DICTIONARY] ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK;
    for (enum cfs_ted5_packing packing = CFS_TED5_CARMACK; packing <= last; packing++) {
        struct cfs_ted5_set other;
        read_as(image, packing, &other);
        if (other.score > set->score) {
            *set = other;
        }
    }
}

bool cfs_ted5_head_wants_dictionary(const struct cfs_image *image)
{
    struct cfs_ted5_head head = read_head(image, CFS_TED5_HEAD, CFS_TED5_HUFFMAN);
    size_t maps = 0;
    for (uint32_t slot = 0; slot < head.slot_count; slot++) {
        bool exists = cfs_ted5_is_offset(cfs_ted5_slot_value(image, &head, slot));
        if (exists != (packed_size(image, &head, slot) != 0)) {
            return false;
        }
        maps += exists;
    }
    return maps > 0 && !head.is_editors;
}
