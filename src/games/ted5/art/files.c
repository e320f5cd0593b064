#include "cartfs/games/ted5/art/files.h"

#include "cartfs/games/ted5/dos_path.h"
#include "cartfs/games/ted5/engine.h"
#include "cartfs/games/ted5/exe.h"
#include "cartfs/games/ted5/mod.h"
#include "cartfs/image/file.h"
#include "cartfs/image/neighbours.h"

enum {
    GRAPHICS_LIMIT = 16 << 20,
    TABLE_LIMIT = 1 << 20,
    /* These two keep a folder full of odd programs from taking long. */
    PROGRAMS_TRIED = 16,
    TABLES_TRIED = 16,
};

struct search {
    struct cfs_ted5_files *files;
    const cfs_neighbours *neighbours;
    char *extension;          /* of the game's files, in lower case */
    bool may_be_mod;          /* CKPatch can patch the game, or the extension names no game */
    GPtrArray *folders;       /* the data file's, and then its script's if that is another */
    GPtrArray *program_paths; /* in step with the files' `programs` */
    GError *program_failure;  /* of the largest program that could not be read */
};

/* The heads or the dictionaries that may belong to an EGAGRAPH. */
struct tables {
    GPtrArray *contents; /* of GBytes */
    GPtrArray *paths;    /* of the file that each is from */
};

static void add_source(const struct search *search, const char *path)
{
    char *name = g_filename_display_basename(path);
    if (g_ptr_array_find_with_equal_func(search->files->sources, name, g_str_equal, NULL)) {
        g_free(name);
    } else {
        g_ptr_array_add(search->files->sources, name);
    }
}

static bool fail_in(const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_prefix_error(error, "%s: ", name);
    return false;
}

/* The path of the file STEM.EXTENSION; NULL if no folder has it. */
static char *find_file(const struct search *search, const char *stem, const char *extension)
{
    g_autofree char *name = g_strconcat(stem, ".", extension, NULL);
    char *path = NULL;
    for (guint i = 0; !path && i < search->folders->len; i++) {
        path = cfs_dos_path(search->folders->pdata[i], name);
    }
    return path;
}

static char *fail_absent(const struct search *search, const char *stem, GError **error)
{
    g_autofree char *extension = g_ascii_strup(search->extension, -1);
    cfs_error_set(error, CFS_ERROR_NOT_FOUND,
                  "%s.%s is missing; put the game's files beside the maps", stem, extension);
    return NULL;
}

static void read_programs(struct search *search)
{
    for (guint folder = 0; folder < search->folders->len; folder++) {
        g_autoptr(GPtrArray) paths = cfs_ted5_find_exes(search->folders->pdata[folder]);
        for (guint i = 0; i < MIN(paths->len, PROGRAMS_TRIED); i++) {
            GBytes *program = cfs_ted5_exe_read(paths->pdata[i], i == 0 && !search->program_failure
                                                                     ? &search->program_failure
                                                                     : NULL);
            if (program) {
                g_ptr_array_add(search->files->programs, program);
                g_ptr_array_add(search->program_paths, g_strdup(paths->pdata[i]));
            }
        }
    }
}

/* Where a table is lacking, a program that could not be read is the likelier cause. */
static bool blame_program(struct search *search, GError **error)
{
    if (!search->program_failure) {
        return false;
    }
    g_propagate_error(error, g_steal_pointer(&search->program_failure));
    return true;
}

static bool find_palette(struct search *search, struct cfs_colour *colours, GError **error)
{
    const char *named = search->neighbours->palette;
    if (named) {
        g_autoptr(GBytes) file = cfs_file_read(named, CFS_TED5_EXE_LIMIT, NULL, error);
        add_source(search, named);
        return file &&
               (cfs_ted5_palette_parse(cfs_span_of(file), colours, error) || fail_in(named, error));
    }
    for (guint i = 0; i < search->program_paths->len; i++) {
        if (cfs_ted5_palette_find(cfs_span_of(search->files->programs->pdata[i]), colours)) {
            add_source(search, search->program_paths->pdata[i]);
            return true;
        }
    }
    return !blame_program(search, error) &&
           cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "no DOS program beside the maps holds the VSWAP's palette; put the game's "
                    "there, or name a palette file with --palette");
}

