/* Free space is never lost, and all that is counted as free can be used. */
#include "cartfs/project/save.h"

#include "samples/shuffle.h"
#include "support/fixture.h"
#include "support/texts.h"

enum {
    STEPS = 24,
    ASSETS = 6,
    LISTS_OF_A_KIND = 3,
    /* More than any game's tag and alignment take from a free range together. */
    OVERHEAD = 16,
};

/* With the bytes that the image could still gain, so that growing it counts as using them. */
static cfs_extents *free_ranges(const cfs_project *project)
{
    g_autoptr(cfs_space) space = cfs_project_space(project);
    return cfs_space_with_growth(space, cfs_project_snapshot(project)->image.parts[0].size);
}

static size_t free_bytes(const cfs_project *project)
{
    g_autoptr(cfs_extents) ranges = free_ranges(project);
    return cfs_extents_total(ranges);
}

/* The longest free range in one bank that the asset may lie in and its pointers can reach. */
static uint32_t largest_usable(const cfs_project *project, const struct cfs_asset *asset)
{
    const struct cfs_placement *rules = asset->placement;
    struct cfs_extent allowed =
        rules->allowed.length ? rules->allowed : (struct cfs_extent){0, CFS_PART_SPAN};
    for (uint32_t i = 0; i < asset->location_count; i++) {
        allowed = cfs_extent_clip(allowed, cfs_pointer_reach(asset->locations[i].format));
    }
    g_autoptr(cfs_extents) ranges = free_ranges(project);
    uint32_t largest = 0;
    for (uint32_t i = 0; i < ranges->count; i++) {
        struct cfs_extent run = cfs_extent_clip(ranges->runs[i], allowed);
        for (uint32_t at = run.offset, end = 0; at < cfs_extent_end(run); at = end) {
            end = MIN(cfs_extent_end(run), cfs_placement_bank_end(rules, at));
            largest = MAX(largest, end - at);
        }
    }
    return largest;
}

/* The only refusal allowed is for want of a range to hold it. */
static void save_if_it_fits(cfs_project *project, const char *path, struct cfs_span content)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) bytes = cfs_span_copy(content);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_changes_set(changes, path, bytes);
    if (cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error)) {
        return;
    }
    assert_error(error, CFS_ERROR_NO_SPACE, "missing");
    const struct cfs_asset *asset = fixture_asset(project, path);
    g_autoptr(GBytes) packed = cfs_chain_encode(&asset->kind->chain, content, NULL, NULL);
    ck_assert_uint_gt(g_bytes_get_size(packed) + OVERHEAD, largest_usable(project, asset));
}

/* A grid that is not compressed grows only by its size file. */
static const char *file_that_grows(const struct cfs_asset *asset)
{
    return asset->size_path && !asset->kind->chain.outer ? asset->size_path : asset->path;
}

/* Grids that are compressed or have a size file, and tracks of music. An asset that shares its
 * bytes is left out, since an edit gives it a copy that it keeps. */
static GPtrArray *pick_assets(const cfs_project *project, const char *glob, GRand *random)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    GPtrArray *assets = g_ptr_array_new();
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        const struct cfs_kind *kind = asset->kind;
        bool can_grow = kind->shape.type == CFS_SHAPE_GRID
                            ? (kind->chain.outer || asset->size_path) &&
                                  g_pattern_match_simple(glob, asset->path)
                            : g_str_has_prefix(asset->path, "music/") && !kind->is_pointer;
        if (can_grow && cfs_catalog_is_exclusive(catalog, asset)) {
            g_ptr_array_add(assets, (gpointer)asset);
        }
    }
    while (assets->len > ASSETS) {
        g_ptr_array_remove_index_fast(assets, g_rand_int(random) % assets->len);
    }
    return assets;
}

static struct cfs_span grown(const struct cfs_asset *asset, uint32_t seed, size_t amount)
{
    if (file_that_grows(asset) != asset->path) {
        return test_keep(cfs_size_file_text(asset->width, asset->height + g_bit_storage(amount)));
    }
    if (asset->kind->shape.type == CFS_SHAPE_GRID) {
        struct cfs_span shuffled = test_keep(sample_shuffle(asset, seed, amount));
        /* Shuffling does nothing to a grid of one value. */
        return cfs_span_equal(shuffled, cfs_asset_content(asset))
                   ? fixture_patched(shuffled, shuffled.size - 2 * (1 + seed % 3), test_hex("0400"))
                   : shuffled;
    }
    GByteArray *longer = g_byte_array_new();
    cfs_append(longer, cfs_asset_content(asset));
    cfs_append_fill(longer, 0, MIN(amount, cfs_asset_max_size(asset) - longer->len));
    return test_keep(g_byte_array_free_to_bytes(longer));
}

static void grow_shrink_and_put_back(const char *image, const char *glob, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_autoptr(cfs_project) original = fixture_open(image);
    g_autoptr(GPtrArray) assets = pick_assets(original, glob, random);
    size_t at_first = free_bytes(project);
    size_t resized = 0;

    for (uint32_t step = 0; step < STEPS; step++) {
        const struct cfs_asset *asset = assets->pdata[g_rand_int(random) % assets->len];
        uint32_t length = fixture_asset(project, asset->path)->stored.length;
        size_t amount = (size_t)2 << g_rand_int_range(random, 0, 12);
        save_if_it_fits(project, file_that_grows(asset), grown(asset, step, amount));
        resized += fixture_asset(project, asset->path)->stored.length != length;
    }
    for (guint i = 0; i < assets->len; i++) {
        const char *path = file_that_grows(assets->pdata[i]);
        fixture_save(project, path, fixture_content(original, path));
    }

    ck_assert_uint_ge(resized, STEPS / 4);
    ck_assert_uint_ge(free_bytes(project), at_first);
}

