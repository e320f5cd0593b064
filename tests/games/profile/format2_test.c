/* What format 2 adds, on small images whose every byte the test states. */
#include "cartfs/draw/scene.h"

#include "games/profile/scene.h"
#include "support/pictures.h"

#define IMAGE "game.rom"
#define FLAT "[profile]\nformat = 2\nplatform = flat\nfree = 0x800-0xfff of 0xff\n"

enum {
    FREE = 0x800
};

static void write_blank(size_t size)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cfs_append_fill(bytes, 0xFF, size);
    test_write(IMAGE, cfs_span_of_array(bytes));
}

static void poke(size_t offset, const char *hex)
{
    if (!g_file_test(IMAGE, G_FILE_TEST_EXISTS)) {
        write_blank(0x1000);
    }
    test_write(IMAGE, fixture_patched(test_read(IMAGE), offset, test_hex(hex)));
}

#define assert_image_has(offset, hex)                                                              \
    assert_same_bytes(cfs_span_slice(test_read(IMAGE), offset, test_hex(hex).size), test_hex(hex))
#define assert_file(project, path, hex)                                                            \
    assert_same_bytes(fixture_content(project, path), test_hex(hex))

static const char *check_image(int status)
{
    return test_shell(__FILE__, __LINE__, status, "cartfs check --profile p.profile " IMAGE);
}

TEST(a_signed_offset_reaches_backwards_and_never_past_half_its_range)
{
    write_blank(0x1000);
    poke(0x100, "f0");
    poke(0xF0, "0100");
    const char *table = "[table t]\npointers = 0x100\npointer-size = 1\nbase = 0x100\n"
                        "signed = yes\nend-mark = 00\n";
    g_autofree char *text = g_strconcat("[profile]\nformat = 2\nplatform = flat\n"
                                        "free = 0x80-0x83 of 0xff, 0x180-0x1ff of 0xff\n",
                                        table, NULL);
    g_autoptr(cfs_project) project = open_profile(IMAGE, text);

    fixture_save(project, "t.bin", test_hex("01020300"));
    assert_image_has(0x100, "80");
    fixture_refuse(project, "t.bin", test_hex("0102030400"), CFS_ERROR_NO_SPACE, "1 bytes missing");
}

TEST(a_pointer_in_three_tables_is_one_file_and_is_repointed_in_all_three)
{
    poke(0x10, "0010");
    poke(0x20, "0101");
    poke(0x30, "0080");
    poke(0x100, "aa00");
    poke(0x110, "bb00");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, FLAT "[table t]\npointers = 0x10 high 0x20 bank 0x30\ncount = 2\n"
                                 "address-bits = 23\nend-mark = 00\n");
    assert_file(project, "t/01.bin", "bb00");
    assert_file(project, "pointers/t/01.bin", "100180");

    fixture_save(project, "t/01.bin", test_hex("bbbbbb00"));
    assert_file(project, "pointers/t/01.bin", "000880");
    assert_image_has(0x10, "0000");
    assert_image_has(0x20, "0108");
    assert_image_has(0x30, "0080");

    fixture_save(project, "pointers/t/00.bin", test_hex("000800"));
    assert_file(project, "t/00.bin", "bbbbbb00");
}

TEST(pointers_may_be_listed_one_by_one)
{
    poke(0x31, "00010000");
    poke(0x07, "04010000");
    poke(0x100, "0102030405060708");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, FLAT "[table t]\npointers = 0x31, 7\nnames = a, b\nsize = 2\n");

    assert_file(project, "t/00-a.bin", "0102");
    assert_file(project, "t/01-b.bin", "0506");
}

#define CHAIN                                                                                      \
    FLAT "[table size]\nlet record = ptr[4 * slot]\ncount = 4\ndata = record\nholds = size\n"      \
         "fields = height, width\npath = maps/*/size\n"                                            \
         "[table cells]\nslots = size\npointers = record + 2\ngrid = size\npath = maps/*/cells\n"

/* Slot 1 is empty, slot 2 has the record of slot 0, and slot 3 leads out of the image. */
static void write_chain(void)
{
    poke(0, "00010000 00000000 00010000 00000100");
    poke(0x100, "0203 00020000");
    poke(0x200, "010203 040506");
}

