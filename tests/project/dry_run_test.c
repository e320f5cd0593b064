#include "cartfs/project/save.h"

#include "support/fixture.h"

#define PLANE "maps/00/plane0.bin"

static void dry_run(cfs_project *project, const char *path, struct cfs_span content)
{
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GBytes) bytes = cfs_span_copy(content);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_changes_set(changes, path, bytes);
    ck_assert(cfs_project_save(project, changes, (struct cfs_save_options){.dry_run = true},
                               outcome, NULL));
}

TEST(a_save_after_a_dry_run_has_its_warnings_and_its_log_entry)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    dry_run(project, "maps/00/size.txt", CFS_SPAN_TEXT("8x8"));
    ck_assert_str_eq(sh("ls ted5"), "GAMEMAPS.WL6\nMAPHEAD.WL6\nVSWAP.WL6\nWOLF3D.EXE\n");
    assert_contains(fixture_save(project, "maps/00/size.txt", CFS_SPAN_TEXT("8x8")),
                    "cropping lost");
    assert_contains(sh("cartfs log ted5"), "maps/00/size.txt");
}

TEST(a_dry_run_counts_for_nothing_once_the_content_or_the_image_differs)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    struct cfs_span first = fixture_shuffled(project, PLANE, 1, 50);
    struct cfs_span second = fixture_shuffled(project, PLANE, 2, 50);
    dry_run(project, PLANE, first);
    fixture_save(project, PLANE, second);
    assert_same_bytes(fixture_content(project, PLANE), second);

    dry_run(project, PLANE, first);
    sh("echo Theirs | cartfs put ted5 maps/01/name.txt");
    fixture_save(project, PLANE, first);
    ck_assert_str_eq(sh("cartfs cat ted5 maps/01/name.txt"), "Theirs\n");
}
