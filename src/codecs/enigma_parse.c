/* A shortest path over a position and the counter's value, which is more state than the shared
 * parser has. It is found from the end of the input, with a lane of costs for each value.
 *
 * A lane differs from the costs without any counter only by a constant, except for a stretch before
 * each place where its word occurs. So a lane is kept as that difference, is computed only when it
 * is asked for, and jumps ahead once the difference has settled. */
#include "cartfs/codecs/enigma_parse.h"

/* Bits in the high part. The low part is the position where the counter is next used. */
typedef int64_t ranked_cost;

#define BIT ((ranked_cost)1 << 16)
#define NEVER (BIT - 1)
#define IMPOSSIBLE (BIT << 24) /* the price of a value that the header cannot hold */

enum {
    SHORT_COMMAND_BITS = 6,
    LONG_COMMAND_BITS = 7,

    /* In noise a lane may never settle. It is then made to after this many steps divided by the
     * number of words, which keeps the time bounded and can cost a few bits. */
    STEP_BUDGET = 1 << 20,
};

/* What the commands other than the counter can do at one position. */
struct place {
    ranked_cost value_price;
    uint8_t common_reach;
    uint8_t reach[3]; /* of ENIGMA_REPEAT, ENIGMA_RISE and ENIGMA_FALL */
    uint8_t furthest; /* the index of the greatest of those */
};

struct parse {
    const uint16_t *words;
    size_t count;
    struct place *places;
    ranked_cost *plain_cost; /* from each position to the end, if the counter is not used */
    size_t patience;
};

struct lane {
    size_t at;
    ranked_cost difference[ENIGMA_LONGEST]; /* a ring, for `at` and the positions after it */
    size_t settled;                         /* how many of those, from `at` on, are equal */
};

static struct place *survey(const uint16_t *words, size_t count, struct cfs_enigma_header header)
{
    static const int steps[] = {0, 1, -1};
    struct place *places = g_new0(struct place, count + 1);
    for (size_t at = count; at-- > 0;) {
        struct place *place = &places[at];
        place->value_price = words[at] & ~header.value_mask
                                 ? IMPOSSIBLE
                                 : __builtin_popcount(header.value_mask) * BIT;
        if (words[at] == header.common) {
            place->common_reach = (uint8_t)MIN(place[1].common_reach + 1, ENIGMA_LONGEST);
        }
        for (uint8_t i = 0; i < 3; i++) {
            bool goes_on = at + 1 < count && words[at + 1] == (uint16_t)(words[at] + steps[i]);
            place->reach[i] = (uint8_t)(goes_on ? MIN(place[1].reach[i] + 1, ENIGMA_LONGEST) : 1);
            place->furthest = place->reach[i] > 1 ? i : place->furthest;
        }
    }
    return places;
}

struct choice {
    ranked_cost cost;
    struct cfs_token token;
};

static inline void consider(struct choice *best, ranked_cost cost, unsigned command, size_t length)
{
    if (cost < best->cost) {
        *best = (struct choice){cost, {(uint16_t)command, (uint16_t)length}};
    }
}

/* The best command other than the counter, of at most `room` words. `after[n]` is the cost from n
 * words further on. */
static inline struct choice choose(const struct place *place, size_t room, const ranked_cost *after)
{
    struct choice best = {.cost = INT64_MAX};
    for (size_t length = MIN(place->common_reach, room); length > 0; length--) {
        consider(&best, SHORT_COMMAND_BITS * BIT + after[length], ENIGMA_COMMON, length);
    }
    ranked_cost price = LONG_COMMAND_BITS * BIT + place->value_price;
    for (size_t length = MIN(place->reach[place->furthest], room); length > 0; length--) {
        consider(&best, price + after[length], ENIGMA_REPEAT + place->furthest, length);
    }
    for (size_t length = 2; length <= MIN(ENIGMA_LONGEST - 1, room); length++) {
        price += place[length - 1].value_price;
        consider(&best, price + after[length], ENIGMA_LIST, length);
    }
    return best;
}

/* Covers [start, end) without the counter. `cost` receives the cost from each position to `end`. */
static void cover(const struct parse *parse, size_t start, size_t end, ranked_cost *cost,
                  struct cfs_token *tokens)
{
    cost[end] = NEVER;
    for (size_t at = end; at-- > start;) {
        struct choice best = choose(&parse->places[at], end - at, &cost[at]);
        cost[at] = best.cost;
        tokens[at] = best.token;
    }
}

static ranked_cost lane_cost(const struct parse *parse, const struct lane *lane, size_t at)
{
    return parse->plain_cost[at] + lane->difference[at % ENIGMA_LONGEST];
}

/* Sets the cost at the lane's own position. */
static void lane_set(const struct parse *parse, struct lane *lane, ranked_cost cost, size_t settled)
{
    ranked_cost difference = cost - parse->plain_cost[lane->at];
    bool is_same = difference == lane->difference[(lane->at + 1) % ENIGMA_LONGEST];
    lane->settled = is_same ? settled + 1 : 1;
    lane->difference[lane->at % ENIGMA_LONGEST] = difference;
}

static void lane_settle(struct lane *lane)
{
    ranked_cost worst = INT64_MIN;
    for (size_t i = 0; i < ENIGMA_LONGEST; i++) {
        worst = MAX(worst, lane->difference[i]);
    }
    for (size_t i = 0; i < ENIGMA_LONGEST; i++) {
        lane->difference[i] = worst;
    }
    lane->settled = ENIGMA_LONGEST;
}

