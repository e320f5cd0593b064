/* What is installed, and that the man page and the completions keep up with the program. */
#include "support/fixture.h"

/* The program under test is installed as it is, never rebuilt. */
#define MAKE                                                                                       \
    "env -u MAKEFLAGS make -s -C '" TEST_ROOT "' BUILD='" TEST_BUILD "' -o '" TEST_BUILD "/cartfs" \
    "' "
#define HERE "PREFIX=\"$PWD/my usr\" MOUNT_HELPER_DIR=\"$PWD/sbin\" DESTDIR="
#define MAN_PAGE "'my usr/share/man/man1/cartfs.1'"
#define COMPLETE "'" TEST_ROOT "/scripts/try-completion' \"$PWD/my usr\" %s "

static const char *const shells[] = {"bash", "zsh", "fish"};

static const char *needs_shells(void)
{
    g_autofree char *zsh = g_find_program_in_path("zsh");
    g_autofree char *fish = g_find_program_in_path("fish");
    return zsh && fish &&
                   g_file_test("/usr/share/bash-completion/bash_completion", G_FILE_TEST_EXISTS)
               ? NULL
               : "needs zsh, fish and bash-completion";
}

static char **words_of(const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    char **words = g_strsplit_set(stripped, " \n", -1);
    ck_assert_ptr_nonnull(words[0]);
    return words;
}

static char **rows_under(const char *heading)
{
    return words_of(sh("cartfs --help | sed -n '/^%s/,/^$/s/^  \\([^ ]*\\) .*/\\1/p'", heading));
}

/* Both the short and the long names, from help rows such as "  -n, --dry-run  ...". */
static char **options_of(const char *command)
{
    const char *rows = sh("cartfs %s --help | sed -n '/^Options/,/^$/p'", command);
    g_autofree char *names = g_strjoinv(", ", test_matches(rows, "^  ((-., )?--[a-z-]+)"));
    ck_assert_str_ne(names, "");
    return g_strsplit(names, ", ", -1);
}

static void assert_has_words(const char *text, char **words, const char *subject)
{
    g_auto(GStrv) present = g_strsplit_set(text, " \n,.;", -1);
    for (; *words; words++) {
        ck_assert_msg(g_strv_contains((const char *const *)present, *words), "%s: no %s in %.900s",
                      subject, *words, text);
    }
}

static char **codec_names(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const struct cfs_codec *const *codec = cfs_codecs; *codec; codec++) {
        g_strv_builder_add(names, (*codec)->name);
    }
    return g_strv_builder_end(names);
}

static void install_with_plain_man_page(void)
{
    sh(MAKE "install " HERE);
    sh("sed 's/\\\\f[BR]//g; s/\\\\&//g; s/\\\\-/-/g' " MAN_PAGE " > page");
}

TEST(the_man_page_has_each_option_under_its_command)
{
    install_with_plain_man_page();
    g_auto(GStrv) commands = rows_under("Commands");
    for (char **command = commands; *command; command++) {
        sh("grep '^.SS \"cartfs %s ' page", *command);
        g_auto(GStrv) options = options_of(*command);
        assert_has_words(
            sh("awk '/^\\.S[HS]/ { on = /\"(OPTIONS\"|cartfs %s )/ } on' page", *command), options,
            *command);
    }
    g_auto(GStrv) games = rows_under("Games");
    assert_has_words(sh("grep 'as this game' page"), games, "--game");
    g_auto(GStrv) codecs = codec_names();
    assert_has_words(sh("grep -A2 'NAME is' page"), codecs, "codec");
}

TEST(the_man_page_has_every_json_key)
{
    install_with_plain_man_page();
    for (int i = 0; i < sample_count(); i++) {
        const char *image = fixture_sample(sample_at(i)->name);
        sh("cartfs info --json %s >> info.json", image);
    }
    sh("echo Renamed | cartfs put ted5 maps/00/name.txt");
    sh("cartfs info --json ted5 >> info.json");
    sh("cartfs ls --json ted5 > ls.json");
    sh("cartfs check --json ted5 > check.json");
    sh("cartfs whatis --json ted5 16 > whatis.json");
    sh("cartfs log --json ted5 > log.json");
    sh_fails(1, "cartfs diff --json --cells ted5 > diff.json");
    g_auto(GStrv) commands = words_of("info ls check whatis log diff");
    for (char **command = commands; *command; command++) {
        g_auto(GStrv) keys =
            words_of(sh("grep -oP '\"\\K\\w+(?=\":)' %s.json | sort -u", *command));
        assert_has_words(sh("awk '/^\\.S[HS]/ { on = /\"%s --json/ } on' page", *command), keys,
                         *command);
    }
}

