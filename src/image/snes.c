#include "cartfs/image/snes.h"

#include "cartfs/image/container.h"

enum {
    MODE_LOROM = 0x20,
    MODE_HIROM = 0x21,
    MODE_SA1 = 0x23,
    MODE_EXHIROM = 0x25,
    MODE_FAST = 0x10,
    CONVINCING_SCORE = 4,
    COPIER_UNIT = 0x2000, /* a copier header's first word counts these */
    COPIER_FLAGS = 2,
    COPIER_MORE_PARTS = 0x40,
    COPIER_SIGNATURE = 8,
};

uint32_t cfs_snes_header_offset(enum cfs_mapping mapping)
{
    g_assert(mapping == CFS_MAPPING_LOROM || mapping == CFS_MAPPING_HIROM);
    return mapping == CFS_MAPPING_LOROM ? 0x7FC0 : 0xFFC0;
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

/* The sum of one piece of the image, taking the fields that sealing rewrites as already set. */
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

bool cfs_snes_has_header(struct cfs_span image, enum cfs_mapping mapping)
{
    return score_mapping(image, mapping) >= MAX(CONVINCING_SCORE, score_image(image));
}

bool cfs_snes_has_copier_header(struct cfs_span file)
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
    return cfs_span_from(file, cfs_snes_has_copier_header(file) ? CFS_COPIER_HEADER_SIZE : 0);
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
    return cfs_snes_has_copier_header(file) &&
           cfs_span_matches(file, COPIER_SIGNATURE, CFS_SPAN_TEXT("\xAA\xBB\x04")) &&
           (cfs_span_u8(file, COPIER_FLAGS) & COPIER_MORE_PARTS);
}

bool cfs_snes_recognise(struct cfs_span file)
{
    return score_image(image_of(file)) >= CONVINCING_SCORE || is_interleaved(file) ||
           is_split(file);
}

bool cfs_snes_check_dump(struct cfs_span file, GError **error)
{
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
