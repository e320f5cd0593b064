/* The built-in profiles, on their samples. */
#include "cartfs/games/profile/built_in.h"
#include "cartfs/image/gba.h"

#include "games/profile/scene.h"
#include "samples/built_in.h"
#include "support/pictures.h"

#define ROM "game.rom"

static cfs_project *open_rom(GByteArray *rom)
{
    test_write(ROM, cfs_span_of_array(rom));
    g_byte_array_unref(rom);
    return fixture_open(ROM);
}

static void poke(size_t offset, struct cfs_span bytes)
{
    test_write(ROM, fixture_patched(test_read(ROM), offset, bytes));
}

static uint32_t number_at(const cfs_project *project, uint32_t offset, size_t width,
                          enum cfs_byte_order order)
{
    return cfs_span_int(cfs_project_snapshot(project)->image.parts[0], offset, width, order);
}

static uint32_t big_at(const cfs_project *project, uint32_t offset, size_t width)
{
    return number_at(project, offset, width, CFS_BIG_ENDIAN);
}

/* Fills the asset's first bytes with noise, so that it has to move, and returns its new offset. */
static uint32_t force_move(cfs_project *project, const char *path, size_t length)
{
    uint32_t old = fixture_asset(project, path)->stored.offset;
    fixture_save(project, path,
                 fixture_patched(fixture_content(project, path), 0, noise(1, length)));
    ck_assert_uint_ne(fixture_asset(project, path)->stored.offset, old);
    return fixture_asset(project, path)->stored.offset;
}

TEST(each_built_in_profile_is_the_installed_one_and_is_listed_as_a_game)
{
    const char *help = sh("cartfs --help");
    for (const struct cfs_built_in_profile *next = cfs_built_in_profiles; next->id; next++) {
        g_autofree char *path = g_strdup_printf(TEST_ROOT "/profiles/%s.profile", next->id);
        assert_same_bytes(next->text, test_read(path));
        assert_contains(help, next->id);
    }
}

TEST(another_revision_is_refused_by_name)
{
    static const struct {
        const char *sample;
        uint32_t offset;
        const char *bytes, *complaint;
    } cases[] = {
        {"sonic2", 0x18C, "00", "this is Sonic the Hedgehog 2 (REV00), which sonic2.profile"},
        {"sonic2", 0x18C, "02", "(REV02), which sonic2.profile does not describe; use Sonic"},
        {"sonic1", 0x183, "00001009-00", "this is Sonic the Hedgehog (REV00)"},
        {"firered", CFS_GBA_GAME_CODE, "BPRD", "this is Pokemon FireRed in another language"},
        {"firered", CFS_GBA_GAME_CODE, "BPEJ", "this is Pokemon Emerald in another language"},
        {"dragon", 0x3028, "Nq", "this is another build of Dragon's Castle"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct cfs_span bytes = {(const uint8_t *)cases[i].bytes, strlen(cases[i].bytes)};
        test_write(ROM, fixture_patched(test_read(fixture_sample(cases[i].sample)), cases[i].offset,
                                        bytes));
        assert_contains(sh_fails(1, "cartfs ls " ROM), cases[i].complaint);
    }
}

TEST(a_built_in_profile_can_be_named_as_a_game_and_loses_to_the_users_own)
{
    const char *image = fixture_sample("sonic2");
    write_text("sonic2/sonic2.md.profile",
               "[profile]\nformat = 1\nplatform = mega-drive\n[table t]\ndata = 0x300\nsize = 1\n");

    ck_assert_str_eq(sh("cartfs ls %s", image), "t.bin\n");
    assert_contains(sh("cartfs info --game Sonic2 %s", image), "Sonic the Hedgehog 2 (REV01)");
    assert_contains(sh_fails(1, "cartfs ls --game sonic1 %s", image),
                    "use Sonic the Hedgehog (REV01)");
}

TEST(a_sonic_2_layout_grows_by_repacking_the_others_and_its_aliases_follow)
{
    const uint32_t table = 0x45A80;
    const char *path = "layouts/00-emerald-hill-1.bin";
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());
    uint32_t oil_ocean = big_at(project, table + 2 * 20, 2);

    fixture_save(project, path, fixture_patched(fixture_content(project, path), 0, noise(1, 3000)));

    ck_assert_uint_ne(big_at(project, table + 2 * 20, 2), oil_ocean);
    ck_assert_uint_eq(big_at(project, table + 2 * 16, 2), big_at(project, table + 2 * 20, 2));
    ck_assert_uint_eq(big_at(project, table + 2 * 33, 2), big_at(project, table + 2 * 32, 2));
    ck_assert_uint_eq(cfs_project_snapshot(project)->image.parts[0].size, 0x100000);
    ck_assert_str_eq(sh("cartfs check " ROM), "0 errors, 0 warnings\n");
}

