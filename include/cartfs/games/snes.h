/* What every SNES game does about its cartridge header. */
#pragma once

#include "cartfs/catalog/edit.h"
#include "cartfs/catalog/report.h"

/* Claims the size byte and the checksum pair as bookkeeping. */
void cfs_snes_claim_header(cfs_catalog *catalog, enum cfs_mapping mapping);

/* Makes the catalog read-only if the image is too large for LoROM and HiROM. */
void cfs_snes_check_size(cfs_catalog *catalog, struct cfs_span image);

/* Brings the size byte and the checksum pair up to date. The image must be long enough to hold its
 * header. */
void cfs_snes_fix_checksums(cfs_edit *edit, enum cfs_mapping mapping);

/* Warns if the stored checksum is wrong. */
void cfs_snes_inspect(const struct cfs_image *image, enum cfs_mapping mapping, cfs_report *report);
