#include "cartfs/games/ted5/set.h"

#include "cartfs/games/ted5/engine.h"
#include "cartfs/games/ted5/headless.h"

struct cfs_ted5_format cfs_ted5_make_format(const struct cfs_image *image,
                                            const struct cfs_ted5_head *head,
                                            enum cfs_ted5_packing packing, size_t plane_count)
{
    static const struct cfs_codec *const outer_codecs[] = {
        [CFS_TED5_RLEW] = &cfs_codec_rlew,
        [CFS_TED5_CARMACK] = &cfs_codec_carmack,
        [CFS_TED5_HUFFMAN] = &cfs_codec_huffman,
    };
    uint16_t tag = head->type == CFS_TED5_NO_HEAD
                       ? CFS_TED5_USUAL_TAG
                       : cfs_span_le16(cfs_image_from(image, head->tag), 0);
    struct cfs_chain chain = {
        .outer = outer_codecs[packing],
        .inner = packing == CFS_TED5_RLEW ? NULL : &cfs_codec_rlew,
        .inner_limit = UINT16_MAX,
        .options.huffman_dictionary = image->parts[CFS_TED5_DICTIONARY],
    };
    cfs_codec_set(&chain.options, &cfs_rlew_tag, tag);
    return (struct cfs_ted5_format){packing, chain, plane_count};
}

static void add_to_fit(struct cfs_ted5_set *set, size_t map_score)
{
    set->fit.maps += map_score > 0;
    set->fit.score += map_score;
    set->fit.has_misfit = set->fit.has_misfit || map_score == 0;
}

/* A slot says where a header starts, so one plane of each map is evidence enough. */
static void read_slots(const struct cfs_image *image, struct cfs_ted5_set *set)
{
    for (size_t i = 0; i < G_N_ELEMENTS(set->heads); i++) {
        struct cfs_ted5_head *head = &set->heads[i];
        cfs_ted5_find_extra_slots(image, &set->format, head);
        set->has_unread_slots = set->has_unread_slots || head->slot_count > CFS_TED5_MAX_SLOTS;
        head->slot_count = MIN(head->slot_count, CFS_TED5_MAX_SLOTS);
    }
    const struct cfs_ted5_head *head = &set->heads[0];
    set->slot_count = head->slot_count;
    set->maps = g_new0(struct cfs_ted5_map, set->slot_count);
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        uint32_t value = cfs_ted5_slot_value(image, head, slot);
        /* Some sets have no banner, and slot 0's header at offset 0. */
        if (cfs_ted5_is_offset(value) || (slot == 0 && value == 0)) {
            struct cfs_ted5_map *map = &set->maps[slot];
            *map = cfs_ted5_map_in_slot(image, &set->format, head, slot);
            size_t score = cfs_ted5_score_map(image, &set->format, map, 1);
            map->exists = value != 0 || score > 0;
            if (map->exists) {
                add_to_fit(set, score);
            }
        }
    }
}

/* A mark says only where a header ends, and the end of a header for five planes can pass for one of
 * three. So here every plane counts. */
static void read_headless(const struct cfs_image *image, struct cfs_ted5_set *set)
{
    bool is_maptemp = set->format.packing == CFS_TED5_RLEW;
    g_autoptr(GArray) maps = is_maptemp ? cfs_ted5_walk(image, &set->format, &set->first_gap)
                                        : cfs_ted5_find_by_marks(image, &set->format);
    set->numbering = is_maptemp ? CFS_TED5_BY_WALK : CFS_TED5_BY_MARKS;
    set->has_unread_slots = maps->len > CFS_TED5_MAX_SLOTS;
    set->slot_count = MIN(maps->len, CFS_TED5_MAX_SLOTS);
    set->maps = g_array_steal(maps, NULL);
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        add_to_fit(set,
                   cfs_ted5_score_map(image, &set->format, &set->maps[slot], CFS_TED5_MAX_PLANES));
    }
}

static struct cfs_ted5_set read_as(const struct cfs_image *image, enum cfs_ted5_head_type type,
                                   enum cfs_ted5_packing packing, size_t plane_count)
{
    enum cfs_ted5_head_type second = cfs_ted5_guess_head_type(image, CFS_TED5_SECOND_HEAD);
    struct cfs_ted5_set set = {
        .heads = {cfs_ted5_read_head(image, CFS_TED5_HEAD, type, packing),
                  cfs_ted5_read_head(image, CFS_TED5_SECOND_HEAD, second, packing)},
    };
    set.format = cfs_ted5_make_format(image, &set.heads[0], packing, plane_count);
    (type == CFS_TED5_NO_HEAD ? read_headless : read_slots)(image, &set);
    return set;
}

bool cfs_ted5_try_reading(const struct cfs_image *image, enum cfs_ted5_head_type type,
                          enum cfs_ted5_packing packing, size_t plane_count,
                          struct cfs_ted5_set *best)
{
    struct cfs_ted5_set set = read_as(image, type, packing, plane_count);
    bool is_better = set.fit.score > best->fit.score;
    cfs_ted5_set_clear(is_better ? best : &set);
    if (is_better) {
        *best = set;
    }
    return is_better;
}

