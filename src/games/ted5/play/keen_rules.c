/* What breaks Keen and Bio Menace. */
#include "cartfs/games/ted5/play/keen_codes.h"
#include "cartfs/games/ted5/play/rules.h"

enum {
    BACKGROUND = CFS_EGAGRAPH_BACKGROUND,
    FOREGROUND = CFS_EGAGRAPH_FOREGROUND,
    INFO = CFS_KEEN_INFO_PLANE,
    BORDER = 2, /* cells on each side that the game never shows */
    MOST_ANIMATIONS = 65,
};

/* Keen Dreams' own maps have some of these, hidden behind the foreground. */
static bool is_background_without_picture(struct cfs_play_cell cell)
{
    const cfs_egagraph *tiles = cell.map->files->tiles;
    if (cfs_egagraph_has(tiles, CFS_EGAGRAPH_BACKGROUND, cell.code)) {
        return false;
    }
    uint32_t front = cfs_play_code_at(cell.map, FOREGROUND, cell.x, cell.y);
    return front == 0 || !cfs_egagraph_is_opaque(tiles, front);
}

static bool is_foreground_without_picture(struct cfs_play_cell cell)
{
    return cell.code != 0 &&
           !cfs_egagraph_has(cell.map->files->tiles, CFS_EGAGRAPH_FOREGROUND, cell.code);
}

static bool is_start(struct cfs_play_cell cell)
{
    return cfs_keen_type_of(cell.map->ted5->engine->codes, cell.code) == CFS_KEEN_START;
}

static bool is_object(struct cfs_play_cell cell)
{
    return cfs_keen_type_of(cell.map->ted5->engine->codes, cell.code) == CFS_KEEN_OBJECT;
}

static bool is_stop_row(struct cfs_play_cell cell)
{
    return cell.code == CFS_KEEN_STOP_ROW;
}

static bool is_stop_column(struct cfs_play_cell cell)
{
    return cell.code == CFS_KEEN_STOP_COLUMN;
}

static bool is_entrance_to_nowhere(struct cfs_play_cell cell)
{
    uint32_t level = cell.code - CFS_KEEN_ENTRANCE;
    const struct cfs_ted5_set *set = &cell.map->ted5->set;
    return cell.map->slot == CFS_KEEN_WORLD_SLOT && level < CFS_KEEN_LEVELS &&
           (level >= set->slot_count || !set->maps[level].exists);
}

static enum cfs_keen_use use_at(const struct cfs_play_map *map, uint32_t x, uint32_t y)
{
    return cfs_keen_use_of(map->attributes, cfs_play_code_at(map, FOREGROUND, x, y));
}

static bool is_holder_without_door(struct cfs_play_cell cell)
{
    const struct cfs_grid *size = &cell.map->planes[INFO];
    uint32_t to_x = cell.code >> 8;
    uint32_t to_y = cell.code & UINT8_MAX;
    return use_at(cell.map, cell.x, cell.y) == CFS_KEEN_GEM_HOLDER &&
           (MIN(to_x, to_y) < BORDER || to_x > size->width || to_y > size->height);
}

static bool is_link_off_the_map(struct cfs_play_cell cell)
{
    const struct cfs_grid *size = &cell.map->planes[INFO];
    return cfs_keen_is_link(cell.map->slot, cell.code) &&
           use_at(cell.map, cell.x, cell.y) != CFS_KEEN_GEM_HOLDER &&
           (cell.code >> 8 >= size->width || (cell.code & UINT8_MAX) >= size->height);
}

static bool is_animated_at(const struct cfs_play_map *map, enum cfs_egagraph_plane plane,
                           uint32_t x, uint32_t y)
{
    return cfs_keen_is_animated(map->attributes, plane, cfs_play_code_at(map, plane, x, y));
}

static bool is_link_on_animation(struct cfs_play_cell cell)
{
    return cfs_keen_is_link(cell.map->slot, cell.code) &&
           (is_animated_at(cell.map, CFS_EGAGRAPH_BACKGROUND, cell.x, cell.y) ||
            is_animated_at(cell.map, CFS_EGAGRAPH_FOREGROUND, cell.x, cell.y));
}

static const struct cfs_play_rule picture_rules[] = {
    {BACKGROUND, is_background_without_picture, 0, "a tile with no picture in the EGAGRAPH",
     "the game draws noise there", false},
    {FOREGROUND, is_foreground_without_picture, 0, "a tile with no picture in the EGAGRAPH",
     "the game draws noise there", false},
};

static const struct cfs_play_rule keen_rules[] = {
    {INFO, is_start, CFS_PLAY_REQUIRED, "start", "the game hangs without one", false},
    {INFO, is_entrance_to_nowhere, 0, "an entrance to an empty slot", "the game quits on entering",
     false},
};

/* Keen and the score box are two of the game's 100 objects. */
static const struct cfs_play_rule keen_4_rules[] = {
    {INFO, is_object, 98, "creatures and items at the hardest skill", NULL, false},
    {INFO, is_stop_row, 4, "rows that stop the scrolling", NULL, false},
    {INFO, is_stop_column, 4, "columns that stop the scrolling", NULL, false},
    {INFO, is_holder_without_door, 0, "a gem holder that is not linked to a place on the map",
     "the game quits when it is used", true},
    {INFO, is_link_off_the_map, 0, "a link that leads off the map", "drag its target back in Tiled",
     false},
    {INFO, is_link_on_animation, 0, "a link on an animated tile",
     "the game overwrites it when the level begins", true},
};

static uint32_t count_animations(const struct cfs_play_map *map, enum cfs_egagraph_plane plane)
{
    g_autofree bool *is_seen = g_new0(bool, UINT16_MAX + 1);
    struct cfs_span cells = map->planes[plane].cells;
    uint32_t count = 0;
    for (size_t at = 0; at < cells.size; at += 2) {
        uint16_t tile = cfs_span_le16(cells, at);
        count += !is_seen[tile] && cfs_keen_is_animated(map->attributes, plane, tile);
        is_seen[tile] = true;
    }
    return count;
}

static void check_animations(const struct cfs_play_map *map)
{
    uint32_t count = count_animations(map, CFS_EGAGRAPH_BACKGROUND) +
                     count_animations(map, CFS_EGAGRAPH_FOREGROUND);
    if (count > MOST_ANIMATIONS) {
        g_autofree char *fault =
            g_strdup_printf("has %u different animated tiles; the stock game quits past %d", count,
                            MOST_ANIMATIONS);
        cfs_play_warn_of_map(map, fault);
    }
}

/* A map with nothing in its info plane is no level, like the title screen left in Keen Dreams. */
static bool is_level(const struct cfs_play_map *map)
{
    struct cfs_span info = map->planes[INFO].cells;
    return cfs_span_count_leading(info, 0) < info.size;
}

void cfs_play_check_keen(const struct cfs_play_map *map)
{
    enum cfs_ted5_codes codes = map->ted5->engine->codes;
    if (map->files && map->files->tiles && is_level(map)) {
        cfs_play_check(map, picture_rules, G_N_ELEMENTS(picture_rules));
    }
    if (cfs_ted5_has_keen_codes(codes)) {
        cfs_play_check(map, keen_rules, G_N_ELEMENTS(keen_rules));
    }
    if (codes == CFS_TED5_KEEN_4) {
        cfs_play_check(map, keen_4_rules, G_N_ELEMENTS(keen_4_rules));
    }
    if (codes == CFS_TED5_KEEN_4 && map->changed) {
        check_animations(map);
    }
}
