#include "samples/ted5.h"

#include "cartfs/codecs/huffman.h"

#include "samples/ted5_art.h"

enum {
    JUNK_OFFSET = 0x7f04376e,
    HUFFMAN_NODES = 255
};

/* Names as real sets have them: with spaces, filling the field, and with old text after the NUL. */
static const char names[TED5_SAMPLE_MAPS][CFS_TED5_NAME_SIZE + 1] = {
    "Cellar\0ard Post", "Guard Post",       "Baron's Hall",
    "Cistern\0Tower",   "The Long Gallery", "Tower 2.0",
};

static void put(GByteArray *file, size_t at, size_t width, uint32_t value)
{
    cfs_put_int(file->data + at, width, CFS_LITTLE_ENDIAN, value);
}

static GByteArray *zeros(size_t size)
{
    GByteArray *bytes = g_byte_array_new();
    cfs_append_fill(bytes, 0, size);
    return bytes;
}

/* Zero takes one bit, and every other byte eight or nine. */
static GByteArray *make_dictionary(void)
{
    GByteArray *nodes = g_byte_array_new();
    uint32_t queue[2 * HUFFMAN_NODES];
    size_t tail = 0;
    for (uint32_t byte = UINT8_MAX; byte > 0; byte--) {
        queue[tail++] = byte;
    }
    for (size_t node = 0; node < HUFFMAN_NODES - 1; node++) {
        cfs_append_int(nodes, 4, CFS_LITTLE_ENDIAN, queue[2 * node] | queue[2 * node + 1] << 16);
        queue[tail++] = 256 + (uint32_t)node;
    }
    cfs_append_int(nodes, 4, CFS_LITTLE_ENDIAN, queue[tail - 1] << 16);
    return nodes;
}

GBytes *ted5_sample_tileinfo(void)
{
    GByteArray *plain = zeros(2 * TED5_SAMPLE_TILES + TED5_SAMPLE_MASKED_TILES);
    for (guint at = 0; at < plain->len; at += 10) {
        plain->data[at] = (uint8_t)(at / 10 + 1);
    }
    return g_byte_array_free_to_bytes(plain);
}

static GByteArray *make_editor_head(struct ted5_sample sample)
{
    static const struct {
        size_t group, index, tiles;
        char name[8];
    } tables[] = {
        {0, 0, TED5_SAMPLE_TILES, "Speed"},
        {0, 1, TED5_SAMPLE_TILES, "Next"},
        {144, 0, TED5_SAMPLE_MASKED_TILES, "Solid"},
    };
    GByteArray *head = zeros(CFS_TED5_EDITOR_HEAD_SIZE);
    put(head, 0, 2, (1U << sample.planes) - 1);
    put(head, 2, 2, 2);
    put(head, 292, 2, sample.tag);
    memset(head->data + 294, 0xff, 4 * CFS_TED5_STOCK_SLOTS);
    uint8_t value = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        size_t group = tables[i].group;
        put(head, group + 4, 2, (uint32_t)tables[i].index + 1);
        put(head, group + 6, 2, (uint32_t)tables[i].tiles);
        put(head, group + 8 + 4 * tables[i].index, 4, head->len);
        put(head, group + 48 + 2 * tables[i].index, 2, (uint32_t)tables[i].tiles / 10 * 4);
        memcpy(head->data + group + 68 + 8 * tables[i].index, tables[i].name, 8);
        for (size_t tile = 0; tile < tables[i].tiles; tile += 10) {
            const uint8_t literal_then_nine_zeros[] = {value++, (uint8_t)sample.tag, 9, 0};
            cfs_append(head, CFS_SPAN(literal_then_nine_zeros));
        }
    }
    return head;
}

/* How many planes a header has fields for. */
static size_t plane_fields(struct ted5_sample sample)
{
    return MAX(sample.planes, CFS_TED5_STOCK_PLANES);
}

static size_t first_slot(struct ted5_sample sample)
{
    return sample.planes > CFS_TED5_STOCK_PLANES ? 4 : 2;
}

static void add_planes(GByteArray *data, struct ted5_sample sample, const struct cfs_chain *chain,
                       uint32_t map, GByteArray *header)
{
    size_t fields = plane_fields(sample);
    for (size_t plane = 0; plane < fields; plane++) {
        uint16_t width = 0;
        uint16_t height = 0;
        g_autoptr(GBytes) cells =
            ted5_sample_plane(sample.side_on, map % TED5_SAMPLE_MAPS, plane, &width, &height);
        g_autoptr(GBytes) packed = cfs_chain_encode(chain, cfs_span_of(cells), NULL, NULL);
        put(header, 4 * plane, 4, plane < sample.planes ? data->len : JUNK_OFFSET);
        put(header, 6 * fields, 4, width | (uint32_t)height << 16);
        if (plane < sample.planes) {
            put(header, 4 * fields + 2 * plane, 2, (uint32_t)g_bytes_get_size(packed));
            cfs_append(data, cfs_span_of(packed));
        }
    }
}