TEST(a_chain_may_be_empty_shared_or_broken_in_any_slot)
{
    write_chain();
    g_autoptr(cfs_project) project = open_profile(IMAGE, CHAIN);
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;

    assert_same_bytes(fixture_content(project, "maps/00/size.txt"), CFS_SPAN_TEXT("3x2\n"));
    ck_assert(!cfs_catalog_has_level(catalog, "maps/01"));
    ck_assert_ptr_eq(cfs_art_find(catalog, "maps/02/cells.bin"),
                     fixture_asset(project, "maps/00/cells.bin"));
    assert_contains(fixture_asset(project, "maps/03/size.txt")->damage,
                    "p.profile:8 leads outside the image");
    fixture_refuse(project, "maps/03/size.txt", CFS_SPAN_TEXT("1x1"), CFS_ERROR_READ_ONLY,
                   "damaged");
}

TEST(a_new_size_crops_or_pads_the_grid_and_leaves_its_record_in_place)
{
    write_chain();
    g_autoptr(cfs_project) project = open_profile(IMAGE, CHAIN);

    const char *warnings =
        fixture_save(project, "maps/00/size.txt", CFS_SPAN_TEXT("\xEF\xBB\xBF 2 X 4\r\n\r\n"));

    assert_contains(warnings, "cut off 2 cells");
    assert_image_has(0x100, "0402 00080000");
    assert_image_has(FREE, "0102 0405 0000 0000");
    fixture_refuse(project, "maps/00/size.txt", CFS_SPAN_TEXT("256x1"), CFS_ERROR_TOO_BIG,
                   "width can be at most 255");
    fixture_refuse(project, "maps/00/size.txt", CFS_SPAN_TEXT("0x0"), CFS_ERROR_INVALID, "no size");
}

TEST(a_grid_may_be_stored_by_column_with_its_size_less_one)
{
    poke(0x100, "0201 0104 0205 0306");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, FLAT "[table t]\ndata = 0x100\ngrid = stored 1\nless-one = yes\ncells = columns\n");
    const struct cfs_asset *asset = fixture_asset(project, "t.bin");
    struct cfs_grid grid = cfs_asset_grid(asset);

    ck_assert_uint_eq(grid.width, 3);
    ck_assert_uint_eq(cfs_grid_cell(&grid, 2, 0), 3);
    ck_assert_uint_eq(cfs_grid_cell(&grid, 0, 1), 4);
}

TEST(resizing_keeps_the_cells_of_a_grid_that_is_stored_by_column)
{
    write_chain();
    g_autoptr(cfs_project) project = open_profile(IMAGE, CHAIN "cells = columns\n");

    fixture_save(project, "maps/00/size.txt", CFS_SPAN_TEXT("3x3"));

    assert_file(project, "maps/00/cells.bin", "010200 030400 050600");
}

#define TWO_POINTERS                                                                               \
    FLAT "[table t]\npointers = 0\ncount = 2\nalso = 0x40, 0x50 for 0-1\nshared = link\n"          \
         "end-mark = 00\nreuse = pool\n"

static void write_two_pointers(void)
{
    poke(0, "00010000 00010000");
    poke(0x40, "00010000");
    poke(0x50, "10010000 00010000");
    poke(0x100, "0100");
    poke(0x110, "0200");
}

TEST(every_pointer_to_an_asset_follows_it_and_no_other_does)
{
    write_two_pointers();
    g_autoptr(cfs_project) project = open_profile(IMAGE, TWO_POINTERS);

    fixture_save(project, "t/00.bin", test_hex("01010100"));

    assert_image_has(0, "00080000 00080000");
    assert_image_has(0x40, "00080000");
    assert_image_has(0x50, "10010000 00080000");
}

TEST(writing_a_pointer_file_takes_the_other_pointers_along)
{
    write_two_pointers();
    poke(0x120, "0300");
    g_autoptr(cfs_project) project = open_profile(IMAGE, TWO_POINTERS);

    fixture_save(project, "pointers/t/00.bin", test_hex("20010000"));

    assert_image_has(0, "20010000 20010000");
    assert_image_has(0x40, "20010000");
}

TEST(a_list_ends_at_its_mark_but_only_between_records)
{
    poke(0, "00010000");
    poke(0x100, "01ffff 020304 ffff");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, FLAT "[table t]\npointers = 0\nfields = a, b 2\nend-mark = ff ff\n");

    assert_file(project, "t.bin", "01ffff 020304 ffff");
    fixture_refuse(project, "t.bin", test_hex("010203"), CFS_ERROR_INVALID, "has not ended");
    fixture_refuse(project, "t.bin", test_hex("ffff00 ffff"), CFS_ERROR_INVALID, "ends after 2");
}