static bool load_vswap(struct search *search, GError **error)
{
    struct cfs_ted5_files *files = search->files;
    read_programs(search);
    g_autofree char *path = find_file(search, "vswap", search->extension);
    if (!path) {
        return fail_absent(search, "VSWAP", error);
    }
    g_autoptr(GBytes) file = cfs_file_read(path, GRAPHICS_LIMIT, NULL, error);
    if (!file ||
        !(cfs_vswap_open(cfs_span_of(file), &files->vswap, error) || fail_in(path, error))) {
        return false;
    }
    files->vswap_file = g_steal_pointer(&file);
    add_source(search, path);
    struct cfs_colour colours[CFS_COLOUR_COUNT];
    if (!find_palette(search, colours, error)) {
        return false;
    }
    cfs_ted5_palette_make(&files->palette, colours, CFS_COLOUR_COUNT);
    return true;
}

/* A mod's script says which game it is for, and CKPatch runs that game in the script's folder. */
static bool find_script(struct search *search, GError **error)
{
    const cfs_neighbours *neighbours = search->neighbours;
    const char *place =
        cfs_ted5_is_script(neighbours->named) ? neighbours->named : neighbours->file;
    g_autoptr(cfs_notes) unread = cfs_notes_new();
    cfs_ted5_script **script = &search->files->script;
    if (!cfs_ted5_script_find(place, CFS_TED5_ART_FILES, script, unread, error)) {
        return false;
    }
    if (!*script) {
        /* `check` warns of the script itself, so here its art only counts as absent. */
        return unread->len == 0 ||
               cfs_fail(error, CFS_ERROR_NOT_FOUND, "%s", cfs_notes_at(unread, 0)->text);
    }
    g_free(search->extension);
    search->extension = g_strdup((*script)->extension);
    g_autofree char *folder = g_path_get_dirname((*script)->path);
    if (!g_str_equal(folder, search->folders->pdata[0])) {
        g_ptr_array_add(search->folders, g_steal_pointer(&folder));
    }
    add_source(search, (*script)->path);
    return true;
}

/* NULL unless a script replaces the resource. */
static const struct cfs_ted5_load *load_of(const struct search *search,
                                           enum cfs_ted5_resource resource)
{
    const cfs_ted5_script *script = search->files->script;
    return script && script->loads[resource].name ? &script->loads[resource] : NULL;
}

static bool add_table(const struct tables *tables, const char *path, uint32_t skip, GError **error)
{
    g_autoptr(GBytes) file = cfs_file_read(path, TABLE_LIMIT, NULL, error);
    if (file) {
        g_ptr_array_add(tables->contents, cfs_span_copy(cfs_span_from(cfs_span_of(file), skip)));
        g_ptr_array_add(tables->paths, g_strdup(path));
    }
    return file != NULL;
}

static void find_dictionaries(struct cfs_span program, GPtrArray *dictionaries)
{
    for (size_t at = cfs_ted5_exe_find_dictionary(program, 0);
         at != CFS_TED5_NOWHERE && dictionaries->len < TABLES_TRIED;
         at = cfs_ted5_exe_find_dictionary(program, at + 1)) {
        g_ptr_array_add(dictionaries,
                        cfs_span_copy(cfs_span_slice(program, at, CFS_TED5_DICTIONARY_SIZE)));
    }
}

