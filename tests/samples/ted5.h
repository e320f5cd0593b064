/* TED5 map sets of invented levels, laid out as each editor does it. */
#pragma once

#include "cartfs/games/ted5/set.h"

#include "samples/sample.h"

enum {
    TED5_SAMPLE_MAPS = 6,
    TED5_SAMPLE_TILES = 300,        /* two attribute tables, in a MAPTHEAD */
    TED5_SAMPLE_MASKED_TILES = 120, /* one */
};

struct ted5_sample {
    enum cfs_ted5_packing packing;
    uint16_t tag;          /* 0 is 0xabcd */
    const char *signature; /* NULL is TED5's */
    size_t planes;         /* 0 is 3. Of fewer, the rest get junk offsets; any more are empty */
    uint32_t maps;         /* 0 is TED5_SAMPLE_MAPS; more repeat those levels */
    bool side_on;          /* platform levels of several sizes, not 64x64 mazes */
};

/* Free with ted5_files_clear. */
struct ted5_files {
    GByteArray *data, *head, *editor_head, *dictionary;
};

struct ted5_files ted5_sample_make(struct ted5_sample sample);
void ted5_files_clear(struct ted5_files *files);

/* An invented level's cells, and its size. */
GBytes *ted5_sample_plane(bool side_on, uint32_t map, size_t plane, uint16_t *width,
                          uint16_t *height);

/* What a MAPTHEAD's tables unpack to. */
GBytes *ted5_sample_tileinfo(void);
