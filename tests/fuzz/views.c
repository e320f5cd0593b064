/* The readers of the text, Tiled and art views. The input is a sample's number, the 16-bit number
 * of a file in the view, a 24-bit offset and a 24-bit length, then the text that replaces that part
 * of the file. */
#include "fuzz/subject.h"

enum {
    SAVE_ONE_IN = 64,
    WHOLE_SEED_LIMIT = 6000, /* of a longer file, a seed holds only the start */
    PART_SEED_SIZE = 1000,
};

struct rendered {
    GArray *files;
    GBytes **contents; /* each made when first needed */
};

static struct rendered *rendered_of(const struct cfs_view *view, const struct sample *sample)
{
    static GHashTable *known;
    known = known ? known : g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strconcat(view->name, " ", sample->name, NULL);
    struct rendered *rendered = g_hash_table_lookup(known, key);
    if (!rendered) {
        rendered = g_new(struct rendered, 1);
        rendered->files = fuzz_list_view(view, fuzz_snapshot(sample));
        for (guint i = rendered->files->len; i-- > 0;) {
            if (!g_array_index(rendered->files, struct cfs_view_file, i).writable) {
                g_array_remove_index(rendered->files, i);
            }
        }
        rendered->contents = g_new0(GBytes *, rendered->files->len);
        g_hash_table_insert(known, g_steal_pointer(&key), rendered);
    }
    return rendered;
}

static const char *path_at(const struct rendered *rendered, size_t file)
{
    return g_array_index(rendered->files, struct cfs_view_file, file).path;
}

/* Empty for an asset that is damaged. */
static struct cfs_span content_at(const struct cfs_view *view, const struct sample *sample,
                                  size_t file)
{
    struct rendered *rendered = rendered_of(view, sample);
    GBytes **content = &rendered->contents[file];
    if (!*content) {
        *content = view->render(fuzz_snapshot(sample), path_at(rendered, file), NULL);
    }
    return *content ? cfs_span_of(*content) : CFS_SPAN_TEXT("");
}

static void validate(const cfs_catalog *catalog, const cfs_changes *changes)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) accepted = cfs_asset_accept(
            catalog, cfs_catalog_find(catalog, change->path), change->content, warnings, &error);
        fuzz_outcome(accepted, &error);
    }
}

static bool run(const char *name, struct cfs_span input)
{
    const struct cfs_view *view = fuzz_view(name);
    struct cfs_cursor cursor = {.span = input};
    const struct sample *sample = sample_at(cfs_cursor_u8(&cursor) % sample_count());
    const struct rendered *rendered = rendered_of(view, sample);
    if (rendered->files->len == 0) {
        return false;
    }
    size_t file = cfs_cursor_le16(&cursor) % rendered->files->len;
    struct cfs_span old = content_at(view, sample, file);
    size_t at = cfs_cursor_int(&cursor, 3, CFS_LITTLE_ENDIAN) % (old.size + 1);
    size_t length = cfs_cursor_int(&cursor, 3, CFS_LITTLE_ENDIAN);
    g_autoptr(GByteArray) spliced = g_byte_array_new();
    cfs_append(spliced, cfs_span_slice(old, 0, at));
    cfs_append(spliced, cfs_span_from(input, cursor.at));
    cfs_append(spliced, cfs_span_from(old, at + length));
    g_autoptr(GBytes) text = cfs_span_copy(cfs_span_of_array(spliced));

    cfs_snapshot *snapshot = fuzz_snapshot(sample);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GError) error = NULL;
    if (!fuzz_outcome(
            view->parse(snapshot, path_at(rendered, file), cfs_span_of(text), changes, &error),
            &error)) {
        return false;
    }
    validate(snapshot->catalog, changes);
    cfs_snapshot *saved = fuzz_one_in(input, SAVE_ONE_IN) ? fuzz_save(snapshot, changes) : NULL;
    g_clear_pointer(&saved, cfs_snapshot_unref);
    return true;
}

/* Files of one sort have one path but for their numbers and the folders between. */
static char *sort_of(const char *path)
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    bool is_numbered = g_ascii_isdigit(base[0]) || g_ascii_isdigit(base[1]) || base[2] == '.';
    return g_strdup_printf("%.*s %s", (int)strcspn(path, "/"), path, is_numbered ? "" : base);
}

static GByteArray *add_splice(GPtrArray *seeds, int sample, guint file, size_t length)
{
    GByteArray *input = fuzz_add_seed(seeds, CFS_SPAN_TEXT(""));
    cfs_append_int(input, 1, CFS_LITTLE_ENDIAN, (uint32_t)sample);
    cfs_append_int(input, 2, CFS_LITTLE_ENDIAN, file);
    cfs_append_int(input, 3, CFS_LITTLE_ENDIAN, 0);
    cfs_append_int(input, 3, CFS_LITTLE_ENDIAN, (uint32_t)length);
    return input;
}

/* The first file of each sort. */
static void seed(const char *name, GPtrArray *seeds)
{
    const struct cfs_view *view = fuzz_view(name);
    for (int sample = 0; sample < sample_count(); sample++) {
        const struct rendered *rendered = rendered_of(view, sample_at(sample));
        g_autoptr(GHashTable) sorts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (guint file = 0; file < rendered->files->len; file++) {
            if (g_hash_table_add(sorts, sort_of(path_at(rendered, file)))) {
                struct cfs_span text = content_at(view, sample_at(sample), file);
                size_t size = text.size <= WHOLE_SEED_LIMIT ? text.size : PART_SEED_SIZE;
                cfs_append(add_splice(seeds, sample, file, size), cfs_span_slice(text, 0, size));
            }
        }
    }
}

FUZZ_TARGET(text, "text", run, seed)
FUZZ_TARGET(tiled, "tiled", run, seed)
FUZZ_TARGET(art, "art", run, seed)