/* The script's table if it names one. Otherwise those in the programs, and then a loose file. */
static bool find_tables(const struct search *search, enum cfs_ted5_resource resource,
                        size_t graph_size, const struct tables *tables, GError **error)
{
    const struct cfs_ted5_files *files = search->files;
    const struct cfs_ted5_load *load = load_of(search, resource);
    if (load) {
        return cfs_ted5_script_check_load(files->script, resource, error) &&
               add_table(tables, load->path, load->skip, error);
    }
    bool is_head = resource == CFS_TED5_EGAHEAD;
    for (guint i = 0; i < files->programs->len && tables->paths->len < TABLES_TRIED; i++) {
        struct cfs_span program = cfs_span_of(files->programs->pdata[i]);
        if (is_head) {
            cfs_egagraph_find_heads(&files->layout, program, graph_size, tables->contents);
        } else {
            find_dictionaries(program, tables->contents);
        }
        while (tables->paths->len < tables->contents->len) {
            g_ptr_array_add(tables->paths, g_strdup(search->program_paths->pdata[i]));
        }
    }
    g_autofree char *loose = find_file(search, is_head ? "egahead" : "egadict", search->extension);
    return !loose || add_table(tables, loose, 0, error);
}

static bool pair_tables(const struct search *search, GBytes *graph, const struct tables *heads,
                        const struct tables *dictionaries)
{
    struct cfs_ted5_files *files = search->files;
    for (guint head = 0; head < heads->paths->len; head++) {
        for (guint i = 0; i < dictionaries->paths->len; i++) {
            files->tiles =
                cfs_egagraph_open(&files->layout, graph, cfs_span_of(heads->contents->pdata[head]),
                                  dictionaries->contents->pdata[i]);
            if (files->tiles) {
                add_source(search, heads->paths->pdata[head]);
                add_source(search, dictionaries->paths->pdata[i]);
                return true;
            }
        }
    }
    return false;
}

static bool open_tiles(struct search *search, const char *path, GError **error)
{
    g_autoptr(GPtrArray) heads = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GPtrArray) head_paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tree_paths = g_ptr_array_new_with_free_func(g_free);
    const struct tables head_tables = {heads, head_paths};
    const struct tables dictionaries = {trees, tree_paths};
    g_autoptr(GBytes) graph = cfs_file_read(path, GRAPHICS_LIMIT, NULL, error);
    if (!graph ||
        !find_tables(search, CFS_TED5_EGAHEAD, g_bytes_get_size(graph), &head_tables, error) ||
        !find_tables(search, CFS_TED5_EGADICT, 0, &dictionaries, error)) {
        return false;
    }
    add_source(search, path);
    if (pair_tables(search, graph, &head_tables, &dictionaries)) {
        return true;
    }
    if (heads->len > 0 && trees->len > 0) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "it does not decode with the head and dictionary beside it; use the files of "
                      "one release");
    } else if (blame_program(search, error)) {
        return false;
    } else {
        cfs_error_set(error, CFS_ERROR_UNSUPPORTED,
                      "no DOS program beside it holds its %s; put the game's there, or the table "
                      "as a file",
                      heads->len > 0 ? "EGADICT" : "EGAHEAD");
    }
    return fail_in(path, error);
}

static char *find_egagraph(const struct search *search, GError **error)
{
    const struct cfs_ted5_load *load = load_of(search, CFS_TED5_EGAGRAPH);
    if (load) {
        return cfs_ted5_script_check_load(search->files->script, CFS_TED5_EGAGRAPH, error)
                   ? g_strdup(load->path)
                   : NULL;
    }
    char *path = find_file(search, "egagraph", search->extension);
    if (!path && g_str_equal(search->extension, "kdr")) {
        path = find_file(search, "kdreams", "ega");
    }
    return path ? path : fail_absent(search, "EGAGRAPH", error);
}

