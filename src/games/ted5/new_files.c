#include "cartfs/games/ted5/new_files.h"

#include "cartfs/games/ted5/dictionary.h"
#include "cartfs/games/ted5/dos_path.h"
#include "cartfs/games/ted5/folder.h"
#include "cartfs/games/ted5/keen4_slots.h"
#include "cartfs/games/ted5/mod.h"
#include "cartfs/games/ted5/ted5.h"
#include "cartfs/image/neighbours.h"

/* The files that are being listed for one set. */
struct listing {
    const char *data; /* the data file's path */
    const struct cfs_ted5_engine *engine;
    cfs_changes *files;
    cfs_notes *warnings;
};

/* The name of a file that pairs with the data file, in the same letter case. */
static char *partner_name(const struct listing *listing, const char *stem, const char *extension)
{
    const char *model = basename(listing->data);
    g_autofree char *name =
        g_strconcat(stem, ".", extension ? extension : cfs_ted5_extension_of(listing->data), NULL);
    return g_ascii_islower(*model) ? g_ascii_strdown(name, -1) : g_ascii_strup(name, -1);
}

/* The file beside the data file that has this name in any letter case; NULL if there is none. */
static char *find_beside(const struct listing *listing, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(listing->data);
    g_autofree char *exact = g_build_filename(folder, name, NULL);
    bool is_taken =
        g_file_test(exact, G_FILE_TEST_EXISTS) || g_file_test(exact, G_FILE_TEST_IS_SYMLINK);
    return is_taken ? g_steal_pointer(&exact) : cfs_dos_path(folder, name);
}

static bool fail_taken(const char *path, GError **error)
{
    return cfs_fail(
        error, CFS_ERROR_FORBIDDEN,
        "%s: it is in the way, and is never overwritten; move it, or use another folder", path);
}

static bool list_file(const struct listing *listing, const char *name, GBytes *content,
                      GError **error)
{
    g_autofree char *taken = find_beside(listing, name);
    if (taken) {
        return fail_taken(taken, error);
    }
    g_autofree char *folder =
        g_strndup(listing->data, (size_t)(basename(listing->data) - listing->data));
    g_autofree char *path = g_strconcat(folder, name, NULL);
    cfs_changes_set(listing->files, path, content);
    return true;
}

/* Such a name needs no quoting in a script. */
static bool check_dos_name(const char *name, GError **error)
{
    return g_regex_match_simple("\\A[A-Za-z0-9_-]{1,8}\\.[A-Za-z0-9]{1,3}\\z", name, G_REGEX_RAW,
                                0) ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "%s: a CKPatch script cannot load a file of that name; use at most 8 letters, "
                    "digits, - or _ before the extension",
                    name);
}

/* Writes a script with this command, or asks for it in the one that already loads the set. */
static bool list_script(const struct listing *listing, const cfs_ted5_script *own,
                        const char *command, GError **error)
{
    if (own) {
        cfs_notes_add(listing->warnings, basename(own->path), "add this line before its %%end: %s",
                      command);
        return true;
    }
    const char *extension = listing->engine->ckpatch_extension;
    const char *data = basename(listing->data);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, "%%ext %s\r\n", extension);
    if (cfs_ted5_role_of(data) != CFS_TED5_ROLE_DATA) {
        if (!check_dos_name(data, error)) {
            return false;
        }
        g_string_append_printf(text, "%%gamemaps %s\r\n", data);
    }
    g_string_append_printf(text, "%s\r\n%s%%end\r\n", command,
                           g_str_equal(extension, "ck4") ? cfs_ted5_keen4_slot_commands : "");
    g_autoptr(GBytes) script = g_bytes_new(text->str, text->len);
    /* CKPatch runs PATCH.PAT when it is given the folder. */
    g_autofree char *usual = partner_name(listing, "patch", "pat");
    g_autofree char *stem = g_strndup(data, strcspn(data, "."));
    g_autofree char *other = partner_name(listing, stem, "pat");
    return list_file(listing, usual, script, NULL) || list_file(listing, other, script, error);
}

static void warn_of_no_loader(const struct cfs_ted5_engine *engine, const char *head,
                              cfs_notes *warnings)
{
    cfs_notes_add(warnings, head,
                  "stock %s reads the head inside its EXE instead; play the set in a port or a "
                  "rebuilt game that loads this file",
                  engine->name);
}

