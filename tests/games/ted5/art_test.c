/* Maps in the game's own art, and what happens when its files are not as they should be. */
#include "games/ted5/cells.h"
#include "samples/ted5_art.h"
#include "support/pictures.h"

#define PICTURE PNG_VIEW "maps/01/map.png"
#define MAP TILED_VIEW "maps/01/map.tmx"
#define SHEET TILED_VIEW "maps/01/tileset.png"
#define SECOND_SHEET TILED_VIEW "maps/01/tileset-plane1.png"

static const uint32_t ega[] = {
    0x000000FF, 0x0000AAFF, 0x00AA00FF, 0x00AAAAFF, 0xAA0000FF, 0xAA00AAFF, 0xAA5500FF, 0xAAAAAAFF,
    0x555555FF, 0x5555FFFF, 0x55FF55FF, 0x55FFFFFF, 0xFF5555FF, 0xFF55FFFF, 0xFFFF55FF, 0xFFFFFFFF,
};

/* A pixel of a sheet's tile; 0 if it is clear. */
static uint32_t tile_pixel(struct bitmap sheet, uint32_t side, uint32_t tile, int x, int y)
{
    uint32_t columns = sheet.width / side;
    uint32_t pixel =
        bitmap_at(sheet, tile % columns * side + (uint32_t)x, tile / columns * side + (uint32_t)y);
    return pixel & 0xFF ? pixel : 0;
}

static void assert_keen_tiles(cfs_project *project, int tint)
{
    for (uint32_t plane = 0; plane < 2; plane++) {
        struct bitmap sheet = bitmap_of(project, plane ? SECOND_SHEET : SHEET);
        ck_assert_uint_eq(sheet.width, 18 * 16);
        uint32_t wrong = 0;
        for (uint32_t tile = plane; tile < TED5_SAMPLE_DRAWN_TILES; tile++) {
            for (int at = 0; at < 16 * 16; at++) {
                int colour = ted5_sample_tile_pixel(plane, tile, at % 16, at / 16);
                wrong += tile_pixel(sheet, 16, tile, at % 16, at / 16) !=
                         (colour == TED5_SAMPLE_CLEAR ? 0 : ega[colour ^ tint]);
            }
        }
        ck_assert_uint_eq(wrong, 0);
    }
}

static const char *art_of(const char *arguments)
{
    return sh("cartfs info %s | sed -n 's/^\\(no \\)\\?art: */\\1/p'", arguments);
}

TEST(keens_tables_are_found_in_its_packed_program)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    assert_keen_tiles(project, 0);
    ck_assert_uint_eq(bitmap_of(project, SHEET).height, 1296 / 18 * 16);
    ck_assert_str_eq(art_of("ted5-maptemp"), "EGAGRAPH.CK4, KEEN4E.EXE\n");
}

TEST(loose_tables_are_read_in_any_letter_case)
{
    const char *image = fixture_sample("ted5-dreams");
    sh("cd ted5-dreams && mv KDREAMS.EGA egagraph.kdr && mv EGAHEAD.KDR EgaHead.kdr");
    g_autoptr(cfs_project) project = fixture_open(image);
    assert_keen_tiles(project, 0);
    ck_assert_str_eq(art_of(image), "egagraph.kdr, EgaHead.kdr, EGADICT.KDR\n");
}

TEST_WITH(a_head_may_lack_its_last_entry_or_be_padded, .repeat = 2)
{
    const char *image = fixture_sample("ted5-dreams");
    sh("truncate -s -4 ted5-dreams/EGAHEAD.KDR && truncate -s +%d ted5-dreams/EGAHEAD.KDR",
       30 * _i);
    g_autoptr(cfs_project) project = fixture_open(image);
    assert_keen_tiles(project, 0);
}

