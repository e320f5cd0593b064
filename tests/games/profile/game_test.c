#include "cartfs/image/mega_drive.h"
#include "cartfs/image/snes.h"

#include "games/profile/scene.h"

#define GROWING MOTH_HEAD "grow = 0x40000-0xfffff\n"
#define FLAT "[profile]\nformat = 1\nplatform = flat\n"
#define KART "[profile]\nformat = 1\nplatform = snes-hirom\nextends = smk\n"
#define MEGA_DRIVE                                                                                 \
    "[profile]\nformat = 1\nplatform = mega-drive\ngrow = 0x20000-0x3fffff\n"                      \
    "[table maps]\npointers = 0x200\ncount = 2\ngrid = stored 2\ncell = 2\n"

enum {
    ROOM_SIZE = 48 * 28
};

TEST(without_free_or_grow_nothing_moves)
{
    g_autoptr(cfs_project) project = open_profile(fixture_sample("profile"), MOTH_HEAD MOTH_ROOMS);
    fixture_refuse(project, "rooms/00.bin", noise(1, ROOM_SIZE), CFS_ERROR_NO_SPACE,
                   "give the profile space");
}

TEST(snes_growth_is_tagged_and_checksummed_and_leaves_the_old_bytes_alone)
{
    g_autoptr(cfs_project) project = open_profile(fixture_sample("profile"), GROWING MOTH_ROOMS);
    struct cfs_span before = test_read(MOTH);
    fixture_save(project, "rooms/01.bin", noise(1, ROOM_SIZE));
    struct cfs_span rom = test_read(MOTH);
    ck_assert_uint_eq(rom.size, 0x80000);
    assert_same_bytes(fixture_content(project, "pointers/rooms/01.bin"), test_hex("088088"));
    ck_assert_uint_eq(cfs_rats.find(rom, 0x40000).length,
                      cfs_rats.size + fixture_asset(project, "rooms/01.bin")->stored.length);
    ck_assert_uint_eq(rom.data[0x7FD7], 9);
    ck_assert_uint_eq(cfs_span_le16(rom, 0x7FDE), cfs_snes_checksum(rom, CFS_MAPPING_LOROM));
    assert_same_bytes(cfs_span_slice(rom, 0x8006, 0x37FFA), cfs_span_from(before, 0x8006));
}

TEST(filler_from_earlier_growth_is_reused_only_after_unknown_data)
{
    g_autoptr(cfs_project) first = open_profile(fixture_sample("profile"), GROWING MOTH_ROOMS);
    fixture_save(first, "rooms/01.bin", noise(1, ROOM_SIZE));
    uint32_t end = cfs_extent_end(fixture_asset(first, "rooms/01.bin")->stored);
    sh("rm -r " MOTH ".cartfs");
    g_autoptr(cfs_project) second = open_profile(MOTH, GROWING MOTH_ROOMS);
    fixture_save(second, "rooms/02.bin", noise(2, ROOM_SIZE));
    ck_assert_uint_eq(fixture_asset(second, "rooms/02.bin")->stored.offset, end + cfs_rats.size);

    test_write(MOTH, fixture_patched(test_read(MOTH), 0x50000, CFS_SPAN_TEXT("code")));
    fixture_save(second, "rooms/03.bin", noise(3, ROOM_SIZE));
    ck_assert_uint_gt(fixture_asset(second, "rooms/03.bin")->stored.offset, 0x50004);
    ck_assert_uint_eq(test_read(MOTH).size, 0x80000);
}

TEST(zeros_that_pad_a_snes_rom_are_used_from_the_bank_after_unknown_data)
{
    fixture_sample("profile");
    sh("printf code >> " MOTH " && truncate -s 1M " MOTH);
    g_autoptr(cfs_project) project = open_profile(MOTH, GROWING MOTH_ROOMS);

    fixture_save(project, "rooms/01.bin", noise(1, ROOM_SIZE));

    ck_assert_uint_eq(fixture_asset(project, "rooms/01.bin")->stored.offset,
                      0x48000 + cfs_rats.size);
}

