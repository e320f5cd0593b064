#include "cartfs/cli/output.h"
#include "cartfs/cli/results.h"
#include "cartfs/cli/versions.h"
#include "cartfs/compare/marks.h"
#include "cartfs/compare/names.h"
#include "cartfs/compare/versions.h"
#include "cartfs/project/original.h"
#include "cartfs/views/scenes.h"

static const char *const version_names[] = {"A", "B"};

/* Each version's scenes, which name the values of its cells and fields. */
struct naming {
    const cfs_scenes *before, *after;
};

static char *name_value(const struct cfs_unit *unit, int64_t value, const struct cfs_asset *asset,
                        const cfs_scenes *scenes)
{
    return value == CFS_NO_VALUE ? NULL : cfs_unit_name(unit, (uint32_t)value, asset, scenes);
}

static char *format_value(const struct cfs_unit *unit, int64_t value)
{
    return value == CFS_NO_VALUE ? g_strdup("none")
                                 : g_strdup_printf("%0*x", 2 * unit->width, (uint32_t)value);
}

static void print_unit(const struct cfs_asset_change *change, const struct cfs_unit_change *unit,
                       const struct naming *naming)
{
    g_autofree char *where = cfs_unit_describe(&unit->unit);
    g_autofree char *before = format_value(&unit->unit, unit->before);
    g_autofree char *after = format_value(&unit->unit, unit->after);
    g_autofree char *was = name_value(&unit->unit, unit->before, change->before, naming->before);
    g_autofree char *is = name_value(&unit->unit, unit->after, change->after, naming->after);
    if (was || is) {
        cfs_print_line("  %s: %s -> %s (%s -> %s)", where, before, after, was ? was : before,
                       is ? is : after);
    } else {
        cfs_print_line("  %s: %s -> %s", where, before, after);
    }
}

/* Here and below, `naming` is NULL unless each change is to be listed. */
static void print_asset(const struct cfs_asset_change *change, const struct naming *naming)
{
    g_autofree char *summary = cfs_asset_change_describe(change);
    cfs_print_line("%.*s: %s", cfs_diff_stem_length(change->path), change->path, summary);
    for (guint i = 0; naming && i < change->units->len; i++) {
        print_unit(change, &g_array_index(change->units, struct cfs_unit_change, i), naming);
    }
}

static void print_text(const cfs_diff *diff, const struct cfs_image *image,
                       const struct naming *naming)
{
    for (guint i = 0; i < diff->assets->len; i++) {
        print_asset(&g_array_index(diff->assets, struct cfs_asset_change, i), naming);
    }
    for (guint i = 0; i < diff->ranges->len; i++) {
        const struct cfs_range_change *range =
            &g_array_index(diff->ranges, struct cfs_range_change, i);
        g_autofree char *where = cfs_range_describe(image, range->extent);
        cfs_print_line("%s: %u byte%s changed %s%s", where, range->changed,
                       range->changed == 1 ? "" : "s", range->label ? "in " : "outside any asset",
                       range->label ? range->label : "");
    }
}

static void warn_of_stale_copies(const cfs_diff *diff, const struct cfs_image *image)
{
    for (size_t version = 0; version < 2; version++) {
        for (uint32_t i = 0; i < diff->stale[version]->count; i++) {
            g_autofree char *where = cfs_range_describe(image, diff->stale[version]->runs[i]);
            cfs_say("warning: %s in %s: taken for an asset's stale copy, and not compared", where,
                    version_names[version]);
        }
    }
}

static json_t *value_as_json(int64_t value)
{
    return value == CFS_NO_VALUE ? json_null() : json_integer(value);
}

static json_t *unit_as_json(const struct cfs_asset_change *asset,
                            const struct cfs_unit_change *change, const struct naming *naming)
{
    const struct cfs_unit *unit = &change->unit;
    json_t *json = unit->type == CFS_UNIT_CELL
                       ? json_pack("{sI sI}", "x", (json_int_t)unit->x, "y", (json_int_t)unit->y)
                   : unit->type == CFS_UNIT_FIELD
                       ? json_pack("{sI so}", "record", (json_int_t)unit->record, "field",
                                   cfs_json_text(unit->field))
                       : json_pack("{sI}", "offset", (json_int_t)unit->offset);
    json_object_set_new(json, "before", value_as_json(change->before));
    json_object_set_new(json, "after", value_as_json(change->after));
    g_autofree char *was = name_value(unit, change->before, asset->before, naming->before);
    g_autofree char *is = name_value(unit, change->after, asset->after, naming->after);
    if (was || is) {
        json_object_set_new(json, "before_name", cfs_json_text(was));
        json_object_set_new(json, "after_name", cfs_json_text(is));
    }
    return json;
}

static json_t *asset_as_json(const struct cfs_asset_change *change, const struct naming *naming)
{
    g_autofree char *summary = cfs_asset_change_describe(change);
    bool is_move = cfs_asset_change_is_move(change);
    const char *status = !change->before  ? "added"
                         : !change->after ? "removed"
                         : is_move        ? "moved"
                                          : "changed";
    json_t *json =
        json_pack("{so ss so sI}", "path", cfs_json_text(change->path), "status", status, "summary",
                  cfs_json_text(summary), "count", (json_int_t)change->units->len);
    json_object_set_new(json, "from",
                        cfs_json_text(change->before && is_move ? change->before->path : NULL));
    if (naming) {
        json_t *units = json_array();
        for (guint i = 0; i < change->units->len; i++) {
            json_array_append_new(
                units,
                unit_as_json(change, &g_array_index(change->units, struct cfs_unit_change, i),
                             naming));
        }
        json_object_set_new(json, "changes", units);
    }
    return json;
}

