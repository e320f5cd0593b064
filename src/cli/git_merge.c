/* Git's merge driver, and the command that finishes a merge which the driver could not.
 *
 * Git hands a driver one file at a time, and only a file that both sides changed. So for a set of
 * files the driver merges the whole set from the three commits, and keeps its own file of the
 * result only if git will leave the others as the result has them. */
#include "cartfs/cli/git.h"
#include "cartfs/cli/merging.h"
#include "cartfs/cli/output.h"
#include "cartfs/cli/versions.h"
#include "cartfs/compare/merge_text.h"

enum {
    DRIVER_ARGUMENTS = CFS_VERSION_COUNT + 1
};

/* The commits of a merge, and the image as each has it. */
typedef struct {
    char *commits[CFS_VERSION_COUNT];
    cfs_checkout *checkouts[CFS_VERSION_COUNT];
} history;

static void clear_history(history *sides)
{
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        g_free(sides->commits[i]);
        g_clear_pointer(&sides->checkouts[i], cfs_checkout_free);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(history, clear_history)

enum operation {
    MERGE,
    PICK, /* a cherry-pick, or one step of a rebase */
    REVERT,
};

static char *resolve(const char *revision, const char *suffix)
{
    g_autofree char *name = g_strconcat(revision, suffix, "^{commit}", NULL);
    return cfs_git_line(cfs_git("rev-parse", "--verify", "--quiet", name, NULL));
}

/* False if `revision` names no commit, or one with no base. */
static bool find_commits(history *sides, enum operation operation, const char *revision)
{
    char **commits = sides->commits;
    commits[CFS_THEIRS] = resolve(revision, operation == REVERT ? "^" : "");
    if (!commits[CFS_THEIRS]) {
        return false;
    }
    commits[CFS_OURS] = resolve("HEAD", "");
    commits[CFS_BASE] = operation == MERGE
                            ? cfs_git_line(cfs_git("merge-base", "HEAD", commits[CFS_THEIRS], NULL))
                            : resolve(revision, operation == PICK ? "^" : "");
    return commits[CFS_OURS] && commits[CFS_BASE];
}

/* While its drivers run, `git merge` names the other commit in the environment, and `git rebase` on
 * the last line of a file. Other commands do not tell. */
static bool find_running_commits(history *sides)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_str_has_prefix(*name, "GITHEAD_")) {
            return find_commits(sides, MERGE, *name + strlen("GITHEAD_"));
        }
    }
    g_autofree char *path =
        cfs_git_line(cfs_git("rev-parse", "--git-path", "rebase-merge/done", NULL));
    g_autofree char *steps = NULL;
    if (!path || !g_file_get_contents(path, &steps, NULL, NULL)) {
        return false;
    }
    const char *newline = strrchr(g_strchomp(steps), '\n');
    g_auto(GStrv) words = g_strsplit(newline ? newline + 1 : steps, " ", 3);
    return g_strv_length(words) > 1 && find_commits(sides, PICK, words[1]);
}

/* Git may leave REBASE_HEAD behind after a rebase has ended, and does not record which parent
 * `cherry-pick -m` was given. So the commits count only if the unmerged files in `folder` came from
 * them. The base of a merge is not checked, since git may have made it from several. */
static bool find_stopped_commits(history *sides, const char *folder)
{
    static const struct {
        const char *name;
        enum operation operation;
    } heads[] = {{"MERGE_HEAD", MERGE},
                 {"CHERRY_PICK_HEAD", PICK},
                 {"REVERT_HEAD", REVERT},
                 {"REBASE_HEAD", PICK}};
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++) {
        g_autofree char *commit = resolve(heads[i].name, "");
        if (commit) {
            return find_commits(sides, heads[i].operation, commit) &&
                   cfs_git_stage_is_from(folder, CFS_THEIRS, sides->commits[CFS_THEIRS]) &&
                   (heads[i].operation == MERGE ||
                    cfs_git_stage_is_from(folder, CFS_BASE, sides->commits[CFS_BASE]));
        }
    }
    return false;
}

/* A set comes from the commits. One file comes from the index, which has its three versions after
 * any command that merges. */
static bool check_out(history *sides, struct cfs_request request, bool is_set,
                      struct cfs_merging *merging, GError **error)
{
    for (enum cfs_version i = 0; i < CFS_VERSION_COUNT; i++) {
        sides->checkouts[i] = is_set ? cfs_checkout_image(&request, sides->commits[i], error)
                                     : cfs_checkout_stage(&request, i, error);
        if (!sides->checkouts[i]) {
            return false;
        }
        merging->inputs[i] = sides->checkouts[i]->request;
    }
    return true;
}

