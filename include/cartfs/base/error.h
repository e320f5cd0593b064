/* The one error domain. A message says what is wrong, then after a semicolon what to do. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CFS_ERROR (cfs_error_quark())

enum cfs_error_code {
    CFS_ERROR_INVALID,     /* the game cannot use this content */
    CFS_ERROR_TOO_BIG,     /* past the largest legal size, or past a stated limit */
    CFS_ERROR_NO_SPACE,    /* valid, but there is no space in the image or on the disk */
    CFS_ERROR_STALE,       /* someone else changed it first */
    CFS_ERROR_DAMAGED,     /* stored bytes do not decode */
    CFS_ERROR_NOT_FOUND,   /* no such file; never used for one that is damaged */
    CFS_ERROR_READ_ONLY,   /* it cannot be written safely, or we may not write it */
    CFS_ERROR_FORBIDDEN,   /* a mount does not allow that name or operation */
    CFS_ERROR_UNSUPPORTED, /* a form, region or version that cartfs does not serve */
    CFS_ERROR_FAILED,      /* the system failed, or one of our own checks did */
};

GQuark cfs_error_quark(void);

#define cfs_error_set(error, code, ...) g_set_error(error, CFS_ERROR, code, __VA_ARGS__)

/* Sets the error and evaluates to false: `return cfs_fail(error, CFS_ERROR_INVALID, "...");` */
#define cfs_fail(error, code, ...) (cfs_error_set(error, code, __VA_ARGS__), false)

/* Sets the error for a system call that failed with errno `number`. The message is "PATH: cannot
 * VERB: reason; advice". */
void cfs_error_set_system(GError **error, int number, const char *verb, const char *path);

#define cfs_fail_system(error, number, verb, path)                                                 \
    (cfs_error_set_system(error, number, verb, path), false)

/* The errno that a mount returns for `error`. */
int cfs_error_to_errno(const GError *error);
