/* Finding the chapter table and the pointer lists, their lengths, and the type of each slot. */
#include "cartfs/games/fe/kinds.h"

enum {
    NEEDED_INDEXES = 4, /* the roles that are not optional */
    LONG_ENTRY_SIZE = 72,
    MOVE_TO_R0 = 0x20, /* the high byte of `mov r0, #n` */
};

static void find_lists(struct cfs_fe_layout *layout, struct cfs_span rom)
{
    uint32_t first = 0;
    bool split = false;
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        uint32_t start = cfs_fe_table_at(rom, layout->version->list_locations[list]);
        layout->lists[list] = start;
        first = first ? first : start;
        split |= start && start != first;
    }
    bool moved = first != layout->version->list;
    layout->arrangement = split ? CFS_FE_SPLIT : moved ? CFS_FE_MOVED : CFS_FE_STOCK;
}

/* How many slots fit between `start` and the next table, at most CFS_FE_SLOT_LIMIT + 1. */
static uint32_t slots_before_next_table(const struct cfs_fe_layout *layout, uint32_t start)
{
    uint32_t end = start + (CFS_FE_SLOT_LIMIT + 1) * CFS_FE_POINTER_SIZE;
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        end = layout->lists[list] > start ? MIN(end, layout->lists[list]) : end;
    }
    end = layout->chapter_table > start ? MIN(end, layout->chapter_table) : end;
    return (end - start) / CFS_FE_POINTER_SIZE;
}

/* The ROM does not store a list's length. A moved list began as a copy of the stock one, and so has
 * at least that many slots. Split lists have up to 256, and the last of several that lie end to end
 * is taken to be as long as the one before it. */
static uint32_t known_length(const struct cfs_fe_layout *layout, uint32_t start)
{
    uint32_t most = slots_before_next_table(layout, start);
    if (layout->arrangement != CFS_FE_SPLIT || start == layout->version->list) {
        return MIN(most, layout->version->slot_count);
    }
    uint32_t length = CFS_FE_SLOT_LIMIT;
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        if (layout->lists[list] && layout->lists[list] < start) {
            length = MIN(length, (start - layout->lists[list]) / CFS_FE_POINTER_SIZE);
        }
    }
    return most <= CFS_FE_SLOT_LIMIT ? most : length;
}

/* An index can reach past its list's end. What lies there must not be written as a slot if it is
 * another list's slot 0, which has to stay null, or the first row of the chapter table. */
static bool begins_another_table(const struct cfs_fe_layout *layout, uint32_t offset)
{
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        if (layout->lists[list] == offset) {
            return true;
        }
    }
    return offset == layout->chapter_table;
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
        if (!cfs_span_holds(rom, offset, CFS_FE_POINTER_SIZE) ||
            begins_another_table(layout, offset)) {
            return;
        }
        struct cfs_fe_slot *slot = slot_at(catalog, layout, offset);
        slot->covered_by |= index < layout->lengths[list] ? 1u << list : 0;
        slot->is_null = cfs_span_le32(rom, offset) == 0;
        layout->slots[list][index] = slot;
    }
}

static bool names_valid_asset(const struct cfs_fe_layout *layout, struct cfs_span rom,
                              struct cfs_span entry, enum cfs_fe_role role)
{
    const struct cfs_fe_slot *slot = cfs_fe_named_slot(layout, entry, role);
    return slot && cfs_fe_identify(rom, slot, 1u << cfs_fe_roles[role].list) != CFS_FE_NO_LIST;
}

static struct cfs_span row_of(const struct cfs_fe_layout *layout, struct cfs_span rom,
                              uint32_t chapter)
{
    struct cfs_extent extent = cfs_fe_entry_extent(layout, chapter);
    return cfs_span_slice(rom, extent.offset, extent.length);
}

/* Whether the row lies inside the ROM and clear of the lists. */
static bool row_fits(const struct cfs_fe_layout *layout, struct cfs_span rom, uint32_t chapter)
{
    struct cfs_extent extent = cfs_fe_entry_extent(layout, chapter);
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        struct cfs_extent slots = {layout->lists[list],
                                   layout->lengths[list] * CFS_FE_POINTER_SIZE};
        if (cfs_extent_overlaps(extent, slots)) {
            return false;
        }
    }
    return chapter < CFS_FE_CHAPTER_LIMIT && cfs_span_holds(rom, extent.offset, extent.length);
}

