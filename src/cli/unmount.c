#include "cartfs/cli/output.h"
#include "cartfs/fuse/mount_point.h"

static enum cfs_exit run(struct cfs_call *call)
{
    if (!cfs_call_parse(call, NULL)) {
        return call->status;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = cfs_mount_point_resolve(call->arguments[0], &error);
    g_auto(cfs_unmount_report) unmount_report = {0};
    if (!folder || !cfs_mount_point_unmount(folder, &unmount_report, &error)) {
        return cfs_say_error(error);
    }
    if (unmount_report.was_dead) {
        cfs_say("%s: cleared a dead mount, whose process had ended; finished saves are safe",
                folder);
    }
    if (unmount_report.lingers) {
        cfs_say("%s: unmounted here, but still mounted somewhere else, as by a bind mount", folder);
    }
    for (guint i = 0; i < unmount_report.scratch->len; i++) {
        cfs_say("%s", (const char *)unmount_report.scratch->pdata[i]);
    }
    for (guint i = 0; i < unmount_report.refusals->len; i++) {
        cfs_say("%s", (const char *)unmount_report.refusals->pdata[i]);
    }
    return unmount_report.refusals->len > 0 ? CFS_EXIT_FAILED : CFS_EXIT_OK;
}

const struct cfs_command cfs_command_unmount = {
    .name = "unmount",
    .usage = "DIR",
    .summary = "Unmount, once all is on disk",
    .details =
        "Lists the refused saves that still stand, and then exits with 1. Scratch files that\n"
        "are not empty are kept beside the image, and named.",
    .examples = "  cartfs unmount mnt",
    .required_arguments = 1,
    .run = run,
};
