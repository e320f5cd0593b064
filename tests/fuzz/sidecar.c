/* The input is a sidecar's history: its state, its pending state and one record, each after a
 * 16-bit length and without its trailing hash, which the target adds. A first byte says whether the
 * image is as before or as after the record's save. */
#include <ftw.h>
#include <stdio.h>

#include "cartfs/project/history.h"
#include "cartfs/project/inspect.h"
#include "cartfs/project/record.h"
#include "cartfs/project/save.h"

#include "fuzz/subject.h"

#define FOLDER "sidecar"
#define DATA "GAMEMAPS.WL6"
#define SIDECAR FOLDER "/" DATA ".cartfs"
#define HISTORY SIDECAR "/history"
#define EDITED "maps/00/plane0.bin"

enum {
    HASH_SIZE = 8,
    OPEN_FOLDERS = 8,
};

static const char *const history_files[] = {"state", "pending", "00000001"};

static int skip_sync(int descriptor G_GNUC_UNUSED)
{
    return 0;
}

static cfs_project *open_project(void)
{
    static struct cfs_io io;
    io = cfs_system_io;
    io.sync = skip_sync;
    g_autoptr(GError) error = NULL;
    cfs_project *project =
        cfs_project_open(&(struct cfs_request){.image = FOLDER "/" DATA}, &io, &error);
    g_assert_no_error(error);
    return project;
}

/* An edit after which the plane no longer fits its place, so that the allocation map has entries.
 */
static cfs_changes *roughen(const cfs_snapshot *snapshot)
{
    struct cfs_span old = cfs_asset_content(cfs_catalog_find(snapshot->catalog, EDITED));
    uint8_t *cells = g_memdup2(old.data, old.size);
    for (size_t i = 0; i < 16; i++) {
        cells[2 * i] += (uint8_t)i;
    }
    g_autoptr(GBytes) content = g_bytes_new_take(cells, old.size);
    cfs_changes *changes = cfs_changes_new();
    cfs_changes_set(changes, EDITED, content);
    return changes;
}

static const cfs_snapshot *image_on(enum cfs_side side)
{
    static cfs_snapshot *after;
    cfs_snapshot *before = fuzz_snapshot(sample_find("ted5"));
    if (!after) {
        g_autoptr(cfs_changes) changes = roughen(before);
        after = fuzz_save(before, changes);
    }
    return side == CFS_BEFORE ? before : after;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* The image, with an empty history and nothing that an earlier input had set aside. */
static void start_over(enum cfs_side side)
{
    nftw(SIDECAR, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
    g_mkdir_with_parents(HISTORY, 0777);
    const struct cfs_image *image = &image_on(side)->image;
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (image->names[part]) {
            sample_write_file(FOLDER, image->names[part], image->parts[part]);
        }
    }
}

static void write_with_checksums(const char *name, struct cfs_span body)
{
    uint64_t hash = GUINT64_TO_LE(cfs_span_hash(body));
    g_autoptr(GByteArray) file = g_byte_array_new();
    cfs_append(file, body);
    cfs_append(file, (struct cfs_span){(const uint8_t *)&hash, HASH_SIZE});
    sample_write_file(HISTORY, name, cfs_span_of_array(file));
}

/* Undo and redo may only ever lead to an image that there has been. */
static void travel(cfs_project *project,
                   cfs_steps *(*go)(cfs_project *project, uint32_t count, GError **error))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_steps) steps = go(project, 1, &error);
    fuzz_outcome(steps, &error);
    const cfs_snapshot *now = cfs_project_snapshot(project);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_assert_true(now->hashes[part] == image_on(CFS_BEFORE)->hashes[part] ||
                      now->hashes[part] == image_on(CFS_AFTER)->hashes[part]);
    }
}

static void save(cfs_project *project)
{
    g_autoptr(cfs_changes) changes = roughen(cfs_project_snapshot(project));
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    bool saved = cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, &error);
    if (!saved && error->code != CFS_ERROR_DAMAGED) {
        g_error("%s", error->message);
    }
}

static bool run(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    struct cfs_cursor cursor = {.span = input};
    start_over(cfs_cursor_u8(&cursor) % 2);
    for (size_t i = 0; i < G_N_ELEMENTS(history_files); i++) {
        size_t size = cfs_cursor_le16(&cursor);
        struct cfs_span body = cfs_span_slice(input, cursor.at, size);
        cursor.at += body.size;
        if (body.size > 0) {
            write_with_checksums(history_files[i], body);
        }
    }
    g_autoptr(cfs_project) project = open_project();
    cfs_report_free(cfs_inspect_facts(project));
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_steps) steps = cfs_history_list(project, &error);
    bool listed = fuzz_outcome(steps, &error);
    travel(project, cfs_history_undo);
    travel(project, cfs_history_redo);
    save(project);
    return listed;
}

static void append_unwrapped(GByteArray *input, const char *name)
{
    g_autofree char *path = g_build_filename(HISTORY, name, NULL);
    g_autoptr(GBytes) file = cfs_file_read(path, UINT16_MAX, NULL, NULL);
    size_t size = file ? g_bytes_get_size(file) - HASH_SIZE : 0;
    cfs_append_int(input, 2, CFS_LITTLE_ENDIAN, (uint32_t)size);
    if (file) {
        cfs_append(input, cfs_span_slice(cfs_span_of(file), 0, size));
    }
}

/* What a real save leaves: when it ends, and when it is killed, with the image on either side. */
static void seed(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    static const char *const states[][2] = {
        {"state", "absent"}, {"absent", "state"}, {"state", "state"}};
    start_over(CFS_BEFORE);
    g_autoptr(cfs_project) project = open_project();
    save(project);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(states); i++) {
        uint8_t side = i % 2;
        GByteArray *input = fuzz_add_seed(seeds, (struct cfs_span){&side, 1});
        append_unwrapped(input, states[i / 2][0]);
        append_unwrapped(input, states[i / 2][1]);
        append_unwrapped(input, history_files[2]);
    }
}

FUZZ_TARGET(sidecar, "sidecar", run, seed)
