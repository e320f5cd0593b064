#include "support/sides.h"

#define CODE CFS_SPAN_TEXT("\x21\x43 some code of one's own \x65\x87")
#define OTHER_CODE CFS_SPAN_TEXT("\x12\x34 OTHER CODE, SOMEONE ELSE'S \x56")

enum {
    SEEDS = 2
};

static void assert_merged_holds(const char *side, const char *path)
{
    assert_same_bytes(sides_content("out", path), sides_content(side, path));
}

static void assert_merged_has_bytes(uint32_t offset, struct cfs_span bytes)
{
    assert_same_bytes(sides_bytes("out", (struct cfs_extent){offset, (uint32_t)bytes.size}), bytes);
    sh("cartfs check %s", sides_image("out"));
}

static void assert_only_assets_differ(const char *first, const char *second)
{
    const char *text = sh_fails(1, "%s 2>/dev/null", sides_diff("", first, second));
    ck_assert_msg(!strstr(text, "0x"), "%s and %s: %.900s", first, second, text);
}

/* Bytes that the game's scan knows nothing of. */
static uint32_t unknown_place(void)
{
    g_autoptr(cfs_project) base = sides_open("base");
    const cfs_snapshot *snapshot = cfs_project_snapshot(base);
    struct cfs_extent place = {0x3000, 0x100};
    while (cfs_extents_overlap(snapshot->catalog->claimed, place)) {
        place.offset += place.length;
    }
    return MIN(place.offset, (uint32_t)snapshot->image.parts[0].size);
}

/* Several saves, in which one grid grows and shrinks in turn and another is forced to move. */
static void edit_side(const char *side, size_t parity, const GPtrArray *grids, uint32_t seed)
{
    g_autoptr(cfs_project) project = sides_open(side);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const gint32 most[] = {8, 900, 60, 300};
    for (size_t i = 0; i < G_N_ELEMENTS(most); i++) {
        size_t count = (size_t)g_rand_int_range(random, most[i] / 2, most[i]);
        sides_shuffle(project, grids->pdata[0], g_rand_int(random), parity, count);
        if (i == seed % G_N_ELEMENTS(most)) {
            sides_move(project, grids->pdata[1 + parity], g_rand_int(random));
        }
    }
}

TEST_WITH(disjoint_edits_that_relocate_on_both_sides_all_arrive, .repeat = SEEDS * sample_count(),
          .one_in = 7)
{
    sides_create(sample_at(_i / SEEDS));
    g_autoptr(GPtrArray) grids = sides_grids();
    edit_side("ours", 0, grids, 2 * (uint32_t)_i);
    edit_side("theirs", 1, grids, 2 * (uint32_t)_i + 1);
    sh("rm -r */*.cartfs");

    sh("%s", sides_merge(""));

    sh("cartfs check %s", sides_image("out"));
    ck_assert_str_eq(sh("find . -name '*.cartfs'"), "");
    assert_merged_holds("ours", grids->pdata[1]);
    assert_merged_holds("theirs", grids->pdata[2]);
    const char *const names[] = {"ours", "theirs", "out"};
    struct cfs_grid grid[3];
    for (size_t i = 0; i < 3; i++) {
        g_autoptr(cfs_project) project = sides_open(names[i]);
        grid[i] = cfs_grid_of(fixture_asset(project, grids->pdata[0]),
                              fixture_content(project, grids->pdata[0]));
        grid[i].shape = (const struct cfs_grid_shape *)test_keep(
                            g_bytes_new(grid[i].shape, sizeof *grid[i].shape))
                            .data;
        assert_only_assets_differ("base", names[i]);
    }
    size_t wrong = 0;
    for (uint32_t y = 0; y < grid[0].height; y++) {
        for (uint32_t x = 0; x < grid[0].width; x++) {
            wrong += cfs_grid_cell(&grid[2], x, y) != cfs_grid_cell(&grid[x % 2], x, y);
        }
    }
    ck_assert_uint_eq(wrong, 0);
    assert_only_assets_differ("ours", "theirs");
}

static const char *const roms[] = {"fe", "profile", "smk", "som", "wily"};

