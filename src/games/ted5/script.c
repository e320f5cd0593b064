#include "cartfs/games/ted5/script.h"

#include "cartfs/base/text.h"
#include "cartfs/games/ted5/script_words.h"

enum {
    HEAD_SIZE = 402,
    OBJECT_FILE_HEADER = 122, /* of the CK4MHEAD.OBJ that TED5 writes */
};

/* Where each EGA release keeps a resource in its image; 0 where that is not known. GAMEMAPS and
 * EGAGRAPH stay on disk, so their addresses are those of their file names. */
static const struct release {
    const char *extension;
    const char *version; /* NULL if the game has only one release here */
    uint32_t addresses[CFS_TED5_RESOURCE_COUNT];
    uint32_t tileinfo_size;
} releases[] = {
    /*              GAMEMAPS MAPHEAD  MAPDICT TILEINFO EGAGRAPH EGAHEAD  EGADICT */
    {"ck4", NULL, {0x32952, 0x24830, 0, 0x249c2, 0x3292b, 0x21080, 0x358f6}, 23004},
    {"ck5", NULL, {0x33578, 0x25990, 0, 0x25b22, 0, 0x21fc0, 0x362c4}, 23688},
    {"ck6", "1.4", {0x34212, 0x25080, 0, 0x25212, 0, 0x20f50, 0x372ee}, 23904},
    {"ck6", "1.5", {0, 0x29ae0, 0, 0x29c72, 0, 0x259b0, 0x36f4e}, 23904},
    {"kdr", NULL, {0x2629e, 0x1fa50, 0x29c46, 0x1fc46, 0x26279, 0x1cb20, 0x29846}, 11322},
};

static const struct {
    const char *command;
    enum cfs_ted5_resource resource;
    uint32_t skip;
} loaders[] = {
    {"%gamemaps", CFS_TED5_GAMEMAPS, 0},
    {"%maphead", CFS_TED5_MAPHEAD, 0},
    {"%ckmhead.obj", CFS_TED5_MAPHEAD, OBJECT_FILE_HEADER},
    {"%wholemaphead", CFS_TED5_MAPHEAD, 0},
    {"%wholemaphead", CFS_TED5_TILEINFO, HEAD_SIZE},
    {"%tileinfo", CFS_TED5_TILEINFO, 0},
    {"%egagraph", CFS_TED5_EGAGRAPH, 0},
    {"%egahead", CFS_TED5_EGAHEAD, 0},
    {"%egadict", CFS_TED5_EGADICT, 0},
};

/* CKPatch's other commands, which have no bearing on maps or tiles. */
static const char *const idle_commands[] = {
    "%abort",      "%audio",      "%audiodct",  "%audiohed",    "%dump",
    "%egalatch",   "%egasprit",   "%level.dir", "%level.entry", "%level.file",
    "%level.hint", "%level.name", NULL,
};

struct parser {
    struct cfs_script_reader reader;
    cfs_ted5_script *script;
    char *version;                           /* of the current section; NULL for all */
    char *versions[CFS_TED5_RESOURCE_COUNT]; /* of the section that loaded each resource */
};

static bool is_for_cga(const struct parser *parser)
{
    return parser->version && g_str_has_prefix(parser->version, "cga");
}

static bool is_patching(const struct parser *parser, const struct release *release)
{
    return g_str_equal(release->extension, parser->script->extension) && !is_for_cga(parser) &&
           (!parser->version || !release->version ||
            g_str_equal(parser->version, release->version));
}

static bool load(struct parser *parser, enum cfs_ted5_resource resource, const char *name,
                 uint32_t skip, GError **error)
{
    struct cfs_ted5_load *last = &parser->script->loads[resource];
    const char *version = parser->versions[resource];
    if (is_for_cga(parser)) {
        return true;
    }
    if (version && parser->version && !g_str_equal(version, parser->version) &&
        g_ascii_strcasecmp(last->name, name) != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "line %u gives another version of the game a different file", last->line);
    }
    g_free(last->name);
    *last = (struct cfs_ted5_load){g_strdup(name), NULL, skip, parser->reader.line};
    g_free(parser->versions[resource]);
    parser->versions[resource] = g_strdup(parser->version);
    if (resource == CFS_TED5_TILEINFO) {
        g_array_set_size(parser->script->tileinfo_patches, 0);
    }
    return true;
}

static bool is_file_name(enum cfs_ted5_resource resource)
{
    return resource == CFS_TED5_GAMEMAPS || resource == CFS_TED5_EGAGRAPH;
}

/* Whether the section is for a release that keeps the resource at `address`. */
static bool lies_at(const struct parser *parser, enum cfs_ted5_resource resource, uint32_t address)
{
    for (size_t i = 0; i < G_N_ELEMENTS(releases); i++) {
        if (is_patching(parser, &releases[i]) && address != 0 &&
            releases[i].addresses[resource] == address) {
            return true;
        }
    }
    return false;
}

/* Each release of Keen Dreams keeps its head at another address, so there the name tells. */
static bool is_dreams_head(const struct parser *parser, const char *name)
{
    return g_str_equal(parser->script->extension, "kdr") &&
           g_ascii_strcasecmp(name, "maphead.kdr") == 0;
}

