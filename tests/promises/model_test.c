/* Random work through a real mount, compared with a plain dictionary of path to content. */
#include "promises/files.h"

enum {
    OPERATIONS = 80,
    GRIDS = 4,
    SPARE_SLOTS = 3
};

enum operation {
    SAVE,
    RESIZE,
    RETARGET,
    ADD,
    MOVE,
    SWAP,
    REMOVE,
    UNDO,
    REMOUNT,
    OPERATION_COUNT
};

struct run {
    const char *image;
    cfs_project *project; /* only for choosing what to do */
    char **grids;
    GRand *random;
    GPtrArray *models; /* a dictionary for each step of the history, the present one last */
    int done[OPERATION_COUNT];
};

static uint32_t pick(const struct run *run, uint32_t count)
{
    return g_rand_int(run->random) % count;
}

static GHashTable *present(const struct run *run)
{
    return run->models->pdata[run->models->len - 1];
}

static void set(GHashTable *model, const char *path, struct cfs_span content)
{
    g_hash_table_insert(model, g_strdup(path), cfs_span_copy(content));
}

static GHashTable *push_model(struct run *run)
{
    GHashTable *model =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GList) paths = run->models->len ? g_hash_table_get_keys(present(run)) : NULL;
    for (const GList *path = paths; path; path = path->next) {
        g_hash_table_insert(model, g_strdup(path->data),
                            g_bytes_ref(g_hash_table_lookup(present(run), path->data)));
    }
    g_ptr_array_add(run->models, model);
    return model;
}

static void compare(const struct run *run, const char *path)
{
    g_autoptr(GBytes) actual = try_read("m", path);
    if (!actual || !g_bytes_equal(actual, g_hash_table_lookup(present(run), path))) {
        ck_abort_msg("%s differs from the model after %u steps", path, run->models->len - 1);
    }
}

static void compare_all(const struct run *run)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(present(run));
    for (const GList *path = paths; path; path = path->next) {
        compare(run, path->data);
    }
}

/* Whether it made a step. Only a lack of space may stop valid content. */
static bool save(struct run *run, const char *path, struct cfs_span content)
{
    if (cfs_span_equal(content, cfs_span_of(g_hash_table_lookup(present(run), path)))) {
        return false;
    }
    if (!try_save("m", path, content)) {
        ck_assert_msg(errno == ENOSPC, "%s", sh("cat m/ERRORS.txt"));
        return false;
    }
    set(push_model(run), path, content);
    return true;
}

static struct cfs_span cropped(const struct cfs_asset *asset, uint32_t width, uint32_t height,
                               bool pads_with_zero)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    GByteArray *bytes = g_byte_array_new();
    cfs_append_int(bytes, grid.shape->size_width, grid.shape->order, width);
    cfs_append_int(bytes, grid.shape->size_width, grid.shape->order, height);
    for (uint32_t i = 0; i < width * height; i++) {
        uint32_t y = pads_with_zero ? i / width : i / width % grid.height;
        cfs_append_int(bytes, grid.shape->cell_width, grid.shape->order,
                       cfs_grid_cell(&grid, i % width, y));
    }
    return test_keep(g_byte_array_free_to_bytes(bytes));
}

static bool resize(struct run *run, const struct cfs_asset *asset)
{
    struct cfs_grid grid = cfs_asset_grid(asset);
    uint32_t height = grid.height > 2 && pick(run, 2) ? grid.height - 1 : grid.height + 1;
    if (grid.shape->size_width) {
        return save(run, asset->path, cropped(asset, grid.width, height, false));
    }
    g_autofree char *size = g_strdup_printf("%ux%u\n", grid.width, height);
    if (!asset->size_path ||
        !save(run, asset->size_path, (struct cfs_span){(uint8_t *)size, strlen(size)})) {
        return false;
    }
    const cfs_catalog *catalog = cfs_project_snapshot(run->project)->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *plane = cfs_catalog_at(catalog, i);
        if (g_strcmp0(plane->size_path, asset->size_path) == 0) {
            set(present(run), plane->path, cropped(plane, grid.width, height, true));
        }
    }
    return true;
}

/* The pointer file that holds the asset's pointer location, or else the outermost that leads to it.
 */
static const struct cfs_asset *pointer_to(const struct run *run, const struct cfs_asset *target)
{
    const cfs_catalog *catalog = cfs_project_snapshot(run->project)->catalog;
    for (guint i = catalog->assets->len; i-- > 0;) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind->is_pointer &&
            (target->locations ? asset->stored.offset == target->locations[0].offset
                               : cfs_asset_is_linked(asset, target->path))) {
            return asset;
        }
    }
    ck_abort_msg("no pointer leads to %s", target->path);
}

