/* The NES, as an iNES file. Its 16-byte header is part of the image, because notes and patches for
 * NES games count their offsets from the start of the file. */
#include "cartfs/image/console.h"

enum {
    FLAGS = 6,
    HAS_TRAINER = 0x04,
    HEADER_SIZE = 16,
    PROGRAM_START = 0x8000,
    BANK_SIZE = 0x4000,
};

static enum cfs_evidence recognise(struct cfs_span dump)
{
    return cfs_span_matches(dump, 0, CFS_SPAN_TEXT("NES\x1A")) ? CFS_EVIDENCE_NAME
                                                               : CFS_EVIDENCE_NONE;
}

/* A trainer lies between the header and bank 0, so no bank would be where we look for it. */
static struct cfs_extent find_header(const struct cfs_console *console, struct cfs_span image)
{
    bool fits = recognise(image) && !(cfs_span_u8(image, FLAGS) & HAS_TRAINER);
    return fits ? console->header : (struct cfs_extent){0, 0};
}

const struct cfs_console cfs_nes = {
    .id = "nes",
    .name = "NES",
    .platform = CFS_PLATFORM_NES,
    .pointer = {.width = 3,
                .mapping = CFS_MAPPING_BANKED,
                .window = {.start = PROGRAM_START, .size = BANK_SIZE, .first_offset = HEADER_SIZE}},
    .alignment = 1,
    .bank_size = BANK_SIZE,
    .largest = CFS_IMAGE_LIMIT,
    .has_fixed_size = true,
    .header = {0, HEADER_SIZE},
    .recognise = recognise,
    .find_header = find_header,
};
