#include "cartfs/games/ted5/exe.h"

#include "samples/ted5_art.h"
#include "support/fixture.h"

/* A program whose LZEXE stream is these hex digits, padded to one paragraph. */
static struct cfs_span program_of(const char *stream)
{
    uint8_t file[64] = {'M', 'Z', [0x08] = 2, [0x16] = 1, [0x1c] = 'L', 'Z', '9', '1', [56] = 1};
    return fixture_patched(CFS_SPAN(file), 32, test_hex(stream));
}

TEST(each_lzexe_command_gives_its_bytes)
{
    /* The flags, lowest first: two literals, a near copy of 5, a far one of 3, a far one with its
     * own length, and the end. */
    g_autoptr(GBytes) image = cfs_ted5_exe_unpack(program_of("b32a"
                                                             "6162"
                                                             "fe"
                                                             "f9f9"
                                                             "fff80a"
                                                             "000000"),
                                                  NULL);
    ck_assert(image);
    assert_same_bytes(cfs_span_of(image), CFS_SPAN_TEXT("abababaabaaaaaaaaaaaa"));
}

TEST(a_program_of_several_segments_unpacks_whole)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GByteArray) image = g_byte_array_new();
    while (image->len < 200000) {
        cfs_append_fill(image, (uint8_t)g_rand_int_range(random, 0, 9),
                        (size_t)g_rand_int_range(random, 1, 14));
    }
    struct cfs_span packed = test_keep(ted5_sample_exe(cfs_span_of_array(image)));
    assert_same_bytes(test_keep(cfs_ted5_exe_unpack(packed, NULL)), cfs_span_of_array(image));
}

TEST(a_program_that_is_not_packed_is_taken_from_its_headers_end)
{
    struct cfs_span plain = fixture_patched(program_of("616263"), 0x1c, CFS_SPAN_TEXT("none"));
    assert_same_bytes(test_keep(cfs_ted5_exe_unpack(plain, NULL)), cfs_span_from(plain, 32));
}

static void assert_refused(struct cfs_span file, enum cfs_error_code code, const char *part)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(cfs_ted5_exe_unpack(file, &error));
    assert_error(error, code, part);
}

TEST(a_program_that_cannot_be_unpacked_is_refused_with_the_cause)
{
    assert_refused(program_of("0100"
                              "61"
                              "fe"),
                   CFS_ERROR_DAMAGED, "copies from before its start");
    assert_refused(fixture_patched(program_of("00"), 0x1e, CFS_SPAN_TEXT("PKLITE")),
                   CFS_ERROR_UNSUPPORTED, "PKLITE");
    g_autoptr(GBytes) huge = g_bytes_new_take(g_malloc0(1 + (1 << 20)), 1 + (1 << 20));
    assert_refused(test_keep(ted5_sample_exe(cfs_span_of(huge))), CFS_ERROR_DAMAGED,
                   "more than DOS can load");
}
