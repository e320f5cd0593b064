/* The copy of the image that the first save keeps. */
#include "cartfs/project/original.h"

#include "support/fixture.h"

static const char *save_a_map(cfs_project *project)
{
    g_auto(GStrv) grids = fixture_grids(project, sample_find("smk"));
    fixture_save(project, grids[0], fixture_shuffled(project, grids[0], 1, 60));
    return g_intern_string(grids[0]);
}

TEST(an_original_that_equals_the_image_is_not_held_twice)
{
    const char *image = fixture_sample("smk");
    g_autoptr(cfs_project) project = fixture_open(image);
    g_autoptr(cfs_snapshot) untouched = cfs_snapshot_ref(cfs_project_snapshot(project));
    const char *map = save_a_map(project);
    GBytes *first = cfs_catalog_find(untouched->catalog, map)->content;

    g_autoptr(cfs_snapshot) after_save = cfs_original_open(project, NULL);
    ck_assert(cfs_asset_holds(cfs_catalog_find(after_save->catalog, map), first));
    ck_assert(!cfs_asset_holds(fixture_asset(project, map), first));

    sh("cartfs undo %s", image);
    fixture_reopen(&project);
    g_autoptr(cfs_snapshot) after_undo = cfs_original_open(project, NULL);
    ck_assert_ptr_eq(after_undo, cfs_project_snapshot(project));
}

TEST(an_original_that_never_ends_is_refused)
{
    const char *image = fixture_sample("smk");
    g_autoptr(cfs_project) project = fixture_open(image);
    save_a_map(project);
    sh("ln -sf /dev/zero %s/original/*", cfs_project_sidecar(project));
    assert_contains(sh_fails(2, "timeout 10 cartfs diff %s", image), "not a regular file");
}
