/* Tile attributes. A MAPHEAD ends with them as they are; a MAPTHEAD packs each table by itself. A
 * file that a mod's script loads takes the place of both. */
#include "cartfs/catalog/scan.h"
#include "cartfs/games/ted5/ted5.h"

enum {
    TILE_SIZE_CODE = 2,
    /* Each of the two groups, plain tiles and masked ones, has these fields. */
    GROUP_STRIDE = 144,
    GROUP_TABLE_COUNT = 4,
    GROUP_TILE_COUNT = 6,
    GROUP_OFFSETS = 8,
    GROUP_LENGTHS = 48,
    GROUP_NAMES = 68,
    GROUP_TABLES = 10,
    TABLE_NAME_SIZE = 8,
    SHORTEST_RUN = 4,
};

struct table {
    uint32_t group; /* the image offset that its group's fields count from */
    uint32_t index;
    uint32_t tiles;
};

static const struct cfs_ted5_head *find_head(const struct cfs_ted5_set *set, bool editors)
{
    for (size_t i = 0; i < G_N_ELEMENTS(set->heads); i++) {
        if (set->heads[i].slot_count > 0 && (set->heads[i].type == CFS_TED5_MAPTHEAD) == editors) {
            return &set->heads[i];
        }
    }
    return NULL;
}

static uint32_t start_of(const struct cfs_ted5_head *head)
{
    return cfs_part_start(cfs_part_of(head->slots));
}

/* In TILEINFO's order. Returns their count. */
static size_t list_tables(const struct cfs_image *image, const struct cfs_ted5_head *head,
                          struct table tables[2 * GROUP_TABLES])
{
    size_t count = 0;
    for (uint32_t masked = 0; masked < 2; masked++) {
        uint32_t group = start_of(head) + masked * GROUP_STRIDE;
        struct cfs_span fields = cfs_image_from(image, group);
        for (uint32_t i = 0; i < MIN(cfs_span_le16(fields, GROUP_TABLE_COUNT), GROUP_TABLES); i++) {
            tables[count++] = (struct table){group, i, cfs_span_le16(fields, GROUP_TILE_COUNT)};
        }
    }
    return count;
}

static bool claims_too_many_tables(const struct cfs_image *image, const struct cfs_ted5_head *head)
{
    struct cfs_span fields = cfs_image_from(image, start_of(head));
    return cfs_span_le16(fields, GROUP_TABLE_COUNT) > GROUP_TABLES ||
           cfs_span_le16(fields, GROUP_STRIDE + GROUP_TABLE_COUNT) > GROUP_TABLES;
}

static bool unpack_table(struct cfs_span packed, uint8_t tag, size_t tiles, GByteArray *out)
{
    struct cfs_cursor cursor = {.span = packed};
    size_t end = out->len + tiles;
    while (out->len < end && !cursor.overrun) {
        uint8_t byte = cfs_cursor_u8(&cursor);
        size_t count = byte == tag ? cfs_cursor_u8(&cursor) : 1;
        cfs_append_fill(out, byte == tag ? cfs_cursor_u8(&cursor) : byte, count);
    }
    return out->len == end && !cursor.overrun;
}

/* NULL if a table is damaged. */
static GBytes *unpack_tables(const struct cfs_image *image, const struct cfs_ted5_set *set,
                             const struct table *tables, size_t count)
{
    struct cfs_span file = image->parts[cfs_part_of(tables->group)];
    g_autoptr(GByteArray) plain = g_byte_array_new();
    for (const struct table *table = tables; table < tables + count; table++) {
        struct cfs_span fields = cfs_image_from(image, table->group);
        uint32_t offset = cfs_span_le32(fields, GROUP_OFFSETS + 4 * table->index);
        uint32_t length = cfs_span_le16(fields, GROUP_LENGTHS + 2 * table->index);
        if (!unpack_table(cfs_span_slice(file, offset, length),
                          (uint8_t)cfs_codec_get(&set->format.chain.options, &cfs_rlew_tag),
                          table->tiles, plain)) {
            return NULL;
        }
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&plain));
}

