/* The files in a set's folder: what their names suggest, and how well their bytes fit together.
 * Lists are GPtrArrays of paths. */
#pragma once

#include "cartfs/catalog/report.h"
#include "cartfs/games/ted5/set.h"

/* What a file's name suggests, in any letter case. These are bits, so a search can take several. */
enum cfs_ted5_role {
    CFS_TED5_ROLE_NONE = 1, /* any other name, which may be a renamed data file's */
    CFS_TED5_ROLE_DATA = 2,
    CFS_TED5_ROLE_EDITOR_HEAD = 4,
    CFS_TED5_ROLE_HEAD = 8,
    CFS_TED5_ROLE_DICTIONARY = 16,
    CFS_TED5_ROLE_HEADS = CFS_TED5_ROLE_EDITOR_HEAD | CFS_TED5_ROLE_HEAD,
};

enum cfs_ted5_role cfs_ted5_role_of(const char *path);

/* The extension pairs the files of a set, and is all that follows the name's first dot. It is
 * borrowed from `path`. */
const char *cfs_ted5_extension_of(const char *path);

/* Whether two paths lead to one file. A GEqualFunc. */
gboolean cfs_ted5_is_same_file(gconstpointer a, gconstpointer b);
bool cfs_ted5_is_part(const char *const paths[CFS_PART_COUNT], const char *path);

/* The files with one of those roles and that extension, sorted, each once however many links lead
 * to it. With no extension given, any will do that is not doubled, as a backup's is. */
GPtrArray *cfs_ted5_find_files(const char *folder, enum cfs_ted5_role roles, const char *extension);

/* The same in the folder and with the extension of `partner`. */
GPtrArray *cfs_ted5_find_beside(const char *partner, enum cfs_ted5_role roles);

/* `head` and `dictionary` may be NULL. */
struct cfs_ted5_fit cfs_ted5_try_files(const char *data, const char *head, const char *dictionary);

/* How many of the head's maps decode in `data`, with the dictionary beside the head if any. */
size_t cfs_ted5_count_fitting_maps(const char *data, const char *head);

/* Whether all of the head's maps decode in a file beside it that has a data file's name. No renamed
 * file can then fit better, so the game's other files need not be read. */
bool cfs_ted5_has_own_data(const char *head);

/* The files with the head's extension that it fits best, those with a usual name first. A mod may
 * keep the stock data file beside its own, and its head may still fit some maps of that. */
GPtrArray *cfs_ted5_find_best_fits(const char *head);

/* The file that the head fits better than it does `data`; NULL if there is none. */
char *cfs_ted5_find_better_fit(const char *head, const char *data);

/* Warns of each head and data file that is present but not in use. */
void cfs_ted5_inspect_folder(const char *const paths[CFS_PART_COUNT], struct cfs_report *report);
