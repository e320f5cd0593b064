#include "cartfs/games/snes.h"

#include "cartfs/catalog/scan.h"
#include "cartfs/image/snes.h"

void cfs_snes_claim_header(cfs_catalog *catalog, enum cfs_mapping mapping)
{
    uint32_t header = cfs_snes_header_offset(mapping);
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                   (struct cfs_extent){header + CFS_SNES_SIZE_BYTE, 1}, "ROM size byte");
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                   (struct cfs_extent){header + CFS_SNES_COMPLEMENT, 4}, "checksum");
}

void cfs_snes_check_size(cfs_catalog *catalog, struct cfs_span image)
{
    /* An extended cartridge has its header in the first bank past 4 MiB. Less than a bank there is
     * only something appended to the file. */
    if (image.size >= (4 << 20) + 0x8000) {
        catalog->read_only = "an image past 4 MiB has a memory map that cartfs does not know; edit "
                             "it before enlarging it";
    }
}

void cfs_snes_fix_checksums(cfs_edit *edit, enum cfs_mapping mapping)
{
    uint32_t header = cfs_snes_header_offset(mapping);
    struct cfs_span image = cfs_image_from(cfs_edit_image(edit), 0);
    uint8_t size_byte = cfs_snes_size_byte(image.size);
    uint16_t checksum = cfs_snes_checksum(image, mapping);

    cfs_edit_write_int(edit, header + CFS_SNES_SIZE_BYTE, 1, CFS_LITTLE_ENDIAN, size_byte);
    cfs_edit_write_int(edit, header + CFS_SNES_COMPLEMENT, 2, CFS_LITTLE_ENDIAN,
                       checksum ^ 0xFFFFu);
    cfs_edit_write_int(edit, header + CFS_SNES_CHECKSUM, 2, CFS_LITTLE_ENDIAN, checksum);
}

void cfs_snes_inspect(const struct cfs_image *image, enum cfs_mapping mapping, cfs_report *report)
{
    struct cfs_span bytes = cfs_image_from(image, 0);
    uint16_t stored = cfs_span_le16(bytes, cfs_snes_header_offset(mapping) + CFS_SNES_CHECKSUM);
    uint16_t right = cfs_snes_checksum(bytes, mapping);
    if (stored != right) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the checksum is 0x%04x and should be 0x%04x; the next save mends it",
                           stored, right);
    }
}
