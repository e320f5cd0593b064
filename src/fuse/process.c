#include "cartfs/fuse/process.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>

/* A line of the process's status file, after its key; NULL if there is none. */
static char *read_field(pid_t process, const char *key)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process);
    g_autofree char *status = NULL;
    if (!g_file_get_contents(path, &status, NULL, NULL)) {
        return NULL;
    }
    g_autofree char *start = g_strconcat("\n", key, ":\t", NULL);
    const char *line = g_str_has_prefix(status, start + 1) ? status : strstr(status, start);
    const char *value = line ? strchr(line, '\t') + 1 : NULL;
    return value ? g_strndup(value, strcspn(value, "\n")) : NULL;
}

static pid_t read_id(pid_t process, const char *key)
{
    g_autofree char *value = read_field(process, key);
    return value ? (pid_t)strtol(value, NULL, 10) : process;
}

pid_t cfs_process_of_thread(pid_t thread)
{
    return read_id(thread, "Tgid");
}

pid_t cfs_process_forked_from(pid_t process)
{
    g_autofree char *state = read_field(process, "State");
    /* With hidepid, /proc lacks the processes of other users. */
    if (state ? *state == 'Z' || *state == 'X' : kill(process, 0) != 0 && errno == ESRCH) {
        return 0;
    }
    pid_t parent = read_id(process, "PPid");
    g_autofree char *name = read_field(process, "Name");
    g_autofree char *parents_name = read_field(parent, "Name");
    return g_strcmp0(name, parents_name) == 0 ? parent : process;
}
