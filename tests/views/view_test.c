/* What holds for every view. */
#include "cartfs/views/view.h"

#include "support/pictures.h"

enum {
    QUICK_COUNT = 32 /* files of each view, outside the soak tests */
};

/* Tries about `most` files, and returns the number of assets that they speak of. */
static guint assert_files_say_what_the_image_holds(cfs_project *project,
                                                   const struct cfs_view *view, guint most)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct cfs_view_file));
    view->list(snapshot, files);
    guint count = 0;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_array_index(files, struct cfs_view_file, i).path;
        if (!g_array_index(files, struct cfs_view_file, i).writable ||
            i % (1 + files->len / most) != 0) {
            continue;
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(cfs_changes) changes = cfs_changes_new();
        g_autoptr(GBytes) file = view->render(snapshot, path, &error);
        ck_assert_msg(file && view->parse(snapshot, path, cfs_span_of(file), changes, &error),
                      "%s: %s", path, error ? error->message : "");
        for (guint j = 0; j < changes->len; j++, count++) {
            const struct cfs_change *change = cfs_changes_at(changes, j);
            ck_assert_msg(cfs_asset_holds(fixture_asset(project, change->path), change->content),
                          "%s changes %s", path, change->path);
        }
    }
    return count;
}

TEST_WITH(every_file_written_back_unchanged_changes_no_asset, .repeat = 2 * sample_count(),
          .soak = sample_count(), .timeout = 120)
{
    g_autoptr(cfs_project) project = picture_sample(sample_at(_i % sample_count())->name);
    guint count = 0;
    for (const struct cfs_view *const *view = cfs_views; *view; view++) {
        count += assert_files_say_what_the_image_holds(
            project, *view, _i < sample_count() ? QUICK_COUNT : G_MAXUINT);
    }
    ck_assert_uint_gt(count, 0);
}
