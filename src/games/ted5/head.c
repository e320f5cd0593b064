#include "cartfs/games/ted5/head.h"

enum {
    ALL_PLANES_MASK = 7,
    EDITOR_TAG = 292,
    EDITOR_HEADER_SIZES = 694,
};

size_t cfs_ted5_stock_head_size(enum cfs_ted5_packing packing)
{
    return 2 + (size_t)CFS_TED5_STOCK_SLOTS * (packing == CFS_TED5_HUFFMAN ? 4 + 1 : 4);
}

enum cfs_ted5_head_type cfs_ted5_guess_head_type(const struct cfs_image *image, size_t part)
{
    if (!image->names[part]) {
        return CFS_TED5_NO_HEAD;
    }
    uint16_t plane_mask = cfs_span_le16(image->parts[part], 0);
    bool is_editors = image->parts[part].size >= CFS_TED5_EDITOR_HEAD_SIZE && plane_mask >= 1 &&
                      plane_mask <= ALL_PLANES_MASK;
    return is_editors ? CFS_TED5_MAPTHEAD : CFS_TED5_USUAL_MAPHEAD;
}

struct cfs_ted5_head cfs_ted5_read_head(const struct cfs_image *image, size_t part,
                                        enum cfs_ted5_head_type type, enum cfs_ted5_packing packing)
{
    uint32_t start = cfs_part_start(part);
    struct cfs_ted5_head head = {.type = type};
    head.tag = start + (type == CFS_TED5_MAPTHEAD ? EDITOR_TAG : 0);
    head.slots = head.tag + (type == CFS_TED5_WIDE_MAPHEAD ? 4 : 2);
    head.slot_count =
        (uint32_t)MIN(CFS_TED5_STOCK_SLOTS, cfs_image_from(image, head.slots).size / 4);
    uint32_t tables_end = head.slots + 4 * CFS_TED5_STOCK_SLOTS;
    if (type == CFS_TED5_MAPTHEAD) {
        head.header_sizes = start + EDITOR_HEADER_SIZES;
        tables_end = start + CFS_TED5_EDITOR_HEAD_SIZE;
    } else if (packing == CFS_TED5_HUFFMAN) {
        head.header_sizes = tables_end;
        tables_end += CFS_TED5_STOCK_SLOTS;
    }
    head.rest = cfs_extent_between(tables_end, start + (uint32_t)image->parts[part].size);
    return head;
}

uint32_t cfs_ted5_slot_value(const struct cfs_image *image, const struct cfs_ted5_head *head,
                             uint32_t slot)
{
    struct cfs_extent table = {head->slots, 4 * head->slot_count};
    return cfs_span_le32(cfs_image_slice(image, table), (size_t)4 * slot);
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

struct cfs_ted5_map cfs_ted5_map_in_slot(const struct cfs_image *image,
                                         const struct cfs_ted5_format *format,
                                         const struct cfs_ted5_head *head, uint32_t slot)
{
    return cfs_ted5_read_map(image, format, cfs_ted5_slot_value(image, head, slot),
                             packed_size(image, head, slot));
}

void cfs_ted5_find_extra_slots(const struct cfs_image *image, const struct cfs_ted5_format *format,
                               struct cfs_ted5_head *head)
{
    if (head->header_sizes) {
        return; /* Another table follows the slots, so their number is fixed. */
    }
    struct cfs_ted5_head longer = *head;
    longer.slot_count += head->rest.length / 4;
    longer.rest.length = 0;
    size_t maps = 0;
    size_t others = 0;
    bool has_empty_slot = false;
    for (uint32_t slot = head->slot_count; slot < MIN(longer.slot_count, CFS_TED5_MAX_SLOTS);
         slot++) {
        uint32_t value = cfs_ted5_slot_value(image, &longer, slot);
        has_empty_slot = has_empty_slot || value == UINT32_MAX;
        if (cfs_ted5_is_offset(value)) {
            struct cfs_ted5_map map = cfs_ted5_map_in_slot(image, format, &longer, slot);
            bool is_map = cfs_ted5_score_map(image, format, &map, 1) > 0;
            maps += is_map;
            others += !is_map;
        }
    }
    if (maps > others || (others == 0 && has_empty_slot)) {
        *head = longer;
    }
}

bool cfs_ted5_head_wants_dictionary(const struct cfs_image *image)
{
    enum cfs_ted5_head_type type = cfs_ted5_guess_head_type(image, CFS_TED5_HEAD);
    struct cfs_ted5_head head = cfs_ted5_read_head(image, CFS_TED5_HEAD, type, CFS_TED5_HUFFMAN);
    size_t maps = 0;
    for (uint32_t slot = 0; slot < head.slot_count; slot++) {
        bool exists = cfs_ted5_is_offset(cfs_ted5_slot_value(image, &head, slot));
        if (exists != (packed_size(image, &head, slot) != 0)) {
            return false;
        }
        maps += exists;
    }
    return maps > 0 && type == CFS_TED5_USUAL_MAPHEAD;
}
