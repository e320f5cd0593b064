#include "support/fixture.h"

TEST_WITH(a_file_that_is_no_image_is_printed_as_it_is, .repeat = 3)
{
    const char *options =
        (const char *const[]){"", "--game wily", "--profile profile/*.profile"}[_i];
    fixture_sample("profile");
    sh("printf '# Notes\\r\\n\\351\\n' > README.md && touch empty.md && seq 99999 > long.md");
    for (char **file = test_glob("*.md"); *file; file++) {
        sh("cartfs textconv %s %s > out", options, *file);
        sh("cmp out %s", *file);
    }
}

TEST(so_is_a_binary_file_for_no_console)
{
    sh("printf 'a\\0b' > save.bin && cartfs textconv save.bin > out && cmp out save.bin");
}

TEST(an_image_that_does_not_open_and_a_missing_file_still_fail)
{
    const char *image = fixture_sample("profile");
    sh("echo '[broken' >> %s.profile", image);
    assert_contains(sh_fails(1, "cartfs textconv %s", image), ".profile:");
    assert_contains(sh_fails(1, "cartfs textconv missing.md"), "missing.md");
}
