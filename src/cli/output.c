#include "cartfs/cli/output.h"

#include <stdio.h>

#include "cartfs/base/text.h"

void cfs_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = cfs_text_one_line(message);
    fprintf(stderr, "cartfs: %s\n", line);
}

enum cfs_exit cfs_say_error(const GError *error)
{
    cfs_say("%s", error->message);
    return CFS_EXIT_FAILED;
}

static void say_notes(const char *prefix, const cfs_notes *notes)
{
    for (guint i = 0; i < notes->len; i++) {
        g_autofree char *line = cfs_note_describe(cfs_notes_at(notes, i));
        cfs_say("%s%s", prefix, line);
    }
}

enum cfs_exit cfs_say_outcome(const cfs_outcome *outcome, const GError *error)
{
    if (!error) {
        say_notes("warning: ", outcome->warnings);
    }
    say_notes("", outcome->failures);
    if (error && outcome->failures->len == 0) {
        cfs_say_error(error);
    }
    return error ? CFS_EXIT_FAILED : CFS_EXIT_OK;
}

json_t *cfs_json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

void cfs_print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
}

void cfs_print_bytes(struct cfs_span bytes)
{
    if (bytes.size > 0) {
        fwrite(bytes.data, 1, bytes.size, stdout);
    }
}

void cfs_print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = cfs_text_one_line(text);
    puts(line);
}

void cfs_print_saved(const cfs_outcome *outcome, const char *prefix)
{
    for (guint i = 0; i < outcome->saved->len; i++) {
        g_autofree char *text =
            cfs_saved_describe(&g_array_index(outcome->saved, struct cfs_saved, i));
        cfs_print_line("%s%s", prefix, text);
    }
}
