/* Mount points as other processes see them: what is on one, and taking it off. */
#pragma once

#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/types.h>

#include "cartfs/base/error.h"

#define CFS_SUBTYPE "cartfs"

enum cfs_mount_state {
    CFS_MOUNT_NONE, /* no cartfs is mounted there */
    CFS_MOUNT_LIVE,
    CFS_MOUNT_DEAD, /* its process is gone */
};

/* The folder's absolute path without symlinks, also if its mount is dead. */
char *cfs_mount_point_resolve(const char *folder, GError **error);

/* The calls below take a resolved path. */
enum cfs_mount_state cfs_mount_point_state(const char *folder);

/* The device of what is on top there, or 0. The mount itself is not asked, so it may call this. */
dev_t cfs_mount_point_device(const char *folder);

/* The image of the cartfs mount there; NULL if there is none. */
char *cfs_mount_point_source(const char *folder);

/* Whether a cartfs mount is there, and the kernel lets it be written. A mount may call this too. */
bool cfs_mount_point_is_writable(const char *folder);

/* Makes a mount read-only or writable, and leaves its other options. Only root may. */
bool cfs_mount_point_remount(const char *folder, bool read_only, GError **error);

/* Fails unless this user could mount there now. Takes a dead mount off. */
bool cfs_mount_point_prepare(const char *folder, GError **error);

/* What a mount leaves behind, a line each. */
typedef struct cfs_unmount_report {
    GPtrArray *refusals;
    GPtrArray *scratch;
    bool was_dead;
    bool lingers; /* all is on disk, but the same mount is still served somewhere else */
} cfs_unmount_report;

void cfs_unmount_report_clear(cfs_unmount_report *unmount_report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_unmount_report, cfs_unmount_report_clear)

/* Returns once all is on disk and the mount's process has ended. `unmount_report` starts zeroed. */
bool cfs_mount_point_unmount(const char *folder, cfs_unmount_report *unmount_report,
                             GError **error);

/* The ioctl on a mount's root that fetches its unmount report. Asking for line 0 has the scratch
 * files kept. That fails with EBUSY while anything else is open, and with ENOSPC while the mount
 * holds the only copy of something. */
struct cfs_unmount_report_line {
    uint32_t index;
    uint32_t count, refusals; /* the refusals come first */
    int32_t process;
    char text[8192];
};

#define CFS_IOCTL_UNMOUNT_REPORT _IOWR('c', 0xf5, struct cfs_unmount_report_line)

/* Has a mount ask the kernel whether it is read-only. */
#define CFS_IOCTL_REMOUNTED _IO('c', 0xf6)
