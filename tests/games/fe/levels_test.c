/* Slots 13 to ea of the FE8U sample are free, and its stock list ends with eb. */
#include "games/fe/rom.h"
#include "support/pictures.h"

#define CHAPTER_03 TILED_VIEW "chapters/03/map.tmx"

/* What the game unpacks for this index of the maps. */
static void assert_game_finds_map(enum fe_release release, uint32_t index, struct cfs_span wanted)
{
    struct cfs_span rom = test_read(ROM);
    assert_stream(rom, fe_follow(rom, fe_slot_at(rom, release, FE_LOCATION_MAPS, index)), wanted);
}

static void assert_refused(const char *command, const char *reason)
{
    struct cfs_span before = test_read(ROM);
    assert_contains(sh_fails(1, "cartfs %s", command), reason);
    assert_same_bytes(test_read(ROM), before);
}

static void write_fe8u(void)
{
    cfs_project_free(open_fe8u());
}

static const struct {
    const char *path;
    size_t size;
} blanks[] = {
    {"maps/20.bin", 302},     {"tile-configs/20.bin", 0x2400}, {"tilesets/20.bin", 32},
    {"palettes/20.bin", 320}, {"map-changes/20.bin", 12},
};

TEST_WITH(each_kind_is_added_to_a_free_slot_without_a_split, .repeat = G_N_ELEMENTS(blanks),
          .one_in = 3)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span before = test_read(ROM);
    ck_assert_str_eq(sh("cartfs add " ROM " %s", blanks[_i].path), "");
    fixture_reopen(&project);
    ck_assert_uint_eq(fixture_content(project, blanks[_i].path).size, blanks[_i].size);
    assert_only_changed(before, test_read(ROM), (struct cfs_extent){fe8u_slot(0x20), 4});

    sh("cartfs rm " ROM " %s", blanks[_i].path);
    assert_same_bytes(cfs_span_slice(test_read(ROM), 0, before.size), before);
}

TEST_WITH(a_slot_past_the_stock_list_splits_it_as_febuilder_does, .repeat = FE_RELEASE_COUNT,
          .soak = FE_RELEASE_COUNT - 1)
{
    const enum fe_release release = (enum fe_release)_i;
    const struct fe_facts *facts = &fe_facts[release];
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.release = release});
    struct cfs_span before = test_read(ROM);
    test_write("new.bin", made_map(20, 12, 1, 9));
    assert_contains(sh("cartfs add " ROM " maps/fd.bin new.bin"), "Event Assembler");
    assert_game_finds_map(release, 0xFD, made_map(20, 12, 1, 9));

    struct cfs_span rom = test_read(ROM);
    static const uint32_t order[FE_LOCATION_COUNT] = {0, 1, 1, 2, 2, 3, 4, 5, 6};
    for (enum fe_location at = 0; at < FE_LOCATION_COUNT && facts->locations[at]; at++) {
        ck_assert_uint_eq(fe_slot_at(rom, release, at, 0), facts->size + 0x400 * order[at]);
    }
    static const struct {
        enum fe_location location;
        uint32_t index;
    } kept[] = {
        {FE_LOCATION_CONFIGS, FE_CONFIG},
        {FE_LOCATION_GRAPHICS, FE_CASTLE_TILESET},
        {FE_LOCATION_PALETTE_RELOAD, FE_PALETTE},
        {FE_LOCATION_ANIMATIONS, FE_TILE_ANIMATION},
        {FE_LOCATION_MAPS, FE_ROAD_MAP},
        {FE_LOCATION_CHANGES, FE_VALLEY_CHANGES},
        {FE_LOCATION_EVENTS, FE_CASTLE_EVENTS},
        {FE_LOCATION_ANIMATION_RESTART, FE_PALETTE_ANIMATION},
        {FE_LOCATION_WORLD_EVENTS, FE_WORLD_EVENTS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kept) && facts->locations[kept[i].location]; i++) {
        ck_assert_uint_eq(
            fe_follow(rom, fe_slot_at(rom, release, kept[i].location, kept[i].index)),
            fe_follow(before, fe_slot_at(before, release, kept[i].location, kept[i].index)));
    }
    ck_assert_uint_eq(cfs_span_le32(rom, fe_slot_at(rom, release, FE_LOCATION_MAPS, FE_CONFIG)), 0);
    uint32_t old_list = fe_slot_at(before, release, FE_LOCATION_MAPS, 0);
    uint32_t old_size = 4 * facts->slot_count;
    ck_assert_uint_eq(cfs_span_count_leading(cfs_span_slice(rom, old_list, old_size), 0), old_size);
    ck_assert_uint_eq(cfs_span_le32(rom, old_list + old_size),
                      cfs_span_le32(before, old_list + old_size));
    ck_assert_ptr_null(strstr(sh("cartfs check " ROM), "warning:"));

    sh("cartfs undo " ROM);
    assert_same_bytes(test_read(ROM), before);
}

