/* What holds for any object layer. Mario Kart's lists are the subject. */
#include "cartfs/games/smk/art.h"

#include "support/kart.h"
#include "support/pictures.h"

#define MAP TILED_VIEW CIRCUIT "map.tmx"
#define AI CIRCUIT "ai.bin"
#define OVERLAY CIRCUIT "overlay.bin"

/* An area's name is its number. */
#define FIRST_AREA "<object id=\"1\""
#define FIRST_TARGET "<object id=\"3\""

/* Two areas: 4x3 cells at 2,1 that aim at tile 16,17, and 1x1 at 9,9. Then an item box at tile 8,4
 * and oil at tile 20,1. */
static cfs_project *open_sample(void)
{
    cfs_project *project = picture_sample("smk");
    fixture_save(project, AI, test_hex("0002010403 0009090101 ff 101101 202182"));
    picture_poke(project, OVERLAY, 0, "000802 109400 ffffff");
    return project;
}

static void assert_starts_with(const cfs_project *project, const char *path, const char *hex)
{
    struct cfs_span wanted = test_hex(hex);
    assert_same_bytes(cfs_span_slice(fixture_content(project, path), 0, wanted.size), wanted);
}

TEST(an_object_has_its_place_in_pixels_and_its_other_fields_as_properties)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_of(project, MAP);
    assert_contains(
        text, "  <object id=\"2\" name=\"1\" x=\"144\" y=\"144\" width=\"16\" height=\"16\">\n"
              "   <properties>\n"
              "    <property name=\"speed\" type=\"int\" value=\"2\"/>\n"
              "    <property name=\"crossing\" type=\"int\" value=\"1\"/>\n"
              "    <property name=\"target\" type=\"object\" value=\"4\"/>\n");
    assert_contains(text, "<object id=\"4\" x=\"260\" y=\"268\" type=\"target\">\n   <point/>");
}

static const struct {
    const char *x, *stored;
} drags[] = {{"32", "02"},   {"39.9", "02"}, {"40", "03"},
             {"24.1", "02"}, {"-7.5", "00"}, {"1e2", "06"}};

TEST(a_dragged_object_snaps_to_the_grid_and_keeps_its_size)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_of(project, MAP);
    struct cfs_span before = test_keep(g_bytes_ref(fixture_asset(project, AI)->content));
    for (size_t i = 0; i < G_N_ELEMENTS(drags); i++) {
        tmx_save(project, MAP, tmx_with_attribute(text, FIRST_AREA, "x", drags[i].x));
        assert_same_bytes(fixture_content(project, AI),
                          fixture_patched(before, 1, test_hex(drags[i].stored)));
    }
}

TEST(a_target_is_dragged_by_itself)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_with_attribute(tmx_of(project, MAP), FIRST_TARGET, "y", "23.9");
    ck_assert_str_eq(tmx_save(project, MAP, text), AI "\n");
    assert_starts_with(project, AI, "0002010403 0009090101 ff 100201 202182");
}

TEST(deleting_an_object_leaves_a_target_that_is_ignored)
{
    g_autoptr(cfs_project) project = open_sample();
    tmx_save(project, MAP, tmx_without_object(tmx_of(project, MAP), FIRST_AREA));
    assert_same_bytes(fixture_content(project, AI), test_hex("0009090101 ff 202182"));
}

#define AIMED(attributes, shape)                                                                   \
    "<object id=\"900\" " attributes                                                               \
    "><properties><property name=\"Target\" type=\"object\" value=\"901\"/>"                       \
    "<property name=\"crossing\" type=\"bool\" value=\"true\"/></properties>" shape "</object>"    \
    "<object id=\"901\" x=\"8\" y=\"16\"><point/></object>"

/* Each covers 2x2 cells from cell 4,4. */
static const struct {
    const char *objects, *area;
} drawings[] = {
    {AIMED("x=\"66\" y=\"61\" width=\"30\" height=\"35\"", ""), "0004040202"},
    {AIMED("x=\"96\" y=\"96\" width=\"32\" height=\"32\" rotation=\"180\"", ""), "0004040202"},
    {AIMED("x=\"96\" y=\"64\"", "<polygon points=\"0,0 0,32 -32,32 -32,0\"/>"), "0004040202"},
    {AIMED("x=\"64\" y=\"64\"", "<polygon points=\"0,0 32,0 0,32\"/>"), "02040402"},
    {AIMED("x=\"96\" y=\"64\" rotation=\"90\"", "<polygon points=\"0,0 32,0 0,32\"/>"), "04050402"},
    {AIMED("x=\"97\" y=\"95\"", "<polygon points=\"0,0 -2,-31.5 -33,1\"/>"), "06050502"},
    {AIMED("x=\"64\" y=\"96\" rotation=\"-90\"", "<polygon points=\"0,0 32,0 0,32\"/>"),
     "08040502"},
};

