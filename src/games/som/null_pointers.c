/* The values in the piece table that stand for "no piece". */
#include "cartfs/games/som/som.h"

/* The ids that may point just past the last piece of a retail area. */
static const struct {
    uint32_t first, last, offset;
} end_marks[] = {{754, 767, 0xFFCFE}, {884, 886, 0xC92F1}, {903, CFS_SOM_PIECE_COUNT - 1, 0xCFBA2}};

bool cfs_som_is_null_offset(uint32_t offset)
{
    for (size_t i = 0; i < G_N_ELEMENTS(end_marks); i++) {
        if (offset == end_marks[i].offset) {
            return true;
        }
    }
    return offset % CFS_SOM_BANK_SIZE == CFS_SOM_NO_PIECE;
}

bool cfs_som_is_null_for(uint32_t id, uint32_t offset)
{
    for (size_t i = 0; i < G_N_ELEMENTS(end_marks); i++) {
        if (id >= end_marks[i].first && id <= end_marks[i].last && offset == end_marks[i].offset) {
            return true;
        }
    }
    return offset % CFS_SOM_BANK_SIZE == CFS_SOM_NO_PIECE;
}
