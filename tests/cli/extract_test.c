#include "support/texts.h"

#define KART "smk/kart.sfc"
#define MAP "out/tracks/07-mario-circuit-1/map"

TEST_WITH(extract_writes_what_a_mount_shows_less_pointers_and_symlinks, .repeat = sample_count(),
          .timeout = 120, .soak = sample_count() - 2, .one_in = 2)
{
    const char *image = fixture_sample(sample_at(_i)->name);
    sh("cartfs extract %s new/raw && cartfs extract %s text --view text", image, image);
    sh("mkdir m && cartfs mount %s m && cp -r m/. copy && diff -r m/views/text text", image);
    sh("cartfs unmount m && rm -rf copy/pointers");
    sh("find copy -type l -delete && find copy -type d -empty -delete && diff -r copy new/raw");
}

TEST(extracting_again_touches_only_the_files_that_differ)
{
    fixture_sample("smk");
    sh("cartfs extract " KART " out && cp " MAP ".bin right && echo >> " MAP ".bin");
    sh("echo mine > out/notes && find out -type f -exec touch -d 2001-01-01 {} +");
    sh("cartfs extract " KART " out && cmp right " MAP ".bin && grep mine out/notes");
    ck_assert_str_eq(sh("find out -type f -newermt 2002-01-01"), MAP ".bin\n");
}

TEST(extract_never_writes_through_a_link)
{
    fixture_sample("smk");
    sh("mkdir -p out/common elsewhere && echo safe | tee soft hard && ln -s ../elsewhere "
       "out/themes");
    sh("ln -s ../../soft out/common/tileset.bin && ln hard out/common/properties.bin");
    sh("ln -s ../../absent out/common/cup-order.bin");
    ck_assert_str_eq(sh_fails(1, "cartfs extract " KART " out"),
                     "cartfs: out/themes: a symlink lies where a folder belongs; move it away\n");
    ck_assert_str_eq(sh("cat soft hard; ls elsewhere; find out -type l"),
                     "safe\nsafe\nout/themes\n");
    sh("test ! -e absent && test -f " MAP ".bin");
}

TEST(a_damaged_asset_is_reported_and_the_rest_extracted)
{
    const char *image = fixture_sample("fe");
    g_autoptr(cfs_project) project = fixture_open(image);
    sh("cartfs extract %s whole --view text", image);
    size_t body = fixture_asset(project, "maps/04.bin")->stored.offset + 4;
    test_write(image, fixture_patched(test_read(image), body, test_hex("ffffff")));
    assert_contains(sh_fails(1, "cartfs extract %s out --view text", image), "04.txt: damaged");
    ck_assert_str_eq(sh_fails(1, "diff -r whole out"), "Only in whole/maps: 04.txt\n");
}

TEST(extract_names_a_wrong_view_or_folder)
{
    fixture_sample("smk");
    assert_contains(sh_fails(2, "cartfs extract " KART " out --view gif"), "one of raw, text");
    assert_contains(sh_fails(1, "cartfs extract " KART " " KART), "cannot create");
}
