/* Fire Emblem's map changes. The valley has change 0, 3x3 at 5,6 with holes at its corners, and
 * change 1, 1x1 at 20,6. */
#include "support/pictures.h"

#define VALLEY TILED_VIEW "chapters/01/map.tmx"
#define CHANGES "map-changes/09.bin"
#define END_MARK "ff0000000000000000000000"

#define PROPERTY(name, value) "<property name=\"" name "\" value =\"" value "\"/>"
#define RECTANGLE(x, y, width, height)                                                             \
    PROPERTY("X", #x) PROPERTY("Y", #y) PROPERTY("Width", #width) PROPERTY("Height", #height)
#define LAYER(properties, gids)                                                                    \
    "<layer name=\"L\"><properties>" properties "</properties><data encoding=\"csv\">" gids        \
    "</data></layer>"
#define MAIN LAYER(PROPERTY("Main", "") PROPERTY("chapterid", "0x01"), "2,2,2,2,2,2")
#define MAP(layers) "<map width=\"3\" height=\"2\"><tileset firstgid=\"1\"/>" layers "</map>"

static size_t at(const cfs_project *project, size_t x, size_t y)
{
    return y * fixture_content(project, "maps/08.bin").data[0] + x;
}

TEST(a_chapter_is_written_as_its_communitys_tools_expect)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    const char *text = tmx_of(project, VALLEY);
    assert_contains(text, "\n <tileset firstgid=\"1\" name=\"01000203\" tilewidth=\"16\"");
    assert_contains(text, "\n   <property name=\"Main\" value=\"\"/>\n");
    assert_contains(text, "\n   <property name=\"ID\" value=\"1\"/>\n"
                          "   <property name=\"X\" value=\"20\"/>\n"
                          "   <property name=\"Y\" value=\"6\"/>\n"
                          "   <property name=\"Width\" value=\"1\"/>\n"
                          "   <property name=\"Height\" value=\"1\"/>\n");
    ck_assert_uint_eq(tmx_gid(text, 0, 0),
                      cfs_span_le16(fixture_content(project, "maps/08.bin"), 2) / 4 + 1);
    ck_assert_uint_eq(tmx_gid(text, 1, at(project, 4, 6)), 0);
    ck_assert_uint_eq(tmx_gid(text, 1, at(project, 5, 6)), 1);
    ck_assert_uint_eq(tmx_gid(text, 1, at(project, 6, 6)),
                      cfs_span_le16(fixture_content(project, CHANGES), 3 * 12 + 2) / 4 + 1);
}

TEST(painting_a_change_alters_that_cell_alone)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    struct cfs_span before = fixture_content(project, CHANGES);
    const char *text = tmx_of(project, VALLEY);
    ck_assert_str_eq(tmx_save(project, VALLEY, tmx_with_gid(text, 1, at(project, 5, 6), 0)), "");
    ck_assert_str_eq(tmx_save(project, VALLEY, tmx_with_gid(text, 1, at(project, 7, 7), 1024)),
                     CHANGES "\n");
    assert_same_bytes(fixture_content(project, CHANGES),
                      fixture_patched(before, 3 * 12 + 2 * 5, test_hex("fc0f")));
}

static const struct {
    const char *text, *list;
} lists[] = {
    {MAP(MAIN), END_MARK},
    {MAP("<properties>" PROPERTY("Main", "") "</properties>" MAIN), END_MARK},
    {MAP(LAYER(PROPERTY("ID", "0x11") RECTANGLE(1, 0, 2, 2), "0,3,1,0,0,4") MAIN),
     "110100020200000018000000" END_MARK "0800000000000c00"},
    /* With no properties a layer gets its bounding box, and the lowest id that no other has. */
    {MAP(MAIN LAYER("", "0,3,0,0,0,4") LAYER(PROPERTY("id", "0"), "0,0,0,5,0,0")),
     "010100020200000024000000"
     "00000101010000002c000000" END_MARK "0800000000000c00"
     "1000"},
    {MAP(MAIN LAYER(PROPERTY("ID", "7") RECTANGLE(1, 1, 0, 0), "0,0,0,0,0,0")),
     "070101000000000018000000" END_MARK},
};

TEST_WITH(the_layers_become_the_list_of_changes, .repeat = G_N_ELEMENTS(lists), .one_in = 3)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    tmx_save(project, VALLEY, lists[_i].text);
    assert_same_bytes(fixture_content(project, CHANGES), test_hex(lists[_i].list));
    assert_same_bytes(fixture_content(project, "maps/08.bin"),
                      test_hex("0302040004000400040004000400"));
    ck_assert_str_eq(tmx_save(project, VALLEY, lists[_i].text), "");
    ck_assert_str_eq(tmx_save(project, VALLEY, tmx_of(project, VALLEY)), "");
}

TEST(a_change_that_a_smaller_map_leaves_outside_keeps_its_cells)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    fixture_save(project, "maps/08.bin", test_hex("01010400"));
    ck_assert_str_eq(tmx_save(project, VALLEY, tmx_of(project, VALLEY)), "");
}

