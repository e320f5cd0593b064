#include "cartfs/compare/merge_text.h"

#include "cartfs/views/text/reader.h"

/* Moving a handful of objects in a sparse plane takes away fewer edges than this. */
enum {
    FEWEST_LOST_EDGES = 16
};

struct cell {
    struct cfs_span word;
    uint32_t value;
};

/* Appends the grid's cells and gives its width; 0 if the text is no grid. */
static uint16_t read_grid(GBytes *text, GArray *cells)
{
    struct cfs_reader reader = cfs_reader_start(cfs_span_of(text));
    uint16_t width = 0;
    uint16_t height = 0;
    bool is_sound = cfs_reader_take(&reader, "size") &&
                    cfs_reader_decimal(&reader, "", &width, NULL) &&
                    cfs_reader_decimal(&reader, "", &height, NULL);
    for (uint32_t i = 0; is_sound && i < (uint32_t)width * height; i++) {
        is_sound = i % width != 0 || cfs_reader_end_line(&reader, "", NULL);
        struct cell cell = {reader.word, 0};
        is_sound = is_sound && cfs_reader_hex(&reader, "", sizeof cell.value, &cell.value, NULL);
        g_array_append_val(cells, cell);
    }
    cfs_reader_seek_word(&reader);
    return is_sound && !cfs_reader_has_word(&reader) ? width : 0;
}

static const struct cell *cell_at(const GArray *cells, guint index)
{
    return &g_array_index(cells, struct cell, index);
}

/* Whether the side has lost most of the base's edges between runs of equal cells. It may then be
 * another level that was moved here, and the other side's cells would land in the wrong one. */
static bool is_redrawn(const GArray *base, const GArray *side)
{
    size_t edges = 0;
    size_t lost = 0;
    for (guint i = 1; i < base->len; i++) {
        uint32_t left = cell_at(base, i - 1)->value;
        uint32_t right = cell_at(base, i)->value;
        if (left != right) {
            edges++;
            lost += cell_at(side, i - 1)->value != left || cell_at(side, i)->value != right;
        }
    }
    return lost >= FEWEST_LOST_EDGES && 2 * lost > edges;
}

/* NULL in a conflict. */
static const struct cell *merged_cell(GArray *const cells[CFS_VERSION_COUNT], guint index)
{
    const struct cell *base = cell_at(cells[CFS_BASE], index);
    const struct cell *ours = cell_at(cells[CFS_OURS], index);
    const struct cell *theirs = cell_at(cells[CFS_THEIRS], index);
    if (theirs->value == base->value || theirs->value == ours->value) {
        return ours;
    }
    return ours->value == base->value ? theirs : NULL;
}

static GBytes *with_merged_cells(GBytes *text, const GArray *own,
                                 GArray *const cells[CFS_VERSION_COUNT])
{
    struct cfs_span rest = cfs_span_of(text);
    GByteArray *result = g_byte_array_new();
    for (guint i = 0; i < own->len; i++) {
        struct cfs_span word = cell_at(own, i)->word;
        const struct cell *merged = merged_cell(cells, i);
        size_t gap = (size_t)(word.data - rest.data);
        cfs_append(result, cfs_span_slice(rest, 0, gap));
        cfs_append(result, merged ? merged->word : word);
        rest = cfs_span_from(rest, gap + word.size);
    }
    cfs_append(result, rest);
    return g_byte_array_free_to_bytes(result);
}

void cfs_merge_text_cells(GBytes *texts[CFS_VERSION_COUNT])
{
    GArray *cells[CFS_VERSION_COUNT];
    uint16_t widths[CFS_VERSION_COUNT];
    bool are_alike = true;
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        cells[i] = g_array_new(FALSE, FALSE, sizeof(struct cell));
        widths[i] = read_grid(texts[i], cells[i]);
        are_alike = are_alike && widths[i] > 0 && widths[i] == widths[0] &&
                    cells[i]->len == cells[0]->len && !is_redrawn(cells[CFS_BASE], cells[i]);
    }
    GBytes *merged[CFS_VERSION_COUNT];
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        merged[i] =
            are_alike ? with_merged_cells(texts[i], cells[i], cells) : g_bytes_ref(texts[i]);
    }
    for (size_t i = 0; i < CFS_VERSION_COUNT; i++) {
        g_array_unref(cells[i]);
        g_bytes_unref(texts[i]);
        texts[i] = merged[i];
    }
}
