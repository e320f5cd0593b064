/* Three copies of a sample, in the folders base, ours and theirs, for diff and merge. */
#pragma once

#include "support/fixture.h"

/* Writes the copies. The functions below then work on this sample. */
void sides_create(const struct sample *sample);

/* The IMAGE argument of that folder; valid until the test ends. */
const char *sides_image(const char *side);
cfs_project *sides_open(const char *side);

/* The paths of the sample's grids that have bytes of their own, largest first. */
GPtrArray *sides_grids(void);

/* The shell command that merges the three into the folder out. */
const char *sides_merge(const char *options);

/* Gives cell `index` the `choice`th value, from 0, that the base has elsewhere in that grid. */
void sides_set_cell(const char *side, const char *path, size_t index, size_t choice);

/* Saves the grid with shuffled cells, in those columns whose number has this parity. */
void sides_shuffle(cfs_project *project, const char *path, uint32_t seed, size_t parity,
                   size_t count);

/* Saves edits until the grid has outgrown its place; it gains rows if shuffling is not enough. */
void sides_move(cfs_project *project, const char *path, uint32_t seed);

/* Writes into the plain image as another program would, growing it if need be. */
void sides_poke(const char *side, uint32_t offset, struct cfs_span bytes);
