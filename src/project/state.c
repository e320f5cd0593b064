#include "cartfs/project/state.h"

#include <inttypes.h>

#include "cartfs/project/record_format.h"

/* Hashes, commits, position, via, allocation map, left pointers. */
#define STATE_TYPE "(ata(ttt)ut" CFS_ALLOC_MAP_TYPE "at)"

enum {
    LEFT_POINTER_LIMIT = 16384
};

cfs_state *cfs_state_new(void)
{
    cfs_state *state = g_new0(cfs_state, 1);
    state->commits = g_array_new(FALSE, FALSE, sizeof(struct cfs_commit));
    state->alloc_map = cfs_alloc_map_new();
    state->left_pointers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return state;
}

cfs_state *cfs_state_copy(const cfs_state *state)
{
    cfs_state *copy = g_memdup2(state, sizeof *state);
    copy->commits = g_array_copy(state->commits);
    copy->alloc_map = cfs_alloc_map_copy(state->alloc_map);
    copy->left_pointers = g_array_copy(state->left_pointers);
    return copy;
}

void cfs_state_free(cfs_state *state)
{
    g_array_unref(state->commits);
    g_array_unref(state->alloc_map);
    g_array_unref(state->left_pointers);
    g_free(state);
}

bool cfs_state_continues_step(const cfs_state *state, size_t index)
{
    return index > 0 && index < state->commits->len && cfs_state_commit(state, index)->step != 0 &&
           cfs_state_commit(state, index)->step == cfs_state_commit(state, index - 1)->step;
}

bool cfs_state_describes(const cfs_state *state, const cfs_snapshot *snapshot)
{
    return cfs_hashes_describe(state->hashes, snapshot->hashes);
}

/* Drops whole steps, unless one step alone passes the bounds. The newest commit always stays. */
static void trim(cfs_state *state)
{
    guint count = state->commits->len;
    guint first = count - 1;
    uint64_t bytes = cfs_state_commit(state, first)->size;
    while (first > 0 && count - first < CFS_HISTORY_COMMITS &&
           (bytes += cfs_state_commit(state, first - 1)->size) <= CFS_HISTORY_BYTES) {
        first--;
    }
    guint whole = first;
    while (cfs_state_continues_step(state, whole)) {
        whole++;
    }
    g_array_remove_range(state->commits, 0, whole < count ? whole : first);
}

void cfs_state_append(cfs_state *state, uint64_t step, size_t record_size)
{
    guint count = state->commits->len;
    struct cfs_commit commit = {count ? cfs_state_commit(state, count - 1)->id + 1 : 1, step,
                                record_size};
    g_array_set_size(state->commits, state->position);
    g_array_append_val(state->commits, commit);
    trim(state);
    state->position = state->commits->len;
    state->via = commit.id;
}

/* Whether the key is in the half that is never dropped. */
static bool is_among_first(const GArray *left, uint64_t key)
{
    for (guint i = 0; i < MIN(left->len, LEFT_POINTER_LIMIT / 2); i++) {
        if (g_array_index(left, uint64_t, i) == key) {
            return true;
        }
    }
    return false;
}

void cfs_state_add_left_pointers(cfs_state *state, const GArray *keys)
{
    GArray *left = state->left_pointers;
    for (guint i = 0; i < keys->len; i++) {
        uint64_t key = g_array_index(keys, uint64_t, i);
        if (!is_among_first(left, key)) {
            g_array_append_val(left, key);
        }
    }
    /* A backup is most often of the first image or of a recent one, so the middle goes. */
    if (left->len > LEFT_POINTER_LIMIT) {
        g_array_remove_range(left, LEFT_POINTER_LIMIT / 2, left->len - LEFT_POINTER_LIMIT);
    }
}

char *cfs_state_path(const struct cfs_sidecar *sidecar, bool pending)
{
    return g_build_filename(sidecar->path, "history", pending ? "pending" : "state", NULL);
}

char *cfs_state_record_path(const struct cfs_sidecar *sidecar, uint64_t id)
{
    return g_strdup_printf("%s/history/%08" PRIu64, sidecar->path, id);
}

static GVariant *pack_array(const char *type, const GArray *array, size_t element_size)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE(type), array->data, array->len, element_size);
}

