/* Real map sets, judged by hashes and by a reader that share no code with cartfs. */
#include "support/fixture.h"

static const char *const sets[] = {"bse90", "bse90-carmack", "bse90-huffman", "ted5-sample"};

static void copy_set(const char *name)
{
    sh("cp -r '%s/%s' set && chmod -R u+w set && mkdir m", test_corpus(), name);
}

/* Writes the corpus's hashes to the file `expected`, as sha256sum would print them in the mount.
 * The table's columns 1, 5 and 7 are the map, the plane and the hash. */
static void write_expected_hashes(const char *name)
{
    sh("awk -F '\\t' '{ printf \"%%s  maps/%%02d/plane%%d.bin\\n\", $7, $1, $5 }' "
       "'%s/expected/%s.tsv' > expected",
       test_corpus(), name);
}

TEST_WITH(every_plane_of_a_mounted_set_matches, .repeat = G_N_ELEMENTS(sets),
          .skip = test_needs_corpus, .one_in = 3)
{
    copy_set(sets[_i]);
    write_expected_hashes(sets[_i]);
    sh("cartfs mount set m");
    sh("cd m && sha256sum maps/*/plane* | diff - ../expected");

    /* Saving every file as it is must change nothing. */
    sh("cp -r m backup");
    sh("cd backup && find maps pointers -name '*.bin' -o -name '*.txt' > ../files");
    sh("cd backup && xargs cp --parents -t ../m < ../files");
    sh("cartfs unmount m");
    sh("diff -r set '%s/%s'", test_corpus(), sets[_i]);
}

TEST_WITH(an_outside_reader_finds_every_edit, .repeat = G_N_ELEMENTS(sets),
          .skip = test_needs_corpus, .timeout = 120, .soak = G_N_ELEMENTS(sets))
{
    copy_set(sets[_i]);
    g_autoptr(cfs_project) project = fixture_open("set");
    g_autoptr(cfs_snapshot) first = cfs_snapshot_ref(cfs_project_snapshot(project));
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (guint i = 0; i < first->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(first->catalog, i);
        if (asset->kind->shape.type != CFS_SHAPE_GRID) {
            continue;
        }
        struct cfs_span cells = cfs_asset_content(asset);
        if (asset->slot % 15 >= 5 && i % 3 != 0) {
            cells = fixture_patched(fixture_shuffled(project, asset->path, i, i % 40), 2 * i,
                                    test_hex("cdab 12a7 00a8"));
            fixture_save(project, asset->path, cells);
        }
        g_autofree char *hash =
            g_compute_checksum_for_data(G_CHECKSUM_SHA256, cells.data, cells.size);
        g_string_append_printf(wanted, "%s\n", hash);
    }
    ck_assert(cfs_project_snapshot(project) != first);
    ck_assert_str_eq(sh("python3 '%s/../tools/ted5_read.py' set | cut -f7", test_corpus()),
                     wanted->str);
}

/* The outside reader's lines, without the stored sizes. */
static const char *read_outside(void)
{
    return sh("python3 '%s/../tools/ted5_read.py' set | cut -f1-5,7", test_corpus());
}

TEST_WITH(an_outside_reader_finds_the_other_maps_after_a_removal_and_a_compaction,
          .repeat = G_N_ELEMENTS(sets), .soak = G_N_ELEMENTS(sets), .skip = test_needs_corpus)
{
    copy_set(sets[_i]);
    const char *first = sh("cartfs ls set maps | sed -n 1p | cut -d/ -f1,2 | tr -d '\\n'");
    sh("cartfs extract set tree && cartfs add set maps/99 tree/%s", first);
    sh("cartfs rm set %s", first);
    const char *maps = read_outside();
    assert_contains(maps, "99\t");

    sh("cartfs compact set");

    ck_assert_str_eq(read_outside(), maps);
}
