/* What converting another tool's file adds to a save. It is timed inside this process, since the
 * disk varies by more than that from one save to the next. */
#include "cartfs/convert/convert.h"
#include "cartfs/views/view.h"

#include "bench/bench.h"

#define TRACK "tracks/07-mario-circuit-1/map.bin"

static void time_conversion(const cfs_project *project, const char *path, const char *name,
                            GBytes *content)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    struct cfs_foreign_file file = {.name = name, .content = cfs_span_of(content)};
    struct bench_times times = {0};
    for (int round = 0; round < 21; round++) {
        g_autoptr(cfs_changes) changes = cfs_changes_new();
        double start = bench_now();
        if (!cfs_convert_takes(snapshot, path, name) ||
            !cfs_convert(snapshot, path, file, changes, NULL)) {
            g_error("%s was not converted", name);
        }
        bench_add(&times, start);
    }
    bench_report((struct bench_row){NULL, bench_quantile(times, 0.5), 10,
                                    bench_bare_replace(cfs_project_file(project, 0)),
                                    "bare write, fsync, rename"},
                 "convert %s", name);
}

/* The track as a CSV, or as the block of a .smkc. */
static GBytes *write_track(struct cfs_span map, bool is_csv)
{
    GString *text = g_string_new(is_csv ? "" : "#MAP");
    for (size_t at = 0; at < map.size; at++) {
        if (is_csv) {
            g_string_append_printf(text, "%u%c", map.data[at], at % 128 == 127 ? '\n' : ',');
        } else {
            g_string_append_printf(text, "%s%02X", at % 32 == 0 ? "\n#" : "", map.data[at]);
        }
    }
    return g_string_free_to_bytes(text);
}

void bench_conversions(void)
{
    g_autoptr(cfs_project) fe = bench_open(bench_sample("fe"));
    g_autoptr(GBytes) chapter =
        cfs_view_tiled.render(cfs_project_snapshot(fe), "chapters/02/map.tmx", NULL);
    g_autoptr(GBytes) tileset =
        cfs_view_art.render(cfs_project_snapshot(fe), "tilesets/01.tiles.png", NULL);
    time_conversion(fe, "maps/0b.bin", "chapter.tmx", chapter);
    time_conversion(fe, "tilesets/01.bin", "tileset.png", tileset);

    g_autoptr(cfs_project) kart = bench_open(bench_sample("smk"));
    g_autoptr(GBytes) csv = write_track(cfs_asset_content(bench_asset(kart, TRACK)), true);
    g_autoptr(GBytes) smkc = write_track(cfs_asset_content(bench_asset(kart, TRACK)), false);
    time_conversion(kart, TRACK, "track.csv", csv);
    time_conversion(kart, TRACK, "track.smkc", smkc);
}
