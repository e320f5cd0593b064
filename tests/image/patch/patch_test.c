#include "cartfs/image/patch/frame.h"

#include "support/patches.h"

#define BEFORE CFS_SPAN_TEXT("ABCDEFGH")
#define AFTER CFS_SPAN_TEXT("ABxxxxGHCD")

/* Flips turns BEFORE into AFTER with each of these. */
static const char *const vectors[] = {
    [CFS_PATCH_BPS] = "42505331 888A80 84 8178 8B84 868C 868D 1CB6DC68 113AD83E 76F266C3",
    [CFS_PATCH_IPS] = "5041544348 000002 0000 0004 78 000008 0002 4344 454F46",
    [CFS_PATCH_UPS] = "55505331 888A 82 3B3C3D3E00 81 434400 1CB6DC68 113AD83E BA2FA2F1",
};

TEST_WITH(a_vector_applies_and_no_shorter_part_of_it_does, .repeat = 3)
{
    struct cfs_span patch = test_hex(vectors[_i]);
    assert_same_bytes(patch_applied(patch, BEFORE), AFTER);
    for (size_t size = 5; size < patch.size; size++) {
        assert_apply_fails(cfs_span_slice(patch, 0, size), BEFORE, CFS_ERROR_DAMAGED, "truncated");
    }
}

TEST(a_ups_patch_is_created_as_the_vector_has_it)
{
    assert_same_bytes(patch_created(CFS_PATCH_UPS, BEFORE, AFTER),
                      test_hex(vectors[CFS_PATCH_UPS]));
}

TEST(a_shrinking_ups_patch_holds_the_lost_tail_so_that_it_can_run_backwards)
{
    assert_same_bytes(patch_created(CFS_PATCH_UPS, AFTER, BEFORE),
                      patch_with_checksums("55505331 8A88 82 3B3C3D3E00 81 434400", AFTER, BEFORE));
}

TEST(a_ups_hunk_past_the_end_is_dropped_and_an_unended_one_is_damage)
{
    struct cfs_span far =
        patch_with_checksums("55505331 8888 7f7f7f7f7f7f7fff 0100", BEFORE, BEFORE);
    assert_same_bytes(patch_applied(far, BEFORE), BEFORE);
    assert_apply_fails(patch_with_checksums("55505331 8888 88 01", BEFORE, BEFORE), BEFORE,
                       CFS_ERROR_DAMAGED, "invalid command");
}

TEST_WITH(a_wrong_or_patched_base_is_named, .repeat = 2)
{
    struct cfs_span patch = test_hex(vectors[_i ? CFS_PATCH_UPS : CFS_PATCH_BPS]);
    assert_apply_fails(patch, CFS_SPAN_TEXT("123456789"), CFS_ERROR_INVALID,
                       "expects CRC32 68DCB61C and 8 bytes, but found CRC32 CBF43926 and 9 bytes");
    assert_apply_fails(patch, CFS_SPAN_TEXT("ABCDEFGh"), CFS_ERROR_INVALID, "expects CRC32");
    assert_apply_fails(patch, AFTER, CFS_ERROR_INVALID, "already patched");
    assert_apply_fails(dump_with(patch, 9, test_hex("00")), BEFORE, CFS_ERROR_DAMAGED, "checksum");
}

TEST(numbers_are_spelled_as_the_specification_says)
{
    static const struct {
        uint64_t number;
        const char *digits;
    } cases[] = {{0, "80"}, {0x7F, "ff"}, {0x80, "0080"}, {0x4080, "000080"}, {0x200000, "007ffe"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct cfs_cursor spelled = {.span = test_hex(cases[i].digits)};
        g_autoptr(GByteArray) written = g_byte_array_new();
        cfs_frame_append_number(written, cases[i].number);
        assert_same_bytes(cfs_span_of_array(written), spelled.span);
        ck_assert_uint_eq(cfs_frame_number_size(cases[i].number), spelled.span.size);
        ck_assert_uint_eq(cfs_frame_read_number(&spelled), cases[i].number);
    }
}

TEST(a_stated_size_is_bounded_before_anything_is_allocated)
{
    assert_apply_fails(patch_with_checksums("55505331 88 7f7f7f7f7fff", BEFORE, AFTER), BEFORE,
                       CFS_ERROR_TOO_BIG, "limit is 64 MiB");
    assert_apply_fails(patch_with_checksums("42505331 88 7f7f7f7f7f7f7f7f7f7fff 80", BEFORE, AFTER),
                       BEFORE, CFS_ERROR_DAMAGED, "no valid sizes");
}

TEST(the_format_comes_from_the_extension_in_any_case_or_from_the_content)
{
    enum cfs_patch_format format = CFS_PATCH_BPS;
    ck_assert(cfs_patch_format_of_path("v1.bps/Hack.Ips", &format, NULL));
    ck_assert_int_eq(format, CFS_PATCH_IPS);
    ck_assert(cfs_patch_format_of(test_hex(vectors[CFS_PATCH_UPS]), &format, NULL));
    ck_assert_str_eq(cfs_patch_format_name(format), "UPS");
    ck_assert(!cfs_patch_format_of_path("a.bps/hack", &format, NULL));
    ck_assert(!cfs_patch_format_of_path("bps", &format, NULL));
    assert_apply_fails(BEFORE, BEFORE, CFS_ERROR_UNSUPPORTED, "not a BPS, IPS or UPS patch");
}

static size_t below(GRand *random, size_t end)
{
    return g_rand_int(random) % end;
}

/* Noise, runs, and pieces of `other` both where it has them and elsewhere. */
static struct cfs_span patchwork(GRand *random, struct cfs_span other)
{
    GByteArray *out = g_byte_array_new();
    for (size_t pieces = below(random, 12); pieces > 0; pieces--) {
        size_t length = 1 + below(random, (size_t)2 << below(random, 10));
        size_t kind = below(random, 5);
        if (kind == 0) {
            cfs_append(out, dump_noise((uint32_t)below(random, 4), length));
        } else if (kind == 1) {
            cfs_append_fill(out, (uint8_t)below(random, 2), length);
        } else {
            size_t from = kind == 2 ? below(random, other.size + 1) : out->len;
            cfs_append(out, cfs_span_slice(other, from, length));
        }
    }
    return test_keep(g_byte_array_free_to_bytes(out));
}

TEST_WITH(a_created_patch_gives_its_target_after_any_edit, .repeat = 3)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        struct cfs_span source = patchwork(random, dump_noise(9, 500));
        patch_created((enum cfs_patch_format)_i, source, patchwork(random, source));
    }
}
