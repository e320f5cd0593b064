#include "cartfs/games/profile/console.h"

#include "cartfs/catalog/scan.h"
#include "cartfs/games/padding.h"
#include "cartfs/games/snes.h"
#include "cartfs/image/gba.h"
#include "cartfs/image/mega_drive.h"
#include "cartfs/image/snes.h"

enum {
    FILLER = 0xFF,
    SNES_MAKER_FIELDS = 0x10, /* later cartridges keep these just before the header */
    GBA_HEADER_END = 0xC0,
    SAVE_MEMORY_START = CFS_MEGA_DRIVE_SAVE_MEMORY + 4,
};

#define SNES(name_, mapping_, bank, header_)                                                       \
    {                                                                                              \
        .name = (name_), .platform = CFS_PLATFORM_SNES,                                            \
        .pointer = {.width = 3, .mapping = (mapping_)}, .alignment = 1, .bank_size = (bank),       \
        .largest = 4 << 20, .growth_step = 256 << 10, .header = {(header_), CFS_SNES_HEADER_SIZE}, \
        .title = {(header_), CFS_SNES_TITLE_SIZE},                                                 \
    }

static const struct cfs_console consoles[] = {
    SNES("snes-lorom", CFS_MAPPING_LOROM, 0x8000, 0x7FC0),
    SNES("snes-hirom", CFS_MAPPING_HIROM, 0x10000, 0xFFC0),
    {
        .name = "gba",
        .platform = CFS_PLATFORM_GBA,
        .pointer = {.width = 4, .mapping = CFS_MAPPING_GBA},
        .alignment = 4,
        .largest = CFS_GBA_LIMIT,
        .growth_step = 4,
        .header = {0, GBA_HEADER_END},
        .title = {CFS_GBA_GAME_CODE, CFS_GBA_GAME_CODE_SIZE},
    },
    {
        .name = "mega-drive",
        .platform = CFS_PLATFORM_MEGA_DRIVE,
        .pointer = {.width = 4, .order = CFS_BIG_ENDIAN},
        .alignment = 2,
        .largest = 4 << 20,
        .growth_step = 128 << 10,
        .header = {0, CFS_MEGA_DRIVE_HEADER_END},
        .title = {CFS_MEGA_DRIVE_SERIAL, CFS_MEGA_DRIVE_SERIAL_SIZE},
    },
    {
        .name = "flat",
        .platform = CFS_PLATFORM_FLAT,
        .pointer = {.width = 4},
        .alignment = 1,
        .largest = CFS_IMAGE_LIMIT,
    },
};

/* A Mega Drive catalog's `detail`. */
struct summed {
    uint32_t image_size;
    uint32_t end; /* of what the checksum covers */
};

const struct cfs_console *cfs_console_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(consoles); i++) {
        if (g_ascii_strcasecmp(consoles[i].name, name) == 0) {
            return &consoles[i];
        }
    }
    return NULL;
}

const struct cfs_console *cfs_console_of(enum cfs_platform platform, struct cfs_span image)
{
    for (size_t i = 0; i < G_N_ELEMENTS(consoles); i++) {
        if (consoles[i].platform == platform &&
            (platform != CFS_PLATFORM_SNES ||
             consoles[i].pointer.mapping == cfs_snes_mapping(image))) {
            return &consoles[i];
        }
    }
    return NULL;
}

bool cfs_console_fits(const struct cfs_console *console, struct cfs_span image)
{
    if (image.size < cfs_extent_end(console->header)) {
        return false;
    }
    if (console->platform == CFS_PLATFORM_SNES) {
        return cfs_snes_has_header(image, console->pointer.mapping);
    }
    return console->platform != CFS_PLATFORM_MEGA_DRIVE || cfs_mega_drive_recognise(image);
}

static uint16_t mega_drive_checksum(struct cfs_span image, uint32_t end)
{
    return cfs_mega_drive_sum(
        cfs_span_from(cfs_span_slice(image, 0, end), CFS_MEGA_DRIVE_HEADER_END));
}

/* An overdump's sum may stop at the stated end or cover the file; whichever is right goes on. */
static void claim_mega_drive(cfs_catalog *catalog, struct cfs_span image)
{
    uint32_t size = (uint32_t)image.size;
    uint32_t stated = MIN(cfs_span_be32(image, CFS_MEGA_DRIVE_ROM_END), size - 1) + 1;
    uint16_t stored = cfs_span_be16(image, CFS_MEGA_DRIVE_CHECKSUM);
    bool is_whole = stated <= CFS_MEGA_DRIVE_HEADER_END || stated == size ||
                    (mega_drive_checksum(image, stated) != stored &&
                     mega_drive_checksum(image, size) == stored);
    struct summed *summed = cfs_scan_new(catalog, struct summed, 1);
    *summed = (struct summed){size, is_whole ? size : stated};
    catalog->detail = summed;
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){CFS_MEGA_DRIVE_CHECKSUM, 2},
                   "checksum");
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){CFS_MEGA_DRIVE_ROM_END, 4},
                   "ROM end address");
}

