/* Mounting, saving and reading through real mounts. */
#include "bench/bench.h"
#include "samples/built_in.h"
#include "samples/fe.h"

enum {
    SAVES = 60,
    LARGEST_ROM = 32 << 20
};

struct subject {
    const char *name;
    const char *image;
    const char *grid;
    double mount_limit, save_limit;
};

static void time_mount(const struct subject *subject)
{
    g_autofree char *mount = g_strdup_printf("cartfs mount %s m", subject->image);
    g_autofree char *read = g_strdup_printf("cat %s", subject->image);
    bench_report((struct bench_row){NULL, bench_command(mount, 0, "cartfs unmount m", 11),
                                    subject->mount_limit, bench_command(read, 0, NULL, 11),
                                    "cat of the image"},
                 "mount %s", subject->name);
}

static void time_saves(const struct subject *subject)
{
    g_autoptr(cfs_project) project = bench_open(subject->image);
    const struct cfs_asset *asset = bench_asset(project, subject->grid);
    g_autofree char *file = g_build_filename("m", subject->grid, NULL);
    struct bench_times encodes = {0};
    struct bench_times closes = {0};
    struct bench_times wholes = {0};
    for (uint32_t save = 0; save <= SAVES; save++) {
        /* Sizes go up and down, so that some saves move the asset. */
        g_autoptr(GBytes) content = sample_shuffle(asset, save, 20 + save % 7 * 5);
        double start = bench_now();
        g_bytes_unref(cfs_chain_encode(&asset->kind->chain, cfs_span_of(content), NULL, NULL));
        bench_add(&encodes, start);
        start = bench_now();
        double closing = bench_save(file, content);
        if (save > 0) {
            bench_add(&closes, closing);
            bench_add(&wholes, start);
        }
    }
    double bare = bench_bare_replace(subject->image);
    double budget = bench_quantile(encodes, 0.5) + 2 * bare + 15;
    const char *baseline = "bare write, fsync, rename";
    bench_report((struct bench_row){NULL, bench_quantile(closes, 0.5), budget, bare, baseline},
                 "save %s, close to disk, median", subject->name);
    bench_report(
        (struct bench_row){NULL, bench_quantile(closes, 0.95), subject->save_limit, bare, baseline},
        "save %s, close to disk, p95", subject->name);
    bench_report((struct bench_row){NULL, bench_quantile(wholes, 0.5), 0, bare, baseline},
                 "save %s, open to disk, median", subject->name);
}

static void time_diff(const struct subject *subject)
{
    bench_shell("rm -rf a b && cp -r m a && cp -r a b && chmod -R u+w a b && diff -r m a");
    double local = bench_command("diff -r b a", 0, NULL, 21);
    bench_report((struct bench_row){NULL, bench_command("diff -r m a", 0, NULL, 21), 5 * local,
                                    local, "the same on disk"},
                 "diff -r %s, warm", subject->name);
}

static void measure(struct subject subject)
{
    time_mount(&subject);
    bench_shell("cartfs mount %s m", subject.image);
    time_saves(&subject);
    time_diff(&subject);
    bench_shell("cartfs unmount m");
}

/* The piece outgrows every gap, so those after it must move up and some be packed tighter. */
static void time_repack(void)
{
    const char *image = bench_sample("som");
    g_autoptr(cfs_project) project = bench_open(image);
    g_autoptr(GBytes) noise = sample_shuffle(bench_asset(project, "pieces/0011.bin"), 1, 5000);
    bench_shell("cartfs mount %s m && cp m/pointers/pieces/0012.bin next", image);
    struct bench_times times = {0};
    while (times.count < 7) {
        double start = bench_now();
        bench_save("m/pieces/0011.bin", noise);
        bench_add(&times, start);
        bench_shell("! cmp -s m/pointers/pieces/0012.bin next && cartfs undo %s", image);
    }
    bench_shell("cartfs unmount m");
    bench_report((struct bench_row){NULL, bench_quantile(times, 0.5), 1000,
                                    bench_bare_replace(image), "bare write, fsync, rename"},
                 "save som with a repack, open to disk");
}

static double time_step(const char *image, const char *command, const char *arguments)
{
    g_autofree char *line = g_strdup_printf("cartfs %s %s %s", command, image, arguments);
    g_autofree char *undo = g_strdup_printf("cartfs undo %s > /dev/null", image);
    return bench_command(line, 0, undo, 7);
}

/* The longer header is the first map's, so every other header is shifted. */
static void time_mana_additions(void)
{
    const char *image = bench_sample("som");
    bench_shell("cartfs cat %s maps/250/header.bin > objects", image);
    bench_shell("cartfs cat %s palettes/025.bin > colours", image);
    double plain = time_step(image, "put", "palettes/024.bin colours");
    bench_report((struct bench_row){NULL, time_step(image, "put", "maps/016/header.bin objects"),
                                    2 * plain, plain, "a plain put"},
                 "add objects to a Mana map");
    bench_report((struct bench_row){NULL, time_step(image, "add", "pieces/0950.bin"), 2 * plain,
                                    plain, "a plain put"},
                 "add a Mana piece");
}

void bench_mounts(void)
{
    const char *corpus = g_getenv("CARTFS_CORPUS");
    bench_shell("mkdir -p m");
    if (corpus && g_file_test(corpus, G_FILE_TEST_IS_DIR)) {
        bench_shell("cp -r \"$CARTFS_CORPUS/bse90\" . && chmod -R u+w bse90");
        measure((struct subject){"bse90", "bse90/maptemp.bs6", "maps/00/plane0.bin", 50, 25});
    }
    measure(
        (struct subject){"smk", bench_sample("smk"), "tracks/07-mario-circuit-1/map.bin", 50, 50});
    measure((struct subject){"som", bench_sample("som"), "pieces/0011.bin", 50, 50});
    measure((struct subject){"wily", bench_sample("wily"), "stages/16-quick-man/map.bin", 50, 50});
    measure((struct subject){"fe 16 MiB", bench_sample("fe"), "maps/08.bin", 50, 100});

    /* A little short of the limit, so that a map can still move. */
    g_autoptr(GByteArray) rom = fe_sample((struct fe_options){.size = LARGEST_ROM - 0x10000});
    sample_write_file(".", "large.gba", cfs_span_of_array(rom));
    measure((struct subject){"fe 32 MiB", "large.gba", "maps/08.bin", 100, 100});
    g_autoptr(GByteArray) pokemon =
        pokemon_sample((struct pokemon_options){.code = "BPRE", .is_full = true});
    sample_write_file(".", "pokemon.gba", cfs_span_of_array(pokemon));
    measure((struct subject){"firered 16 MiB", "pokemon.gba", "maps/000/map.bin", 100, 100});
    time_repack();
    time_mana_additions();
}
