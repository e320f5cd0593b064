#include "cartfs/games/ted5/exe_head.h"

#include "cartfs/games/ted5/exe.h"
#include "cartfs/games/ted5/mod.h"
#include "cartfs/image/file.h"

/* A game has one head and three dictionaries, so only a crafted file has more than this. */
enum {
    MOST_CANDIDATES = 64
};

static void free_candidate(gpointer data)
{
    struct cfs_ted5_exe_head *candidate = data;
    g_free(candidate->file);
    g_bytes_unref(candidate->head);
    g_clear_pointer(&candidate->dictionary, g_bytes_unref);
    g_free(candidate);
}

static void add_candidate(GPtrArray *candidates, const char *path, struct cfs_span bytes,
                          size_t head, size_t dictionary)
{
    bool is_huffman = dictionary != CFS_TED5_NOWHERE;
    size_t size = cfs_ted5_stock_head_size(is_huffman ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK);
    struct cfs_ted5_exe_head *candidate = g_new(struct cfs_ted5_exe_head, 1);
    *candidate = (struct cfs_ted5_exe_head){
        .file = g_path_get_basename(path),
        .head = cfs_span_copy(cfs_span_slice(bytes, head, size)),
        .dictionary =
            is_huffman ? cfs_span_copy(cfs_span_slice(bytes, dictionary, CFS_TED5_DICTIONARY_SIZE))
                       : NULL,
        .head_offset = head,
    };
    g_ptr_array_add(candidates, candidate);
}

/* Adds each table that may be a head: alone, and with each table that may be its dictionary. */
static void add_program(GPtrArray *candidates, const char *path)
{
    g_autoptr(GBytes) program = cfs_ted5_exe_read(path, NULL);
    struct cfs_span bytes = program ? cfs_span_of(program) : CFS_SPAN_TEXT("");
    for (size_t head = cfs_ted5_exe_find_head(bytes, 0);
         head != CFS_TED5_NOWHERE && candidates->len < MOST_CANDIDATES;
         head = cfs_ted5_exe_find_head(bytes, head + 1)) {
        add_candidate(candidates, path, bytes, head, CFS_TED5_NOWHERE);
        for (size_t at = cfs_ted5_exe_find_dictionary(bytes, 0);
             at != CFS_TED5_NOWHERE && candidates->len < MOST_CANDIDATES;
             at = cfs_ted5_exe_find_dictionary(bytes, at + 1)) {
            add_candidate(candidates, path, bytes, head, at);
        }
    }
}

const char *cfs_ted5_script_place(const cfs_neighbours *neighbours)
{
    return cfs_ted5_is_script(neighbours->named) ? neighbours->named : neighbours->file;
}

cfs_ted5_script *cfs_ted5_script_beside(const cfs_neighbours *neighbours)
{
    cfs_ted5_script *script = NULL;
    if (neighbours) {
        cfs_ted5_script_find(cfs_ted5_script_place(neighbours), CFS_TED5_MAP_FILES, &script, NULL,
                             NULL);
    }
    return script;
}

static void *read_candidates(cfs_neighbours *neighbours)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(free_candidate);
    g_autoptr(cfs_ted5_script) script = cfs_ted5_script_beside(neighbours);
    const struct cfs_ted5_load *load = script ? &script->loads[CFS_TED5_MAPHEAD] : NULL;
    g_autoptr(GBytes) object = load && load->path && load->skip > 0
                                   ? cfs_file_read(load->path, CFS_TED5_EXE_LIMIT, NULL, NULL)
                                   : NULL;
    if (object) {
        add_candidate(candidates, load->path, cfs_span_of(object), load->skip, CFS_TED5_NOWHERE);
    }
    g_autofree char *folder = g_path_get_dirname(script ? script->path : neighbours->file);
    g_autoptr(GPtrArray) programs = cfs_ted5_find_exes(folder);
    for (guint i = 0; i < programs->len; i++) {
        add_program(candidates, programs->pdata[i]);
    }
    return candidates;
}

/* The candidate with which the maps decode best, and that reading. With `keeps_head`, a candidate
 * gives only its dictionary. */
static const struct cfs_ted5_exe_head *read_best(const struct cfs_image *image, bool keeps_head,
                                                 struct cfs_ted5_set *best)
{
    static const struct cfs_neighbour_reader reader = {read_candidates,
                                                       (GDestroyNotify)g_ptr_array_unref};
    const GPtrArray *candidates =
        image->neighbours ? cfs_neighbours_get(image->neighbours, &reader) : NULL;
    const struct cfs_ted5_exe_head *chosen = NULL;
    *best = (struct cfs_ted5_set){0};
    for (guint i = 0; candidates && i < candidates->len; i++) {
        const struct cfs_ted5_exe_head *candidate = candidates->pdata[i];
        struct cfs_image completed = *image;
        if (!keeps_head) {
            completed.parts[CFS_TED5_HEAD] = cfs_span_of(candidate->head);
        }
        if (candidate->dictionary) {
            completed.parts[CFS_TED5_DICTIONARY] = cfs_span_of(candidate->dictionary);
        }
        enum cfs_ted5_packing packing = candidate->dictionary ? CFS_TED5_HUFFMAN : CFS_TED5_CARMACK;
        if (cfs_ted5_try_reading(&completed, CFS_TED5_USUAL_MAPHEAD, packing, CFS_TED5_STOCK_PLANES,
                                 best)) {
            chosen = candidate;
        }
    }
    return chosen;
}

const struct cfs_ted5_exe_head *cfs_ted5_read_with_exe(const struct cfs_image *image,
                                                       struct cfs_ted5_set *set)
{
    bool has_head = image->names[CFS_TED5_HEAD] != NULL;
    bool is_lacking = has_head ? !cfs_ted5_fits(set->fit) && !image->names[CFS_TED5_DICTIONARY]
                               : !cfs_ted5_fits(set->fit) || set->numbering == CFS_TED5_BY_MARKS;
    if (!is_lacking) {
        return NULL;
    }
    struct cfs_ted5_set best;
    const struct cfs_ted5_exe_head *chosen = read_best(image, has_head, &best);
    /* The stock head still leads to the first few maps of a mod's data file. */
    if (!chosen || best.fit.maps < set->fit.maps) {
        cfs_ted5_set_clear(&best);
        return NULL;
    }
    if (!has_head) {
        best.numbering = CFS_TED5_BY_EXE;
        best.heads[0] = (struct cfs_ted5_head){.type = CFS_TED5_NO_HEAD};
    }
    cfs_ted5_set_clear(set);
    *set = best;
    return chosen;
}

const struct cfs_ted5_exe_head *cfs_ted5_find_exe_head(const struct cfs_image *image)
{
    struct cfs_ted5_set set;
    const struct cfs_ted5_exe_head *chosen = read_best(image, false, &set);
    cfs_ted5_set_clear(&set);
    return chosen;
}

bool cfs_ted5_script_loads_head(const struct cfs_image *image)
{
    g_autoptr(cfs_ted5_script) script = cfs_ted5_script_beside(image->neighbours);
    const char *path = script ? script->loads[CFS_TED5_MAPHEAD].path : NULL;
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    return name && g_strcmp0(name, image->names[CFS_TED5_HEAD]) == 0;
}
