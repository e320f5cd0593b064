#include "cartfs/games/fe/layout.h"

#include "cartfs/games/fe/kinds.h"

enum {
    FIRST_INDEX_AT = 0x04,
    LONG_ENTRY_SIZE = 72,
    LONG_ENTRY_INSTRUCTION = 0x2048, /* mov r0, #72 */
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

#define TABLE(folder_name, asset_kind)                                                             \
    {                                                                                              \
        .name = (folder_name), .naming = {.folder = (folder_name), .digits = 2, .hex = true},      \
        .kind = (asset_kind), .pointer = CFS_FE_POINTER, .has_null = true,                         \
    }

const struct cfs_table cfs_fe_tables[CFS_FE_LIST_COUNT] = {
    [CFS_FE_MAPS] = TABLE("maps", &cfs_fe_map_kind),
    [CFS_FE_CONFIGS] = TABLE("tile-configs", &cfs_fe_config_kind),
    [CFS_FE_TILESETS] = TABLE("tilesets", &cfs_fe_tileset_kind),
    [CFS_FE_CHANGES] = TABLE("map-changes", &cfs_fe_changes_kind),
    [CFS_FE_TILE_ANIMATIONS] = TABLE("tile-animations", NULL),
    [CFS_FE_PALETTE_ANIMATIONS] = TABLE("palette-animations", NULL),
    [CFS_FE_EVENTS] = TABLE("events", NULL),
    [CFS_FE_WORLD_EVENTS] = {.name = "world-map events"},
    [CFS_FE_PALETTES] = TABLE("palettes", &cfs_fe_palette_kind),
};

bool cfs_fe_follow(struct cfs_span rom, struct cfs_span bytes, size_t at, uint32_t *target)
{
    struct cfs_address stored = {cfs_span_le32(bytes, at)};
    return cfs_pointer_resolve((struct cfs_pointer_format)CFS_FE_POINTER, stored, target) &&
           *target < rom.size;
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
    bool exists = layout->version->list_sites[cfs_fe_roles[role].list] != 0;
    return exists ? cfs_span_u8(entry, cfs_fe_index_at(layout, role)) : 0;
}

struct cfs_fe_slot *cfs_fe_named_slot(const struct cfs_fe_layout *layout, struct cfs_span entry,
                                      enum cfs_fe_role role)
{
    return layout->slots[cfs_fe_roles[role].list][cfs_fe_index(layout, entry, role)];
}

const struct cfs_asset *cfs_fe_chapter_asset(const struct cfs_fe_layout *layout, uint32_t chapter,
                                             enum cfs_fe_role role)
{
    const struct cfs_fe_slot *slot =
        cfs_fe_named_slot(layout, cfs_asset_content(layout->entries[chapter]), role);
    return slot && slot->list == cfs_fe_roles[role].list ? slot->asset : NULL;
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

/* The table whose address lies at `site`; 0 if that is not usable. */
static uint32_t table_at(struct cfs_span rom, uint32_t site)
{
    uint32_t table = 0;
    return site && cfs_fe_follow(rom, rom, site, &table) && table % 4 == 0 ? table : 0;
}

static void find_lists(struct cfs_fe_layout *layout, struct cfs_span rom)
{
    uint32_t first = 0;
    bool split = false;
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        uint32_t start = table_at(rom, layout->version->list_sites[list]);
        layout->lists[list] = start;
        first = first ? first : start;
        split |= start && start != first;
    }
    bool moved = first != layout->version->list;
    layout->arrangement = split ? CFS_FE_SPLIT : moved ? CFS_FE_MOVED : CFS_FE_STOCK;
}

/* No list says how long it is. Split ones are made full length; a moved one began as a copy. */
static uint32_t known_length(const struct cfs_fe_layout *layout, enum cfs_fe_list list)
{
    bool full = layout->arrangement == CFS_FE_SPLIT && layout->lists[list] != layout->version->list;
    return full ? CFS_FE_SLOT_LIMIT : layout->version->slot_count;
}

static struct cfs_fe_slot *slot_at(cfs_catalog *catalog, const struct cfs_fe_layout *layout,
                                   uint32_t offset)
{
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        uint32_t index = (offset - layout->lists[list]) / CFS_FE_POINTER_SIZE;
        if (index < CFS_FE_SLOT_LIMIT && layout->slots[list][index]) {
            return layout->slots[list][index];
        }
    }
    struct cfs_fe_slot *slot = cfs_scan_new(catalog, struct cfs_fe_slot, 1);
    slot->offset = offset;
    return slot;
}

