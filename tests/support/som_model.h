/* Secret of Mana's piece loader as the console runs it, written apart from src/ so that it can
 * judge what cartfs saves; and the steps that the game's tests share. */
#pragma once

#include "samples/som.h"
#include "support/fixture.h"

#define SOM_IMAGE "mana.sfc"

enum {
    SOM_IDS = 1024
};

uint32_t som_model_offset(struct cfs_span rom, uint32_t id);

/* The piece as its file should read, drawn on a layer that held `old` in every cell. */
GBytes *som_model_load(struct cfs_span rom, uint32_t id, uint8_t old, struct cfs_extent *stored);

struct cfs_span som_model_stream(struct cfs_span rom, uint32_t id);

/* What each id of the sample should load; NULL for the ids that have no piece. */
struct som_dictionary {
    GBytes *pieces[SOM_IDS];
};

/* Valid until the test ends. */
struct som_dictionary *som_dictionary_of(struct cfs_span rom);

/* Saves the piece, and notes it for `id` and the sample's aliases of it. */
bool som_try_save(cfs_project *project, struct som_dictionary *dictionary, uint32_t id,
                  struct cfs_span content, GError **error);
void som_save(cfs_project *project, struct som_dictionary *dictionary, uint32_t id,
              struct cfs_span content);

/* Asserts that in SOM_IMAGE every id loads what the dictionary says, and that the checksum holds.
 */
void som_verify(const struct som_dictionary *dictionary);

/* A piece that no command can shorten: it packs to exactly `width * height + 2` bytes. */
struct cfs_span som_noise(uint32_t width, uint32_t height);

/* Writes `rom` to SOM_IMAGE and opens that. */
cfs_project *som_open(const GByteArray *rom);

/* Valid until the test ends. */
const char *som_path(uint32_t id);