GBytes *cfs_state_pack(const cfs_state *state)
{
    GVariant *const fields[] = {
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, state->hashes, CFS_PART_COUNT,
                                  sizeof(uint64_t)),
        pack_array("(ttt)", state->commits, sizeof(struct cfs_commit)),
        g_variant_new_uint32(state->position),
        g_variant_new_uint64(state->via),
        cfs_alloc_map_pack(state->alloc_map),
        pack_array("t", state->left_pointers, sizeof(uint64_t)),
    };
    return cfs_sidecar_wrap(g_variant_new_tuple(fields, G_N_ELEMENTS(fields)));
}

static void unpack_array(GVariant *packed, GArray *array)
{
    size_t count = 0;
    gconstpointer data = g_variant_get_fixed_array(packed, &count, g_array_get_element_size(array));
    g_array_append_vals(array, data, (guint)count);
}

/* NULL if the values do not agree. */
static cfs_state *unpack(GVariant *packed)
{
    g_autoptr(cfs_state) state = cfs_state_new();
    g_autoptr(GVariant) hashes = NULL;
    g_autoptr(GVariant) commits = NULL;
    g_autoptr(GVariant) alloc_map = NULL;
    g_autoptr(GVariant) left_pointers = NULL;
    g_variant_get(packed, "(@at@a(ttt)ut@" CFS_ALLOC_MAP_TYPE "@at)", &hashes, &commits,
                  &state->position, &state->via, &alloc_map, &left_pointers);
    unpack_array(commits, state->commits);
    unpack_array(left_pointers, state->left_pointers);
    g_array_unref(state->alloc_map);
    state->alloc_map = cfs_alloc_map_unpack(alloc_map);
    /* An earlier release knew fewer parts. The later ones count as absent. */
    if (g_variant_get_size(hashes) == 0 || g_variant_get_size(hashes) > sizeof state->hashes ||
        state->position > state->commits->len || state->commits->len > CFS_HISTORY_COMMITS) {
        return NULL;
    }
    g_variant_store(hashes, state->hashes);
    return g_steal_pointer(&state);
}

/* Whether the history folder is absent, or has never held a commit. */
static bool is_new(const struct cfs_sidecar *sidecar)
{
    g_autofree char *path = g_build_filename(sidecar->path, "history", NULL);
    g_autofree char *pending = cfs_state_path(sidecar, true);
    bool is_first_commit = g_file_test(pending, G_FILE_TEST_EXISTS);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    size_t count = 0;
    while (folder && g_dir_read_name(folder)) {
        count++;
    }
    return count <= (is_first_commit ? 2 : 0);
}

cfs_state *cfs_state_load(const struct cfs_sidecar *sidecar, bool pending, GError **error)
{
    g_autofree char *path = cfs_state_path(sidecar, pending);
    cfs_state *state = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(GVariant) packed = cfs_sidecar_read(sidecar, path, STATE_TYPE, error);
        if (!packed) {
            return NULL;
        }
        state = unpack(packed);
    } else if (is_new(sidecar)) {
        state = cfs_state_new();
    }
    if (!state) {
        cfs_sidecar_fail_damaged(sidecar, path, error);
    }
    return state;
}

GVariant *cfs_state_load_record(const struct cfs_sidecar *sidecar, uint64_t id, GError **error)
{
    g_autofree char *path = cfs_state_record_path(sidecar, id);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        cfs_sidecar_fail_damaged(sidecar, path, error);
        return NULL;
    }
    return cfs_record_read(sidecar, path, error);
}

cfs_alloc_map *cfs_state_trusted_alloc_map(const cfs_state *state, const cfs_snapshot *snapshot)
{
    cfs_alloc_map *alloc_map = cfs_alloc_map_copy(state->alloc_map);
    cfs_alloc_map_distrust(alloc_map, &snapshot->image, !cfs_state_describes(state, snapshot));
    return alloc_map;
}

cfs_state *cfs_state_peek(const struct cfs_sidecar *sidecar)
{
    cfs_state *state =
        cfs_sidecar_check_format(sidecar, NULL) ? cfs_state_load(sidecar, false, NULL) : NULL;
    return state ? state : cfs_state_new();
}
