#include "support/toy_tree.h"

#include "cartfs/catalog/scan.h"
#include "cartfs/project/commit.h"
#include "cartfs/project/save.h"

#include "support/fixture.h"

enum {
    SLOT = 8,
    MAP_COUNT = 3,
    LIST_AT = MAP_COUNT * SLOT,
    NAME_AT = LIST_AT + SLOT,
    MANY_AT = NAME_AT + SLOT,
    WRITE_SIZE = 4096,
};

struct toy toy;

static bool validate_map(const cfs_catalog *catalog G_GNUC_UNUSED,
                         const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                         GPtrArray *warnings, GError **error)
{
    if (content.data[0] == '?') {
        g_ptr_array_add(warnings, g_strdup("an odd map"));
    }
    return content.data[0] != '!' || cfs_fail(error, CFS_ERROR_INVALID, "no such tile");
}

static bool store_in_slot(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                          GError **error)
{
    if (content.data[0] == '+') {
        return cfs_fail(error, CFS_ERROR_NO_SPACE, "3 bytes are missing");
    }
    cfs_edit_fill(edit, asset->stored, ' ');
    cfs_edit_write(edit, asset->stored.offset, content);
    return true;
}

static size_t measure_list(struct cfs_span content)
{
    return content.size > 0 ? (size_t)(content.data[0] - '0') : 1;
}

static GBytes *normalize_name(struct cfs_span content, GError **error G_GNUC_UNUSED)
{
    g_autofree char *name = g_strndup((const char *)content.data, MIN(content.size, SLOT - 1));
    return g_string_free_to_bytes(g_string_append_c(g_string_new(g_strchomp(name)), '\n'));
}

static const struct cfs_kind map_kind = {
    .noun = "map", .size = SLOT, .validate = validate_map, .store = store_in_slot};
static const struct cfs_kind byte_kind = {.noun = "byte", .size = 1, .store = store_in_slot};
static const struct cfs_kind list_kind = {.noun = "list",
                                          .length = CFS_LENGTH_STATED,
                                          .max_size = SLOT,
                                          .measure = measure_list,
                                          .store = store_in_slot};
static const struct cfs_kind name_kind = {.noun = "name",
                                          .shape.type = CFS_SHAPE_TEXT,
                                          .length = CFS_LENGTH_FREE,
                                          .max_size = SLOT,
                                          .normalize = normalize_name,
                                          .store = store_in_slot};

static struct cfs_asset *add(cfs_catalog *catalog, const char *path, const struct cfs_kind *kind,
                             struct cfs_extent stored, GBytes *content)
{
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, kind);
    asset->stored = stored;
    if (cfs_span_u8(cfs_span_of(content), 0) == '#') {
        g_bytes_unref(content);
        cfs_scan_damage(asset, "it is scribbled over");
    } else {
        cfs_scan_content(catalog, asset, content);
    }
    return asset;
}

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error)
{
    struct cfs_span rom = image->parts[0];
    if (rom.size < MANY_AT) {
        return cfs_fail(error, CFS_ERROR_DAMAGED, "cut short");
    }
    for (uint32_t i = 0; i < MAP_COUNT; i++) {
        struct cfs_extent slot = {i * SLOT, SLOT};
        cfs_scan_link(catalog,
                      add(catalog, cfs_scan_text(catalog, "maps/%02u.bin", i), &map_kind, slot,
                          cfs_span_copy(cfs_image_slice(image, slot))),
                      "first.bin");
    }
    add(catalog, "first.bin", &byte_kind, (struct cfs_extent){0}, g_bytes_new(rom.data + SLOT, 1))
        ->read_only = "it only mirrors a map";
    struct cfs_span list = cfs_span_slice(rom, LIST_AT, SLOT);
    add(catalog, "list.bin", &list_kind, (struct cfs_extent){LIST_AT, SLOT},
        cfs_span_copy(cfs_span_slice(list, 0, measure_list(list))));
    GBytes *name = normalize_name(cfs_span_slice(rom, NAME_AT, SLOT), NULL);
    cfs_scan_name(catalog, "00", cfs_span_slice(rom, NAME_AT, g_bytes_get_size(name) - 1), "maps");
    add(catalog, "name.txt", &name_kind, (struct cfs_extent){NAME_AT, SLOT}, name);
    cfs_scan_symlink(catalog, "chapter/map.bin", "maps/00.bin");
    for (uint32_t at = MANY_AT; at < rom.size; at++) {
        add(catalog, cfs_scan_text(catalog, "many/%05u.bin", at - MANY_AT), &byte_kind,
            (struct cfs_extent){at, 1}, g_bytes_new(rom.data + at, 1));
    }
    return true;
}

