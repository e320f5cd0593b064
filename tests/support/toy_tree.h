/* A tree with no mount and a clock that stands still, over a toy game whose content is text:
 *
 *   maps/00.bin 01.bin 02.bin   8 bytes. A first byte of '!' is invalid, '+' does not fit, '?' is
 *                               odd, and '#' in the image is damage, as in 02.bin
 *   first.bin                   read-only: the first byte of maps/01.bin
 *   list.bin                    a digit that gives its whole length, then the rest
 *   name.txt                    up to 7 letters; it reads back with one newline
 *   chapter/map.bin             a symlink to maps/00.bin
 *   by-name/00-NAME             a symlink to maps
 *   many/00000.bin ...          a byte for each one that follows in the image
 *
 * The calls take paths, do what the kernel would, and give 0 or an errno. */
#pragma once

#include <errno.h>
#include <fcntl.h>

#include "cartfs/tree/tree.h"

#include "support/test.h"

#define TOY_IMAGE "toy.rom"

enum {
    TOY_OPENER = 100, /* the process that opens files, unless a test sets another */
    TOY_CHILD = 101,
    TOY_FORK = 99, /* a child of the opener that runs the same program */
};

struct toy {
    struct cfs_tree_host host;
    cfs_project *project;
    cfs_tree *tree;
    struct cfs_io io; /* the project's; a test may replace its functions */
    int64_t now;
    pid_t process;
    pid_t exited;            /* a process that no longer runs; or 0 */
    GHashTable *invalidated; /* inodes */
    GString *log;
};

/* Made by toy_start, and kept until the test ends. */
extern struct toy toy;

void toy_start(void);
void toy_start_with(struct cfs_tree_options options, size_t many);

/* The same over any image, in place of the tree that was started last. */
void toy_start_on(const char *image);

/* What the image on disk holds, and a save by another cartfs process. */
const char *toy_stored(const char *path);
void toy_put(const char *path, const char *text);

struct cfs_name toy_name(const char *path);
struct cfs_status toy_status(const char *path);
uint64_t toy_inode(const char *path); /* 0 if there is no such name */
bool toy_was_invalidated(uint64_t inode);

/* The names in a folder, with a space after each. */
const char *toy_list(const char *path);

int toy_try_open(const char *path, int flags, struct cfs_opened *opened);
cfs_handle *toy_open(const char *path, int flags);
int toy_write(cfs_handle *handle, uint64_t offset, const char *text);
int toy_close(cfs_handle *handle);
const char *toy_read(cfs_handle *handle);

/* As cat, cp and mv would. */
const char *toy_cat(const char *path);
int toy_save(const char *path, const char *text);
int toy_save_bytes(const char *path, struct cfs_span content);
int toy_mkdir(const char *path);
int toy_rename(const char *from, const char *to);

void toy_wait(int64_t microseconds);

/* The content of the copy that a line of ERRORS.txt or of the log names. */
const char *toy_kept(const char *line);

#define assert_errno(call, wanted) ck_assert_int_eq(call, wanted)
#define assert_ok(call) assert_errno(call, 0)