TEST(an_object_may_be_drawn_in_any_way_that_gives_its_outline)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_of(project, MAP);
    for (size_t i = 0; i < G_N_ELEMENTS(drawings); i++) {
        g_autofree char *wanted =
            g_strdup_printf("0002010403 0009090101 %s ff 101101 202182 010280", drawings[i].area);
        tmx_save(project, MAP, tmx_with_objects(text, "ai", drawings[i].objects));
        assert_same_bytes(fixture_content(project, AI), test_hex(wanted));
        ck_assert_str_eq(tmx_save(project, MAP, tmx_of(project, MAP)), "");
    }
}

TEST(a_new_object_may_give_its_kind_by_name)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *point = "<object name=\"Zipper\" x=\"23\" y=\"7\"><point/></object>";
    tmx_save(project, MAP, tmx_with_objects(tmx_of(project, MAP), "overlay", point));
    assert_starts_with(project, OVERLAY, "000802 109400 080200 ffffff");
}

TEST(renaming_an_object_warns_that_its_kind_stays)
{
    g_autoptr(cfs_project) project = open_sample();
    tmx_write_file("renamed.tmx",
                   tmx_with_attribute(tmx_of(project, MAP), "name=\"oil\" x", "name", "coin"));
    assert_contains(sh("cartfs put %s " MAP " renamed.tmx", cfs_project_file(project, 0)),
                    "at 160,8: its name does not make it a \"coin\"; for that, set its property "
                    "\"pattern\" to 52");
}

TEST(a_map_without_a_layer_leaves_that_list_alone_and_an_empty_layer_empties_it)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_of(project, MAP);
    g_autofree char *tiles = g_strndup(text, (size_t)(strstr(text, "<objectgroup") - text));
    g_autofree char *bare = g_strconcat(tiles, "</map>", NULL);
    ck_assert_str_eq(tmx_save(project, MAP, tmx_with_gid(bare, 0, 0, 5)), CIRCUIT "map.bin\n");

    tmx_save(project, MAP, tmx_replaced(bare, "</map>", "<objectgroup name=\"Overlay\"/></map>"));
    assert_starts_with(project, OVERLAY, "ffffff ffffff");
}

TEST(a_flaw_that_a_list_has_already_does_not_block_other_edits)
{
    struct cfs_span image = kart_image(SMK_US, 0);
    /* Pattern 63, which does not exist, far below the map. */
    image = fixture_patched(image, 0x5D000 + 128 * CIRCUIT_ID, test_hex("3f00f0 109400 ffffff"));
    g_autoptr(cfs_project) project = kart_open(image);
    tmx_save(project, MAP, tmx_with_attribute(tmx_of(project, MAP), "name=\"oil\" x", "x", "0"));
    assert_starts_with(project, OVERLAY, "3f00f0 108000 ffffff");
}

#define STAMP(attributes, inside)                                                                  \
    "<object id=\"900\" name=\"oil\" " attributes ">" inside "</object>"
#define PROPERTY(name, value) "<property name=\"" name "\" value=\"" value "\"/>"
#define WITH(properties) STAMP("x=\"8\" y=\"16\"", "<properties>" properties "</properties>")

