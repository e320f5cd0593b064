#include "cartfs/catalog/scan.h"

#include "cartfs/base/order.h"

static const struct cfs_kind plain_pointer = {.noun = "pointer entry", .is_pointer = true};
static const struct cfs_placement fixed_place = {.why_immovable =
                                                     "a pointer entry has a fixed place"};

cfs_catalog *cfs_scan_begin(void)
{
    cfs_catalog *catalog = g_new0(cfs_catalog, 1);
    catalog->assets = g_ptr_array_new();
    catalog->pointers = g_ptr_array_new();
    catalog->data = g_ptr_array_new();
    catalog->symlinks = g_array_new(FALSE, FALSE, sizeof(struct cfs_symlink));
    catalog->rows = g_array_new(FALSE, FALSE, sizeof(struct cfs_pointer_row));
    catalog->claims = g_array_new(FALSE, FALSE, sizeof(struct cfs_claim));
    catalog->free_ranges = g_array_new(FALSE, FALSE, sizeof(struct cfs_free_range));
    catalog->claimed = cfs_extents_new();
    catalog->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    catalog->claim_ends = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    catalog->arena = cfs_arena_new();
    return catalog;
}

static int by_offset(gconstpointer a, gconstpointer b)
{
    return cfs_compare(((const struct cfs_claim *)a)->extent.offset,
                       ((const struct cfs_claim *)b)->extent.offset);
}

void cfs_scan_finish(cfs_catalog *catalog)
{
    for (guint i = 0; i < catalog->assets->len; i++) {
        struct cfs_asset *asset = g_ptr_array_index(catalog->assets, i);
        g_ptr_array_add(asset->kind->is_pointer ? catalog->pointers : catalog->data, asset);
        cfs_scan_extent(catalog, asset, asset->stored);
    }
    g_array_sort(catalog->claims, by_offset);
    for (guint i = 0; i < catalog->claims->len; i++) {
        struct cfs_extent extent = g_array_index(catalog->claims, struct cfs_claim, i).extent;
        uint32_t end = cfs_extent_end(extent);
        g_array_append_val(catalog->claim_ends, end);
        cfs_extents_add(catalog->claimed, extent);
    }
    g_array_sort(catalog->claim_ends, cfs_by_number);
}

const char *cfs_scan_text(cfs_catalog *catalog, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = cfs_arena_format(catalog->arena, format, arguments);
    va_end(arguments);
    return text;
}

struct cfs_asset *cfs_scan_asset(cfs_catalog *catalog, const char *path,
                                 const struct cfs_kind *kind)
{
    struct cfs_asset *asset = cfs_scan_new(catalog, struct cfs_asset, 1);
    *asset = (struct cfs_asset){
        .path = path,
        .kind = kind,
        .index = catalog->assets->len,
        .placement = &kind->placement,
        .size = kind->size,
        .width = kind->shape.grid.width,
        .height = kind->shape.grid.height,
    };
    g_ptr_array_add(catalog->assets, asset);
    bool is_new = g_hash_table_insert(catalog->by_path, (gpointer)path, asset);
    g_assert(is_new);
    return asset;
}

struct cfs_placement *cfs_scan_copy_placement(cfs_catalog *catalog, struct cfs_asset *asset)
{
    struct cfs_placement *copy = cfs_scan_new(catalog, struct cfs_placement, 1);
    *copy = *asset->placement;
    asset->placement = copy;
    return copy;
}

void cfs_scan_content(cfs_catalog *catalog, struct cfs_asset *asset, GBytes *content)
{
    catalog->unpacked += g_bytes_get_size(content);
    if (catalog->unpacked > CFS_CATALOG_LIMIT) {
        g_bytes_unref(content);
        cfs_scan_damage(asset, "the image unpacks to more than the 256 MiB that cartfs reads");
        return;
    }
    asset->content = content;
    if (asset->kind->length == CFS_LENGTH_FIXED && asset->size == 0) {
        asset->size = (uint32_t)g_bytes_get_size(content);
    }
}

void cfs_scan_damage(struct cfs_asset *asset, const char *reason)
{
    g_clear_pointer(&asset->content, g_bytes_unref);
    asset->damage = reason;
    if (asset->kind->length == CFS_LENGTH_FIXED && asset->size == 0 && !asset->read_only) {
        asset->read_only = "it is damaged, so its length is unknown";
    }
}

static bool has_own_length(const struct cfs_asset *asset)
{
    return asset->kind->length == CFS_LENGTH_STATED ||
           (asset->kind->length == CFS_LENGTH_FIXED && asset->size > 0);
}

static size_t content_limit(const struct cfs_asset *asset)
{
    return asset->kind->length == CFS_LENGTH_FIXED && asset->size > 0 ? asset->size
                                                                      : asset->kind->max_size;
}

static GBytes *read_packed(const struct cfs_asset *asset, struct cfs_span in, size_t *used,
                           GError **error)
{
    g_autoptr(GBytes) content =
        cfs_chain_decode(&asset->kind->chain, in, content_limit(asset), used, error);
    if (content && has_own_length(asset)) {
        size_t wanted = cfs_asset_measure(asset, cfs_span_of(content));
        if (g_bytes_get_size(content) != wanted) {
            cfs_error_set(error, CFS_ERROR_DAMAGED, "it unpacks to %zu bytes, not %zu",
                          g_bytes_get_size(content), wanted);
            return NULL;
        }
    }
    return g_steal_pointer(&content);
}

