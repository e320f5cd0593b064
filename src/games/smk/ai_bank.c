/* Where the AI lies. Each track has a 16-bit pointer to its areas and one to its targets, and one
 * byte of code gives the bank for all 48. A track's AI stays in place if it fits, else moves within
 * that bank; when the bank has no room, as in the stock game, every track moves to one that has. */
#include "cartfs/catalog/room.h"
#include "cartfs/games/smk/ai.h"

enum {
    BANK_OPERAND = 6, /* from the region's AI loader */
    FIRST_FULL_BANK = 0xC0,
};

enum list {
    AREAS,
    TARGETS,
    LISTS
};

/* An asset's `detail`. */
struct lists {
    struct cfs_extent extents[LISTS];
};

static const struct cfs_naming naming = CFS_SMK_TRACK_FILE("ai");

static uint32_t entry_of(const struct cfs_smk_rom *rom, enum list list, uint32_t track)
{
    enum cfs_smk_table table = list == AREAS ? CFS_SMK_TABLE_AI_AREAS : CFS_SMK_TABLE_AI_TARGETS;
    return rom->tables[table].offset + 2 * track;
}

static uint32_t bank_byte_of(const struct cfs_smk_rom *rom)
{
    return rom->region->ai_loader + BANK_OPERAND;
}

static bool is_joined(const struct lists *lists)
{
    return cfs_extent_end(lists->extents[AREAS]) == lists->extents[TARGETS].offset;
}

static void load(cfs_catalog *catalog, const struct cfs_image *image, struct cfs_asset *asset,
                 const uint32_t offsets[LISTS])
{
    struct cfs_smk_areas areas = cfs_smk_measure_areas(
        cfs_image_slice(image, (struct cfs_extent){offsets[AREAS], CFS_SMK_AI_LIMIT}));
    struct lists *lists = cfs_scan_new(catalog, struct lists, 1);
    *lists = (struct lists){{
        {offsets[AREAS], (uint32_t)areas.size},
        {offsets[TARGETS], (uint32_t)areas.count * CFS_SMK_TARGET_SIZE},
    }};
    asset->detail = lists;

    g_autoptr(GByteArray) content = g_byte_array_new();
    cfs_append(content, cfs_image_slice(image, lists->extents[AREAS]));
    cfs_append(content, cfs_image_slice(image, lists->extents[TARGETS]));
    if (areas.count > CFS_SMK_AREAS_READ ||
        content->len != areas.size + lists->extents[TARGETS].length) {
        asset->stored = (struct cfs_extent){offsets[AREAS], 1};
        cfs_scan_damage(asset, cfs_scan_text(catalog,
                                             "no AI list at 0x%x with targets at 0x%x: it does not "
                                             "end within %d areas and within the image",
                                             offsets[AREAS], offsets[TARGETS], CFS_SMK_AREAS_READ));
        return;
    }
    if (is_joined(lists)) {
        asset->stored = (struct cfs_extent){offsets[AREAS], content->len};
    } else {
        asset->stored = lists->extents[AREAS];
        cfs_scan_extent(catalog, asset, lists->extents[TARGETS]);
    }
    cfs_scan_content(catalog, asset, g_byte_array_free_to_bytes(g_steal_pointer(&content)));
}

/* Adds a pointer file and its row, and returns where the pointer leads. */
static uint32_t scan_pointer(cfs_catalog *catalog, const struct cfs_image *image,
                             const struct cfs_asset *asset, enum list list)
{
    static const char *const names[LISTS] = {"ai-areas", "ai-targets"};
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_span bytes = image->parts[0];
    uint32_t entry = entry_of(rom, list, asset->slot);
    struct cfs_pointer_row row = {
        .list = names[list],
        .slot = cfs_naming_number(catalog, &naming, asset->slot),
        .address = {cfs_span_le16(bytes, entry)},
        .offset = cfs_smk_follow_operands(bytes, entry, bank_byte_of(rom)),
        .target = asset,
    };
    row.has_target = row.offset < bytes.size;
    cfs_scan_pointer(catalog, image,
                     cfs_scan_text(catalog, "pointers/%s/%s.bin", row.list, row.slot), NULL,
                     (struct cfs_extent){entry, 2}, asset->path);
    cfs_scan_row(catalog, row);
    return row.offset;
}

