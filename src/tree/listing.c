#include "cartfs/tree/listing.h"

struct cfs_listing {
    cfs_snapshot *snapshot;
    cfs_arena *arena;     /* holds the entries, and the paths that are not the catalog's */
    GHashTable *entries;  /* by path */
    GPtrArray *folders;   /* the `children` of each folder, which it owns */
    GHashTable *unlisted; /* the roots of views that nobody has looked into */
    GHashTable *unsorted; /* folders */
    GHashTable *shapes;   /* of every listed file's path; NULL until needed */
};

/* Adds the folders above it too. `path` must last as long as the listing. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the path
static struct cfs_entry *add(cfs_listing *listing, const char *path, enum cfs_entry_type type)
{
    struct cfs_entry *entry = g_hash_table_lookup(listing->entries, path);
    if (entry) {
        g_assert(entry->type == type);
        return entry;
    }
    const char *slash = strrchr(path, '/');
    entry = cfs_arena_allocate(listing->arena, sizeof *entry);
    *entry = (struct cfs_entry){.path = path, .name = slash ? slash + 1 : path, .type = type};
    if (type == CFS_ENTRY_FOLDER) {
        entry->children = g_ptr_array_new();
        g_ptr_array_add(listing->folders, entry->children);
        g_hash_table_add(listing->unsorted, entry);
    }
    g_hash_table_insert(listing->entries, (gpointer)path, entry);
    if (*path) {
        const char *above =
            cfs_arena_copy(listing->arena, path, slash ? (size_t)(slash - path) : 0);
        g_ptr_array_add(add(listing, above, CFS_ENTRY_FOLDER)->children, entry);
    }
    return entry;
}

static void add_catalog(cfs_listing *listing, const cfs_catalog *catalog)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        struct cfs_entry *entry = add(listing, asset->path, CFS_ENTRY_FILE);
        entry->asset = asset;
        entry->writable = !asset->read_only && !catalog->read_only;
    }
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        const struct cfs_symlink *link = cfs_catalog_symlink(catalog, i);
        add(listing, link->path, CFS_ENTRY_SYMLINK)->target = link->target;
    }
    const char *previous = NULL;
    for (guint i = 0; i < catalog->rows->len; i++) {
        const char *list = g_array_index(catalog->rows, struct cfs_pointer_row, i).list;
        if (list != previous) {
            const char *path = cfs_arena_join(listing->arena, "pointers/", list, ".tsv", NULL);
            add(listing, path, CFS_ENTRY_FILE)->list = list;
        }
        previous = list;
    }
}

cfs_listing *cfs_listing_new(cfs_snapshot *snapshot)
{
    cfs_listing *listing = g_new0(cfs_listing, 1);
    listing->snapshot = cfs_snapshot_ref(snapshot);
    listing->arena = cfs_arena_new();
    listing->entries = g_hash_table_new(g_str_hash, g_str_equal);
    listing->folders = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    listing->unlisted = g_hash_table_new(NULL, NULL);
    listing->unsorted = g_hash_table_new(NULL, NULL);
    add(listing, CFS_VIEWS_FOLDER, CFS_ENTRY_FOLDER);
    for (const struct cfs_view *const *view = cfs_views; *view; view++) {
        const char *path =
            cfs_arena_join(listing->arena, CFS_VIEWS_FOLDER "/", (*view)->name, NULL);
        struct cfs_entry *root = add(listing, path, CFS_ENTRY_FOLDER);
        root->view = *view;
        g_hash_table_add(listing->unlisted, root);
    }
    add_catalog(listing, snapshot->catalog);
    const struct cfs_levels *levels = snapshot->game->levels;
    if (levels && levels->folder) {
        add(listing, levels->folder, CFS_ENTRY_FOLDER);
    }
    return listing;
}

cfs_listing *cfs_listing_new_for_mount(cfs_snapshot *snapshot)
{
    cfs_listing *listing = cfs_listing_new(snapshot);
    if (g_hash_table_contains(listing->entries, "pointers")) {
        struct cfs_entry *entry = add(listing, "pointers/.gitignore", CFS_ENTRY_FILE);
        entry->text = "*\n";
        /* A copy of the tree may write the same text back without a complaint. */
        entry->writable = true;
    }
    return listing;
}

void cfs_listing_free(cfs_listing *listing)
{
    g_clear_pointer(&listing->shapes, g_hash_table_unref);
    g_hash_table_unref(listing->unsorted);
    g_hash_table_unref(listing->unlisted);
    g_ptr_array_unref(listing->folders);
    g_hash_table_unref(listing->entries);
    cfs_arena_free(listing->arena);
    cfs_snapshot_unref(listing->snapshot);
    g_free(listing);
}

