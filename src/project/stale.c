#include "cartfs/project/stale.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "cartfs/project/commit.h"

#define FOLDER "stale"

/* A mark is an empty file, so it needs no lock and cannot be half written. */
static char *path_of(const cfs_project *project, uint64_t key)
{
    return g_strdup_printf("%s/" FOLDER "/%016" PRIx64, cfs_project_sidecar(project), key);
}

void cfs_stale_mark(const cfs_project *project, uint64_t key)
{
    g_autofree char *path = path_of(project, key);
    int descriptor = cfs_sidecar_make_folder(&project->sidecar, FOLDER, NULL)
                         ? open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                         : -1;
    if (descriptor >= 0) {
        close(descriptor);
    }
}

void cfs_stale_unmark(const cfs_project *project, uint64_t key)
{
    g_autofree char *path = path_of(project, key);
    unlink(path);
}

bool cfs_stale_is_marked(const cfs_project *project, uint64_t key)
{
    g_autofree char *path = path_of(project, key);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
