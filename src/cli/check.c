#include "cartfs/cli/output.h"
#include "cartfs/project/inspect.h"

static enum cfs_exit run(const struct cfs_call *call, cfs_project *project)
{
    g_autoptr(cfs_report) report = cfs_inspect_findings(project);
    g_autoptr(json_t) findings = json_array();
    unsigned errors = 0;
    for (guint i = 0; i < report->findings->len; i++) {
        const struct cfs_finding *finding = &g_array_index(report->findings, struct cfs_finding, i);
        bool is_error = finding->severity == CFS_SEVERITY_ERROR;
        const char *severity = is_error ? "error" : "warning";
        errors += is_error;
        if (call->json) {
            json_array_append_new(findings, json_pack("{ss so so}", "severity", severity, "path",
                                                      cfs_json_text(finding->path), "message",
                                                      cfs_json_text(finding->message)));
        } else {
            cfs_print_line("%s: %s%s%s", severity, finding->path ? finding->path : "",
                           finding->path ? ": " : "", finding->message);
        }
    }
    unsigned warnings = report->findings->len - errors;
    if (call->json) {
        cfs_print_json(
            json_pack("{si si sO}", "errors", errors, "warnings", warnings, "findings", findings));
    } else {
        cfs_print_line("%u error%s, %u warning%s", errors, errors == 1 ? "" : "s", warnings,
                       warnings == 1 ? "" : "s");
    }
    return errors ? CFS_EXIT_FAILED : CFS_EXIT_OK;
}

const struct cfs_command cfs_command_check = {
    .name = "check",
    .usage = "IMAGE",
    .summary = "Look for damage, overlaps and oddities",
    .details = "Exits with 1 if there is an error; warnings alone do not fail.",
    .examples = "  cartfs check game.sfc\n"
                "  cartfs check --json game.gba",
    .required_arguments = 1,
    .has_json = true,
    .run_on = run,
};
