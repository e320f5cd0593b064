#include "cartfs/games/profile/probe_tables.h"

#include "cartfs/base/order.h"

enum {
    MOST_PADDING = 15, /* between two streams that count as lying end to end */
    ROUND_SIZE = 16,

    /* Streams of one size are one kind of asset if they are half of their run, or if they are at
     * least this large and are one in COMMON_SHARE of it. */
    DISTINCTIVE_SIZE = 1024,
    COMMON_SHARE = 16,

    /* Chance streams mostly run into each other. Real lists have the odd bad entry. */
    CLEAN_PER_OVERLAP = 4,

    /* Short lists that end with FF, such as scripts and strings, can pass for streams. */
    SURE_STREAMS = 8,
    SURE_AVERAGE_LENGTH = 64,
};

static int by_offset(gconstpointer a, gconstpointer b)
{
    return cfs_compare(((const struct cfs_probe_entry *)a)->stream.extent.offset,
                       ((const struct cfs_probe_entry *)b)->stream.extent.offset);
}

static int by_size(gconstpointer a, gconstpointer b)
{
    const struct cfs_probe_stream *left = &((const struct cfs_probe_entry *)a)->stream;
    const struct cfs_probe_stream *right = &((const struct cfs_probe_entry *)b)->stream;
    int order = cfs_compare(left->layers, right->layers);
    return order ? order : cfs_compare(left->plain_size, right->plain_size);
}

static int by_size_then_offset(gconstpointer a, gconstpointer b)
{
    return by_size(a, b) ? by_size(a, b) : by_offset(a, b);
}

/* Removes the entries whose stream overlaps another, and returns how many streams those were. The
 * entries must be sorted with by_offset. */
static uint32_t remove_overlapping(GArray *entries)
{
    struct cfs_probe_entry *all = (struct cfs_probe_entry *)entries->data;
    uint32_t removed = 0;
    guint kept = 0;
    for (guint first = 0, end = 0; first < entries->len; first = end) {
        uint32_t reach = cfs_extent_end(all[first].stream.extent);
        uint32_t streams = 1;
        for (end = first + 1; end < entries->len && all[end].stream.extent.offset < reach; end++) {
            reach = MAX(reach, cfs_extent_end(all[end].stream.extent));
            streams += by_offset(&all[end], &all[end - 1]) != 0;
        }
        if (streams > 1) {
            removed += streams;
        } else {
            memmove(&all[kept], &all[first], (end - first) * sizeof *all);
            kept += end - first;
        }
    }
    g_array_set_size(entries, kept);
    return removed;
}

/* Fills in what the streams' places show. The entries must be sorted with by_offset. */
static void weigh_places(const GArray *entries, struct cfs_probe_evidence *evidence)
{
    struct cfs_extent last = {0};
    bool last_adjoins = false;
    for (guint i = 0; i < entries->len; i++) {
        const struct cfs_probe_stream *stream =
            &g_array_index(entries, struct cfs_probe_entry, i).stream;
        if (cfs_extent_equal(stream->extent, last)) {
            continue;
        }
        bool adjoins = i > 0 && stream->extent.offset - cfs_extent_end(last) <= MOST_PADDING;
        evidence->adjoining += !adjoins ? 0U : last_adjoins ? 1U : 2U;
        evidence->streams++;
        evidence->round_size += stream->plain_size % ROUND_SIZE == 0;
        evidence->packed += stream->extent.length;
        last = stream->extent;
        last_adjoins = adjoins;
    }
}

/* Entries whose streams unpack to one size. */
struct group {
    const struct cfs_probe_entry *entries;
    guint count;
    uint32_t streams;
    bool has_two_lengths;
};

/* The group that starts at `first`. The entries must be sorted with by_size_then_offset. */
static struct group group_at(const GArray *entries, guint first)
{
    struct group group = {.entries = &g_array_index(entries, struct cfs_probe_entry, first)};
    for (const struct cfs_probe_entry *entry = group.entries;
         first + group.count < entries->len && by_size(entry, group.entries) == 0; entry++) {
        group.streams += group.count++ == 0 || by_offset(entry, entry - 1) != 0;
        group.has_two_lengths |= entry->stream.extent.length != group.entries->stream.extent.length;
    }
    return group;
}