void cfs_smk_scan_ai(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_span bytes = image->parts[0];
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){bank_byte_of(rom), 1},
                   "AI bank");
    size_t first = catalog->assets->len;
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        struct cfs_asset *asset =
            cfs_scan_asset(catalog, cfs_naming_path(catalog, &naming, track), &cfs_smk_ai_kind);
        asset->slot = track;
        uint32_t offsets[LISTS];
        if (cfs_smk_is_make_track(rom, bytes, track)) {
            asset->read_only = cfs_smk_make_refusal;
            offsets[AREAS] = cfs_smk_follow(bytes, CFS_SMK_MAKE_AREAS + 3 * track);
            offsets[TARGETS] = cfs_smk_follow(bytes, CFS_SMK_MAKE_TARGETS + 3 * track);
        } else {
            offsets[AREAS] = scan_pointer(catalog, image, asset, AREAS);
            offsets[TARGETS] = scan_pointer(catalog, image, asset, TARGETS);
        }
        load(catalog, image, asset, offsets);
    }
    cfs_smk_protect(catalog, first, rom->tables[CFS_SMK_TABLE_AI_AREAS].read_only);
    cfs_smk_protect(catalog, first, rom->tables[CFS_SMK_TABLE_AI_TARGETS].read_only);
}

static void point(cfs_edit *edit, uint32_t track, uint32_t offset, struct cfs_span content)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(cfs_edit_catalog(edit));
    uint32_t targets = offset + (uint32_t)cfs_smk_measure_areas(content).size;
    cfs_edit_write_int(edit, entry_of(rom, AREAS, track), 2, CFS_LITTLE_ENDIAN, offset);
    cfs_edit_write_int(edit, entry_of(rom, TARGETS, track), 2, CFS_LITTLE_ENDIAN, targets);
}

/* The rules for lists in the bank that the code names now. Banks below C0 show only their upper
 * half. */
static struct cfs_placement bank_rules(const cfs_edit *edit)
{
    uint32_t bank = cfs_span_u8(cfs_edit_image(edit)->parts[0],
                                bank_byte_of(cfs_smk_rom_of(cfs_edit_catalog(edit))));
    struct cfs_pointer_format format = {
        .width = 2, .mapping = CFS_MAPPING_HIROM, .base = bank * CFS_SMK_BANK};
    struct cfs_placement rules = cfs_smk_ai_kind.placement;
    rules.window = cfs_extent_clip(rules.window, cfs_pointer_reach(format));
    rules.pinned = rules.window.length == 0 ? "the AI's bank is not ROM below 1 MiB" : NULL;
    return rules;
}

/* One track's part in a move of them all. */
struct mover {
    const struct cfs_asset *asset;
    struct cfs_span content;
    const struct mover *twin; /* an earlier track with whose lists it stays; or NULL */
    uint32_t offset;
};

/* Gives up the lists of a track that has no earlier twin, if only it and its twins claim them. */
static void vacate(cfs_edit *edit, const struct mover *movers, uint32_t track)
{
    const struct cfs_asset *asset = movers[track].asset;
    size_t sharers = 0;
    for (uint32_t other = track; other < CFS_SMK_TRACKS; other++) {
        sharers += other == track || movers[other].twin == &movers[track];
    }
    if (asset->content &&
        cfs_catalog_count_claims(cfs_edit_catalog(edit), asset->stored) == sharers) {
        /* The first call clears a tagged block of ours; declaring the repack, which lets this step
         * touch another asset's bytes, makes the ledger forget that. */
        enum cfs_reuse reuse =
            asset->stored.offset < CFS_SMK_STOCK_SIZE ? CFS_REUSE_SELF : CFS_REUSE_POOL;
        cfs_vacate(edit, asset->path, reuse, asset->stored);
        cfs_edit_declare_repack(edit, asset->stored);
        cfs_vacate(edit, asset->path, reuse, asset->stored);
    }
}