TEST(a_moved_list_keeps_the_slots_that_chapters_name_past_its_stock_length)
{
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.tables = FE_TABLES_MOVED});
    struct cfs_span added_by_the_hack = kept_content(project, "maps/fe.bin");
    assert_contains(sh("cartfs add " ROM " maps/ff.bin"), "split");
    assert_game_finds_map(FE8U, 0xFE, added_by_the_hack);
    assert_game_finds_map(FE8U, 0xFF, made_map(15, 10, 0, 1));
}

TEST(another_tools_lists_are_used_as_they_are_up_to_slot_fe)
{
    cfs_project_free(open_sample((struct fe_options){.tables = FE_TABLES_SHORT_SPLIT}));
    ck_assert_str_eq(sh("cartfs add " ROM " maps/fe.bin"), "");
    assert_game_finds_map(FE8U, 0xFE, made_map(15, 10, 0, 1));
    assert_refused("add " ROM " maps/ff.bin", "known to have only 255 slots");
    assert_refused("expand " ROM, "split already");
}

TEST(a_slot_that_is_taken_or_out_of_range_is_refused)
{
    write_fe8u();
    assert_refused("add " ROM " maps/04.bin", "that slot is taken");
    assert_refused("add " ROM " maps/07.bin", "slot 07 is taken by one of the events");
    assert_refused("add " ROM " maps/00.bin", "from 01 to ff");
    assert_refused("add " ROM " maps/100.bin", "from 01 to ff");
    assert_refused("add " ROM " chapters/4f", "no slot of that kind");
    assert_refused("add " ROM " maps/f0", "a level is named like maps/04.bin");
    assert_refused("mv " ROM " maps/04.bin tilesets/20.bin", "choose a slot in maps/");
    test_write("wide.bin", made_map(44, 36, 1, 9));
    assert_refused("add " ROM " maps/f0.bin wide.bin", "work RAM");
}

TEST(expand_gives_each_kind_its_own_slots)
{
    write_fe8u();
    assert_refused("add " ROM " maps/01.bin", "`cartfs expand`");
    assert_contains(sh("cartfs expand " ROM), "Event Assembler");
    sh("cartfs add " ROM " maps/01.bin");
    assert_game_finds_map(FE8U, 0x01, made_map(15, 10, 0, 1));
    assert_refused("add " ROM " palettes/01.bin", "taken by one of the tilesets");
}

TEST(a_full_rom_or_one_with_unknown_code_is_not_split)
{
    cfs_project_free(open_sample((struct fe_options){.size = (32 << 20) - 0x1000}));
    assert_refused("add " ROM " maps/f0.bin", "2048 bytes missing");

    g_autoptr(GByteArray) rom = new_fe8u();
    fe_point(rom->data + fe_facts[FE8U].locations[FE_LOCATION_PALETTE_RELOAD], 0x700000);
    cfs_project_free(open_rom(rom));
    assert_refused("add " ROM " maps/f0.bin", "the code's pointer at 0x1999c");
}

TEST(what_a_chapter_names_cannot_be_removed)
{
    g_autoptr(cfs_project) project = open_fe8u();
    assert_refused("rm " ROM " map-changes/09.bin", "still named by chapter 01;");
    assert_refused("rm " ROM " maps/12.bin", "chapters 03, 04, 05, 06, 07, 08 and 69 more");
    fixture_save(project, "chapters/01/entry.bin",
                 edited(project, "chapters/01/entry.bin", 0xB, "00"));
    sh("cartfs rm " ROM " map-changes/09.bin");
    ck_assert_uint_eq(cfs_span_le32(test_read(ROM), fe8u_slot(0x09)), 0);
}

TEST(the_bytes_of_a_removed_asset_go_to_the_next)
{
    write_fe8u();
    test_write("new.bin", made_map(30, 30, 0, 1024));
    sh("cartfs add " ROM " maps/20.bin new.bin");
    size_t size = test_read(ROM).size;
    sh("cartfs rm " ROM " maps/20.bin");
    sh("cartfs add " ROM " maps/21.bin new.bin");
    ck_assert_uint_eq(test_read(ROM).size, size);
}

