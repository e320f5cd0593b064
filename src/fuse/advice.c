#include "cartfs/fuse/advice.h"

#include <errno.h>
#include <glib.h>
#include <grp.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>
#include <unistd.h>

static bool file_matches(const char *path, const char *pattern)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* WSL2 reaches Windows' drives over 9P, and names its maker in the kernel's release. */
static bool is_on_windows_drive(const char *folder)
{
    struct utsname system;
    struct statfs volume;
    return uname(&system) == 0 && strcasestr(system.release, "microsoft") &&
           statfs(folder, &volume) == 0 && volume.f_type == V9FS_MAGIC;
}

/* Ubuntu's profile for fusermount3 lets it mount below these folders only. */
static bool apparmor_forbids(const char *folder)
{
    return file_matches("/sys/module/apparmor/parameters/enabled", "^Y") &&
           g_file_test("/etc/apparmor.d/fusermount3", G_FILE_TEST_EXISTS) &&
           !g_regex_match_simple("^/(home/[^/]+|mnt|media|tmp|run/user/[0-9]+)/", folder,
                                 G_REGEX_RAW, 0);
}

static const char *missing_group(void)
{
    struct stat device;
    bool is_for_a_group = stat("/dev/fuse", &device) == 0 && (device.st_mode & S_IWGRP) &&
                          device.st_gid != getegid() && !group_member(device.st_gid);
    const struct group *group = is_for_a_group ? getgrgid(device.st_gid) : NULL;
    return group && group->gr_gid != 0 ? group->gr_name : "";
}

struct cfs_surroundings cfs_surroundings_of(const char *folder, const char *mount_options)
{
    struct cfs_surroundings around = {
        .is_root = geteuid() == 0,
        .is_in_container = g_file_test("/.dockerenv", G_FILE_TEST_EXISTS) ||
                           g_file_test("/run/.containerenv", G_FILE_TEST_EXISTS) ||
                           g_file_test("/run/systemd/container", G_FILE_TEST_EXISTS),
        .is_on_windows_drive = is_on_windows_drive(folder),
        .apparmor_forbids = apparmor_forbids(folder),
        .lacks_allow_other =
            g_regex_match_simple("(^|,)allow_(other|root)(,|$)", mount_options, G_REGEX_RAW, 0) &&
            !file_matches("/etc/fuse.conf", "^\\s*user_allow_other\\s*(#|$)"),
    };
    g_strlcpy(around.missing_group, missing_group(), sizeof around.missing_group);
    return around;
}

char *cfs_advice_for_device(const struct cfs_surroundings *around, int number)
{
    if (number == EACCES && *around->missing_group) {
        return g_strdup_printf("join its group with `sudo usermod -aG %s $USER` and log in again",
                               around->missing_group);
    }
    if (number == EACCES) {
        return g_strdup("have it made mode 0666");
    }
    return g_strdup(around->is_in_container
                        ? "start the container with `--device /dev/fuse` (after `sudo modprobe "
                          "fuse` on its host)"
                        : "run `sudo modprobe fuse`");
}

const char *cfs_advice_for_mount(const struct cfs_surroundings *around)
{
    /* Root mounts by itself, and the first three are rules of fusermount3. */
    if (!around->is_root && around->is_on_windows_drive) {
        return "it lies on a Windows drive, so mount on a folder in your Linux home, such as ~/mnt "
               "(the image may stay where it is)";
    }
    if (!around->is_root && around->lacks_allow_other) {
        return "allow_other needs the line `user_allow_other` in /etc/fuse.conf";
    }
    if (!around->is_root && around->apparmor_forbids) {
        return "AppArmor lets fusermount3 mount only below your home, /mnt, /media, /tmp and "
               "/run/user, so choose a folder there";
    }
    if (around->is_in_container) {
        return "start the container with `--cap-add SYS_ADMIN --security-opt apparmor=unconfined`";
    }
    return "mount on a folder of your own, and look for the cause in `dmesg`";
}
