/* Asking git about the repository that holds a file. */
#pragma once

#include "cartfs/cli/command.h"
#include "cartfs/compare/merge.h"

/* Runs a git command in the working folder, with the arguments that follow up to a NULL, and gives
 * what it printed. NULL if git fails or is not installed. */
GBytes *cfs_git(const char *command, ...) G_GNUC_NULL_TERMINATED;

/* The first line of such output, which this takes; NULL if there is none. */
char *cfs_git_line(GBytes *output);

/* As git decides it: a file with no zero byte is text. */
bool cfs_git_is_text(struct cfs_span bytes);

/* The file at `path` as a commit has it; NULL if that lacks it. */
GBytes *cfs_git_file(const char *commit, const char *path);

/* Whether git has left `path`, or a file in that folder, unmerged. */
bool cfs_git_is_unmerged(const char *path);

/* Whether the index has that version of the folder's unmerged files as `commit` has them. */
bool cfs_git_stage_is_from(const char *folder, enum cfs_version version, const char *commit);

/* The newest commit that gave `path` the content that `file` has; NULL if none did. */
char *cfs_git_commit_of(const char *path, const char *file);

/* A temporary folder that holds an image as some commit has it. */
typedef struct cfs_checkout {
    char *folder;
    struct cfs_request request; /* opens the image there */
    GPtrArray *paths;           /* the memory behind `request` */
} cfs_checkout;

/* An empty folder, for a set that will be written there. */
cfs_checkout *cfs_checkout_new(GError **error);

/* An image of one file as the index has it in an unfinished merge. */
cfs_checkout *cfs_checkout_stage(const struct cfs_request *request, enum cfs_version version,
                                 GError **error);

/* The request's image. The commit's other files beside it come too, and so do those that git does
 * not track, since a set may need the game's EXE. */
cfs_checkout *cfs_checkout_image(const struct cfs_request *request, const char *commit,
                                 GError **error);

/* The file of that name in the folder; NULL if there is none. */
GBytes *cfs_checkout_read(const cfs_checkout *checkout, const char *name);

/* Removes the folder. */
void cfs_checkout_free(cfs_checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_checkout, cfs_checkout_free)
