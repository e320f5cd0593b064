#include "cartfs/base/arena.h"

#include "support/test.h"

#ifdef CFS_SANITIZED
#include <sanitizer/asan_interface.h>
#endif

static const char *format(cfs_arena *arena, const char *pattern, ...) G_GNUC_PRINTF(2, 3);

static const char *format(cfs_arena *arena, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = cfs_arena_format(arena, pattern, arguments);
    va_end(arguments);
    return text;
}

TEST(allocations_are_zeroed_aligned_and_apart)
{
    g_autoptr(cfs_arena) arena = cfs_arena_new();
    static const size_t sizes[] = {0, 1, 7, 100000, 24, 32768, 3, 32700, 200};
    uint8_t *blocks[G_N_ELEMENTS(sizes)];
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        blocks[i] = cfs_arena_allocate(arena, sizes[i]);
        ck_assert_uint_eq((uintptr_t)blocks[i] % sizeof(uint64_t), 0);
        ck_assert_uint_eq(cfs_span_count_leading((struct cfs_span){blocks[i], sizes[i]}, 0),
                          sizes[i]);
        memset(blocks[i], (int)i + 1, sizes[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        struct cfs_span block = {blocks[i], sizes[i]};
        ck_assert_uint_eq(cfs_span_count_leading(block, (uint8_t)(i + 1)), sizes[i]);
    }
}

TEST(texts_stay_whole_across_the_ends_of_blocks)
{
    g_autoptr(cfs_arena) arena = cfs_arena_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autofree char *letters = g_strnfill(100000, 'x');
    for (size_t length = 0; length <= 100000; length += 1 + length / 8) {
        const char *copy = cfs_arena_copy(arena, letters, length);
        g_ptr_array_add(texts, (gpointer)cfs_arena_join(arena, "maps/", "", copy, ".bin", NULL));
        g_ptr_array_add(texts, (gpointer)format(arena, "maps/%s.%s", copy, "bin"));
    }
    for (guint length = 0, i = 0; i < texts->len; length += 1 + length / 8, i += 2) {
        g_autofree char *wanted = g_strdup_printf("maps/%.*s.bin", (int)length, letters);
        ck_assert(g_str_equal(texts->pdata[i], wanted));
        ck_assert(g_str_equal(texts->pdata[i + 1], wanted));
    }
}

TEST(arrays_that_grow_in_turns_keep_their_items)
{
    g_autoptr(cfs_arena) arena = cfs_arena_new();
    uint32_t *even = NULL;
    uint32_t *odd = NULL;
    for (uint32_t count = 0; count < 100; count++) {
        even = cfs_arena_extend(arena, even, count, sizeof *even);
        even[count] = 2 * count;
        odd = cfs_arena_extend(arena, odd, count, sizeof *odd);
        odd[count] = 2 * count + 1;
    }
    for (uint32_t i = 0; i < 100; i++) {
        ck_assert_uint_eq(even[i], 2 * i);
        ck_assert_uint_eq(odd[i], 2 * i + 1);
    }
}

#ifdef CFS_SANITIZED
TEST(the_sanitizer_sees_the_end_of_each_allocation)
{
    g_autoptr(cfs_arena) arena = cfs_arena_new();
    const uint8_t *bytes = cfs_arena_allocate(arena, 13);
    const char *text = cfs_arena_join(arena, "abc", NULL);
    cfs_arena_allocate(arena, 1);
    ck_assert(!__asan_address_is_poisoned(bytes + 12));
    ck_assert(__asan_address_is_poisoned(bytes + 13));
    ck_assert(!__asan_address_is_poisoned(text + 3));
    ck_assert(__asan_address_is_poisoned(text + 4));
}
#endif
