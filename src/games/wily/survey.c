#include "cartfs/games/wily/survey.h"

#include "cartfs/games/wily/names.h"

/* Where regions begin that no table of ours points at. */
static const uint32_t edges[] = {
    CFS_WILY_ENEMY_PROPERTIES,
    CFS_WILY_SCORES,
    CFS_WILY_ENEMY_POINTERS,
    CFS_WILY_SHOT_TILES,
    0x8870E, /* sprites */
    CFS_WILY_LEVELS,
    0x1DC480, /* graphics */
    CFS_WILY_PALETTE_POINTERS,
    CFS_WILY_SOUND_DRIVER,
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
    if (cfs_wily_is_target(offset) || offset == CFS_WILY_SOUND_DRIVER) {
        set[offset / OFFSETS_PER_BYTE] |= bit_of(offset);
    }
}

static bool has(const uint8_t *set, uint32_t offset)
{
    return offset < CFS_WILY_SIZE && (set[offset / OFFSETS_PER_BYTE] & bit_of(offset));
}

uint32_t cfs_wily_max_length(const struct cfs_wily_survey *survey, uint32_t offset, uint32_t most)
{
    uint32_t end = MIN(offset + most, CFS_WILY_SIZE);
    for (uint32_t at = offset + 2; at < end;) {
        uint8_t bits = survey->boundaries[at / OFFSETS_PER_BYTE];
        if (bits & bit_of(at)) {
            return at - offset;
        }
        at += bits ? 2 : OFFSETS_PER_BYTE - at % OFFSETS_PER_BYTE;
    }
    return end - offset;
}

void cfs_wily_rely_on(struct cfs_wily_survey *survey, uint32_t boundary)
{
    add(survey->relied_on, boundary);
}

uint32_t cfs_wily_length_to_boundary(struct cfs_wily_survey *survey, uint32_t offset, uint32_t most)
{
    uint32_t length = cfs_wily_max_length(survey, offset, most);
    if (length < most) {
        cfs_wily_rely_on(survey, offset + length);
    }
    return length;
}

/* Another list may begin at any of this one's records. A hack that needs an empty list may also
 * point at any two bytes that read as an end mark. */
uint32_t cfs_wily_max_list_length(const struct cfs_wily_survey *survey, struct cfs_span rom,
                                  uint32_t offset, uint32_t most)
{
    uint32_t length = cfs_wily_max_length(survey, offset, most);
    while (length < most && has(survey->enemy_lists, offset + length) &&
           (length % CFS_WILY_OBJECT_SIZE == 0 ||
            cfs_span_u8(rom, offset + length + CFS_WILY_OBJECT_ID) == 0)) {
        length += cfs_wily_max_length(survey, offset + length, most - length);
    }
    return length;
}

