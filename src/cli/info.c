#include "cartfs/cli/output.h"
#include "cartfs/project/inspect.h"

static json_t *to_json(GVariant *value)
{
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)) {
        return json_string(g_variant_get_string(value, NULL));
    }
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_UINT32)) {
        return json_integer(g_variant_get_uint32(value));
    }
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_BOOLEAN)) {
        return json_boolean(g_variant_get_boolean(value));
    }
    json_t *array = json_array();
    g_autofree const char **strings = g_variant_get_strv(value, NULL);
    for (const char **string = strings; *string; string++) {
        json_array_append_new(array, json_string(*string));
    }
    return array;
}

static char *to_text(GVariant *value)
{
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)) {
        return g_variant_dup_string(value, NULL);
    }
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_UINT32)) {
        return g_strdup_printf("%u", g_variant_get_uint32(value));
    }
    if (g_variant_is_of_type(value, G_VARIANT_TYPE_BOOLEAN)) {
        return g_strdup(g_variant_get_boolean(value) ? "yes" : "no");
    }
    g_auto(GStrv) strings = g_variant_dup_strv(value, NULL);
    return *strings ? g_strjoinv(", ", strings) : g_strdup("none");
}

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    g_autoptr(cfs_report) report = cfs_inspect_facts(project);
    g_autoptr(json_t) object = json_object();
    for (guint i = 0; i < report->facts->len; i++) {
        const struct cfs_fact *fact = &g_array_index(report->facts, struct cfs_fact, i);
        if (call->json) {
            json_object_set_new(object, fact->key, to_json(fact->value));
            continue;
        }
        g_autofree char *label = g_strdelimit(g_strconcat(fact->key, ":", NULL), "_", ' ');
        g_autofree char *text = to_text(fact->value);
        cfs_print_line("%-23s %s", label, text);
    }
    if (call->json) {
        cfs_print_json(g_steal_pointer(&object));
    }
    return CFS_EXIT_OK;
}

const struct cfs_command cfs_command_info = {
    .name = "info",
    .usage = "IMAGE",
    .summary = "Say what an image is and how much free space it has",
    .examples = "  cartfs info game.sfc\n"
                "  cartfs info --json game.gba | jq .free_bytes",
    .required_arguments = 1,
    .has_json = true,
    .run_on = run,
};
