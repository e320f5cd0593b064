/* libFuzzer's entry points. $FUZZ names the target, whose seeds are first written to ./corpus.
 * Without $FUZZ, the program lists the targets. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz/target.h"
#include "samples/sample.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const struct fuzz_target *target;

static void write_seeds(void)
{
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    g_mkdir_with_parents("corpus", 0777);
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *name = g_strdup_printf("seed-%u", i);
        sample_write_file("corpus", name, cfs_span_of_array(seeds->pdata[i]));
    }
}

/* GLib ends a program with a trap, on which libFuzzer would not keep the input. */
static void abort_with(const char *domain G_GNUC_UNUSED, GLogLevelFlags level G_GNUC_UNUSED,
                       const char *message, gpointer data G_GNUC_UNUSED)
{
    fprintf(stderr, "ERROR: %s\n", message);
    abort();
}

int LLVMFuzzerInitialize(const int *argc G_GNUC_UNUSED, char ***argv G_GNUC_UNUSED)
{
    const char *name = g_getenv("FUZZ");
    if (!name) {
        for (int i = 0; i < fuzz_count(); i++) {
            puts(fuzz_at(i)->name);
        }
        exit(0);
    }
    target = fuzz_find(name);
    if (!target) {
        fprintf(stderr, "there is no fuzz target '%s'; without FUZZ, the fuzzer lists them\n",
                name);
        exit(2);
    }
    g_log_set_default_handler(abort_with, NULL);
    write_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target->run(target->name, (struct cfs_span){data, size});
    return 0;
}
