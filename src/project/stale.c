#include "cartfs/project/stale.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "cartfs/project/commit.h"

#define FOLDER "stale"

enum {
    /* Each commit that is read costs a scan of the image. */
    COMMITS_TO_READ = 256
};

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

/* The image before the commit at `index`; NULL if that commit did not lead to `after`. */
static cfs_snapshot *step_back(const cfs_project *project, const cfs_state *state, size_t index,
                               const cfs_snapshot *after)
{
    g_autoptr(GVariant) record =
        cfs_state_load_record(&project->sidecar, cfs_state_commit(state, index)->id, NULL);
    return record ? cfs_record_restore(record, CFS_BEFORE, after) : NULL;
}

GPtrArray *cfs_stale_list_earlier(const cfs_project *project, const char *path, GBytes *since)
{
    GPtrArray *contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(cfs_state) state = cfs_sidecar_check_format(&project->sidecar, NULL)
                                     ? cfs_state_load(&project->sidecar, false, NULL)
                                     : NULL;
    size_t position = state ? state->position : 0;
    size_t oldest = position - MIN(position, COMMITS_TO_READ);
    GBytes *newer = NULL;
    for (cfs_snapshot *image = cfs_snapshot_ref(cfs_project_snapshot(project)); image;) {
        g_autoptr(cfs_snapshot) after = image;
        const struct cfs_asset *asset = cfs_catalog_find(after->catalog, path);
        GBytes *content = asset ? asset->content : NULL;
        if (content && !newer && g_bytes_equal(content, since)) {
            newer = since;
        } else if (content && newer && !g_bytes_equal(content, newer)) {
            newer = g_bytes_ref(content);
            g_ptr_array_add(contents, newer);
        }
        image = position > oldest ? step_back(project, state, --position, after) : NULL;
    }
    return contents;
}
