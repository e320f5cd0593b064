#include "cartfs/games/som/placements.h"

#include "cartfs/games/review.h"
#include "cartfs/games/som/shift.h"

/* A list is a sequence of records: the flag, the range, the piece's low byte, then x and y, each
 * doubled and holding one more bit of the piece. One mark before a record chooses a layer.
 *
 * The game takes a second mark for the record's flag, and reads the rest of the list out of step.
 * Images hold such lists, since cartfs once let five marks stand for a removed record. They are
 * read here as they were meant, so that they can be repaired, and no save may make a new one. */
enum {
    LAYER_1_MARK = 0xFE,
    LAYER_2_MARK = 0xFF,
    RECORD_SIZE = 5,
};

enum {
    LAYER,
    FLAG,
    RANGE,
    PIECE,
    X,
    Y,
    FIELD_COUNT
};

/* The piece of a row that stands for a mark which no change of layer implies. */
enum {
    MARK_ONLY = 0xFFFF
};

static bool at_mark(const struct cfs_cursor *list)
{
    return cfs_span_u8(list->span, list->at) >= LAYER_1_MARK;
}

static uint8_t take_mark(struct cfs_cursor *list)
{
    return cfs_cursor_u8(list) == LAYER_1_MARK ? 1 : 2;
}

static bool is_disabled(uint32_t range)
{
    return range >> 4 > (range & 0x0F);
}

/* Takes the marks before the next record, and returns where they lie. */
static struct cfs_extent take_marks(struct cfs_cursor *list, uint8_t *layer)
{
    size_t start = list->at;
    while (at_mark(list)) {
        *layer = take_mark(list);
    }
    return cfs_extent_between((uint32_t)start, (uint32_t)list->at);
}

static bool take_record(struct cfs_cursor *list, struct cfs_som_placement *placement)
{
    if (list->at == list->span.size) {
        return false;
    }
    struct cfs_span record = cfs_cursor_take(list, RECORD_SIZE);
    if (list->overrun) {
        return false;
    }
    placement->flag = record.data[0];
    placement->range = record.data[1];
    placement->piece =
        (uint16_t)(record.data[2] | (record.data[3] & 1) << 8 | (record.data[4] & 1) << 9);
    placement->x = record.data[3] >> 1;
    placement->y = record.data[4] >> 1;
    return true;
}

bool cfs_som_placement_next(struct cfs_cursor *list, struct cfs_som_placement *placement)
{
    do {
        take_marks(list, &placement->layer);
        if (!take_record(list, placement)) {
            return false;
        }
    } while (is_disabled(placement->range));
    return true;
}

bool cfs_som_placements_draw(struct cfs_span content, uint32_t piece)
{
    struct cfs_cursor list = {.span = content};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        if (at.piece == piece) {
            return true;
        }
    }
    return false;
}

bool cfs_som_placements_name(struct cfs_span content, uint32_t piece)
{
    struct cfs_cursor list = {.span = content};
    struct cfs_som_placement at = {0};
    do {
        take_marks(&list, &at.layer);
        if (!take_record(&list, &at)) {
            return false;
        }
    } while (at.piece != piece);
    return true;
}

bool cfs_som_placement_fits(const struct cfs_som_placement *placement, struct cfs_span piece)
{
    return placement->x + cfs_span_u8(piece, 0) <= CFS_SOM_LAYER_SIZE &&
           placement->y + cfs_span_u8(piece, 1) <= CFS_SOM_LAYER_SIZE;
}

/* The bytes of a last record that is cut short. */
static struct cfs_span leftover(struct cfs_span content)
{
    struct cfs_cursor list = {.span = content};
    for (struct cfs_som_placement placement = {0}; cfs_som_placement_next(&list, &placement);) {
    }
    return cfs_span_from(content, list.at);
}

