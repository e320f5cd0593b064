#include "cartfs/catalog/table.h"

/* What a pointer file of a table needs in order to judge a new value. */
struct entry_rules {
    struct cfs_pointer_format format;
    uint32_t alignment;
    size_t image_size;
    bool has_null;
    uint32_t null;
};

/* A target of unknown format cannot be decoded, so it need only be aligned and inside the image. */
static bool validate_unknown_target(const cfs_catalog *catalog G_GNUC_UNUSED,
                                    const struct cfs_asset *asset, struct cfs_span content,
                                    GPtrArray *warnings G_GNUC_UNUSED, GError **error)
{
    const struct entry_rules *rules = asset->detail;
    struct cfs_address address = {cfs_span_int(content, 0, content.size, rules->format.order)};
    uint32_t offset = 0;
    if ((rules->has_null && address.value == rules->null) ||
        cfs_span_equal(content, cfs_asset_content(asset))) {
        return true;
    }
    if (!cfs_pointer_resolve(rules->format, address, &offset) || offset >= rules->image_size) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "0x%x leads outside the image; point it at the data", address.value);
    }
    return offset % rules->alignment == 0 ||
           cfs_fail(error, CFS_ERROR_INVALID, "0x%x is not a multiple of %u; align the data",
                    address.value, rules->alignment);
}

static const struct cfs_kind unknown_target_pointer = {
    .noun = "pointer entry",
    .is_pointer = true,
    .validate = validate_unknown_target,
};

const char *cfs_naming_number(cfs_catalog *catalog, const struct cfs_naming *naming, uint32_t slot)
{
    return cfs_scan_text(catalog, naming->hex ? "%0*x" : "%0*u", naming->digits, slot);
}

static const char *path_for(cfs_catalog *catalog, const struct cfs_naming *naming, uint32_t slot,
                            const char *number)
{
    if (naming->only) {
        return naming->only;
    }
    const char *slug = naming->slugs && slot < naming->slug_count ? naming->slugs[slot] : NULL;
    return cfs_arena_join(catalog->arena, naming->folder, "/", number, slug ? "-" : "",
                          slug ? slug : "", naming->leaf ? "/" : "",
                          naming->leaf ? naming->leaf : "", ".bin", NULL);
}

const char *cfs_naming_pointer_path(cfs_catalog *catalog, const char *table, const char *number)
{
    return cfs_arena_join(catalog->arena, "pointers/", table, "/", number, ".bin", NULL);
}

const char *cfs_naming_path(cfs_catalog *catalog, const struct cfs_naming *naming, uint32_t slot)
{
    return path_for(catalog, naming, slot, cfs_naming_number(catalog, naming, slot));
}

/* 0 if only the entry's content can tell. */
static uint32_t entry_size(const struct cfs_table *table)
{
    if (table->pointer.width) {
        return table->pointer.width;
    }
    return table->kind->chain.outer ? 0 : table->kind->size;
}

static uint32_t stride_of(const struct cfs_table *table)
{
    return table->stride ? table->stride : entry_size(table);
}

static struct cfs_address read_address(const struct cfs_image *image, uint32_t offset,
                                       struct cfs_pointer_format format)
{
    return (struct cfs_address){cfs_span_int(image->parts[0], offset, format.width, format.order)};
}

static void add_unknown_target(cfs_catalog *catalog, const struct cfs_image *image,
                               const struct cfs_table *table, struct cfs_asset *pointer,
                               const struct cfs_pointer_row *row)
{
    struct entry_rules *rules = cfs_scan_new(catalog, struct entry_rules, 1);
    *rules = (struct entry_rules){table->pointer, MAX(table->target_alignment, 1),
                                  image->parts[0].size, table->has_null, table->null};
    pointer->detail = rules;
    if (row->has_target) {
        cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, (struct cfs_extent){row->offset, 1},
                       cfs_scan_text(catalog, "the target of %s", pointer->path));
    }
}

struct cfs_asset *cfs_table_scan_slot(cfs_catalog *catalog, const struct cfs_image *image,
                                      const struct cfs_table *table, uint32_t start, uint32_t slot)
{
    uint32_t entry = start + slot * stride_of(table);
    const char *number = cfs_naming_number(catalog, &table->naming, slot);
    const char *path = table->kind ? path_for(catalog, &table->naming, slot, number) : NULL;
    if (table->pointer.width == 0) {
        struct cfs_asset *asset = cfs_scan_asset(catalog, path, table->kind);
        asset->slot = slot;
        cfs_scan_load(catalog, asset, image, entry, UINT32_MAX);
        return asset;
    }

    struct cfs_pointer_row row = {
        .list = table->name, .slot = number, .address = read_address(image, entry, table->pointer)};
    bool is_null = table->has_null && row.address.value == table->null;
    row.has_target = !is_null && cfs_pointer_resolve(table->pointer, row.address, &row.offset);
    struct cfs_asset *pointer =
        cfs_scan_pointer(catalog, image, cfs_naming_pointer_path(catalog, table->name, number),
                         table->kind ? NULL : &unknown_target_pointer,
                         (struct cfs_extent){entry, table->pointer.width}, path);
    pointer->slot = slot;

    struct cfs_asset *asset = NULL;
    if (!table->kind) {
        add_unknown_target(catalog, image, table, pointer, &row);
    } else if (!is_null) {
        row.target = asset = cfs_scan_asset(catalog, path, table->kind);
        asset->slot = slot;
        cfs_scan_pointer_location(
            catalog, asset,
            (struct cfs_pointer_location){.offset = entry, .format = table->pointer});
        if (row.has_target) {
            cfs_scan_load(catalog, asset, image, row.offset, UINT32_MAX);
        } else {
            cfs_scan_damage(asset, cfs_scan_text(catalog, "its pointer 0x%x does not lead to ROM",
                                                 row.address.value));
        }
    }
    cfs_scan_row(catalog, row);
    return asset;
}
