/* Finds the pointers that lead to streams: in plain lists, in arrays of records, and alone. */
#include "cartfs/games/profile/probe.h"

#include "cartfs/games/profile/profile.h"

enum {
    LONG_LIST = 8, /* in a list of this many pointers, two distinctive streams are enough */
    LONG_RUN = 32,
    LARGEST_RECORD = 64,
    MOST_HITS = 1 << 19, /* of pointers that lead to streams; it bounds memory and time */
    GBA_LZ77_TYPE = 0x10,

    ON_GBA = 1 << CFS_PLATFORM_GBA,
    ON_MEGA_DRIVE = 1 << CFS_PLATFORM_MEGA_DRIVE,
    ON_OTHERS = 0xffff & ~(ON_GBA | ON_MEGA_DRIVE),
};

/* A flat file is tried with all of them. The codecs that are not here can decode almost any bytes,
 * or like lzss have too many layouts. Where a table reads equally well in two, the earlier wins:
 * what lz1 writes suits an lz5 game too, and lz2 reads HAL's other copies without complaint. */
static const struct cfs_probe_codec codecs[] = {
    {&cfs_codec_gba_lz77, ON_GBA | ON_MEGA_DRIVE, true, GBA_LZ77_TYPE},
    {&cfs_codec_kosinski, ON_MEGA_DRIVE, .is_distinctive = true},
    {&cfs_codec_kosinski_moduled, ON_MEGA_DRIVE, .is_distinctive = true},
    {&cfs_codec_nemesis, ON_MEGA_DRIVE, .is_distinctive = true},
    {&cfs_codec_enigma, ON_MEGA_DRIVE, .is_distinctive = false},
    {&cfs_codec_lz1, ON_OTHERS, .is_distinctive = false},
    {&cfs_codec_lz5, ON_OTHERS, .is_distinctive = false},
    {&cfs_codec_hal, ON_OTHERS, .is_distinctive = false},
    {&cfs_codec_lz2, ON_OTHERS, .is_distinctive = false},
};

/* The search for one codec's streams, through pointers of one format. */
struct search {
    cfs_probe *probe;
    struct cfs_span image;
    const struct cfs_probe_codec *codec;
    cfs_probe_streams *streams;
    struct cfs_pointer_format format;
    uint8_t *is_pointed_at; /* a bitmap of the offsets that pointers lead to; only on the GBA */
    GArray *entries;        /* of struct cfs_probe_entry: the table that is being gathered */
    cfs_extents *claimed;   /* the pointers that this codec has dealt with */
    uint32_t hits;
};

/* A run of pointers that lie end to end. `length` counts null ones too, and `targets` does not. */
struct list {
    uint32_t start, length, targets;
};

static bool follow(const struct search *search, uint32_t at, uint32_t *target)
{
    struct cfs_pointer_format format = search->format;
    struct cfs_address address = {cfs_span_int(search->image, at, format.width, format.order)};
    return address.value != 0 && cfs_pointer_resolve(format, address, target) &&
           *target < search->image.size;
}

static bool is_pointed_at(const struct search *search, uint32_t offset)
{
    return search->is_pointed_at && search->is_pointed_at[offset / 8] >> offset % 8 & 1;
}

/* Adds the pointer at `at` to `entries` if it leads to a stream. */
static bool try_pointer(struct search *search, uint32_t at, GArray *entries)
{
    uint32_t target = 0;
    const struct cfs_probe_stream *stream =
        follow(search, at, &target) ? cfs_probe_stream_at(search->streams, target) : NULL;
    if (!stream || search->hits == MOST_HITS) {
        return false;
    }
    struct cfs_probe_entry entry = {at, *stream};
    g_array_append_val(entries, entry);
    search->hits++;
    return true;
}

/* Makes a table of the gathered entries if they are enough, and starts afresh. `start` is where
 * their list begins. If something points there, the slot numbers are made the game's own. */