TEST(sonic_2_zones_that_share_a_stream_keep_sharing_it_and_their_flags)
{
    const uint32_t zones = 0x42594;
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());

    uint32_t chunks = force_move(project, "zones/00-emerald-hill/chunks.bin", 2000);

    for (uint32_t zone = 0; zone < 4; zone++) {
        ck_assert_uint_eq(big_at(project, zones + 12 * zone + 8, 4), (4 + zone) << 24 | chunks);
    }
    ck_assert_uint_eq(big_at(project, zones + 12 * 7 + 9, 3), chunks);
}

TEST(hidden_palaces_leftover_pointers_do_not_make_oil_oceans_old_blocks_an_asset)
{
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());

    force_move(project, "zones/0a-oil-ocean/blocks.bin", 512);

    ck_assert_str_eq(sh("cartfs check " ROM), "0 errors, 0 warnings\n");
}

TEST(hill_tops_own_tiles_are_found_and_repointed_in_the_code)
{
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());

    uint32_t tiles = force_move(project, "zones/07-hill-top/own-tiles.bin", 256);

    ck_assert_uint_eq(big_at(project, 0x6002, 4), tiles);
}

TEST(a_table_that_the_code_no_longer_names_is_read_only)
{
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());
    struct cfs_span rom = test_read(ROM);
    const uint8_t *lea = memmem(rom.data, rom.size, "\x41\xF9\x00\x04\x5A\x80", 6);
    poke((size_t)(lea - rom.data), test_hex("41f9 000f0000"));

    assert_contains(sh("cartfs check " ROM),
                    "layouts/00-emerald-hill-1.bin: read-only: the game's code no longer names");
}

TEST(a_layout_in_a_slot_that_the_game_left_empty_is_reported_and_kept)
{
    const char *path = "layouts/00-emerald-hill-1.bin";
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());
    struct cfs_extent last = fixture_asset(project, "layouts/32-sky-chase.bin")->stored;
    poke(0x45A80 + 2 * 32, cfs_span_slice(test_read(ROM), 0x45A80, 2));
    fixture_reopen(&project);
    struct cfs_span stream = cfs_span_slice(test_read(ROM), last.offset, last.length);

    fixture_save(project, path, fixture_patched(fixture_content(project, path), 0, noise(1, 4096)));

    assert_same_bytes(cfs_span_slice(test_read(ROM), last.offset, last.length), stream);
    assert_contains(sh("cartfs check " ROM), "holds an asset that only `also` of table layouts");
}

TEST(a_stream_that_does_not_decode_is_one_damaged_file)
{
    const char *path = "zones/0a-oil-ocean/chunks.bin";
    g_autoptr(cfs_project) project = open_rom(sonic2_sample());
    poke(fixture_asset(project, path)->stored.offset, test_hex("00000000"));

    const char *report = sh_fails(1, "cartfs check " ROM);

    assert_contains(report, "error: zones/0a-oil-ocean/chunks.bin");
    assert_contains(report, "\n1 error,");
}

