#include "cartfs/games/smk/smkc.h"

#include "cartfs/base/lines.h"
#include "cartfs/games/smk/layout.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

static const struct {
    const char *name;
    size_t size;
    bool is_byte; /* though it is written as a word */
} keys[CFS_SMKC_KEY_COUNT] = {
    [CFS_SMKC_MAP] = {"MAP", CFS_SMK_MAP_SIZE, false},
    [CFS_SMKC_THEME] = {"SP_REGION", 2, true},
    [CFS_SMKC_OVERLAY] = {"GPEX", 128, false},
    [CFS_SMKC_AREAS] = {"AREA", 127 * CFS_SMKC_AREA_LINE, false},
    [CFS_SMKC_OBJECTS] = {"OBJ", 64, false},
    [CFS_SMKC_ZONES] = {"AREA_BORDER", 10, false},
    [CFS_SMKC_START_X] = {"SP_STX", 2, false},
    [CFS_SMKC_START_Y] = {"SP_STY", 2, false},
    [CFS_SMKC_START_COLUMN] = {"SP_STW", 2, false},
    [CFS_SMKC_LAP_Y] = {"SP_LSLY", 2, false},
    [CFS_SMKC_LAP_CELL_LOW] = {"SP_LSPX", 2, true},
    [CFS_SMKC_LAP_CELL_HIGH] = {"SP_LSPY", 2, true},
    [CFS_SMKC_LAP_WIDTH] = {"SP_LSPW", 2, true},
    [CFS_SMKC_LAP_HEIGHT] = {"SP_LSPH", 2, true},
    [CFS_SMKC_PLAYER_1] = {"EE_BATTLESTART1", 4, false},
    [CFS_SMKC_PLAYER_2] = {"EE_BATTLESTART2", 4, false},
    [CFS_SMKC_OBJECT_TILESET] = {"EE_OBJTILESET", 2, false},
    [CFS_SMKC_OBJECT_INTERACTION] = {"EE_OBJINTERACT", 2, false},
    [CFS_SMKC_OBJECT_ROUTINE] = {"EE_OBJROUTINE", 2, false},
    [CFS_SMKC_OBJECT_PALETTES] = {"EE_OBJPALETTES", 4, false},
    [CFS_SMKC_OBJECT_FLASHING] = {"EE_OBJFLASHING", 2, false},
    [CFS_SMKC_ITEM_ODDS] = {"EE_ITEMPROBA", 2, false},
};

const char *cfs_smkc_name(enum cfs_smkc_key key)
{
    return keys[key].name;
}

/* `value` is NULL under an unknown key. */
static bool append_hex(GByteArray *value, const char *digits, GError **error)
{
    size_t count = strlen(digits);
    if (value && (count % 2 != 0 || strspn(digits, HEX_DIGITS) != count)) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "these are not pairs of hex digits; export the track again");
    }
    for (size_t at = 0; value && at < count; at += 2) {
        const uint8_t byte =
            (uint8_t)(16 * g_ascii_xdigit_value(digits[at]) + g_ascii_xdigit_value(digits[at + 1]));
        g_byte_array_append(value, &byte, 1);
    }
    return true;
}

/* `text` follows the line's `#`. `*value` is that of the latest key. */
static bool read_line(cfs_smkc *smkc, char *text, GByteArray **value, GError **error)
{
    if (strspn(text, HEX_DIGITS) == strlen(text)) {
        return append_hex(*value, text, error);
    }
    size_t length = strcspn(text, " \t");
    *value = NULL;
    for (enum cfs_smkc_key key = 0; key < CFS_SMKC_KEY_COUNT; key++) {
        if (strlen(keys[key].name) != length ||
            g_ascii_strncasecmp(text, keys[key].name, length) != 0) {
            continue;
        }
        if (smkc->values[key]) {
            return cfs_fail(error, CFS_ERROR_INVALID, "#%s is there twice; keep one",
                            keys[key].name);
        }
        *value = smkc->values[key] = g_byte_array_new();
    }
    return append_hex(*value, g_strchug(text + length), error);
}

static bool check_value(enum cfs_smkc_key key, GByteArray *value, GError **error)
{
    if (value->len != keys[key].size) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "#%s ends here with %u bytes, but must have %zu; export the track again",
                        keys[key].name, value->len, keys[key].size);
    }
    if (keys[key].is_byte && value->data[0] != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID, "#%s is %02X%02X; use at most 00FF",
                        keys[key].name, value->data[0], value->data[1]);
    }
    return true;
}

cfs_smkc *cfs_smkc_read(struct cfs_span file, GError **error)
{
    struct cfs_lines lines;
    if (!cfs_lines_start(&lines, file, error)) {
        return NULL;
    }
    g_autoptr(cfs_smkc) smkc = g_new0(cfs_smkc, 1);
    size_t ends[CFS_SMKC_KEY_COUNT] = {0}; /* the last line of each value */
    GByteArray *value = NULL;
    for (char *next = cfs_lines_next(&lines); next; next = cfs_lines_next(&lines)) {
        g_autofree char *line = g_strchug(next);
        if (line[0] == '#' && !read_line(smkc, line + 1, &value, error)) {
            g_prefix_error(error, "line %zu: ", lines.number);
            return NULL;
        }
        for (size_t key = 0; value && line[0] == '#' && key < CFS_SMKC_KEY_COUNT; key++) {
            ends[key] = smkc->values[key] == value ? lines.number : ends[key];
        }
    }
    for (enum cfs_smkc_key key = 0; key < CFS_SMKC_KEY_COUNT; key++) {
        if (smkc->values[key] && !check_value(key, smkc->values[key], error)) {
            g_prefix_error(error, "line %zu: ", ends[key]);
            return NULL;
        }
    }
    if (!smkc->values[CFS_SMKC_MAP]) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "it has no #MAP, so it is no track; export one from Epic Edit");
        return NULL;
    }
    return g_steal_pointer(&smkc);
}

void cfs_smkc_free(cfs_smkc *smkc)
{
    for (size_t key = 0; key < CFS_SMKC_KEY_COUNT; key++) {
        g_clear_pointer(&smkc->values[key], g_byte_array_unref);
    }
    g_free(smkc);
}
