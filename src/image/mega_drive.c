#include "cartfs/image/mega_drive.h"

/* An SMD block holds the bytes of its odd addresses, then those of its even ones. */
enum {
    SMD_BLOCK = 0x4000,
    SMD_HALF = SMD_BLOCK / 2,
    SMD_BLOCK_COUNT = 0,
    SMD_FLAGS = 2,
    SMD_MORE_PARTS = 0x40,
    SMD_SIGNATURE = 8,
};

uint16_t cfs_mega_drive_sum(struct cfs_span words)
{
    /* The inner loop's fixed length lets GCC vectorise it at -O2. */
    const size_t block = 256;
    uint16_t sum = 0;
    size_t at = 0;
    for (; words.size - at >= block; at += block) {
        const uint8_t *bytes = words.data + at;
        for (size_t i = 0; i < block / 2; i++) {
            sum += (uint16_t)(bytes[2 * i] * 256 + bytes[2 * i + 1]);
        }
    }
    for (; at < words.size; at += 2) {
        sum += (uint16_t)(words.data[at] << 8 | cfs_span_u8(words, at + 1));
    }
    return sum;
}

/* A few games put a space before the name. */
static bool names_console(struct cfs_span image)
{
    return cfs_span_matches(image, CFS_MEGA_DRIVE_CONSOLE, CFS_SPAN_TEXT("SEGA")) ||
           cfs_span_matches(image, CFS_MEGA_DRIVE_CONSOLE + 1, CFS_SPAN_TEXT("SEGA"));
}

static bool names_console_swapped(struct cfs_span image)
{
    g_autoptr(GBytes) head =
        cfs_mega_drive_swap(cfs_span_slice(image, 0, CFS_MEGA_DRIVE_HEADER_END));
    return names_console(cfs_span_of(head));
}

/* `even` is where the bytes of even addresses start; those of odd ones come first. */
static bool names_console_interleaved(struct cfs_span halves, size_t even)
{
    uint8_t head[CFS_MEGA_DRIVE_HEADER_END];
    for (size_t at = 0; at < sizeof head; at++) {
        head[at] = cfs_span_u8(halves, (at % 2 ? 0 : even) + at / 2);
    }
    return names_console(CFS_SPAN(head));
}

static struct cfs_span after_header(struct cfs_span file)
{
    return cfs_span_from(file, CFS_COPIER_HEADER_SIZE);
}

static bool has_smd_size(struct cfs_span file)
{
    return file.size % SMD_BLOCK == CFS_COPIER_HEADER_SIZE;
}

static bool has_smd_signature(struct cfs_span file)
{
    return cfs_span_matches(file, SMD_SIGNATURE, CFS_SPAN_TEXT("\xAA\xBB\x06"));
}

static enum cfs_evidence recognise(struct cfs_span file)
{
    bool is_named = names_console(file) || names_console_swapped(file) ||
                    names_console(after_header(file)) ||
                    names_console_interleaved(after_header(file), SMD_HALF) ||
                    names_console_interleaved(file, file.size / 2) ||
                    (has_smd_size(file) && has_smd_signature(file));
    return is_named ? CFS_EVIDENCE_NAME : CFS_EVIDENCE_NONE;
}

/* Without the console's name anywhere, the file's size decides. */
static bool find_form(struct cfs_span file, enum cfs_dump_form *form, GError **error)
{
    *form = names_console(file)                 ? CFS_DUMP_PLAIN
            : names_console_swapped(file)       ? CFS_DUMP_SWAPPED
            : names_console(after_header(file)) ? CFS_DUMP_HEADERED
            : has_smd_size(file)                ? CFS_DUMP_SMD
                                                : CFS_DUMP_PLAIN;
    if (*form == CFS_DUMP_SMD && has_smd_signature(file) &&
        (file.data[SMD_FLAGS] & SMD_MORE_PARTS)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "this is one part of a split SMD dump; join the parts into one file");
    }
    if (names_console_interleaved(after_header(file), SMD_HALF) && !has_smd_size(file)) {
        return cfs_fail(error, CFS_ERROR_DAMAGED,
                        "this SMD dump ends %zu bytes into a 16 KiB block; get a complete copy",
                        after_header(file).size % SMD_BLOCK);
    }
    if (names_console_interleaved(file, file.size / 2)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "this Mega Drive dump is interleaved as a whole; convert it to a plain "
                        ".bin file");
    }
    return true;
}

GBytes *cfs_mega_drive_swap(struct cfs_span bytes)
{
    uint8_t *swapped = g_memdup2(bytes.data, bytes.size);
    for (size_t at = 0; at + 1 < bytes.size; at += 2) {
        swapped[at] = bytes.data[at + 1];
        swapped[at + 1] = bytes.data[at];
    }
    return g_bytes_new_take(swapped, bytes.size);
}