/* Whether each file of the result that git does not hand to a driver is as git will leave it. */
static bool git_agrees(const history *sides, const cfs_checkout *result)
{
    g_autoptr(GDir) folder = g_dir_open(result->folder, 0, NULL);
    bool agrees = folder != NULL;
    for (const char *name = NULL; agrees && (name = g_dir_read_name(folder));) {
        g_autoptr(GBytes) base = cfs_checkout_read(sides->checkouts[CFS_BASE], name);
        g_autoptr(GBytes) ours = cfs_checkout_read(sides->checkouts[CFS_OURS], name);
        g_autoptr(GBytes) theirs = cfs_checkout_read(sides->checkouts[CFS_THEIRS], name);
        g_autoptr(GBytes) merged = cfs_checkout_read(result, name);
        if (cfs_bytes_equal(base, ours)) {
            agrees = cfs_bytes_equal(merged, theirs);
        } else if (cfs_bytes_equal(base, theirs) || cfs_bytes_equal(ours, theirs)) {
            agrees = cfs_bytes_equal(merged, ours);
        } else {
            agrees = base && ours && theirs;
        }
    }
    return agrees;
}

static bool were_handed(const history *sides, GBytes *const handed[CFS_VERSION_COUNT],
                        const char *path)
{
    bool are_same = true;
    for (size_t i = 0; are_same && i < CFS_VERSION_COUNT; i++) {
        g_autoptr(GBytes) committed = cfs_git_file(sides->commits[i], path);
        are_same = cfs_bytes_equal(committed, handed[i]);
    }
    return are_same;
}

static enum cfs_exit leave_to_user(const char *path, const char *reason)
{
    cfs_say("%s: %s; run `cartfs git-merge` on it to merge the whole set", path, reason);
    return CFS_EXIT_FAILED;
}

static enum cfs_exit write_result(const struct cfs_call *call, GBytes *content)
{
    g_autoptr(GError) error = NULL;
    return cfs_file_replace(&cfs_system_io, call->arguments[CFS_OURS], cfs_span_of(content), &error)
               ? CFS_EXIT_OK
               : cfs_say_trouble(error);
}

static enum cfs_exit drive_set(const struct cfs_call *call, GBytes *const handed[CFS_VERSION_COUNT],
                               struct cfs_merging merging)
{
    const char *path = merging.name;
    g_auto(history) sides = {0};
    if (!find_running_commits(&sides) || !were_handed(&sides, handed, path)) {
        return leave_to_user(path, "git does not say which commits it is merging");
    }
    g_autoptr(GError) error = NULL;
    if (!check_out(&sides, cfs_call_request(call, path), true, &merging, &error)) {
        return cfs_say_trouble(error);
    }
    /* A result keeps the layout of the side that it starts from. If only they changed the head, git
     * takes theirs, which then fits only a result that starts from theirs. */
    for (enum cfs_version first = CFS_OURS; first <= CFS_THEIRS; first++) {
        g_autoptr(cfs_checkout) result = cfs_checkout_new(&error);
        if (!result) {
            return cfs_say_trouble(error);
        }
        merging.out = result->folder;
        merging.inputs[CFS_OURS] = sides.checkouts[first]->request;
        merging.inputs[CFS_THEIRS] = sides.checkouts[CFS_OURS + CFS_THEIRS - first]->request;
        enum cfs_exit status = cfs_merging_run(call, &merging);
        if (status != CFS_EXIT_OK) {
            return status;
        }
        g_autoptr(GBytes) content = cfs_checkout_read(result, path);
        if (content && git_agrees(&sides, result)) {
            return write_result(call, content);
        }
    }
    return leave_to_user(path, "the merge also changes a file that git does not hand to cartfs");
}

/* Git's own merge by lines does the rest, and marks the rows that conflict. */
static enum cfs_exit drive_text(const struct cfs_call *call, GBytes *texts[CFS_VERSION_COUNT])
{
    char **files = call->arguments;
    cfs_merge_text_cells(texts);
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        g_autoptr(GError) error = NULL;
        if (!cfs_file_replace(&cfs_system_io, files[i], cfs_span_of(texts[i]), &error)) {
            return cfs_say_trouble(error);
        }
    }
    g_autoptr(GBytes) output =
        cfs_git("merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", files[CFS_OURS],
                files[CFS_BASE], files[CFS_THEIRS], NULL);
    return output ? CFS_EXIT_OK : CFS_EXIT_FAILED;
}