static bool read_info(const struct search *search, GError **error)
{
    g_autofree char *path = find_file(search, "gfxinfoe", search->extension);
    g_autoptr(GBytes) info = path ? cfs_file_read(path, TABLE_LIMIT, NULL, error) : NULL;
    if (!info) {
        return !path;
    }
    add_source(search, path);
    struct cfs_egagraph_layout layout = search->files->layout;
    if (!cfs_egagraph_read_info(cfs_span_of(info), &layout)) {
        cfs_error_set(error, CFS_ERROR_DAMAGED,
                      "it describes no 16x16 tiles; restore or remove it");
        return fail_in(path, error);
    }
    search->files->layout = layout;
    return true;
}

static bool load_egagraph(struct search *search, GError **error)
{
    if (search->may_be_mod && !find_script(search, error)) {
        return false;
    }
    const struct cfs_egagraph_layout *layout = cfs_egagraph_layout_for(search->extension);
    if (!layout) {
        return cfs_fail(error, CFS_ERROR_NOT_FOUND, "cartfs does not read this game's graphics");
    }
    search->files->layout = *layout;
    read_programs(search);
    g_autofree char *path = find_egagraph(search, error);
    if (!path || !read_info(search, error) || !open_tiles(search, path, error)) {
        return false;
    }
    struct cfs_colour colours[CFS_EGA_COLOURS];
    for (uint32_t i = 0; i < CFS_EGA_COLOURS; i++) {
        colours[i] = cfs_ega_colour(i);
    }
    cfs_ted5_palette_make(&search->files->palette, colours, CFS_EGA_COLOURS);
    return true;
}

static void *read_files(cfs_neighbours *neighbours)
{
    struct cfs_ted5_files *files = g_new0(struct cfs_ted5_files, 1);
    files->programs = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    files->sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) program_paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_path_get_dirname(neighbours->file));
    g_autofree char *name = g_path_get_basename(neighbours->file);
    const char *dot = strrchr(name, '.');
    const struct cfs_ted5_engine *engine = cfs_ted5_engine_for(name);
    const char *extension = engine->ckpatch_extension ? engine->ckpatch_extension
                            : dot                     ? dot + 1
                                                      : "";
    struct search search = {
        .files = files,
        .neighbours = neighbours,
        .extension = g_ascii_strdown(extension, -1),
        .may_be_mod = !engine->extensions || engine->ckpatch_extension,
        .folders = folders,
        .program_paths = program_paths,
    };
    (cfs_ted5_has_wolfenstein_codes(engine->codes) ? load_vswap
                                                   : load_egagraph)(&search, &files->why_no_art);
    g_clear_error(&search.program_failure);
    g_free(search.extension);
    return files;
}

static void free_files(gpointer data)
{
    struct cfs_ted5_files *files = data;
    g_ptr_array_unref(files->programs);
    g_clear_pointer(&files->tiles, cfs_egagraph_free);
    g_clear_pointer(&files->script, cfs_ted5_script_free);
    g_clear_pointer(&files->vswap_file, g_bytes_unref);
    g_clear_error(&files->why_no_art);
    g_ptr_array_unref(files->sources);
    g_free(files);
}

const struct cfs_ted5_files *cfs_ted5_files_beside(const struct cfs_image *image)
{
    static const struct cfs_neighbour_reader reader = {read_files, free_files};
    return image->neighbours ? cfs_neighbours_get(image->neighbours, &reader) : NULL;
}

void cfs_ted5_report_art(const struct cfs_image *image, struct cfs_report *report)
{
    const struct cfs_ted5_files *files = cfs_ted5_files_beside(image);
    if (!files) {
        return;
    }
    const GError *failure = files->why_no_art;
    if (!failure) {
        cfs_report_fact(report, "art",
                        g_variant_new_strv((const char *const *)files->sources->pdata,
                                           (gssize)files->sources->len));
        return;
    }
    cfs_report_fact(report, "no_art",
                    g_variant_new_take_string(g_utf8_make_valid(failure->message, -1)));
    if (failure->code != CFS_ERROR_NOT_FOUND) {
        cfs_report_finding(report, CFS_SEVERITY_WARNING, NULL, "maps are drawn as diagrams: %s",
                           failure->message);
    }
}
