#include "cartfs/project/earlier.h"

#include <errno.h>
#include <unistd.h>

#include "cartfs/image/container.h"

#define PENDING "earlier/pending"

static char *path_of(const struct cfs_sidecar *sidecar, guint64 number)
{
    return g_strdup_printf("%s/earlier/%" G_GUINT64_FORMAT, sidecar->path, number);
}

/* 0 if there is none. The user may have deleted any of them. */
static guint64 highest_number(const struct cfs_sidecar *sidecar)
{
    g_autofree char *path = g_build_filename(sidecar->path, "earlier", NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint64 highest = 0;
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        guint64 number = 0;
        if (g_ascii_string_to_unsigned(name, 10, 1, G_MAXUINT32, &number, NULL)) {
            highest = MAX(highest, number);
        }
    }
    return highest;
}

static bool move(const struct cfs_io *io, const char *from, const char *to, GError **error)
{
    if (io->rename(from, to) != 0) {
        return cfs_fail_system(error, errno, "move", from);
    }
    return cfs_file_sync_folder_of(io, to, error) && cfs_file_sync_folder_of(io, from, error);
}

static bool move_to_pending(const struct cfs_sidecar *sidecar, const char *name, GError **error)
{
    g_autofree char *from = g_build_filename(sidecar->path, name, NULL);
    g_autofree char *to = g_build_filename(sidecar->path, PENDING, name, NULL);
    return !g_file_test(from, G_FILE_TEST_EXISTS) || move(sidecar->io, from, to, error);
}

bool cfs_earlier_recover(const struct cfs_sidecar *sidecar, GError **error)
{
    g_autofree char *pending = g_build_filename(sidecar->path, PENDING, NULL);
    if (!g_file_test(pending, G_FILE_TEST_EXISTS)) {
        return true;
    }
    g_autofree char *numbered = path_of(sidecar, highest_number(sidecar) + 1);
    return move_to_pending(sidecar, "original", error) &&
           move_to_pending(sidecar, "history", error) &&
           move(sidecar->io, pending, numbered, error);
}

bool cfs_earlier_set_aside(const struct cfs_sidecar *sidecar, GError **error)
{
    return cfs_sidecar_make_folder(sidecar, "earlier", error) &&
           cfs_sidecar_make_folder(sidecar, PENDING, error) && cfs_earlier_recover(sidecar, error);
}

char *cfs_earlier_latest(const struct cfs_sidecar *sidecar)
{
    guint64 number = highest_number(sidecar);
    return number > 0 ? path_of(sidecar, number) : NULL;
}

void cfs_earlier_share_original(const struct cfs_sidecar *sidecar, const char *file)
{
    g_autofree char *folder = path_of(sidecar, highest_number(sidecar));
    g_autofree char *old = cfs_sidecar_original(&(struct cfs_sidecar){.path = folder}, file);
    g_autofree char *new = cfs_sidecar_original(sidecar, file);
    g_autoptr(GBytes) content = cfs_file_read(file, CFS_IMAGE_LIMIT, NULL, NULL);
    if (content && cfs_file_has_hash(old, cfs_span_hash(cfs_span_of(content))) &&
        cfs_sidecar_make_folder(sidecar, "original", NULL) && link(old, new) == 0) {
        cfs_file_sync_folder_of(sidecar->io, new, NULL);
    }
}
