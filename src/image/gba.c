#include "cartfs/image/gba.h"

uint8_t cfs_gba_complement(struct cfs_span image)
{
    unsigned sum = 0x19; /* the BIOS starts from this constant */
    for (size_t at = CFS_GBA_TITLE; at < CFS_GBA_COMPLEMENT; at++) {
        sum += cfs_span_u8(image, at);
    }
    return (uint8_t)-sum;
}

static enum cfs_evidence recognise(struct cfs_span dump)
{
    if (cfs_span_u8(dump, CFS_GBA_BRANCH_OPCODE) != 0xEA ||
        cfs_span_u8(dump, CFS_GBA_FIXED_BYTE) != 0x96) {
        return CFS_EVIDENCE_NONE;
    }
    bool adds_up = cfs_span_u8(dump, CFS_GBA_COMPLEMENT) == cfs_gba_complement(dump);
    return adds_up ? CFS_EVIDENCE_CHECKSUM : CFS_EVIDENCE_FIXED_BYTES;
}

static bool find_form(struct cfs_span dump, enum cfs_dump_form *form, GError **error)
{
    *form = CFS_DUMP_PLAIN;
    return dump.size <= CFS_GBA_LIMIT ||
           cfs_fail(error, CFS_ERROR_TOO_BIG,
                    "this GBA ROM is %zu bytes longer than the 32 MiB that the console can "
                    "address; cut it to that size",
                    dump.size - CFS_GBA_LIMIT);
}

const struct cfs_console cfs_gba = {
    .id = "gba",
    .name = "Game Boy Advance",
    .platform = CFS_PLATFORM_GBA,
    .pointer = {.width = 4, .mapping = CFS_MAPPING_GBA},
    .alignment = 4,
    .largest = CFS_GBA_LIMIT,
    .growth_step = 4,
    .header = {0, CFS_GBA_HEADER_END},
    .title = {CFS_GBA_GAME_CODE, CFS_GBA_GAME_CODE_SIZE},
    .recognise = recognise,
    .find_form = find_form,
};
