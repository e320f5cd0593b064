#include "support/kart.h"

struct cfs_span kart_image(enum smk_region region, unsigned edits)
{
    return test_keep(g_byte_array_free_to_bytes(smk_sample(region, edits)));
}

cfs_project *kart_open(struct cfs_span image)
{
    test_write(KART, image);
    return fixture_open(KART);
}

uint32_t kart_target(struct cfs_span image, uint32_t entry)
{
    return cfs_span_int(image, entry, 3, CFS_LITTLE_ENDIAN) & 0x3FFFFF;
}

static struct cfs_span unpack(struct cfs_span in, size_t *used)
{
    g_autoptr(GError) error = NULL;
    GBytes *plain =
        cfs_chain_decode(&(struct cfs_chain){.outer = &cfs_codec_lz5}, in, MAP_SIZE, used, &error);
    assert_no_error(error);
    return test_keep(plain);
}

/* The game's read position wraps at the end of a bank. */
static struct cfs_span rest_of_bank(struct cfs_span image, uint32_t offset)
{
    return cfs_span_slice(image, offset, 0x10000 - offset % 0x10000);
}

struct cfs_span kart_unpack(struct cfs_span image, uint32_t entry, int layers)
{
    struct cfs_span bytes = rest_of_bank(image, kart_target(image, entry));
    for (size_t used = 0; layers > 0; layers--) {
        bytes = unpack(bytes, &used);
    }
    return bytes;
}

struct cfs_extent kart_stream(struct cfs_span image, uint32_t entry)
{
    size_t used = 0;
    unpack(rest_of_bank(image, kart_target(image, entry)), &used);
    return (struct cfs_extent){kart_target(image, entry), (uint32_t)used};
}

struct cfs_span kart_ai(struct cfs_span image, enum smk_region region, unsigned track)
{
    const struct smk_offsets *at = &smk_offsets[region];
    uint32_t bank = (image.data[at->ai_bank] & 0x3FU) << 16;
    uint32_t areas = bank + cfs_span_le16(image, at->ai_pointers + 2 * track);
    uint32_t targets = bank + cfs_span_le16(image, at->ai_pointers + 0x30 + 2 * track);
    uint32_t end = areas;
    size_t count = 0;
    for (; image.data[end] != 0xFF; count++) {
        end += image.data[end] == 0 ? 5 : 4;
    }
    GByteArray *list = g_byte_array_new();
    cfs_append(list, cfs_span_slice(image, areas, end + 1 - areas));
    cfs_append(list, cfs_span_slice(image, targets, 3 * count));
    return test_keep(g_byte_array_free_to_bytes(list));
}

struct cfs_span kart_noisy(struct cfs_span content, size_t at, size_t count, unsigned limit)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)count);
    g_autofree uint8_t *noise = g_malloc(count);
    for (size_t i = 0; i < count; i++) {
        noise[i] = (uint8_t)(g_rand_int(random) % limit);
    }
    return fixture_patched(content, at, (struct cfs_span){noise, count});
}

struct cfs_span kart_areas(unsigned count)
{
    GByteArray *list = g_byte_array_new();
    for (unsigned i = 0; i < count; i++) {
        cfs_append(list, BYTES(0, (uint8_t)(i % 60), (uint8_t)(i / 60), 2, 2));
    }
    cfs_append_fill(list, 0xFF, 1);
    cfs_append_fill(list, 1, 3 * count);
    return test_keep(g_byte_array_free_to_bytes(list));
}

void kart_assert_only(struct cfs_span before, struct cfs_span after,
                      const struct cfs_extent *extents, size_t count)
{
    ck_assert_uint_eq(after.data[0xFFD7], after.size == STOCK_SIZE ? 0x09 : 0x0A);
    ck_assert_uint_eq(cfs_span_le16(after, 0xFFDE), smk_sum(after));
    ck_assert_uint_eq(cfs_span_le16(after, 0xFFDC), smk_sum(after) ^ 0xFFFFU);

    g_autoptr(cfs_extents) allowed = cfs_extents_new();
    cfs_extents_add(allowed, (struct cfs_extent){0xFFD7, 1});
    cfs_extents_add(allowed, (struct cfs_extent){0xFFDC, 4});
    for (size_t i = 0; i < count; i++) {
        cfs_extents_add(allowed, extents[i]);
    }
    for (uint32_t at = 0; at < after.size; at++) {
        if (after.data[at] != (at < before.size ? before.data[at] : 0xFF) &&
            !cfs_extents_overlap(allowed, (struct cfs_extent){at, 1})) {
            ck_abort_msg("the byte at 0x%x has changed", at);
        }
    }
}
