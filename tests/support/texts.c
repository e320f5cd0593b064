#include "support/texts.h"

#include "cartfs/views/view.h"

const char *texts_corpus_set(int index)
{
    static const char *const sets[TEXTS_CORPUS_SETS] = {"bse90", "bse90-carmack", "bse90-huffman",
                                                        "ted5-sample"};
    sh("cp -r --no-preserve=mode '%s/%s' .", test_corpus(), sets[index]);
    return sets[index];
}

const char *texts_name(const struct cfs_asset *asset)
{
    char *name =
        g_strdup_printf("%.*s.txt", (int)(strrchr(asset->path, '.') - asset->path), asset->path);
    return (const char *)test_keep(g_bytes_new_take(name, strlen(name) + 1)).data;
}

const struct cfs_asset *texts_grid(const cfs_project *project, const struct sample *sample)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    for (guint i = 0; i < catalog->assets->len; i++) {
        if (g_pattern_match_simple(sample->grids, cfs_catalog_at(catalog, i)->path)) {
            return cfs_catalog_at(catalog, i);
        }
    }
    ck_abort_msg("nothing matches %s", sample->grids);
    return NULL;
}

static bool flip_word(char *line, size_t word)
{
    size_t length = strspn(line, "0123456789abcdef");
    for (size_t i = 0; i < word; i++) {
        line += length + strspn(line + length, " ");
        length = strspn(line, "0123456789abcdef");
    }
    if (length == 0 || (line[length] != ' ' && line[length] != '\0')) {
        return false;
    }
    line[length - 1] = "1032547698badcfe"[g_ascii_xdigit_value(line[length - 1])];
    return true;
}

GBytes *texts_flip(const cfs_snapshot *snapshot, const struct cfs_asset *asset, size_t line,
                   size_t word)
{
    g_autoptr(GBytes) shown = cfs_view_text.render(snapshot, texts_name(asset), NULL);
    g_autofree char *text = g_strndup(g_bytes_get_data(shown, NULL), g_bytes_get_size(shown));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (line >= g_strv_length(lines) || !flip_word(lines[line], word)) {
        return NULL;
    }
    g_autofree char *edited = g_strjoinv("\n", lines);
    struct cfs_span span = {(const uint8_t *)edited, strlen(edited)};
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    if (!cfs_view_text.parse(snapshot, texts_name(asset), span, changes, NULL)) {
        return NULL;
    }
    g_assert(changes->len == 1 && g_str_equal(cfs_changes_at(changes, 0)->path, asset->path));
    return g_bytes_ref(cfs_changes_at(changes, 0)->content);
}