TEST(a_snes_rom_past_4_mib_is_read_only)
{
    fixture_sample("profile");
    sh("truncate -s 6M " MOTH);
    g_autoptr(cfs_project) project = open_profile(MOTH, GROWING MOTH_ROOMS);

    fixture_refuse(project, "rooms/01.bin", noise(1, ROOM_SIZE), CFS_ERROR_READ_ONLY, "past 4 MiB");
}

TEST(a_short_pointer_keeps_its_asset_in_its_bank)
{
    g_autoptr(cfs_project) project = open_profile(
        fixture_sample("profile"),
        GROWING "[table rooms]\npointers = 0x8000\ncount = 6\nstride = 3\nbank = $82\ncodec = lz5");
    ck_assert_uint_eq(fixture_content(project, "rooms/05.bin").size, ROOM_SIZE);
    fixture_refuse(project, "rooms/05.bin", noise(1, ROOM_SIZE), CFS_ERROR_NO_SPACE, "missing");
}

TEST(a_save_cannot_change_the_match_bytes)
{
    g_autoptr(cfs_project) project =
        open_profile(fixture_sample("profile"),
                     MOTH_HEAD "match = 0x8100 0a\n[table health]\ndata = 0x8100\nsize = 1\n");
    fixture_refuse(project, "health.bin", test_hex("0b"), CFS_ERROR_INVALID, "bytes at 0x8100");
}

/* 128 KiB, byte-swapped, in which two pointers at 0x200 share a stored 2x1 grid of words. */
static void write_mega_drive(bool has_save_memory)
{
    g_autoptr(GByteArray) rom = g_byte_array_new();
    cfs_append_fill(rom, 0, 0x20000);
    memcpy(rom->data + CFS_MEGA_DRIVE_CONSOLE, "SEGA MEGA DRIVE", sizeof "SEGA MEGA DRIVE");
    cfs_put_int(rom->data + CFS_MEGA_DRIVE_ROM_END, 4, CFS_BIG_ENDIAN, 0x1FFFF);
    memcpy(rom->data + 0x200, test_hex("00000208000002080002000112345678").data, 16);
    memcpy(rom->data + CFS_MEGA_DRIVE_SAVE_MEMORY, test_hex("5241f82000020001").data,
           has_save_memory ? 8 : 0);
    test_write("game.bin", test_keep(cfs_mega_drive_swap(cfs_span_of_array(rom))));
}

TEST(mega_drive_growth_fixes_the_end_address_and_the_checksum)
{
    write_mega_drive(false);
    g_autoptr(cfs_project) project = open_profile("game.bin", MEGA_DRIVE);
    fixture_save(project, "maps/01.bin", test_hex("000100010007"));
    struct cfs_span rom = test_keep(cfs_mega_drive_swap(test_read("game.bin")));
    ck_assert_uint_eq(cfs_span_be32(rom, CFS_MEGA_DRIVE_ROM_END), 0x3FFFF);
    ck_assert_uint_eq(cfs_span_be32(rom, 0x204), 0x20000);
    ck_assert_uint_eq(cfs_span_be16(rom, CFS_MEGA_DRIVE_CHECKSUM),
                      cfs_mega_drive_sum(cfs_span_from(rom, 0x200)));
    assert_same_bytes(fixture_content(project, "maps/00.bin"), test_hex("0002000112345678"));

    sh("rm -r game.bin.cartfs");
    g_autoptr(cfs_project) again = open_profile("game.bin", MEGA_DRIVE);
    fixture_save(again, "maps/00.bin", test_hex("00030001000100020003"));
    ck_assert_uint_eq(fixture_asset(again, "maps/00.bin")->stored.offset, 0x20006);
}

TEST(mega_drive_growth_stops_at_save_memory)
{
    write_mega_drive(true);
    g_autoptr(cfs_project) project = open_profile("game.bin", MEGA_DRIVE);
    fixture_refuse(project, "maps/01.bin", test_hex("000100010007"), CFS_ERROR_NO_SPACE,
                   "save memory");
}

