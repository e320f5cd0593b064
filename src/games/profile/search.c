#include "cartfs/games/profile/search.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "cartfs/base/order.h"
#include "cartfs/games/profile/built_in.h"
#include "cartfs/games/profile/game.h"
#include "cartfs/games/profile/read.h"

#define EXTENSION ".profile"

/* The file being opened: as it is, for a flat profile, and unwrapped, for a console's. */
struct subject {
    struct cfs_span file;
    struct cfs_span image; /* empty if the file does not unwrap */
    enum cfs_platform platform;
};

/* A dangling link counts, so that it is reported. */
static char *profile_at(const char *image)
{
    g_autofree char *path = g_strconcat(image, EXTENSION, NULL);
    struct stat status;
    return lstat(path, &status) == 0 ? g_steal_pointer(&path) : NULL;
}

char *cfs_profile_beside(const char *image)
{
    g_autofree char *resolved = realpath(image, NULL);
    if (!resolved || g_file_test(resolved, G_FILE_TEST_IS_DIR)) {
        return NULL;
    }
    char *path = profile_at(image);
    return path ? path : profile_at(resolved);
}

static GPtrArray *list_folder(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *path = g_build_filename(g_get_user_config_dir(), "cartfs", "profiles", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        const char *extension = strrchr(name, '.');
        if (*name != '.' && extension && g_ascii_strcasecmp(extension, EXTENSION) == 0) {
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
        }
    }
    g_ptr_array_sort(paths, cfs_by_text);
    return paths;
}

/* If a profile's platform could not be read, only its match bytes are compared. */
static bool fits(const cfs_profile *profile, const struct subject *subject)
{
    enum cfs_platform platform = profile->console ? profile->console->platform : subject->platform;
    if (platform == CFS_PLATFORM_FLAT) {
        return cfs_profile_matches_image(profile, subject->file);
    }
    return platform == subject->platform && cfs_profile_matches_image(profile, subject->image);
}

static char *why_unread(const cfs_ini *ini)
{
    return ini->error ? g_strdup(ini->error->message)
                      : g_strdup_printf("%s:1: nothing says which images this is for; add `match`",
                                        ini->path);
}

bool cfs_profile_search(GBytes *file, cfs_profile **found, GPtrArray *unread, GError **error)
{
    g_autoptr(GPtrArray) paths = list_folder();
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) container =
        paths->len > 0 ? cfs_container_unwrap(file, CFS_PLATFORM_DETECT, &image, NULL) : NULL;
    struct subject subject = {.file = cfs_span_of(file)};
    if (container) {
        subject.image = cfs_span_of(image);
        subject.platform = cfs_container_platform(container);
    }
    g_autoptr(cfs_profile) chosen = NULL;
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(cfs_profile) profile = cfs_profile_begin(cfs_ini_read(paths->pdata[i]));
        if (!cfs_profile_has_matches(profile)) {
            g_ptr_array_add(unread, why_unread(profile->ini));
        } else if (fits(profile, &subject)) {
            if (chosen) {
                return cfs_fail(error, CFS_ERROR_INVALID,
                                "both %s and %s fit; remove one, or choose with --profile",
                                chosen->ini->path, profile->ini->path);
            }
            chosen = g_steal_pointer(&profile);
        }
    }
    if (chosen && !cfs_profile_finish(chosen, error)) {
        return false;
    }
    *found = g_steal_pointer(&chosen);
    return true;
}

static cfs_profile *begin_built_in(const struct cfs_built_in_profile *built_in)
{
    g_autofree char *path = g_strconcat(built_in->id, EXTENSION, NULL);
    cfs_profile *profile = cfs_profile_begin(cfs_ini_parse(path, built_in->text));
    g_clear_pointer(&profile->absolute_path, g_free);
    profile->game.id = built_in->id;
    return profile;
}

static cfs_profile *finish_built_in(cfs_profile *profile)
{
    GError *mistake = NULL;
    if (!cfs_profile_finish(profile, &mistake)) {
        g_error("%s", mistake->message);
    }
    return profile;
}

cfs_profile *cfs_profile_built_in(const char *id)
{
    const struct cfs_built_in_profile *built_in = cfs_built_in_profile_find(id);
    return built_in ? finish_built_in(begin_built_in(built_in)) : NULL;
}

cfs_profile *cfs_profile_recognise(enum cfs_platform platform, struct cfs_span image)
{
    const struct subject subject = {.image = image, .platform = platform};
    for (const struct cfs_built_in_profile *next = cfs_built_in_profiles; next->id; next++) {
        g_autoptr(cfs_profile) profile = begin_built_in(next);
        if (fits(profile, &subject)) {
            return finish_built_in(g_steal_pointer(&profile));
        }
    }
    return NULL;
}
