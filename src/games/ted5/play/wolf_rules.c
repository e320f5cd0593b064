/* What breaks Wolfenstein, Spear of Destiny and Blake Stone. */
#include "cartfs/games/ted5/play/rules.h"
#include "cartfs/games/ted5/play/wolf_codes.h"

static enum cfs_wolf_ground ground_of(const struct cfs_play_map *map, uint32_t code)
{
    return cfs_wolf_ground_of(map->ted5->engine->codes, code);
}

static enum cfs_wolf_ground ground_at(const struct cfs_play_map *map, uint32_t x, uint32_t y)
{
    return ground_of(map, cfs_play_code_at(map, CFS_WOLF_GROUND_PLANE, x, y));
}

static struct cfs_wolf_object object_of(const struct cfs_play_map *map, uint32_t code)
{
    return cfs_wolf_object_of(map->ted5->engine->codes, code);
}

static bool is_start(struct cfs_play_cell cell)
{
    return object_of(cell.map, cell.code).type == CFS_WOLF_START;
}

static bool is_door(struct cfs_play_cell cell)
{
    return ground_of(cell.map, cell.code) == CFS_WOLF_DOOR;
}

static bool is_static(struct cfs_play_cell cell)
{
    enum cfs_wolf_type type = object_of(cell.map, cell.code).type;
    return type >= CFS_WOLF_SCENERY && type < CFS_WOLF_CORPSE;
}

static bool is_actor(struct cfs_play_cell cell)
{
    return object_of(cell.map, cell.code).type >= CFS_WOLF_CORPSE;
}

static bool is_idle_dog(struct cfs_play_cell cell)
{
    return object_of(cell.map, cell.code).is_idle_dog;
}

static bool is_spears(struct cfs_play_cell cell)
{
    return object_of(cell.map, cell.code).type == CFS_WOLF_SPEAR_ONLY;
}

static bool is_open_edge(struct cfs_play_cell cell)
{
    const struct cfs_grid *plane = &cell.map->planes[CFS_WOLF_GROUND_PLANE];
    return (cell.x == 0 || cell.y == 0 || cell.x == plane->width - 1 ||
            cell.y == plane->height - 1) &&
           ground_of(cell.map, cell.code) == CFS_WOLF_FLOOR;
}

static bool is_door_to_nowhere(struct cfs_play_cell cell)
{
    uint32_t down = cell.code % 2;
    uint32_t across = 1 - down;
    return ground_of(cell.map, cell.code) == CFS_WOLF_DOOR &&
           (ground_at(cell.map, cell.x - across, cell.y - down) != CFS_WOLF_FLOOR ||
            ground_at(cell.map, cell.x + across, cell.y + down) != CFS_WOLF_FLOOR);
}

/* A missing picture does no harm until it is seen. */
static bool is_beside_floor(const struct cfs_play_map *map, uint32_t x, uint32_t y)
{
    return ground_at(map, x - 1, y) == CFS_WOLF_FLOOR ||
           ground_at(map, x + 1, y) == CFS_WOLF_FLOOR ||
           ground_at(map, x, y - 1) == CFS_WOLF_FLOOR || ground_at(map, x, y + 1) == CFS_WOLF_FLOOR;
}

static bool is_wall_without_picture(struct cfs_play_cell cell)
{
    const struct cfs_vswap *vswap = &cell.map->files->vswap;
    enum cfs_wolf_ground ground = ground_of(cell.map, cell.code);
    if (ground != CFS_WOLF_WALL && ground != CFS_WOLF_DOOR) {
        return false;
    }
    enum cfs_ted5_codes codes = cell.map->ted5->engine->codes;
    uint32_t chunk = cfs_wolf_ground_chunk(codes, cell.code, vswap->first_sprite);
    bool is_borrowed =
        ground == CFS_WOLF_WALL && cfs_wolf_is_door_chunk(codes, chunk, vswap->first_sprite);
    return (is_borrowed || !cfs_vswap_has(vswap, chunk)) &&
           is_beside_floor(cell.map, cell.x, cell.y);
}

static bool is_object_without_sprite(struct cfs_play_cell cell)
{
    const struct cfs_vswap *vswap = &cell.map->files->vswap;
    uint32_t sprite = object_of(cell.map, cell.code).sprite;
    return sprite > 0 && !cfs_vswap_has(vswap, vswap->first_sprite + sprite);
}

enum {
    GROUND = CFS_WOLF_GROUND_PLANE,
    OBJECTS = CFS_WOLF_OBJECT_PLANE,
};

static const struct cfs_play_rule start_rules[] = {
    {OBJECTS, is_start, CFS_PLAY_REQUIRED, "start", "the game's view is garbled without one",
     false},
};

static const struct cfs_play_rule picture_rules[] = {
    {GROUND, is_wall_without_picture, 0, "a wall with no picture in the VSWAP",
     "the game quits on seeing it, or draws something else", false},
    {OBJECTS, is_object_without_sprite, 0, "an object with no sprite in the VSWAP",
     "the game quits on seeing it", false},
};

/* These are not known to hold in Blake Stone. */
static const struct cfs_play_rule id_rules[] = {
    {GROUND, is_door, 64, "doors", NULL, false},
    {GROUND, is_door_to_nowhere, 0, "a door without floor on both faces",
     "opening it corrupts the game's memory", false},
    {GROUND, is_open_edge, 0, "floor on the outer edge", "the game draws stray walls beyond it",
     false},
    {OBJECTS, is_start, 1, "starts", "the game takes the last", false},
    {OBJECTS, is_static, 399, "static objects", NULL, false},
    {OBJECTS, is_actor, 149, "actors besides the player", NULL, false},
    {OBJECTS, is_idle_dog, 0, "a standing dog", "only a patrolling one appears", false},
    {OBJECTS, is_spears, 0, "an object that only Spear of Destiny knows",
     "Wolfenstein may quit on seeing it", false},
};

void cfs_play_check_wolfenstein(const struct cfs_play_map *map)
{
    cfs_play_check(map, start_rules, G_N_ELEMENTS(start_rules));
    if (map->files && map->files->vswap_file) {
        cfs_play_check(map, picture_rules, G_N_ELEMENTS(picture_rules));
    }
    if (map->ted5->engine->codes != CFS_TED5_BLAKE_STONE) {
        cfs_play_check(map, id_rules, G_N_ELEMENTS(id_rules));
    }
}
