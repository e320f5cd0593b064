/* A game turns an image into a catalog. It is a constant table; only `scan` is required. */
#pragma once

#include "cartfs/base/notes.h"
#include "cartfs/catalog/edit.h"
#include "cartfs/catalog/report.h"
#include "cartfs/image/container.h"

/* What the user said about an image. All but `image` may be NULL. */
struct cfs_request {
    const char *image;
    const char *game;
    const char *profile;
    const char *head;
    const char *dictionary;
    const char *palette;
};

enum cfs_slot {
    CFS_SLOT_NONE,
    CFS_SLOT_FILE,
    CFS_SLOT_FOLDER,
};

/* How a game's levels come and go. The transaction has checked that each path is a slot, and that
 * it is free or taken as the call needs. Messages leave out `path`. */
struct cfs_levels {
    /* What kind of level `path` would be, whether or not it exists. Judge it by its form alone, and
     * let `add` and `move` say why a number is out of range. */
    enum cfs_slot (*slot)(const cfs_catalog *catalog, const char *path);

    /* Adds a level that is blank and playable. It may instead take content that `batch` sets for
     * the level's files; that has not been validated yet, and will be after the next scan. */
    bool (*add)(cfs_edit *edit, const char *path, const cfs_changes *batch, GError **error);

    /* Removes the level and releases its bytes. Refuses while something names it. */
    bool (*remove)(cfs_edit *edit, const char *path, GError **error);

    /* Optional, for a set of files. The commit that removes a level may not touch its bytes, since
     * the old head leads to them until it is replaced. This drops them in a second commit. */
    bool (*after_remove)(cfs_edit *edit, GError **error);

    /* Exchanges two slots, of which `path` may be free. */
    bool (*move)(cfs_edit *edit, const char *from, const char *path, GError **error);

    /* Optional: a folder of levels that is listed even while it is empty. */
    const char *folder;
};

struct cfs_game {
    const char *id; /* for --game */
    const char *name;
    enum cfs_platform platform;
    bool holds_only_assets; /* part 0 has no code, so the game reads no byte between its assets */

    /* For a game kept in a set of files: sets the paths of its parts, which the caller frees.
     * Fails with CFS_ERROR_UNSUPPORTED when the request does not look like such a set. */
    bool (*locate)(const struct cfs_request *request, char *paths[CFS_PART_COUNT], GError **error);

    /* For `cartfs new`: lists the files, by their paths, of an image with no levels at `path`. */
    bool (*list_new_files)(const char *path, cfs_changes *files, cfs_notes *warnings,
                           GError **error);

    /* Whether this is the game, in any region. Cheap, and by structure, so that hacks open. */
    bool (*probe)(const struct cfs_image *image);

    /* Fails only if nothing can be served, as for another region; damage is marked on assets. It
     * must take any bytes, since --game skips the probe. */
    bool (*scan)(const struct cfs_game *game, const struct cfs_image *image, cfs_catalog *catalog,
                 GError **error);

    /* Brings checksums and size fields up to date after each pass that changed something. */
    void (*fix_checksums)(const struct cfs_game *game, cfs_edit *edit);

    /* Gains free space by changing the game's code. Every asset must read as before. */
    bool (*expand)(cfs_edit *edit, GError **error);

    /* Instead of `expand`, for a game whose code is in a file that is never written: lists new
     * files, by their paths, to put beside the image. `locate` may then find more parts. */
    bool (*expand_beside)(const struct cfs_image *image, const cfs_catalog *catalog,
                          cfs_changes *files, cfs_notes *warnings, GError **error);

    /* With `expand_beside`: warns of what a player needs, besides the set, to use this part. */
    void (*warn_of_shipping)(const struct cfs_image *image, const cfs_catalog *catalog, size_t part,
                             cfs_notes *warnings);

    /* Replaces the usual compaction of compact.h. Every asset must read as before. */
    bool (*compact)(cfs_edit *edit, GError **error);

    /* For a compaction that takes several commits to be safe from a kill. It is called after
     * `compact` until it changes nothing, and all of those commits are one step of the history. */
    bool (*continue_compact)(cfs_edit *edit, GError **error);

    /* Facts for `cartfs info`, and findings for `cartfs check` beyond those of `validate`. Slow
     * work such as a CRC belongs here, not in the scan. */
    void (*inspect)(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report);

    /* Warns of what would break the game and takes more than one asset to see, such as a gap among
     * its levels. A save passes the catalog from `before` it, and is warned only about what it
     * changed. `cartfs check` passes NULL. */
    void (*warn_of_play)(const struct cfs_image *image, const cfs_catalog *catalog,
                         const cfs_catalog *before, cfs_notes *warnings);

    /* NULL if its levels can only be changed. */
    const struct cfs_levels *levels;

    /* With `locate`: findings for `cartfs check` about files beside the set that it passed over. */
    void (*inspect_folder)(const char *const paths[CFS_PART_COUNT], struct cfs_report *report);

    /* Whether a file of this name and size, in an extracted folder of any view, is there only
     * because an earlier release misread the image. An import passes over it. */
    bool (*was_misread)(const struct cfs_image *image, const cfs_catalog *catalog, const char *name,
                        size_t size);

    /* How its levels are drawn. */
    const struct cfs_art *art;
};

/* The built-in games, then NULL. */
extern const struct cfs_game *const cfs_games[];

/* By id, in any letter case. */
const struct cfs_game *cfs_game_find(const char *id, GError **error);

/* The first built-in game of that platform whose probe takes the image; NULL if none does. */
const struct cfs_game *cfs_game_recognise(enum cfs_platform platform,
                                          const struct cfs_image *image);

cfs_catalog *cfs_game_scan(const struct cfs_game *game, const struct cfs_image *image,
                           GError **error);
