/* The smallest pieces in which assets are compared and merged: cells, fields and bytes. */
#pragma once

#include "cartfs/catalog/asset.h"

enum cfs_unit_type {
    CFS_UNIT_CELL,
    CFS_UNIT_FIELD,
    CFS_UNIT_BYTE,
};

struct cfs_unit {
    enum cfs_unit_type type;
    uint32_t x, y;     /* of a cell */
    uint32_t record;   /* of a field */
    const char *field; /* borrowed from the asset's kind */
    uint32_t offset;   /* in the content; of a byte, or of any unit that cfs_units_list gave */
    uint8_t width;     /* 1 to 4 bytes */
    enum cfs_byte_order order;
    uint8_t shift, bits; /* as in a struct cfs_field */
};

/* Whether each unit of the one lies where it does in the other. Not so for grids of different
 * sizes, nor for lists that say where they end. Both must decode. */
bool cfs_units_line_up(const struct cfs_asset *a, const struct cfs_asset *b);

/* Of struct cfs_unit, covering all the content of an asset that lines up with some other. */
GArray *cfs_units_list(const struct cfs_asset *asset);

uint32_t cfs_unit_value(const struct cfs_unit *unit, const struct cfs_asset *asset);
void cfs_unit_put(const struct cfs_unit *unit, uint8_t *content, uint32_t value);

/* "cell 3,14", "record 2 speed" or "byte 0x1f". */
char *cfs_unit_describe(const struct cfs_unit *unit);
