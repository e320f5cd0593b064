#include "fuse/mounted.h"

static void link_programs(void)
{
    sh("mkdir build && ln -s '" TEST_BUILD "/cartfs' '" TEST_BUILD "/make-samples' build");
}

/* Runs the `$` lines of the page's console blocks, which must print the other lines. */
static void assert_transcript(const char *page)
{
    sh("sed -n '/^```console/,/^```/{/^```/!p}' '" TEST_ROOT "/%s' > transcript", page);
    const char *shown = sh("grep -v '^\\$ ' transcript");
    ck_assert_str_eq(sh("sed -n 's/^\\$ //p' transcript > script && bash script"), shown);
}

MOUNT_TEST(the_tutorials_commands_print_what_it_shows)
{
    link_programs();
    sh("build/make-samples build/samples");
    assert_transcript("docs/tutorial.md");
}

MOUNT_TEST(the_readmes_commands_print_what_it_shows)
{
    link_programs();
    assert_contains(sh(TEST_ROOT "/scripts/demo mount build"), "To unmount");
    assert_transcript("README.md");
    sh(TEST_ROOT "/scripts/demo unmount build");
    ck_assert_str_eq(sh("find mountpoints -mindepth 2"), "");
}

MOUNT_TEST(the_things_that_the_demo_suggests_work)
{
    link_programs();
    const char *output = sh(TEST_ROOT "/scripts/demo mount build | grep '^  ' | cut -c26- | "
                                      "sed 's/^xdg-open/head -c4/' > script && bash script");
    assert_contains(output, "PNG");
    assert_contains(output, "\n@@ ");
    assert_contains(output, "maps/04.bin: 302 bytes");
    sh(TEST_ROOT "/scripts/demo unmount build");
}

TEST(every_link_in_the_docs_leads_somewhere)
{
    ck_assert_str_eq(
        sh("cd " TEST_ROOT " && for page in README.md docs/*.md docs/*/*.md; do "
           "grep -o '](\\([^)#:]*\\)[)#]' $page | sed 's/^](//; s/.$//' | while read -r to; "
           "do [ -e \"$(dirname $page)/$to\" ] || echo \"$page: $to\"; done; done; true"),
        "");
}

/* A heading's anchor is its words in lower case, with hyphens for spaces and no punctuation. */
static bool has_anchor(const char *page, const char *anchor)
{
    g_auto(GStrv) anchors = g_strsplit(
        sh("sed -n 's/^##* //p' '%s' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\\n-'", page), "\n", -1);
    return g_strv_contains((const char *const *)anchors, anchor);
}

TEST(every_link_to_a_section_leads_to_a_heading)
{
    /* Each line is PAGE:](TARGET#ANCHOR */
    g_auto(GStrv) links = g_strsplit(sh("grep -roE '\\]\\([^):]*#[^)]*' '" TEST_ROOT
                                        "/README.md' '" TEST_ROOT "/docs' "
                                        "--include='*.md' | sort -u"),
                                     "\n", -1);
    ck_assert_uint_gt(g_strv_length(links), 1);
    for (char **link = links; **link; link++) {
        g_auto(GStrv) parts = g_regex_split_simple(":\\]\\(|#", *link, 0, 0);
        g_autofree char *folder = g_path_get_dirname(parts[0]);
        g_autofree char *target = g_build_filename(folder, parts[1], NULL);
        ck_assert_msg(has_anchor(*parts[1] ? target : parts[0], parts[2]), "%s", *link);
    }
}

TEST(each_sample_has_the_files_that_the_tutorial_suggests)
{
    /* Each row is: sample, grid, Tiled map. */
    g_auto(GStrv) rows =
        g_strsplit(sh("awk -F'`' '/^\\| `[a-z]*\\/.*tmx`/ { print $2, $4, $6 }' '" TEST_ROOT
                      "/docs/tutorial.md'"),
                   "\n", -1);
    ck_assert_uint_gt(g_strv_length(rows), 1);
    for (char **row = rows; **row; row++) {
        g_auto(GStrv) words = g_strsplit(*row, " ", -1);
        g_autofree char *sample = g_path_get_dirname(words[0]);
        fixture_sample(sample);
        sh("cartfs cat %s %s > grid", words[0], words[1]);
        assert_contains(sh("cartfs cat %s views/tiled/%s", words[0], words[2]), "<map ");
    }
}