static cfs_project *open_project(const struct cfs_io *io)
{
    static const struct cfs_game game = {.id = "toy", .name = "a toy", .scan = scan};
    cfs_project *project = g_new0(cfs_project, 1);
    project->source = g_new0(cfs_source, 1);
    project->source->game = &game;
    project->source->paths[0] = g_canonicalize_filename(TOY_IMAGE, NULL);
    project->sidecar = (struct cfs_sidecar){
        .io = io, .path = g_canonicalize_filename(TOY_IMAGE ".cartfs", NULL), .lock = -1};
    g_autoptr(GError) error = NULL;
    cfs_project_refresh(project, &error);
    assert_no_error(error);
    return project;
}

static int64_t tell_time(struct cfs_tree_host *host G_GNUC_UNUSED)
{
    return toy.now;
}

static void invalidate(struct cfs_tree_host *host G_GNUC_UNUSED, uint64_t inode)
{
    g_hash_table_add(toy.invalidated, GSIZE_TO_POINTER(inode));
}

static pid_t forked_from(struct cfs_tree_host *host G_GNUC_UNUSED, pid_t process)
{
    return process == toy.exited ? 0 : process == TOY_FORK ? TOY_OPENER : process;
}

static void log_line(enum cfs_log_level level G_GNUC_UNUSED, const char *line)
{
    g_string_append_printf(toy.log, "%s\n", line);
}

static void start_tree(cfs_project *project, struct cfs_tree_options options)
{
    toy = (struct toy){
        .host = {tell_time, invalidate, forked_from, NULL},
        .project = project,
        .io = cfs_system_io,
        .process = TOY_OPENER,
        .invalidated = g_hash_table_new(NULL, NULL),
        .log = g_string_new(NULL),
    };
    options.log = log_line;
    toy.tree = cfs_tree_new(project, options, &toy.host);
}

void toy_start_with(struct cfs_tree_options options, size_t many)
{
    g_autoptr(GByteArray) rom = g_byte_array_new();
    cfs_append(rom, CFS_SPAN_TEXT("aaaaaaaabbbbbbbb########3xy     CASTLE\n "));
    cfs_append_fill(rom, 'm', many);
    test_write(TOY_IMAGE, cfs_span_of_array(rom));
    toy.io = cfs_system_io;
    start_tree(open_project(&toy.io), options);
}

void toy_start_on(const char *image)
{
    if (toy.tree) {
        cfs_tree_free(toy.tree);
        /* A snapshot that the test still holds needs its project's profile. */
        static GSList *earlier_projects;
        earlier_projects = g_slist_prepend(earlier_projects, toy.project);
        g_hash_table_unref(toy.invalidated);
        g_string_free(toy.log, TRUE);
    }
    start_tree(fixture_open(image), (struct cfs_tree_options){0});
}

void toy_start(void)
{
    toy_start_with((struct cfs_tree_options){0}, 0);
}

static const char *text_of(struct cfs_span bytes)
{
    GString *text = g_string_new_len((const char *)bytes.data, (gssize)bytes.size);
    return (const char *)test_keep(g_string_free_to_bytes(text)).data;
}

const char *toy_stored(const char *path)
{
    g_autoptr(cfs_project) project = open_project(&cfs_system_io);
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    return text_of(cfs_asset_content(cfs_catalog_find(catalog, path)));
}

void toy_put(const char *path, const char *text)
{
    g_autoptr(cfs_project) project = open_project(&cfs_system_io);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_changes_set(changes, path, content);
    cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error);
    assert_no_error(error);
}

struct cfs_name toy_name(const char *path)
{
    struct cfs_name place = {CFS_ROOT_INODE, path, toy.process};
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *name = g_strndup(place.text, (size_t)(slash - place.text));
        struct cfs_status status = {0};
        cfs_tree_lookup(toy.tree, (struct cfs_name){place.folder, name, toy.process}, &status);
        place = (struct cfs_name){status.stat.st_ino, slash + 1, toy.process};
    }
    return place;
}