const cfs_snapshot *cfs_listing_snapshot(const cfs_listing *listing)
{
    return listing->snapshot;
}

static void list_view(cfs_listing *listing, const struct cfs_entry *root)
{
    if (!g_hash_table_remove(listing->unlisted, root)) {
        return;
    }
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct cfs_view_file));
    root->view->list(listing->snapshot, files);
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_view_file *file = &g_array_index(files, struct cfs_view_file, i);
        const char *path = cfs_arena_join(listing->arena, root->path, "/", file->path, NULL);
        struct cfs_entry *entry = add(listing, path, CFS_ENTRY_FILE);
        entry->view = root->view;
        entry->writable = file->writable && !listing->snapshot->catalog->read_only;
        g_free(file->path);
    }
    g_clear_pointer(&listing->shapes, g_hash_table_unref);
}

const char *cfs_listing_path_in_view(const char *path)
{
    if (!g_str_has_prefix(path, CFS_VIEWS_FOLDER "/")) {
        return NULL;
    }
    const char *slash = strchr(path + sizeof CFS_VIEWS_FOLDER, '/');
    return slash ? slash + 1 : NULL;
}

const struct cfs_entry *cfs_listing_find(cfs_listing *listing, const char *path)
{
    const char *inside = cfs_listing_path_in_view(path);
    if (inside) {
        g_autofree char *root = g_strndup(path, (size_t)(inside - 1 - path));
        list_view(listing, g_hash_table_lookup(listing->entries, root));
    }
    return g_hash_table_lookup(listing->entries, path);
}

const struct cfs_entry *cfs_listing_resolve(cfs_listing *listing, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, "/");
    g_auto(GStrv) names = g_strsplit(absolute, "/", -1);
    const struct cfs_entry *entry = cfs_listing_find(listing, "");
    for (char **name = names; entry && *name; name++) {
        g_autofree char *next = g_build_path("/", entry->path, *name, NULL);
        entry = cfs_listing_find(listing, next);
        if (entry && entry->type == CFS_ENTRY_SYMLINK) {
            entry = cfs_listing_find(listing, entry->target);
        }
    }
    if (!entry) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: the image has no such file; `cartfs ls` lists them", path);
    }
    return entry;
}

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const struct cfs_entry *const *)a)->name,
                  (*(const struct cfs_entry *const *)b)->name);
}

const GPtrArray *cfs_listing_children(cfs_listing *listing, const struct cfs_entry *folder)
{
    list_view(listing, folder);
    if (g_hash_table_remove(listing->unsorted, folder)) {
        g_ptr_array_sort(folder->children, by_name);
    }
    return folder->children;
}

/* The path's top folder and depth, and its name with each digit as '#'. */
static char *shape_of(const char *path)
{
    const char *top = cfs_listing_path_in_view(path) ? cfs_listing_path_in_view(path) : path;
    const char *name = basename(path);
    GString *shape = g_string_new_len(path, top + strcspn(top, "/") - path);
    for (const char *at = path; at < name; at++) {
        if (*at == '/') {
            g_string_append_c(shape, '/');
        }
    }
    size_t number = strspn(name, "0123456789abcdef");
    number = name[number] == '.' ? number : 0;
    for (size_t i = 0; name[i]; i++) {
        g_string_append_c(shape, i < number || g_ascii_isdigit(name[i]) ? '#' : name[i]);
    }
    return g_string_free(shape, FALSE);
}

bool cfs_listing_is_asset_shaped(cfs_listing *listing, const char *path)
{
    cfs_listing_find(listing, path);
    if (!listing->shapes) {
        listing->shapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        GHashTableIter iterator;
        gpointer value = NULL;
        g_hash_table_iter_init(&iterator, listing->entries);
        while (g_hash_table_iter_next(&iterator, NULL, &value)) {
            const struct cfs_entry *entry = value;
            if (entry->type == CFS_ENTRY_FILE) {
                g_hash_table_add(listing->shapes, shape_of(entry->path));
            }
        }
    }
    g_autofree char *shape = shape_of(path);
    return g_hash_table_contains(listing->shapes, shape);
}

