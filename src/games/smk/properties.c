/* What each tile is to a kart. The stock game has one stream for all themes, of which each file is
 * a slice: the shared tiles' bytes come first, and that file hosts the rest. Epic Edit's patch
 * gives each theme 256 plain bytes instead. */
#include "cartfs/games/smk/parts.h"

enum {
    STREAM_LIMIT = 0x1000,
    SHARED_TILES = CFS_SMK_TILES - CFS_SMK_THEME_TILES,
};

static const char host_path[] = "common/properties.bin";
static const struct cfs_naming naming = CFS_SMK_THEME_FILE("properties");
static const struct cfs_chain chain = {.outer = &cfs_codec_lz5};

/* An asset's `detail`: the whole stream, unpacked, and the asset's part of it. */
struct slice {
    struct cfs_span stream;
    struct cfs_extent part;
};

static const char *property_label(uint32_t value)
{
    static const char *const labels[] = {
        [0x10] = "jump bar",   [0x12] = "bump edge", [0x14] = "item box",
        [0x16] = "boost",      [0x18] = "oil",       [0x1A] = "coin",
        [0x1C] = "bump",       [0x1E] = "plank",     [0x20] = "void",
        [0x22] = "deep water", [0x24] = "lava",      [0x26] = "out of bounds",
        [0x28] = "void edge",  [0x54] = "sand",      [0x56] = "rough",
        [0x58] = "snow",       [0x5A] = "grass",     [0x5C] = "shallows",
        [0x5E] = "mud",        [0x80] = "wall",      [0x82] = "fragile block",
        [0x84] = "ice block",
    };
    if (value >= 0x40 && value <= 0x52 && value % 2 == 0) {
        return "road";
    }
    return value < G_N_ELEMENTS(labels) ? labels[value] : NULL;
}

static bool validate_properties(const cfs_catalog *catalog G_GNUC_UNUSED,
                                const struct cfs_asset *asset, struct cfs_span content,
                                GPtrArray *warnings, GError **error)
{
    for (size_t at = 0; at < content.size; at++) {
        const struct cfs_review review = {warnings, error,
                                          cfs_smk_is_unchanged(asset, content, at, 1)};
        if (!property_label(content.data[at]) &&
            !cfs_review_reject(
                &review,
                "0x%02x at offset 0x%zx is no tile property, and Epic Edit refuses a "
                "ROM that has it; use a known one, such as 0x40 for road",
                content.data[at], at)) {
            return false;
        }
    }
    return true;
}

static bool store_slice(cfs_edit *edit, const struct cfs_asset *asset, struct cfs_span content,
                        GError **error)
{
    const struct slice *slice = asset->detail;
    g_autoptr(GByteArray) stream = g_byte_array_new();
    cfs_append(stream, slice->stream);
    memcpy(stream->data + slice->part.offset, content.data, content.size);
    g_autoptr(GBytes) packed = cfs_chain_encode(&chain, cfs_span_of_array(stream), NULL, error);
    return packed &&
           cfs_store_packed(edit, asset->host ? asset->host : asset, cfs_span_of(packed), error);
}

static const struct cfs_field fields[] = {
    {.name = "property", .width = 1, .label = property_label}};

#define PROPERTIES_KIND                                                                            \
    .noun = "tile properties", .shape = CFS_SMK_RECORDS(fields, .size = 1),                        \
    .validate = validate_properties

static const struct cfs_kind moved_kind = {PROPERTIES_KIND, .size = CFS_SMK_TILES};

static const struct cfs_kind slice_kind = {
    PROPERTIES_KIND,
    .placement = {.reuse = CFS_REUSE_SELF,
                  .why_immovable =
                      "Epic Edit reads tile properties only where the stock game has them, "
                      "until a save in Epic Edit gives each theme its own"},
    .max_size = CFS_SMK_THEME_TILES,
    .store = store_slice,
};

/* A theme's bytes run up to where the next theme's begin. */
static struct cfs_extent theme_part(struct cfs_span starts, uint32_t theme, size_t stream_size)
{
    uint32_t start = cfs_span_le16(starts, 2 * theme);
    uint32_t end = MIN(start + CFS_SMK_THEME_TILES, (uint32_t)stream_size);
    for (uint32_t other = 0; other < CFS_SMK_THEMES; other++) {
        uint32_t next = cfs_span_le16(starts, 2 * other);
        if (next > start) {
            end = MIN(end, next);
        }
    }
    return cfs_extent_between(start, end);
}

