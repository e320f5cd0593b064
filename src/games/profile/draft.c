/* What a probe found, as the text of a profile. */
#include "cartfs/base/order.h"
#include "cartfs/games/profile/probe.h"
#include "cartfs/games/profile/profile.h"

enum {
    SHOWN_TABLES = 100,
    TRIED_STRAYS = 100,
    SMALLEST_STRAY = 256, /* packed; shorter streams occur by chance in any codec */
    LINE_WIDTH = 80,
    USUAL_LIMIT = 0x10000, /* the default of max-size and inner-size */
};

/* What the tables chosen so far use up: bytes of the image, and parts of a profile's limits. */
struct taken {
    cfs_extents *bytes;
    GHashTable *streams; /* from an offset to its struct cfs_probe_stream */
    uint32_t count;
    uint64_t work;
};

static const struct cfs_probe_entry *entry_of(const struct cfs_probe_table *table, guint index)
{
    return &g_array_index(table->entries, struct cfs_probe_entry, index);
}

static const struct cfs_probe_stream *largest_of(const struct cfs_probe_table *table)
{
    return &entry_of(table, table->entries->len - 1)->stream;
}

static uint32_t inner_limit(const struct cfs_probe_table *table)
{
    const struct cfs_probe_stream *largest = largest_of(table);
    return largest->layers == 2 ? MAX(largest->plain_size, USUAL_LIMIT) : 0;
}

static int by_start(gconstpointer a, gconstpointer b)
{
    return cfs_compare((*(const struct cfs_probe_table *const *)a)->run.start,
                       (*(const struct cfs_probe_table *const *)b)->run.start);
}

static int best_first(gconstpointer a, gconstpointer b)
{
    const struct cfs_probe_evidence *left = &(*(const struct cfs_probe_table *const *)a)->evidence;
    const struct cfs_probe_evidence *right = &(*(const struct cfs_probe_table *const *)b)->evidence;
    int order = cfs_compare(right->verdict, left->verdict);
    order = order ? order : cfs_compare(right->packed, left->packed);
    return order ? order
                 : cfs_compare(right->round_size + right->same_size,
                               left->round_size + left->same_size);
}

/* Two tables may share a stream if they read it in the same way. */
static bool is_shared(const struct taken *taken, const struct cfs_probe_stream *stream)
{
    const struct cfs_probe_stream *other =
        g_hash_table_lookup(taken->streams, GUINT_TO_POINTER(stream->extent.offset));
    return other && other->codec == stream->codec;
}

/* Whether the table's pointers and streams are clear of each other and of all that is taken. */
static bool is_clear(const struct taken *taken, const struct cfs_probe_table *table)
{
    g_autoptr(cfs_extents) streams = cfs_extents_new();
    for (guint i = 0; i < table->entries->len; i++) {
        const struct cfs_probe_stream *stream = &entry_of(table, i)->stream;
        if (!is_shared(taken, stream) && cfs_extents_overlap(taken->bytes, stream->extent)) {
            return false;
        }
        cfs_extents_add(streams, stream->extent);
    }
    for (guint i = 0; i < table->entries->len; i++) {
        struct cfs_extent pointer = {entry_of(table, i)->at, table->run.pointer.width};
        if (cfs_extents_overlap(taken->bytes, pointer) || cfs_extents_overlap(streams, pointer)) {
            return false;
        }
    }
    return true;
}

static bool take(struct taken *taken, const struct cfs_probe_table *table)
{
    uint32_t slots = table->entries->len;
    uint64_t work = (uint64_t)slots * (largest_of(table)->plain_size + inner_limit(table));
    if (taken->count + slots > CFS_PROFILE_ENTRY_LIMIT ||
        taken->work + work > CFS_PROFILE_WORK_LIMIT || !is_clear(taken, table)) {
        return false;
    }
    for (guint i = 0; i < slots; i++) {
        const struct cfs_probe_entry *entry = entry_of(table, i);
        cfs_extents_add(taken->bytes, (struct cfs_extent){entry->at, table->run.pointer.width});
        cfs_extents_add(taken->bytes, entry->stream.extent);
        g_hash_table_insert(taken->streams, GUINT_TO_POINTER(entry->stream.extent.offset),
                            (gpointer)&entry->stream);
    }
    taken->count += slots;
    taken->work += work;
    return true;
}

