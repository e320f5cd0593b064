#include "support/fixture.h"

TEST(a_packed_header_that_does_not_fit_as_written_is_refused_for_lack_of_room)
{
    const char *path = "pointers/headers/00.bin";
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5-dreams"));
    /* An empty name, then bytes with long codes. */
    struct cfs_span header = fixture_patched(fixture_content(project, path), 22,
                                             test_hex("00 f1e2d3c4b5a69788796a5b4c3d2e1f"));
    fixture_refuse(project, path, header, CFS_ERROR_NO_SPACE, "bytes missing");
}