static struct cfs_asset *scan_slice(cfs_catalog *catalog, const char *path, struct slice slice,
                                    const char *damage)
{
    struct cfs_asset *asset = cfs_scan_asset(catalog, path, &slice_kind);
    struct slice *kept = cfs_scan_new(catalog, struct slice, 1);
    *kept = slice;
    asset->detail = kept;
    if (damage) {
        cfs_scan_damage(asset, damage);
    } else if (slice.part.length == 0 ||
               !cfs_span_holds(slice.stream, slice.part.offset, slice.part.length)) {
        cfs_scan_damage(asset, cfs_scan_text(catalog,
                                             "the stream of tile properties has only %zu "
                                             "bytes, and these begin at %u",
                                             slice.stream.size, slice.part.offset));
    } else {
        asset->size = slice.part.length;
        cfs_scan_content(catalog, asset,
                         g_bytes_new(slice.stream.data + slice.part.offset, slice.part.length));
    }
    return asset;
}

/* The stock slices do not overlap, but a hack may give two themes the same bytes. */
static void link_overlaps(cfs_catalog *catalog, struct cfs_asset *const *assets, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            const struct slice *a = assets[i]->detail;
            const struct slice *b = assets[j]->detail;
            if (i != j && cfs_extent_overlaps(a->part, b->part)) {
                cfs_scan_link(catalog, assets[i], assets[j]->path);
            }
        }
    }
}

static void scan_slices(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_location *tables = cfs_smk_rom_of(catalog)->tables;
    uint32_t stream = tables[CFS_SMK_TABLE_PROPERTIES].offset;
    size_t first = catalog->assets->len;
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    g_autoptr(GBytes) plain = cfs_chain_decode(
        &chain,
        cfs_image_slice(image, (struct cfs_extent){stream, CFS_SMK_BANK - stream % CFS_SMK_BANK}),
        STREAM_LIMIT, &used, &error);
    const char *damage = plain ? NULL : cfs_scan_text(catalog, "%s", error->message);
    struct slice slice = {.part = {0, SHARED_TILES}};
    if (plain && g_bytes_get_size(plain) > 0) {
        struct cfs_span unpacked = cfs_span_of(plain);
        slice.stream.size = unpacked.size;
        slice.stream.data =
            memcpy(cfs_scan_new(catalog, uint8_t, unpacked.size), unpacked.data, unpacked.size);
    }

    struct cfs_asset *assets[1 + CFS_SMK_THEMES] = {scan_slice(catalog, host_path, slice, damage)};
    assets[0]->stored = (struct cfs_extent){stream, (uint32_t)used};

    struct cfs_extent starts = {tables[CFS_SMK_TABLE_PROPERTY_STARTS].offset, 2 * CFS_SMK_THEMES};
    cfs_scan_claim(catalog, CFS_CLAIM_RESERVED, starts, "where each theme's properties begin");
    for (uint32_t theme = 0; theme < CFS_SMK_THEMES; theme++) {
        slice.part = theme_part(cfs_image_slice(image, starts), theme, slice.stream.size);
        assets[1 + theme] =
            scan_slice(catalog, cfs_naming_path(catalog, &naming, theme), slice, damage);
        assets[1 + theme]->host = assets[0];
    }
    link_overlaps(catalog, assets, G_N_ELEMENTS(assets));
    cfs_smk_protect(catalog, first, tables[CFS_SMK_TABLE_PROPERTY_STARTS].read_only);
    cfs_smk_protect(catalog, first, tables[CFS_SMK_TABLE_PROPERTIES].read_only);
}

size_t cfs_smk_property_count(const cfs_catalog *catalog, uint32_t theme)
{
    const struct slice *slice = cfs_smk_theme_asset(catalog, theme, "properties")->detail;
    return slice ? cfs_span_from(slice->stream, slice->part.offset).size : CFS_SMK_TILES;
}

const char *cfs_smk_property_name(const cfs_catalog *catalog, uint32_t theme, uint32_t tile)
{
    const struct cfs_asset *shared =
        tile >= CFS_SMK_THEME_TILES ? cfs_catalog_find(catalog, host_path) : NULL;
    if (shared) {
        return property_label(cfs_span_u8(cfs_asset_content(shared), tile - CFS_SMK_THEME_TILES));
    }
    const struct cfs_asset *own =
        theme < CFS_SMK_THEMES ? cfs_smk_theme_asset(catalog, theme, "properties") : NULL;
    return own ? property_label(cfs_span_u8(cfs_asset_content(own), tile)) : NULL;
}

void cfs_smk_scan_properties(cfs_catalog *catalog, const struct cfs_image *image)
{
    const struct cfs_smk_rom *rom = cfs_smk_rom_of(catalog);
    if (!rom->patched[CFS_SMK_PATCH_PROPERTIES]) {
        scan_slices(catalog, image);
        return;
    }
    for (uint32_t theme = 0; theme < CFS_SMK_THEMES; theme++) {
        cfs_smk_scan_record(catalog, image, cfs_naming_path(catalog, &naming, theme), &moved_kind,
                            rom->tables[CFS_SMK_TABLE_PROPERTIES].offset + CFS_SMK_TILES * theme);
    }
}