static enum cfs_exit drive_image(const struct cfs_call *call,
                                 GBytes *const handed[CFS_VERSION_COUNT])
{
    const char *path = call->arguments[CFS_VERSION_COUNT];
    struct cfs_merging merging = {
        .out = call->arguments[CFS_OURS],
        .name = path,
        .advice = "run `cartfs git-merge --ours` or `--theirs` on it, or edit a side",
    };
    g_autoptr(cfs_project) project = cfs_call_open(call, path, NULL);
    if (project && cfs_project_snapshot(project)->game->locate) {
        return drive_set(call, handed, merging);
    }
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        merging.inputs[i] = cfs_call_request(call, call->arguments[i]);
    }
    return cfs_merging_run(call, &merging);
}

static enum cfs_exit drive(const struct cfs_call *call)
{
    GBytes *handed[CFS_VERSION_COUNT] = {NULL};
    g_autoptr(GError) error = NULL;
    bool are_text = true;
    for (size_t i = 0; !error && i < CFS_VERSION_COUNT; i++) {
        handed[i] = cfs_file_read(call->arguments[i], CFS_IMAGE_LIMIT, NULL, &error);
        are_text = are_text && handed[i] && cfs_git_is_text(cfs_span_of(handed[i]));
    }
    enum cfs_exit status = error      ? cfs_say_trouble(error)
                           : are_text ? drive_text(call, handed)
                                      : drive_image(call, handed);
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        g_bytes_unref(handed[i]);
    }
    return status;
}

static enum cfs_exit finish(const struct cfs_call *call, enum cfs_version preferred)
{
    /* Git may have left a set with files of both sides, and then it need not open. */
    g_autoptr(cfs_project) project = cfs_call_open(call, call->request.image, NULL);
    bool is_folder = project && g_file_test(call->request.image, G_FILE_TEST_IS_DIR);
    const char *path = is_folder ? cfs_project_file(project, 0) : call->request.image;
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_set = !project || cfs_project_snapshot(project)->game->locate;
    if (!cfs_git_is_unmerged(is_set ? folder : path)) {
        cfs_say("%s: git has no unfinished merge of it here; see `git status`", path);
        return CFS_EXIT_TROUBLE;
    }
    g_auto(history) sides = {0};
    if (is_set && !find_stopped_commits(&sides, folder)) {
        cfs_say("%s: git does not record which commits this merge is of; use `cartfs merge` on "
                "copies of the three versions",
                path);
        return CFS_EXIT_TROUBLE;
    }
    struct cfs_merging merging = {
        .preferred = preferred,
        .out = is_set ? folder : path,
        .name = path,
        .advice = "choose a side with --ours or --theirs",
    };
    g_autoptr(GError) error = NULL;
    if (!check_out(&sides, cfs_call_request(call, path), is_set, &merging, &error)) {
        return cfs_say_trouble(error);
    }
    enum cfs_exit status = cfs_merging_run(call, &merging);
    if (status == CFS_EXIT_OK) {
        cfs_print_line("%s: merged; now `git add` %s", path, is_set ? "the set's files" : "it");
    }
    return status;
}

static enum cfs_exit run(struct cfs_call *call)
{
    gboolean ours = FALSE;
    gboolean theirs = FALSE;
    const GOptionEntry options[] = {CFS_OPTIONS_SIDES(&ours, &theirs), G_OPTION_ENTRY_NULL};
    if (!cfs_call_parse(call, options)) {
        return call->status;
    }
    if (ours && theirs) {
        return cfs_call_misused(call, "takes --ours or --theirs, not both");
    }
    if (call->count != 1 && (call->count != DRIVER_ARGUMENTS || ours || theirs)) {
        return cfs_call_misused(call, "expects IMAGE, or from git four files and no side");
    }
    cfs_call_share_profile(call, &call->arguments[call->count - 1]);
    return call->count == 1 ? finish(call, ours     ? CFS_OURS
                                           : theirs ? CFS_THEIRS
                                                    : CFS_BASE)
                            : drive(call);
}

const struct cfs_command cfs_command_git_merge = {
    .name = "git-merge",
    .usage = "IMAGE",
    .summary = "Finish a merge of an image that git stopped at",
    .details =
        "Merges the image again from git's versions, and writes all its files. Git itself runs\n"
        "this as `git-merge BASE OURS THEIRS PATH`, once `cartfs git-setup` has been run.",
    .examples = "  cartfs git-merge --theirs game.sfc && git add game.sfc\n"
                "  cartfs git-merge GAMEMAPS.WL6",
    .required_arguments = 1,
    .optional_arguments = DRIVER_ARGUMENTS - 1,
    .opens_image = true,
    .run = run,
};
