#include "cartfs/games/som/space.h"

#include "cartfs/image/snes.h"

enum {
    GROWTH_STEP = 0x100000,
};

/* How a bank that cartfs added begins: a RATS tag for the rest of the bank, then our name. */
#define BANK_TAG                                                                                   \
    CFS_SPAN_TEXT("STAR\xF7\xFF\x08\x00"                                                           \
                  "cartfs")

/* Where the retail pieces lie. */
static const struct cfs_extent areas[] = {{0xC0C00, 34545}, {0xCF000, 2978}, {0xD0804, 193786}};

/* The gaps beside those areas. Each is free only if it holds one repeated byte. */
static const struct cfs_extent gaps[] = {
    {0xC0BAA, 86}, {0xC92F1, 191}, {0xCFBA2, 1118}, {0xFFCFE, 770}};

static struct cfs_extent added_part(struct cfs_span rom)
{
    return cfs_extent_between(CFS_SOM_STOCK_SIZE, (uint32_t)MIN(rom.size, CFS_SOM_MAX_SIZE));
}

static bool is_our_bank(struct cfs_span rom, uint32_t offset)
{
    return offset % CFS_SOM_BANK_SIZE == 0 && cfs_span_matches(rom, offset, BANK_TAG);
}

/* Declares the bytes past the stock size that the loader can reach and no other tool has tagged. */
static void declare_added_part(cfs_catalog *catalog, const struct cfs_som_loader *loader,
                               struct cfs_span rom)
{
    g_autoptr(cfs_extents) piece_space = cfs_extents_new();
    if (loader->type == CFS_SOM_LOADER_LONG) {
        cfs_extents_add(piece_space, added_part(rom));
    }
    for (size_t i = 0; i < CFS_SOM_PIECE_BANKS; i++) {
        struct cfs_extent bank = {loader->banks[i], CFS_SOM_BANK_SIZE};
        cfs_extents_add(piece_space, cfs_extent_clip(bank, added_part(rom)));
    }
    for (struct cfs_extent block = cfs_rats.find(rom, CFS_SOM_STOCK_SIZE); block.length > 0;
         block = cfs_rats.find(rom, cfs_extent_end(block))) {
        if (is_our_bank(rom, block.offset)) {
            struct cfs_extent tag = {block.offset, (uint32_t)BANK_TAG.size};
            cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, tag, "tag of a bank of pieces");
        } else {
            cfs_extents_remove(piece_space, block);
        }
    }
    for (uint32_t i = 0; i < piece_space->count; i++) {
        cfs_scan_declare_free(catalog,
                              (struct cfs_free_range){piece_space->runs[i], CFS_SOM_FILLER, 1});
    }
}

static bool is_in_reach(const struct cfs_som_loader *loader, struct cfs_extent range)
{
    for (size_t i = 0; i < CFS_SOM_PIECE_BANKS; i++) {
        if (cfs_extent_overlaps(range, (struct cfs_extent){loader->banks[i], CFS_SOM_BANK_SIZE})) {
            return true;
        }
    }
    return false;
}

static const char *advice_for(const struct cfs_som_loader *loader)
{
    if (loader->type == CFS_SOM_LOADER_LONG) {
        return "the image has no blank bank left, so simplify this piece";
    }
    return cfs_som_loader_is_expanded(loader)
               ? "the image is already expanded, so simplify this piece or another"
               : "run `cartfs expand` on the image, or simplify this piece or another";
}

/* Expanding copies the first bank to behind the stock image, with the checksum of that moment. */
static void claim_mirrored_checksum(cfs_catalog *catalog, struct cfs_span rom)
{
    uint32_t header = cfs_snes_header_offset(CFS_MAPPING_HIROM);
    uint32_t mirror = CFS_SOM_STOCK_SIZE + header;
    if (cfs_span_matches(rom, mirror, cfs_span_slice(rom, header, CFS_SNES_TITLE_SIZE))) {
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                       (struct cfs_extent){mirror + CFS_SNES_COMPLEMENT, 4}, "mirrored checksum");
    }
}

