#include "cartfs/image/console.h"

static const struct cfs_console flat = {
    .id = "flat",
    .name = "flat file",
    .platform = CFS_PLATFORM_FLAT,
    .pointer = {.width = 4},
    .alignment = 1,
    .largest = CFS_IMAGE_LIMIT,
};

const struct cfs_console *const cfs_consoles[] = {
    &cfs_lorom, &cfs_hirom, &cfs_gba, &cfs_mega_drive, &cfs_nes, &cfs_game_boy, &flat, NULL,
};

const struct cfs_console *cfs_console_find(const char *id)
{
    const struct cfs_console *const *console = cfs_consoles;
    while (*console && g_ascii_strcasecmp((*console)->id, id) != 0) {
        console++;
    }
    return *console;
}

bool cfs_console_fits(const struct cfs_console *console, struct cfs_span image)
{
    return image.size >= cfs_extent_end(console->header) &&
           (!console->find_header || console->find_header(console, image).length > 0);
}

const struct cfs_console *cfs_console_of(enum cfs_platform platform, struct cfs_span image)
{
    const struct cfs_console *found = NULL;
    for (const struct cfs_console *const *console = cfs_consoles; *console; console++) {
        if ((*console)->platform == platform &&
            (!found || (!cfs_console_fits(found, image) && cfs_console_fits(*console, image)))) {
            found = *console;
        }
    }
    return found;
}

enum cfs_platform cfs_platform_detect(struct cfs_span dump)
{
    enum cfs_platform platform = CFS_PLATFORM_FLAT;
    enum cfs_evidence best = CFS_EVIDENCE_NONE;
    for (const struct cfs_console *const *console = cfs_consoles; *console; console++) {
        enum cfs_evidence found = (*console)->recognise ? (*console)->recognise(dump) : best;
        platform = found > best ? (*console)->platform : platform;
        best = MAX(best, found);
    }
    return platform;
}

const char *cfs_platform_name(enum cfs_platform platform)
{
    return cfs_console_of(platform, (struct cfs_span){NULL, 0})->name;
}
