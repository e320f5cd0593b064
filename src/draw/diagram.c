#include "cartfs/draw/diagram.h"

/* The palette is the backdrop, 15 greys, then each shade of each hue. */
enum {
    FIRST_HUE = CFS_WHITE + 1,
    HUE_COUNT = (CFS_COLOUR_COUNT - FIRST_HUE) / CFS_SHADE_COUNT,
    HUE_STEP = 360 / HUE_COUNT,
    GOLDEN_ANGLE = 137,
    COLUMNS = 16,
};

enum {
    DIGIT_WIDTH = 3,
    DIGIT_HEIGHT = 5,
    MOST_DIGITS = 4,
};

/* The hex digits as 3x5 bitmaps. Each octal digit is one row, from the top. */
static const uint16_t glyphs[16] = {
    075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122,
    075757, 075717, 025755, 065656, 034443, 065556, 074647, 074644,
};

uint8_t cfs_diagram_colour(uint32_t hue, enum cfs_shade shade)
{
    return (uint8_t)(FIRST_HUE + hue / HUE_STEP % HUE_COUNT * CFS_SHADE_COUNT + shade);
}

uint32_t cfs_diagram_hue(uint32_t value)
{
    return (CFS_BLUE - GOLDEN_ANGLE + value % 360 * GOLDEN_ANGLE) % 360;
}

/* The usual conversion from hue, saturation and value, for the channel that peaks at `peak`. */
static uint8_t channel(uint32_t hue, enum cfs_shade shade, uint32_t peak)
{
    static const struct {
        uint32_t low, high;
    } shades[CFS_SHADE_COUNT] = {{36, 52}, {70, 128}, {97, 176}, {51, 255}};
    uint32_t turn = (hue + 360 - peak) % 360;
    uint32_t fall = CLAMP(MIN(turn, 360 - turn), 60, 120) - 60;
    return (uint8_t)(shades[shade].high - (shades[shade].high - shades[shade].low) * fall / 60);
}

static void set_colours(const struct cfs_tileset *tileset G_GNUC_UNUSED, struct cfs_colour *colours)
{
    colours[CFS_BACKDROP] = (struct cfs_colour){16, 16, 20, 0};
    for (uint32_t grey = CFS_BLACK; grey <= CFS_WHITE; grey++) {
        uint8_t level = (uint8_t)((grey - CFS_BLACK) * UINT8_MAX / (CFS_WHITE - CFS_BLACK));
        colours[grey] = (struct cfs_colour){level, level, level, UINT8_MAX};
    }
    for (uint32_t hue = 0; hue < 360; hue += HUE_STEP) {
        for (enum cfs_shade shade = 0; shade < CFS_SHADE_COUNT; shade++) {
            colours[cfs_diagram_colour(hue, shade)] =
                (struct cfs_colour){channel(hue, shade, 0), channel(hue, shade, 120),
                                    channel(hue, shade, 240), UINT8_MAX};
        }
    }
}

void cfs_diagram_label(struct cfs_canvas canvas, uint32_t value, uint8_t background, uint8_t ink)
{
    cfs_canvas_fill(canvas, background);
    uint32_t digits = CLAMP((g_bit_storage(value) + 3) / 4, 2, MOST_DIGITS);
    uint32_t left = (canvas.width + 1 - digits * (DIGIT_WIDTH + 1)) / 2;
    uint32_t top = (canvas.height - DIGIT_HEIGHT) / 2;
    for (uint32_t digit = 0; digit < digits; digit++, left += DIGIT_WIDTH + 1) {
        uint32_t glyph = glyphs[value >> 4 * (digits - 1 - digit) & 0xF];
        for (uint32_t dot = 0; dot < DIGIT_WIDTH * DIGIT_HEIGHT; dot++) {
            if (glyph >> (DIGIT_WIDTH * DIGIT_HEIGHT - 1 - dot) & 1) {
                cfs_canvas_plot(canvas, left + dot % DIGIT_WIDTH, top + dot / DIGIT_WIDTH, ink);
            }
        }
    }
}

void cfs_diagram_arrow(struct cfs_canvas canvas, enum cfs_direction direction, uint8_t colour)
{
    uint32_t side = MIN(canvas.width, canvas.height);
    bool is_horizontal = direction == CFS_RIGHT || direction == CFS_LEFT;
    for (uint32_t step = 0; step < side; step++) {
        uint32_t along = direction == CFS_RIGHT || direction == CFS_DOWN ? step : side - 1 - step;
        uint32_t margin = step / 2;
        cfs_canvas_fill(is_horizontal
                            ? cfs_canvas_part(canvas, along, margin, 1, side - 2 * margin)
                            : cfs_canvas_part(canvas, margin, along, side - 2 * margin, 1),
                        colour);
    }
}

static void paint(const struct cfs_tileset *tileset G_GNUC_UNUSED, uint32_t tile,
                  struct cfs_canvas canvas)
{
    uint32_t hue = cfs_diagram_hue(tile);
    cfs_diagram_label(canvas, tile, cfs_diagram_colour(hue, tile ? CFS_MUTED : CFS_DARK),
                      cfs_diagram_colour(hue, CFS_DIM));
}

struct cfs_tileset cfs_diagram_tileset(const char *name, uint32_t count)
{
    struct cfs_tileset tileset = {
        .tile_width = CFS_DIAGRAM_SIDE,
        .tile_height = CFS_DIAGRAM_SIDE,
        .count = MIN(count, CFS_DIAGRAM_SHEET_LIMIT),
        .columns = COLUMNS,
        .paint = paint,
        .set_colours = set_colours,
    };
    g_strlcpy(tileset.name, name, sizeof tileset.name);
    return tileset;
}
