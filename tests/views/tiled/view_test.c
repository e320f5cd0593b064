/* What holds for every map of every game. */

#include "support/pictures.h"
#include "support/texts.h"

static const struct cfs_change *only_difference(const cfs_project *project,
                                                const cfs_changes *changes)
{
    const struct cfs_change *found = NULL;
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        if (!g_bytes_equal(change->content, fixture_asset(project, change->path)->content)) {
            ck_assert_msg(!found, "both %s and %s change", found ? found->path : "", change->path);
            found = change;
        }
    }
    return found;
}

/* The bits of a cell that are no part of its tile, and that painting it must keep. */
static uint32_t flags_of(const char *game, uint32_t cell)
{
    if (g_str_equal(game, "wily")) {
        return cell == 0xFFFF ? 0 : cell & 0xFF00;
    }
    if (g_str_equal(game, "firered")) {
        return cell & 0xFC00;
    }
    return g_str_equal(game, "sonic1") ? cell & 0x80 : 0;
}

/* Paints tile 1 on the last cell of the first layer, or tile 2 if it has tile 1 already, and
 * asserts that only that cell would change. Returns the edited map. */
static const char *assert_one_cell_edit(cfs_project *project, const char *path, const char *text,
                                        const struct cfs_asset *asset)
{
    struct cfs_span old = cfs_asset_content(asset);
    struct cfs_grid grid = cfs_grid_of(asset, old);
    size_t last = (size_t)grid.width * grid.height - 1;
    uint32_t tile = tmx_gid(text, 0, last) == 2 ? 2 : 1;
    const char *edited = tmx_with_gid(text, 0, last, 1 + tile);
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_changes) changes = tmx_parse(project, path, edited, &error);
    assert_no_error(error);

    const char *game = cfs_project_snapshot(project)->game->id;
    uint32_t flags = flags_of(game, cfs_grid_cell(&grid, grid.width - 1, grid.height - 1));
    uint8_t cell[2];
    size_t width = grid.shape->cell_width;
    cfs_put_int(cell, width, grid.shape->order, g_str_equal(game, "fe") ? 4 * tile : flags | tile);
    const struct cfs_change *change = only_difference(project, changes);
    ck_assert_msg(change && g_str_equal(change->path, asset->path), "%s", path);
    assert_same_bytes(cfs_span_of(change->content),
                      fixture_patched(old, old.size - width, (struct cfs_span){cell, width}));
    return edited;
}

static void assert_every_map_round_trips(cfs_project *project)
{
    struct cfs_span image = test_read(cfs_project_file(project, 0));
    g_autoptr(GPtrArray) paths = picture_list(project, TILED_VIEW, ".tmx");
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *first = NULL;
    const char *edited = NULL;
    for (guint i = paths->len; i-- > 0;) {
        const char *text = tmx_of(project, paths->pdata[i]);
        g_autoptr(GError) error = NULL;
        g_autoptr(cfs_changes) changes = tmx_parse(project, paths->pdata[i], text, &error);
        assert_no_error(error);
        ck_assert_ptr_null(only_difference(project, changes));
        for (guint j = 0; j < changes->len; j++) {
            g_hash_table_add(shown, g_strdup(cfs_changes_at(changes, j)->path));
        }
        /* An assembled map has no grid of its own; parts_test.c paints one. */
        if (!strstr(text, "<property name=\"Parts\"")) {
            first = paths->pdata[i];
            edited = assert_one_cell_edit(project, first, text,
                                          fixture_asset(project, cfs_changes_at(changes, 0)->path));
        }
    }
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind->shape.type == CFS_SHAPE_GRID) {
            ck_assert_msg(g_hash_table_contains(shown, asset->path), "no map has %s", asset->path);
        }
    }

    ck_assert_str_eq(tmx_save(project, first, tmx_of(project, first)), "");
    assert_same_bytes(test_read(cfs_project_file(project, 0)), image);
    tmx_save(project, first, edited);
    ck_assert(g_strcmp0(tmx_of(project, first), edited) == 0);
}

