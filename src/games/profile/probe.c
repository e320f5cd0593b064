/* Only lz5 and gba-lz77 are tried, because the other codecs can decode almost any bytes. */
#include "cartfs/games/profile/probe.h"

#include <time.h>

#include "cartfs/games/profile/profile.h"

enum {
    SMALLEST_PLAIN = 32,
    LARGEST_PLAIN = 0x40000,
    GBA_LZ77_TYPE = 0x10,
    FEWEST = 4,              /* distinct targets that a table needs */
    LONG_LIST = 8,           /* in a run of this many pointers, two gba-lz77 targets are enough */
    DISTINCTIVE_SIZE = 1024, /* two targets of the same size, if this large, are no coincidence */
    DECODES_PER_CLOCK = 64,  /* how often the deadline is tested */
};

struct member {
    uint32_t index; /* in its run */
    uint32_t target, packed, plain;
    uint32_t layers;
};

struct search {
    cfs_probe *probe;
    struct cfs_span image;
    struct cfs_pointer_format format;
    uint8_t *is_pointed_at; /* a bitmap of the offsets that pointers lead to; only on the GBA */
    clock_t deadline;
    uint32_t decodes;

    /* The current run of pointers. `length` counts null ones too, and `targets` does not. */
    uint32_t start, length, targets;
    GArray *members; /* of struct member */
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

static GBytes *unpack(struct search *search, const struct cfs_codec *codec, struct cfs_span stream,
                      size_t *used)
{
    /* A run of zeros is valid lz5, and would be decoded to its end for nothing. */
    bool is_likely = codec == &cfs_codec_gba_lz77 ? cfs_span_u8(stream, 0) == GBA_LZ77_TYPE
                                                  : cfs_span_le32(stream, 0) != 0;
    if (!is_likely || search->probe->is_cut_short) {
        return NULL;
    }
    if (++search->decodes % DECODES_PER_CLOCK == 0 && clock() > search->deadline) {
        search->probe->is_cut_short = true;
    }
    return codec->decode(&(struct cfs_codec_options){0}, stream, LARGEST_PLAIN, used, NULL);
}

/* Adds the entry to the members if its target unpacks to more than its packed size. */
static bool try_entry(struct search *search, const struct cfs_codec *codec, uint32_t index)
{
    const struct cfs_console *console = search->probe->console;
    uint32_t target = 0;
    if (!follow(search, search->start + index * search->format.width, &target) ||
        target % console->alignment != 0) {
        return false;
    }
    size_t bound = console->bank_size ? console->bank_size - target % console->bank_size : SIZE_MAX;
    size_t used = 0;
    g_autoptr(GBytes) outer =
        unpack(search, codec, cfs_span_slice(search->image, target, bound), &used);
    if (!outer) {
        return false;
    }
    size_t inner_used = 0;
    g_autoptr(GBytes) inner = unpack(search, codec, cfs_span_of(outer), &inner_used);
    bool is_double = inner && inner_used == g_bytes_get_size(outer);
    size_t plain = g_bytes_get_size(is_double ? inner : outer);
    if (plain < SMALLEST_PLAIN || plain <= used) {
        return false;
    }
    struct member member = {index, target, (uint32_t)used, (uint32_t)plain, is_double ? 2 : 1};
    g_array_append_val(search->members, member);
    return true;
}

static int compare(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_likeness(gconstpointer a, gconstpointer b)
{
    const struct member *left = a;
    const struct member *right = b;
    int order = compare(left->layers, right->layers);
    order = order ? order : compare(left->plain, right->plain);
    return order ? order : compare(left->target, right->target);
}

/* The number of distinct targets among members that are sorted with by_likeness. */
static uint32_t count_targets(const struct member *members, size_t count)
{
    uint32_t targets = 0;
    for (size_t i = 0; i < count; i++) {
        targets += i == 0 || members[i].target != members[i - 1].target;
    }
    return targets;
}

static void add_table(struct search *search, const struct cfs_codec *codec,
                      const struct member *members, size_t count)
{
    /* If something points at the run's start, the table starts there, so that its slot numbers are
     * the game's own. */
    uint32_t first = is_pointed_at(search, search->start) ? 0 : UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        first = MIN(first, members[i].index);
    }
    struct cfs_probe_table table = {
        .offset = search->start + first * search->format.width,
        .pointer = search->format,
        .chain = {.outer = codec, .inner = members->layers == 2 ? codec : NULL},
        .slots = cfs_extents_new(),
        .smallest = members->plain,
        .largest = members[count - 1].plain,
    };
    for (size_t i = 0; i < count; i++) {
        cfs_extents_add(table.slots, (struct cfs_extent){members[i].index - first, 1});
        table.packed +=
            i == 0 || members[i].target != members[i - 1].target ? members[i].packed : 0;
    }
    g_array_append_val(search->probe->tables, table);
}

/* One run may hold several kinds of asset. Each unpacked size that enough targets share gets a
 * table of its own, and all the other targets share one table. */
static void add_tables(struct search *search, const struct cfs_codec *codec, uint32_t fewest)
{
    g_array_sort(search->members, by_likeness);
    const struct member *members = (const struct member *)search->members->data;
    size_t count = search->members->len;
    if (count_targets(members, count) < fewest) {
        return;
    }
    g_autoptr(GArray) rest = g_array_new(FALSE, FALSE, sizeof(struct member));
    for (size_t at = 0, end = 0; at < count; at = end) {
        while (end < count && members[end].layers == members[at].layers &&
               members[end].plain == members[at].plain) {
            end++;
        }
        if (count_targets(members + at, end - at) >=
            (members[at].plain < DISTINCTIVE_SIZE ? FEWEST : 2)) {
            add_table(search, codec, members + at, end - at);
        } else {
            g_array_append_vals(rest, members + at, (guint)(end - at));
        }
        if (rest->len > 0 && (end == count || members[end].layers != members[at].layers)) {
            add_table(search, codec, (const struct member *)rest->data, rest->len);
            g_array_set_size(rest, 0);
        }
    }
}

/* Random bytes almost never decode as gba-lz77, so a table's slots may be scattered among others.
 */
static void find_gba_lz77(struct search *search)
{
    g_array_set_size(search->members, 0);
    for (uint32_t index = 0; index < search->length; index++) {
        try_entry(search, &cfs_codec_gba_lz77, index);
    }
    add_tables(search, &cfs_codec_gba_lz77, search->targets < LONG_LIST ? FEWEST : 2);
}

/* One offset in a few hundred decodes as lz5 by chance, so a table needs FEWEST consecutive slots.
 * Trying only every FEWEST-th slot cannot miss such a group. */
static void find_lz5(struct search *search)
{
    for (uint32_t index = FEWEST - 1; index < search->length; index += FEWEST) {
        g_array_set_size(search->members, 0);
        if (!try_entry(search, &cfs_codec_lz5, index)) {
            continue;
        }
        uint32_t first = index;
        while (first > 0 && try_entry(search, &cfs_codec_lz5, first - 1)) {
            first--;
        }
        do {
            index++;
        } while (index < search->length && try_entry(search, &cfs_codec_lz5, index));
        add_tables(search, &cfs_codec_lz5, FEWEST);
    }
}

static void end_run(struct search *search, uint32_t next_start)
{
    if (search->targets >= FEWEST) {
        enum cfs_platform platform = search->probe->console->platform;
        if (platform != CFS_PLATFORM_SNES) {
            find_gba_lz77(search);
        }
        if (platform != CFS_PLATFORM_GBA) {
            find_lz5(search);
        }
    }
    search->start = next_start;
    search->length = search->targets = 0;
}

static void walk_entries(struct search *search, uint32_t at)
{
    uint32_t width = search->format.width;
    search->start = at;
    for (; at + width <= search->image.size && !search->probe->is_cut_short; at += width) {
        uint32_t target = 0;
        bool has_target = follow(search, at, &target);
        if (is_pointed_at(search, at) || search->length == CFS_PROFILE_ENTRY_LIMIT) {
            end_run(search, at);
        }
        if (has_target || cfs_span_int(search->image, at, width, CFS_LITTLE_ENDIAN) == 0) {
            search->length++;
            search->targets += has_target;
        } else {
            end_run(search, at + width);
        }
    }
    end_run(search, at);
}

static void search_format(struct search *search, uint8_t width, enum cfs_byte_order order)
{
    const struct cfs_console *console = search->probe->console;
    search->format = console->pointer;
    search->format.width = width;
    search->format.order = order;

    /* Only on the GBA is a word that looks like a pointer almost certain to be one. */
    g_autofree uint8_t *named =
        console->platform == CFS_PLATFORM_GBA ? g_malloc0(search->image.size / 8 + 1) : NULL;
    for (uint32_t at = 0, target = 0; named && at < search->image.size; at += width) {
        if (follow(search, at, &target)) {
            named[target / 8] |= (uint8_t)(1U << target % 8);
        }
    }
    search->is_pointed_at = named;
    for (uint32_t phase = 0; phase < width; phase += console->alignment) {
        walk_entries(search, phase);
    }
}

static void clear_table(gpointer table)
{
    cfs_extents_free(((struct cfs_probe_table *)table)->slots);
}

cfs_probe *cfs_probe_run(const struct cfs_console *console, struct cfs_span image,
                         uint32_t milliseconds)
{
    cfs_probe *probe = g_new(cfs_probe, 1);
    *probe = (cfs_probe){console, g_array_new(FALSE, FALSE, sizeof(struct cfs_probe_table)), false};
    g_array_set_clear_func(probe->tables, clear_table);
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct member));
    struct search search = {
        .probe = probe,
        .image = cfs_span_slice(image, 0, console->largest),
        .deadline = clock() + (clock_t)milliseconds * (CLOCKS_PER_SEC / 1000),
        .members = members,
    };
    search_format(&search, console->pointer.width, console->pointer.order);
    if (console->platform == CFS_PLATFORM_SNES) {
        search_format(&search, 4, CFS_LITTLE_ENDIAN);
    } else if (console->platform == CFS_PLATFORM_FLAT) {
        search_format(&search, 4, CFS_BIG_ENDIAN);
    }
    return probe;
}

void cfs_probe_free(cfs_probe *probe)
{
    g_array_unref(probe->tables);
    g_free(probe);
}
