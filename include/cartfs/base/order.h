/* Comparison functions for GLib's sorts. */
#pragma once

#include <glib.h>
#include <stdint.h>

static inline int cfs_compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* For a GArray of uint32_t. */
static inline int cfs_by_number(gconstpointer a, gconstpointer b)
{
    return cfs_compare(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* For a GPtrArray of strings. */
static inline int cfs_by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* For a GTree whose keys are strings. */
static inline int cfs_by_key(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}
