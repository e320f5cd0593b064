#include "cartfs/compare/outline.h"

#include "cartfs/base/text.h"
#include "cartfs/compare/known.h"
#include "cartfs/compare/versions.h"
#include "cartfs/views/view.h"

enum {
    BLOCK = 0x1000
};

/* Only headings start in the first column, so that git names the asset above each hunk. */
static void append_indented(GString *text, struct cfs_span lines)
{
    while (lines.size > 0) {
        const uint8_t *end = memchr(lines.data, '\n', lines.size);
        size_t length = end ? (size_t)(end - lines.data) : lines.size;
        g_string_append(text, "  ");
        g_string_append_len(text, (const char *)lines.data, (gssize)length);
        g_string_append_c(text, '\n');
        lines = cfs_span_from(lines, length + 1);
    }
}

static void append_asset(GString *text, const cfs_snapshot *snapshot, const char *path)
{
    const struct cfs_asset *asset = cfs_catalog_find(snapshot->catalog, path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) view = cfs_view_text.render(snapshot, path, &error);
    g_string_append_printf(text, "%s\n", path);
    if (!view) {
        g_autofree char *reason = cfs_text_one_line(error->message);
        g_string_append_printf(text, "  # %s\n", reason);
        return;
    }
    append_indented(text, cfs_span_of(view));
    /* The text of records leaves out what no field covers. */
    if (asset->kind->shape.type == CFS_SHAPE_RECORDS) {
        g_string_append_printf(text, "  # hash %016" G_GINT64_MODIFIER "x\n",
                               cfs_span_hash(cfs_asset_content(asset)));
    }
}

/* Known bytes count as filler and blocks of filler are left out, so growth alone does not show. */
static void append_block(GString *text, const cfs_snapshot *snapshot, const cfs_extents *known,
                         uint32_t offset)
{
    uint8_t filler = snapshot->catalog->growth.filler;
    uint8_t block[BLOCK];
    struct cfs_extent extent = {offset, BLOCK};
    struct cfs_span bytes = cfs_image_slice(&snapshot->image, extent);
    memset(block, filler, BLOCK);
    memcpy(block, bytes.data, bytes.size);
    for (uint32_t i = 0; cfs_extents_overlap(known, extent) && i < known->count; i++) {
        struct cfs_extent hidden = cfs_extent_clip(known->runs[i], extent);
        if (hidden.length > 0) {
            memset(block + (hidden.offset - offset), filler, hidden.length);
        }
    }
    if (block[0] != filler || memcmp(block, block + 1, BLOCK - 1) != 0) {
        g_autofree char *range = cfs_range_describe(&snapshot->image, extent);
        g_autofree char *line = cfs_text_one_line(range);
        g_string_append_printf(text, "  %s %016" G_GINT64_MODIFIER "x\n", line,
                               cfs_span_hash(CFS_SPAN(block)));
    }
}

GBytes *cfs_outline(const cfs_snapshot *snapshot)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = cfs_versions_list(snapshot->catalog, snapshot->catalog);
    for (guint i = 0; i < paths->len; i++) {
        append_asset(text, snapshot, paths->pdata[i]);
    }
    g_string_append(text, "bytes outside assets\n");
    g_autoptr(cfs_extents) known = cfs_known_bytes(snapshot);
    for (size_t part = 0; part < CFS_PART_COUNT; part++) {
        for (uint32_t at = 0; at < snapshot->image.parts[part].size; at += BLOCK) {
            append_block(text, snapshot, known, cfs_part_start(part) + at);
        }
    }
    return g_string_free_to_bytes(text);
}
