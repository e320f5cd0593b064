/* The input is a platform byte, a 16-bit offset, a count of 512-byte blocks, then a file. That many
 * blocks of zeros go into the file at that offset, so that a tiny input reaches a SNES header. */
#include "cartfs/image/container.h"

#include <zip.h>

#include "cartfs/image/gba.h"
#include "cartfs/image/mega_drive.h"
#include "cartfs/image/snes.h"

#include "fuzz/target.h"

enum {
    BLOCK = CFS_COPIER_HEADER_SIZE
};

static GBytes *read_file(struct cfs_cursor *input)
{
    size_t gap_at = cfs_cursor_le16(input);
    size_t blocks = cfs_cursor_u8(input);
    struct cfs_span rest = cfs_span_from(input->span, input->at);
    g_autoptr(GByteArray) file = g_byte_array_new();
    cfs_append(file, cfs_span_slice(rest, 0, gap_at));
    cfs_append_fill(file, 0, blocks * BLOCK);
    cfs_append(file, cfs_span_from(rest, gap_at));
    return cfs_span_copy(cfs_span_of_array(file));
}

static bool run(const char *name G_GNUC_UNUSED, struct cfs_span input)
{
    struct cfs_cursor cursor = {.span = input};
    enum cfs_platform platform = cfs_cursor_u8(&cursor) % (CFS_PLATFORM_DETECT + 1);
    g_autoptr(GBytes) file = read_file(&cursor);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) image = NULL;
    g_autoptr(cfs_container) container = cfs_container_unwrap(file, platform, &image, &error);
    if (!fuzz_outcome(container, &error)) {
        return false;
    }
    g_autoptr(GBytes) wrapped = cfs_container_wrap(container, image, &error);
    if (!fuzz_outcome(wrapped, &error)) {
        return true;
    }
    if (!g_str_has_prefix(cfs_container_describe(container), "zip")) {
        fuzz_require_same(cfs_span_of(wrapped), cfs_span_of(file));
        return true;
    }
    g_autoptr(GBytes) again = NULL;
    g_autoptr(cfs_container) reopened = cfs_container_unwrap(wrapped, platform, &again, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(cfs_container_describe(reopened), ==, cfs_container_describe(container));
    fuzz_require_same(cfs_span_of(again), cfs_span_of(image));
    return true;
}

static void add_file(GPtrArray *seeds, uint16_t gap_at, uint8_t blocks, struct cfs_span file)
{
    uint8_t head[] = {CFS_PLATFORM_DETECT, (uint8_t)gap_at, (uint8_t)(gap_at >> 8), blocks};
    cfs_append(fuzz_add_seed(seeds, CFS_SPAN(head)), file);
}

static void add_zip(GPtrArray *seeds, struct cfs_span rom, zip_int32_t method)
{
    zip_t *zip = zip_open("seed.zip", ZIP_CREATE | ZIP_TRUNCATE, NULL);
    zip_file_add(zip, "notes.txt", zip_source_buffer(zip, "notes", 5, 0), 0);
    zip_file_add(zip, "game", zip_source_buffer(zip, rom.data, rom.size, 0), 0);
    zip_set_file_compression(zip, 1, method, 0);
    g_assert_cmpint(zip_close(zip), ==, 0);
    g_autoptr(GMappedFile) mapped = g_mapped_file_new("seed.zip", false, NULL);
    g_autoptr(GBytes) file = g_mapped_file_get_bytes(mapped);
    add_file(seeds, 0, 0, cfs_span_of(file));
}

static void seed(const char *name G_GNUC_UNUSED, GPtrArray *seeds)
{
    static const uint8_t gba[] = {[CFS_GBA_BRANCH_OPCODE] = 0xEA, [CFS_GBA_FIXED_BYTE] = 0x96};
    static const uint8_t sega[BLOCK] = {[CFS_MEGA_DRIVE_CONSOLE] = 'S', 'E', 'G', 'A'};
    static const uint8_t smd[BLOCK] = {[8] = 0xAA, 0xBB, 0x06};
    uint8_t snes[BLOCK] = {0}; /* the last block of a bank */
    uint8_t *header = snes + BLOCK - CFS_SNES_HEADER_SIZE;
    memset(header, 'T', CFS_SNES_TITLE_SIZE);
    header[CFS_SNES_MAP_MODE] = 0x21;
    header[CFS_SNES_RESET_VECTOR + 1] = 0x80;
    g_autoptr(GBytes) swapped = cfs_mega_drive_swap(CFS_SPAN(sega));

    add_file(seeds, 0, 0, CFS_SPAN(gba));
    add_file(seeds, 0, 0, CFS_SPAN(sega));
    add_file(seeds, 0, 1, CFS_SPAN(sega));
    add_file(seeds, 0, 0, cfs_span_of(swapped));
    add_file(seeds, BLOCK, 32, CFS_SPAN(smd));
    add_file(seeds, 0, 127, CFS_SPAN(snes));
    add_file(seeds, 0, 128, CFS_SPAN(snes));
    add_zip(seeds, CFS_SPAN(gba), ZIP_CM_STORE);
    add_zip(seeds, CFS_SPAN(sega), ZIP_CM_DEFLATE);
}

FUZZ_TARGET(container, "container", run, seed)