/* Makes the game load `head`. `inside` is the head in its EXE; NULL if that is not at hand. */
static bool list_loader(const struct listing *listing, const cfs_ted5_script *own, const char *head,
                        const struct cfs_ted5_exe_head *inside, GError **error)
{
    /* CKPatch has no command for the head of a Huffman set, so that is loaded by its address. */
    bool needs_address = listing->engine->packing == CFS_TED5_HUFFMAN;
    if (!listing->engine->ckpatch_extension || (needs_address && !inside)) {
        warn_of_no_loader(listing->engine, head, listing->warnings);
        return true;
    }
    g_autofree char *command =
        needs_address ? g_strdup_printf("%%patchfile $%zX %s", inside->head_offset, head)
                      : g_strdup_printf("%%maphead %s", head);
    return check_dos_name(head, error) && list_script(listing, own, command, error);
}

static GBytes *empty_head(enum cfs_ted5_packing packing)
{
    GByteArray *head = g_byte_array_new();
    cfs_append_int(head, 2, CFS_LITTLE_ENDIAN, CFS_TED5_USUAL_TAG);
    /* As TED5 writes them: an empty slot is ffffffff beside a MAPTEMP, and otherwise 0. */
    cfs_append_fill(head, packing == CFS_TED5_RLEW ? UINT8_MAX : 0,
                    cfs_ted5_stock_head_size(packing) - head->len);
    return g_byte_array_free_to_bytes(head);
}

static bool check_new_name(const struct listing *listing, GError **error)
{
    const struct cfs_ted5_engine *engine = listing->engine;
    enum cfs_ted5_role role = cfs_ted5_role_of(listing->data);
    enum cfs_ted5_packing packing = cfs_ted5_packing_for(basename(listing->data));
    if (!engine->extensions || strchr(cfs_ted5_extension_of(listing->data), '.')) {
        g_autofree char *known = cfs_ted5_list_extensions();
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "%s: the extension chooses the game; use one of %s", listing->data, known);
    }
    bool may_be_renamed = engine->ckpatch_extension && engine->packing == CFS_TED5_CARMACK;
    if ((role != CFS_TED5_ROLE_DATA && !(role == CFS_TED5_ROLE_NONE && may_be_renamed)) ||
        (packing != engine->packing && packing != CFS_TED5_RLEW)) {
        g_autofree char *usual =
            partner_name(listing, engine->packing == CFS_TED5_RLEW ? "maptemp" : "gamemaps", NULL);
        return cfs_fail(error, CFS_ERROR_INVALID, "%s: %s loads no such data file; name it %s",
                        listing->data, engine->name, usual);
    }
    /* Only a script can say which of two data files an empty head belongs to. */
    enum cfs_ted5_role rivals =
        CFS_TED5_ROLE_HEADS | (role == CFS_TED5_ROLE_DATA ? CFS_TED5_ROLE_DATA : 0);
    g_autoptr(GPtrArray) taken = cfs_ted5_find_beside(listing->data, rivals);
    return taken->len == 0 || fail_taken(taken->pdata[0], error);
}

/* A script in the folder that will load the new data file by its usual name; NULL if none will. */
static cfs_ted5_script *find_waiting_script(const struct listing *listing)
{
    g_autofree char *folder = g_path_get_dirname(listing->data);
    g_autoptr(cfs_ted5_script) script = NULL;
    cfs_ted5_script_find(folder, CFS_TED5_MAP_FILES, &script, NULL, NULL);
    bool will_load = script && !script->loads[CFS_TED5_GAMEMAPS].name &&
                     cfs_ted5_role_of(listing->data) == CFS_TED5_ROLE_DATA &&
                     g_strcmp0(script->extension, listing->engine->ckpatch_extension) == 0;
    return will_load ? g_steal_pointer(&script) : NULL;
}

