/* `patch apply` and `merge` over an image that is already there. */
#include "support/sides.h"

static const char *mine, *yours;

/* Theirs moves the grid `yours`. */
static void start(const struct sample *sample)
{
    sides_create(sample);
    g_autoptr(GPtrArray) grids = sides_grids();
    mine = grids->pdata[0];
    yours = grids->pdata[1];
    g_autoptr(cfs_project) theirs = sides_open("theirs");
    sides_move(theirs, yours, 1);
}

static void start_with_patch(void)
{
    start(sample_find("smk"));
    sh("cartfs patch create theirs/kart.sfc hack.ips");
}

static void assert_same_files(const char *side, const char *other)
{
    sh("diff -r -x '*.cartfs' " WITHOUT_ART " %s %s", side, other);
}

static const char *out_of(const struct sample *sample, const char *side)
{
    return g_str_equal(sample->game, "ted5") ? side : sides_image(side);
}

TEST_WITH(a_merge_onto_any_of_its_inputs_is_a_step, .repeat = 3 * 2, .one_in = 3)
{
    const struct sample *sample = sample_find(_i % 2 ? "smk" : "ted5");
    const char *side = (const char *const[]){"base", "ours", "theirs"}[_i / 2];
    start(sample);
    sides_set_cell("ours", mine, 0, 0);
    sh("%s && rm -r */*.cartfs && cp -r %s before", sides_merge(""), side);

    sh("cartfs merge %s %s %s -o %s", sides_image("base"), sides_image("ours"),
       sides_image("theirs"), out_of(sample, side));

    assert_same_files(side, "out");
    sh("diff -r " WITHOUT_ART " before %s/*.cartfs/original", side);
    assert_contains(sh("cartfs undo %s", sides_image(side)), "undid merge");
    assert_same_files(side, "before");
}

TEST(a_merge_with_a_conflict_makes_no_sidecar)
{
    start(sample_find("smk"));
    sides_set_cell("ours", mine, 0, 0);
    sides_set_cell("theirs", mine, 0, 1);
    sh("rm -r ours/*.cartfs");
    sh_fails(1, "cartfs merge base/kart.sfc ours/kart.sfc theirs/kart.sfc -o ours/kart.sfc");
    ck_assert_str_eq(sh("ls ours"), "kart.sfc\n");
}

TEST_WITH(a_patch_onto_an_image_is_a_step_that_names_the_assets, .repeat = 2)
{
    start_with_patch();
    sh("cartfs patch apply hack.ips %s/kart.sfc ours/kart.sfc", _i ? "ours" : "base");
    assert_same_files("ours", "theirs");
    sh("diff -r base ours/*.cartfs/original");

    assert_contains(sh("cartfs undo ours/kart.sfc"), yours);
    assert_same_files("ours", "base");
    assert_contains(sh("cartfs redo ours/kart.sfc"), "redid patch");
    assert_same_files("ours", "theirs");
}

TEST(a_patch_onto_a_zip_with_a_copier_header_is_a_step)
{
    start_with_patch();
    sh("head -c 512 /dev/zero | cat - base/kart.sfc > kart.smc && python3 -m zipfile -c k.zip "
       "kart.smc");
    sh("cartfs patch apply hack.ips k.zip k.zip && cartfs diff k.zip theirs/kart.sfc");
    sh("cartfs undo k.zip && python3 -m zipfile -e k.zip out && cmp kart.smc out/kart.smc");
}

TEST_WITH(the_patches_of_a_set_are_a_step_each, .repeat = 3)
{
    start(sample_find((const char *const[]){"ted5", "ted5-maptemp", "ted5-dreams"}[_i]));
    sh("cartfs patch create theirs out");
    char **files = test_matches(sh("ls out"), "(.+)\\.bps$");
    for (char **file = files; *file; file++) {
        sh("cartfs patch apply out/%s.bps ours/%s ours/%s", *file, *file, *file);
    }
    assert_same_files("ours", "theirs");
    sh("cartfs undo ours $(ls out | wc -l)");
    assert_same_files("ours", "base");
}

