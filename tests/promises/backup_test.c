/* A backup of a mount that is copied back, in any order, gives exactly the backup. */
#include "cartfs/project/transaction.h"
#include "cartfs/tree/listing.h"

#include "samples/shuffle.h"
#include "support/fixture.h"
#include "support/toy_tree.h"

enum {
    EDITS = 5,
    GRIDS = 3, /* few, so that the edits before and after the backup meet */
    POINTER_FILES = 16,
    SEEDS = 1,
};

/* What the backup is copied onto. */
enum target {
    SAME_MOUNT,
    NEW_MOUNT,
    NO_SIDECAR,
    OTHER_IMAGE,
    TARGET_COUNT
};

struct round {
    GRand *random;
    char **grids;
    cfs_listing *backup;
    cfs_listing *wanted;            /* the backup, with the edit that was made in it */
    const struct cfs_entry *edited; /* the one file of `wanted` that has the edit; or NULL */
};

static uint32_t pick(const struct round *round, size_t count)
{
    return g_rand_int(round->random) % (uint32_t)count;
}

static const cfs_catalog *catalog_of(const cfs_listing *listing)
{
    return cfs_listing_snapshot(listing)->catalog;
}

static const cfs_catalog *present(void)
{
    return cfs_project_snapshot(toy.project)->catalog;
}

static bool holds(const cfs_catalog *catalog, const struct cfs_asset *asset)
{
    const struct cfs_asset *twin = cfs_catalog_find(catalog, asset->path);
    return twin && cfs_span_equal(cfs_asset_content(twin), cfs_asset_content(asset));
}

static void resize(const struct round *round, const struct cfs_asset *asset)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    bool keeps_its_area = grid.height % 2 == 0 && pick(round, 3) == 0;
    uint32_t width = keeps_its_area ? 2 * grid.width : grid.width;
    uint32_t height = keeps_its_area ? grid.height / 2 : grid.height - 1 + 2 * pick(round, 2);
    g_autofree uint32_t *cells = g_new(uint32_t, width * height);
    for (uint32_t i = 0; i < width * height; i++) {
        cells[i] = cfs_grid_cell(&grid, i % width % grid.width, i / width % grid.height);
    }
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_grid_change(asset, width, height, cells, changes, NULL);
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        toy_save_bytes(change->path, cfs_span_of(change->content));
    }
}

/* Copies one pointer file of the first few in a table onto another. */
static void repoint(const struct round *round, const struct cfs_asset *grid)
{
    g_autoptr(GPtrArray) pointers = g_ptr_array_new();
    for (guint i = 0; i < present()->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(present(), i);
        for (size_t at = 0; asset->kind->is_pointer && at < GRIDS; at++) {
            const struct cfs_asset *target = cfs_catalog_find(present(), round->grids[at]);
            if (target->locations && target->kind == grid->kind &&
                target->locations[0].offset == asset->stored.offset) {
                g_ptr_array_add(pointers, (gpointer)asset);
            }
        }
    }
    if (pointers->len > 1) {
        const struct cfs_asset *from = pointers->pdata[pick(round, pointers->len)];
        const struct cfs_asset *to = pointers->pdata[pick(round, pointers->len)];
        g_autofree char *path = g_strdup(to->path);
        g_autoptr(GBytes) value = g_bytes_ref(from->content);
        guint count = present()->assets->len;
        toy_save_bytes(path, cfs_span_of(value));
        /* Files that it turned into symlinks are no longer there to be copied onto. */
        if (present()->assets->len != count) {
            sh("cartfs undo %s", cfs_project_file(toy.project, 0));
            cfs_tree_refresh(toy.tree);
        }
    }
}

static void flip_a_bit(const struct round *round)
{
    const struct cfs_asset *asset = cfs_catalog_at(present(), pick(round, present()->assets->len));
    struct cfs_span content = cfs_asset_content(asset);
    if (content.size > 0 && !asset->kind->is_pointer && !asset->links) {
        size_t at = pick(round, content.size);
        uint8_t byte = content.data[at] ^ 1;
        g_autofree char *path = g_strdup(asset->path);
        toy_save_bytes(path, fixture_patched(content, at, (struct cfs_span){&byte, 1}));
    }
}

