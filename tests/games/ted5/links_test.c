/* Keen's links as objects. Each sample level has doors in columns 6 and 40 that lead to each other.
 */
#include "games/ted5/cells.h"
#include "support/pictures.h"

#define MAP TILED_VIEW "maps/01/map.tmx"
#define WORLD TILED_VIEW "maps/00/map.tmx"
#define INFO "maps/01/plane2.bin"
#define LEFT_DOOR "name=\"door\" x=\"96\""

enum {
    FIRST_GID = 0x20001
};

/* Map 1's links, as "X,Y>X,Y " each. */
static const char *links_of(const cfs_project *project)
{
    g_autoptr(GString) list = g_string_new(NULL);
    const struct cfs_asset *plane = plane_of(project, 1, 2);
    for (uint32_t x = 0; x < plane->width; x++) {
        for (uint32_t y = 0; y < plane->height; y++) {
            uint32_t code = cell_at(project, 1, 2, x, y);
            if (code > UINT8_MAX) {
                g_string_append_printf(list, "%u,%u>%u,%u ", x, y, code >> 8, code & UINT8_MAX);
            }
        }
    }
    return g_intern_string(list->str);
}

static const char *without_link_layer(const char *text)
{
    g_autofree char *start = g_strndup(text, (size_t)(strstr(text, " <objectgroup") - text));
    g_autofree char *whole = g_strconcat(start, "</map>\n", NULL);
    return g_intern_string(whole);
}

TEST(a_link_can_be_dragged_added_and_deleted)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    ck_assert_str_eq(links_of(project), "6,27>40,25 40,25>6,27 ");
    const char *text = tmx_of(project, MAP);

    ck_assert_str_eq(tmx_save(project, MAP, tmx_with_attribute(text, LEFT_DOOR, "x", "130")),
                     INFO "\n");
    ck_assert_str_eq(links_of(project), "8,27>40,25 40,25>6,27 ");

    tmx_save(project, MAP, tmx_without_object(text, LEFT_DOOR));
    ck_assert_str_eq(links_of(project), "40,25>6,27 ");

    tmx_save(project, MAP,
             tmx_with_objects(text, "links",
                              "<object id=\"90\" x=\"48\" y=\"32\" width=\"16\" height=\"16\">"
                              "<properties><property name=\"target\" type=\"object\" value=\"91\"/>"
                              "</properties></object>"
                              "<object id=\"91\" x=\"165\" y=\"70\"><point/></object>"));
    ck_assert_str_eq(links_of(project), "3,2>10,4 6,27>40,25 40,25>6,27 ");
}

TEST(a_map_without_the_layer_keeps_its_links_and_takes_those_written_as_numbers)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    uint32_t width = plane_of(project, 1, 2)->width;
    const char *text = without_link_layer(tmx_of(project, MAP));
    ck_assert_str_eq(tmx_save(project, MAP, text), "");

    text = tmx_with_gid(text, 2, 27 * width + 6, 0);
    tmx_save(project, MAP, tmx_with_gid(text, 2, 2 * width + 3, FIRST_GID + 0x0a04));
    ck_assert_str_eq(links_of(project), "3,2>10,4 40,25>6,27 ");
}

TEST(a_link_written_as_a_number_is_kept_beside_the_objects)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    tmx_save(project, MAP, tmx_with_gid(tmx_of(project, MAP), 2, 3, FIRST_GID + 0x0a04));
    ck_assert_str_eq(links_of(project), "3,0>10,4 6,27>40,25 40,25>6,27 ");
}

TEST(a_link_cannot_share_its_cell_or_lead_where_no_link_can)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    uint32_t width = plane_of(project, 1, 2)->width;
    const char *text = tmx_of(project, MAP);
    tmx_refuse(project, MAP, tmx_with_gid(text, 2, 27 * width + 6, FIRST_GID + 22),
               CFS_ERROR_INVALID, "the link at 6,27 shares its cell with a tile of plane2");
    tmx_refuse(project, MAP, tmx_with_attribute(text, "x=\"648\"", "x", "8"), CFS_ERROR_INVALID,
               "the link at 6,27 leads to 0,25, which the game takes for something else");
    tmx_refuse(project, MAP, tmx_with_attribute(text, "x=\"648\"", "x", "3000"), CFS_ERROR_INVALID,
               "its target is off the map");
}