/* Points one slot at another's data. Where an entry holds several pointers, only the grid's.
 * It may be refused as stale, or because the grid does not go with the rest of the entry. */
static bool retarget(struct run *run, const struct cfs_asset *asset, const struct cfs_asset *source)
{
    const struct cfs_asset *pointer = pointer_to(run, asset);
    struct cfs_span value = cfs_asset_content(pointer_to(run, source));
    value = fixture_patched(cfs_asset_content(pointer), 0, cfs_span_slice(value, 0, 4));
    /* A grid keeps its size unless the pointer leads to that too. */
    bool keeps_size = asset->size_path && !cfs_asset_is_linked(pointer, asset->size_path);
    struct cfs_span content = cfs_asset_content(source);
    size_t size = keeps_size ? cfs_asset_content(asset).size : content.size;
    if (size > content.size || cfs_span_equal(value, cfs_asset_content(pointer))) {
        return false;
    }
    if (!try_save("m", pointer->path, value)) {
        ck_assert_msg(errno == ESTALE || errno == EINVAL, "%s", sh("cat m/ERRORS.txt"));
        return false;
    }
    GHashTable *model = push_model(run);
    /* One that leads to a size may lead to more of that folder, as a slot of a map set does. */
    const cfs_catalog *catalog = cfs_project_snapshot(run->project)->catalog;
    g_autofree char *from = g_path_get_dirname(source->path);
    g_autofree char *to = g_path_get_dirname(asset->path);
    for (guint i = 0; asset->size_path && i < catalog->assets->len; i++) {
        const struct cfs_asset *file = cfs_catalog_at(catalog, i);
        g_autofree char *twin = cfs_level_holds(from, file->path)
                                    ? g_strconcat(to, file->path + strlen(from), NULL)
                                    : NULL;
        if (twin && cfs_asset_is_linked(pointer, twin)) {
            set(model, twin, cfs_asset_content(file));
        }
    }
    set(model, asset->path, cfs_span_slice(content, 0, size));
    return true;
}

/* A slot that no sample uses; NULL if the game has none of that name. */
static char *spare_slot(const struct run *run, uint32_t index)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(run->project);
    const struct cfs_levels *levels = snapshot->game->levels;
    bool is_folder = fixture_asset(run->project, run->grids[0])->size_path != NULL;
    g_autofree char *path = g_strdup_printf("maps/%u%s", 40 + index, is_folder ? "" : ".bin");
    return levels && levels->slot(snapshot->catalog, path) != CFS_SLOT_NONE ? g_steal_pointer(&path)
                                                                            : NULL;
}

static bool has_level(const struct run *run, const char *level)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(present(run));
    const GList *path = paths;
    while (path && !cfs_level_holds(level, path->data)) {
        path = path->next;
    }
    return path != NULL;
}

/* The first spare slot, from a random one on, that is taken or free as asked and is not `except`;
 * NULL if none is. */
static char *pick_slot(const struct run *run, bool taken, const char *except)
{
    uint32_t first = pick(run, SPARE_SLOTS);
    for (uint32_t i = 0; i < SPARE_SLOTS; i++) {
        g_autofree char *slot = spare_slot(run, (first + i) % SPARE_SLOTS);
        if (slot && has_level(run, slot) == taken && g_strcmp0(slot, except) != 0) {
            return g_steal_pointer(&slot);
        }
    }
    return NULL;
}

static void compare_spare_slots(const struct run *run)
{
    for (uint32_t i = 0; i < SPARE_SLOTS; i++) {
        g_autofree char *slot = spare_slot(run, i);
        g_autofree char *file = slot ? g_build_filename("m", slot, NULL) : NULL;
        /* Unlike a stat, an open sees an undo at once. */
        int descriptor = file ? open(file, O_RDONLY | O_CLOEXEC) : -1;
        ck_assert_int_eq(descriptor >= 0, slot && has_level(run, slot));
        close(descriptor);
    }
}

static gboolean is_in_level(gpointer path, gpointer content G_GNUC_UNUSED, gpointer level)
{
    return cfs_level_holds(level, path);
}

/* Copies the files of the level `from`, as the model had them a step ago, to the level `to`. */
static void copy_earlier(struct run *run, const char *from, const char *to)
{
    GHashTable *before = run->models->pdata[run->models->len - 2];
    g_autoptr(GList) paths = g_hash_table_get_keys(before);
    for (const GList *at = paths; at; at = at->next) {
        const char *path = at->data;
        if (cfs_level_holds(from, path)) {
            g_autofree char *twin = g_strconcat(to, path + strlen(from), NULL);
            set(present(run), twin, cfs_span_of(g_hash_table_lookup(before, path)));
            compare(run, twin);
        }
    }
}