TEST(a_gfxinfoe_gives_the_numbers_of_the_tiles)
{
    const char *image = fixture_sample("ted5-dreams");
    /* 18 background tiles from chunk 371, and then 36 masked ones. */
    test_write("ted5-dreams/GFXINFOE.KDR", test_hex("00000000"
                                                    "12002400"
                                                    "00000000"
                                                    "00000000"
                                                    "73018501"));
    g_autoptr(cfs_project) project = fixture_open(image);
    struct bitmap sheet = bitmap_of(project, SHEET);
    ck_assert_uint_eq(sheet.height, 16);
    ck_assert_uint_eq(tile_pixel(sheet, 16, 0, 0, 15),
                      ega[ted5_sample_tile_pixel(false, 1, 0, 15)]);
}

TEST(the_background_shows_through_a_masked_tile_and_its_tile_0_is_a_picture)
{
    g_autoptr(cfs_project) project = picture_sample("ted5-maptemp");
    put_cell(project, 1, 0, 0, 0, 0);
    put_cell(project, 1, 1, 0, 0, TED5_SAMPLE_LEDGE);
    struct bitmap picture = bitmap_of(project, PICTURE);
    ck_assert_uint_eq(bitmap_at(picture, 3, 0), 0xFFFFFFFF);
    ck_assert_uint_eq(bitmap_at(picture, 3, 12), 0x000000FF);

    const char *text = tmx_of(project, MAP);
    ck_assert_uint_eq(tmx_gid(text, 0, 0), 1);
    ck_assert_str_eq(tmx_save(project, MAP, tmx_with_gid(text, 0, 0, 0)), "");
}

/* A mod with tinted art in DATA, beside the stock files. */
static const char *write_mod(void)
{
    const char *image = fixture_sample("ted5-maptemp");
    struct ted5_egagraph mod = ted5_sample_egagraph(false, 5);
    sh("mkdir ted5-maptemp/Data");
    test_write("ted5-maptemp/Data/new.ck4", cfs_span_of_array(mod.graph));
    test_write("ted5-maptemp/Data/head.ck4", cfs_span_of_array(mod.head));
    ted5_egagraph_clear(&mod);
    test_write("ted5-maptemp/MOD.PAT",
               CFS_SPAN_TEXT(
                   "%ext ck4\r\n%egagraph DATA\\NEW.CK4\r\n%egahead DATA\\HEAD.CK4\r\n%end\r\n"));
    return image;
}

TEST(a_mods_script_names_its_art_and_the_program_gives_the_rest)
{
    g_autoptr(cfs_project) project = fixture_open(write_mod());
    assert_keen_tiles(project, 5);
    ck_assert_str_eq(art_of("ted5-maptemp"), "MOD.PAT, new.ck4, head.ck4, KEEN4E.EXE\n");
}

TEST(scripts_that_disagree_about_the_art_are_named)
{
    write_mod();
    test_write("ted5-maptemp/STOCK.PAT", CFS_SPAN_TEXT("%ext ck4\n%end\n"));
    assert_contains(sh("cartfs check ted5-maptemp"),
                    "MOD.PAT and STOCK.PAT disagree about the mod's EGAGRAPH; name the script");
}

static uint32_t vswap_colour(struct cfs_span palette, int colour)
{
    uint32_t rgba = 0;
    for (size_t channel = 0; colour != TED5_SAMPLE_CLEAR && channel < 3; channel++) {
        rgba |= palette.data[3 * (size_t)colour + channel] * 255U / 63 << (24 - 8 * channel) | 0xFF;
    }
    return rgba;
}

/* Marks lie within `margin` of a tile's edges. */
static void assert_shows_chunk(struct bitmap sheet, uint32_t tile, uint32_t chunk, int margin)
{
    struct cfs_span palette = test_keep(ted5_sample_palette());
    uint32_t wrong = 0;
    for (int y = margin; y < 64 - margin; y++) {
        for (int x = margin; x < 64 - margin; x++) {
            wrong += tile_pixel(sheet, 64, tile, x, y) !=
                     vswap_colour(palette, ted5_sample_chunk_pixel(chunk, x, y));
        }
    }
    ck_assert_msg(wrong == 0, "tile %u differs from chunk %u in %u pixels", tile, chunk, wrong);
}

