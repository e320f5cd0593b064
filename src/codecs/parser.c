/* Works from the end of the input to its start. The best length within a band is a range minimum
 * over the costs already known, which a sparse table answers in two reads. */
#include "cartfs/codecs/parser.h"

/* A cost in the high 32 bits and a position in the low 32, so that one comparison also breaks ties.
 * The position is inverted when the longest token should win. */
typedef uint64_t ranked_cost;

#define COST_UNIT ((ranked_cost)1 << 32)
#define UNREACHED UINT64_MAX

/* Level k of a position's row is the least of the 2^k costs from that position on, which lie
 * 2^stride_log positions apart. Only the rows that the longest command can reach are kept, in a
 * ring. */
struct minima {
    ranked_cost *rows;
    size_t ring_mask;
    unsigned levels;
    unsigned stride_log;
};

static unsigned floor_log2(size_t value)
{
    return g_bit_storage(value) - 1;
}

/* The most units that the command can cover anywhere in the input. */
static size_t greatest_reach(const struct cfs_codec_command *command, size_t size)
{
    uint16_t greatest = 0;
    for (size_t at = 0; command->reach && at < size; at++) {
        greatest = MAX(greatest, command->reach[at]);
    }
    return command->reach ? greatest : size;
}

/* A table that is just large enough for the commands with this pricing. */
static struct minima minima_new(const struct cfs_codec_command *commands, size_t count, size_t size,
                                enum cfs_pricing pricing)
{
    unsigned stride_log = pricing == CFS_PRICE_EVEN_LENGTHS;
    size_t longest = 1;
    size_t widest = 1;
    for (size_t i = 0; i < count; i++) {
        size_t reach = commands[i].pricing == pricing ? greatest_reach(&commands[i], size) : 0;
        for (const struct cfs_band *band = commands[i].bands;
             band->shortest && band->shortest <= reach; band++) {
            size_t last = MIN(band->longest, reach);
            longest = MAX(longest, last);
            widest = MAX(widest, ((last - band->shortest) >> stride_log) + 1);
        }
    }
    size_t ring = (size_t)1 << g_bit_storage(longest);
    unsigned levels = floor_log2(widest) + 1;
    return (struct minima){g_new0(ranked_cost, ring * levels), ring - 1, levels, stride_log};
}

static inline ranked_cost *minima_row(struct minima minima, size_t at)
{
    return minima.rows + (at & minima.ring_mask) * minima.levels;
}

/* Levels that span past the end of the input are meaningless, and never asked for. */
static inline void minima_prepend(struct minima minima, size_t at, ranked_cost cost)
{
    ranked_cost *row = minima_row(minima, at);
    row[0] = cost;
    for (size_t level = 1, half = 1U << minima.stride_log; level < minima.levels;
         level++, half *= 2) {
        ranked_cost second_half = minima_row(minima, at + half)[level - 1];
        cost = MIN(cost, second_half);
        row[level] = cost;
    }
}

static inline ranked_cost minima_least(struct minima minima, size_t first, size_t last)
{
    size_t count = ((last - first) >> minima.stride_log) + 1;
    unsigned level = floor_log2(count);
    size_t second = first + ((count - ((size_t)1 << level)) << minima.stride_log);
    ranked_cost front = minima_row(minima, first)[level];
    ranked_cost back = minima_row(minima, second)[level];
    return MIN(front, back);
}

/* The least, over the lengths that a command may have at `at`, of its price plus the cost of the
 * rest of the input. */
static inline ranked_cost cheapest_landing(struct minima minima, const struct cfs_band *band,
                                           size_t at, size_t reach)
{
    ranked_cost best = UNREACHED;
    for (; band->shortest && band->shortest <= reach; band++) {
        ranked_cost cost =
            minima_least(minima, at + band->shortest, at + MIN(band->longest, reach));
        best = MIN(best, cost + band->price * COST_UNIT);
    }
    return best;
}

struct cfs_token *cfs_parse(const struct cfs_codec_command *commands, size_t command_count,
                            size_t size, enum cfs_ties ties)
{
    struct minima minima[CFS_PRICINGS];
    for (enum cfs_pricing pricing = 0; pricing < CFS_PRICINGS; pricing++) {
        minima[pricing] = minima_new(commands, command_count, size, pricing);
    }
    uint32_t inversion = ties == CFS_TIES_LONGEST ? UINT32_MAX : 0;
    struct cfs_token *tokens = g_new(struct cfs_token, size);

    ranked_cost best = 0;
    for (size_t at = size; at-- > 0;) {
        ranked_cost next = (best & ~(COST_UNIT - 1)) | ((at + 1) ^ inversion);
        minima_prepend(minima[CFS_PRICE_FLAT], at + 1, next);
        minima_prepend(minima[CFS_PRICE_EVEN_LENGTHS], at + 1, next);
        /* Adding the position makes a price for each unit the same for every length. */
        minima_prepend(minima[CFS_PRICE_EACH_UNIT], at + 1, next + (at + 1) * COST_UNIT);

        best = UNREACHED;
        size_t chosen = 0;
        for (size_t i = 0; i < command_count; i++) {
            const struct cfs_codec_command *command = &commands[i];
            size_t reach = command->reach ? MIN(command->reach[at], size - at) : size - at;
            if (reach < command->bands->shortest) {
                continue;
            }
            ranked_cost cost = command->operand_price * COST_UNIT;
            cost += cheapest_landing(minima[command->pricing], command->bands, at, reach);
            cost -= command->pricing == CFS_PRICE_EACH_UNIT ? at * COST_UNIT : 0;
            if (cost / COST_UNIT < best / COST_UNIT) {
                chosen = i;
                best = cost;
            }
        }
        g_assert(best != UNREACHED);
        size_t landing = (uint32_t)best ^ inversion;
        tokens[at] = (struct cfs_token){(uint16_t)chosen, (uint16_t)(landing - at)};
    }
    for (enum cfs_pricing pricing = 0; pricing < CFS_PRICINGS; pricing++) {
        g_free(minima[pricing].rows);
    }
    return tokens;
}
