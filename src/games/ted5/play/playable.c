#include "cartfs/games/ted5/play/playable.h"

#include "cartfs/games/ted5/exe.h"
#include "cartfs/games/ted5/play/keen_codes.h"
#include "cartfs/games/ted5/play/rules.h"

enum {
    WOLFENSTEIN_EPISODE = 10, /* slots */
    SPEAR_EPISODE = 21,
};

/* Blake Stone's shareware 3.0 sums its MAPTEMP. */
enum {
    BLAKE_SUM = 0x370c9,
    BLAKE_BLOCK = 0xffff,
    BLAKE_STRIDE = 8,
};

/* The code that passes that sum to the check: push 3, push 0x70c9. */
#define BLAKE_SUM_CODE CFS_SPAN_TEXT("\x6a\x03\x68\xc9\x70")

static bool has_map(const struct cfs_ted5 *ted5, uint32_t slot)
{
    return slot < ted5->set.slot_count && ted5->set.maps[slot].exists;
}

/* Whether a map has come or gone among `count` slots from `first`. */
static bool have_slots_changed(const struct cfs_ted5 *now, const struct cfs_ted5 *old,
                               uint32_t first, uint32_t count)
{
    for (uint32_t slot = first; old && slot < first + count; slot++) {
        if (has_map(now, slot) != has_map(old, slot)) {
            return true;
        }
    }
    return !old;
}

/* An exit leads to the next slot, so an episode may end early but must have no gap. */
static void check_episode(const struct cfs_ted5 *ted5, uint32_t first, uint32_t count,
                          cfs_notes *warnings)
{
    uint32_t gap = first;
    while (gap < first + count && has_map(ted5, gap)) {
        gap++;
    }
    for (uint32_t slot = gap; slot < first + count; slot++) {
        if (has_map(ted5, slot)) {
            cfs_notes_add(warnings, NULL,
                          "maps/%02u is empty, but its episode goes on with maps/%02u; the game "
                          "quits on reaching an empty slot",
                          gap, slot);
            return;
        }
    }
}

static void check_episodes(const struct cfs_ted5 *ted5, const struct cfs_ted5 *old,
                           cfs_notes *warnings)
{
    bool is_spear = ted5->engine->codes == CFS_TED5_SPEAR;
    uint32_t length = is_spear ? SPEAR_EPISODE : WOLFENSTEIN_EPISODE;
    for (uint32_t first = 0; first < (is_spear ? length : ted5->engine->slots); first += length) {
        if (have_slots_changed(ted5, old, first, length)) {
            check_episode(ted5, first, length, warnings);
        }
    }
}

static uint32_t sum_maptemp(struct cfs_span file)
{
    uint32_t sum = 0;
    for (size_t start = 0; start < file.size; start += BLAKE_BLOCK) {
        struct cfs_span block = cfs_span_slice(file, start, BLAKE_BLOCK);
        for (size_t at = 0; at + BLAKE_STRIDE < block.size; at += BLAKE_STRIDE) {
            uint32_t step = block.data[at] ^ block.data[at + 1];
            sum += step <= INT8_MAX ? step : step - 0x100; /* the game adds a signed byte */
        }
    }
    return sum;
}

/* Other releases expect other sums, or none. */
static bool may_expect_sum(const struct cfs_ted5_files *files)
{
    for (guint i = 0; files && i < files->programs->len; i++) {
        struct cfs_span program = cfs_span_of(files->programs->pdata[i]);
        if (cfs_ted5_exe_find(program, 0, BLAKE_SUM_CODE) != CFS_TED5_NOWHERE) {
            return true;
        }
    }
    return !files || files->programs->len == 0;
}

static void check_sum(const struct cfs_image *image, cfs_notes *warnings)
{
    const char *name = image->names[CFS_TED5_DATA];
    if (name && g_ascii_strcasecmp(name, "maptemp.bs1") == 0 &&
        sum_maptemp(image->parts[CFS_TED5_DATA]) != BLAKE_SUM &&
        may_expect_sum(cfs_ted5_files_beside(image))) {
        cfs_notes_add(warnings, NULL,
                      "%s does not have the checksum that the DOS shareware 3.0 expects, so that "
                      "will not start; play it in a source port",
                      name);
    }
}

static void take_planes(struct cfs_play_map *map, const struct cfs_ted5 *old)
{
    for (size_t i = 0; i < CFS_TED5_STOCK_PLANES; i++) {
        const struct cfs_asset *plane = map->ted5->planes[map->slot][i];
        const struct cfs_asset *was =
            old && has_map(old, map->slot) ? old->planes[map->slot][i] : NULL;
        if (plane && plane->content) {
            map->planes[i] = cfs_asset_grid(plane);
            bool is_same =
                was && was->width == plane->width && cfs_asset_holds(was, plane->content);
            map->changed |= is_same ? 0 : 1U << i;
        }
    }
}

void cfs_ted5_warn_of_play(const struct cfs_image *image, const cfs_catalog *catalog,
                           const cfs_catalog *before, cfs_notes *warnings)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    const struct cfs_ted5 *old = before ? cfs_ted5_of(before) : NULL;
    const struct cfs_ted5_files *files = cfs_ted5_files_beside(image);
    enum cfs_ted5_codes codes = ted5->engine->codes;
    bool is_wolfenstein = cfs_ted5_has_wolfenstein_codes(codes);
    struct cfs_keen_attributes attributes =
        cfs_keen_attributes_read(catalog, cfs_ted5_has_keen_codes(codes) ? files : NULL);
    for (uint32_t slot = 0; slot < ted5->set.slot_count; slot++) {
        struct cfs_play_map map = {ted5, slot, .files = files, .attributes = &attributes,
                                   .warnings = warnings};
        take_planes(&map, old);
        /* The world map's entrances depend on the other slots. */
        if (slot == CFS_KEEN_WORLD_SLOT && have_slots_changed(ted5, old, 0, CFS_KEEN_LEVELS)) {
            map.changed |= 1U << CFS_KEEN_INFO_PLANE;
        }
        (is_wolfenstein ? cfs_play_check_wolfenstein : cfs_play_check_keen)(&map);
    }
    cfs_keen_attributes_clear(&attributes);
    if (codes == CFS_TED5_BLAKE_STONE) {
        check_sum(image, warnings);
    } else if (is_wolfenstein) {
        check_episodes(ted5, old, warnings);
    }
}
