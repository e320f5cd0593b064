#include "cartfs/project/source.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cartfs/games/profile/search.h"
#include "cartfs/image/patch.h"
#include "cartfs/project/sidecar.h"
#include "cartfs/project/transaction.h"

enum {
    READ_ATTEMPTS = 20
};

/* The files as read at one moment. */
struct reading {
    GBytes *parts[CFS_PART_COUNT];
    struct cfs_stamp stamps[CFS_PART_COUNT];
};

static void clear_reading(struct reading *reading)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_clear_pointer(&reading->parts[part], g_bytes_unref);
    }
}

static bool stamps_hold(const cfs_source *source, const struct cfs_stamp *stamps)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (source->paths[part] &&
            !cfs_stamp_equal(stamps[part], cfs_file_stamp(source->paths[part]))) {
            return false;
        }
    }
    return true;
}

static bool read_files(const cfs_source *source, struct reading *reading, GError **error)
{
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        clear_reading(reading);
        for (size_t part = 0; part < CFS_PART_COUNT; part++) {
            const char *path = source->paths[part];
            if (!path) {
                continue;
            }
            reading->parts[part] =
                cfs_file_read(path, CFS_IMAGE_LIMIT, &reading->stamps[part], error);
            if (!reading->parts[part]) {
                return false;
            }
        }
        if (stamps_hold(source, reading->stamps)) {
            return true;
        }
    }
    return cfs_fail(error, CFS_ERROR_STALE,
                    "%s: another program keeps writing it; try again when that is done",
                    source->paths[0]);
}

static uint64_t file_hash(GBytes *file, const cfs_snapshot *snapshot, size_t part)
{
    struct cfs_span bytes = cfs_span_of(file);
    struct cfs_span image = snapshot->image.parts[part];
    bool is_plain = bytes.data == image.data && bytes.size == image.size;
    return is_plain ? snapshot->hashes[part] : cfs_span_hash(bytes);
}

static void use_profile(cfs_source *source, cfs_profile *profile)
{
    source->profile = profile;
    source->game = profile ? cfs_profile_game(profile) : NULL;
}

/* For a file that no game has recognised. */
static bool fail_unknown(enum cfs_platform platform, struct cfs_span bytes, GError **error)
{
    enum cfs_patch_format format;
    const char *what = NULL;
    if (bytes.size == 0) {
        what = "empty; put the image back";
    } else if (cfs_patch_format_of(bytes, &format, NULL)) {
        what = "a patch; give it to `cartfs patch apply` with the ROM";
    } else if (cfs_span_matches(bytes, 0, CFS_SPAN_TEXT("\x1F\x8B\x08"))) {
        what = "packed with gzip; unpack it, or pack the ROM as a zip";
    } else if (cfs_span_matches(bytes, 0, CFS_SPAN_TEXT("version https://git-lfs"))) {
        what = "only Git LFS's pointer to the image; run `git lfs pull`";
    }
    if (what) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "this file is %s", what);
    }
    bool is_rom = platform != CFS_PLATFORM_FLAT;
    return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "this%s%s%s is no game that cartfs knows; name the game with --game, or "
                    "describe it in a --profile",
                    is_rom ? " " : "", is_rom ? cfs_platform_name(platform) : "",
                    is_rom ? " ROM" : "");
}

static bool choose_game(cfs_source *source, const cfs_container *container, GBytes *bytes,
                        GError **error)
{
    struct cfs_image image = {.parts = {cfs_span_of(bytes)}};
    enum cfs_platform platform = cfs_container_platform(container);
    if (!source->game) {
        source->game = cfs_game_recognise(platform, &image);
        source->is_recognised = source->game != NULL;
        if (!source->game) {
            use_profile(source, cfs_profile_recognise(platform, image.parts[0]));
        }
    } else if (source->is_recognised && !source->game->probe(&image)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED, "no longer holds %s; put that back",
                        source->game->name);
    }
    return source->game || fail_unknown(platform, image.parts[0], error);
}

