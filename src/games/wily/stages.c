/* The level table, and a folder for each stage in it. */
#include "cartfs/games/wily/enemies.h"
#include "cartfs/games/wily/names.h"
#include "cartfs/games/wily/parts.h"
#include "cartfs/games/wily/stage_kinds.h"
#include "cartfs/games/wily/store.h"

static const struct {
    const char *name;
    const struct cfs_kind *kind; /* NULL unless the field leads to one file */
} fields[CFS_WILY_FIELD_COUNT] = {
    [CFS_WILY_MAP] = {"map", &cfs_wily_map_kind},
    [CFS_WILY_SCREENS] = {"screens", NULL},
    [CFS_WILY_TSA] = {"tsa", &cfs_wily_tsa_kind},
    [CFS_WILY_TSA_PROPERTIES] = {"tsa-properties", &cfs_wily_tsa_properties_kind},
    [CFS_WILY_CONTINUE_POINTS] = {"continue-points", &cfs_wily_continue_points_kind},
    [CFS_WILY_GRAPHICS] = {"graphics", NULL},
    [CFS_WILY_BACKGROUND] = {"background", NULL},
};

static const char *path_in(const struct cfs_wily_scan *scan, uint32_t id, const char *name)
{
    const char *slug = cfs_wily_stage_slug(id);
    return cfs_scan_text(scan->catalog, "stages/%02x%s%s/%s", id, slug ? "-" : "", slug ? slug : "",
                         name);
}

/* The lowest stage whose pointer leads where the one at `location` does, which is stage `id`'s. The
 * stages' pointers lie `stride` bytes apart. */
static uint32_t first_user(const struct cfs_wily_scan *scan, uint32_t id, uint32_t location,
                           uint32_t stride)
{
    uint32_t target = cfs_span_be32(scan->rom, location);
    for (uint32_t other = 0; other < id && cfs_wily_is_target(target); other++) {
        if (scan->survey->stages[other].has_folder &&
            cfs_span_be32(scan->rom, location - (id - other) * stride) == target) {
            return other;
        }
    }
    return id;
}

static void scan_table(const struct cfs_wily_scan *scan, const char *folder,
                       const struct cfs_wily_table *table, const struct cfs_kind *kind)
{
    if (table->count == 0) {
        cfs_wily_reserve(scan, table->offset, folder);
        return;
    }
    struct cfs_extent pointers = {table->offset, cfs_wily_slot(0, table->count)};
    cfs_scan_claim(scan->catalog, CFS_CLAIM_BOOKKEEPING, pointers,
                   cfs_scan_text(scan->catalog, "the table of %s", folder));
    if (cfs_wily_max_length(scan->survey, table->offset, pointers.length + 1) > pointers.length) {
        /* No boundary ends this table. A block placed behind it could look like more pointers. */
        cfs_wily_reserve(scan, cfs_extent_end(pointers), "data behind a table");
    }
    for (uint32_t slot = 0; slot < table->count; slot++) {
        const char *path = cfs_scan_text(scan->catalog, "%s/%02x.bin", folder, slot);
        struct cfs_asset *member =
            cfs_wily_scan_data(scan, path, kind, cfs_wily_slot(table->offset, slot));
        member->slot = slot;
        member->detail = table;
    }
}

/* Stages that share a table share the very pointers in it, so the folder is a symlink. */
static void scan_folder(const struct cfs_wily_scan *scan, uint32_t id, uint32_t owner,
                        const char *name, const struct cfs_wily_table *table,
                        const struct cfs_kind *kind)
{
    if (owner == id) {
        scan_table(scan, path_in(scan, id, name), table, kind);
    } else if (table->count > 0) {
        cfs_scan_symlink(scan->catalog, path_in(scan, id, name), path_in(scan, owner, name));
    }
}

/* Data of unknown length cannot be copied, so a second stage that uses it gets a symlink. */
static const struct cfs_asset *scan_file(const struct cfs_wily_scan *scan,
                                         const struct cfs_wily_stage *stage,
                                         enum cfs_wily_field field, uint32_t location,
                                         uint32_t owner)
{
    const char *name = cfs_scan_text(scan->catalog, "%s.bin", fields[field].name);
    const char *path = path_in(scan, stage->id, name);
    if (fields[field].kind->placement.why_immovable && owner != stage->id) {
        const char *target = path_in(scan, owner, name);
        cfs_scan_symlink(scan->catalog, path, target);
        return cfs_catalog_find(scan->catalog, target);
    }
    struct cfs_asset *asset = cfs_wily_scan_data(scan, path, fields[field].kind, location);
    asset->slot = stage->id;
    asset->detail = stage;
    if (stage->screens.count == 0) {
        asset->read_only = "the stage's level entry leads to no table of screens, so its other "
                           "pointers cannot be trusted";
    }
    return asset;
}

