#include "cartfs/games/profile/evaluate.h"

static const struct cfs_value nothing = {.type = CFS_VALUE_NOTHING};

static bool matches_at(const struct cfs_pattern *pattern, const uint8_t *bytes)
{
    for (size_t i = 0; i < pattern->bytes.size; i++) {
        if (!pattern->is_any[i] && bytes[i] != pattern->bytes.data[i]) {
            return false;
        }
    }
    return true;
}

static struct cfs_extent longest_literal(const struct cfs_pattern *pattern)
{
    struct cfs_extent longest = {0, 0};
    for (uint32_t start = 0, end = 1; end <= pattern->bytes.size; end++) {
        start = pattern->is_any[end - 1] ? end : start;
        longest = end - start > longest.length ? cfs_extent_between(start, end) : longest;
    }
    return longest;
}

/* The first occurrence at or after `from`; the image's size if there is none. */
static size_t search(const struct cfs_pattern *pattern, struct cfs_span image, size_t from)
{
    struct cfs_extent literal = longest_literal(pattern);
    size_t around = pattern->bytes.size - literal.length;
    for (; cfs_span_holds(image, from, pattern->bytes.size); from++) {
        const uint8_t *hit = memmem(image.data + from + literal.offset, image.size - from - around,
                                    pattern->bytes.data + literal.offset, literal.length);
        if (!hit) {
            break;
        }
        from = (size_t)(hit - image.data) - literal.offset;
        if (matches_at(pattern, image.data + from)) {
            return from;
        }
    }
    return image.size;
}

static struct cfs_value search_once(const cfs_expression *expression, struct cfs_span image)
{
    size_t first = search(&expression->pattern, image, 0);
    if (expression->operation == CFS_OP_OCCURS) {
        return cfs_value_of(first < image.size);
    }
    if (first == image.size) {
        return nothing;
    }
    return search(&expression->pattern, image, first + 1) == image.size
               ? cfs_value_of((int64_t)first)
               : cfs_value_broken("finds its pattern more than once");
}

static struct cfs_value look_for(const cfs_expression *expression, const struct cfs_scope *scope)
{
    struct cfs_value *known = g_hash_table_lookup(scope->searches, expression);
    if (!known) {
        known = g_new(struct cfs_value, 1);
        *known = search_once(expression, scope->image);
        g_hash_table_insert(scope->searches, (gpointer)expression, known);
    }
    return *known;
}

static struct cfs_value read_at(const cfs_expression *expression, const struct cfs_scope *scope,
                                int64_t offset)
{
    bool follows = expression->operation == CFS_OP_FOLLOW;
    size_t width = follows ? scope->pointer.width : (size_t)expression->number;
    if (offset < 0 || !cfs_span_holds(scope->image, (size_t)offset, width)) {
        return cfs_value_broken("reads outside the image");
    }
    uint32_t stored = cfs_span_int(scope->image, (size_t)offset, width, scope->pointer.order);
    if (!follows) {
        int64_t count = INT64_C(1) << 8 * width;
        bool is_negative = expression->operation == CFS_OP_READ_SIGNED && stored >= count / 2;
        return cfs_value_of(is_negative ? stored - count : stored);
    }
    uint32_t target = 0;
    if (stored == 0 && !expression->number) {
        return nothing;
    }
    return cfs_pointer_resolve(scope->pointer, (struct cfs_address){stored}, &target)
               ? cfs_value_of(target)
               : cfs_value_broken("follows a pointer that does not lead to ROM");
}

/* NOLINTBEGIN(misc-no-recursion): an expression has at most CFS_PROFILE_TERM_LIMIT terms. */

/* False if the result is undefined or far too large. */
static bool calculate(enum cfs_operation operation, int64_t left, int64_t right, int64_t *result)
{
    switch (operation) {
    case CFS_OP_SHIFT_LEFT:
    case CFS_OP_SHIFT_RIGHT:
        return right >= 0 && right < 32 &&
               calculate(operation == CFS_OP_SHIFT_LEFT ? CFS_OP_MULTIPLY : CFS_OP_DIVIDE, left,
                         INT64_C(1) << right, result);
    case CFS_OP_MULTIPLY:
        return !__builtin_mul_overflow(left, right, result);
    case CFS_OP_DIVIDE:
    case CFS_OP_REMAINDER:
        if (right != 0) {
            *result = operation == CFS_OP_DIVIDE ? left / right : left % right;
        }
        return right != 0;
    default:
        /* clang-format off */
        *result = (const int64_t[]){
            [CFS_OP_OR] = left || right,
            [CFS_OP_AND] = left && right,
            [CFS_OP_EQUAL] = left == right,
            [CFS_OP_UNEQUAL] = left != right,
            [CFS_OP_LESS] = left < right,
            [CFS_OP_AT_MOST] = left <= right,
            [CFS_OP_GREATER] = left > right,
            [CFS_OP_AT_LEAST] = left >= right,
            [CFS_OP_BIT_OR] = left | right,
            [CFS_OP_BIT_AND] = left & right,
            [CFS_OP_ADD] = left + right,
            [CFS_OP_SUBTRACT] = left - right,
        }[operation];
        /* clang-format on */
        return true;
    }
}

static struct cfs_value combine(const cfs_expression *expression, const struct cfs_scope *scope,
                                int64_t left)
{
    enum cfs_operation operation = expression->operation;
    if ((operation == CFS_OP_OR && left) || (operation == CFS_OP_AND && !left)) {
        return cfs_value_of(left != 0);
    }
    struct cfs_value right = cfs_evaluate(expression->operands[1], scope);
    int64_t result = 0;
    if (right.type != CFS_VALUE_NUMBER) {
        return right;
    }
    return calculate(operation, left, right.number, &result) && result <= UINT32_MAX &&
                   result >= -(int64_t)UINT32_MAX
               ? cfs_value_of(result)
               : cfs_value_broken("divides by zero, or passes 32 bits");
}

static struct cfs_value evaluate_leaf(const cfs_expression *expression,
                                      const struct cfs_scope *scope)
{
    switch (expression->operation) {
    case CFS_OP_VARIABLE:
        return cfs_value_of(scope->variables[expression->number]);
    case CFS_OP_PER_RELEASE:
        return cfs_value_of(expression->per_release[scope->release]);
    case CFS_OP_FIND:
    case CFS_OP_OCCURS:
        return look_for(expression, scope);
    default:
        return cfs_value_of(expression->number);
    }
}

struct cfs_value cfs_evaluate(const cfs_expression *expression, const struct cfs_scope *scope)
{
    if (!expression->operands[0]) {
        return evaluate_leaf(expression, scope);
    }
    struct cfs_value first = cfs_evaluate(expression->operands[0], scope);
    if (first.type != CFS_VALUE_NUMBER) {
        return first;
    }
    switch (expression->operation) {
    case CFS_OP_READ:
    case CFS_OP_READ_SIGNED:
    case CFS_OP_FOLLOW:
        return read_at(expression, scope, first.number);
    case CFS_OP_ASSET:
        return scope->find_asset(scope, (size_t)expression->number, first.number);
    case CFS_OP_CHOOSE:
        return cfs_evaluate(expression->operands[first.number ? 1 : 2], scope);
    default:
        return combine(expression, scope, first.number);
    }
}

/* NOLINTEND(misc-no-recursion) */

bool cfs_evaluate_test(const cfs_expression *expression, const struct cfs_scope *scope)
{
    struct cfs_value value = cfs_evaluate(expression, scope);
    return value.type == CFS_VALUE_NUMBER && value.number != 0;
}
