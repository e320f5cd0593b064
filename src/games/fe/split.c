#include "cartfs/games/fe/split.h"

#include "cartfs/catalog/place.h"

enum {
    LIST_SIZE = CFS_FE_SLOT_LIMIT * CFS_FE_POINTER_SIZE
};

/* The order of the new lists. */
static const uint8_t groups[CFS_FE_LIST_COUNT] = {
    [CFS_FE_CONFIGS] = 0,
    [CFS_FE_TILESETS] = 1,
    [CFS_FE_PALETTES] = 1,
    [CFS_FE_TILE_ANIMATIONS] = 2,
    [CFS_FE_PALETTE_ANIMATIONS] = 2,
    [CFS_FE_MAPS] = 3,
    [CFS_FE_CHANGES] = 4,
    [CFS_FE_EVENTS] = 5,
    [CFS_FE_WORLD_EVENTS] = 6,
};

static uint32_t total_size(const struct cfs_fe_version *version)
{
    bool has_world = version->list_locations[CFS_FE_WORLD_EVENTS] != 0;
    return (groups[has_world ? CFS_FE_WORLD_EVENTS : CFS_FE_EVENTS] + 1U) * LIST_SIZE;
}

static uint32_t list_start(enum cfs_fe_list list)
{
    return (uint32_t)groups[list] * LIST_SIZE;
}

bool cfs_fe_stay_together(enum cfs_fe_list a, enum cfs_fe_list b)
{
    return groups[a] == groups[b];
}

bool cfs_fe_can_split(const struct cfs_fe_layout *layout)
{
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        for (enum cfs_fe_list other = 0; cfs_fe_tables[list].kind && other < CFS_FE_LIST_COUNT;
             other++) {
            bool is_shared =
                layout->lists[list] == layout->lists[other] && !cfs_fe_stay_together(list, other);
            if (is_shared || layout->lists[list] == layout->version->list) {
                return true;
            }
        }
    }
    return false;
}

struct cfs_extent cfs_fe_split_extent(const struct cfs_fe_layout *layout, struct cfs_span rom)
{
    struct cfs_extent all = {layout->lists[CFS_FE_CONFIGS], total_size(layout->version)};
    struct cfs_fe_location locations[CFS_FE_LOCATION_LIMIT];
    size_t count = cfs_fe_list_locations(layout->version, locations);
    for (size_t i = 0; i < count; i++) {
        if (cfs_fe_table_at(rom, locations[i].offset) !=
            all.offset + list_start(locations[i].list)) {
            return (struct cfs_extent){0, 0};
        }
    }
    return cfs_span_holds(rom, all.offset, all.length) ? all : (struct cfs_extent){0, 0};
}

/* Every pointer that is about to be rewritten must lead to the list that cartfs serves, and every
 * chapter must be known, or the game would lose slots that it uses. */
static bool check_recognised(const struct cfs_fe_layout *layout, struct cfs_span rom,
                             GError **error)
{
    struct cfs_fe_location locations[CFS_FE_LOCATION_LIMIT];
    size_t count = cfs_fe_list_locations(layout->version, locations);
    for (size_t i = 0; i < count; i++) {
        uint32_t list = layout->lists[locations[i].list];
        if (!list || cfs_fe_table_at(rom, locations[i].offset) != list) {
            return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                            "the pointer list cannot be split, since the code's pointer at 0x%x "
                            "does not lead to the list of %s; `cartfs check` says more",
                            locations[i].offset, cfs_fe_tables[locations[i].list].name);
        }
    }
    uint32_t stray = cfs_fe_find_stray_chapter(layout, rom);
    return !stray ||
           cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "the pointer list cannot be split, since row %02x of the chapter table is not "
                    "served and would lose its assets; `cartfs check` says more",
                    stray);
}

/* A slot of unknown type goes into every list that had it, so that a chapter can still name it. */
static bool is_copied(const struct cfs_fe_slot *slot, enum cfs_fe_list list)
{
    bool is_named = slot->named_as >> list & 1;
    return slot->list == list || (is_named && !cfs_fe_tables[list].kind) ||
           (slot->list == CFS_FE_NO_LIST && slot->covered_by >> list & 1);
}

static GByteArray *make_lists(const struct cfs_fe_layout *layout, struct cfs_span rom)
{
    GByteArray *lists = g_byte_array_new();
    cfs_append_fill(lists, 0, total_size(layout->version));
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        for (size_t index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
            const struct cfs_fe_slot *slot = layout->slots[list][index];
            if (slot && is_copied(slot, list)) {
                memcpy(lists->data + list_start(list) + index * CFS_FE_POINTER_SIZE,
                       rom.data + slot->offset, CFS_FE_POINTER_SIZE);
            }
        }
    }
    return lists;
}

/* A word past the known end of its list, or of no known type, may be some other table's. */
static void zero_old_slots(cfs_edit *edit, const struct cfs_fe_layout *layout)
{
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        for (size_t index = 0; index < layout->lengths[list]; index++) {
            const struct cfs_fe_slot *slot = layout->slots[list][index];
            if (slot && slot->list == list) {
                cfs_edit_fill(edit, (struct cfs_extent){slot->offset, CFS_FE_POINTER_SIZE}, 0);
            }
        }
    }
}

bool cfs_fe_split(cfs_edit *edit, uint32_t lists[CFS_FE_LIST_COUNT], GError **error)
{
    static const struct cfs_placement rules = {.alignment = CFS_FE_POINTER_SIZE};
    const struct cfs_fe_layout *layout = cfs_edit_catalog(edit)->detail;
    struct cfs_span rom = cfs_edit_image(edit)->parts[0];
    if (!check_recognised(layout, rom, error)) {
        return false;
    }
    g_autoptr(GByteArray) bytes = make_lists(layout, rom);
    uint32_t start = 0;
    if (!cfs_place(edit, "pointers", &rules, (struct cfs_extent){0, 0}, cfs_span_of_array(bytes),
                   &start, error)) {
        g_prefix_error(error, "splitting the pointer list ");
        return false;
    }
    zero_old_slots(edit, layout);
    struct cfs_fe_location locations[CFS_FE_LOCATION_LIMIT];
    size_t count = cfs_fe_list_locations(layout->version, locations);
    for (size_t i = 0; i < count; i++) {
        lists[locations[i].list] = start + list_start(locations[i].list);
        cfs_fe_point(edit, locations[i].offset, lists[locations[i].list]);
    }
    cfs_edit_warn(
        edit,
        "the pointer list is now split as FEBuilder splits it, at 0x%x; Event Assembler "
        "writes to the old list, which the game no longer reads, so apply its patches first",
        start);
    return true;
}
