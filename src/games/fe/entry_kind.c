/* The fields of a chapter's entry, in each of its four lengths. */
#include "cartfs/games/fe/changes.h"
#include "cartfs/games/fe/kinds.h"

#define FIELD(field_name, at, bytes)                                                               \
    {                                                                                              \
        .name = (field_name), .offset = (at), .width = (bytes)                                     \
    }

/* Bytes that are not interpreted are shown as stored, under their offset, so that the text of an
 * entry holds all of it but the name pointer. */
#define BYTES(hex, bytes)                                                                          \
    {                                                                                              \
        .name = "at_" #hex, .offset = 0x##hex, .width = (bytes), .order = CFS_BIG_ENDIAN           \
    }
#define SIXTEEN_BYTES(digit)                                                                       \
    BYTES(digit##0, 4), BYTES(digit##4, 4), BYTES(digit##8, 4), BYTES(digit##c, 4)

#define FIELDS_TO_30                                                                               \
    FIELD("tileset", 0x04, 1), FIELD("tileset2", 0x05, 1), FIELD("palette", 0x06, 1),              \
        FIELD("tile-config", 0x07, 1), FIELD("map", 0x08, 1), FIELD("tile-animation", 0x09, 1),    \
        FIELD("palette-animation", 0x0A, 1), FIELD("map-changes", 0x0B, 1), FIELD("fog", 0x0C, 1), \
        BYTES(0d, 3), SIXTEEN_BYTES(1), SIXTEEN_BYTES(2)

#define FIELDS_TO_70                                                                               \
    FIELDS_TO_30, SIXTEEN_BYTES(3), SIXTEEN_BYTES(4), SIXTEEN_BYTES(5), SIXTEEN_BYTES(6)

/* The last field is there only once a patch has lengthened the entries. */
static const struct cfs_field fe6_fields[] = {
    FIELDS_TO_30,
    BYTES(30, 4),
    BYTES(34, 4),
    FIELD("title-text", 0x38, 2),
    FIELD("events", 0x3A, 1),
    FIELD("world-map-events", 0x3B, 1),
    BYTES(3c, 4),
    BYTES(40, 4),
    BYTES(44, 4),
};

/* FE7J's are the same. */
static const struct cfs_field fe8_fields[] = {
    FIELDS_TO_70, FIELD("title-text", 0x70, 2),
    BYTES(72, 2), FIELD("events", 0x74, 1),
    BYTES(75, 3), BYTES(78, 4),
    BYTES(7c, 4), SIXTEEN_BYTES(8),
    BYTES(90, 4),
};

static const struct cfs_field fe7u_fields[] = {
    FIELDS_TO_70,
    BYTES(70, 4),
    FIELD("title-text", 0x74, 2),
    BYTES(76, 2),
    FIELD("events", 0x78, 1),
    BYTES(79, 3),
    BYTES(7c, 4),
    SIXTEEN_BYTES(8),
    BYTES(90, 4),
    BYTES(94, 4),
};

#define ENTRY(bytes, entry_fields, count_of_fields)                                                \
    {                                                                                              \
        .noun = "chapter entry",                                                                   \
        .shape = {.type = CFS_SHAPE_RECORDS,                                                       \
                  .records = {.fields = (entry_fields),                                            \
                              .field_count = (count_of_fields),                                    \
                              .size = (bytes),                                                     \
                              .count = 1}},                                                        \
        .placement = {.why_immovable = "it is a row of the chapter table"}, .size = (bytes),       \
        .cross_check = cfs_fe_changes_cross_check, .store = cfs_fe_entry_store,                    \
    }

static const struct cfs_kind kinds[] = {
    ENTRY(68, fe6_fields, G_N_ELEMENTS(fe6_fields) - 1),
    ENTRY(72, fe6_fields, G_N_ELEMENTS(fe6_fields)),
    ENTRY(148, fe8_fields, G_N_ELEMENTS(fe8_fields)),
    ENTRY(152, fe7u_fields, G_N_ELEMENTS(fe7u_fields)),
};

const struct cfs_kind *cfs_fe_entry_kind(const struct cfs_fe_layout *layout)
{
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (kinds[i].size == layout->entry_size) {
            return &kinds[i];
        }
    }
    g_assert_not_reached();
}