TEST_WITH(their_code_does_not_stop_relocated_edits_from_merging, .repeat = G_N_ELEMENTS(roms),
          .one_in = 3)
{
    sides_create(sample_find(roms[_i]));
    g_autoptr(GPtrArray) grids = sides_grids();
    sides_poke("theirs", unknown_place(), CODE);
    edit_side("ours", 0, grids, 1);
    edit_side("theirs", 1, grids, 2);
    sh("%s", sides_merge(""));
    assert_merged_has_bytes(unknown_place(), CODE);
    assert_merged_holds("ours", grids->pdata[1]);
    assert_merged_holds("theirs", grids->pdata[2]);
}

TEST_WITH(differing_edits_of_one_cell_conflict_until_a_side_is_chosen, .repeat = sample_count(),
          .one_in = 7)
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    const char *path = grids->pdata[0];
    g_autoptr(cfs_project) base = sides_open("base");
    struct cfs_grid grid = cfs_grid_of(fixture_asset(base, path), fixture_content(base, path));
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    uint32_t cell = g_rand_int(random) % (grid.width * grid.height);
    sides_set_cell("ours", path, cell, 0);
    sides_set_cell("theirs", path, cell, 1);
    g_autofree char *conflict =
        g_strdup_printf("conflict: %s: cell %u,%u ", path, cell % grid.width, cell / grid.width);

    assert_contains(sh_fails(1, "%s", sides_merge("")), conflict);
    ck_assert_str_eq(sh("ls -A -I '*.profile' out"), "");
    sh("%s", sides_merge("--ours"));
    assert_merged_holds("ours", path);
    sh("%s", sides_merge("--theirs"));
    assert_merged_holds("theirs", path);
}

TEST_WITH(identical_edits_never_conflict, .repeat = sample_count(), .one_in = 7)
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    for (size_t i = 0; i < 2; i++) {
        const char *side = i ? "theirs" : "ours";
        sides_poke(side, unknown_place(), CODE);
        sides_set_cell(side, grids->pdata[0], 1, 0);
        sides_set_cell(side, grids->pdata[0], 2 + i, 0);
        g_autoptr(cfs_project) project = sides_open(side);
        sides_move(project, grids->pdata[1], 5);
    }
    sh("%s", sides_merge(""));
    assert_merged_holds("theirs", grids->pdata[1]);
    assert_merged_has_bytes(unknown_place(), CODE);
}

TEST_WITH(non_asset_changes_merge_where_disjoint_and_conflict_where_not, .repeat = sample_count(),
          .one_in = 7)
{
    sides_create(sample_at(_i));
    uint32_t place = unknown_place();
    sides_poke("ours", place, CODE);
    sides_poke("theirs", place, OTHER_CODE);
    assert_contains(sh_fails(1, "%s", sides_merge("")), "both sides changed these bytes");
    sh("%s", sides_merge("--theirs"));
    assert_merged_has_bytes(place, OTHER_CODE);

    sides_poke("theirs", place, CODE);
    sh("truncate -s '>%u' %s", place + 0x80, sides_image("theirs"));
    sides_poke("theirs", place + 0x80, OTHER_CODE);
    sh("%s", sides_merge(""));
    assert_merged_has_bytes(place, CODE);
    assert_merged_has_bytes(place + 0x80, OTHER_CODE);
}

/* One side moves a grid. The other has new code just where that went. */
TEST_WITH(non_asset_changes_survive_where_the_other_side_put_an_asset, .repeat = 2 * sample_count(),
          .one_in = 7)
{
    sides_create(sample_at(_i / 2));
    const char *mover = _i % 2 ? "ours" : "theirs";
    const char *coder = _i % 2 ? "theirs" : "ours";
    g_autoptr(GPtrArray) grids = sides_grids();
    g_autoptr(cfs_project) base = sides_open("base");
    g_autoptr(cfs_project) project = sides_open(mover);
    sides_move(project, grids->pdata[1], 7);
    uint32_t place = fixture_asset(project, grids->pdata[1])->stored.offset;
    if (cfs_extents_overlap(cfs_project_snapshot(base)->catalog->claimed,
                            (struct cfs_extent){place, (uint32_t)CODE.size})) {
        place = unknown_place(); /* a repack put it where the coder still has an asset */
    }
    sh("truncate -s '>%u' %s", place, sides_image(coder));
    sides_poke(coder, place, CODE);
    if (cfs_project_snapshot(project)->game->platform == CFS_PLATFORM_SNES) {
        sh("truncate -r %s %s", sides_image(mover), sides_image(coder));
    }

    sh("%s", sides_merge(""));
    assert_merged_has_bytes(place, CODE);
    assert_merged_holds(mover, grids->pdata[1]);
}

