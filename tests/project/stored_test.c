/* What each release stored must open in all later ones, so the files in stored/ never change. Each
 * lists paths, and under each its bytes in hex. */
#include "support/test.h"

static void unpack(const char *name)
{
    sh("while IFS= read -r line; do case $line in "
       "' '*) xxd -r -p <<< $line >> $file;; *) file=$line; mkdir -p $(dirname $file);; "
       "esac; done < " TEST_ROOT "/tests/project/stored/%s",
       name);
}

/* Two 4x2 maps. The first grew and moved; the second was renamed, and that was undone. */
TEST(a_sidecar_of_format_1_keeps_its_history_and_its_ledger)
{
    unpack("sidecar-1.txt");
    assert_contains(sh("cartfs log ."),
                    "maps/00/plane0.bin: 16 bytes, stored in 18 (was 8), moved");
    assert_contains(sh("cartfs whatis . 8"), "free space (vacated)");
    ck_assert_str_eq(sh("cartfs redo . >/dev/null && cartfs cat . maps/01/name.txt"), "Three\n");
    sh("cartfs undo . 2 && cmp MAPTEMP *.cartfs/original/MAPTEMP && cmp MAPHEAD "
       "*.cartfs/original/MAPHEAD");
}
