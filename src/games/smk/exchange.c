#include "cartfs/games/smk/exchange.h"

#include "cartfs/draw/scene.h"
#include "cartfs/games/smk/ai.h"
#include "cartfs/games/smk/smkc.h"

enum {
    MKT_WITH_THEME = CFS_SMK_MAP_SIZE + 1,
    END_MARK = 0xFF,
    AREA_RECORD = 16,      /* its offset in a line of #AREA, which starts with the target */
    EXPORTED_OBJECTS = 44, /* bytes; Epic Edit pads them with zeros */
    SNIFFED = 512,
};

/* Another of the track's files; NULL if this ROM has none. */
static const struct cfs_asset *track_file(const struct cfs_conversion *conversion, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(conversion->asset->path);
    return cfs_art_find(conversion->catalog, "%s/%s.bin", folder, name);
}

/* The theme is set first, so that the map is validated against the new theme's tileset. */
static bool convert_mkt(const struct cfs_conversion *conversion, cfs_changes *changes,
                        GError **error)
{
    struct cfs_span file = conversion->file;
    if (file.size != CFS_SMK_MAP_SIZE && file.size != MKT_WITH_THEME) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "a .mkt file is %d bytes, or %d with its theme, but this is %zu; export "
                        "the track again",
                        CFS_SMK_MAP_SIZE, MKT_WITH_THEME, file.size);
    }
    if (file.size == MKT_WITH_THEME) {
        cfs_changes_set_span(changes, track_file(conversion, "theme"),
                             cfs_span_from(file, CFS_SMK_MAP_SIZE));
    }
    cfs_changes_set_span(changes, conversion->asset, cfs_span_slice(file, 0, CFS_SMK_MAP_SIZE));
    return true;
}

static bool resembles_mkt(struct cfs_span file)
{
    return file.size == MKT_WITH_THEME;
}

/* One file of a track, and the keys from `first` to `last` that make it. */
struct part {
    const char *name;
    enum cfs_smkc_key first, last;
    bool is_of_races, is_of_battles;
    void (*make)(const struct part *part, const cfs_smkc *smkc, const struct cfs_asset *asset,
                 GByteArray *out);
};

static struct cfs_span value_of(const cfs_smkc *smkc, enum cfs_smkc_key key)
{
    return cfs_span_of_array(smkc->values[key]);
}

static void copy_block(const struct part *part, const cfs_smkc *smkc,
                       const struct cfs_asset *asset G_GNUC_UNUSED, GByteArray *out)
{
    cfs_append(out, value_of(smkc, part->first));
}

/* Each key is a big-endian word. The theme and the lap line's rectangle are stored as bytes. */
static void copy_numbers(const struct part *part, const cfs_smkc *smkc,
                         const struct cfs_asset *asset G_GNUC_UNUSED, GByteArray *out)
{
    for (enum cfs_smkc_key key = part->first; key <= part->last; key++) {
        bool is_word = key >= CFS_SMKC_START_X && key <= CFS_SMKC_LAP_Y;
        cfs_append_int(out, is_word ? 2 : 1, CFS_LITTLE_ENDIAN,
                       cfs_span_int(value_of(smkc, key), 0, 2, CFS_BIG_ENDIAN));
    }
}

static void make_ai(const struct part *part, const cfs_smkc *smkc,
                    const struct cfs_asset *asset G_GNUC_UNUSED, GByteArray *out)
{
    struct cfs_span lines = value_of(smkc, part->first);
    g_autoptr(GByteArray) targets = g_byte_array_new();
    for (size_t at = 0; at < lines.size && lines.data[at] != END_MARK; at += CFS_SMKC_AREA_LINE) {
        const uint8_t *line = lines.data + at;
        const uint8_t target[] = {line[1], line[2], line[0]};
        cfs_append(out,
                   cfs_span_slice(lines, at + AREA_RECORD, cfs_smk_area_size(line[AREA_RECORD])));
        cfs_append(targets, CFS_SPAN(target));
    }
    cfs_append_fill(out, END_MARK, 1);
    cfs_append(out, cfs_span_of_array(targets));
}

/* Where the file has only padding, the ROM keeps its own bytes, whose use is not known. */
static void make_objects(const struct part *part, const cfs_smkc *smkc,
                         const struct cfs_asset *asset, GByteArray *out)
{
    struct cfs_span objects = value_of(smkc, part->first);
    struct cfs_span rest = cfs_span_from(objects, EXPORTED_OBJECTS);
    bool is_padding = cfs_span_count_leading(rest, 0) == rest.size;
    cfs_append(out, cfs_span_slice(objects, 0, EXPORTED_OBJECTS));
    cfs_append(out, is_padding ? cfs_span_from(cfs_asset_content(asset), EXPORTED_OBJECTS) : rest);
}