/* Moves a lane back to `to`, over words that do not use the counter, and returns its cost there. */
static ranked_cost lane_advance(const struct parse *parse, struct lane *lane, size_t to)
{
    for (size_t steps = 0; lane->at > to && lane->settled < ENIGMA_LONGEST; steps++) {
        size_t at = --lane->at;
        size_t room = MIN(ENIGMA_LONGEST, parse->count - at);
        ranked_cost after[ENIGMA_LONGEST + 1] = {0};
        for (size_t length = 1; length <= room; length++) {
            after[length] = lane_cost(parse, lane, at + length);
        }
        lane_set(parse, lane, choose(&parse->places[at], room, after).cost, lane->settled);
        if (steps == parse->patience) {
            lane_settle(lane);
        }
    }
    lane->at = to;
    return lane_cost(parse, lane, to);
}

/* Lets a lane use the counter at `at`, if `cost` is less than it could otherwise get. */
static void lane_offer(const struct parse *parse, struct lane *lane, size_t at, ranked_cost cost)
{
    if (cost < lane_advance(parse, lane, at)) {
        lane_set(parse, lane, cost, 0);
    }
}

static struct lane *lane_new(const struct parse *parse)
{
    struct lane *lane = g_new(struct lane, 1);
    *lane = (struct lane){.at = parse->count, .settled = ENIGMA_LONGEST};
    return lane;
}

static struct lane *lane_for(const struct parse *parse, GHashTable *lanes, uint16_t counter)
{
    struct lane *lane = g_hash_table_lookup(lanes, GUINT_TO_POINTER(counter));
    if (!lane) {
        lane = lane_new(parse);
        g_hash_table_insert(lanes, GUINT_TO_POINTER(counter), lane);
    }
    return lane;
}

/* The best way on from each position, given that the counter is used there or has just been. */
struct use {
    uint8_t length;    /* of the counter command that starts here */
    ranked_cost after; /* from here on, if a counter command ends here */
};

/* Fills `uses`, and returns where the counter is first used. */
static size_t plan_counter(const struct parse *parse, struct use *uses)
{
    g_autoptr(GHashTable) lanes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree struct lane *unstarted = lane_new(parse); /* the header can give it any value */
    uses[parse->count].after = NEVER;
    for (size_t at = parse->count; at-- > 0;) {
        struct choice best = {.cost = INT64_MAX};
        for (size_t length = parse->places[at].reach[ENIGMA_RISE - ENIGMA_REPEAT]; length > 0;
             length--) {
            consider(&best, uses[at + length].after, ENIGMA_COUNTER, length);
        }
        uses[at].length = (uint8_t)best.token.length;
        ranked_cost cost = (best.cost / BIT + SHORT_COMMAND_BITS) * BIT + (ranked_cost)at;
        lane_offer(parse, unstarted, at, cost);
        lane_offer(parse, lane_for(parse, lanes, parse->words[at]), at, cost);
        if (at > 0) {
            struct lane *next = lane_for(parse, lanes, (uint16_t)(parse->words[at - 1] + 1));
            uses[at].after = lane_advance(parse, next, at);
        }
    }
    return (size_t)(lane_cost(parse, unstarted, 0) % BIT);
}

/* A quick test that rules out most headers whose values are too narrow. A word that no value can
 * hold, and that continues no run, must come from the counter. The counter cannot rise by more than
 * one for each word, so it cannot give two such words that differ by more than their distance. */
static bool counter_may_suffice(const uint16_t *words, size_t count,
                                struct cfs_enigma_header header)
{
    size_t last = count;
    for (size_t at = 0; at < count; at++) {
        bool continues_run = at > 0 && (uint16_t)(words[at] - words[at - 1] + 1) <= 2;
        if (!(words[at] & ~header.value_mask) || words[at] == header.common || continues_run) {
            continue;
        }
        if (last < count && (uint16_t)(words[at] - words[last]) > at - last) {
            return false;
        }
        last = at;
    }
    return true;
}

struct cfs_token *cfs_enigma_parse(const uint16_t *words, size_t count,
                                   struct cfs_enigma_header header)
{
    if (!counter_may_suffice(words, count, header)) {
        return NULL;
    }
    g_autofree struct place *places = survey(words, count, header);
    g_autofree ranked_cost *cost = g_new(ranked_cost, count + 1);
    g_autofree struct cfs_token *tokens = g_new0(struct cfs_token, count + 1);
    g_autofree struct use *uses = g_new0(struct use, count + 1);
    struct parse parse = {words, count, places, cost, STEP_BUDGET / (count + 1)};
    cover(&parse, 0, count, cost, tokens);

    size_t next_use = plan_counter(&parse, uses);
    for (size_t at = 0; at < count;) {
        size_t end = MIN(next_use, count);
        cover(&parse, at, end, cost, tokens);
        if (cost[at] >= IMPOSSIBLE) {
            return NULL;
        }
        tokens[end] = (struct cfs_token){ENIGMA_COUNTER, uses[end].length};
        at = end + uses[end].length;
        next_use = (size_t)(uses[at].after % BIT);
    }
    return g_steal_pointer(&tokens);
}
