/* What every test file includes. Each test runs in a process of its own, with a timeout, inside an
 * empty folder, with the freshly built cartfs first on PATH. Whatever it leaves mounted there is
 * unmounted afterwards. */
#pragma once

#include <check.h>

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

struct test_options {
    int repeat; /* runs the test this many times, with `_i` counting from 0 */
    /* These keep `make test` short, by leaving rounds to `make test-soak`. */
    int soak;    /* so many of the last rounds */
    int one_in;  /* all rounds but one in so many. The test's name picks which, so they vary */
    int timeout; /* seconds; 60 unless given */
    /* Returns why the test cannot run on this machine, or NULL if it can. */
    const char *(*skip)(void);
};

void test_register(const char *file, const TTest *test, struct test_options options);

/* `TEST(a_name_that_is_a_claim) { ... }`, or `TEST_WITH(name, .repeat = 3) { ... }`. */
#define TEST(name) TEST_WITH(name, .repeat = 1)
#define TEST_WITH(name, ...)                                                                       \
    static void name##_fn(int _i);                                                                 \
    __attribute__((constructor)) static void name##_register(void)                                 \
    {                                                                                              \
        static const TTest test = {#name, name##_fn, __FILE__, __LINE__};                          \
        test_register(__FILE__, &test, (struct test_options){__VA_ARGS__});                        \
    }                                                                                              \
    static void name##_fn(int _i G_GNUC_UNUSED)

#define assert_no_error(error) ck_assert_msg(!(error), "%s", (error) ? (error)->message : "")

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *whole_ = (text);                                                               \
        ck_assert_msg(strstr(whole_, part), "no \"%s\" in \"%.1500s\"", part, whole_);             \
    } while (0)

/* The error has this code, and `part` is in its message. */
#define assert_error(error, wanted, part)                                                          \
    do {                                                                                           \
        ck_assert_msg((error) != NULL, "no error, where \"%s\" was expected", part);               \
        ck_assert_msg((error)->code == (int)(wanted), "code %d: %s", (error)->code,                \
                      (error)->message);                                                           \
        assert_contains((error)->message, part);                                                   \
    } while (0)

#define assert_same_bytes(actual, wanted) test_same_bytes(__FILE__, __LINE__, actual, wanted)
void test_same_bytes(const char *file, int line, struct cfs_span actual, struct cfs_span wanted);

/* Runs a bash command line (printf-style), which must exit with `status`. Gives its stdout and
 * stderr together, valid until the test ends. */
#define sh(...) test_shell(__FILE__, __LINE__, 0, __VA_ARGS__)
#define sh_fails(status, ...) test_shell(__FILE__, __LINE__, status, __VA_ARGS__)
const char *test_shell(const char *file, int line, int status, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Runs the command line again and again until it succeeds, which it must within the time. */
#define sh_within(seconds, ...) test_shell_within(__FILE__, __LINE__, seconds, __VA_ARGS__)
#define sh_eventually(...) sh_within(10, __VA_ARGS__)
void test_shell_within(const char *file, int line, int seconds, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* These assert success, and their results are valid until the test ends. */
struct cfs_span test_read(const char *path);
struct cfs_span test_hex(const char *digits);
struct cfs_span test_keep(GBytes *bytes); /* takes the reference */
void test_write(const char *path, struct cfs_span content);

/* Text and lists that are valid until the test ends. Each list ends with NULL. */
const char *test_keep_text(char *text); /* takes it */
const char *test_format(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *test_basename(const char *path);
char **test_glob(const char *pattern); /* sorted; asserts that there is a path */
char **test_lines(const char *text);   /* those that are not empty */
/* What the regular expression's first group holds in each match. `^` and `$` apply to lines. */
char **test_matches(const char *text, const char *pattern);

/* Holds a folder for each sample, written once before the tests. Only to be read. */
const char *test_samples(void);

/* The folder of real TED5 sets, from $CARTFS_CORPUS; and the `skip` for tests that read it. */
const char *test_corpus(void);
const char *test_needs_corpus(void);
