#include "cartfs/games/fe/layout.h"

#include "cartfs/catalog/edit.h"

enum {
    FIRST_INDEX_AT = 0x04
};

const struct cfs_fe_role_rules cfs_fe_roles[CFS_FE_ROLE_COUNT] = {
    [CFS_FE_ROLE_TILESET] = {"tileset", CFS_FE_TILESETS, false},
    [CFS_FE_ROLE_TILESET2] = {"tileset2", CFS_FE_TILESETS, true},
    [CFS_FE_ROLE_PALETTE] = {"palette", CFS_FE_PALETTES, false},
    [CFS_FE_ROLE_CONFIG] = {"tile-config", CFS_FE_CONFIGS, false},
    [CFS_FE_ROLE_MAP] = {"map", CFS_FE_MAPS, false},
    [CFS_FE_ROLE_TILE_ANIMATION] = {"tile-animation", CFS_FE_TILE_ANIMATIONS, true},
    [CFS_FE_ROLE_PALETTE_ANIMATION] = {"palette-animation", CFS_FE_PALETTE_ANIMATIONS, true},
    [CFS_FE_ROLE_CHANGES] = {"map-changes", CFS_FE_CHANGES, true},
    [CFS_FE_ROLE_EVENTS] = {"events", CFS_FE_EVENTS, true},
    [CFS_FE_ROLE_WORLD_EVENTS] = {"world-map-events", CFS_FE_WORLD_EVENTS, true},
};

bool cfs_fe_follow(struct cfs_span rom, struct cfs_span bytes, size_t at, uint32_t *target)
{
    struct cfs_address stored = {cfs_span_le32(bytes, at)};
    return cfs_pointer_resolve((struct cfs_pointer_format)CFS_FE_POINTER, stored, target) &&
           *target < rom.size;
}

void cfs_fe_point(cfs_edit *edit, uint32_t at, uint32_t target)
{
    cfs_edit_permit(edit, (struct cfs_extent){at, CFS_FE_POINTER_SIZE});
    cfs_edit_repoint(edit, &(struct cfs_pointer_location){.offset = at, .format = CFS_FE_POINTER},
                     target);
}

struct cfs_extent cfs_fe_entry_extent(const struct cfs_fe_layout *layout, uint32_t chapter)
{
    return (struct cfs_extent){layout->chapter_table + chapter * layout->entry_size,
                               layout->entry_size};
}

uint32_t cfs_fe_index_at(const struct cfs_fe_layout *layout, enum cfs_fe_role role)
{
    return role < CFS_FE_ROLE_EVENTS ? FIRST_INDEX_AT + role
                                     : layout->version->events_at + (role - CFS_FE_ROLE_EVENTS);
}

uint8_t cfs_fe_index(const struct cfs_fe_layout *layout, struct cfs_span entry,
                     enum cfs_fe_role role)
{
    bool exists = layout->version->list_locations[cfs_fe_roles[role].list] != 0;
    return exists ? cfs_span_u8(entry, cfs_fe_index_at(layout, role)) : 0;
}

struct cfs_fe_slot *cfs_fe_named_slot(const struct cfs_fe_layout *layout, struct cfs_span entry,
                                      enum cfs_fe_role role)
{
    return layout->slots[cfs_fe_roles[role].list][cfs_fe_index(layout, entry, role)];
}

unsigned cfs_fe_count_uses(const struct cfs_fe_layout *layout, struct cfs_span entry,
                           const struct cfs_fe_slot *slot)
{
    unsigned uses = 0;
    for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
        uses += cfs_fe_named_slot(layout, entry, role) == slot;
    }
    return uses;
}

const struct cfs_asset *cfs_fe_chapter_asset(const struct cfs_fe_layout *layout, uint32_t chapter,
                                             enum cfs_fe_role role)
{
    const struct cfs_fe_slot *slot =
        cfs_fe_named_slot(layout, cfs_asset_content(layout->entries[chapter]), role);
    return chapter < layout->first_foreign && slot && slot->list == cfs_fe_roles[role].list
               ? slot->asset
               : NULL;
}

char *cfs_fe_art_name(const struct cfs_fe_layout *layout, uint32_t chapter)
{
    struct cfs_span entry = cfs_asset_content(layout->entries[chapter]);
    return g_strdup_printf("%02X%02X%02X%02X", cfs_fe_index(layout, entry, CFS_FE_ROLE_TILESET),
                           cfs_fe_index(layout, entry, CFS_FE_ROLE_TILESET2),
                           cfs_fe_index(layout, entry, CFS_FE_ROLE_PALETTE),
                           cfs_fe_index(layout, entry, CFS_FE_ROLE_CONFIG));
}

GPtrArray *cfs_fe_partners(const struct cfs_fe_layout *layout, const struct cfs_asset *asset,
                           enum cfs_fe_role role, enum cfs_fe_role other)
{
    GPtrArray *partners = g_ptr_array_new();
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        const struct cfs_asset *partner = cfs_fe_chapter_asset(layout, chapter, other);
        if (partner && partner->content && cfs_fe_chapter_asset(layout, chapter, role) == asset &&
            !g_ptr_array_find(partners, partner, NULL)) {
            g_ptr_array_add(partners, (gpointer)partner);
        }
    }
    return partners;
}

uint32_t cfs_fe_table_at(struct cfs_span rom, uint32_t location)
{
    uint32_t table = 0;
    return location && cfs_fe_follow(rom, rom, location, &table) && table % 4 == 0 ? table : 0;
}