TEST_WITH(non_asset_changes_in_space_that_a_move_freed_are_never_dropped, .repeat = sample_count(),
          .one_in = 7)
{
    sides_create(sample_at(_i));
    g_autoptr(GPtrArray) grids = sides_grids();
    g_autoptr(cfs_project) project = sides_open("theirs");
    struct cfs_extent freed = fixture_asset(project, grids->pdata[1])->stored;
    sides_move(project, grids->pdata[1], 9);
    struct cfs_span code = cfs_span_slice(CODE, 0, freed.length);
    if (cfs_extents_overlap(cfs_project_snapshot(project)->catalog->claimed, freed)) {
        freed.offset = unknown_place(); /* a repack left nothing free there */
    }
    sides_poke("theirs", freed.offset, code);

    assert_contains(sh_fails(1, "cartfs diff %s", sides_image("theirs")), "outside any asset");
    if (!strstr(sh("%s; test $? -lt 2", sides_merge("")), "conflict: ")) {
        assert_merged_has_bytes(freed.offset, code);
        assert_merged_holds("theirs", grids->pdata[1]);
    }
}

TEST(a_resize_against_an_edit_is_settled_for_the_whole_map)
{
    sides_create(sample_find("ted5"));
    sh("echo 70x70 | cartfs put ours maps/00/size.txt");
    sides_set_cell("theirs", "maps/00/plane0.bin", 3, 0);
    assert_contains(sh_fails(1, "%s", sides_merge("")), "ours resized it and theirs changed it");

    sh("%s", sides_merge("--theirs"));
    sh("cartfs diff theirs out");
    sh("%s", sides_merge("--ours"));
    sh("cartfs diff ours out");
}

TEST(records_merge_field_by_field)
{
    sides_create(sample_find("fe"));
    const char *path = "chapters/01/entry.bin";
    g_autoptr(cfs_project) ours = sides_open("ours");
    g_autoptr(cfs_project) theirs = sides_open("theirs");
    struct cfs_span foggy = fixture_patched(fixture_content(ours, path), 0x0C, test_hex("07"));
    fixture_save(ours, path, foggy);
    fixture_save(theirs, path,
                 fixture_patched(fixture_content(theirs, path), 0x70, test_hex("5a")));
    sh("%s", sides_merge(""));
    g_autoptr(cfs_project) merged = sides_open("out");
    assert_same_bytes(fixture_content(merged, path), fixture_patched(foggy, 0x70, test_hex("5a")));

    fixture_save(theirs, path, fixture_patched(foggy, 0x0C, test_hex("09")));
    assert_contains(sh_fails(1, "%s", sides_merge("")), "record 0 fog");
}

TEST(new_graphics_that_decode_like_an_asset_are_carried_with_their_pointer)
{
    sides_create(sample_find("fe"));
    g_autoptr(GPtrArray) grids = sides_grids();
    g_autoptr(cfs_project) ours = sides_open("ours");
    const struct cfs_image *image = &cfs_project_snapshot(ours)->image;
    uint32_t end = (uint32_t)image->parts[0].size;
    struct cfs_span stream = test_keep(
        cfs_span_copy(cfs_image_slice(image, fixture_asset(ours, grids->pdata[0])->stored)));
    uint8_t pointer[4];
    cfs_put_int(pointer, 4, CFS_LITTLE_ENDIAN, 0x08000000 + end);
    sides_poke("theirs", end, stream);
    sides_poke("theirs", unknown_place(), CFS_SPAN(pointer));
    sides_move(ours, grids->pdata[1], 3);

    sh("%s", sides_merge(""));
    assert_merged_has_bytes(end, stream);
    assert_merged_holds("ours", grids->pdata[1]);
}

TEST(a_retargeted_pointer_to_unknown_data_is_an_edit)
{
    sides_create(sample_find("fe"));
    g_autofree char *name = g_strdup(sh("cartfs ls base/fe8.gba pointers/events | sed -n 1p"));
    g_autofree char *slot = g_path_get_basename(g_strchomp(name));
    g_autofree char *pointer = g_strconcat("pointers/events/", slot, NULL);
    sides_save("theirs", pointer, test_hex("00300008"));

    sh("%s", sides_merge(""));
    assert_merged_holds("theirs", pointer);
    assert_contains(sh_fails(1, "%s", sides_diff("", "out", "base")),
                    "4 bytes changed in pointers/events/");

    sides_save("ours", pointer, test_hex("04310008"));
    assert_contains(sh_fails(1, "%s", sides_merge("")), "both sides changed");
}

