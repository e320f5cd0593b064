#include "cartfs/games/wily/survey.h"

#include "cartfs/games/wily/names.h"

const struct cfs_extent cfs_wily_free_areas[] = {{0x855B2, 0x1D4E}, {0x1FFBA0, 0x460}};

/* Where regions begin that no table of ours points at. */
static const uint32_t edges[] = {
    CFS_WILY_STAGE_MUSIC,
    CFS_WILY_TRACK_POINTERS,
    CFS_WILY_ENEMY_PROPERTIES,
    CFS_WILY_SCORES,
    CFS_WILY_ENEMY_POINTERS,
    0x7F37C, /* tiles for shots and the life bar */
    0x8870E, /* sprites */
    CFS_WILY_LEVELS,
    0x1DC480, /* graphics */
    CFS_WILY_PALETTE_POINTERS,
    0x1E4000, /* sound effects and the sound driver */
    CFS_WILY_FIRST_TRACK,
    0x1FF100, /* the Capcom logo */
};

enum {
    OFFSETS_PER_BYTE = 16
};

static uint8_t bit_of(uint32_t offset)
{
    return (uint8_t)(1u << (offset % OFFSETS_PER_BYTE / 2));
}

static void add(uint8_t *set, uint32_t offset)
{
    if (cfs_wily_is_target(offset)) {
        set[offset / OFFSETS_PER_BYTE] |= bit_of(offset);
    }
}

uint32_t cfs_wily_room(const struct cfs_wily_survey *survey, uint32_t offset, uint32_t most)
{
    uint32_t end = MIN(offset + most, CFS_WILY_SIZE);
    for (uint32_t at = offset + 2; at < end;) {
        uint8_t bits = survey->fences[at / OFFSETS_PER_BYTE];
        if (bits & bit_of(at)) {
            return at - offset;
        }
        at += bits ? 2 : OFFSETS_PER_BYTE - at % OFFSETS_PER_BYTE;
    }
    return end - offset;
}

uint32_t cfs_wily_rely_on_room(struct cfs_wily_survey *survey, uint32_t offset, uint32_t most)
{
    uint32_t room = cfs_wily_room(survey, offset, most);
    if (room < most) {
        add(survey->relied_on, offset + room);
    }
    return room;
}

uint32_t cfs_wily_lost_fence(const struct cfs_wily_survey *before,
                             const struct cfs_wily_survey *after)
{
    for (uint32_t i = 0; i < sizeof before->relied_on; i++) {
        uint8_t lost = before->relied_on[i] & (uint8_t)~after->fences[i];
        if (lost) {
            return i * OFFSETS_PER_BYTE + 2 * (uint32_t)g_bit_nth_lsf(lost, -1);
        }
    }
    return 0;
}

uint32_t cfs_wily_next_mark(struct cfs_span rom, uint32_t from)
{
    for (size_t i = 0; i < CFS_WILY_FREE_AREA_COUNT; i++) {
        struct cfs_extent area = cfs_wily_free_areas[i];
        uint32_t last = cfs_extent_end(area) - CFS_WILY_MARK_SIZE;
        for (uint32_t at = MAX(from, area.offset); at <= last; at += 2) {
            if (cfs_span_matches(rom, at, CFS_WILY_MARK_TEXT)) {
                return at;
            }
        }
    }
    return 0;
}

uint32_t cfs_wily_count_anchors(struct cfs_span rom, struct cfs_wily_table table)
{
    uint32_t end = cfs_wily_slot(table.offset, table.count);
    uint32_t anchors = 0;
    for (uint32_t at = table.offset; at < end; at += CFS_WILY_POINTER_SIZE) {
        anchors += cfs_span_be32(rom, at) == end;
    }
    return anchors;
}

size_t cfs_wily_measure_map(struct cfs_span map)
{
    return CFS_WILY_MAP_HEADER + (size_t)2 * cfs_span_be16(map, 0) * cfs_span_be16(map, 2);
}

uint32_t cfs_wily_screens_needed(struct cfs_span map)
{
    uint32_t needed = 0;
    for (size_t at = CFS_WILY_MAP_HEADER; at < map.size; at += 2) {
        if (cfs_span_be16(map, at) != CFS_WILY_EMPTY_CELL) {
            needed = MAX(needed, cfs_span_u8(map, at + 1) + 1u);
        }
    }
    return needed;
}

/* Reads pointers up to the next fence, which is usually the table's own lowest target. Past the
 * first `certain` entries, one that leads nowhere ends the table too. */
