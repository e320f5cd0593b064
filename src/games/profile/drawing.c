/* Works out, during a scan, which assets each [art] section names for each slot of its grids. */
#include "cartfs/games/profile/drawing.h"

#include "cartfs/games/profile/walk.h"

/* False if the expression gives no count or number of an item. */
static bool evaluate_or(struct cfs_profile_walk *walk, const cfs_expression *expression,
                        uint32_t slot, uint32_t absent, uint32_t *number)
{
    struct cfs_value value =
        expression ? cfs_profile_evaluate(walk, expression, slot) : cfs_value_of(absent);
    *number = (uint32_t)value.number;
    return value.type == CFS_VALUE_NUMBER && value.number >= 0 &&
           value.number <= CFS_PROFILE_SIZE_LIMIT;
}

/* Gives the entry whose asset fills `piece`; NULL if the source names nothing that can be drawn. */
static struct cfs_profile_entry *resolve(struct cfs_profile_walk *walk,
                                         const struct cfs_profile_source *source, uint32_t slot,
                                         struct cfs_profile_piece *piece)
{
    struct cfs_value index = cfs_profile_evaluate(walk, source->slot, slot);
    struct cfs_profile_entry *entry =
        index.type == CFS_VALUE_NUMBER ? cfs_profile_find_entry(walk, source->table, index.number)
                                       : NULL;
    if (!entry || !entry->asset->content ||
        (source->when && !cfs_profile_test(walk, source->when, slot)) ||
        !evaluate_or(walk, source->at, slot, 0, &piece->at) ||
        !evaluate_or(walk, source->from, slot, 0, &piece->from) ||
        !evaluate_or(walk, source->count, slot, CFS_PROFILE_SIZE_LIMIT, &piece->count)) {
        return NULL;
    }
    uint32_t items = (uint32_t)cfs_asset_content(entry->asset).size / source->table->item_size;
    piece->asset = entry->asset;
    piece->count = MIN(piece->count, items - MIN(items, piece->from));
    return entry;
}

static const struct cfs_profile_drawing *
add_drawing(struct cfs_profile_walk *walk, const struct cfs_profile_art *art, uint32_t slot)
{
    struct cfs_profile_drawing *drawing =
        cfs_scan_new(walk->catalog, struct cfs_profile_drawing, 1);
    drawing->art = art;
    for (size_t list = 0; list < CFS_ART_LISTS; list++) {
        struct cfs_profile_piece *pieces = drawing->pieces[list] =
            cfs_scan_new(walk->catalog, struct cfs_profile_piece, art->source_counts[list]);
        for (size_t i = 0; i < art->source_counts[list]; i++) {
            struct cfs_profile_entry *entry =
                resolve(walk, &art->sources[list][i], slot, &pieces[drawing->counts[list]]);
            if (entry) {
                entry->drawing = entry->drawing ? entry->drawing : drawing;
                drawing->counts[list]++;
            }
        }
    }
    const struct cfs_profile_entry *flags =
        art->flags_table ? cfs_profile_find_entry(walk, art->flags_table, slot) : NULL;
    drawing->flags = flags && flags->asset->content ? flags->asset : NULL;
    return drawing;
}

void cfs_profile_add_drawings(struct cfs_profile_walk *walk)
{
    for (guint i = 0; i < walk->profile->art->len; i++) {
        const struct cfs_profile_art *art = walk->profile->art->pdata[i];
        if (art->grid_count == 0) {
            add_drawing(walk, art, 0);
        }
        for (size_t grid = 0; grid < art->grid_count; grid++) {
            const struct cfs_profile_place all = {.table = art->grids[grid]};
            g_autoptr(GArray) slots = cfs_profile_place_slots(walk, &all);
            for (guint n = 0; n < slots->len; n++) {
                uint32_t slot = g_array_index(slots, uint32_t, n);
                struct cfs_profile_entry *entry = cfs_profile_find_entry(walk, all.table, slot);
                entry->drawing = entry->drawing ? entry->drawing : add_drawing(walk, art, slot);
            }
        }
    }
}
