/* How the time of an import grows with the number of files that differ. */
#include "bench/bench.h"

/* Changes one cell in each of the first `count` grids under `prefix`, in the extracted tree. */
static guint edit_grids(const char *image, const char *prefix, guint count)
{
    g_autoptr(cfs_project) project = bench_open(image);
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    guint edited = 0;
    for (guint i = 0; i < catalog->assets->len && edited < count; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        for (uint32_t seed = 0; g_str_has_prefix(asset->path, prefix) && seed < 100; seed++) {
            g_autoptr(GBytes) content = sample_shuffle(asset, seed, 1);
            if (!cfs_asset_holds(asset, content)) {
                sample_write_file("edits", asset->path, cfs_span_of(content));
                edited++;
                break;
            }
        }
    }
    return edited;
}

static double time_import(const char *image, const char *prefix, guint *count)
{
    bench_shell("rm -rf edits && cartfs extract %s edits", image);
    *count = edit_grids(image, prefix, *count);
    g_autofree char *import = g_strdup_printf("cartfs import %s edits", image);
    g_autofree char *undo = g_strdup_printf("cartfs undo %s > /dev/null", image);
    return bench_command(import, 0, undo, 5);
}

void bench_batches(void)
{
    const char *image = bench_sample("som");
    guint counts[] = {1, 80, 800, G_MAXUINT};
    double times[G_N_ELEMENTS(counts)];
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        times[i] = time_import(image, "pieces/", &counts[i]);
    }
    bench_report((struct bench_row){NULL, times[3], 10 * times[0], times[0], "with one changed"},
                 "import all %u Mana pieces changed", counts[3]);
    bench_report((struct bench_row){NULL, times[2], 12 * times[1], times[1], "with a tenth"},
                 "import %u Mana pieces changed", counts[2]);
}
