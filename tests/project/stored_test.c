/* What each release stored must open in all later ones, so the files in stored/ never change. Each
 * lists paths, and under each its bytes in hex. */
#include <stdio.h>

#include "support/test.h"

static void append_to_file(const char *path, struct cfs_span bytes)
{
    g_autofree char *folder = g_path_get_dirname(path);
    ck_assert_int_eq(g_mkdir_with_parents(folder, 0755), 0);
    FILE *file = fopen(path, "ab");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(bytes.data, 1, bytes.size, file), bytes.size);
    ck_assert_int_eq(fclose(file), 0);
}

static void unpack(const char *name)
{
    char **lines = test_lines(sh("cat '" TEST_ROOT "/tests/project/stored/%s'", name));
    const char *path = lines[0];
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, " ")) {
            append_to_file(path, test_hex(*line));
        } else {
            path = *line;
        }
    }
}

/* Two 4x2 maps. The first grew and moved; the second was renamed, and that was undone. */
TEST(a_sidecar_of_format_1_keeps_its_history_and_its_alloc_map)
{
    unpack("sidecar-1.txt");
    assert_contains(sh("cartfs log ."),
                    "maps/00/plane0.bin: 16 bytes, stored in 18 (was 8), moved");
    assert_contains(sh("cartfs whatis . 8"), "free space (vacated)");
    ck_assert_str_eq(sh("cartfs redo . >/dev/null && cartfs cat . maps/01/name.txt"), "Three\n");
    sh("cartfs undo . 2 && cmp MAPTEMP *.cartfs/original/MAPTEMP && cmp MAPHEAD "
       "*.cartfs/original/MAPHEAD");
}

TEST(a_sidecar_of_format_1_stays_so_until_a_save_and_then_undoes_across_both_formats)
{
    unpack("sidecar-1.txt");
    sh("cartfs log . && cartfs redo . && grep -x 'cartfs sidecar 1' *.cartfs/format");

    sh("echo Four | cartfs put . maps/01/name.txt && grep -x 'cartfs sidecar 2' *.cartfs/format");

    sh("cartfs check . && cartfs undo . 3 && cmp MAPTEMP *.cartfs/original/MAPTEMP");
    ck_assert_str_eq(sh("cartfs redo . 3 >/dev/null && cartfs cat . maps/01/name.txt"), "Four\n");
}

TEST_WITH(a_sidecar_of_format_1_tells_an_edit_from_another_image, .repeat = 2)
{
    bool is_replaced = _i == 1;
    unpack("sidecar-1.txt");
    sh("%s", is_replaced ? "cp *.cartfs/original/* ." : "true");
    sh("printf 2 | dd of=MAPTEMP bs=1 seek=7 conv=notrunc");

    const char *said = sh("echo Four | cartfs put . maps/01/name.txt");

    ck_assert_int_eq(strstr(said, "a new history starts") != NULL, is_replaced);
}

/* The same two maps. The first grew and moved; the second was cropped, and that was undone. */
TEST(a_sidecar_of_format_2_keeps_its_history_its_warnings_and_its_alloc_map)
{
    unpack("sidecar-2.txt");
    const char *log = sh("cartfs log .");
    assert_contains(log, "maps/00/plane0.bin: 16 bytes, stored in 18 (was 8), moved");
    assert_contains(log, "warning: maps/01/size.txt: cropping lost 4 cells");
    assert_contains(sh("cartfs whatis . 8"), "free space (vacated)");
    ck_assert_str_eq(sh("cartfs redo . >/dev/null && cartfs cat . maps/01/size.txt"), "2x2\n");
    sh("cartfs undo . 2");
    sh("cmp MAPTEMP *.cartfs/original/MAPTEMP");
    sh("cmp MAPHEAD *.cartfs/original/MAPHEAD");
}
