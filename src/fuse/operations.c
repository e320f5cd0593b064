/* What is left out answers ENOSYS, which the kernel turns into the right thing: EOPNOTSUPP for
 * xattrs, fallocate and O_TMPFILE, local file locks, and success for a folder's fsync. */
#include "cartfs/fuse/operations.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "cartfs/fuse/mount_point.h"
#include "cartfs/fuse/process.h"

enum {
    LONG_TIMEOUT = 24 * 60 * 60, /* seconds */
    BLOCK_SIZE = 4096,
    /* A release is a background request. Held back, it would be overtaken by the next open. */
    BACKGROUND_REQUESTS = 1024,
};

static cfs_tree *tree_of(fuse_req_t request)
{
    const struct cfs_requests *requests = fuse_req_userdata(request);
    return requests->tree;
}

static cfs_handle *handle_of(const struct fuse_file_info *file)
{
    return (cfs_handle *)(uintptr_t)file->fh;
}

/* For a request that changes anything; see cfs_backlog_defer. */
static bool defer(fuse_req_t request, bool saves)
{
    struct cfs_requests *requests = fuse_req_userdata(request);
    return cfs_backlog_defer(&requests->backlog, request, saves);
}

/* A reader's close neither saves nor changes anything. */
static bool defer_close(fuse_req_t request, const cfs_handle *handle)
{
    return cfs_handle_writes(handle) && defer(request, cfs_handle_has_edit(handle));
}

/* The kernel names the calling thread, but one thread may open what another closes. */
static pid_t process_of(fuse_req_t request)
{
    struct cfs_requests *requests = fuse_req_userdata(request);
    pid_t thread = fuse_req_ctx(request)->pid;
    if (thread != requests->thread) {
        requests->thread = thread;
        requests->process = cfs_process_of_thread(thread);
    }
    return requests->process;
}

/* For a request that seldom needs it, since finding the process reads a file. */
static pid_t process_if_needed(fuse_req_t request)
{
    return cfs_tree_has_arrivals(tree_of(request)) ? process_of(request) : 0;
}

static struct cfs_name name_of(fuse_req_t request, fuse_ino_t folder, const char *text)
{
    return (struct cfs_name){folder, text, process_if_needed(request)};
}

static bool may_change_level(fuse_req_t request, fuse_ino_t folder, const char *text)
{
    return cfs_tree_is_slot(tree_of(request), (struct cfs_name){folder, text, 0});
}

static struct fuse_entry_param entry_of(const struct cfs_status *status)
{
    return (struct fuse_entry_param){
        .ino = status->stat.st_ino,
        .attr = status->stat,
        .attr_timeout = status->stat_lasts ? LONG_TIMEOUT : 0,
        .entry_timeout = status->name_lasts ? LONG_TIMEOUT : 0,
    };
}

/* If the reply does not arrive, the kernel will send no forget for it, so drop the reference here.
 */
static void reply_entry(fuse_req_t request, int failure, const struct cfs_status *status)
{
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }
    cfs_tree *tree = tree_of(request);
    struct fuse_entry_param entry = entry_of(status);
    if (fuse_reply_entry(request, &entry) != 0) {
        cfs_tree_forget(tree, entry.ino, 1);
    }
}

static void on_init(void *requests G_GNUC_UNUSED, struct fuse_conn_info *connection)
{
    connection->want |= connection->capable &
                        (FUSE_CAP_ATOMIC_O_TRUNC | FUSE_CAP_AUTO_INVAL_DATA | FUSE_CAP_IOCTL_DIR);
    connection->want &= ~(unsigned)(FUSE_CAP_WRITEBACK_CACHE | FUSE_CAP_HANDLE_KILLPRIV);
    connection->max_background = BACKGROUND_REQUESTS;
}

static void on_lookup(fuse_req_t request, fuse_ino_t folder, const char *name)
{
    struct cfs_status status;
    int failure = cfs_tree_lookup(tree_of(request), name_of(request, folder, name), &status);
    reply_entry(request, failure, &status);
}

static void on_forget(fuse_req_t request, fuse_ino_t inode, uint64_t count)
{
    cfs_tree_forget(tree_of(request), inode, count);
    fuse_reply_none(request);
}

static void on_getattr(fuse_req_t request, fuse_ino_t inode,
                       struct fuse_file_info *file G_GNUC_UNUSED)
{
    struct cfs_status status;
    int failure = cfs_tree_stat(tree_of(request), inode, &status);
    if (failure) {
        fuse_reply_err(request, failure);
    } else {
        fuse_reply_attr(request, &status.stat, entry_of(&status).attr_timeout);
    }
}

