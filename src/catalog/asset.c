#include "cartfs/catalog/asset.h"

size_t cfs_pointer_pieces(const struct cfs_pointer_location *location,
                          struct cfs_extent pieces[CFS_POINTER_PIECES])
{
    const uint32_t apart[] = {location->high_offset, location->bank_offset};
    size_t count = 1;
    pieces[0] = (struct cfs_extent){location->offset, location->format.width};
    for (size_t i = 0; i < G_N_ELEMENTS(apart); i++) {
        if (apart[i]) {
            pieces[0].length--;
            pieces[count++] = (struct cfs_extent){apart[i], 1};
        }
    }
    return count;
}

void cfs_pointer_add_pieces(const struct cfs_pointer_location *location, cfs_extents *set)
{
    struct cfs_extent pieces[CFS_POINTER_PIECES];
    for (size_t i = cfs_pointer_pieces(location, pieces); i-- > 0;) {
        cfs_extents_add(set, pieces[i]);
    }
}

struct cfs_address cfs_pointer_read(const struct cfs_pointer_location *location,
                                    const struct cfs_image *image)
{
    struct cfs_extent pieces[CFS_POINTER_PIECES];
    uint64_t value = 0;
    for (size_t i = cfs_pointer_pieces(location, pieces); i-- > 0;) {
        value =
            value << 8 * pieces[i].length | cfs_span_int(cfs_image_slice(image, pieces[i]), 0,
                                                         pieces[i].length, location->format.order);
    }
    return (struct cfs_address){(uint32_t)value};
}

bool cfs_asset_holds(const struct cfs_asset *asset, GBytes *content)
{
    return asset && asset->content && content && g_bytes_equal(asset->content, content);
}

size_t cfs_asset_max_size(const struct cfs_asset *asset)
{
    return asset->kind->length == CFS_LENGTH_FIXED ? asset->size : asset->kind->max_size;
}

static size_t measure_grid(const struct cfs_asset *asset, struct cfs_span content)
{
    struct cfs_grid grid = cfs_grid_of(asset, content);
    uint64_t cells = MIN((uint64_t)grid.width * grid.height, UINT32_MAX / 8);
    return 2U * grid.shape->size_width + (size_t)cells * grid.shape->cell_width;
}

static size_t measure_list(const struct cfs_kind *kind, struct cfs_span content)
{
    size_t at = 0;
    while (at < content.size && !cfs_span_matches(content, at, kind->end_mark)) {
        at += MAX(kind->shape.records.size, 1U);
    }
    return at + kind->end_mark.size;
}

size_t cfs_asset_measure(const struct cfs_asset *asset, struct cfs_span content)
{
    const struct cfs_kind *kind = asset->kind;
    if (kind->length == CFS_LENGTH_STATED) {
        return kind->measure             ? kind->measure(content)
               : kind->end_mark.size > 0 ? measure_list(kind, content)
                                         : measure_grid(asset, content);
    }
    return kind->length == CFS_LENGTH_FIXED ? asset->size : content.size;
}

enum cfs_fullness cfs_asset_fullness(const struct cfs_asset *asset, struct cfs_span content)
{
    if (asset->kind->length == CFS_LENGTH_FREE) {
        return asset->size > 0 && content.size == asset->size ? CFS_FULLNESS_COMPLETE
                                                              : CFS_FULLNESS_UNKNOWN;
    }
    return content.size < cfs_asset_measure(asset, content) ? CFS_FULLNESS_SHORT
                                                            : CFS_FULLNESS_COMPLETE;
}

static bool check_length(const struct cfs_asset *asset, struct cfs_span content, GError **error)
{
    const char *noun = asset->kind->noun;
    if (content.size > cfs_asset_max_size(asset)) {
        return cfs_fail(error, CFS_ERROR_TOO_BIG,
                        "%zu bytes, but this %s holds at most %zu; shorten it", content.size, noun,
                        cfs_asset_max_size(asset));
    }
    size_t wanted = cfs_asset_measure(asset, content);
    if (content.size == wanted) {
        return true;
    }
    if (asset->kind->length == CFS_LENGTH_FIXED) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%zu bytes, but this %s must have exactly %zu; write the whole file",
                        content.size, noun, wanted);
    }
    if (asset->kind->shape.type == CFS_SHAPE_GRID && !asset->kind->measure) {
        struct cfs_grid grid = cfs_grid_of(asset, content);
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%zu bytes, but a %ux%u %s has %zu; make the size and the cells agree",
                        content.size, grid.width, grid.height, noun, wanted);
    }
    if (content.size < wanted) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "this %s has not ended after its %zu bytes; complete it, with its end mark",
                        noun, content.size);
    }
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "%zu bytes, but this %s ends after %zu; remove the rest or move its end mark",
                    content.size, noun, wanted);
}

GBytes *cfs_asset_normalize(const struct cfs_asset *asset, GBytes *content)
{
    bool may_differ = asset && asset->kind->normalize && !cfs_asset_holds(asset, content) &&
                      check_length(asset, cfs_span_of(content), NULL);
    GBytes *normal = may_differ ? asset->kind->normalize(cfs_span_of(content), NULL) : NULL;
    return normal ? normal : g_bytes_ref(content);
}

GBytes *cfs_asset_accept(const cfs_catalog *catalog, const struct cfs_asset *asset, GBytes *content,
                         GPtrArray *warnings, GError **error)
{
    const struct cfs_kind *kind = asset->kind;
    if (!check_length(asset, cfs_span_of(content), error)) {
        return NULL;
    }
    g_autoptr(GBytes) normal =
        kind->normalize ? kind->normalize(cfs_span_of(content), error) : g_bytes_ref(content);
    if (!normal ||
        (kind->validate && !kind->validate(catalog, asset, cfs_span_of(normal), warnings, error))) {
        return NULL;
    }
    return g_steal_pointer(&normal);
}

void cfs_asset_cross_check(const cfs_catalog *catalog, const struct cfs_asset *asset,
                           GPtrArray *warnings)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (asset->kind->cross_check && asset->content) {
        asset->kind->cross_check(catalog, asset, found);
    }
    for (guint i = 0; i < found->len; i++) {
        if (!g_ptr_array_find_with_equal_func(warnings, found->pdata[i], g_str_equal, NULL)) {
            g_ptr_array_add(warnings, g_strdup(found->pdata[i]));
        }
    }
}

bool cfs_asset_is_linked(const struct cfs_asset *asset, const char *path)
{
    for (uint32_t i = 0; i < asset->link_count; i++) {
        if (g_str_has_prefix(path, asset->links[i])) {
            return true;
        }
    }
    return false;
}

uint64_t cfs_content_key(const char *path, GBytes *content)
{
    struct cfs_span name = {(const uint8_t *)path, strlen(path)};
    return cfs_span_hash(name) ^ cfs_span_hash(cfs_span_of(content));
}