static void split(const struct cfs_asset *asset G_GNUC_UNUSED, struct cfs_span content,
                  cfs_rows *rows)
{
    struct cfs_cursor list = {.span = content};
    struct cfs_som_placement at = {0};
    for (;;) {
        while (at_mark(&list)) {
            uint8_t layer = take_mark(&list);
            if (layer == at.layer || at_mark(&list) ||
                !cfs_span_holds(content, list.at, RECORD_SIZE)) {
                cfs_rows_add(rows, (uint32_t[FIELD_COUNT]){[LAYER] = layer, [PIECE] = MARK_ONLY},
                             FIELD_COUNT);
            }
            at.layer = layer;
        }
        if (!take_record(&list, &at)) {
            return;
        }
        cfs_rows_add(rows, (uint32_t[]){at.layer, at.flag, at.range, at.piece, at.x, at.y},
                     FIELD_COUNT);
    }
}

static bool join_row(GByteArray *out, const uint32_t *row, uint32_t layer, GError **error)
{
    if (row[LAYER] != layer || row[PIECE] == MARK_ONLY) {
        if (row[LAYER] != 1 && row[LAYER] != 2) {
            return cfs_fail(error, CFS_ERROR_INVALID, "there is no layer %x; use 1 or 2",
                            row[LAYER]);
        }
        cfs_append_fill(out, row[LAYER] == 1 ? LAYER_1_MARK : LAYER_2_MARK, 1);
    }
    if (row[PIECE] == MARK_ONLY) {
        return true;
    }
    if (row[FLAG] >= LAYER_1_MARK || row[PIECE] >= CFS_SOM_PIECE_COUNT ||
        MAX(row[X], row[Y]) >= CFS_SOM_LAYER_SIZE) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "a value is too large; a flag is at most fd, a piece 3ff, and x and y 7f");
    }
    const uint8_t record[RECORD_SIZE] = {
        (uint8_t)row[FLAG],
        (uint8_t)row[RANGE],
        (uint8_t)row[PIECE],
        (uint8_t)(row[X] << 1 | (row[PIECE] >> 8 & 1)),
        (uint8_t)(row[Y] << 1 | row[PIECE] >> 9),
    };
    cfs_append(out, CFS_SPAN(record));
    return true;
}

static GBytes *join(const struct cfs_asset *asset, const cfs_rows *rows, GError **error)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    uint32_t layer = 0;
    for (guint i = 0; i < rows->len; i++) {
        const uint32_t *row = &g_array_index(cfs_rows_at(rows, i), uint32_t, 0);
        if (!join_row(out, row, layer, error)) {
            g_prefix_error(error, "record %u: ", i + 1);
            return NULL;
        }
        layer = row[LAYER];
    }
    if (out->len < asset->size) {
        cfs_append(out, leftover(cfs_asset_content(asset)));
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&out));
}

static bool has_placement(struct cfs_span content, const struct cfs_som_placement *wanted)
{
    struct cfs_cursor list = {.span = content};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        if (at.piece == wanted->piece && at.x == wanted->x && at.y == wanted->y) {
            return true;
        }
    }
    return false;
}

/* NULL if the game can draw it. */
static char *describe_fault(const struct cfs_som *som, const struct cfs_som_placement *at)
{
    const struct cfs_asset *piece = som->slots[at->piece].piece;
    if (!piece || !piece->content) {
        return g_strdup_printf("draws piece %u, which %s; choose one from pieces/", at->piece,
                               piece ? "does not decode" : "does not exist");
    }
    struct cfs_span tiles = cfs_asset_content(piece);
    if (!cfs_som_placement_fits(at, tiles)) {
        return g_strdup_printf("draws piece %u at %u,%u, where its %ux%u tiles overhang the "
                               "128x128 layer; move it up or left",
                               at->piece, at->x, at->y, tiles.data[0], tiles.data[1]);
    }
    return NULL;
}

/* Finds the next marks that the game misreads: several in a row, or one that ends the list. */
static bool next_stray_marks(struct cfs_cursor *list, struct cfs_extent *marks)
{
    for (struct cfs_som_placement at = {0}; list->at < list->span.size && !list->overrun;) {
        *marks = take_marks(list, &at.layer);
        bool is_last = list->at == list->span.size;
        take_record(list, &at);
        if (marks->length > 1 || is_last) {
            return true;
        }
    }
    return false;
}

static bool has_stray_marks(struct cfs_span content, struct cfs_extent wanted)
{
    struct cfs_cursor list = {.span = content};
    for (struct cfs_extent marks; next_stray_marks(&list, &marks);) {
        if (cfs_extent_contains(marks, wanted)) {
            return true;
        }
    }
    return false;
}

