#include "cartfs/project/history.h"
#include "cartfs/project/save.h"
#include "cartfs/project/state.h"

#include "support/fixture.h"

#define NAME "maps/00/name.txt"
#define SIDECAR "ted5/GAMEMAPS.WL6.cartfs"

static void rename_map(const char *name)
{
    sh("echo %s | cartfs put ted5 " NAME, name);
}

static const char *map_name(void)
{
    return sh("cartfs cat ted5 " NAME);
}

static void save_in_step(cfs_project *project, const char *name, uint64_t step)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) content = g_bytes_new(name, strlen(name));
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_changes_set(changes, NAME, content);
    ck_assert(
        cfs_project_save(project, changes, (struct cfs_save_options){.step = step}, outcome, NULL));
}

TEST_WITH(as_many_undos_as_saves_restore_the_first_image_and_redos_the_last,
          .repeat = sample_count(), .timeout = 90, .one_in = 7)
{
    const struct sample *sample = sample_at(_i);
    const char *image = fixture_sample(sample->name);
    sh("cp -r %s first", sample->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample);
    for (uint32_t save = 0; save < 8; save++) {
        const char *path = grids[save % MIN(3, g_strv_length(grids))];
        fixture_save(project, path, fixture_shuffled(project, path, save, 40));
    }
    sh("cp -r %s last", sample->name);
    sh("cartfs undo %s 5", image);
    for (int step = 0; step < 3; step++) {
        sh("cartfs undo %s", image);
    }
    sh("diff -r -x '*.cartfs' first %s", sample->name);
    assert_contains(sh_fails(1, "cartfs undo %s", image), "nothing to undo");
    sh("cartfs redo %s 8 && diff -r -x '*.cartfs' last %s", image, sample->name);
}

/* The shuffle leaves doors without floor, and floor on the edge. */
TEST(the_log_gives_time_files_sizes_moves_and_warnings)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    ck_assert_str_eq(sh("cartfs log ted5; ls ted5"),
                     "GAMEMAPS.WL6\nMAPHEAD.WL6\nVSWAP.WL6\nWOLF3D.EXE\n");
    const char *plane = "maps/00/plane0.bin";
    uint32_t was = fixture_asset(project, plane)->stored.length;
    fixture_save(project, plane, fixture_shuffled(project, plane, 1, 500));
    g_autofree char *pattern =
        g_strdup_printf("^   1  \\d{4}-\\d\\d-\\d\\d [\\d:]{8}  save\n +%s: 8192 bytes, stored in "
                        "%u \\(was %u\\), moved\n( +warning: %s: has .*\n){2}$",
                        plane, fixture_asset(project, plane)->stored.length, was, plane);
    ck_assert(g_regex_match_simple(pattern, sh("cartfs log ted5"), 0, 0));
    sh("cartfs undo ted5");
    const char *json = sh("cartfs log --json ted5 | python3 -m json.tool --compact");
    assert_contains(json, "\"undone\":true");
    assert_contains(json, "\"moved\":true");
}

TEST(a_warning_stays_with_its_step)
{
    fixture_sample("ted5");
    assert_contains(sh("echo 32x32 | cartfs put ted5 maps/00/size.txt"), "cropping lost");
    rename_map("A");

    assert_contains(sh("cartfs log ted5 | tail -n +3"), "warning: maps/00/size.txt: cropping lost");
    const char *json = sh("cartfs log --json ted5 | python3 -m json.tool --compact");
    assert_contains(json, "\"warnings\":[]},{\"step\":1");
    assert_contains(json, "\"warnings\":[\"maps/00/size.txt: ");
}

TEST_WITH(one_file_can_be_taken_back_from_the_original, .repeat = sample_count(), .one_in = 3)
{
    const struct sample *sample = sample_at(_i);
    const char *image = fixture_sample(sample->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample);
    test_write("first", fixture_content(project, grids[0]));
    fixture_save(project, grids[0], fixture_shuffled(project, grids[0], 1, 40));

    sh("cartfs cat %s.cartfs/original/%s %s > old && cartfs put %s %s old", image, sample->image,
       grids[0], image, grids[0]);

    sh("cartfs cat %s %s | cmp - first", image, grids[0]);
}

TEST(commits_of_one_open_are_one_step_unless_another_comes_between)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    save_in_step(project, "A", 7);
    rename_map("B");
    save_in_step(project, "C", 7);
    save_in_step(project, "D", 7);
    ck_assert_str_eq(sh("cartfs log ted5 | grep -c save"), "3\n");
    sh("cartfs undo ted5");
    ck_assert_str_eq(map_name(), "B\n");
    sh("cartfs redo ted5");
    ck_assert_str_eq(map_name(), "D\n");
}

TEST(a_new_save_drops_redo_and_its_records)
{
    fixture_sample("ted5");
    rename_map("A");
    rename_map("B");
    sh("cartfs undo ted5");
    rename_map("C");
    assert_contains(sh_fails(1, "cartfs redo ted5"), "nothing to redo");
    ck_assert_str_eq(sh("ls " SIDECAR "/history"), "00000001\n00000003\nstate\n");
    assert_contains(sh_fails(1, "cartfs undo ted5 3"), "only 2 to undo");
    ck_assert_str_eq(map_name(), "C\n");
}