TEST(green_hills_pointers_in_the_ending_and_the_title_screen_follow)
{
    const uint32_t ending = 0x1DD16 + 16 * 6;
    g_autoptr(cfs_project) project = open_rom(sonic1_sample());
    uint32_t ending_list = 0x1DD86 + big_at(project, 0x1DD86 + 2 * 28, 2);

    uint32_t blocks = force_move(project, "zones/00-green-hill/blocks.bin", 256);
    uint32_t chunks = force_move(project, "zones/00-green-hill/chunks.bin", 256);
    uint32_t tiles = force_move(project, "zones/00-green-hill/tiles.bin", 512);
    uint32_t more = force_move(project, "zones/00-green-hill/more-tiles.bin", 256);

    ck_assert_uint_eq(big_at(project, 0x3052, 4), blocks);
    ck_assert_uint_eq(big_at(project, 0x3060, 4), chunks);
    ck_assert_uint_eq(big_at(project, 0x30CE, 4), tiles);
    ck_assert_uint_eq(big_at(project, ending + 1, 3), more);
    ck_assert_uint_eq(big_at(project, ending + 5, 3), blocks);
    ck_assert_uint_eq(big_at(project, ending + 8, 4), chunks);
    ck_assert_uint_eq(big_at(project, ending_list + 2, 4), tiles);
    ck_assert_uint_eq(big_at(project, ending_list + 8, 4), more);
}

/* The wider layout is longer than any gap between the one-cell layouts of unused slots. */
TEST(a_sonic_1_layout_grows_only_into_what_others_gave_up)
{
    const char *small = "layouts/01-green-hill-1-back.bin";
    const char *const others[] = {"layouts/12-labyrinth-1.bin", "layouts/27-marble-2.bin",
                                  "layouts/36-star-light-1.bin", "layouts/54-spring-yard-3.bin"};
    struct cfs_span wider = fixture_patched(noise(1, 66), 0, test_hex("3f00"));
    g_autoptr(cfs_project) project = open_rom(sonic1_sample());
    fixture_refuse(project, small, wider, CFS_ERROR_NO_SPACE, "bytes missing");

    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        fixture_save(project, others[i], test_hex("0000 01"));
    }
    fixture_save(project, small, wider);

    assert_contains(sh("cartfs check " ROM), "0 errors, 1 warning\n");
    /* The ending shows Green Hill's background too. */
    ck_assert_uint_eq(big_at(project, 0x68B96 + 2 * 73, 2), big_at(project, 0x68B96 + 2, 2));
    fixture_refuse(project, small, fixture_patched(noise(1, 67), 0, test_hex("4000")),
                   CFS_ERROR_INVALID, "at most 64x8");
    fixture_refuse(project, "layouts/72-ending.bin", test_hex("0000 01"), CFS_ERROR_READ_ONLY,
                   "only two are stored");
}

static const struct pokemon_options releases[] = {
    {.code = "BPRE"}, {.code = "BPRE", .version = 1},
    {.code = "BPGE"}, {.code = "BPGE", .version = 1},
    {.code = "BPEE"},
};

TEST_WITH(a_pokemon_map_grows_to_the_games_limit_and_its_layout_stays,
          .repeat = G_N_ELEMENTS(releases))
{
    g_autoptr(cfs_project) project = open_rom(pokemon_sample(releases[_i]));
    uint32_t layout = fixture_asset(project, "maps/001/size.txt")->stored.offset;

    fixture_save(project, "maps/001/size.txt", CFS_SPAN_TEXT("65x114"));

    const struct cfs_asset *map = fixture_asset(project, "maps/001/map.bin");
    ck_assert_uint_eq(map->stored.length, 2 * 65 * 114);
    ck_assert_uint_eq(number_at(project, layout, 4, CFS_LITTLE_ENDIAN), 65);
    ck_assert_uint_eq(number_at(project, layout + 4, 4, CFS_LITTLE_ENDIAN), 114);
    ck_assert_uint_eq(number_at(project, layout + 12, 4, CFS_LITTLE_ENDIAN),
                      CFS_GBA_ADDRESS + map->stored.offset);
    fixture_refuse(project, "maps/001/size.txt", CFS_SPAN_TEXT("65x115"), CFS_ERROR_INVALID,
                   "10240");
    ck_assert_str_eq(sh("cartfs check " ROM), "0 errors, 0 warnings\n");
}