TEST(walls_and_doors_come_from_the_vswap_in_the_programs_colours)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    struct bitmap sheet = bitmap_of(project, SHEET);
    for (uint32_t wall = 1; wall <= TED5_SAMPLE_WALLS; wall++) {
        assert_shows_chunk(sheet, wall, 2 * wall - 2, 0);
    }
    static const uint32_t doors[][2] = {{90, 99}, {91, 98}, {92, 105}, {99, 104}, {100, 103}};
    for (size_t i = 0; i < G_N_ELEMENTS(doors); i++) {
        assert_shows_chunk(sheet, doors[i][0], doors[i][1], 6);
    }
    ck_assert_str_eq(art_of("ted5"), "VSWAP.WL6, WOLF3D.EXE\n");

    struct bitmap picture = bitmap_of(project, PICTURE);
    ck_assert(picture.width == 2048 && picture.height == 2048);
    ck_assert_uint_eq(bitmap_at(picture, 5, 9), tile_pixel(sheet, 64, 1, 11, 19));
}

TEST(objects_are_sprites_and_an_enemy_is_marked_with_its_facing_patrol_and_skill)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    struct bitmap sheet = bitmap_of(project, SECOND_SHEET);
    for (uint32_t code = 23; code <= 70; code++) {
        assert_shows_chunk(sheet, code, TED5_SAMPLE_FIRST_SPRITE + code - 21, 0);
    }
    assert_shows_chunk(sheet, 214, TED5_SAMPLE_FIRST_SPRITE + 296, 0);

    g_autoptr(GHashTable) looks =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t i = 0; i < 24; i++) {
        uint32_t guard = 108 + i % 8 + i / 8 * 36;
        assert_shows_chunk(sheet, guard, TED5_SAMPLE_FIRST_SPRITE + 50, 16);
        uint32_t pixels[64 * 64];
        for (int at = 0; at < 64 * 64; at++) {
            pixels[at] = tile_pixel(sheet, 64, guard, at % 64, at / 64);
        }
        g_hash_table_add(looks, g_bytes_new(pixels, sizeof pixels));
    }
    ck_assert_uint_eq(g_hash_table_size(looks), 24);
}

TEST(the_largest_map_still_has_a_picture)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    fixture_save(project, "maps/01/size.txt", CFS_SPAN_TEXT("129x128\n"));
    ck_assert_uint_eq(bitmap_of(project, PICTURE).width, 129 * 16);
}

TEST(a_tiled_map_saves_whether_or_not_it_was_made_with_the_art)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    const char *with_art = tmx_with_gid(tmx_of(project, MAP), 0, 0, 1 + 5);
    sh("mkdir bare && cp ted5/*MAP*.WL6 bare");
    g_autoptr(cfs_project) bare = fixture_open("bare");
    const char *without = tmx_with_gid(tmx_of(bare, MAP), 0, 0, 1 + 5);
    assert_contains(with_art, "tilewidth=\"64\"");
    assert_contains(without, "tilewidth=\"16\"");

    ck_assert_str_eq(tmx_save(bare, MAP, with_art), "maps/01/plane0.bin\n");
    ck_assert_str_eq(tmx_save(project, MAP, without), "maps/01/plane0.bin\n");
}

TEST_WITH(a_palette_file_stands_in_for_the_program, .repeat = 3)
{
    const char *image = fixture_sample("ted5");
    sh("mv ted5/WOLF3D.EXE colours");
    struct cfs_span levels = test_keep(ted5_sample_palette());
    uint8_t widened[768];
    for (size_t i = 0; i < sizeof widened; i++) {
        widened[i] = (uint8_t)(levels.data[i] * 255 / 63);
    }
    if (_i > 0) {
        test_write("colours", _i == 1 ? levels : CFS_SPAN(widened));
    }
    sh("cartfs cat %s " SHEET " --palette colours > sheet.png", image);
    assert_shows_chunk(bitmap_decode(test_read("sheet.png")), 3, 4, 0);
    ck_assert_str_eq(art_of("ted5 --palette colours"), "VSWAP.WL6, colours\n");
}