static bool end_table(struct search *search, uint32_t start, uint32_t stride, uint32_t fewest)
{
    struct cfs_probe_run run = {search->format, stride,
                                is_pointed_at(search, start) ? start : UINT32_MAX};
    bool is_table = cfs_probe_tables_add(search->probe->tables, run, search->entries, fewest);
    /* A long run that is no table is not tried again from each of its pointers. */
    bool is_settled = is_table || search->entries->len >= LONG_RUN;
    for (guint i = 0; is_settled && i < search->entries->len; i++) {
        uint32_t at = g_array_index(search->entries, struct cfs_probe_entry, i).at;
        cfs_extents_add(search->claimed, (struct cfs_extent){at, search->format.width});
    }
    g_array_set_size(search->entries, 0);
    return is_table;
}

static bool try_slot(struct search *search, struct list list, uint32_t slot)
{
    return try_pointer(search, list.start + slot * search->format.width, search->entries);
}

/* A distinctive stream is no accident, so a table's slots may be scattered among others. */
static void find_scattered_slots(struct search *search, struct list list)
{
    for (uint32_t slot = 0; slot < list.length; slot++) {
        try_slot(search, list, slot);
    }
    end_table(search, list.start, search->format.width,
              list.targets < LONG_LIST ? CFS_PROBE_FEWEST : 2);
}

/* For other codecs a table needs CFS_PROBE_FEWEST consecutive slots. Trying only one slot in that
 * many cannot miss such a group. */
static void find_consecutive_slots(struct search *search, struct list list)
{
    for (uint32_t slot = CFS_PROBE_FEWEST - 1; slot < list.length; slot += CFS_PROBE_FEWEST) {
        if (!try_slot(search, list, slot)) {
            continue;
        }
        uint32_t first = slot;
        while (first > 0 && try_slot(search, list, first - 1)) {
            first--;
        }
        do {
            slot++;
        } while (slot < list.length && try_slot(search, list, slot));
        end_table(search, list.start, search->format.width, CFS_PROBE_FEWEST);
    }
}

static void end_list(struct search *search, struct list *list, uint32_t next_start)
{
    if (list->targets >= CFS_PROBE_FEWEST && search->codec->is_distinctive) {
        find_scattered_slots(search, *list);
    } else if (list->targets >= CFS_PROBE_FEWEST) {
        find_consecutive_slots(search, *list);
    }
    *list = (struct list){.start = next_start};
}

static void find_lists(struct search *search, uint32_t at)
{
    uint32_t width = search->format.width;
    struct list list = {.start = at};
    for (; at + width <= search->image.size; at += width) {
        uint32_t target = 0;
        bool has_target = follow(search, at, &target);
        if (is_pointed_at(search, at) || list.length == CFS_PROFILE_ENTRY_LIMIT) {
            end_list(search, &list, at);
        }
        if (has_target || cfs_span_int(search->image, at, width, CFS_LITTLE_ENDIAN) == 0) {
            list.length++;
            list.targets += has_target;
        } else {
            end_list(search, &list, at + width);
        }
    }
    end_list(search, &list, at);
}

static bool is_claimed(const struct search *search, uint32_t at)
{
    return cfs_extents_overlap(search->claimed, (struct cfs_extent){at, search->format.width});
}

/* Whether the pointer at `first` begins a table of records of this size. */
static bool try_records(struct search *search, uint32_t first, uint32_t stride)
{
    for (uint32_t at = first; search->entries->len < CFS_PROFILE_ENTRY_LIMIT &&
                              !is_claimed(search, at) &&
                              try_pointer(search, at, search->entries);) {
        at += stride;
    }
    return end_table(search, first, stride, CFS_PROBE_FEWEST);
}

/* Takes each pointer to a stream that no table has yet as the start of an array of records, the
 * smaller the better, or else as a stray. `at` is the first offset at which a pointer may lie. */
