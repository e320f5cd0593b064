#include "cartfs/draw/png.h"

#include <png.h>

#include "cartfs/base/text.h"

#define NOTE_KEY "cartfs"

enum {
    FAST_COMPRESSION = 3,
    CHUNK_LIMIT = 1 << 20, /* bytes of one chunk that is not the picture, unpacked */
    CHUNK_COUNT_LIMIT = 64,
};

G_STATIC_ASSERT(sizeof(struct cfs_colour) == 4);

/* libpng reports an error by a long jump. So the functions that call setjmp own nothing, and leave
 * the message in the string that this was given. */
static void on_error(png_structp codec, png_const_charp message)
{
    char **failure = png_get_error_ptr(codec);
    *failure = cfs_text_one_line(message);
    png_longjmp(codec, 1);
}

static void on_warning(png_structp codec G_GNUC_UNUSED, png_const_charp message G_GNUC_UNUSED)
{
}

// NOLINTNEXTLINE(readability-non-const-parameter): libpng fixes the type
static void on_write(png_structp codec, png_bytep bytes, size_t size)
{
    cfs_append(png_get_io_ptr(codec), (struct cfs_span){bytes, size});
}

static void on_flush(png_structp codec G_GNUC_UNUSED)
{
}

static void set_palette(png_structp codec, png_infop info, const struct cfs_colour *colours,
                        uint32_t count)
{
    png_color palette[CFS_COLOUR_COUNT] = {0};
    png_byte alphas[CFS_COLOUR_COUNT];
    int alpha_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        palette[i] = (png_color){colours[i].red, colours[i].green, colours[i].blue};
        alphas[i] = colours[i].alpha;
        alpha_count = alphas[i] < UINT8_MAX ? (int)i + 1 : alpha_count;
    }
    png_set_PLTE(codec, info, palette, (int)count);
    if (alpha_count > 0) {
        png_set_tRNS(codec, info, alphas, alpha_count, NULL);
    }
}

static bool write_file(png_structp codec, png_infop info, const cfs_picture *picture,
                       uint32_t colour_count, const png_text *note)
{
    if (setjmp(png_jmpbuf(codec))) {
        return false;
    }
    const struct cfs_canvas *canvas = &picture->canvas;
    png_set_IHDR(codec, info, canvas->width, canvas->height, 8, PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    set_palette(codec, info, picture->colours, colour_count);
    png_set_text(codec, info, note, note->text ? 1 : 0);
    png_set_compression_level(codec, FAST_COMPRESSION);
    png_write_info(codec, info);
    for (uint32_t y = 0; y < canvas->height; y++) {
        png_write_row(codec, canvas->pixels + y * canvas->stride);
    }
    png_write_end(codec, NULL);
    return true;
}

GBytes *cfs_png_encode_with(const cfs_picture *picture, uint32_t colour_count, const char *note,
                            GError **error)
{
    g_autofree char *failure = NULL;
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_autofree char *text = g_strdup(note);
    char key[] = NOTE_KEY;
    const png_text chunk = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = key, .text = text};
    png_structp codec =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, &failure, on_error, on_warning);
    png_infop info = png_create_info_struct(codec);
    png_set_write_fn(codec, file, on_write, on_flush);
    bool written = info && write_file(codec, info, picture, colour_count, &chunk);
    png_destroy_write_struct(&codec, &info);
    if (!written) {
        cfs_error_set(error, CFS_ERROR_FAILED, "libpng cannot write this %ux%u picture: %s",
                      picture->canvas.width, picture->canvas.height,
                      failure ? failure : "no memory");
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&file));
}

GBytes *cfs_png_encode(const cfs_picture *picture, GError **error)
{
    return cfs_png_encode_with(picture, CFS_COLOUR_COUNT, NULL, error);
}

static void on_read(png_structp codec, png_bytep bytes, size_t size)
{
    struct cfs_span *rest = png_get_io_ptr(codec);
    if (size > rest->size) {
        png_error(codec, "the file ends too soon");
    }
    if (size > 0) {
        memcpy(bytes, rest->data, size);
    }
    *rest = cfs_span_from(*rest, size);
}