static bool check_marks(struct cfs_span content, struct cfs_span old, GPtrArray *warnings,
                        GError **error)
{
    struct cfs_cursor list = {.span = content};
    for (struct cfs_extent marks; next_stray_marks(&list, &marks);) {
        const struct cfs_review review = {warnings, error, has_stray_marks(old, marks)};
        bool passes =
            marks.length == 1
                ? cfs_review_reject(&review,
                                    "the layer mark at offset %u ends the list, so the game draws "
                                    "the bytes after it as a record; put it before a record",
                                    marks.offset)
                : cfs_review_reject(&review,
                                    "%u layer marks stand in a row at offset %u; the game takes "
                                    "the second for a flag and misreads the rest of the list. To "
                                    "remove a placement, keep a record there with the range f0, "
                                    "such as 00 f0 00 00 00",
                                    marks.length, marks.offset);
        if (!passes) {
            return false;
        }
    }
    return true;
}

/* The game tests for the end only after each record. */
static bool check_end(struct cfs_span content, struct cfs_span old, GPtrArray *warnings,
                      GError **error)
{
    if (content.size == 0) {
        const struct cfs_review review = {warnings, error, old.size == 0};
        return cfs_review_reject(&review, "the list is empty, so the game draws the bytes after it "
                                          "as a record");
    }
    struct cfs_span rest = leftover(content);
    const struct cfs_review review = {warnings, error, cfs_span_equal(rest, leftover(old))};
    return rest.size == 0 ||
           cfs_review_reject(&review,
                             "the record at offset %zu is cut short; each has 5 bytes, after at "
                             "most one layer mark",
                             content.size - rest.size);
}

static bool draws_any(struct cfs_span content)
{
    return cfs_som_placement_next(&(struct cfs_cursor){.span = content},
                                  &(struct cfs_som_placement){0});
}

static bool validate(const cfs_catalog *catalog, const struct cfs_asset *asset,
                     struct cfs_span content, GPtrArray *warnings, GError **error)
{
    const struct cfs_som *som = catalog->detail;
    struct cfs_span old = cfs_asset_content(asset);
    if (!check_marks(content, old, warnings, error) || !check_end(content, old, warnings, error)) {
        return false;
    }
    struct cfs_cursor list = {.span = content};
    for (struct cfs_som_placement at = {0}; cfs_som_placement_next(&list, &at);) {
        g_autofree char *fault = describe_fault(som, &at);
        if (!fault) {
            continue;
        }
        /* Behind an unknown loader, the pieces that we see may not be the game's. */
        const struct cfs_review review = {
            warnings, error, som->loader.type == CFS_SOM_LOADER_UNKNOWN || has_placement(old, &at)};
        if (!cfs_review_reject(&review, "the record at offset %zu %s", list.at - RECORD_SIZE,
                               fault)) {
            return false;
        }
    }
    if (som->lists.exists[asset->slot] && draws_any(old) && !draws_any(content)) {
        cfs_warn(warnings, "every record is disabled, so the map has no tiles and no size");
    }
    return true;
}

static const char *label_piece(uint32_t piece)
{
    return piece == MARK_ONLY ? "only selects the layer" : NULL;
}

const char *cfs_som_label_range(uint32_t range)
{
    if (is_disabled(range)) {
        return "never";
    }
    return range == 0x0F ? "always" : NULL;
}

static const struct cfs_field fields[FIELD_COUNT] = {
    [LAYER] = {.name = "layer", .width = 1},
    [FLAG] = {.name = "flag", .width = 1},
    [RANGE] = {.name = "range", .width = 1, .label = cfs_som_label_range},
    [PIECE] = {.name = "piece", .width = 2, .label = label_piece},
    [X] = {.name = "x", .width = 1},
    [Y] = {.name = "y", .width = 1},
};

const struct cfs_kind cfs_som_placements_kind = {
    .noun = "placement list",
    .shape =
        {.type = CFS_SHAPE_RECORDS,
         .records = {.fields = fields, .field_count = FIELD_COUNT, .split = split, .join = join}},
    .validate = validate,
    CFS_SOM_LIST_KIND,
};
