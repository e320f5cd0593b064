/* Evaluates an expression for one image and one slot. */
#pragma once

#include "cartfs/games/profile/expression.h"

enum cfs_value_type {
    CFS_VALUE_NUMBER,
    CFS_VALUE_NOTHING, /* it passes through a null pointer or an empty slot, or finds no pattern */
    CFS_VALUE_BROKEN,
};

struct cfs_value {
    enum cfs_value_type type;
    int64_t number;  /* of at most 32 bits and a sign */
    const char *why; /* it is broken, as words that can follow "the expression" */
};

/* An expression that does not use the image needs only `release` and `variables`. */
struct cfs_scope {
    size_t release;
    int64_t *variables;
    struct cfs_span image;
    struct cfs_pointer_format pointer; /* the console's; it also gives the byte order */
    GHashTable *searches;              /* the result of each pattern's search, by its expression */
    struct cfs_value (*find_asset)(const struct cfs_scope *scope, size_t table, int64_t slot);
};

struct cfs_value cfs_evaluate(const cfs_expression *expression, const struct cfs_scope *scope);

/* Whether it gives a number other than 0. */
bool cfs_evaluate_test(const cfs_expression *expression, const struct cfs_scope *scope);

static inline struct cfs_value cfs_value_of(int64_t number)
{
    return (struct cfs_value){.number = number};
}

static inline struct cfs_value cfs_value_broken(const char *why)
{
    return (struct cfs_value){.type = CFS_VALUE_BROKEN, .why = why};
}