/* The stock game stores player 2 first. */
static void make_battle_start(const struct part *part, const cfs_smkc *smkc,
                              const struct cfs_asset *asset, GByteArray *out)
{
    bool is_reversed = asset->kind->shape.records.fields[0].offset > 0;
    cfs_append(out, value_of(smkc, is_reversed ? part->last : part->first));
    cfs_append(out, value_of(smkc, is_reversed ? part->first : part->last));
}

static const struct part parts[] = {
    {"theme", CFS_SMKC_THEME, CFS_SMKC_THEME, true, true, copy_numbers},
    {"overlay", CFS_SMKC_OVERLAY, CFS_SMKC_OVERLAY, true, true, copy_block},
    {"ai", CFS_SMKC_AREAS, CFS_SMKC_AREAS, true, true, make_ai},
    {"objects", CFS_SMKC_OBJECTS, CFS_SMKC_OBJECTS, true, false, make_objects},
    {"zones", CFS_SMKC_ZONES, CFS_SMKC_ZONES, true, false, copy_block},
    {"start", CFS_SMKC_START_X, CFS_SMKC_START_COLUMN, true, false, copy_numbers},
    {"start", CFS_SMKC_PLAYER_1, CFS_SMKC_PLAYER_2, false, true, make_battle_start},
    {"lap-line", CFS_SMKC_LAP_Y, CFS_SMKC_LAP_HEIGHT, true, false, copy_numbers},
};

/* Adds the names of those of the keys that the file has, or of those that it lacks. */
static void list_keys(GString *list, const cfs_smkc *smkc, enum cfs_smkc_key first,
                      enum cfs_smkc_key last, bool are_present)
{
    for (enum cfs_smkc_key key = first; key <= last; key++) {
        if ((smkc->values[key] != NULL) == are_present) {
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", cfs_smkc_name(key));
        }
    }
}

static bool is_shared(const cfs_catalog *catalog, const struct cfs_asset *asset)
{
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        if (g_str_equal(cfs_catalog_symlink(catalog, i)->target, asset->path)) {
            return true;
        }
    }
    return false;
}

static void set_part(const cfs_catalog *catalog, const struct part *part, const cfs_smkc *smkc,
                     const struct cfs_asset *asset, cfs_changes *changes)
{
    g_autoptr(GByteArray) content = g_byte_array_new();
    part->make(part, smkc, asset, content);
    cfs_changes_set_span(changes, asset, cfs_span_of_array(content));
    if (is_shared(catalog, asset) &&
        !cfs_span_equal(cfs_asset_content(asset), cfs_span_of_array(content))) {
        cfs_changes_warn(changes,
                         "in this ROM several tracks share this record, and it changes for all");
    }
}

static bool convert_smkc(const struct cfs_conversion *conversion, cfs_changes *changes,
                         GError **error)
{
    g_autoptr(cfs_smkc) smkc = cfs_smkc_read(conversion->file, error);
    if (!smkc) {
        return false;
    }
    bool is_race = conversion->asset->slot < CFS_SMK_RACES;
    g_autoptr(GString) lacked = g_string_new(NULL);
    g_autoptr(GString) unstored = g_string_new(NULL);
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        if (!(is_race ? part->is_of_races : part->is_of_battles)) {
            continue;
        }
        const struct cfs_asset *asset = track_file(conversion, part->name);
        size_t length = lacked->len;
        if (!asset || asset->read_only) {
            list_keys(unstored, smkc, part->first, part->last, true);
            continue;
        }
        list_keys(lacked, smkc, part->first, part->last, false);
        if (lacked->len == length) {
            set_part(conversion->catalog, part, smkc, asset, changes);
        }
    }
    cfs_changes_set_span(changes, conversion->asset, value_of(smkc, CFS_SMKC_MAP));
    list_keys(unstored, smkc, is_race ? CFS_SMKC_OBJECT_TILESET : CFS_SMKC_ITEM_ODDS,
              CFS_SMKC_ITEM_ODDS, true);
    if (unstored->len > 0) {
        cfs_changes_warn(
            changes,
            "these settings of the .smkc cannot be stored in this ROM: %s; set them in Epic Edit",
            unstored->str);
    }
    if (lacked->len > 0) {
        cfs_changes_warn(changes, "the .smkc lacks %s, so the track keeps what it has for those",
                         lacked->str);
    }
    return true;
}

static bool resembles_smkc(struct cfs_span file)
{
    return file.size > 0 &&
           g_strstr_len((const char *)file.data, (gssize)MIN(file.size, SNIFFED), "#SP_");
}

const struct cfs_exchange cfs_smk_map_exchanges[] = {
    {.extension = ".smkc", .convert = convert_smkc, .resembles = resembles_smkc},
    {.extension = ".mkt", .convert = convert_mkt, .resembles = resembles_mkt},
    {0},
};