TEST(a_palette_file_that_is_missing_or_holds_none_is_named)
{
    fixture_sample("ted5");
    assert_contains(sh_fails(1, "cartfs ls ted5 --palette typo.pal"), "typo.pal: cannot read");
    assert_contains(sh("cartfs check ted5 --palette ted5/MAPHEAD.WL6"),
                    "MAPHEAD.WL6: it holds no palette");
}

TEST(missing_art_is_a_fact_and_no_warning)
{
    fixture_sample("ted5");
    sh("rm ted5/VSWAP.WL6");
    ck_assert_str_eq(art_of("ted5"),
                     "no VSWAP.WL6 is missing; put the game's files beside the maps\n");
    ck_assert_str_eq(sh("cartfs check ted5"), "0 errors, 0 warnings\n");
}

static const struct {
    const char *sample, *damage, *warning;
} damages[] = {
    {"ted5", "truncate -s 100000 VSWAP.WL6", "VSWAP.WL6: the file ends before chunk 23 does"},
    {"ted5", "seq 9999 > VSWAP.WL6", "VSWAP.WL6: it does not begin as a VSWAP does"},
    {"ted5", "truncate -s -200 VSWAP.WL6 && seq 999 >> VSWAP.WL6", "chunk 402 is no 64x64 sprite"},
    {"ted5", "truncate -s 500 WOLF3D.EXE", "WOLF3D.EXE: its LZEXE stub is cut off"},
    {"ted5", "echo text > WOLF3D.EXE", "WOLF3D.EXE: not a DOS program"},
    {"ted5", "rm WOLF3D.EXE", "name a palette file with --palette"},
    {"ted5-maptemp", "truncate -s -1 EGAGRAPH.CK4", "no DOS program beside it holds its EGAHEAD"},
    {"ted5-maptemp", "truncate -s 999 KEEN4E.EXE", "KEEN4E.EXE: its LZEXE stub is cut off"},
    {"ted5-maptemp", "echo -e '%ext ck4\\n%egagraf X' > A.PAT", "A.PAT: line 2: "},
    {"ted5-maptemp", "echo -e '%ext ck4\\n%egahead X\\n%end' > A.PAT",
     "A.PAT: line 2: X is missing"},
    {"ted5-dreams", "truncate -s 9000 KDREAMS.EGA", "KDREAMS.EGA: it does not decode with"},
    {"ted5-dreams", "truncate -s 5000 EGAHEAD.KDR", "KDREAMS.EGA: it does not decode with"},
    {"ted5-dreams", "cp MAPDICT.KDR EGADICT.KDR", "KDREAMS.EGA: it does not decode with"},
    {"ted5-dreams", "touch GFXINFOE.KDR", "GFXINFOE.KDR: it describes no 16x16 tiles"},
};

TEST_WITH(a_damaged_file_gives_one_warning_and_diagrams, .repeat = G_N_ELEMENTS(damages))
{
    const char *image = fixture_sample(damages[_i].sample);
    sh("cd %s && %s", damages[_i].sample, damages[_i].damage);
    const char *report = sh("cartfs check %s", image);
    assert_contains(report, damages[_i].warning);
    assert_contains(report, "0 errors, 1 warning\n");

    g_autoptr(cfs_project) project = fixture_open(image);
    ck_assert_uint_eq(bitmap_of(project, SHEET).width, 16 * 16);
}

TEST(a_mount_reads_no_art_until_a_picture_is_wanted)
{
    const char *image = fixture_sample("ted5");
    sh("mv ted5/VSWAP.WL6 . && mkdir mnt && cartfs mount %s mnt", image);
    sh("cat mnt/maps/01/plane0.bin > plane && ls mnt/" PNG_VIEW "maps mnt/" TILED_VIEW "maps");
    sh("mv VSWAP.WL6 ted5");
    ck_assert_uint_eq(bitmap_decode(test_read("mnt/" SHEET)).width, 16 * 64);
    sh("cartfs unmount mnt");
}
