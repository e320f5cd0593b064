/* Reading files, and replacing them all or nothing. */
#pragma once

#include <sys/types.h>

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* Every call that changes the disk, with the system call's contract. Tests fail each in turn. */
struct cfs_io {
    int (*create)(const char *path, mode_t mode); /* for writing; it must not exist */
    ssize_t (*write)(int descriptor, struct cfs_span bytes);
    int (*sync)(int descriptor);
    int (*close)(int descriptor);
    int (*rename)(const char *from, const char *to);
    int (*unlink)(const char *path);
    int (*make_folder)(const char *path, mode_t mode);
};

extern const struct cfs_io cfs_system_io;

/* What stat can tell of a file's content: if the stamp differs, it may have changed. */
struct cfs_stamp {
    uint64_t device, inode, size;
    int64_t modified, changed; /* nanoseconds */
};

/* All zero for a file that is not there. */
struct cfs_stamp cfs_file_stamp(const char *path);
bool cfs_stamp_equal(struct cfs_stamp a, struct cfs_stamp b);

/* A regular file of at most `limit` bytes. `stamp`, unless NULL, is from before the read. */
GBytes *cfs_file_read(const char *path, size_t limit, struct cfs_stamp *stamp, GError **error);

/* Reads to the end of a file or pipe; NULL is standard input. */
GBytes *cfs_file_read_stream(const char *path, size_t limit, GError **error);

/* Whether it is a regular file whose content has this cfs_span_hash. Needs little memory. */
bool cfs_file_has_hash(const char *path, uint64_t hash);

/* Writes and syncs `path`, with the mode and owner of `model` if that exists. A failure leaves no
 * file. The name is not durable until its folder is synced. */
bool cfs_file_write(const struct cfs_io *io, const char *path, struct cfs_span content,
                    const char *model, GError **error);
bool cfs_file_sync_folder_of(const struct cfs_io *io, const char *path, GError **error);

/* The name beside `path` under which its next content is written. */
char *cfs_file_staging_path(const char *path);

/* Stages, renames and syncs the folder. Follows a symlink; keeps the mode and owner. */
bool cfs_file_replace(const struct cfs_io *io, const char *path, struct cfs_span content,
                      GError **error);
