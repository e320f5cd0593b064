#include "support/pictures.h"

#define TRACK TILED_VIEW "tracks/07-mario-circuit-1/map.tmx"
#define PATTERN TILED_VIEW "common/overlay-patterns/00.tmx"
#define PATTERN_BIN "common/overlay-patterns/00.bin"

#define MAP(width, height, body) "<map width=\"" #width "\" height=\"" #height "\">" body "</map>"
#define TILESET(gid, name) "<tileset firstgid=\"" #gid "\" name=\"" name "\"/>"
#define LAYER(name, gids) "<layer name=\"" name "\"><data encoding=\"csv\">" gids "</data></layer>"
#define PROPERTY(name) "<properties><property name=\"" name "\" value=\"1\"/></properties>"

static const struct {
    uint32_t gid;
    const char *reason;
} bad_gids[] = {
    {0x80000001, "flipped or rotated"},    {0x40000001, "flipped or rotated"},
    {0x20000001, "flipped or rotated"},    {0x10000001, "flipped or rotated"},
    {0, "a track map has no empty cells"}, {257, "there is no tile 256; use 0 to 255"},
};

TEST(a_tile_that_no_cell_can_hold_is_refused_with_its_coordinates)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    const char *text = tmx_of(project, TRACK);
    for (size_t i = 0; i < G_N_ELEMENTS(bad_gids); i++) {
        const char *bad = tmx_with_gid(text, 0, 3 * 128 + 7, bad_gids[i].gid);
        tmx_refuse(project, TRACK, bad, CFS_ERROR_INVALID, bad_gids[i].reason);
        tmx_refuse(project, TRACK, bad, CFS_ERROR_INVALID, "layer \"map\" at 7,3: ");
    }
}

static const struct {
    const char *text, *reason;
} bad_maps[] = {
    {"<map width=\"2\" height=\"2\" tilewidth=\"8\" tileheight=\"16\"/>",
     "the map's tiles are 8x16, but this level's are 8x8"},
    {MAP(2, 2, TILESET(1, "t")), "there is no layer \"map\""},
    {MAP(2, 2, TILESET(1, "t") LAYER("a", "1,1,1,1") LAYER("b", "1,1,1,1")), "no layer \"map\""},
    {MAP(2, 2, TILESET(1, "t") LAYER("Tile Layer 2", "0,0,0,0") LAYER("map", "1,1,1,1")),
     "layer \"Tile Layer 2\": the game cannot store another layer"},
    {MAP(2, 2, LAYER("map", "1,1,1,1")), "at 0,0: gid 1 is in no tileset"},
    {MAP(2, 2, TILESET(1, "theme-1") TILESET(257, "theme-5") LAYER("map", "1,1,1,257")),
     "at 1,1: the tile is from tileset \"theme-5\"; paint it from \"theme-1\""},
    {MAP(3, 1, TILESET(1, "t") LAYER("map", "1,1,0")), "is always 2x2; undo the resize"},
};

TEST(what_the_game_cannot_store_is_refused_by_name)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    for (size_t i = 0; i < G_N_ELEMENTS(bad_maps); i++) {
        tmx_refuse(project, PATTERN, bad_maps[i].text, CFS_ERROR_INVALID, bad_maps[i].reason);
    }
}

TEST(a_property_that_the_game_cannot_store_is_only_a_warning)
{
    fixture_sample("smk");
    tmx_write_file("noted.tmx",
                   MAP(2, 2,
                       PROPERTY("Name") TILESET(1, "t") "<layer name=\"map\">" PROPERTY(
                           "Main") "<data encoding=\"csv\">2,3,4,5</data></layer>"));
    const char *said = sh("cartfs put smk/kart.sfc " PATTERN " noted.tmx");
    assert_contains(said, "the property \"Name\" is not kept");
    assert_contains(said, "layer \"map\": the property \"Main\" is not kept");
    ck_assert_str_eq(sh("cartfs cat smk/kart.sfc " PATTERN_BIN), "\1\2\3\4");
}

TEST(an_external_tileset_is_known_by_the_name_of_its_file)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    tmx_save(
        project, PATTERN,
        MAP(2, 2,
            TILESET(1, "theme-5") "<tileset firstgid=\"11\" "
                                  "source=\"..\\art\\Theme-1.tsx\"/>" LAYER("map", "12,13,14,15")));
    assert_same_bytes(fixture_content(project, PATTERN_BIN), test_hex("01020304"));
    tmx_refuse(project, PATTERN,
               MAP(2, 2,
                   TILESET(1, "theme-1") "<tileset firstgid=\"11\" source=\"art/cave.tsx\"/>" LAYER(
                       "map", "1,1,1,12")),
               CFS_ERROR_INVALID, "the tile is from tileset \"cave\"");
}

static const char *const good_maps[] = {
    MAP(2, 2, TILESET(1, "another name") LAYER("Tile Layer 1", "2,3,4,5")),
    MAP(2, 2, "<tileset firstgid=\"1\" source=\"mine.tsx\"/>" LAYER("map", "2,3,4,5")),
    MAP(2, 2, TILESET(1, "unused") TILESET(101, "theme-1") LAYER("map", "102,103,104,105")),
    MAP(2, 2, TILESET(257, "theme-1") TILESET(1, "THEME-1") LAYER("map", "2,259,4,261")),
};

TEST_WITH(tilesets_may_be_renumbered_and_a_lone_one_renamed, .repeat = G_N_ELEMENTS(good_maps))
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    tmx_save(project, PATTERN, good_maps[_i]);
    assert_same_bytes(fixture_content(project, PATTERN_BIN), test_hex("01020304"));
}

TEST(resizing_a_map_resizes_all_its_planes_in_any_order_of_layers)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    tmx_save(project, TILED_VIEW "maps/00/map.tmx",
             MAP(3, 1,
                 TILESET(1, "plane0") TILESET(11, "plane1") TILESET(21, "plane2") LAYER(
                     "plane2", "0,0,65556") LAYER("Plane0", "1,2,3") LAYER("plane1", "0,15,0")));
    assert_same_bytes(fixture_content(project, "maps/00/size.txt"), CFS_SPAN_TEXT("3x1\n"));
    assert_same_bytes(fixture_content(project, "maps/00/plane0.bin"), test_hex("000001000200"));
    assert_same_bytes(fixture_content(project, "maps/00/plane1.bin"), test_hex("000004000000"));
    assert_same_bytes(fixture_content(project, "maps/00/plane2.bin"), test_hex("00000000ffff"));
}

TEST(a_missing_plane_is_refused)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    const char *path = TILED_VIEW "maps/00/map.tmx";
    tmx_refuse(
        project, path,
        tmx_replaced(tmx_of(project, path), "name=\"plane1\" width", "name=\"things\" width"),
        CFS_ERROR_INVALID, "there is no layer \"plane1\"");
}

TEST(a_grid_that_states_its_size_takes_a_new_one)
{
    g_autoptr(cfs_project) project = picture_sample("som");
    tmx_save(project, TILED_VIEW "pieces/0014/map.tmx",
             MAP(1, 2, TILESET(1, "t") LAYER("a", "5,6")));
    assert_same_bytes(fixture_content(project, "pieces/0014.bin"), test_hex("01020405"));
}
