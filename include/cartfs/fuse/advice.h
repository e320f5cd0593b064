/* What to tell a user whose mount the system refused. */
#pragma once

#include <stdbool.h>

/* What can stand in the way of a mount on some folder. */
struct cfs_surroundings {
    bool is_root;
    bool is_in_container;
    bool is_on_windows_drive; /* the folder is, under WSL */
    bool apparmor_forbids;    /* it confines fusermount3, and the folder is outside its places */
    bool lacks_allow_other;   /* the options need a line that /etc/fuse.conf does not have */
    char missing_group[64];   /* the group that may open /dev/fuse, if we are not in it; or "" */
};

/* `mount_options` have commas between. */
struct cfs_surroundings cfs_surroundings_of(const char *folder, const char *mount_options);

/* For /dev/fuse, which failed to open with errno `number`. */
char *cfs_advice_for_device(const struct cfs_surroundings *around, int number);

const char *cfs_advice_for_mount(const struct cfs_surroundings *around);