static bool swap_levels(struct run *run)
{
    g_autofree char *one = pick_slot(run, true, NULL);
    g_autofree char *other = one ? pick_slot(run, true, one) : NULL;
    if (!other) {
        return false;
    }
    ck_assert(try_rename("m", one, other, RENAME_EXCHANGE));
    push_model(run);
    copy_earlier(run, one, other);
    copy_earlier(run, other, one);
    return true;
}

static bool change_level(struct run *run, enum operation operation, const struct cfs_asset *grid)
{
    g_autofree char *from = operation != ADD  ? pick_slot(run, true, NULL)
                            : grid->size_path ? g_path_get_dirname(grid->path)
                                              : g_strdup(grid->path);
    g_autofree char *to = operation == REMOVE ? NULL : pick_slot(run, false, NULL);
    if (!from || (!to && operation != REMOVE)) {
        return false;
    }
    if (to) {
        sh("%s m/%s m/%s", operation == ADD ? "cp -rL" : "mv", from, to);
    } else {
        sh("rm -r m/%s", from);
    }
    GHashTable *model = push_model(run);
    if (to) {
        copy_earlier(run, from, to);
    }
    if (operation != ADD) {
        g_hash_table_foreach_remove(model, is_in_level, from);
    }
    return true;
}

static bool operate(struct run *run, enum operation operation)
{
    ck_assert(cfs_project_refresh(run->project, NULL));
    uint32_t grid = pick(run, GRIDS);
    const struct cfs_asset *asset = fixture_asset(run->project, run->grids[grid]);
    switch (operation) {
    case SAVE:
        return save(run, asset->path,
                    fixture_shuffled(run->project, asset->path, pick(run, 1000), pick(run, 80)));
    case RESIZE:
        return resize(run, asset);
    case RETARGET:
        return retarget(
            run, asset,
            fixture_asset(run->project, run->grids[(grid + 1 + pick(run, GRIDS - 1)) % GRIDS]));
    case ADD:
    case MOVE:
    case REMOVE:
        return change_level(run, operation, asset);
    case SWAP:
        return swap_levels(run);
    case UNDO:
        sh_fails(run->models->len == 1, "cartfs undo %s", run->image);
        g_ptr_array_set_size(run->models, (int)MAX(run->models->len - 1, 1));
        return true;
    default:
        sh("cartfs unmount m; cartfs mount %s m --allow-delete", run->image);
        compare_all(run);
        return true;
    }
}

TEST_WITH(a_mount_behaves_like_a_dictionary, .repeat = sample_count(), .soak = sample_count() - 1,
          .timeout = 180, .skip = needs_fuse)
{
    static const enum operation mix[] = {RETARGET, SAVE, ADD,     ADD,  SWAP, MOVE,  REMOVE,
                                         RESIZE,   UNDO, REMOUNT, SAVE, SAVE, RESIZE};
    const char *image = fixture_sample(sample_at(_i)->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample_at(_i));
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    g_autoptr(GPtrArray) models =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    struct run run = {image, project, grids, random, models, {0}};
    ck_assert_uint_ge(g_strv_length(grids), GRIDS);

    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    GHashTable *model = push_model(&run);
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (!asset->kind->is_pointer) {
            set(model, asset->path, cfs_asset_content(asset));
        }
    }
    sh("mkdir m && cartfs mount %s m --allow-delete", image);
    for (size_t i = 0; i < OPERATIONS; i++) {
        /* Every kind comes early once, whatever the seed. */
        enum operation operation = mix[i < G_N_ELEMENTS(mix) ? i : pick(&run, G_N_ELEMENTS(mix))];
        run.done[operation] += operate(&run, operation);
        for (size_t grid = 0; grid < GRIDS; grid++) {
            compare(&run, grids[grid]);
        }
        compare_spare_slots(&run);
    }
    compare_all(&run);
    sh("cartfs unmount m; cartfs check %s", image);
    ck_assert_int_gt(run.done[SAVE], 0);
    ck_assert_int_gt(run.done[RETARGET], 0);
    bool has_slots = g_strv_contains((const char *[]){"ted5", "fe", NULL}, sample_at(_i)->game);
    for (enum operation operation = ADD; operation <= REMOVE; operation++) {
        ck_assert_int_eq(run.done[operation] > 0, has_slots);
    }
}
