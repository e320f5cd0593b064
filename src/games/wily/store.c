#include "cartfs/games/wily/store.h"

#include "cartfs/catalog/place.h"
#include "cartfs/games/wily/survey.h"

static struct cfs_wily_survey *survey_edit(const cfs_edit *edit)
{
    struct cfs_wily_survey *survey = g_new0(struct cfs_wily_survey, 1);
    cfs_wily_survey(survey, cfs_edit_image(edit)->parts[0]);
    return survey;
}

static void write_pointer(cfs_edit *edit, uint32_t offset, uint32_t target)
{
    cfs_edit_write_int(edit, offset, CFS_WILY_POINTER_SIZE, CFS_BIG_ENDIAN, target);
}

/* A mark never moves, so one placed between two blocks would split the free space that they leave
 * later. Marks therefore go to the low end of the range that no hack uses, until that is full. */
static bool place_mark(cfs_edit *edit, struct cfs_span mark, GError **error)
{
    static const struct cfs_placement apart = {.alignment = 2,
                                               .allowed = {CFS_WILY_RANDOMIZER_END, 0x80}};
    static const struct cfs_placement anywhere = {.alignment = 2};
    const struct cfs_extent none = {0, 0};
    uint32_t offset = 0;
    return cfs_place(edit, "boundary marks", &apart, none, mark, &offset, NULL) ||
           cfs_place(edit, "boundary marks", &anywhere, none, mark, &offset, error);
}

/* Marks each boundary that gave a file its length and that this step took away. */
static bool keep_boundaries(cfs_edit *edit, GError **error)
{
    for (;;) {
        g_autofree struct cfs_wily_survey *now = survey_edit(edit);
        uint32_t boundary = cfs_wily_lost_boundary(cfs_edit_catalog(edit)->detail, now);
        if (boundary == 0) {
            return true;
        }
        g_autoptr(GByteArray) mark = g_byte_array_new();
        cfs_append(mark, CFS_WILY_MARK_TEXT);
        cfs_append_int(mark, CFS_WILY_POINTER_SIZE, CFS_BIG_ENDIAN, boundary);
        if (!place_mark(edit, cfs_span_of_array(mark), error)) {
            return false;
        }
    }
}

static void warn_of_hacks(cfs_edit *edit, uint32_t from, uint32_t to)
{
    if (to != from && cfs_wily_is_used_by_hacks(to)) {
        cfs_edit_warn(edit,
                      "it moved to 0x%x, where the randomizer or MSU-MD would overwrite it; apply "
                      "no such patch to this image",
                      to);
    }
}

bool cfs_wily_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span bytes,
                    GError **error)
{
    if (!cfs_store_packed(edit, asset, bytes, error)) {
        return false;
    }
    uint32_t location = asset->locations[0].offset;
    warn_of_hacks(edit, asset->stored.offset,
                  cfs_span_be32(cfs_edit_image(edit)->parts[0], location));
    return keep_boundaries(edit, error);
}

/* Makes every stage that used the table at `from` use the one at `to`. */
static void repoint_table(cfs_edit *edit, uint32_t from, uint32_t to)
{
    const struct cfs_wily_survey *survey = cfs_edit_catalog(edit)->detail;
    for (uint32_t id = 0; id < CFS_WILY_TABLE_LIMIT; id++) {
        if (survey->stages[id].screens.offset == from) {
            write_pointer(edit, cfs_wily_slot(cfs_wily_level(id), CFS_WILY_SCREENS), to);
        }
        if (survey->stages[id].enemies.offset == from) {
            write_pointer(edit, cfs_wily_slot(CFS_WILY_ENEMY_POINTERS, id), to);
        }
    }
}

/* Places the table and the content behind it as one block. */
static bool store_with_table(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                             GError **error)
{
    const cfs_catalog *catalog = cfs_edit_catalog(edit);
    const struct cfs_wily_table *table = asset->detail;
    struct cfs_extent pointers = {table->offset, cfs_wily_slot(0, table->count)};
    struct cfs_extent old = {0, 0};
    if (cfs_catalog_count_claims(catalog, pointers) == 1) {
        old = pointers;
        old.length += cfs_catalog_is_exclusive(catalog, asset) ? asset->stored.length : 0;
    }
    g_autoptr(GByteArray) block = g_byte_array_new();
    cfs_append(block, cfs_image_slice(cfs_edit_image(edit), pointers));
    cfs_append(block, content);
    uint32_t offset = 0;
    if (!cfs_place(edit, asset->path, asset->placement, old, cfs_span_of_array(block), &offset,
                   error)) {
        return false;
    }
    write_pointer(edit, cfs_wily_slot(offset, asset->slot), offset + pointers.length);
    repoint_table(edit, table->offset, offset);
    warn_of_hacks(edit, table->offset, offset);
    return keep_boundaries(edit, error);
}

