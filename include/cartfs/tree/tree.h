/* A project as a file system: names, open files, and the rules of docs/saving.md. It knows nothing
 * of FUSE. A call that returns int gives 0 or the errno for its system call; reasons go to the log.
 * ESTALE for an inode means that its name must be looked up again. */
#pragma once

#include <sys/stat.h>

#include "cartfs/project/project.h"

#define CFS_ERRORS_NAME "ERRORS.txt"
#define CFS_WARNINGS_NAME "WARNINGS.txt"

/* As the offset of a write: wherever the file ends. */
#define CFS_APPEND UINT64_MAX

/* As the process of a write: a page of a mapping. 0 is any process outside our PID namespace. */
#define CFS_MAPPING ((pid_t)-1)

/* As the process of a lookup: none in particular. */
#define CFS_ANYONE ((pid_t)-2)

enum {
    CFS_ROOT_INODE = 1,
    CFS_QUIET_TIME = 200 * 1000, /* microseconds without a write, after which a draft is saved */
    CFS_ROLLBACK_TIME = 1000 * 1000,   /* microseconds in which a refused program may tidy up */
    CFS_RETURN_TIME = 1000 * 1000,     /* microseconds until a removed name comes back */
    CFS_KEEPING_TIME = 1000 * 1000,    /* microseconds between tries to keep a refused edit */
    CFS_COPY_PAUSE = 30 * 1000 * 1000, /* microseconds without a save that end a process's copy */
    CFS_ARRIVAL_TIME = 20 * 1000, /* microseconds between looks at whether a folder's maker runs */
    CFS_SCRATCH_FILE_LIMIT = 65536,
    CFS_SCRATCH_BYTE_LIMIT = 256 << 20,
};

typedef struct cfs_tree cfs_tree;
typedef struct cfs_handle cfs_handle;

enum cfs_log_level {
    CFS_LOG_NOTE,
    CFS_LOG_WARNING,
    CFS_LOG_ERROR,
};

/* `line` is valid UTF-8 with no control characters. */
typedef void cfs_log_function(enum cfs_log_level level, const char *line);

struct cfs_tree_options {
    bool read_only;
    bool lists_views;
    bool allows_delete;                   /* removing a level's file or folder removes the level */
    bool has_owner, has_group, has_umask; /* else this process's ids, and a mask of 022 */
    uid_t owner;
    gid_t group;
    mode_t umask;
    cfs_log_function *log;
};

/* What the tree needs from whoever serves it. */
struct cfs_tree_host {
    int64_t (*now)(struct cfs_tree_host *host); /* monotonic, in microseconds */
    /* A status that was given out for this inode may no longer hold. */
    void (*invalidate)(struct cfs_tree_host *host, uint64_t inode);
    /* The parent of a process if it runs the same program, or else that process; 0 if it exited. */
    pid_t (*forked_from)(struct cfs_tree_host *host, pid_t process);
    /* Optional: the image on disk has changed, in the assets at these paths. */
    void (*changed)(struct cfs_tree_host *host, const GPtrArray *paths);
};

struct cfs_status {
    struct stat stat;
    bool stat_lasts; /* `stat` may be cached until it is invalidated */
    bool name_lasts; /* the name may be cached until its inode answers ESTALE */
};

/* A name in a folder. */
struct cfs_name {
    uint64_t folder;
    const char *text;
    pid_t process; /* that asks; needed by mkdir, and while cfs_tree_has_arrivals is true */
};

struct cfs_opened {
    cfs_handle *handle;
    bool keep_cache; /* what was read through earlier handles still holds */
};

struct cfs_child {
    char *name;
    uint64_t inode;
    mode_t format;  /* S_IFREG, S_IFDIR or S_IFLNK */
    bool name_only; /* do not look it up unasked: it is "." or "..", or takes rendering */
};

/* Borrows the project and the host. */
cfs_tree *cfs_tree_new(cfs_project *project, struct cfs_tree_options options,
                       struct cfs_tree_host *host);
void cfs_tree_free(cfs_tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_tree, cfs_tree_free)

void cfs_tree_set_read_only(cfs_tree *tree, bool read_only);

/* Takes in what other programs did to the image. Calls that could answer stale do it themselves. */
void cfs_tree_refresh(cfs_tree *tree);

