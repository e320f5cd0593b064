/* What a probe found, as the text of a profile. */
#include "cartfs/games/profile/probe.h"
#include "cartfs/games/profile/profile.h"

enum {
    SHOWN_TABLES = 100,
    LINE_WIDTH = 80,
    USUAL_LIMIT = 0x10000, /* the default of max-size and inner-size */
};

/* What the tables chosen so far use up: bytes of the image, and parts of a profile's limits. */
struct taken {
    cfs_extents *entries;
    uint32_t count;
    uint64_t work;
};

static int by_offset(gconstpointer a, gconstpointer b)
{
    const struct cfs_probe_table *left = *(const struct cfs_probe_table *const *)a;
    const struct cfs_probe_table *right = *(const struct cfs_probe_table *const *)b;
    return (left->offset > right->offset) - (left->offset < right->offset);
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    const struct cfs_probe_table *left = *(const struct cfs_probe_table *const *)a;
    const struct cfs_probe_table *right = *(const struct cfs_probe_table *const *)b;
    return (left->packed < right->packed) - (left->packed > right->packed);
}

static struct cfs_extent entries_of(const struct cfs_probe_table *table, uint32_t run)
{
    struct cfs_extent slots = table->slots->runs[run];
    return (struct cfs_extent){table->offset + slots.offset * table->pointer.width,
                               slots.length * table->pointer.width};
}

static bool has_one_size(const struct cfs_probe_table *table)
{
    return table->smallest == table->largest && cfs_extents_total(table->slots) > 1;
}

static uint32_t inner_limit(const struct cfs_probe_table *table)
{
    return table->chain.inner ? MAX(table->largest, USUAL_LIMIT) : 0;
}

static bool take(struct taken *taken, const struct cfs_probe_table *table)
{
    uint32_t slots = cfs_extents_total(table->slots);
    uint64_t work = (uint64_t)slots * (table->largest + inner_limit(table));
    bool fits = taken->count + slots <= CFS_PROFILE_ENTRY_LIMIT &&
                taken->work + work <= CFS_PROFILE_WORK_LIMIT;
    for (uint32_t run = 0; fits && run < table->slots->count; run++) {
        fits = !cfs_extents_overlap(taken->entries, entries_of(table, run));
    }
    if (!fits) {
        return false;
    }
    for (uint32_t run = 0; run < table->slots->count; run++) {
        cfs_extents_add(taken->entries, entries_of(table, run));
    }
    taken->count += slots;
    taken->work += work;
    return true;
}

static GPtrArray *choose(const cfs_probe *probe)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < probe->tables->len; i++) {
        g_ptr_array_add(all, &g_array_index(probe->tables, struct cfs_probe_table, i));
    }
    g_ptr_array_sort(all, largest_first);
    g_autoptr(cfs_extents) entries = cfs_extents_new();
    cfs_extents_add(entries, probe->console->header);
    struct taken taken = {.entries = entries};
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < all->len && chosen->len < SHOWN_TABLES; i++) {
        if (take(&taken, all->pdata[i])) {
            g_ptr_array_add(chosen, all->pdata[i]);
        }
    }
    g_ptr_array_sort(chosen, by_offset);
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

static void write_table(GString *text, const struct cfs_console *console,
                        const struct cfs_probe_table *table)
{
    g_string_append_printf(text, "\n[table at-%x]\npointers = 0x%x\n", entries_of(table, 0).offset,
                           table->offset);
    write_slots(text, table->slots);
    if (table->pointer.width != console->pointer.width) {
        g_string_append_printf(text, "pointer-size = %u\n", table->pointer.width);
    }
    if (table->pointer.order != console->pointer.order) {
        g_string_append(text, "order = big\n");
    }
    g_string_append_printf(text, "codec = %s", table->chain.outer->name);
    if (table->chain.inner) {
        g_string_append_printf(text, ", %s\ninner-size = %u", table->chain.inner->name,
                               inner_limit(table));
    }
    g_string_append_printf(text, "\n%s = %u\n", has_one_size(table) ? "size" : "max-size",
                           table->largest);
}

char *cfs_probe_draft(const cfs_probe *probe, struct cfs_span image)
{
    const struct cfs_console *console = probe->console;
    g_autoptr(GPtrArray) chosen = choose(probe);
    GString *text =
        g_string_new("; A draft: name the tables that you know, and delete the rest.\n");
    if (chosen->len < probe->tables->len) {
        g_string_append_printf(text, "; It leaves out %u tables that overlap these or hold less.\n",
                               probe->tables->len - chosen->len);
    }
    g_string_append_printf(text, "[profile]\nformat = %d\nplatform = %s\n", CFS_PROFILE_FORMAT,
                           console->id);
    if (console->title.length > 0) {
        write_match(text, console->title, image);
    }
    if (image.size > 0 && image.size + 1 < console->largest) {
        g_string_append_printf(text, "; grow = 0x%zx-0x%x\n", image.size, console->largest - 1);
    }
    for (guint i = 0; i < chosen->len; i++) {
        write_table(text, console, chosen->pdata[i]);
    }
    return g_string_free(text, FALSE);
}