static cfs_snapshot *scan_files(const cfs_source *source, const struct reading *reading,
                                GBytes *image, GError **error)
{
    GBytes *parts[CFS_PART_COUNT];
    const char *names[CFS_PART_COUNT];
    bool is_same = source->snapshot != NULL;
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        parts[part] = part == 0 ? image : reading->parts[part];
        const char *path = source->paths[part];
        names[part] = path && parts[part] ? basename(path) : NULL;
        GBytes *old = is_same ? source->snapshot->parts[part] : NULL;
        is_same = is_same && (!parts[part] || (old && g_bytes_equal(parts[part], old)));
    }
    return is_same ? cfs_snapshot_ref(source->snapshot)
                   : cfs_snapshot_new(source->game, parts, names, source->neighbours, error);
}

static void set_snapshot(cfs_source *source, cfs_snapshot *snapshot)
{
    cfs_snapshot_ref(snapshot);
    g_clear_pointer(&source->snapshot, cfs_snapshot_unref);
    source->snapshot = snapshot;
}

static bool adopt(cfs_source *source, const struct reading *reading, GError **error)
{
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) container = cfs_container_unwrap(
        reading->parts[0], source->game ? source->game->platform : CFS_PLATFORM_DETECT, &image,
        error);
    g_autoptr(cfs_snapshot) snapshot = container && choose_game(source, container, image, error)
                                           ? scan_files(source, reading, image, error)
                                           : NULL;
    if (!snapshot) {
        g_prefix_error(error, "%s: ", source->paths[0]);
        return false;
    }
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        GBytes *file = reading->parts[part];
        source->stamps[part] = reading->stamps[part];
        source->file_hashes[part] = file ? file_hash(file, snapshot, part) : 0;
    }
    g_clear_pointer(&source->container, cfs_container_free);
    source->container = g_steal_pointer(&container);
    set_snapshot(source, snapshot);
    return true;
}

/* The first reading of a file that nothing has named a game for. */
static bool search_and_adopt(cfs_source *source, const struct reading *reading, GError **error)
{
    g_autoptr(GPtrArray) unread = g_ptr_array_new_with_free_func(g_free);
    cfs_profile *found = NULL;
    if (!cfs_profile_search(reading->parts[0], &found, unread, error)) {
        g_prefix_error(error, "%s: ", source->paths[0]);
        return false;
    }
    use_profile(source, found);
    bool adopted = adopt(source, reading, error);
    if (unread->len == 0) {
        return adopted;
    }
    if (!adopted) {
        if (!source->game) {
            g_prefix_error(error, "%s; without that profile, ", (const char *)unread->pdata[0]);
        }
        return false;
    }
    bool needs_wrapper = !source->profile;
    if (needs_wrapper) {
        use_profile(source, cfs_profile_around(source->game));
        g_clear_pointer(&source->snapshot, cfs_snapshot_unref);
    }
    cfs_profile_note_unread(source->profile, unread);
    return !needs_wrapper || adopt(source, reading, error);
}

static bool load(cfs_source *source, GError **error)
{
    struct reading reading = {0};
    bool loaded = read_files(source, &reading, error) &&
                  (source->game ? adopt : search_and_adopt)(source, &reading, error);
    clear_reading(&reading);
    return loaded;
}

/* A game kept in a set of files knows them by their names; anything else is one file. */
static bool locate(cfs_source *source, const struct cfs_request *request, GError **error)
{
    if (source->game && source->game->locate) {
        return source->game->locate(request, source->paths, error);
    }
    for (const struct cfs_game *const *game = cfs_games; !source->game && *game; game++) {
        g_autoptr(GError) failure = NULL;
        if ((*game)->locate && (*game)->locate(request, source->paths, &failure)) {
            source->game = *game;
            return true;
        }
        if (failure && failure->code != CFS_ERROR_UNSUPPORTED) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    source->paths[0] = g_strdup(request->image);
    return true;
}

static bool resolve_paths(cfs_source *source, GError **error)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_autofree char *given = g_steal_pointer(&source->paths[part]);
        source->paths[part] = given ? realpath(given, NULL) : NULL;
        if (given && !source->paths[part]) {
            return cfs_fail_system(error, errno, "open", given);
        }
    }
    return true;
}

