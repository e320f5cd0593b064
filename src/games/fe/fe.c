/* Fire Emblem on the Game Boy Advance: FE6, FE7 and FE8. */
#include "cartfs/games/fe/art.h"
#include "cartfs/games/fe/kinds.h"
#include "cartfs/games/fe/levels.h"
#include "cartfs/games/fe/split.h"
#include "cartfs/image/gba.h"

enum {
    NAME_LIMIT = 32,
    FILLER = 0xFF,
};

static bool probe(const struct cfs_image *image)
{
    return cfs_fe_recognise(image->parts[0]);
}

static void add_slot(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_fe_slot *slot,
                     uint32_t index)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    guint first_added = catalog->assets->len;
    struct cfs_asset *asset = cfs_table_scan_slot(catalog, image, &cfs_fe_tables[slot->list],
                                                  layout->lists[slot->list], index);
    slot->pointer_file = cfs_catalog_at(catalog, first_added);
    slot->asset = asset;
    if (!asset) {
        return;
    }
    asset->detail = slot;
    if (!asset->content) {
        return;
    }
    g_autofree char *problem = asset->stored.offset % asset->placement->alignment != 0
                                   ? g_strdup("the console reads it only from a multiple of 4")
                                   : cfs_fe_why_malformed(slot->list, cfs_asset_content(asset));
    if (problem) {
        cfs_scan_damage(asset, cfs_scan_text(catalog, "no %s at 0x%x: %s", asset->kind->noun,
                                             asset->stored.offset, problem));
    }
}

static void add_list(cfs_catalog *catalog, const struct cfs_image *image, enum cfs_fe_list list)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    struct cfs_span rom = image->parts[0];
    for (uint32_t index = 0; index < CFS_FE_SLOT_LIMIT; index++) {
        struct cfs_fe_slot *slot = layout->slots[list][index];
        uint32_t target = 0;
        if (!slot) {
            continue;
        }
        if (slot->list == list) {
            add_slot(catalog, image, slot, index);
        } else if (slot->list == CFS_FE_NO_LIST &&
                   g_bit_nth_lsf(slot->covered_by | slot->named_as, -1) == (int)list &&
                   cfs_fe_follow(rom, rom, slot->offset, &target)) {
            cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, (struct cfs_extent){target, 1},
                           cfs_scan_text(catalog, "the target of slot %02x", index));
        }
    }
}

static void add_name(cfs_catalog *catalog, struct cfs_span rom, const struct cfs_asset *entry,
                     const char *number, const char *folder)
{
    uint32_t offset = 0;
    if (!cfs_fe_follow(rom, cfs_asset_content(entry), CFS_FE_ENTRY_NAME, &offset)) {
        return;
    }
    struct cfs_span name = cfs_span_slice(rom, offset, NAME_LIMIT);
    const uint8_t *end = memchr(name.data, 0, name.size);
    if (end) {
        cfs_scan_name(catalog, number, cfs_span_slice(name, 0, (size_t)(end - name.data)), folder);
    }
}

static void add_chapter(cfs_catalog *catalog, const struct cfs_image *image,
                        struct cfs_fe_layout *layout, uint32_t chapter)
{
    const char *number = cfs_scan_text(catalog, "%02x", chapter);
    const char *folder = cfs_scan_text(catalog, "chapters/%s", number);
    struct cfs_asset *entry = cfs_scan_asset(
        catalog, cfs_scan_text(catalog, "%s/entry.bin", folder), cfs_fe_entry_kind(layout));
    entry->slot = chapter;
    cfs_scan_load(catalog, entry, image, cfs_fe_entry_extent(layout, chapter).offset, UINT32_MAX);
    layout->entries[chapter] = entry;
    if (chapter >= layout->first_foreign) {
        entry->read_only = CFS_FE_FOREIGN_ROWS;
        return;
    }
    add_name(catalog, image->parts[0], entry, number, folder);

