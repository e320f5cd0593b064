#include "cartfs/catalog/report.h"

static void clear_fact(gpointer fact)
{
    g_variant_unref(((struct cfs_fact *)fact)->value);
}

static void clear_finding(gpointer data)
{
    struct cfs_finding *finding = data;
    g_free(finding->path);
    g_free(finding->message);
}

cfs_report *cfs_report_new(void)
{
    cfs_report *report = g_new(cfs_report, 1);
    report->facts = g_array_new(FALSE, FALSE, sizeof(struct cfs_fact));
    report->findings = g_array_new(FALSE, FALSE, sizeof(struct cfs_finding));
    g_array_set_clear_func(report->facts, clear_fact);
    g_array_set_clear_func(report->findings, clear_finding);
    return report;
}

void cfs_report_free(cfs_report *report)
{
    g_array_unref(report->facts);
    g_array_unref(report->findings);
    g_free(report);
}

void cfs_report_fact(cfs_report *report, const char *key, GVariant *value)
{
    struct cfs_fact fact = {key, g_variant_ref_sink(value)};
    g_array_append_val(report->facts, fact);
}

void cfs_report_finding(cfs_report *report, enum cfs_severity severity, const char *path,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct cfs_finding finding = {severity, g_strdup(path), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(report->findings, finding);
}
