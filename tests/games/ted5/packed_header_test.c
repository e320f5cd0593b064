/* A Huffman set's map headers are packed, and the head holds the size of each. */
#include "games/ted5/sets.h"

#define LONG_NAME CFS_SPAN_TEXT("Guard Post Annex")

/* With `has_exe`, the game lies beside the set and goes by the copy of the head inside it. */
static cfs_project *open_dreams(bool has_exe)
{
    struct named_set set = write_named_set(CFS_TED5_HUFFMAN, (struct ted5_sample){.side_on = true});
    if (has_exe) {
        write_exe("KDREAMS.EXE", test_read(set.head), test_read("MAPDICT.KDR"));
    }
    return fixture_open(".");
}

TEST(a_packed_header_that_does_not_fit_as_written_is_refused_for_lack_of_room)
{
    const char *path = "pointers/headers/00.bin";
    g_autoptr(cfs_project) project = open_dreams(true);
    /* An empty name, then bytes with long codes. */
    struct cfs_span header = fixture_patched(fixture_content(project, path), 22,
                                             test_hex("00 f1e2d3c4b5a69788796a5b4c3d2e1f"));
    fixture_refuse(project, path, header, CFS_ERROR_NO_SPACE, "bytes missing");
}

TEST(a_packed_header_that_cannot_fit_says_how_many_bytes_are_missing)
{
    g_autoptr(cfs_project) project = open_dreams(true);
    fixture_refuse(project, "maps/01/name.txt", LONG_NAME, CFS_ERROR_NO_SPACE,
                   "bytes missing; give the map a shorter name");
    fixture_save(project, "maps/01/name.txt", CFS_SPAN_TEXT("Post"));
}

TEST(with_no_exe_in_sight_it_moves_and_warns)
{
    g_autoptr(cfs_project) project = open_dreams(false);
    uint32_t offset = header_offset("MAPHEAD.KDR", 1);
    assert_contains(fixture_save(project, "maps/01/name.txt", LONG_NAME),
                    "the game must load MAPHEAD.KDR");
    ck_assert_uint_gt(header_offset("MAPHEAD.KDR", 1), offset);
}
