/* Where every known pointer leads, and so how long the tables are that state no count.
 *
 * Each address that a pointer names is a boundary: whatever begins below it ends there at the
 * latest. If a file gets its length from a boundary, that boundary must still be found after the
 * pointer changes, even without the sidecar. So a save that takes such a pointer away writes a
 * boundary mark, which holds the address, into free space. */
#pragma once

#include "cartfs/games/wily/layout.h"

/* A mark is this text and then the address. */
#define CFS_WILY_MARK_TEXT CFS_SPAN_TEXT("CFSFENCE")
enum {
    CFS_WILY_MARK_SIZE = 12
};

struct cfs_wily_table {
    uint32_t offset;
    uint32_t count;
    bool is_unconfirmed; /* nothing in the image confirms the count */
};

struct cfs_wily_stage {
    uint32_t id;
    bool has_folder;
    bool has_enemy_pointer;
    struct cfs_wily_table screens, enemies;
};

/* Sets of even offsets, a bit each. */
struct cfs_wily_survey {
    uint8_t boundaries[CFS_WILY_SIZE / 16];
    uint8_t relied_on[CFS_WILY_SIZE / 16];
    uint8_t enemy_lists[CFS_WILY_SIZE / 16];
    struct cfs_wily_stage stages[CFS_WILY_TABLE_LIMIT];
    uint32_t palette_count;
    bool keeps_block_sums; /* whether a save must update them; the scan sets this */
};

/* Fills in a zeroed survey. */
void cfs_wily_survey(struct cfs_wily_survey *survey, struct cfs_span rom);

/* The distance from `offset` to the next boundary, or `most` if that is less. */
uint32_t cfs_wily_max_length(const struct cfs_wily_survey *survey, uint32_t offset, uint32_t most);

/* The same, for data whose length is this distance. Notes that the boundary must be kept. */
uint32_t cfs_wily_length_to_boundary(struct cfs_wily_survey *survey, uint32_t offset,
                                     uint32_t most);

/* Notes that some file would read differently without this boundary. */
void cfs_wily_rely_on(struct cfs_wily_survey *survey, uint32_t boundary);

/* The most bytes that an enemy list can have. It may run on over lists that share its later bytes.
 */
uint32_t cfs_wily_max_list_length(const struct cfs_wily_survey *survey, struct cfs_span rom,
                                  uint32_t offset, uint32_t most);

/* A boundary that `before` relied on and `after` lacks; 0 if there is none. */
uint32_t cfs_wily_lost_boundary(const struct cfs_wily_survey *before,
                                const struct cfs_wily_survey *after);

/* The offset of the first mark at or after `from`; 0 if there is none. */
uint32_t cfs_wily_next_mark(struct cfs_span rom, uint32_t from);

/* How many of a table's pointers lead to the byte right behind it. */
uint32_t cfs_wily_count_pointers_to_end(struct cfs_span rom, struct cfs_wily_table table);

/* The length that a map gives itself. */
size_t cfs_wily_measure_map(struct cfs_span map);

/* One more than the highest screen number in a map. */
uint32_t cfs_wily_screens_needed(struct cfs_span map);

static inline uint32_t cfs_wily_field(struct cfs_span rom, uint32_t id, enum cfs_wily_field field)
{
    return cfs_span_be32(rom, cfs_wily_slot(cfs_wily_level(id), field));
}
