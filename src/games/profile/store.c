/* Writes a profile's assets back, with whatever must change along with them: the other parts of a
 * record, the grids of a size, a length that is stored apart, and further pointers. */
#include "cartfs/catalog/place.h"
#include "cartfs/games/profile/entry.h"
#include "cartfs/games/size_file.h"

/* The bytes that an entry is to hold, before any codec. */
struct write {
    const struct cfs_profile_entry *entry;
    GBytes *plain;
};

static void clear_write(gpointer write)
{
    g_bytes_unref(((struct write *)write)->plain);
}

static GBytes *written_to(const GArray *writes, const struct cfs_profile_entry *entry)
{
    for (guint i = 0; i < writes->len; i++) {
        if (g_array_index(writes, struct write, i).entry == entry) {
            return g_array_index(writes, struct write, i).plain;
        }
    }
    return NULL;
}

/* Whether only the record uses its bytes. Pointers and lengths may lie in its hidden parts. */
static bool is_exclusive(const cfs_catalog *catalog, const struct cfs_profile_entry *record)
{
    for (guint i = 0; i < catalog->claims->len; i++) {
        const struct cfs_claim *claim = cfs_catalog_claim(catalog, i);
        if (!cfs_extent_overlaps(claim->extent, record->stored)) {
            continue;
        }
        bool is_own = false;
        for (size_t n = 0; n < record->table->part_count; n++) {
            const struct cfs_profile_entry *part = &record->parts[n];
            if (part->asset && cfs_extent_overlaps(part->stored, claim->extent) &&
                claim->asset != part->asset) {
                return false;
            }
            is_own |= part->asset && claim->asset == part->asset;
        }
        if (!is_own && claim->type != CFS_CLAIM_BOOKKEEPING && claim->type != CFS_CLAIM_POINTER) {
            return false;
        }
    }
    return true;
}

/* Writes the entry's new length, in `record` if the field lies among those bytes. */
static void write_length(cfs_edit *edit, const struct cfs_profile_entry *entry, GBytes *plain,
                         GByteArray *record)
{
    const struct cfs_profile_table *table = entry->table;
    if (!table->length) {
        return;
    }
    struct cfs_extent field = {entry->length_offset, (uint32_t)table->length->number};
    uint32_t value = (uint32_t)g_bytes_get_size(plain) / table->length_unit;
    enum cfs_byte_order order = table->length_order;
    struct cfs_extent built = {record ? entry->record->stored.offset : 0, record ? record->len : 0};
    if (record && cfs_extent_contains(built, field)) {
        cfs_put_int(record->data + (field.offset - built.offset), field.length, order, value);
    } else {
        cfs_edit_write_int(edit, field.offset, field.length, order, value);
    }
}

/* The parts that do not change are taken from the edited image, because this pass may already have
 * repointed something in them. */
static bool append_part(cfs_edit *edit, const struct cfs_profile_entry *part, GBytes *plain,
                        GByteArray *record, GError **error)
{
    cfs_append_fill(record, 0,
                    cfs_round_up(record->len, part->table->part_alignment) - record->len);
    if (!plain || cfs_asset_holds(part->asset, plain)) {
        cfs_append(record, cfs_image_slice(cfs_edit_image(edit), part->stored));
        return true;
    }
    g_autoptr(GBytes) packed =
        cfs_chain_encode(&part->table->kind.chain, cfs_span_of(plain), NULL, error);
    if (packed) {
        write_length(edit, part, plain, record);
        cfs_append(record, cfs_span_of(packed));
    }
    return packed != NULL;
}

static bool store_record(cfs_edit *edit, const struct cfs_profile_entry *record,
                         const GArray *writes, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (size_t i = 0; i < record->table->part_count; i++) {
        const struct cfs_profile_entry *part = &record->parts[i];
        if (!append_part(edit, part, written_to(writes, part), bytes, error)) {
            return false;
        }
    }
    struct cfs_placement rules = cfs_profile_entry_placement(record);
    struct cfs_extent old =
        is_exclusive(cfs_edit_catalog(edit), record) ? record->stored : (struct cfs_extent){0, 0};
    uint32_t offset = 0;
    if (!cfs_place(edit, record->asset->path, &rules, old, cfs_span_of_array(bytes), &offset,
                   error)) {
        return false;
    }
    if (offset != record->stored.offset) {
        cfs_edit_repoint_all(edit, record->asset, offset);
    }
    return true;
}

