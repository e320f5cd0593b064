/* The cartridge header of the Game Boy and the Game Boy Color. */
#include "cartfs/image/console.h"

/* Image offsets. */
enum {
    HEADER = 0x100,
    LOGO = 0x104,
    TITLE = 0x134,
    COLOUR_FLAG = 0x143,
    COMPLEMENT = 0x14D,
    CHECKSUM = 0x14E,
    HEADER_END = 0x150,
    BANK_SIZE = 0x4000,
};

/* The console starts no cartridge whose logo or header complement is wrong. */
static enum cfs_evidence recognise(struct cfs_span dump)
{
    uint8_t sum = 0;
    for (size_t at = TITLE; at < COMPLEMENT; at++) {
        sum = (uint8_t)(sum - cfs_span_u8(dump, at) - 1);
    }
    if (!cfs_span_matches(dump, LOGO, CFS_SPAN_TEXT("\xCE\xED\x66\x66"))) {
        return CFS_EVIDENCE_NONE;
    }
    return sum == cfs_span_u8(dump, COMPLEMENT) ? CFS_EVIDENCE_CHECKSUM : CFS_EVIDENCE_FIXED_BYTES;
}

static struct cfs_extent find_header(const struct cfs_console *console, struct cfs_span image)
{
    return recognise(image) ? console->header : (struct cfs_extent){0, 0};
}

/* The checksum is the sum of every byte but its own two. */
static void fix_header(const struct cfs_console *console G_GNUC_UNUSED, struct cfs_span image,
                       struct cfs_summed summed G_GNUC_UNUSED, uint8_t *header)
{
    uint32_t sum = 0;
    for (size_t at = 0; at < image.size; at++) {
        sum += image.data[at];
    }
    sum -= (uint32_t)image.data[CHECKSUM] + image.data[CHECKSUM + 1];
    cfs_put_int(header + CHECKSUM - HEADER, 2, CFS_BIG_ENDIAN, sum);
}

const struct cfs_console cfs_game_boy = {
    .id = "game-boy",
    .name = "Game Boy",
    .platform = CFS_PLATFORM_GAME_BOY,
    .pointer = {.width = 3,
                .mapping = CFS_MAPPING_BANKED,
                .window = {.start = BANK_SIZE, .size = BANK_SIZE, .has_home_bank = true}},
    .alignment = 1,
    .bank_size = BANK_SIZE,
    .largest = 8 << 20,
    .has_fixed_size = true,
    .header = {HEADER, HEADER_END - HEADER},
    .title = {TITLE, COLOUR_FLAG - TITLE},
    .fields = {{{CHECKSUM - HEADER, 2}, "checksum"}},
    .checksum_order = CFS_BIG_ENDIAN,
    .recognise = recognise,
    .find_header = find_header,
    .fix_header = fix_header,
};
