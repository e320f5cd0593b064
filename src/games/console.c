#include "cartfs/games/console.h"

#include "cartfs/catalog/scan.h"

void cfs_console_scan(const struct cfs_console *console, struct cfs_span image,
                      cfs_catalog *catalog)
{
    uint32_t size = (uint32_t)image.size;
    catalog->console = console;
    catalog->summed = (struct cfs_summed){
        size, console->find_summed_end ? console->find_summed_end(image) : size};
    for (size_t i = 0; i < G_N_ELEMENTS(console->fields); i++) {
        struct cfs_header_field field = console->fields[i];
        field.extent.offset += console->header.offset;
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, field.extent, field.name);
    }
    if (console->unmapped_size && size >= console->unmapped_size) {
        catalog->read_only = cfs_scan_text(catalog,
                                           "an image past %u MiB has a memory map that cartfs does "
                                           "not know; edit it before enlarging it",
                                           console->largest >> 20);
    }
}

static GBytes *fixed_header(const cfs_catalog *catalog, struct cfs_span image)
{
    const struct cfs_console *console = catalog->console;
    GByteArray *header = g_byte_array_new();
    cfs_append(header, cfs_span_slice(image, console->header.offset, console->header.length));
    if (console->fix_header && header->len == console->header.length) {
        console->fix_header(console, image, catalog->summed, header->data);
    }
    return g_byte_array_free_to_bytes(header);
}

void cfs_console_fix_checksums(const struct cfs_game *game G_GNUC_UNUSED, cfs_edit *edit)
{
    const struct cfs_console *console = cfs_edit_catalog(edit)->console;
    g_autoptr(GBytes) header = fixed_header(cfs_edit_catalog(edit), cfs_edit_image(edit)->parts[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(console->fields); i++) {
        struct cfs_extent field = console->fields[i].extent;
        cfs_edit_write(edit, console->header.offset + field.offset,
                       cfs_span_slice(cfs_span_of(header), field.offset, field.length));
    }
}

void cfs_console_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                         cfs_report *report)
{
    const struct cfs_console *console = catalog->console;
    g_autoptr(GBytes) header = fixed_header(catalog, image->parts[0]);
    /* The checksum is the last word of its field; the SNES keeps its complement in front. */
    uint32_t at = cfs_extent_end(console->fields[0].extent) - 2;
    enum cfs_byte_order order = console->checksum_order;
    uint32_t stored = cfs_span_int(image->parts[0], console->header.offset + at, 2, order);
    uint32_t right = cfs_span_int(cfs_span_of(header), at, 2, order);
    if (console->fix_header && stored != right) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the checksum is 0x%04x and should be 0x%04x; the next save fixes it",
                           stored, right);
    }
    if (catalog->read_only) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "read-only: %s", catalog->read_only);
    }
}