TEST(chapters_keep_their_maps_through_a_move_and_a_swap)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span ford = kept_content(project, "maps/04.bin");
    struct cfs_span valley = kept_content(project, "maps/08.bin");
    assert_contains(sh("cartfs mv " ROM " maps/04.bin maps/f0.bin"), "stays with chapter 00");
    sh("cartfs mv " ROM " maps/08.bin maps/f0.bin --swap");

    struct cfs_span rom = test_read(ROM);
    ck_assert_uint_eq(rom.data[fe8u_entry(0) + 8], 0x08);
    ck_assert_uint_eq(rom.data[fe8u_entry(1) + 8], 0xF0);
    assert_game_finds_map(FE8U, 0x08, ford);
    assert_game_finds_map(FE8U, 0xF0, valley);
    ck_assert_uint_eq(cfs_span_le32(rom, fe_slot_at(rom, FE8U, FE_LOCATION_MAPS, 0x04)), 0);
}

/* The chapter's map with one more layer, which has tile 8 at 1,0. */
static const char *with_a_layer(cfs_project *project, const char *path)
{
    g_autoptr(GString) layer = g_string_new("<layer name=\"door\"><data encoding=\"csv\">0,9");
    for (int i = 2; i < 15 * 10; i++) {
        g_string_append(layer, ",0");
    }
    g_string_append(layer, "</data></layer></map>");
    return tmx_replaced(tmx_of(project, path), "</map>", layer->str);
}

#define DOOR "000100010100000018000000ff00000000000000000000002000"

TEST(a_chapter_gets_a_list_of_changes_when_its_tmx_gains_a_layer)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span before = test_read(ROM);
    tmx_write_file("door.tmx", with_a_layer(project, CHAPTER_03));
    sh("cartfs put " ROM " " CHAPTER_03 " door.tmx");
    fixture_reopen(&project);
    ck_assert_str_eq(link_of(project, "chapters/03/map-changes.bin"), "map-changes/13.bin");
    assert_same_bytes(fixture_content(project, "map-changes/13.bin"), test_hex(DOOR));
    ck_assert_str_eq(link_of(project, "chapters/04/map-changes.bin"), "");

    sh("cartfs undo " ROM);
    assert_same_bytes(test_read(ROM), before);
}

TEST(that_list_goes_past_a_stock_list_that_is_full)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    for (uint32_t slot = 0x13; slot < 0xEB; slot++) {
        fe_point(rom->data + fe8u_slot(slot), fe8u_target(rom, FE_FORD_EVENTS));
    }
    g_autoptr(cfs_project) project = open_rom(rom);
    tmx_write_file("door.tmx", with_a_layer(project, CHAPTER_03));
    assert_contains(sh("cartfs put " ROM " " CHAPTER_03 " door.tmx"), "Event Assembler");
    fixture_reopen(&project);
    ck_assert_str_eq(link_of(project, "chapters/03/map-changes.bin"), "map-changes/ec.bin");
}

TEST(two_chapters_of_one_import_each_get_a_list)
{
    g_autoptr(cfs_project) project = open_fe8u();
    sh("mkdir -p tree/chapters/03 tree/chapters/04");
    tmx_write_file("tree/chapters/03/map.tmx", with_a_layer(project, CHAPTER_03));
    tmx_write_file("tree/chapters/04/map.tmx",
                   tmx_replaced(with_a_layer(project, CHAPTER_03), ">0,9,", ">7,9,"));
    sh("cartfs import " ROM " tree");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, link_of(project, "chapters/03/map-changes.bin")),
                      test_hex(DOOR));
    ck_assert_uint_eq(
        fixture_content(project, link_of(project, "chapters/04/map-changes.bin")).data[3], 2);
}

TEST(a_layer_saved_on_a_mount_gives_the_chapter_a_list)
{
    g_autoptr(cfs_project) project = open_fe8u();
    tmx_write_file("door.tmx", with_a_layer(project, CHAPTER_03));
    sh("mkdir mnt && cartfs mount " ROM " mnt");
    sh("cp door.tmx mnt/" CHAPTER_03);
    assert_same_bytes(test_read("mnt/chapters/03/map-changes.bin"), test_hex(DOOR));
    sh("cartfs unmount mnt");
}

/* Gives chapter 00 a new map in `slot`, and removes its old one. */
static void replace_the_ford(const char *image, const char *slot)
{
    test_write("new.bin", made_map(16, 11, 1, 9));
    sh("cartfs add %s maps/%s.bin new.bin", image, slot);
    g_autoptr(cfs_project) project = fixture_open(image);
    fixture_save(project, "chapters/00/entry.bin",
                 edited(project, "chapters/00/entry.bin", 8, slot));
    sh("cartfs rm %s maps/04.bin", image);
}

static const char *const views[] = {"raw", "text"};

TEST_WITH(a_tree_rebuilds_a_rom_with_added_and_removed_assets, .repeat = G_N_ELEMENTS(views),
          .soak = 1)
{
    g_autoptr(cfs_project) project = open_fe8u();
    sh("cp " ROM " clean.gba");
    fixture_save(project, "maps/08.bin", made_map(30, 30, 0, 1024));
    replace_the_ford(ROM, "f0");
    sh("cartfs add " ROM " tilesets/04.bin && cartfs add " ROM " maps/01.bin");
    sh("cartfs extract " ROM " tree --view %s", views[_i]);

    sh("cartfs import clean.gba tree --delete");
    ck_assert_str_eq(sh("cartfs diff " ROM " clean.gba"), "");
}

