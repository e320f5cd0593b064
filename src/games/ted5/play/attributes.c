#include "cartfs/games/ted5/play/attributes.h"

#include "cartfs/games/ted5/exe.h"

/* Each table has a byte for each tile of its plane. The background's come first. */
enum {
    BACKGROUND_DELAY,
    BACKGROUND_NEXT,
    BACKGROUND_TABLES,
};

enum {
    FOREGROUND_NEXT = 4, /* after a table for each edge */
    FOREGROUND_PROPERTY,
    FOREGROUND_DELAY,
    FOREGROUND_TABLES,
};

enum {
    HEAD_SIZE = 402, /* in a program, TILEINFO follows the MAPHEAD */
    PROPERTY_MASK = 0x7f,
};

static struct cfs_span find_tables(const cfs_catalog *catalog, const struct cfs_ted5_files *files,
                                   size_t size)
{
    const struct cfs_asset *own = cfs_catalog_find(catalog, "tileinfo.bin");
    if (own && cfs_asset_content(own).size >= size) {
        return cfs_asset_content(own);
    }
    bool is_replaced = files->script && files->script->loads[CFS_TED5_TILEINFO].name;
    for (guint i = 0; !is_replaced && i < files->programs->len; i++) {
        struct cfs_span program = cfs_span_of(files->programs->pdata[i]);
        size_t head = cfs_ted5_exe_find_head(program, 0);
        if (head != CFS_TED5_NOWHERE && cfs_span_holds(program, head + HEAD_SIZE, size)) {
            return cfs_span_from(program, head + HEAD_SIZE);
        }
    }
    return (struct cfs_span){NULL, 0};
}

struct cfs_keen_attributes cfs_keen_attributes_read(const cfs_catalog *catalog,
                                                    const struct cfs_ted5_files *files)
{
    if (!files) {
        return (struct cfs_keen_attributes){0};
    }
    const uint32_t *counts = files->layout.counts;
    size_t size = BACKGROUND_TABLES * counts[CFS_EGAGRAPH_BACKGROUND] +
                  FOREGROUND_TABLES * counts[CFS_EGAGRAPH_FOREGROUND];
    struct cfs_span found = find_tables(catalog, files, size);
    if (size == 0 || found.size == 0) {
        return (struct cfs_keen_attributes){0};
    }
    uint8_t *tables = g_memdup2(found.data, size);
    const GArray *patches = files->script ? files->script->tileinfo_patches : NULL;
    for (guint i = 0; patches && i < patches->len; i++) {
        struct cfs_ted5_tileinfo_patch patch =
            g_array_index(patches, struct cfs_ted5_tileinfo_patch, i);
        if (patch.offset < size) {
            tables[patch.offset] = patch.value;
        }
    }
    return (struct cfs_keen_attributes){g_bytes_new_take(tables, size), {counts[0], counts[1]}};
}

void cfs_keen_attributes_clear(struct cfs_keen_attributes *attributes)
{
    g_clear_pointer(&attributes->tables, g_bytes_unref);
}

static uint8_t attribute_of(const struct cfs_keen_attributes *attributes,
                            enum cfs_egagraph_plane plane, uint32_t table, uint32_t tile)
{
    const uint32_t *counts = attributes->counts;
    uint32_t start =
        plane == CFS_EGAGRAPH_FOREGROUND ? BACKGROUND_TABLES * counts[CFS_EGAGRAPH_BACKGROUND] : 0;
    return tile < counts[plane]
               ? cfs_span_u8(cfs_span_of(attributes->tables), start + table * counts[plane] + tile)
               : 0;
}

enum cfs_keen_use cfs_keen_use_of(const struct cfs_keen_attributes *attributes, uint32_t tile)
{
    static const enum cfs_keen_use uses[PROPERTY_MASK + 1] = {
        [2] = CFS_KEEN_DOOR,        [5] = CFS_KEEN_PLATFORM_SWITCH, [6] = CFS_KEEN_PLATFORM_SWITCH,
        [7] = CFS_KEEN_GEM_HOLDER,  [8] = CFS_KEEN_GEM_HOLDER,      [9] = CFS_KEEN_GEM_HOLDER,
        [10] = CFS_KEEN_GEM_HOLDER, [15] = CFS_KEEN_BRIDGE_SWITCH,
    };
    return uses[attribute_of(attributes, CFS_EGAGRAPH_FOREGROUND, FOREGROUND_PROPERTY, tile) &
                PROPERTY_MASK];
}

bool cfs_keen_is_animated(const struct cfs_keen_attributes *attributes,
                          enum cfs_egagraph_plane plane, uint32_t tile)
{
    bool is_front = plane == CFS_EGAGRAPH_FOREGROUND;
    return attribute_of(attributes, plane, is_front ? FOREGROUND_NEXT : BACKGROUND_NEXT, tile) &&
           attribute_of(attributes, plane, is_front ? FOREGROUND_DELAY : BACKGROUND_DELAY, tile);
}