/* `*left_out` receives how many tables were passed over only because there were too many. */
static GPtrArray *choose(const cfs_probe *probe, struct taken *taken, uint32_t *left_out)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < probe->tables->len; i++) {
        g_ptr_array_add(all, &g_array_index(probe->tables, struct cfs_probe_table, i));
    }
    g_ptr_array_sort(all, best_first);
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        if (chosen->len < SHOWN_TABLES && take(taken, all->pdata[i])) {
            g_ptr_array_add(chosen, all->pdata[i]);
        } else {
            *left_out += is_clear(taken, all->pdata[i]);
        }
    }
    g_ptr_array_sort(chosen, by_start);
    return chosen;
}

static void write_match(GString *text, struct cfs_extent title, struct cfs_span image)
{
    struct cfs_span bytes = cfs_span_slice(image, title.offset, title.length);
    bool is_text = true;
    for (size_t i = 0; i < bytes.size; i++) {
        is_text = is_text && g_ascii_isprint(bytes.data[i]) && !strchr("\",;#", bytes.data[i]);
    }
    g_string_append_printf(text, "match = 0x%x", title.offset);
    if (is_text) {
        g_string_append_printf(text, " \"%.*s\"", (int)bytes.size, (const char *)bytes.data);
    }
    for (size_t i = 0; !is_text && i < bytes.size; i++) {
        g_string_append_printf(text, " %02x", bytes.data[i]);
    }
    g_string_append_c(text, '\n');
}

static void write_slots(GString *text, const cfs_extents *slots)
{
    if (slots->count == 1 && slots->runs[0].offset == 0) {
        g_string_append_printf(text, "count = %u\n", slots->runs[0].length);
        return;
    }
    size_t line = text->len;
    g_string_append(text, "slots =");
    for (uint32_t i = 0; i < slots->count; i++) {
        if (text->len - line > LINE_WIDTH) {
            line = g_string_append_c(text, '\n')->len;
        }
        struct cfs_extent run = slots->runs[i];
        g_string_append_printf(text, " %u", run.offset);
        if (run.length > 1) {
            g_string_append_printf(text, "-%u", cfs_extent_end(run) - 1);
        }
        g_string_append_c(text, i + 1 < slots->count ? ',' : '\n');
    }
}

/* Whether `other` is part of a reading of the same run, with the same bytes, in another codec. */
static bool is_rival(const struct cfs_probe_table *table, const struct cfs_probe_table *other)
{
    const struct cfs_probe_entry *first = entry_of(table, 0);
    if (other->evidence.packed != table->evidence.packed ||
        entry_of(other, 0)->stream.codec == first->stream.codec) {
        return false;
    }
    for (guint i = 0; i < other->entries->len; i++) {
        if (entry_of(other, i)->at == first->at) {
            return true;
        }
    }
    return false;
}

static void write_verdict(GString *text, const cfs_probe *probe,
                          const struct cfs_probe_table *table)
{
    static const char *const verdicts[] = {
        [CFS_PROBE_GUESS] = "A guess",
        [CFS_PROBE_LIKELY] = "Likely",
        [CFS_PROBE_SURE] = "Sure",
    };
    const struct cfs_probe_evidence *evidence = &table->evidence;
    g_string_append_printf(
        text,
        "\n; %s: of %u streams from these and nearby pointers, %u lie end to end "
        "and %u share a size.\n",
        verdicts[evidence->verdict], evidence->streams, evidence->adjoining, evidence->same_size);
    if (evidence->overlapping > 0) {
        g_string_append_printf(text, "; Another %u overlap each other, and are left out.\n",
                               evidence->overlapping);
    }
    g_autoptr(GString) rivals = g_string_new(NULL);
    for (guint i = 0; i < probe->tables->len; i++) {
        const struct cfs_probe_table *other =
            &g_array_index(probe->tables, struct cfs_probe_table, i);
        if (is_rival(table, other)) {
            g_string_append_printf(rivals, "%s%s", rivals->len ? ", " : "",
                                   largest_of(other)->codec->codec->name);
        }
    }
    if (rivals->len > 0) {
        g_string_append_printf(
            text, "; They also decode as %s. Make sure of the codec before you save.\n",
            rivals->str);
    }
}