TEST(fields_of_a_few_bits_share_their_bytes_from_the_highest_bit_down)
{
    poke(0x100, "07 34a2 19");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE,
        FLAT "[table t]\ndata = 0x100\nfields = a, flip 1 bit, b 3 bits, y 12 bits, c\n"
             "[table s]\ndata = 0x104\nholds = size\nfields = width 5 bits, height 3 bits\n");
    const struct cfs_asset *asset = fixture_asset(project, "t.bin");
    g_autoptr(cfs_rows) rows = cfs_rows_split(asset, cfs_asset_content(asset));
    const uint32_t wanted[] = {7, 1, 2, 0x234, 0x19};
    ck_assert_mem_eq(cfs_row_values(cfs_rows_at(rows, 0)), wanted, sizeof wanted);

    fixture_save(project, "s.txt", CFS_SPAN_TEXT("3x5"));

    assert_image_has(0x104, "1d");
    fixture_refuse(project, "s.txt", CFS_SPAN_TEXT("3x8"), CFS_ERROR_TOO_BIG, "at most 7");
}

TEST(a_list_that_has_no_end_within_its_limit_is_damaged)
{
    poke(0, "00010000");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, FLAT "[table t]\npointers = 0\nend-mark = 00\nmax-size = 16\n");

    assert_contains(fixture_asset(project, "t.bin")->damage, "does not end within the 16 bytes");
}

TEST(a_length_that_is_stored_apart_follows_its_asset)
{
    poke(0, "00010000 02");
    poke(0x100, "01020304");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, FLAT "[table t]\npointers = 0\nlength = u8[4] * 2\n");
    assert_file(project, "t.bin", "01020304");

    fixture_save(project, "t.bin", test_hex("010203040506"));

    assert_image_has(0, "00080000 03");
    fixture_refuse(project, "t.bin", test_hex("010203"), CFS_ERROR_INVALID, "cannot say 3 bytes");
    fixture_refuse(project, "t.bin", noise(1, 512), CFS_ERROR_INVALID, "cannot say 512 bytes");
}

#define RECORDS                                                                                    \
    FLAT "[table rooms]\npointers = 0\ncount = 2\n"                                                \
         "[part total]\nhidden = yes\nsize = 1\n"                                                  \
         "[part items]\nlength = u8[total[slot]]\n"                                                \
         "[part colour]\nalign = 2\nsize = 2\n"

TEST(the_parts_of_a_record_move_as_one_and_keep_their_alignment)
{
    poke(0, "00010000 06010000");
    poke(0x100, "02 0a0b 00 c1c2 01 0d d1d2");
    g_autoptr(cfs_project) project = open_profile(IMAGE, RECORDS);

    fixture_save(project, "rooms/00/colour.bin", test_hex("e1e2"));
    assert_image_has(0, "00010000");
    fixture_save(project, "rooms/00/items.bin", test_hex("0102030405"));

    assert_image_has(0, "00080000 06010000");
    assert_image_has(FREE, "05 0102030405 e1e2");
    assert_file(project, "rooms/01/colour.bin", "d1d2");
}

TEST(a_record_that_two_slots_share_is_copied_whole_when_one_is_edited)
{
    poke(0, "00010000 00010000");
    poke(0x100, "01 0a c1c2");
    g_autoptr(cfs_project) project = open_profile(IMAGE, RECORDS);

    fixture_save(project, "rooms/01/colour.bin", test_hex("e1e2"));

    assert_image_has(0x100, "01 0a c1c2");
    assert_image_has(FREE, "01 0a e1e2");
}

TEST(a_record_with_a_part_that_does_not_read_is_read_only_as_a_whole)
{
    poke(0, "00010000 fd0f0000");
    poke(0x100, "01 0a c1c2");
    poke(0xFFD, "01 0a");
    g_autoptr(cfs_project) project = open_profile(IMAGE, RECORDS);

    assert_contains(fixture_asset(project, "rooms/01/colour.bin")->damage, "does not end");
    fixture_refuse(project, "rooms/01/items.bin", test_hex("0b"), CFS_ERROR_READ_ONLY,
                   "the part `colour` of its record does not read");
}