/* An owner or an access time is accepted and not kept. */
static void on_setattr(fuse_req_t request, fuse_ino_t inode, struct stat *wanted, int fields,
                       struct fuse_file_info *file)
{
    if (defer(request, (fields & FUSE_SET_ATTR_SIZE) && !file)) {
        return;
    }
    cfs_tree *tree = tree_of(request);
    int failure = 0;
    if (fields & FUSE_SET_ATTR_SIZE) {
        uint64_t size = (uint64_t)wanted->st_size;
        failure = file ? cfs_tree_resize(tree, handle_of(file), process_of(request), size)
                       : cfs_tree_truncate(tree, inode, size);
    }
    if (!failure && (fields & FUSE_SET_ATTR_MODE)) {
        failure = cfs_tree_set_mode(tree, inode, wanted->st_mode);
    }
    if (fields & FUSE_SET_ATTR_MTIME_NOW) {
        clock_gettime(CLOCK_REALTIME, &wanted->st_mtim);
    }
    if (!failure && (fields & (FUSE_SET_ATTR_MTIME | FUSE_SET_ATTR_MTIME_NOW))) {
        failure = cfs_tree_set_time(tree, inode, wanted->st_mtim);
    }
    if (failure) {
        fuse_reply_err(request, failure);
    } else {
        on_getattr(request, inode, file);
    }
}

static void on_readlink(fuse_req_t request, fuse_ino_t inode)
{
    g_autofree char *text = NULL;
    int failure = cfs_tree_read_link(tree_of(request), inode, &text);
    if (failure) {
        fuse_reply_err(request, failure);
    } else {
        fuse_reply_readlink(request, text);
    }
}

static void on_mkdir(fuse_req_t request, fuse_ino_t folder, const char *name, mode_t mode)
{
    if (defer(request, may_change_level(request, folder, name))) {
        return;
    }
    struct cfs_status status;
    struct cfs_name place = {folder, name, process_of(request)};
    reply_entry(request, cfs_tree_make_folder(tree_of(request), place, mode, &status), &status);
}

static void on_rmdir(fuse_req_t request, fuse_ino_t folder, const char *name)
{
    if (defer(request, may_change_level(request, folder, name))) {
        return;
    }
    struct cfs_name place = name_of(request, folder, name);
    fuse_reply_err(request, cfs_tree_remove_folder(tree_of(request), place));
}

static void on_mknod(fuse_req_t request, fuse_ino_t folder G_GNUC_UNUSED,
                     const char *name G_GNUC_UNUSED, mode_t mode G_GNUC_UNUSED,
                     dev_t device G_GNUC_UNUSED)
{
    fuse_reply_err(request, EPERM);
}

static void on_link(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED,
                    fuse_ino_t folder G_GNUC_UNUSED, const char *name G_GNUC_UNUSED)
{
    fuse_reply_err(request, EPERM);
}

static void on_unlink(fuse_req_t request, fuse_ino_t folder, const char *name)
{
    if (defer(request, may_change_level(request, folder, name))) {
        return;
    }
    fuse_reply_err(request, cfs_tree_unlink(tree_of(request), name_of(request, folder, name)));
}

static void on_symlink(fuse_req_t request, const char *text, fuse_ino_t folder, const char *name)
{
    if (defer(request, false)) {
        return;
    }
    struct cfs_status status;
    struct cfs_name place = name_of(request, folder, name);
    reply_entry(request, cfs_tree_symlink(tree_of(request), place, text, &status), &status);
}

static void on_rename(fuse_req_t request, fuse_ino_t folder, const char *name,
                      fuse_ino_t new_folder, const char *new_name, unsigned flags)
{
    if (defer(request, true)) {
        return;
    }
    struct cfs_name from = name_of(request, folder, name);
    struct cfs_name to = name_of(request, new_folder, new_name);
    int failure = EINVAL;
    if (flags == RENAME_EXCHANGE) {
        failure = cfs_tree_exchange(tree_of(request), from, to);
    } else if (flags == 0 || flags == RENAME_NOREPLACE) {
        failure = cfs_tree_rename(tree_of(request), from, to, flags == 0);
    }
    fuse_reply_err(request, failure);
}

static void on_open(fuse_req_t request, fuse_ino_t inode, struct fuse_file_info *file)
{
    cfs_tree *tree = tree_of(request);
    bool only_reads = (file->flags & (O_ACCMODE | O_TRUNC)) == O_RDONLY;
    if (!only_reads && defer(request, false)) {
        return;
    }
    struct cfs_opened opened;
    int failure =
        cfs_tree_open(tree, inode, file->flags,
                      only_reads ? process_if_needed(request) : process_of(request), &opened);
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }
    file->fh = (uintptr_t)opened.handle;
    file->keep_cache = opened.keep_cache;
