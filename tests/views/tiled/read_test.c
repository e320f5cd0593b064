#include "cartfs/views/tiled/tmx.h"

#include "support/test.h"

#define MAP(body) "<map width=\"2\" height=\"2\">" body "</map>"
#define LAYER(body) MAP("<layer name=\"ground\">" body "</layer>")
#define CSV(text) LAYER("<data encoding=\"csv\">" text "</data>")
#define BASE64(compression, text)                                                                  \
    LAYER("<data encoding=\"base64\" compression=\"" compression "\">" text "</data>")

static cfs_tmx *read_text(const char *text, GError **error)
{
    return cfs_tmx_read((struct cfs_span){(const uint8_t *)text, strlen(text)}, error);
}

/* Each holds the gids 1, 0, 300 and 70000. Python packed the base64 ones. */
static const char *const spellings[] = {
    CSV("\n1,0,\n300,70000\n"),
    CSV("\r\n\t1 , 0,\r\n\r\n 300,70000,\r\n"),
    LAYER("<data><tile gid=\"1\"/>\n<tile/><tile gid =\"300\" /><tile gid='70000'></tile></data>"),
    LAYER("<data encoding=\"base64\">\n   AQAAAAAAAAAsAQAAcBEBAA==\n  </data>"),
    BASE64("zlib", "eJxjZIAAHUYGhgJBRgYAA3wAsQ=="),
    BASE64("gzip", "H4sIAAAAAAACA2NkgAAdRgaGAkFGBgDz/r0lEAAAAA=="),
    "\xEF\xBB\xBF<?xml version=\"1.0\"?>\n<!-- mine -->\n" CSV("<![CDATA[1,0,]]>300,&#55;0000"),
    "<!DOCTYPE map SYSTEM \"map.dtd\">" CSV("1,0,300,70000"),
    "<!DOCTYPE map SYSTEM \"map.dtd\">" MAP(
        "<!-- &a; --><layer name=\"&amp;&lt;&gt;&apos;&quot;&#65;\">"
        "<data encoding=\"csv\">1,0,300,70000</data></layer>"),
    MAP("<editorsettings><export target=\"a\"/></editorsettings>"
        "<tileset firstgid=\"1\" name=\"t\"><tile id=\"0\"><objectgroup/></tile></tileset>"
        "<layer opacity=\"0.5\" visible=\"0\" locked=\"1\" offsetx=\"0.0\" width=\"2\">"
        "<data encoding=\"csv\">1,0,300,70000</data></layer>"),
};

TEST_WITH(every_spelling_of_a_layer_gives_the_same_gids, .repeat = G_N_ELEMENTS(spellings))
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_tmx) tmx = read_text(spellings[_i], &error);
    assert_no_error(error);
    ck_assert(tmx->width == 2 && tmx->height == 2 && tmx->layers->len == 1);
    const uint32_t wanted[] = {1, 0, 300, 70000};
    ck_assert_mem_eq(cfs_tmx_layer_at(tmx, 0)->gids, wanted, sizeof wanted);
}

