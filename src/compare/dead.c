#include "cartfs/compare/dead.h"

#include "cartfs/compare/served.h"

enum {
    /* A copy may begin with so many bytes that look like filler, or that did not change. */
    LEAD_IN = 3,
    /* From the end of one copy, others are followed this far towards the next suspect byte. */
    CHAIN_LIMIT = 0x10000,
    SHORTEST_MARK = 4,
    LONGEST_GRID = 0x2000, /* as packed, when searching for its start */
};

struct search {
    const cfs_snapshot *image, *other;
    const cfs_extents *open;
    cfs_extents *barred;  /* what is claimed or offered: only a stream is believed in an offer */
    GPtrArray *models;    /* a packed asset of each kind */
    uint32_t header_size; /* of a stored header that hosts assets; 0 if there are none */
    GArray *copies;       /* of struct cfs_extent */
    cfs_extents *vouched; /* the copies for which more speaks than that they decode */
    uint32_t cursor;      /* the end of the last copy */
    cfs_extents *gaps;    /* where grids may lie that both versions have left */
    bool *opens_grid;     /* for each 16-bit value: whether a live grid's stream begins with it */
    uint32_t searched;    /* no such grid begins before this */
};

static void gather_models(struct search *search)
{
    const cfs_catalog *catalog = search->image->catalog;
    g_autoptr(GHashTable) kinds = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind->chain.outer && g_hash_table_add(kinds, (gpointer)asset->kind)) {
            g_ptr_array_add(search->models, (gpointer)asset);
        }
        if (asset->content && asset->kind->shape.type == CFS_SHAPE_GRID) {
            struct cfs_span stream = cfs_image_slice(&search->image->image, asset->stored);
            search->opens_grid[cfs_span_le16(stream, 0)] = true;
        }
        if (asset->host && asset->host->kind->is_pointer) {
            search->header_size = asset->host->stored.length;
        }
    }
}

static bool has_asset_of_size(const cfs_catalog *catalog, const struct cfs_kind *kind, size_t size)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->size == size && g_str_equal(asset->kind->noun, kind->noun)) {
            return true;
        }
    }
    return false;
}

static GBytes *unpack(const struct search *search, const struct cfs_asset *model, uint32_t offset,
                      size_t *used)
{
    return cfs_chain_decode(&model->kind->chain, cfs_image_from(&search->image->image, offset),
                            MAX(model->kind->max_size, model->size), used, NULL);
}

/* The length of the stream at `offset` if it unpacks to something like `model`; else 0. */
static uint32_t measure_stream(const struct search *search, const struct cfs_asset *model,
                               uint32_t offset)
{
    const struct cfs_kind *kind = model->kind;
    size_t used = 0;
    g_autoptr(GBytes) plain = unpack(search, model, offset, &used);
    struct cfs_span content = plain ? cfs_span_of(plain) : (struct cfs_span){NULL, 0};
    bool fits =
        content.size > 0 && (kind->length == CFS_LENGTH_FIXED
                                 ? has_asset_of_size(search->image->catalog, kind, content.size) ||
                                       has_asset_of_size(search->other->catalog, kind, content.size)
                                 : cfs_asset_measure(model, content) == content.size);
    if (!fits) {
        return 0;
    }
    struct cfs_span bytes = cfs_image_from(&search->image->image, offset);
    while (kind->placement.padding > 1 && used % kind->placement.padding != 0 &&
           used < bytes.size && bytes.data[used] == 0) {
        used++;
    }
    return (uint32_t)used;
}

static bool accept(struct search *search, struct cfs_extent copy)
{
    if (copy.length == 0 || cfs_extents_overlap(search->image->catalog->claimed, copy)) {
        return false;
    }
    g_array_append_val(search->copies, copy);
    search->cursor = cfs_extent_end(copy);
    return true;
}

static bool vouch_for_last(struct search *search)
{
    cfs_extents_add(search->vouched,
                    g_array_index(search->copies, struct cfs_extent, search->copies->len - 1));
    return true;
}

/* A stream, perhaps behind its tag or its header. */
static bool take_stream(struct search *search, uint32_t offset)
{
    bool is_tagged = cfs_tagged_block_at(search->image, offset).length > 0;
    const uint32_t prefixes[] = {is_tagged ? CFS_TAG_SIZE_LIMIT : 0, search->header_size};
    for (size_t i = 0; i < (search->header_size ? G_N_ELEMENTS(prefixes) : 1); i++) {
        for (guint model = 0; model < search->models->len; model++) {
            uint32_t length =
                measure_stream(search, search->models->pdata[model], offset + prefixes[i]);
            if (length > 0 && accept(search, (struct cfs_extent){offset, prefixes[i] + length})) {
                return true;
            }
        }
    }
    return false;
}

