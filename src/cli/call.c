#include <stdio.h>

#include "cartfs/cli/output.h"

static void print_options(const GOptionEntry *option)
{
    for (; option && option->long_name; option++) {
        g_autoptr(GString) names = g_string_new(NULL);
        if (option->short_name) {
            g_string_append_printf(names, "-%c, ", option->short_name);
        }
        g_string_append_printf(names, "--%s %s", option->long_name,
                               option->arg_description ? option->arg_description : "");
        printf("  %-22s %s\n", names->str, option->description);
    }
}

static void print_help(const struct cfs_command *command, const GOptionEntry *own,
                       const GOptionEntry *common)
{
    printf("Usage: cartfs %s %s\n\n%s\n", command->name, command->usage, command->summary);
    if (command->details) {
        g_autofree char *details = g_strchomp(g_strdup(command->details));
        printf("\n%s\n", details);
    }
    puts("\nOptions:");
    print_options(own);
    print_options(common);
    g_autofree char *examples = g_strchomp(g_strdup(command->examples));
    printf("\nExamples:\n%s\n", examples);
}

/* GLib leaves the first "--" among the arguments when one of those after it begins with a dash. */
static void drop_separator(char **arguments)
{
    while (*arguments && !g_str_equal(*arguments, "--")) {
        arguments++;
    }
    if (*arguments) {
        g_free(*arguments);
        memmove(arguments, arguments + 1, (g_strv_length(arguments + 1) + 1) * sizeof *arguments);
    }
}

bool cfs_call_parse(struct cfs_call *call, const GOptionEntry *options)
{
    const struct cfs_command *command = call->command;
    struct cfs_request *request = &call->request;
    gboolean wants_help = FALSE;
    const GOptionEntry image_options[] = {
        {"game", 0, 0, G_OPTION_ARG_FILENAME, &request->game, "take the image as this game", "ID"},
        {"profile", 0, 0, G_OPTION_ARG_FILENAME, &request->profile,
         "read the image as this profile says", "FILE"},
        {"head", 0, 0, G_OPTION_ARG_FILENAME, &request->head, "the head file of a map set", "FILE"},
        {"dict", 0, 0, G_OPTION_ARG_FILENAME, &request->dictionary,
         "the Huffman dictionary of a map set", "FILE"},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help, "show this help", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry *help_alone = &image_options[G_N_ELEMENTS(image_options) - 2];
    const GOptionEntry *common = command->opens_image ? image_options : help_alone;

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, common, NULL);
    if (options) {
        g_option_context_add_main_entries(context, options, NULL);
    }
    g_auto(GStrv) words = g_strdupv(call->argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error)) {
        call->status = cfs_call_misused(call, "%s", error->message);
        return false;
    }
    if (wants_help) {
        print_help(command, options, common);
        call->status = CFS_EXIT_OK;
        return false;
    }
    drop_separator(words + 1);
    call->arguments = g_strdupv(words + 1);
    call->count = g_strv_length(call->arguments);
    request->image = call->arguments[0];
    if (call->count < command->min_arguments || call->count > command->max_arguments) {
        call->status = cfs_call_misused(call, "expects %s", command->usage);
        return false;
    }
    return true;
}

void cfs_call_clear(struct cfs_call *call)
{
    g_strfreev(call->arguments);
    g_free((char *)call->request.game);
    g_free((char *)call->request.profile);
    g_free((char *)call->request.head);
    g_free((char *)call->request.dictionary);
}

cfs_project *cfs_call_open(const struct cfs_call *call, const char *image, GError **error)
{
    struct cfs_request request = call->request;
    request.image = image;
    return cfs_project_open(&request, &cfs_system_io, error);
}

cfs_project *cfs_call_begin(struct cfs_call *call, const GOptionEntry *options)
{
    if (!cfs_call_parse(call, options)) {
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    cfs_project *project = cfs_call_open(call, call->request.image, &error);
    if (!project) {
        call->status = cfs_say_error(error);
    }
    return project;
}

enum cfs_exit cfs_call_misused(const struct cfs_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    cfs_say("%s: %s; see `cartfs %s --help`", call->command->name, complaint, call->command->name);
    return CFS_EXIT_USAGE;
}
