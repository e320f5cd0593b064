/* Among the suffixes that start in the window, the best match for a position is one of its two
 * neighbours in sorted order. A match also carries over to the next position, one unit shorter, so
 * the search only ever asks whether it can be one unit longer. */
#include "cartfs/codecs/matches.h"

struct cfs_suffixes {
    const uint8_t *text;
    size_t unit;
    size_t count;
    size_t longest;
    uint32_t *position; /* by rank */
    uint32_t *rank;     /* by position */
};

static inline uint32_t unit_at(const cfs_suffixes *suffixes, size_t at)
{
    const uint8_t *text = suffixes->text;
    return suffixes->unit == 1 ? text[at] : (uint32_t)(text[2 * at] | text[2 * at + 1] << 8);
}

/* While sorting, `rank` is the first rank of the group of suffixes that are equal so far. */
static void sort_by_first_unit(cfs_suffixes *suffixes)
{
    uint32_t greatest = 0;
    for (size_t at = 0; at < suffixes->count; at++) {
        greatest = MAX(greatest, unit_at(suffixes, at));
    }
    g_autofree uint32_t *starts = g_new0(uint32_t, greatest + 2);
    for (size_t at = 0; at < suffixes->count; at++) {
        starts[unit_at(suffixes, at) + 1]++;
    }
    for (size_t value = 1; value <= greatest; value++) {
        starts[value] += starts[value - 1];
    }
    for (size_t at = 0; at < suffixes->count; at++) {
        suffixes->rank[at] = starts[unit_at(suffixes, at)];
    }
    for (uint32_t at = 0; at < suffixes->count; at++) {
        suffixes->position[starts[unit_at(suffixes, at)]++] = at;
    }
}

/* Refines an order by the first `depth` units into an order by twice as many. Returns false once no
 * two suffixes are equal. */
static bool double_depth(cfs_suffixes *suffixes, uint32_t depth)
{
    uint32_t count = (uint32_t)suffixes->count;
    g_autofree uint32_t *old_position = suffixes->position;
    g_autofree uint32_t *old_rank = suffixes->rank;
    uint32_t *position = suffixes->position = g_new0(uint32_t, count);
    uint32_t *rank = suffixes->rank = g_new0(uint32_t, count);

    /* Each group of equal suffixes is refilled in the order of their second halves. Meanwhile
     * `rank` counts how many members a group has received. */
    for (uint32_t at = count - depth; at < count; at++) {
        position[old_rank[at] + rank[old_rank[at]]++] = at;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (old_position[i] >= depth) {
            uint32_t at = old_position[i] - depth;
            position[old_rank[at] + rank[old_rank[at]]++] = at;
        }
    }

    uint64_t previous = UINT64_MAX;
    uint32_t group = 0;
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = position[i];
        uint64_t halves =
            (uint64_t)old_rank[at] << 32 | (at + depth < count ? old_rank[at + depth] + 1 : 0);
        groups += halves != previous;
        group = halves != previous ? i : group;
        rank[at] = group;
        previous = halves;
    }
    return groups < count;
}

cfs_suffixes *cfs_suffixes_new(struct cfs_span text, size_t unit, uint16_t longest)
{
    size_t count = text.size / unit;
    cfs_suffixes *suffixes = g_new(cfs_suffixes, 1);
    *suffixes = (cfs_suffixes){
        text.data, unit, count, longest, g_new0(uint32_t, count), g_new0(uint32_t, count)};
    sort_by_first_unit(suffixes);
    uint32_t depth = 1;
    while (depth < MIN(longest, count) && double_depth(suffixes, depth)) {
        depth *= 2;
    }
    for (uint32_t i = 0; i < count; i++) {
        suffixes->rank[suffixes->position[i]] = i;
    }
    return suffixes;
}

void cfs_suffixes_free(cfs_suffixes *suffixes)
{
    g_free(suffixes->position);
    g_free(suffixes->rank);
    g_free(suffixes);
}

enum {
    WORD_BITS = 64,
    MAX_LEVELS = 6, /* enough for 2^32 ranks */
};

#define NO_RANK SIZE_MAX

/* A set of ranks as a bitmap; each further level has a bit for each non-empty word below it. */
struct rank_set {
    uint64_t *levels[MAX_LEVELS];
    size_t height;
};

static struct rank_set rank_set_new(size_t count)
{
    struct rank_set set = {0};
    do {
        count = count / WORD_BITS + 1;
        set.levels[set.height++] = g_new0(uint64_t, count);
    } while (count > 1);
    return set;
}

static inline void rank_set_toggle(struct rank_set *set, size_t rank)
{
    bool emptiness_changed = true;
    for (size_t level = 0; level < set->height; level++, rank /= WORD_BITS) {
        uint64_t *word = &set->levels[level][rank / WORD_BITS];
        uint64_t before = *word;
        *word ^= (uint64_t)emptiness_changed << rank % WORD_BITS;
        emptiness_changed = (before == 0) != (*word == 0);
    }
}

static inline size_t end_bit(uint64_t word, bool lowest)
{
    return (size_t)(lowest ? __builtin_ctzll(word) : WORD_BITS - 1 - __builtin_clzll(word));
}