/* %patchfile ADDRESS FILE [SKIP [LENGTH]] */
static bool parse_patchfile(struct parser *parser, GError **error)
{
    struct cfs_script_reader *reader = &parser->reader;
    uint32_t address = 0;
    uint32_t skip = 0;
    uint32_t length = 0;
    g_autofree char *name = cfs_script_take_number(reader, &address, error)
                                ? cfs_script_take_word(reader, error)
                                : NULL;
    bool is_sound =
        name && (!cfs_script_has_word(reader) || cfs_script_take_number(reader, &skip, error)) &&
        (!cfs_script_has_word(reader) || cfs_script_take_number(reader, &length, error));
    for (enum cfs_ted5_resource resource = 0; resource < CFS_TED5_RESOURCE_COUNT; resource++) {
        if (is_sound && !is_file_name(resource) &&
            (lies_at(parser, resource, address) ||
             (resource == CFS_TED5_MAPHEAD && is_dreams_head(parser, name)))) {
            is_sound = load(parser, resource, name, skip, error);
        }
    }
    return is_sound;
}

static void note_tileinfo_patch(struct parser *parser, uint32_t address, struct cfs_span bytes)
{
    const struct release *release = releases;
    while (release < releases + G_N_ELEMENTS(releases) && !is_patching(parser, release)) {
        release++;
    }
    for (size_t i = 0; release < releases + G_N_ELEMENTS(releases) && i < bytes.size; i++) {
        struct cfs_ted5_tileinfo_patch patch = {
            address + (uint32_t)i - release->addresses[CFS_TED5_TILEINFO], bytes.data[i]};
        if (patch.offset < release->tileinfo_size) {
            g_array_append_val(parser->script->tileinfo_patches, patch);
        }
    }
}

/* %patch ADDRESS BYTES */
static bool parse_patch(struct parser *parser, GError **error)
{
    uint32_t address = 0;
    g_autoptr(GBytes) bytes = cfs_script_take_number(&parser->reader, &address, error)
                                  ? cfs_script_take_bytes(&parser->reader, error)
                                  : NULL;
    if (!bytes || g_bytes_get_size(bytes) == 0) {
        return bytes != NULL;
    }
    note_tileinfo_patch(parser, address, cfs_span_of(bytes));
    for (enum cfs_ted5_resource resource = 0; resource < CFS_TED5_RESOURCE_COUNT; resource++) {
        if (is_file_name(resource) && lies_at(parser, resource, address)) {
            g_autofree char *name =
                g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
            return load(parser, resource, name, 0, error);
        }
    }
    return true;
}

static char *take_keyword(struct parser *parser, GError **error)
{
    g_autofree char *word = cfs_script_take_word(&parser->reader, error);
    return word ? g_ascii_strdown(word, -1) : NULL;
}

static bool parse_version(struct parser *parser, GError **error)
{
    g_free(parser->version);
    parser->version = take_keyword(parser, error);
    if (!parser->version) {
        return false;
    }
    if (g_str_equal(parser->version, "all")) {
        g_clear_pointer(&parser->version, g_free);
    }
    return true;
}

static bool parse_loader(struct parser *parser, const char *command, GError **error)
{
    g_autofree char *name = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(loaders); i++) {
        if (g_str_equal(command, loaders[i].command)) {
            name = name ? name : cfs_script_take_word(&parser->reader, error);
            if (!name || !load(parser, loaders[i].resource, name, loaders[i].skip, error)) {
                return false;
            }
        }
    }
    g_autofree char *shown = cfs_text_one_line(command);
    return name || cfs_fail(error, CFS_ERROR_INVALID, "CKPatch has no command %s here", shown);
}

static bool parse_command(struct parser *parser, const char *command, GError **error)
{
    if (g_strv_contains(idle_commands, command)) {
        cfs_script_skip_words(&parser->reader);
        return true;
    }
    if (g_str_equal(command, "%version")) {
        return parse_version(parser, error);
    }
    if (g_str_equal(command, "%patch")) {
        return parse_patch(parser, error);
    }
    if (g_str_equal(command, "%patchfile")) {
        return parse_patchfile(parser, error);
    }
    return parse_loader(parser, command, error);
}

static bool parse_commands(struct parser *parser, GError **error)
{
    struct cfs_script_reader *reader = &parser->reader;
    g_autofree char *first = cfs_script_take_command(reader);
    if (g_strcmp0(first, "%ext") != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID, "a CKPatch script begins with %%ext");
    }
    parser->script->extension = take_keyword(parser, error);
    for (bool is_sound = parser->script->extension != NULL; is_sound;) {
        if (cfs_script_has_word(reader)) {
            return cfs_fail(error, CFS_ERROR_INVALID, "the command has too many arguments");
        }
        g_autofree char *command = cfs_script_take_command(reader);
        if (!command) {
            return cfs_fail(error, CFS_ERROR_INVALID, "the script ends without %%end");
        }
        if (g_str_equal(command, "%end")) {
            return true;
        }
        is_sound = parse_command(parser, command, error);
    }
    return false;
}

cfs_ted5_script *cfs_ted5_script_parse(struct cfs_span text, GError **error)
{
    g_autoptr(cfs_ted5_script) script = g_new0(cfs_ted5_script, 1);
    script->tileinfo_patches = g_array_new(FALSE, FALSE, sizeof(struct cfs_ted5_tileinfo_patch));
    struct parser parser = {.reader = cfs_script_reader_of(text), .script = script};
    bool is_sound = parse_commands(&parser, error);
    if (!is_sound) {
        g_prefix_error(error, "line %u: ", parser.reader.line);
    }
    g_free(parser.version);
    for (size_t i = 0; i < CFS_TED5_RESOURCE_COUNT; i++) {
        g_free(parser.versions[i]);
    }
    return is_sound ? g_steal_pointer(&script) : NULL;
}

void cfs_ted5_script_free(cfs_ted5_script *script)
{
    for (size_t i = 0; i < CFS_TED5_RESOURCE_COUNT; i++) {
        g_free(script->loads[i].name);
        g_free(script->loads[i].path);
    }
    g_array_unref(script->tileinfo_patches);
    g_free(script->extension);
    g_free(script->path);
    g_free(script);
}
