#include "fuzz/subject.h"

#include "cartfs/project/transaction.h"

cfs_snapshot *fuzz_snapshot(const struct sample *sample)
{
    static GHashTable *projects;
    projects = projects ? projects : g_hash_table_new(NULL, NULL);
    cfs_project *project = g_hash_table_lookup(projects, sample);
    if (!project) {
        g_mkdir_with_parents(sample->name, 0777);
        sample->write(sample->name);
        g_autofree char *image = g_build_filename(sample->name, sample->image, NULL);
        g_autoptr(GError) error = NULL;
        project = cfs_project_open(&(struct cfs_request){.image = image}, &cfs_system_io, &error);
        g_assert_no_error(error);
        g_hash_table_insert(projects, (gpointer)sample, project);
    }
    return cfs_project_snapshot(project);
}

const struct cfs_view *fuzz_view(const char *name)
{
    const struct cfs_view *const *view = cfs_views;
    while (!g_str_equal((*view)->name, name)) {
        view++;
    }
    return *view;
}

static void clear_view_file(gpointer file)
{
    g_free(((struct cfs_view_file *)file)->path);
}

GArray *fuzz_list_view(const struct cfs_view *view, const cfs_snapshot *snapshot)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct cfs_view_file));
    g_array_set_clear_func(files, clear_view_file);
    view->list(snapshot, files);
    return files;
}

bool fuzz_one_in(struct cfs_span input, unsigned count)
{
    return cfs_span_hash(input) % count == 0;
}

cfs_snapshot *fuzz_save(cfs_snapshot *snapshot, const cfs_changes *changes)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_result) result =
        cfs_transaction_run(snapshot, &(struct cfs_plan){.changes = changes}, outcome, &error);
    if (g_error_matches(error, CFS_ERROR, CFS_ERROR_FAILED)) {
        g_error("%s", error->message);
    }
    return fuzz_outcome(result, &error) ? cfs_snapshot_ref(result->snapshot) : NULL;
}

void fuzz_edit(cfs_snapshot *snapshot, const char *path, GBytes *content)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_set(changes, path, content);
    cfs_snapshot *saved = fuzz_save(snapshot, changes);
    g_clear_pointer(&saved, cfs_snapshot_unref);
}

void fuzz_show(cfs_snapshot *snapshot, const struct cfs_view *view, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) file = view->render(snapshot, path, &error);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    if (fuzz_outcome(file, &error) && view->parse &&
        fuzz_outcome(view->parse(snapshot, path, cfs_span_of(file), changes, &error), &error)) {
        g_autoptr(cfs_snapshot) saved = fuzz_save(snapshot, changes);
        if (saved && saved != snapshot) {
            g_error("saving the %s view of %s unchanged changes the image", view->name, path);
        }
    }
}
