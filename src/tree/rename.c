/* An asset is a name: renaming onto it saves, and renaming it away makes a scratch file. As on any
 * file system, the inode that is renamed takes the name. A rename into a free slot moves or adds
 * a level. */
#include <errno.h>

#include "cartfs/tree/arrival.h"
#include "cartfs/tree/level.h"
#include "cartfs/tree/name.h"
#include "cartfs/tree/refusal.h"
#include "cartfs/tree/resolve.h"
#include "cartfs/tree/save.h"

typedef struct {
    char *from, *to;
    struct cfs_node *source;
    struct cfs_span content;   /* the source's, lent by its draft or by `stored` */
    GBytes *stored;            /* or NULL */
    struct cfs_node *replaced; /* or NULL */
    GBytes *last_content;      /* for those who have `replaced` open */
} renaming;

static void clear_move(renaming *move)
{
    g_free(move->from);
    g_free(move->to);
    g_bytes_unref(move->stored);
    g_bytes_unref(move->last_content);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(renaming, clear_move)

/* Frees both names, and gives the source a draft of what it carries. */
static struct cfs_draft *vacate(cfs_tree *tree, const renaming *move)
{
    if (move->replaced) {
        cfs_node_unlink(tree, move->replaced, move->last_content);
    }
    if (cfs_listing_find(tree->listing, move->from)) {
        cfs_name_remove(tree, move->from);
    }
    cfs_node_touch_folder_of(tree, move->from);
    return move->source->draft ? move->source->draft
                               : cfs_draft_new(tree, move->source, move->content);
}

static int move_to_scratch(cfs_tree *tree, const renaming *move)
{
    g_autoptr(GError) error = NULL;
    if (!move->replaced && !cfs_name_check_scratch(tree, move->to, move->source->type, &error)) {
        /* The tool may now delete its temporary file. No save could ever clear a line in
         * ERRORS.txt for this name, so there is none. */
        g_autofree char *line = NULL;
        cfs_keep_aside(tree, CFS_KEEP_REFUSED, move->to, move->content, error->message, &line);
        cfs_tree_log(tree, CFS_LOG_ERROR, "refused %s", line);
        return cfs_error_to_errno(error);
    }
    bool was_listed = move->source->role == CFS_ROLE_LISTED;
    if (was_listed && !cfs_tree_check_scratch(tree, move->to, 1, move->content.size, &error)) {
        return cfs_tree_log_error(tree, error);
    }
    if (was_listed && move->source->draft) {
        /* Its writers mean to save the asset, and would be editing a backup that may soon go. */
        cfs_draft_make_stale(tree, move->source->draft);
    }
    struct cfs_draft *draft = vacate(tree, move);
    if (was_listed) {
        draft->origin = g_strdup(move->from);
    }
    cfs_node_rename(tree, move->source, move->to, CFS_ROLE_SCRATCH);
    return 0;
}

static void bind_or_free(cfs_tree *tree, struct cfs_draft *draft, const char *path)
{
    if (draft->writers->len > 0) {
        cfs_draft_bind(tree, draft, path);
    } else {
        cfs_draft_free(tree, draft);
    }
}

/* `saved` is the listed path that the source stands for from now on. If that is not the name it was
 * given, the name is a symlink's, and goes back to the symlink. */
static void take_over(cfs_tree *tree, const renaming *move, const char *saved)
{
    bind_or_free(tree, vacate(tree, move), saved);
    if (strcmp(saved, move->to) == 0) {
        cfs_node_rename(tree, move->source, move->to, CFS_ROLE_LISTED);
    } else {
        cfs_node_rename(tree, move->source, NULL, CFS_ROLE_SCRATCH);
        cfs_node_collect(tree, move->source);
    }
}

/* `entry` is NULL for a file that adds a level. */
static int move_onto_listed(cfs_tree *tree, const renaming *move, const struct cfs_entry *entry)
{
    if (move->source->type == CFS_ENTRY_SYMLINK) {
        g_autoptr(GBytes) text = cfs_tree_content(tree, move->to, NULL);
        if (entry->type != CFS_ENTRY_SYMLINK || !cfs_span_equal(cfs_span_of(text), move->content)) {
            return EPERM;
        }
        take_over(tree, move, move->to);
        return 0;
    }
    g_autofree char *saved = g_strdup(entry && entry->target ? entry->target : move->to);
    if (cfs_tree_is_folder(tree, saved)) {
        cfs_tree_log(tree, CFS_LOG_ERROR, "%s: leads to a folder; name a file in it", move->to);
        return EISDIR;
    }
    const struct cfs_draft *draft = move->source->draft;
    uint64_t generation = tree->generation;
    int failure = cfs_save_content(tree, saved, move->content, draft);
    if (failure) {
        return failure;
    }
    /* After a refusal vim moves its backup into place, which must not hide the refusal. */
    if (tree->generation != generation || !draft || g_strcmp0(draft->origin, move->to) != 0) {
        cfs_refusal_clear(tree, saved);
    }
    take_over(tree, move, saved);
    return 0;
}

/* Gives a scratch folder, and all that is in it, their new names. */
static void rename_scratch(cfs_tree *tree, const char *from, const char *to)
{
    g_autoptr(GPtrArray) inside = cfs_name_list_scratch(tree, from);
    g_ptr_array_add(inside, g_tree_lookup(tree->scratch, from));
    for (guint i = 0; i < inside->len; i++) {
        struct cfs_node *node = inside->pdata[i];
        g_autofree char *path = g_strconcat(to, node->path + strlen(from), NULL);
        cfs_node_rename(tree, node, path, CFS_ROLE_SCRATCH);
    }
}

/* mv would report EINVAL as a folder that is moved into itself. */
static int refuse_level(cfs_tree *tree, const char *path, const GError *error)
{
    int failure = cfs_refusal_note(tree, path, error);
    return failure == EINVAL ? EPERM : failure;
}

/* Each of the files that the level took stands for its asset from now on. */
static void adopt_files(cfs_tree *tree, const cfs_incoming_files *files)
{
    for (guint i = 0; i < files->len; i++) {
        const struct cfs_incoming_file *file = files->pdata[i];
        struct cfs_node *node = g_tree_lookup(tree->scratch, file->name);
        if (cfs_listing_find(tree->listing, file->name)) {
            bind_or_free(tree, node->draft, file->name);
            cfs_node_rename(tree, node, file->name, CFS_ROLE_LISTED);
        }
    }
}

/* A scratch folder that is renamed into a free slot adds the level that it holds, all at once. */
static int add_folder(cfs_tree *tree, const renaming *move, const char *level)
{
    g_autoptr(cfs_incoming_files) files = cfs_incoming_files_new();
    g_autoptr(GPtrArray) inside = cfs_name_list_scratch(tree, move->from);
    for (guint i = 0; i < inside->len; i++) {
        const struct cfs_node *node = inside->pdata[i];
        g_autofree char *path = g_strconcat(move->to, node->path + strlen(move->from), NULL);
        g_autoptr(GBytes) content = cfs_node_content(tree, node, NULL);
        if (node->type == CFS_ENTRY_FILE) {
            cfs_incoming_files_add(files, path, path, content);
        }
    }
    /* With its new name the folder is adopted as soon as the image has the level. */
    rename_scratch(tree, move->from, move->to);
    g_autoptr(GError) error = NULL;
    if (!cfs_level_fill(tree, (struct cfs_filling){.level = level, .files = files}, &error)) {
        if (move->source->role == CFS_ROLE_SCRATCH) {
            rename_scratch(tree, move->to, move->from);
        }
        return refuse_level(tree, move->to, error);
    }
    adopt_files(tree, files);
    cfs_refusal_clear(tree, move->to);
    cfs_node_touch_folder_of(tree, move->from);
    return 0;
}

/* A scratch folder takes what is in it along, and never replaces anything of the image. */
static int move_folder(cfs_tree *tree, const renaming *move)
{
    g_autoptr(GPtrArray) in_the_way = cfs_name_list_scratch(tree, move->to);
    if (in_the_way->len > 0) {
        return ENOTEMPTY;
    }
    if (cfs_listing_find(tree->listing, move->to)) {
        return EPERM;
    }
    g_autofree char *level = cfs_level_made_at(tree, move->to, CFS_ENTRY_FOLDER);
    if (level) {
        return add_folder(tree, move, level);
    }
    g_autoptr(GError) error = NULL;
    if (!cfs_name_check_scratch(tree, move->to, CFS_ENTRY_FOLDER, &error)) {
        return cfs_tree_log_error(tree, error);
    }
    vacate(tree, move);
    rename_scratch(tree, move->from, move->to);
    return 0;
}

static bool is_fixed(const struct cfs_node *node)
{
    return node && (node->role == CFS_ROLE_REPORT ||
                    (node->role == CFS_ROLE_LISTED && node->type == CFS_ENTRY_FOLDER));
}

static int prepare(cfs_tree *tree, renaming *move, bool may_replace, pid_t process)
{
    move->source = cfs_node_at(tree, move->from);
    move->replaced = cfs_node_at(tree, move->to);
    if (!move->source) {
        return ENOENT;
    }
    if (move->replaced && !may_replace && cfs_name_find(tree, move->to, process)) {
        return EEXIST;
    }
    if (is_fixed(move->source) || is_fixed(move->replaced)) {
        return EPERM;
    }
    bool is_folder = move->source->type == CFS_ENTRY_FOLDER;
    if (move->replaced && is_folder != (move->replaced->type == CFS_ENTRY_FOLDER)) {
        return is_folder ? ENOTDIR : EISDIR;
    }
    move->last_content = move->replaced ? cfs_node_last_content(tree, move->replaced) : NULL;
    if (move->source->draft) {
        move->content = cfs_span_of_array(move->source->draft->bytes);
        return 0;
    }
    g_autoptr(GError) error = NULL;
    move->stored = cfs_node_content(tree, move->source, &error);
    if (!move->stored) {
        return cfs_tree_log_error(tree, error);
    }
    move->content = cfs_span_of(move->stored);
    return 0;
}

/* Whether the name is a level's own, and `other` a slot of the same kind. */
static bool is_level_for(cfs_tree *tree, const char *path, const char *other)
{
    const struct cfs_node *node = cfs_node_at(tree, path);
    g_autofree char *above = cfs_name_folder(other);
    return node && node->role == CFS_ROLE_LISTED && cfs_listing_find(tree->listing, path) &&
           cfs_level_is_slot(tree, path, node->type) &&
           cfs_level_is_slot(tree, other, node->type) && !g_tree_lookup(tree->scratch, above) &&
           !g_str_equal(path, other);
}

/* A file that is renamed onto a taken slot is saved there, as any other would be. */
static bool moves_a_level(cfs_tree *tree, const renaming *move)
{
    return is_level_for(tree, move->from, move->to) &&
           (cfs_tree_is_folder(tree, move->from) ||
            (!cfs_listing_find(tree->listing, move->to) && !cfs_node_at(tree, move->to)));
}

static int move_level(cfs_tree *tree, const renaming *move, bool swaps)
{
    cfs_arrivals_end(tree, move->from);
    cfs_arrivals_end(tree, move->to);
    g_autoptr(GError) error = NULL;
    if (!cfs_level_move(tree, move->from, move->to, swaps, &error)) {
        return refuse_level(tree, move->to, error);
    }
    cfs_node_touch_folder_of(tree, move->from);
    cfs_node_touch_folder_of(tree, move->to);
    return 0;
}

static int resolve(cfs_tree *tree, struct cfs_name from, struct cfs_name to, renaming *move)
{
    int failure = cfs_name_resolve_to_change(tree, from, &move->from);
    return failure ? failure : cfs_name_resolve(tree, to, &move->to);
}

int cfs_tree_exchange(cfs_tree *tree, struct cfs_name one, struct cfs_name other)
{
    g_auto(renaming) move = {0};
    int failure = resolve(tree, one, other, &move);
    if (failure) {
        return failure;
    }
    return is_level_for(tree, move.from, move.to) && is_level_for(tree, move.to, move.from)
               ? move_level(tree, &move, true)
               : EINVAL;
}

int cfs_tree_rename(cfs_tree *tree, struct cfs_name from, struct cfs_name to, bool may_replace)
{
    g_auto(renaming) move = {0};
    int failure = resolve(tree, from, to, &move);
    if (!failure && moves_a_level(tree, &move)) {
        return !may_replace && cfs_node_at(tree, move.to) ? EEXIST : move_level(tree, &move, false);
    }
    failure = failure ? failure : prepare(tree, &move, may_replace, to.process);
    if (failure || move.source == move.replaced) {
        return failure;
    }
    const struct cfs_entry *entry = cfs_listing_find(tree->listing, move.to);
    g_autofree char *level = entry || move.source->type != CFS_ENTRY_FILE
                                 ? NULL
                                 : cfs_level_made_at(tree, move.to, CFS_ENTRY_FILE);
    if (move.source->type == CFS_ENTRY_FOLDER) {
        failure = move_folder(tree, &move);
    } else {
        failure =
            entry || level ? move_onto_listed(tree, &move, entry) : move_to_scratch(tree, &move);
    }
    cfs_name_restore(tree, move.to);
    return failure;
}
