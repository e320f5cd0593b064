/* The one table of converters, which `put`, `add` and `import` share. A file's extension chooses
 * among those of its asset: its kind's own formats, CSV for a grid, and the Tiled and art views. */
#pragma once

#include "cartfs/catalog/exchange.h"
#include "cartfs/project/snapshot.h"

struct cfs_foreign_file {
    const char *name; /* only its last part counts */
    struct cfs_span content;
    struct cfs_convert_options options;
};

/* Whether a file of this name is converted for `path`. That is an asset, a symlink to one, or the
 * folder of one level. */
bool cfs_convert_takes(const cfs_snapshot *snapshot, const char *path, const char *name);

/* Whether a file of this name is converted for any asset. */
bool cfs_convert_knows(const cfs_snapshot *snapshot, const char *name);

/* Adds what the file says to `changes`. cfs_convert_takes must hold. Messages leave out the name.
 */
bool cfs_convert(const cfs_snapshot *snapshot, const char *path, struct cfs_foreign_file file,
                 cfs_changes *changes, GError **error);

/* For a file that is saved as it is: fails if an option was given for its conversion. */
bool cfs_convert_check_unused(struct cfs_convert_options options, GError **error);

/* `error` has refused `content` as the file at `path`. Gives its message, and after that how to
 * convert the content if it looks like another tool's file. */
char *cfs_convert_explain(const cfs_snapshot *snapshot, const char *path, struct cfs_span content,
                          const GError *error);
