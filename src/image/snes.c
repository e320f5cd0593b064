#include "cartfs/image/snes.h"

enum {
    MODE_LOROM = 0x20,
    MODE_HIROM = 0x21,
    MODE_SA1 = 0x23,
    MODE_EXHIROM = 0x25,
    MODE_FAST = 0x10,
    CONVINCING_SCORE = 4,
    EXTENDED_MAKER = 0x33, /* as the maker, says that more fields lie in front of the header */
    EXTENDED_FIELDS = 0x10,
    COPIER_UNIT = 0x2000, /* a copier header's first word counts these */
    COPIER_FLAGS = 2,
    COPIER_MORE_PARTS = 0x40,
    COPIER_SIGNATURE = 8,
};

uint32_t cfs_snes_header_offset(enum cfs_mapping mapping)
{
    return (mapping == CFS_MAPPING_LOROM ? &cfs_lorom : &cfs_hirom)->header.offset;
}

uint8_t cfs_snes_size_byte(size_t size)
{
    return size <= 1024 ? 0 : (uint8_t)g_bit_storage((size - 1) / 1024);
}

static uint16_t sum_bytes(struct cfs_span bytes)
{
    /* The inner loop's fixed length lets GCC vectorise it at -O2. */
    const size_t block = 256;
    uint16_t sum = 0;
    size_t at = 0;
    for (; bytes.size - at >= block; at += block) {
        for (size_t i = 0; i < block; i++) {
            sum += bytes.data[at + i];
        }
    }
    for (; at < bytes.size; at++) {
        sum += bytes.data[at];
    }
    return sum;
}

/* The sum of one piece of the image, taking the fields that a save rewrites as already set. */
static uint16_t sum_piece(struct cfs_span image, size_t start, size_t size, size_t header)
{
    const struct {
        size_t field;
        uint8_t value;
    } assumed[] = {
        {CFS_SNES_SIZE_BYTE, cfs_snes_size_byte(image.size)},
        {CFS_SNES_COMPLEMENT, 0xFF},
        {CFS_SNES_COMPLEMENT + 1, 0xFF},
        {CFS_SNES_CHECKSUM, 0},
        {CFS_SNES_CHECKSUM + 1, 0},
    };
    uint16_t sum = sum_bytes(cfs_span_slice(image, start, size));
    for (size_t i = 0; i < G_N_ELEMENTS(assumed); i++) {
        size_t at = header + assumed[i].field;
        if (at >= start && at < start + size) {
            sum = (uint16_t)(sum - image.data[at] + assumed[i].value);
        }
    }
    return sum;
}

uint16_t cfs_snes_checksum(struct cfs_span image, enum cfs_mapping mapping)
{
    /* Each set bit of the size is a piece, largest first. What follows a piece repeats until it is
     * as long as that piece, so each clear bit doubles the weight of all that remains, except that
     * the last piece also doubles to fill its own pair. */
    size_t header = cfs_snes_header_offset(mapping);
    size_t sum = 0;
    size_t weight = 1;
    size_t start = 0;
    for (size_t piece = (size_t)1 << (g_bit_storage(image.size) - 1); start < image.size;
         piece /= 2) {
        size_t rest = image.size - start;
        if (rest < piece) {
            weight *= 2;
            continue;
        }
        if (rest == piece && start > 0) {
            weight *= 2;
        }
        sum += weight * sum_piece(image, start, piece, header);
        start += piece;
    }
    return (uint16_t)sum;
}

static bool is_title(struct cfs_span title)
{
    for (size_t i = 0; i < title.size; i++) {
        bool katakana = title.data[i] >= 0xA1 && title.data[i] <= 0xDF;
        if (!g_ascii_isprint(title.data[i]) && !katakana) {
            return false;
        }
    }
    return true;
}

static struct cfs_span header_of(struct cfs_span image, enum cfs_mapping mapping)
{
    return cfs_span_slice(image, cfs_snes_header_offset(mapping), CFS_SNES_HEADER_SIZE);
}

static bool mode_fits(struct cfs_span header, enum cfs_mapping mapping)
{
    int mode = cfs_span_u8(header, CFS_SNES_MAP_MODE) & ~MODE_FAST;
    return mapping == CFS_MAPPING_LOROM ? mode == MODE_LOROM || mode == MODE_SA1
                                        : mode == MODE_HIROM || mode == MODE_EXHIROM;
}

