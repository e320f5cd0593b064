/* What there is to say about an image: facts for `info`, findings for `check`. */
#pragma once

#include <glib.h>

struct cfs_fact {
    const char *key; /* lower case with underscores: scripts read it as a JSON key */
    GVariant *value; /* a string, a uint32, a boolean or an array of strings */
};

enum cfs_severity {
    CFS_SEVERITY_WARNING, /* odd, but the game can live with it */
    CFS_SEVERITY_ERROR,   /* damage; `check` exits with 1 */
};

struct cfs_finding {
    enum cfs_severity severity;
    char *path; /* NULL for the image as a whole */
    char *message;
};

struct cfs_report {
    GArray *facts;    /* of struct cfs_fact */
    GArray *findings; /* of struct cfs_finding */
};

typedef struct cfs_report cfs_report;

cfs_report *cfs_report_new(void);
void cfs_report_free(cfs_report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_report, cfs_report_free)

/* `key` is a literal. Sinks a floating `value`. */
void cfs_report_fact(cfs_report *report, const char *key, GVariant *value);
void cfs_report_finding(cfs_report *report, enum cfs_severity severity, const char *path,
                        const char *format, ...) G_GNUC_PRINTF(4, 5);