static void scan_field(const struct cfs_wily_scan *scan, const struct cfs_wily_stage *stage,
                       enum cfs_wily_field field)
{
    const char *name = fields[field].name;
    uint32_t location = cfs_wily_slot(cfs_wily_level(stage->id), field);
    uint32_t owner = first_user(scan, stage->id, location, CFS_WILY_LEVEL_SIZE);
    const struct cfs_asset *target = NULL;
    if (fields[field].kind) {
        target = scan_file(scan, stage, field, location, owner);
    } else if (field == CFS_WILY_SCREENS) {
        scan_folder(scan, stage->id, owner, name, &stage->screens, &cfs_wily_screen_kind);
    } else if (owner == stage->id) {
        cfs_wily_reserve(scan, cfs_span_be32(scan->rom, location),
                         cfs_scan_text(scan->catalog, "the %s of stage %02x", name, stage->id));
    }
    cfs_wily_scan_row(scan, "levels", cfs_scan_text(scan->catalog, "%02x.%s", stage->id, name),
                      location, target);
}

/* A new target can turn a file of any other stage into a symlink, or back. */
static struct cfs_asset *scan_pointer(const struct cfs_wily_scan *scan, const char *list,
                                      uint32_t id, struct cfs_extent entry)
{
    const char *path = cfs_scan_text(scan->catalog, "pointers/%s/%02x.bin", list, id);
    struct cfs_asset *pointer = cfs_scan_pointer(scan->catalog, scan->image, path,
                                                 &cfs_wily_pointer_kind, entry, "stages/");
    pointer->slot = id;
    pointer->detail = &scan->survey->stages[id];
    return pointer;
}

static void scan_enemies(const struct cfs_wily_scan *scan, const struct cfs_wily_stage *stage)
{
    uint32_t location = cfs_wily_slot(CFS_WILY_ENEMY_POINTERS, stage->id);
    struct cfs_asset *pointer = scan_pointer(scan, "enemies", stage->id,
                                             (struct cfs_extent){location, CFS_WILY_POINTER_SIZE});
    if (stage->enemies.count == 0 && !cfs_wily_stage_exists(stage->id)) {
        pointer->read_only =
            "it leads to no table, and the enemy pointers are not known to go on this far";
    }
    cfs_wily_scan_row(scan, "enemies", cfs_scan_text(scan->catalog, "%02x", stage->id), location,
                      NULL);
    scan_folder(scan, stage->id, first_user(scan, stage->id, location, CFS_WILY_POINTER_SIZE),
                "enemies", &stage->enemies, &cfs_wily_enemy_list_kind);
}

static void scan_stage(const struct cfs_wily_scan *scan, const struct cfs_wily_stage *stage)
{
    struct cfs_extent entry = {cfs_wily_level(stage->id), CFS_WILY_LEVEL_SIZE};
    struct cfs_asset *pointer = scan_pointer(scan, "levels", stage->id, entry);
    if (!stage->has_folder) {
        pointer->read_only = "this slot holds no stage, and what else it may mean is unknown";
        return;
    }
    for (enum cfs_wily_field field = 0; field < CFS_WILY_FIELD_COUNT; field++) {
        if (field != CFS_WILY_GRAPHICS_LENGTH) {
            scan_field(scan, stage, field);
        }
    }
    if (stage->has_enemy_pointer) {
        scan_enemies(scan, stage);
    }
}

void cfs_wily_scan_stages(const struct cfs_wily_scan *scan)
{
    for (uint32_t id = 0; id < CFS_WILY_FIRST_OTHER_SCREEN; id++) {
        scan_stage(scan, &scan->survey->stages[id]);
    }
    GPtrArray *assets = scan->catalog->assets;
    guint first_other = assets->len;
    for (uint32_t id = CFS_WILY_FIRST_OTHER_SCREEN; id < CFS_WILY_TABLE_LIMIT; id++) {
        if (scan->survey->stages[id].has_folder) {
            scan_stage(scan, &scan->survey->stages[id]);
        }
    }
    for (guint i = first_other; i < assets->len; i++) {
        struct cfs_asset *asset = g_ptr_array_index(assets, i);
        asset->read_only = "level entries from 50 up are not known to be laid out like a stage's";
    }
}
