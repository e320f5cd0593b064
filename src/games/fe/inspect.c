/* What `info` and `check` say about a Fire Emblem ROM as a whole. */
#include "cartfs/games/fe/kinds.h"
#include "cartfs/games/fe/split.h"
#include "cartfs/image/gba.h"

static GVariant *list_patches(const struct cfs_fe_layout *layout)
{
    const struct cfs_fe_version *version = layout->version;
    const struct {
        bool found;
        const char *name;
    } patches[] = {
        {layout->chapter_table != version->chapter_table, "moved chapter table"},
        {layout->chapter_count > version->chapter_count, "added chapters"},
        {layout->entry_size != version->entry_size, "longer chapter entries"},
        {layout->arrangement == CFS_FE_MOVED, "moved pointer list"},
        {layout->arrangement == CFS_FE_SPLIT, "split pointer lists"},
    };
    const char *names[G_N_ELEMENTS(patches)] = {NULL};
    gssize count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(patches); i++) {
        if (patches[i].found) {
            names[count++] = patches[i].name;
        }
    }
    return g_variant_new_strv(names, count);
}

static void check_header(struct cfs_span rom, struct cfs_report *report)
{
    unsigned stored = cfs_span_u8(rom, CFS_GBA_COMPLEMENT);
    unsigned wanted = cfs_gba_complement(rom);
    if (stored != wanted) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the header's check byte at 0x%x is 0x%02x, and a console starts the "
                           "game only with 0x%02x",
                           CFS_GBA_COMPLEMENT, stored, wanted);
    }
}

/* The game reads palettes and palette animations in two places each, and we follow the first. */
static void check_second_location(struct cfs_span rom, const struct cfs_fe_version *version,
                                  enum cfs_fe_list list, uint32_t second, struct cfs_report *report)
{
    uint32_t first = version->list_locations[list];
    if (cfs_span_le32(rom, first) != cfs_span_le32(rom, second)) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "the pointers at 0x%x and 0x%x lead to different lists of %s; only the "
                           "first is served",
                           first, second, cfs_fe_tables[list].name);
    }
}

static void check_tables(struct cfs_span rom, const struct cfs_fe_layout *layout,
                         struct cfs_report *report)
{
    const struct cfs_fe_version *version = layout->version;
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        uint32_t location = version->list_locations[list];
        if (location && !layout->lists[list]) {
            cfs_report_finding(
                report, CFS_SEVERITY_ERROR, NULL,
                "the pointer at 0x%x is 0x%08x, which leads to no list, so no %s are served",
                location, cfs_span_le32(rom, location), cfs_fe_tables[list].name);
        }
    }
    check_second_location(rom, version, CFS_FE_PALETTES, version->palette_reload_location, report);
    check_second_location(rom, version, CFS_FE_PALETTE_ANIMATIONS,
                          version->animation_restart_location, report);
}

/* Event Assembler writes each slot at its stock offset, wherever the code reads it. */
static void check_stock_list(struct cfs_span rom, const struct cfs_fe_layout *layout,
                             struct cfs_report *report)
{
    const struct cfs_fe_version *version = layout->version;
    uint32_t table_end = cfs_fe_entry_extent(layout, layout->chapter_count).offset;
    if (cfs_fe_split_extent(layout, rom).length == 0 ||
        (layout->chapter_table < version->list && table_end > version->list)) {
        return;
    }
    g_autoptr(GString) indexes = g_string_new(NULL);
    for (uint32_t index = 1; index < version->slot_count; index++) {
        uint32_t at = index * CFS_FE_POINTER_SIZE;
        uint32_t target = 0;
        bool is_lost = cfs_fe_follow(rom, rom, version->list + at, &target);
        for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
            is_lost &= !layout->lists[list] || cfs_span_le32(rom, layout->lists[list] + at) !=
                                                   cfs_span_le32(rom, version->list + at);
        }
        if (is_lost) {
            g_string_append_printf(indexes, " %02x", index);
        }
    }
    if (indexes->len > 0) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, NULL,
            "the game no longer reads the stock list at 0x%x, but these of its slots hold "
            "pointers of their own, as after an Event Assembler patch:%s",
            version->list, indexes->str);
    }
}

static void check_chapter_locations(struct cfs_span rom, const struct cfs_fe_layout *layout,
                                    struct cfs_report *report)
{
    const uint32_t *locations = layout->version->chapter_locations;
    for (size_t i = 0; i < CFS_FE_CHAPTER_LOCATIONS && locations[i]; i++) {
        uint32_t table = cfs_fe_table_at(rom, locations[i]);
        if (table != layout->chapter_table && (table || i == 0)) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "the pointer at 0x%x is 0x%08x, so that code does not read the "
                               "chapter table at 0x%x, which is the one served",
                               locations[i], cfs_span_le32(rom, locations[i]),
                               layout->chapter_table);
        }
    }
}

