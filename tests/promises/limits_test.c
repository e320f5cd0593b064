/* Past each stated limit comes a clear refusal, from a cartfs that has little memory and time. */
#include "fuse/mounted.h"
#include "support/patches.h"

#ifdef __has_feature
#define HAS_ASAN __has_feature(address_sanitizer)
#elif defined __SANITIZE_ADDRESS__
#define HAS_ASAN 1
#else
#define HAS_ASAN 0
#endif

#define FLAT "[profile]\\nformat = 1\\nplatform = flat\\n"
#define VIEW "views/text/maps/00/plane0.txt"

/* Makes the command `./capped`, which is cartfs with so many MiB and a few seconds of CPU time.
 * ASan reserves terabytes of addresses, so there the cap is on resident memory. */
static void cap(int mebibytes)
{
    g_autofree char *caps =
        HAS_ASAN ? g_strdup_printf("ulimit -t 40; export ASAN_OPTIONS=$ASAN_OPTIONS:exitcode=99:"
                                   "quarantine_size_mb=8:hard_rss_limit_mb=%d",
                                   mebibytes + mebibytes / 4 + 64)
                 : g_strdup_printf("ulimit -t 10 -v %d", mebibytes << 10);
    sh("printf '%%s\\n' '#!/bin/bash' '%s' 'exec cartfs \"$@\"' > capped && chmod +x capped", caps);
}

static void assert_refused(const char *command, const char *reason)
{
    const char *output = sh_fails(1, "%s", command);
    assert_contains(output, reason);
    ck_assert_msg(g_str_has_prefix(output, "cartfs: ") && g_str_equal(strchr(output, '\n'), "\n"),
                  "not one line: %.1000s", output);
}

/* In front, because ASan's watch on memory does not outlive a fork. */
static void mount_capped(const char *image)
{
    sh("mkdir -p mnt; (./capped mount %s mnt -f; echo $? > status) &> log &", image);
    sh_eventually("[ -e mnt/views ]");
}

static void assert_mount_ends_well(void)
{
    sh("fusermount3 -u mnt");
    sh_eventually("[ -s status ]");
    sh("grep -x 0 status");
}

TEST(an_image_past_64_mib_is_refused_unread)
{
    cap(48);
    fixture_sample("ted5");
    sh("truncate -s $((64 * 1024 * 1024 + 1)) long.sfc ted5/GAMEMAPS.WL6 && truncate -s 64G huge");
    assert_refused("./capped info long.sfc", "larger than the 67108864 bytes");
    assert_refused("./capped info huge", "larger than the 67108864 bytes");
    assert_refused("./capped info ted5", "larger than the 67108864 bytes");
}

TEST(an_image_of_64_mib_opens)
{
    cap(256);
    sh("truncate -s 64M a && printf '" FLAT "[table t]\\ndata = 0x3ffffff\\nsize = 1' > a.profile");
    ck_assert_str_eq(sh("./capped cat a t.bin | xxd -p"), "00\n");
}

TEST(a_zip_that_expands_too_far_is_refused_even_if_it_lies)
{
    cap(48);
    sh("truncate -s 65M game.gba && zip -1 true.zip game.gba");
    assert_refused("./capped info true.zip", "unpacks to 68157440 bytes, and the limit is 64 MiB");

    /* The unpacked size lies at 22 in a member's header, and at 24 in its directory entry. */
    struct cfs_span zip = test_read("true.zip");
    struct cfs_span size = test_hex("00001000");
    size_t directory = cfs_span_le32(zip, zip.size - 6);
    test_write("false.zip", dump_with(dump_with(zip, 22, size), directory + 24, size));
    assert_refused("./capped info false.zip", "does not unpack to its stated 1048576 bytes");
}

TEST(a_patch_that_states_too_large_a_result_is_refused)
{
    /* From 4 bytes to 2^28 + 2^21 + 2^14 + 2^7, and to about 2^49. */
    static const char *const patches[] = {
        "42505331 84 0000000080 80 8c",
        "42505331 84 0000000000000080 80 8c",
        "55505331 84 0000000080",
    };
    cap(48);
    test_write("in", CFS_SPAN_TEXT("ABCD"));
    for (size_t i = 0; i < G_N_ELEMENTS(patches); i++) {
        test_write("patch", patch_with_checksums(patches[i], test_read("in"), test_read("in")));
        assert_refused("./capped patch apply patch in out", "and the limit is 64 MiB");
    }
    sh("[ ! -e out ]");
}

