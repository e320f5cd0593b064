/* What a profile's `platform` stands for: pointers, the cartridge header, sealing and growth. */
#pragma once

#include "cartfs/games/game.h"

struct cfs_console {
    const char *name;
    enum cfs_platform platform;
    struct cfs_pointer_format pointer; /* one that reaches the whole image */
    uint32_t alignment;
    uint32_t bank_size;
    uint32_t largest; /* image */
    uint32_t growth_step;
    struct cfs_extent header;
    struct cfs_extent title; /* bytes of the header that name the game */
};

/* By name, in any letter case; NULL if there is none. */
const struct cfs_console *cfs_console_find(const char *name);

/* For an image whose container is of that platform. */
const struct cfs_console *cfs_console_of(enum cfs_platform platform, struct cfs_span image);

/* Whether the image has this console's header, so that sealing would overwrite nothing else. */
bool cfs_console_fits(const struct cfs_console *console, struct cfs_span image);

/* Claims the header, and lets the image grow into `growth` unless that is empty. The catalog's
 * `detail` is then for the next two calls. */
void cfs_console_scan(const struct cfs_console *console, struct cfs_extent growth,
                      struct cfs_span image, cfs_catalog *catalog);
void cfs_console_fix_checksums(const struct cfs_console *console, cfs_edit *edit);
void cfs_console_inspect(const struct cfs_console *console, const struct cfs_image *image,
                         const cfs_catalog *catalog, cfs_report *report);
