#include "cartfs/image/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    CHUNK = 1 << 17,
    WRITE_CHUNK = 1 << 20,
};

static int system_create(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/* Sets the disk to work on each chunk while the next is copied, which shortens the sync. */
static ssize_t system_write(int descriptor, struct cfs_span bytes)
{
    ssize_t count = write(descriptor, bytes.data, MIN(bytes.size, WRITE_CHUNK));
    if (count == WRITE_CHUNK) {
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    }
    return count;
}

const struct cfs_io cfs_system_io = {
    .create = system_create,
    .write = system_write,
    .sync = fsync,
    .close = close,
    .rename = rename,
    .unlink = unlink,
    .make_folder = mkdir,
};

static struct cfs_stamp stamp_of(const struct stat *status)
{
    const int64_t second = 1000000000;
    return (struct cfs_stamp){
        .device = status->st_dev,
        .inode = status->st_ino,
        .size = (uint64_t)status->st_size,
        .modified =
            ((int64_t)status->st_mtim.tv_sec % UINT32_MAX) * second + status->st_mtim.tv_nsec,
        .changed =
            ((int64_t)status->st_ctim.tv_sec % UINT32_MAX) * second + status->st_ctim.tv_nsec,
    };
}

struct cfs_stamp cfs_file_stamp(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : (struct cfs_stamp){0};
}

bool cfs_stamp_equal(struct cfs_stamp a, struct cfs_stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static void set_too_big(GError **error, const char *path, size_t limit)
{
    cfs_error_set(error, CFS_ERROR_TOO_BIG,
                  "%s: larger than the %zu bytes that cartfs takes here; check the name", path,
                  limit);
}

/* `expected` only saves reallocation: the file may be changing. */
static GBytes *read_to_end(int descriptor, const char *path, size_t expected, size_t limit,
                           GError **error)
{
    size_t capacity = expected + 1;
    size_t size = 0;
    g_autofree uint8_t *data = g_malloc(capacity);
    for (;;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, data + size, capacity - size));
        if (count < 0) {
            cfs_error_set_system(error, errno, "read", path);
            return NULL;
        }
        if (count == 0) {
            return g_bytes_new_take(g_steal_pointer(&data), size);
        }
        size += (size_t)count;
        if (size > limit) {
            set_too_big(error, path, limit);
            return NULL;
        }
        if (size == capacity) {
            capacity = MIN(capacity * 2, limit + 1);
            data = g_realloc(data, capacity);
        }
    }
}

GBytes *cfs_file_read(const char *path, size_t limit, struct cfs_stamp *stamp, GError **error)
{
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        cfs_error_set_system(error, errno, "open", path);
        return NULL;
    }
    GBytes *content = NULL;
    struct stat status = {0};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        cfs_error_set(error, CFS_ERROR_INVALID, "%s: not a regular file; name a file", path);
    } else if ((uint64_t)status.st_size > limit) {
        set_too_big(error, path, limit);
    } else {
        content = read_to_end(descriptor, path, (size_t)status.st_size, limit, error);
    }
    if (stamp) {
        *stamp = stamp_of(&status);
    }
    close(descriptor);
    return content;
}

GBytes *cfs_file_read_stream(const char *path, size_t limit, GError **error)
{
    if (!path) {
        return read_to_end(STDIN_FILENO, "standard input", CHUNK, limit, error);
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        cfs_error_set_system(error, errno, "open", path);
        return NULL;
    }
    GBytes *content = read_to_end(descriptor, path, CHUNK, limit, error);
    close(descriptor);
    return content;
}

bool cfs_file_has_hash(const char *path, uint64_t hash)
{
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                         ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                         : -1;
    if (descriptor < 0) {
        return false;
    }
    g_autofree uint8_t *chunk = g_malloc(CHUNK);
    XXH3_state_t *state = XXH3_createState();
    XXH3_64bits_reset(state);
    ssize_t count = 0;
    while ((count = TEMP_FAILURE_RETRY(read(descriptor, chunk, CHUNK))) > 0) {
        XXH3_64bits_update(state, chunk, (size_t)count);
    }
    bool same = count == 0 && XXH3_64bits_digest(state) == hash;
    XXH3_freeState(state);
    close(descriptor);
    return same;
}

/* Best effort: only root may give a file away, and FAT has neither owners nor modes. */
static void copy_owner_and_mode(int descriptor, const struct stat *model)
{
    bool owned = fchown(descriptor, model->st_uid, model->st_gid) == 0 ||
                 fchown(descriptor, (uid_t)-1, model->st_gid) == 0;
    fchmod(descriptor, model->st_mode & (owned ? 07777U : 0777U));
}

static bool write_all(const struct cfs_io *io, int descriptor, struct cfs_span content)
{
    while (content.size > 0) {
        ssize_t count = TEMP_FAILURE_RETRY(io->write(descriptor, content));
        if (count < 0) {
            return false;
        }
        content = cfs_span_from(content, (size_t)count);
    }
    return true;
}

bool cfs_file_write(const struct cfs_io *io, const char *path, struct cfs_span content,
                    const char *model, GError **error)
{
    struct stat status;
    bool has_model = model && stat(model, &status) == 0;
    mode_t mode = has_model ? 0600 : 0666;
    int descriptor = io->create(path, mode);
    if (descriptor < 0 && errno == EEXIST && io->unlink(path) == 0) {
        descriptor = io->create(path, mode);
    }
    if (descriptor < 0) {
        return cfs_fail_system(error, errno, "create", path);
    }
    if (has_model) {
        copy_owner_and_mode(descriptor, &status);
    }
    int failure = write_all(io, descriptor, content) && io->sync(descriptor) == 0 ? 0 : errno;
    if (io->close(descriptor) != 0 && failure == 0) {
        failure = errno;
    }
    if (failure != 0) {
        io->unlink(path);
        return cfs_fail_system(error, failure, "write", path);
    }
    return true;
}

bool cfs_file_sync_folder_of(const struct cfs_io *io, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return cfs_fail_system(error, errno, "open", folder);
    }
    /* EINVAL: this file system has no such operation, so there is nothing to wait for. */
    int failure = io->sync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
    close(descriptor);
    return failure == 0 || cfs_fail_system(error, failure, "sync", folder);
}

char *cfs_file_staging_path(const char *path)
{
    const char *name = basename(path);
    return g_strdup_printf("%.*s.%s.cartfs-new", (int)(name - path), path, name);
}

bool cfs_file_replace(const struct cfs_io *io, const char *path, struct cfs_span content,
                      GError **error)
{
    g_autofree char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    if (resolved && !g_file_test(resolved, G_FILE_TEST_IS_REGULAR)) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s: not a regular file; name a file", path);
    }
    g_autofree char *staged = cfs_file_staging_path(target);
    if (!cfs_file_write(io, staged, content, target, error)) {
        return false;
    }
    if (io->rename(staged, target) != 0) {
        int failure = errno;
        io->unlink(staged);
        return cfs_fail_system(error, failure, "replace", path);
    }
    return cfs_file_sync_folder_of(io, target, error);
}
