#include "cartfs/catalog/pass.h"

/* The buffer of the image that was freed last, which the next edit takes. Back in the heap, a few
 * small allocations would split it, and each save could add the image's size to the process again.
 * Only one thread makes edits. */
static uint8_t *freed_copy;

static void free_copy(gpointer copy)
{
#ifdef CFS_SANITIZED
    g_clear_pointer(&copy, g_free); /* so that a use after this is reported */
#endif
    if (copy) {
        g_free(freed_copy);
        freed_copy = copy;
    }
}

static void clear_overwrite(gpointer record)
{
    g_bytes_unref(((struct cfs_old_bytes *)record)->old);
}

cfs_edit *cfs_edit_new(const struct cfs_image *image)
{
    cfs_edit *edit = g_new(cfs_edit, 1);
    *edit = (cfs_edit){
        .image = *image,
        .overwrites = g_array_new(FALSE, FALSE, sizeof(struct cfs_old_bytes)),
        .touched = cfs_extents_new(),
        .permitted = cfs_extents_new(),
        .links = g_ptr_array_new_with_free_func(g_free),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(edit->overwrites, clear_overwrite);
    return edit;
}

void cfs_edit_free(cfs_edit *edit)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        free_copy(edit->copies[part]);
    }
    cfs_savepoint_clear(&edit->start);
    g_clear_pointer(&edit->space, cfs_space_free);
    g_array_unref(edit->overwrites);
    cfs_extents_free(edit->touched);
    cfs_extents_free(edit->permitted);
    g_ptr_array_unref(edit->links);
    g_ptr_array_unref(edit->warnings);
    g_free(edit);
}

static void replace_space(cfs_edit *edit, cfs_space *space)
{
    g_clear_pointer(&edit->space, cfs_space_free);
    edit->space = space;
}

void cfs_edit_begin_pass(cfs_edit *edit, const cfs_catalog *catalog, const cfs_alloc_map *alloc_map)
{
    const struct cfs_extent everything = {0, UINT32_MAX};
    edit->catalog = catalog;
    replace_space(edit, cfs_space_new(catalog, edit->image.parts[0], alloc_map));
    g_array_set_size(edit->overwrites, 0);
    cfs_extents_remove(edit->touched, everything);
    cfs_extents_remove(edit->permitted, everything);
    g_ptr_array_set_size(edit->links, 0);
    cfs_savepoint_clear(&edit->start);
    edit->start = cfs_edit_mark(edit);
}

cfs_savepoint cfs_edit_mark(const cfs_edit *edit)
{
    cfs_savepoint point = {
        .overwrites = edit->overwrites->len,
        .links = edit->links->len,
        .space = cfs_space_copy(edit->space),
    };
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        point.sizes[part] = edit->image.parts[part].size;
    }
    return point;
}

static uint8_t *writable_at(cfs_edit *edit, uint32_t offset)
{
    size_t part = cfs_part_of(offset);
    struct cfs_span *bytes = &edit->image.parts[part];
    if (!edit->copies[part] && bytes->size > 0) {
        edit->copies[part] = g_realloc(g_steal_pointer(&freed_copy), bytes->size);
        bytes->data = memcpy(edit->copies[part], bytes->data, bytes->size);
        edit->capacities[part] = bytes->size;
    }
    return edit->copies[part] + offset % CFS_PART_SPAN;
}

void cfs_edit_roll_back(cfs_edit *edit, const cfs_savepoint *point)
{
    for (guint i = edit->overwrites->len; i-- > point->overwrites;) {
        const struct cfs_old_bytes *write =
            &g_array_index(edit->overwrites, struct cfs_old_bytes, i);
        struct cfs_span old = cfs_span_of(write->old);
        memcpy(writable_at(edit, write->offset), old.data, old.size);
    }
    g_array_set_size(edit->overwrites, point->overwrites);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        edit->image.parts[part].size = point->sizes[part];
    }
    g_ptr_array_set_size(edit->links, (gint)point->links);
    replace_space(edit, cfs_space_copy(point->space));
}

void cfs_savepoint_clear(cfs_savepoint *point)
{
    g_clear_pointer(&point->space, cfs_space_free);
}

GBytes *cfs_edit_take_part(cfs_edit *edit, size_t part)
{
    uint8_t *copy = g_steal_pointer(&edit->copies[part]);
    return copy ? g_bytes_new_with_free_func(copy, edit->image.parts[part].size, free_copy, copy)
                : NULL;
}

const struct cfs_image *cfs_edit_image(const cfs_edit *edit)
{
    return &edit->image;
}

const cfs_catalog *cfs_edit_catalog(const cfs_edit *edit)
{
    return edit->catalog;
}

struct cfs_extent cfs_edit_if_exclusive(const cfs_edit *edit, struct cfs_extent extent)
{
    return cfs_catalog_count_claims(edit->catalog, extent) == 1 ? extent
                                                                : (struct cfs_extent){0, 0};
}

