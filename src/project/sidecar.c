#include "cartfs/project/sidecar.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cartfs/base/text.h"
#include "cartfs/image/container.h"

#define FORMAT_PREFIX "cartfs sidecar "
#define FORMAT 2
#define FORMAT_TEXT FORMAT_PREFIX G_STRINGIFY(FORMAT) "\n"

enum {
    LOCK_POLL_MICROSECONDS = 500,
    HASH_SIZE = 8,
    KEPT_NAME_LIMIT = 160,
};

/* Gives something new the image's owner and permissions, as far as we may. So a save under sudo or
 * by one of a group locks nobody out, and a private image stays private. */
static void share_like_image(const struct cfs_sidecar *sidecar, const char *path)
{
    g_autofree char *image =
        g_strndup(sidecar->path, strlen(sidecar->path) - strlen(CFS_SIDECAR_SUFFIX));
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    struct stat model;
    if (descriptor < 0) {
        return;
    }
    if (stat(image, &model) == 0) {
        bool has_group = fchown(descriptor, model.st_uid, model.st_gid) == 0 ||
                         fchown(descriptor, (uid_t)-1, model.st_gid) == 0;
        mode_t mode = (model.st_mode & (has_group ? 0666U : 0646U)) | 0600U;
        /* Whoever may read a folder may enter it. */
        mode |= g_file_test(path, G_FILE_TEST_IS_DIR) ? (mode & 0444U) >> 2 : 0;
        fchmod(descriptor, mode);
    }
    close(descriptor);
}

static bool write_file(const struct cfs_sidecar *sidecar, const char *path, struct cfs_span content,
                       GError **error)
{
    bool written = cfs_file_replace(sidecar->io, path, content, error);
    share_like_image(sidecar, path);
    return written;
}

static bool make_folder(const struct cfs_sidecar *sidecar, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return true;
    }
    if (sidecar->io->make_folder(path, 0777) != 0 && errno != EEXIST) {
        return cfs_fail_system(error, errno, "create", path);
    }
    share_like_image(sidecar, path);
    return cfs_file_sync_folder_of(sidecar->io, path, error);
}

bool cfs_sidecar_make_folder(const struct cfs_sidecar *sidecar, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(sidecar->path, name, NULL);
    return make_folder(sidecar, path, error);
}

bool cfs_sidecar_fail_damaged(const struct cfs_sidecar *sidecar, const char *path, GError **error)
{
    return cfs_fail(error, CFS_ERROR_DAMAGED,
                    "%s: damaged; restore it, or rename %s to start a new history (the image is "
                    "complete without it)",
                    path, sidecar->path);
}

