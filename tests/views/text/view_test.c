/* What holds for every asset of every sample and corpus set. */
#include "cartfs/project/save.h"
#include "cartfs/tree/listing.h"
#include "cartfs/views/rows.h"

#include "support/texts.h"

enum {
    FIRST_ROW = 2 /* after the comment, and the size or the field names */
};

static void check_round_trip(const char *image)
{
    g_autoptr(cfs_project) project = fixture_open(image);
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(cfs_listing) listing = cfs_listing_new(cfs_project_snapshot(project));
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    for (guint i = 0; i < snapshot->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        g_autofree char *path = g_strconcat("views/text/", texts_name(asset), NULL);
        const struct cfs_entry *file = cfs_listing_find(listing, path);
        ck_assert_msg(!file == asset->kind->is_pointer, "%s", path);
        if (file && file->writable && asset->content) {
            g_autoptr(GError) error = NULL;
            g_autoptr(GBytes) text = cfs_listing_read(listing, file, &error);
            ck_assert_msg(cfs_listing_parse(listing, file, text, changes, &error), "%s",
                          error ? error->message : "");
            const struct cfs_change *change = cfs_changes_at(changes, changes->len - 1);
            ck_assert_msg(g_bytes_equal(change->content, asset->content), "%s", path);
        }
    }
    ck_assert_uint_gt(changes->len, 0);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    ck_assert(cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, NULL));
    ck_assert_ptr_eq(cfs_project_snapshot(project), snapshot);
    ck_assert(!g_file_test(cfs_project_sidecar(project), G_FILE_TEST_EXISTS));
}

TEST_WITH(every_asset_of_a_sample_round_trips, .repeat = sample_count())
{
    check_round_trip(fixture_sample(sample_at(_i)->name));
}

TEST_WITH(every_asset_of_the_corpus_round_trips, .repeat = TEXTS_CORPUS_SETS,
          .skip = test_needs_corpus)
{
    check_round_trip(texts_corpus_set(_i));
}

static GBytes *with_flipped_bit(const struct cfs_asset *asset, GBytes *edited, size_t at)
{
    struct cfs_span content = cfs_asset_content(asset);
    g_autofree uint8_t *wanted = g_memdup2(content.data, content.size);
    wanted[at] ^= 1;
    ck_assert_msg(edited &&
                      cfs_span_equal(cfs_span_of(edited), (struct cfs_span){wanted, content.size}),
                  "%s: not just byte %zu", asset->path, at);
    return edited;
}

static GBytes *edit_a_cell(const cfs_snapshot *snapshot, const struct cfs_asset *asset)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    size_t x = grid.width / 2;
    size_t y = grid.height / 3;
    size_t width = grid.shape->cell_width;
    size_t at = (size_t)2 * grid.shape->size_width + (y * grid.width + x) * width +
                (grid.shape->order == CFS_BIG_ENDIAN ? width - 1 : 0);
    return with_flipped_bit(asset, texts_flip(snapshot, asset, FIRST_ROW + y, x), at);
}

static GBytes *edit_a_byte(const cfs_snapshot *snapshot, const struct cfs_asset *asset)
{
    size_t at = cfs_asset_content(asset).size / 2;
    return with_flipped_bit(asset, texts_flip(snapshot, asset, 1 + at / 16, at % 16), at);
}

static size_t count_differences(struct cfs_span a, struct cfs_span b)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX(a.size, b.size); i++) {
        count += i >= MIN(a.size, b.size) || a.data[i] != b.data[i];
    }
    return count;
}

/* Tries an edit of each field. A list may refuse some, such as a new width without new cells. Each
 * edit that it accepts must read back as written, and at least one must change exactly one byte. */
static GBytes *edit_a_field(const cfs_snapshot *snapshot, const struct cfs_asset *asset)
{
    g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
    if (rows->len == 0) {
        return NULL;
    }
    GArray *row = rows->pdata[rows->len / 2];
    size_t line = FIRST_ROW + rows->len / 2;
    if (asset->kind->shape.records.head && rows->len > 1) {
        line += 2; /* a blank line, and the second line of field names */
    }
    GBytes *found = NULL;
    for (guint i = 0; i < row->len; i++) {
        g_autoptr(GBytes) edited = texts_flip(snapshot, asset, line, i);
        if (!edited) {
            continue;
        }
        g_autoptr(cfs_rows) read_back = cfs_rows_split(asset, cfs_span_of(edited));
        g_array_index(row, uint32_t, i) ^= 1;
        if (!cfs_rows_equal(read_back, rows)) {
            ck_abort_msg("%s: field %u does not read back", asset->path, i);
        }
        g_array_index(row, uint32_t, i) ^= 1;
        if (!found && count_differences(cfs_span_of(edited), cfs_asset_content(asset)) == 1) {
            found = g_steal_pointer(&edited);
        }
    }
    ck_assert_msg(found, "%s: no field changes alone", asset->path);
    return found;
}

/* NULL if the asset has nothing to edit. */
static GBytes *edit(const cfs_snapshot *snapshot, const struct cfs_asset *asset)
{
    if (asset->kind->is_pointer || asset->read_only || cfs_asset_content(asset).size == 0) {
        return NULL;
    }
    switch (asset->kind->shape.type) {
    case CFS_SHAPE_GRID:
        return edit_a_cell(snapshot, asset);
    case CFS_SHAPE_RECORDS:
        return edit_a_field(snapshot, asset);
    case CFS_SHAPE_BYTES:
        return edit_a_byte(snapshot, asset);
    default:
        return NULL;
    }
}

/* Returns false if the save is refused, since the edit may be invalid for the game or may not fit.
 */
