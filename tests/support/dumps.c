#include "support/dumps.h"

struct cfs_span dump_noise(uint32_t seed, size_t size)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)g_rand_int(random);
    }
    return test_keep(g_bytes_new_take(bytes, size));
}

struct cfs_span dump_filled(uint8_t value, size_t size)
{
    GByteArray *bytes = g_byte_array_new();
    cfs_append_fill(bytes, value, size);
    return test_keep(g_byte_array_free_to_bytes(bytes));
}

struct cfs_span dump_with(struct cfs_span dump, size_t at, struct cfs_span bytes)
{
    GByteArray *copy = g_byte_array_new();
    cfs_append(copy, cfs_span_slice(dump, 0, at));
    cfs_append_fill(copy, 0, at - copy->len);
    cfs_append(copy, bytes);
    cfs_append(copy, cfs_span_from(dump, copy->len));
    return test_keep(g_byte_array_free_to_bytes(copy));
}

struct cfs_span dump_image(enum cfs_platform platform, size_t size)
{
    struct cfs_span image = dump_noise(platform, size);
    if (platform == CFS_PLATFORM_SNES) {
        image = dump_with(image, 0xFFC0, CFS_SPAN_TEXT("A TEST IMAGE         \x31"));
        return dump_with(dump_with(image, 0xFFDC, test_hex("cbed 3412")), 0xFFFC, test_hex("0080"));
    }
    if (platform == CFS_PLATFORM_GBA) {
        return dump_with(dump_with(image, 3, test_hex("ea")), 0xB2, test_hex("96"));
    }
    if (platform == CFS_PLATFORM_NES) {
        return dump_with(image, 0, test_hex("4e45531a 08 00 00"));
    }
    if (platform == CFS_PLATFORM_GAME_BOY) {
        return dump_with(image, 0x104, test_hex("ceed6666"));
    }
    return dump_with(image, 0x100, CFS_SPAN_TEXT("SEGA MEGA DRIVE "));
}

struct cfs_span dump_headered(const char *digits, struct cfs_span image)
{
    return dump_with(test_hex(digits), 512, image);
}

void unwrapped_clear(struct unwrapped *unwrapped)
{
    cfs_container_free(unwrapped->container);
    g_clear_error(&unwrapped->error);
}

struct unwrapped dump_unwrap(struct cfs_span file, enum cfs_platform platform)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(file.data, file.size);
    GBytes *image = NULL;
    struct unwrapped unwrapped = {0};
    unwrapped.container = cfs_container_unwrap(bytes, platform, &image, &unwrapped.error);
    if (image) {
        unwrapped.image = test_keep(image);
    }
    return unwrapped;
}

struct cfs_span dump_wrap(const struct unwrapped *unwrapped, struct cfs_span image)
{
    assert_no_error(unwrapped->error);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(image.data, image.size);
    GBytes *file = cfs_container_wrap(unwrapped->container, bytes, &error);
    assert_no_error(error);
    return test_keep(file);
}
