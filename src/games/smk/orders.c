/* The order of the tracks in the cups, and in the battle menu. */
#include "cartfs/games/smk/parts.h"

enum {
    CUP_SIZE = 5
};

static const char *track_label(uint32_t value)
{
    return value < CFS_SMK_TRACKS ? cfs_smk_track_slugs[value] : NULL;
}

static bool is_repeat(struct cfs_span order, size_t at)
{
    return memchr(order.data, order.data[at], at) != NULL;
}

static bool validate_cups(const cfs_catalog *catalog G_GNUC_UNUSED, const struct cfs_asset *asset,
                          struct cfs_span content, GPtrArray *warnings, GError **error)
{
    for (size_t at = 0; at < content.size; at++) {
        const struct cfs_review review = {warnings, error,
                                          cfs_smk_is_unchanged(asset, content, at, 1)};
        if (content.data[at] >= CFS_SMK_RACES &&
            !cfs_review_reject(&review, "track %u at offset 0x%zx is no race; use 0 to %d",
                               content.data[at], at, CFS_SMK_RACES - 1)) {
            return false;
        }
        if (is_repeat(content, at)) {
            cfs_warn(warnings,
                     "track %u comes again as race %zu of cup %zu; Epic Edit does not keep a "
                     "track that no cup lists",
                     content.data[at], at % CUP_SIZE + 1, at / CUP_SIZE + 1);
        }
    }
    return true;
}

static bool validate_battles(const cfs_catalog *catalog G_GNUC_UNUSED,
                             const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                             GPtrArray *warnings G_GNUC_UNUSED, GError **error)
{
    for (size_t at = 0; at < content.size; at++) {
        uint8_t track = content.data[at];
        if (track < CFS_SMK_RACES || track >= CFS_SMK_TRACKS || is_repeat(content, at)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "track %u cannot stand at offset 0x%zx; list each of %d to %d once",
                            track, at, CFS_SMK_RACES, CFS_SMK_TRACKS - 1);
        }
    }
    return true;
}

/* The order is followed by its inverse, each course's place in the menu. */
static bool store_battles(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                          GError **error)
{
    uint32_t first = cfs_smk_rom_of(cfs_edit_catalog(edit))->region->first_battle;
    uint8_t old_first = cfs_span_u8(cfs_asset_content(asset), 0);
    if (cfs_span_u8(cfs_edit_image(edit)->parts[0], first) == old_first) {
        cfs_edit_write(edit, first, cfs_span_slice(content, 0, 1));
    }
    uint8_t places[CFS_SMK_BATTLES] = {0};
    for (size_t place = 0; place < CFS_SMK_BATTLES; place++) {
        places[content.data[place] - CFS_SMK_RACES] = (uint8_t)place;
    }
    cfs_edit_write(edit, cfs_extent_end(asset->stored), CFS_SPAN(places));
    return cfs_store(edit, asset, content, error);
}

static const struct cfs_field track_fields[] = {
    {.name = "track", .width = 1, .label = track_label}};

static const struct cfs_kind cups_kind = {
    .noun = "cup order",
    .shape = CFS_SMK_RECORDS(track_fields, .size = 1, .count = CFS_SMK_RACES),
    .size = CFS_SMK_RACES,
    .validate = validate_cups,
};

static const struct cfs_kind battles_kind = {
    .noun = "battle order",
    .shape = CFS_SMK_RECORDS(track_fields, .size = 1, .count = CFS_SMK_BATTLES),
    .size = CFS_SMK_BATTLES,
    .validate = validate_battles,
    .store = store_battles,
};

/* A save rewrites the four bytes after the order, so check that they really are menu places. */
static bool are_menu_places(struct cfs_span bytes, uint32_t offset)
{
    for (uint32_t course = 0; course < CFS_SMK_BATTLES; course++) {
        if (cfs_span_u8(bytes, offset + course) >= CFS_SMK_BATTLES) {
            return false;
        }
    }
    return true;
}

void cfs_smk_scan_orders(cfs_catalog *catalog, const struct cfs_image *image)
{
    static const struct cfs_table cups = {.naming.only = "common/cup-order.bin",
                                          .kind = &cups_kind};
    static const struct cfs_table menu = {.naming.only = "common/battle-order.bin",
                                          .kind = &battles_kind};
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    uint32_t battles = rom->tables[CFS_SMK_TABLE_BATTLE_ORDER].offset;
    cfs_smk_scan_slot(catalog, image, &cups, CFS_SMK_TABLE_CUP_ORDER, 0);
    struct cfs_asset *order =
        cfs_smk_scan_slot(catalog, image, &menu, CFS_SMK_TABLE_BATTLE_ORDER, 0);
    if (!are_menu_places(image->parts[0], battles + CFS_SMK_BATTLES)) {
        order->read_only = "the bytes after it are not the four courses' places in the menu, so a "
                           "hack has changed that menu";
    }
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                   (struct cfs_extent){battles + CFS_SMK_BATTLES, CFS_SMK_BATTLES},
                   "menu places of the battle courses");
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                   (struct cfs_extent){rom->region->first_battle, 1}, "first battle course");
}
