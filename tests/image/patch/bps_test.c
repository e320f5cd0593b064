#include "support/patches.h"

#define ABCD CFS_SPAN_TEXT("ABCD")

enum {
    IMAGE_SIZE = 0x100000,
    STREAM = 0x54321,
    FRAME_SIZE = 4 + 3 + 3 + 1 + 12,
};

TEST(metadata_is_skipped)
{
    assert_same_bytes(
        patch_applied(patch_with_checksums("42505331 8484 82 7b7d 8c", ABCD, ABCD), ABCD), ABCD);
}

TEST(a_command_that_leaves_its_file_is_damage)
{
    static const char *const patches[] = {
        "42505331 8484 80 90",        /* past the target's end */
        "42505331 8485 80 90",        /* a read past the source's end */
        "42505331 8484 80 8d 41",     /* literals that run into the footer */
        "42505331 8484 80 8e 82",     /* a copy past the source's end */
        "42505331 8484 80 8e 83",     /* and one before its start */
        "42505331 8484 80 8f 80",     /* a copy of output not yet written */
        "42505331 8484 80 80 8b 83",  /* and one before its start */
        "42505331 8484 80 8c 00",     /* an unended number */
        "42505331 8484 7f7f7f7fff 8c" /* metadata longer than the patch */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patches); i++) {
        assert_apply_fails(patch_with_checksums(patches[i], ABCD, ABCD), ABCD, CFS_ERROR_DAMAGED,
                           "invalid command");
    }
}

TEST(output_that_is_short_or_not_the_promised_one_is_damage)
{
    assert_apply_fails(patch_with_checksums("42505331 8484 80 88", ABCD, ABCD), ABCD,
                       CFS_ERROR_DAMAGED, "and 3 bytes");
    assert_apply_fails(patch_with_checksums("42505331 8484 80 88 8100", ABCD, ABCD), ABCD,
                       CFS_ERROR_DAMAGED, "promises CRC32 DB1720A5");
}

TEST(a_stream_that_shifts_in_place_costs_a_few_bytes)
{
    struct cfs_span source = dump_noise(1, IMAGE_SIZE);
    struct cfs_span target = dump_with(source, STREAM + 3, cfs_span_slice(source, STREAM, 2000));
    ck_assert_uint_le(patch_created(CFS_PATCH_BPS, source, target).size, FRAME_SIZE + 16);
}

TEST(a_stream_that_moves_into_grown_space_costs_little_more_than_its_edit)
{
    struct cfs_span source = dump_noise(1, IMAGE_SIZE);
    struct cfs_span stream =
        dump_with(cfs_span_slice(source, STREAM, 2000), 700, dump_noise(2, 20));
    struct cfs_span target = dump_with(source, IMAGE_SIZE, dump_filled(0xFF, IMAGE_SIZE / 2));
    target = dump_with(dump_with(target, IMAGE_SIZE + 8, stream), 0x1234, test_hex("0800d0"));
    ck_assert_uint_le(patch_created(CFS_PATCH_BPS, source, target).size, FRAME_SIZE + 20 + 40);
}

TEST(a_change_too_large_to_index_whole_still_finds_its_copies)
{
    struct cfs_span source = dump_noise(1, IMAGE_SIZE);
    struct cfs_span fresh = dump_noise(2, 10000);
    struct cfs_span target = dump_with(dump_with(fresh, 10000, source), IMAGE_SIZE, fresh);
    ck_assert_uint_le(patch_created(CFS_PATCH_BPS, source, target).size, FRAME_SIZE + 10000 + 20);
}