static void check_chapter_count(struct cfs_span rom, const struct cfs_fe_layout *layout,
                                struct cfs_report *report)
{
    if (layout->chapter_count < layout->version->chapter_count) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, NULL,
            "the chapter table at 0x%x has room for only %u of the game's %u chapters",
            layout->chapter_table, layout->chapter_count, layout->version->chapter_count);
    }
    if (layout->first_foreign < layout->chapter_count) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING,
                           layout->entries[layout->first_foreign]->path,
                           "read-only, like the entries after it: " CFS_FE_FOREIGN_ROWS);
    }
    uint32_t stray = cfs_fe_find_stray_chapter(layout, rom);
    if (stray) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                           "row %02x of the chapter table looks like a chapter but is not served, "
                           "because row %02x before it names no valid map and tile config",
                           stray, layout->chapter_count);
    }
}

/* Whether the slot has no file though it may hold an asset. A list that was split leaves old copies
 * of its pointers behind, and those lead to what is served anyway. */
static bool is_skipped(struct cfs_span rom, GHashTable *served, const struct cfs_fe_slot *slot,
                       bool list_moved)
{
    uint32_t target = 0;
    if (slot->list != CFS_FE_NO_LIST || !cfs_fe_follow(rom, rom, slot->offset, &target) ||
        g_hash_table_contains(served, GUINT_TO_POINTER(cfs_span_le32(rom, slot->offset)))) {
        return false;
    }
    return slot->covered_by ||
           (list_moved && cfs_fe_identify(rom, slot, UINT_MAX) != CFS_FE_NO_LIST);
}

static void check_slots(struct cfs_span rom, const struct cfs_fe_layout *layout,
                        struct cfs_report *report)
{
    g_autoptr(GHashTable) served = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        for (size_t index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
            const struct cfs_fe_slot *slot = layout->slots[list][index];
            if (slot && slot->list != CFS_FE_NO_LIST) {
                g_hash_table_add(served, GUINT_TO_POINTER(cfs_span_le32(rom, slot->offset)));
            }
        }
    }
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        bool moved = layout->lists[list] != layout->version->list;
        g_autoptr(GString) indexes = g_string_new(NULL);
        for (unsigned index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
            struct cfs_fe_slot *slot = layout->slots[list][index];
            if (slot && g_hash_table_add(seen, slot) && is_skipped(rom, served, slot, moved)) {
                g_string_append_printf(indexes, " %02x", index);
            }
        }
        if (indexes->len > 0) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL,
                               "these slots of the list at 0x%x are not served until a chapter "
                               "names them:%s",
                               layout->lists[list], indexes->str);
        }
    }
}

/* These are only warnings, because hacks often leave their unused chapters broken. */
static void check_chapter(struct cfs_span rom, const struct cfs_fe_layout *layout,
                          const struct cfs_asset *entry, struct cfs_report *report)
{
    struct cfs_span content = cfs_asset_content(entry);
    for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
        const struct cfs_fe_role_rules *rules = &cfs_fe_roles[role];
        const struct cfs_fe_slot *slot = cfs_fe_named_slot(layout, content, role);
        unsigned index = cfs_fe_index(layout, content, role);
        bool empty = !slot || cfs_span_le32(rom, slot->offset) == 0;
        uint32_t list = layout->lists[rules->list];
        /* A moved list may have been lengthened, but other data follows the stock one. */
        bool ends_sooner = !slot || list == layout->version->list;
        if (list && index >= layout->lengths[rules->list] && ends_sooner) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, entry->path,
                               "the %s index (offset 0x%x) is 0x%02x, past the %u slots of its "
                               "list, so the game reads that pointer from other data",
                               rules->name, cfs_fe_index_at(layout, role), index,
                               layout->lengths[rules->list]);
        } else if (list && (empty ? !rules->optional : slot->list != rules->list)) {
            cfs_report_finding(report, CFS_SEVERITY_WARNING, entry->path,
                               "the %s index (offset 0x%x) is 0x%02x, which is not one of the %s",
                               rules->name, cfs_fe_index_at(layout, role), index,
                               cfs_fe_tables[rules->list].name);
        }
    }
}

void cfs_fe_inspect(const struct cfs_image *image, const cfs_catalog *catalog,
                    struct cfs_report *report)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    const struct cfs_fe_version *version = layout->version;
    struct cfs_span rom = image->parts[0];
    bool clean = rom.size == version->size && cfs_span_crc32(rom) == version->crc32;
    cfs_report_fact(report, "version", g_variant_new_string(version->name));
    cfs_report_fact(report, "region", g_variant_new_string(version->region));
    cfs_report_fact(report, "clean", g_variant_new_boolean(clean));
    cfs_report_fact(report, "chapters", g_variant_new_uint32(layout->chapter_count));
    cfs_report_fact(report, "patches", list_patches(layout));

    check_header(rom, report);
    if (catalog->read_only) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "read-only: %s", catalog->read_only);
    }
    check_tables(rom, layout, report);
    check_stock_list(rom, layout, report);
    check_chapter_locations(rom, layout, report);
    check_chapter_count(rom, layout, report);
    check_slots(rom, layout, report);
    for (uint32_t chapter = 0; chapter < layout->first_foreign; chapter++) {
        check_chapter(rom, layout, layout->entries[chapter], report);
    }
}