uint32_t cfs_wily_lost_boundary(const struct cfs_wily_survey *before,
                                const struct cfs_wily_survey *after)
{
    for (uint32_t i = 0; i < sizeof before->relied_on; i++) {
        uint8_t lost = before->relied_on[i] & (uint8_t)~after->boundaries[i];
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

uint32_t cfs_wily_count_pointers_to_end(struct cfs_span rom, struct cfs_wily_table table)
{
    uint32_t end = cfs_wily_slot(table.offset, table.count);
    uint32_t count = 0;
    for (uint32_t at = table.offset; at < end; at += CFS_WILY_POINTER_SIZE) {
        count += cfs_span_be32(rom, at) == end;
    }
    return count;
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

/* What the bytes of a table say of its length. */
struct reading {
    uint32_t offset;
    uint32_t run;    /* how many entries could be pointers, up to the first that could not */
    uint32_t stated; /* how many lie before the data that ends the table; 0 if none clearly does */
};

/* The game stores a table's first list or screen right behind it. Once a hack has pointed that slot
 * elsewhere, the abandoned bytes follow the table, and they may look like further pointers. */
static struct reading read_table(const struct cfs_wily_survey *survey, struct cfs_span rom,
                                 uint32_t offset)
{
    struct reading reading = {offset, 0, 0};
    if (!cfs_wily_is_target(offset)) {
        return reading;
    }
    uint32_t end =
        offset + cfs_wily_max_length(survey, offset, cfs_wily_slot(0, CFS_WILY_TABLE_LIMIT));
    uint32_t count = 0;
    for (; cfs_wily_slot(offset, count + 1) <= end; count++) {
        uint32_t target = cfs_span_be32(rom, cfs_wily_slot(offset, count));
        if (cfs_wily_is_target(target)) {
            reading.run += reading.run == count;
            end = target >= cfs_wily_slot(offset, count + 1) ? MIN(end, target) : end;
        }
    }
    bool points_at_end =
        cfs_wily_count_pointers_to_end(rom, (struct cfs_wily_table){offset, count, false});
    if (end == cfs_wily_slot(offset, count) && (reading.run == count || points_at_end)) {
        reading.stated = count;
    }
    return reading;
}

/* A stage has as many enemy lists as screens. So where a table's own bytes leave its count open,
 * the stage's `other` table or the published count decides. */
static struct cfs_wily_table count_entries(struct reading own, struct reading other,
                                           uint32_t published)
{
    if (own.stated > 0 &&
        (own.stated == own.run || own.stated == other.stated || own.stated == published)) {
        return (struct cfs_wily_table){own.offset, own.stated, false};
    }
    uint32_t known = MAX(other.stated == other.run ? other.stated : 0, published);
    uint32_t most = known > 0 ? known : other.run;
    return (struct cfs_wily_table){own.offset, most > 0 ? MIN(own.run, most) : own.run,
                                   own.run != known};
}

static void add_targets(uint8_t *set, struct cfs_span rom, struct cfs_wily_table table)
{
    for (uint32_t slot = 0; slot < table.count; slot++) {
        add(set, cfs_span_be32(rom, cfs_wily_slot(table.offset, slot)));
    }
}

/* Notes that a table's length relies on the boundary behind it. It does not if that boundary is the
 * table's own member, which moves with the table, or if the bytes there look like no pointer. */
static void rely_on_end(struct cfs_wily_survey *survey, struct cfs_span rom, struct reading reading,
                        struct cfs_wily_table table)
{
    uint32_t next = cfs_span_be32(rom, cfs_wily_slot(table.offset, reading.run));
    if (cfs_wily_is_target(table.offset) && cfs_wily_count_pointers_to_end(rom, table) == 0 &&
        (reading.stated == table.count || cfs_wily_is_target(next))) {
        cfs_wily_length_to_boundary(survey, table.offset, cfs_wily_slot(0, reading.run + 1));
    }
}

static void count_tables(struct cfs_wily_survey *survey, struct cfs_span rom,
                         struct cfs_wily_stage *stage)
{
    struct reading screens =
        read_table(survey, rom, cfs_wily_field(rom, stage->id, CFS_WILY_SCREENS));
    struct reading enemies = read_table(survey, rom, stage->enemies.offset);
    uint32_t published = cfs_wily_stock_enemies(stage->id).count;
    stage->screens = count_entries(screens, enemies, published);
    stage->enemies = count_entries(enemies, screens, published);

    /* A shared table is served once, with the count that its first stage gave it. */
    for (const struct cfs_wily_stage *other = survey->stages; other < stage; other++) {
        if (other->has_folder && other->screens.offset == screens.offset) {
            stage->screens = other->screens;
        }
        if (other->has_folder && other->enemies.offset == enemies.offset) {
            stage->enemies = other->enemies;
        }
    }
    add_targets(survey->boundaries, rom, stage->screens);
    add_targets(survey->boundaries, rom, stage->enemies);
    add_targets(survey->enemy_lists, rom, stage->enemies);
    rely_on_end(survey, rom, screens, stage->screens);
    rely_on_end(survey, rom, enemies, stage->enemies);
}

/* The table ends with its last pointer into the palettes' own region. Two colours can read as a
 * pointer to many other places, but never to there. */
static void count_palettes(struct cfs_wily_survey *survey, struct cfs_span rom)
{
    struct cfs_wily_table table = {CFS_WILY_PALETTE_POINTERS, CFS_WILY_KNOWN_PALETTE + 1, false};
    uint32_t end = cfs_wily_slot(table.offset, CFS_WILY_TABLE_LIMIT);
    for (uint32_t count = 1; cfs_wily_slot(table.offset, count) <= end; count++) {
        uint32_t target = cfs_span_be32(rom, cfs_wily_slot(table.offset, count - 1));
        if (cfs_wily_is_target(target) && target >= cfs_wily_slot(table.offset, count) &&
            target < CFS_WILY_SOUND_DRIVER) {
            table.count = MAX(table.count, count);
            end = MIN(end, target);
        }
    }
    add_targets(survey->boundaries, rom, table);
    survey->palette_count = table.count;
}

/* Tests only what every save keeps true, so that no edit can make a stage appear or vanish. */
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
        stage->has_folder = cfs_wily_stage_exists(id) || looks_like_a_stage(rom, id);
        if (!stage->has_folder && id >= CFS_WILY_FIRST_OTHER_SCREEN + CFS_WILY_GROUP_SIZE) {
            return;
        }
        for (enum cfs_wily_field field = 0; field < CFS_WILY_FIELD_COUNT; field++) {
            if (stage->has_folder && field != CFS_WILY_GRAPHICS_LENGTH) {
                add(survey->boundaries, cfs_wily_field(rom, id, field));
            }
        }
    }
}

/* Reads the enemy pointers of stages only, since what the slots between the games hold is unknown.
 */
static void find_enemy_tables(struct cfs_wily_survey *survey, struct cfs_span rom)
{
    for (uint32_t id = 0; id < CFS_WILY_FIRST_OTHER_SCREEN; id++) {
        struct cfs_wily_stage *stage = &survey->stages[id];
        uint32_t length = cfs_wily_slot(0, id + 1);
        if (stage->has_folder &&
            cfs_wily_length_to_boundary(survey, CFS_WILY_ENEMY_POINTERS, length) == length) {
            stage->has_enemy_pointer = true;
            stage->enemies.offset = cfs_span_be32(rom, cfs_wily_slot(CFS_WILY_ENEMY_POINTERS, id));
            add(survey->boundaries, stage->enemies.offset);
        }
    }
}

void cfs_wily_survey(struct cfs_wily_survey *survey, struct cfs_span rom)
{
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        add(survey->boundaries, edges[i]);
    }
    for (size_t i = 0; i < CFS_WILY_FREE_AREA_COUNT; i++) {
        add(survey->boundaries, cfs_wily_free_areas[i].offset);
        add(survey->boundaries, cfs_extent_end(cfs_wily_free_areas[i]));
    }
    for (uint32_t at = 0; (at = cfs_wily_next_mark(rom, at)) != 0; at += 2) {
        add(survey->boundaries, at);
        add(survey->boundaries, cfs_span_be32(rom, at + CFS_WILY_MARK_TEXT.size));
    }
    for (uint32_t track = 0; track < CFS_WILY_TRACK_COUNT; track++) {
        add(survey->boundaries, cfs_span_be32(rom, cfs_wily_slot(CFS_WILY_TRACK_POINTERS, track)));
    }
    find_stages(survey, rom);
    find_enemy_tables(survey, rom);
    for (uint32_t id = 0; id < CFS_WILY_TABLE_LIMIT; id++) {
        if (survey->stages[id].has_folder) {
            count_tables(survey, rom, &survey->stages[id]);
        }
    }
    count_palettes(survey, rom);
}