TEST_WITH(a_tree_rebuilds_a_rom_in_which_a_slot_holds_another_kind, .soak = 1)
{
    write_fe8u();
    sh("cp " ROM " clean.gba");
    sh("cartfs mv " ROM " tilesets/01.bin tilesets/22.bin");
    sh("cartfs mv " ROM " maps/04.bin maps/01.bin && cartfs extract " ROM " tree");

    assert_contains(sh_fails(1, "cartfs import clean.gba tree"), "slot 01 is taken");
    sh("cartfs import clean.gba tree --delete");

    ck_assert_str_eq(sh("cartfs diff " ROM " clean.gba"), "");
}

TEST(diff_tells_of_the_added_map_and_not_of_the_split)
{
    write_fe8u();
    sh("cartfs add " ROM " maps/f0.bin");
    ck_assert_str_eq(sh_fails(1, "cartfs diff " ROM), "maps/f0: added\n");
}

static void write_three_versions(void)
{
    write_fe8u();
    sh("cp " ROM " base.gba && cp " ROM " ours.gba && cp " ROM " theirs.gba");
}

TEST(two_authors_who_each_split_the_list_merge_cleanly)
{
    write_three_versions();
    test_write("ours.bin", made_map(30, 30, 0, 1024));
    sh("cartfs put ours.gba maps/08.bin ours.bin && cartfs add ours.gba maps/f1.bin ours.bin");
    replace_the_ford("theirs.gba", "f0");

    sh("cartfs merge base.gba ours.gba theirs.gba -o " ROM);
    assert_game_finds_map(FE8U, 0xF1, made_map(30, 30, 0, 1024));
    assert_game_finds_map(FE8U, 0xF0, made_map(16, 11, 1, 9));
    ck_assert_uint_eq(test_read(ROM).data[fe8u_entry(0) + 8], 0xF0);
    ck_assert_ptr_null(strstr(sh("cartfs check " ROM), "warning:"));
}

TEST(a_slot_that_one_side_gave_to_another_kind_merges)
{
    write_three_versions();
    sh("cartfs add ours.gba maps/20.bin");
    replace_the_ford("theirs.gba", "21");
    sh("cartfs add theirs.gba palettes/04.bin");

    sh("cartfs merge base.gba ours.gba theirs.gba -o " ROM);

    ck_assert_str_eq(sh_fails(1, "cartfs diff theirs.gba " ROM), "maps/20: added\n");
}

static const char *const who_splits[] = {"ours.gba", "theirs.gba"};

TEST_WITH(a_changed_event_pointer_follows_the_list_through_a_merge, .repeat = 2, .soak = 1)
{
    write_three_versions();
    sh("cartfs add %s maps/f0.bin", who_splits[_i]);
    sh("cartfs cat base.gba pointers/events/0a.bin > pointer.bin");
    sh("cartfs put theirs.gba pointers/events/07.bin pointer.bin");
    assert_contains(sh_fails(1, "cartfs diff ours.gba theirs.gba"), "pointers/events/07.bin");

    sh("cartfs merge base.gba ours.gba theirs.gba -o " ROM);
    struct cfs_span rom = test_read(ROM);
    assert_same_bytes(cfs_span_slice(rom, fe_slot_at(rom, FE8U, FE_LOCATION_EVENTS, 7), 4),
                      test_read("pointer.bin"));
    assert_game_finds_map(FE8U, 0xF0, made_map(15, 10, 0, 1));
}

TEST(an_edit_merged_with_a_swap_lands_in_the_same_map)
{
    write_three_versions();
    test_write("edit.bin", made_map(15, 10, 1, 9));
    sh("cartfs put ours.gba maps/04.bin edit.bin");
    sh("cartfs mv theirs.gba maps/04.bin maps/08.bin --swap");
    sh("cartfs merge base.gba ours.gba theirs.gba -o " ROM);
    assert_game_finds_map(FE8U, 0x08, made_map(15, 10, 1, 9));
    ck_assert_uint_eq(test_read(ROM).data[fe8u_entry(0) + 8], 0x08);
}

TEST(check_tells_of_a_patch_that_wrote_to_the_old_list)
{
    write_fe8u();
    sh("cartfs expand " ROM);
    test_write(ROM, fixture_patched(test_read(ROM), fe8u_slot(0x07), test_hex("00b0b208")));
    assert_contains(sh("cartfs check " ROM), "as after an Event Assembler patch: 07");
}
