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

/* Returns what the command printed. In place of a viewer, it shows the start of the file. */
static const char *try_suggestion(const char *command)
{
    if (g_str_has_prefix(command, "xdg-open ")) {
        return sh("head -c4 %s", command + strlen("xdg-open "));
    }
    return g_str_has_prefix(command, "diff ") ? sh_fails(1, "%s", command) : sh("%s", command);
}

MOUNT_TEST(the_things_that_the_demo_suggests_work)
{
    link_programs();
    const char *advice = sh(TEST_ROOT "/scripts/demo mount build");
    /* The commands are on the indented lines, after a label that fills 25 columns. */
    char **commands = test_matches(advice, "^  .{23}(.+)");
    ck_assert_uint_eq(g_strv_length(commands), 4);

    assert_contains(try_suggestion(commands[0]), "PNG");
    assert_contains(try_suggestion(commands[1]), "\n@@ ");
    try_suggestion(commands[2]);
    assert_contains(try_suggestion(commands[3]), "maps/04.bin: 302 bytes");
    sh(TEST_ROOT "/scripts/demo unmount build");
}

/* The FILE of each `](FILE)` and `](FILE#ANCHOR)`. A target with a colon is a URL. */
static char **files_linked_from(const char *page)
{
    return test_matches(sh("cat '%s'", page), "\\]\\(([^)#:\\n]*)[)#]");
}

TEST(every_link_in_the_docs_leads_somewhere)
{
    char **pages =
        test_lines(sh("find '" TEST_ROOT "/README.md' '" TEST_ROOT "/docs' -name '*.md'"));
    int links = 0;
    for (char **page = pages; *page; page++) {
        g_autofree char *folder = g_path_get_dirname(*page);
        for (char **file = files_linked_from(*page); *file; file++) {
            g_autofree char *target = g_build_filename(folder, *file, NULL);
            ck_assert_msg(g_file_test(target, G_FILE_TEST_EXISTS), "%s: no %s", *page, *file);
            links++;
        }
    }
    ck_assert_int_gt(links, 0);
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
