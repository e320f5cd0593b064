#include "cartfs/compare/stale.h"

#include "cartfs/compare/known.h"

enum {
    LOOK_BACK = 0x2000, /* how far before a changed byte its stream may begin */
    LEAD_IN = 3,        /* how many of a stream's first bytes may look like filler */
    SHORTEST_MARK = 4,
    MOST_NEW_VALUES = 8, /* that an unpacked copy may hold, and its asset neither had nor has */
};

/* What the packed assets of both versions have in common with their stale copies. */
struct models {
    GPtrArray *assets;        /* one of each kind */
    GPtrArray *grids;         /* all that are grids */
    GHashTable *old_assets;   /* those of the other version, by offset */
    cfs_extents *sizes;       /* of their contents */
    cfs_extents *first_words; /* the 16-bit values with which their streams begin */
    cfs_extents *unpacked;    /* the open bytes at which the other version has unpacked data */
    uint32_t header_size;     /* of an unpacked header that may lie before a stream; 0 if none */
};

static bool has(const cfs_extents *set, uint32_t value)
{
    return cfs_extents_overlap(set, (struct cfs_extent){value, 1});
}

static void add_models(struct models *models, const cfs_snapshot *snapshot, bool is_other)
{
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < snapshot->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(snapshot->catalog, i);
        if (asset->host && !asset->host->kind->chain.outer) {
            models->header_size = asset->host->stored.length;
        }
        if (!asset->content || !asset->kind->chain.outer) {
            continue;
        }
        uint16_t word = cfs_span_le16(cfs_image_slice(&snapshot->image, asset->stored), 0);
        cfs_extents_add(models->first_words, (struct cfs_extent){word, 1});
        uint32_t size = (uint32_t)cfs_asset_content(asset).size;
        cfs_extents_add(models->sizes, (struct cfs_extent){size, 1});
        if (asset->kind->shape.type == CFS_SHAPE_GRID) {
            g_ptr_array_add(models->grids, (gpointer)asset);
        }
        if (is_other) {
            g_hash_table_insert(models->old_assets, (gpointer)&asset->stored.offset,
                                (gpointer)asset);
            cfs_extents_remove(models->unpacked, asset->stored);
        } else if (g_hash_table_add(kinds, (gpointer)asset->kind)) {
            g_ptr_array_add(models->assets, (gpointer)asset);
        }
    }
}

/* Whether some grid has the size of `content` and at least half of its bytes. */
static bool resembles_a_grid(const struct models *models, struct cfs_span content)
{
    for (guint i = 0; i < models->grids->len; i++) {
        struct cfs_span grid = cfs_asset_content(models->grids->pdata[i]);
        size_t same = 0;
        for (size_t at = 0; grid.size == content.size && at < grid.size; at++) {
            same += grid.data[at] == content.data[at];
        }
        if (2 * same >= content.size) {
            return true;
        }
    }
    return false;
}

/* The length of the stream at `offset`; 0 if there is none. Some codecs unpack nearly any bytes, so
 * the result must have a likely size: the one that it states, or else that of some asset, or any in
 * the former place of an asset of its kind. Outside the open bytes it must resemble a grid. */
static uint32_t measure_stream(const struct cfs_image *image, const struct models *models,
                               uint32_t offset, bool is_open)
{
    const struct cfs_asset *old = g_hash_table_lookup(models->old_assets, &offset);
    for (guint i = 0; i < models->assets->len; i++) {
        const struct cfs_asset *model = models->assets->pdata[i];
        const struct cfs_kind *kind = model->kind;
        size_t used = 0;
        g_autoptr(GBytes) content =
            !is_open && kind->shape.type != CFS_SHAPE_GRID
                ? NULL
                : cfs_chain_decode(&kind->chain, cfs_image_from(image, offset),
                                   MAX(kind->max_size, model->size), &used, NULL);
        uint32_t size = content ? (uint32_t)g_bytes_get_size(content) : 0;
        bool is_home = old && g_str_equal(old->kind->noun, kind->noun);
        bool has_likely_size =
            size > 0 && (kind->length == CFS_LENGTH_STATED
                             ? cfs_asset_measure(model, cfs_span_of(content)) == size
                             : is_home || has(models->sizes, size));
        if (has_likely_size && (is_open || resembles_a_grid(models, cfs_span_of(content)))) {
            return cfs_round_up((uint32_t)used, kind->placement.padding);
        }
    }
    return 0;
}

/* The length of the bookkeeping that the bytes at `offset` repeat; 0 if there is none. */
static uint32_t measure_mark(const cfs_snapshot *version, uint32_t offset)
{
    for (guint i = 0; i < version->catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(version->catalog, i);
        struct cfs_span mark = cfs_image_slice(&version->image, claim->extent);
        if (claim->type == CFS_CLAIM_BOOKKEEPING && mark.size >= SHORTEST_MARK &&
            cfs_span_matches(cfs_image_from(&version->image, offset), 0, mark)) {
            return claim->extent.length;
        }
    }
    return 0;
}

