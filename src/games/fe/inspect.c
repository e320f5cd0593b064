/* What `info` and `check` say about a Fire Emblem ROM as a whole. */
#include "cartfs/games/fe/kinds.h"
#include "cartfs/image/gba.h"
#include "cartfs/image/patch.h"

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
static void check_second_site(struct cfs_span rom, const struct cfs_fe_version *version,
                              enum cfs_fe_list list, uint32_t second, struct cfs_report *report)
{
    uint32_t first = version->list_sites[list];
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
        uint32_t site = version->list_sites[list];
        if (site && !layout->lists[list]) {
            cfs_report_finding(
                report, CFS_SEVERITY_ERROR, NULL,
                "the pointer at 0x%x is 0x%08x, which leads to no list, so no %s are served", site,
                cfs_span_le32(rom, site), cfs_fe_tables[list].name);
        }
    }
    check_second_site(rom, version, CFS_FE_PALETTES, version->palette_reload_site, report);
    check_second_site(rom, version, CFS_FE_PALETTE_ANIMATIONS, version->animation_restart_site,
                      report);
    if (layout->chapter_count < version->chapter_count) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, NULL,
            "the chapter table at 0x%x has room for only %u of the game's %u chapters",
            layout->chapter_table, layout->chapter_count, version->chapter_count);
    }
}

/* Only warnings: hacks leave the chapters that they do not use in any state. */
static void check_chapter(struct cfs_span rom, const struct cfs_fe_layout *layout,
                          const struct cfs_asset *entry, struct cfs_report *report)
{
    struct cfs_span content = cfs_asset_content(entry);
    for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
        const struct cfs_fe_role_rules *rules = &cfs_fe_roles[role];
        const struct cfs_fe_slot *slot = cfs_fe_named_slot(layout, content, role);
        unsigned index = cfs_fe_index(layout, content, role);
        bool empty = !slot || cfs_span_le32(rom, slot->offset) == 0;
        if (layout->lists[rules->list] && (empty ? !rules->optional : slot->list != rules->list)) {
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
    bool clean = rom.size == version->size && cfs_patch_crc32(rom) == version->crc32;
    cfs_report_fact(report, "version", g_variant_new_string(version->name));
    cfs_report_fact(report, "region", g_variant_new_string(version->region));
    cfs_report_fact(report, "clean", g_variant_new_boolean(clean));
    cfs_report_fact(report, "chapters", g_variant_new_uint32(layout->chapter_count));
    cfs_report_fact(report, "patches", list_patches(layout));

    check_header(rom, report);
    check_tables(rom, layout, report);
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        check_chapter(rom, layout, layout->entries[chapter], report);
    }
}
