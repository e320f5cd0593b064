/* A map's placement list: which pieces it draws, where and when. */
#pragma once

#include "cartfs/catalog/asset.h"

struct cfs_som_placement {
    uint8_t layer; /* 1 or 2; 0 before the list has chosen one */
    uint8_t flag;  /* an event flag */
    uint8_t range; /* drawn while that flag is from the high nibble to the low one */
    uint16_t piece;
    uint8_t x, y; /* in tiles */
};

/* 0 for layer 1, which is also where a list begins, and 1 for layer 2. */
static inline size_t cfs_som_placement_layer(const struct cfs_som_placement *placement)
{
    return placement->layer == 2;
}

/* Reads the next record that the game can draw into `placement`, which starts zeroed and carries
 * the layer from call to call. A record whose range no flag can be in is disabled, and is passed
 * over. False at the end; the cursor has then overrun if the last record is cut short. */
bool cfs_som_placement_next(struct cfs_cursor *list, struct cfs_som_placement *placement);

/* The name of a range of an event flag's values, if it has one. */
const char *cfs_som_label_range(uint32_t range);

/* Whether a record that is not disabled names the piece. */
bool cfs_som_placements_draw(struct cfs_span content, uint32_t piece);

/* Whether any record of the list names the piece, even a disabled one. */
bool cfs_som_placements_name(struct cfs_span content, uint32_t piece);

/* Whether `piece`, a piece's content, stays inside the layer when placed so. */
bool cfs_som_placement_fits(const struct cfs_som_placement *placement, struct cfs_span piece);

extern const struct cfs_kind cfs_som_placements_kind;
