/* An image on disk, with its sidecar: what every front end opens, reads and locks.
 * save.h changes it. */
#pragma once

#include "cartfs/catalog/alloc_map.h"
#include "cartfs/catalog/changes.h"
#include "cartfs/image/file.h"
#include "cartfs/project/outcome.h"
#include "cartfs/project/sidecar.h"
#include "cartfs/project/snapshot.h"

typedef struct cfs_project cfs_project;

/* Writes nothing, except to clear up after a save that was killed. It keeps absolute paths, so the
 * working folder may change afterwards. */
cfs_project *cfs_project_open(const struct cfs_request *request, const struct cfs_io *io,
                              GError **error);
void cfs_project_free(cfs_project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_project, cfs_project_free)

/* Borrowed until the next refresh, lock or save. It is the same pointer for as long as the image
 * is the same, so a caller that holds a reference can tell a change by comparing. */
cfs_snapshot *cfs_project_snapshot(const cfs_project *project);

/* The resolved path of a part's file, or NULL if there is no such part. Borrowed. */
const char *cfs_project_file(const cfs_project *project, size_t part);

/* The part that the file at `path` holds; CFS_PART_COUNT if it is none of the project's. */
size_t cfs_project_part_at(const cfs_project *project, const char *path);

/* The sidecar's path, whether or not it exists yet. Borrowed. */
const char *cfs_project_sidecar(const cfs_project *project);

/* Reloads if another program changed the files; otherwise it costs one stat a file. When they no
 * longer open, as in the middle of someone's write, it fails and the last snapshot stays. */
bool cfs_project_refresh(cfs_project *project, GError **error);

/* Keeps other cartfs processes from saving, and refreshes: for a caller that must look at the
 * snapshot and save without a gap. Makes the sidecar. Calls nest; hold it briefly. */
bool cfs_project_lock(cfs_project *project, GError **error);
void cfs_project_unlock(cfs_project *project);

/* Under the lock: clears up after an interrupted writer, loads the state, and makes sure of an
 * original. Locking does this already. */
bool cfs_project_load_sidecar(cfs_project *project, GError **error);

/* For a caller that must not block: false if another process holds the lock. After true, the next
 * cfs_project_lock need not wait, and its unlock ends the reservation. It writes nothing. */
bool cfs_project_reserve(cfs_project *project);

/* Ends a reservation that no lock has used, if there is one. */
void cfs_project_unreserve(cfs_project *project);

/* Whether cfs_project_lock gives another process CFS_LOCK_SECONDS to finish. At first it does. */
void cfs_project_wait_for_lock(cfs_project *project, bool wait);

/* The snapshot's free space. Without a readable sidecar, it is what the image alone shows. */
cfs_space *cfs_project_space(const cfs_project *project);

/* Such as "plain", or "zip, copier header". Borrowed until the next refresh. */
const char *cfs_project_form(const cfs_project *project);

/* A part of `snapshot` as a file in the form that the project's own has. */
GBytes *cfs_project_wrap(const cfs_project *project, const cfs_snapshot *snapshot, size_t part,
                         GError **error);

/* Whether another ROM has taken the image's name, so that the next save starts a new history. */
bool cfs_project_was_replaced(const cfs_project *project);

/* Keeps bytes that did not reach the image, durably and with the reason, and returns the absolute
 * path of the copy. It goes into the sidecar or, if that cannot be written, under the user's state
 * folder. Keeping the same bytes for the same path again gives the same copy. */
char *cfs_project_keep(cfs_project *project, enum cfs_keeping keeping, const char *path,
                       struct cfs_span content, const char *reason, GError **error);
