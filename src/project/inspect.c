#include "cartfs/project/inspect.h"

#include "cartfs/project/commit.h"
#include "cartfs/project/transaction.h"

static void ask_game(const cfs_snapshot *snapshot, cfs_report *report)
{
    if (snapshot->game->inspect) {
        snapshot->game->inspect(&snapshot->image, snapshot->catalog, report);
    }
}

static void add_text(cfs_report *report, const char *key, const char *text)
{
    cfs_report_fact(report, key, g_variant_new_take_string(g_utf8_make_valid(text, -1)));
}

static void add_number(cfs_report *report, const char *key, size_t number)
{
    cfs_report_fact(report, key, g_variant_new_uint32((uint32_t)number));
}

static void add_files(cfs_report *report, const cfs_project *project)
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE_STRING_ARRAY);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        const char *file = cfs_project_file(project, part);
        if (file) {
            g_variant_builder_add_value(&files,
                                        g_variant_new_take_string(g_utf8_make_valid(file, -1)));
        }
    }
    cfs_report_fact(report, "files", g_variant_builder_end(&files));
}

static void add_counts(cfs_report *report, const cfs_catalog *catalog)
{
    size_t damaged = 0;
    for (guint i = 0; i < catalog->assets->len; i++) {
        damaged += !cfs_catalog_at(catalog, i)->content;
    }
    add_number(report, "assets", catalog->data->len);
    add_number(report, "damaged_assets", damaged);
}

static size_t size_limit(const cfs_snapshot *snapshot)
{
    return MAX(snapshot->catalog->growth.limit, snapshot->image.parts[0].size);
}

/* Tries the game's `expand` in memory, since only that tells whether it would work. */
static void add_size_limit(cfs_report *report, cfs_snapshot *snapshot,
                           const cfs_alloc_map *alloc_map)
{
    const struct cfs_plan plan = {.prepare = snapshot->game->expand, .alloc_map = alloc_map};
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(cfs_result) expanded =
        plan.prepare ? cfs_transaction_run(snapshot, &plan, outcome, NULL) : NULL;
    add_number(report, "size_limit", size_limit(expanded ? expanded->snapshot : snapshot));
    if (plan.prepare) {
        cfs_report_fact(report, "expandable", g_variant_new_boolean(expanded != NULL));
    }
}

static void add_free_space(cfs_report *report, const cfs_project *project)
{
    g_autoptr(cfs_space) space = cfs_project_space(project);
    add_number(report, "free_bytes", cfs_extents_total(space->free));
    add_size_limit(report, cfs_project_snapshot(project), space->alloc_map);
}

cfs_report *cfs_inspect_facts(const cfs_project *project)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    cfs_report *report = cfs_report_new();
    add_text(report, "game", snapshot->game->id);
    add_text(report, "name", snapshot->game->name);
    add_files(report, project);
    add_text(report, "container", cfs_project_form(project));
    add_number(report, "size", snapshot->image.parts[0].size);
    ask_game(snapshot, report);
    add_counts(report, snapshot->catalog);
    add_free_space(report, project);
    if (snapshot->catalog->read_only) {
        add_text(report, "read_only", snapshot->catalog->read_only);
    }
    if (g_file_test(cfs_project_sidecar(project), G_FILE_TEST_IS_DIR)) {
        add_text(report, "sidecar", cfs_project_sidecar(project));
    }
    return report;
}

static void check_asset(cfs_report *report, const cfs_catalog *catalog,
                        const struct cfs_asset *asset)
{
    if (!asset->content) {
        cfs_report_finding(report, CFS_SEVERITY_ERROR, asset->path, "damaged: %s", asset->damage);
        return;
    }
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    if (asset->kind->validate &&
        !asset->kind->validate(catalog, asset, cfs_asset_content(asset), warnings, &error)) {
        cfs_report_finding(report, CFS_SEVERITY_ERROR, asset->path, "%s", error->message);
    }
    for (guint i = 0; i < warnings->len; i++) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path, "%s",
                           (const char *)warnings->pdata[i]);
    }
}

static void cross_check(cfs_report *report, const cfs_catalog *catalog)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0, reported = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        cfs_asset_cross_check(catalog, asset, warnings);
        for (; reported < warnings->len; reported++) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, asset->path, "%s",
                               (const char *)warnings->pdata[reported]);
        }
    }
}