static bool fits_perfectly(const struct cfs_ted5_set *set)
{
    return set->numbering == CFS_TED5_BY_HEAD && set->fit.score > 0 &&
           set->fit.score == (size_t)CFS_TED5_EXACT_SCORE * cfs_ted5_count_maps(set);
}

static void try_head_type(const struct cfs_image *image, enum cfs_ted5_head_type type,
                          struct cfs_ted5_set *best)
{
    bool may_be_huffman = type != CFS_TED5_NO_HEAD && image->names[CFS_TED5_DICTIONARY];
    enum cfs_ted5_packing last = may_be_huffman ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK;
    for (size_t planes = CFS_TED5_STOCK_PLANES; planes <= CFS_TED5_MAX_PLANES; planes++) {
        for (enum cfs_ted5_packing packing = CFS_TED5_RLEW;
             packing <= last && !fits_perfectly(best); packing++) {
            cfs_ted5_try_reading(image, type, packing, planes, best);
        }
    }
}

static const char *data_name(const struct cfs_image *image)
{
    return image->names[CFS_TED5_DATA] ? image->names[CFS_TED5_DATA] : "";
}

enum cfs_ted5_packing cfs_ted5_default_packing(const struct cfs_image *image)
{
    bool is_editors = cfs_ted5_guess_head_type(image, CFS_TED5_HEAD) == CFS_TED5_MAPTHEAD;
    return is_editors ? CFS_TED5_RLEW : cfs_ted5_packing_for(data_name(image));
}

static bool is_empty(const struct cfs_image *image, const struct cfs_ted5_set *set)
{
    struct cfs_span data = image->parts[CFS_TED5_DATA];
    if (set->numbering != CFS_TED5_BY_HEAD) {
        return cfs_ted5_engine_for(data_name(image))->walks_maptemp &&
               cfs_span_equal(data, cfs_ted5_banner(data));
    }
    if (set->format.packing == CFS_TED5_HUFFMAN && !image->names[CFS_TED5_DICTIONARY]) {
        return false;
    }
    /* A head that a crash or an erased disk has wiped has empty slots too, but no tag. */
    uint16_t tag = cfs_span_le16(cfs_image_from(image, set->heads[0].tag), 0);
    return data.size > 0 && set->slot_count > 0 && cfs_ted5_count_maps(set) == 0 && tag != 0 &&
           tag != UINT16_MAX;
}

void cfs_ted5_read_set(const struct cfs_image *image, struct cfs_ted5_set *set)
{
    *set = (struct cfs_ted5_set){0};
    enum cfs_ted5_head_type guess = cfs_ted5_guess_head_type(image, CFS_TED5_HEAD);
    try_head_type(image, guess, set);
    if (guess == CFS_TED5_MAPTHEAD) {
        /* A long MAPHEAD whose tag is a small number looks like a MAPTHEAD. */
        try_head_type(image, CFS_TED5_USUAL_MAPHEAD, set);
    }
    if (guess != CFS_TED5_NO_HEAD) {
        try_head_type(image, CFS_TED5_WIDE_MAPHEAD, set);
    }
    if (set->fit.score == 0) {
        *set = read_as(image, guess, cfs_ted5_default_packing(image), CFS_TED5_STOCK_PLANES);
        set->fit.is_empty = is_empty(image, set);
    }
}

void cfs_ted5_set_clear(struct cfs_ted5_set *set)
{
    g_free(set->maps);
    *set = (struct cfs_ted5_set){0};
}

uint32_t cfs_ted5_count_maps(const struct cfs_ted5_set *set)
{
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        count += set->maps[slot].exists;
    }
    return count;
}

uint32_t cfs_ted5_find_disputed_slot(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                     uint32_t from)
{
    const struct cfs_ted5_head *second = &set->heads[1];
    uint32_t count =
        second->type == CFS_TED5_NO_HEAD ? 0 : MAX(set->slot_count, second->slot_count);
    for (uint32_t slot = from; slot < count; slot++) {
        uint32_t ours = cfs_ted5_slot_value(image, &set->heads[0], slot);
        uint32_t theirs = cfs_ted5_slot_value(image, second, slot);
        if (ours != theirs && (cfs_ted5_is_offset(ours) || cfs_ted5_is_offset(theirs))) {
            return slot;
        }
    }
    return UINT32_MAX;
}

const struct cfs_ted5_map *cfs_ted5_map_at(const struct cfs_ted5_set *set, uint32_t offset)
{
    for (uint32_t slot = 0; slot < set->slot_count; slot++) {
        if (set->maps[slot].exists && set->maps[slot].stored.offset == offset) {
            return &set->maps[slot];
        }
    }
    return NULL;
}
