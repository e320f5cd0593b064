#include "cartfs/image/address.h"

#include "cartfs/image/gba.h"

enum {
    SNES_PAGE = 0x8000, /* half a bank: either all ROM, in order, or none */
    SNES_LIMIT = 0x400000,
    SNES_ADDRESS_END = 0x1000000,
    SNES_RAM_START = 0x7E0000,
    SNES_FAST_BANKS = 0x800000,
    SNES_HIROM_BANKS = 0xC00000,
};

static bool is_snes(enum cfs_mapping mapping)
{
    return mapping == CFS_MAPPING_LOROM || mapping == CFS_MAPPING_HIROM;
}

static bool resolve_snes(enum cfs_mapping mapping, uint64_t address, uint32_t *offset)
{
    if (address >= SNES_ADDRESS_END || (address >= SNES_RAM_START && address < SNES_FAST_BANKS)) {
        return false;
    }
    uint32_t bank = (uint32_t)address >> 16;
    bool whole_bank = mapping == CFS_MAPPING_HIROM && (bank & 0x40);
    if (!whole_bank && !(address & SNES_PAGE)) {
        return false;
    }
    *offset = mapping == CFS_MAPPING_HIROM
                  ? (uint32_t)address % SNES_LIMIT
                  : (bank & 0x7F) * SNES_PAGE + (uint32_t)address % SNES_PAGE;
    return true;
}

/* The addresses [start, end) at which a flat or a GBA image appears, in order. */
static uint32_t linear_start(enum cfs_mapping mapping)
{
    return mapping == CFS_MAPPING_GBA ? CFS_GBA_ADDRESS : 0;
}

static uint32_t linear_end(enum cfs_mapping mapping)
{
    return mapping == CFS_MAPPING_GBA ? CFS_GBA_ADDRESS + CFS_GBA_LIMIT : UINT32_MAX;
}

bool cfs_pointer_resolve(struct cfs_pointer_format format, struct cfs_address stored,
                         uint32_t *offset)
{
    uint64_t address = (uint64_t)format.base + stored.value;
    if (is_snes(format.mapping)) {
        return resolve_snes(format.mapping, address, offset);
    }
    if (address < linear_start(format.mapping) || address >= linear_end(format.mapping)) {
        return false;
    }
    *offset = (uint32_t)address - linear_start(format.mapping);
    return true;
}

static bool is_long_snes(struct cfs_pointer_format format)
{
    return is_snes(format.mapping) && format.width >= 3 && format.base == 0;
}

/* One past the last address that the format can hold, or `limit` if that comes first. */
static uint32_t address_end(struct cfs_pointer_format format, uint32_t limit)
{
    return (uint32_t)MIN(format.base + (UINT64_C(1) << 8 * format.width), limit);
}

/* Finds the next ROM that a SNES pointer can name at or after `*address`, and moves `*address` past
 * it. It ends with its page, and is empty when there is no more. */
static struct cfs_extent next_snes_page(struct cfs_pointer_format format, uint32_t *address)
{
    uint32_t end = address_end(format, SNES_ADDRESS_END);
    while (*address < end) {
        uint32_t start = *address;
        uint32_t offset = 0;
        *address = MIN((start / SNES_PAGE + 1) * SNES_PAGE, end);
        if (resolve_snes(format.mapping, start, &offset)) {
            return (struct cfs_extent){offset, *address - start};
        }
    }
    return (struct cfs_extent){0, 0};
}

static uint32_t long_snes_address(enum cfs_mapping mapping, uint32_t offset, struct cfs_address old)
{
    if (mapping == CFS_MAPPING_HIROM) {
        return SNES_HIROM_BANKS + offset;
    }
    uint32_t address = (offset / SNES_PAGE) << 16 | SNES_PAGE | offset % SNES_PAGE;
    /* RAM hides the last two slow banks. */
    bool fast = (old.value & SNES_FAST_BANKS) || address >= SNES_RAM_START;
    return fast ? address | SNES_FAST_BANKS : address;
}

struct cfs_address cfs_pointer_encode(struct cfs_pointer_format format, uint32_t offset,
                                      struct cfs_address old)
{
    struct cfs_extent target = {offset, 1};
    g_assert(cfs_extent_contains(cfs_pointer_reach(format), target));
    if (!is_snes(format.mapping)) {
        return (struct cfs_address){linear_start(format.mapping) + offset - format.base};
    }
    if (is_long_snes(format)) {
        return (struct cfs_address){long_snes_address(format.mapping, offset, old)};
    }
    uint32_t address = format.base;
    struct cfs_extent page;
    do {
        page = next_snes_page(format, &address);
    } while (!cfs_extent_contains(page, target));
    return (struct cfs_address){address - (cfs_extent_end(page) - offset) - format.base};
}

struct cfs_extent cfs_pointer_reach(struct cfs_pointer_format format)
{
    if (!is_snes(format.mapping)) {
        uint32_t start = linear_start(format.mapping);
        uint32_t end = address_end(format, linear_end(format.mapping));
        return cfs_extent_between(MAX(format.base, start) - start, MAX(end, start) - start);
    }
    if (is_long_snes(format)) {
        return (struct cfs_extent){0, SNES_LIMIT};
    }
    uint32_t address = format.base;
    struct cfs_extent reach = next_snes_page(format, &address);
    for (struct cfs_extent page = next_snes_page(format, &address);
         page.length > 0 && page.offset == cfs_extent_end(reach);
         page = next_snes_page(format, &address)) {
        reach.length += page.length;
    }
    return reach;
}
