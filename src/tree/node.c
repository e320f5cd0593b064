#include <errno.h>

#include "cartfs/tree/draft.h"
#include "cartfs/tree/name.h"
#include "cartfs/tree/refusal.h"

struct cfs_node *cfs_node_new(cfs_tree *tree, const char *path, enum cfs_role role,
                              enum cfs_entry_type type)
{
    struct cfs_node *node = g_new(struct cfs_node, 1);
    *node = (struct cfs_node){
        .inode = ++tree->last_inode,
        .type = type,
        .modified = tree->changed_at,
        .changed = tree->changed_at,
    };
    g_hash_table_insert(tree->nodes, &node->inode, node);
    cfs_node_rename(tree, node, path, role);
    return node;
}

void cfs_node_rename(cfs_tree *tree, struct cfs_node *node, const char *path, enum cfs_role role)
{
    if (node->path) {
        g_hash_table_remove(tree->named, node->path);
        g_tree_remove(tree->scratch, node->path);
        g_free(node->path);
    }
    node->path = g_strdup(path);
    node->role = role;
    if (path) {
        g_hash_table_insert(tree->named, node->path, node);
    }
    if (path && role == CFS_ROLE_SCRATCH) {
        g_tree_insert(tree->scratch, node->path, node);
    }
    cfs_node_doubt(tree, node);
}

bool cfs_node_is_report(const char *path)
{
    return g_str_equal(path, CFS_ERRORS_NAME) || g_str_equal(path, CFS_WARNINGS_NAME);
}

static bool report_has_lines(const cfs_tree *tree, const char *name)
{
    return g_tree_nnodes(g_str_equal(name, CFS_ERRORS_NAME) ? tree->refusals : tree->warnings) > 0;
}

static GBytes *report_text(cfs_tree *tree, const char *name)
{
    if (g_str_equal(name, CFS_ERRORS_NAME)) {
        return cfs_refusals_text(tree);
    }
    GString *text = g_string_new(NULL);
    for (GTreeNode *at = g_tree_node_first(tree->warnings); at; at = g_tree_node_next(at)) {
        g_string_append(text, g_tree_node_value(at));
    }
    return g_string_free_to_bytes(text);
}

/* A listed node outlasts its entry, which may be back after the next change to the image. */
static bool has_its_name(cfs_tree *tree, const struct cfs_node *node)
{
    if (node->role == CFS_ROLE_LISTED) {
        const struct cfs_entry *entry = cfs_listing_find(tree->listing, node->path);
        return entry && entry->type == node->type;
    }
    return node->path && (node->role != CFS_ROLE_REPORT || report_has_lines(tree, node->path));
}

struct cfs_node *cfs_node_at(cfs_tree *tree, const char *path)
{
    struct cfs_node *node = g_hash_table_lookup(tree->named, path);
    if (node && has_its_name(tree, node)) {
        return node;
    }
    if (cfs_node_is_report(path) && report_has_lines(tree, path)) {
        return cfs_node_new(tree, path, CFS_ROLE_REPORT, CFS_ENTRY_FILE);
    }
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, path);
    if (node) {
        cfs_node_disown(tree, node, NULL);
    }
    if (!entry || g_hash_table_contains(tree->absent, path)) {
        return NULL;
    }
    return cfs_node_new(tree, path, CFS_ROLE_LISTED, entry->type);
}

struct cfs_node *cfs_node_get(cfs_tree *tree, uint64_t inode, bool even_if_only_open)
{
    struct cfs_node *node = g_hash_table_lookup(tree->nodes, &inode);
    bool lives = node && ((even_if_only_open && node->handles > 0) || has_its_name(tree, node));
    return lives ? node : NULL;
}

GBytes *cfs_node_remains(cfs_tree *tree, const struct cfs_node *node)
{
    bool keeps_its_draft = node->draft && !node->draft->path;
    return node->handles > 0 && !keeps_its_draft ? cfs_node_content(tree, node, NULL) : NULL;
}

void cfs_node_disown(cfs_tree *tree, struct cfs_node *node, GBytes *remains)
{
    struct cfs_draft *draft = node->draft;
    if (draft && draft->path) {
        cfs_draft_cut_off(tree, draft);
    }
    cfs_node_rename(tree, node, NULL, CFS_ROLE_SCRATCH);
    if (remains && !node->draft) {
        cfs_draft_new(tree, node, cfs_span_of(remains));
    }
    cfs_node_collect(tree, node);
}

void cfs_node_collect(cfs_tree *tree, struct cfs_node *node)
{
    if (node->handles > 0) {
        return;
    }
    if (!node->path && node->draft) {
        cfs_draft_free(tree, node->draft);
    }
    if (node->references == 0 && !has_its_name(tree, node)) {
        cfs_node_rename(tree, node, NULL, node->role);
        g_hash_table_remove(tree->nodes, &node->inode);
    }
}

void cfs_tree_forget(cfs_tree *tree, uint64_t inode, uint64_t count)
{
    struct cfs_node *node = g_hash_table_lookup(tree->nodes, &inode);
    if (!node) {
        return;
    }
    node->references -= MIN(count, node->references);
    if (node->references == 0) {
        g_hash_table_remove(tree->vouched, node);
        cfs_node_collect(tree, node);
    }
}

GBytes *cfs_node_content(cfs_tree *tree, const struct cfs_node *node, GError **error)
{
    if (node->draft) {
        return cfs_span_copy(cfs_span_of_array(node->draft->bytes));
    }
    if (!node->path) {
        cfs_error_set(error, CFS_ERROR_STALE, "a file that is still open has left the image");
        return NULL;
    }
    return node->role == CFS_ROLE_REPORT ? report_text(tree, node->path)
                                         : cfs_tree_content(tree, node->path, error);
}

