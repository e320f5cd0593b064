/* Reads expressions, by precedence climbing. */
#include "cartfs/games/profile/evaluate.h"
#include "cartfs/games/profile/profile.h"

#define NAME_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* A sign comes before any shorter one that it begins with. Unlike in C, & and | bind more tightly
 * than comparisons. */
static const struct binary {
    const char *sign;
    enum cfs_operation operation;
    int precedence;
} binaries[] = {
    {"||", CFS_OP_OR, 1},         {"&&", CFS_OP_AND, 2},         {"==", CFS_OP_EQUAL, 3},
    {"!=", CFS_OP_UNEQUAL, 3},    {"<=", CFS_OP_AT_MOST, 3},     {">=", CFS_OP_AT_LEAST, 3},
    {"<<", CFS_OP_SHIFT_LEFT, 6}, {">>", CFS_OP_SHIFT_RIGHT, 6}, {"<", CFS_OP_LESS, 3},
    {">", CFS_OP_GREATER, 3},     {"|", CFS_OP_BIT_OR, 4},       {"&", CFS_OP_BIT_AND, 5},
    {"+", CFS_OP_ADD, 7},         {"-", CFS_OP_SUBTRACT, 7},     {"*", CFS_OP_MULTIPLY, 8},
    {"/", CFS_OP_DIVIDE, 8},      {"%", CFS_OP_REMAINDER, 8},
};

static const struct built_in {
    const char *name;
    enum cfs_operation operation;
    int64_t number;
} built_ins[] = {
    {"u8", CFS_OP_READ, 1},        {"u16", CFS_OP_READ, 2},
    {"u24", CFS_OP_READ, 3},       {"u32", CFS_OP_READ, 4},
    {"s8", CFS_OP_READ_SIGNED, 1}, {"s16", CFS_OP_READ_SIGNED, 2},
    {"ptr", CFS_OP_FOLLOW, 0},     {"find", CFS_OP_FIND, 0},
    {"occurs", CFS_OP_OCCURS, 0},  {"slot", CFS_OP_VARIABLE, CFS_VARIABLE_SLOT},
};

static char *plain_name(const char *name)
{
    return g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
}

static const struct built_in *find_built_in(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(built_ins); i++) {
        if (g_ascii_strcasecmp(built_ins[i].name, name) == 0) {
            return &built_ins[i];
        }
    }
    return NULL;
}

const cfs_expression *cfs_names_find(const struct cfs_names *names, const char *name)
{
    g_autofree char *plain = plain_name(name);
    return g_hash_table_lookup(names->meanings, plain);
}

void cfs_names_define(struct cfs_names *names, struct cfs_item name, const cfs_expression *meaning)
{
    const cfs_expression *earlier = cfs_names_find(names, name.text);
    if (earlier) {
        cfs_ini_fail(names->ini, name.line, "line %u already defines `%s`; rename one",
                     earlier->line, name.text);
    } else if (find_built_in(name.text)) {
        cfs_ini_fail(names->ini, name.line, "expressions use `%s` themselves; choose another name",
                     name.text);
    }
    cfs_expression *named = cfs_ini_keep(names->ini, g_memdup2(meaning, sizeof *meaning));
    named->line = name.line;
    g_hash_table_insert(names->meanings, cfs_ini_keep(names->ini, plain_name(name.text)), named);
}

