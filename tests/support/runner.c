/* Usage: tests [PREFIX...]
 * Runs the tests whose "folder/file/name" starts with a prefix, or all of them. */
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/test.h"

enum {
    DEFAULT_TIMEOUT = 30
};

struct entry {
    const char *file;
    const TTest *test;
    struct test_options options;
};

static GArray *entries;
static char *sandbox;

void test_register(const char *file, const TTest *test, struct test_options options)
{
    if (!entries) {
        entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    }
    struct entry entry = {file + strlen("tests/"), test, options};
    g_array_append_val(entries, entry);
}

static void enter_empty_folder(void)
{
    g_autofree char *folder = g_build_filename(sandbox, "XXXXXX", NULL);
    ck_assert(g_mkdtemp_full(folder, 0755) && chdir(folder) == 0);
    g_setenv("HOME", folder, TRUE);
}

static void run(const char *const *argv)
{
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
}

/* Runs in the parent, so also after a test that failed or timed out. */
static void empty_sandbox(void)
{
    g_autoptr(GPtrArray) mounted = g_ptr_array_new_with_free_func(g_free);
    FILE *mounts = setmntent("/proc/self/mounts", "r");
    for (const struct mntent *mount = getmntent(mounts); mount; mount = getmntent(mounts)) {
        if (g_str_has_prefix(mount->mnt_dir, sandbox)) {
            g_ptr_array_insert(mounted, 0, g_strdup(mount->mnt_dir));
        }
    }
    endmntent(mounts);
    for (guint i = 0; i < mounted->len; i++) {
        run((const char *[]){"fusermount3", "-uz", mounted->pdata[i], NULL});
    }
    run((const char *[]){"chmod", "-R", "u+rwX", sandbox, NULL});
    run((const char *[]){"find", sandbox, "-xdev", "-mindepth", "1", "-delete", NULL});
}

/* Sanitizers write to files, because a mount's own stderr leads nowhere. */
static void prepare_environment(const char *reports)
{
    g_autofree char *path = g_strconcat(TEST_BUILD ":", g_getenv("PATH"), NULL);
    g_autofree char *options = g_strdup_printf("log_path=%s/report:exitcode=99", reports);
    g_setenv("PATH", path, TRUE);
    g_setenv("ASAN_OPTIONS", options, TRUE);
    g_setenv("UBSAN_OPTIONS", options, TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("XDG_CONFIG_HOME");
}

static int print_reports(const char *reports)
{
    int count = 0;
    g_autoptr(GDir) folder = g_dir_open(reports, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *path = g_build_filename(reports, name, NULL);
        run((const char *[]){"cat", path, NULL});
        count++;
    }
    run((const char *[]){"rm", "-rf", reports, NULL});
    return count;
}

static bool is_selected(const struct entry *entry, char **prefixes)
{
    int stem = (int)(strlen(entry->file) - strlen("_test.c"));
    g_autofree char *name = g_strdup_printf("%.*s/%s", stem, entry->file, entry->test->name);
    bool selected = !*prefixes;
    for (; *prefixes; prefixes++) {
        selected = selected || g_str_has_prefix(name, *prefixes);
    }
    return selected;
}

static void add_entry(Suite *suite, const struct entry *entry)
{
    const struct test_options *options = &entry->options;
    const char *reason = options->skip ? options->skip() : NULL;
    if (reason) {
        printf("skipped %s: %s\n", entry->test->name, reason);
        return;
    }
    TCase *test_case = tcase_create(entry->test->name);
    tcase_add_unchecked_fixture(test_case, NULL, empty_sandbox);
    tcase_add_checked_fixture(test_case, enter_empty_folder, NULL);
    tcase_set_timeout(test_case, options->timeout ? options->timeout : DEFAULT_TIMEOUT);
    tcase_add_loop_test(test_case, entry->test, 0, MAX(options->repeat, 1));
    suite_add_tcase(suite, test_case);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    sandbox = g_dir_make_tmp("cartfs-test-XXXXXX", NULL);
    g_autofree char *reports = g_dir_make_tmp("cartfs-reports-XXXXXX", NULL);
    prepare_environment(reports);

    Suite *suite = suite_create("cartfs");
    for (guint i = 0; i < entries->len; i++) {
        if (is_selected(&g_array_index(entries, struct entry, i), argv + 1)) {
            add_entry(suite, &g_array_index(entries, struct entry, i));
        }
    }
    fflush(stdout);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    rmdir(sandbox);
    return print_reports(reports) == 0 && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