void cfs_node_stamp(struct cfs_node *node)
{
    clock_gettime(CLOCK_REALTIME, &node->modified);
    node->changed = node->modified;
}

void cfs_node_doubt(cfs_tree *tree, struct cfs_node *node)
{
    node->generation = 0;
    if (g_hash_table_remove(tree->vouched, node)) {
        tree->host->invalidate(tree->host, node->inode);
    }
}

/* The new time is what makes the kernel drop the pages that it has. */
void cfs_node_touch(cfs_tree *tree, struct cfs_node *node)
{
    cfs_node_stamp(node);
    node->version++;
    cfs_node_doubt(tree, node);
}

void cfs_node_touch_folder_of(cfs_tree *tree, const char *path)
{
    g_autofree char *above = cfs_name_folder(path);
    struct cfs_node *folder = g_hash_table_lookup(tree->named, above);
    if (folder) {
        cfs_node_stamp(folder);
        folder->version++;
        tree->host->invalidate(tree->host, folder->inode);
    }
}

void cfs_node_renew_report(cfs_tree *tree, const char *name)
{
    struct cfs_node *node = g_hash_table_lookup(tree->named, name);
    if (node) {
        cfs_node_doubt(tree, node);
    }
    cfs_node_touch_folder_of(tree, name);
}

void cfs_node_update(cfs_tree *tree, struct cfs_node *node)
{
    if (node->draft || node->generation == tree->generation) {
        return;
    }
    uint64_t fingerprint = 0;
    if (node->type != CFS_ENTRY_FOLDER) {
        g_autoptr(GBytes) content = cfs_node_content(tree, node, NULL);
        fingerprint = content ? cfs_span_hash(cfs_span_of(content)) : 0;
        /* What does not read must not look empty: tar would never open it, and so never know. */
        node->size = content ? g_bytes_get_size(content) : MAX(node->size, 1);
    } else if (node->path) {
        fingerprint = cfs_tree_fingerprint(tree, node->path);
    }
    if (node->was_shown ? fingerprint != node->fingerprint : node->role == CFS_ROLE_REPORT) {
        cfs_node_touch(tree, node);
    }
    node->was_shown = true;
    node->fingerprint = fingerprint;
    node->generation = tree->generation;
}

mode_t cfs_node_format(const struct cfs_node *node)
{
    static const mode_t formats[] = {
        [CFS_ENTRY_FOLDER] = S_IFDIR,
        [CFS_ENTRY_FILE] = S_IFREG,
        [CFS_ENTRY_SYMLINK] = S_IFLNK,
    };
    return formats[node->type];
}

static mode_t permissions_of(cfs_tree *tree, const struct cfs_node *node)
{
    if (node->type == CFS_ENTRY_SYMLINK) {
        return 0777;
    }
    if (node->role == CFS_ROLE_SCRATCH) {
        return node->mode;
    }
    if (node->type == CFS_ENTRY_FOLDER) {
        return 0755;
    }
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, node->path);
    return entry && entry->writable && !tree->options.read_only ? 0644 : 0444;
}

void cfs_node_status(cfs_tree *tree, struct cfs_node *node, struct cfs_status *status)
{
    cfs_node_update(tree, node);
    node->mode = permissions_of(tree, node);
    size_t size = node->draft ? node->draft->bytes->len : node->size;
    *status = (struct cfs_status){
        .stat = {.st_ino = node->inode,
                 .st_mode = cfs_node_format(node) | node->mode,
                 .st_nlink = node->path != NULL,
                 .st_uid = tree->owner,
                 .st_gid = tree->group,
                 .st_size = (off_t)size,
                 .st_blocks = (blkcnt_t)((size + 511) / 512),
                 .st_atim = node->modified,
                 .st_mtim = node->modified,
                 .st_ctim = node->changed},
        /* A release may take a draft back after its close has returned. */
        .stat_lasts = !node->draft,
        /* A scratch file may be renamed onto a symlink, which then has to reappear. */
        .name_lasts = node->role == CFS_ROLE_LISTED,
    };
    if (status->stat_lasts) {
        g_hash_table_add(tree->vouched, node);
    }
}

int cfs_tree_stat(cfs_tree *tree, uint64_t inode, struct cfs_status *status)
{
    /* The kernel throws an answer away if its inode is invalidated while it waits. */
    g_hash_table_remove(tree->vouched, g_hash_table_lookup(tree->nodes, &inode));
    cfs_tree_refresh(tree);
    struct cfs_node *node = cfs_node_get(tree, inode, true);
    if (!node) {
        return ESTALE;
    }
    cfs_node_status(tree, node, status);
    return 0;
}

int cfs_tree_read_link(cfs_tree *tree, uint64_t inode, char **text)
{
    cfs_tree_refresh(tree);
    const struct cfs_node *node = cfs_node_get(tree, inode, false);
    if (!node) {
        return ESTALE;
    }
    if (node->type != CFS_ENTRY_SYMLINK) {
        return EINVAL;
    }
    g_autoptr(GBytes) content = cfs_node_content(tree, node, NULL);
    *text = g_strndup(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    return 0;
}

int cfs_tree_set_mode(cfs_tree *tree, uint64_t inode, mode_t mode)
{
    struct cfs_node *node = cfs_node_get(tree, inode, true);
    if (!node) {
        return ESTALE;
    }
    node->mode = mode & 0777;
    return 0;
}

int cfs_tree_set_time(cfs_tree *tree, uint64_t inode, struct timespec modified)
{
    struct cfs_node *node = cfs_node_get(tree, inode, true);
    if (!node) {
        return ESTALE;
    }
    cfs_node_update(tree, node);
    cfs_node_stamp(node);
    node->modified = modified;
    return 0;
}
