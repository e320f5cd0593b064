#include "support/sides.h"

#include <fnmatch.h>

#include "cartfs/project/save.h"

static const struct sample *current;

static const char toy_profile[] = "[profile]\n"
                                  "format = 1\n"
                                  "platform = flat\n"
                                  "free = 0x80-0x8f of 0xff\n"
                                  "[table rooms]\n"
                                  "pointers = 0\n"
                                  "count = 3\n"
                                  "null = 0\n"
                                  "grid = stored 1\n"
                                  "[table songs]\n"
                                  "pointers = 0x0c\n"
                                  "count = 1\n"
                                  "codec = lz5\n"
                                  "[table stats]\n"
                                  "data = 0x30\n"
                                  "size = 4\n";

static void write_toy(const char *folder)
{
    uint8_t blank[0x100];
    memset(blank, 0x11, sizeof blank);
    memset(blank + 0x80, 0xff, 16);
    struct cfs_span image = CFS_SPAN(blank);
    image = fixture_patched(image, 0x00, test_hex("10000000 18000000 00000000 20000000"));
    image = fixture_patched(image, 0x10, test_hex("0202 a1a2a3a4"));
    image = fixture_patched(image, 0x18, test_hex("0202 b1b2b3b4"));
    image = fixture_patched(image, 0x20, test_hex("01 c1c2 ff"));
    sample_write_file(folder, "toy.bin", image);
    sample_write_file(folder, "toy.bin.profile", CFS_SPAN_TEXT(toy_profile));
}

const struct sample sides_toy = {
    .name = "toy", .image = "toy.bin", .game = "profile", .write = write_toy};

static const char *keep(char *text)
{
    return (const char *)test_keep(g_bytes_new_take(text, strlen(text) + 1)).data;
}

void sides_create(const struct sample *sample)
{
    current = sample;
    sh("mkdir base out");
    sample->write("base");
    sh("cp -r base ours && cp -r base theirs && find base -name '*.profile' -exec cp {} out \\;");
}

const char *sides_image(const char *side)
{
    return keep(g_build_filename(side, current->image, NULL));
}

cfs_project *sides_open(const char *side)
{
    return fixture_open(sides_image(side));
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return (int)cfs_asset_content(*(const struct cfs_asset *const *)b).size -
           (int)cfs_asset_content(*(const struct cfs_asset *const *)a).size;
}

GPtrArray *sides_grids(void)
{
    g_autoptr(cfs_project) base = sides_open("base");
    const cfs_catalog *catalog = cfs_project_snapshot(base)->catalog;
    GPtrArray *grids = g_ptr_array_new();
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (fnmatch(current->grids, asset->path, FNM_PATHNAME) == 0 && !asset->read_only &&
            cfs_catalog_is_exclusive(catalog, asset)) {
            g_ptr_array_add(grids, (gpointer)asset);
        }
    }
    g_ptr_array_sort(grids, largest_first);
    for (guint i = 0; i < grids->len; i++) {
        const struct cfs_asset *asset = grids->pdata[i];
        grids->pdata[i] = (gpointer)keep(g_strdup(asset->path));
    }
    ck_assert_uint_ge(grids->len, 3);
    return grids;
}

const char *sides_merge(const char *options)
{
    bool is_set = g_str_equal(current->game, "ted5");
    return keep(g_strdup_printf("cartfs merge %s %s %s %s -o %s", options, sides_image("base"),
                                sides_image("ours"), sides_image("theirs"),
                                is_set ? "out" : sides_image("out")));
}

const char *sides_diff(const char *options, const char *first, const char *second)
{
    return keep(
        g_strdup_printf("cartfs diff %s %s %s", options, sides_image(first), sides_image(second)));
}

void sides_save(const char *side, const char *path, struct cfs_span content)
{
    g_autoptr(cfs_project) project = sides_open(side);
    fixture_save(project, path, content);
}

