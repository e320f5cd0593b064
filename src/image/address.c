#include "cartfs/image/address.h"

#include "cartfs/image/gba.h"

enum {
    SNES_PAGE = 0x8000, /* half a bank: either all ROM, in order, or none */
    SNES_LIMIT = 0x400000,
    SNES_ADDRESS_END = 0x1000000,
    SNES_RAM_START = 0x7E0000,
    SNES_FAST_BANKS = 0x800000,
    SNES_HIROM_BANKS = 0xC00000,
    BANK_SHIFT = 16,
};

/* How many different addresses the format can hold. */
static int64_t count_values(struct cfs_pointer_format format)
{
    return INT64_C(1) << (format.bits ? format.bits : 8 * format.width);
}

static int64_t lowest_address(struct cfs_pointer_format format)
{
    return format.base - (format.is_signed ? count_values(format) / 2 : 0);
}

static int64_t address_of(struct cfs_pointer_format format, struct cfs_address stored)
{
    int64_t count = count_values(format);
    int64_t value = format.bits ? stored.value % count : stored.value;
    return format.base + value - (format.is_signed && value >= count / 2 ? count : 0);
}

static uint32_t window_start(struct cfs_bank_window window, uint32_t bank)
{
    return window.has_home_bank && bank == 0 ? 0 : window.start;
}

static bool resolve_banked(struct cfs_bank_window window, uint32_t address, uint32_t *offset)
{
    uint32_t low = address & UINT16_MAX;
    uint32_t bank = window.has_home_bank && low < window.size ? 0 : address >> BANK_SHIFT;
    uint32_t within = low - window_start(window, bank);
    if (within >= window.size) {
        return false;
    }
    *offset = window.first_offset + bank * window.size + within;
    return true;
}

static uint32_t banked_address(struct cfs_bank_window window, uint32_t offset)
{
    uint32_t bank = (offset - window.first_offset) / window.size;
    uint32_t within = (offset - window.first_offset) % window.size;
    return bank << BANK_SHIFT | (window_start(window, bank) + within);
}

/* The offset of the first byte that is shown at `address` or above. */
static uint32_t banked_offset_from(struct cfs_bank_window window, uint32_t address)
{
    uint32_t bank = address >> BANK_SHIFT;
    uint32_t start = window_start(window, bank);
    uint32_t within = CLAMP(address & UINT16_MAX, start, start + window.size) - start;
    return window.first_offset + bank * window.size + within;
}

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
    int64_t address = address_of(format, stored);
    if (is_snes(format.mapping)) {
        return resolve_snes(format.mapping, (uint64_t)address, offset);
    }
    if (format.mapping == CFS_MAPPING_BANKED) {
        return address <= UINT32_MAX && resolve_banked(format.window, (uint32_t)address, offset);
    }
    if (address < linear_start(format.mapping) || address >= linear_end(format.mapping)) {
        return false;
    }
    *offset = (uint32_t)address - linear_start(format.mapping);
    return true;
}

static bool is_long_snes(struct cfs_pointer_format format)
{
    return is_snes(format.mapping) && count_values(format) >= SNES_ADDRESS_END && format.base == 0;
}

/* One past the last address that the format can hold, or `limit` if that comes first. */
static uint32_t address_end(struct cfs_pointer_format format, uint32_t limit)
{
    return (uint32_t)MIN(lowest_address(format) + count_values(format), (int64_t)limit);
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

static uint32_t address_for(struct cfs_pointer_format format, uint32_t offset,
                            struct cfs_address old)
{
    if (format.mapping == CFS_MAPPING_BANKED) {
        return banked_address(format.window, offset);
    }
    if (!is_snes(format.mapping)) {
        return linear_start(format.mapping) + offset;
    }
    if (is_long_snes(format)) {
        return long_snes_address(format.mapping, offset, old);
    }
    uint32_t address = format.base;
    struct cfs_extent page;
    do {
        page = next_snes_page(format, &address);
    } while (!cfs_extent_holds(page, offset));
    return address - (cfs_extent_end(page) - offset);
}

struct cfs_address cfs_pointer_encode(struct cfs_pointer_format format, uint32_t offset,
                                      struct cfs_address old)
{
    g_assert(cfs_extent_holds(cfs_pointer_reach(format), offset));
    uint32_t mask = (uint32_t)(count_values(format) - 1);
    uint32_t flags = format.bits ? old.value & ~mask : 0;
    return (struct cfs_address){flags | ((address_for(format, offset, old) - format.base) & mask)};
}

struct cfs_extent cfs_pointer_reach(struct cfs_pointer_format format)
{
    if (format.mapping == CFS_MAPPING_BANKED) {
        return cfs_extent_between(
            banked_offset_from(format.window, format.base),
            banked_offset_from(format.window, address_end(format, UINT32_MAX)));
    }
    if (!is_snes(format.mapping)) {
        uint32_t start = linear_start(format.mapping);
        uint32_t first = (uint32_t)MAX(lowest_address(format), (int64_t)start);
        uint32_t end = address_end(format, linear_end(format.mapping));
        return cfs_extent_between(first - start, MAX(end, start) - start);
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
