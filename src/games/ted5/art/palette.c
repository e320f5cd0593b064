#include "cartfs/games/ted5/art/palette.h"

#include "cartfs/draw/diagram.h"
#include "cartfs/games/ted5/exe.h"

enum {
    PALETTE_SIZE = 3 * CFS_COLOUR_COUNT,
    VGA_TOP_LEVEL = 63,
};

static bool has_vga_levels(struct cfs_span levels)
{
    size_t at = 0;
    while (at < levels.size && levels.data[at] <= VGA_TOP_LEVEL) {
        at++;
    }
    return at == PALETTE_SIZE;
}

static void widen(struct cfs_span levels, uint32_t top, struct cfs_colour *colours)
{
    for (size_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        const uint8_t *level = &levels.data[3 * i];
        colours[i] =
            (struct cfs_colour){(uint8_t)(level[0] * 255U / top), (uint8_t)(level[1] * 255U / top),
                                (uint8_t)(level[2] * 255U / top), UINT8_MAX};
    }
}

bool cfs_ted5_palette_find(struct cfs_span program, struct cfs_colour *colours)
{
    /* A mod may recolour the rest, so only the first five colours are compared. */
    static const uint8_t openings[][15] = {
        {0, 0, 0, 0, 0, 42, 0, 42, 0, 0, 42, 42, 42, 0, 0}, /* Wolfenstein and Spear */
        {0, 0, 0, 1, 1, 1, 3, 3, 3, 5, 5, 5, 7, 7, 7},      /* Blake Stone */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        for (size_t at = cfs_ted5_exe_find(program, 0, CFS_SPAN(openings[i]));
             at != CFS_TED5_NOWHERE;
             at = cfs_ted5_exe_find(program, at + 1, CFS_SPAN(openings[i]))) {
            struct cfs_span levels = cfs_span_slice(program, at, PALETTE_SIZE);
            if (has_vga_levels(levels)) {
                widen(levels, VGA_TOP_LEVEL, colours);
                return true;
            }
        }
    }
    return false;
}

bool cfs_ted5_palette_parse(struct cfs_span file, struct cfs_colour *colours, GError **error)
{
    if (file.size == PALETTE_SIZE) {
        widen(file, has_vga_levels(file) ? VGA_TOP_LEVEL : UINT8_MAX, colours);
        return true;
    }
    g_autoptr(GBytes) program = cfs_ted5_exe_unpack(file, NULL);
    return cfs_ted5_palette_find(program ? cfs_span_of(program) : file, colours) ||
           cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                    "it holds no palette; name a raw one of %d bytes, the game's DOS program or "
                    "GAMEPAL.OBJ",
                    PALETTE_SIZE);
}

static int distance(struct cfs_colour a, struct cfs_colour b)
{
    int red = a.red - b.red;
    int green = a.green - b.green;
    int blue = a.blue - b.blue;
    return red * red + green * green + blue * blue;
}

/* The nearest among the colours from `first` up to `end`. */
static size_t find_nearest(const struct cfs_colour *colours, size_t first, size_t end,
                           struct cfs_colour wanted)
{
    size_t nearest = first;
    for (size_t i = first; i < end; i++) {
        nearest = distance(colours[i], wanted) < distance(colours[nearest], wanted) ? i : nearest;
    }
    return nearest;
}

/* The colour that is closest to an earlier one, and so will be missed least. */
static size_t find_spare(const struct cfs_colour *colours)
{
    size_t spare = 0;
    int least = INT_MAX;
    for (size_t i = 1; i < CFS_COLOUR_COUNT; i++) {
        int gap = distance(colours[i], colours[find_nearest(colours, 0, i, colours[i])]);
        spare = gap < least ? i : spare;
        least = MIN(gap, least);
    }
    return spare;
}

void cfs_ted5_palette_make(struct cfs_ted5_palette *palette, const struct cfs_colour *game,
                           size_t count)
{
    const struct cfs_tileset any_diagram = cfs_diagram_tileset("", 0);
    struct cfs_colour diagram[CFS_COLOUR_COUNT];
    cfs_tileset_colours(&any_diagram, diagram);

    struct cfs_colour *shown = palette->shown;
    for (size_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        shown[i] = i < count ? game[i] : diagram[i];
    }
    shown[find_spare(shown)] = game[CFS_BACKDROP];
    shown[CFS_BACKDROP] = diagram[CFS_BACKDROP];
    for (size_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        palette->of_game[i] = (uint8_t)find_nearest(shown, 1, CFS_COLOUR_COUNT, game[i % count]);
        palette->of_diagram[i] = (uint8_t)find_nearest(shown, 1, CFS_COLOUR_COUNT, diagram[i]);
    }
}

void cfs_ted5_palette_overlay(const struct cfs_ted5_palette *palette, struct cfs_canvas canvas,
                              struct cfs_canvas diagram)
{
    uint32_t scale = canvas.width / diagram.width;
    for (uint32_t y = 0; y < diagram.height; y++) {
        for (uint32_t x = 0; x < diagram.width; x++) {
            uint8_t colour = diagram.pixels[y * diagram.stride + x];
            for (uint32_t dot = 0; colour != CFS_BACKDROP && dot < scale * scale; dot++) {
                cfs_canvas_plot(canvas, x * scale + dot % scale, y * scale + dot / scale,
                                palette->of_diagram[colour]);
            }
        }
    }
}
