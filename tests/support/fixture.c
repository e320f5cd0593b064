#include "support/fixture.h"

#include <fnmatch.h>

#include "cartfs/project/save.h"

#include "samples/shuffle.h"

static void copy_sample(const struct sample *sample, const char *folder)
{
    ck_assert_int_eq(g_mkdir_with_parents(folder, 0755), 0);
    g_autofree char *source = g_build_filename(test_samples(), sample->name, NULL);
    g_autoptr(GDir) files = g_dir_open(source, 0, NULL);
    ck_assert_ptr_nonnull(files);
    for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) {
        g_autofree char *path = g_build_filename(source, name, NULL);
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
        ck_assert_ptr_nonnull(file);
        g_autoptr(GBytes) content = g_mapped_file_get_bytes(file);
        sample_write_file(folder, name, cfs_span_of(content));
    }
}

const char *fixture_sample(const char *name)
{
    const struct sample *sample = sample_find(name);
    copy_sample(sample, name);
    return test_keep_text(g_build_filename(name, sample->image, NULL));
}

cfs_project *fixture_open(const char *image)
{
    g_autoptr(GError) error = NULL;
    cfs_project *project =
        cfs_project_open(&(struct cfs_request){.image = image}, &cfs_system_io, &error);
    assert_no_error(error);
    return project;
}

void fixture_reopen(cfs_project **project)
{
    g_autofree char *image = g_strdup(cfs_project_file(*project, 0));
    cfs_project_free(*project);
    *project = fixture_open(image);
}

const struct cfs_asset *fixture_asset(const cfs_project *project, const char *path)
{
    const struct cfs_asset *asset = cfs_catalog_find(cfs_project_snapshot(project)->catalog, path);
    ck_assert_msg(asset, "no asset %s", path);
    return asset;
}

struct cfs_span fixture_content(const cfs_project *project, const char *path)
{
    const struct cfs_asset *asset = fixture_asset(project, path);
    ck_assert_msg(asset->content, "%s: %s", path, asset->damage);
    return test_keep(g_bytes_ref(asset->content));
}

static bool save(cfs_project *project, const char *path, struct cfs_span content,
                 cfs_outcome *outcome, GError **error)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) bytes = cfs_span_copy(content);
    cfs_changes_set(changes, path, bytes);
    return cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, error);
}

const char *fixture_save(cfs_project *project, const char *path, struct cfs_span content)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    save(project, path, content, outcome, &error);
    assert_no_error(error);
    GString *warnings = g_string_new(NULL);
    for (guint i = 0; i < outcome->warnings->len; i++) {
        g_autofree char *line = cfs_note_describe(cfs_notes_at(outcome->warnings, i));
        g_string_append_printf(warnings, "%s\n", line);
    }
    return test_keep_text(g_string_free(warnings, FALSE));
}

void fixture_refuse(cfs_project *project, const char *path, struct cfs_span content,
                    enum cfs_error_code code, const char *part)
{
    struct cfs_stamp stamps[CFS_PART_COUNT] = {0};
    for (size_t i = 0; i < CFS_PART_COUNT; i++) {
        stamps[i] =
            cfs_file_stamp(cfs_project_file(project, i) ? cfs_project_file(project, i) : "");
    }
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    ck_assert_msg(!save(project, path, content, outcome, &error), "%s was saved", path);
    assert_error(error, code, part);
    for (size_t i = 0; i < CFS_PART_COUNT; i++) {
        const char *file = cfs_project_file(project, i);
        ck_assert(!file || cfs_stamp_equal(stamps[i], cfs_file_stamp(file)));
    }
}

struct cfs_span fixture_patched(struct cfs_span content, size_t at, struct cfs_span bytes)
{
    ck_assert_uint_le(at, content.size);
    GByteArray *patched = g_byte_array_new();
    cfs_append(patched, cfs_span_slice(content, 0, at));
    cfs_append(patched, bytes);
    cfs_append(patched, cfs_span_from(content, at + bytes.size));
    return test_keep(g_byte_array_free_to_bytes(patched));
}

struct cfs_span fixture_shuffled(const cfs_project *project, const char *path, uint32_t seed,
                                 size_t count)
{
    return test_keep(sample_shuffle(fixture_asset(project, path), seed, count));
}

char **fixture_grids(const cfs_project *project, const struct sample *sample)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = 0; i < catalog->assets->len; i++) {
        const char *path = cfs_catalog_at(catalog, i)->path;
        if (fnmatch(sample->grids, path, FNM_PATHNAME) == 0) {
            g_ptr_array_add(paths, g_strdup(path));
        }
    }
    ck_assert_uint_gt(paths->len, 0);
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}
