#include "fuse/mounted.h"

/* The lines of the README's console blocks. */
#define TRANSCRIPT "sed -n '/^```console/,/^```/{/^```/!p}' " TEST_ROOT "/README.md"

MOUNT_TEST(the_readmes_commands_print_what_it_shows)
{
    sh("mkdir build && ln -s " TEST_BUILD "/cartfs " TEST_BUILD "/make-samples build");
    assert_contains(sh(TEST_ROOT "/scripts/demo mount build"), "To unmount");
    ck_assert_str_eq(sh(TRANSCRIPT " | sed -n 's/^\\$ //p' > script && bash script"),
                     sh(TRANSCRIPT " | grep -v '^\\$ '"));
    sh(TEST_ROOT "/scripts/demo unmount build");
    ck_assert_str_eq(sh("find mountpoints -mindepth 2"), "");
}

MOUNT_TEST(the_things_that_the_demo_suggests_work)
{
    sh("mkdir build && ln -s " TEST_BUILD "/cartfs " TEST_BUILD "/make-samples build");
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
