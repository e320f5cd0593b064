/* Parses a profile's text into sections of settings, each with its line number. Only the first
 * error is kept. Reading continues after it with harmless values, so a caller need only test for an
 * error at the end. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/extent.h"
#include "cartfs/base/span.h"

/* One of a setting's comma-separated values. */
struct cfs_item {
    const char *text;
    uint32_t line;
};

struct cfs_setting {
    const char *key; /* in lower case */
    uint32_t line;
    const char *text; /* all that follows the key on its line */
    GArray *items;    /* of struct cfs_item; never empty */
    bool is_taken;
};

typedef struct cfs_ini {
    char *path;
    GPtrArray *sections; /* of struct cfs_section */
    GError *error;
    GPtrArray *memory;
} cfs_ini;

struct cfs_section {
    cfs_ini *ini;
    const char *title; /* what is between the brackets, in lower case */
    uint32_t line;
    GPtrArray *settings; /* of struct cfs_setting */
};

/* Never returns NULL. If the file cannot be read, the result has `error` set and no sections. */
cfs_ini *cfs_ini_read(const char *path);
cfs_ini *cfs_ini_parse(const char *path, struct cfs_span text);
void cfs_ini_free(cfs_ini *ini);

/* Takes ownership of memory from g_malloc, and frees it with `ini`. Returns `memory`. */
void *cfs_ini_keep(cfs_ini *ini, void *memory);

void cfs_ini_fail(cfs_ini *ini, uint32_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets `error`, not the one in `ini`, and returns false. For mistakes that show only when the
 * profile is applied to an image. */
bool cfs_ini_refuse(const cfs_ini *ini, uint32_t line, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static inline struct cfs_item cfs_setting_item(const struct cfs_setting *setting, size_t index)
{
    return g_array_index(setting->items, struct cfs_item, index);
}