void cfs_som_space_declare(cfs_catalog *catalog, const struct cfs_som_loader *loader,
                           struct cfs_span rom)
{
    catalog->growth.filler = CFS_SOM_FILLER;
    catalog->growth.advice = advice_for(loader);
    if (loader->type == CFS_SOM_LOADER_UNKNOWN) {
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(areas); i++) {
        if (is_in_reach(loader, areas[i])) {
            cfs_scan_declare_free(catalog, (struct cfs_free_range){areas[i], CFS_SOM_FILLER, 1});
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        if (is_in_reach(loader, gaps[i])) {
            uint8_t first = cfs_span_u8(rom, gaps[i].offset);
            cfs_scan_declare_free(catalog, (struct cfs_free_range){gaps[i], first, gaps[i].length});
            cfs_scan_declare_free(catalog, (struct cfs_free_range){gaps[i], CFS_SOM_FILLER, 1});
        }
    }
    claim_mirrored_checksum(catalog, rom);
    declare_added_part(catalog, loader, rom);
}

/* A hack may have put its own data over a piece that no map lists, and nearly any bytes decode as a
 * piece. Such data seldom happens to end exactly at the next piece, an end mark or our filler. */
static bool is_surely_a_piece(const cfs_catalog *catalog, const cfs_extents *starts,
                              struct cfs_span rom, const struct cfs_asset *piece)
{
    const struct cfs_som *som = catalog->detail;
    uint32_t end = cfs_extent_end(piece->stored);
    return som->slots[piece->slot].listed || cfs_som_is_null_offset(end) ||
           cfs_extents_overlap(starts, (struct cfs_extent){end, 1}) ||
           cfs_span_u8(rom, end) == CFS_SOM_FILLER;
}

void cfs_som_space_mark_foreign(cfs_catalog *catalog, struct cfs_span rom)
{
    g_autoptr(cfs_extents) piece_space = cfs_extents_new();
    g_autoptr(cfs_extents) starts = cfs_extents_new();
    for (guint i = 0; i < catalog->free_ranges->len; i++) {
        cfs_extents_add(piece_space,
                        g_array_index(catalog->free_ranges, struct cfs_free_range, i).extent);
    }
    const struct cfs_som *som = catalog->detail;
    for (uint32_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        if (som->slots[id].piece) {
            cfs_extents_add(starts, som->slots[id].piece->stored);
        }
    }
    for (uint32_t id = 0; id < CFS_SOM_PIECE_COUNT; id++) {
        struct cfs_asset *piece = som->slots[id].piece;
        if (piece) {
            struct cfs_extent range = cfs_extents_run_at(piece_space, piece->stored.offset);
            piece->may_be_foreign = !cfs_extent_contains(range, piece->stored) ||
                                    (cfs_extent_end(piece->stored) != cfs_extent_end(range) &&
                                     !is_surely_a_piece(catalog, starts, rom, piece));
        }
    }
}

static bool is_blank(const cfs_catalog *catalog, struct cfs_span rom, uint32_t offset)
{
    struct cfs_extent bank = {offset, CFS_SOM_BANK_SIZE};
    struct cfs_span bytes = cfs_span_slice(rom, offset, CFS_SOM_BANK_SIZE);
    return (bytes.data[0] == 0x00 || bytes.data[0] == 0xFF) &&
           memcmp(bytes.data, bytes.data + 1, bytes.size - 1) == 0 &&
           !cfs_extents_overlap(catalog->claimed, bank);
}

/* Where `length` bytes of new banks should start. The caller checks that they end below 4 MiB. */
static uint32_t choose_banks(const cfs_catalog *catalog, struct cfs_span rom, uint32_t length)
{
    uint32_t lowest = CFS_SOM_STOCK_SIZE + CFS_SOM_BANK_SIZE;
    uint32_t end = MAX(cfs_round_up((uint32_t)rom.size, CFS_SOM_BANK_SIZE), lowest);
    uint32_t blank = end;
    while (blank > lowest && is_blank(catalog, rom, blank - CFS_SOM_BANK_SIZE)) {
        blank -= CFS_SOM_BANK_SIZE;
    }
    for (struct cfs_extent block = cfs_rats.find(rom, CFS_SOM_STOCK_SIZE); block.length > 0;
         block = cfs_rats.find(rom, cfs_extent_end(block))) {
        blank = MAX(blank, cfs_round_up(cfs_extent_end(block), CFS_SOM_BANK_SIZE));
    }
    if (is_our_bank(rom, blank - CFS_SOM_BANK_SIZE)) {
        return blank;
    }
    if (end + length <= CFS_SOM_MAX_SIZE) {
        return MAX(end, blank);
    }
    /* The randomizer pads to the largest size and fills that from the bottom, keeping no record.
     * Its data may end in blanks, so one bank is left between. */
    return blank + CFS_SOM_BANK_SIZE;
}

uint32_t cfs_som_space_add_banks(cfs_edit *edit, uint32_t count)
{
    struct cfs_span rom = cfs_edit_image(edit)->parts[0];
    uint32_t length = count * CFS_SOM_BANK_SIZE;
    uint32_t first = choose_banks(cfs_edit_catalog(edit), rom, length);
    if (first + length > CFS_SOM_MAX_SIZE) {
        return 0;
    }
    /* Some graphics sets read past the stock image's end, where the console mirrors its start. */
    g_autoptr(GBytes) mirror =
        rom.size == CFS_SOM_STOCK_SIZE ? g_bytes_new(rom.data, CFS_SOM_BANK_SIZE) : NULL;
    cfs_edit_grow(edit, 0, cfs_round_up(first + length, GROWTH_STEP), 0x00);
    if (mirror) {
        cfs_edit_write(edit, CFS_SOM_STOCK_SIZE, cfs_span_of(mirror));
    }
    for (uint32_t bank = first; bank < first + length; bank += CFS_SOM_BANK_SIZE) {
        struct cfs_extent tag = {bank, (uint32_t)BANK_TAG.size};
        cfs_edit_permit(edit, tag);
        cfs_edit_write(edit, bank, BANK_TAG);
        cfs_edit_add_free(edit, cfs_extent_between(cfs_extent_end(tag), bank + CFS_SOM_BANK_SIZE),
                          CFS_SOM_FILLER);
    }
    return first;
}
