#include "cartfs/base/notes.h"

static void free_note(gpointer data)
{
    struct cfs_note *note = data;
    g_free(note->path);
    g_free(note->text);
    g_free(note);
}

cfs_notes *cfs_notes_new(void)
{
    return g_ptr_array_new_with_free_func(free_note);
}

static void add(cfs_notes *notes, const char *path, const char *text, enum cfs_error_code code)
{
    struct cfs_note note = {g_strdup(path), g_strdup(text), code};
    g_ptr_array_add(notes, g_memdup2(&note, sizeof note));
}

void cfs_notes_add(cfs_notes *notes, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add(notes, path, text, CFS_ERROR_INVALID);
}

void cfs_notes_add_error(cfs_notes *notes, const char *path, GError *failure)
{
    add(notes, path, failure->message,
        failure->domain == CFS_ERROR ? (enum cfs_error_code)failure->code : CFS_ERROR_FAILED);
    g_error_free(failure);
}

void cfs_notes_extend(cfs_notes *notes, const cfs_notes *more)
{
    for (guint i = 0; i < more->len; i++) {
        const struct cfs_note *note = cfs_notes_at(more, i);
        add(notes, note->path, note->text, note->code);
    }
}

bool cfs_notes_check(const cfs_notes *failures, GError **error)
{
    g_autofree char *first = failures->len ? cfs_note_describe(cfs_notes_at(failures, 0)) : NULL;
    return !first || cfs_fail(error, (int)cfs_notes_at(failures, 0)->code, "%s", first);
}

char *cfs_note_describe(const struct cfs_note *note)
{
    return note->path ? g_strconcat(note->path, ": ", note->text, NULL) : g_strdup(note->text);
}