cfs_expression *cfs_expression_new(cfs_ini *ini, cfs_expression value)
{
    enum cfs_operation operation = value.operation;
    bool is_constant = value.operands[0] && operation >= CFS_OP_CHOOSE;
    value.cost = 1;
    value.uses_slot = operation == CFS_OP_VARIABLE && value.number == CFS_VARIABLE_SLOT;
    value.uses_item = operation == CFS_OP_VARIABLE && value.number >= CFS_VARIABLE_CELL;
    value.uses_image = operation >= CFS_OP_READ && operation <= CFS_OP_OCCURS;
    for (size_t i = 0; i < G_N_ELEMENTS(value.operands) && value.operands[i]; i++) {
        const cfs_expression *operand = value.operands[i];
        is_constant &= operand->operation == CFS_OP_NUMBER;
        value.cost += operand->cost;
        value.uses_slot |= operand->uses_slot;
        value.uses_item |= operand->uses_item;
        value.uses_image |= operand->uses_image;
    }
    bool is_too_long = value.cost > CFS_PROFILE_TERM_LIMIT;
    struct cfs_value folded =
        is_constant ? cfs_evaluate(&value, &(struct cfs_scope){0}) : cfs_value_of(0);
    if (is_too_long) {
        cfs_ini_fail(ini, value.line,
                     "with its names written out, the expression has more than %d terms; "
                     "simplify it",
                     CFS_PROFILE_TERM_LIMIT);
    } else if (folded.type != CFS_VALUE_NUMBER) {
        cfs_ini_fail(ini, value.line, "the expression %s; correct it", folded.why);
    }
    if (is_constant || is_too_long) {
        value = (cfs_expression){.number = folded.number, .line = value.line, .cost = 1};
    }
    return cfs_ini_keep(ini, g_memdup2(&value, sizeof value));
}

struct parser {
    struct cfs_names *names;
    struct cfs_item *item;
};

static const cfs_expression *make(const struct parser *parser, cfs_expression value)
{
    value.line = parser->item->line;
    return cfs_expression_new(parser->names->ini, value);
}

static void advance(const struct parser *parser, size_t length)
{
    parser->item->text += length + strspn(parser->item->text + length, " \t");
}

static bool accept(const struct parser *parser, const char *sign)
{
    bool is_there = g_str_has_prefix(parser->item->text, sign);
    advance(parser, is_there ? strlen(sign) : 0);
    return is_there;
}

static void fail_expecting(const struct parser *parser, const char *what)
{
    const char *rest = parser->item->text;
    cfs_ini_fail(parser->names->ini, parser->item->line, "expected %s %s%s%s", what,
                 *rest ? "before `" : "at the end of the value", rest, *rest ? "`" : "");
}

static void expect(const struct parser *parser, const char *sign)
{
    g_autofree char *quoted = g_strdup_printf("`%s`", sign);
    if (!accept(parser, sign)) {
        fail_expecting(parser, quoted);
    }
}

static struct cfs_pattern parse_pattern(const struct parser *parser)
{
    cfs_ini *ini = parser->names->ini;
    uint8_t *bytes = cfs_ini_keep(ini, g_malloc0(strlen(parser->item->text) + 1));
    bool *is_any = cfs_ini_keep(ini, g_new0(bool, strlen(parser->item->text) + 1));
    size_t size = 0;
    expect(parser, "\"");
    for (;; size++) {
        const char *text = parser->item->text;
        if (g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1])) {
            bytes[size] =
                (uint8_t)(g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
            advance(parser, 2);
        } else if (size > 0 && accept(parser, "??")) {
            is_any[size] = true;
        } else {
            break;
        }
    }
    if (size == 0 || !accept(parser, "\"")) {
        cfs_ini_fail(ini, parser->item->line,
                     "a pattern is hex bytes in quotes, with ?? for any byte but the first, such "
                     "as \"4e ?? 75\"");
    } else if (++parser->names->pattern_count > CFS_PROFILE_PATTERN_LIMIT) {
        cfs_ini_fail(ini, parser->item->line, "a profile has at most %d patterns; use offsets",
                     CFS_PROFILE_PATTERN_LIMIT);
    }
    return (struct cfs_pattern){{bytes, size}, is_any};
}

/* NOLINTBEGIN(misc-no-recursion): a line's length bounds the depth. */

static const cfs_expression *parse_whole(const struct parser *parser);

static const cfs_expression *parse_brackets(const struct parser *parser)
{
    expect(parser, "[");
    const cfs_expression *inside = parse_whole(parser);
    expect(parser, "]");
    return inside;
}

static const cfs_expression *parse_built_in(const struct parser *parser,
                                            const struct built_in *built_in)
{
    cfs_expression value = {.operation = built_in->operation, .number = built_in->number};
    if (value.operation == CFS_OP_FIND || value.operation == CFS_OP_OCCURS) {
        value.pattern = parse_pattern(parser);
    } else if (value.operation != CFS_OP_VARIABLE) {
        value.operands[0] = parse_brackets(parser);
    }
    return make(parser, value);
}

