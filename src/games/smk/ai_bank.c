/* Where the AI lies. Each track has a 16-bit pointer to its areas and one to its targets, and one
 * byte of code gives the bank for all 48. A track's AI stays in place if it fits, else moves within
 * that bank; when the bank is full, as in the stock game, all the tracks move to another. They move
 * back once each fits its original location again, if the allocation map still has those. */
#include "cartfs/catalog/run.h"
#include "cartfs/games/smk/ai.h"
#include "cartfs/games/smk/playable.h"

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
static const struct cfs_placement placement = CFS_SMK_PLACEMENT(CFS_REUSE_SELF);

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
    /* Past the stock image, only the pointers that an editor wrote lead to a list. */
    if (offsets[AREAS] >= CFS_SMK_STOCK_SIZE) {
        cfs_scan_copy_placement(catalog, asset)->reuse = CFS_REUSE_POOL;
    }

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
    struct cfs_placement rules = placement;
    rules.allowed = cfs_extent_clip(rules.allowed, cfs_pointer_reach(format));
    rules.why_confined =
        "the AI cannot change banks, because MAKE has replaced its loader; shorten it, "
        "or save the ROM once in Epic Edit";
    rules.why_immovable = rules.allowed.length == 0 ? "the AI's bank is not ROM below 1 MiB" : NULL;
    return rules;
}

/* Lists are stored raw, so this cannot fail. */
static cfs_run *list_all(const cfs_edit *edit, const cfs_writes *writes)
{
    g_autoptr(GPtrArray) assets = g_ptr_array_new();
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        g_ptr_array_add(assets, (gpointer)cfs_smk_track_asset(cfs_edit_catalog(edit), track, "ai"));
    }
    return cfs_run_new(edit, assets, writes, NULL);
}

/* Gives each member the offset of its original location, and returns their bank's offset. A list
 * with no such place shares that of an equal one. CFS_NOWHERE unless every list has left that bank
 * and has a place there; the run must then be laid out again. */
static uint32_t find_home_bank(const cfs_edit *edit, cfs_run *run)
{
    struct cfs_extent bank = {CFS_NOWHERE, CFS_SMK_BANK};
    for (guint i = 0; i < run->len; i++) {
        struct cfs_member *member = cfs_run_at(run, i);
        member->offset = member->bytes
                             ? cfs_find_home(edit, member->asset, cfs_span_of(member->bytes))
                             : CFS_NOWHERE;
        for (guint j = 0; member->offset == CFS_NOWHERE && j < i; j++) {
            if (cfs_bytes_equal(cfs_run_at(run, j)->bytes, member->bytes)) {
                member->twin = cfs_run_at(run, j);
                member->offset = member->twin->offset;
            }
        }
        bank.offset = i == 0 ? member->offset - member->offset % CFS_SMK_BANK : bank.offset;
        if (member->offset == CFS_NOWHERE || !cfs_extent_holds(bank, member->offset) ||
            cfs_extent_holds(bank, member->asset->stored.offset)) {
            return CFS_NOWHERE;
        }
    }
    return bank.offset;
}

/* Whether the lists can move back once the batch's changes to them are stored. */
static bool can_go_home(const cfs_edit *edit)
{
    g_autoptr(GHashTable) writes = g_hash_table_new(NULL, NULL);
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        const struct cfs_asset *asset = cfs_smk_track_asset(cfs_edit_catalog(edit), track, "ai");
        GBytes *content = cfs_edit_will_set(edit, asset->path);
        g_hash_table_insert(writes, (gpointer)asset,
                            cfs_asset_holds(asset, content) ? NULL : content);
    }
    g_autoptr(cfs_run) run = list_all(edit, writes);
    return find_home_bank(edit, run) != CFS_NOWHERE;
}

/* Lays the run out in the lowest bank that holds all of it, and returns that bank's offset. */
static uint32_t find_bank(const cfs_edit *edit, cfs_run *run)
{
    struct cfs_placement rules = placement;
    uint32_t end = cfs_extent_end(rules.allowed);
    g_autoptr(cfs_extents) ranges = cfs_usable_ranges(edit);
    for (uint32_t bank = 0; bank < end; bank += CFS_SMK_BANK) {
        rules.allowed = (struct cfs_extent){bank, CFS_SMK_BANK};
        if (cfs_run_lay_out(cfs_edit_catalog(edit), run, 0, run->len, rules, true, ranges) ==
            run->len) {
            return bank;
        }
    }
    return CFS_NOWHERE;
}

