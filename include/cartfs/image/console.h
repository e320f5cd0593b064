/* All that cartfs knows of a console: how to recognise a dump, what its pointers mean, how its
 * header is kept valid, and how a block is marked as in use. Each is a constant table. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/image/address.h"
#include "cartfs/image/tags.h"

/* The largest file, and the largest zip member, that cartfs reads. */
#define CFS_IMAGE_LIMIT (64u << 20)

/* What SNES and Mega Drive copiers put in front of a dump. */
#define CFS_COPIER_HEADER_SIZE 512u

/* A family of consoles whose dumps are kept in the same forms. */
enum cfs_platform {
    CFS_PLATFORM_FLAT, /* any file, taken as it is */
    CFS_PLATFORM_SNES,
    CFS_PLATFORM_GBA,
    CFS_PLATFORM_MEGA_DRIVE,
    CFS_PLATFORM_NES,
    CFS_PLATFORM_GAME_BOY,
    CFS_PLATFORM_DETECT, /* only as an argument: tell from the content, else flat */
};

/* What shows that a dump is for a console, from the likeliest to occur by chance to the least. */
enum cfs_evidence {
    CFS_EVIDENCE_NONE,
    CFS_EVIDENCE_FIXED_BYTES,
    CFS_EVIDENCE_PLAUSIBLE_HEADER,
    CFS_EVIDENCE_CHECKSUM,
    CFS_EVIDENCE_NAME,
};

/* How a dump holds its image. */
enum cfs_dump_form {
    CFS_DUMP_PLAIN,
    CFS_DUMP_HEADERED,
    CFS_DUMP_SWAPPED,
    CFS_DUMP_SMD,
};

/* A field of the cartridge header that a save rewrites. */
struct cfs_header_field {
    struct cfs_extent extent; /* from the start of the header */
    const char *name;
};

/* What an image's checksum covered before an edit. */
struct cfs_summed {
    uint32_t image_size;
    uint32_t end;
};

/* Every function is optional. */
struct cfs_console {
    const char *id; /* a profile's `platform` */
    const char *name;
    enum cfs_platform platform;
    struct cfs_pointer_format pointer; /* one that reaches the whole image */
    uint32_t alignment;
    uint32_t bank_size;
    uint32_t largest;       /* image */
    uint32_t unmapped_size; /* unless 0, an image this large has a memory map of its own */
    uint32_t growth_step;
    bool has_fixed_size; /* its size depends on the cartridge's mapper, so it never grows */
    const struct cfs_tag_format *tags; /* NULL if its tools have no such convention */
    struct cfs_extent header;
    struct cfs_extent title;           /* bytes of the header that name the game */
    struct cfs_header_field fields[2]; /* the checksum first; unused ones are empty */
    enum cfs_byte_order checksum_order;

    enum cfs_evidence (*recognise)(struct cfs_span dump);

    /* For a dump known to be of this platform. Refuses one that is incomplete, or in an order that
     * cartfs does not undo. */
    bool (*find_form)(struct cfs_span dump, enum cfs_dump_form *form, GError **error);

    /* Where this image has its header, if that may differ from `header`; empty if it has none. */
    struct cfs_extent (*find_header)(const struct cfs_console *console, struct cfs_span image);

    /* Where the bytes end that the checksum covers, if that may be before the end of the image. */
    uint32_t (*find_summed_end)(struct cfs_span image);

    /* Gives `fields` their right values in `header`, which is a copy of the image's. */
    void (*fix_header)(const struct cfs_console *console, struct cfs_span image,
                       struct cfs_summed summed, uint8_t *header);

    /* The offset at which the cartridge's save memory hides the ROM; UINT32_MAX if it does not. */
    uint32_t (*find_save_memory)(struct cfs_span image);
};

extern const struct cfs_console cfs_lorom, cfs_hirom, cfs_gba, cfs_mega_drive, cfs_nes,
    cfs_game_boy;

/* All the consoles, then NULL. */
extern const struct cfs_console *const cfs_consoles[];

/* By id, in any letter case; NULL if there is none. */
const struct cfs_console *cfs_console_find(const char *id);

/* The platform's console whose header the image has, or else its first. */
const struct cfs_console *cfs_console_of(enum cfs_platform platform, struct cfs_span image);

/* Whether the image has this console's header, so that fixing it would overwrite nothing else. */
bool cfs_console_fits(const struct cfs_console *console, struct cfs_span image);

enum cfs_platform cfs_platform_detect(struct cfs_span dump);
const char *cfs_platform_name(enum cfs_platform platform);
