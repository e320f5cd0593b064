/* Objects and doors, as text and in Tiled. */
#include "support/pictures.h"
#include "support/som_model.h"

#define HEADER "maps/131/header.bin"
#define TRIGGERS "maps/131/triggers.bin"
#define HEADER_TEXT "views/text/maps/131/header.txt"
#define TRIGGERS_TEXT "views/text/maps/131/triggers.txt"
#define DOORS_TEXT "views/text/doors.txt"
#define VILLAGE_MAP TILED_VIEW "maps/131/map.tmx"

#define PLAIN_HEADER "0018800000000000"
#define EVERY_FIELD "2a138506a59c34e9"
#define MONSTER "000f030400110000"

static cfs_project *open_sample(void)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    return som_open(rom);
}

TEST(each_object_is_a_line_of_named_fields)
{
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, HEADER, test_hex(PLAIN_HEADER EVERY_FIELD));

    const char *text = tmx_of(project, HEADER_TEXT);
    assert_contains(text,
                    "kind  x   y   facing  event  flag  range  priority  frozen  byte4  byte7\n"
                    "9c    05  06  02      0934   2a    13     01        00      25     0e     "
                    "# person, chest or switch, faces left\n"
                    "end\n");

    tmx_save(project, HEADER_TEXT, tmx_replaced(text, "end\n", "11 3 4 0 0 0 f 0 0 0 0\nend\n"));
    assert_same_bytes(fixture_content(project, HEADER), test_hex(PLAIN_HEADER EVERY_FIELD MONSTER));
    tmx_refuse(project, HEADER_TEXT, tmx_replaced(text, "9c    05", "9c    80"), CFS_ERROR_INVALID,
               "line 6, column 1: `x` is 0x80; it can be at most 0x7f");
}

TEST(a_header_as_the_first_release_wrote_it_still_reads)
{
    g_autoptr(cfs_project) project = open_sample();

    tmx_save(
        project, HEADER_TEXT,
        "# map header: a record a line, in hex\n"
        "graphics  palette  tileset  triggers  byte4  display  byte6  object-palette  objects...\n"
        "00        18       80       00        00     00       00     00              "
        "00 0f 03 04 00 11 00 00\n"
        "end\n");

    assert_same_bytes(fixture_content(project, HEADER), test_hex(PLAIN_HEADER MONSTER));
}

TEST(a_door_is_edited_by_its_fields_and_its_triggers_say_where_it_leads)
{
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, HEADER, test_hex("0018800500000000"));
    fixture_save(project, TRIGGERS, test_hex("2301010c0008"));

    tmx_save(project, DOORS_TEXT,
             tmx_replaced(tmx_of(project, DOORS_TEXT), "0000  00  00  00          00       00",
                          "12c 5 7 1 2 4"));

    assert_same_bytes(cfs_span_slice(test_read(SOM_IMAGE), 0x83000, 8),
                      test_hex("2c0b0f8200000000"));
    assert_contains(tmx_of(project, DOORS_TEXT), "# door 000 to maps/300 at 5,7, walks down\n");
    assert_contains(tmx_of(project, TRIGGERS_TEXT),
                    "0123     # on entry: event 123\n"
                    "0c01     # tile bf: move c01\n"
                    "0800     # door tile 1: door 000 to maps/300 at 5,7\n");
}

/* The randomizer's generated modes move the table there. */
TEST(doors_are_saved_where_the_code_reads_them)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    sample_som_put(rom->data, 0x1E7E0, 3, 0xC68000);
    sample_som_put(rom->data, 0x1E7E9, 3, 0xC68001);
    sample_som_put(rom->data, 0x1E7F3, 3, 0xC68002);
    g_autoptr(cfs_project) project = som_open(rom);

    picture_poke(project, "doors.bin", 4, "83020200");

    ck_assert_uint_eq(cfs_span_le32(test_read(SOM_IMAGE), 0x68004), 0x020283);
    ck_assert_uint_eq(cfs_span_le32(test_read(SOM_IMAGE), 0x83004), 0);
}

TEST(an_edit_that_leads_nowhere_is_warned_of)
{
    g_autoptr(cfs_project) project = open_sample();
    struct cfs_span doors = fixture_content(project, "doors.bin");

    assert_contains(
        fixture_save(project, "doors.bin", fixture_patched(doors, 4, test_hex("f2000000"))),
        "door 001 leads to map 242, which has no header");
    assert_contains(
        fixture_save(project, "doors.bin", fixture_patched(doors, 4, test_hex("83fe0000"))),
        "door 001 leads to 127,0, outside map 131");
    assert_contains(fixture_save(project, TRIGGERS, test_hex("010806090709")),
                    "door 001 leads to 127,0");
    assert_contains(fixture_save(project, HEADER, test_hex(PLAIN_HEADER "000f7f0100110000")),
                    "the object at 127,1 is outside the map");
    assert_contains(fixture_save(project, HEADER, test_hex(PLAIN_HEADER "0000010100110000")),
                    "the object at 1,1 appears only while event flag 0 is 0");
    assert_contains(fixture_save(project, HEADER, test_hex("0018800400000000")),
                    "gives the first door trigger 1, not 0");
    assert_contains(fixture_save(project, "maps/131/placements.bin", test_hex("00f0000000")),
                    "every record is disabled");
}

