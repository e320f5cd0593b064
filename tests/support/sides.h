/* Three copies of a sample, in the folders base, ours and theirs, for diff and merge. */
#pragma once

#include "support/fixture.h"

/* For diff: leaves out the art files beside a TED5 sample, which cartfs never copies. */
#define WITHOUT_ART "-x '*.EXE' -x 'VSWAP.*' -x '*EGA*'"

/* A game of 256 bytes that cannot grow, for tests that must control every offset:
 *   0x00  pointers to rooms/00.bin and rooms/01.bin, and an empty third slot
 *   0x0c  the pointer to songs/00.bin
 *   0x10  room 00: the size 2x2, then a1 a2 a3 a4
 *   0x18  room 01: the size 2x2, then b1 b2 b3 b4
 *   0x20  song 00: c1 c2, packed
 *   0x30  stats.bin: 4 bytes that cannot move
 *   0x80  the only free range: 16 bytes of ff
 * Every other byte is 11. */
extern const struct sample sides_toy;

/* Writes the copies. The functions below then work on this sample. */
void sides_create(const struct sample *sample);

/* The IMAGE argument of that folder; valid until the test ends. */
const char *sides_image(const char *side);
cfs_project *sides_open(const char *side);

/* The paths of the sample's grids that share no bytes, largest first. */
GPtrArray *sides_grids(void);

/* The shell command that merges the three into the folder out. */
const char *sides_merge(const char *options);

/* The shell command that compares two of the folders. */
const char *sides_diff(const char *options, const char *first, const char *second);

/* Saves `content` in that folder's image. */
void sides_save(const char *side, const char *path, struct cfs_span content);

/* What that folder's image has now. The spans are valid until the test ends. */
struct cfs_span sides_content(const char *side, const char *path);
struct cfs_span sides_bytes(const char *side, struct cfs_extent extent);
struct cfs_extent sides_place(const char *side, const char *path);

/* Gives cell `index` the `choice`th value, from 0, that the base has elsewhere in that grid. */
void sides_set_cell(const char *side, const char *path, size_t index, size_t choice);

/* Saves the grid with shuffled cells, in those columns whose number has this parity. */
void sides_shuffle(cfs_project *project, const char *path, uint32_t seed, size_t parity,
                   size_t count);

/* Saves edits until the grid has outgrown its place; it gains rows if shuffling is not enough. */
void sides_move(cfs_project *project, const char *path, uint32_t seed);

/* Writes into the plain image as another program would, growing it if need be. */
void sides_poke(const char *side, uint32_t offset, struct cfs_span bytes);