static bool repack(cfs_edit *edit, const cfs_writes *writes, GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    if (cfs_smk_rom_of(catalog)->make_loader) {
        return false;
    }
    g_autoptr(cfs_run) run = list_all(edit, writes);
    struct cfs_search all = {.rules = &placement};
    for (guint i = 0; i < run->len; i++) {
        struct cfs_member *member = cfs_run_at(run, i);
        if (!member->bytes) {
            return cfs_fail(error, CFS_ERROR_NO_SPACE,
                            "its bank is full, and the AI of all tracks cannot move while %s "
                            "is damaged; fix that one's pointers first",
                            member->asset->path);
        }
        /* Lists that other data overlaps are copied to the new bank too. */
        member->stays = false;
        all.length += member->twin ? 0 : (uint32_t)cfs_member_size(member) + cfs_rats.size;
    }
    uint32_t home = find_home_bank(edit, run);
    cfs_run_release(edit, run, 0, run->len);
    uint32_t bank = home != CFS_NOWHERE ? home : find_bank(edit, run);
    if (bank == CFS_NOWHERE) {
        g_autoptr(cfs_extents) ranges = cfs_usable_ranges(edit);
        cfs_space_find(catalog, ranges, &all);
        cfs_fail_no_space(edit, &all, error);
        g_prefix_error(error, "its bank is full, and the AI of all tracks, which must share one, ");
        return false;
    }
    cfs_run_write(edit, run, 0, run->len);
    cfs_edit_write_int(edit, bank_byte_of(cfs_smk_rom_of(catalog)), 1, CFS_LITTLE_ENDIAN,
                       FIRST_FULL_BANK + bank / CFS_SMK_BANK);
    for (uint32_t track = 0; track < run->len; track++) {
        const struct cfs_member *member = cfs_run_at(run, track);
        point(edit, track, member->offset, cfs_span_of(member->bytes));
    }
    return true;
}

/* Overwrites areas and targets that are not stored together. Returns false, writing nothing, if
 * either has changed its length or the targets are shared. */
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

static bool store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                  GError **error)
{
    /* Only `repack` may move the other lists, and this failure has the batch call it. */
    if (can_go_home(edit)) {
        return cfs_fail(error, CFS_ERROR_NO_SPACE, "the AI of all tracks must move back together");
    }
    struct cfs_extent old = cfs_catalog_exclusive_bytes(cfs_edit_catalog(edit), asset, 1);
    if (old.length > 0 && !is_joined(asset->detail) && overwrite_apart(edit, asset, content)) {
        return true;
    }
    struct cfs_placement rules = bank_rules(edit);
    uint32_t offset = 0;
    if (!cfs_place(edit, asset->path, &rules, old, content, &offset, error)) {
        return false;
    }
    point(edit, asset->slot, offset, content);
    return true;
}

static const struct cfs_kind kind = {
    .noun = "AI list",
    .shape = CFS_SMK_RECORDS(cfs_smk_ai_fields, .split = cfs_smk_ai_split, .join = cfs_smk_ai_join),
    .placement = CFS_SMK_PLACEMENT(CFS_REUSE_SELF),
    .length = CFS_LENGTH_STATED,
    .max_size = CFS_SMK_AI_LIMIT,
    .measure = cfs_smk_ai_measure,
    .validate = cfs_smk_ai_validate,
    .cross_check = cfs_smk_check_start,
    .store = store,
    .repack = repack,
};

void cfs_smk_scan_ai(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    struct cfs_span bytes = image->parts[0];
    cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING, (struct cfs_extent){bank_byte_of(rom), 1},
                   "AI bank");
    size_t first = catalog->assets->len;
    for (uint32_t track = 0; track < CFS_SMK_TRACKS; track++) {
        struct cfs_asset *asset =
            cfs_scan_asset(catalog, cfs_naming_path(catalog, &naming, track), &kind);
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
