/* Map changes: rectangles of cells that events lay over a map, such as an opened door.
 *
 * In the ROM a list's records point at cells that may lie anywhere, and be shared. Its file holds
 * the records, the end mark, then each record's cells in turn, with pointers as file offsets.
 * A record with a null pointer, which FEBuilder leaves when it enlarges a list, has no cells. */
#pragma once

#include "cartfs/catalog/scan.h"
#include "cartfs/games/fe/format.h"

enum {
    CFS_FE_CHANGE_SIZE = 12,
    CFS_FE_CHANGE_SPARE = 5, /* three bytes that the game does not read */
    CFS_FE_CHANGE_SPARE_SIZE = 3,
    CFS_FE_CHANGE_POINTER = 8,
    CFS_FE_CHANGE_LAST_ID = 0x7F, /* an id is signed, and a negative one ends the list */

    /* These limits are cartfs's own, and far above what any chapter needs. */
    CFS_FE_CHANGE_LIMIT = 256,
    CFS_FE_CHANGES_MAX_SIZE = 0x80000,
};

struct cfs_fe_change {
    uint8_t id, x, y, width, height;
    bool is_null;          /* it has a rectangle, but a null pointer in place of cells */
    uint32_t offset;       /* of its cells, in the file or the ROM that it was read from */
    struct cfs_span cells; /* short if the file or the ROM ends too soon */
};

struct cfs_fe_changes {
    struct cfs_fe_change records[CFS_FE_CHANGE_LIMIT];
    uint32_t count;
    bool ended; /* the records stop at an end mark */
};

extern const uint8_t cfs_fe_end_mark[CFS_FE_CHANGE_SIZE];

static inline uint32_t cfs_fe_change_bytes(const struct cfs_fe_change *change)
{
    return change->is_null ? 0 : (uint32_t)CFS_FE_CELL_SIZE * change->width * change->height;
}

/* Where the cells begin in the list's file. */
static inline uint32_t cfs_fe_cells_start(const struct cfs_fe_changes *list)
{
    return (list->count + 1) * CFS_FE_CHANGE_SIZE;
}

/* Never fails: it stops at the first record that is incomplete. The cells are borrowed from `file`.
 */
void cfs_fe_changes_parse(struct cfs_span file, struct cfs_fe_changes *list);

/* Reads the list at `offset`; fails with CFS_ERROR_DAMAGED. The cells are borrowed from `rom`. */
bool cfs_fe_changes_read(struct cfs_span rom, uint32_t offset, struct cfs_fe_changes *list,
                         GError **error);

/* The list's file. Every record must have all of its cells. */
GBytes *cfs_fe_changes_format(const struct cfs_fe_changes *list);

void cfs_fe_change_append(GByteArray *out, const struct cfs_fe_change *change, uint32_t spare,
                          uint32_t pointer);

/* The `cross_check` of a map, a list of changes and an entry. Warns of each change that reaches
 * outside its map, in the chapters that have the asset. */
void cfs_fe_changes_cross_check(const cfs_catalog *catalog, const struct cfs_asset *asset,
                                GPtrArray *warnings);

/* The `load`, `validate` and `store` of their kind. */
void cfs_fe_changes_load(cfs_catalog *catalog, struct cfs_asset *asset,
                         const struct cfs_image *image, uint32_t offset);
bool cfs_fe_changes_validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                             struct cfs_span content, GPtrArray *warnings, GError **error);
bool cfs_fe_changes_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                          GError **error);