TEST(info_prints_each_key_that_the_man_page_gives_for_a_game)
{
    g_auto(GStrv) games = words_of("smk fe som wily");
    for (char **game = games; *game; game++) {
        g_auto(GStrv) keys =
            words_of(sh("sed -n 's/^| `%s` |//p' '" TEST_ROOT "/docs/commands.md' | "
                        "grep -oP '`\\K\\w+(?=`)'",
                        *game));
        assert_has_words(
            sh("cartfs info --json %s | grep -oP '\"\\K\\w+(?=\":)'", fixture_sample(*game)), keys,
            *game);
    }
}

TEST_WITH(each_shell_completes_every_command_option_game_and_codec, .repeat = 3,
          .skip = needs_shells, .soak = 3)
{
    sh(MAKE "install " HERE);
    g_auto(GStrv) commands = rows_under("Commands");
    g_autofree char *lines = g_strjoinv(" -' '", commands);
    g_auto(GStrv) offered = g_strsplit(
        sh(COMPLETE "'' 'info --game ' 'codec encode ' '%s -'", shells[_i], lines), "\n", -1);
    ck_assert_uint_eq(g_strv_length(offered), 3 + g_strv_length(commands) + 1);

    g_auto(GStrv) games = rows_under("Games");
    g_auto(GStrv) codecs = codec_names();
    assert_has_words(offered[0], commands, shells[_i]);
    assert_has_words(offered[1], games, shells[_i]);
    assert_has_words(offered[2], codecs, shells[_i]);
    for (size_t i = 0; commands[i]; i++) {
        g_auto(GStrv) options = options_of(commands[i]);
        assert_has_words(offered[3 + i], options, commands[i]);
    }
}

TEST_WITH(each_shell_completes_what_belongs_in_each_place, .repeat = 3, .skip = needs_shells,
          .one_in = 3)
{
    fixture_sample("ted5");
    sh(MAKE "install " HERE " && mv ted5 'a (U)' && mv 'a (U)'/MAPHEAD.WL6 top");
    ck_assert_str_eq(sh(COMPLETE "'cat --head top \"a (U)/GAMEMAPS.WL6\" maps/00/na' "
                                 "'ls --head=top -l a\\ \\(U\\)/GAMEMAPS.WL6 views/te' "
                                 "'info --game=sm' 'patch ap' 'extract --view ti' 'put x y to'",
                        shells[_i]),
                     "maps/00/name.txt\nviews/text/\n--game=smk\napply\ntiled\ntop\n");
}

TEST_WITH(uninstall_removes_what_install_staged_and_nothing_else, .soak = 1)
{
#define STAGED "PREFIX=/opt/c MOUNT_HELPER_DIR=/sbin DESTDIR=\"$PWD/the stage\""
    sh("umask 077 && " MAKE "install " STAGED);
    ck_assert_str_eq(sh("'the stage/opt/c/bin/cartfs' --version"), "cartfs " CFS_VERSION "\n");
    ck_assert_str_eq(sh("find 'the stage' ! -perm -044"), "");
    sh_fails(1, "grep -rIl -e @prefix@ -e \"$PWD\" 'the stage'");
    sh("diff -r '" TEST_ROOT "/docs' 'the stage/opt/c/share/doc/cartfs/docs'");

    sh(MAKE "uninstall " STAGED " PREFIX=/opt/other");
    assert_contains(sh("cat 'the stage/sbin/mount.fuse.cartfs'"), "'/opt/c/bin'");

    sh("touch 'the stage/opt/c/share/cartfs/profiles/mine.profile' && " MAKE "uninstall " STAGED);
    ck_assert_str_eq(sh("find 'the stage' ! -type d -o -name docs"),
                     "the stage/opt/c/share/cartfs/profiles/mine.profile\n");
}

TEST(a_build_without_the_libraries_says_what_to_install)
{
    const char *said =
        sh_fails(2, "PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR=$PWD " MAKE "-j2 BUILD=\"$PWD/build\"");
    assert_contains(said, "apt-get install");
    ck_assert_msg(!strstr(said, "error:") && !strstr(said, "not found"), "%s", said);
}
