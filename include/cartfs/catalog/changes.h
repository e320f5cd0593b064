/* What one save is asked to do. A level is the smallest thing that can be added: a file, or a
 * folder of files, in one of the game's slots. */
#pragma once

#include "cartfs/base/notes.h"

/* The history stores these numbers. */
enum cfs_change_type {
    CFS_CHANGE_SET,    /* gives the asset at `path` new content */
    CFS_CHANGE_ADD,    /* adds the level `path`. Sets in the same batch give its files content */
    CFS_CHANGE_REMOVE, /* removes the level `path` */
    CFS_CHANGE_MOVE,   /* moves the level `from` to `path`, and any level there to `from` */
};

struct cfs_change {
    enum cfs_change_type type;
    char *path;
    GBytes *content;     /* NULL unless it is a set */
    char *from;          /* NULL unless it is a move */
    GPtrArray *warnings; /* optional: strings about the file that it was read from */
    bool yields; /* that file is known to be unedited, so an import prefers any other file's word */
};

/* Of struct cfs_change, with no path set twice. Levels are added, removed and moved in the order
 * given, and before anything is set. A removal that the game forbids is tried again afterwards. */
typedef GPtrArray cfs_changes;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_changes, g_ptr_array_unref)

cfs_changes *cfs_changes_new(void);

/* Appends a set. Copies the path and takes a reference of its own to the content. */
void cfs_changes_set(cfs_changes *changes, const char *path, GBytes *content);

/* Appends a change of any other type. */
void cfs_changes_add_level(cfs_changes *changes, enum cfs_change_type type, const char *path,
                           const char *from);

/* Gives the last change a warning, which a save reports with its own. Without a change it is
 * dropped. */
void cfs_changes_warn(cfs_changes *changes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Gives the last change all the warnings of `source`, a change from another list. */
void cfs_changes_copy_warnings(cfs_changes *changes, const struct cfs_change *source);

/* Appends the warnings of all the changes, each under its change's path. */
void cfs_changes_note_warnings(const cfs_changes *changes, cfs_notes *notes);

/* The content that `path` is set to; NULL if it is not. Borrowed. */
GBytes *cfs_changes_content(const cfs_changes *changes, const char *path);

static inline const struct cfs_change *cfs_changes_at(const cfs_changes *changes, size_t index)
{
    return g_ptr_array_index(changes, index);
}

/* Whether `path` is the level itself or a file in its folder. */
bool cfs_level_holds(const char *level, const char *path);

/* Whether one of the changes adds a level that holds `path`. */
bool cfs_changes_adds(const cfs_changes *changes, const char *path);

/* The path that a move gives to the file at `path`, which is `path` if it lies in neither slot. */
char *cfs_move_exchange(const struct cfs_change *move, const char *path);
