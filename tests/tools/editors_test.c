/* Terminal editors, driven through tmux. docs/editors.md shows users this table. */
#include <signal.h>
#include <sys/prctl.h>

#include "tools/cell.h"

/* -N: never start a second server, which nothing would stop. */
#define TMUX "tmux -N -u -S socket "
#define SCREEN TMUX "capture-pane -p"

/* Vim makes no backup of a file under /tmp unless `backupskip` is emptied. */
#define VIM(options)                                                                               \
    .start = "vim --clean -b -c 'set backupskip= " options "'", .ready = "302B",                   \
    .save = ":goto3 Enter r$CHAR :w Enter", .saved = "302B written", .quit = ":q! Enter"

/* dhex asks for every key that its settings lack. F10 is the only one pressed here. */
#define DHEX_KEYS                                                                                  \
    "printf 'KEY%s:1b 1b\\n' ESC F{1..9} BACKSPACE DEL ENTER TAB UP DOWN RIGHT LEFT PGUP PGDOWN "  \
    "HOME END > .dhexrc; echo 'KEYF10:1b 5b 32 31 7e' >> .dhexrc; "

/* Keys are arguments to `tmux send-keys`. */
static const struct editor {
    const char *path; /* MAP unless given */
    const char *start;
    const char *ready;   /* on the screen once it takes keys */
    const char *save;    /* keys that put the byte in place and save */
    const char *saved;   /* on the screen after a good save; NULL if it has quit by then */
    const char *refused; /* on the screen after a bad one; NULL if that looks like a good one */
    const char *dismiss; /* keys that it then waits for, if any */
    const char *asks;    /* before it saves again after a bad save, if anything; "y" answers */
    const char *quit;    /* keys, with or without unsaved changes */
} editors[] = {
    {.start = "hexedit",
     .ready = "--0x0/0x12E",
     .save = "Enter 2 Enter $HEX C-w",
     .saved = "---  04.bin       --0x3/",
     .quit = "C-c"},
    {.start = "hexcurse",
     .ready = "Quit",
     .save = "C-g 2 Enter $HEX C-s Enter",
     .saved = "The file has been saved.",
     .dismiss = "Space",
     .quit = "C-x n"},
    {.start = "bvi",
     .ready = "302 bytes",
     .save = ":2 Enter r$HEX :w Enter",
     .saved = "302 bytes",
     .refused = "04.bin: Invalid argument",
     .quit = ":q! Enter"},
    {.start = "tweak",
     .ready = "size=0x12E",
     .save = "C-x g 2 Enter $HEX C-x C-s",
     .saved = "TWEAK: mnt/maps/04.bin    (Ovrwrt) posn=0x3",
     .quit = "C-x C-c"},
    {VIM(""), .refused = "E512: Close failed", .dismiss = "Enter"},
    {VIM("backup"), .refused = "E512: Close failed", .dismiss = "Enter"},
    {VIM("backupcopy=yes"), .refused = "E512: Close failed", .dismiss = "Enter",
     .asks = "The file has been changed since reading it"},
    {VIM("nowritebackup"), .refused = "WARNING: Original file may be lost", .dismiss = "Enter"},
    {.path = MAP_TEXT,
     .start = "nano --ignorercfiles",
     .ready = "Read 12 lines",
     .save = "C-_ 3,3 Enter DC DC $HEX C-s",
     .saved = "Wrote 12 lines",
     .refused = "04.txt: Invalid argument",
     .asks = "File was modified since you opened it",
     .quit = "C-x n"},
    /* Last, because it alone saves by quitting. */
    {.start = DHEX_KEYS "dhex -oh 2", .ready = "0Quit", .save = "$HEX F10 y"},
};

static void end_with_the_test(gpointer unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void start_tmux(void)
{
    const char *argv[] = {"tmux", "-D", "-u", "-S", "socket", "-f", "/dev/null", NULL};
    GPid server = 0;
    g_autoptr(GError) error = NULL;
    /* Unless the child is left for us to reap, GLib orphans it at once. */
    g_spawn_async(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                  end_with_the_test, NULL, &server, &error);
    assert_no_error(error);
    await(TMUX "list-sessions");
}

static void await_text(const char *text)
{
    g_setenv("TEXT", text, TRUE);
    await(SCREEN " | tee /dev/stderr | grep -cF -- \"$TEXT\"");
}

static void press(const char *keys)
{
    if (keys) {
        sh(TMUX "send-keys %s", keys);
    }
}

static void start(const struct editor *editor)
{
    g_autofree char *line =
        g_strconcat(editor->start, " $FILE; echo \"exit $?.\"; sleep inf", NULL);
    g_setenv("LINE", line, TRUE);
    sh(TMUX "new-session -d -x 100 -y 30 bash -c \"$LINE\"");
    await_text(editor->ready);
}

static void quit(const struct editor *editor)
{
    press(editor->quit);
    await_text("exit 0.");
    sh(TMUX "kill-session");
}

/* The screen without the row that holds the edited byte. */
#define MESSAGES SCREEN " | grep -vi '4[458] 00  *d8 00'"

static void save_well(const struct editor *editor, enum cell cell, const char *question)
{
    aim_at(cell);
    press(editor->save);
    if (question) {
        await_text(question);
        press("y");
    }
    await_landing();
    await_text(editor->saved ? editor->saved : "exit 0.");
    sh(MESSAGES " > good-screen");
    press(editor->refused ? NULL : editor->dismiss);
}

static void save_badly(const struct editor *editor)
{
    aim_at(CELL_BAD);
    press(editor->save);
    await_refusal();
    if (editor->refused) {
        await_text(editor->refused);
    } else {
        await(MESSAGES " | diff good-screen -");
    }
    press(editor->dismiss);
}

static const struct editor *begin(int index)
{
    const struct editor *editor = &editors[index];
    mount_map(editor->path ? editor->path : MAP);
    start_tmux();
    start(editor);
    return editor;
}

TEST_WITH(a_good_save_lands_at_once_and_a_bad_one_stands_refused_after_quitting,
          .repeat = G_N_ELEMENTS(editors), .timeout = 90, .skip = needs_fuse)
{
    const struct editor *editor = begin(_i);
    save_well(editor, CELL_GOOD, NULL);
    quit(editor);

    start(editor);
    save_badly(editor);
    quit(editor);
    assert_taken_back();

    start(editor);
    save_well(editor, CELL_FIXED, NULL);
    quit(editor);
    sh("cartfs unmount mnt");
}

TEST_WITH(a_bad_save_is_fixed_without_leaving_the_editor, .repeat = G_N_ELEMENTS(editors) - 1,
          .timeout = 90, .skip = needs_fuse)
{
    const struct editor *editor = begin(_i);
    save_well(editor, CELL_GOOD, NULL);
    if (editor->asks) {
        sh("sleep 1.1"); /* nano compares a file's times in whole seconds */
    }
    save_badly(editor);
    save_well(editor, CELL_FIXED, editor->asks);
    quit(editor);
    sh("cartfs unmount mnt");
}
