/* Opening, reading and saving without a mount. Each call asserts that it worked. */
#pragma once

#include "cartfs/project/project.h"

#include "samples/sample.h"
#include "support/test.h"

/* Writes the sample into the folder of its name, and returns its IMAGE argument. Both this and the
 * spans below are valid until the test ends. */
const char *fixture_sample(const char *name);

cfs_project *fixture_open(const char *image);
void fixture_reopen(cfs_project **project);

/* Borrowed until the next save. */
const struct cfs_asset *fixture_asset(const cfs_project *project, const char *path);
struct cfs_span fixture_content(const cfs_project *project, const char *path);

/* Returns the warnings, a line each. */
const char *fixture_save(cfs_project *project, const char *path, struct cfs_span content);

/* The save must fail with `code` and a reason that holds `part`, and change no file. */
void fixture_refuse(cfs_project *project, const char *path, struct cfs_span content,
                    enum cfs_error_code code, const char *part);

/* `content` with `bytes` put at `at`. */
struct cfs_span fixture_patched(struct cfs_span content, size_t at, struct cfs_span bytes);

/* The grid at `path` with `count` cells copied from random other cells: valid, and packs worse. */
struct cfs_span fixture_shuffled(const cfs_project *project, const char *path, uint32_t seed,
                                 size_t count);

/* The paths that the sample's `grids` glob matches; at least one. */
char **fixture_grids(const cfs_project *project, const struct sample *sample);