static const struct {
    const char *layer, *objects, *reason;
} refusals[] = {
    {"overlay", STAMP("x=\"1024\" y=\"16\"", ""),
     "layer \"overlay\", object 900 at 1024,16: it is off the map"},
    {"overlay", STAMP("x=\"8\" y=\"-9\"", ""), "at 8,-9: its y would be -1, which is off the map"},
    {"overlay", STAMP("x=\"1e15\"", ""), "its x would be 125000000000000"},
    {"overlay", STAMP("rotation=\"45\"", ""), "cannot store its rotation"},
    {"overlay", STAMP("", "<ellipse/>"), "cannot store an ellipse"},
    {"overlay", STAMP("", "<text wrap=\"1\">note</text>"), "or a text"},
    {"overlay", STAMP("gid=\"5\"", ""), "cannot store a tile as an object"},
    {"overlay", STAMP("template=\"oil.tx\"", ""), "from a template"},
    {"overlay", STAMP("", "<polygon points=\"0,0 8,0 0,8\"/>"), "this layer has no triangles"},
    {"overlay", "<object name=\"banana\"/>",
     "\"banana\" is no kind that cartfs knows; give it the property \"pattern\""},
    {"overlay", WITH(PROPERTY("pattern", "56")), "object 900 at 8,16: there is no pattern 56"},
    {"overlay", WITH(PROPERTY("pattern", "256")),
     "pattern is \"256\"; give a number from 0 to 255"},
    {"overlay", WITH(PROPERTY("patern", "1")), "cannot store the property \"patern\""},
    {"overlay", WITH(PROPERTY("x", "1")), "cannot store the property \"x\""},
    {"overlay", WITH(PROPERTY("pattern", "1") PROPERTY("Pattern", "2")),
     "\"Pattern\" is there twice"},
    {"ai", "<object width=\"16\" height=\"16\"/>", "it has no target"},
    {"ai", WITH(PROPERTY("target", "77")), "it has no target"},
    {"ai", WITH(PROPERTY("target", "3")) FIRST_TARGET " type=\"target\"/>", "it has no target"},
    {"ai", WITH(PROPERTY("target", "901")) "<object id=\"901\" y=\"1024\"/>",
     "its target is off the map"},
    {"ai", AIMED("", "<polygon points=\"0,0 32,0 16,32\"/>"), "cannot store this polygon"},
    {"ai", AIMED("", "<polygon points=\"0,0 32,0 32,32 0,32 0,16\"/>"),
     "cannot store this polygon"},
    {"ai", AIMED("", "<polygon points=\"0,0 0,0 0,0\"/>"), "cannot store this polygon"},
    {"ai", AIMED("", "<polygon points=\"0,0 a,0 0,32\"/>"), "a corner's x is \"a\""},
    {"ai", "</objectgroup><objectgroup name=\"notes\">", "cannot store the object layer \"notes\""},
    {"ai", "</objectgroup><objectgroup name=\"ai\">", "cannot store the object layer \"ai\""},
};

TEST(a_bad_object_is_refused_with_its_place)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *text = tmx_of(project, MAP);
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        tmx_refuse(project, MAP, tmx_with_objects(text, refusals[i].layer, refusals[i].objects),
                   CFS_ERROR_INVALID, refusals[i].reason);
    }
}

static char *hostile_caption(const struct cfs_object_layer *layer G_GNUC_UNUSED,
                             const GArray *row G_GNUC_UNUSED, size_t index G_GNUC_UNUSED)
{
    return g_strdup("\"/><&\n\xff");
}

/* Makes the AI, which is each track's first layer, a guide with such captions. */
static void list_with_guide(const struct cfs_image *image, const cfs_catalog *catalog,
                            cfs_scenes *scenes)
{
    static struct cfs_object_shape guide;
    cfs_smk_art.list(image, catalog, scenes);
    struct cfs_object_layer *layer =
        g_array_index(scenes->items, struct cfs_scene, CIRCUIT_ID).objects;
    guide = *layer->shape;
    guide.join = NULL;
    guide.caption = hostile_caption;
    layer->shape = &guide;
}

TEST(a_guide_is_locked_and_never_read_back_and_its_captions_stay_text)
{
    g_autoptr(cfs_project) project = open_sample();
    picture_replace_art(project, &(const struct cfs_art){list_with_guide});
    const char *text = tmx_of(project, MAP);
    assert_contains(
        text, "locked=\"1\">\n  <object id=\"1\" name=\"&quot;/&gt;&lt;&amp;\\x0a\xef\xbf\xbd\" x");
    ck_assert_str_eq(tmx_save(project, MAP, tmx_without_object(text, FIRST_TARGET)), "");
}

TEST(a_value_too_large_for_its_bits_is_refused_at_its_object)
{
    const char *map = TILED_VIEW "maps/131/map.tmx";
    const char *object = "<object id=\"900\" x=\"16\" y=\"32\"><properties>" PROPERTY(
        "facing", "4") "</properties></object>";
    g_autoptr(cfs_project) project = picture_sample("som");
    tmx_refuse(project, map, tmx_with_objects(tmx_of(project, map), "objects", object),
               CFS_ERROR_INVALID,
               "object 900 at 16,32: facing is \"4\"; give a number from 0 to 3");
}
