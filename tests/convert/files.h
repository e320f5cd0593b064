/* Converting without saving. Results are valid until the test ends. */
#pragma once

#include "cartfs/convert/convert.h"

#include "support/pictures.h"

static inline struct cfs_span text_span(const char *text)
{
    return (struct cfs_span){(const uint8_t *)text, strlen(text)};
}

static inline cfs_changes *try_conversion(const cfs_project *project, const char *path,
                                          const char *name, struct cfs_span file, GError **error)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    ck_assert_msg(cfs_convert_takes(snapshot, path, name), "%s takes no %s", path, name);
    return cfs_convert(snapshot, path, (struct cfs_foreign_file){.name = name, .content = file},
                       changes, error)
               ? g_steal_pointer(&changes)
               : NULL;
}

/* What the file, given for `path`, says that the asset `wanted` should hold. */
static inline struct cfs_span converted(const cfs_project *project, const char *path,
                                        const char *name, struct cfs_span file, const char *wanted)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_changes) changes = try_conversion(project, path, name, file, &error);
    assert_no_error(error);
    GBytes *content = cfs_changes_content(changes, wanted);
    ck_assert_msg(content != NULL, "%s is not set", wanted);
    return test_keep(g_bytes_ref(content));
}

static inline const char *conversion_error(const cfs_project *project, const char *path,
                                           const char *name, struct cfs_span file)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_conversion(project, path, name, file, &error));
    return (const char *)test_keep(g_bytes_new(error->message, strlen(error->message) + 1)).data;
}
