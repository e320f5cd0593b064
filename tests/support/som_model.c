#include "support/som_model.h"

#include "cartfs/project/save.h"

enum {
    LOADER = 0xCC79,
    ROW = 128,
    MARGIN = 3 * ROW,
    STAMP = 0xF8,
};

static uint32_t read_long(struct cfs_span rom, size_t at)
{
    return cfs_span_int(rom, at, 3, CFS_LITTLE_ENDIAN) & 0x3FFFFF;
}

uint32_t som_model_offset(struct cfs_span rom, uint32_t id)
{
    if (rom.data[LOADER] == 0xC2) {
        return read_long(rom, read_long(rom, 0xCC83) + 3 * id);
    }
    uint32_t bank = rom.data[0xCC7A];
    for (size_t i = 0; i < 3 && id >= cfs_span_le16(rom, 0xD0000 + 2 * i); i++) {
        bank = i < 2 ? bank + 1 : rom.data[0xCC90];
    }
    return (bank & 0x3F) << 16 | cfs_span_le16(rom, 0xD0004 + 2 * id);
}

struct machine {
    const uint8_t *in;
    uint8_t layer[MARGIN + ROW * (ROW + 16)];
    struct {
        int at, stamp;
    } queue[55];
    size_t queued;
};

static uint8_t back(const struct machine *machine, int at, int x, int width, int distance)
{
    return machine->layer[at - distance - (distance > x ? ROW - width : 0)];
}

static void draw(struct machine *machine, int corner, int width, int height)
{
    for (int n = 0; n < width * height;) {
        int op = *machine->in++;
        bool has_operand = op == 0xE0 || (op >= 0xE8 && op <= 0xF0);
        int operand = has_operand ? *machine->in++ : op & 7;
        int count = op < 0xC0 || op >= STAMP ? 1 : (operand & 0x7F) + 1;
        int high = operand >> 7;
        int value = op;
        for (int i = 0; i < count && n < width * height; i++, n++) {
            int x = n % width;
            int at = corner + n / width * ROW + x;
            if (op >= STAMP) {
                g_assert(machine->queued < G_N_ELEMENTS(machine->queue));
                machine->queue[machine->queued].at = at;
                machine->queue[machine->queued++].stamp = op & 7;
                value = machine->layer[at];
            } else if (op >= 0xF0) {
                value = back(machine, at, x, width, 1) + 1 - 2 * high;
            } else if (op >= 0xE8) {
                value = back(machine, at, x, width, 2 * (op & 7) + high + 1);
            } else if (op >= 0xE0) {
                value = machine->layer[at - ROW * (1 + high)];
            } else if (op >= 0xC0 && i == 0) {
                value = back(machine, at, x, width, (op >> 3 & 3) + 1);
            }
            machine->layer[at] = (uint8_t)value;
        }
    }
}

GBytes *som_model_load(struct cfs_span rom, uint32_t id, uint8_t old, struct cfs_extent *stored)
{
    const uint8_t *start = rom.data + som_model_offset(rom, id);
    struct machine machine = {.in = start + 2};
    memset(machine.layer, old, sizeof machine.layer);
    const uint8_t *stamps[8] = {NULL};
    for (size_t i = 0; (start[0] | start[1]) & 1 && (i == 0 || machine.in[-1] != 0xFF); i++) {
        g_assert(i < G_N_ELEMENTS(stamps));
        stamps[i] = machine.in++;
        while (*machine.in++ < STAMP) {
        }
    }
    const uint8_t size[] = {(uint8_t)(start[0] / 2 + 1), (uint8_t)(start[1] / 2 + 1)};
    draw(&machine, MARGIN, size[0], size[1]);
    *stored = cfs_extent_between((uint32_t)(start - rom.data), (uint32_t)(machine.in - rom.data));
    for (size_t i = 0; i < machine.queued; i++) {
        const uint8_t *stamp = stamps[machine.queue[i].stamp];
        g_assert(stamp);
        machine.in = stamp + 1;
        draw(&machine, machine.queue[i].at, (*stamp & 15) + 1, (*stamp >> 4) + 1);
    }
    GByteArray *piece = g_byte_array_new();
    cfs_append(piece, CFS_SPAN(size));
    for (int y = 0; y < size[1]; y++) {
        g_byte_array_append(piece, &machine.layer[MARGIN + y * ROW], size[0]);
    }
    return g_byte_array_free_to_bytes(piece);
}