static const struct {
    const char *text, *reason;
} refusals[] = {
    {"", "line 1, column 1: no element found"},
    {"<map width=\"2\" height=\"2\">\n<layer", "line 2, column 1: unclosed token"},
    {"<tileset/>", "line 1: a tile map has no <tileset> here"},
    {"<map height=\"2\"/>", "width is \"\"; give a number from 0 to 65535"},
    {"<map width=\"-2\" height=\"2\"/>", "width is \"-2\""},
    {"<map width=\"2\" height=\"2\" infinite=\"1\"/>", "the map is infinite"},
    {"<map width=\"2\" height=\"2\" orientation=\"isometric\"/>", "not orthogonal"},
    {MAP("<objectgroup name=\"ai\" offsetx=\"8\"/>"),
     "layer \"ai\": the game cannot store its offset"},
    {MAP("<objectgroup><object x=\"1,5\"/></objectgroup>"), "x is \"1,5\"; give a number"},
    {MAP("<objectgroup><object y=\"nan\"/></objectgroup>"), "y is \"nan\""},
    {MAP("<objectgroup><object width=\"1e99\"/></objectgroup>"), "width is \"1e99\""},
    {MAP("\n<imagelayer name=\"a&#10;b\"/>"), "line 2: the game cannot store the image layer "
                                              "\"a\\x0ab\""},
    {MAP("<imagelayer name=\"sky\"/>"), "the image layer \"sky\""},
    {MAP("<group name=\"all\"/>"), "the group \"all\""},
    {MAP("<layer name=\"ground\" offsety=\"-0.5\"/>"),
     "layer \"ground\": the game cannot store its"},
    {MAP("<layer name=\"ground\" height=\"3\"/>"), "its height is 3, but the map's is 2"},
    {MAP("<properties>b</properties>"), "cannot store the text"},
    {LAYER(""), "layer \"ground\": it has no <data>"},
    {LAYER("<data encoding=\"csv\">1,2,3,4</data><data/>"), "two <data>"},
    {LAYER("<data>1,2,3,4</data>"), "cannot store the text"},
    {LAYER("<data><tile/></data>"), "it has 1 cells where the map's size makes 4"},
    {LAYER("<data><tile/><tile/><tile/><tile/><tile/><tile/></data>"), "it has 6 cells"},
    {LAYER("<data encoding=\"hex\"/>"), "does not read hex data"},
    {CSV("<chunk/>"), "no <chunk> here"},
    {CSV("1,2,3,4<tile/>"), "also has <tile> elements"},
    {CSV("1,2,3"), "layer \"ground\": it has 3 cells"},
    {CSV("1,2,3,4,5"), "it has 5 cells"},
    {CSV("1,,3,4"), "value 2: the gid is \"\""},
    {CSV("1,2,3,4.0"), "value 4: the gid is \"4.0\""},
    {CSV("1,2,3,4294967296"), "value 4"},
    {BASE64("zstd", "KLUv/Q=="), "layer \"ground\": cartfs does not read zstd data"},
    {BASE64("", "AQAA*AAA"), "byte 5 of its data is not base64"},
    {BASE64("", "AQAAAAE="), "ends inside a cell"},
    {BASE64("", ""), "it has 0 cells"},
    {BASE64("zlib", "AQAAAAAAAAAsAQAAcBEBAA=="), "compressed data is damaged"},
    {BASE64("zlib", "eJxjZIAAHUYGhgJBRgYAA3w="), "compressed data is damaged"},
    {BASE64("zlib", "eNrtwQENAAAAwqD3T20PBxQAAAAAAAAAAPwbIygAAQ=="),
     "unpacks to more than the map's 4 cells"},
    {"<!DOCTYPE map [<!ENTITY a \"1\">]>" CSV("&a;,2,3,4"), "expands no entities"},
    {"<!DOCTYPE map SYSTEM \"map.dtd\">" CSV("1&a;,2,3,4"), "expands no entities"},
    {"<!DOCTYPE map SYSTEM \"map.dtd\">" LAYER("<data><tile gid=\"1&a;\"/></data>"),
     "expands no entities"},
    {"<!DOCTYPE map SYSTEM \"map.dtd\">" MAP("<layer name=\"&amp;&ampere;\"/>"),
     "expands no entities"},
    {MAP("<editorsettings><a><a><a><a><a><a><a><a><a><a><a><a><a><a>"), "nest more than 15 deep"},
};

TEST(what_is_no_plain_tile_map_is_refused_with_its_place)
{
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_msg(!read_text(refusals[i].text, &error), "%s", refusals[i].text);
        assert_error(error, CFS_ERROR_INVALID, refusals[i].reason);
    }
}

TEST(sizes_and_counts_are_checked_before_memory_is_taken)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_text("<map width=\"65535\" height=\"65535\"><layer><data>", &error));
    assert_error(error, CFS_ERROR_TOO_BIG, "at 65535x65535 the layers have more than 4194304");

    g_clear_error(&error);
    g_autoptr(GString) many = g_string_new("<map width=\"0\" height=\"0\">");
    for (int i = 0; i <= CFS_TMX_COUNT_LIMIT; i++) {
        g_string_append(many, "<layer><data/></layer>");
    }
    ck_assert_ptr_null(read_text(many->str, &error));
    assert_error(error, CFS_ERROR_TOO_BIG, "more than 512 layers");
}
