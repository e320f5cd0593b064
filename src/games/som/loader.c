#include "cartfs/games/som/loader.h"

#include "cartfs/catalog/scan.h"

/* Operands in the two versions of the code. */
enum {
    FIRST_BANK = 1,   /* of three consecutive ones */
    FOURTH_BANK = 23, /* for the ids from the last threshold up */
    TABLE_ADDRESS = 10,
    TABLE_BANKS_ADDRESS = 18, /* the table's address plus 2 */
};

enum {
    STOCK_FIRST_BANK = 0xD0000,
    STOCK_FOURTH_BANK = 0xC0000,
    LONG_ENTRY = 3,
};

struct code {
    uint8_t bytes[CFS_SOM_LOADER_SIZE];
};

static const struct code banked_code = {{
    0xA2, 0xCD, 0xCF, 0x00, 0x00, 0xCD, 0x90, 0x10, 0xE8, 0xCF, 0x02, 0x00,
    0xCD, 0x90, 0x09, 0xE8, 0xCF, 0x04, 0x00, 0xCD, 0x90, 0x02, 0xA2, 0xCC,
    0x86, 0x1F, 0xC2, 0x10, 0x0A, 0xAA, 0xBF, 0x04, 0x00, 0xCD, 0x85, 0x1D,
}};

static const struct code long_code = {{
    0xC2, 0x30, 0x85, 0x1D, 0x0A, 0x18, 0x65, 0x1D, 0xAA, 0xBF, 0x00, 0x00,
    0x00, 0x85, 0x1D, 0xE2, 0x20, 0xBF, 0x00, 0x00, 0x00, 0x85, 0x1F, 0xEA,
    0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA, 0xEA,
}};

static const struct cfs_pointer_format long_pointer = {.width = LONG_ENTRY,
                                                       .mapping = CFS_MAPPING_HIROM};

static struct code code_for_banks(uint32_t first, uint32_t fourth)
{
    struct code code = banked_code;
    code.bytes[FIRST_BANK] = (uint8_t)((CFS_SOM_ADDRESS_BASE + first) / CFS_SOM_BANK_SIZE);
    code.bytes[FOURTH_BANK] = (uint8_t)((CFS_SOM_ADDRESS_BASE + fourth) / CFS_SOM_BANK_SIZE);
    return code;
}

/* Assumes a bank from C0 up. With any other bank, read_banked finds that the code differs. */
static uint32_t read_bank(struct cfs_span rom, size_t operand)
{
    return cfs_span_u8(rom, CFS_SOM_LOADER + operand) * CFS_SOM_BANK_SIZE % CFS_SOM_MAX_SIZE;
}

static void set_banks(struct cfs_som_loader *loader, uint32_t first, uint32_t fourth)
{
    for (uint32_t i = 0; i < CFS_SOM_PIECE_BANKS - 1; i++) {
        loader->banks[i] = first + i * CFS_SOM_BANK_SIZE;
    }
    loader->banks[CFS_SOM_PIECE_BANKS - 1] = fourth;
}

static bool read_banked(struct cfs_span rom, struct cfs_som_loader *loader)
{
    uint32_t first = read_bank(rom, FIRST_BANK);
    uint32_t fourth = read_bank(rom, FOURTH_BANK);
    struct code code = code_for_banks(first, fourth);
    if (!cfs_span_matches(rom, CFS_SOM_LOADER, CFS_SPAN(code.bytes)) ||
        first + (CFS_SOM_PIECE_BANKS - 1) * CFS_SOM_BANK_SIZE > CFS_SOM_MAX_SIZE) {
        return false;
    }
    set_banks(loader, first, fourth);
    return true;
}

static bool read_long(struct cfs_span rom, struct cfs_som_loader *loader)
{
    uint32_t address =
        cfs_span_int(rom, CFS_SOM_LOADER + TABLE_ADDRESS, LONG_ENTRY, CFS_LITTLE_ENDIAN);
    struct code code = long_code;
    cfs_put_int(code.bytes + TABLE_ADDRESS, LONG_ENTRY, CFS_LITTLE_ENDIAN, address);
    cfs_put_int(code.bytes + TABLE_BANKS_ADDRESS, LONG_ENTRY, CFS_LITTLE_ENDIAN, address + 2);
    uint32_t table = 0;
    if (!cfs_span_matches(rom, CFS_SOM_LOADER, CFS_SPAN(code.bytes)) ||
        !cfs_pointer_resolve(long_pointer, (struct cfs_address){address}, &table) ||
        !cfs_span_holds(rom, table, CFS_SOM_PIECE_COUNT * LONG_ENTRY)) {
        return false;
    }
    loader->table = table;
    return true;
}

