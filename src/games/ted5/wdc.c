#include "cartfs/games/ted5/wdc.h"

#include "cartfs/games/ted5/ted5.h"

enum {
    WAD_LUMP_COUNT = 4,
    WAD_DIRECTORY = 8,
    LUMP_SIZE = 4,
    LUMP_NAME = 8,
    LUMP_NAME_SIZE = 8,
    LUMP_ENTRY_SIZE = 16,
};

static const struct version {
    char magic[sizeof "WDC3.1"];
    bool has_plane_count, has_name_size;
} versions[] = {
    {"WDC2.0", false, false},
    {"WDC2.1", false, false},
    {"WDC3.0", true, false},
    {"WDC3.1", true, true},
};

struct wdc_map {
    struct cfs_span name;
    uint16_t width, height;
    size_t plane_count;
    struct cfs_span planes; /* unpacked, end to end */
};

static struct cfs_span magic_of(const struct version *version)
{
    return (struct cfs_span){(const uint8_t *)version->magic, strlen(version->magic)};
}

static const struct version *version_of(struct cfs_span file)
{
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        if (cfs_span_matches(file, 0, magic_of(&versions[i]))) {
            return &versions[i];
        }
    }
    return NULL;
}

bool cfs_ted5_is_wdc(struct cfs_span file)
{
    return version_of(file) != NULL;
}

static bool is_lump_named(struct cfs_span entry, const char *name)
{
    struct cfs_span stored = cfs_ted5_name_in(cfs_span_slice(entry, LUMP_NAME, LUMP_NAME_SIZE));
    return cfs_span_equal(stored, (struct cfs_span){(const uint8_t *)name, strlen(name)});
}

/* Counts a WAD's maps. `*lump` gets the only one, or else the one that follows the lump `marker`.
 */
static size_t find_lump(struct cfs_span file, const char *marker, struct cfs_span *lump)
{
    struct cfs_span directory =
        cfs_span_slice(file, cfs_span_le32(file, WAD_DIRECTORY),
                       (size_t)LUMP_ENTRY_SIZE * cfs_span_le32(file, WAD_LUMP_COUNT));
    struct cfs_span last = {NULL, 0};
    size_t maps = 0;
    for (size_t at = LUMP_ENTRY_SIZE; at < directory.size; at += LUMP_ENTRY_SIZE) {
        struct cfs_span entry = cfs_span_from(directory, at);
        if (!is_lump_named(entry, "PLANES")) {
            continue;
        }
        maps++;
        last = cfs_span_slice(file, cfs_span_le32(entry, 0), cfs_span_le32(entry, LUMP_SIZE));
        if (is_lump_named(cfs_span_from(directory, at - LUMP_ENTRY_SIZE), marker)) {
            *lump = last;
        }
    }
    if (maps == 1) {
        *lump = last;
    }
    return maps;
}

static bool is_wad(struct cfs_span file)
{
    return cfs_span_matches(file, 0, CFS_SPAN_TEXT("PWAD"));
}

bool cfs_ted5_is_ecwolf_wad(struct cfs_span file)
{
    struct cfs_span lump = {NULL, 0};
    return is_wad(file) && find_lump(file, "MAP01", &lump) > 0;
}

/* ECWolf does not read the count of maps in a lump, so that may be junk. */
static bool parse_wdc(struct cfs_span file, bool is_lump, struct wdc_map *map, GError **error)
{
    const struct version *version = version_of(file);
    if (!version) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "holds no map in a format of WDC 2.0 to 3.1; export one from WDC");
    }
    struct cfs_cursor cursor = {.span = file, .at = magic_of(version).size};
    uint32_t count = cfs_cursor_int(&cursor, 4, CFS_LITTLE_ENDIAN);
    map->plane_count = version->has_plane_count ? cfs_cursor_le16(&cursor) : CFS_TED5_STOCK_PLANES;
    size_t name_size = version->has_name_size ? cfs_cursor_le16(&cursor) : CFS_TED5_NAME_SIZE;
    if (!is_lump && !cursor.overrun && count != 1) {
        return cfs_fail(error, CFS_ERROR_INVALID, "holds %u maps; export one alone", count);
    }
    map->name = cfs_cursor_take(&cursor, name_size);
    map->width = cfs_cursor_le16(&cursor);
    map->height = cfs_cursor_le16(&cursor);
    map->planes = cfs_cursor_take(&cursor, map->plane_count * 2 * map->width * map->height);
    if (cursor.overrun) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "its map is cut off after %zu bytes; export it again", file.size);
    }
    return map->planes.size > 0 ||
           cfs_fail(error, CFS_ERROR_INVALID, "its map has no cells; export another");
}