bool cfs_ted5_list_new_set(const char *path, cfs_changes *files, cfs_notes *warnings,
                           GError **error)
{
    const char *name = basename(path);
    const struct listing listing = {path, cfs_ted5_engine_for(name), files, warnings};
    enum cfs_ted5_packing packing = cfs_ted5_packing_for(name);
    g_autoptr(GBytes) data = cfs_span_copy(CFS_TED5_SIGNATURE);
    if (!check_new_name(&listing, error) || !list_file(&listing, name, data, error)) {
        return false;
    }
    if (listing.engine->walks_maptemp) {
        return true;
    }
    g_autofree char *dictionary_name = partner_name(&listing, "mapdict", NULL);
    g_autoptr(GBytes) dictionary = packing == CFS_TED5_HUFFMAN ? cfs_ted5_make_dictionary() : NULL;
    g_autofree char *head_name = partner_name(&listing, "maphead", NULL);
    g_autoptr(GBytes) head = empty_head(packing);
    g_autoptr(cfs_ted5_script) own = find_waiting_script(&listing);
    return (!dictionary || list_file(&listing, dictionary_name, dictionary, error)) &&
           list_file(&listing, head_name, head, error) &&
           (!cfs_ted5_ships_head_in_exe(listing.engine, packing) ||
            list_loader(&listing, own, head_name, NULL, error));
}

/* Copies what the set reads from the EXE. The dictionary comes first, since a head needs it. */
static bool list_copies(const struct listing *listing, const struct cfs_image *image,
                        const struct cfs_ted5_exe_head *inside, const char *head, GError **error)
{
    g_autofree char *dictionary = partner_name(listing, "mapdict", NULL);
    bool has_dictionary =
        !inside->dictionary ||
        cfs_span_matches(image->parts[CFS_TED5_DICTIONARY], 0, cfs_span_of(inside->dictionary));
    return (has_dictionary || list_file(listing, dictionary, inside->dictionary, error)) &&
           (image->names[CFS_TED5_HEAD] || list_file(listing, head, inside->head, error));
}

bool cfs_ted5_list_expansion(const struct cfs_image *image, const cfs_catalog *catalog,
                             cfs_changes *files, cfs_notes *warnings, GError **error)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    const cfs_neighbours *neighbours = image->neighbours;
    const struct listing listing = {neighbours->file, ted5->engine, files, warnings};
    if (ted5->set.numbering == CFS_TED5_BY_MARKS) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND,
                        "%s: no EXE beside it has a head that lists its maps; put the game's EXE "
                        "there, unpacked if PKLITE packed it, or else the mod's MAPHEAD",
                        listing.data);
    }
    if (!ted5->exe_head && !cfs_ted5_ships_head_in_exe(ted5->engine, ted5->set.format.packing)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "%s: this set has no such expansion, since no EXE holds its head; saves "
                        "already use all the room there is",
                        listing.data);
    }
    g_autofree char *head = image->names[CFS_TED5_HEAD] ? g_strdup(image->names[CFS_TED5_HEAD])
                                                        : partner_name(&listing, "maphead", NULL);
    if (ted5->exe_head && !list_copies(&listing, image, ted5->exe_head, head, error)) {
        return false;
    }
    g_autoptr(cfs_ted5_script) own = NULL;
    return cfs_ted5_script_loads_head(image) ||
           (cfs_ted5_script_find(cfs_ted5_script_place(neighbours), CFS_TED5_MAP_FILES, &own,
                                 warnings, error) &&
            list_loader(&listing, own, head, cfs_ted5_find_exe_head(image), error));
}

void cfs_ted5_warn_of_shipping(const struct cfs_image *image, const cfs_catalog *catalog,
                               size_t part, cfs_notes *warnings)
{
    const struct cfs_ted5 *ted5 = cfs_ted5_of(catalog);
    if (part != CFS_TED5_HEAD ||
        !cfs_ted5_ships_head_in_exe(ted5->engine, ted5->set.format.packing)) {
        return;
    }
    if (!ted5->engine->ckpatch_extension) {
        warn_of_no_loader(ted5->engine, image->names[part], warnings);
        return;
    }
    g_autoptr(cfs_ted5_script) script =
        cfs_ted5_script_loads_head(image) ? cfs_ted5_script_beside(image->neighbours) : NULL;
    cfs_notes_add(
        warnings, image->names[part],
        "stock %s has no such file, and loads it only through CKPatch; ship the whole set "
        "with %s, or have players run `cartfs expand` and apply the patches in place",
        ted5->engine->name, script ? basename(script->path) : "a script");
}