/* The path with '#' for each part that is a number, or a number and a name such as 07-castle. */
static char *folder_shape_of(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++) {
        size_t digits = strspn(*part, "0123456789abcdef");
        bool is_word = digits > 2 && strcspn(*part, "0123456789") >= digits;
        if (digits > 0 && !is_word && ((*part)[digits] == '\0' || (*part)[digits] == '-')) {
            g_strlcpy(*part, "#", 2);
        }
    }
    return g_strjoinv("/", parts);
}

bool cfs_listing_is_folder_shaped(cfs_listing *listing, const char *path)
{
    cfs_listing_find(listing, path);
    g_autofree char *wanted = folder_shape_of(path);
    GHashTableIter iterator;
    gpointer value = NULL;
    g_hash_table_iter_init(&iterator, listing->entries);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        const struct cfs_entry *entry = value;
        g_autofree char *shape = entry->children ? folder_shape_of(entry->path) : NULL;
        if (g_strcmp0(shape, wanted) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_is_file(const struct cfs_entry *entry, GError **error)
{
    return entry->type == CFS_ENTRY_FILE ||
           cfs_fail(error, CFS_ERROR_INVALID, "%s/: is a folder; name a file in it", entry->path);
}

GBytes *cfs_listing_read(const cfs_listing *listing, const struct cfs_entry *file, GError **error)
{
    if (!check_is_file(file, error)) {
        return NULL;
    }
    if (file->list) {
        return cfs_catalog_format_list(listing->snapshot->catalog, file->list);
    }
    if (file->text) {
        return g_bytes_new_static(file->text, strlen(file->text));
    }
    GBytes *content = NULL;
    if (file->view) {
        content =
            file->view->render(listing->snapshot, cfs_listing_path_in_view(file->path), error);
    } else if (file->asset->content) {
        content = g_bytes_ref(file->asset->content);
    } else {
        cfs_error_set(error, CFS_ERROR_DAMAGED, "damaged: %s; restore it from a backup",
                      file->asset->damage);
    }
    if (!content) {
        g_prefix_error(error, "%s: ", file->path);
    }
    return content;
}

/* The file's own asset, or the one that it shows as text; NULL for any other file. */
static const struct cfs_asset *asset_behind(const cfs_listing *listing,
                                            const struct cfs_entry *file)
{
    if (file->view != &cfs_view_text) {
        return file->asset;
    }
    const char *path = cfs_listing_path_in_view(file->path);
    g_autofree char *binary =
        g_strdup_printf("%.*s.bin", (int)(strlen(path) - strlen(".txt")), path);
    const struct cfs_asset *text = cfs_catalog_find(listing->snapshot->catalog, path);
    return text ? text : cfs_catalog_find(listing->snapshot->catalog, binary);
}

bool cfs_listing_check_writable(const cfs_listing *listing, const struct cfs_entry *file,
                                GError **error)
{
    if (!check_is_file(file, error)) {
        return false;
    }
    const char *reason = listing->snapshot->catalog->read_only;
    if (file->list) {
        reason = "it only lists the pointers; write the .bin files beside it";
    } else if (!reason) {
        const struct cfs_asset *asset = asset_behind(listing, file);
        reason = asset ? asset->read_only : "nothing is saved through this file";
    }
    return file->writable ||
           cfs_fail(error, CFS_ERROR_READ_ONLY, "%s: read-only: %s", file->path, reason);
}

bool cfs_listing_parse(const cfs_listing *listing, const struct cfs_entry *file, GBytes *content,
                       cfs_changes *changes, GError **error)
{
    if (!cfs_listing_check_writable(listing, file, error)) {
        return false;
    }
    if (file->text) {
        return cfs_fail(error, CFS_ERROR_READ_ONLY, "%s: read-only: it is no part of the image",
                        file->path);
    }
    if (!file->view) {
        cfs_changes_set(changes, file->path, content);
        return true;
    }
    if (!file->view->parse(listing->snapshot, cfs_listing_path_in_view(file->path),
                           cfs_span_of(content), changes, error)) {
        g_prefix_error(error, "%s: ", file->path);
        return false;
    }
    return true;
}

char *cfs_entry_link_text(const struct cfs_entry *symlink)
{
    size_t common = 0;
    for (size_t i = 0; symlink->path[i] && symlink->path[i] == symlink->target[i]; i++) {
        common = symlink->path[i] == '/' ? i + 1 : common;
    }
    GString *text = g_string_new(symlink->target + common);
    for (const char *at = strchr(symlink->path + common, '/'); at; at = strchr(at + 1, '/')) {
        g_string_prepend(text, "../");
    }
    return g_string_free(text, FALSE);
}