static void get_palette(png_structp codec, png_infop info, cfs_png *png)
{
    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    int count = 0;
    int alpha_count = 0;
    png_get_PLTE(codec, info, &palette, &count);
    png_get_tRNS(codec, info, &alphas, &alpha_count, NULL);
    if (count == 0) {
        png_error(codec, "its palette is empty");
    }
    png->colour_count = (uint32_t)count;
    for (int i = 0; i < count; i++) {
        png->colours[i] = (struct cfs_colour){palette[i].red, palette[i].green, palette[i].blue,
                                              i < alpha_count ? alphas[i] : UINT8_MAX};
    }
}

static void get_pixels(png_structp codec, png_infop info, cfs_png *png)
{
    if (png_get_color_type(codec, info) == PNG_COLOR_TYPE_PALETTE) {
        get_palette(codec, info, png);
        png_set_packing(codec);
    } else {
        png_set_expand(codec);
        png_set_scale_16(codec);
        png_set_gray_to_rgb(codec);
        png_set_add_alpha(codec, UINT8_MAX, PNG_FILLER_AFTER);
    }
    int passes = png_set_interlace_handling(codec);
    png_read_update_info(codec, info);
    size_t stride = png_get_rowbytes(codec, info);
    png->pixels = g_malloc0_n(png->height, stride);
    for (int pass = 0; pass < passes; pass++) {
        for (uint32_t y = 0; y < png->height; y++) {
            png_read_row(codec, png->pixels + y * stride, NULL);
        }
    }
}

static void get_note(png_structp codec, png_infop info, cfs_png *png)
{
    png_textp chunks = NULL;
    int count = png_get_text(codec, info, &chunks, NULL);
    for (int i = 0; i < count && !png->note; i++) {
        png->note = g_str_equal(chunks[i].key, NOTE_KEY) ? g_strdup(chunks[i].text) : NULL;
    }
}

/* Leaves `png->pixels` NULL if there are too many. */
static bool read_file(png_structp codec, png_infop info, uint32_t pixel_limit, cfs_png *png)
{
    if (setjmp(png_jmpbuf(codec))) {
        return false;
    }
    png_set_chunk_malloc_max(codec, CHUNK_LIMIT);
    png_set_chunk_cache_max(codec, CHUNK_COUNT_LIMIT);
    png_read_info(codec, info);
    png->width = png_get_image_width(codec, info);
    png->height = png_get_image_height(codec, info);
    if ((uint64_t)png->width * png->height <= pixel_limit) {
        get_pixels(codec, info, png);
        png_read_end(codec, info);
        get_note(codec, info, png);
    }
    return true;
}

bool cfs_png_has_signature(struct cfs_span file)
{
    return cfs_span_matches(file, 0, CFS_SPAN_TEXT("\x89PNG\r\n\x1a\n"));
}

cfs_png *cfs_png_decode(struct cfs_span file, uint32_t pixel_limit, GError **error)
{
    g_autofree char *failure = NULL;
    g_autoptr(cfs_png) png = g_new0(cfs_png, 1);
    png_structp codec =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure, on_error, on_warning);
    png_infop info = png_create_info_struct(codec);
    png_set_read_fn(codec, &file, on_read);
    bool is_read = info && read_file(codec, info, pixel_limit, png);
    png_destroy_read_struct(&codec, &info, NULL);
    if (!is_read) {
        cfs_error_set(error, CFS_ERROR_INVALID, "it does not read as a PNG (%s); export it as one",
                      failure ? failure : "no memory");
        return NULL;
    }
    if (!png->pixels) {
        cfs_error_set(error, CFS_ERROR_TOO_BIG,
                      "the picture is %ux%u, which is more than %u pixels; make it smaller",
                      png->width, png->height, pixel_limit);
        return NULL;
    }
    return g_steal_pointer(&png);
}

void cfs_png_free(cfs_png *png)
{
    g_free(png->pixels);
    g_free(png->note);
    g_free(png);
}

struct cfs_colour cfs_png_colour(const cfs_png *png, uint32_t x, uint32_t y)
{
    if (png->colour_count > 0) {
        return png->colours[cfs_png_index(png, x, y)];
    }
    const uint8_t *pixel = png->pixels + ((size_t)y * png->width + x) * sizeof(struct cfs_colour);
    return (struct cfs_colour){pixel[0], pixel[1], pixel[2], pixel[3]};
}
