/* The readers of the files that lie beside a TED5 set. */
#include "cartfs/games/ted5/art/egagraph.h"
#include "cartfs/games/ted5/art/palette.h"
#include "cartfs/games/ted5/art/vswap.h"
#include "cartfs/games/ted5/exe.h"
#include "cartfs/games/ted5/script.h"

#include "fuzz/target.h"
#include "samples/ted5_art.h"

/* A few tiles and short entries keep the inputs small. */
static const struct cfs_egagraph_layout small_layout = {2, 1, {2, 2}};

static const uint8_t indexes[CFS_COLOUR_COUNT];

static bool run_exe(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) image = cfs_ted5_exe_unpack(input, &error);
    struct cfs_span program = image ? cfs_span_of(image) : input;
    g_assert(!image || program.size <= MAX(input.size, CFS_TED5_EXE_LIMIT));
    size_t dictionary = cfs_ted5_exe_find_dictionary(program, 0);
    g_assert(dictionary == CFS_TED5_NOWHERE ||
             cfs_span_holds(program, dictionary, CFS_TED5_DICTIONARY_SIZE));
    size_t head = cfs_ted5_exe_find_head(program, 0);
    g_assert(head == CFS_TED5_NOWHERE || cfs_span_holds(program, head, 402));
    g_autoptr(GPtrArray) heads = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    cfs_egagraph_find_heads(&small_layout, program, 0x504, heads);
    return fuzz_outcome(image, &error);
}

static void seed_exe(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    g_autoptr(GBytes) image = fuzz_unhex("cdab0100cdab0100cdab0100"
                                         "00000100ffff020003000405");
    g_autoptr(GBytes) packed = ted5_sample_exe(cfs_span_of(image));
    fuzz_add_seed(seeds, cfs_span_of(packed));
}

static bool run_palette(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    g_autoptr(GError) error = NULL;
    struct cfs_colour colours[CFS_COLOUR_COUNT];
    if (!fuzz_outcome(cfs_ted5_palette_parse(input, colours, &error), &error)) {
        return false;
    }
    /* No colour may become transparent, and at most one may change. */
    struct cfs_ted5_palette palette;
    cfs_ted5_palette_make(&palette, colours, CFS_COLOUR_COUNT);
    uint32_t changed = 0;
    for (size_t i = 0; i < CFS_COLOUR_COUNT; i++) {
        g_assert(palette.of_game[i] != CFS_BACKDROP);
        changed += memcmp(&palette.shown[palette.of_game[i]], &colours[i], sizeof *colours) != 0;
    }
    g_assert(changed <= 1);
    return true;
}

static void seed_palette(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    g_autoptr(GBytes) levels = ted5_sample_palette();
    fuzz_add_seed(seeds, cfs_span_of(levels));
    cfs_append(fuzz_add_seed(seeds, CFS_SPAN_TEXT("object file")), cfs_span_of(levels));
}

static bool run_vswap(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    g_autoptr(GError) error = NULL;
    struct cfs_vswap vswap;
    if (!fuzz_outcome(cfs_vswap_open(input, &vswap, &error), &error)) {
        return false;
    }
    g_autoptr(cfs_picture) tile = cfs_picture_new(CFS_VSWAP_SIDE, CFS_VSWAP_SIDE, NULL);
    for (uint32_t chunk = 0; chunk <= vswap.chunk_count; chunk++) {
        g_assert(cfs_vswap_draw(&vswap, chunk, indexes, tile->canvas) ==
                 cfs_vswap_has(&vswap, chunk));
    }
    return true;
}

/* A sprite with one post, and then a wall. */
static void seed_vswap(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    g_autoptr(GBytes) start = fuzz_unhex("020001000200"
                                         "2200000012000000"
                                         "00101000"
                                         "050005000800"
                                         "0102"
                                         "1800fcff14000000");
    cfs_append_fill(fuzz_add_seed(seeds, cfs_span_of(start)), 7, 4096);
}

enum {
    SMALL_HEAD_SIZE = 12
};

/* The input is a head, a dictionary and an EGAGRAPH. */
static bool run_egagraph(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    struct cfs_egagraph_layout described = small_layout;
    const struct cfs_egagraph_layout *layout =
        cfs_egagraph_read_info(input, &described) ? &described : &small_layout;
    struct cfs_span rest = cfs_span_from(input, SMALL_HEAD_SIZE);
    g_autoptr(GBytes) dictionary = cfs_span_copy(cfs_span_slice(rest, 0, CFS_TED5_DICTIONARY_SIZE));
    g_autoptr(GBytes) file = cfs_span_copy(cfs_span_from(rest, CFS_TED5_DICTIONARY_SIZE));
    g_autoptr(cfs_egagraph) graph =
        cfs_egagraph_open(layout, file, cfs_span_slice(input, 0, SMALL_HEAD_SIZE), dictionary);
    g_autoptr(cfs_picture) tile = cfs_picture_new(CFS_EGAGRAPH_SIDE, CFS_EGAGRAPH_SIDE, NULL);
    for (uint32_t i = 0; graph && i < 6; i++) {
        enum cfs_egagraph_plane plane = i % 2;
        g_assert(!cfs_egagraph_draw(graph, plane, i / 2, indexes, tile->canvas) ||
                 cfs_egagraph_has(graph, plane, i / 2));
        g_assert(!cfs_egagraph_is_opaque(graph, i) ||
                 cfs_egagraph_has(graph, CFS_EGAGRAPH_FOREGROUND, i));
    }
    return graph != NULL;
}

/* In the sample's dictionary a byte of 0 is one bit, so these tiles take 16 and 20 bytes. */
static void seed_egagraph(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    struct ted5_egagraph files = ted5_sample_egagraph(true, 0);
    g_autoptr(GBytes) head = fuzz_unhex("000000001000ffff20003400");
    GByteArray *seed = fuzz_add_seed(seeds, cfs_span_of(head));
    cfs_append(seed, cfs_span_of_array(files.dictionary));
    cfs_append_fill(seed, 0, 0x34);
    ted5_egagraph_clear(&files);
}

static bool run_script(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_ted5_script) script = cfs_ted5_script_parse(input, &error);
    return fuzz_outcome(script, &error);
}

static void seed_script(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    fuzz_add_seed(seeds,
                  CFS_SPAN_TEXT("%ext ck4 # a mod\r\n%version 1.4\n%gamemaps \"A\\\\B.CK4\"\n"
                                "%version all\n%patchfile $249C2 A.TLI 0 0x10\n"
                                "%patch $249C5 7 $0108W \"text\\n\"\n%level.name 1\nA b\n%end\n"));
}

FUZZ_TARGET(exe, "exe", run_exe, seed_exe)
FUZZ_TARGET(vga_palette, "vga-palette", run_palette, seed_palette)
FUZZ_TARGET(vswap, "vswap", run_vswap, seed_vswap)
FUZZ_TARGET(egagraph, "egagraph", run_egagraph, seed_egagraph)
FUZZ_TARGET(ckpatch, "ckpatch", run_script, seed_script)