static void add_map(const struct ted5_files *files, struct ted5_sample sample,
                    const struct cfs_chain *chain, uint32_t map)
{
    GByteArray *data = files->data;
    g_autoptr(GByteArray) header = zeros(6 * plane_fields(sample) + 4 + CFS_TED5_NAME_SIZE);
    memcpy(header->data + header->len - CFS_TED5_NAME_SIZE, names[map % TED5_SAMPLE_MAPS],
           CFS_TED5_NAME_SIZE);
    uint32_t offset = data->len;
    cfs_append_fill(data, 0, sample.packing == CFS_TED5_RLEW ? header->len : 0);
    add_planes(data, sample, chain, map, header);
    if (sample.packing == CFS_TED5_RLEW) {
        memcpy(data->data + offset, header->data, header->len);
    } else if (sample.packing == CFS_TED5_CARMACK) {
        offset = data->len;
        cfs_append(data, cfs_span_of_array(header));
    } else {
        g_autoptr(GBytes) packed =
            cfs_huffman_pack(chain->options.huffman_dictionary, cfs_span_of_array(header), NULL);
        offset = data->len;
        put(files->head, 402 + map, 1, (uint32_t)g_bytes_get_size(packed));
        cfs_append(data, cfs_span_of(packed));
    }
    if (sample.packing != CFS_TED5_HUFFMAN) {
        cfs_append(data, CFS_TED5_MARK);
    }
    put(files->head, first_slot(sample) + 4 * map, 4, offset);
    if (map < CFS_TED5_STOCK_SLOTS) {
        put(files->editor_head, 294 + 4 * map, 4, offset);
        put(files->editor_head, 694 + 4 * map, 4, header->len);
    }
}

struct ted5_files ted5_sample_make(struct ted5_sample sample)
{
    static const struct cfs_codec *const outer[] = {&cfs_codec_rlew, &cfs_codec_carmack,
                                                    &cfs_codec_huffman};
    sample.tag = sample.tag ? sample.tag : 0xabcd;
    sample.planes = sample.planes ? sample.planes : CFS_TED5_STOCK_PLANES;
    sample.maps = sample.maps ? sample.maps : TED5_SAMPLE_MAPS;
    size_t slots = MAX(sample.maps, CFS_TED5_STOCK_SLOTS);
    const char *signature = sample.signature ? sample.signature : "TED5v1.0";
    struct ted5_files files = {
        .data = g_byte_array_append(zeros(0), (const uint8_t *)signature, (guint)strlen(signature)),
        .head = zeros(first_slot(sample) + slots * (sample.packing == CFS_TED5_HUFFMAN ? 5 : 4)),
        .editor_head = make_editor_head(sample),
        .dictionary = make_dictionary(),
    };
    put(files.head, 0, 2, sample.tag);
    memset(files.head->data + first_slot(sample), sample.packing == CFS_TED5_RLEW ? 0xff : 0,
           4 * slots);
    struct cfs_chain chain = {
        .outer = outer[sample.packing],
        .inner = sample.packing == CFS_TED5_RLEW ? NULL : &cfs_codec_rlew,
        .inner_limit = UINT16_MAX,
        .options.huffman_dictionary = cfs_span_of_array(files.dictionary),
    };
    cfs_codec_set(&chain.options, &cfs_rlew_tag, sample.tag);
    for (uint32_t map = 0; map < sample.maps; map++) {
        add_map(&files, sample, &chain, map);
    }
    return files;
}

void ted5_files_clear(struct ted5_files *files)
{
    g_byte_array_unref(files->data);
    g_byte_array_unref(files->head);
    g_byte_array_unref(files->editor_head);
    g_byte_array_unref(files->dictionary);
}

static void write_carmack(const char *folder)
{
    struct ted5_files files = ted5_sample_make((struct ted5_sample){.packing = CFS_TED5_CARMACK});
    sample_write_file(folder, "GAMEMAPS.WL6", cfs_span_of_array(files.data));
    sample_write_file(folder, "MAPHEAD.WL6", cfs_span_of_array(files.head));
    ted5_write_wolfenstein_art(folder);
    ted5_files_clear(&files);
}

static void write_maptemp(const char *folder)
{
    struct ted5_files files = ted5_sample_make((struct ted5_sample){.side_on = true});
    sample_write_file(folder, "MAPTEMP.CK4", cfs_span_of_array(files.data));
    sample_write_file(folder, "MAPTHEAD.CK4", cfs_span_of_array(files.editor_head));
    ted5_write_keen_art(folder);
    ted5_files_clear(&files);
}

static void write_dreams(const char *folder)
{
    struct ted5_files files =
        ted5_sample_make((struct ted5_sample){.packing = CFS_TED5_HUFFMAN, .side_on = true});
    sample_write_file(folder, "GAMEMAPS.KDR", cfs_span_of_array(files.data));
    sample_write_file(folder, "MAPHEAD.KDR", cfs_span_of_array(files.head));
    sample_write_file(folder, "MAPDICT.KDR", cfs_span_of_array(files.dictionary));
    ted5_write_dreams_art(folder);
    ted5_files_clear(&files);
}

SAMPLE(ted5, "ted5", "GAMEMAPS.WL6", "ted5", "maps/*/plane0.bin", write_carmack)
SAMPLE(maptemp, "ted5-maptemp", "MAPTEMP.CK4", "ted5", "maps/*/plane1.bin", write_maptemp)
SAMPLE(dreams, "ted5-dreams", "GAMEMAPS.KDR", "ted5", "maps/*/plane1.bin", write_dreams)
