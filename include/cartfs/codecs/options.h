/* What a codec must be told because its streams do not say it. Each codec declares its options as
 * data, and profiles and `cartfs codec` read them from that declaration. */
#pragma once

#include "cartfs/base/span.h"

struct cfs_codec_option {
    const char *name; /* begins with the codec's name, and is also the key in a profile */
    uint32_t usual;   /* the value unless one is set */
    uint32_t least, most;
    const char *const *choices; /* ends with NULL; if present, the value is an index into these */
};

enum {
    CFS_CODEC_MAX_SETTINGS = 20 /* enough for all the options of any two codecs */
};

/* The values for every codec of a chain. When zeroed, each option has its usual value. */
struct cfs_codec_options {
    struct cfs_codec_setting {
        const struct cfs_codec_option *option;
        uint32_t value;
    } settings[CFS_CODEC_MAX_SETTINGS];
    struct cfs_span huffman_dictionary;
};

/* `value` must be within the option's range, or the index of one of its choices. */
void cfs_codec_set(struct cfs_codec_options *options, const struct cfs_codec_option *option,
                   uint32_t value);
uint32_t cfs_codec_get(const struct cfs_codec_options *options,
                       const struct cfs_codec_option *option);