/* How much these bytes look like the header of an image with this mapping. Hacks spoil any one of
 * the signs, so none is required. */
static int score_header(struct cfs_span header, enum cfs_mapping mapping)
{
    if (header.size < CFS_SNES_HEADER_SIZE) {
        return 0;
    }
    uint16_t checksum = cfs_span_le16(header, CFS_SNES_CHECKSUM);
    int score = mode_fits(header, mapping);
    score += cfs_span_le16(header, CFS_SNES_RESET_VECTOR) >= 0x8000;
    score += is_title(cfs_span_slice(header, CFS_SNES_TITLE, CFS_SNES_TITLE_SIZE)) ? 2 : 0;
    if ((checksum ^ cfs_span_le16(header, CFS_SNES_COMPLEMENT)) == 0xFFFF) {
        score += checksum == 0 || checksum == 0xFFFF ? 1 : 2; /* any data may hold 0000 FFFF */
    }
    return score;
}

static int score_mapping(struct cfs_span image, enum cfs_mapping mapping)
{
    return score_header(header_of(image, mapping), mapping);
}

enum cfs_mapping cfs_snes_mapping(struct cfs_span image)
{
    return score_mapping(image, CFS_MAPPING_HIROM) > score_mapping(image, CFS_MAPPING_LOROM)
               ? CFS_MAPPING_HIROM
               : CFS_MAPPING_LOROM;
}

static int score_image(struct cfs_span image)
{
    return score_mapping(image, cfs_snes_mapping(image));
}

/* The header must be convincing, and the other mapping's no better. */
static struct cfs_extent find_header(const struct cfs_console *console, struct cfs_span image)
{
    struct cfs_extent header = console->header;
    if (score_mapping(image, console->pointer.mapping) <
        MAX(CONVINCING_SCORE, score_image(image))) {
        return (struct cfs_extent){0, 0};
    }
    bool is_extended = cfs_span_u8(image, header.offset + CFS_SNES_MAKER) == EXTENDED_MAKER;
    return cfs_extent_between(header.offset - (is_extended ? EXTENDED_FIELDS : 0),
                              cfs_extent_end(header));
}

/* Goes by where the cartridge header lies, since a patch or a note added to the end can leave a
 * file of any length. The length decides only when that does not. */
static bool has_copier_header(struct cfs_span file)
{
    int bare = score_image(file);
    int headered = score_image(cfs_span_from(file, CFS_COPIER_HEADER_SIZE));
    if (bare != headered && MAX(bare, headered) >= CONVINCING_SCORE) {
        return headered > bare;
    }
    return file.size % 1024 == CFS_COPIER_HEADER_SIZE;
}

static struct cfs_span image_of(struct cfs_span file)
{
    return cfs_span_from(file, has_copier_header(file) ? CFS_COPIER_HEADER_SIZE : 0);
}

/* Interleaving stores the upper halves of the banks first, which brings a HiROM header to where a
 * LoROM one belongs. */
static bool is_interleaved(struct cfs_span file)
{
    struct cfs_span image = image_of(file);
    struct cfs_span header = header_of(image, CFS_MAPPING_LOROM);
    return mode_fits(header, CFS_MAPPING_HIROM) &&
           score_header(header, CFS_MAPPING_HIROM) >= CONVINCING_SCORE &&
           score_mapping(image, CFS_MAPPING_HIROM) < CONVINCING_SCORE;
}

/* Only a header with the Super Wild Card's signature is known to hold flags. */
static bool is_split(struct cfs_span file)
{
    return has_copier_header(file) &&
           cfs_span_matches(file, COPIER_SIGNATURE, CFS_SPAN_TEXT("\xAA\xBB\x04")) &&
           (cfs_span_u8(file, COPIER_FLAGS) & COPIER_MORE_PARTS);
}

static enum cfs_evidence recognise(struct cfs_span file)
{
    return score_image(image_of(file)) >= CONVINCING_SCORE || is_interleaved(file) || is_split(file)
               ? CFS_EVIDENCE_PLAUSIBLE_HEADER
               : CFS_EVIDENCE_NONE;
}