/* The same bytes as some piece of live bookkeeping, such as the mark that ends a block. */
static bool take_mark(struct search *search, uint32_t offset)
{
    const struct cfs_image *image = &search->image->image;
    const GArray *claims = search->image->catalog->claims;
    for (guint i = 0; i < claims->len; i++) {
        const struct cfs_claim *claim = &g_array_index(claims, struct cfs_claim, i);
        struct cfs_extent mark = {offset, claim->extent.length};
        if (claim->type == CFS_CLAIM_BOOKKEEPING && mark.length >= SHORTEST_MARK &&
            cfs_span_equal(cfs_image_slice(image, mark), cfs_image_slice(image, claim->extent))) {
            return accept(search, mark);
        }
    }
    return false;
}

static bool is_much_like(struct cfs_span here, struct cfs_span there)
{
    size_t same = 0;
    for (size_t i = 0; i < MIN(here.size, there.size); i++) {
        same += here.data[i] == there.data[i];
    }
    return 2 * same >= MAX(here.size, there.size);
}

/* Whether the stream where the other version has `asset` unpacks to much the same. */
static bool is_earlier_draft(const struct search *search, const struct cfs_asset *asset)
{
    size_t used = 0;
    g_autoptr(GBytes) draft = unpack(search, asset, asset->stored.offset, &used);
    return draft && is_much_like(cfs_span_of(draft), cfs_asset_content(asset));
}

/* What is not packed has no stream to recognise it by. It is a copy if it is still valid where the
 * other version has that asset or, lacking rules to judge by, if it is still much the same. */
static uint32_t measure_plain(const struct search *search, const struct cfs_claim *claim)
{
    const struct cfs_asset *asset = claim->asset;
    struct cfs_span bytes = cfs_image_slice(&search->image->image, claim->extent);
    if (!asset || asset->kind->length != CFS_LENGTH_STATED || asset->kind->load ||
        asset->stored.length != cfs_asset_content(asset).size) {
        struct cfs_span former = cfs_image_slice(&search->other->image, claim->extent);
        return is_much_like(bytes, former) ? claim->extent.length : 0;
    }
    g_autoptr(GBytes) content =
        cfs_span_copy(cfs_span_slice(bytes, 0, cfs_asset_measure(asset, bytes)));
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) valid =
        cfs_asset_accept(search->other->catalog, asset, content, warnings, NULL);
    return valid ? (uint32_t)g_bytes_get_size(content) : 0;
}

/* A copy over `suspect` that begins where the other version still has something. */
static bool take_former(struct search *search, uint32_t suspect)
{
    const cfs_catalog *other = search->other->catalog;
    struct cfs_extent byte = {suspect, 1};
    if (!cfs_extents_overlap(other->claimed, byte)) {
        return false;
    }
    for (guint i = 0; i < other->claims->len && search->cursor <= suspect; i++) {
        const struct cfs_claim *claim = &g_array_index(other->claims, struct cfs_claim, i);
        uint32_t start = claim->extent.offset;
        if (claim->type == CFS_CLAIM_RESERVED || !cfs_extent_contains(claim->extent, byte) ||
            start < search->cursor || (claim->asset && !claim->asset->content)) {
            continue;
        }
        if (claim->asset && claim->asset->kind->chain.outer) {
            if (take_stream(search, start) && is_earlier_draft(search, claim->asset)) {
                vouch_for_last(search);
            }
        } else {
            /* A game may go on reserving the place where an asset began. */
            uint32_t unreserved = cfs_extent_end(cfs_extents_run_at(search->barred, start));
            struct cfs_extent copy =
                cfs_extent_between(unreserved, start + measure_plain(search, claim));
            if (!cfs_extents_overlap(search->barred, copy)) {
                accept(search, copy);
            }
        }
    }
    return search->cursor > suspect;
}

static uint32_t measure_grid(const struct search *search, uint32_t offset)
{
    uint32_t length = 0;
    for (guint i = 0; length == 0 && i < search->models->len; i++) {
        const struct cfs_asset *model = search->models->pdata[i];
        if (model->kind->shape.type == CFS_SHAPE_GRID) {
            length = measure_stream(search, model, offset);
        }
    }
    return length;
}

/* A grid over `suspect` that begins at the start of a gap, or as some live grid begins. */
static bool take_abandoned(struct search *search, uint32_t suspect)
{
    struct cfs_extent gap = cfs_extents_run_at(search->gaps, suspect);
    uint32_t first = MAX(MAX(gap.offset, search->searched), suspect - MIN(suspect, LONGEST_GRID));
    for (uint32_t at = MAX(first, search->cursor); gap.length > 0 && at <= suspect; at++) {
        search->searched = at + 1;
        if (at == gap.offset || at == search->cursor ||
            search->opens_grid[cfs_span_le16(search->image->image.parts[0], at)]) {
            struct cfs_extent grid = {at, measure_grid(search, at)};
            if (cfs_extent_end(grid) > suspect && accept(search, grid)) {
                return vouch_for_last(search);
            }
        }
    }
    return false;
}

