/* The converters for other tools' files. The input is a format's number, a width, a byte that asks
 * for the palette if it is odd, then the file. */
#include "cartfs/convert/convert.h"

#include "fuzz/subject.h"

enum {
    SAVE_ONE_IN = 64
};

#define TRACK "tracks/07-mario-circuit-1/map.bin"

static const struct format {
    const char *sample, *path, *name;
    const char *text;     /* a seed, */
    const char *art_file; /* or the file of the art view that is one */
} formats[] = {
    {"fe", "maps/04.bin", "a.csv",
     "# FEBuilderGBA Map Export: width=2, height=2\n4,8\n\"12\",0x10\n", NULL},
    {"ted5", "maps/00/plane0.bin", "a.csv", "sep=;\r\n1;2;\r\n3;4;\r\n", NULL},
    {"fe", "maps/04.bin", "a.map", "Set 00010203\n2 3\n1 2 3\n4 5 6\n", NULL},
    {"fe", "maps/04.bin", "a.mar", "    ``", NULL},
    {"fe", "tilesets/01.bin", "a_swap_2.png", NULL, "tilesets/01.tiles.png"},
    {"smk", TRACK, "a.smkc",
     "#SP_STX 0398\n#SP_STY 0254\n#SP_STW FFE0\n#SP_REGION 0004\n#EE_ITEMPROBA 0002\n"
     "#AREA_BORDER\n#01FFFFFFFF02FFFFFFFF\n",
     NULL},
};

/* A .smkc needs a map, which is too long for a fuzzer to keep whole. */
static void append_smkc_map(GByteArray *file)
{
    cfs_append(file, CFS_SPAN_TEXT("\n#MAP\n#"));
    cfs_append_fill(file, '0', (size_t)2 * 128 * 128);
}

static bool run(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    const struct format *format = &formats[cfs_span_u8(input, 0) % G_N_ELEMENTS(formats)];
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cfs_append(bytes, cfs_span_from(input, 3));
    if (g_str_has_suffix(format->name, ".smkc")) {
        append_smkc_map(bytes);
    }
    g_autoptr(GBytes) content = cfs_span_copy(cfs_span_of_array(bytes));
    struct cfs_foreign_file file = {format->name,
                                    cfs_span_of(content),
                                    {cfs_span_u8(input, 1), cfs_span_u8(input, 2) % 2 == 1}};

    cfs_snapshot *snapshot = fuzz_snapshot(sample_find(format->sample));
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    g_autoptr(GError) error = NULL;
    bool is_converted = cfs_convert(snapshot, format->path, file, changes, &error);
    if (error) {
        g_free(cfs_convert_explain(snapshot, format->path, file.content, error));
    }
    if (!fuzz_outcome(is_converted, &error)) {
        return false;
    }
    cfs_snapshot *saved = fuzz_one_in(input, SAVE_ONE_IN) ? fuzz_save(snapshot, changes) : NULL;
    g_clear_pointer(&saved, cfs_snapshot_unref);
    return true;
}

static void seed(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const struct format *format = &formats[i];
        const uint8_t head[] = {(uint8_t)i, g_str_has_suffix(format->name, ".mar") ? 3 : 0,
                                format->art_file != NULL};
        g_autoptr(GBytes) file =
            format->text ? g_bytes_new_static(format->text, strlen(format->text))
                         : cfs_view_art.render(fuzz_snapshot(sample_find(format->sample)),
                                               format->art_file, NULL);
        cfs_append(fuzz_add_seed(seeds, CFS_SPAN(head)), cfs_span_of(file));
    }
}

FUZZ_TARGET(convert, "convert", run, seed)
