/* Open files: what each system call does to a draft, and which of them save it. */
#include "cartfs/tree/handle.h"

#include <errno.h>
#include <fcntl.h>

#include "cartfs/project/save.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/resolve.h"
#include "cartfs/tree/save.h"

enum {
    /* A write that begins further past the limit is left out of the kept copy. */
    LARGEST_KEPT_GAP = 1 << 20
};

static bool is_for_writing(int flags)
{
    return (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC);
}

static void mark_changed(cfs_tree *tree, cfs_handle *handle)
{
    struct cfs_draft *draft = handle->draft;
    draft->step = handle->step;
    draft->author = handle->opener;
    if (draft->node) {
        cfs_node_stamp(draft->node);
        /* The kernel drops the status by itself. Invalidating it again at the release would void
         * the stat of a read that waits behind that release. */
        g_hash_table_remove(tree->cached_statuses, draft->node);
    }
    if (draft->path) {
        handle->has_unsaved = true;
        draft->is_dirty = true;
        draft->deadline = tree->host->now(tree->host) + CFS_QUIET_TIME;
    }
}

static void set_size(cfs_tree *tree, cfs_handle *handle, size_t size)
{
    struct cfs_draft *draft = handle->draft;
    draft->is_rewritten = draft->is_rewritten || size < draft->bytes->len || size == 0;
    draft->verdict = 0;
    cfs_draft_resize(tree, draft, size);
    mark_changed(tree, handle);
}

static struct cfs_draft *draft_of(cfs_tree *tree, struct cfs_node *node)
{
    if (!node->draft) {
        g_autoptr(GBytes) content = cfs_node_content(tree, node, NULL);
        cfs_draft_new(tree, node, content ? cfs_span_of(content) : CFS_SPAN_TEXT(""));
        cfs_draft_bind(tree, node->draft, node->path);
    }
    return node->draft;
}

struct cfs_opened cfs_handle_open(cfs_tree *tree, struct cfs_node *node, int flags, pid_t process)
{
    cfs_node_update(tree, node);
    cfs_handle *handle = g_new(cfs_handle, 1);
    *handle = (cfs_handle){.node = node, .opener = process, .syncs_each_write = flags & O_DSYNC};
    g_hash_table_add(tree->handles, handle);
    node->handles++;
    if (is_for_writing(flags)) {
        handle->step = cfs_project_new_step();
        handle->draft = draft_of(tree, node);
        g_ptr_array_add(handle->draft->writers, handle);
    }
    if (flags & O_TRUNC) {
        set_size(tree, handle, 0);
    }
    handle->version = node->version;
    return (struct cfs_opened){handle, .keep_cache = node->cached_version == node->version};
}

static bool check_listed(cfs_tree *tree, const struct cfs_node *node, int flags, GError **error)
{
    const struct cfs_entry *file = cfs_listing_find(tree->listing, node->path);
    if (file && is_for_writing(flags) && !cfs_listing_check_writable(tree->listing, file, error)) {
        return false;
    }
    if (node->type != CFS_ENTRY_FILE || node->draft || (flags & O_TRUNC)) {
        return true;
    }
    g_autoptr(GBytes) content = cfs_tree_content(tree, node->path, error);
    return content != NULL;
}

int cfs_tree_open(cfs_tree *tree, uint64_t inode, int flags, pid_t process,
                  struct cfs_opened *opened)
{
    cfs_tree_refresh(tree);
    struct cfs_node *node = cfs_node_get(tree, inode, false);
    if (!node) {
        return ESTALE;
    }
    if (is_for_writing(flags) && (tree->options.read_only || node->role == CFS_ROLE_REPORT)) {
        return tree->options.read_only ? EROFS : EACCES;
    }
    g_autoptr(GError) error = NULL;
    if (node->role == CFS_ROLE_LISTED && !check_listed(tree, node, flags, &error)) {
        return cfs_tree_log_error(tree, error);
    }
    *opened = cfs_handle_open(tree, node, flags, process);
    return 0;
}

/* A handle with a stale draft reads the node too, since all handles of an inode share its pages. */
int cfs_tree_read(cfs_tree *tree, cfs_handle *handle, uint64_t offset, size_t size,
                  struct cfs_span *bytes)
{
    struct cfs_node *node = handle->node;
    size_t start = (size_t)MIN(offset, UINT32_MAX);
    if (node->draft) {
        *bytes = cfs_span_slice(cfs_span_of_array(node->draft->bytes), start, size);
        return 0;
    }
    cfs_node_update(tree, node);
    g_autoptr(GError) error = NULL;
    g_bytes_unref(tree->lent);
    tree->lent = cfs_node_content(tree, node, &error);
    if (!tree->lent) {
        return cfs_tree_log_error(tree, error);
    }
    *bytes = cfs_span_slice(cfs_span_of(tree->lent), start, size);
    return 0;
}