static struct cfs_wily_table read_table(struct cfs_wily_survey *survey, struct cfs_span rom,
                                        uint32_t offset, uint32_t certain)
{
    struct cfs_wily_table table = {offset, 0};
    if (!cfs_wily_is_target(offset)) {
        return table;
    }
    for (; table.count < CFS_WILY_TABLE_LIMIT; table.count++) {
        uint32_t length = cfs_wily_slot(0, table.count + 1);
        if (cfs_wily_room(survey, offset, length) < length) {
            if (cfs_wily_count_anchors(rom, table) == 0) {
                cfs_wily_rely_on_room(survey, offset, length);
            }
            break;
        }
        uint32_t target = cfs_span_be32(rom, cfs_wily_slot(offset, table.count));
        if (table.count >= certain && !cfs_wily_is_target(target)) {
            break;
        }
        add(survey->fences, target);
    }
    return table;
}

/* Rests only on what every save keeps true, so that no edit makes a stage come or go. */
static bool looks_like_a_stage(struct cfs_span rom, uint32_t id)
{
    for (enum cfs_wily_field field = 0; field <= CFS_WILY_CONTINUE_POINTS; field++) {
        if (!cfs_wily_is_target(cfs_wily_field(rom, id, field))) {
            return false;
        }
    }
    struct cfs_span map = cfs_span_from(rom, cfs_wily_field(rom, id, CFS_WILY_MAP));
    size_t length = cfs_wily_measure_map(map);
    return length > CFS_WILY_MAP_HEADER && length <= map.size &&
           cfs_wily_is_target(cfs_span_be32(rom, cfs_wily_field(rom, id, CFS_WILY_SCREENS)));
}

static void find_stages(struct cfs_wily_survey *survey, struct cfs_span rom)
{
    for (uint32_t id = 0; id < CFS_WILY_TABLE_LIMIT; id++) {
        struct cfs_wily_stage *stage = &survey->stages[id];
        stage->id = id;
        stage->is_served = cfs_wily_stage_exists(id) || looks_like_a_stage(rom, id);
        if (!stage->is_served && id >= CFS_WILY_FIRST_OTHER_SCREEN + CFS_WILY_GROUP_SIZE) {
            return;
        }
        for (enum cfs_wily_field field = 0; field < CFS_WILY_FIELD_COUNT; field++) {
            if (stage->is_served && field != CFS_WILY_GRAPHICS_LENGTH) {
                add(survey->fences, cfs_wily_field(rom, id, field));
            }
        }
    }
}

/* Only a stage's pointer is believed: what the slots between the games hold is unknown. */
static void find_enemy_tables(struct cfs_wily_survey *survey, struct cfs_span rom)
{
    for (uint32_t id = 0; id < CFS_WILY_FIRST_OTHER_SCREEN; id++) {
        struct cfs_wily_stage *stage = &survey->stages[id];
        uint32_t length = cfs_wily_slot(0, id + 1);
        if (stage->is_served &&
            cfs_wily_rely_on_room(survey, CFS_WILY_ENEMY_POINTERS, length) == length) {
            stage->has_enemy_pointer = true;
            stage->enemies.offset = cfs_span_be32(rom, cfs_wily_slot(CFS_WILY_ENEMY_POINTERS, id));
            add(survey->fences, stage->enemies.offset);
        }
    }
}

void cfs_wily_survey(struct cfs_wily_survey *survey, struct cfs_span rom)
{
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        add(survey->fences, edges[i]);
    }
    for (size_t i = 0; i < CFS_WILY_FREE_AREA_COUNT; i++) {
        add(survey->fences, cfs_wily_free_areas[i].offset);
        add(survey->fences, cfs_extent_end(cfs_wily_free_areas[i]));
    }
    for (uint32_t at = 0; (at = cfs_wily_next_mark(rom, at)) != 0; at += 2) {
        add(survey->fences, at);
        add(survey->fences, cfs_span_be32(rom, at + CFS_WILY_MARK_TEXT.size));
    }
    for (uint32_t track = 0; track < CFS_WILY_TRACK_COUNT; track++) {
        add(survey->fences, cfs_span_be32(rom, cfs_wily_slot(CFS_WILY_TRACK_POINTERS, track)));
    }
    find_stages(survey, rom);
    find_enemy_tables(survey, rom);
    for (uint32_t id = 0; id < CFS_WILY_TABLE_LIMIT; id++) {
        struct cfs_wily_stage *stage = &survey->stages[id];
        if (stage->is_served) {
            stage->screens = read_table(survey, rom, cfs_wily_field(rom, id, CFS_WILY_SCREENS), 0);
            stage->enemies = read_table(survey, rom, stage->enemies.offset, 0);
        }
    }
    survey->palette_count =
        read_table(survey, rom, CFS_WILY_PALETTE_POINTERS, CFS_WILY_KNOWN_PALETTE + 1).count;
}
