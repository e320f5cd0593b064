/* Usage: bench [mounts|codecs|commands|scale]...
 * Prints one table. A missed target is marked, and is no failure: speed depends on the machine. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/bench.h"

double bench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void bench_add(struct bench_times *times, double since)
{
    g_assert(times->count < G_N_ELEMENTS(times->values));
    times->values[times->count++] = bench_now() - since;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_quantile(struct bench_times times, double fraction)
{
    qsort(times.values, times.count, sizeof *times.values, ascending);
    return times.values[MIN((size_t)((double)times.count * fraction), times.count - 1)];
}

static double run(char **argv, int tolerated)
{
    int status = -1;
    g_autofree char *said = NULL;
    double start = bench_now();
    g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                 NULL, &said, &status, NULL);
    double time = bench_now() - start;
    if (!WIFEXITED(status) || (WEXITSTATUS(status) != 0 && WEXITSTATUS(status) != tolerated)) {
        g_error("failed: %s: %s", g_strjoinv(" ", argv), said);
    }
    return time;
}

void bench_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    run((char *[]){(char[]){"bash"}, (char[]){"-ec"}, line, NULL}, 0);
}

double bench_spawn(const char *command, int tolerated)
{
    g_auto(GStrv) argv = g_strsplit(command, " ", -1);
    return run(argv, tolerated);
}

double bench_command(const char *command, int tolerated, const char *reset, size_t rounds)
{
    struct bench_times times = {0};
    while (times.count < rounds) {
        times.values[times.count++] = bench_spawn(command, tolerated);
        if (reset) {
            bench_shell("%s", reset);
        }
    }
    return bench_quantile(times, 0.5);
}

void bench_report(struct bench_row row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *limit = row.limit > 0 ? g_strdup_printf("%.1f", row.limit) : g_strdup("-");
    printf("%-46s %8.1f %-5s %8s %-6s %8.1f %s\n", name, row.value, row.unit ? row.unit : "ms",
           limit, row.limit > 0 && row.value > row.limit ? "MISSED" : "", row.baseline,
           row.baseline_name);
    fflush(stdout);
}

const char *bench_sample(const char *name)
{
    const struct sample *sample = sample_find(name);
    bench_shell("rm -rf %s && mkdir %s", name, name);
    sample->write(name);
    g_autofree char *image = g_build_filename(name, sample->image, NULL);
    return g_intern_string(image);
}

cfs_project *bench_open(const char *image)
{
    g_autoptr(GError) error = NULL;
    cfs_project *project =
        cfs_project_open(&(struct cfs_request){.image = image}, &cfs_system_io, &error);
    g_assert_no_error(error);
    return project;
}

const struct cfs_asset *bench_asset(const cfs_project *project, const char *path)
{
    const struct cfs_asset *asset = cfs_catalog_find(cfs_project_snapshot(project)->catalog, path);
    g_assert(asset && asset->content);
    return asset;
}

double bench_save(const char *file, GBytes *content)
{
    struct cfs_span bytes = cfs_span_of(content);
    int descriptor = open(file, O_WRONLY | O_TRUNC);
    bool written =
        descriptor >= 0 && write(descriptor, bytes.data, bytes.size) == (ssize_t)bytes.size;
    double closing = bench_now();
    if (!written || close(descriptor) != 0) {
        g_error("%s was not saved", file);
    }
    return closing;
}

static ssize_t write_plainly(int descriptor, struct cfs_span bytes)
{
    return write(descriptor, bytes.data, bytes.size);
}

double bench_bare_replace(const char *image)
{
    struct cfs_io bare = cfs_system_io;
    bare.write = write_plainly;
    g_autoptr(GBytes) content = cfs_file_read(image, CFS_IMAGE_LIMIT, NULL, NULL);
    struct bench_times times = {0};
    while (times.count < 21) {
        double start = bench_now();
        if (!cfs_file_replace(&bare, "bare", cfs_span_of(content), NULL)) {
            g_error("cannot write a copy of %s", image);
        }
        bench_add(&times, start);
    }
    return bench_quantile(times, 0.5);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } groups[] = {
        {"art", bench_art},
        {"mounts", bench_mounts},
        {"codecs", bench_codecs},
        {"commands", bench_commands},
        {"scale", bench_scale},
        {"batches", bench_batches},
        {"conversions", bench_conversions},
    };
    printf("%-46s %8s %-5s %8s %-6s %8s\n", "", "cartfs", "", "target", "", "baseline");
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        if (argc < 2 || g_strv_contains((const char *const *)argv, groups[i].name)) {
            groups[i].run();
        }
    }
    return EXIT_SUCCESS;
}
