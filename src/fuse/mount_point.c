#include "cartfs/fuse/mount_point.h"

#include <errno.h>
#include <fcntl.h>
#include <mntent.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "cartfs/fuse/advice.h"

#define DEVICE "/dev/fuse"
#define HELPER "fusermount3"

enum {
    EXIT_TIMEOUT = 3000 /* milliseconds */
};

char *cfs_mount_point_resolve(const char *folder, GError **error)
{
    /* A slash at the end would make realpath ask the mount itself. */
    g_autofree char *bare = g_strdup(folder);
    for (size_t length = strlen(bare); length > 1 && bare[length - 1] == '/'; length--) {
        bare[length - 1] = '\0';
    }
    char *resolved = realpath(bare, NULL);
    if (!resolved && errno == ENOENT) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                      "%s: no such folder; check the name, or make it with mkdir", folder);
    } else if (!resolved) {
        cfs_error_set_system(error, errno, "open", folder);
    }
    return resolved;
}

/* The source of the cartfs mount there; NULL if there is none. */
static char *find_mount(const char *folder, bool *is_writable)
{
    char *source = NULL;
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    if (!mounts) {
        return NULL;
    }
    /* Of several mounts on one folder the last is on top. */
    for (const struct mntent *mount = getmntent(mounts); mount; mount = getmntent(mounts)) {
        if (strcmp(mount->mnt_dir, folder) == 0) {
            g_free(source);
            source = strcmp(mount->mnt_type, "fuse." CFS_SUBTYPE) == 0 ? g_strdup(mount->mnt_fsname)
                                                                       : NULL;
            *is_writable = source && hasmntopt(mount, MNTOPT_RW);
        }
    }
    endmntent(mounts);
    return source;
}

char *cfs_mount_point_source(const char *folder)
{
    bool is_writable = false;
    return find_mount(folder, &is_writable);
}

bool cfs_mount_point_is_writable(const char *folder)
{
    bool is_writable = false;
    g_free(find_mount(folder, &is_writable));
    return is_writable;
}

enum cfs_mount_state cfs_mount_point_state(const char *folder)
{
    g_autofree char *source = cfs_mount_point_source(folder);
    if (!source) {
        return CFS_MOUNT_NONE;
    }
    /* Unlike stat, this is never answered from the kernel's cache. */
    struct statvfs space;
    bool is_dead = statvfs(folder, &space) != 0 && (errno == ENOTCONN || errno == ECONNABORTED);
    return is_dead ? CFS_MOUNT_DEAD : CFS_MOUNT_LIVE;
}

dev_t cfs_mount_point_device(const char *folder)
{
    struct statx status;
    return statx(AT_FDCWD, folder, AT_STATX_DONT_SYNC, 0, &status) == 0
               ? makedev(status.stx_dev_major, status.stx_dev_minor)
               : 0;
}

static bool fail_busy(const char *folder, GError **error)
{
    return cfs_fail(error, CFS_ERROR_FAILED,
                    "%s: is busy; close its files and leave its folders (`fuser -vm` shows who "
                    "has them), then unmount again",
                    folder);
}

static bool check_helper(GError **error)
{
    g_autofree char *helper = g_find_program_in_path(HELPER);
    return helper ||
           cfs_fail(error, CFS_ERROR_NOT_FOUND, HELPER ": not found; install the package fuse3");
}

static bool take_off(const char *folder, bool even_if_busy, GError **error)
{
    if (umount2(folder, UMOUNT_NOFOLLOW | (even_if_busy ? MNT_DETACH : 0)) == 0) {
        return true;
    }
    if (errno != EPERM) {
        return errno == EBUSY ? fail_busy(folder, error)
                              : cfs_fail_system(error, errno, "unmount", folder);
    }
    const char *words[] = {HELPER, even_if_busy ? "-uz" : "-u", "--", folder, NULL};
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!check_helper(error) || !g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL,
                                              NULL, NULL, &complaint, &status, error)) {
        return false;
    }
    if (strstr(complaint, "resource busy")) {
        return fail_busy(folder, error);
    }
    return status == 0 || cfs_fail(error, CFS_ERROR_FAILED, "%s; unmount as the user who mounted",
                                   g_strchomp(complaint));
}

static bool check_device(const char *folder, GError **error)
{
    int device = open(DEVICE, O_RDWR | O_CLOEXEC);
    if (device >= 0) {
        close(device);
        return true;
    }
    int number = errno;
    struct cfs_surroundings around = cfs_surroundings_of(folder, "");
    g_autofree char *advice = cfs_advice_for_device(&around, number);
    return cfs_fail(error, CFS_ERROR_FAILED,
                    DEVICE
                    ": %s; %s, or work without a mount through `cartfs cat` and `cartfs put`",
                    g_strerror(number), advice);
}

static bool fail_not_mounted(const char *folder, GError **error)
{
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "%s: is not a cartfs mount; `findmnt -t fuse.cartfs` lists those that are",
                    folder);
}