static bool parse_wad(struct cfs_span file, uint32_t slot, struct wdc_map *map, GError **error)
{
    g_autofree char *marker = g_strdup_printf("MAP%02u", slot + 1);
    struct cfs_span lump = {NULL, 0};
    size_t maps = find_lump(file, marker, &lump);
    if (maps == 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "has no PLANES lump; only ECWolf's binary maps can be converted");
    }
    if (!lump.data) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "holds %zu maps, and none is this slot's %s; export one alone", maps,
                        marker);
    }
    return parse_wdc(lump, true, map, error);
}

static bool is_filled_with(struct cfs_span bytes, uint8_t value)
{
    for (size_t at = 0; at < bytes.size; at++) {
        if (bytes.data[at] != value) {
            return false;
        }
    }
    return true;
}

static bool add_planes(const struct cfs_asset *asset, const struct wdc_map *map,
                       cfs_changes *changes, GError **error)
{
    const struct cfs_ted5 *ted5 = asset->detail;
    size_t size = map->planes.size / map->plane_count;
    for (size_t i = 0; i < map->plane_count; i++) {
        const struct cfs_asset *plane =
            i < CFS_TED5_MAX_PLANES ? ted5->planes[asset->slot][i] : NULL;
        struct cfs_span cells = cfs_span_slice(map->planes, i * size, size);
        if (plane) {
            g_autoptr(GBytes) content = cfs_span_copy(cells);
            cfs_changes_set(changes, plane->path, content);
        } else if (!is_filled_with(cells, 0)) {
            return cfs_fail(error, CFS_ERROR_INVALID,
                            "uses plane %zu, which maps/%02u does not store; clear that plane", i,
                            asset->slot);
        }
    }
    return true;
}

static bool convert(const struct cfs_conversion *conversion, cfs_changes *changes, GError **error)
{
    const struct cfs_asset *asset = conversion->asset;
    struct cfs_span file = conversion->file;
    /* People give raw planes these extensions too. */
    if (file.size == asset->size && !is_wad(file) && !cfs_ted5_is_wdc(file)) {
        g_autoptr(GBytes) cells = cfs_span_copy(file);
        cfs_changes_set(changes, asset->path, cells);
        return true;
    }
    struct wdc_map map = {0};
    if (!(is_wad(file) ? parse_wad(file, asset->slot, &map, error)
                       : parse_wdc(file, false, &map, error))) {
        return false;
    }
    g_autoptr(GBytes) size = cfs_size_file_text(map.width, map.height);
    cfs_changes_set(changes, asset->size_path, size);
    /* In WDC's files a name of all ff means that the slot keeps its own. */
    if (!is_filled_with(map.name, UINT8_MAX)) {
        g_autofree char *path = g_strdup_printf("maps/%02u/name.txt", asset->slot);
        g_autoptr(GBytes) name = cfs_ted5_name_text(cfs_ted5_name_in(map.name));
        cfs_changes_set(changes, path, name);
    }
    return add_planes(asset, &map, changes, error);
}

const struct cfs_exchange cfs_ted5_wdc_exchanges[] = {
    {.extension = ".map", .convert = convert, .resembles = cfs_ted5_is_wdc},
    {.extension = ".wad", .convert = convert, .resembles = is_wad},
    {0},
};
