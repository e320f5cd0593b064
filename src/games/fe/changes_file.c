/* A list of map changes as a file: parsing and formatting it. */
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/layout.h"

const uint8_t cfs_fe_end_mark[CFS_FE_CHANGE_SIZE] = {0xFF};

void cfs_fe_changes_parse(struct cfs_span file, struct cfs_fe_changes *list)
{
    for (list->count = 0;; list->count++) {
        struct cfs_span record = cfs_span_from(file, list->count * CFS_FE_CHANGE_SIZE);
        list->ended = cfs_span_u8(record, 0) > CFS_FE_CHANGE_LAST_ID;
        if (list->ended || record.size < CFS_FE_CHANGE_SIZE || list->count == CFS_FE_CHANGE_LIMIT) {
            return;
        }
        struct cfs_fe_change *change = &list->records[list->count];
        *change = (struct cfs_fe_change){
            .id = record.data[0],
            .x = record.data[1],
            .y = record.data[2],
            .width = record.data[3],
            .height = record.data[4],
            .offset = cfs_span_le32(record, CFS_FE_CHANGE_POINTER),
        };
        change->is_null = change->offset == 0 && change->width > 0 && change->height > 0;
        change->cells = cfs_span_slice(file, change->offset, cfs_fe_change_bytes(change));
    }
}

void cfs_fe_change_append(GByteArray *out, const struct cfs_fe_change *change, uint32_t spare,
                          uint32_t pointer)
{
    const uint8_t head[] = {change->id, change->x, change->y, change->width, change->height};
    cfs_append(out, CFS_SPAN(head));
    cfs_append_int(out, CFS_FE_CHANGE_SPARE_SIZE, CFS_LITTLE_ENDIAN, spare);
    cfs_append_int(out, CFS_FE_POINTER_SIZE, CFS_LITTLE_ENDIAN, pointer);
}

GBytes *cfs_fe_changes_format(const struct cfs_fe_changes *list)
{
    GByteArray *out = g_byte_array_new();
    uint32_t offset = cfs_fe_cells_start(list);
    for (uint32_t i = 0; i < list->count; i++) {
        cfs_fe_change_append(out, &list->records[i], 0, list->records[i].is_null ? 0 : offset);
        offset += cfs_fe_change_bytes(&list->records[i]);
    }
    cfs_append(out, CFS_SPAN(cfs_fe_end_mark));
    for (uint32_t i = 0; i < list->count; i++) {
        cfs_append(out, list->records[i].cells);
    }
    return g_byte_array_free_to_bytes(out);
}
