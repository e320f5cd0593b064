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