/* The member next above or next below `rank`, or NO_RANK. */
static inline size_t rank_set_neighbour(const struct rank_set *set, size_t rank, bool above)
{
    for (size_t level = 0; level < set->height; level++, rank /= WORD_BITS) {
        uint64_t bit = (uint64_t)1 << rank % WORD_BITS;
        uint64_t side = set->levels[level][rank / WORD_BITS] & (above ? -bit << 1 : bit - 1);
        if (side) {
            rank = rank - rank % WORD_BITS + end_bit(side, above);
            while (level-- > 0) {
                rank = rank * WORD_BITS + end_bit(set->levels[level][rank], above);
            }
            return rank;
        }
    }
    return NO_RANK;
}

struct search {
    const cfs_suffixes *suffixes;
    struct cfs_window window;
    size_t count; /* of the input */
    struct cfs_variant variant;
    struct rank_set candidates; /* the suffixes that start at the counterparts of [first, end) */
    size_t first;
    size_t end;
};

/* Where the variant has what the input has at `at`. */
static inline size_t counterpart(const struct search *search, size_t at)
{
    return search->variant.start + (search->variant.is_reversed ? search->count - 1 - at : at);
}

/* Makes [first, end) the candidates. It must not be empty, and `first` must never decrease. */
static inline void move_candidates(struct search *search, size_t first, size_t end)
{
    const uint32_t *rank = search->suffixes->rank;
    while (search->end < end) {
        rank_set_toggle(&search->candidates, rank[counterpart(search, search->end++)]);
    }
    while (search->end > end) {
        rank_set_toggle(&search->candidates, rank[counterpart(search, --search->end)]);
    }
    while (search->first < first) {
        rank_set_toggle(&search->candidates, rank[counterpart(search, search->first++)]);
    }
}

/* Whether the last of `length` units is the same at `source` and at `at`. */
static inline bool ends_alike(const cfs_suffixes *suffixes, size_t source, size_t at, size_t length)
{
    return source + length <= suffixes->count &&
           unit_at(suffixes, source + length - 1) == unit_at(suffixes, at + length - 1);
}

static inline bool is_source(const cfs_suffixes *suffixes, size_t rank, size_t at, size_t length)
{
    if (rank == NO_RANK) {
        return false;
    }
    size_t source = suffixes->position[rank];
    size_t unit = suffixes->unit;
    return ends_alike(suffixes, source, at, length) &&
           memcmp(suffixes->text + source * unit, suffixes->text + at * unit, length * unit) == 0;
}

/* Whether `length` units match at `at`, given that one fewer match at `*source`. */
static inline bool lengthen(struct search *search, size_t at, size_t length, size_t *source)
{
    const cfs_suffixes *suffixes = search->suffixes;
    size_t nearest = MAX(search->window.nearest, search->window.may_overlap ? 0 : length);
    size_t farthest = MIN(search->window.farthest, at);
    if (nearest > farthest) {
        return false;
    }
    if (length > 1 && (search->window.may_overlap || at - *source >= nearest) &&
        ends_alike(suffixes, *source, at, length)) {
        return true;
    }
    move_candidates(search, at - farthest, at - nearest + 1);
    size_t rank = rank_set_neighbour(&search->candidates, suffixes->rank[at], false);
    if (!is_source(suffixes, rank, at, length)) {
        rank = rank_set_neighbour(&search->candidates, suffixes->rank[at], true);
        if (!is_source(suffixes, rank, at, length)) {
            return false;
        }
    }
    *source = suffixes->position[rank];
    return true;
}

static cfs_matches *find(const cfs_suffixes *suffixes, struct cfs_window window, size_t count,
                         struct cfs_variant variant)
{
    cfs_matches *matches = g_new(cfs_matches, 1);
    *matches = (cfs_matches){g_new(uint16_t, count), g_new(uint32_t, count)};
    struct search search = {suffixes, window, count, variant, rank_set_new(suffixes->count), 0, 0};

    size_t length = 0;
    size_t source = 0;
    for (size_t at = 0; at < count; at++) {
        size_t room = MIN(suffixes->longest, count - at);
        while (length < room && lengthen(&search, at, length + 1, &source)) {
            length++;
        }
        matches->length[at] = (uint16_t)length;
        size_t in_variant = source - variant.start;
        matches->source[at] = (uint32_t)(variant.is_reversed ? count - 1 - in_variant : in_variant);
        length -= length > 0;
        source++;
    }
    for (size_t level = 0; level < search.candidates.height; level++) {
        g_free(search.candidates.levels[level]);
    }
    return matches;
}

cfs_matches *cfs_matches_find(const cfs_suffixes *suffixes, struct cfs_window window)
{
    return find(suffixes, window, suffixes->count, (struct cfs_variant){0});
}

cfs_matches *cfs_matches_find_in(const cfs_suffixes *suffixes, size_t count,
                                 struct cfs_variant variant)
{
    return find(suffixes, (struct cfs_window){1, SIZE_MAX, true}, count, variant);
}

void cfs_matches_free(cfs_matches *matches)
{
    g_free(matches->length);
    g_free(matches->source);
    g_free(matches);
}
