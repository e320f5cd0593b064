#include "cartfs/games/profile/entry.h"

#include "cartfs/catalog/place.h"

const char *cfs_profile_path(cfs_catalog *catalog, const struct cfs_profile_table *table,
                             uint32_t slot)
{
    const char *path = cfs_naming_path(catalog, &table->naming, slot);
    if (table->part_count == 0 && table->holds != CFS_HOLDS_SIZE) {
        return path;
    }
    return cfs_scan_text(catalog, "%.*s%s", (int)(strlen(path) - strlen(".bin")), path,
                         table->part_count > 0 ? "" : ".txt");
}

struct cfs_asset *cfs_profile_entry_file(const struct cfs_profile_entry *entry, size_t index)
{
    for (size_t i = 0; entry->parts && i < entry->table->part_count; i++) {
        if (entry->parts[i].asset && index-- == 0) {
            return entry->parts[i].asset;
        }
    }
    return !entry->parts && index == 0 ? entry->asset : NULL;
}

struct cfs_placement cfs_profile_entry_placement(const struct cfs_profile_entry *entry)
{
    return cfs_placement_within_reach(entry->table->kind.placement, entry->asset);
}

static void damage_as_cut_off(cfs_catalog *catalog, struct cfs_asset *asset, uint32_t offset,
                              uint32_t size)
{
    asset->stored = (struct cfs_extent){offset, 1};
    cfs_scan_damage(asset, cfs_scan_text(catalog, "no %s at 0x%x: there are not %u bytes there",
                                         asset->kind->noun, offset, size));
}

static void load_size(cfs_catalog *catalog, const struct cfs_profile_table *table,
                      struct cfs_asset *asset, const struct cfs_image *image, uint32_t offset)
{
    asset->stored = (struct cfs_extent){offset, table->item_size};
    struct cfs_span bytes = cfs_image_slice(image, asset->stored);
    uint32_t sides[G_N_ELEMENTS(table->sides)];
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        const struct cfs_field *field = &table->sides[i];
        sides[i] = cfs_field_get(field, bytes, field->offset) + table->side_bias;
    }
    if (bytes.size < table->item_size) {
        damage_as_cut_off(catalog, asset, offset, table->item_size);
    } else {
        cfs_scan_content(catalog, asset, cfs_size_file_text(sides[0], sides[1]));
    }
}

void cfs_profile_load_asset(cfs_catalog *catalog, const struct cfs_profile_entry *entry,
                            struct cfs_asset *asset, const struct cfs_image *image, uint32_t offset)
{
    const struct cfs_profile_table *table = entry->table;
    if (table->holds == CFS_HOLDS_SIZE) {
        load_size(catalog, table, asset, image, offset);
        return;
    }
    if (entry->size_entry) {
        asset->width = (uint16_t)entry->size_entry->width;
        asset->height = (uint16_t)entry->size_entry->height;
    }
    asset->size = table->size || table->size_table ? entry->size : asset->size;
    bool is_bounded = table->length && !table->kind.chain.outer;
    cfs_scan_load(catalog, asset, image, offset, is_bounded ? entry->size : UINT32_MAX);
    if (table->length && asset->content && g_bytes_get_size(asset->content) != entry->size) {
        damage_as_cut_off(catalog, asset, offset, entry->size);
    }
}

struct cfs_extent cfs_profile_try_offset(const struct cfs_profile_entry *entry,
                                         const struct cfs_image *image, uint32_t offset)
{
    g_autoptr(cfs_catalog) trial = cfs_scan_begin();
    struct cfs_asset *asset = cfs_scan_asset(trial, "", &entry->table->kind);
    cfs_profile_load_asset(trial, entry, asset, image, offset);
    return asset->content ? asset->stored : (struct cfs_extent){0, 0};
}
