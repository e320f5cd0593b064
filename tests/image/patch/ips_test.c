#include "support/patches.h"

#define ABCD CFS_SPAN_TEXT("ABCD")
#define IPS(records) test_hex("5041544348" records)

enum {
    READS_AS_EOF = 0x454F46,
    REACH = 16 << 20,
};

TEST(records_apply_in_order_and_a_gap_is_zero)
{
    struct cfs_span patch = IPS("000006 0001 7a  000000 0000 0003 78  000001 0001 79  454f46");
    assert_same_bytes(patch_applied(patch, ABCD), CFS_SPAN_TEXT("xyxD\0\0z"));
}

TEST(a_final_size_cuts_and_never_pads)
{
    assert_same_bytes(patch_created(CFS_PATCH_IPS, ABCD, ABCD), IPS("454f46"));
    assert_same_bytes(patch_created(CFS_PATCH_IPS, ABCD, CFS_SPAN_TEXT("AB")),
                      IPS("454f46 000002"));
    assert_same_bytes(patch_applied(IPS("454f46 000009"), ABCD), ABCD);
}

TEST(growth_by_zeros_is_written_out_as_a_run)
{
    assert_same_bytes(patch_created(CFS_PATCH_IPS, ABCD, dump_with(ABCD, 4, dump_filled(0, 100))),
                      IPS("000004 0000 0064 00 454f46"));
}

TEST(an_empty_run_and_bytes_after_the_end_are_damage)
{
    assert_apply_fails(IPS("000000 0000 0000 78 454f46"), ABCD, CFS_ERROR_DAMAGED,
                       "run of no bytes at offset 0x5");
    assert_apply_fails(IPS("454f46 7b7d"), ABCD, CFS_ERROR_DAMAGED, "2 bytes after its end mark");
}

TEST(the_offset_that_reads_as_the_end_begins_a_record_if_whole_records_follow)
{
    struct cfs_span wanted = dump_with(CFS_SPAN_TEXT("zBCD"), READS_AS_EOF, CFS_SPAN_TEXT("xx"));

    assert_same_bytes(patch_applied(IPS("454f46 0002 7878  000000 0001 7a  454f46"), ABCD), wanted);
    assert_same_bytes(
        patch_applied(IPS("000000 0001 7a  454f46 0000 0009 78  454f46 454f48"), ABCD), wanted);
    assert_apply_fails(IPS("454f46 0002 7878  000000 0001 7a"), ABCD, CFS_ERROR_DAMAGED,
                       "10 bytes after its end mark at offset 0x5");
}

TEST(no_record_starts_at_the_offset_that_reads_as_the_end)
{
    struct cfs_span source = dump_filled(0xEE, 0x470000);
    assert_same_bytes(
        patch_created(CFS_PATCH_IPS, source, dump_with(source, READS_AS_EOF, test_hex("01"))),
        IPS("454f45 0002 ee01 454f46"));
    const struct {
        size_t before;
        struct cfs_span bytes;
    } changes[] = {
        {0, dump_filled(1, 100)},
        {0xFFFF, dump_filled(1, 0x10100)},
        {0xFFFF, dump_noise(1, 0x10100)},
        {2, dump_with(dump_filled(1, 100), 0, test_hex("0203"))},
        {50, dump_with(dump_filled(1, 50), 50, test_hex("0203"))},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        patch_created(CFS_PATCH_IPS, source,
                      dump_with(source, READS_AS_EOF - changes[i].before, changes[i].bytes));
    }
}

TEST(a_change_may_lie_anywhere_in_the_first_16_mib_and_nowhere_else)
{
    struct cfs_span longer = dump_filled(0, REACH + 1);
    struct cfs_span exact = cfs_span_slice(longer, 0, REACH);
    patch_created(CFS_PATCH_IPS, ABCD, exact);
    patch_created(CFS_PATCH_IPS, longer, dump_with(longer, REACH - 1, test_hex("01")));
    for (int grows = 0; grows <= 1; grows++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(cfs_patch_create(CFS_PATCH_IPS, grows ? exact : longer,
                                            grows ? longer : exact, &error));
        assert_error(error, CFS_ERROR_TOO_BIG, "offset 0x1000000; use .bps or .ups");
    }
}

TEST(endlessly_overlapping_runs_are_refused)
{
    g_autoptr(GByteArray) patch = g_byte_array_new();
    struct cfs_span run = test_hex("000000 0000 ffff 78");
    cfs_append(patch, IPS(""));
    for (int i = 0; i < 5000; i++) {
        cfs_append(patch, run);
    }
    assert_apply_fails(cfs_span_of_array(patch), ABCD, CFS_ERROR_TOO_BIG, "256 MiB");
}
