/* A mod's tile attributes are the file that its script loads at their address. */
#include "games/ted5/cells.h"
#include "games/ted5/sets.h"
#include "samples/ted5_art.h"

#define LOADS_TILES "%patchfile $249C2 DATA\\TILES.ANY\r\n"

static void write_script(const char *name, const char *commands)
{
    g_autofree char *text = g_strconcat("%ext ck4\r\n", commands, "%end\r\n", NULL);
    test_write(name, (struct cfs_span){(const uint8_t *)text, strlen(text)});
}

/* Returns the attributes. */
static struct cfs_span write_mod(const char *commands)
{
    write_set((struct ted5_sample){CFS_TED5_CARMACK, .side_on = true}, "GAMEMAPS.CK4",
              "MAPHEAD.CK4");
    struct cfs_span tables = test_keep(ted5_sample_keen_tileinfo());
    sh("mkdir data");
    test_write("data/tiles.any", tables);
    write_script("MOD.PAT", commands);
    return tables;
}

TEST(the_file_is_served_saved_and_undone_with_the_set)
{
    struct cfs_span tables = write_mod(LOADS_TILES);
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_same_bytes(fixture_content(project, "tileinfo.bin"), tables);
    ck_assert_str_eq(sh("cartfs check ."), "0 errors, 0 warnings\n");

    struct cfs_span edited = fixture_patched(tables, 100, CFS_SPAN_TEXT("new"));
    fixture_save(project, "tileinfo.bin", edited);
    assert_same_bytes(test_read("data/tiles.any"), edited);
    assert_contains(sh_fails(1, "cartfs diff ."), "tileinfo");

    sh("cartfs undo .");
    assert_same_bytes(test_read("data/tiles.any"), tables);
}

TEST(the_checks_go_by_the_mods_attributes)
{
    write_mod(LOADS_TILES);
    g_autoptr(cfs_project) project = fixture_open(".");
    assert_contains(put_cell(project, 1, 1, 4, 4, TED5_SAMPLE_GEM_HOLDER), "a gem holder");
}

TEST(history_from_before_the_script_is_still_undone)
{
    write_mod("");
    struct cfs_span first = test_read("GAMEMAPS.CK4");
    sh("echo Other | cartfs put . maps/00/name.txt");
    write_script("MOD.PAT", LOADS_TILES);
    sh("cartfs cat . tileinfo.bin | tr '\\0' '\\1' | cartfs put . tileinfo.bin && cartfs undo . 2");
    assert_same_bytes(test_read("GAMEMAPS.CK4"), first);
}

TEST(scripts_that_disagree_are_named_and_naming_one_settles_it)
{
    struct cfs_span tables = write_mod(LOADS_TILES);
    write_script("PLAIN.PAT", "");
    assert_contains(sh("cartfs check ."),
                    "MOD.PAT and PLAIN.PAT disagree about the mod's TILEINFO");
    sh_fails(1, "cartfs cat . tileinfo.bin");

    g_autoptr(cfs_project) project = fixture_open("MOD.PAT");
    assert_same_bytes(fixture_content(project, "tileinfo.bin"), tables);
    ck_assert_str_eq(sh("cartfs check MOD.PAT"), "0 errors, 0 warnings\n");
}

static const char *const oddities[][2] = {
    {"%tileinfo GONE.TLI\r\n", "MOD.PAT: line 2: GONE.TLI is missing"},
    {"%patchfile $249C2 DATA\\TILES.ANY 16\r\n", "line 2 loads them from byte 16 of tiles.any"},
    {LOADS_TILES "%patch $249C3 1 2 3\r\n", "MOD.PAT overrides 3 of their bytes"},
};

TEST_WITH(what_is_not_served_is_warned_of, .repeat = G_N_ELEMENTS(oddities))
{
    write_mod(oddities[_i][0]);
    assert_contains(sh("cartfs check ."), oddities[_i][1]);
}
