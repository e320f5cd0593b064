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
        struct cfs_span magic = {(const uint8_t *)formats[i].magic, strlen(formats[i].magic)};
        if (cfs_span_matches(patch, 0, magic)) {
            *format = (enum cfs_patch_format)i;
            return true;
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