TEST(a_link_that_already_leads_off_the_map_blocks_no_other_edit)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    put_cell(project, 1, 2, 3, 2, 0xfefe);
    ck_assert_str_eq(tmx_save(project, MAP, tmx_with_gid(tmx_of(project, MAP), 0, 0, 5)),
                     "maps/01/plane0.bin\n");
}

TEST(the_world_maps_codes_are_named_tiles_and_no_links)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    put_cell(project, 0, 2, 0, 0, 0xc003);
    const char *text = tmx_of(project, WORLD);
    assert_contains(text, "entrance to level 3");
    uint32_t gid = tmx_gid(text, 2, 0);
    ck_assert_uint_lt(gid - FIRST_GID, 22 * 18);

    tmx_save(project, WORLD, tmx_with_gid(tmx_with_gid(text, 2, 1, gid + 1), 2, 2, gid + 64));
    ck_assert_uint_eq(cell_at(project, 0, 2, 0, 0), 0xc003);
    ck_assert_uint_eq(cell_at(project, 0, 2, 1, 0), 0xc004);
    ck_assert_uint_eq(cell_at(project, 0, 2, 2, 0), 0xf003);
}

/* What Map > Resize Map does with an offset: it moves every tile and every object. */
static const char *resized(const char *text, const struct cfs_asset *old, uint32_t right,
                           uint32_t down)
{
    g_autoptr(GString) out = g_string_new(NULL);
    uint32_t width = old->width + right;
    uint32_t height = old->height + down;
    g_string_printf(out, "<map orientation=\"orthogonal\" width=\"%u\" height=\"%u\">", width,
                    height);
    const char *tilesets = strstr(text, "<tileset");
    g_string_append_len(out, tilesets, strstr(text, "<layer") - tilesets);
    for (uint32_t layer = 0; layer < 3; layer++) {
        g_string_append_printf(
            out, "<layer name=\"plane%u\" width=\"%u\" height=\"%u\"><data encoding=\"csv\">",
            layer, width, height);
        const char *gids = strstr(text, "<layer");
        for (uint32_t i = 0; i <= layer; i++) {
            gids = strstr(gids, "\"csv\">") + strlen("\"csv\">");
        }
        for (uint32_t at = 0; at < width * height; at++) {
            char *end = (char *)gids - 1;
            guint64 gid =
                at % width < right || at / width < down ? 0 : g_ascii_strtoull(gids, &end, 10);
            gids = end + 1;
            g_string_append_printf(out, "%s%u", at ? "," : "", (uint32_t)gid);
        }
        g_string_append(out, "</data></layer>");
    }
    g_auto(GStrv) words = g_strsplit(strstr(text, "<objectgroup"), " ", -1);
    for (char **word = words; *word; word++) {
        bool is_x = g_str_has_prefix(*word, "x=\"");
        if (is_x || g_str_has_prefix(*word, "y=\"")) {
            char *end = NULL;
            uint32_t place = (uint32_t)g_ascii_strtoull(*word + 3, &end, 10);
            g_string_append_printf(out, "%.3s%u%s ", *word, place + 16 * (is_x ? right : down),
                                   end);
        } else {
            g_string_append_printf(out, "%s ", *word);
        }
    }
    return g_intern_string(out->str);
}

TEST(links_stay_right_when_the_map_is_resized_with_an_offset)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    tmx_save(project, MAP, resized(tmx_of(project, MAP), plane_of(project, 1, 2), 5, 2));
    ck_assert_str_eq(links_of(project), "11,29>45,27 45,27>11,29 ");
    ck_assert_uint_eq(cell_at(project, 1, 2, 3 + 5, 8 + 2), 1);
}