static GBytes *read_raw(const struct cfs_asset *asset, struct cfs_span in, size_t *used,
                        GError **error)
{
    if (has_own_length(asset)) {
        in = cfs_span_slice(in, 0, content_limit(asset));
    }
    *used = has_own_length(asset) ? cfs_asset_measure(asset, in) : in.size;
    if (*used > in.size) {
        cfs_error_set(error, CFS_ERROR_DAMAGED, "it does not end within the %zu bytes there",
                      in.size);
        return NULL;
    }
    return g_bytes_new(in.data, *used);
}

/* Padding counts as the asset's only while it is zero: other tools pack more tightly. */
static uint32_t padded_length(struct cfs_span in, size_t used, uint32_t padding)
{
    while (padding > 1 && used % padding != 0 && used < in.size && in.data[used] == 0) {
        used++;
    }
    return (uint32_t)used;
}

void cfs_scan_load(cfs_catalog *catalog, struct cfs_asset *asset, const struct cfs_image *image,
                   uint32_t offset, uint32_t bound)
{
    if (asset->kind->load) {
        asset->kind->load(catalog, asset, image, offset);
        return;
    }
    bound = MIN(bound, cfs_placement_bank_end(asset->placement, offset) - offset);
    struct cfs_span in = cfs_image_slice(image, (struct cfs_extent){offset, bound});
    g_autoptr(GError) error = NULL;
    GBytes *content = NULL;
    size_t used = 0;
    if (in.size == 0 && bound > 0) {
        cfs_error_set(&error, CFS_ERROR_DAMAGED, "that is outside the image");
    } else if (catalog->unpacked > CFS_CATALOG_LIMIT) {
        content = g_bytes_new(NULL, 0); /* cfs_scan_content refuses it, with no time spent */
    } else {
        content = (asset->kind->chain.outer ? read_packed : read_raw)(asset, in, &used, &error);
    }
    if (error) {
        asset->stored = (struct cfs_extent){offset, 1};
        cfs_scan_damage(asset, cfs_scan_text(catalog, "no %s at 0x%x: %s", asset->kind->noun,
                                             offset, error->message));
        return;
    }
    asset->stored = (struct cfs_extent){offset, padded_length(in, used, asset->placement->padding)};
    cfs_scan_content(catalog, asset, content);
}

struct cfs_asset *cfs_scan_pointer(cfs_catalog *catalog, const struct cfs_image *image,
                                   const char *path, const struct cfs_kind *kind,
                                   struct cfs_extent entry, const char *link)
{
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, kind ? kind : &plain_pointer);
    asset->size = entry.length;
    asset->placement = &fixed_place;
    cfs_scan_load(catalog, asset, image, entry.offset, entry.length);
    if (link) {
        cfs_scan_link(catalog, asset, link);
    }
    return asset;
}

void cfs_scan_pointer_location(cfs_catalog *catalog, struct cfs_asset *asset,
                               struct cfs_pointer_location location)
{
    asset->locations =
        cfs_arena_extend(catalog->arena, asset->locations, asset->location_count, sizeof location);
    asset->locations[asset->location_count++] = location;
}

void cfs_scan_link(cfs_catalog *catalog, struct cfs_asset *asset, const char *prefix)
{
    asset->links = cfs_arena_extend(catalog->arena, asset->links, asset->link_count, sizeof prefix);
    asset->links[asset->link_count++] = prefix;
}

static void add_claim(cfs_catalog *catalog, struct cfs_claim claim)
{
    claim.extent.length = MIN(claim.extent.length, UINT32_MAX - claim.extent.offset);
    if (claim.extent.length > 0) {
        g_array_append_val(catalog->claims, claim);
    }
}

void cfs_scan_extent(cfs_catalog *catalog, const struct cfs_asset *asset, struct cfs_extent extent)
{
    enum cfs_claim_type type = asset->kind->is_pointer ? CFS_CLAIM_POINTER : CFS_CLAIM_ASSET;
    add_claim(catalog, (struct cfs_claim){extent, type, asset->path, asset});
}

void cfs_scan_claim(cfs_catalog *catalog, enum cfs_claim_type type, struct cfs_extent extent,
                    const char *label)
{
    add_claim(catalog, (struct cfs_claim){extent, type, label, NULL});
}

void cfs_scan_symlink(cfs_catalog *catalog, const char *path, const char *target)
{
    struct cfs_symlink symlink = {path, target};
    g_array_append_val(catalog->symlinks, symlink);
}

void cfs_scan_row(cfs_catalog *catalog, struct cfs_pointer_row row)
{
    g_array_append_val(catalog->rows, row);
}

void cfs_scan_declare_free(cfs_catalog *catalog, struct cfs_free_range range)
{
    g_array_append_val(catalog->free_ranges, range);
}

void cfs_scan_name(cfs_catalog *catalog, const char *number, struct cfs_span name,
                   const char *target)
{
    if (name.size == 0) {
        return;
    }
    g_autofree char *safe = g_malloc0(name.size + 1);
    for (size_t i = 0; i < name.size; i++) {
        char byte = (char)name.data[i];
        safe[i] = (char)(g_ascii_isalnum(byte) || byte == '.' || byte == '-' ? byte : '_');
    }
    cfs_scan_symlink(catalog, cfs_scan_text(catalog, "by-name/%s-%s", number, safe), target);
}