struct cfs_status toy_status(const char *path)
{
    struct cfs_status status = {0};
    if (*path) {
        cfs_tree_lookup(toy.tree, toy_name(path), &status);
    } else {
        cfs_tree_stat(toy.tree, CFS_ROOT_INODE, &status);
    }
    return status;
}

uint64_t toy_inode(const char *path)
{
    return toy_status(path).stat.st_ino;
}

bool toy_was_invalidated(uint64_t inode)
{
    return g_hash_table_remove(toy.invalidated, GSIZE_TO_POINTER(inode));
}

const char *toy_list(const char *path)
{
    cfs_handle *folder = toy_open(path, O_RDONLY);
    const GArray *children = cfs_tree_list(toy.tree, folder, true);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 2; i < children->len; i++) {
        g_string_append_printf(names, "%s ", g_array_index(children, struct cfs_child, i).name);
    }
    cfs_tree_release(toy.tree, folder);
    return text_of((struct cfs_span){(const uint8_t *)names->str, names->len});
}

int toy_try_open(const char *path, int flags, struct cfs_opened *opened)
{
    uint64_t inode = toy_inode(path);
    struct cfs_status status;
    if (inode) {
        return cfs_tree_open(toy.tree, inode, flags & ~O_CREAT, toy.process, opened);
    }
    return flags & O_CREAT ? cfs_tree_create(toy.tree, toy_name(path), flags, 0600, toy.process,
                                             &status, opened)
                           : ENOENT;
}

cfs_handle *toy_open(const char *path, int flags)
{
    struct cfs_opened opened = {0};
    assert_ok(toy_try_open(path, flags, &opened));
    return opened.handle;
}

int toy_write(cfs_handle *handle, uint64_t offset, const char *text)
{
    struct cfs_span bytes = {(const uint8_t *)text, strlen(text)};
    return cfs_tree_write(toy.tree, handle, toy.process, offset, bytes);
}

int toy_close(cfs_handle *handle)
{
    int failure = cfs_tree_flush(toy.tree, handle, toy.process);
    cfs_tree_release(toy.tree, handle);
    return failure;
}

const char *toy_read(cfs_handle *handle)
{
    struct cfs_span bytes = {0};
    assert_ok(cfs_tree_read(toy.tree, handle, 0, SIZE_MAX, &bytes));
    return text_of(bytes);
}

const char *toy_cat(const char *path)
{
    cfs_handle *handle = toy_open(path, O_RDONLY);
    const char *text = toy_read(handle);
    cfs_tree_release(toy.tree, handle);
    return text;
}

int toy_save_bytes(const char *path, struct cfs_span content)
{
    struct cfs_opened opened;
    int failure = toy_try_open(path, O_WRONLY | O_CREAT | O_TRUNC, &opened);
    if (failure) {
        return failure;
    }
    for (size_t at = 0; !failure && at < content.size; at += WRITE_SIZE) {
        failure = cfs_tree_write(toy.tree, opened.handle, toy.process, at,
                                 cfs_span_slice(content, at, WRITE_SIZE));
    }
    int closing = toy_close(opened.handle);
    return failure ? failure : closing;
}

int toy_save(const char *path, const char *text)
{
    return toy_save_bytes(path, (struct cfs_span){(const uint8_t *)text, strlen(text)});
}

int toy_mkdir(const char *path)
{
    struct cfs_status status;
    return cfs_tree_make_folder(toy.tree, toy_name(path), 0700, &status);
}

int toy_rename(const char *from, const char *to)
{
    return cfs_tree_rename(toy.tree, toy_name(from), toy_name(to), true);
}

void toy_wait(int64_t microseconds)
{
    toy.now += microseconds;
    cfs_tree_run_timers(toy.tree);
}

const char *toy_kept(const char *line)
{
    assert_contains(line, "; kept in ");
    const char *start = strstr(line, "; kept in ") + strlen("; kept in ");
    g_autofree char *path = g_strndup(start, strcspn(start, "\n"));
    return text_of(test_read(path));
}
