#include "cartfs/project/lineage.h"

#include "cartfs/project/original.h"

enum {
    /* An editor may easily overwrite an edit that has fewer witnesses than this. */
    TELLING_WITNESSES = 8
};

/* What became of the history's edits in the image as it is now. */
struct evidence {
    const cfs_snapshot *now;
    const cfs_snapshot *original; /* NULL if it does not open as this game */
    GHashTable *judged;           /* the paths whose latest edit has been counted */
    bool survives;                /* some edit is still there */
    bool is_lost;                 /* the latest edit of some asset is gone */
    bool is_unknown;              /* the latest edit of some asset cannot be judged */
};

struct tally {
    size_t total, matching;
};

/* A value that the original has too says nothing, since a clean ROM would also have it. */
static struct tally count(const cfs_witnesses *witnesses, struct cfs_span now,
                          struct cfs_span original)
{
    struct tally tally = {0};
    for (size_t i = 0; i < witnesses->count; i++) {
        if (!cfs_witness_matches(witnesses->kept[i], original)) {
            tally.total++;
            tally.matching += cfs_witness_matches(witnesses->kept[i], now);
        }
    }
    return tally;
}

static bool mostly_matches(struct tally tally)
{
    return 2 * tally.matching > tally.total;
}

/* Empty if there is no such snapshot or asset. */
static struct cfs_span content_of(const cfs_snapshot *snapshot, const char *path)
{
    return cfs_asset_content(snapshot ? cfs_catalog_find(snapshot->catalog, path) : NULL);
}

/* Most programs change a few bytes, and leave the rest of what cartfs wrote where it is. */
static void weigh_bytes(struct evidence *evidence, GVariant *record)
{
    cfs_witnesses witnesses = cfs_record_image_witnesses(record);
    struct cfs_span original =
        evidence->original ? evidence->original->image.parts[0] : CFS_SPAN_TEXT("");
    evidence->survives |=
        mostly_matches(count(&witnesses, evidence->now->image.parts[0], original));
}

/* A level editor may pack every asset anew, so that only their content still shows the edits. */
static void weigh_assets(struct evidence *evidence, GVariant *record, bool is_in_effect)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    cfs_record_add_outcome(record, outcome);
    for (guint i = 0; i < outcome->saved->len; i++) {
        const char *path = g_array_index(outcome->saved, struct cfs_saved, i).path;
        /* A level that was added, removed or moved has no content of its own to judge by. */
        if (g_array_index(outcome->saved, struct cfs_saved, i).type != CFS_CHANGE_SET) {
            continue;
        }
        struct cfs_span now = content_of(evidence->now, path);
        struct cfs_span original = content_of(evidence->original, path);
        cfs_witnesses witnesses = cfs_record_file_witnesses(record, i);
        struct tally tally = count(&witnesses, now, original);
        evidence->survives |= mostly_matches(tally);
        if (!is_in_effect || !g_hash_table_add(evidence->judged, g_strdup(path))) {
            continue;
        }
        /* Records of format 1 have no witnesses. */
        bool is_reverted = cfs_span_equal(now, original);
        if (witnesses.count == 0) {
            evidence->is_lost |= is_reverted;
            evidence->is_unknown |= !is_reverted;
        } else {
            evidence->is_lost |= tally.total >= (is_reverted ? 1 : TELLING_WITNESSES);
        }
    }
}

static void weigh_history(struct evidence *evidence, const struct cfs_sidecar *sidecar,
                          const cfs_state *state)
{
    for (guint i = state->commits->len; !evidence->survives && i-- > 0;) {
        g_autoptr(GVariant) record =
            cfs_state_load_record(sidecar, cfs_state_commit(state, i)->id, NULL);
        if (record) {
            weigh_bytes(evidence, record);
            weigh_assets(evidence, record, i < state->position);
        } else {
            evidence->is_unknown = true;
        }
    }
}

/* Whether editing the original could well have given `now`: editors do not shorten a cartridge, and
 * seldom rewrite most of its assets. These count by their stored size, so blank ones weigh little.
 */
static bool resembles(const cfs_snapshot *original, const cfs_snapshot *now)
{
    if (now->game->platform != CFS_PLATFORM_FLAT &&
        now->image.parts[0].size < original->image.parts[0].size) {
        return false;
    }
    uint64_t total = 0;
    uint64_t alike = 0;
    for (guint i = 0; i < now->catalog->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(now->catalog->data, i);
        total += asset->stored.length;
        if (cfs_span_equal(cfs_asset_content(asset), content_of(original, asset->path))) {
            alike += asset->stored.length;
        }
    }
    return 4 * alike >= total;
}

bool cfs_lineage_is_broken(const cfs_project *project, const cfs_state *state)
{
    const cfs_snapshot *now = project->source->snapshot;
    if (cfs_state_describes(state, now)) {
        return false;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_snapshot) original = cfs_original_open(project, &error);
    if (error && (error->code == CFS_ERROR_NOT_FOUND || error->code == CFS_ERROR_READ_ONLY ||
                  error->code == CFS_ERROR_FAILED)) {
        return false;
    }
    if (original && memcmp(original->hashes, now->hashes, sizeof now->hashes) == 0) {
        return state->position > 0;
    }
    g_autoptr(GHashTable) judged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct evidence evidence = {.now = now, .original = original, .judged = judged};
    weigh_history(&evidence, &project->sidecar, state);
    if (evidence.survives) {
        return false;
    }
    return (evidence.is_lost && !evidence.is_unknown) || !original || !resembles(original, now);
}
