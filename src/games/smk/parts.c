#include "cartfs/games/smk/parts.h"

void cfs_smk_protect(cfs_catalog *catalog, size_t first, const char *reason)
{
    for (size_t i = first; reason && i < catalog->assets->len; i++) {
        struct cfs_asset *asset = g_ptr_array_index(catalog->assets, i);
        asset->read_only = reason;
    }
}

struct cfs_asset *cfs_smk_scan_slot(cfs_catalog *catalog, const struct cfs_image *image,
                                    const struct cfs_table *table, enum cfs_smk_table which,
                                    uint32_t slot)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_smk_location location = rom->tables[which];
    size_t first = catalog->assets->len;
    struct cfs_asset *asset = cfs_table_scan_slot(catalog, image, table, location.offset, slot);
    if (asset->damage && asset->kind->chain.outer && !cfs_smk_is_us(rom)) {
        /* Epic Edit lets the other releases' streams cross a bank. We read those and write none. */
        asset->damage = asset->read_only = NULL;
        struct cfs_placement *placement = cfs_scan_copy_placement(catalog, asset);
        placement->bank_size = 0;
        cfs_scan_load(catalog, asset, image,
                      cfs_smk_follow(image->parts[0], location.offset + 3 * slot), CFS_SMK_BANK);
        placement->bank_size = CFS_SMK_BANK;
    }
    uint32_t width = table->pointer.width;
    if (width > 0 && !cfs_span_holds(image->parts[0], location.offset + width * slot, width)) {
        location.read_only = "the code puts its pointer past the end of the image";
    }
    cfs_smk_protect(catalog, first, location.read_only);
    return asset;
}

struct cfs_asset *cfs_smk_scan_record(cfs_catalog *catalog, const struct cfs_image *image,
                                      const char *path, const struct cfs_kind *kind,
                                      uint32_t offset)
{
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, kind);
    cfs_scan_load(catalog, asset, image, offset, UINT32_MAX);
    return asset;
}

struct cfs_asset *cfs_smk_scan_shared_record(cfs_catalog *catalog, const struct cfs_image *image,
                                             const char *path, const struct cfs_kind *kind,
                                             uint32_t offset)
{
    for (size_t i = catalog->assets->len; i > 0; i--) {
        const struct cfs_asset *earlier = cfs_catalog_at(catalog, i - 1);
        if (earlier->kind == kind && earlier->content && !earlier->read_only &&
            earlier->stored.offset == offset) {
            cfs_scan_symlink(catalog, path, earlier->path);
            return NULL;
        }
    }
    return cfs_smk_scan_record(catalog, image, path, kind, offset);
}

bool cfs_smk_is_unchanged(const struct cfs_asset *asset, struct cfs_span content, size_t at,
                          size_t size)
{
    return cfs_span_matches(cfs_asset_content(asset), at, cfs_span_slice(content, at, size));
}

bool cfs_smk_check_row(const struct cfs_asset *asset, const cfs_rows *rows, size_t index,
                       const uint32_t *limits, GError **error)
{
    const struct cfs_record_shape *shape = &asset->kind->shape.records;
    for (size_t i = 0; i < shape->field_count; i++) {
        uint32_t value = cfs_row_value(cfs_rows_at(rows, index), i);
        if (value > limits[i]) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "record %zu has 0x%x as its %s; use at most 0x%x", index, value,
                            shape->fields[i].name, limits[i]);
        }
    }
    return true;
}