TEST_WITH(putting_the_originals_back_returns_all_the_free_space, .repeat = sample_count(),
          .one_in = 3)
{
    const struct sample *sample = sample_at(_i);
    grow_shrink_and_put_back(fixture_sample(sample->name), sample->grids, (uint32_t)_i);
}

TEST_WITH(real_sets_get_all_their_free_space_back_too, .repeat = TEXTS_CORPUS_SETS,
          .skip = test_needs_corpus, .one_in = 3)
{
    grow_shrink_and_put_back(texts_corpus_set(_i), "maps/*/plane*.bin", (uint32_t)_i);
}

/* The lists of records that can change their length, and share no bytes. */
static GPtrArray *pick_lists(const cfs_project *project, GRand *random)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    g_autoptr(GHashTable) by_kind = g_hash_table_new(NULL, NULL);
    GPtrArray *lists = g_ptr_array_new();
    guint start = g_rand_int(random);
    for (guint i = 0; i < catalog->data->len; i++) {
        const struct cfs_asset *asset =
            catalog->data->pdata[(start % catalog->data->len + i) % catalog->data->len];
        if (asset->kind->shape.type != CFS_SHAPE_RECORDS ||
            asset->kind->length == CFS_LENGTH_FIXED || asset->read_only || asset->host ||
            !cfs_catalog_is_exclusive(catalog, asset)) {
            continue;
        }
        g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
        size_t picked = GPOINTER_TO_SIZE(g_hash_table_lookup(by_kind, asset->kind));
        if (rows->len > 1 && picked < LISTS_OF_A_KIND) {
            g_hash_table_insert(by_kind, (gpointer)asset->kind, GSIZE_TO_POINTER(picked + 1));
            g_ptr_array_add(lists, (gpointer)asset);
        }
    }
    return lists;
}

/* Saves the list without its last record, or with that record repeated. The game's rules may refuse
 * either, so this returns whether it was saved. */
static bool try_to_resize(cfs_project *project, const struct cfs_asset *list, GRand *random)
{
    g_autoptr(cfs_rows) rows = cfs_rows_split(list, cfs_asset_content(list));
    const GArray *last = cfs_rows_at(rows, rows->len - 1);
    int32_t copies = g_rand_int_range(random, 0, 4);
    for (int32_t i = 0; i < copies; i++) {
        cfs_rows_add(rows, cfs_row_values(last), last->len);
    }
    if (copies == 0) {
        g_ptr_array_remove_index(rows, rows->len - 1);
    }
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    bool is_saved =
        cfs_rows_change(list, rows, changes, &error) &&
        cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error);
    ck_assert_msg(is_saved || error->code != CFS_ERROR_FAILED, "%s", error->message);
    return is_saved;
}

static const char *const with_lists[] = {"smk", "fe", "som", "wily", "dragon"};

TEST_WITH(putting_the_original_lists_back_returns_all_the_free_space,
          .repeat = 4 * G_N_ELEMENTS(with_lists), .one_in = 3)
{
    const char *image = fixture_sample(with_lists[(size_t)_i % G_N_ELEMENTS(with_lists)]);
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_autoptr(cfs_project) original = fixture_open(image);
    g_autoptr(GPtrArray) lists = pick_lists(original, random);
    ck_assert_uint_gt(lists->len, 0);
    size_t at_first = free_bytes(project);
    size_t resized = 0;

    for (uint32_t step = 0; step < STEPS; step++) {
        resized += try_to_resize(project, lists->pdata[g_rand_int(random) % lists->len], random);
    }
    g_autoptr(cfs_changes) originals = cfs_changes_new();
    for (guint i = 0; i < lists->len; i++) {
        const struct cfs_asset *list = lists->pdata[i];
        cfs_changes_set(originals, list->path, list->content);
    }
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    ck_assert_msg(
        cfs_project_save(project, originals, (struct cfs_save_options){0}, outcome, &error), "%s",
        error->message);

    ck_assert_uint_ge(resized, STEPS / 8);
    ck_assert_uint_ge(free_bytes(project), at_first);
}

TEST(tracks_that_grow_by_two_bytes_and_are_put_back_go_home)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("wily"));
    size_t at_first = free_bytes(project);

    for (unsigned track = 1; track <= 6; track++) {
        g_autofree char *path = g_strdup_printf("music/%02x.bin", track);
        struct cfs_span old = fixture_content(project, path);
        fixture_save(project, path, grown(fixture_asset(project, path), 0, 2));
        fixture_save(project, path, old);
    }

    ck_assert_uint_eq(free_bytes(project), at_first);
}

TEST(a_maptemp_stops_growing_though_a_map_grows_and_shrinks_again_and_again)
{
    const char *path = "maps/00/plane0.bin";
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5-maptemp"));
    struct cfs_span small = fixture_content(project, path);
    struct cfs_span large = fixture_shuffled(project, path, 1, 2000);
    struct cfs_span changed = fixture_shuffled(project, path, 2, 5);
    size_t sizes[10];

    for (size_t round = 0; round < G_N_ELEMENTS(sizes); round++) {
        fixture_save(project, path, large);
        fixture_save(project, path, small);
        fixture_save(project, path, changed);
        sizes[round] = cfs_project_snapshot(project)->image.parts[0].size;
    }

    ck_assert_uint_eq(sizes[9], sizes[2]);
}
