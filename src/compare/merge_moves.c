/* Following the levels that either side moved. The moves are made as real saves, so that whatever
 * names a level follows it in every version. */
#include "cartfs/compare/conflict.h"
#include "cartfs/compare/merge_plan.h"
#include "cartfs/compare/moves.h"
#include "cartfs/compare/versions.h"
#include "cartfs/project/transaction.h"

static bool has_move(const cfs_changes *moves, const struct cfs_change *move)
{
    for (guint i = 0; i < moves->len; i++) {
        const struct cfs_change *other = cfs_changes_at(moves, i);
        if (g_str_equal(other->path, move->path) && g_str_equal(other->from, move->from)) {
            return true;
        }
    }
    return false;
}

/* Whether `side` has put the slot to a use of its own, by a move or by adding a level there. */
static bool uses_slot(const cfs_merge *merge, enum cfs_version side, const cfs_changes *moves,
                      const char *slot)
{
    g_autofree char *later = cfs_moves_follow(moves, slot);
    return !g_str_equal(later, slot) ||
           (cfs_catalog_has_level(merge->versions[side]->catalog, slot) &&
            !cfs_catalog_has_level(merge->versions[CFS_BASE]->catalog, slot));
}

/* Reports the first move of `side` that the other side's use of a slot stands in the way of. */
static bool report_clash(cfs_merge *merge, cfs_changes *const moves[CFS_VERSION_COUNT],
                         enum cfs_version side, enum cfs_version other)
{
    for (guint i = 0; i < moves[side]->len; i++) {
        const struct cfs_change *move = cfs_changes_at(moves[side], i);
        if (!has_move(moves[other], move) && (uses_slot(merge, other, moves[other], move->path) ||
                                              uses_slot(merge, other, moves[other], move->from))) {
            cfs_conflict_add(merge, CFS_SETTLED_BY_EITHER,
                             "%s: %s moved %s there, and %s has another use for one of those "
                             "slots; the order of levels only merges whole",
                             move->path, side == CFS_OURS ? "ours" : "theirs", move->from,
                             side == CFS_OURS ? "theirs" : "ours");
            return true;
        }
    }
    return false;
}

/* Replaces `*version` with the result. False if the game refuses. */
static bool exchange(cfs_snapshot **version, const struct cfs_change *move)
{
    bool has_from = cfs_catalog_has_level((*version)->catalog, move->from);
    if (!has_from && !cfs_catalog_has_level((*version)->catalog, move->path)) {
        return true;
    }
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_changes_add_level(changes, CFS_CHANGE_MOVE, has_from ? move->path : move->from,
                          has_from ? move->from : move->path);
    g_autoptr(cfs_result) result =
        cfs_transaction_run(*version, &(struct cfs_plan){.changes = changes}, outcome, NULL);
    if (result) {
        cfs_snapshot_unref(*version);
        *version = cfs_snapshot_ref(result->snapshot);
    }
    return result != NULL;
}

/* Takes back those of the version's `own` moves that are not `wanted`, and makes the rest. */
static bool arrange(cfs_snapshot **version, const cfs_changes *own, const cfs_changes *wanted)
{
    bool is_done = true;
    for (guint i = own->len; is_done && i-- > 0;) {
        is_done =
            has_move(wanted, cfs_changes_at(own, i)) || exchange(version, cfs_changes_at(own, i));
    }
    for (guint i = 0; is_done && i < wanted->len; i++) {
        is_done = has_move(own, cfs_changes_at(wanted, i)) ||
                  exchange(version, cfs_changes_at(wanted, i));
    }
    return is_done;
}

static bool has_edited(const cfs_merge *merge, enum cfs_version side, const char *level)
{
    const cfs_catalog *catalog = merge->versions[side]->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (cfs_level_holds(level, asset->path) &&
            !cfs_versions_agree(
                asset, cfs_catalog_find(merge->versions[CFS_BASE]->catalog, asset->path))) {
            return true;
        }
    }
    return false;
}

/* A level that was copied, and then redrawn where it was, looks the same as one that was moved. So
 * the user is told where the edits of `other` went. The versions have been arranged. */
static void warn_of_followed(cfs_merge *merge, const cfs_changes *moves, enum cfs_version other)
{
    for (guint i = 0; i < moves->len; i++) {
        const char *level = cfs_changes_at(moves, i)->path;
        g_autofree char *old = cfs_moves_trace(moves, level);
        if (has_edited(merge, other, level)) {
            cfs_notes_add(merge->warnings, level,
                          "%s moved %s here, so the edits that %s made to it went along",
                          other == CFS_OURS ? "theirs" : "ours", old,
                          other == CFS_OURS ? "ours" : "theirs");
        }
    }
}

void cfs_merge_moves(cfs_merge *merge)
{
    const cfs_snapshot *base = merge->versions[CFS_BASE];
    g_autoptr(cfs_changes) none = cfs_changes_new();
    g_autoptr(cfs_changes) ours = cfs_moves_find(base, merge->versions[CFS_OURS]);
    g_autoptr(cfs_changes) theirs = cfs_moves_find(base, merge->versions[CFS_THEIRS]);
    cfs_changes *const moves[CFS_VERSION_COUNT] = {none, ours, theirs};
    bool clash = report_clash(merge, moves, CFS_THEIRS, CFS_OURS) ||
                 report_clash(merge, moves, CFS_OURS, CFS_THEIRS);
    enum cfs_version winner = merge->preferred == CFS_THEIRS ? CFS_THEIRS : CFS_OURS;
    const cfs_changes *loser = winner == CFS_OURS ? theirs : ours;
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_extend(wanted, moves[winner], NULL, NULL);
    for (guint i = 0; !clash && i < loser->len; i++) {
        if (!has_move(moves[winner], cfs_changes_at(loser, i))) {
            g_ptr_array_add(wanted, loser->pdata[i]);
        }
    }
    cfs_snapshot *arranged[CFS_VERSION_COUNT];
    bool is_done = true;
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        arranged[i] = cfs_snapshot_ref(merge->versions[i]);
        is_done = is_done && arrange(&arranged[i], moves[i], wanted);
    }
    /* If the game refuses a move, the levels are merged slot by slot, as changed content. */
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        cfs_snapshot_unref(is_done ? merge->versions[i] : arranged[i]);
        merge->versions[i] = is_done ? arranged[i] : merge->versions[i];
    }
    if (is_done && !clash) {
        warn_of_followed(merge, theirs, CFS_OURS);
        warn_of_followed(merge, ours, CFS_THEIRS);
    }
}
