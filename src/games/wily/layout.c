#include "cartfs/games/wily/layout.h"

const struct cfs_extent cfs_wily_free_areas[] = {{0x855B2, 0x1D4E}, {0x1FFBA0, 0x460}};

bool cfs_wily_is_in_free_area(uint32_t offset)
{
    for (size_t i = 0; i < CFS_WILY_FREE_AREA_COUNT; i++) {
        if (cfs_extent_overlaps(cfs_wily_free_areas[i], (struct cfs_extent){offset, 1})) {
            return true;
        }
    }
    return false;
}

bool cfs_wily_is_used_by_hacks(uint32_t offset)
{
    return cfs_wily_is_in_free_area(offset) &&
           (offset < CFS_WILY_RANDOMIZER_END || offset >= cfs_wily_free_areas[1].offset);
}

/* The program has two blocks with tables and text between them. Their edges are known only roughly,
 * so everything below the enemy properties counts as the program. */
const char *cfs_wily_code_at(struct cfs_extent extent)
{
    if (extent.offset < CFS_WILY_ENEMY_PROPERTIES) {
        return "the game's program";
    }
    struct cfs_extent driver = cfs_extent_between(CFS_WILY_SOUND_DRIVER, CFS_WILY_FIRST_TRACK);
    return cfs_extent_overlaps(extent, driver) ? "the sound driver" : NULL;
}

bool cfs_wily_is_target(uint32_t value)
{
    return value % 2 == 0 && value < CFS_WILY_SIZE &&
           !cfs_wily_code_at((struct cfs_extent){value, 1});
}

/* Worked out from the addresses that the randomizer writes to. */
struct cfs_wily_stock_table cfs_wily_stock_enemies(uint32_t id)
{
    static const struct cfs_wily_stock_table tables[] = {
        [0x03] = {0x781C4, 24}, [0x04] = {0x783E4, 20}, [0x05] = {0x78614, 24},
        [0x15] = {0x79156, 22}, [0x16] = {0x792BA, 24}, [0x17] = {0x7959A, 24},
        [0x18] = {0x7981A, 24}, [0x19] = {0x799DA, 22}, [0x1A] = {0x79B2E, 20},
        [0x1B] = {0x79CA6, 20}, [0x29] = {0x7A7F6, 26}, [0x2A] = {0x7AAE2, 19},
        [0x2B] = {0x7AC6C, 24}, [0x2C] = {0x7AE5C, 22}, [0x2D] = {0x7B030, 30},
        [0x2E] = {0x7B2FC, 21}, [0x2F] = {0x7B4B2, 23},
    };
    return id < G_N_ELEMENTS(tables) ? tables[id] : (struct cfs_wily_stock_table){0, 0};
}
