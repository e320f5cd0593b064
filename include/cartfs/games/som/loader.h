/* The code that turns a piece's id into an address, and the table that it reads. */
#pragma once

#include "cartfs/catalog/edit.h"
#include "cartfs/games/som/layout.h"

enum cfs_som_loader_type {
    CFS_SOM_LOADER_BANKED,  /* the game's own: a word for each id, and thresholds pick the bank */
    CFS_SOM_LOADER_LONG,    /* the randomizer's: a 3-byte address for each id */
    CFS_SOM_LOADER_UNKNOWN, /* read as if it were the game's own */
};

/* The code's bytes. */
enum {
    CFS_SOM_LOADER = 0xCC79,
    CFS_SOM_LOADER_SIZE = 36,
};

struct cfs_som_loader {
    enum cfs_som_loader_type type;
    uint32_t table;
    uint32_t banks[CFS_SOM_PIECE_BANKS];          /* offsets, in the order that ids use them */
    uint16_t thresholds[CFS_SOM_PIECE_BANKS - 1]; /* the first id past each bank; never falling */
};

struct cfs_som_loader cfs_som_loader_read(struct cfs_span rom);

/* Claims the code, and what the table has besides its entries. */
void cfs_som_loader_claim(const struct cfs_som_loader *loader, cfs_catalog *catalog);

/* Whether the thresholds choose among banks other than the game's own. */
bool cfs_som_loader_is_expanded(const struct cfs_som_loader *loader);

/* 1, or 0 where that id has an entry. */
uint32_t cfs_som_loader_first_id(const struct cfs_som_loader *loader);

/* An index into `banks`. */
size_t cfs_som_loader_bank(const struct cfs_som_loader *loader, uint32_t id);

/* The id's entry in the table. */
struct cfs_pointer_location cfs_som_loader_location(const struct cfs_som_loader *loader,
                                                    uint32_t id);

/* Stores a banked loader's thresholds, and its banks in the code. */
void cfs_som_loader_write(const struct cfs_som_loader *loader, cfs_edit *edit);
