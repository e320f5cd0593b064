/* The part of a catalog that only its own floor sees. */
#pragma once

#include "cartfs/catalog/catalog.h"

struct cfs_catalog_index {
    GHashTable *by_path;
    GArray *claim_ends; /* of uint32_t, ascending */
    GPtrArray *memory;  /* freed with the catalog */
    size_t unpacked;    /* bytes of content so far */
};