TEST_WITH(an_expansion_is_no_edit_and_is_carried_over, .repeat = 2, .soak = 2)
{
    sides_create(sample_find("som"));
    g_autoptr(GPtrArray) grids = sides_grids();
    edit_side("ours", 0, grids, 1);
    edit_side("theirs", 1, grids, 2);
    sh("cartfs expand %s", sides_image("theirs"));
    if (_i == 1) {
        sh("cartfs expand %s", sides_image("ours"));
    }
    assert_only_assets_differ("base", "theirs");
    assert_only_assets_differ("theirs", "base");

    sh("%s", sides_merge(""));
    sh("cartfs check %s", sides_image("out"));
    assert_contains(sh("cartfs info out/*.sfc"), "expanded");
    assert_merged_holds("ours", grids->pdata[1]);
    assert_merged_holds("theirs", grids->pdata[2]);
}

TEST(a_map_that_theirs_removed_or_added_is_so_in_the_result)
{
    sides_create(sample_find("ted5"));
    sides_set_cell("ours", "maps/00/plane0.bin", 3, 0);
    sides_save("theirs", "pointers/maps/01.bin", test_hex("00000000"));
    sides_save("theirs", "pointers/maps/40.bin", sides_content("base", "pointers/maps/02.bin"));

    sh("%s", sides_merge(""));
    assert_contains(sh_fails(1, "cartfs diff base out"), "maps/01/plane0: removed");
    assert_merged_holds("theirs", "maps/40/plane0.bin");
    assert_merged_holds("ours", "maps/00/plane0.bin");
}

TEST(merging_into_ours_keeps_its_copier_header)
{
    sides_create(sample_find("smk"));
    g_autoptr(GPtrArray) grids = sides_grids();
    sides_set_cell("theirs", grids->pdata[1], 1, 0);
    sh("head -c 512 /dev/zero | cat - base/kart.sfc > mine.sfc");

    sh("cartfs merge base/kart.sfc mine.sfc theirs/kart.sfc -o mine.sfc");

    sh("cartfs diff mine.sfc theirs/kart.sfc");
    ck_assert_uint_eq(test_read("mine.sfc").size % 1024, 512);
}

TEST(merging_into_ours_can_be_undone)
{
    sides_create(sample_find("smk"));
    g_autoptr(GPtrArray) grids = sides_grids();
    sides_set_cell("ours", grids->pdata[0], 1, 0);
    sides_set_cell("theirs", grids->pdata[1], 1, 0);
    struct cfs_span before = test_read("ours/kart.sfc");

    sh("cartfs merge {base,ours,theirs}/kart.sfc -o ours/kart.sfc");
    assert_same_bytes(sides_content("ours", grids->pdata[1]),
                      sides_content("theirs", grids->pdata[1]));

    sh("cartfs undo ours/kart.sfc");
    assert_same_bytes(test_read("ours/kart.sfc"), before);
}

TEST(different_games_and_a_newer_sidecar_are_trouble_and_write_nothing)
{
    sides_create(sample_find("smk"));
    const char *other = fixture_sample("som");
    assert_contains(sh_fails(2, "cartfs merge {base,ours}/kart.sfc %s -o out/kart.sfc", other),
                    "give versions of one game");
    g_autoptr(GPtrArray) grids = sides_grids();
    sides_set_cell("ours", grids->pdata[0], 1, 0);
    sides_set_cell("theirs", grids->pdata[1], 1, 0);
    struct cfs_span before = test_read("ours/kart.sfc");
    sh("sed -i 's/[0-9][0-9]*/999/' ours/kart.sfc.cartfs/format");
    sh_fails(2, "cartfs merge {base,ours,theirs}/kart.sfc -o ours/kart.sfc");
    sh_fails(2, "cartfs diff ours/kart.sfc");
    assert_same_bytes(test_read("ours/kart.sfc"), before);
    ck_assert_str_eq(sh("ls -A out"), "");
}