TEST(a_new_file_an_unknown_file_and_an_unchanged_image_get_no_sidecar)
{
    start_with_patch();
    sh("echo text > out/notes && cartfs patch apply hack.ips out/notes out/notes");
    sh("cartfs patch apply hack.ips base/kart.sfc out/new.sfc");
    /* The second time, the output is there and already holds the result. */
    sh("cartfs patch apply hack.ips base/kart.sfc out/new.sfc");
    ck_assert_str_eq(sh("ls out"), "new.sfc\nnotes\n");
}

TEST_WITH(an_image_that_is_named_as_another_kind_of_output_is_kept_as_a_copy, .repeat = 2)
{
    static const char *const commands[] = {"patch create --format bps theirs/kart.sfc",
                                           "codec encode lz5 hack.ips"};
    start_with_patch();

    assert_contains(sh("cartfs %s ours/kart.sfc", commands[_i]), "to do so, copy");
    sh("cmp base/kart.sfc ours/*.cartfs/replaced/*kart.sfc");
}

TEST_WITH(what_no_step_can_hold_is_kept_as_a_copy, .repeat = 3)
{
    static const char *const inputs[] = {
        "head -c 512 /dev/zero | cat - base/kart.sfc > in",
        "head -c 524288 /dev/zero > in",
        "cp base/kart.sfc in && echo '[broken' > theirs/kart.sfc.profile",
    };
    start_with_patch();
    sides_set_cell("theirs", mine, 0, 0);
    sh("cp theirs/kart.sfc before && %s && cartfs patch apply hack.ips in wanted", inputs[_i]);

    const char *said = sh("cartfs patch apply hack.ips in theirs/kart.sfc");

    assert_contains(said, "cannot take this patch back");
    sh("cmp theirs/kart.sfc wanted && cmp before theirs/*.cartfs/replaced/*kart.sfc");
}

/* An IPS patch that inverts the byte at `offset` of our image. */
static void write_patch_for(uint32_t offset)
{
    g_autoptr(GByteArray) patch = g_byte_array_new();
    cfs_append(patch, CFS_SPAN_TEXT("PATCH"));
    cfs_append_int(patch, 3, CFS_BIG_ENDIAN, offset);
    cfs_append_int(patch, 2, CFS_BIG_ENDIAN, 1);
    cfs_append_fill(patch, test_read("ours/kart.sfc").data[offset] ^ 0xFF, 1);
    cfs_append(patch, CFS_SPAN_TEXT("EOF"));
    test_write("hack.ips", cfs_span_of_array(patch));
}

TEST_WITH(a_patch_names_the_moved_asset_that_it_harms, .repeat = 3, .one_in = 3)
{
    start(sample_find("smk"));
    g_autoptr(cfs_project) ours = sides_open("ours");
    uint32_t old_place = fixture_asset(ours, mine)->stored.offset;
    sides_move(ours, mine, 1);
    const struct cfs_asset *moved = fixture_asset(ours, mine);
    const struct {
        uint32_t offset;
        const char *harm;
    } cases[] = {
        {moved->stored.offset + 5, "overwrites it there"},
        {moved->locations[0].offset, "overwrites its pointer"},
        {old_place + 5, "writes to its old place"},
    };
    write_patch_for(cases[_i].offset);

    assert_contains(sh("cartfs patch apply hack.ips ours/kart.sfc new.sfc"), mine);
    assert_contains(sh("cartfs patch apply hack.ips ours/kart.sfc ours/kart.sfc"), cases[_i].harm);
    assert_contains(sh("cartfs log ours/kart.sfc"), cases[_i].harm);
}

TEST(a_patch_to_an_asset_that_never_moved_says_nothing)
{
    start(sample_find("smk"));
    g_autoptr(cfs_project) ours = sides_open("ours");
    sides_move(ours, mine, 1);
    write_patch_for(fixture_asset(ours, yours)->stored.offset + 5);
    ck_assert_str_eq(sh("cartfs patch apply hack.ips ours/kart.sfc ours/kart.sfc"), "");
}