#if FUSE_VERSION >= FUSE_MAKE_VERSION(3, 11)
    file->noflush = only_reads;
#endif
    file->cache_readdir = true;
    if (fuse_reply_open(request, file) != 0) {
        cfs_tree_release(tree, opened.handle);
    }
}

static void on_create(fuse_req_t request, fuse_ino_t folder, const char *name, mode_t mode,
                      struct fuse_file_info *file)
{
    if (defer(request, false)) {
        return;
    }
    cfs_tree *tree = tree_of(request);
    struct cfs_status status;
    struct cfs_opened opened;
    int failure = cfs_tree_create(tree, name_of(request, folder, name), file->flags, mode,
                                  process_of(request), &status, &opened);
    if (failure) {
        fuse_reply_err(request, failure);
        return;
    }
    file->fh = (uintptr_t)opened.handle;
    struct fuse_entry_param entry = entry_of(&status);
    if (fuse_reply_create(request, &entry, file) != 0) {
        cfs_tree_release(tree, opened.handle);
        cfs_tree_forget(tree, entry.ino, 1);
    }
}

static void on_read(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    struct cfs_span bytes;
    int failure = cfs_tree_read(tree_of(request), handle_of(file), (uint64_t)offset, size, &bytes);
    if (failure) {
        fuse_reply_err(request, failure);
    } else {
        fuse_reply_buf(request, (const char *)bytes.data, bytes.size);
    }
}

static void on_write(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED, const char *data,
                     size_t size, off_t offset, struct fuse_file_info *file)
{
    if (defer(request, false)) {
        return;
    }
    bool appends = (file->flags & O_APPEND) && !file->writepage;
    int failure = cfs_tree_write(
        tree_of(request), handle_of(file), file->writepage ? CFS_MAPPING : process_of(request),
        appends ? CFS_APPEND : (uint64_t)offset, (struct cfs_span){(const uint8_t *)data, size});
    if (failure) {
        fuse_reply_err(request, failure);
    } else {
        fuse_reply_write(request, size);
    }
}

static void on_flush(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED,
                     struct fuse_file_info *file)
{
    if (defer_close(request, handle_of(file))) {
        return;
    }
    fuse_reply_err(request, cfs_tree_flush(tree_of(request), handle_of(file), process_of(request)));
}

static void on_release(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED,
                       struct fuse_file_info *file)
{
    if (defer_close(request, handle_of(file))) {
        return;
    }
    cfs_tree_release(tree_of(request), handle_of(file));
    fuse_reply_err(request, 0);
}

static void on_fsync(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED,
                     int only_data G_GNUC_UNUSED, struct fuse_file_info *file)
{
    if (defer(request, cfs_handle_has_edit(handle_of(file)))) {
        return;
    }
    fuse_reply_err(request, cfs_tree_sync(tree_of(request), handle_of(file)));
}

/* An entry whose `ino` is 0 gives the kernel only a name. */
static struct fuse_entry_param describe(cfs_tree *tree, fuse_ino_t folder,
                                        const struct cfs_child *child, bool with_status)
{
    struct cfs_status status;
    if (with_status && !child->name_only &&
        cfs_tree_lookup(tree, (struct cfs_name){folder, child->name, CFS_ANYONE}, &status) == 0) {
        return entry_of(&status);
    }
    return (struct fuse_entry_param){.attr = {.st_ino = child->inode, .st_mode = child->format}};
}

static void list(fuse_req_t request, fuse_ino_t folder, size_t size, off_t offset,
                 const struct fuse_file_info *file, bool with_status)
{
    cfs_tree *tree = tree_of(request);
    const GArray *children = cfs_tree_list(tree, handle_of(file), offset == 0);
    g_autofree char *buffer = g_malloc(size);
    size_t used = 0;
    for (size_t i = (size_t)offset; i < children->len; i++) {
        const struct cfs_child *child = &g_array_index(children, struct cfs_child, i);
        struct fuse_entry_param entry = describe(tree, folder, child, with_status);
        char *out = buffer + used;
        off_t next = (off_t)i + 1;
        size_t needed =
            with_status
                ? fuse_add_direntry_plus(request, out, size - used, child->name, &entry, next)
                : fuse_add_direntry(request, out, size - used, child->name, &entry.attr, next);
        if (needed > size - used) {
            cfs_tree_forget(tree, entry.ino, 1);
            break;
        }
        used += needed;
    }
    fuse_reply_buf(request, buffer, used);
}