/* A kept original is read with its image's profile. */
static char *profile_for(const char *file)
{
    char *own = cfs_profile_beside(file);
    g_autofree char *image = own ? NULL : cfs_sidecar_image_of(file);
    return image ? cfs_profile_beside(image) : own;
}

/* What the user named, by an option or by keeping a profile beside the image. */
static bool take_named_game(cfs_source *source, const struct cfs_request *request, GError **error)
{
    g_autoptr(cfs_profile) built_in = request->game ? cfs_profile_built_in(request->game) : NULL;
    const struct cfs_game *game = built_in        ? cfs_profile_game(built_in)
                                  : request->game ? cfs_game_find(request->game, error)
                                                  : NULL;
    if (request->game && !game) {
        return false;
    }
    g_autofree char *beside = game || request->profile ? NULL : profile_for(request->image);
    const char *path = request->profile ? request->profile : beside;
    if (!path) {
        source->profile = g_steal_pointer(&built_in);
        source->game = game;
        return true;
    }
    use_profile(source, cfs_profile_load(path, error));
    if (source->profile && game && !g_str_equal(game->id, source->game->id)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s: this profile does not extend %s; leave out --game or --profile", path,
                        game->id);
    }
    return source->profile != NULL;
}

cfs_source *cfs_source_open(const struct cfs_request *request, GError **error)
{
    g_autoptr(cfs_source) source = g_new0(cfs_source, 1);
    if (!take_named_game(source, request, error) || !locate(source, request, error) ||
        !resolve_paths(source, error)) {
        return NULL;
    }
    /* The palette is read much later, where a mistyped name would only give diagrams. */
    if (request->palette && access(request->palette, R_OK) != 0) {
        cfs_error_set_system(error, errno, "read", request->palette);
        return NULL;
    }
    source->neighbours = cfs_neighbours_new(source->paths[0], request->image, request->palette);
    return load(source, error) ? g_steal_pointer(&source) : NULL;
}

void cfs_source_free(cfs_source *source)
{
    g_clear_pointer(&source->snapshot, cfs_snapshot_unref);
    g_clear_pointer(&source->container, cfs_container_free);
    g_clear_pointer(&source->profile, cfs_profile_free);
    g_clear_pointer(&source->neighbours, cfs_neighbours_free);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_free(source->paths[part]);
    }
    g_free(source);
}

/* Reloads with the parts that the game now finds beside those that the source has, if that opens.
 */
static void take_new_parts(cfs_source *source)
{
    char *found[CFS_PART_COUNT] = {NULL};
    const struct cfs_request request = {.image = source->paths[0], .game = source->game->id};
    bool has_more = source->game->locate(&request, found, NULL) && found[1];
    bool is_new[CFS_PART_COUNT] = {false};
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        is_new[part] = has_more && found[part] && !source->paths[part];
        source->paths[part] = is_new[part] ? realpath(found[part], NULL) : source->paths[part];
        g_free(found[part]);
    }
    bool opens = has_more && load(source, NULL);
    for (size_t part = 0; !opens && part < CFS_PART_COUNT; part++) {
        if (is_new[part]) {
            g_clear_pointer(&source->paths[part], g_free);
        }
    }
}