static void put(GByteArray *out, size_t offset, struct cfs_span bytes)
{
    if (offset + bytes.size > out->len) {
        cfs_append_fill(out, 0, offset + bytes.size - out->len);
    }
    if (bytes.size > 0) {
        memcpy(out->data + offset, bytes.data, bytes.size);
    }
}

/* What the draft has so far is the front of a file that is too long, and must not be saved. */
static int refuse_overrun(cfs_tree *tree, struct cfs_draft *draft, size_t limit, uint64_t offset,
                          struct cfs_span bytes)
{
    if (draft->verdict == EFBIG) {
        return EFBIG;
    }
    g_autoptr(GByteArray) wanted = g_byte_array_new();
    cfs_append(wanted, cfs_span_of_array(draft->bytes));
    if (offset <= limit + LARGEST_KEPT_GAP) {
        put(wanted, (size_t)offset, bytes);
    }
    g_autoptr(GError) error =
        g_error_new(CFS_ERROR, CFS_ERROR_TOO_BIG,
                    "reaches %" G_GUINT64_FORMAT " bytes, but holds at most %zu; shorten it",
                    offset + bytes.size, limit);
    draft->verdict = draft->is_dirty ? EFBIG : 0;
    return cfs_refusal_add(tree, draft->path, draft->author, cfs_span_of_array(wanted), error);
}

static int check_length(cfs_tree *tree, struct cfs_draft *draft, uint64_t offset,
                        struct cfs_span bytes)
{
    uint64_t end = offset + bytes.size;
    if (end <= draft->bytes->len) {
        return 0;
    }
    if (!draft->path) {
        g_autoptr(GError) error = NULL;
        bool fits =
            cfs_tree_check_scratch(tree, draft->node->path, 0, end - draft->bytes->len, &error);
        return fits ? 0 : cfs_tree_log_error(tree, error);
    }
    /* It was created in place of a symlink to a folder, as tar does with an empty file. */
    if (cfs_tree_is_folder(tree, draft->path)) {
        return EISDIR;
    }
    size_t limit = cfs_draft_limit(tree, draft);
    return end <= limit ? 0 : refuse_overrun(tree, draft, limit, offset, bytes);
}

/* Some editors write a byte at a time and ignore errors, so only the first failure is kept at once.
 * The timer or the close keeps the rest. */
static int note_write(cfs_tree *tree, cfs_handle *handle, pid_t process)
{
    struct cfs_draft *draft = handle->draft;
    handle->wrote = true;
    handle->opener_wrote =
        handle->opener_wrote || process == handle->opener || process == CFS_MAPPING;
    if (draft->node) {
        return 0;
    }
    if (!draft->was_told) {
        draft->was_told = true;
        cfs_save_draft(tree, draft);
    }
    return ESTALE;
}

static bool is_short_rewrite(cfs_tree *tree, const struct cfs_draft *draft)
{
    return draft->path && draft->is_rewritten &&
           cfs_draft_fullness(tree, draft) == CFS_FULLNESS_SHORT;
}

int cfs_tree_write(cfs_tree *tree, cfs_handle *handle, pid_t process, uint64_t offset,
                   struct cfs_span bytes)
{
    struct cfs_draft *draft = handle->draft;
    if (!draft) {
        return EBADF;
    }
    offset = offset == CFS_APPEND ? draft->bytes->len : offset;
    int failure = check_length(tree, draft, offset, bytes);
    if (failure) {
        return failure;
    }
    bool was_short = is_short_rewrite(tree, draft);
    cfs_draft_resize(tree, draft, MAX(draft->bytes->len, (size_t)offset + bytes.size));
    put(draft->bytes, (size_t)offset, bytes);
    /* A rewrite whose tail was refused as too long stays refused, whatever is written before it. */
    draft->verdict = draft->verdict == EFBIG && draft->is_rewritten ? EFBIG : 0;
    mark_changed(tree, handle);
    failure = note_write(tree, handle, process);

    /* More may follow and make it too long, so the write that completes it is only a dry run. */
    if (!failure && was_short && !is_short_rewrite(tree, draft) &&
        !cfs_draft_awaits_size(tree, draft)) {
        failure = cfs_save_dry_run(tree, draft);
    }
    if (failure && draft->node) {
        cfs_node_touch(tree, draft->node);
    }
    handle->kernel_will_sync = handle->syncs_each_write && process != CFS_MAPPING && !failure;
    return failure;
}