struct cfs_span sides_content(const char *side, const char *path)
{
    g_autoptr(cfs_project) project = sides_open(side);
    return test_keep(cfs_span_copy(fixture_content(project, path)));
}

struct cfs_span sides_bytes(const char *side, struct cfs_extent extent)
{
    g_autoptr(cfs_project) project = sides_open(side);
    return test_keep(cfs_span_copy(cfs_image_slice(&cfs_project_snapshot(project)->image, extent)));
}

struct cfs_extent sides_place(const char *side, const char *path)
{
    g_autoptr(cfs_project) project = sides_open(side);
    return fixture_asset(project, path)->stored;
}

static struct cfs_grid grid_in(const cfs_project *project, const char *path)
{
    return cfs_grid_of(fixture_asset(project, path), fixture_content(project, path));
}

static uint32_t *cells_of(struct cfs_grid grid, uint32_t height)
{
    uint32_t *cells = g_new(uint32_t, (size_t)grid.width * height);
    for (uint32_t i = 0; i < grid.width * height; i++) {
        cells[i] = cfs_grid_cell(&grid, i % grid.width, i / grid.width % grid.height);
    }
    return cells;
}

static void save_cells(cfs_project *project, const char *path, uint32_t height,
                       const uint32_t *cells)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    if (cfs_grid_change(fixture_asset(project, path), grid_in(project, path).width, height, cells,
                        changes, &error)) {
        cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error);
    }
    assert_no_error(error);
}

void sides_set_cell(const char *side, const char *path, size_t index, size_t choice)
{
    g_autoptr(cfs_project) base = sides_open("base");
    g_autoptr(cfs_project) project = sides_open(side);
    struct cfs_grid grid = grid_in(base, path);
    g_autofree uint32_t *values = cells_of(grid, grid.height);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int_hash, g_int_equal);
    g_hash_table_add(seen, &values[index]);
    size_t at = 0;
    for (; g_hash_table_size(seen) < choice + 2; at++) {
        g_assert(at < (size_t)grid.width * grid.height);
        g_hash_table_add(seen, &values[at]);
    }
    g_autofree uint32_t *cells = cells_of(grid_in(project, path), grid.height);
    cells[index] = values[at - 1];
    save_cells(project, path, grid.height, cells);
}

void sides_shuffle(cfs_project *project, const char *path, uint32_t seed, size_t parity,
                   size_t count)
{
    g_autoptr(cfs_project) base = sides_open("base");
    struct cfs_grid grid = grid_in(base, path);
    struct cfs_grid shuffled =
        cfs_grid_of(fixture_asset(base, path), fixture_shuffled(base, path, seed, count));
    g_autofree uint32_t *cells = cells_of(grid, grid.height);
    for (uint32_t i = 0; i < grid.width * grid.height; i++) {
        if (i % grid.width % 2 == parity) {
            cells[i] = cfs_grid_cell(&shuffled, i % grid.width, i / grid.width);
        }
    }
    save_cells(project, path, grid.height, cells);
}

void sides_move(cfs_project *project, const char *path, uint32_t seed)
{
    struct cfs_extent before = fixture_asset(project, path)->stored;
    struct cfs_grid grid = grid_in(project, path);
    fixture_save(project, path,
                 fixture_shuffled(project, path, seed, MIN(grid.width * grid.height, 1500)));
    for (uint32_t rows = 1; cfs_extent_contains(before, fixture_asset(project, path)->stored);
         rows++) {
        ck_assert_msg(rows < 8, "%s stays in its place", path);
        g_autofree uint32_t *cells = cells_of(grid_in(project, path), grid.height + rows);
        save_cells(project, path, grid.height + rows, cells);
    }
}

void sides_poke(const char *side, uint32_t offset, struct cfs_span bytes)
{
    g_autoptr(cfs_project) project = sides_open(side);
    struct cfs_span file = test_read(sides_image(side));
    size_t header = file.size - cfs_project_snapshot(project)->image.parts[0].size;
    test_write(sides_image(side), fixture_patched(file, header + offset, bytes));
}
