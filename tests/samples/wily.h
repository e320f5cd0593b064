/* An invented Wily Wars, at the European offsets. Besides plain stages it has these oddities:
 *   01  TSA properties of 0x80 bytes, which only the map behind them ends
 *   02  screens 00 and 05 are twins, and so are enemy lists 00 and 05
 *   04  screen 01 and enemy list 01 are stage 03's first, which end that stage's tables
 *   07  has the map, the screen table and the enemy table of stage 06
 *   30  has the TSA and the TSA properties of stage 28
 * Palette 1f is palette 1e. */
#pragma once

#include "cartfs/base/span.h"

enum {
    WILY_SAMPLE_SIZE = 0x200000
};

/* With correct checksums, in plain byte order. The caller frees it. */
uint8_t *wily_sample_new(void);

void wily_sample_put(uint8_t *rom, uint32_t offset, size_t width, uint32_t value);

/* Makes the block sums and the header checksum right again. */
void wily_sample_fix_checksums(uint8_t *rom);

/* Gives the image the CRC32 of the clean dump through spare bytes, and changes no sum. */
void wily_sample_pass_for_clean(uint8_t *rom);