bool cfs_wily_store_member(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                           GError **error)
{
    const struct cfs_wily_table *table = asset->detail;
    struct cfs_span rom = cfs_edit_image(edit)->parts[0];
    bool ends_table = cfs_span_be32(rom, cfs_wily_slot(table->offset, asset->slot)) ==
                          cfs_wily_slot(table->offset, table->count) &&
                      cfs_wily_count_pointers_to_end(rom, *table) == 1;
    return ends_table ? store_with_table(edit, asset, content, error)
                      : cfs_wily_store(edit, asset, content, error);
}

/* A pointer into the middle of something would be a new boundary, and cut it short. */
static bool check_target(const cfs_catalog *catalog, uint32_t target, size_t at, GError **error)
{
    const char *code = cfs_wily_code_at((struct cfs_extent){target, 1});
    if (code) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the pointer at offset 0x%zx is 0x%x, which is in %s; point it at data", at,
                        target, code);
    }
    if (!cfs_wily_is_target(target)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the pointer at offset 0x%zx is 0x%x; give an even address from 0x%x to "
                        "0x%x",
                        at, target, CFS_WILY_ENEMY_PROPERTIES, CFS_WILY_SIZE - 2);
    }
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (claim->type != CFS_CLAIM_RESERVED && claim->extent.offset < target &&
            target < cfs_extent_end(claim->extent)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the pointer at offset 0x%zx leads into the middle of %s; that begins "
                            "at 0x%x",
                            at, claim->label, claim->extent.offset);
        }
    }
    return true;
}

static bool validate_pointers(const cfs_catalog *catalog, const struct cfs_asset *asset,
                              struct cfs_span content, GPtrArray *warnings G_GNUC_UNUSED,
                              GError **error)
{
    for (size_t at = 0; at < content.size; at += CFS_WILY_POINTER_SIZE) {
        uint32_t target = cfs_span_be32(content, at);
        if (at != cfs_wily_slot(0, CFS_WILY_GRAPHICS_LENGTH) &&
            target != cfs_span_be32(cfs_asset_content(asset), at) &&
            !check_target(catalog, target, at, error)) {
            return false;
        }
    }
    return true;
}

/* How many more screens a stage's map needs than `table` holds. */
static uint32_t shortfall(struct cfs_span rom, uint32_t id, struct cfs_wily_table table)
{
    struct cfs_span map = cfs_span_from(rom, cfs_wily_field(rom, id, CFS_WILY_MAP));
    uint32_t needed = cfs_wily_screens_needed(cfs_span_slice(map, 0, cfs_wily_measure_map(map)));
    return needed - MIN(needed, table.count);
}

/* Tables are no assets, so nothing else would notice a pointer that no longer leads to one. */
static bool store_stage_pointers(cfs_edit *edit, const struct cfs_asset *asset,
                                 struct cfs_span content, GError **error)
{
    const struct cfs_wily_stage *old = asset->detail;
    uint32_t old_shortfall = shortfall(cfs_edit_image(edit)->parts[0], old->id, old->screens);
    cfs_edit_write(edit, asset->stored.offset, content);
    g_autofree struct cfs_wily_survey *survey = survey_edit(edit);
    const struct cfs_wily_stage *new = &survey->stages[old->id];
    struct cfs_span rom = cfs_edit_image(edit)->parts[0];
    struct cfs_span map = cfs_span_from(rom, cfs_wily_field(rom, old->id, CFS_WILY_MAP));
    if (!new->has_folder || (new->screens.offset != old->screens.offset && !new->screens.count) ||
        (new->enemies.offset != old->enemies.offset && !new->enemies.count)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "it no longer leads to a stage's map and tables of pointers; take an "
                        "address from the .tsv beside this folder");
    }
    uint32_t missing = shortfall(rom, old->id, new->screens);
    if (missing > old_shortfall) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "the %ux%u map would name screen %02x, but the stage would have %u "
                        "screens; point at a map and screens that belong together",
                        cfs_span_be16(map, 0), cfs_span_be16(map, 2),
                        new->screens.count + missing - 1, new->screens.count);
    }
    return true;
}

static bool store_pointers(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                           GError **error)
{
    if (!asset->detail) {
        cfs_edit_write(edit, asset->stored.offset, content);
    } else if (!store_stage_pointers(edit, asset, content, error)) {
        return false;
    }
    return keep_boundaries(edit, error);
}

const struct cfs_kind cfs_wily_pointer_kind = {
    .noun = "pointer entry",
    .max_size = CFS_WILY_LEVEL_SIZE,
    .is_pointer = true,
    .validate = validate_pointers,
    .store = store_pointers,
};
