#include "games/fe/rom.h"

static struct cfs_span blank(size_t size)
{
    return test_keep(g_bytes_new_take(g_malloc0(size), size));
}

TEST(a_tile_config_is_a_row_for_each_metatile)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const struct cfs_asset *config = fixture_asset(project, "tile-configs/03.bin");
    g_autoptr(cfs_rows) rows = cfs_rows_split(config, cfs_asset_content(config));
    uint32_t forest = fe_cell('f');
    const GArray *row = cfs_rows_at(rows, forest / 4);

    ck_assert_uint_eq(rows->len, 1024);
    ck_assert_uint_eq(cfs_row_value(row, 3), forest + 3);
    const char *(*label)(uint32_t) = config->kind->shape.records.fields[4].label;
    ck_assert_str_eq(label(cfs_row_value(row, 4)), "forest");
    ck_assert_str_eq(label(0x40), "mast");
    ck_assert_ptr_null(label(0x41));
}

TEST(an_odd_palette_row_or_terrain_warns_once)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const char *path = "tile-configs/03.bin";
    assert_contains(fixture_save(project, path, edited(project, path, 0x12, "0050")),
                    "metatile 0x002 (offset 0x12) uses palette row 5");
    assert_contains(fixture_save(project, path, edited(project, path, 0x2088, "54")),
                    "metatile 0x088 (offset 0x2088) has terrain 0x54");
    ck_assert_str_eq(fixture_save(project, path, edited(project, path, 0x2001, "40")), "");
    fixture_refuse(project, path, blank(0x2000), CFS_ERROR_INVALID, "9216");
}

TEST(a_tileset_is_whole_tiles_that_video_memory_can_take)
{
    g_autoptr(cfs_project) project = open_fe8u();
    const char *path = "tilesets/01.bin";
    fixture_refuse(project, path, blank(33), CFS_ERROR_INVALID, "not whole tiles");
    fixture_refuse(project, path, blank(0x8020), CFS_ERROR_TOO_BIG, "32768");
    fixture_save(project, path, blank(0x8000));
    struct cfs_span rom = test_read(ROM);
    assert_stream(rom, fe_follow(rom, fe8u_slot(FE_TILESET)), blank(0x8000));
}

TEST(two_tilesets_have_half_of_the_tile_memory_each)
{
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.release = FE6});
    ck_assert_str_eq(fixture_save(project, "tilesets/0e.bin", blank(0x4000)), "");
    fixture_refuse(project, "tilesets/0e.bin", blank(0x4020), CFS_ERROR_TOO_BIG, "chapter 02");
    assert_contains(fixture_save(project, "tilesets/01.bin", blank(0x4020)),
                    "loads tilesets/0e.bin over");
    fixture_refuse(project, "chapters/00/entry.bin",
                   edited(project, "chapters/00/entry.bin", 5, "01"), CFS_ERROR_INVALID,
                   "holds 16416 bytes");
}

TEST(a_palette_is_written_where_it_lies)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    g_autoptr(cfs_project) project = open_rom(rom);
    fixture_save(project, "palettes/02.bin", edited(project, "palettes/02.bin", 318, "1f7c"));
    memcpy(rom->data + fe8u_target(rom, FE_PALETTE) + 318, "\x1f\x7c", 2);
    assert_same_bytes(test_read(ROM), cfs_span_of_array(rom));
}
