/* The bytes that pieces may use. The image alone says which are free, so that losing the sidecar
 * loses none: whatever a piece leaves is filled with a byte that nothing else is padded with. */
#pragma once

#include "cartfs/games/som/som.h"

struct cfs_som_space {
    cfs_extents *zones; /* where pieces belong and the loader can reach them */
    cfs_extents *free;  /* the part of that which is proven unused */
};

/* During the scan: offers every zone, and claims the tags of annexed banks. */
void cfs_som_space_offer(cfs_catalog *catalog, const struct cfs_som_loader *loader,
                         struct cfs_span rom);

struct cfs_som_space cfs_som_space_survey(const cfs_catalog *catalog, struct cfs_span rom);
void cfs_som_space_clear(struct cfs_som_space *space);

typedef struct cfs_som_space cfs_som_space;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cfs_som_space, cfs_som_space_clear)

/* Whether the piece's bytes lie in a zone, are claimed by just `users` ids, and are surely a piece.
 * Any other bytes may be something else's too, and are never overwritten. */
bool cfs_som_space_owns(const struct cfs_som_space *space, const cfs_edit *edit,
                        const struct cfs_asset *piece, size_t users);

/* The longest stream that `run` can hold with its first byte in `starts`, and where it would go.
 * A stream may cross the end of a bank, but never starts where a pointer means "no piece". */
struct cfs_extent cfs_som_space_usable(struct cfs_extent run, struct cfs_extent starts);

/* The lowest place in `free` for `length` bytes that start in `starts`; empty if there is none. */
struct cfs_extent cfs_som_space_find(const cfs_extents *free, struct cfs_extent starts,
                                     uint32_t length);

/* Marks the bytes as free, and lets the step write them. */
void cfs_som_space_wipe(cfs_edit *edit, struct cfs_extent extent);

/* Takes `count` consecutive banks past the stock image that no other tool uses, growing the image
 * if need be. Adds their room to `free` and returns the first one's offset; 0 if there are none. */
uint32_t cfs_som_space_annex(cfs_edit *edit, uint32_t count, cfs_extents *free);
