#include "support/test.h"

#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "samples/sample.h"

/* Results that live until the test's process ends. */
static GPtrArray *kept;

static void *keep(void *result)
{
    ck_assert_ptr_nonnull(result);
    if (!kept) {
        kept = g_ptr_array_new();
    }
    g_ptr_array_add(kept, result);
    return result;
}

struct cfs_span test_keep(GBytes *bytes)
{
    return cfs_span_of(keep(bytes));
}

const char *test_keep_text(char *text)
{
    return keep(text);
}

void test_same_bytes(const char *file, int line, struct cfs_span actual, struct cfs_span wanted)
{
    if (cfs_span_equal(actual, wanted)) {
        return;
    }
    size_t at = 0;
    while (at < MIN(actual.size, wanted.size) && actual.data[at] == wanted.data[at]) {
        at++;
    }
    ck_abort_msg("%s:%d: %zu bytes where %zu were wanted; at 0x%zx is %02x, not %02x", file, line,
                 actual.size, wanted.size, at, cfs_span_u8(actual, at), cfs_span_u8(wanted, at));
}

/* g_spawn forks, which under ASan takes longer than most commands do. */
static pid_t start_shell(const char *command, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const char *argv[] = {"bash", "-o", "pipefail", "-c", command, NULL};
    pid_t shell = 0;
    ck_assert_int_eq(posix_spawnp(&shell, *argv, &actions, NULL, (char **)argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return shell;
}

/* Returns what the command printed. `*result` is as waitpid gives it. */
static char *run_shell(const char *command, int *result)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t shell = start_shell(command, ends[1]);
    close(ends[1]);
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(ends[0]);
    g_io_channel_set_close_on_unref(channel, TRUE);
    g_io_channel_set_encoding(channel, NULL, NULL);
    char *output = NULL;
    ck_assert_int_eq(g_io_channel_read_to_end(channel, &output, NULL, NULL), G_IO_STATUS_NORMAL);
    ck_assert_int_eq(waitpid(shell, result, 0), shell);
    return output;
}

const char *test_shell(const char *file, int line, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    int result = 0;
    const char *output = keep(run_shell(command, &result));
    ck_assert_msg(WIFEXITED(result) && WEXITSTATUS(result) == status,
                  "%s:%d: `%.1000s` exited with %d, not %d: %.2000s", file, line, command,
                  WEXITSTATUS(result), status, output);
    return output;
}

void test_shell_within(const char *file, int line, int seconds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    while (true) {
        int result = 0;
        g_autofree char *output = run_shell(command, &result);
        if (result == 0) {
            return;
        }
        ck_assert_msg(g_get_monotonic_time() < deadline,
                      "%s:%d: `%.1000s` still fails after %d s: %.2000s", file, line, command,
                      seconds, output);
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
}

struct cfs_span test_read(const char *path)
{
    char *data = NULL;
    size_t size = 0;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &data, &size, &error);
    assert_no_error(error);
    return test_keep(g_bytes_new_take(data, size));
}

void test_write(const char *path, struct cfs_span content)
{
    sample_write_file(*path == '/' ? "/" : ".", path, content);
}

struct cfs_span test_hex(const char *digits)
{
    GByteArray *bytes = g_byte_array_new();
    for (const char *at = digits; *at; at++) {
        if (*at != ' ') {
            ck_assert(g_ascii_isxdigit(at[0]) && g_ascii_isxdigit(at[1]));
            int value = g_ascii_xdigit_value(at[0]) << 4 | g_ascii_xdigit_value(at[1]);
            cfs_append_fill(bytes, (uint8_t)value, 1);
            at++;
        }
    }
    return test_keep(g_byte_array_free_to_bytes(bytes));
}

const char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return keep(text);
}

const char *test_basename(const char *path)
{
    return keep(g_path_get_basename(path));
}

char **test_glob(const char *pattern)
{
    glob_t found;
    ck_assert_msg(glob(pattern, 0, NULL, &found) == 0, "nothing matches %s", pattern);
    char **paths = g_strdupv(found.gl_pathv);
    globfree(&found);
    return keep(paths);
}

char **test_lines(const char *text)
{
    return test_matches(text, "(.+)");
}

char **test_matches(const char *text, const char *pattern)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, &error);
    assert_no_error(error);
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text, -1, 0, 0, &match, &error);
    while (g_match_info_matches(match)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(groups, group);
        g_match_info_next(match, &error);
    }
    assert_no_error(error);
    return keep(g_strv_builder_end(groups));
}

const char *test_corpus(void)
{
    static char *folder;
    const char *given = g_getenv("CARTFS_CORPUS");
    if (!folder && given && *given) {
        folder = g_canonicalize_filename(given, TEST_ROOT);
    }
    return folder;
}

const char *test_needs_corpus(void)
{
    const char *folder = test_corpus();
    return folder && g_file_test(folder, G_FILE_TEST_IS_DIR) ? NULL
                                                             : "no corpus; set CARTFS_CORPUS";
}