/* Where, after the header, an SMD file keeps the image's byte `at`. */
static size_t smd_position(size_t at)
{
    return at - at % SMD_BLOCK + (at % 2 ? 0 : SMD_HALF) + at % SMD_BLOCK / 2;
}

GBytes *cfs_mega_drive_from_smd(struct cfs_span file)
{
    g_assert(has_smd_size(file));
    struct cfs_span blocks = after_header(file);
    uint8_t *image = g_malloc(blocks.size);
    for (size_t at = 0; at < blocks.size; at++) {
        image[at] = blocks.data[smd_position(at)];
    }
    return g_bytes_new_take(image, blocks.size);
}

GBytes *cfs_mega_drive_to_smd(const uint8_t *header, size_t old_size, struct cfs_span image)
{
    size_t count = (image.size + SMD_BLOCK - 1) / SMD_BLOCK;
    size_t size = CFS_COPIER_HEADER_SIZE + count * SMD_BLOCK;
    uint8_t *file = g_malloc(size);
    memcpy(file, header, CFS_COPIER_HEADER_SIZE);
    if (image.size != old_size) {
        file[SMD_BLOCK_COUNT] = (uint8_t)count; /* wraps at 4 MiB, as the copier's does */
    }
    for (size_t at = 0; at < count * SMD_BLOCK; at++) {
        file[CFS_COPIER_HEADER_SIZE + smd_position(at)] = at < image.size ? image.data[at] : 0xFF;
    }
    return g_bytes_new_take(file, size);
}

static struct cfs_extent find_header(const struct cfs_console *console, struct cfs_span image)
{
    return recognise(image) ? console->header : (struct cfs_extent){0, 0};
}

static uint16_t checksum(struct cfs_span image, uint32_t end)
{
    return cfs_mega_drive_sum(
        cfs_span_from(cfs_span_slice(image, 0, end), CFS_MEGA_DRIVE_HEADER_END));
}

/* A file may be longer than its header says. Its checksum then covers either the stated length or
 * the whole file, and saves keep to whichever of the two is right now. */
static uint32_t find_summed_end(struct cfs_span image)
{
    uint32_t size = (uint32_t)image.size;
    uint32_t stated = MIN(cfs_span_be32(image, CFS_MEGA_DRIVE_ROM_END), size - 1) + 1;
    uint16_t stored = cfs_span_be16(image, CFS_MEGA_DRIVE_CHECKSUM);
    bool is_whole = stated <= CFS_MEGA_DRIVE_HEADER_END || stated == size ||
                    (checksum(image, stated) != stored && checksum(image, size) == stored);
    return is_whole ? size : stated;
}

static void fix_header(const struct cfs_console *console G_GNUC_UNUSED, struct cfs_span image,
                       struct cfs_summed summed, uint8_t *header)
{
    if (image.size > summed.image_size) {
        summed.end = (uint32_t)image.size;
        cfs_put_int(header + CFS_MEGA_DRIVE_ROM_END, 4, CFS_BIG_ENDIAN, summed.end - 1);
    }
    cfs_put_int(header + CFS_MEGA_DRIVE_CHECKSUM, 2, CFS_BIG_ENDIAN, checksum(image, summed.end));
}

/* The header's entry is "RA", two bytes of flags, and the first address. */
static uint32_t find_save_memory(struct cfs_span image)
{
    return cfs_span_matches(image, CFS_MEGA_DRIVE_SAVE_MEMORY, CFS_SPAN_TEXT("RA"))
               ? cfs_span_be32(image, CFS_MEGA_DRIVE_SAVE_MEMORY + 4) & ~1U
               : UINT32_MAX;
}

const struct cfs_console cfs_mega_drive = {
    .id = "mega-drive",
    .name = "Mega Drive",
    .platform = CFS_PLATFORM_MEGA_DRIVE,
    .pointer = {.width = 4, .order = CFS_BIG_ENDIAN},
    .alignment = 2,
    .largest = 4 << 20,
    .growth_step = 128 << 10,
    .header = {0, CFS_MEGA_DRIVE_HEADER_END},
    .title = {CFS_MEGA_DRIVE_SERIAL, CFS_MEGA_DRIVE_SERIAL_SIZE},
    .fields = {{{CFS_MEGA_DRIVE_CHECKSUM, 2}, "checksum"},
               {{CFS_MEGA_DRIVE_ROM_END, 4}, "ROM end address"}},
    .checksum_order = CFS_BIG_ENDIAN,
    .recognise = recognise,
    .find_form = find_form,
    .find_header = find_header,
    .find_summed_end = find_summed_end,
    .fix_header = fix_header,
    .find_save_memory = find_save_memory,
};
