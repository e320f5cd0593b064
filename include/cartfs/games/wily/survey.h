/* Where every known pointer leads, and so how long the tables are that state no count.
 *
 * Each address that a pointer names is a boundary: whatever begins below it ends there at the
 * latest. A boundary that gave something its length must outlive the pointer that made it, also
 * without the sidecar. So a save that takes such a pointer away leaves a mark with the address in
 * free space.
 */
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
    bool is_doubtful; /* nothing in the image confirms the count */
};

struct cfs_wily_stage {
    uint32_t id;
    bool is_served;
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
uint32_t cfs_wily_room(const struct cfs_wily_survey *survey, uint32_t offset, uint32_t most);

/* The same, where the answer decides what a file reads as. */
uint32_t cfs_wily_rely_on_room(struct cfs_wily_survey *survey, uint32_t offset, uint32_t most);

/* Notes that some file would read differently without this boundary. */
void cfs_wily_rely_on(struct cfs_wily_survey *survey, uint32_t boundary);

/* The room for an enemy list, which may run on over other lists that share its later bytes. */
uint32_t cfs_wily_room_for_list(const struct cfs_wily_survey *survey, struct cfs_span rom,
                                uint32_t offset, uint32_t most);

/* A boundary that `before` relied on and `after` lacks; 0 if there is none. */
uint32_t cfs_wily_lost_boundary(const struct cfs_wily_survey *before,
                                const struct cfs_wily_survey *after);

/* The offset of the first mark at or after `from`; 0 if there is none. */
uint32_t cfs_wily_next_mark(struct cfs_span rom, uint32_t from);

/* How many of a table's pointers lead to the byte right behind it. */
uint32_t cfs_wily_count_anchors(struct cfs_span rom, struct cfs_wily_table table);

/* The length that a map gives itself. */
size_t cfs_wily_measure_map(struct cfs_span map);

/* One more than the highest screen number in a map. */
uint32_t cfs_wily_screens_needed(struct cfs_span map);

static inline uint32_t cfs_wily_field(struct cfs_span rom, uint32_t id, enum cfs_wily_field field)
{
    return cfs_span_be32(rom, cfs_wily_slot(cfs_wily_level(id), field));
}
