/* Other tools' file formats. A kind lists its own, and convert/convert.h adds those that suit any
 * asset of some shape. */
#pragma once

#include "cartfs/catalog/asset.h"

/* What the user said about a file that does not say it itself. */
struct cfs_convert_options {
    uint32_t width;    /* of a map; 0 keeps the asset's */
    bool with_palette; /* a picture's colours are saved too */
};

struct cfs_conversion {
    const cfs_catalog *catalog;
    const struct cfs_asset *asset;
    const char *folder; /* of the path that the user named, which may be a symlink to the asset */
    const char *name;   /* the file's */
    struct cfs_span file;
    struct cfs_convert_options options;
};

struct cfs_exchange {
    const char *extension; /* with its dot, in lower case; NULL ends a list */

    /* Adds what the file says, which may be about other assets too. */
    bool (*convert)(const struct cfs_conversion *conversion, cfs_changes *changes, GError **error);

    /* Optional: whether bytes that were refused as the asset's own look like such a file. They may
     * be only its start. */
    bool (*resembles)(struct cfs_span file);

    bool takes_width, takes_palette;
};

/* Sets the asset to these bytes. */
static inline void cfs_changes_set_span(cfs_changes *changes, const struct cfs_asset *asset,
                                        struct cfs_span bytes)
{
    g_autoptr(GBytes) content = cfs_span_copy(bytes);
    cfs_changes_set(changes, asset->path, content);
}