TEST(a_cell_that_names_no_metatile_stays_until_it_is_painted)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    const char *file = cfs_project_file(project, 0);
    struct cfs_span rom = test_read(file);
    uint32_t list = fixture_asset(project, CHANGES)->stored.offset;
    test_write(
        file, fixture_patched(rom, cfs_span_le32(rom, list + 8) & 0x1FFFFFF, test_hex("0700ffff")));
    fixture_reopen(&project);
    assert_same_bytes(cfs_span_slice(fixture_content(project, CHANGES), 3 * 12, 4),
                      test_hex("0700ffff"));
    ck_assert_str_eq(tmx_save(project, VALLEY, tmx_of(project, VALLEY)), "");
}

static const struct {
    const char *text, *reason;
} refusals[] = {
    {MAP(MAIN LAYER("", "0,0,0,0,0,0")), "layer \"L\": it is empty"},
    {MAP(MAIN LAYER(PROPERTY("X", "0"), "0,0,0,0,0,0")), "layer \"L\": it is empty"},
    {MAP(MAIN LAYER(RECTANGLE(0, 0, 4, 1), "0,0,0,0,0,0")), "reaches outside"},
    {MAP(MAIN LAYER(PROPERTY("Main", ""), "2,0,0,0,0,0")), "it is a second main layer"},
    {MAP(MAIN LAYER(PROPERTY("ID", "128"), "2,0,0,0,0,0")), "would end the list"},
    {MAP(MAIN LAYER(PROPERTY("ID", "1") PROPERTY("id", "2"), "2,0,0,0,0,0")), "is there twice"},
    {MAP(MAIN LAYER("", "0,1025,0,0,0,0")), "layer \"L\" at 1,0: there is no tile 1024"},
    {MAP(MAIN LAYER("", "0,2147483650,0,0,0,0")), "at 1,0: the game cannot store a flipped"},
    {MAP(LAYER("", "2,2,2,2,2,2") LAYER("", "2,2,2,2,2,2")), "there is no layer \"Main\""},
};

TEST(a_layer_that_is_no_change_is_refused_by_name)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        tmx_refuse(project, VALLEY, refusals[i].text, CFS_ERROR_INVALID, refusals[i].reason);
    }
}

static const char *put(const char *text)
{
    tmx_write_file("new.tmx", text);
    return sh("cartfs put fe/fe8.gba " VALLEY " new.tmx");
}

static const char *const stale_rectangles[] = {
    MAP(MAIN LAYER(RECTANGLE(0, 0, 1, 1), "0,3,0,0,0,4")),
    MAP(MAIN LAYER(RECTANGLE(0, 0, 3, 2), "0,3,0,0,0,4")),
    MAP(MAIN LAYER(RECTANGLE(1, 0, 256, two), "0,3,0,0,0,4")),
    MAP(MAIN LAYER(PROPERTY("X", "1"), "0,3,0,0,0,4")),
};

TEST_WITH(a_stale_rectangle_gives_way_to_the_tiles, .repeat = G_N_ELEMENTS(stale_rectangles),
          .one_in = 3)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    assert_contains(put(stale_rectangles[_i]), "the change is saved as 2x2 at 1,0");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, CHANGES),
                      test_hex("000100020200000018000000" END_MARK "0800000000000c00"));
}

TEST(what_tmx2ea_passes_over_is_saved_with_a_warning)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    const char *said = put(MAP("<tileset firstgid=\"1025\" source=\"cave.tsx\"/>" LAYER(
        PROPERTY("Note", "wip"), "2,2,2,2,0,0")));
    assert_contains(said, "the property \"Note\" is not kept");
    assert_contains(said, "no cell uses the tileset \"cave\"");
    assert_contains(said, "empty cells are saved as tile 0; there are 2, from 1,1");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, "maps/08.bin"),
                      test_hex("0302040004000400040000000000"));
}

TEST(no_warning_tells_of_a_change_that_the_same_save_removes)
{
    fixture_sample("fe");
    const char *said = put(MAP(MAIN));
    assert_contains(said, "change 0x01 is gone");
    ck_assert_ptr_null(strstr(said, "reaches outside"));
}

TEST(a_map_drawn_for_other_art_is_saved_with_a_warning_that_names_both)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    const char *text = tmx_of(project, VALLEY);
    ck_assert_str_eq(put(text), "");
    ck_assert_str_eq(put(tmx_replaced(text, "01000203", "FE8 - Fields - 01000203")), "");
    assert_contains(put(tmx_replaced(text, "01000203", "1800191A")),
                    "drawn for the tileset \"1800191A\", but chapters/01/map has \"01000203\"");
    const char *with_art =
        tmx_replaced(text, "<property name=\"Main\"",
                     PROPERTY("PaletteID", "0x19") PROPERTY("TileConfig", "3")
                         PROPERTY("ObjectType", "MyTiles") "<property name=\"Main\"");
    assert_contains(put(with_art),
                    "tileset PaletteID=0x19, but chapters/01/map has \"01000203\" PaletteID=0x02;");
}