/* The first edit always lands. The game may refuse the others. */
static void edit_at_random(const struct round *round)
{
    for (int i = 0; i < EDITS; i++) {
        toy.process++;
        const char *path = round->grids[pick(round, GRIDS)];
        const struct cfs_asset *grid = fixture_asset(toy.project, path);
        uint32_t kind = i == 0 ? 0 : pick(round, 5);
        if (kind <= 1) {
            int failure =
                toy_save_bytes(path, fixture_shuffled(toy.project, path, pick(round, 1000), 60));
            ck_assert_msg(i > 0 || !failure, "%s", toy.log->str);
        } else if (kind == 2) {
            resize(round, grid);
        } else if (kind == 3) {
            repoint(round, grid);
        } else {
            flip_a_bit(round);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void collect(cfs_listing *listing, const struct cfs_entry *folder, GPtrArray *files)
{
    const GPtrArray *children = cfs_listing_children(listing, folder);
    for (guint i = 0; i < children->len; i++) {
        const struct cfs_entry *entry = children->pdata[i];
        if (entry->type == CFS_ENTRY_FOLDER) {
            collect(listing, entry, files);
        } else if (entry->writable) {
            g_ptr_array_add(files, children->pdata[i]);
        }
    }
}

static void shuffle(const struct round *round, GPtrArray *files)
{
    for (guint i = files->len; i > 1; i--) {
        guint other = pick(round, i);
        gpointer last = files->pdata[i - 1];
        files->pdata[i - 1] = files->pdata[other];
        files->pdata[other] = last;
    }
}

/* Whether a view shows one of the grids. The others would only take time to render. */
static bool shows_a_grid(const struct round *round, const char *view)
{
    for (size_t i = 0; i < GRIDS; i++) {
        const char *grid = round->grids[i];
        bool has_own_folder = strchr(grid, '/') != strrchr(grid, '/');
        g_autofree char *stem =
            g_strndup(grid, (size_t)(strrchr(grid, has_own_folder ? '/' : '.') - grid));
        if (strstr(view, stem)) {
            return true;
        }
    }
    return false;
}

/* Every asset, the views of the grids, and of the pointers the stale ones first. */
static GPtrArray *choose_files(const struct round *round)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    collect(round->backup, cfs_listing_find(round->backup, ""), all);
    shuffle(round, all);
    GPtrArray *files = g_ptr_array_new();
    size_t pointers[2] = {0};
    for (guint i = 0; i < all->len; i++) {
        const struct cfs_entry *file = all->pdata[i];
        if (file->view ? shows_a_grid(round, file->path)
                       : !file->asset->kind->is_pointer ||
                             pointers[holds(present(), file->asset)]++ < POINTER_FILES) {
            g_ptr_array_add(files, all->pdata[i]);
        }
    }
    shuffle(round, files);
    return files;
}

static bool reads_alike(const struct round *round, const struct cfs_entry *file)
{
    g_autoptr(GBytes) old = cfs_listing_read(round->backup, file, NULL);
    g_autoptr(GBytes) new =
        cfs_listing_read(round->wanted, cfs_listing_find(round->wanted, file->path), NULL);
    return g_bytes_equal(old, new);
}

/* Edits one grid in one of its files. A mount can tell which only if it knows the backup's grid. */
static void edit_the_backup(struct round *round, const GPtrArray *files, enum target target)
{
    cfs_snapshot *backup = (cfs_snapshot *)cfs_listing_snapshot(round->backup);
    const struct cfs_asset *grid =
        cfs_catalog_find(backup->catalog, round->grids[pick(round, GRIDS)]);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) content = sample_shuffle(grid, pick(round, 1000), 30);
    if (target == SAME_MOUNT || target == NEW_MOUNT || holds(present(), grid)) {
        cfs_changes_set(changes, grid->path, content);
    }
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(cfs_result) result =
        cfs_transaction_run(backup, &(struct cfs_plan){.changes = changes}, outcome, NULL);
    round->wanted = cfs_listing_new(result ? result->snapshot : backup);
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_entry *file = files->pdata[i];
        if ((file->view || file->asset == grid) && !reads_alike(round, file) &&
            (!round->edited || pick(round, 2))) {
            round->edited = cfs_listing_find(round->wanted, file->path);
        }
    }
}

static void copy_back(const struct round *round, const GPtrArray *files)
{
    toy.process++;
    g_string_truncate(toy.log, 0);
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_entry *file = files->pdata[i];
        bool is_edited = round->edited && g_str_equal(round->edited->path, file->path);
        g_autoptr(GBytes) content = is_edited ? cfs_listing_read(round->wanted, round->edited, NULL)
                                              : cfs_listing_read(round->backup, file, NULL);
        toy_save_bytes(file->path, cfs_span_of(content));
    }
    const cfs_catalog *wanted = catalog_of(round->wanted);
    for (guint i = 0; i < wanted->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(wanted, i);
        if (!asset->kind->is_pointer && !holds(present(), asset)) {
            ck_abort_msg("%s is not the backup's, in which %s was edited:\n%.3000s", asset->path,
                         round->edited ? round->edited->path : "nothing", toy.log->str);
        }
    }
}

TEST_WITH(a_backup_copied_back_in_any_order_gives_the_backup,
          .repeat = sample_count() * TARGET_COUNT * SEEDS,
          .soak = sample_count() * (TARGET_COUNT * SEEDS - 1), .one_in = 3)
{
    const struct sample *sample = sample_at(_i % sample_count());
    enum target target = (enum target)(_i / sample_count() % TARGET_COUNT);
    const char *image = fixture_sample(sample->name);
    toy_start_on(image);
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    g_auto(GStrv) grids = fixture_grids(toy.project, sample);
    struct round round = {.random = random, .grids = grids};

    edit_at_random(&round);
    g_autoptr(cfs_listing) backup = round.backup =
        cfs_listing_new(cfs_project_snapshot(toy.project));
    if (target == OTHER_IMAGE) {
        sh("rm -r %s", sample->name);
        toy_start_on(fixture_sample(sample->name));
    }
    edit_at_random(&round);
    if (target == NO_SIDECAR) {
        sh("rm -r %s/*.cartfs", sample->name);
    }
    if (target != SAME_MOUNT) {
        toy_start_on(image);
    }
    g_autoptr(GPtrArray) files = choose_files(&round);
    edit_the_backup(&round, files, target);
    copy_back(&round, files);

    /* The edit must also outlast a second copy, in another order and through another mount. */
    toy_start_on(image);
    shuffle(&round, files);
    copy_back(&round, files);
    cfs_listing_free(round.wanted);
}