static enum cfs_probe_verdict judge(const struct cfs_probe_evidence *evidence, bool is_distinctive)
{
    if (is_distinctive) {
        return evidence->streams >= CFS_PROBE_FEWEST ? CFS_PROBE_SURE : CFS_PROBE_LIKELY;
    }
    if (2 * MAX(evidence->adjoining, evidence->same_size) <= evidence->streams) {
        return CFS_PROBE_GUESS;
    }
    bool is_ample = evidence->streams >= SURE_STREAMS &&
                    evidence->packed / evidence->streams >= SURE_AVERAGE_LENGTH;
    return is_ample ? CFS_PROBE_SURE : CFS_PROBE_LIKELY;
}

static GArray *entries_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(struct cfs_probe_entry));
}

/* Takes ownership of `entries`. */
static void add_table(GArray *tables, struct cfs_probe_table table, GArray *entries)
{
    table.entries = entries;
    for (guint i = 0; i < entries->len; i++) {
        table.run.start =
            MIN(table.run.start, g_array_index(entries, struct cfs_probe_entry, i).at);
    }
    g_array_append_val(tables, table);
}

/* One run may hold several kinds of asset. Each unpacked size that enough streams share gets a
 * table of its own, and the other streams share one for each number of layers. */
static void split(GArray *tables, struct cfs_probe_table like, const GArray *entries)
{
    GArray *rest[] = {entries_new(), entries_new()};
    for (guint first = 0; first < entries->len;) {
        struct group group = group_at(entries, first);
        const struct cfs_probe_stream *stream = &group.entries->stream;
        uint32_t enough = stream->plain_size < DISTINCTIVE_SIZE
                              ? MAX(CFS_PROBE_FEWEST, like.evidence.streams / 2)
                              : MAX(2, like.evidence.streams / COMMON_SHARE);
        if (group.streams >= enough) {
            add_table(tables, like, g_array_append_vals(entries_new(), group.entries, group.count));
        } else {
            g_array_append_vals(rest[stream->layers - 1], group.entries, group.count);
        }
        first += group.count;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(rest); i++) {
        if (rest[i]->len > 0) {
            add_table(tables, like, rest[i]);
        } else {
            g_array_unref(rest[i]);
        }
    }
}

bool cfs_probe_tables_add(GArray *tables, struct cfs_probe_run run, const GArray *found,
                          uint32_t fewest)
{
    if (found->len < fewest) {
        return false;
    }
    g_autoptr(GArray) entries = g_array_append_vals(entries_new(), found->data, found->len);
    g_array_sort(entries, by_offset);
    struct cfs_probe_evidence evidence = {.overlapping = remove_overlapping(entries)};
    weigh_places(entries, &evidence);
    if (evidence.streams < fewest || evidence.streams < CLEAN_PER_OVERLAP * evidence.overlapping) {
        return false;
    }
    g_array_sort(entries, by_size_then_offset);
    for (guint first = 0; first < entries->len;) {
        struct group group = group_at(entries, first);
        evidence.same_size += group.has_two_lengths ? group.streams : 0;
        first += group.count;
    }
    evidence.verdict = judge(
        &evidence, g_array_index(entries, struct cfs_probe_entry, 0).stream.codec->is_distinctive);
    split(tables, (struct cfs_probe_table){.run = run, .evidence = evidence}, entries);
    return true;
}

static void clear_table(gpointer table)
{
    g_array_unref(((struct cfs_probe_table *)table)->entries);
}

GArray *cfs_probe_tables_new(void)
{
    GArray *tables = g_array_new(FALSE, FALSE, sizeof(struct cfs_probe_table));
    g_array_set_clear_func(tables, clear_table);
    return tables;
}