struct cfs_span som_model_stream(struct cfs_span rom, uint32_t id)
{
    struct cfs_extent stored;
    g_bytes_unref(som_model_load(rom, id, 0, &stored));
    return cfs_span_slice(rom, stored.offset, stored.length);
}

/* Not 0, so that a piece which began or ceased to read outside itself is noticed. */
enum {
    OLD_TILE = 0x77
};

static GBytes *keep(GBytes *bytes)
{
    test_keep(bytes);
    return bytes;
}

struct som_dictionary *som_dictionary_of(struct cfs_span rom)
{
    struct som_dictionary *dictionary = g_new0(struct som_dictionary, 1);
    keep(g_bytes_new_take(dictionary, sizeof *dictionary));
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        struct cfs_extent stored;
        if (id <= 753 || (id >= 768 && id <= 883) || (id >= 895 && id <= 902)) {
            dictionary->pieces[id] = keep(som_model_load(rom, id, OLD_TILE, &stored));
        }
    }
    return dictionary;
}

const char *som_path(uint32_t id)
{
    g_autofree char *path = g_strdup_printf("pieces/%04u.bin", id);
    return g_intern_string(path);
}

bool som_try_save(cfs_project *project, struct som_dictionary *dictionary, uint32_t id,
                  struct cfs_span content, GError **error)
{
    GBytes *bytes = keep(cfs_span_copy(content));
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    cfs_changes_set(changes, som_path(id), bytes);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    if (!cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, error)) {
        return false;
    }
    do {
        dictionary->pieces[id--] = bytes;
    } while (dictionary->pieces[id] && !sample_som_has_body(id));
    return true;
}

void som_save(cfs_project *project, struct som_dictionary *dictionary, uint32_t id,
              struct cfs_span content)
{
    g_autoptr(GError) error = NULL;
    som_try_save(project, dictionary, id, content, &error);
    assert_no_error(error);
}

void som_verify(const struct som_dictionary *dictionary)
{
    struct cfs_span rom = test_read(SOM_IMAGE);
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        struct cfs_extent stored;
        g_autoptr(GBytes) piece =
            dictionary->pieces[id] ? som_model_load(rom, id, OLD_TILE, &stored) : NULL;
        if (piece && !g_bytes_equal(piece, dictionary->pieces[id])) {
            ck_abort_msg("piece %u at 0x%x loads wrongly", id, stored.offset);
        }
    }
    uint32_t sum = 0;
    for (size_t at = 0; at < rom.size; at++) {
        sum += rom.data[at] * (rom.size == 0x300000 && at >= 0x200000 ? 2U : 1U);
    }
    ck_assert_uint_eq(cfs_span_le16(rom, 0xFFDE), sum & 0xFFFF);
    ck_assert_uint_eq(cfs_span_le16(rom, 0xFFDC), ~sum & 0xFFFF);
    ck_assert_uint_eq(rom.data[0xFFD7], rom.size > 0x200000 ? 0x0C : 0x0B);
}

struct cfs_span som_noise(uint32_t width, uint32_t height)
{
    GByteArray *piece = g_byte_array_new();
    cfs_append_int(piece, 2, CFS_LITTLE_ENDIAN, width | height << 8);
    /* Steps of 5 modulo 173: no tile is within 1 of its neighbour, or comes again for 173 cells.
     * That is prime, and longer than any copy but one from two rows up, which is even. */
    for (uint32_t i = 0; i < width * height; i++) {
        cfs_append_fill(piece, (uint8_t)(i * 5 % 173), 1);
    }
    return test_keep(g_byte_array_free_to_bytes(piece));
}

cfs_project *som_open(const GByteArray *rom)
{
    test_write(SOM_IMAGE, cfs_span_of_array(rom));
    return fixture_open(SOM_IMAGE);
}
