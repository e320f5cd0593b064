/* Reading and writing single cells of a TED5 map. */
#pragma once

#include "support/fixture.h"

static inline const struct cfs_asset *plane_of(const cfs_project *project, uint32_t slot,
                                               uint32_t plane)
{
    g_autofree char *path = g_strdup_printf("maps/%02u/plane%u.bin", slot, plane);
    return fixture_asset(project, path);
}

static inline uint32_t cell_at(const cfs_project *project, uint32_t slot, uint32_t plane,
                               uint32_t x, uint32_t y)
{
    const struct cfs_asset *asset = plane_of(project, slot, plane);
    return cfs_span_le16(cfs_asset_content(asset), 2 * (y * asset->width + x));
}

/* Saves `count` cells from x,y on, each `step` more than the last. Returns the warnings. */
static inline const char *put_cells(cfs_project *project, uint32_t slot, uint32_t plane, uint32_t x,
                                    uint32_t y, uint32_t code, uint32_t count, uint32_t step)
{
    const struct cfs_asset *asset = plane_of(project, slot, plane);
    g_autofree char *path = g_strdup(asset->path);
    g_autoptr(GByteArray) cells = g_byte_array_new();
    for (uint32_t i = 0; i < count; i++) {
        cfs_append_int(cells, 2, CFS_LITTLE_ENDIAN, code + i * step);
    }
    return fixture_save(project, path,
                        fixture_patched(cfs_asset_content(asset), 2 * (y * asset->width + x),
                                        cfs_span_of_array(cells)));
}

static inline const char *put_cell(cfs_project *project, uint32_t slot, uint32_t plane, uint32_t x,
                                   uint32_t y, uint32_t code)
{
    return put_cells(project, slot, plane, x, y, code, 1, 0);
}