int cfs_tree_resize(cfs_tree *tree, cfs_handle *handle, pid_t process, uint64_t size)
{
    if (!handle->draft) {
        return EBADF;
    }
    int failure = check_length(tree, handle->draft, size, CFS_SPAN_TEXT(""));
    if (failure) {
        return failure;
    }
    set_size(tree, handle, (size_t)size);
    return note_write(tree, handle, process);
}

int cfs_tree_truncate(cfs_tree *tree, uint64_t inode, uint64_t size)
{
    struct cfs_opened opened = {0};
    int failure = cfs_tree_open(tree, inode, O_WRONLY, 0, &opened);
    if (!opened.handle) {
        return failure;
    }
    failure = cfs_tree_resize(tree, opened.handle, 0, size);
    failure = failure ? failure : cfs_tree_flush(tree, opened.handle, 0);
    cfs_tree_release(tree, opened.handle);
    return failure;
}

/* Every process that inherits a descriptor flushes it when it exits. So only a flush by the process
 * that opened the file means that the file is finished. */
int cfs_tree_flush(cfs_tree *tree, cfs_handle *handle, pid_t process)
{
    struct cfs_draft *draft = handle->draft;
    if (!handle->has_unsaved) {
        return 0;
    }
    if (draft->verdict || draft->bytes->len == 0) {
        return draft->verdict;
    }
    enum cfs_fullness fullness = cfs_draft_fullness(tree, draft);
    bool is_done = process == handle->opener &&
                   (fullness == CFS_FULLNESS_SHORT ? handle->wrote : handle->opener_wrote);
    return is_done || !draft->node || fullness == CFS_FULLNESS_COMPLETE
               ? cfs_save_draft(tree, draft)
               : 0;
}

int cfs_tree_sync(cfs_tree *tree, cfs_handle *handle)
{
    const struct cfs_node *node = handle->node;
    struct cfs_draft *draft = handle->draft ? handle->draft : node->draft;
    bool ends_a_write = handle->kernel_will_sync;
    handle->kernel_will_sync = false;
    if (!draft || !draft->path) {
        return node->role == CFS_ROLE_LISTED ? cfs_refusal_find(tree, node->path) : 0;
    }
    if (!draft->is_dirty || draft->bytes->len == 0) {
        return cfs_refusal_find(tree, draft->path);
    }
    /* With O_SYNC the kernel syncs after each write, which says nothing of the file being done. */
    if (ends_a_write && cfs_draft_fullness(tree, draft) != CFS_FULLNESS_COMPLETE) {
        return 0;
    }
    /* Try again, since the user may have freed some space by now. */
    draft->verdict = draft->verdict == EFBIG ? EFBIG : 0;
    return cfs_save_draft(tree, draft);
}

bool cfs_handle_writes(const cfs_handle *handle)
{
    return handle->draft != NULL;
}

bool cfs_handle_has_edit(const cfs_handle *handle)
{
    const struct cfs_draft *draft = handle->draft ? handle->draft : handle->node->draft;
    return draft && cfs_draft_has_edit(draft);
}

static void leave_draft(cfs_tree *tree, struct cfs_draft *draft)
{
    bool is_awaited = false;
    bool is_in_use = false;
    for (guint i = 0; i < draft->writers->len; i++) {
        const cfs_handle *writer = draft->writers->pdata[i];
        is_awaited = is_awaited || writer->has_unsaved;
        is_in_use = is_in_use || writer->wrote;
    }
    if (is_awaited) {
        return;
    }
    int failure = cfs_save_draft(tree, draft);
    if (draft->writers->len == 0) {
        cfs_draft_free(tree, draft);
    } else if (failure || !is_in_use) {
        cfs_draft_revert(tree, draft);
    }
}

void cfs_tree_release(cfs_tree *tree, cfs_handle *handle)
{
    if (handle->draft) {
        g_ptr_array_remove(handle->draft->writers, handle);
        if (handle->draft->path) {
            leave_draft(tree, handle->draft);
        }
    }
    /* The kernel drops stale pages after our reply to an open, whenever the opener next runs. Only
     * the release proves that it has, so until then every other opener must drop them too. */
    handle->node->cached_version = MAX(handle->node->cached_version, handle->version);
    handle->node->handles--;
    cfs_node_collect(tree, handle->node);
    g_hash_table_remove(tree->handles, handle);
    g_clear_pointer(&handle->children, g_array_unref);
    g_free(handle);
}