static void find_records(struct search *search, uint32_t at)
{
    uint32_t step = search->probe->console->alignment;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct cfs_probe_entry));
    for (; at < search->image.size; at += step) {
        try_pointer(search, at, found);
    }
    for (guint i = 0; i < found->len; i++) {
        const struct cfs_probe_entry *entry = &g_array_index(found, struct cfs_probe_entry, i);
        bool has_table = is_claimed(search, entry->at);
        for (guint later = 1; !has_table && i + later < found->len; later++) {
            uint32_t stride = entry[later].at - entry->at;
            if (stride > LARGEST_RECORD) {
                break;
            }
            has_table = stride >= search->format.width && try_records(search, entry->at, stride);
        }
        if (!has_table) {
            g_array_append_val(search->probe->strays, *entry);
        }
    }
}

static struct cfs_pointer_format reshaped(struct cfs_pointer_format format, uint8_t width,
                                          enum cfs_byte_order order)
{
    format.width = width;
    format.order = order;
    return format;
}

static void search_with(struct search *search, struct cfs_pointer_format format)
{
    search->format = format;
    for (uint32_t at = 0; at < format.width; at += search->probe->console->alignment) {
        find_lists(search, at);
    }
    if (search->codec->is_distinctive) {
        find_records(search, 0);
    }
}

static void search_codec(struct search *search)
{
    const struct cfs_console *console = search->probe->console;
    search_with(search, console->pointer);
    if (console->platform == CFS_PLATFORM_SNES) {
        search_with(search, reshaped(console->pointer, 4, CFS_LITTLE_ENDIAN));
    } else if (console->platform == CFS_PLATFORM_FLAT) {
        search_with(search, reshaped(console->pointer, 4, CFS_BIG_ENDIAN));
    } else if (console->platform == CFS_PLATFORM_MEGA_DRIVE && search->codec->is_distinctive) {
        /* The 68000 ignores a pointer's top byte, so games keep flags there. */
        search->format = reshaped(console->pointer, 3, CFS_BIG_ENDIAN);
        find_records(search, 1);
    }
}

/* Only on the GBA is a word that looks like a pointer almost certain to be one. */
static uint8_t *map_pointed_at(const struct search *search)
{
    if (search->probe->console->platform != CFS_PLATFORM_GBA) {
        return NULL;
    }
    uint8_t *bitmap = g_malloc0(search->image.size / 8 + 1);
    for (uint32_t at = 0, target = 0; at < search->image.size; at += search->format.width) {
        if (follow(search, at, &target)) {
            bitmap[target / 8] |= (uint8_t)(1U << target % 8);
        }
    }
    return bitmap;
}

cfs_probe *cfs_probe_run(const struct cfs_console *console, struct cfs_span image,
                         uint32_t milliseconds)
{
    cfs_probe *probe = g_new(cfs_probe, 1);
    *probe = (cfs_probe){console, cfs_probe_tables_new(),
                         g_array_new(FALSE, FALSE, sizeof(struct cfs_probe_entry)), false};
    clock_t deadline = clock() + (clock_t)milliseconds * (CLOCKS_PER_SEC / 1000);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct cfs_probe_entry));
    struct search search = {
        .probe = probe,
        .image = cfs_span_slice(image, 0, console->largest),
        .format = console->pointer,
        .entries = entries,
    };
    g_autofree uint8_t *bitmap = map_pointed_at(&search);
    search.is_pointed_at = bitmap;
    for (size_t i = 0; i < G_N_ELEMENTS(codecs) && !probe->is_cut_short; i++) {
        if (console->platform == CFS_PLATFORM_FLAT ||
            codecs[i].platforms >> console->platform & 1) {
            g_autoptr(cfs_extents) claimed = cfs_extents_new();
            g_autoptr(cfs_probe_streams) streams =
                cfs_probe_streams_new(&codecs[i], console, search.image, deadline);
            search.codec = &codecs[i];
            search.streams = streams;
            search.claimed = claimed;
            search_codec(&search);
            probe->is_cut_short =
                cfs_probe_streams_ran_out_of_time(streams) || search.hits == MOST_HITS;
        }
    }
    return probe;
}

void cfs_probe_free(cfs_probe *probe)
{
    g_array_unref(probe->tables);
    g_array_unref(probe->strays);
    g_free(probe);
}