TEST(a_profile_past_its_limits_is_refused_before_any_scan)
{
    static const char *const cases[][2] = {
        {"printf '[table t%d]\\npointers = 0\\ncount = 32769\\nsize = 1\\n' 1 2", "65536 entries"},
        {"printf '[table t%d]\\ndata = 0\\nsize = 1\\n' {0..256}", "at most 256 tables"},
        {"printf '[table t]\\npointers = 0\\ncount = 4000000000\\nsize = 1\\n'", "65536"},
        {"printf '[table t]\\npointers = 0\\ncount = 1025\\nsize = 0x100000\\n'", "1024 MiB"},
        {"printf '[table t]\\ndata = 0\\nsize = 0x100001\\n'", "1048576"},
        {"head -c 1M /dev/zero | tr '\\0' '\\n'", "larger than the 1048576 bytes"},
    };
    cap(48);
    sh("truncate -s 2M a");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sh("{ printf '" FLAT "'; %s; } > a.profile", cases[i][0]);
        assert_refused("./capped info a", cases[i][1]);
    }
}

TEST(a_profile_with_65536_entries_opens)
{
    cap(256);
    sh("{ printf '\\0\\0\\4\\0%%.0s' {1..65536}; echo; } > a");
    sh("printf '" FLAT "[table t]\\npointers = 0\\ncount = 65536\\nsize = 1' > a.profile");
    ck_assert_str_eq(sh("./capped ls a t | wc -l"), "65536\n");
}

TEST(put_and_import_refuse_a_view_past_32_mib)
{
    cap(160);
    prepare_sample();
    sh("mkdir -p in/maps/00 && truncate -s 64G in/maps/00/plane0.txt");
    assert_refused("./capped put $IMAGE " VIEW " < /dev/zero", "larger than the 33554432 bytes");
    assert_contains(sh_fails(1, "./capped import $IMAGE in"), "larger than the 33554432 bytes");
    sh("printf 'size 65535 65535\\n0 0\\n' > liar.txt");
    assert_refused("./capped put $IMAGE " VIEW " liar.txt", "cell 3 of the 65535");
    assert_plane_is("old");
}

MOUNT_TEST(a_mount_refuses_a_view_past_32_mib_however_it_arrives)
{
    cap(320);
    prepare_sample();
    mount_capped("$IMAGE");
    sh("cp mnt/" VIEW " long && head -c 32M /dev/zero | tr '\\0' '\\n' >> long");
    assert_contains(sh_fails(1, "truncate -s 64G mnt/" VIEW), "File too large");
    assert_contains(sh_fails(1, "cp long mnt/" VIEW), "File too large");
    assert_contains(sh_fails(1, "cp long mnt/new && mv mnt/new mnt/" VIEW), "File too large");
    assert_contains(sh("cat mnt/ERRORS.txt"), "at most 33554432");
    sh("rm mnt/new && cp new $FILE");
    assert_mount_ends_well();
}

TEST(a_view_that_would_pass_32_mib_is_not_shown)
{
    cap(256);
    sh("truncate -s 1M a");
    sh("printf '" FLAT "[table t]\\ndata = 0\\nsize = 0x100000\\nfields = ' > a.profile");
    sh("printf 'f%%040d 1,\\n' {1..255} >> a.profile");
    sh("echo last 1 >> a.profile");
    assert_refused("./capped cat a views/text/t.txt > text", "at most 33554432");
    sh("./capped cat a t.bin | cmp - a");
}

MOUNT_TEST(a_mount_shows_more_views_than_fit_in_its_memory)
{
    cap(192);
    sh("printf '\\0\\1\\0\\0%%.0s' {1..64} > a && truncate -s 2M a");
    sh("printf '" FLAT "[table t]\\npointers = 0\\ncount = 64\\nsize = 0x100000' > a.profile");
    mount_capped("a");
    ck_assert_str_eq(
        sh("stat -c %%s mnt/views/text/t/* | awk '{s += $1} END {print int(s / 2^20)}'"), "192\n");
    sh("cartfs cat a views/text/t/00.txt | cmp - mnt/views/text/t/00.txt");
    assert_mount_ends_well();
}

MOUNT_TEST(scratch_files_stop_at_256_mib_and_saves_go_on)
{
    cap(448);
    prepare_sample();
    mount_capped("$IMAGE");
    assert_contains(sh_fails(1, "truncate -s 64G mnt/sparse"), "No space left");
    assert_contains(sh_fails(1, "cat /dev/zero > mnt/endless"), "No space left");
    ck_assert_str_eq(sh("stat -c %%s mnt/endless"), "268435456\n");
    assert_contains(sh("cat log"), "at most 65536 scratch files and 256 MiB");
    sh("mv mnt/endless mnt/renamed && cp new $FILE && exec 5< mnt/renamed && rm mnt/renamed");
    sh("echo room > mnt/again");
    assert_plane_is("new");
    assert_mount_ends_well();
}