/* Fails if some track's AI cannot be carried along. */
static bool gather(const cfs_catalog *catalog, const struct cfs_asset *edited,
                   struct cfs_span content, struct mover *movers, GError **error)
{
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        const struct cfs_asset *asset = cfs_smk_track_asset(catalog, track, "ai");
        if (asset->damage && asset != edited) {
            return cfs_fail(error, CFS_ERROR_NO_SPACE,
                            "its bank has no room for %zu bytes, and the AI of all tracks cannot "
                            "move while %s is damaged; mend that one's pointers first",
                            content.size, asset->path);
        }
        movers[track] = (struct mover){
            .asset = asset, .content = asset == edited ? content : cfs_asset_content(asset)};
        for (uint32_t other = 0; other < track && asset != edited && !movers[track].twin; other++) {
            if (movers[other].asset != edited &&
                memcmp(movers[other].asset->detail, asset->detail, sizeof(struct lists)) == 0) {
                movers[track].twin = &movers[other];
            }
        }
    }
    return true;
}

static bool move_all(cfs_edit *edit, const struct cfs_asset *edited, struct cfs_span content,
                     GError **error)
{
    struct mover movers[CFS_SMK_TRACKS];
    if (!gather(cfs_edit_catalog(edit), edited, content, movers, error)) {
        return false;
    }
    uint32_t total = 0;
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        if (!movers[track].twin) {
            total += (uint32_t)movers[track].content.size + CFS_RATS_TAG_SIZE;
            vacate(edit, movers, track);
        }
    }

    /* A block for them all finds the bank. Each then takes its own, so that it can move alone. */
    const char *owner = "the AI of all tracks";
    uint32_t block = 0;
    if (!cfs_allocate(edit, owner, &cfs_smk_ai_kind.placement, total, &block, error)) {
        g_prefix_error(error, "its bank is full, and %s, which must share one, ", owner);
        return false;
    }
    cfs_vacate(edit, owner, CFS_REUSE_POOL, (struct cfs_extent){block, total});
    cfs_edit_write_int(edit, bank_byte_of(cfs_smk_rom_of(cfs_edit_catalog(edit))), 1,
                       CFS_LITTLE_ENDIAN, FIRST_FULL_BANK + block / CFS_SMK_BANK);

    struct cfs_placement rules = bank_rules(edit);
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        struct mover *mover = &movers[track];
        if (mover->twin) {
            mover->offset = mover->twin->offset;
        } else if (!cfs_place(edit, mover->asset->path, &rules, (struct cfs_extent){0},
                              mover->content, &mover->offset, error)) {
            return false;
        }
        point(edit, track, mover->offset, mover->content);
    }
    return true;
}

/* For lists that lie apart: true if each has kept its length and could be overwritten. */
static bool overwrite_apart(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content)
{
    const struct cfs_extent *extents = ((const struct lists *)asset->detail)->extents;
    size_t areas = cfs_smk_measure_areas(content).size;
    if (areas != extents[AREAS].length || content.size - areas != extents[TARGETS].length ||
        cfs_catalog_count_claims(cfs_edit_catalog(edit), extents[TARGETS]) != 1) {
        return false;
    }
    cfs_edit_write(edit, extents[AREAS].offset, cfs_span_slice(content, 0, areas));
    cfs_edit_write(edit, extents[TARGETS].offset, cfs_span_from(content, areas));
    return true;
}

bool cfs_smk_store_ai(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                      GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    bool is_own = cfs_catalog_is_exclusive(catalog, asset);
    if (is_own && !is_joined(asset->detail) && overwrite_apart(edit, asset, content)) {
        return true;
    }
    struct cfs_placement rules = bank_rules(edit);
    bool must_stay = cfs_smk_rom_of(catalog)->make_loader;
    rules.confined = "the AI cannot change banks, because MAKE has replaced its loader; shorten "
                     "it, or save the ROM once in Epic Edit";
    uint32_t offset = 0;
    if (cfs_place(edit, asset->path, &rules, is_own ? asset->stored : (struct cfs_extent){0},
                  content, &offset, must_stay ? error : NULL)) {
        point(edit, asset->slot, offset, content);
        return true;
    }
    return !must_stay && move_all(edit, asset, content, error);
}