/* Slots may name one and the same blob, and a pointer may lie in a table that is bookkeeping. */
static bool may_overlap(const struct cfs_claim *earlier, const struct cfs_claim *claim)
{
    return cfs_extent_equal(earlier->extent, claim->extent) ||
           (earlier->type == CFS_CLAIM_BOOKKEEPING && claim->type == CFS_CLAIM_POINTER);
}

static void check_overlaps(cfs_report *report, const cfs_catalog *catalog)
{
    const struct cfs_claim *furthest = NULL;
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->asset && !claim->asset->content) {
            continue;
        }
        if (furthest && !may_overlap(furthest, claim) && (claim->asset || furthest->asset) &&
            claim->asset != furthest->asset &&
            cfs_extent_overlaps(claim->extent, furthest->extent)) {
            const struct cfs_claim *subject = claim->asset ? claim : furthest;
            cfs_report_finding(report, CFS_SEVERITY_WARNING, subject->label,
                               "overlaps %s at 0x%x; an edit leaves those bytes alone",
                               (subject == claim ? furthest : claim)->label,
                               claim->extent.offset % CFS_PART_SPAN);
        }
        if (!furthest || cfs_extent_end(claim->extent) > cfs_extent_end(furthest->extent)) {
            furthest = claim;
        }
    }
}

/* `check` takes no lock, so a commit may have removed a record since the state had `stamp`. */
static bool was_removed_meanwhile(const cfs_project *project, uint64_t id, struct cfs_stamp stamp)
{
    g_autofree char *record = cfs_state_record_path(&project->sidecar, id);
    g_autofree char *state = cfs_state_path(&project->sidecar, false);
    return !g_file_test(record, G_FILE_TEST_EXISTS) &&
           (cfs_commit_was_interrupted(project) || !cfs_stamp_equal(stamp, cfs_file_stamp(state)));
}

static bool check_history(const cfs_project *project, GError **error)
{
    const struct cfs_sidecar *sidecar = &project->sidecar;
    g_autofree char *state_path = cfs_state_path(sidecar, false);
    struct cfs_stamp stamp = cfs_file_stamp(state_path);
    g_autoptr(cfs_state) state = cfs_state_load(sidecar, false, error);
    for (guint i = 0; state && i < state->commits->len; i++) {
        uint64_t id = cfs_state_commit(state, i)->id;
        g_autoptr(GError) failure = NULL;
        g_autoptr(GVariant) record = cfs_state_load_record(sidecar, id, &failure);
        if (!record && !was_removed_meanwhile(project, id, stamp)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    return state != NULL;
}

static void check_sidecar(cfs_report *report, const cfs_project *project)
{
    g_autoptr(GError) error = NULL;
    if (!cfs_sidecar_check_format(&project->sidecar, &error) || !check_history(project, &error)) {
        cfs_report_finding(report, CFS_SEVERITY_ERROR, NULL, "%s", error->message);
    }
}

static void check_folder(cfs_report *report, const cfs_project *project)
{
    const struct cfs_game *game = cfs_project_snapshot(project)->game;
    const char *paths[CFS_PART_COUNT];
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        paths[part] = cfs_project_file(project, part);
    }
    if (game->inspect_folder) {
        game->inspect_folder(paths, report);
    }
}

static void check_play(cfs_report *report, const cfs_snapshot *snapshot)
{
    g_autoptr(cfs_notes) warnings = cfs_notes_new();
    if (snapshot->game->warn_of_play) {
        snapshot->game->warn_of_play(&snapshot->image, snapshot->catalog, NULL, warnings);
    }
    for (guint i = 0; i < warnings->len; i++) {
        const struct cfs_note *note = cfs_notes_at(warnings, i);
        cfs_report_finding(report, CFS_SEVERITY_WARNING, note->path, "%s", note->text);
    }
}

cfs_report *cfs_inspect_findings(const cfs_project *project)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    const cfs_catalog *catalog = snapshot->catalog;
    cfs_report *report = cfs_report_new();
    ask_game(snapshot, report);
    check_folder(report, project);
    for (guint i = 0; i < catalog->assets->len; i++) {
        check_asset(report, catalog, cfs_catalog_at(catalog, i));
    }
    cross_check(report, catalog);
    check_play(report, snapshot);
    check_overlaps(report, catalog);
    check_sidecar(report, project);
    return report;
}
