#include "support/wily_rom.h"

cfs_project *wily_open_as_is(const uint8_t *rom)
{
    test_write(WILY_IMAGE, (struct cfs_span){rom, WILY_SAMPLE_SIZE});
    return fixture_open(WILY_IMAGE);
}

cfs_project *wily_open(uint8_t *rom)
{
    wily_sample_fix_checksums(rom);
    return wily_open_as_is(rom);
}

cfs_project *wily_open_sample(void)
{
    g_autofree uint8_t *rom = wily_sample_new();
    return wily_open_as_is(rom);
}

void wily_lose_sidecar(cfs_project **project)
{
    cfs_project_free(*project);
    sh("rm -rf " WILY_IMAGE ".cartfs");
    *project = fixture_open(WILY_IMAGE);
}

/* As the console does it: one pass, comparing at the end of each block. */
void wily_assert_checksums(struct cfs_span rom)
{
    ck_assert_uint_eq(rom.size, WILY_SAMPLE_SIZE);
    uint16_t block_sum = 0;
    uint16_t checksum = 0;
    for (size_t at = 0; at < rom.size; at += 2) {
        uint16_t word = (uint16_t)(rom.data[at] << 8 | rom.data[at + 1]);
        block_sum += word;
        checksum = (uint16_t)(checksum + (at >= 0x200 ? word : 0));
        if ((at + 2) % 0x20000 == 0) {
            ck_assert_uint_eq(block_sum, cfs_span_be16(rom, 0x200 + at / 0x20000 * 2));
            block_sum = 0;
        }
    }
    ck_assert_uint_eq(checksum, cfs_span_be16(rom, 0x18E));
}

static GBytes *read_image(void)
{
    char *data = NULL;
    size_t size = 0;
    ck_assert(g_file_get_contents(WILY_IMAGE, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

const char *wily_save(cfs_project *project, const char *path, struct cfs_span content)
{
    const char *warnings = fixture_save(project, path, content);
    g_autoptr(GBytes) rom = read_image();
    wily_assert_checksums(cfs_span_of(rom));
    return warnings;
}

const char *wily_inspect(const cfs_project *project)
{
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    g_autoptr(cfs_report) report = cfs_report_new();
    snapshot->game->inspect(&snapshot->image, snapshot->catalog, report);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < report->facts->len; i++) {
        const struct cfs_fact *fact = &g_array_index(report->facts, struct cfs_fact, i);
        g_string_append_printf(text, "%s ", fact->key);
        g_string_append_c(g_variant_print_string(fact->value, text, FALSE), '\n');
    }
    for (guint i = 0; i < report->findings->len; i++) {
        const struct cfs_finding *finding = &g_array_index(report->findings, struct cfs_finding, i);
        g_string_append_printf(text, "%s: %s\n",
                               finding->severity == CFS_SEVERITY_ERROR ? "error" : "warning",
                               finding->message);
    }
    return (const char *)test_keep(g_string_free_to_bytes(g_string_append_c(text, 0))).data;
}

unsigned wily_count_files(const cfs_project *project, const char *glob)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    unsigned count = 0;
    for (guint i = 0; i < catalog->assets->len; i++) {
        count += g_pattern_match_simple(glob, cfs_catalog_at(catalog, i)->path) != 0;
    }
    return count;
}

uint32_t wily_pointer(uint32_t offset)
{
    g_autoptr(GBytes) rom = read_image();
    return cfs_span_be32(cfs_span_of(rom), offset);
}

bool wily_is_in_free_area(uint32_t offset)
{
    return (offset >= 0x855B2 && offset <= 0x872FF) || (offset >= 0x1FFBA0 && offset <= 0x1FFFFF);
}

void wily_assert_changed_only(struct cfs_span before, struct cfs_span after,
                              const struct cfs_extent *extents, size_t count)
{
    ck_assert_uint_eq(after.size, before.size);
    for (uint32_t at = 0; at < before.size; at++) {
        if (before.data[at] == after.data[at]) {
            continue;
        }
        bool is_allowed = at / 2 == 0x18E / 2 || (at >= 0x200 && at < 0x220);
        for (size_t i = 0; i < count; i++) {
            is_allowed |= at - extents[i].offset < extents[i].length;
        }
        if (!is_allowed) {
            ck_abort_msg("byte 0x%x changed", at);
        }
    }
}

static uint8_t *noise(size_t size, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)g_rand_int(random);
    }
    return bytes;
}

struct cfs_span wily_map(uint32_t width, uint32_t height, uint32_t seed)
{
    size_t size = 4 + (size_t)2 * width * height;
    uint8_t *map = noise(size, seed);
    wily_sample_put(map, 0, 4, width << 16 | height);
    for (uint32_t at = 4; at < size; at += 2) {
        wily_sample_put(map, at, 2, map[at] & 1 ? 0xFFFF : 0x3000u + map[at + 1] % 12);
    }
    return test_keep(g_bytes_new_take(map, size));
}

struct cfs_span wily_list(uint32_t objects, uint32_t seed)
{
    size_t size = (size_t)8 * objects + 2;
    uint8_t *list = noise(size, seed);
    for (size_t at = 0; at < size; at += 8) {
        list[at] = 0; /* so that many records could pass for pointers */
        list[at + 1] = at + 2 < size ? (uint8_t)(1 + list[at + 1] % 0x1F) : 0;
    }
    return test_keep(g_bytes_new_take(list, size));
}

struct cfs_span wily_track(uint32_t length, uint32_t seed)
{
    static const uint8_t header[] = {0x02, 0x10, 0x0C, 0x10, 1, 0, 1, 0, 0x0C, 0x10, 0, 0};
    uint8_t *track = noise(length, seed);
    memcpy(track, header, sizeof header);
    return test_keep(g_bytes_new_take(track, length));
}