static bool find_form(struct cfs_span file, enum cfs_dump_form *form, GError **error)
{
    *form = has_copier_header(file) ? CFS_DUMP_HEADERED : CFS_DUMP_PLAIN;
    if (is_split(file)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "this is one part of a split SNES dump; join the parts into one .sfc file");
    }
    if (is_interleaved(file)) {
        return cfs_fail(error, CFS_ERROR_UNSUPPORTED,
                        "this is an interleaved SNES dump; convert it to a plain .sfc file");
    }
    return true;
}

void cfs_snes_resize_copier_header(uint8_t *header, size_t old_size, size_t new_size)
{
    size_t stated = cfs_span_le16((struct cfs_span){header, CFS_COPIER_HEADER_SIZE}, 0);
    if (stated == (old_size + COPIER_UNIT - 1) / COPIER_UNIT) {
        size_t units = (new_size + COPIER_UNIT - 1) / COPIER_UNIT;
        cfs_put_int(header, 2, CFS_LITTLE_ENDIAN, (uint32_t)units);
    }
}

static void fix_header(const struct cfs_console *console, struct cfs_span image,
                       struct cfs_summed summed G_GNUC_UNUSED, uint8_t *header)
{
    uint16_t checksum = cfs_snes_checksum(image, console->pointer.mapping);
    header[CFS_SNES_SIZE_BYTE] = cfs_snes_size_byte(image.size);
    cfs_put_int(header + CFS_SNES_COMPLEMENT, 2, CFS_LITTLE_ENDIAN, checksum ^ 0xFFFFU);
    cfs_put_int(header + CFS_SNES_CHECKSUM, 2, CFS_LITTLE_ENDIAN, checksum);
}

static void make_rats_tag(uint8_t *tag, uint32_t length)
{
    cfs_put_int(tag, 4, CFS_BIG_ENDIAN, 'S' << 24 | 'T' << 16 | 'A' << 8 | 'R');
    cfs_put_int(tag + 4, 2, CFS_LITTLE_ENDIAN, length - 1);
    cfs_put_int(tag + 6, 2, CFS_LITTLE_ENDIAN, ~(length - 1));
}

static struct cfs_extent find_rats_block(struct cfs_span image, uint32_t from)
{
    while (from < image.size) {
        const uint8_t *tag = memmem(image.data + from, image.size - from, "STAR", 4);
        if (!tag) {
            break;
        }
        uint32_t at = (uint32_t)(tag - image.data);
        uint32_t length = cfs_span_le16(image, at + 4);
        if ((length ^ cfs_span_le16(image, at + 6)) == 0xffff) {
            return (struct cfs_extent){at, cfs_rats.size + length + 1};
        }
        from = at + 1;
    }
    return (struct cfs_extent){0, 0};
}

const struct cfs_tag_format cfs_rats = {8, 0x10000, make_rats_tag, find_rats_block};

/* A cartridge past 4 MiB has its header in the first bank there. Less than a bank is only something
 * appended to the file, so the memory map changes at 4 MiB and one bank. */
#define SNES(id_, mapping_, bank)                                                                  \
    {                                                                                              \
        .id = (id_), .name = "SNES", .platform = CFS_PLATFORM_SNES,                                \
        .pointer = {.width = 3, .mapping = (mapping_)}, .alignment = 1, .bank_size = (bank),       \
        .largest = 4 << 20, .unmapped_size = (4 << 20) + 0x8000, .growth_step = 256 << 10,         \
        .tags = &cfs_rats, .header = {(bank)-CFS_SNES_HEADER_SIZE, CFS_SNES_HEADER_SIZE},          \
        .title = {(bank)-CFS_SNES_HEADER_SIZE, CFS_SNES_TITLE_SIZE},                               \
        .fields = {{{CFS_SNES_COMPLEMENT, 4}, "checksum"},                                         \
                   {{CFS_SNES_SIZE_BYTE, 1}, "ROM size byte"}},                                    \
        .recognise = recognise, .find_form = find_form, .find_header = find_header,                \
        .fix_header = fix_header,                                                                  \
    }

const struct cfs_console cfs_lorom = SNES("snes-lorom", CFS_MAPPING_LOROM, 0x8000);
const struct cfs_console cfs_hirom = SNES("snes-hirom", CFS_MAPPING_HIROM, 0x10000);
