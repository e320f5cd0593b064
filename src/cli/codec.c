#include "cartfs/base/text.h"
#include "cartfs/cli/output.h"
#include "cartfs/cli/results.h"

enum {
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
    return !out || cfs_write_file("codec", out, output, error);
}

static const char *file_argument(const struct cfs_call *call, size_t index)
{
    return index < call->count && !g_str_equal(call->arguments[index], "-") ? call->arguments[index]
                                                                            : NULL;
}

static bool set_value(struct cfs_codec_options *options, const struct cfs_codec_option *option,
                      const char *text, GError **error)
{
    uint32_t value = 0;
    if (option->choices) {
        while (option->choices[value] && g_ascii_strcasecmp(option->choices[value], text) != 0) {
            value++;
        }
        if (!option->choices[value]) {
            g_autofree char *known = g_strjoinv(", ", (char **)option->choices);
            return cfs_fail(error, CFS_ERROR_INVALID, "%s is one of %s, not `%s`", option->name,
                            known, text);
        }
    } else if (!cfs_text_to_number(text, &value) || value < option->least || value > option->most) {
        return cfs_fail(error, CFS_ERROR_INVALID, "%s is a number from %u to %u, not `%s`",
                        option->name, option->least, option->most, text);
    }
    cfs_codec_set(options, option, value);
    return true;
}

/* `setting` is KEY=VALUE, as it would stand in a profile. */
static bool set_option(const struct cfs_codec *codec, struct cfs_codec_options *options,
                       const char *setting, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(setting, "=", 2);
    if (g_strv_length(halves) != 2) {
        return cfs_fail(error, CFS_ERROR_INVALID, "`%s` is not KEY=VALUE", setting);
    }
    const char *key = g_strstrip(halves[0]);
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; codec->options && codec->options[i]; i++) {
        if (g_ascii_strcasecmp(codec->options[i]->name, key) == 0) {
            return set_value(options, codec->options[i], g_strstrip(halves[1]), error);
        }
        g_string_append_printf(known, "%s%s", i == 0 ? ", only " : ", ", codec->options[i]->name);
    }
    return cfs_fail(error, CFS_ERROR_INVALID, "%s has no option `%s`%s", codec->name, key,
                    known->str);
}

static bool set_options(const struct cfs_codec *codec, struct cfs_codec_options *options,
                        const char *tag, char *const *settings, GError **error)
{
    if (tag && !set_value(options, &cfs_rlew_tag, tag, error)) {
        return false;
    }
    for (; settings && *settings; settings++) {
        if (!set_option(codec, options, *settings, error)) {
            return false;
        }
    }
    return !codec->check || codec->check(options, error);
}

static enum cfs_exit run(struct cfs_call *call)
{
    g_autofree char *dictionary_path = NULL;
    g_autofree char *tag = NULL;
    g_auto(GStrv) settings = NULL;
    const GOptionEntry entries[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
         "set one of the codec's options; may be repeated", "KEY=VALUE"},
        {"dict", 0, 0, G_OPTION_ARG_FILENAME, &dictionary_path, "huffman's dictionary", "FILE"},
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &tag, "short for --set rlew-tag=NUMBER", "NUMBER"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cfs_call_parse(call, entries)) {
        return call->status;
    }
    bool encodes = g_str_equal(call->arguments[0], "encode");
    const struct cfs_codec *codec = cfs_codec_find(call->arguments[1]);
    if (!encodes && !g_str_equal(call->arguments[0], "decode")) {
        return cfs_call_misused(call, "%s is neither encode nor decode", call->arguments[0]);
    }
    if (!codec) {
        return cfs_call_misused(call, "there is no codec %s", call->arguments[1]);
    }
    g_autoptr(GError) error = NULL;
    struct cfs_codec_options options = {0};
    if (!set_options(codec, &options, tag, settings, &error)) {
        return cfs_call_misused(call, "%s", error->message);
    }
    if (codec->needs_dictionary && !dictionary_path) {
        return cfs_call_misused(call, "%s needs --dict", codec->name);
    }
    g_autoptr(GBytes) dictionary =
        dictionary_path ? cfs_file_read_stream(dictionary_path, DICTIONARY_LIMIT, &error)
                        : g_bytes_new(NULL, 0);
    if (!dictionary) {
        return cfs_say_error(error);
    }
    options.huffman_dictionary = cfs_span_of(dictionary);
    return filter(codec, &options, encodes, file_argument(call, 2), file_argument(call, 3), &error)
               ? CFS_EXIT_OK
               : cfs_say_error(error);
}

const struct cfs_command cfs_command_codec = {
    .name = "codec",
    .usage = "encode|decode NAME [IN [OUT]]",
    .summary = "Run one codec as a filter",
    .details = "NAME is rlew, carmack, huffman, lz1, lz2, lz5, hal, gba-lz77, mana, kosinski,\n"
               "kosinski-moduled, nemesis, enigma or lzss. Decoding ignores whatever follows the\n"
               "stream.",
    .examples = "  cartfs codec encode gba-lz77 tiles.bin tiles.lz\n"
                "  cartfs codec decode lzss --set lzss-distance-bias=3 font.slz font.bin\n"
                "  cartfs codec decode carmack plane.raw | cartfs codec decode rlew | xxd",
    .required_arguments = 2,
    .optional_arguments = 2,
    .run = run,
};
