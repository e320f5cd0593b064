#include "cartfs/catalog/step.h"

static void clear_overwrite(gpointer overwrite)
{
    g_bytes_unref(((struct cfs_overwrite *)overwrite)->old);
}

cfs_edit *cfs_edit_new(const struct cfs_image *image, const cfs_ledger *ledger)
{
    cfs_edit *edit = g_new(cfs_edit, 1);
    *edit = (cfs_edit){
        .image = *image,
        .ledger = cfs_ledger_copy(ledger),
        .overwrites = g_array_new(FALSE, FALSE, sizeof(struct cfs_overwrite)),
        .busy = cfs_extents_new(),
        .repacked = cfs_extents_new(),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(edit->overwrites, clear_overwrite);
    return edit;
}

void cfs_edit_free(cfs_edit *edit)
{
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        g_free(edit->copies[part]);
    }
    cfs_savepoint_clear(&edit->start);
    g_array_unref(edit->ledger);
    g_array_unref(edit->overwrites);
    cfs_extents_free(edit->busy);
    cfs_extents_free(edit->repacked);
    g_ptr_array_unref(edit->warnings);
    g_free(edit);
}

static void assign(cfs_extents *set, const cfs_extents *value)
{
    cfs_extents_remove(set, (struct cfs_extent){0, UINT32_MAX});
    if (value) {
        cfs_extents_add_all(set, value);
    }
}

void cfs_edit_begin_step(cfs_edit *edit, const cfs_catalog *catalog)
{
    edit->catalog = catalog;
    g_array_set_size(edit->overwrites, 0);
    g_ptr_array_set_size(edit->warnings, 0);
    assign(edit->busy, catalog->claimed);
    assign(edit->repacked, NULL);
    cfs_savepoint_clear(&edit->start);
    edit->start = cfs_edit_mark(edit);
}

struct cfs_savepoint cfs_edit_mark(const cfs_edit *edit)
{
    struct cfs_savepoint point = {
        .overwrites = edit->overwrites->len,
        .ledger = cfs_ledger_copy(edit->ledger),
        .busy = cfs_extents_new(),
    };
    cfs_extents_add_all(point.busy, edit->busy);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        point.sizes[part] = edit->image.parts[part].size;
    }
    return point;
}

static uint8_t *writable_at(cfs_edit *edit, uint32_t offset)
{
    size_t part = cfs_part_of(offset);
    struct cfs_span *bytes = &edit->image.parts[part];
    if (!edit->copies[part]) {
        bytes->data = edit->copies[part] = g_memdup2(bytes->data, bytes->size);
    }
    return edit->copies[part] + offset % CFS_PART_SPAN;
}

void cfs_edit_roll_back(cfs_edit *edit, const struct cfs_savepoint *point)
{
    for (guint i = edit->overwrites->len; i-- > point->overwrites;) {
        const struct cfs_overwrite *write =
            &g_array_index(edit->overwrites, struct cfs_overwrite, i);
        struct cfs_span old = cfs_span_of(write->old);
        memcpy(writable_at(edit, write->offset), old.data, old.size);
    }
    g_array_set_size(edit->overwrites, point->overwrites);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        edit->image.parts[part].size = point->sizes[part];
    }
    g_array_unref(edit->ledger);
    edit->ledger = cfs_ledger_copy(point->ledger);
    assign(edit->busy, point->busy);
}

void cfs_savepoint_clear(struct cfs_savepoint *point)
{
    g_clear_pointer(&point->ledger, g_array_unref);
    g_clear_pointer(&point->busy, cfs_extents_free);
}

GBytes *cfs_edit_take_part(cfs_edit *edit, size_t part)
{
    uint8_t *copy = g_steal_pointer(&edit->copies[part]);
    return copy ? g_bytes_new_take(copy, edit->image.parts[part].size) : NULL;
}

const struct cfs_image *cfs_edit_image(const cfs_edit *edit)
{
    return &edit->image;
}

const cfs_catalog *cfs_edit_catalog(const cfs_edit *edit)
{
    return edit->catalog;
}

void cfs_edit_write(cfs_edit *edit, uint32_t offset, struct cfs_span bytes)
{
    struct cfs_extent extent = {offset, (uint32_t)bytes.size};
    struct cfs_span old = cfs_image_slice(&edit->image, extent);
    g_assert(old.size == bytes.size);
    if (cfs_span_equal(old, bytes)) {
        return;
    }
    struct cfs_overwrite overwrite = {offset, cfs_span_copy(old)};
    g_array_append_val(edit->overwrites, overwrite);
    memcpy(writable_at(edit, offset), bytes.data, bytes.size);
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

void cfs_edit_repoint(cfs_edit *edit, const struct cfs_site *site, uint32_t target)
{
    struct cfs_pointer_format format = site->format;
    size_t width = site->bank_offset ? 2 : format.width;
    struct cfs_address old = {
        cfs_span_int(cfs_image_from(&edit->image, site->offset), 0, width, format.order)};
    if (site->bank_offset) {
        old.value |= (uint32_t)cfs_span_u8(edit->image.parts[0], site->bank_offset) << 16;
    }
    struct cfs_address address = cfs_pointer_encode(format, target, old);
    cfs_edit_write_int(edit, site->offset, width, format.order, address.value);
    if (site->bank_offset) {
        cfs_edit_write_int(edit, site->bank_offset, 1, format.order, address.value >> 16);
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
    bytes->data = edit->copies[part] = g_realloc(edit->copies[part], size);
    bytes->size = size;
    memset(edit->copies[part] + old_size, filler, size - old_size);
}

void cfs_edit_truncate(cfs_edit *edit, size_t part, uint32_t size)
{
    if (size < edit->image.parts[part].size) {
        writable_at(edit, cfs_part_start(part));
        edit->image.parts[part].size = size;
    }
}

void cfs_edit_declare_repack(cfs_edit *edit, struct cfs_extent area)
{
    cfs_extents_add(edit->repacked, area);
    cfs_ledger_forget(edit->ledger, area);
}

void cfs_edit_declare_moved(cfs_edit *edit, struct cfs_extent bytes)
{
    cfs_extents_add(edit->repacked, bytes);
}

void cfs_edit_warn(cfs_edit *edit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(edit->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}
