/* What every command is, and what they all need. Results go to stdout, messages to stderr. */
#pragma once

#include "cartfs/project/project.h"

enum cfs_exit {
    CFS_EXIT_OK = 0,
    CFS_EXIT_FAILED = 1,
    CFS_EXIT_USAGE = 2,
};

/* One run of a command. Everything in it is freed when the command returns. */
struct cfs_call {
    const struct cfs_command *command;
    char **argv;                /* from the command's name on */
    struct cfs_request request; /* --game, --profile, --head and --dict, and the first argument */
    char **arguments;           /* what is left after the options */
    size_t count;
    gboolean json;
    enum cfs_exit status; /* what to return when cfs_call_parse is false */
};

struct cfs_command {
    const char *name;
    const char *usage;    /* its arguments, such as "IMAGE [PATH]" */
    const char *summary;  /* one line, for the list of commands */
    const char *details;  /* optional lines for its own --help */
    const char *examples; /* lines, each indented by two spaces */
    size_t required_arguments, optional_arguments;
    bool has_json;    /* it takes --json */
    bool opens_image; /* it takes --game, --profile, --head and --dict; `run_on` implies this */
    /* One of these two. `run` parses the command line itself. `run_on` is for a command with no
     * options of its own, and is given the image that its first argument names. */
    enum cfs_exit (*run)(struct cfs_call *call);
    enum cfs_exit (*run_on)(const struct cfs_call *call, cfs_project *project);
};

/* Reads the command line, with the command's own `options` (NULL for none). False after printing
 * the help or a usage error. Use G_OPTION_ARG_FILENAME for every string: it converts nothing. */
bool cfs_call_parse(struct cfs_call *call, const GOptionEntry *options);
void cfs_call_clear(struct cfs_call *call);

/* The call's options, for another image. */
struct cfs_request cfs_call_request(const struct cfs_call *call, const char *image);

/* Opens `image` with the call's options. */
cfs_project *cfs_call_open(const struct cfs_call *call, const char *image, GError **error);

/* Parses, then opens the first argument. After NULL, return the call's status. */
cfs_project *cfs_call_begin(struct cfs_call *call, const GOptionEntry *options);

/* Prints the complaint and where to find help; gives CFS_EXIT_USAGE. */
enum cfs_exit cfs_call_misused(const struct cfs_call *call, const char *format, ...)
    G_GNUC_PRINTF(2, 3);
