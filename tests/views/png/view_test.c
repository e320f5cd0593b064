#include "cartfs/draw/png.h"
#include "cartfs/views/view.h"

#include "support/pictures.h"

#define CIRCUIT "tracks/07-mario-circuit-1/"

enum {
    MOST_DRAWN = 40
};

TEST_WITH(pictures_have_names_of_their_own_and_are_indexed, .repeat = sample_count(), .one_in = 3)
{
    g_autoptr(cfs_project) project = picture_sample(sample_at(_i)->name);
    g_autoptr(GPtrArray) paths = picture_list(project, PNG_VIEW, ".png");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        g_hash_table_add(seen, paths->pdata[i]);
    }
    ck_assert_uint_gt(paths->len, 0);
    ck_assert_uint_eq(g_hash_table_size(seen), paths->len);
    for (guint i = 0; i < paths->len; i += 1 + paths->len / MOST_DRAWN) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) file = picture_try_read(project, paths->pdata[i], &error);
        assert_no_error(error);
        /* IHDR's bit depth and colour type. */
        assert_same_bytes(cfs_span_slice(cfs_span_of(file), 24, 2), test_hex("0803"));
    }
}

/* Overwrites one stored byte in about half of the assets. With seed 0 it is one of their first 12.
 */
static cfs_snapshot *damaged_copy(const cfs_snapshot *sound, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct cfs_span rom = sound->image.parts[0];
    uint8_t *copy = g_memdup2(rom.data, rom.size);
    for (guint i = 0; i < sound->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(sound->catalog, i);
        struct cfs_extent stored = asset->stored;
        if (stored.length > 0 && cfs_extent_end(stored) <= rom.size && !asset->kind->is_pointer &&
            g_rand_boolean(random)) {
            copy[stored.offset + g_rand_int(random) % MIN(stored.length, 12U << seed * 4)] =
                (uint8_t)g_rand_int(random);
        }
    }
    g_autoptr(GBytes) part = g_bytes_new_take(copy, rom.size);
    g_autoptr(GError) error = NULL;
    cfs_snapshot *snapshot =
        cfs_snapshot_derive(sound, (GBytes *[CFS_PART_COUNT]){part}, NULL, &error);
    assert_no_error(error);
    return snapshot;
}

static size_t render_some(const struct cfs_view *view, const cfs_snapshot *snapshot)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct cfs_view_file));
    view->list(snapshot, files);
    size_t made = 0;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_array_index(files, struct cfs_view_file, i).path;
        if (i % (1 + files->len / MOST_DRAWN) == 0) {
            g_autoptr(GError) error = NULL;
            g_autoptr(GBytes) file = view->render(snapshot, path, &error);
            ck_assert_msg(file || error->code == CFS_ERROR_DAMAGED ||
                              error->code == CFS_ERROR_TOO_BIG,
                          "%s: %s", path, error ? error->message : "");
            made += file != NULL;
        }
    }
    return made;
}

TEST_WITH(a_damaged_image_gives_files_or_reasons, .repeat = sample_count(), .timeout = 120,
          .one_in = 3)
{
    g_autoptr(cfs_project) project = picture_sample(sample_at(_i)->name);
    size_t made = 0;
    for (uint32_t seed = 0; seed < 2; seed++) {
        g_autoptr(cfs_snapshot) snapshot = damaged_copy(cfs_project_snapshot(project), seed);
        for (const struct cfs_view *const *view = cfs_views; *view; view++) {
            made += g_str_equal((*view)->name, "text") ? 0 : render_some(*view, snapshot);
        }
    }
    ck_assert_uint_gt(made, 0);
}

static void damage(cfs_project **project, const char *path)
{
    const char *file = cfs_project_file(*project, 0);
    uint32_t offset = fixture_asset(*project, path)->stored.offset;
    test_write(file, fixture_patched(test_read(file), offset, test_hex("77")));
    fixture_reopen(project);
}

TEST(a_damaged_map_is_an_error_and_damaged_art_is_blank)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    damage(&project, "maps/04.bin");
    damage(&project, "tilesets/01.bin");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(picture_try_read(project, PNG_VIEW "chapters/00/map.png", &error));
    assert_error(error, CFS_ERROR_DAMAGED, "maps/04.bin is damaged");
    ck_assert_uint_eq(bitmap_at(bitmap_of(project, PNG_VIEW "chapters/01/map.png"), 9, 9), 0xFF);
}

TEST(a_picture_past_the_limit_is_refused_before_it_is_made)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_picture) largest = cfs_picture_new(4096, 4096, &error);
    assert_no_error(error);
    ck_assert_ptr_nonnull(largest);
    ck_assert_ptr_null(cfs_picture_new(4097, 4096, &error));
    assert_error(error, CFS_ERROR_TOO_BIG, "4097x4096 is past a picture's limit of 16777216");
    ck_assert_ptr_null(cfs_picture_new(1ULL << 32, 1ULL << 32, NULL));
    ck_assert_ptr_null(cfs_picture_new(5, 0, NULL));
}

TEST_WITH(libpng_takes_the_longest_side_that_a_picture_may_have, .repeat = 2)
{
    uint32_t width = _i ? 1 : CFS_PICTURE_SIDE_LIMIT;
    uint32_t height = _i ? CFS_PICTURE_SIDE_LIMIT : 1;
    ck_assert_ptr_null(cfs_picture_new(width + 1, height + 1, NULL));
    g_autoptr(cfs_picture) picture = cfs_picture_new(width, height, NULL);
    struct bitmap bitmap = bitmap_decode(test_keep(cfs_png_encode(picture, NULL)));
    ck_assert(bitmap.width == width && bitmap.height == height);
}

static struct bitmap after_poking(const char *path, size_t at, const char *hex)
{
    g_autofree char *mounted = g_strconcat("mnt/", path, NULL);
    picture_poke_file(mounted, at, hex);
    return bitmap_decode(test_read("mnt/" PNG_VIEW CIRCUIT "map.png"));
}

TEST(a_mounted_picture_follows_its_map_its_tiles_and_its_palette)
{
    picture_mount("smk");
    struct bitmap first = bitmap_decode(test_read("mnt/" PNG_VIEW CIRCUIT "map.png"));
    struct bitmap painted = after_poking(CIRCUIT "map.bin", 128 + 2, "f0");
    ck_assert_str_eq(bitmap_difference(first, painted), "8x8 at 16,8");

    /* Tile f0 is the shared tileset's 0x30. Its first pixel becomes colour 0x7e. */
    after_poking("common/tileset.bin", 0x30, "70");
    struct bitmap redrawn = after_poking("common/tileset.bin", 256 + 32 * 0x30, "0e");
    ck_assert_uint_ne(bitmap_at(redrawn, 16, 8), bitmap_at(painted, 16, 8));
    struct bitmap recoloured = after_poking("themes/1-mario-circuit/palette.bin", 2 * 0x7E, "1f7c");
    ck_assert_uint_eq(bitmap_at(recoloured, 16, 8), 0xFF00FFFF);

    ck_assert_str_eq(sh("stat -c %%a mnt/" PNG_VIEW CIRCUIT "map.png"), "444\n");
    sh("cartfs unmount mnt");
}
