/* What every SNES game does about its cartridge header. */
#pragma once

#include "cartfs/catalog/edit.h"
#include "cartfs/catalog/report.h"

/* Claims the size byte and the checksum pair as bookkeeping. */
void cfs_snes_claim_header(cfs_catalog *catalog, enum cfs_mapping mapping);

/* Brings those three fields up to date. The image must be long enough to hold its header. */
void cfs_snes_seal(cfs_edit *edit, enum cfs_mapping mapping);

/* Warns if the stored checksum is wrong. */
void cfs_snes_inspect(const struct cfs_image *image, enum cfs_mapping mapping, cfs_report *report);
