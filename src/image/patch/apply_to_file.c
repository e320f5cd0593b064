/* Chooses which layer of the user's file a patch is meant for. */
#include "cartfs/image/container.h"
#include "cartfs/image/patch.h"
#include "cartfs/image/patch/frame.h"

/* `frame` is NULL for IPS. */
static GBytes *apply_to_dump(struct cfs_span patch, const struct cfs_frame *frame, GBytes *dump,
                             enum cfs_ips_base ips_base, GError **error)
{
    if (frame ? cfs_frame_names(frame, cfs_span_of(dump)) : ips_base == CFS_IPS_BASE_FILE) {
        return cfs_patch_apply(patch, cfs_span_of(dump), error);
    }
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) form = cfs_container_unwrap(dump, CFS_PLATFORM_DETECT, &image, error);
    g_autoptr(GBytes) patched = form ? cfs_patch_apply(patch, cfs_span_of(image), error) : NULL;
    return patched ? cfs_container_wrap(form, patched, error) : NULL;
}

GBytes *cfs_patch_apply_to_file(struct cfs_span patch, GBytes *file, enum cfs_ips_base ips_base,
                                GError **error)
{
    enum cfs_patch_format format;
    struct cfs_frame frame;
    if (!cfs_patch_format_of(patch, &format, error)) {
        return NULL;
    }
    bool framed = format != CFS_PATCH_IPS;
    if (framed && !cfs_frame_open(patch, &frame, error)) {
        return NULL;
    }
    g_autoptr(GBytes) dump = NULL;
    g_autoptr(cfs_container) archive = cfs_container_unzip(file, &dump, error);
    g_autoptr(GBytes) patched =
        archive ? apply_to_dump(patch, framed ? &frame : NULL, dump, ips_base, error) : NULL;
    return patched ? cfs_container_wrap(archive, patched, error) : NULL;
}