TEST(an_asset_may_be_forbidden_to_move_or_to_resize)
{
    poke(0, "00010000 10010000");
    poke(0x100, "010200");
    poke(0x110, "0201 0a0b");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, FLAT "[table a]\npointers = 0\nend-mark = 00\nmove = no\n"
                                 "[table b]\npointers = 4\ngrid = stored 1\nresize = no\n");

    fixture_refuse(project, "a.bin", test_hex("01020300"), CFS_ERROR_NO_SPACE, "it cannot move");
    fixture_save(project, "a.bin", test_hex("0100"));
    fixture_refuse(project, "b.bin", test_hex("0102 0a0b"), CFS_ERROR_INVALID, "cannot be resized");
    fixture_save(project, "b.bin", test_hex("0201 0c0d"));
}

TEST(repacking_gives_an_asset_the_room_that_another_gave_up)
{
    poke(0, "10 12 17 17");
    poke(0x10, "0100 0202020200 0300");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE,
        FLAT "[table t]\npointers = 0\npointer-size = 1\ncount = 3\nalso = 3\nend-mark = 00\n"
             "reuse = pool\nrepack = yes\n");
    fixture_refuse(project, "t/00.bin", test_hex("0101010100"), CFS_ERROR_NO_SPACE,
                   "its table needs 12 bytes, but its pointers reach only 9");

    fixture_save(project, "t/01.bin", test_hex("0200"));
    fixture_save(project, "t/00.bin", test_hex("0101010100"));

    assert_image_has(0, "10 15 17 17");
    assert_image_has(0x10, "0101010100 0200 0300");
}

TEST(a_limit_refuses_a_new_flaw_and_warns_of_one_that_was_there)
{
    poke(0x100, "0109 0304");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, FLAT "[table t]\ndata = 0x100\ngrid = 2x2\nlimit = cell < 8 \"there are 8 tiles\",\n"
                    "  cell != 7\n");

    assert_contains(fixture_save(project, "t.bin", test_hex("0209 0304")),
                    "the cell at 1,0: there are 8 tiles");
    fixture_refuse(project, "t.bin", test_hex("0809 0304"), CFS_ERROR_INVALID, "there are 8 tiles");
    fixture_refuse(project, "t.bin", test_hex("0101 0107"), CFS_ERROR_INVALID,
                   "the cell at 1,1: this is past p.profile:9: cell != 7");
}

TEST(a_slot_whose_requirement_is_not_met_is_read_only_and_check_says_why)
{
    poke(0x40, "a9 00");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE,
        FLAT "[table t]\ndata = 0x100\ncount = 2\nsize = 1\nrequire = u8[0x40 + slot] == 0xa9\n");

    fixture_save(project, "t/00.bin", test_hex("01"));
    fixture_refuse(project, "t/01.bin", test_hex("01"), CFS_ERROR_READ_ONLY, "p.profile:9");
    assert_contains(check_image(0), "t/01.bin: read-only: the image does not meet p.profile:9");
}

#define RELEASES                                                                                   \
    FLAT "[release]\nname = Early\nmatch = 0 01\nlet where = 0x100\n"                              \
         "[release]\nname = Late\nmatch = 0 02\nlet where = 0x101\n"                               \
         "[release]\nname = Beta\nmatch = 0 03\nsupported = no\n"                                  \
         "[table t]\ndata = where\nsize = 1\n"

TEST(each_release_has_its_own_numbers_and_another_is_refused_by_name)
{
    poke(0x100, "0a0b");
    poke(0, "02");
    g_autoptr(cfs_project) project = open_profile(IMAGE, RELEASES);
    assert_file(project, "t.bin", "0b");

    poke(0, "03");
    assert_contains(check_image(1),
                    "this is Beta, which p.profile does not describe; use Early or Late");
}

TEST(slots_that_the_image_gives_cannot_take_another_tables_path)
{
    g_autoptr(GError) error = NULL;
    poke(0, "05");

    ck_assert_ptr_null(try_profile(IMAGE,
                                   FLAT
                                   "[table a]\ndata = 0x100\nsize = 1\npath = b/05\n"
                                   "[table b]\nslots = u8[slot] for 0\ndata = 0x200\nsize = 1\n",
                                   &error));
    assert_error(error, CFS_ERROR_INVALID, "p.profile:9: an earlier table already has b/05.bin");
}

