/* The commands that work without a mount, each from the start of its process to the end. */
#include "bench/bench.h"
#include "samples/ted5.h"

static void put_shuffled(const char *image, const char *path, uint32_t seed)
{
    g_autoptr(cfs_project) project = bench_open(image);
    g_autoptr(GBytes) content = sample_shuffle(bench_asset(project, path), seed, 100);
    sample_write_file(".", "grid", cfs_span_of(content));
    bench_shell("cartfs put %s %s grid && rm -r %s.cartfs", image, path, image);
}

static void time_pictures_and_import(void)
{
    const char *image = bench_sample("smk");
    bench_shell("cp %s clean.sfc", image);
    double reading =
        bench_command("cartfs cat clean.sfc tracks/07-mario-circuit-1/map.bin", 0, NULL, 11);
    double drawing = bench_command(
        "cartfs cat clean.sfc views/png/tracks/07-mario-circuit-1/map.png", 0, NULL, 11);
    bench_report((struct bench_row){NULL, drawing, 50, reading, "cat of its .bin"},
                 "a 1024x1024 picture");

    bench_shell("cartfs extract clean.sfc tree");
    double extracting = bench_command("cartfs extract clean.sfc tree", 0, NULL, 5);
    bench_shell("for map in tree/tracks/*/map.bin; do "
                "printf '\\1\\2\\3' | dd of=$map conv=notrunc status=none; done");
    double changed = bench_command("cartfs import clean.sfc tree", 0,
                                   "[ $(cartfs undo clean.sfc | grep -c map.bin) = 24 ]", 5);
    bench_report((struct bench_row){NULL, changed, 1000, extracting, "extracting them"},
                 "import 24 tracks");
}

static double file_size(const char *path)
{
    return (double)cfs_file_stamp(path).size;
}

static void measure_patch(void)
{
    bench_shell("cartfs patch create ours.gba ours.bps --base base.gba 2>&1");
    g_autofree char *flips = g_find_program_in_path("flips");
    if (flips) {
        bench_shell("flips -c base.gba ours.gba flips.bps");
    }
    double peer = file_size("flips.bps");
    bench_report((struct bench_row){"bytes", file_size("ours.bps"), flips ? peer + 64 : 0,
                                    flips ? peer : file_size("ours.gba") - file_size("base.gba"),
                                    flips ? "Flips" : "the ROM's growth (no flips on PATH)"},
                 "BPS patch of one moved map");
}

/* BSE90 from $CARTFS_CORPUS, or else an invented set with as many maps. */
static const char *write_large_set(void)
{
    const char *corpus = g_getenv("CARTFS_CORPUS");
    if (corpus) {
        bench_shell("cp -r \"$CARTFS_CORPUS/bse90\" set && chmod -R u+w set");
        return "BSE90";
    }
    struct ted5_files files = ted5_sample_make((struct ted5_sample){.planes = 2, .maps = 90});
    bench_shell("mkdir set");
    sample_write_file("set", "maptemp.bs6", cfs_span_of_array(files.data));
    sample_write_file("set", "maphead.bs6", cfs_span_of_array(files.head));
    ted5_files_clear(&files);
    return "90 invented maps";
}

static void time_levels(void)
{
    const char *name = write_large_set();
    g_autoptr(cfs_project) project = bench_open("set");
    g_autoptr(GBytes) cells = sample_shuffle(bench_asset(project, "maps/40/plane0.bin"), 1, 100);
    sample_write_file(".", "cells", cfs_span_of(cells));
    bench_shell("cartfs extract set levels");
    const char *undo = "cartfs undo set";
    double saving = bench_command("cartfs put set maps/40/plane0.bin cells", 0, undo, 11);
    double adding = bench_command("cartfs add set maps/95 levels/maps/40", 0, undo, 11);
    double removing = bench_command("cartfs rm set maps/40", 0, undo, 11);
    bench_report((struct bench_row){NULL, adding, 2 * saving, saving, "put of one plane"},
                 "add a level to %s", name);
    bench_report((struct bench_row){NULL, removing, 2 * saving, saving, "put of one plane"},
                 "remove a level from %s", name);
    bench_shell("cartfs rm set maps/00");
    bench_report((struct bench_row){NULL, bench_command("cartfs compact set", 0, undo, 5), 1000,
                                    saving, "put of one plane"},
                 "compact %s", name);
}

void bench_commands(void)
{
    time_levels();
    time_pictures_and_import();
    bench_shell("for copy in base ours theirs; do cp %s $copy.gba; done", bench_sample("fe"));
    put_shuffled("ours.gba", "maps/04.bin", 1);
    put_shuffled("theirs.gba", "maps/08.bin", 2);
    double reading = bench_command("cat base.gba ours.gba", 0, NULL, 7);
    bench_report((struct bench_row){NULL,
                                    bench_command("cartfs diff base.gba ours.gba", 1, NULL, 7), 200,
                                    reading, "cat of both"},
                 "diff two 16 MiB ROMs");
    double merging =
        bench_command("cartfs merge base.gba ours.gba theirs.gba -o out.gba", 0, NULL, 7);
    bench_report((struct bench_row){NULL, merging, 1000, bench_bare_replace("out.gba"),
                                    "bare write, fsync, rename"},
                 "merge 16 MiB ROMs");
    measure_patch();
    bench_report((struct bench_row){NULL, bench_command("cartfs probe base.gba", 0, NULL, 5), 2000,
                                    bench_command("cat base.gba", 0, NULL, 5), "cat of the image"},
                 "probe 16 MiB");
}