bool cfs_edit_has_written(const cfs_edit *edit)
{
    return edit->overwrites->len > 0;
}

GBytes *cfs_edit_will_set(const cfs_edit *edit, const char *path)
{
    return edit->batch ? cfs_changes_content(edit->batch, path) : NULL;
}

bool cfs_edit_is_frozen(const cfs_edit *edit, struct cfs_extent extent)
{
    return edit->frozen && cfs_extents_overlap(edit->frozen, extent);
}

/* Records the bytes of `extent`, and returns them for the caller to change. */
static uint8_t *overwrite(cfs_edit *edit, struct cfs_extent extent)
{
    struct cfs_old_bytes record = {extent.offset,
                                   cfs_span_copy(cfs_image_slice(&edit->image, extent))};
    g_array_append_val(edit->overwrites, record);
    cfs_extents_add(edit->touched, extent);
    return writable_at(edit, extent.offset);
}

void cfs_edit_write(cfs_edit *edit, uint32_t offset, struct cfs_span bytes)
{
    struct cfs_extent extent = {offset, (uint32_t)bytes.size};
    struct cfs_span old = cfs_image_slice(&edit->image, extent);
    g_assert(old.size == bytes.size);
    if (!cfs_span_equal(old, bytes)) {
        memcpy(overwrite(edit, extent), bytes.data, bytes.size);
    }
}

void cfs_edit_write_int(cfs_edit *edit, uint32_t offset, size_t width, enum cfs_byte_order order,
                        uint32_t value)
{
    uint8_t bytes[4];
    cfs_put_int(bytes, width, order, value);
    cfs_edit_write(edit, offset, (struct cfs_span){bytes, width});
}

void cfs_edit_fill(cfs_edit *edit, struct cfs_extent extent, uint8_t value)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cfs_append_fill(bytes, value, extent.length);
    cfs_edit_write(edit, extent.offset, cfs_span_of_array(bytes));
}

void cfs_edit_write_pointer(cfs_edit *edit, const struct cfs_pointer_location *location,
                            struct cfs_address address)
{
    struct cfs_extent pieces[CFS_POINTER_PIECES];
    size_t count = cfs_pointer_pieces(location, pieces);
    uint64_t rest = address.value;
    for (size_t i = 0; i < count; i++) {
        cfs_edit_write_int(edit, pieces[i].offset, pieces[i].length, location->format.order,
                           (uint32_t)rest);
        rest >>= 8 * pieces[i].length;
    }
}

void cfs_edit_repoint(cfs_edit *edit, const struct cfs_pointer_location *location, uint32_t target)
{
    struct cfs_address old = cfs_pointer_read(location, &edit->image);
    cfs_edit_write_pointer(edit, location, cfs_pointer_encode(location->format, target, old));
}

void cfs_edit_repoint_all(cfs_edit *edit, const struct cfs_asset *asset, uint32_t target)
{
    for (uint32_t i = 0; i < asset->location_count; i++) {
        cfs_edit_repoint(edit, &asset->locations[i], target);
    }
}

void cfs_edit_grow(cfs_edit *edit, size_t part, uint32_t size, uint8_t filler)
{
    struct cfs_span *bytes = &edit->image.parts[part];
    uint32_t old_size = (uint32_t)bytes->size;
    if (size <= old_size) {
        return;
    }
    writable_at(edit, cfs_part_start(part));
    edit->capacities[part] = MAX(edit->capacities[part], size);
    bytes->data = edit->copies[part] = g_realloc(edit->copies[part], edit->capacities[part]);
    bytes->size = size;
    memset(edit->copies[part] + old_size, filler, size - old_size);
}

void cfs_edit_truncate(cfs_edit *edit, size_t part, uint32_t size)
{
    uint32_t start = cfs_part_start(part);
    struct cfs_extent dropped =
        cfs_extent_between(start + size, start + (uint32_t)edit->image.parts[part].size);
    if (dropped.length > 0) {
        overwrite(edit, dropped);
        cfs_space_take(edit->space, dropped, false);
        edit->image.parts[part].size = size;
    }
}

void cfs_edit_permit(cfs_edit *edit, struct cfs_extent extent)
{
    cfs_extents_add(edit->permitted, extent);
}

void cfs_edit_add_free(cfs_edit *edit, struct cfs_extent extent, uint8_t filler)
{
    cfs_edit_permit(edit, extent);
    cfs_edit_fill(edit, extent, filler);
    cfs_space_add(edit->space, extent);
}

void cfs_edit_link(cfs_edit *edit, const char *prefix)
{
    if (!g_ptr_array_find_with_equal_func(edit->links, prefix, g_str_equal, NULL)) {
        g_ptr_array_add(edit->links, g_strdup(prefix));
    }
}

void cfs_edit_warn(cfs_edit *edit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(edit->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
