/* Usage: tests [--soak] [--reports=DIR] [PREFIX...]
 * Runs the tests whose "folder/file/name" starts with a prefix, or all of them, several at
 * a time. It names those that fail and those that are slow.
 *
 * Check runs one test at a time, so each round of each test gets a Check runner of its own, and
 * worker processes take those in turn. */
#include <ftw.h>
#include <mntent.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cartfs/image/file.h"

#include "samples/sample.h"
#include "support/test.h"

enum {
    DEFAULT_TIMEOUT = 60,
    GRACE_SECONDS = 10,
    OPEN_FOLDERS = 16,
    SLOW_SECONDS = 5
};

struct entry {
    const char *file;
    const TTest *test;
    struct test_options options;
};

static GArray *entries;
static char *sandbox;
static char *samples;
static gboolean runs_soaks;
static char *report_folder; /* NULL for no reports */

void test_register(const char *file, const TTest *test, struct test_options options)
{
    if (!entries) {
        entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    }
    struct entry entry = {file + strlen("tests/"), test, options};
    g_array_append_val(entries, entry);
}

const char *test_samples(void)
{
    return samples;
}

static void write_samples(void)
{
    samples = g_dir_make_tmp("cartfs-samples-XXXXXX", NULL);
    for (int i = 0; i < sample_count(); i++) {
        g_autofree char *folder = g_build_filename(samples, sample_at(i)->name, NULL);
        g_mkdir_with_parents(folder, 0755);
        sample_at(i)->write(folder);
    }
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

static int unlock_folder(const char *path, const struct stat *status, int type G_GNUC_UNUSED,
                         struct FTW *place G_GNUC_UNUSED)
{
    if (S_ISDIR(status->st_mode)) {
        chmod(path, status->st_mode | S_IRWXU);
    }
    return 0;
}

static int remove_below_top(const char *path, const struct stat *status G_GNUC_UNUSED,
                            int type G_GNUC_UNUSED, struct FTW *place)
{
    if (place->level > 0) {
        remove(path);
    }
    return 0;
}

/* The innermost come first. */
static GPtrArray *list_mounts(void)
{
    GPtrArray *mounted = g_ptr_array_new_with_free_func(g_free);
    FILE *mounts = setmntent("/proc/self/mounts", "r");
    for (const struct mntent *mount = getmntent(mounts); mount; mount = getmntent(mounts)) {
        if (g_str_has_prefix(mount->mnt_dir, sandbox)) {
            g_ptr_array_insert(mounted, 0, g_strdup(mount->mnt_dir));
        }
    }
    endmntent(mounts);
    return mounted;
}

/* A process that waits for a hung mount cannot be killed, so Check's timeout would wait for ever. A
 * forced unmount ends the wait. */
static pid_t start_watchdog(int timeout)
{
    pid_t watchdog = fork();
    if (watchdog == 0) {
        sleep((unsigned)timeout + GRACE_SECONDS);
        const GPtrArray *mounted = list_mounts();
        for (guint i = 0; i < mounted->len; i++) {
            umount2(mounted->pdata[i], MNT_FORCE);
        }
        _exit(EXIT_SUCCESS);
    }
    return watchdog;
}

/* Runs in the parent, so also after a test that failed or timed out. */
static void empty_sandbox(void)
{
    g_autoptr(GPtrArray) mounted = list_mounts();
    for (guint i = 0; i < mounted->len; i++) {
        run((const char *[]){"fusermount3", "-uz", mounted->pdata[i], NULL});
    }
    nftw(sandbox, unlock_folder, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
    nftw(sandbox, remove_below_top, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT | FTW_DEPTH);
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
    g_unsetenv("XDG_STATE_HOME");
}

static int print_reports(const char *reports)
{
    int count = 0;
    g_autoptr(GDir) folder = g_dir_open(reports, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        g_autofree char *path = g_build_filename(reports, name, NULL);
        /* A process that a test kills during its leak check leaves a file with nothing in it. */
        if (cfs_file_stamp(path).size > 0) {
            run((const char *[]){"cat", path, NULL});
            count++;
        }
    }
    run((const char *[]){"rm", "-rf", reports, NULL});
    return count;
}

static char *name_of(const struct entry *entry)
{
    int stem = (int)(strlen(entry->file) - strlen("_test.c"));
    return g_strdup_printf("%.*s/%s", stem, entry->file, entry->test->name);
}

static bool is_selected(const struct entry *entry, char **prefixes)
{
    g_autofree char *name = name_of(entry);
    bool selected = !*prefixes;
    for (; *prefixes; prefixes++) {
        selected = selected || g_str_has_prefix(name, *prefixes);
    }
    return selected;
}

/* In memory that all the workers share. */
struct tally {
    atomic_uint next, passed;
};

/* One round of one test. */
struct job {
    const struct entry *entry;
    int round;
};

/* NULL if no reports are wanted. */
static char *report_path(const struct job *job, const char *extension)
{
    g_autofree char *name = g_strdelimit(name_of(job->entry), "/", '.');
    return report_folder
               ? g_strdup_printf("%s/%s.%d.%s", report_folder, name, job->round, extension)
               : NULL;
}

static bool run_job(const struct job *job)
{
    const struct entry *entry = job->entry;
    TCase *test_case = tcase_create(entry->file);
    tcase_add_unchecked_fixture(test_case, NULL, empty_sandbox);
    tcase_add_checked_fixture(test_case, enter_empty_folder, NULL);
    int timeout = entry->options.timeout ? entry->options.timeout : DEFAULT_TIMEOUT;
    tcase_set_timeout(test_case, timeout);
    tcase_add_loop_test(test_case, entry->test, job->round, job->round + 1);
    Suite *suite = suite_create("cartfs");
    suite_add_tcase(suite, test_case);
    SRunner *runner = srunner_create(suite);
    g_autofree char *tap = report_path(job, "tap");
    g_autofree char *xml = report_path(job, "xml");
    srunner_set_tap(runner, tap);
    srunner_set_xml(runner, xml);
    pid_t watchdog = start_watchdog(timeout);
    gint64 start = g_get_monotonic_time();
    srunner_run_all(runner, CK_SILENT);
    if (watchdog > 0) {
        kill(watchdog, SIGKILL);
        waitpid(watchdog, NULL, 0);
    }
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    bool passed = srunner_ntests_failed(runner) == 0;
    if (!passed) {
        TestResult **failures = srunner_failures(runner);
        printf("FAILED   %s: %s #%d\n         %s:%d: %s\n", entry->file, entry->test->name,
               job->round, tr_lfile(*failures), tr_lno(*failures), tr_msg(*failures));
        free(failures);
    } else if (seconds >= (double)SLOW_SECONDS) {
        printf("%5.1f s  %s: %s #%d\n", seconds, entry->file, entry->test->name, job->round);
    }
    fflush(stdout);
    srunner_free(runner);
    return passed;
}

static void work(const GArray *jobs, struct tally *tally)
{
    sandbox = g_dir_make_tmp("cartfs-test-XXXXXX", NULL);
    for (guint i = tally->next++; i < jobs->len; i = tally->next++) {
        if (run_job(&g_array_index(jobs, struct job, i))) {
            tally->passed++;
        }
    }
    rmdir(sandbox);
}

/* Those with the longest timeouts go first, so that none is left running alone at the end. */
static int by_timeout(gconstpointer a, gconstpointer b)
{
    return ((const struct entry *)b)->options.timeout - ((const struct entry *)a)->options.timeout;
}

static bool is_soak(const struct job *job)
{
    const struct test_options *options = &job->entry->options;
    guint turn = g_str_hash(job->entry->test->name) + (guint)job->round;
    return job->round >= MAX(options->repeat, 1) - options->soak ||
           turn % (guint)MAX(options->one_in, 1) != 0;
}

static GArray *list_jobs(char **prefixes, int *skipped)
{
    GArray *jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    g_array_sort(entries, by_timeout);
    for (guint i = 0; i < entries->len; i++) {
        const struct entry *entry = &g_array_index(entries, struct entry, i);
        int rounds = is_selected(entry, prefixes) ? MAX(entry->options.repeat, 1) : 0;
        guint first = jobs->len;
        for (struct job job = {entry, 0}; job.round < rounds; job.round++) {
            if (is_soak(&job) == (bool)runs_soaks) {
                g_array_append_val(jobs, job);
            }
        }
        const char *reason =
            first < jobs->len && entry->options.skip ? entry->options.skip() : NULL;
        if (reason) {
            printf("skipped %s: %s\n", entry->test->name, reason);
            *skipped += (int)(jobs->len - first);
            g_array_set_size(jobs, first);
        }
    }
    fflush(stdout);
    return jobs;
}

static bool parse_options(int *argc, char ***argv)
{
    const GOptionEntry options[] = {
        {"soak", 0, 0, G_OPTION_ARG_NONE, &runs_soaks, "run the long tests instead", NULL},
        {"reports", 0, 0, G_OPTION_ARG_FILENAME, &report_folder, "write TAP and XML there", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[PREFIX...]");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return false;
    }
    if (report_folder && g_mkdir_with_parents(report_folder, 0777) != 0) {
        perror(report_folder);
        return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    if (!parse_options(&argc, &argv)) {
        return EXIT_FAILURE;
    }
    g_autofree char *reports = g_dir_make_tmp("cartfs-reports-XXXXXX", NULL);
    prepare_environment(reports);
    write_samples();
    int skipped = 0;
    g_autoptr(GArray) jobs = list_jobs(argv + 1, &skipped);
    struct tally *tally =
        mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    /* Many tests mostly wait for the disk, so there are more workers than cores. */
    for (guint worker = 0; worker < 2 * g_get_num_processors(); worker++) {
        if (fork() == 0) {
            work(jobs, tally);
            _exit(EXIT_SUCCESS);
        }
    }
    while (wait(NULL) > 0) {
    }
    run((const char *[]){"rm", "-rf", samples, NULL});
    unsigned failed = jobs->len - tally->passed + (unsigned)print_reports(reports);
    printf("%u passed, %u failed, %d skipped\n", tally->passed, failed, skipped);
    return failed == 0 && (jobs->len > 0 || skipped > 0) ? EXIT_SUCCESS : EXIT_FAILURE;
}
