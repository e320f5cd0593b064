#include "cartfs/cli/output.h"
#include "cartfs/project/save.h"

/* Only in the first file of a set, since that is the one whose size is reported. */
static size_t bytes_in_use(const cfs_snapshot *snapshot)
{
    struct cfs_extent file = {0, (uint32_t)snapshot->image.parts[0].size};
    g_autoptr(cfs_extents) used = cfs_extents_within(snapshot->catalog->claimed, file);
    return cfs_extents_total(used);
}

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(cfs_project_snapshot(project));
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    if (cfs_project_compact(project, outcome, &error)) {
        const cfs_snapshot *after = cfs_project_snapshot(project);
        cfs_print_line("%s: %s; %zu bytes in known use (was %zu), and %zu in all (was %zu)",
                       call->request.image, after == before ? "already compact" : "compacted",
                       bytes_in_use(after), bytes_in_use(before), after->image.parts[0].size,
                       before->image.parts[0].size);
    }
    return cfs_say_outcome(outcome, error);
}

const struct cfs_command cfs_command_compact = {
    .name = "compact",
    .usage = "IMAGE",
    .summary = "Pack every movable asset tightly, and drop unused bytes",
    .details = "No file's content changes. A TED5 set gets shorter, and a ROM keeps its size.",
    .examples = "  cartfs compact GAMEMAPS.WL6",
    .required_arguments = 1,
    .run_on = run,
};
