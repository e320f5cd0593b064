#include "cartfs/image/patch.h"

#include "cartfs/image/container.h"
#include "cartfs/image/patch/formats.h"

static const struct {
    const char *name;
    const char *magic;
    GBytes *(*create)(struct cfs_span source, struct cfs_span target, GError **error);
    GBytes *(*apply)(struct cfs_span patch, struct cfs_span source, GError **error);
} formats[] = {
    [CFS_PATCH_BPS] = {"BPS", CFS_BPS_MAGIC, cfs_bps_create, cfs_bps_apply},
    [CFS_PATCH_IPS] = {"IPS", CFS_IPS_MAGIC, cfs_ips_create, cfs_ips_apply},
    [CFS_PATCH_UPS] = {"UPS", CFS_UPS_MAGIC, cfs_ups_create, cfs_ups_apply},
};

#define USE_ITS_PATCHER "use a patcher for that format"
#define UNPACK_IT "unpack it first"

/* What users are given as patches, besides those. */
static const struct {
    const char *magic, *name, *advice;
} other_formats[] = {
    {"\xd6\xc3\xc4", "an xdelta (VCDIFF) patch", "apply it with `xdelta3 -d -s IN PATCH OUT`"},
    {"%XDZ", "an xdelta 1 patch", "apply it with `xdelta patch PATCH IN OUT`"},
    {"BSDIFF40", "a bsdiff patch", "apply it with `bspatch IN OUT PATCH`"},
    {"APS1", "an APS patch", USE_ITS_PATCHER},
    {"IPS32", "an IPS32 patch", USE_ITS_PATCHER},
    {"NINJA", "a NINJA (RUP) patch", USE_ITS_PATCHER},
    {"PPF", "a PPF patch", USE_ITS_PATCHER},
    {"PK\3\4", "a zip archive", UNPACK_IT},
    {"7z\xbc\xaf", "a 7z archive", UNPACK_IT},
    {"Rar!", "a RAR archive", UNPACK_IT},
};

static bool begins_with(struct cfs_span patch, const char *magic)
{
    return cfs_span_matches(patch, 0, (struct cfs_span){(const uint8_t *)magic, strlen(magic)});
}

const char *cfs_patch_format_name(enum cfs_patch_format format)
{
    return formats[format].name;
}

bool cfs_patch_format_of_path(const char *path, enum cfs_patch_format *format, GError **error)
{
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strcasecmp(dot + 1, formats[i].name) == 0) {
            *format = (enum cfs_patch_format)i;
            return true;
        }
    }
    return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "the name does not say which patch format to write; end it in .bps, .ips or "
                    ".ups");
}

bool cfs_patch_format_of(struct cfs_span patch, enum cfs_patch_format *format, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (begins_with(patch, formats[i].magic)) {
            *format = (enum cfs_patch_format)i;
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(other_formats); i++) {
        if (begins_with(patch, other_formats[i].magic)) {
            return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                            "this is %s, and cartfs applies only BPS, IPS and UPS patches; %s",
                            other_formats[i].name, other_formats[i].advice);
        }
    }
    return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "this is not a BPS, IPS or UPS patch; if it came in an archive, unpack that "
                    "first");
}

static bool check_size(size_t size, GError **error)
{
    return size <= CFS_IMAGE_LIMIT ||
           cfs_fail(error, CFS_ERROR_TOO_BIG,
                    "%zu bytes is past the limit of %u MiB; use a general-purpose patcher", size,
                    CFS_IMAGE_LIMIT >> 20);
}

GBytes *cfs_patch_create(enum cfs_patch_format format, struct cfs_span source,
                         struct cfs_span target, GError **error)
{
    if (!check_size(MAX(source.size, target.size), error)) {
        return NULL;
    }
    return formats[format].create(source, target, error);
}

GBytes *cfs_patch_apply(struct cfs_span patch, struct cfs_span source, GError **error)
{
    enum cfs_patch_format format;
    if (!cfs_patch_format_of(patch, &format, error) || !check_size(source.size, error)) {
        return NULL;
    }
    return formats[format].apply(patch, source, error);
}
