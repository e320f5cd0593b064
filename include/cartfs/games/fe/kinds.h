/* The kinds of asset in a Fire Emblem ROM. */
#pragma once

#include "cartfs/catalog/report.h"
#include "cartfs/games/fe/layout.h"

/* The BIOS reads a stream from a multiple of 4. Event scripts and patches may hold pointers that
 * we do not know, so only an asset itself reuses the bytes that it left. */
#define CFS_FE_PLACEMENT(padded_to)                                                                \
    {                                                                                              \
        .reuse = CFS_REUSE_SELF, .alignment = 4, .padding = (padded_to)                            \
    }

#define CFS_FE_FOREIGN_ROWS                                                                        \
    "the moved chapter table seems to end before this row, so these may be other data's bytes"

extern const struct cfs_kind cfs_fe_map_kind;
extern const struct cfs_kind cfs_fe_config_kind;
extern const struct cfs_kind cfs_fe_tileset_kind;
extern const struct cfs_kind cfs_fe_palette_kind;
extern const struct cfs_kind cfs_fe_changes_kind;

/* NULL for an id that has no name. */
const char *cfs_fe_terrain_name(uint32_t id);

const struct cfs_kind *cfs_fe_entry_kind(const struct cfs_fe_layout *layout);

/* Stores an entry, after checking each index that changed. */
bool cfs_fe_entry_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error);

void cfs_fe_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report);