/* The table has no end mark. A row past the stock count is a chapter only if its map and tile
 * config decode. */
static bool is_chapter(const struct cfs_fe_layout *layout, struct cfs_span rom, uint32_t chapter)
{
    struct cfs_span entry = row_of(layout, rom, chapter);
    return row_fits(layout, rom, chapter) &&
           (chapter < layout->version->chapter_count ||
            (names_valid_asset(layout, rom, entry, CFS_FE_ROLE_MAP) &&
             names_valid_asset(layout, rom, entry, CFS_FE_ROLE_CONFIG)));
}

/* Scores the four indexes that every chapter needs: 1 for each that names a valid asset, -1 for
 * each that names something else, and 0 for an index of 0. */
static int score_row(const struct cfs_fe_layout *layout, struct cfs_span rom, uint32_t chapter)
{
    struct cfs_span entry = row_of(layout, rom, chapter);
    int score = 0;
    for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
        if (!cfs_fe_roles[role].optional && cfs_fe_index(layout, entry, role) != 0) {
            score += names_valid_asset(layout, rom, entry, role) ? 1 : -1;
        }
    }
    return score;
}

uint32_t cfs_fe_find_stray_chapter(const struct cfs_fe_layout *layout, struct cfs_span rom)
{
    for (uint32_t row = layout->chapter_count; row_fits(layout, rom, row); row++) {
        if (is_chapter(layout, rom, row) && score_row(layout, rom, row) == NEEDED_INDEXES) {
            return row;
        }
    }
    return 0;
}

/* A hack's own table may be shorter than the stock one, with other data right behind it. */
static uint32_t find_first_foreign(const struct cfs_fe_layout *layout, struct cfs_span rom)
{
    uint32_t first = layout->chapter_count;
    if (layout->chapter_table == layout->version->chapter_table ||
        layout->chapter_count > layout->version->chapter_count) {
        return first;
    }
    for (uint32_t row = layout->chapter_count; row-- > 0;) {
        int score = score_row(layout, rom, row);
        if (score > 0) {
            break;
        }
        first = score < 0 ? row : first;
    }
    return first;
}

static void find_chapter_table(struct cfs_fe_layout *layout, struct cfs_span rom)
{
    const struct cfs_fe_version *version = layout->version;
    uint32_t location = version->multiplier_location;
    bool is_stated = location && cfs_span_u8(rom, location + 1) == MOVE_TO_R0;
    layout->stated_entry_size = is_stated ? cfs_span_u8(rom, location) : version->entry_size;
    layout->entry_size =
        layout->stated_entry_size == LONG_ENTRY_SIZE ? LONG_ENTRY_SIZE : version->entry_size;
    for (size_t i = 0; i < CFS_FE_CHAPTER_LOCATIONS && !layout->chapter_table; i++) {
        layout->chapter_table = cfs_fe_table_at(rom, version->chapter_locations[i]);
    }
}

static void find_chapters(struct cfs_fe_layout *layout, struct cfs_span rom)
{
    while (layout->chapter_table && is_chapter(layout, rom, layout->chapter_count)) {
        layout->chapter_count++;
    }
    layout->first_foreign = find_first_foreign(layout, rom);
    for (uint32_t chapter = 0; chapter < layout->first_foreign; chapter++) {
        for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
            struct cfs_fe_slot *slot =
                cfs_fe_named_slot(layout, row_of(layout, rom, chapter), role);
            if (slot) {
                slot->named_as |= 1u << cfs_fe_roles[role].list;
                slot->uses++;
            }
        }
    }
}

/* A slot has the type by which chapters name it. If none does, or they disagree, its content
 * decides. */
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
    find_chapter_table(layout, rom);
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        layout->lengths[list] = layout->lists[list] ? known_length(layout, layout->lists[list]) : 0;
        make_slots(catalog, layout, rom, list);
    }
    find_chapters(layout, rom);
    if (layout->chapter_count == 0) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "the pointer at 0x%x is 0x%08x, which leads to no chapter table in these %zu "
                      "bytes; use a complete %s ROM, of %u bytes or more",
                      version->chapter_locations[0],
                      cfs_span_le32(rom, version->chapter_locations[0]), rom.size, version->name,
                      version->size);
        return NULL;
    }
    type_slots(layout, rom);
    return layout;
}
