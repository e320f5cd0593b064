/* id's Huffman coding, with a dictionary that is stored elsewhere. Bits go lowest first. */
#include "cartfs/codecs/huffman.h"

#include "cartfs/codecs/codec.h"
#include "cartfs/codecs/stream.h"

#define NAME "huffman"

/* A branch below FIRST_NODE is an output byte; from there up it is a node. */
enum {
    NODES = 255,
    FIRST_NODE = 256,
    ROOT = FIRST_NODE + NODES - 1,
    DICTIONARY_SIZE = NODES * 4,
};

struct tree {
    uint16_t child[ROOT + 1][2];
    uint16_t parent[ROOT + 1];
    uint8_t bit[ROOT + 1];   /* the bit that leads here from the parent */
    uint8_t depth[ROOT + 1]; /* 0 for the root and for whatever it does not reach */
};

/* Breadth first, so that a byte with several leaves gets its shortest code. */
static bool tree_load(struct tree *tree, struct cfs_span dictionary, GError **error)
{
    if (dictionary.size < DICTIONARY_SIZE) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "the Huffman dictionary has %zu bytes, not %d; give the game's own MAPDICT",
                        dictionary.size, DICTIONARY_SIZE);
    }
    memset(tree, 0, sizeof *tree);
    uint16_t queue[NODES] = {ROOT};
    size_t queued = 1;
    for (size_t i = 0; i < 2 * queued; i++) {
        uint16_t node = queue[i / 2];
        uint8_t bit = i % 2;
        uint16_t child = cfs_span_le16(dictionary, 4U * (node - FIRST_NODE) + 2U * bit);
        if (child >= ROOT || (child >= FIRST_NODE && tree->depth[child])) {
            return cfs_fail(error, CFS_ERROR_DAMAGED,
                            "the Huffman dictionary is not a tree: node %d branches to %d; "
                            "give the game's own MAPDICT",
                            node - FIRST_NODE, child);
        }
        tree->child[node][bit] = child;
        if (!tree->depth[child]) {
            tree->parent[child] = node;
            tree->bit[child] = bit;
            tree->depth[child] = (uint8_t)(tree->depth[node] + 1);
        }
        if (child >= FIRST_NODE) {
            queue[queued++] = child;
        }
    }
    return true;
}

/* Reads from offset `start`; `*used` counts from the beginning of `in`. */
static GBytes *expand(struct cfs_span dictionary, struct cfs_span in, size_t start, size_t size,
                      size_t *used, GError **error)
{
    struct tree tree;
    if (!tree_load(&tree, dictionary, error)) {
        return NULL;
    }
    size_t bit = 8 * start;
    size_t end = 8 * in.size;
    g_autofree uint8_t *out =
        g_malloc(MIN(size, end)); /* each output byte takes at least one bit */
    size_t at = 0;
    for (size_t node = ROOT; at < size && bit < end; bit++) {
        node = tree.child[node][in.data[bit / 8] >> bit % 8 & 1];
        out[at] = (uint8_t)node;
        at += node < FIRST_NODE;
        node = node < FIRST_NODE ? ROOT : node;
    }
    if (at < size) {
        cfs_stream_cut_short(error, NAME, in);
        return NULL;
    }
    *used = (bit + 7) / 8;
    return g_bytes_new_take(g_steal_pointer(&out), size);
}

GBytes *cfs_huffman_expand(struct cfs_span dictionary, struct cfs_span in, size_t size,
                           size_t *used, GError **error)
{
    return expand(dictionary, in, 0, size, used, error);
}

/* A byte's path from the root, in the order in which it is stored. */
struct code {
    uint32_t bits[(NODES + 31) / 32];
};

static struct code code_of(const struct tree *tree, size_t byte)
{
    struct code code = {0};
    for (size_t node = byte; tree->depth[node]; node = tree->parent[node]) {
        size_t place = tree->depth[node] - 1U;
        code.bits[place / 32] |= (uint32_t)tree->bit[node] << place % 32;
    }
    return code;
}

/* `out` needs 4 spare bytes at its end. */
static void write_codes(const struct tree *tree, struct cfs_span plain, uint8_t *out)
{
    struct code codes[FIRST_NODE];
    for (size_t byte = 0; byte < FIRST_NODE; byte++) {
        codes[byte] = code_of(tree, byte);
    }
    uint64_t waiting = 0;
    size_t waiting_bits = 0;
    for (size_t at = 0; at < plain.size; at++) {
        size_t length = tree->depth[plain.data[at]];
        for (size_t done = 0; done < length; done += 32) {
            waiting |= (uint64_t)codes[plain.data[at]].bits[done / 32] << waiting_bits;
            waiting_bits += MIN(length - done, 32);
            if (waiting_bits >= 32) {
                cfs_put_int(out, 4, CFS_LITTLE_ENDIAN, (uint32_t)waiting);
                out += 4;
                waiting >>= 32;
                waiting_bits -= 32;
            }
        }
    }
    cfs_put_int(out, 4, CFS_LITTLE_ENDIAN, (uint32_t)waiting);
}

GBytes *cfs_huffman_pack(struct cfs_span dictionary, struct cfs_span plain, GError **error)
{
    struct tree tree;
    if (!tree_load(&tree, dictionary, error)) {
        return NULL;
    }
    size_t bits = 0;
    for (size_t at = 0; at < plain.size; at++) {
        if (!tree.depth[plain.data[at]]) {
            cfs_error_set(error, CFS_ERROR_INVALID,
                          "the Huffman dictionary has no code for the byte 0x%02x; "
                          "use only values that it can spell",
                          plain.data[at]);
            return NULL;
        }
        bits += tree.depth[plain.data[at]];
    }
    size_t size = (bits + 7) / 8;
    uint8_t *out = g_malloc(size + 4);
    write_codes(&tree, plain, out);
    return g_bytes_new_take(out, size);
}

static GBytes *decode(const struct cfs_codec_options *options, struct cfs_span in, size_t limit,
                      size_t *used, GError **error)
{
    struct cfs_cursor cursor = {.span = in};
    size_t size = 0;
    if (!cfs_sized_stream_open(NAME, &cursor, limit, &size, error)) {
        return NULL;
    }
    return expand(options->huffman_dictionary, in, cursor.at, size, used, error);
}

static GBytes *encode(const struct cfs_codec_options *options, struct cfs_span plain,
                      GError **error)
{
    g_autoptr(GByteArray) out = cfs_sized_stream_begin(NAME, plain, 1, error);
    g_autoptr(GBytes) bits =
        out ? cfs_huffman_pack(options->huffman_dictionary, plain, error) : NULL;
    if (!bits) {
        return NULL;
    }
    cfs_append(out, cfs_span_of(bits));
    return cfs_sized_stream_end(NAME, g_steal_pointer(&out), error);
}

const struct cfs_codec cfs_codec_huffman = {
    .name = NAME,
    .decode = decode,
    .encode = encode,
    .needs_dictionary = true,
};
