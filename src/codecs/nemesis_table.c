/* The best codes depend on how runs are split into pieces, and the best splits on the codes, so no
 * exact method is known. Each colour keeps a menu: for each share of the code space, the cheapest
 * set of codes found so far. A knapsack over the menus divides the space among the colours. Then
 * the sets near each chosen one are added to the menus, and so on until the choice stays. */
#include "cartfs/codecs/nemesis_table.h"

enum {
    /* A code of n bits takes 256 >> n of the values of a byte. The escape takes the last four. */
    CODE_SPACE = 252,
    ENTRY_BITS = 16,
    COLOUR_BITS = 8, /* the byte that selects a colour which has entries */
    MAX_ROUNDS = 24,

    /* After this many rounds, a search that is behind by more than one part in HOPELESS stops. */
    TRIAL_ROUNDS = 2,
    HOPELESS = 25,
};

/* The lengths of one colour's codes, 4 bits each, with the piece of 1 pixel lowest. */
typedef uint32_t code_set;

/* A size in bits in the high half, and what gives that size in the low half. */
typedef uint64_t priced;

#define BIT_PRICE ((priced)1 << 32)
#define UNPRICED (UINT64_MAX / 2)

struct colour {
    /* The runs by length. runs[p - 1] has each run that is too long to be listed shortened by whole
     * pieces of p pixels, and cut[p - 1] counts those pieces. */
    uint32_t runs[NEMESIS_LONGEST_PIECE][NEMESIS_LONGEST_SPLIT + 1];
    uint32_t cut[NEMESIS_LONGEST_PIECE];
    size_t longest; /* listed */

    priced menu[CODE_SPACE + 1]; /* code sets, by the space that they take */
    code_set chosen;
    bool is_explored; /* the menu has the sets near the chosen one */
};

static unsigned code_bits(code_set codes, size_t piece)
{
    return codes >> 4 * (piece - 1) & 15;
}

static code_set with_code(code_set codes, size_t piece, unsigned bits)
{
    return (codes & ~(15U << 4 * (piece - 1))) | bits << 4 * (piece - 1);
}

static size_t space_of_code(unsigned bits)
{
    return bits ? 256U >> bits : 0;
}

static size_t space_of(code_set codes)
{
    size_t space = 0;
    for (; codes; codes >>= 4) {
        space += space_of_code(codes & 15);
    }
    return space;
}

static void count_run(struct colour *colour, size_t length)
{
    size_t excess = length - MIN(length, NEMESIS_LONGEST_SPLIT);
    for (size_t piece = 1; piece <= NEMESIS_LONGEST_PIECE; piece++) {
        size_t cut = excess ? (excess + piece - 1) / piece : 0;
        colour->cut[piece - 1] += (uint32_t)cut;
        colour->runs[piece - 1][length - cut * piece]++;
    }
    colour->longest = MAX(colour->longest, length - excess);
}

/* Splits the colour's runs as cheaply as `codes` allow. Returns the bits of the entries and runs.
 */
static uint32_t split_runs(const struct colour *colour, code_set codes,
                           struct cfs_nemesis_colour *split)
{
    uint32_t total = codes ? COLOUR_BITS : 0;
    uint32_t price[NEMESIS_LONGEST_PIECE + 1];
    size_t thriftiest = 1;
    for (size_t piece = 1; piece <= NEMESIS_LONGEST_PIECE; piece++) {
        unsigned bits = code_bits(codes, piece);
        split->code_bits[piece] = (uint8_t)bits;
        total += bits ? ENTRY_BITS : 0;
        price[piece] = bits ? bits : NEMESIS_ESCAPED_BITS;
        thriftiest = price[piece] * thriftiest <= price[thriftiest] * piece ? piece : thriftiest;
    }
    split->thriftiest = (uint8_t)thriftiest;
    total += colour->cut[thriftiest - 1] * price[thriftiest];

    /* Below the cost, 3 bits say how much shorter than the longest the first piece is. */
    uint32_t cost[NEMESIS_LONGEST_SPLIT + 1] = {0};
    for (size_t length = 1; length <= colour->longest; length++) {
        uint32_t best = UINT32_MAX;
        for (uint32_t piece = 1; piece <= MIN(length, NEMESIS_LONGEST_PIECE); piece++) {
            best = MIN(best,
                       (cost[length - piece] + price[piece]) * 8 + NEMESIS_LONGEST_PIECE - piece);
        }
        cost[length] = best / 8;
        split->first_piece[length] = (uint8_t)(NEMESIS_LONGEST_PIECE - best % 8);
        total += colour->runs[thriftiest - 1][length] * cost[length];
    }
    return total;
}

static void add_to_menu(struct colour *colour, code_set codes)
{
    size_t space = space_of(codes);
    if (space <= CODE_SPACE) {
        struct cfs_nemesis_colour split;
        priced entry = split_runs(colour, codes, &split) * BIT_PRICE | codes;
        colour->menu[space] = MIN(colour->menu[space], entry);
    }
}

/* How often each piece is used when the runs are split for the chosen codes. */
static void count_pieces(const struct colour *colour, uint32_t uses[NEMESIS_LONGEST_PIECE + 1])
{
    struct cfs_nemesis_colour split = {0};
    split_runs(colour, colour->chosen, &split);
    uint32_t runs[NEMESIS_LONGEST_SPLIT + 1];
    memcpy(runs, colour->runs[split.thriftiest - 1], sizeof runs);
    uses[split.thriftiest] += colour->cut[split.thriftiest - 1];
    for (size_t length = colour->longest; length > 0; length--) {
        uses[split.first_piece[length]] += runs[length];
        runs[length - split.first_piece[length]] += runs[length];
    }
}