bool cfs_source_refresh(cfs_source *source, bool thorough, GError **error)
{
    if (source->game->locate && !source->paths[1]) {
        g_autofree char *folder = g_path_get_dirname(source->paths[0]);
        struct cfs_stamp stamp = cfs_file_stamp(folder);
        if (thorough || !cfs_stamp_equal(stamp, source->folder_stamp)) {
            source->folder_stamp = stamp;
            take_new_parts(source);
        }
    }
    bool is_current = stamps_hold(source, source->stamps);
    for (size_t part = 0; thorough && is_current && part < CFS_PART_COUNT; part++) {
        const char *path = source->paths[part];
        is_current = !path || cfs_file_has_hash(path, source->file_hashes[part]);
    }
    return is_current || load(source, error);
}

GBytes *cfs_source_wrap(const cfs_source *source, const cfs_snapshot *snapshot, size_t part,
                        GError **error)
{
    return part == 0 ? cfs_container_wrap(source->container, snapshot->parts[0], error)
                     : g_bytes_ref(snapshot->parts[part]);
}

static bool stage(const cfs_source *source, const struct cfs_io *io, const cfs_snapshot *next,
                  size_t part, uint64_t *hash, GError **error)
{
    const char *path = source->paths[part];
    if (access(path, W_OK) != 0) {
        return cfs_fail_system(error, errno, "write", path);
    }
    g_autoptr(GBytes) file = cfs_source_wrap(source, next, part, error);
    g_autofree char *staged = cfs_file_staging_path(path);
    if (!file) {
        return false;
    }
    *hash = file_hash(file, next, part);
    return cfs_file_write(io, staged, cfs_span_of(file), path, error);
}

static bool publish(cfs_source *source, const struct cfs_io *io, size_t part, GError **error)
{
    const char *path = source->paths[part];
    g_autofree char *staged = cfs_file_staging_path(path);
    struct cfs_stamp stamp = cfs_file_stamp(staged);
    if (!stamps_hold(source, source->stamps)) {
        return cfs_fail(error, CFS_ERROR_STALE,
                        "%s: another program wrote it during this save; save again", path);
    }
    if (io->rename(staged, path) != 0) {
        return cfs_fail_system(error, errno, "replace", path);
    }
    /* Renaming moves only this time. Any other difference is another writer's, and must show. */
    stamp.changed = cfs_file_stamp(path).changed;
    source->stamps[part] = stamp;
    return cfs_file_sync_folder_of(io, path, error);
}

bool cfs_source_replace(cfs_source *source, const struct cfs_io *io, cfs_snapshot *next,
                        bool backwards, GError **error)
{
    const uint64_t *old = source->snapshot->hashes;
    uint64_t hashes[CFS_PART_COUNT];
    memcpy(hashes, source->file_hashes, sizeof hashes);
    bool replaced = true;
    for (size_t part = 0; replaced && part < CFS_PART_COUNT; part++) {
        replaced =
            old[part] == next->hashes[part] || stage(source, io, next, part, &hashes[part], error);
    }
    for (size_t turn = 0; replaced && turn < CFS_PART_COUNT; turn++) {
        size_t part = cfs_part_in_turn(backwards ? CFS_PART_COUNT - 1 - turn : turn);
        replaced = old[part] == next->hashes[part] || publish(source, io, part, error);
    }
    if (!replaced) {
        cfs_source_unstage(source, io);
        memset(source->stamps, 0, sizeof source->stamps);
        return false;
    }
    memcpy(source->file_hashes, hashes, sizeof hashes);
    set_snapshot(source, next);
    return true;
}

void cfs_source_unstage(const cfs_source *source, const struct cfs_io *io)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        if (source->paths[part]) {
            g_autofree char *staged = cfs_file_staging_path(source->paths[part]);
            io->unlink(staged);
        }
    }
}

bool cfs_changes_write_files(const struct cfs_io *io, const cfs_changes *files, GError **error)
{
    bool is_written = true;
    for (guint i = 0; is_written && i < files->len; i++) {
        const struct cfs_change *file = cfs_changes_at(files, i);
        is_written = cfs_file_replace(io, file->path, cfs_span_of(file->content), error);
    }
    return is_written;
}
