#include "cartfs/cli/versions.h"

#include "cartfs/cli/output.h"
#include "cartfs/compare/versions.h"
#include "cartfs/games/profile/search.h"

enum cfs_exit cfs_say_trouble(const GError *error)
{
    cfs_say_error(error);
    return CFS_EXIT_TROUBLE;
}

void cfs_call_share_profile(struct cfs_call *call, char *const *images)
{
    for (; *images && !call->request.game && !call->request.profile; images++) {
        call->request.profile = cfs_profile_beside(*images);
    }
}

cfs_project *cfs_open_version(const cfs_project *first, struct cfs_request request, GError **error)
{
    g_autoptr(cfs_project) project = cfs_project_open(&request, &cfs_system_io, error);
    if (project &&
        !cfs_versions_check(cfs_project_snapshot(first), cfs_project_snapshot(project), error)) {
        g_prefix_error(error, "%s and %s: ", cfs_project_file(first, 0),
                       cfs_project_file(project, 0));
        return NULL;
    }
    return g_steal_pointer(&project);
}
