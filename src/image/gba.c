#include "cartfs/image/gba.h"

uint8_t cfs_gba_complement(struct cfs_span image)
{
    unsigned sum = 0x19; /* the BIOS starts from this constant */
    for (size_t at = CFS_GBA_TITLE; at < CFS_GBA_COMPLEMENT; at++) {
        sum += cfs_span_u8(image, at);
    }
    return (uint8_t)-sum;
}

bool cfs_gba_recognise(struct cfs_span file)
{
    return cfs_span_u8(file, CFS_GBA_BRANCH_OPCODE) == 0xEA &&
           cfs_span_u8(file, CFS_GBA_FIXED_BYTE) == 0x96;
}
