/* What the benchmarks share. They run in an empty folder, with the built cartfs first on PATH, and
 * abort if anything that they time does not work. Times are wall-clock milliseconds. */
#pragma once

#include "cartfs/project/project.h"

#include "samples/sample.h"
#include "samples/shuffle.h"

struct bench_times {
    double values[64];
    size_t count;
};

double bench_now(void);
void bench_add(struct bench_times *times, double since);

/* 0.5 for the median. */
double bench_quantile(struct bench_times times, double fraction);

/* Runs a shell command line, untimed. */
void bench_shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Runs a command with no shell and no output, which must exit with 0 or `tolerated`; its time. */
double bench_spawn(const char *command, int tolerated);

/* The median time of a command, with `reset` (a shell line, or NULL) run untimed after each go. */
double bench_command(const char *command, int tolerated, const char *reset, size_t rounds);

struct bench_row {
    const char *unit; /* NULL is "ms" */
    double value;
    double limit; /* 0 if there is no target */
    double baseline;
    const char *baseline_name;
};

void bench_report(struct bench_row row, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes a sample into the folder of its name, and returns its image. */
const char *bench_sample(const char *name);
cfs_project *bench_open(const char *image);
const struct cfs_asset *bench_asset(const cfs_project *project, const char *path);

/* Saves through a mount as `cp` does, and returns when the close began. */
double bench_save(const char *file, GBytes *content);

/* A bare write, fsync, rename and folder fsync of a copy of the file. */
double bench_bare_replace(const char *image);

void bench_mounts(void);
void bench_codecs(void);
void bench_commands(void);
void bench_scale(void);
void bench_batches(void);
void bench_art(void);
void bench_conversions(void);
