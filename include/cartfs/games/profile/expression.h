/* The expressions of format 2: integer arithmetic over what an image holds. There are no loops and
 * a name is defined before it is used, so the cost of each one is known once it has been read. */
#pragma once

#include "cartfs/games/profile/values.h"
#include "cartfs/image/address.h"

enum cfs_operation {
    CFS_OP_NUMBER,      /* `number` */
    CFS_OP_VARIABLE,    /* the scope's variable of index `number` */
    CFS_OP_PER_RELEASE, /* one of `per_release` */
    CFS_OP_READ,        /* the integer of `number` bytes at an offset */
    CFS_OP_READ_SIGNED,
    CFS_OP_FOLLOW, /* where the console's pointer at an offset leads; 0 is null, unless `number` */
    CFS_OP_ASSET,  /* the offset of the asset in a slot of the table of index `number` */
    CFS_OP_FIND,   /* the offset of the only occurrence of `pattern` */
    CFS_OP_OCCURS, /* whether `pattern` occurs */
    CFS_OP_CHOOSE,
    CFS_OP_OR,
    CFS_OP_AND,
    CFS_OP_EQUAL,
    CFS_OP_UNEQUAL,
    CFS_OP_LESS,
    CFS_OP_AT_MOST,
    CFS_OP_GREATER,
    CFS_OP_AT_LEAST,
    CFS_OP_BIT_OR,
    CFS_OP_BIT_AND,
    CFS_OP_SHIFT_LEFT,
    CFS_OP_SHIFT_RIGHT,
    CFS_OP_ADD,
    CFS_OP_SUBTRACT,
    CFS_OP_MULTIPLY,
    CFS_OP_DIVIDE,
    CFS_OP_REMAINDER,
};

/* Any expression may use the first. The rest exist only in a `limit`. */
enum cfs_variable {
    CFS_VARIABLE_SLOT,
    CFS_VARIABLE_BYTES,
    CFS_VARIABLE_WIDTH,
    CFS_VARIABLE_HEIGHT,
    CFS_VARIABLE_COUNT,
    CFS_VARIABLE_CELL,
    CFS_VARIABLE_FIELDS, /* the first of a record's fields */
};

/* Bytes to look for, of which some may be anything. */
struct cfs_pattern {
    struct cfs_span bytes;
    const bool *is_any; /* for each byte */
};

typedef struct cfs_expression {
    enum cfs_operation operation;
    int64_t number;
    const struct cfs_expression *operands[3];
    struct cfs_pattern pattern;
    int64_t *per_release; /* by release; negative where one has not set it */
    uint32_t line;

    /* Of the expression with all its operands. */
    uint32_t cost;
    bool uses_slot, uses_item, uses_image; /* an item is a cell, or a field of a record */
} cfs_expression;

/* What the names of a profile stand for. */
struct cfs_names {
    cfs_ini *ini;
    GHashTable *meanings;         /* a cfs_expression for each name; a table's has no operand */
    const char *const *variables; /* by enum cfs_variable; an entry may be NULL */
    size_t variable_count;
    uint32_t pattern_count;
};

/* Like the functions of values.h, these fail the `ini` after a mistake, and still return a value.
 * Expressions belong to the `ini`. */

/* Reads the expression at the start of `item`, and leaves what follows it there. */
const cfs_expression *cfs_item_take_expression(struct cfs_names *names, struct cfs_item *item);

/* Reads all of `item` as one. */
const cfs_expression *cfs_item_expression(struct cfs_names *names, struct cfs_item item);

/* NULL if the key is absent. */
const cfs_expression *cfs_section_expression(struct cfs_names *names, struct cfs_section *section,
                                             const char *key);

cfs_expression *cfs_expression_new(cfs_ini *ini, cfs_expression value);

/* NULL if the name has no meaning. Letter case, and `_` for `-`, make no difference. */
const cfs_expression *cfs_names_find(const struct cfs_names *names, const char *name);
void cfs_names_define(struct cfs_names *names, struct cfs_item name, const cfs_expression *meaning);