static void allow_growth(const struct cfs_console *console, struct cfs_extent range,
                         struct cfs_span image, cfs_catalog *catalog)
{
    bool is_snes = console->platform == CFS_PLATFORM_SNES;
    uint32_t limit = cfs_extent_end(range);
    const char *advice = "simplify it, or widen `free` or `grow` in the profile";
    uint32_t save_memory = cfs_span_be32(image, SAVE_MEMORY_START) & ~1U;
    if (console->platform == CFS_PLATFORM_MEGA_DRIVE && save_memory < limit &&
        cfs_span_matches(image, CFS_MEGA_DRIVE_SAVE_MEMORY, CFS_SPAN_TEXT("RA"))) {
        limit = save_memory;
        advice = "simplify it, since the ROM cannot grow into the cartridge's save memory";
    }
    struct cfs_extent added = cfs_extent_between(range.offset, (uint32_t)MIN(image.size, limit));
    catalog->growth = (struct cfs_growth){
        .limit = limit,
        .step = console->growth_step,
        .filler = is_snes ? cfs_padding_filler(image, added) : FILLER,
        .tags = is_snes ? &cfs_rats : NULL,
        .tagged_from = is_snes ? range.offset : 0,
        .advice = advice,
    };
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                   cfs_extent_between((uint32_t)image.size, range.offset),
                   "the trimmed end of the game");
    cfs_padding_declare_free(catalog, image, added);
}

void cfs_console_scan(const struct cfs_console *console, struct cfs_extent growth,
                      struct cfs_span image, cfs_catalog *catalog)
{
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, console->header, "the cartridge header");
    if (console->platform == CFS_PLATFORM_SNES) {
        cfs_snes_claim_header(catalog, console->pointer.mapping);
        cfs_snes_check_size(catalog, image);
        /* The maker's byte is 33 when they are there. */
        if (cfs_span_u8(image, console->header.offset + CFS_SNES_VERSION - 1) == 0x33) {
            struct cfs_extent fields = {console->header.offset - SNES_MAKER_FIELDS,
                                        SNES_MAKER_FIELDS};
            cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, fields, "the cartridge header");
        }
    } else if (console->platform == CFS_PLATFORM_MEGA_DRIVE) {
        claim_mega_drive(catalog, image);
    }
    if (growth.length > 0) {
        allow_growth(console, growth, image, catalog);
    } else {
        catalog->growth.advice = "simplify it, or give the profile room with `free` or `grow`";
    }
}

void cfs_console_fix_checksums(const struct cfs_console *console, cfs_edit *edit)
{
    if (console->platform == CFS_PLATFORM_SNES) {
        cfs_snes_fix_checksums(edit, console->pointer.mapping);
    } else if (console->platform == CFS_PLATFORM_MEGA_DRIVE) {
        const struct summed *summed = cfs_edit_catalog(edit)->detail;
        uint32_t size = (uint32_t)cfs_edit_image(edit)->parts[0].size;
        bool has_grown = size > summed->image_size;
        if (has_grown) {
            cfs_edit_write_int(edit, CFS_MEGA_DRIVE_ROM_END, 4, CFS_BIG_ENDIAN, size - 1);
        }
        uint16_t checksum =
            mega_drive_checksum(cfs_edit_image(edit)->parts[0], has_grown ? size : summed->end);
        cfs_edit_write_int(edit, CFS_MEGA_DRIVE_CHECKSUM, 2, CFS_BIG_ENDIAN, checksum);
    }
}

void cfs_console_inspect(const struct cfs_console *console, const struct cfs_image *image,
                         const cfs_catalog *catalog, cfs_report *report)
{
    if (catalog->read_only) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "read-only: %s", catalog->read_only);
    }
    if (console->platform == CFS_PLATFORM_SNES) {
        cfs_snes_inspect(image, console->pointer.mapping, report);
    } else if (console->platform == CFS_PLATFORM_MEGA_DRIVE) {
        const struct summed *summed = catalog->detail;
        if (mega_drive_checksum(image->parts[0], summed->end) !=
            cfs_span_be16(image->parts[0], CFS_MEGA_DRIVE_CHECKSUM)) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "the checksum is wrong; the next save mends it");
        }
    }
}