static json_t *extent_as_json(const struct cfs_image *image, struct cfs_extent extent)
{
    return json_pack("{so sI sI}", "file", cfs_json_text(image->names[cfs_part_of(extent.offset)]),
                     "offset", (json_int_t)(extent.offset % CFS_PART_SPAN), "length",
                     (json_int_t)extent.length);
}

static json_t *stale_as_json(const cfs_diff *diff, const struct cfs_image *image)
{
    json_t *stale = json_array();
    for (size_t version = 0; version < 2; version++) {
        for (uint32_t i = 0; i < diff->stale[version]->count; i++) {
            json_t *json = extent_as_json(image, diff->stale[version]->runs[i]);
            json_object_set_new(json, "image", json_string(version_names[version]));
            json_array_append_new(stale, json);
        }
    }
    return stale;
}

static void print_json(const cfs_diff *diff, const struct cfs_image *image,
                       const struct naming *naming)
{
    json_t *assets = json_array();
    json_t *ranges = json_array();
    for (guint i = 0; i < diff->assets->len; i++) {
        json_array_append_new(
            assets,
            asset_as_json(&g_array_index(diff->assets, struct cfs_asset_change, i), naming));
    }
    for (guint i = 0; i < diff->ranges->len; i++) {
        const struct cfs_range_change *range =
            &g_array_index(diff->ranges, struct cfs_range_change, i);
        json_t *json = extent_as_json(image, range->extent);
        json_object_set_new(json, "count", json_integer(range->changed));
        json_object_set_new(json, "owner", cfs_json_text(range->label));
        json_array_append_new(ranges, json);
    }
    cfs_print_json(json_pack("{so so so}", "assets", assets, "ranges", ranges, "dead",
                             stale_as_json(diff, image)));
}

static bool write_pictures(const cfs_diff *diff, const cfs_snapshot *after, const char *folder,
                           GError **error)
{
    g_autoptr(cfs_scenes) scenes =
        cfs_scenes_list(after->game->art, &after->image, after->catalog, "");
    g_autoptr(cfs_changes) files = cfs_changes_new();
    for (guint i = 0; i < scenes->len; i++) {
        const struct cfs_scene *scene = cfs_scenes_at(scenes, i);
        if (!cfs_marks_apply(diff, scene)) {
            continue;
        }
        g_autofree char *path = g_strconcat(scene->stem, ".png", NULL);
        g_autoptr(GError) failure = NULL;
        g_autoptr(GBytes) picture = cfs_marks_draw(diff, scene, &failure);
        if (picture) {
            cfs_changes_set(files, path, picture);
        } else {
            cfs_say("warning: %s: %s", path, failure->message);
        }
    }
    return cfs_write_folder(folder, files, error);
}

static enum cfs_exit run(struct cfs_call *call)
{
    gboolean cells = FALSE;
    g_autofree char *pictures = NULL;
    const GOptionEntry options[] = {
        {"cells", 0, 0, G_OPTION_ARG_NONE, &cells, "list each change with its coordinates", NULL},
        {"png", 0, 0, G_OPTION_ARG_FILENAME, &pictures, "draw changed maps with the changes marked",
         "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, options)) {
        return call->status;
    }
    cfs_call_share_profile(call, call->arguments);
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_project) first = cfs_call_open(call, call->arguments[0], &error);
    if (!first) {
        return cfs_say_trouble(error);
    }
    g_autoptr(cfs_project) second =
        call->count == 2
            ? cfs_open_version(first, cfs_call_request(call, call->arguments[1]), &error)
            : NULL;
    g_autoptr(cfs_snapshot) original = call->count == 1 ? cfs_original_open(first, &error) : NULL;
    cfs_snapshot *before = second ? cfs_project_snapshot(first) : original;
    if (!before) {
        return cfs_say_trouble(error);
    }
    if (original && cfs_project_was_replaced(first)) {
        cfs_say("warning: %s: the kept original is of another ROM that had this name; if that is "
                "the wrong base, name both images",
                cfs_project_file(first, 0));
    }
    cfs_snapshot *after = cfs_project_snapshot(second ? second : first);
    g_autoptr(cfs_diff) diff = cfs_diff_new(before, after);
    if (pictures && !write_pictures(diff, after, pictures, &error)) {
        return cfs_say_trouble(error);
    }
    g_autoptr(cfs_scenes) old_scenes = cells ? cfs_view_scenes(before, NULL) : NULL;
    g_autoptr(cfs_scenes) new_scenes = cells ? cfs_view_scenes(after, NULL) : NULL;
    const struct naming naming = {old_scenes, new_scenes};
    if (call->json) {
        print_json(diff, &after->image, cells ? &naming : NULL);
    } else {
        print_text(diff, &after->image, cells ? &naming : NULL);
        warn_of_stale_copies(diff, &after->image);
    }
    return diff->assets->len + diff->ranges->len > 0 ? CFS_EXIT_FAILED : CFS_EXIT_OK;
}

const struct cfs_command cfs_command_diff = {
    .name = "diff",
    .usage = "A [B]",
    .summary = "Compare two images by their decoded assets",
    .details = "With one image, compares its kept original with it. Exits with 0 if they do not\n"
               "differ, 1 if they do, and 2 for trouble.",
    .examples = "  cartfs diff game.sfc\n"
                "  cartfs diff --cells old.gba new.gba\n"
                "  cartfs diff --png changes old/ new/",
    .required_arguments = 1,
    .optional_arguments = 1,
    .has_json = true,
    .opens_image = true,
    .run = run,
};
