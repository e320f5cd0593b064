#include "cartfs/project/append.h"
#include "cartfs/project/history.h"

#include "support/fixture.h"

TEST(a_record_keeps_the_type_of_each_change_and_where_a_move_came_from)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5"));
    g_autoptr(cfs_snapshot) first = cfs_snapshot_ref(cfs_project_snapshot(project));
    fixture_save(project, "maps/00/name.txt", CFS_SPAN_TEXT("Attic"));
    const struct cfs_saved files[] = {
        {.path = g_strdup("maps/10"), .type = CFS_CHANGE_ADD},
        {.path = g_strdup("maps/01"), .type = CFS_CHANGE_REMOVE},
        {.path = g_strdup("maps/12"), .type = CFS_CHANGE_MOVE, .from = "maps/03"},
    };
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_array_append_vals(outcome->saved, files, G_N_ELEMENTS(files));
    ck_assert(cfs_project_lock(project, NULL));
    ck_assert(cfs_project_adopt(project, first, "merge", outcome, NULL));
    cfs_project_unlock(project);

    ck_assert_str_eq(sh("cartfs undo ted5"),
                     "undid merge\n  maps/10: added\n  maps/01: removed\n  maps/12: was maps/03\n");
    assert_contains(sh("cartfs log --json ted5 | python3 -m json.tool --compact"),
                    "\"type\":\"move\",\"from\":\"maps/03\"");
}