static void pack_table(struct cfs_span plain, uint8_t tag, GByteArray *out)
{
    for (size_t at = 0, count = 0; at < plain.size; at += count) {
        uint8_t byte = plain.data[at];
        count = 1;
        while (count < UINT8_MAX && at + count < plain.size && plain.data[at + count] == byte) {
            count++;
        }
        if (count >= SHORTEST_RUN || byte == tag) {
            const uint8_t run[] = {tag, (uint8_t)count, byte};
            cfs_append(out, CFS_SPAN(run));
        } else {
            cfs_append_fill(out, byte, count);
        }
    }
}

static bool store_packed(cfs_edit *edit, const struct cfs_asset *asset G_GNUC_UNUSED,
                         struct cfs_span content, GError **error)
{
    const struct cfs_ted5_set *set = &cfs_ted5_of(cfs_edit_catalog(edit))->set;
    const struct cfs_ted5_head *head = find_head(set, true);
    struct table tables[2 * GROUP_TABLES];
    size_t count = list_tables(cfs_edit_image(edit), head, tables);
    g_autoptr(GBytes) old = unpack_tables(cfs_edit_image(edit), set, tables, count);
    struct cfs_cursor plain = {.span = content};
    g_autoptr(GByteArray) packed = g_byte_array_new();
    for (const struct table *table = tables; table < tables + count; table++) {
        uint32_t start = packed->len;
        pack_table(cfs_cursor_take(&plain, table->tiles),
                   (uint8_t)cfs_codec_get(&set->format.chain.options, &cfs_rlew_tag), packed);
        if (packed->len - start > UINT16_MAX) {
            return cfs_fail(
                error, CFS_ERROR_INVALID,
                "a table packs to %u bytes, but its length must fit 16 bits; simplify it",
                packed->len - start);
        }
        cfs_edit_write_int(edit, table->group + GROUP_OFFSETS + 4 * table->index, 4,
                           CFS_LITTLE_ENDIAN, CFS_TED5_EDITOR_HEAD_SIZE + start);
        cfs_edit_write_int(edit, table->group + GROUP_LENGTHS + 2 * table->index, 2,
                           CFS_LITTLE_ENDIAN, packed->len - start);
    }
    cfs_edit_grow(edit, cfs_part_of(head->slots), CFS_TED5_EDITOR_HEAD_SIZE + packed->len, 0);
    cfs_edit_write(edit, head->rest.offset, cfs_span_of_array(packed));

    const struct cfs_ted5_head *shipped = find_head(set, false);
    if (shipped && shipped->rest.length == content.size) {
        if (old && !cfs_span_equal(cfs_span_of(old),
                                   cfs_image_slice(cfs_edit_image(edit), shipped->rest))) {
            cfs_edit_warn(edit, "the two heads had different attributes, and both now have these; "
                                "`cartfs undo` takes that back");
        }
        cfs_edit_write(edit, shipped->rest.offset, content);
    }
    return true;
}

static const struct cfs_kind packed_kind = {.noun = "TILEINFO", .store = store_packed};
static const struct cfs_kind plain_kind = {.noun = "TILEINFO"};