static bool is_open(const struct search *search, uint32_t offset)
{
    return cfs_extents_overlap(search->open, (struct cfs_extent){offset, 1});
}

/* Moves the cursor past `suspect` if that lies in a copy. */
static bool explain(struct search *search, uint32_t suspect)
{
    bool is_chained = search->copies->len > 0;
    while (is_chained && search->cursor <= suspect && suspect - search->cursor < CHAIN_LIMIT) {
        is_chained = is_open(search, search->cursor) &&
                     (take_mark(search, search->cursor) || take_stream(search, search->cursor));
    }
    if (search->cursor > suspect || take_former(search, suspect)) {
        return true;
    }
    for (uint32_t back = 0; back <= LEAD_IN && back <= suspect - search->cursor; back++) {
        if (is_open(search, suspect - back) && take_stream(search, suspect - back)) {
            return search->cursor > suspect;
        }
    }
    return take_abandoned(search, suspect);
}

/* Adds each byte of `dead` to which some pointer that overlaps `bytes` leads. */
static void follow_pointers(const cfs_snapshot *image, struct cfs_pointer_format format,
                            struct cfs_extent bytes, const cfs_extents *dead, cfs_extents *reached)
{
    uint32_t first = bytes.offset - MIN(bytes.offset, format.width - 1U);
    for (uint32_t at = first; at < cfs_extent_end(bytes); at++) {
        struct cfs_address address = {
            cfs_span_int(cfs_image_from(&image->image, at), 0, format.width, format.order)};
        struct cfs_extent target = {0, 1};
        if (cfs_pointer_resolve(format, address, &target.offset) &&
            cfs_extents_overlap(dead, target)) {
            cfs_extents_add(reached, target);
        }
    }
}

/* Someone's new graphics may be packed just like an asset, but then something points at them. */
static bool revive(const struct search *search, const cfs_extents *suspects, cfs_extents *dead)
{
    struct cfs_pointer_format format = cfs_widest_pointer(search->image->catalog);
    g_autoptr(cfs_extents) living = cfs_extents_new();
    g_autoptr(cfs_extents) reached = cfs_extents_new();
    cfs_extents_add_all(living, suspects);
    cfs_extents_remove_all(living, dead);
    for (uint32_t i = 0; format.width > 2 && dead->count > 0 && i < living->count; i++) {
        follow_pointers(search->image, format, living->runs[i], dead, reached);
    }
    for (guint i = 0; i < search->copies->len; i++) {
        struct cfs_extent copy = g_array_index(search->copies, struct cfs_extent, i);
        if (cfs_extents_overlap(reached, copy)) {
            cfs_extents_remove(dead, copy);
            cfs_extents_remove(search->vouched, copy);
        }
    }
    return reached->count > 0;
}

cfs_extents *cfs_dead_copies(const cfs_snapshot *image, const cfs_snapshot *other,
                             const cfs_extents *suspects, const cfs_extents *open,
                             enum cfs_kinship kinship, cfs_extents *doubtful)
{
    g_autoptr(cfs_extents) vouched = cfs_extents_new();
    g_autoptr(cfs_extents) gaps = cfs_extents_new();
    g_autoptr(cfs_extents) barred = cfs_extents_new();
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct cfs_extent));
    g_autofree bool *opens_grid = g_new0(bool, UINT16_MAX + 1);
    struct search search = {.image = image,
                            .other = other,
                            .open = open,
                            .barred = barred,
                            .models = models,
                            .copies = copies,
                            .vouched = vouched,
                            .gaps = gaps,
                            .opens_grid = opens_grid};
    gather_models(&search);
    cfs_extents_add_all(barred, image->catalog->claimed);
    cfs_add_offers(barred, image->catalog);
    if (kinship == CFS_KINSHIP_ANY) {
        cfs_extents_add(gaps, (struct cfs_extent){0, (uint32_t)image->image.parts[0].size});
        cfs_extents_remove_all(gaps, barred);
    }
    for (uint32_t i = 0; i < suspects->count; i++) {
        struct cfs_extent run = suspects->runs[i];
        bool is_explained = true;
        while (is_explained && search.cursor < cfs_extent_end(run)) {
            is_explained = explain(&search, MAX(run.offset, search.cursor));
        }
    }
    cfs_extents *dead = cfs_extents_new();
    for (guint i = 0; i < copies->len; i++) {
        cfs_extents_add(dead, g_array_index(copies, struct cfs_extent, i));
    }
    cfs_extents_add_all(doubtful, dead);
    for (bool has_revived = true; has_revived;) {
        has_revived = revive(&search, suspects, dead);
    }
    cfs_extents_remove_all(doubtful, vouched);
    return dead;
}
