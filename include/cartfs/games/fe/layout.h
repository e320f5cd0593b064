/* Where one ROM keeps its chapters and pointer lists, and what each slot holds.
 *
 * A chapter's entry names its assets by one-byte indexes into a list of pointers. A slot has no
 * type of its own: it takes the type of the entry field that names it. If no field does, the type
 * is guessed from the bytes that the slot points to. */
#pragma once

#include "cartfs/catalog/table.h"
#include "cartfs/games/fe/version.h"

enum {
    CFS_FE_POINTER_SIZE = 4,
    CFS_FE_SLOT_LIMIT = 256,
    CFS_FE_CHAPTER_LIMIT = 255,
    CFS_FE_ENTRY_NAME = 0x00, /* a pointer to the chapter's internal name */
};

#define CFS_FE_POINTER                                                                             \
    {                                                                                              \
        .width = CFS_FE_POINTER_SIZE, .mapping = CFS_MAPPING_GBA                                   \
    }

/* The fields of an entry that are indexes, in the order stored. */
enum cfs_fe_role {
    CFS_FE_ROLE_TILESET,
    CFS_FE_ROLE_TILESET2,
    CFS_FE_ROLE_PALETTE,
    CFS_FE_ROLE_CONFIG,
    CFS_FE_ROLE_MAP,
    CFS_FE_ROLE_TILE_ANIMATION,
    CFS_FE_ROLE_PALETTE_ANIMATION,
    CFS_FE_ROLE_CHANGES,
    CFS_FE_ROLE_EVENTS,
    CFS_FE_ROLE_WORLD_EVENTS,
    CFS_FE_ROLE_COUNT,
};

struct cfs_fe_role_rules {
    const char *name; /* also that of the chapter's symlink, if the asset is served */
    enum cfs_fe_list list;
    bool optional; /* index 0 means none */
};

extern const struct cfs_fe_role_rules cfs_fe_roles[CFS_FE_ROLE_COUNT];

/* By list. Those without a `kind` have only their pointers served. */
extern const struct cfs_table cfs_fe_tables[CFS_FE_LIST_COUNT];

struct cfs_fe_slot {
    uint32_t offset;
    enum cfs_fe_list list;
    unsigned covered_by; /* a bit for each list that is known to reach this far */
    unsigned named_as;   /* a bit for each list through which a chapter names it */
    unsigned uses;       /* how many fields of all the entries name it */
    bool is_null;

    const struct cfs_asset *asset, *pointer_file; /* NULL where there is none */
};

enum cfs_fe_arrangement {
    CFS_FE_STOCK,
    CFS_FE_MOVED,
    CFS_FE_SPLIT,
};

/* The catalog's `detail`. Each asset that a slot points to has that slot as its `detail`. */
struct cfs_fe_layout {
    const struct cfs_fe_version *version;
    uint32_t chapter_table, chapter_count, entry_size;
    /* The first row of a moved table that looks like other data; `chapter_count` if none does. */
    uint32_t first_foreign;
    /* The size that the game's code uses. It differs from `entry_size` if cartfs does not know
     * entries of that size. */
    uint32_t stated_entry_size;
    const struct cfs_asset *entries[CFS_FE_CHAPTER_LIMIT];

    enum cfs_fe_arrangement arrangement;
    uint32_t lists[CFS_FE_LIST_COUNT];   /* 0 if the code's pointer is not usable */
    uint32_t lengths[CFS_FE_LIST_COUNT]; /* the slots that each is known to have, with slot 0 */

    /* Lists that overlap share their slots. NULL for index 0, outside the ROM, and where another
     * list's slot 0 or the chapter table lies. */
    struct cfs_fe_slot *slots[CFS_FE_LIST_COUNT][CFS_FE_SLOT_LIMIT];
};

/* Fills in all but the assets. It lasts as long as the catalog. */
struct cfs_fe_layout *cfs_fe_layout_find(cfs_catalog *catalog, struct cfs_span rom, GError **error);

/* The table whose address lies at `location`; 0 if that is not usable. */
uint32_t cfs_fe_table_at(struct cfs_span rom, uint32_t location);

/* The first row past the served ones that names a valid map, tile config, tileset and palette; 0
 * if there is none. Slow, since it unpacks what many rows name. */
uint32_t cfs_fe_find_stray_chapter(const struct cfs_fe_layout *layout, struct cfs_span rom);

/* Whether the pointer at `at` in `bytes` leads into `rom`, and where. */
bool cfs_fe_follow(struct cfs_span rom, struct cfs_span bytes, size_t at, uint32_t *target);

/* Writes a pointer to `target` at `at`, which the caller has checked: the verifier permits it. */
void cfs_fe_point(cfs_edit *edit, uint32_t at, uint32_t target);

struct cfs_extent cfs_fe_entry_extent(const struct cfs_fe_layout *layout, uint32_t chapter);

/* The offset of a role's index in an entry, and its value (0 in a release without the role). */
uint32_t cfs_fe_index_at(const struct cfs_fe_layout *layout, enum cfs_fe_role role);
uint8_t cfs_fe_index(const struct cfs_fe_layout *layout, struct cfs_span entry,
                     enum cfs_fe_role role);

/* The slot that `entry` names, whatever it holds; NULL if there is none. */
struct cfs_fe_slot *cfs_fe_named_slot(const struct cfs_fe_layout *layout, struct cfs_span entry,
                                      enum cfs_fe_role role);

/* How many of the entry's fields name the slot. */
unsigned cfs_fe_count_uses(const struct cfs_fe_layout *layout, struct cfs_span entry,
                           const struct cfs_fe_slot *slot);

/* NULL unless the chapter names an asset of the right kind, which may still be damaged. */
const struct cfs_asset *cfs_fe_chapter_asset(const struct cfs_fe_layout *layout, uint32_t chapter,
                                             enum cfs_fe_role role);

/* The community's name for a chapter's art: the indexes of its two tilesets, its palette and its
 * tile config, such as 01000203. */
char *cfs_fe_art_name(const struct cfs_fe_layout *layout, uint32_t chapter);

/* Looks at each chapter that uses `asset` in `role`, and lists the undamaged assets that those
 * chapters use in the role `other`, each once. */
GPtrArray *cfs_fe_partners(const struct cfs_fe_layout *layout, const struct cfs_asset *asset,
                           enum cfs_fe_role role, enum cfs_fe_role other);

/* The first of `lists` (a bit each) that the slot's target resembles, or CFS_FE_NO_LIST. */
enum cfs_fe_list cfs_fe_identify(struct cfs_span rom, const struct cfs_fe_slot *slot,
                                 unsigned lists);

/* The test by which cfs_fe_identify recognises a palette. */
bool cfs_fe_resembles_palette(struct cfs_span bytes);

/* Why decompressed bytes cannot be an asset of `list`, newly allocated; NULL if they can. */
char *cfs_fe_why_malformed(enum cfs_fe_list list, struct cfs_span plain);
