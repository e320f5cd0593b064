/* A TED5 map set as its files are: the format, the heads, and the map in each slot. */
#pragma once

#include "cartfs/games/ted5/head.h"

/* What gave the maps their slots. */
enum cfs_ted5_numbering {
    CFS_TED5_BY_HEAD,
    CFS_TED5_BY_EXE,   /* a head that cannot be written: see exe_head.h */
    CFS_TED5_BY_MARKS, /* with no head, the order of a GAMEMAPS's marks */
    CFS_TED5_BY_WALK,  /* with no head, the order of a MAPTEMP's blocks */
};

/* How well the files fit together. The counts are 0 if no map decodes. */
struct cfs_ted5_fit {
    size_t maps;     /* of which a plane decodes */
    size_t score;    /* the sum of their cfs_ted5_score_map */
    bool has_misfit; /* some map does not decode at all */
    bool is_empty;   /* the files are a sound set that has no maps */
};

static inline bool cfs_ted5_fits(struct cfs_ted5_fit fit)
{
    return fit.maps > 0 || fit.is_empty;
}

struct cfs_ted5_set {
    struct cfs_ted5_format format;
    struct cfs_ted5_head heads[2];
    enum cfs_ted5_numbering numbering;
    struct cfs_ted5_map *maps; /* one for each slot */
    uint32_t slot_count;
    bool has_unread_slots; /* there are more than CFS_TED5_MAX_SLOTS */
    uint32_t first_gap;    /* see cfs_ted5_walk */
    struct cfs_ted5_fit fit;
};

/* Tries each packing, number of planes and type of head, and keeps the reading that decodes best.
 * A set with no maps is read as its file names suggest. The set borrows the image's dictionary. */
void cfs_ted5_read_set(const struct cfs_image *image, struct cfs_ted5_set *set);

/* Tries one reading, which replaces `best` if it decodes better. Returns whether it did. */
bool cfs_ted5_try_reading(const struct cfs_image *image, enum cfs_ted5_head_type type,
                          enum cfs_ted5_packing packing, size_t plane_count,
                          struct cfs_ted5_set *best);

/* The packing that the set would be read with if it had no map to tell by. */
enum cfs_ted5_packing cfs_ted5_default_packing(const struct cfs_image *image);

void cfs_ted5_set_clear(struct cfs_ted5_set *set);

/* The format with that packing and number of planes. Its tag is the head's, or else the usual one.
 */
struct cfs_ted5_format cfs_ted5_make_format(const struct cfs_image *image,
                                            const struct cfs_ted5_head *head,
                                            enum cfs_ted5_packing packing, size_t plane_count);

static inline bool cfs_ted5_has_map(const struct cfs_ted5_set *set, uint32_t slot)
{
    return slot < set->slot_count && set->maps[slot].exists;
}

uint32_t cfs_ted5_count_maps(const struct cfs_ted5_set *set);

/* The first slot from `from` on in which the set's two heads differ; UINT32_MAX if there is none,
 * or no second head. */
uint32_t cfs_ted5_find_disputed_slot(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                     uint32_t from);

/* The first map whose header lies at `offset`; NULL if none does. */
const struct cfs_ted5_map *cfs_ted5_map_at(const struct cfs_ted5_set *set, uint32_t offset);