/* The stream or mark that holds `byte`, with its tag or header; empty if there is none. `next` is
 * the end of the previous copy. Trying every offset would be slow and would let too much pass for a
 * stream, so this tries only those at which one is likely to begin. */
static struct cfs_extent find_stream(const struct cfs_stale_search *search,
                                     const struct models *models, uint32_t byte, uint32_t next)
{
    const cfs_snapshot *version = search->version;
    bool is_open = has(search->open, byte);
    uint32_t first = byte;
    while (first > next && byte - first < LOOK_BACK &&
           (is_open ? has(search->open, first - 1) : !has(search->known, first - 1))) {
        first--;
    }
    uint32_t last = byte + MAX(models->header_size, CFS_TAG_SIZE_LIMIT);
    for (uint32_t at = first; (is_open || search->grids_anywhere) && at <= last; at++) {
        uint32_t start = cfs_tag_before(version, at).offset;
        start = start > byte ? at - MIN(at, models->header_size) : start;
        uint16_t word = cfs_span_le16(cfs_image_from(&version->image, at), 0);
        bool is_likely = at == first || at == next ||
                         g_hash_table_contains(models->old_assets, &at) ||
                         has(models->first_words, word) || start + LEAD_IN >= byte;
        if (start > byte || !is_likely) {
            continue;
        }
        uint32_t length = is_open && at == next ? measure_mark(version, at) : 0;
        length = length ? length : measure_stream(&version->image, models, at, is_open);
        struct cfs_extent copy = cfs_extent_between(start, at + length);
        if (length > 0 && !cfs_extents_overlap(search->known, copy)) {
            next = cfs_extent_end(copy);
            if (next > byte) {
                return copy;
            }
        }
    }
    return (struct cfs_extent){byte, 0};
}

static void mark_values(bool is_seen[UINT8_MAX + 1], struct cfs_span bytes)
{
    for (size_t at = 0; at < bytes.size; at++) {
        is_seen[bytes.data[at]] = true;
    }
}

/* The run of unpacked data that holds `byte`; empty if there is none. An earlier state of an asset
 * is made of much the same values as its first and its last, and new code or data is not. */
static struct cfs_extent find_unpacked(const struct cfs_stale_search *search,
                                       const struct models *models, uint32_t byte)
{
    struct cfs_extent run = cfs_extents_run_at(models->unpacked, byte);
    bool is_seen[UINT8_MAX + 1] = {false};
    mark_values(is_seen, cfs_image_slice(&search->other->image, run));
    for (guint i = 0; i < search->other->catalog->assets->len; i++) {
        const struct cfs_asset *old = cfs_catalog_at(search->other->catalog, i);
        const struct cfs_asset *now = cfs_extent_overlaps(old->stored, run)
                                          ? cfs_catalog_find(search->version->catalog, old->path)
                                          : NULL;
        if (now) {
            mark_values(is_seen, cfs_asset_content(now));
        }
    }
    struct cfs_span copy = cfs_image_slice(&search->version->image, run);
    size_t new_values = 0;
    for (size_t at = 0; at < copy.size; at++) {
        new_values += !is_seen[copy.data[at]];
        is_seen[copy.data[at]] = true;
    }
    return new_values <= MOST_NEW_VALUES ? run : (struct cfs_extent){byte, 0};
}

cfs_extents *cfs_stale_copies(const struct cfs_stale_search *search, const cfs_extents *changed)
{
    g_autoptr(GPtrArray) assets = g_ptr_array_new();
    g_autoptr(GPtrArray) grids = g_ptr_array_new();
    g_autoptr(GHashTable) old_assets = g_hash_table_new(g_int_hash, g_int_equal);
    g_autoptr(cfs_extents) first_words = cfs_extents_new();
    g_autoptr(cfs_extents) sizes = cfs_extents_new();
    g_autoptr(cfs_extents) unpacked = cfs_extents_common(search->known_to_other, search->open);
    struct models models = {assets, grids, old_assets, sizes, first_words, unpacked, 0};
    add_models(&models, search->version, false);
    add_models(&models, search->other, true);

    g_autoptr(cfs_extents) copies = cfs_extents_new();
    uint32_t next = 0;
    for (uint32_t i = 0; i < changed->count; i++) {
        while (next < cfs_extent_end(changed->runs[i])) {
            uint32_t byte = MAX(next, changed->runs[i].offset);
            struct cfs_extent copy = find_stream(search, &models, byte, next);
            /* The previous copy may have been a chance match that ended inside this one. */
            copy = copy.length > 0 ? copy : find_stream(search, &models, byte, 0);
            copy = copy.length > 0 ? copy : find_unpacked(search, &models, byte);
            if (copy.length == 0) {
                return NULL;
            }
            cfs_extents_add(copies, copy);
            next = cfs_extent_end(copy);
        }
    }
    return g_steal_pointer(&copies);
}