/* Does what is due. Returns the host's time at which to call again, or INT64_MAX. */
int64_t cfs_tree_run_timers(cfs_tree *tree);

/* Whether the process that made a level's folder may still be filling it. An answer may then depend
 * on which process looks up a name or opens a folder. */
bool cfs_tree_has_arrivals(const cfs_tree *tree);

/* Saves or keeps aside every draft, and releases every handle. Unless the writers are known to have
 * closed their files, only a draft that can say it is complete is saved. */
void cfs_tree_release_all(cfs_tree *tree, bool writers_closed);
size_t cfs_tree_count_handles(const cfs_tree *tree);

/* Puts on disk what would be lost with the mount: refused content that is still only in memory, and
 * the scratch files that are not empty, each of which gets a line. False if any cannot be written.
 */
bool cfs_tree_keep_all(cfs_tree *tree, GPtrArray *scratch_lines);

/* The lines of ERRORS.txt that stand for content which is not in the image. */
GPtrArray *cfs_tree_list_refusals(const cfs_tree *tree);

/* Each success of these four counts one reference to the inode, which cfs_tree_forget drops. */
int cfs_tree_lookup(cfs_tree *tree, struct cfs_name name, struct cfs_status *status);
int cfs_tree_create(cfs_tree *tree, struct cfs_name name, int flags, mode_t mode, pid_t process,
                    struct cfs_status *status, struct cfs_opened *opened);
int cfs_tree_symlink(cfs_tree *tree, struct cfs_name name, const char *text,
                     struct cfs_status *status);
int cfs_tree_make_folder(cfs_tree *tree, struct cfs_name name, mode_t mode,
                         struct cfs_status *status);
void cfs_tree_forget(cfs_tree *tree, uint64_t inode, uint64_t count);

/* Whether making or removing this name could save, and so wait for the sidecar's lock. */
bool cfs_tree_is_slot(cfs_tree *tree, struct cfs_name name);

int cfs_tree_unlink(cfs_tree *tree, struct cfs_name name);
int cfs_tree_remove_folder(cfs_tree *tree, struct cfs_name name);
int cfs_tree_rename(cfs_tree *tree, struct cfs_name from, struct cfs_name to, bool may_replace);

/* Swaps two levels. */
int cfs_tree_exchange(cfs_tree *tree, struct cfs_name one, struct cfs_name other);

int cfs_tree_stat(cfs_tree *tree, uint64_t inode, struct cfs_status *status);
int cfs_tree_read_link(cfs_tree *tree, uint64_t inode, char **text);

/* Only a scratch file or folder remembers its mode. */
int cfs_tree_set_mode(cfs_tree *tree, uint64_t inode, mode_t mode);
int cfs_tree_set_time(cfs_tree *tree, uint64_t inode, struct timespec modified);
void cfs_tree_count_scratch(const cfs_tree *tree, size_t *files, size_t *bytes);

/* Opens a file or a folder. `flags` are open(2)'s. A `process` is never a thread's id. */
int cfs_tree_open(cfs_tree *tree, uint64_t inode, int flags, pid_t process,
                  struct cfs_opened *opened);
void cfs_tree_release(cfs_tree *tree, cfs_handle *handle);

bool cfs_handle_writes(const cfs_handle *handle);

/* Whether a flush, a sync or a release could now save, and so wait for the sidecar's lock. */
bool cfs_handle_has_edit(const cfs_handle *handle);

/* Of struct cfs_child: the folder as it was at this handle's first listing or last rewind. */
const GArray *cfs_tree_list(cfs_tree *tree, cfs_handle *folder, bool rewind);

/* `bytes` is borrowed until the next call. */
int cfs_tree_read(cfs_tree *tree, cfs_handle *handle, uint64_t offset, size_t size,
                  struct cfs_span *bytes);

int cfs_tree_write(cfs_tree *tree, cfs_handle *handle, pid_t process, uint64_t offset,
                   struct cfs_span bytes);
int cfs_tree_resize(cfs_tree *tree, cfs_handle *handle, pid_t process, uint64_t size);

/* truncate(2), which has no handle: an open, a resize and a close. */
int cfs_tree_truncate(cfs_tree *tree, uint64_t inode, uint64_t size);

int cfs_tree_flush(cfs_tree *tree, cfs_handle *handle, pid_t process);
int cfs_tree_sync(cfs_tree *tree, cfs_handle *handle);
