#include <stdio.h>

#include "cartfs/cli/output.h"

static void print_option(const GOptionEntry *option)
{
    g_autoptr(GString) names = g_string_new(NULL);
    if (option->short_name) {
        g_string_append_printf(names, "-%c, ", option->short_name);
    }
    g_string_append_printf(names, "--%s %s", option->long_name,
                           option->arg_description ? option->arg_description : "");
    printf("  %-22s %s\n", names->str, option->description);
}

static void print_help(const struct cfs_command *command, const GOptionEntry *options)
{
    printf("Usage: cartfs %s %s\n\n%s\n", command->name, command->usage, command->summary);
    if (command->details) {
        printf("\n%s\n", command->details);
    }
    puts("\nOptions:");
    for (; options->long_name; options++) {
        print_option(options);
    }
    printf("\nExamples:\n%s\n", command->examples);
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
        {"palette", 0, 0, G_OPTION_ARG_FILENAME, &request->palette,
         "the colours of a map set's VSWAP", "FILE"},
    };
    const GOptionEntry json = {"json", 0, 0, G_OPTION_ARG_NONE, &call->json, "print JSON", NULL};
    const GOptionEntry help = {"help",           'h', 0, G_OPTION_ARG_NONE, &wants_help,
                               "show this help", NULL};
    g_autoptr(GArray) all = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    for (; options && options->long_name; options++) {
        g_array_append_vals(all, options, 1);
    }
    g_array_append_vals(all, &json, command->has_json);
    if (command->opens_image || command->run_on) {
        g_array_append_vals(all, image_options, G_N_ELEMENTS(image_options));
    }
    g_array_append_vals(all, &help, 1);

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, &g_array_index(all, GOptionEntry, 0), NULL);
    g_auto(GStrv) words = g_strdupv(call->argv);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error)) {
        call->status = cfs_call_misused(call, "%s", error->message);
        return false;
    }
    if (wants_help) {
        print_help(command, &g_array_index(all, GOptionEntry, 0));
        call->status = CFS_EXIT_OK;
        return false;
    }
    drop_separator(words + 1);
    call->arguments = g_strdupv(words + 1);
    call->count = g_strv_length(call->arguments);
    request->image = call->arguments[0];
    if (call->count < command->required_arguments ||
        call->count > command->required_arguments + command->optional_arguments) {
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
    g_free((char *)call->request.palette);
}

struct cfs_request cfs_call_request(const struct cfs_call *call, const char *image)
{
    struct cfs_request request = call->request;
    request.image = image;
    return request;
}

cfs_project *cfs_call_open(const struct cfs_call *call, const char *image, GError **error)
{
    struct cfs_request request = cfs_call_request(call, image);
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
