/* Programs that save without a terminal. docs/editors.md shows users this table. */
#include "tools/cell.h"

#define STAGE "mkdir -p stage/maps && cp wanted stage/$PLANE && "
#define COMMIT                                                                                     \
    "git init -q stage && git -C stage add . && "                                                  \
    "git -C stage -c user.name=A -c user.email=a@example.org commit -qm edit && "
#define PYTHON(code) "python3 -c \"import mmap, os; " code "\""
#define MAPPING "f = open('$FILE', 'r+b'); m = mmap.mmap(f.fileno(), 0); m[2] = 0x$HEX; "

static const struct command {
    const char *path;
    const char *line; /* turns $FILE into `wanted` */
    int status;       /* when refused */
    const char *says; /* when refused; NULL for nothing at all */
} commands[] = {
    {MAP, "gio save $FILE < wanted", 2, "Error renaming temporary file: Invalid argument"},
    {MAP, "perl -0777 -i -pe 'substr($_, 2, 1) = $ENV{CHAR}' $FILE", EINVAL,
     "Cannot complete in-place edit"},
    {MAP_TEXT, "diff -u $FILE wanted > edit.diff; patch -s $FILE edit.diff", 2,
     "Can't rename file"},
    {MAP, STAGE "tar -cf edit.tar -C stage $PLANE && tar -xf edit.tar -C mnt", 2,
     "Cannot write: Invalid argument"},
    {MAP, STAGE COMMIT "git --git-dir=stage/.git --work-tree=mnt checkout -q HEAD -- $PLANE", 255,
     "unable to write file maps/04.bin"},
    /* The mapping is still open when the image is read. */
    {MAP,
     PYTHON(MAPPING "m.flush(); assert os.system('cartfs cat $IMAGE $PLANE | cmp - wanted') == 0"),
     1, "OSError: [Errno 22] Invalid argument"},
    {MAP, PYTHON(MAPPING), 0, NULL},
    {MAP, PYTHON("import shutil; os.replace(shutil.copy('wanted', '$FILE.tmp'), '$FILE')"), 1,
     "OSError: [Errno 22] Invalid argument"},
};

static void save(const struct command *command, enum cell cell)
{
    aim_at(cell);
    ck_assert_str_eq(sh("%s", command->line), "");
    await_landing();
}

TEST_WITH(a_good_save_lands_and_a_bad_one_stands_refused_until_the_next,
          .repeat = G_N_ELEMENTS(commands), .timeout = 90, .skip = needs_fuse)
{
    const struct command *command = &commands[_i];
    mount_map(command->path);
    save(command, CELL_GOOD);

    aim_at(CELL_BAD);
    const char *said = sh_fails(command->status, "%s", command->line);
    if (command->says) {
        assert_contains(said, command->says);
    } else {
        ck_assert_str_eq(said, "");
    }
    assert_taken_back();

    save(command, CELL_FIXED);
    sh("cartfs unmount mnt");
}
