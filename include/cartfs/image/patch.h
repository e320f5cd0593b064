/* BPS, IPS and UPS patches, made and applied in memory. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

enum cfs_patch_format {
    CFS_PATCH_BPS,
    CFS_PATCH_IPS,
    CFS_PATCH_UPS,
};

/* "BPS", "IPS" or "UPS". */
const char *cfs_patch_format_name(enum cfs_patch_format format);

/* The format that a file name's extension asks for, in any letter case. */
bool cfs_patch_format_of_path(const char *path, enum cfs_patch_format *format, GError **error);

/* The format that a patch's first bytes announce. */
bool cfs_patch_format_of(struct cfs_span patch, enum cfs_patch_format *format, GError **error);

/* A patch that turns `source` into `target`; give it images, without their containers. IPS fails
 * with CFS_ERROR_TOO_BIG if they differ past the first 16 MiB. */
GBytes *cfs_patch_create(enum cfs_patch_format format, struct cfs_span source,
                         struct cfs_span target, GError **error);

/* Applies a patch of any format. A patch that is cut short or altered is CFS_ERROR_DAMAGED; a
 * source that is the wrong one, or already patched, is CFS_ERROR_INVALID. IPS has no checksums, so
 * it notices only a broken structure. */
GBytes *cfs_patch_apply(struct cfs_span patch, struct cfs_span source, GError **error);

/* What the offsets of an IPS patch count, since it cannot say. */
enum cfs_ips_base {
    CFS_IPS_BASE_IMAGE, /* the bare image, as in the patches that cartfs creates */
    CFS_IPS_BASE_FILE,  /* the unzipped file as it is; a SNES ROM always with a copier header */
};

/* Applies a patch to a file as the user keeps it, and gives the result in the same form. For BPS
 * and UPS the stated size and CRC32 choose between the image and the file. */
GBytes *cfs_patch_apply_to_file(struct cfs_span patch, GBytes *file, enum cfs_ips_base ips_base,
                                GError **error);
