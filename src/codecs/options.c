#include "cartfs/codecs/options.h"

/* The index of the option's setting, or else of the first unused one. */
static size_t find(const struct cfs_codec_options *options, const struct cfs_codec_option *option)
{
    size_t i = 0;
    while (options->settings[i].option && options->settings[i].option != option) {
        i++;
        g_assert(i < CFS_CODEC_MAX_SETTINGS);
    }
    return i;
}

void cfs_codec_set(struct cfs_codec_options *options, const struct cfs_codec_option *option,
                   uint32_t value)
{
    options->settings[find(options, option)] = (struct cfs_codec_setting){option, value};
}

uint32_t cfs_codec_get(const struct cfs_codec_options *options,
                       const struct cfs_codec_option *option)
{
    const struct cfs_codec_setting *setting = &options->settings[find(options, option)];
    return setting->option ? setting->value : option->usual;
}
