/* Many random saves against a plain dictionary of what each file should hold. */
#include "cartfs/project/save.h"

#include "support/wily_rom.h"

/* Rearranges the first stages as hacks do, so that their lengths depend on data that can move. */
static void make_lengths_fragile(uint8_t *rom)
{
    struct cfs_span image = {rom, WILY_SAMPLE_SIZE};
    /* Cut Man's first list lies elsewhere, so its dead bytes and the second list end the table. */
    uint32_t table = cfs_span_be32(image, 0x779C4);
    wily_sample_put(rom, table, 4, cfs_span_be32(image, table + 8));
    /* In the next stages, the empty first list and the start of the second look like a pointer. */
    for (uint32_t id = 1; id < 5; id++) {
        uint32_t first = cfs_span_be32(image, cfs_span_be32(image, 0x779C4 + 4 * id));
        wily_sample_put(rom, first + 2, 2, 0x0402);
    }
    /* Elec Man's lists all lie below his table, which only the next stage's table ends. */
    uint32_t next = cfs_span_be32(image, 0x779C4 + 4 * 6);
    for (uint32_t slot = 0; slot < 24; slot++) {
        wily_sample_put(rom, next - 4 * (24 - slot), 4,
                        cfs_span_be32(image, 0x783E4 + slot % 8 * 4));
    }
    wily_sample_put(rom, 0x779C4 + 4 * 5, 4, next - 4 * 24);
    /* A TSA ends at a map that two stages share, and TSA properties at a table of screens. */
    wily_sample_put(rom, 0x100000 + 0x20 * 6 + 8, 4, cfs_span_be32(image, 0x1000C0) - 0x300);
    wily_sample_put(rom, 0x100000 + 0x20 * 6 + 12, 4, 0x90000);
    wily_sample_put(rom, 0x100000 + 0x20 * 3 + 12, 4, cfs_span_be32(image, 0x100070));
    wily_sample_put(rom, 0x100000 + 0x20 * 3 + 16, 4, 0x91000);
}

static GHashTable *read_all(const cfs_project *project)
{
    GHashTable *files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->content) {
            ck_abort_msg("%s: %s", asset->path, asset->damage);
        } else if (!asset->kind->is_pointer) {
            g_hash_table_insert(files, g_strdup(asset->path), g_bytes_ref(asset->content));
        }
    }
    return files;
}

static void assert_reads_as(const cfs_project *project, GHashTable *model)
{
    g_autoptr(GHashTable) files = read_all(project);
    ck_assert_uint_eq(g_hash_table_size(files), g_hash_table_size(model));
    GHashTableIter iterator;
    gpointer path = NULL;
    gpointer content = NULL;
    for (g_hash_table_iter_init(&iterator, files);
         g_hash_table_iter_next(&iterator, &path, &content);) {
        GBytes *wanted = g_hash_table_lookup(model, path);
        if (!wanted || !g_bytes_equal(wanted, content)) {
            ck_abort_msg("%s changed", (const char *)path);
        }
    }
}

static char *pick_edit(GRand *random, struct cfs_span *content)
{
    static const char *const stages[] = {"00-cut-man",   "01-guts-man", "02-ice-man",
                                         "03-bomb-man",  "04-fire-man", "05-elec-man",
                                         "06-mm1-wily-1"};
    static const uint32_t slots[] = {0, 0, 1, 2, 5};
    const char *stage = stages[g_rand_int(random) % G_N_ELEMENTS(stages)];
    uint32_t slot = slots[g_rand_int(random) % G_N_ELEMENTS(slots)];
    uint32_t seed = g_rand_int(random);
    switch (g_rand_int(random) % 10) {
    case 0:
        *content = wily_track(14 + seed % 0x200 * 2, seed);
        return g_strdup_printf("music/%02x.bin", slot * 9);
    case 1:
    case 2:
        *content = wily_map(1 + seed % 20, 10, seed);
        return g_strdup_printf("stages/%s/map.bin", slot == 5 ? "07-mm1-wily-2" : stage);
    case 3:
    case 4:
        *content = cfs_span_slice(wily_list(30, seed), 0, 240);
        return g_strdup_printf("stages/%s/screens/%02x.bin", stage, slot);
    default:
        *content = wily_list(seed % 7, seed);
        return g_strdup_printf("stages/%s/enemies/%02x.bin", stage, slot);
    }
}

/* Only a lack of room may refuse. */
static bool try_save(cfs_project *project, const char *path, GBytes *content)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_changes_set(changes, path, content);
    if (!cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error)) {
        assert_error(error, CFS_ERROR_NO_SPACE, "missing");
        return false;
    }
    wily_assert_checksums(cfs_project_snapshot(project)->image.parts[0]);
    return true;
}

TEST_WITH(no_file_changes_while_others_grow_shrink_and_part, .repeat = 4, .timeout = 180, .soak = 4)
{
    enum {
        STEPS = 120
    };
    g_autofree uint8_t *rom = wily_sample_new();
    if (_i > 0) {
        make_lengths_fragile(rom);
    }
    g_autoptr(cfs_project) project = wily_open(rom);
    g_autoptr(GHashTable) model = read_all(project);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    unsigned saved = 0;
    for (int step = 0; step < STEPS; step++) {
        struct cfs_span content;
        g_autofree char *path = pick_edit(random, &content);
        g_autoptr(GBytes) bytes = cfs_span_copy(content);
        if (try_save(project, path, bytes)) {
            g_hash_table_insert(model, g_strdup(path), g_bytes_ref(bytes));
            saved++;
        }
        uint32_t next = g_rand_int(random) % 20;
        if (next == 0) {
            wily_lose_sidecar(&project);
        } else if (next < 3) {
            fixture_reopen(&project);
        }
        assert_reads_as(project, model);
    }
    wily_lose_sidecar(&project);
    assert_reads_as(project, model);
    ck_assert_uint_gt(saved, STEPS * 2 / 3);
}
