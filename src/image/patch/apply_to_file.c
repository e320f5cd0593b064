/* Chooses which layer of the user's file a patch is meant for. */
#include "cartfs/image/container.h"
#include "cartfs/image/patch.h"
#include "cartfs/image/patch/frame.h"
#include "cartfs/image/snes.h"

static GBytes *apply_to_image(struct cfs_span patch, GBytes *dump, GError **error)
{
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) form = cfs_container_unwrap(dump, CFS_PLATFORM_DETECT, &image, error);
    g_autoptr(GBytes) patched = form ? cfs_patch_apply(patch, cfs_span_of(image), error) : NULL;
    return patched ? cfs_container_wrap(form, patched, error) : NULL;
}

/* The image inside a SNES dump; NULL for any other file. */
static GBytes *snes_image_of(GBytes *dump)
{
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) form = cfs_container_unwrap(dump, CFS_PLATFORM_DETECT, &image, NULL);
    return form && cfs_container_platform(form) == CFS_PLATFORM_SNES ? g_steal_pointer(&image)
                                                                     : NULL;
}

/* The dump as a patch that counts a copier header sees it: a bare SNES ROM gets one of zeros. */
static GBytes *with_header(GBytes *dump)
{
    g_autoptr(GBytes) image = snes_image_of(dump);
    if (!image || g_bytes_get_size(image) < g_bytes_get_size(dump)) {
        return g_bytes_ref(dump);
    }
    GByteArray *headered = g_byte_array_new();
    cfs_append_fill(headered, 0, CFS_COPIER_HEADER_SIZE);
    cfs_append(headered, cfs_span_of(dump));
    return g_byte_array_free_to_bytes(headered);
}

/* A header that was added for the patch's sake is taken off again. */
static GBytes *apply_with_header(struct cfs_span patch, GBytes *dump, GError **error)
{
    g_autoptr(GBytes) source = with_header(dump);
    size_t added = g_bytes_get_size(source) - g_bytes_get_size(dump);
    g_autoptr(GBytes) patched = cfs_patch_apply(patch, cfs_span_of(source), error);
    return patched ? cfs_span_copy(cfs_span_from(cfs_span_of(patched), added)) : NULL;
}

static GBytes *apply_framed(struct cfs_span patch, const struct cfs_frame *frame, GBytes *dump,
                            GError **error)
{
    if (cfs_frame_names(frame, cfs_span_of(dump))) {
        return cfs_patch_apply(patch, cfs_span_of(dump), error);
    }
    g_autoptr(GBytes) headered = with_header(dump);
    return cfs_frame_names(frame, cfs_span_of(headered)) ? apply_with_header(patch, dump, error)
                                                         : apply_to_image(patch, dump, error);
}

/* Whether a patch has given the SNES image `before` a new checksum that is right for `patched`. */
static bool sets_right_checksum(GBytes *before, GBytes *patched)
{
    g_autoptr(GBytes) after = snes_image_of(patched);
    if (!after) {
        return false;
    }
    enum cfs_mapping mapping = cfs_snes_mapping(cfs_span_of(before));
    uint32_t field = cfs_snes_header_offset(mapping) + CFS_SNES_CHECKSUM;
    uint16_t stored = cfs_span_le16(cfs_span_of(after), field);
    return stored != cfs_span_le16(cfs_span_of(before), field) &&
           stored == cfs_snes_checksum(cfs_span_of(after), mapping);
}

/* IPS does not say whether it counts a copier header, but a patch that sets the SNES checksum shows
 * it: the sum comes out right only one way. */
static GBytes *apply_ips(struct cfs_span patch, GBytes *dump, enum cfs_ips_base base,
                         GError **error)
{
    bool counts_header = base == CFS_IPS_BASE_FILE;
    g_autoptr(GBytes) patched =
        (counts_header ? apply_with_header : apply_to_image)(patch, dump, error);
    g_autoptr(GBytes) image = patched ? snes_image_of(dump) : NULL;
    if (!image || sets_right_checksum(image, patched)) {
        return g_steal_pointer(&patched);
    }
    g_autoptr(GBytes) other =
        (counts_header ? apply_to_image : apply_with_header)(patch, dump, NULL);
    if (other && sets_right_checksum(image, other)) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "the checksum that the patch writes shows that it was made for a ROM %s a "
                      "copier header; apply it %s --with-header",
                      counts_header ? "without" : "with", counts_header ? "without" : "with");
        return NULL;
    }
    return g_steal_pointer(&patched);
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
    if (!archive) {
        return NULL;
    }
    g_autoptr(GBytes) patched =
        framed ? apply_framed(patch, &frame, dump, error) : apply_ips(patch, dump, ips_base, error);
    return patched ? cfs_container_wrap(archive, patched, error) : NULL;
}
