/* Warnings or failures for the user, each with the file that it is about. */
#pragma once

#include "cartfs/base/error.h"

struct cfs_note {
    char *path; /* NULL if it is about no single file, or its text names one already */
    char *text;
    enum cfs_error_code code; /* of a failure */
};

/* Of struct cfs_note. */
typedef GPtrArray cfs_notes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_notes, g_ptr_array_unref)

cfs_notes *cfs_notes_new(void);

static inline struct cfs_note *cfs_notes_at(const cfs_notes *notes, size_t index)
{
    return g_ptr_array_index(notes, index);
}

void cfs_notes_add(cfs_notes *notes, const char *path, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Takes `failure`. */
void cfs_notes_add_error(cfs_notes *notes, const char *path, GError *failure);

/* Appends copies. */
void cfs_notes_extend(cfs_notes *notes, const cfs_notes *more);

/* False if there are any `failures`, with the first as the error. */
bool cfs_notes_check(const cfs_notes *failures, GError **error);

/* "PATH: text" */
char *cfs_note_describe(const struct cfs_note *note);
