/* The folder FILE.cartfs beside an image. docs/history.md gives its layout. */
#pragma once

#include "cartfs/image/file.h"

#define CFS_SIDECAR_SUFFIX ".cartfs"

enum {
    CFS_LOCK_SECONDS = 20
};

struct cfs_sidecar {
    const struct cfs_io *io;
    char *path;
    int lock; /* a descriptor while the lock is held, else -1 */
};

/* Makes the folder if need be, takes the lock and checks the format. With `wait` it gives another
 * process CFS_LOCK_SECONDS to finish. */
bool cfs_sidecar_lock(struct cfs_sidecar *sidecar, bool wait, GError **error);
void cfs_sidecar_unlock(struct cfs_sidecar *sidecar);

/* Takes the lock if its file exists, and does nothing else. False only if another process holds
 * it: any other trouble is for cfs_sidecar_lock to report. */
bool cfs_sidecar_reserve(struct cfs_sidecar *sidecar);

/* Fails for a sidecar that is damaged or newer than this program. One that is absent passes. */
bool cfs_sidecar_check_format(const struct cfs_sidecar *sidecar, GError **error);

/* Marks an older sidecar as of the present format. Call it before writing a record. */
bool cfs_sidecar_upgrade(const struct cfs_sidecar *sidecar, GError **error);

/* Makes a folder inside the sidecar, durably, unless it exists. */
bool cfs_sidecar_make_folder(const struct cfs_sidecar *sidecar, const char *name, GError **error);

char *cfs_sidecar_original(const struct cfs_sidecar *sidecar, const char *file);

/* If `file` is an original in some sidecar, the path of that sidecar's image; else NULL. */
char *cfs_sidecar_image_of(const char *file);

/* Writes the content of `file` there. */
bool cfs_sidecar_keep_original(const struct cfs_sidecar *sidecar, const char *file,
                               struct cfs_span content, GError **error);

enum cfs_keeping {
    CFS_KEEP_REFUSED,
    CFS_KEEP_SCRATCH,
    CFS_KEEP_REPLACED,
};

/* See cfs_project_keep. It needs no lock. */
char *cfs_sidecar_keep(const struct cfs_sidecar *sidecar, enum cfs_keeping keeping,
                       const char *path, struct cfs_span content, const char *reason,
                       GError **error);

/* A value in a file that ends with its hash. Writing sinks a floating `value`; reading fails with
 * CFS_ERROR_DAMAGED if the hash is wrong. */
GBytes *cfs_sidecar_wrap(GVariant *value);
GVariant *cfs_sidecar_read(const struct cfs_sidecar *sidecar, const char *path, const char *type,
                           GError **error);
bool cfs_sidecar_fail_damaged(const struct cfs_sidecar *sidecar, const char *path, GError **error);