TEST(a_moved_table_of_layouts_is_followed_and_may_be_longer)
{
    g_autoptr(cfs_project) project = open_rom(pokemon_sample(releases[0]));
    ck_assert(!cfs_catalog_has_level(cfs_project_snapshot(project)->catalog, "maps/383"));
    struct cfs_span table = cfs_span_slice(test_read(ROM), 0x34EB8C, 4 * 383);
    poke(0x740000, fixture_patched(table, 0, test_hex("00000000")));
    poke(0x740000 + table.size, cfs_span_slice(table, 0, 4));
    poke(0x55194, test_hex("00007408"));
    struct cfs_span first = test_keep(cfs_span_copy(fixture_content(project, "maps/000/map.bin")));

    fixture_reopen(&project);

    assert_same_bytes(fixture_content(project, "maps/383/map.bin"), first);
}

TEST(metatiles_whose_attributes_have_moved_away_are_read_only)
{
    g_autoptr(cfs_project) project = open_rom(pokemon_sample(releases[0]));
    poke(0x2D4A94 + 20, test_hex("00007408"));
    fixture_reopen(&project);

    assert_contains(fixture_asset(project, "tilesets/2d4a94/metatiles.bin")->read_only,
                    "its length is unknown");
}

TEST(painting_a_pokemon_map_keeps_its_movement_and_the_other_way_round)
{
    const char *map = TILED_VIEW "maps/000/map.tmx";
    g_autoptr(cfs_project) project = picture_sample("firered");
    uint32_t first_movement = tmx_gid(tmx_of(project, map), 1, 0) - (0x3000 >> 10);

    tmx_save(project, map, tmx_with_gid(tmx_of(project, map), 0, 0, 1 + 642));
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "maps/000/map.bin"), 0), 0x3000 + 642);

    tmx_save(project, map, tmx_with_gid(tmx_of(project, map), 1, 0, first_movement + 1));
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, "maps/000/map.bin"), 0), 0x0400 + 642);
}

TEST(graphics_that_several_stages_name_follow_wherever_those_have_moved)
{
    const uint32_t pointer_in_settings = 4;
    g_autoptr(cfs_project) project = open_rom(dragon_sample());
    fixture_save(project, "stages/12-hall-2/size.txt", CFS_SPAN_TEXT("30x9"));
    fixture_save(project, "stages/73-maze-2/size.txt", CFS_SPAN_TEXT("30x9"));

    uint32_t cogwheel = force_move(project, "graphics/cogwheel.bin", 1024);

    const char *const users[] = {"stages/12-hall-2/settings.bin",
                                 "stages/18-elevator-1/settings.bin",
                                 "stages/73-maze-2/settings.bin"};
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++) {
        uint32_t settings = fixture_asset(project, users[i])->stored.offset;
        ck_assert_uint_eq(big_at(project, settings - pointer_in_settings, 4), cogwheel);
    }
}

TEST(a_stage_keeps_to_the_games_limits)
{
    g_autoptr(cfs_project) project = open_rom(dragon_sample());
    const char *objects = "stages/00-entrance-1/objects.bin";
    g_autoptr(GByteArray) crowd = g_byte_array_new();
    for (int i = 0; i < 65; i++) {
        cfs_append(crowd, test_hex("0019 0040 0040"));
    }
    cfs_append(crowd, test_hex("0000"));

    fixture_refuse(project, objects, cfs_span_of_array(crowd), CFS_ERROR_INVALID, "room for 64");
    fixture_refuse(project, objects, test_hex("0031 0040 0040 0000"), CFS_ERROR_INVALID,
                   "record 0: the game has only kinds 1 to 48");
    fixture_refuse(project, "stages/00-entrance-1/size.txt", CFS_SPAN_TEXT("9x7"),
                   CFS_ERROR_INVALID, "at least 10x7");
    fixture_refuse(project, "stages/00-entrance-1/size.txt", CFS_SPAN_TEXT("255x255"),
                   CFS_ERROR_TOO_BIG, "32767 cells");
}