void cfs_ted5_scan_tileinfo(cfs_catalog *catalog, const struct cfs_image *image,
                            const struct cfs_ted5_set *set)
{
    size_t loaded = image->parts[CFS_TED5_ATTRIBUTES].size;
    if (loaded > 0) {
        cfs_scan_load(catalog, cfs_scan_asset(catalog, "tileinfo.bin", &plain_kind), image,
                      cfs_part_start(CFS_TED5_ATTRIBUTES), (uint32_t)loaded);
        return;
    }
    const struct cfs_ted5_head *editors = find_head(set, true);
    const struct cfs_ted5_head *shipped = find_head(set, false);
    struct table tables[2 * GROUP_TABLES];
    size_t count = editors ? list_tables(image, editors, tables) : 0;
    if (count == 0) {
        if (shipped && shipped->rest.length > 0) {
            cfs_scan_load(catalog, cfs_scan_asset(catalog, "tileinfo.bin", &plain_kind), image,
                          shipped->rest.offset, shipped->rest.length);
        }
        return;
    }
    struct cfs_asset *asset = cfs_scan_asset(catalog, "tileinfo.bin", &packed_kind);
    GBytes *content = unpack_tables(image, set, tables, count);
    /* The leading head is replaced last, so its copy says whether a save has happened. */
    if (content && shipped == &set->heads[0] && shipped->rest.length == g_bytes_get_size(content)) {
        g_bytes_unref(content);
        content = cfs_span_copy(cfs_image_slice(image, shipped->rest));
    }
    asset->stored = editors->rest;
    if (claims_too_many_tables(image, editors)) {
        asset->read_only =
            "the MAPTHEAD counts more attribute tables than the ten it has fields for";
    }
    if (content) {
        cfs_scan_content(catalog, asset, content);
    } else {
        cfs_scan_damage(asset,
                        "an attribute table in the MAPTHEAD is cut off or overruns its tiles");
    }
    if (shipped && shipped->rest.length == asset->size) {
        cfs_scan_extent(catalog, asset, shipped->rest);
    }
    for (uint32_t masked = 0; masked < 2; masked++) {
        uint32_t group = start_of(editors) + masked * GROUP_STRIDE;
        cfs_scan_claim(catalog, CFS_CLAIM_BOOKKEEPING,
                       cfs_extent_between(group + GROUP_OFFSETS, group + GROUP_NAMES),
                       "the places of the attribute tables");
    }
}

static void warn_of_unread_attributes(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                      const struct table *tables, size_t count,
                                      struct cfs_report *report)
{
    const struct cfs_ted5_head *editors = find_head(set, true);
    const struct cfs_ted5_head *shipped = find_head(set, false);
    if (claims_too_many_tables(image, editors)) {
        cfs_report_finding(
            report, CFS_SEVERITY_WARNING, "tileinfo.bin",
            "read-only: %s counts more attribute tables than the %d it has fields for",
            image->names[cfs_part_of(editors->slots)], GROUP_TABLES);
    }
    uint32_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += tables[i].tiles;
    }
    if (count > 0 && shipped && shipped->rest.length > 0 && shipped->rest.length != size) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, "tileinfo.bin",
                           "has %u bytes, but %s ends with %u, which are neither shown nor updated",
                           size, image->names[cfs_part_of(shipped->slots)], shipped->rest.length);
    }
}

void cfs_ted5_report_editor_head(const struct cfs_image *image, const struct cfs_ted5_set *set,
                                 struct cfs_report *report)
{
    const struct cfs_ted5_head *head = find_head(set, true);
    if (!head) {
        return;
    }
    uint16_t code = cfs_span_le16(cfs_image_from(image, start_of(head)), TILE_SIZE_CODE);
    cfs_report_fact(report, "tile_size",
                    g_variant_new_uint32(code >= 1 && code <= 3 ? 4U << code : 0));

    struct table tables[2 * GROUP_TABLES];
    size_t count = list_tables(image, head, tables);
    warn_of_unread_attributes(image, set, tables, count, report);
    static const char *const keys[] = {"tile_attributes", "masked_tile_attributes"};
    for (uint32_t masked = 0; masked < 2; masked++) {
        GVariantBuilder names;
        g_variant_builder_init(&names, G_VARIANT_TYPE_STRING_ARRAY);
        for (const struct table *table = tables; table < tables + count; table++) {
            struct cfs_extent field = {table->group + GROUP_NAMES + TABLE_NAME_SIZE * table->index,
                                       TABLE_NAME_SIZE};
            g_autoptr(GBytes) line =
                cfs_ted5_name_text(cfs_ted5_name_in(cfs_image_slice(image, field)));
            if (table->group == start_of(head) + masked * GROUP_STRIDE) {
                g_autofree char *text =
                    g_strndup(g_bytes_get_data(line, NULL), g_bytes_get_size(line) - 1);
                g_variant_builder_add(&names, "s", text);
            }
        }
        cfs_report_fact(report, keys[masked], g_variant_builder_end(&names));
    }
}