static void make_slots(cfs_catalog *catalog, struct cfs_fe_layout *layout, struct cfs_span rom,
                       enum cfs_fe_list list)
{
    for (uint32_t index = 1; index < CFS_FE_SLOT_LIMIT && layout->lists[list]; index++) {
        uint32_t offset = layout->lists[list] + index * CFS_FE_POINTER_SIZE;
        if (!cfs_span_holds(rom, offset, CFS_FE_POINTER_SIZE)) {
            return;
        }
        struct cfs_fe_slot *slot = slot_at(catalog, layout, offset);
        slot->covered_by |= index < known_length(layout, list) ? 1u << list : 0;
        layout->slots[list][index] = slot;
    }
}

static bool names_sound_asset(const struct cfs_fe_layout *layout, struct cfs_span rom,
                              struct cfs_span entry, enum cfs_fe_role role)
{
    const struct cfs_fe_slot *slot = cfs_fe_named_slot(layout, entry, role);
    return slot && cfs_fe_identify(rom, slot, 1u << cfs_fe_roles[role].list) != CFS_FE_NO_LIST;
}

/* The table has no end mark either: past the stock count, an entry must prove itself. */
static bool is_chapter(const struct cfs_fe_layout *layout, struct cfs_span rom, uint32_t chapter)
{
    struct cfs_extent extent = cfs_fe_entry_extent(layout, chapter);
    if (!cfs_span_holds(rom, extent.offset, extent.length)) {
        return false;
    }
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        struct cfs_extent slots = {layout->lists[list],
                                   known_length(layout, list) * CFS_FE_POINTER_SIZE};
        if (layout->lists[list] && cfs_extent_overlaps(extent, slots)) {
            return false;
        }
    }
    struct cfs_span entry = cfs_span_slice(rom, extent.offset, extent.length);
    return chapter < layout->version->chapter_count ||
           (names_sound_asset(layout, rom, entry, CFS_FE_ROLE_MAP) &&
            names_sound_asset(layout, rom, entry, CFS_FE_ROLE_CONFIG));
}

static void find_chapters(struct cfs_fe_layout *layout, struct cfs_span rom)
{
    const struct cfs_fe_version *version = layout->version;
    bool lengthened = version->multiplier_site &&
                      cfs_span_le16(rom, version->multiplier_site) == LONG_ENTRY_INSTRUCTION;
    layout->entry_size = lengthened ? LONG_ENTRY_SIZE : version->entry_size;
    for (size_t i = 0; i < CFS_FE_CHAPTER_SITES && !layout->chapter_table; i++) {
        layout->chapter_table = table_at(rom, version->chapter_sites[i]);
    }
    while (layout->chapter_table && layout->chapter_count < CFS_FE_CHAPTER_LIMIT &&
           is_chapter(layout, rom, layout->chapter_count)) {
        struct cfs_extent extent = cfs_fe_entry_extent(layout, layout->chapter_count++);
        for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
            struct cfs_fe_slot *slot =
                cfs_fe_named_slot(layout, cfs_span_from(rom, extent.offset), role);
            if (slot) {
                slot->named_as |= 1u << cfs_fe_roles[role].list;
                slot->uses++;
            }
        }
    }
}

/* Where chapters disagree about a slot, its content decides. */
static enum cfs_fe_list type_of(struct cfs_span rom, const struct cfs_fe_slot *slot)
{
    if (!slot->named_as) {
        return cfs_fe_identify(rom, slot, slot->covered_by);
    }
    enum cfs_fe_list first = (enum cfs_fe_list)g_bit_nth_lsf(slot->named_as, -1);
    if (slot->named_as == 1u << first) {
        return first;
    }
    enum cfs_fe_list resembled = cfs_fe_identify(rom, slot, slot->named_as);
    return resembled == CFS_FE_NO_LIST ? first : resembled;
}

static void type_slots(struct cfs_fe_layout *layout, struct cfs_span rom)
{
    g_autoptr(GHashTable) typed = g_hash_table_new(NULL, NULL);
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        for (size_t index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
            struct cfs_fe_slot *slot = layout->slots[list][index];
            if (slot && g_hash_table_add(typed, slot)) {
                slot->list = type_of(rom, slot);
            }
        }
    }
}

struct cfs_fe_layout *cfs_fe_layout_find(cfs_catalog *catalog, struct cfs_span rom, GError **error)
{
    const struct cfs_fe_version *version = cfs_fe_version_of(rom, error);
    if (!version) {
        return NULL;
    }
    struct cfs_fe_layout *layout = cfs_scan_new(catalog, struct cfs_fe_layout, 1);
    layout->version = version;
    find_lists(layout, rom);
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        make_slots(catalog, layout, rom, list);
    }
    find_chapters(layout, rom);
    if (layout->chapter_count == 0) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "the pointer at 0x%x is 0x%08x, which leads to no chapter table in these %zu "
                      "bytes; use a complete %s ROM, of %u bytes or more",
                      version->chapter_sites[0], cfs_span_le32(rom, version->chapter_sites[0]),
                      rom.size, version->name, version->size);
        return NULL;
    }
    type_slots(layout, rom);
    return layout;
}
