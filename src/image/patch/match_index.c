#include "cartfs/image/patch/match_index.h"

#include "cartfs/image/patch/formats.h"

enum {
    SHORTEST = 4,
    SAMPLE_SIZE = 1 << 16, /* about this many changed positions are indexed */
    STRING_LIMIT = 2 * CFS_MATCH_INDEX_LEVELS * SAMPLE_SIZE,
    FILTER_BITS = 21,
};

struct cfs_match_index {
    struct cfs_span target;
    GHashTable *table; /* of struct cfs_occurrences, by hash */
    /* A bit for each hash in the table. It turns most of the source away without a lookup. */
    uint64_t filter[(1 << FILTER_BITS) / 64];
};

static size_t string_length(unsigned level)
{
    return (size_t)SHORTEST << level;
}

/* The caller has checked that the string lies inside its span. */
static inline uint64_t hash_string(const uint8_t *string, unsigned level)
{
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash = 1;
    for (size_t at = 0; at < string_length(level); at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, string + at, sizeof word);
        hash = (hash + GUINT32_FROM_LE(word)) * golden_ratio;
    }
    return hash;
}

static size_t filter_bit(uint64_t hash)
{
    return (size_t)(hash >> (64 - FILTER_BITS));
}

static inline struct cfs_occurrences *look_up(const cfs_match_index *index, struct cfs_span bytes,
                                              size_t at, unsigned level)
{
    if (!cfs_span_holds(bytes, at, string_length(level))) {
        return NULL;
    }
    uint64_t hash = hash_string(bytes.data + at, level);
    if (!(index->filter[filter_bit(hash) / 64] >> filter_bit(hash) % 64 & 1)) {
        return NULL;
    }
    return g_hash_table_lookup(index->table, &hash);
}

static void add_place(struct cfs_occurrence_list *places, size_t offset)
{
    if (places->count < CFS_MATCH_INDEX_OFFSETS) {
        places->offsets[places->count++] = (uint32_t)offset;
    }
}

/* The next position after `at` worth indexing. Of a run of one byte, that is its last three. */
static size_t step(struct cfs_span bytes, size_t at)
{
    size_t run = 1 + cfs_agreeing_length(bytes, at, bytes, at + 1);
    return at + (run >= SHORTEST ? run - (SHORTEST - 1) : 1);
}

/* The first position from `at` on whose shortest string differs from the source's. */
static size_t next_change(struct cfs_span source, struct cfs_span target, size_t at)
{
    size_t same = cfs_agreeing_length(source, at, target, at);
    return at + (same >= SHORTEST ? same - (SHORTEST - 1) : 0);
}

static size_t count_changes(struct cfs_span source, struct cfs_span target)
{
    size_t count = 0;
    for (size_t at = next_change(source, target, 0); at < target.size;
         at = next_change(source, target, step(target, at))) {
        count++;
    }
    return count;
}

static void add_change(cfs_match_index *index, size_t at, unsigned level)
{
    struct cfs_occurrences *found = look_up(index, index->target, at, level);
    if (!found) {
        if (!cfs_span_holds(index->target, at, string_length(level)) ||
            g_hash_table_size(index->table) >= STRING_LIMIT) {
            return;
        }
        found = g_new0(struct cfs_occurrences, 1);
        found->hash = hash_string(index->target.data + at, level);
        index->filter[filter_bit(found->hash) / 64] |= UINT64_C(1) << filter_bit(found->hash) % 64;
        g_hash_table_insert(index->table, &found->hash, found);
    }
    add_place(&found->target, at);
}

static void index_changes(cfs_match_index *index, struct cfs_span source)
{
    struct cfs_span target = index->target;
    /* Sampling goes by content, so that both copies of a repeat are sampled at the same spots. */
    uint64_t sampled = UINT64_MAX / (count_changes(source, target) / SAMPLE_SIZE + 1);
    for (size_t at = next_change(source, target, 0); at + SHORTEST <= target.size;
         at = next_change(source, target, step(target, at))) {
        /* The filter uses the top bits, so the sample is drawn from lower ones. */
        if (hash_string(target.data + at, 0) << FILTER_BITS <= sampled) {
            for (unsigned level = 0; level < CFS_MATCH_INDEX_LEVELS; level++) {
                add_change(index, at, level);
            }
        }
    }
}

static void scan_source(cfs_match_index *index, struct cfs_span source)
{
    for (size_t at = 0; at < source.size;) {
        struct cfs_occurrences *found = look_up(index, source, at, 0);
        if (!found) {
            at++;
            continue;
        }
        for (unsigned level = 1; found; level++) {
            add_place(&found->source, at);
            found = level < CFS_MATCH_INDEX_LEVELS ? look_up(index, source, at, level) : NULL;
        }
        at = step(source, at);
    }
}

cfs_match_index *cfs_match_index_new(struct cfs_span source, struct cfs_span target)
{
    cfs_match_index *index = g_new0(cfs_match_index, 1);
    index->target = target;
    index->table = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    index_changes(index, source);
    scan_source(index, source);
    return index;
}

const struct cfs_occurrences *cfs_match_index_find(const cfs_match_index *index, size_t at,
                                                   unsigned level)
{
    return look_up(index, index->target, at, level);
}

void cfs_match_index_free(cfs_match_index *index)
{
    g_hash_table_unref(index->table);
    g_free(index);
}
