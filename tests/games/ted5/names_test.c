#include "cartfs/games/ted5/play/keen_codes.h"
#include "cartfs/games/ted5/play/wolf_codes.h"

#include "games/ted5/cells.h"
#include "support/pictures.h"

static const struct {
    enum cfs_ted5_codes codes;
    uint32_t plane, code;
    const char *name; /* NULL if it has none */
} names[] = {
    {CFS_TED5_WOLFENSTEIN, 0, 0, NULL},
    {CFS_TED5_WOLFENSTEIN, 0, 21, "lift switch"},
    {CFS_TED5_WOLFENSTEIN, 0, 93, "gold door, north-south"},
    {CFS_TED5_WOLFENSTEIN, 0, 100, "lift door, east-west"},
    {CFS_TED5_WOLFENSTEIN, 0, 143, "floor, area 36"},
    {CFS_TED5_WOLFENSTEIN, 0, 144, NULL},
    {CFS_TED5_WOLFENSTEIN, 1, 19, "start, facing north"},
    {CFS_TED5_WOLFENSTEIN, 1, 22, "start, facing west"},
    {CFS_TED5_WOLFENSTEIN, 1, 33, "sink, solid"},
    {CFS_TED5_WOLFENSTEIN, 1, 74, NULL},
    {CFS_TED5_WOLFENSTEIN, 1, 95, "patrol turn, facing south-west"},
    {CFS_TED5_WOLFENSTEIN, 1, 108, "guard, facing east"},
    {CFS_TED5_WOLFENSTEIN, 1, 157, "officer, patrolling north, medium and hard"},
    {CFS_TED5_WOLFENSTEIN, 1, 161, NULL},
    {CFS_TED5_WOLFENSTEIN, 1, 213, "dog, patrolling south, hard only"},
    {CFS_TED5_WOLFENSTEIN, 1, 214, "Hans"},
    {CFS_TED5_WOLFENSTEIN, 1, 254, "mutant, facing west, hard only"},
    {CFS_TED5_SPEAR, 1, 33, "skewer, solid"},
    {CFS_TED5_SPEAR, 1, 74, "the Spear"},
    {CFS_TED5_SPEAR, 1, 161, "Death Knight"},
    {CFS_TED5_SPEAR, 1, 214, NULL},
    {CFS_TED5_BLAKE_STONE, 0, 99, "one-way door 99"},
    {CFS_TED5_BLAKE_STONE, 0, 206, "secret floor, area 44"},
    {CFS_TED5_BLAKE_STONE, 1, 20, "start, facing east"},
    {CFS_TED5_BLAKE_STONE, 1, 108, NULL},
    {CFS_TED5_KEEN_4, 2, 44, "slug, hard only"},
    {CFS_TED5_KEEN_4, 2, 80, "dart gun, east, normal and hard"},
    {CFS_TED5_KEEN_4, 2, 89, NULL},
    {CFS_TED5_KEEN_4, 2, 0xd005, "gate that level 5 opens"},
    {CFS_TED5_KEEN_5, 2, 44, "Ampton, hard only"},
    {CFS_TED5_KEEN_5, 2, 0xb1b1, "door that ends the level"},
    {CFS_TED5_KEEN_6, 2, 44, "satellite stop"},
    {CFS_TED5_KEEN_6, 2, 94, "path arrow, west"},
};

TEST(each_game_names_its_own_codes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        enum cfs_ted5_codes codes = names[i].codes;
        g_autofree char *name = names[i].plane == 0   ? cfs_wolf_ground_name(codes, names[i].code)
                                : names[i].plane == 1 ? cfs_wolf_object_name(codes, names[i].code)
                                                      : cfs_keen_name(codes, 0, names[i].code);
        ck_assert_pstr_eq(name, names[i].name);
    }
}

TEST(spears_sprites_and_blake_stones_doors_lie_elsewhere_in_the_vswap)
{
    ck_assert_uint_eq(cfs_wolf_object_of(CFS_TED5_WOLFENSTEIN, 71).sprite, 28);
    ck_assert_uint_eq(cfs_wolf_object_of(CFS_TED5_SPEAR, 71).sprite, 50);
    ck_assert_uint_eq(cfs_wolf_object_of(CFS_TED5_SPEAR, 108).sprite, 54);
    ck_assert_uint_eq(cfs_wolf_ground_chunk(CFS_TED5_SPEAR, 63, 134), 124);
    ck_assert_uint_eq(cfs_wolf_ground_chunk(CFS_TED5_WOLFENSTEIN, 50, 106), 98);
    ck_assert_uint_eq(cfs_wolf_ground_chunk(CFS_TED5_WOLFENSTEIN, 53, 106), 104);
    ck_assert_uint_eq(cfs_wolf_ground_chunk(CFS_TED5_WOLFENSTEIN, 54, 106), CFS_WOLF_NO_CHUNK);
    ck_assert_uint_eq(cfs_wolf_ground_chunk(CFS_TED5_BLAKE_STONE, 91, 202), 174);
    ck_assert_uint_eq(cfs_wolf_ground_chunk(CFS_TED5_BLAKE_STONE, 104, 202), 181);
}

TEST(names_show_in_tiled_and_in_a_diff)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    assert_contains(tmx_of(project, TILED_VIEW "maps/00/map.tmx"), "&quot;Call Apogee&quot; sign");
    put_cell(project, 0, 1, 8, 8, 43);
    assert_contains(sh_fails(1, "cartfs diff ted5 --cells"), "gold key");
}
