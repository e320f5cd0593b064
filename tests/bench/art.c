/* What a TED5 set's art costs. */
#include <sys/resource.h>
#include <sys/wait.h>

#include "bench/bench.h"

#define PICTURE "views/png/maps/01/map.png"

/* The peak memory of one `cartfs cat`. */
static double peak_mebibytes(const char *image)
{
    g_autofree char *line = g_strdup_printf("cartfs cat %s " PICTURE, image);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    GPid pid = 0;
    int status = -1;
    struct rusage usage = {0};
    if (!g_spawn_async(NULL, argv, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD,
                       NULL, NULL, &pid, NULL) ||
        wait4(pid, &status, 0, &usage) != pid || status != 0) {
        g_error("failed: %s", line);
    }
    return (double)usage.ru_maxrss / 1024;
}

/* This runs first, because a child's peak memory starts from that of its parent. */
void bench_art(void)
{
    const char *image = bench_sample("ted5-maptemp");
    bench_shell("echo 112x63 | cartfs put %s maps/01/size.txt 2>&1", image);
    bench_shell("mkdir -p m no-art && cp ted5-maptemp/MAPT*.CK4 no-art");
    double bare = bench_command("cartfs mount no-art m", 0, "cartfs unmount m", 21);
    double mounting = bench_command("cartfs mount ted5-maptemp m", 0, "cartfs unmount m", 21);
    bench_report((struct bench_row){NULL, mounting, bare + 1, bare, "without the art"},
                 "mount Keen beside its art");

    double diagram = bench_command("cartfs cat no-art " PICTURE, 0, NULL, 11);
    double drawing = bench_command("cartfs cat ted5-maptemp " PICTURE, 0, NULL, 11);
    bench_report((struct bench_row){NULL, drawing, 100, diagram, "its diagram"},
                 "a 112x63 Keen picture");
    bench_report((struct bench_row){"MiB", peak_mebibytes(image), 32, peak_mebibytes("no-art"),
                                    "its diagram"},
                 "peak memory, a 112x63 Keen picture");
}