TEST(undo_does_not_cross_another_programs_change)
{
    fixture_sample("ted5");
    rename_map("A");
    sh("printf X | dd of=ted5/GAMEMAPS.WL6 conv=notrunc status=none");
    assert_contains(sh_fails(1, "cartfs undo ted5"), "a program other than cartfs");
    rename_map("B");
    assert_contains(sh_fails(1, "cartfs undo ted5 2"), "1 of the 2 steps");
    ck_assert_str_eq(map_name(), "B\n");
    assert_contains(sh("cartfs log ted5 | sed -n 3p"), "another program changed the image");
    sh("cartfs undo ted5");
    ck_assert_str_eq(sh("cartfs cat ted5 " NAME "; head -c1 ted5/GAMEMAPS.WL6"), "A\nX");
}

TEST(undo_shows_at_once_in_a_mount)
{
    fixture_sample("ted5");
    sh("mkdir m && cartfs mount ted5 m");
    ck_assert_str_eq(sh("echo A > m/" NAME " && cat m/" NAME), "A\n");

    /* One command line, so that the mount gets no time to catch up before the read. */
    ck_assert_str_eq(sh("cartfs undo ted5 > /dev/null && cat m/" NAME), "Cellar\n");
    sh("cartfs unmount m");
}

TEST(undo_restores_the_alloc_map_so_that_the_same_saves_give_the_same_bytes)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    const char *first = "maps/00/plane0.bin";
    const char *second = "maps/01/plane1.bin";
    fixture_save(project, first, fixture_shuffled(project, first, 1, 500));
    struct cfs_span cells = fixture_shuffled(project, second, 1, 300);
    fixture_save(project, second, cells);
    struct cfs_span once = test_read("ted5/GAMEMAPS.WL6");
    sh("cartfs undo ted5");
    fixture_save(project, second, cells);
    assert_same_bytes(test_read("ted5/GAMEMAPS.WL6"), once);
}

TEST_WITH(the_history_is_bounded_and_the_original_stays, .soak = 1, .timeout = 120)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    struct cfs_span original = test_read("ted5/GAMEMAPS.WL6");
    for (uint32_t i = 0; i < CFS_HISTORY_COMMITS + 4; i++) {
        save_in_step(project, i % 2 ? "A" : "B", 1 + i / 3);
    }
    /* Whole steps of three commits go, two of them so far. */
    ck_assert_str_eq(sh("ls " SIDECAR "/history | grep -c '^0'"), "998\n");
    assert_same_bytes(test_read(SIDECAR "/original/GAMEMAPS.WL6"), original);
}

TEST(large_commits_are_bounded_by_their_bytes)
{
    g_autoptr(cfs_state) state = cfs_state_new();
    for (int i = 0; i < 9; i++) {
        cfs_state_append(state, 0, CFS_HISTORY_BYTES / 4);
    }
    ck_assert_uint_eq(state->commits->len, 4);
    cfs_state_append(state, 0, (size_t)2 * CFS_HISTORY_BYTES);
    ck_assert_uint_eq(state->commits->len, 1);
}

TEST(a_slot_that_moves_to_and_fro_does_not_grow_the_state)
{
    g_autoptr(cfs_state) state = cfs_state_new();
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(keys, (const uint64_t[]){7, 8, 7}, 3);
    cfs_state_add_left_pointers(state, keys);
    cfs_state_add_left_pointers(state, keys);
    ck_assert_uint_eq(state->left_pointers->len, 2);
}

static const struct {
    const char *spoil, *message;
    bool blocks_saves;
} bad_sidecars[] = {
    {"echo 'cartfs sidecar 99' > format", "newer cartfs", true},
    {"echo junk > format", "format: damaged", true},
    {"truncate -s -1 history/state", "state: damaged", true},
    {"cp history/state history/pending && echo junk > history/state", "state: damaged", true},
    {"rm history/state", "state: damaged", true},
    {"echo >> history/00000002", "00000002: damaged", false},
    {"rm history/00000002", "00000002: damaged", false},
};

TEST_WITH(a_damaged_or_newer_sidecar_is_refused_and_left_alone,
          .repeat = G_N_ELEMENTS(bad_sidecars), .one_in = 3)
{
    fixture_sample("ted5");
    rename_map("A");
    rename_map("B");
    sh("(cd " SIDECAR " && %s) && cp -r ted5 before", bad_sidecars[_i].spoil);
    assert_contains(sh_fails(1, "cartfs undo ted5"), bad_sidecars[_i].message);
    assert_contains(sh_fails(1, "cartfs log ted5"), bad_sidecars[_i].message);
    assert_contains(sh_fails(1, "cartfs check ted5"), bad_sidecars[_i].message);
    if (bad_sidecars[_i].blocks_saves) {
        const char *refusal = sh_fails(1, "echo C | cartfs put ted5 " NAME);
        assert_contains(refusal, bad_sidecars[_i].message);
        assert_contains(refusal, "kept as");
    }
    ck_assert_str_eq(map_name(), "B\n");
    sh("diff -r -x refused before ted5");
}
