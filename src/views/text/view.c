/* The text view: a .txt file for each asset except the pointers. */
#include "cartfs/views/view.h"

#include "cartfs/base/text.h"
#include "cartfs/views/text/form.h"

/* NULL for an asset that is text already. */
static const struct cfs_text_form *form_of(const struct cfs_asset *asset)
{
    static const struct cfs_text_form *const forms[] = {
        [CFS_SHAPE_BYTES] = &cfs_text_bytes,
        [CFS_SHAPE_GRID] = &cfs_text_grid,
        [CFS_SHAPE_RECORDS] = &cfs_text_records,
        [CFS_SHAPE_TEXT] = NULL,
    };
    return forms[asset->kind->shape.type];
}

static char *with_suffix(const char *path, const char *old, const char *new)
{
    size_t stem = strlen(path) - (g_str_has_suffix(path, old) ? strlen(old) : 0);
    return g_strdup_printf("%.*s%s", (int)stem, path, new);
}

static void list(const cfs_snapshot *snapshot, GArray *files)
{
    for (guint i = 0; i < snapshot->catalog->data->len; i++) {
        const struct cfs_asset *asset = g_ptr_array_index(snapshot->catalog->data, i);
        struct cfs_view_file file = {
            .path =
                form_of(asset) ? with_suffix(asset->path, ".bin", ".txt") : g_strdup(asset->path),
            .writable = !asset->read_only,
        };
        g_array_append_val(files, file);
    }
}

static const struct cfs_asset *find(const cfs_snapshot *snapshot, const char *path, GError **error)
{
    g_autofree char *binary = with_suffix(path, ".txt", ".bin");
    const struct cfs_asset *asset = cfs_catalog_find(snapshot->catalog, path);
    asset = asset ? asset : cfs_catalog_find(snapshot->catalog, binary);
    if (!asset) {
        cfs_error_set(error, CFS_ERROR_NOT_FOUND, "no asset has this name; `cartfs ls` lists them");
    }
    return asset;
}

static struct cfs_span without_line_end(struct cfs_span text)
{
    while (text.size > 0 &&
           (text.data[text.size - 1] == '\n' || text.data[text.size - 1] == '\r')) {
        text.size--;
    }
    return text;
}

/* An asset that is text already, as one line with its control characters escaped. */
static GBytes *render_line(const struct cfs_asset *asset)
{
    g_autofree char *shown = cfs_text_show_line(asset->content);
    char *line = g_strconcat(shown, "\n", NULL);
    return g_bytes_new_take(line, strlen(line));
}

/* The line is compared in its escaped form. If that is unchanged, the stored control characters are
 * kept and are not replaced by the text of their escapes. */
static GBytes *parse_line(const struct cfs_asset *asset, struct cfs_span content)
{
    g_autoptr(GBytes) shown = asset->content ? render_line(asset) : NULL;
    struct cfs_span line = without_line_end(cfs_reader_start(content).text);
    return shown && cfs_span_equal(line, without_line_end(cfs_span_of(shown)))
               ? g_bytes_ref(asset->content)
               : cfs_span_copy(content);
}

static GBytes *render(const cfs_snapshot *snapshot, const char *path, GError **error)
{
    const struct cfs_asset *asset = find(snapshot, path, error);
    if (!asset) {
        return NULL;
    }
    if (!asset->content) {
        cfs_error_set(error, CFS_ERROR_DAMAGED, "damaged: %s; restore it from a backup",
                      asset->damage);
        return NULL;
    }
    const struct cfs_text_form *form = form_of(asset);
    if (!form) {
        return render_line(asset);
    }
    g_autofree char *noun = cfs_text_one_line(asset->kind->noun);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "# %s: %s\n", noun, form->legend);
    form->write(asset, text);
    if (text->len > CFS_VIEW_LIMIT) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "as text it has %zu bytes, but a view holds at most %u; use %s", text->len,
                      CFS_VIEW_LIMIT, asset->path);
        return NULL;
    }
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

static bool parse(const cfs_snapshot *snapshot, const char *path, struct cfs_span content,
                  cfs_changes *changes, GError **error)
{
    const struct cfs_asset *asset = find(snapshot, path, error);
    if (!asset) {
        return false;
    }
    const struct cfs_text_form *form = form_of(asset);
    if (!form) {
        g_autoptr(GBytes) text = parse_line(asset, content);
        cfs_changes_set(changes, asset->path, text);
        return true;
    }
    struct cfs_reader reader = cfs_reader_start(content);
    return form->read(asset, &reader, changes, error);
}

const struct cfs_view cfs_view_text = {
    .name = "text",
    .list = list,
    .render = render,
    .parse = parse,
};
