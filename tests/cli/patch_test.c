#include "support/sides.h"

static const char *const formats[] = {"bps", "ips", "ups"};

static void edit(const char *sample)
{
    sides_create(sample_find(sample));
    g_autoptr(GPtrArray) grids = sides_grids();
    g_autoptr(cfs_project) ours = sides_open("ours");
    sides_move(ours, grids->pdata[1], 1);
}

TEST_WITH(a_patch_against_the_kept_original_names_its_crc_and_applies, .repeat = 3, .one_in = 3)
{
    edit("smk");
    const char *crc = sh("python3 -c 'import zlib; "
                         "print(end=\"CRC32 %%08X\" %% zlib.crc32(open(\"base/kart.sfc\", \"rb\")"
                         ".read()))'");
    assert_contains(sh("cartfs patch create ours/kart.sfc hack.%s", formats[_i]), crc);
    sh("cartfs patch apply hack.* base/kart.sfc new.sfc && cmp new.sfc ours/kart.sfc");
    sh("cartfs patch create --base base/kart.sfc new.sfc again.%s && cmp hack.* again.*",
       formats[_i]);
}

TEST_WITH(a_set_gets_a_patch_for_each_changed_file, .repeat = 3)
{
    edit("ted5-maptemp");
    sh("cartfs patch create --format %s ours out", formats[_i]);
    ck_assert_str_eq(sh("ls -A out | wc -l"), "2\n");
    for (char **patch = test_glob("out/*"); *patch; patch++) {
        const char *name = test_basename(*patch);
        const char *extension = strrchr(name, '.');
        ck_assert_str_eq(extension + 1, formats[_i]);
        const char *file = test_format("theirs/%.*s", (int)(extension - name), name);
        sh("cartfs patch apply %s %s %s", *patch, file, file);
    }
    sh("diff -r -x '*.cartfs' ours theirs");
}

TEST_WITH(a_folder_of_patches_applies_to_a_set_as_one_step, .repeat = 3)
{
    edit("ted5-maptemp");
    sh("cartfs patch create --format %s ours patches && echo Enjoy > patches/readme.txt",
       formats[_i]);

    sh("cartfs patch apply patches base new && diff -r -x '*.cartfs' " WITHOUT_ART " ours new");
    sh("cartfs patch apply patches theirs/MAPTEMP.CK4 theirs/MAPTEMP.CK4");
    sh("diff -r -x '*.cartfs' ours theirs");
    sh("cartfs undo theirs && diff -r -x '*.cartfs' base theirs");
}

TEST(a_second_run_leaves_no_patch_for_a_file_that_is_unchanged_again)
{
    sides_create(sample_find("ted5"));
    sh("cartfs add ours maps/10 && cartfs patch create ours patches && cartfs undo ours");
    sh("echo Renamed | cartfs put ours maps/00/name.txt");

    assert_contains(sh("cartfs patch create ours patches"), "MAPHEAD.WL6.bps: removed");
    sh("cartfs patch apply patches base new && diff -r -x '*.cartfs' " WITHOUT_ART " ours new");
}

TEST(a_folder_of_patches_fits_a_set_in_lower_case)
{
    edit("ted5-maptemp");
    sh("cartfs patch create ours patches");
    for (char **path = test_glob("theirs/*"); *path; path++) {
        g_autofree char *lower_case = g_ascii_strdown(*path, -1);
        sh("mv %s %s", *path, lower_case);
    }

    sh("cartfs patch apply patches theirs theirs && cartfs diff ours theirs");
}

TEST(a_folder_of_patches_applies_whole_or_not_at_all)
{
    edit("ted5-maptemp");
    sh("cartfs patch create ours patches");
    sh("truncate -s -1 patches/MAP*HEAD*");
    sh_fails(1, "cartfs patch apply patches theirs theirs");
    sh("rm patches/MAP*HEAD* && cp patches/* patches/GAMEMAPS.WL6.bps");
    assert_contains(sh_fails(1, "cartfs patch apply patches theirs theirs"),
                    "no file GAMEMAPS.WL6");
    assert_contains(sh_fails(1, "cartfs patch apply out theirs theirs"), "no .bps, .ips or .ups");
    sh("diff -r base theirs");
}

TEST(a_patch_of_another_format_is_named)
{
    static const char *const cases[][2] = {
        {"\\326\\303\\304\\0", "xdelta3 -d"},
        {"BSDIFF40", "bspatch"},
        {"PPF30", "a PPF patch"},
        {"APS10", "an APS patch"},
        {"IPS32", "an IPS32 patch"},
        {"NINJA2", "NINJA"},
        {"PK\\3\\4", "zip archive"},
    };
    const char *image = fixture_sample("smk");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sh("printf '%s and more' > hack.bps", cases[i][0]);
        assert_contains(sh_fails(1, "cartfs patch apply hack.bps %s out.sfc", image), cases[i][1]);
    }
    sh_fails(1, "test -e out.sfc");
}

TEST(an_ips_patch_skips_a_copier_header_unless_told_otherwise)
{
    sides_create(sample_find("smk"));
    sh("head -c 512 /dev/zero | cat - base/kart.sfc > in.smc && "
       "printf 'PATCH\\0\\60\\0\\0\\1\\221EOF' > p.ips");
    assert_contains(sh("cartfs patch apply p.ips in.smc plain.smc"), "use --with-header");
    sh("cartfs patch apply --with-header p.ips in.smc whole.smc");
    ck_assert_uint_eq(test_read("plain.smc").data[0x3200], 0x91);
    ck_assert_uint_eq(test_read("whole.smc").data[0x3000], 0x91);
}

TEST(bad_input_is_refused_and_writes_nothing)
{
    edit("smk");
    sh("cartfs patch create ours/kart.sfc hack.bps && head -c -9 hack.bps > cut.bps");
    assert_contains(sh_fails(1, "cartfs patch apply hack.bps %s out/a", fixture_sample("som")),
                    "CRC32");
    assert_contains(sh_fails(1, "cartfs patch apply cut.bps base/kart.sfc out/a"), "cut.bps");
    assert_contains(sh_fails(1, "cartfs patch create base/kart.sfc out/a.bps"), "no original");
    assert_contains(sh_fails(1, "cartfs patch create ours/kart.sfc out/a.sfc"), "end it in .bps");
    assert_contains(sh_fails(1, "cartfs patch create --base som/*.sfc ours/kart.sfc out/a.bps"),
                    "one game");
    sh_fails(2, "cartfs patch make ours/kart.sfc out/a.bps");
    ck_assert_str_eq(sh("ls -A out"), "");
}

TEST(a_patch_never_replaces_its_image_nor_an_image_its_patch)
{
    struct cfs_span rom = test_read(fixture_sample("smk"));
    test_write("a", rom);
    test_write("b", fixture_patched(rom, 9, CFS_SPAN_TEXT("x")));
    sh("cartfs patch create b p.bps --base a");
    const char *sums = sh("cksum a b p.bps");

    const char *const calls[] = {"create b ./b --base a --format bps",
                                 "create b a --base a --format bps", "apply p.bps a p.bps"};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        assert_contains(sh_fails(1, "cartfs patch %s", calls[i]), "would destroy an input");
    }
    ck_assert_str_eq(sh("cksum a b p.bps"), sums);
}