TEST(an_nes_asset_stays_within_the_bank_that_its_pointer_names)
{
    write_blank(0x10 + 0x8000);
    poke(0, "4e45531a 020000");
    poke(0x4010, "10c0");
    poke(0x4020, "0100");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, "[profile]\nformat = 2\nplatform = nes\nfree = 0x3f00-0x400f of 0xff, 0x800c-0x800f "
               "of 0xff\n"
               "[table t]\npointers = 0x4010\nwindow = 0xc000-0xffff\nbank = 1\nend-mark = 00\n");

    fixture_save(project, "t.bin", test_hex("01020300"));

    assert_image_has(0x4010, "fcff");
    fixture_refuse(project, "t.bin", test_hex("0102030400"), CFS_ERROR_NO_SPACE, "1 bytes missing");
}

TEST(a_game_boy_asset_may_change_banks_and_the_checksum_follows)
{
    write_blank(0xC000);
    poke(0x104, "ceed6666");
    poke(0x200, "0040");
    poke(0x210, "01");
    poke(0x4000, "0100");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, "[profile]\nformat = 2\nplatform = game-boy\nfree = 0x7ffe-0x8fff of 0xff\n"
               "[table t]\npointers = 0x200 bank 0x210\nend-mark = 00\n");

    fixture_save(project, "t.bin", test_hex("01020300"));

    assert_image_has(0x200, "0040");
    assert_image_has(0x210, "02");
    assert_image_has(0x8000, "01020300");
    struct cfs_span rom = test_read(IMAGE);
    uint16_t sum = 0;
    for (size_t at = 0; at < rom.size; at++) {
        sum = (uint16_t)(sum + (at == 0x14E || at == 0x14F ? 0 : rom.data[at]));
    }
    ck_assert_uint_eq(cfs_span_be16(rom, 0x14E), sum);
}

#define LZ5 FLAT "[table t]\npointers = 0\ncodec = lz5\n"

TEST(lz5_streams_that_all_read_as_lz1_draw_a_warning_until_one_does_not)
{
    poke(0, "00010000");
    poke(0x100, "02 010203 82 0000 ff");
    g_autoptr(cfs_project) project = open_profile(IMAGE, LZ5);
    assert_contains(check_image(0), "every lz5 stream of table t reads the same as lz1");

    assert_contains(fixture_save(project, "t.bin", test_hex("0a1b2c4d 0a1b2c4d")),
                    "`codec = lz1` is safe with both");

    ck_assert_str_eq(check_image(0), "0 errors, 0 warnings\n");
}

/* Tile 1 has one pixel, at 1,0. Block 0 shows it at its top left in palette row 1, chunk 0 shows
 * that block flipped both ways, and the map's one cell has a flag above its chunk's number. */
TEST(a_map_is_drawn_through_its_chunks_blocks_tiles_and_colours)
{
    poke(0x100, "0000000000000000 0200000000000000");
    poke(0x200, "0104 0000 0000 0000");
    poke(0x300, "c0");
    poke(0x400, "0000 1f00");
    poke(0x500, "80");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, FLAT "[table tiles]\ndata = 0x100\nholds = tiles\npixels = packed 1\nsize = 16\n"
                    "[table blocks]\ndata = 0x200\nholds = blocks\ncell = 2\nsize = 8\n"
                    "entry = number 0xff, palette 0xc00\n"
                    "[table chunks]\ndata = 0x300\nholds = blocks\nblock = 1x1\nsize = 1\n"
                    "entry = number 0x3f, flip-x 0x40, flip-y 0x80\n"
                    "[table colours]\ndata = 0x400\nholds = colours\nsize = 4\n"
                    "[table map]\ndata = 0x500\ngrid = 1x1\n"
                    "[art]\ngrids = map\nnumber = 0x7f\ntiles = tiles\nblocks = blocks\n"
                    "chunks = chunks\ncolours = colours count 1, colours at 4\n");

    struct bitmap picture = bitmap_of(project, PNG_VIEW "map.png");

    ck_assert_uint_eq(picture.width, 16);
    for (uint32_t i = 0; i < 16 * 16; i++) {
        ck_assert_uint_eq(bitmap_at(picture, i % 16, i / 16),
                          i == 15 * 16 + 14 ? 0xFF0000FF : 0xFF);
    }
}

#define TILES_AND_MAP                                                                              \
    FLAT "[table tiles]\ndata = 0x400\nholds = tiles\npixels = packed 1\nsize = 16\n"              \
         "[table map]\ndata = 0x300\ngrid = 2x1\n"
#define THINGS "[table things]\ndata = 0x100\nholds = objects\nend-mark = ff\n"
#define MAP_ART "[art]\ngrids = map\ntiles = tiles\n"
#define MAP_TMX TILED_VIEW "map.tmx"

