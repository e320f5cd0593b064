#include "cartfs/base/text.h"
#include "cartfs/cli/output.h"

enum {
    DEFAULT_RLEW_TAG = 0xabcd,
    DICTIONARY_LIMIT = 4096,
    STREAM_LIMIT = 16 << 20
};

static bool filter(const struct cfs_codec *codec, const struct cfs_codec_options *options,
                   bool encodes, const char *in, const char *out, GError **error)
{
    g_autoptr(GBytes) input = cfs_file_read_stream(in, CFS_IMAGE_LIMIT, error);
    if (!input) {
        return false;
    }
    size_t used = 0;
    g_autoptr(GBytes) output =
        encodes ? codec->encode(options, cfs_span_of(input), error)
                : codec->decode(options, cfs_span_of(input), STREAM_LIMIT, &used, error);
    if (!output) {
        g_prefix_error(error, "%s: ", in ? in : "standard input");
        return false;
    }
    if (!out) {
        cfs_print_bytes(cfs_span_of(output));
    }
    return !out || cfs_file_replace(&cfs_system_io, out, cfs_span_of(output), error);
}

static const char *file_argument(const struct cfs_call *call, size_t index)
{
    return index < call->count && !g_str_equal(call->arguments[index], "-") ? call->arguments[index]
                                                                            : NULL;
}

static enum cfs_exit run(struct cfs_call *call)
{
    g_autofree char *dictionary_path = NULL;
    g_autofree char *tag_text = NULL;
    const GOptionEntry entries[] = {
        {"dict", 0, 0, G_OPTION_ARG_FILENAME, &dictionary_path, "huffman's dictionary", "FILE"},
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &tag_text, "rlew's tag, unless 0xabcd", "NUMBER"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, entries)) {
        return call->status;
    }
    bool encodes = g_str_equal(call->arguments[0], "encode");
    const struct cfs_codec *codec = cfs_codec_find(call->arguments[1]);
    uint32_t tag = DEFAULT_RLEW_TAG;
    if (!encodes && !g_str_equal(call->arguments[0], "decode")) {
        return cfs_call_misused(call, "%s is neither encode nor decode", call->arguments[0]);
    }
    if (!codec) {
        return cfs_call_misused(call, "there is no codec %s", call->arguments[1]);
    }
    if (tag_text && (!cfs_text_to_number(tag_text, &tag) || tag > UINT16_MAX)) {
        return cfs_call_misused(call, "%s is no 16-bit number", tag_text);
    }
    if (codec == &cfs_codec_huffman && !dictionary_path) {
        return cfs_call_misused(call, "huffman needs --dict");
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) dictionary =
        dictionary_path ? cfs_file_read_stream(dictionary_path, DICTIONARY_LIMIT, &error)
                        : g_bytes_new(NULL, 0);
    if (!dictionary) {
        return cfs_say_error(error);
    }
    struct cfs_codec_options options = {(uint16_t)tag, cfs_span_of(dictionary)};
    return filter(codec, &options, encodes, file_argument(call, 2), file_argument(call, 3), &error)
               ? CFS_EXIT_OK
               : cfs_say_error(error);
}

const struct cfs_command cfs_command_codec = {
    .name = "codec",
    .usage = "encode|decode NAME [IN [OUT]]",
    .summary = "Run one codec as a filter",
    .details = "NAME is rlew, carmack, huffman, lz5, gba-lz77 or mana. Decoding ignores whatever\n"
               "follows the stream.",
    .examples = "  cartfs codec encode gba-lz77 tiles.bin tiles.lz\n"
                "  cartfs codec decode carmack plane.raw | cartfs codec decode rlew | xxd",
    .required_arguments = 2,
    .optional_arguments = 2,
    .run = run,
};
