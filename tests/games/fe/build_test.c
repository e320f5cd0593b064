/* What the game's page says about sharing a ROM with Event Assembler. */
#include "games/fe/rom.h"

#define BLOCK_OF_THE_PAGE(language)                                                                \
    "sed -n '/^```" language "/,/^```/{/^```/!p}' " TEST_ROOT "/docs/games/fire-emblem.md"

/* Stands in for Event Assembler. As a build does, it writes its input at the stock ROM's end
 * without looking, and points slot 07 of the stock list there. */
static const char assembler[] =
    "#!/bin/sh\n"
    "rom=${3#-output:}\n"
    "dd if=\"${4#-input:}\" of=\"$rom\" bs=1M seek=16 conv=notrunc status=none\n"
    "printf '\\0\\0\\0\\11' | dd of=\"$rom\" bs=1 seek=$((0x8b363c + 4 * 7)) conv=notrunc "
    "status=none\n";

static void assert_built(struct cfs_span events, struct cfs_span map)
{
    struct cfs_span rom = test_read("hack.gba");
    uint32_t at = fe_follow(rom, fe_slot_at(rom, FE8U, FE_LOCATION_EVENTS, 7));
    assert_same_bytes(cfs_span_slice(rom, at, events.size), events);
    assert_stream(rom, fe_follow(rom, fe_slot_at(rom, FE8U, FE_LOCATION_MAPS, 0x04)), map);
    assert_stream(rom, fe_follow(rom, fe_slot_at(rom, FE8U, FE_LOCATION_MAPS, 0xF0)), map);
}

TEST(the_pages_makefile_keeps_both_the_builds_data_and_the_levels)
{
    g_autoptr(GByteArray) clean = new_fe8u();
    struct cfs_span map = made_map(30, 30, 0, 1024);
    test_write("clean.gba", cfs_span_of_array(clean));
    test_write("assemble", CFS_SPAN_TEXT(assembler));
    sh("chmod +x assemble && mkdir -p levels/maps && " BLOCK_OF_THE_PAGE("make") " > Makefile");
    test_write("levels/maps/04.bin", map);
    test_write("levels/maps/f0.bin", map);

    sh("seq 100 > Buildfile.event && MAKEFLAGS= make EA=./assemble");
    assert_built(test_read("Buildfile.event"), map);

    sh("seq 5000 > Buildfile.event && MAKEFLAGS= make EA=./assemble -W Buildfile.event");
    assert_built(test_read("Buildfile.event"), map);
    assert_same_bytes(test_read("clean.gba"), cfs_span_of_array(clean));
    ck_assert_str_eq(sh("ls -d *.gba*"), "clean.gba\nhack.gba\n");
}

TEST(a_full_rom_takes_a_free_range_as_the_refusal_and_the_page_say)
{
    cfs_project_free(open_sample((struct fe_options){.size = 32 << 20}));
    test_write("big.bin", made_map(30, 30, 0, 1024));
    const char *refusal = sh_fails(1, "cartfs put " ROM " maps/04.bin big.bin");
    assert_contains(refusal, "IMAGE.profile");
    assert_contains(refusal, "`[profile]`, `format = 1`, `platform = gba`, `extends = fe` and "
                             "`free = FIRST-LAST of 0xff`");

    sh(BLOCK_OF_THE_PAGE("ini") " > " ROM ".profile");
    sh("cartfs put " ROM " maps/04.bin big.bin");
    struct cfs_span rom = test_read(ROM);
    ck_assert_uint_eq(fe_follow(rom, fe8u_slot(0x04)), 0xEFB2E0);
    assert_stream(rom, 0xEFB2E0, test_read("big.bin"));
    sh("cartfs add " ROM " maps/f0.bin");
}