static const cfs_expression *parse_name(const struct parser *parser, const char *name)
{
    const struct cfs_names *names = parser->names;
    for (size_t i = names->variable_count; i-- > 0;) {
        if (names->variables[i] && g_ascii_strcasecmp(names->variables[i], name) == 0) {
            return make(parser, (cfs_expression){.operation = CFS_OP_VARIABLE, .number = (int)i});
        }
    }
    if (find_built_in(name)) {
        return parse_built_in(parser, find_built_in(name));
    }
    const cfs_expression *meaning = cfs_names_find(names, name);
    if (!meaning) {
        cfs_ini_fail(names->ini, parser->item->line,
                     "`%s` has no meaning here; define it above, begin a hex number with 0x, and "
                     "put spaces around a minus sign",
                     name);
        return make(parser, (cfs_expression){0});
    }
    if (meaning->operation != CFS_OP_ASSET || meaning->operands[0]) {
        return meaning;
    }
    cfs_expression asset = *meaning;
    asset.operands[0] =
        *parser->item->text == '[' ? parse_brackets(parser) : make(parser, (cfs_expression){0});
    return make(parser, asset);
}

static const cfs_expression *parse_operand(const struct parser *parser)
{
    const char *text = parser->item->text;
    if (accept(parser, "(")) {
        const cfs_expression *inside = parse_whole(parser);
        expect(parser, ")");
        return inside;
    }
    if (accept(parser, "-") || accept(parser, "!")) {
        const cfs_expression *operand = parse_operand(parser);
        return make(parser,
                    (cfs_expression){.operation = *text == '-' ? CFS_OP_SUBTRACT : CFS_OP_EQUAL,
                                     .operands = {make(parser, (cfs_expression){0}), operand}});
    }
    bool is_name = g_ascii_isalpha(*text);
    size_t length = strspn(text, is_name ? NAME_LETTERS "-" : NAME_LETTERS "$");
    g_autofree char *word = g_strndup(text, length);
    if (length == 0) {
        fail_expecting(parser, "a number or a name");
    }
    advance(parser, length);
    struct cfs_item number = {word, parser->item->line};
    return is_name ? parse_name(parser, word)
                   : make(parser, (cfs_expression){.number = cfs_item_number(
                                                       parser->names->ini, number, 0, UINT32_MAX)});
}

static const struct binary *next_binary(const struct parser *parser)
{
    for (size_t i = 0; i < G_N_ELEMENTS(binaries); i++) {
        if (g_str_has_prefix(parser->item->text, binaries[i].sign)) {
            return &binaries[i];
        }
    }
    return NULL;
}

/* Reads operands for as long as the signs between them bind more tightly than `precedence`. */
static const cfs_expression *parse_above(const struct parser *parser, int precedence)
{
    const cfs_expression *left = parse_operand(parser);
    for (const struct binary *binary = next_binary(parser);
         binary && binary->precedence > precedence; binary = next_binary(parser)) {
        advance(parser, strlen(binary->sign));
        const cfs_expression *right = parse_above(parser, binary->precedence);
        left = make(parser,
                    (cfs_expression){.operation = binary->operation, .operands = {left, right}});
    }
    return left;
}

static const cfs_expression *parse_whole(const struct parser *parser)
{
    cfs_expression choice = {.operation = CFS_OP_CHOOSE, .operands = {parse_above(parser, 0)}};
    if (!accept(parser, "?")) {
        return choice.operands[0];
    }
    choice.operands[1] = parse_whole(parser);
    expect(parser, ":");
    choice.operands[2] = parse_whole(parser);
    return make(parser, choice);
}

/* NOLINTEND(misc-no-recursion) */

const cfs_expression *cfs_item_take_expression(struct cfs_names *names, struct cfs_item *item)
{
    return parse_whole(&(struct parser){names, item});
}

const cfs_expression *cfs_item_expression(struct cfs_names *names, struct cfs_item item)
{
    const cfs_expression *expression = cfs_item_take_expression(names, &item);
    cfs_item_finish(names->ini, item);
    return expression;
}

const cfs_expression *cfs_section_expression(struct cfs_names *names, struct cfs_section *section,
                                             const char *key)
{
    struct cfs_item item = cfs_section_item(section, key);
    return item.text ? cfs_item_expression(names, item) : NULL;
}
