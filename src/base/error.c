#include "cartfs/base/error.h"

#include <errno.h>

GQuark cfs_error_quark(void)
{
    return g_quark_from_static_string("cartfs-error");
}

static const struct {
    int number;
    enum cfs_error_code code;
    const char *advice;
} system_errors[] = {
    {ENOENT, CFS_ERROR_NOT_FOUND, "check the name"},
    {ENOTDIR, CFS_ERROR_NOT_FOUND, "check the name"},
    {EISDIR, CFS_ERROR_INVALID, "name a file"},
    {ENOSPC, CFS_ERROR_NO_SPACE, "free some disk space and try again"},
    {EDQUOT, CFS_ERROR_NO_SPACE, "free some disk space and try again"},
    {EACCES, CFS_ERROR_READ_ONLY, "check its permissions and its folder's, or work on a copy"},
    {EPERM, CFS_ERROR_READ_ONLY, "check its permissions and its folder's, or work on a copy"},
    {ENAMETOOLONG, CFS_ERROR_FAILED, "give the file a shorter name"},
    {ELOOP, CFS_ERROR_FAILED, "check where its links lead"},
    {EBUSY, CFS_ERROR_FAILED, "if the file itself is bind-mounted, mount its folder instead"},
    {EFBIG, CFS_ERROR_FAILED, "raise the limit on file sizes (ulimit -f)"},
    {EROFS, CFS_ERROR_READ_ONLY, "work on a copy in a writable folder"},
};

void cfs_error_set_system(GError **error, int number, const char *verb, const char *path)
{
    enum cfs_error_code code = CFS_ERROR_FAILED;
    const char *advice = "check the disk and try again";
    for (size_t i = 0; i < G_N_ELEMENTS(system_errors); i++) {
        if (system_errors[i].number == number) {
            code = system_errors[i].code;
            advice = system_errors[i].advice;
        }
    }
    cfs_error_set(error, (int)code, "%s: cannot %s: %s; %s", path, verb, g_strerror(number),
                  advice);
}

int cfs_error_to_errno(const GError *error)
{
    static const int numbers[] = {
        [CFS_ERROR_INVALID] = EINVAL,     [CFS_ERROR_TOO_BIG] = EFBIG,
        [CFS_ERROR_NO_SPACE] = ENOSPC,    [CFS_ERROR_STALE] = ESTALE,
        [CFS_ERROR_DAMAGED] = EIO,        [CFS_ERROR_NOT_FOUND] = ENOENT,
        [CFS_ERROR_READ_ONLY] = EACCES,   [CFS_ERROR_FORBIDDEN] = EPERM,
        [CFS_ERROR_UNSUPPORTED] = EINVAL, [CFS_ERROR_FAILED] = EIO,
    };
    return error->domain == CFS_ERROR ? numbers[error->code] : EIO;
}
