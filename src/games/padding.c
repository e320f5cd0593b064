#include "cartfs/games/padding.h"

enum {
    CONVINCING_ZEROS = 64,
    LOROM_BANK = 0x8000,
};

uint8_t cfs_padding_filler(struct cfs_span image, struct cfs_extent added)
{
    static const uint8_t zeros[CONVINCING_ZEROS];
    return added.length >= sizeof zeros &&
                   cfs_span_matches(image, cfs_extent_end(added) - sizeof zeros, CFS_SPAN(zeros))
               ? 0x00
               : 0xFF;
}

/* Where the last bytes from `from` on end that are neither filler nor under a RATS tag. */
static uint32_t end_of_unknown(struct cfs_span image, uint32_t from,
                               const struct cfs_growth *growth)
{
    uint32_t found = from;
    while (from < image.size) {
        struct cfs_extent block =
            growth->tags ? growth->tags->find(image, from) : (struct cfs_extent){0};
        block.offset = block.length > 0 ? block.offset : (uint32_t)image.size;
        uint32_t end = block.offset;
        while (end > from && image.data[end - 1] == growth->filler) {
            end--;
        }
        found = end > from ? end : found;
        from = cfs_extent_end(block);
    }
    return found;
}

void cfs_padding_declare_free(cfs_catalog *catalog, struct cfs_span image, struct cfs_extent added)
{
    uint8_t filler = catalog->growth.filler;
    uint32_t end = cfs_extent_end(added);
    uint32_t start = end_of_unknown(cfs_span_slice(image, 0, end), added.offset, &catalog->growth);
    if (start > added.offset) {
        /* Tables and graphics often end in many zeros, so such data keeps the rest of its bank.
         * Among FF, the free range begins at its last byte, so that placement keeps a margin. */
        start = filler == 0x00 ? cfs_round_up(start, LOROM_BANK) : start - 1;
    }
    if (start < end) {
        cfs_scan_declare_free(catalog,
                              (struct cfs_free_range){cfs_extent_between(start, end), filler, 1});
    }
}