TEST_WITH(every_grid_of_a_sample_has_a_map_that_round_trips, .repeat = sample_count(),
          .soak = sample_count() - 1, .timeout = 240)
{
    g_autoptr(cfs_project) project = picture_sample(sample_at(_i)->name);
    assert_every_map_round_trips(project);
}

TEST_WITH(every_grid_of_the_corpus_has_a_map_that_round_trips, .repeat = TEXTS_CORPUS_SETS,
          .soak = TEXTS_CORPUS_SETS, .skip = test_needs_corpus, .timeout = 120)
{
    g_autoptr(cfs_project) project = fixture_open(texts_corpus_set(_i));
    assert_every_map_round_trips(project);
}

TEST_WITH(each_sheet_has_the_size_that_its_maps_state, .repeat = sample_count(), .one_in = 3)
{
    g_autoptr(cfs_project) project = picture_sample(sample_at(_i)->name);
    g_autoptr(GPtrArray) paths = picture_list(project, TILED_VIEW, ".tmx");
    g_autoptr(GPtrArray) sheets = picture_list(project, TILED_VIEW, ".png");
    ck_assert_uint_gt(paths->len, 0);
    for (guint i = 0; i < paths->len; i += 1 + paths->len / 8) {
        g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
        const char *text = tmx_of(project, paths->pdata[i]);
        const char *source = strstr(text, "source=\"") + strlen("source=\"");
        g_autofree char *name = g_strndup(source, strcspn(source, "\""));
        g_autofree char *path = g_build_filename(folder, name, NULL);
        ck_assert(g_ptr_array_find_with_equal_func(sheets, path, g_str_equal, NULL));
        struct bitmap sheet = bitmap_of(project, path);
        g_autofree char *element = g_strdup_printf(
            "<image source=\"%s\" width=\"%u\" height=\"%u\"/>", name, sheet.width, sheet.height);
        assert_contains(text, element);
    }
}

TEST(a_game_with_no_art_gets_numbered_tiles)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    picture_replace_art(project, NULL);

    const char *path = TILED_VIEW "common/overlay-patterns/00.tmx";
    tmx_save(project, path, tmx_with_gid(tmx_of(project, path), 0, 3, 1 + 0x71));
    ck_assert_uint_eq(fixture_content(project, "common/overlay-patterns/00.bin").data[3], 0x71);

    struct bitmap picture = bitmap_of(project, PNG_VIEW "common/overlay-patterns/00.png");
    ck_assert(picture.width == 32 && picture.height == 32);
    const char *const digits[] = {"###  # ", "  # ## ", "  #  # ", " #   # ", " #  ###"};
    for (uint32_t i = 0; i < 5 * 7; i++) {
        bool ink = bitmap_at(picture, 20 + i % 7, 21 + i / 7) != bitmap_at(picture, 16, 16);
        ck_assert_int_eq(ink, digits[i / 7][i % 7] == '#');
    }
}

TEST(a_mount_saves_a_map_and_explains_a_refused_one)
{
    const char *map = "mnt/" TILED_VIEW "tracks/07-mario-circuit-1/map.tmx";
    const char *grid = "mnt/tracks/07-mario-circuit-1/map.bin";
    const uint32_t gid = 1 + 0xF0;
    const uint32_t flipped = 0x80000000;
    picture_mount("smk");

    tmx_write_file("edited.tmx", tmx_with_gid(tmx_read_file(map), 0, 0, gid));
    sh("cp edited.tmx %s", map);
    ck_assert_uint_eq(test_read(grid).data[0], 0xF0);

    /* sed -i exits with 4 when the rename that saves its result is refused. */
    sh_fails(4, "sed -i 's/^%u,/%u,/' %s", gid, gid | flipped, map);
    assert_contains(sh("cat mnt/ERRORS.txt"), "at 0,0: the game cannot store a flipped");
    ck_assert_uint_eq(test_read(grid).data[0], 0xF0);
    sh_fails(1, "cartfs unmount mnt");
}