static void on_readdir(fuse_req_t request, fuse_ino_t folder, size_t size, off_t offset,
                       struct fuse_file_info *file)
{
    list(request, folder, size, offset, file, false);
}

static void on_readdirplus(fuse_req_t request, fuse_ino_t folder, size_t size, off_t offset,
                           struct fuse_file_info *file)
{
    list(request, folder, size, offset, file, true);
}

/* Reports the space for scratch files. Whether an asset fits is known only once it is packed. */
static void on_statfs(fuse_req_t request, fuse_ino_t inode G_GNUC_UNUSED)
{
    size_t files = 0;
    size_t bytes = 0;
    cfs_tree_count_scratch(tree_of(request), &files, &bytes);
    struct statvfs space = {
        .f_bsize = BLOCK_SIZE,
        .f_frsize = BLOCK_SIZE,
        .f_blocks = CFS_SCRATCH_BYTE_LIMIT / BLOCK_SIZE,
        .f_bfree = (CFS_SCRATCH_BYTE_LIMIT - bytes) / BLOCK_SIZE,
        .f_bavail = (CFS_SCRATCH_BYTE_LIMIT - bytes) / BLOCK_SIZE,
        .f_files = CFS_SCRATCH_FILE_LIMIT,
        .f_ffree = CFS_SCRATCH_FILE_LIMIT - files,
        .f_namemax = NAME_MAX,
    };
    fuse_reply_statfs(request, &space);
}

static int fill_unmount_report(struct cfs_requests *requests, struct cfs_unmount_report_line *line)
{
    if (line->index == 0 || !requests->unmount_report) {
        if (cfs_tree_count_handles(requests->tree) > 1) {
            return EBUSY;
        }
        g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
        if (!cfs_tree_keep_all(requests->tree, scratch)) {
            return ENOSPC;
        }
        g_clear_pointer(&requests->unmount_report, g_ptr_array_unref);
        requests->unmount_report = cfs_tree_list_refusals(requests->tree);
        requests->unmount_report_refusals = requests->unmount_report->len;
        g_ptr_array_extend_and_steal(requests->unmount_report, g_steal_pointer(&scratch));
    }
    line->count = requests->unmount_report->len;
    line->refusals = requests->unmount_report_refusals;
    line->process = getpid();
    if (line->index < line->count) {
        g_strlcpy(line->text, requests->unmount_report->pdata[line->index], sizeof line->text);
    }
    return 0;
}

static void on_ioctl(fuse_req_t request, fuse_ino_t inode, unsigned command,
                     void *address G_GNUC_UNUSED, struct fuse_file_info *file G_GNUC_UNUSED,
                     unsigned flags G_GNUC_UNUSED, const void *in, size_t in_size, size_t out_size)
{
    if (command == CFS_IOCTL_UNMOUNT_REPORT && defer(request, false)) {
        return;
    }
    if (command == CFS_IOCTL_REMOUNTED) {
        const struct cfs_requests *requests = fuse_req_userdata(request);
        cfs_tree_set_read_only(requests->tree, !cfs_mount_point_is_writable(requests->folder));
        fuse_reply_ioctl(request, 0, NULL, 0);
        return;
    }
    struct cfs_unmount_report_line line;
    int failure = ENOTTY;
    if (inode == CFS_ROOT_INODE && command == CFS_IOCTL_UNMOUNT_REPORT && in_size == sizeof line &&
        out_size == sizeof line) {
        memcpy(&line, in, sizeof line);
        failure = fill_unmount_report(fuse_req_userdata(request), &line);
    }
    if (failure) {
        fuse_reply_err(request, failure);
    } else {
        fuse_reply_ioctl(request, 0, &line, sizeof line);
    }
}

const struct fuse_lowlevel_ops cfs_operations = {
    .init = on_init,
    .lookup = on_lookup,
    .forget = on_forget,
    .getattr = on_getattr,
    .setattr = on_setattr,
    .readlink = on_readlink,
    .mknod = on_mknod,
    .mkdir = on_mkdir,
    .unlink = on_unlink,
    .rmdir = on_rmdir,
    .symlink = on_symlink,
    .rename = on_rename,
    .link = on_link,
    .open = on_open,
    .read = on_read,
    .write = on_write,
    .flush = on_flush,
    .release = on_release,
    .fsync = on_fsync,
    .opendir = on_open,
    .readdir = on_readdir,
    .releasedir = on_release,
    .statfs = on_statfs,
    .create = on_create,
    .ioctl = on_ioctl,
    .readdirplus = on_readdirplus,
};