TEST(a_flat_file_has_based_pointers_null_slots_and_pooled_space)
{
    test_write("data", test_hex("00ff0600020201020304010109"));
    g_autoptr(cfs_project) project =
        open_profile("data", FLAT "grow = 13-99\n[table g]\npointers = 0\ncount = 3\nbase = 4\n"
                                  "pointer-size = 1\nnull = 255\ngrid = stored 1\nreuse = pool\n");
    ck_assert_ptr_null(cfs_catalog_find(cfs_project_snapshot(project)->catalog, "g/01.bin"));
    fixture_save(project, "g/00.bin", test_hex("0801aaaaaaaaaaaaaaaa"));
    fixture_save(project, "g/02.bin", test_hex("0201bbbb"));
    assert_same_bytes(fixture_content(project, "pointers/g/02.bin"), test_hex("00"));
}

TEST(a_packed_asset_at_a_fixed_offset_is_saved_only_where_it_is)
{
    test_write("data", test_hex("002f07ff"));
    g_autoptr(cfs_project) project = open_profile(
        "data", FLAT "grow = 4-99\n[table title]\ndata = 1\ncodec = lz5\nfields = a 2, b 2\n");
    ck_assert_uint_eq(fixture_content(project, "title.bin").size, 16);
    fixture_refuse(project, "title.bin", test_hex("050505"), CFS_ERROR_INVALID, "whole records");
    fixture_refuse(project, "title.bin", noise(1, 16), CFS_ERROR_NO_SPACE, "cannot move");
    fixture_save(project, "title.bin", test_hex("05050505"));
    assert_same_bytes(test_read("data"), test_hex("002305ff"));
}

TEST(a_profile_adds_tables_to_a_built_in_game_which_keeps_its_rules)
{
    const char *image = fixture_sample("smk");
    g_autoptr(cfs_project) project =
        open_profile(image, KART "[table speeds]\ndata = 0xff00\ncount = 2\nfields = top 2\n");
    fixture_save(project, "speeds/01.bin", test_hex("3412"));
    struct cfs_span rom = test_read(image);
    ck_assert_uint_eq(cfs_span_le16(rom, 0xFF02), 0x1234);
    ck_assert_uint_eq(cfs_span_le16(rom, 0xFFDE), cfs_snes_checksum(rom, CFS_MAPPING_HIROM));
    fixture_refuse(project, "tracks/07-mario-circuit-1/theme.bin", test_hex("01"),
                   CFS_ERROR_INVALID, "is no theme");
    assert_contains(sh("cartfs info --game smk --profile p.profile %s", image), "region:");
}

TEST(added_data_can_be_saved_within_bytes_that_the_built_in_game_reserves)
{
    const char *image = fixture_sample("som");
    g_autoptr(cfs_project) project =
        open_profile(image, "[profile]\nformat = 1\nplatform = snes-hirom\nextends = som\n"
                            "[table attributes]\ndata = 0xb0010\ncount = 2\nsize = 4\n");
    fixture_save(project, "attributes/01.bin", test_hex("01020304"));
    assert_same_bytes(cfs_span_slice(test_read(image), 0xB0014, 4), test_hex("01020304"));
    assert_contains(sh("cartfs whatis --profile p.profile %s 0xb000f", image), "tile attributes");
    assert_contains(sh("cartfs whatis --profile p.profile %s 0xb0018", image), "tile attributes");
}

TEST(added_tables_take_neither_the_built_in_games_names_nor_its_bytes)
{
    static const char *const clashes[][2] = {
        {KART "[table tracks]\ndata = 0x100\nsize = 1\n", "Super Mario Kart already has tracks"},
        {KART "[table maps]\npointers = 0x100\nsize = 1\n", "already has pointers/maps"},
        {KART "[table t]\ndata = via 0x1e749\nsize = 1\n", ":6: t.bin overlaps pointers/maps/00"},
        {KART "grow = 0x80000-0xfffff\n", ":5: `grow` does not go with"},
    };
    const char *image = fixture_sample("smk");
    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(try_profile(image, clashes[i][0], &error));
        assert_error(error, CFS_ERROR_INVALID, clashes[i][1]);
    }
}
