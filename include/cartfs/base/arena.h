/* Memory for many small things that are freed together. They lie in the order of their allocation,
 * so a walk over them stays in the cache however fragmented the heap has become. */
#pragma once

#include <glib.h>

typedef struct cfs_arena cfs_arena;

cfs_arena *cfs_arena_new(void);
void cfs_arena_free(cfs_arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_arena, cfs_arena_free)

/* Zeroed, and aligned for integers and pointers. */
void *cfs_arena_allocate(cfs_arena *arena, size_t size);

/* The first `length` bytes of `text`, as a string. */
const char *cfs_arena_copy(cfs_arena *arena, const char *text, size_t length);

/* Like g_strconcat, and several times as fast as formatting. */
const char *cfs_arena_join(cfs_arena *arena, const char *first, ...) G_GNUC_NULL_TERMINATED;

const char *cfs_arena_format(cfs_arena *arena, const char *format, va_list arguments)
    G_GNUC_PRINTF(2, 0);

/* Lengthens an array of `count` items by one, and returns it; it may have moved. The array must
 * have been made by these calls alone, from NULL and a count of 0. */
void *cfs_arena_extend(cfs_arena *arena, void *items, size_t count, size_t item_size);