static bool fail_remount(const char *folder, int number, GError **error)
{
    if (number == EBUSY) {
        return cfs_fail(error, CFS_ERROR_FAILED,
                        "%s: has files open for writing; close them, then remount again", folder);
    }
    return number == EPERM
               ? cfs_fail(error, CFS_ERROR_READ_ONLY,
                          "%s: only root may remount; unmount it, and mount it again", folder)
               : cfs_fail_system(error, number, "remount", folder);
}

bool cfs_mount_point_remount(const char *folder, bool read_only, GError **error)
{
    struct statvfs present;
    if (cfs_mount_point_state(folder) != CFS_MOUNT_LIVE || statvfs(folder, &present) != 0) {
        return fail_not_mounted(folder, error);
    }
    /* These have the same values for statvfs as for mount, which would otherwise clear them. */
    unsigned long kept = present.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC);
    if (mount(NULL, folder, NULL, MS_REMOUNT | kept | (read_only ? MS_RDONLY : 0), NULL) != 0) {
        return fail_remount(folder, errno, error);
    }
    int root = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int failure = root >= 0 && ioctl(root, CFS_IOCTL_REMOUNTED) == 0 ? 0 : errno;
    if (root >= 0) {
        close(root);
    }
    /* The kernel alone keeps a mount from being written, even one that we may not enter. */
    return read_only || !failure || cfs_fail_system(error, failure, "remount", folder);
}

bool cfs_mount_point_prepare(const char *folder, GError **error)
{
    enum cfs_mount_state state = cfs_mount_point_state(folder);
    if (state == CFS_MOUNT_LIVE) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s: is already a cartfs mount; unmount it, or choose another folder",
                        folder);
    }
    if (state == CFS_MOUNT_DEAD && !take_off(folder, true, error)) {
        return false;
    }
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s: is not a folder; the image comes first, then an empty folder", folder);
    }
    if (!check_device(folder, error)) {
        return false;
    }
    if (geteuid() == 0) {
        return true;
    }
    return access(folder, W_OK) == 0 ? check_helper(error)
                                     : cfs_fail(error, CFS_ERROR_READ_ONLY,
                                                "%s: you may not write here; mount on a folder of "
                                                "your own",
                                                folder);
}

void cfs_unmount_report_clear(cfs_unmount_report *unmount_report)
{
    g_clear_pointer(&unmount_report->refusals, g_ptr_array_unref);
    g_clear_pointer(&unmount_report->scratch, g_ptr_array_unref);
}

/* Gives 0 or an errno. */
static int fetch_unmount_report(const char *folder, cfs_unmount_report *unmount_report,
                                pid_t *process)
{
    int root = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0) {
        return errno;
    }
    int failure = 0;
    struct cfs_unmount_report_line line = {0};
    do {
        if (ioctl(root, CFS_IOCTL_UNMOUNT_REPORT, &line) != 0) {
            failure = errno;
        } else if (line.index < line.count) {
            g_ptr_array_add(line.index < line.refusals ? unmount_report->refusals
                                                       : unmount_report->scratch,
                            g_strndup(line.text, sizeof line.text));
        }
    } while (!failure && ++line.index < line.count);
    close(root);
    *process = line.process;
    return failure;
}

static bool fail_unmount_report(const char *folder, int failure, GError **error)
{
    switch (failure) {
    case EACCES:
        return cfs_fail(error, CFS_ERROR_READ_ONLY,
                        "%s: is another user's mount; unmount as that user", folder);
    case EBUSY:
        return fail_busy(folder, error);
    case ENOSPC:
        return cfs_fail(error, CFS_ERROR_NO_SPACE,
                        "%s: holds refused edits or scratch files that could not be copied beside "
                        "the image; give that folder space and write access, and unmount again, or "
                        "drop them with `" HELPER " -u`",
                        folder);
    default:
        return cfs_fail_system(error, failure, "unmount", folder);
    }
}

bool cfs_mount_point_unmount(const char *folder, cfs_unmount_report *unmount_report, GError **error)
{
    unmount_report->refusals = g_ptr_array_new_with_free_func(g_free);
    unmount_report->scratch = g_ptr_array_new_with_free_func(g_free);
    enum cfs_mount_state state = cfs_mount_point_state(folder);
    if (state == CFS_MOUNT_NONE) {
        return fail_not_mounted(folder, error);
    }
    if (state == CFS_MOUNT_DEAD) {
        unmount_report->was_dead = true;
        return take_off(folder, true, error);
    }
    pid_t process = 0;
    int failure = fetch_unmount_report(folder, unmount_report, &process);
    if (failure) {
        return fail_unmount_report(folder, failure, error);
    }
    struct pollfd ending = {.fd = (int)syscall(SYS_pidfd_open, process, 0), .events = POLLIN};
    bool is_off = take_off(folder, false, error);
    if (ending.fd >= 0) {
        unmount_report->lingers = is_off && poll(&ending, 1, EXIT_TIMEOUT) == 0;
        close(ending.fd);
    }
    return is_off;
}