static void write_table(GString *text, const struct cfs_console *console,
                        const struct cfs_probe_table *table)
{
    const struct cfs_probe_run *run = &table->run;
    g_autoptr(cfs_extents) slots = cfs_extents_new();
    for (guint i = 0; i < table->entries->len; i++) {
        cfs_extents_add(
            slots, (struct cfs_extent){(entry_of(table, i)->at - run->start) / run->stride, 1});
    }
    g_string_append_printf(text, "[table at-%x]\npointers = 0x%x\n",
                           run->start + slots->runs[0].offset * run->stride, run->start);
    write_slots(text, slots);
    if (run->stride != run->pointer.width) {
        g_string_append_printf(text, "stride = %u\n", run->stride);
    }
    if (run->pointer.width != console->pointer.width) {
        g_string_append_printf(text, "pointer-size = %u\n", run->pointer.width);
    }
    if (run->pointer.order != console->pointer.order) {
        g_string_append(text, "order = big\n");
    }
    const struct cfs_probe_stream *largest = largest_of(table);
    const char *codec = largest->codec->codec->name;
    g_string_append_printf(text, "codec = %s", codec);
    if (largest->layers == 2) {
        g_string_append_printf(text, ", %s\ninner-size = %u", codec, inner_limit(table));
    }
    bool has_one_size =
        table->entries->len > 1 && entry_of(table, 0)->stream.plain_size == largest->plain_size;
    g_string_append_printf(text, "\n%s = %u\n", has_one_size ? "size" : "max-size",
                           largest->plain_size);
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return cfs_compare(((const struct cfs_probe_entry *)b)->stream.extent.length,
                       ((const struct cfs_probe_entry *)a)->stream.extent.length);
}

/* They stay comments, because a stream that is named in code often has more pointers than one. */
static void write_strays(GString *text, const cfs_probe *probe, struct cfs_span image,
                         struct taken *taken)
{
    const char *heading = "\n; The longest streams that have a pointer but no table:\n";
    g_autoptr(GArray) strays = g_array_copy(probe->strays);
    g_array_sort(strays, longest_first);
    for (guint i = 0, tried = 0; i < strays->len && tried < TRIED_STRAYS; i++) {
        const struct cfs_probe_entry *stray = &g_array_index(strays, struct cfs_probe_entry, i);
        struct cfs_extent extent = stray->stream.extent;
        if (extent.length < SMALLEST_STRAY || cfs_extents_overlap(taken->bytes, extent)) {
            continue;
        }
        tried++;
        if (cfs_probe_stream_is_tight(&stray->stream, image)) {
            cfs_extents_add(taken->bytes, extent);
            g_string_append_printf(text, "%s;   %s at 0x%x, %u bytes for %u; a pointer at 0x%x\n",
                                   heading, stray->stream.codec->codec->name, extent.offset,
                                   extent.length, stray->stream.plain_size, stray->at);
            heading = "";
        }
    }
}

char *cfs_probe_draft(const cfs_probe *probe, struct cfs_span image, size_t *table_count)
{
    const struct cfs_console *console = probe->console;
    g_autoptr(cfs_extents) bytes = cfs_extents_new();
    g_autoptr(GHashTable) streams = g_hash_table_new(NULL, NULL);
    cfs_extents_add(bytes, console->header);
    struct taken taken = {.bytes = bytes, .streams = streams};
    uint32_t left_out = 0;
    g_autoptr(GPtrArray) chosen = choose(probe, &taken, &left_out);
    *table_count = chosen->len;

    GString *text =
        g_string_new("; A draft: name the tables that you know, and delete the rest.\n");
    if (left_out > 0) {
        g_string_append_printf(text, "; It leaves out %u tables that are smaller or less sure.\n",
                               left_out);
    }
    g_string_append_printf(text, "[profile]\nformat = 1\nplatform = %s\n", console->id);
    if (console->title.length > 0) {
        write_match(text, console->title, image);
    }
    if (image.size > 0 && image.size + 1 < console->largest) {
        g_string_append_printf(text, "; grow = 0x%zx-0x%x\n", image.size, console->largest - 1);
    }
    for (guint i = 0; i < chosen->len; i++) {
        write_verdict(text, probe, chosen->pdata[i]);
        write_table(text, console, chosen->pdata[i]);
    }
    write_strays(text, probe, image, &taken);
    return g_string_free(text, FALSE);
}