bool cfs_sidecar_check_format(const struct cfs_sidecar *sidecar, GError **error)
{
    g_autofree char *path = g_build_filename(sidecar->path, "format", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autoptr(GBytes) bytes = cfs_file_read(path, 4096, NULL, error);
    if (!bytes) {
        return false;
    }
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    guint64 format = 0;
    if (!g_str_has_prefix(text, FORMAT_PREFIX) ||
        !g_ascii_string_to_unsigned(g_strchomp(text) + strlen(FORMAT_PREFIX), 10, 1, G_MAXUINT32,
                                    &format, NULL)) {
        return cfs_sidecar_fail_damaged(sidecar, path, error);
    }
    return format <= FORMAT ||
           cfs_fail(
               error, CFS_ERROR_UNSUPPORTED,
               "%s: has format %u, from a newer cartfs than this one, which writes %d; upgrade "
               "cartfs",
               sidecar->path, (unsigned)format, FORMAT);
}

bool cfs_sidecar_upgrade(const struct cfs_sidecar *sidecar, GError **error)
{
    g_autofree char *path = g_build_filename(sidecar->path, "format", NULL);
    return cfs_file_has_hash(path, cfs_span_hash(CFS_SPAN_TEXT(FORMAT_TEXT))) ||
           write_file(sidecar, path, CFS_SPAN_TEXT(FORMAT_TEXT), error);
}

static bool state_format(const struct cfs_sidecar *sidecar, GError **error)
{
    g_autofree char *path = g_build_filename(sidecar->path, "format", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? cfs_sidecar_check_format(sidecar, error)
                                                 : cfs_sidecar_upgrade(sidecar, error);
}

static bool take_lock(int descriptor, const char *path, bool wait, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + (wait ? CFS_LOCK_SECONDS * G_TIME_SPAN_SECOND : 0);
    while (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) {
            return cfs_fail_system(error, errno, "lock", path);
        }
        if (g_get_monotonic_time() >= deadline) {
            return cfs_fail(error, CFS_ERROR_FAILED,
                            "%s: another cartfs process is still saving; try again when it is done",
                            path);
        }
        g_usleep(LOCK_POLL_MICROSECONDS);
    }
    return true;
}

static bool open_lock(struct cfs_sidecar *sidecar, const char *path, GError **error)
{
    if (!make_folder(sidecar, sidecar->path, error)) {
        return false;
    }
    bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    sidecar->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (sidecar->lock < 0) {
        return cfs_fail_system(error, errno, "create", path);
    }
    if (is_new) {
        share_like_image(sidecar, path);
    }
    return true;
}

bool cfs_sidecar_lock(struct cfs_sidecar *sidecar, bool wait, GError **error)
{
    g_autofree char *path = g_build_filename(sidecar->path, "lock", NULL);
    if (sidecar->lock < 0 && !open_lock(sidecar, path, error)) {
        return false;
    }
    if (!take_lock(sidecar->lock, path, wait, error) || !state_format(sidecar, error)) {
        cfs_sidecar_unlock(sidecar);
        return false;
    }
    return true;
}

void cfs_sidecar_unlock(struct cfs_sidecar *sidecar)
{
    if (sidecar->lock >= 0) {
        close(sidecar->lock);
        sidecar->lock = -1;
    }
}

bool cfs_sidecar_reserve(struct cfs_sidecar *sidecar)
{
    if (sidecar->lock < 0) {
        g_autofree char *path = g_build_filename(sidecar->path, "lock", NULL);
        sidecar->lock = open(path, O_RDWR | O_CLOEXEC);
    }
    if (sidecar->lock >= 0 && flock(sidecar->lock, LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK) {
        cfs_sidecar_unlock(sidecar);
        return false;
    }
    return true;
}

char *cfs_sidecar_original(const struct cfs_sidecar *sidecar, const char *file)
{
    return g_build_filename(sidecar->path, "original", strrchr(file, '/'), NULL);
}

char *cfs_sidecar_image_of(const char *file)
{
    g_autofree char *resolved = realpath(file, NULL);
    char *suffix = resolved ? g_strrstr(resolved, CFS_SIDECAR_SUFFIX "/") : NULL;
    if (!suffix || !strstr(suffix, "/original/")) {
        return NULL;
    }
    *suffix = '\0';
    return g_steal_pointer(&resolved);
}

bool cfs_sidecar_keep_original(const struct cfs_sidecar *sidecar, const char *file,
                               struct cfs_span content, GError **error)
{
    g_autofree char *copy = cfs_sidecar_original(sidecar, file);
    return cfs_sidecar_make_folder(sidecar, "original", error) &&
           write_file(sidecar, copy, content, error);
}

/* A name that is safe whatever the path holds, and that differs when the content does. */
static char *kept_name(const char *path, struct cfs_span content)
{
    size_t length = strlen(path);
    g_autofree char *safe = g_strdup(path + length - MIN(length, KEPT_NAME_LIMIT));
    g_strcanon(safe, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-", '_');
    return g_strdup_printf("%016" PRIx64 "-%s", cfs_span_hash(content), safe);
}

static char *keep_in(const struct cfs_sidecar *sidecar, const char *folder, const char *path,
                     struct cfs_span content, const char *reason, GError **error)
{
    g_autofree char *name = kept_name(path, content);
    g_autofree char *copy = g_build_filename(folder, name, NULL);
    if (!cfs_file_has_hash(copy, cfs_span_hash(content)) &&
        (!make_folder(sidecar, folder, error) || !write_file(sidecar, copy, content, error))) {
        return NULL;
    }
    g_autofree char *note_path = g_strconcat(copy, ".reason", NULL);
    g_autofree char *safe_path = cfs_text_one_line(path);
    g_autofree char *safe_reason = cfs_text_one_line(reason ? reason : "");
    g_autofree char *note = g_strconcat(safe_path, "\n", safe_reason, "\n", NULL);
    /* The bytes are safe by now, and that is worth saying even if the note does not fit. */
    write_file(sidecar, note_path, (struct cfs_span){(uint8_t *)note, strlen(note)}, NULL);
    return g_steal_pointer(&copy);
}

char *cfs_sidecar_keep(const struct cfs_sidecar *sidecar, enum cfs_keeping keeping,
                       const char *path, struct cfs_span content, const char *reason,
                       GError **error)
{
    static const char *const folders[] = {
        [CFS_KEEP_REFUSED] = "refused",
        [CFS_KEEP_SCRATCH] = "scratch",
        [CFS_KEEP_REPLACED] = "replaced",
    };
    const char *kind = folders[keeping];
    if (make_folder(sidecar, sidecar->path, NULL) && state_format(sidecar, NULL)) {
        g_autofree char *folder = g_build_filename(sidecar->path, kind, NULL);
        char *copy = keep_in(sidecar, folder, path, content, reason, NULL);
        if (copy) {
            return copy;
        }
    }
    g_autofree char *elsewhere = g_build_filename(g_get_user_state_dir(), "cartfs", kind, NULL);
    g_mkdir_with_parents(elsewhere, 0700);
    return keep_in(sidecar, elsewhere, path, content, reason, error);
}

/* Takes `value`. Swapping is its own inverse, so this serves both ways. */
static GVariant *little_endian(GVariant *value)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(value);
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref(owned) : g_variant_byteswap(owned);
}

GBytes *cfs_sidecar_wrap(GVariant *value)
{
    g_autoptr(GVariant) stored = little_endian(value);
    struct cfs_span body = {g_variant_get_data(stored), g_variant_get_size(stored)};
    uint64_t hash = GUINT64_TO_LE(cfs_span_hash(body));
    GByteArray *file = g_byte_array_sized_new((guint)body.size + HASH_SIZE);
    cfs_append(file, body);
    g_byte_array_append(file, (const uint8_t *)&hash, HASH_SIZE);
    return g_byte_array_free_to_bytes(file);
}

GVariant *cfs_sidecar_read(const struct cfs_sidecar *sidecar, const char *path, const char *type,
                           GError **error)
{
    g_autoptr(GBytes) file = cfs_file_read(path, 4 * (size_t)CFS_IMAGE_LIMIT, NULL, error);
    if (!file) {
        return NULL;
    }
    struct cfs_span bytes = cfs_span_of(file);
    size_t size = bytes.size - MIN(bytes.size, HASH_SIZE);
    uint64_t hash = GUINT64_TO_LE(cfs_span_hash(cfs_span_slice(bytes, 0, size)));
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(file, 0, size);
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), body, FALSE));
    if (!cfs_span_matches(bytes, size, (struct cfs_span){(const uint8_t *)&hash, HASH_SIZE}) ||
        !g_variant_is_normal_form(value)) {
        cfs_sidecar_fail_damaged(sidecar, path, error);
        return NULL;
    }
    return little_endian(value);
}
