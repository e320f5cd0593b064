#include "cartfs/base/arena.h"

#include <obstack.h>
#include <stdint.h>
#include <stdio.h>

/* AddressSanitizer sees only whole blocks, so it is told of a gap behind each allocation. */
#ifdef CFS_SANITIZED
#include <sanitizer/asan_interface.h>
#define GAP 16
#else
#define GAP 0
#define ASAN_POISON_MEMORY_REGION(address, size)
#endif

enum {
    BLOCK_SIZE = 32 << 10
};

struct cfs_arena {
    struct obstack stack;
};

cfs_arena *cfs_arena_new(void)
{
    cfs_arena *arena = g_new(cfs_arena, 1);
    obstack_specify_allocation(&arena->stack, BLOCK_SIZE, sizeof(uint64_t), g_malloc, g_free);
    return arena;
}

void cfs_arena_free(cfs_arena *arena)
{
    obstack_free(&arena->stack, NULL);
    g_free(arena);
}

void *cfs_arena_allocate(cfs_arena *arena, size_t size)
{
    g_assert(size < INT_MAX / 2);
    uint8_t *memory = obstack_alloc(&arena->stack, (int)size + GAP);
    ASAN_POISON_MEMORY_REGION(memory + size, GAP);
    return memset(memory, 0, size);
}

const char *cfs_arena_copy(cfs_arena *arena, const char *text, size_t length)
{
    return memcpy(cfs_arena_allocate(arena, length + 1), text, length);
}

/* Ends the text that has been growing on the stack. */
static const char *finish_text(cfs_arena *arena)
{
    size_t length = obstack_object_size(&arena->stack);
    obstack_blank(&arena->stack, 1 + GAP);
    char *text = obstack_finish(&arena->stack);
    text[length] = '\0';
    ASAN_POISON_MEMORY_REGION(text + length + 1, GAP);
    return text;
}

const char *cfs_arena_join(cfs_arena *arena, const char *first, ...)
{
    va_list rest;
    va_start(rest, first);
    for (const char *piece = first; piece; piece = va_arg(rest, const char *)) {
        while (*piece) {
            obstack_1grow(&arena->stack, *piece++);
        }
    }
    va_end(rest);
    return finish_text(arena);
}

const char *cfs_arena_format(cfs_arena *arena, const char *format, va_list arguments)
{
    obstack_vprintf(&arena->stack, format, arguments);
    return finish_text(arena);
}

void *cfs_arena_extend(cfs_arena *arena, void *items, size_t count, size_t item_size)
{
    /* The capacity doubles, so an array is full when its count is 0 or a power of two. */
    if ((count & (count - 1)) != 0) {
        return items;
    }
    void *larger = cfs_arena_allocate(arena, MAX(2 * count, 1) * item_size);
    return count > 0 ? memcpy(larger, items, count * item_size) : larger;
}