/* Layer 1 is piece 14, of 4x2 tiles, with piece 15, of one tile, at 2,0. b1 is a door, and bf a
 * trigger tile. Layer 2 is piece 16, which has a door too. */
static cfs_project *open_small_map(void)
{
    cfs_project *project = open_sample();
    fixture_save(project, "pieces/0014.bin",
                 test_hex("0402"
                          "0006b100"
                          "bfbf00b1"));
    fixture_save(project, "pieces/0015.bin",
                 test_hex("0101"
                          "b1"));
    fixture_save(project, "pieces/0016.bin",
                 test_hex("0201"
                          "00b1"));
    fixture_save(project, "maps/131/placements.bin",
                 test_hex("fe000f0e0000000f0f0400ff000f100000"));
    fixture_save(project, HEADER,
                 test_hex("0018800100000000"
                          "000f010100110000"
                          "2a138201a59c34e9"));
    fixture_save(project, TRIGGERS,
                 test_hex("2301"
                          "0609"
                          "0709"));
    return project;
}

TEST(a_maps_doors_show_where_they_lead_in_the_games_order)
{
    g_autoptr(cfs_project) project = open_small_map();

    const char *map = tmx_of(project, VILLAGE_MAP);
    assert_contains(map, "name=\"door 106 to maps/130 at 4,4\" x=\"32\" y=\"0\"");
    assert_contains(map, "name=\"event 123\" x=\"0\" y=\"16\"");
    assert_contains(map, "name=\"door 107 to maps/132 at 5,5\" x=\"48\" y=\"16\"");
    assert_contains(map, "name=\"door 106 to maps/130 at 4,4\" x=\"16\" y=\"0\"");

    assert_contains(fixture_save(project, TRIGGERS, test_hex("23010609")),
                    "the tile at 3,1 uses trigger 2");
    assert_contains(tmx_of(project, VILLAGE_MAP), "name=\"past the end of triggers.bin\" x=\"48\"");
}

TEST(painting_a_whole_map_changes_the_piece_that_shows_there)
{
    g_autoptr(cfs_project) project = open_small_map();
    const char *map = tmx_of(project, VILLAGE_MAP);
    uint32_t wall = tmx_gid(map, 1, 1);

    ck_assert_str_eq(tmx_save(project, VILLAGE_MAP, tmx_with_gid(map, 1, 2, wall)),
                     "pieces/0015.bin\n");

    assert_same_bytes(fixture_content(project, "pieces/0015.bin"), test_hex("010106"));
}

TEST(an_object_is_dragged_added_and_deleted_in_tiled)
{
    g_autoptr(cfs_project) project = open_small_map();
    const char *map = tmx_of(project, VILLAGE_MAP);

    tmx_save(
        project, VILLAGE_MAP,
        tmx_replaced(map, "\"person 9c\" x=\"32\" y=\"16\"", "\"person 9c\" x=\"47\" y=\"2\""));
    assert_same_bytes(fixture_content(project, HEADER), test_hex("0018800100000000"
                                                                 "000f010100110000"
                                                                 "2a138300a59c34e9"));

    const char *with_boss = tmx_with_objects(
        map, "objects",
        "<object id=\"99\" name=\"boss 57\" x=\"0\" y=\"0\" width=\"16\" height=\"16\"/>");
    tmx_save(project, VILLAGE_MAP, tmx_without_object(with_boss, "monster 11"));
    assert_same_bytes(fixture_content(project, HEADER), test_hex("0018800100000000"
                                                                 "2a138201a59c34e9"
                                                                 "0000000000570000"));
}

TEST(tiles_are_named_by_their_attributes)
{
    g_autoptr(cfs_project) project = open_small_map();
    sh("cp " SOM_IMAGE " before.sfc");

    picture_poke(project, "pieces/0014.bin", 2, "b1bf");

    const char *cells = sh_fails(1, "cartfs diff --cells before.sfc " SOM_IMAGE);
    assert_contains(cells, "door");
    assert_contains(cells, "solid");
    assert_contains(cells, "trigger");
}

TEST(a_palette_is_painted_as_a_list_of_colours)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *path = "views/art/palettes/024.gpl";
    picture_poke(project, "palettes/024.bin", 0, "0100");

    tmx_save(project, path, tmx_replaced(tmx_of(project, path), "  8   0   0", "0 0 255"));

    ck_assert_uint_eq(cfs_span_le16(test_read(SOM_IMAGE), 0xC8000 + 24 * 210), 0x7C00);
}