static void assert_profile_is_refused(const char *text, const char *complaint)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_profile(IMAGE, text, &error));
    assert_contains(error->message, complaint);
}

TEST(a_list_whose_records_can_shift_has_no_gaps)
{
    poke(0x100, "0101aa 0202bb ff");

    assert_profile_is_refused(FLAT THINGS "fields = x, y, - 1\n", "p.profile:9: a gap would stay");
    assert_profile_is_refused(FLAT "[table t]\ndata = 0x100\nfields = a, - 2\nend-mark = ff\n",
                              "a gap would stay");
    assert_profile_is_refused(FLAT "[table t]\ndata = 0x100\nfields = a, - 2\nlength = u8[0] * 3\n",
                              "a gap would stay");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, FLAT "[table t]\ndata = 0x100\nfields = a, - 2\nend-mark = ff\nresize = no\n");
    assert_file(project, "t.bin", "0101aa 0202bb ff");
}

TEST(a_list_that_is_named_twice_is_one_layer_and_keeps_its_edit)
{
    poke(0x100, "0102 ff");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, TILES_AND_MAP THINGS "fields = x, y\n" MAP_ART "objects = things, things[slot]\n");

    tmx_save(project, MAP_TMX, tmx_replaced(tmx_of(project, MAP_TMX), " x=\"1\"", " x=\"9\""));

    assert_file(project, "things.bin", "0902 ff");
}

TEST(an_object_may_be_named_as_the_profile_spells_its_kind)
{
    poke(0x100, "010200 ff");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, TILES_AND_MAP THINGS
                     "fields = x, y, kind\nkinds = key, Red potion\n" MAP_ART "objects = things\n");
    const char *empty = tmx_without_object(tmx_of(project, MAP_TMX), "name=\"key\"");

    tmx_save(project, MAP_TMX,
             tmx_with_objects(empty, "things", "<object name=\"Red potion\" x=\"3\" y=\"4\"/>"));

    assert_file(project, "things.bin", "030401 ff");
}

TEST(flags_may_be_a_grid_of_their_own_in_which_an_empty_cell_is_0)
{
    poke(0x300, "0001");
    poke(0x310, "0003");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, TILES_AND_MAP "[table walls]\ndata = 0x310\ngrid = 2x1\n" MAP_ART "flags = walls\n");
    const char *map = tmx_of(project, MAP_TMX);
    ck_assert_uint_eq(tmx_gid(map, 1, 0), 0);

    tmx_save(project, MAP_TMX, tmx_with_gid(tmx_with_gid(map, 1, 0, tmx_gid(map, 1, 1)), 1, 1, 0));

    assert_file(project, "walls.bin", "0300");
    assert_file(project, "map.bin", "0001");
}

TEST(flags_are_other_bits_or_another_grid)
{
    write_blank(0x1000);

    assert_profile_is_refused(TILES_AND_MAP MAP_ART "flags = tiles\n", "one byte a cell");
    assert_profile_is_refused(TILES_AND_MAP MAP_ART "flags = solid 0x80\n", "`number` leaves free");
}

TEST(bytes_that_an_also_pointer_leads_into_outlive_the_list_that_held_them)
{
    poke(0, "00010000 01010000 03");
    poke(0x100, "010203");
    g_autoptr(cfs_project) project = open_profile(
        IMAGE, FLAT "[table t]\npointers = 0\nalso = 4\nlength = u8[8]\nreuse = pool\n");

    fixture_save(project, "t.bin", test_hex("09"));

    assert_image_has(0, "00080000 01010000 01");
    assert_image_has(0x100, "010203");
}

TEST(colours_have_no_end_mark)
{
    write_blank(0x1000);

    assert_profile_is_refused(FLAT "[table t]\ndata = 0x100\nholds = colours\ncodec = lz1\n"
                                   "end-mark = ff ff\n",
                              "p.profile:9: `end-mark` does not go with");
}

TEST(two_lists_of_one_table_are_layers_of_different_names)
{
    poke(0x100, "0102 ff");
    poke(0x110, "0304 ff");
    g_autoptr(cfs_project) project =
        open_profile(IMAGE, TILES_AND_MAP THINGS "fields = x, y\ncount = 2\nstride = 16\n" MAP_ART
                                                 "objects = things[0], things[1]\n");
    const char *map = tmx_of(project, MAP_TMX);

    assert_contains(map, "name=\"things\"");
    assert_contains(map, "name=\"things/01.bin\"");
}