struct cfs_som_loader cfs_som_loader_read(struct cfs_span rom)
{
    struct cfs_som_loader loader = {.type = CFS_SOM_LOADER_UNKNOWN, .table = CFS_SOM_PIECE_TABLE};
    set_banks(&loader, STOCK_FIRST_BANK, STOCK_FOURTH_BANK);
    /* The game tests the thresholds in turn, so one that is below an earlier one acts as equal to
     * it. */
    uint16_t highest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(loader.thresholds); i++) {
        highest = MAX(highest, cfs_span_le16(rom, CFS_SOM_PIECE_TABLE + 2 * i));
        loader.thresholds[i] = highest;
    }
    if (read_banked(rom, &loader)) {
        loader.type = CFS_SOM_LOADER_BANKED;
    } else if (read_long(rom, &loader)) {
        loader.type = CFS_SOM_LOADER_LONG;
    }
    return loader;
}

void cfs_som_loader_claim(const struct cfs_som_loader *loader, cfs_catalog *catalog)
{
    struct cfs_extent code = {CFS_SOM_LOADER, CFS_SOM_LOADER_SIZE};
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, code, "piece loader");
    if (loader->type != CFS_SOM_LOADER_LONG) {
        struct cfs_extent thresholds = {CFS_SOM_PIECE_TABLE, sizeof loader->thresholds};
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, thresholds, "bank thresholds of the pieces");
    }
}

bool cfs_som_loader_is_expanded(const struct cfs_som_loader *loader)
{
    return loader->banks[0] != STOCK_FIRST_BANK ||
           loader->banks[CFS_SOM_PIECE_BANKS - 1] != STOCK_FOURTH_BANK;
}

uint32_t cfs_som_loader_first_id(const struct cfs_som_loader *loader)
{
    return loader->type == CFS_SOM_LOADER_LONG ? 0 : 1;
}

size_t cfs_som_loader_bank(const struct cfs_som_loader *loader, uint32_t id)
{
    size_t bank = 0;
    while (bank < G_N_ELEMENTS(loader->thresholds) && id >= loader->thresholds[bank]) {
        bank++;
    }
    return bank;
}

struct cfs_pointer_location cfs_som_loader_location(const struct cfs_som_loader *loader,
                                                    uint32_t id)
{
    if (loader->type == CFS_SOM_LOADER_LONG) {
        return (struct cfs_pointer_location){.offset = loader->table + LONG_ENTRY * id,
                                             .format = long_pointer};
    }
    return (struct cfs_pointer_location){
        .offset = loader->table + (uint32_t)sizeof loader->thresholds + 2 * (id - 1),
        .format = {.width = 2,
                   .mapping = CFS_MAPPING_HIROM,
                   .base = CFS_SOM_ADDRESS_BASE + loader->banks[cfs_som_loader_bank(loader, id)]},
    };
}

void cfs_som_loader_write(const struct cfs_som_loader *loader, cfs_edit *edit)
{
    for (uint32_t i = 0; i < G_N_ELEMENTS(loader->thresholds); i++) {
        cfs_edit_write_int(edit, CFS_SOM_PIECE_TABLE + 2 * i, 2, CFS_LITTLE_ENDIAN,
                           loader->thresholds[i]);
    }
    struct code code = code_for_banks(loader->banks[0], loader->banks[CFS_SOM_PIECE_BANKS - 1]);
    if (!cfs_span_matches(cfs_edit_image(edit)->parts[0], CFS_SOM_LOADER, CFS_SPAN(code.bytes))) {
        cfs_edit_permit(edit, (struct cfs_extent){CFS_SOM_LOADER, CFS_SOM_LOADER_SIZE});
        cfs_edit_write(edit, CFS_SOM_LOADER, CFS_SPAN(code.bytes));
    }
}
