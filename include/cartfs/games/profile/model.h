/* A profile as it was read. Its strings, arrays and expressions belong to its `ini`. */
#pragma once

#include "cartfs/catalog/table.h"
#include "cartfs/draw/scene.h"
#include "cartfs/games/profile/expression.h"
#include "cartfs/games/profile/profile.h"

struct cfs_profile_table;

struct cfs_profile_match {
    uint32_t offset;
    struct cfs_span bytes;
    uint32_t line;
};

struct cfs_profile_matches {
    struct cfs_profile_match *items;
    size_t count; /* 0 unless all could be read */
};

struct cfs_profile_release {
    const char *name;
    struct cfs_profile_matches matches;
    bool is_supported;
    uint32_t line;
};

/* One offset, or one for each slot of a range or of a table. */
struct cfs_profile_place {
    const cfs_expression *offset;
    const cfs_expression *high, *bank; /* for a pointer whose upper bytes lie apart; or NULL */
    struct cfs_extent range;
    /* Optional: replaces `range`, whose length is then the most slots that there can be. */
    const struct cfs_profile_table *table;
};

struct cfs_profile_places {
    struct cfs_profile_place *items;
    size_t count;
};

struct cfs_profile_condition {
    const cfs_expression *test;
    const char *failure; /* what to tell the user when it does not hold */
    uint32_t line;
};

struct cfs_profile_conditions {
    struct cfs_profile_condition *items;
    size_t count;
};

enum cfs_profile_content {
    CFS_HOLDS_DATA,
    CFS_HOLDS_SIZE,
    CFS_HOLDS_TILES,
    CFS_HOLDS_BLOCKS,
    CFS_HOLDS_COLOURS,
    CFS_HOLDS_OBJECTS,
};

/* A block is a rectangle of entries, each of which selects a tile or a smaller block. */
struct cfs_profile_block {
    uint32_t columns, rows, layers;
    uint8_t entry_width;
    struct cfs_entry_format entry;
};

/* A [table], or a [part] of one. */
struct cfs_profile_table {
    struct cfs_kind kind; /* the first member, so that an asset's kind can be cast to its table */
    const char *name;
    size_t index; /* among the profile's tables */
    struct cfs_naming naming;
    uint32_t line; /* of its offset */
    uint32_t path_line;

    /* Its slots are `slots`, unless `slot_sources` has items. */
    const uint32_t *slots; /* ascending */
    uint32_t slot_count;   /* with `slot_sources`, the most that there can be */
    struct cfs_profile_places slot_sources;
    const cfs_expression *when; /* optional */

    /* Where each slot's pointer is, or its asset if the pointers' width is 0. */
    struct cfs_profile_places places; /* one, or one for each slot */
    bool is_via;                      /* the place holds a pointer to the table */
    bool is_regular;                  /* its slots are fixed, and lie a stride apart */
    uint32_t stride;                  /* 0 is the size of each piece of a pointer */

    struct cfs_pointer_format pointer;
    const cfs_expression *base; /* optional: replaces the pointer's */
    uint32_t null;
    bool has_null;
    bool is_mixed;     /* a slot counts only while its target decodes */
    bool links_shared; /* slots that lead to the same bytes are one asset */
    struct cfs_profile_places further_pointers;
    const char *unlisted_label; /* for the claims on assets that only those lead to */
    struct cfs_profile_conditions requirements;

    /* The parts of a record follow it among the profile's tables. */
    size_t part_count;
    const struct cfs_profile_table *record; /* NULL unless this is a part */
    bool is_hidden;                         /* a part that is no file */
    uint32_t part_alignment;

    enum cfs_profile_content holds;
    enum cfs_byte_order order;
    uint32_t item_size;           /* content is whole items of this size; 0 is any */
    const cfs_expression *size;   /* optional: the exact size of a slot's asset */
    const cfs_expression *length; /* optional: reads the field that holds an asset's length */
    enum cfs_byte_order length_order;
    uint32_t length_unit; /* the bytes that one step of that field stands for */
    const struct cfs_profile_table *size_table; /* optional: holds each grid's width and height */
    struct cfs_field sides[2];                  /* of a table that holds those */
    uint8_t side_bias;                          /* is added to each */
    bool keeps_size;
    struct cfs_profile_conditions limits;

    struct cfs_pixel_format pixels;
    struct cfs_profile_block block;
    enum cfs_colour_format colours;
    struct cfs_object_shape objects;
    const char **kind_names; /* by kind; an entry may be NULL */
    size_t kind_name_count;
};

/* The lists of an [art] section. Chunks are made of blocks, and blocks of tiles. */
enum cfs_art_list {
    CFS_ART_TILES,
    CFS_ART_BLOCKS,
    CFS_ART_CHUNKS,
    CFS_ART_COLOURS,
    CFS_ART_OBJECTS,
    CFS_ART_LISTS,
};

/* An asset whose items, from item `from` on, get the numbers from `at` on. The last four members
 * are optional. */
struct cfs_profile_source {
    const struct cfs_profile_table *table;
    const cfs_expression *slot;
    const cfs_expression *at, *from, *count, *when;
};

struct cfs_profile_art {
    const struct cfs_profile_table *grids[CFS_PROFILE_SOURCE_LIMIT];
    size_t grid_count;
    struct cfs_profile_source sources[CFS_ART_LISTS][CFS_PROFILE_SOURCE_LIMIT];
    size_t source_counts[CFS_ART_LISTS];
    enum cfs_art_list top; /* the list that a cell selects from */
    uint32_t widths[CFS_ART_CHUNKS + 1], heights[CFS_ART_CHUNKS + 1]; /* of an item, in pixels */
    uint32_t shrink;
    struct cfs_coding coding; /* its mask is 0 if a cell is just the number */
    const char *flags_name;   /* of a second layer; or NULL */
    /* The grids that this layer shows. If NULL, it shows other bits of the map's own cells. */
    const struct cfs_profile_table *flags_table;
    struct cfs_coding flags_coding;
};

struct cfs_profile {
    struct cfs_game game; /* the first member, so that the game can be cast to its profile */
    cfs_ini *ini;         /* NULL, like the path and the arrays, for cfs_profile_around */
    char *absolute_path;  /* NULL for one that is built in */
    uint32_t format;
    struct cfs_names names;
    const struct cfs_game *base;       /* the built-in game that it extends, or NULL */
    const struct cfs_console *console; /* NULL after a mistake, or with no file */
    uint32_t platform_line, extends_line;
    struct cfs_profile_matches matches;
    struct cfs_profile_release releases[CFS_PROFILE_RELEASE_LIMIT];
    size_t release_count;
    GArray *free_ranges; /* of struct cfs_free_range */
    struct cfs_extent growth;
    GPtrArray *tables; /* of struct cfs_profile_table */
    GPtrArray *art;    /* of struct cfs_profile_art */
    GPtrArray *unread; /* why other profiles were passed over; or NULL */
};

static inline const struct cfs_profile_table *cfs_profile_table_at(const cfs_profile *profile,
                                                                   size_t index)
{
    return g_ptr_array_index(profile->tables, index);
}

/* The path of a slot's file. For a table of records, the path of the slot's folder. */
const char *cfs_profile_path(cfs_catalog *catalog, const struct cfs_profile_table *table,
                             uint32_t slot);
