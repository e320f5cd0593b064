#include <errno.h>
#include <signal.h>
#include <stdio.h>

#include "cartfs/cli/output.h"
#include "cartfs/cli/versions.h"
#include "cartfs/games/profile/built_in.h"
#include "cartfs/games/profile/profile.h"

extern const struct cfs_command cfs_command_mount;
extern const struct cfs_command cfs_command_unmount;
extern const struct cfs_command cfs_command_info;
extern const struct cfs_command cfs_command_ls;
extern const struct cfs_command cfs_command_cat;
extern const struct cfs_command cfs_command_put;
extern const struct cfs_command cfs_command_new;
extern const struct cfs_command cfs_command_add;
extern const struct cfs_command cfs_command_mv;
extern const struct cfs_command cfs_command_rm;
extern const struct cfs_command cfs_command_check;
extern const struct cfs_command cfs_command_whatis;
extern const struct cfs_command cfs_command_extract;
extern const struct cfs_command cfs_command_import;
extern const struct cfs_command cfs_command_log;
extern const struct cfs_command cfs_command_undo;
extern const struct cfs_command cfs_command_redo;
extern const struct cfs_command cfs_command_diff;
extern const struct cfs_command cfs_command_merge;
extern const struct cfs_command cfs_command_git_setup;
extern const struct cfs_command cfs_command_git_merge;
extern const struct cfs_command cfs_command_textconv;
extern const struct cfs_command cfs_command_patch;
extern const struct cfs_command cfs_command_expand;
extern const struct cfs_command cfs_command_compact;
extern const struct cfs_command cfs_command_probe;
extern const struct cfs_command cfs_command_codec;

static const struct cfs_command *const commands[] = {
    &cfs_command_mount,     &cfs_command_unmount,  &cfs_command_info,  &cfs_command_ls,
    &cfs_command_cat,       &cfs_command_put,      &cfs_command_new,   &cfs_command_add,
    &cfs_command_mv,        &cfs_command_rm,       &cfs_command_check, &cfs_command_whatis,
    &cfs_command_extract,   &cfs_command_import,   &cfs_command_log,   &cfs_command_undo,
    &cfs_command_redo,      &cfs_command_diff,     &cfs_command_merge, &cfs_command_git_setup,
    &cfs_command_git_merge, &cfs_command_textconv, &cfs_command_patch, &cfs_command_expand,
    &cfs_command_compact,   &cfs_command_probe,    &cfs_command_codec,
};

static void print_help(FILE *stream)
{
    fputs("Usage: cartfs COMMAND [OPTION...] ARGUMENT...\n\n"
          "Shows the levels in a game's ROM as plain files, and saves edits back into it.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\nGames, for --game:\n", stream);
    for (const struct cfs_game *const *game = cfs_games; *game; game++) {
        fprintf(stream, "  %-9s %s\n", (*game)->id, (*game)->name);
    }
    for (const struct cfs_built_in_profile *next = cfs_built_in_profiles; next->id; next++) {
        g_autoptr(cfs_profile) profile = cfs_profile_built_in(next->id);
        fprintf(stream, "  %-9s %s\n", next->id, cfs_profile_game(profile)->name);
    }
    fputs("\nExamples:\n"
          "  cartfs mount game.sfc mnt\n"
          "  cartfs put --help\n"
          "  cartfs --version\n",
          stream);
}

static const struct cfs_command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(commands[i]->name, name)) {
            return commands[i];
        }
    }
    return NULL;
}

static enum cfs_exit run(const struct cfs_command *command, char **argv)
{
    struct cfs_call call = {.command = command, .argv = argv};
    g_autoptr(cfs_project) project = command->run_on ? cfs_call_begin(&call, NULL) : NULL;
    enum cfs_exit status = command->run ? command->run(&call)
                           : project    ? command->run_on(&call, project)
                                        : call.status;
    cfs_call_clear(&call);
    return status;
}

static enum cfs_exit dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return CFS_EXIT_USAGE;
    }
    const struct cfs_command *command = find_command(argv[1]);
    if (command) {
        return run(command, argv + 1);
    }
    if (g_str_equal(argv[1], "--version")) {
        puts("cartfs " CFS_VERSION);
        return CFS_EXIT_OK;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        command = argc > 2 ? find_command(argv[2]) : NULL;
        if (command) {
            return run(command, (char *[]){argv[2], (char[]){"--help"}, NULL});
        }
        print_help(stdout);
        return CFS_EXIT_OK;
    }
    /* `mount -t fuse.cartfs` ends up running `cartfs IMAGE DIR -o OPTIONS`. */
    if (argc > 3 && g_str_has_prefix(argv[3], "-o") && argc == (argv[3][2] ? 4 : 5)) {
        return run(&cfs_command_mount, argv);
    }
    cfs_say("%s: no such command; see `cartfs --help`", argv[1]);
    return CFS_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    /* A file size limit must be a refusal like any other, not the end of a mount. */
    signal(SIGXFSZ, SIG_IGN);
    enum cfs_exit status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cfs_say("standard output: cannot write: %s; check where it leads", g_strerror(errno));
        /* From these, 1 would mean that the images differ or conflict. */
        bool follows_diff =
            g_strv_contains((const char *const[]){"diff", "merge", "git-merge", NULL}, argv[1]);
        return (int)MAX(status, follows_diff ? CFS_EXIT_TROUBLE : CFS_EXIT_FAILED);
    }
    return (int)status;
}
