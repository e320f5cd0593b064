/* The reader of painted sheets. A changed byte in a PNG file only breaks its checksum, so this
 * target edits a sheet as a program would, and encodes it again. The input is the file's number,
 * the height, the number of colours less 1, the length of a new note and its text, and then
 * strokes. */
#include "cartfs/draw/png.h"

#include "fuzz/subject.h"

#define ENDING ".tiles.png"

/* A stroke is a 16-bit place, a length and an index. With a length of 0 it instead gives that index
 * the colour of the index at the place. */
static void paint(cfs_picture *picture, uint32_t colour_count, struct cfs_cursor *cursor)
{
    struct cfs_canvas canvas = picture->canvas;
    while (cursor->at < cursor->span.size) {
        uint32_t at = cfs_cursor_le16(cursor);
        uint8_t length = cfs_cursor_u8(cursor);
        uint8_t index = cfs_cursor_u8(cursor);
        if (length == 0) {
            picture->colours[index] = picture->colours[at % CFS_COLOUR_COUNT];
        }
        cfs_canvas_fill(
            cfs_canvas_part(canvas, at % canvas.width, at / canvas.width, length % 16, length / 16),
            index);
    }
    for (size_t at = 0; at < canvas.stride * canvas.height; at++) {
        canvas.pixels[at] = (uint8_t)(canvas.pixels[at] % colour_count);
    }
}

/* 0 for the height or the note's length keeps the sheet's own. */
static GBytes *edit(struct cfs_span file, struct cfs_cursor *cursor)
{
    g_autoptr(cfs_png) png = cfs_png_decode(file, CFS_PICTURE_LIMIT, NULL);
    uint32_t height = cfs_cursor_u8(cursor);
    uint32_t colour_count = cfs_cursor_u8(cursor) + 1U;
    g_autoptr(GString) note = g_string_new(NULL);
    for (uint8_t left = cfs_cursor_u8(cursor); left > 0; left--) {
        g_string_append_c(note, (char)cfs_cursor_u8(cursor));
    }
    g_autoptr(cfs_picture) picture =
        cfs_picture_new(png->width, height ? height : png->height, NULL);
    memcpy(picture->colours, png->colours, sizeof picture->colours);
    memcpy(picture->canvas.pixels, png->pixels,
           (size_t)png->width * MIN(png->height, picture->canvas.height));
    paint(picture, colour_count, cursor);
    return cfs_png_encode_with(picture, colour_count, note->len ? note->str : png->note, NULL);
}

static bool run(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    const struct cfs_view *view = fuzz_view("art");
    cfs_snapshot *snapshot = fuzz_snapshot(sample_find("smk"));
    g_autoptr(GArray) files = fuzz_list_view(view, snapshot);
    struct cfs_cursor cursor = {.span = input};
    const char *path =
        g_array_index(files, struct cfs_view_file, cfs_cursor_u8(&cursor) % files->len).path;
    if (!g_str_has_suffix(path, ENDING)) {
        return false;
    }
    g_autoptr(GBytes) old = view->render(snapshot, path, NULL);
    g_autoptr(GBytes) new = edit(cfs_span_of(old), &cursor);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GError) error = NULL;
    return fuzz_outcome(view->parse(snapshot, path, cfs_span_of(new), changes, &error), &error);
}

/* One theme's four files, with a note of their own and a stroke. */
static void seed(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    for (uint8_t file = 0; file < 4; file++) {
        GByteArray *input = fuzz_add_seed(seeds, (struct cfs_span){&file, 1});
        cfs_append(input, CFS_SPAN_TEXT("\x00\xff\x0a"
                                        "0 41 AAAAA"
                                        "\x00\x00\x88\x01"));
    }
}

FUZZ_TARGET(sheet, "sheet", run, seed)
