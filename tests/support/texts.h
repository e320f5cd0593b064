/* Reading and editing the text view without a mount. Results are valid until the test ends. */
#pragma once

#include "support/fixture.h"

enum {
    TEXTS_CORPUS_SETS = 4
};

/* Copies a set of the corpus here, and returns its IMAGE argument. */
const char *texts_corpus_set(int index);

/* The name of the asset's file in the view. */
const char *texts_name(const struct cfs_asset *asset);

/* The first grid that matches the sample's glob. */
const struct cfs_asset *texts_grid(const cfs_project *project, const struct sample *sample);

/* Flips the lowest bit of one hex number in the asset's text, and returns the content that this
 * parses to. Lines and words count from 0. NULL if the view refuses that text, or if there is no
 * such word. */
GBytes *texts_flip(const cfs_snapshot *snapshot, const struct cfs_asset *asset, size_t line,
                   size_t word);