static bool try_saving(cfs_project *project, const char *path, GBytes *content)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_changes_set(changes, path, content);
    if (!cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error)) {
        ck_assert_msg(error->code == CFS_ERROR_INVALID || error->code == CFS_ERROR_NO_SPACE, "%s",
                      error->message);
        return false;
    }
    g_autoptr(cfs_project) reopened = fixture_open(cfs_project_file(project, 0));
    assert_same_bytes(fixture_content(reopened, path), cfs_span_of(content));
    return true;
}

static void check_edits(const char *image)
{
    g_autoptr(cfs_project) project = fixture_open(image);
    g_autoptr(cfs_snapshot) snapshot = cfs_snapshot_ref(cfs_project_snapshot(project));
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    size_t saved = 0;
    for (guint i = 0; i < snapshot->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        g_autoptr(GBytes) edited = edit(snapshot, asset);
        if (edited && g_hash_table_add(tried, (gpointer)asset->kind->noun)) {
            saved += try_saving(project, asset->path, edited);
        }
    }
    ck_assert_uint_gt(2 * saved, g_hash_table_size(tried));
}

TEST_WITH(an_edit_of_one_number_in_a_sample_changes_just_that, .repeat = sample_count(),
          .one_in = 3)
{
    check_edits(fixture_sample(sample_at(_i)->name));
}

TEST_WITH(an_edit_of_one_number_in_the_corpus_changes_just_that, .repeat = TEXTS_CORPUS_SETS,
          .skip = test_needs_corpus)
{
    check_edits(texts_corpus_set(_i));
}

/* An edit that copies a grid's first cell over the first cell that differs from it. */
struct cell_edit {
    uint32_t line, word; /* of that cell in the text, both from 1 */
    uint32_t value;
    struct cfs_span before, after;
};

static struct cell_edit plan_cell_edit(const struct cfs_asset *asset)
{
    struct cfs_span old = cfs_asset_content(asset);
    struct cfs_grid grid = cfs_grid_of(asset, old);
    size_t width = grid.shape->cell_width;
    uint32_t value = cfs_grid_cell(&grid, 0, 0);
    uint32_t at = 1;
    while (cfs_grid_cell(&grid, at % grid.width, at / grid.width) == value) {
        at++;
    }
    struct cfs_span after = fixture_patched(old, old.size - grid.cells.size + at * width,
                                            cfs_span_slice(grid.cells, 0, width));
    return (struct cell_edit){1 + FIRST_ROW + at / grid.width, 1 + at % grid.width, value, old,
                              after};
}

static struct cfs_span stored_content(const char *image, const char *path)
{
    sh("cartfs cat %s %s > stored.bin", image, path);
    return test_read("stored.bin");
}

TEST_WITH(sed_awk_and_patch_edit_a_grid_through_a_mount, .repeat = sample_count(), .one_in = 3)
{
    const char *image = fixture_sample(sample_at(_i)->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    const struct cfs_asset *asset = texts_grid(project, sample_at(_i));
    struct cell_edit edit = plan_cell_edit(asset);
    g_autofree char *text = g_strconcat("m/views/text/", texts_name(asset), NULL);
    sh("mkdir m && cartfs mount %s m", image);
    sh("cp %s old.txt", text);

    /* sed changes the cell, which changes one line of the text. */
    sh("sed -i -E '%us/[0-9a-f]+/%x/%u' %s", edit.line, edit.value, edit.word, text);
    assert_same_bytes(stored_content(image, asset->path), edit.after);
    sh("cp %s new.txt", text);
    ck_assert_str_eq(sh_fails(1, "diff old.txt new.txt | grep -c '^[<>]'"), "2\n");

    /* patch changes it back. */
    sh_fails(1, "diff -u new.txt old.txt > back.diff");
    sh("patch %s back.diff", text);
    assert_same_bytes(stored_content(image, asset->path), edit.before);

    /* awk changes it again, in upper case. */
    sh("awk 'NR == %u { $%u = \"%X\" } 1' old.txt > %s", edit.line, edit.word, edit.value, text);
    sh("cartfs unmount m");
    assert_same_bytes(stored_content(image, asset->path), edit.after);
}

TEST(a_mistake_saved_through_a_mount_is_refused_with_its_position)
{
    const char *image = fixture_sample("fe");
    struct cfs_span before = test_read(image);
    sh("mkdir m && cartfs mount %s m", image);

    sh("! sed -i '4s/ 00/ zz/' m/views/text/maps/04.txt");

    assert_contains(sh("cat m/ERRORS.txt"), "line 4, column 6: expected a cell");
    assert_same_bytes(test_read(image), before);
}

static const struct {
    const char *sample, *file, *edit, *position;
} refused_rows[] = {
    {"fe", "map-changes/0c.txt", "5s/$/ 0004/", "line 5, column 1: "},
    {"fe", "map-changes/0c.txt", "3i 09 0 0 2 2 4", "line 3, column 1: "},
    {"smk", "tracks/07-mario-circuit-1/objects.txt", "9s/^../ff/", "line 9, column 1: "},
};

TEST_WITH(a_row_that_the_game_cannot_store_is_refused_with_its_line,
          .repeat = G_N_ELEMENTS(refused_rows))
{
    const char *image = fixture_sample(refused_rows[_i].sample);
    const char *file = refused_rows[_i].file;
    sh("cartfs cat %s views/text/%s > edited", image, file);
    sh("sed -i '%s' edited", refused_rows[_i].edit);

    const char *said = sh_fails(1, "cartfs put %s views/text/%s edited", image, file);

    assert_contains(said, refused_rows[_i].position);
}