/* One step of a knapsack. `before` and `after` give the cheapest choice for each amount of space;
 * this lowers `after` by adding an item that takes `space` and costs `price` to each of `before`.
 */
static inline void try_item(const priced *before, priced *after, size_t space, priced price)
{
    for (size_t used = space; used <= CODE_SPACE; used++) {
        after[used] = MIN(after[used], before[used - space] + price);
    }
}

/* Adds, for each amount of space, the best codes for the pieces as they are now split. */
static void add_codes_for_split(struct colour *colour)
{
    uint32_t uses[NEMESIS_LONGEST_PIECE + 1] = {0};
    count_pieces(colour, uses);
    priced best[CODE_SPACE + 1] = {0};
    for (size_t piece = 1; piece <= NEMESIS_LONGEST_PIECE; piece++) {
        priced before[CODE_SPACE + 1];
        memcpy(before, best, sizeof before);
        uint32_t escaped = uses[piece] * NEMESIS_ESCAPED_BITS;
        for (size_t used = 0; used <= CODE_SPACE; used++) {
            best[used] += escaped * BIT_PRICE;
        }
        for (unsigned bits = 1; bits <= NEMESIS_LONGEST_CODE; bits++) {
            uint32_t coded = ENTRY_BITS + uses[piece] * bits;
            if (coded < escaped) {
                try_item(before, best, space_of_code(bits),
                         coded * BIT_PRICE | with_code(0, piece, bits));
            }
        }
    }
    for (size_t used = 1; used <= CODE_SPACE; used++) {
        if (best[used] / BIT_PRICE < best[used - 1] / BIT_PRICE) {
            add_to_menu(colour, (code_set)best[used]);
        }
    }
}

static void explore(struct colour *colour)
{
    add_codes_for_split(colour);
    for (size_t piece = 1; piece <= MIN(colour->longest, NEMESIS_LONGEST_PIECE); piece++) {
        for (unsigned bits = 0; bits <= NEMESIS_LONGEST_CODE; bits++) {
            add_to_menu(colour, with_code(colour->chosen, piece, bits));
        }
    }
    colour->is_explored = true;
}

/* Chooses a code set from each menu, and returns the bits that they take together. */
static uint32_t choose(struct colour *colours)
{
    /* Row c is for the first c colours. The low half of an entry is the last colour's space. */
    priced best[NEMESIS_COLOURS + 1][CODE_SPACE + 1] = {0};
    for (size_t c = 0; c < NEMESIS_COLOURS; c++) {
        priced before[CODE_SPACE + 1];
        for (size_t used = 0; used <= CODE_SPACE; used++) {
            before[used] = best[c][used] / BIT_PRICE * BIT_PRICE;
            best[c + 1][used] = UNPRICED;
        }
        priced to_beat = UNPRICED / BIT_PRICE;
        for (size_t space = 0; space <= CODE_SPACE; space++) {
            if (colours[c].menu[space] / BIT_PRICE < to_beat) {
                to_beat = colours[c].menu[space] / BIT_PRICE;
                try_item(before, best[c + 1], space, to_beat * BIT_PRICE | space);
            }
        }
    }
    for (size_t c = NEMESIS_COLOURS, left = CODE_SPACE; c-- > 0;) {
        size_t space = (uint32_t)best[c + 1][left];
        code_set codes = (code_set)colours[c].menu[space];
        colours[c].is_explored &= codes == colours[c].chosen;
        colours[c].chosen = codes;
        left -= space;
    }
    return (uint32_t)(best[NEMESIS_COLOURS][CODE_SPACE] / BIT_PRICE);
}

/* Returns false if every colour was already explored. */
static bool explore_all(struct colour *colours)
{
    bool has_explored = false;
    for (size_t c = 0; c < NEMESIS_COLOURS; c++) {
        if (!colours[c].is_explored) {
            explore(&colours[c]);
            has_explored = true;
        }
    }
    return has_explored;
}

struct cfs_nemesis_table cfs_nemesis_choose_table(struct cfs_span pixels, uint32_t rival_bits)
{
    g_autofree struct colour *colours = g_new0(struct colour, NEMESIS_COLOURS);
    for (size_t at = 0, length = 0; at < pixels.size; at += length) {
        length = cfs_span_count_leading(cfs_span_from(pixels, at), pixels.data[at]);
        count_run(&colours[pixels.data[at]], length);
    }
    for (size_t c = 0; c < NEMESIS_COLOURS; c++) {
        for (size_t space = 0; space <= CODE_SPACE; space++) {
            colours[c].menu[space] = UNPRICED;
        }
        add_to_menu(&colours[c], 0);
    }

    struct cfs_nemesis_table table = {0};
    for (size_t round = 1; round <= MAX_ROUNDS && explore_all(colours); round++) {
        table.bits = choose(colours);
        if (round >= TRIAL_ROUNDS && table.bits - table.bits / HOPELESS > rival_bits) {
            break;
        }
    }
    for (size_t c = 0; c < NEMESIS_COLOURS; c++) {
        split_runs(&colours[c], colours[c].chosen, &table.colours[c]);
    }
    return table;
}