/* Lists the new bytes of a size and of each of its grids. */
static void list_resized(cfs_edit *edit, const struct cfs_profile_entry *size, struct cfs_span text,
                         GArray *writes)
{
    const struct cfs_profile_table *table = size->table;
    uint32_t sides[G_N_ELEMENTS(table->sides)] = {0};
    cfs_size_file_parse(text, &sides[0], &sides[1], NULL);
    size_t lost = 0;
    for (const struct cfs_profile_entry *grid = size->next_grid; grid; grid = grid->next_grid) {
        struct write cells = {grid, cfs_size_file_resize(grid->asset, sides[0], sides[1], &lost)};
        g_array_append_val(writes, cells);
    }
    if (lost > 0) {
        cfs_edit_warn(edit, "cut off %zu cells that were not 0; `cartfs undo` brings them back",
                      lost);
    }
    struct cfs_span old = cfs_image_slice(cfs_edit_image(edit), size->stored);
    uint8_t *bytes = g_memdup2(old.data, old.size);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        const struct cfs_field *field = &table->sides[i];
        cfs_field_put(field, bytes + field->offset, sides[i] - table->side_bias);
    }
    struct write fields = {size, g_bytes_new_take(bytes, old.size)};
    g_array_append_val(writes, fields);
}

char *cfs_profile_codec_warning(const struct cfs_profile_table *table,
                                const struct cfs_image *image, const cfs_catalog *catalog)
{
    const struct cfs_chain *chain = &table->kind.chain;
    bool has_streams = false;
    for (guint i = 0; chain->outer == &cfs_codec_lz5 && i < catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(catalog, i);
        if (asset->kind == &table->kind && asset->content) {
            if (!cfs_codecs_agree(&cfs_codec_lz5, &cfs_codec_lz1,
                                  cfs_image_slice(image, asset->stored))) {
                return NULL;
            }
            has_streams = true;
        }
    }
    return has_streams ? g_strdup_printf("every lz5 stream of table %s reads the same as lz1, and "
                                         "a game that uses lz1 would misread what is saved as lz5; "
                                         "`codec = lz1` is safe with both",
                                         table->name)
                       : NULL;
}

bool cfs_profile_store(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                       GError **error)
{
    const struct cfs_profile_entry *entry = asset->detail;
    /* The check reads the whole table, so only a pass's first store makes it. */
    g_autofree char *warning =
        cfs_edit_has_written(edit)
            ? NULL
            : cfs_profile_codec_warning(entry->table, cfs_edit_image(edit), cfs_edit_catalog(edit));
    if (warning) {
        cfs_edit_warn(edit, "%s", warning);
    }
    g_autoptr(GArray) writes = g_array_new(FALSE, FALSE, sizeof(struct write));
    g_array_set_clear_func(writes, clear_write);
    if (entry->table->holds == CFS_HOLDS_SIZE) {
        list_resized(edit, entry, content, writes);
    } else {
        struct write only = {entry, cfs_span_copy(content)};
        g_array_append_val(writes, only);
    }
    /* A record comes last, since the pointers of the others may lie in it. */
    for (guint i = 0; i < writes->len; i++) {
        const struct write *write = &g_array_index(writes, struct write, i);
        if (write->entry->record) {
            continue;
        }
        if (!cfs_store(edit, write->entry->asset, cfs_span_of(write->plain), error)) {
            return false;
        }
        write_length(edit, write->entry, write->plain, NULL);
    }
    return !entry->record || store_record(edit, entry->record, writes, error);
}

const struct cfs_profile_entry *cfs_profile_entry_of(const struct cfs_asset *asset)
{
    return asset->kind->store == cfs_profile_store ? asset->detail : NULL;
}

static bool store_pointer(cfs_edit *edit, const struct cfs_asset *file, struct cfs_span content,
                          GError **error)
{
    const struct cfs_profile_entry *entry = file->detail;
    const struct cfs_pointer_location *location = &entry->location;
    struct cfs_address address = {cfs_span_int(content, 0, content.size, location->format.order)};
    uint32_t target = 0;
    bool has_target = cfs_pointer_resolve(location->format, address, &target);
    bool has_followers = entry->asset && entry->asset->location_count > 1;
    /* A slot of a mixed table would leave the tree, and its pointer file with it. */
    if (entry->table->is_mixed &&
        (!has_target || cfs_profile_try_offset(entry, cfs_edit_image(edit), target).length == 0)) {
        return cfs_fail(error, CFS_ERROR_INVALID, "it leads to no %s; point it at one",
                        entry->table->kind.noun);
    }
    if (has_followers) {
        if (!has_target || !cfs_extent_holds(cfs_profile_entry_placement(entry).allowed, target)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "the other pointers to %s cannot follow it there; point it at a %s "
                            "within their reach",
                            entry->asset->path, entry->table->kind.noun);
        }
        cfs_edit_repoint_all(edit, entry->asset, target);
    }
    cfs_edit_write_pointer(edit, location, address);
    return true;
}

const struct cfs_kind cfs_profile_pointer_kind = {
    .noun = "pointer entry",
    .is_pointer = true,
    .store = store_pointer,
};
