/* Reads and checks a Wily Wars file with nothing from src/. Results last until the test ends. */
#pragma once

#include "samples/wily.h"
#include "support/fixture.h"

#define WILY_IMAGE "wily.md"
#define WILY_QUICK "stages/16-quick-man/"
#define WILY_WOOD "stages/18-wood-man/"

/* Writes the image to WILY_IMAGE as it is, and opens it. */
cfs_project *wily_open_as_is(const uint8_t *rom);

/* Fixes its checksums first. */
cfs_project *wily_open(uint8_t *rom);
cfs_project *wily_open_sample(void);

/* Closes the project, deletes its sidecar and opens it again. */
void wily_lose_sidecar(cfs_project **project);

/* All 16 block sums and the header checksum are right. */
void wily_assert_checksums(struct cfs_span rom);

/* Saves, and checks that the file's checksums are right. Returns the warnings. */
const char *wily_save(cfs_project *project, const char *path, struct cfs_span content);

/* A line for each of the game's own facts and findings. */
const char *wily_inspect(const cfs_project *project);

unsigned wily_count_files(const cfs_project *project, const char *glob);

/* The pointer at `offset` of WILY_IMAGE. */
uint32_t wily_pointer(uint32_t offset);
bool wily_is_in_free_area(uint32_t offset);

/* The images differ only in the checksums and in these extents. */
void wily_assert_changed_only(struct cfs_span before, struct cfs_span after,
                              const struct cfs_extent *extents, size_t count);

/* Valid content, different for each seed. */
struct cfs_span wily_map(uint32_t width, uint32_t height, uint32_t seed);
struct cfs_span wily_list(uint32_t objects, uint32_t seed);
struct cfs_span wily_track(uint32_t length, uint32_t seed);
