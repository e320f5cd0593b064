/* Memory, and how time grows with the number of assets. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "bench/bench.h"
#include "samples/built_in.h"
#include "samples/fe.h"

static GPid start_mount(const char *image, const char *file)
{
    GPid pid = 0;
    const char *argv[] = {"cartfs", "mount", "-f", image, "m", NULL};
    g_spawn_async(NULL, (char **)argv, NULL,
                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                  NULL, NULL, &pid, NULL);
    bench_shell("timeout 10 sh -c 'until [ -e %s ]; do sleep 0.01; done'", file);
    return pid;
}

static double peak_mebibytes(GPid pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid);
    g_autofree char *status = NULL;
    g_file_get_contents(path, &status, NULL, NULL);
    return g_ascii_strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) / 1024;
}

/* The mount's peak memory after a tenth of the saves, and after all. */
static void measure_memory(const char *image, const char *grid, uint32_t saves, double peaks[2])
{
    g_autoptr(cfs_project) project = bench_open(image);
    g_autofree char *file = g_build_filename("m", grid, NULL);
    GPid mount = start_mount(image, file);
    bench_shell("diff -r m m/. && cp -r m copy && rm -rf copy");
    for (uint32_t save = 1; save <= saves; save++) {
        g_autoptr(GBytes) content =
            sample_shuffle(bench_asset(project, grid), save, 20 + save % 50);
        bench_save(file, content);
        if (save == saves / 10) {
            peaks[0] = peak_mebibytes(mount);
        }
    }
    peaks[1] = peak_mebibytes(mount);
    kill(mount, SIGTERM);
    waitpid(mount, NULL, 0);
}

static void write_table(uint32_t entries)
{
    g_autoptr(GByteArray) image = g_byte_array_new();
    cfs_append_fill(image, 0, (size_t)4 * entries);
    for (uint32_t entry = 0; entry < entries; entry++) {
        uint8_t cells[64];
        for (uint32_t i = 0; i < sizeof cells; i++) {
            cells[i] = (uint8_t)(entry + i / 8);
        }
        g_autoptr(GBytes) packed = cfs_codec_lz5.encode(NULL, CFS_SPAN(cells), NULL);
        cfs_put_int(image->data + 4 * entry, 4, CFS_LITTLE_ENDIAN, image->len);
        cfs_append(image, cfs_span_of(packed));
    }
    bench_shell(
        "rm -rf table.*; printf '%%s\\n' '[profile]' format=1 platform=flat grow=%u-0xffffff "
        "'[table rooms]' pointers=0 count=%u codec=lz5 grid=8x8 > table.bin.profile",
        image->len, entries);
    sample_write_file(".", "table.bin", cfs_span_of_array(image));
}

enum {
    MOUNT,
    LIST,
    SAVE,
    TASKS
};

static void time_table(uint32_t entries, double times[TASKS])
{
    write_table(entries);
    times[MOUNT] = bench_command("cartfs mount table.bin m", 0, "cartfs unmount m", 11);
    bench_shell("cartfs mount table.bin m");
    times[LIST] = bench_command("ls -lR m", 0, "cartfs unmount m && cartfs mount table.bin m", 7);

    g_autoptr(cfs_project) project = bench_open("table.bin");
    const struct cfs_asset *asset = cfs_catalog_at(cfs_project_snapshot(project)->catalog, 1);
    g_autofree char *file = g_build_filename("m", asset->path, NULL);
    struct bench_times saves = {0};
    for (uint32_t save = 0; save < 21; save++) {
        g_autoptr(GBytes) content = sample_shuffle(asset, save, 20);
        double start = bench_now();
        bench_save(file, content);
        bench_add(&saves, start);
    }
    times[SAVE] = bench_quantile(saves, 0.5);
    bench_shell("cartfs unmount m");
}

void bench_scale(void)
{
    bench_shell("mkdir -p m");
    double peaks[2] = {0};
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.size = (32 << 20) - 0x10000});
    sample_write_file(".", "memory.gba", cfs_span_of_array(rom));
    measure_memory("memory.gba", "maps/08.bin", 20, peaks);
    bench_report((struct bench_row){"MiB", peaks[1], 3 * 32 + 32, 32, "the image"},
                 "peak memory, fe 32 MiB");
    g_autoptr(GByteArray) pokemon =
        pokemon_sample((struct pokemon_options){.code = "BPRE", .is_full = true});
    sample_write_file(".", "memory-pokemon.gba", cfs_span_of_array(pokemon));
    measure_memory("memory-pokemon.gba", "maps/000/map.bin", 20, peaks);
    bench_report((struct bench_row){"MiB", peaks[1], 100, 16, "the image"},
                 "peak memory, firered 16 MiB");
    measure_memory(bench_sample("ted5-maptemp"), "maps/01/plane1.bin", 10000, peaks);
    bench_report((struct bench_row){"MiB", peaks[1], peaks[0] + 1, peaks[0], "after 1,000"},
                 "peak memory after 10,000 saves");

    static const char *const tasks[] = {"mount", "ls -lR of", "save one of"};
    double small[TASKS];
    double large[TASKS];
    time_table(1000, small);
    time_table(10000, large);
    for (size_t task = 0; task < TASKS; task++) {
        bench_report(
            (struct bench_row){NULL, large[task], 10 * small[task], small[task], "with 1,000"},
            "%s 10,000 entries", tasks[task]);
    }
}