    for (enum cfs_fe_role role = 0; role < CFS_FE_ROLE_COUNT; role++) {
        const struct cfs_asset *asset = cfs_fe_chapter_asset(layout, chapter, role);
        if (asset) {
            cfs_scan_symlink(catalog,
                             cfs_scan_text(catalog, "%s/%s.bin", folder, cfs_fe_roles[role].name),
                             asset->path);
        }
        /* A slot whose content cannot be recognised loses its files once no entry names it. */
        const struct cfs_fe_slot *slot = cfs_fe_named_slot(layout, cfs_asset_content(entry), role);
        if (slot && slot->pointer_file) {
            cfs_scan_link(catalog, entry, slot->pointer_file->path);
        }
        if (slot && slot->asset) {
            cfs_scan_link(catalog, entry, slot->asset->path);
        }
    }
}

/* Lists in the form that a save gives them are bookkeeping, since two copies of one hack may have
 * them at different offsets. */
static void claim_tables(cfs_catalog *catalog, struct cfs_span rom)
{
    const struct cfs_fe_layout *layout = catalog->detail;
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                   (struct cfs_extent){layout->version->chapter_locations[0], CFS_FE_POINTER_SIZE},
                   "the code's pointer to the chapter table");
    struct cfs_extent split = cfs_fe_split_extent(layout, rom);
    if (split.length > 0) {
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, split, "the split pointer lists");
    }
    struct cfs_fe_location locations[CFS_FE_LOCATION_LIMIT];
    size_t count = cfs_fe_list_locations(layout->version, locations);
    for (size_t i = 0; i < count; i++) {
        cfs_scan_claim(catalog, split.length > 0 ? CFS_CLAIM_BOOKKEEPING : CFS_CLAIM_RESERVED,
                       (struct cfs_extent){locations[i].offset, CFS_FE_POINTER_SIZE},
                       cfs_scan_text(catalog, "the code's pointer to the list of %s",
                                     cfs_fe_tables[locations[i].list].name));
    }
}

static bool scan(const struct cfs_game *game G_GNUC_UNUSED, const struct cfs_image *image,
                 cfs_catalog *catalog, GError **error)
{
    struct cfs_span rom = image->parts[0];
    struct cfs_fe_layout *layout = cfs_fe_layout_find(catalog, rom, error);
    if (!layout) {
        return false;
    }
    catalog->detail = layout;
    if (layout->stated_entry_size != layout->entry_size) {
        catalog->read_only = cfs_scan_text(
            catalog,
            "the code at 0x%x makes a chapter's entry %u bytes long, and cartfs knows no such "
            "layout; edit the ROM before applying that patch",
            layout->version->multiplier_location, layout->stated_entry_size);
    }
    claim_tables(catalog, rom);
    for (enum cfs_fe_list list = 0; list < CFS_FE_LIST_COUNT; list++) {
        add_list(catalog, image, list);
    }
    for (uint32_t chapter = 0; chapter < layout->chapter_count; chapter++) {
        add_chapter(catalog, image, layout, chapter);
    }

    /* Event Assembler and patches write into the game's own padding, so a trimmed ROM grows back to
     * its stock size before anything is appended. */
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED,
                   cfs_extent_between((uint32_t)rom.size, layout->version->size),
                   "the trimmed end of the game");
    catalog->growth = (struct cfs_growth){
        .limit = CFS_GBA_LIMIT,
        .step = 4,
        .filler = FILLER,
        .advice = "a GBA ROM ends at 32 MiB, so simplify this, or name padding that nothing uses "
                  "in IMAGE.profile, with the lines `[profile]`, `format = 1`, `platform = gba`, "
                  "`extends = fe` and `free = FIRST-LAST of 0xff`",
    };
    return true;
}

const struct cfs_game cfs_game_fe = {
    .id = "fe",
    .name = "Fire Emblem",
    .platform = CFS_PLATFORM_GBA,
    .probe = probe,
    .scan = scan,
    .expand = cfs_fe_expand,
    .inspect = cfs_fe_inspect,
    .levels = &cfs_fe_levels,
    .art = &cfs_fe_art,
};
