#include "cartfs/games/wily/checksum.h"

#include "cartfs/games/wily/survey.h"
#include "cartfs/image/mega_drive.h"

enum {
    BLOCK_SIZE = CFS_WILY_SIZE / CFS_WILY_BLOCK_COUNT,
    COMPARE = 0x368, /* cmp.w (a1)+,d0 */
    BRANCH = 0x36A,  /* bne to the red screen */
};

enum cfs_wily_boot_check cfs_wily_boot_check_of(struct cfs_span rom)
{
    uint16_t compare = cfs_span_be16(rom, COMPARE);
    uint16_t branch = cfs_span_be16(rom, BRANCH);
    if (compare == 0xB059 && branch == 0x6606) {
        return CFS_WILY_BOOT_CHECK_INTACT;
    }
    if (branch == 0x4E71) { /* nop */
        return CFS_WILY_BOOT_CHECK_NO_BRANCH;
    }
    return compare == 0x6002 /* bra over the branch */ ? CFS_WILY_BOOT_CHECK_NO_COMPARE
                                                       : CFS_WILY_BOOT_CHECK_UNKNOWN;
}

static uint16_t sum_block(struct cfs_span rom, uint32_t block)
{
    return cfs_mega_drive_sum(cfs_span_slice(rom, (size_t)block * BLOCK_SIZE, BLOCK_SIZE));
}

static uint16_t sum_past_header(struct cfs_span rom)
{
    return cfs_mega_drive_sum(cfs_span_from(rom, CFS_MEGA_DRIVE_HEADER_END));
}

uint32_t cfs_wily_first_bad_block(struct cfs_span rom)
{
    uint32_t block = 0;
    while (block < CFS_WILY_BLOCK_COUNT &&
           sum_block(rom, block) == cfs_span_be16(rom, CFS_WILY_BLOCK_SUMS + 2 * block)) {
        block++;
    }
    return block;
}

bool cfs_wily_checksum_is_right(struct cfs_span rom)
{
    return sum_past_header(rom) == cfs_span_be16(rom, CFS_MEGA_DRIVE_CHECKSUM);
}

bool cfs_wily_uses_block_sums(struct cfs_span rom)
{
    enum cfs_wily_boot_check check = cfs_wily_boot_check_of(rom);
    return check == CFS_WILY_BOOT_CHECK_INTACT ||
           (check == CFS_WILY_BOOT_CHECK_UNKNOWN &&
            cfs_wily_first_bad_block(rom) == CFS_WILY_BLOCK_COUNT);
}

static struct cfs_span rom_of(const cfs_edit *edit)
{
    return cfs_edit_image(edit)->parts[0];
}

static void write_word(cfs_edit *edit, uint32_t offset, int value)
{
    cfs_edit_write_int(edit, offset, 2, CFS_BIG_ENDIAN, (uint16_t)value);
}

/* Block 0 contains the word that holds its own sum, so that word may have any value and the block's
 * other words must add up to zero. The header checksum is chosen to make them do so. The free word
 * is then chosen to make the header checksum a true sum. */
static void fix_block_sums(cfs_edit *edit)
{
    for (uint32_t block = 1; block < CFS_WILY_BLOCK_COUNT; block++) {
        write_word(edit, CFS_WILY_BLOCK_SUMS + 2 * block, sum_block(rom_of(edit), block));
    }
    write_word(edit, CFS_MEGA_DRIVE_CHECKSUM, 0);
    write_word(edit, CFS_WILY_BLOCK_SUMS, 0);
    int checksum = -sum_block(rom_of(edit), 0);
    write_word(edit, CFS_MEGA_DRIVE_CHECKSUM, checksum);
    write_word(edit, CFS_WILY_BLOCK_SUMS, checksum - sum_past_header(rom_of(edit)));
}

void cfs_wily_fix_checksums(const struct cfs_game *game G_GNUC_UNUSED, cfs_edit *edit)
{
    const struct cfs_wily_survey *survey = cfs_edit_catalog(edit)->detail;
    /* The edit has already spoilt the sums, so only the scan before it knows whether they held. */
    if (survey->keeps_block_sums) {
        fix_block_sums(edit);
    } else {
        write_word(edit, CFS_MEGA_DRIVE_CHECKSUM, sum_past_header(rom_of(edit)));
    }
    if (cfs_wily_boot_check_of(rom_of(edit)) == CFS_WILY_BOOT_CHECK_UNKNOWN) {
        cfs_edit_warn(edit, CFS_WILY_UNKNOWN_CHECK_WARNING);
    }
}
