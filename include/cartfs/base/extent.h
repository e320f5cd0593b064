/* Ranges of image offsets, and sets of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct cfs_extent {
    uint32_t offset;
    uint32_t length;
};

static inline uint32_t cfs_extent_end(struct cfs_extent extent)
{
    return extent.offset + extent.length;
}

/* [start, end); empty when end is not past start. */
static inline struct cfs_extent cfs_extent_between(uint32_t start, uint32_t end)
{
    return (struct cfs_extent){start, end > start ? end - start : 0};
}

static inline struct cfs_extent cfs_extent_clip(struct cfs_extent a, struct cfs_extent b)
{
    return cfs_extent_between(MAX(a.offset, b.offset), MIN(cfs_extent_end(a), cfs_extent_end(b)));
}

static inline bool cfs_extent_equal(struct cfs_extent a, struct cfs_extent b)
{
    return a.offset == b.offset && a.length == b.length;
}

static inline bool cfs_extent_overlaps(struct cfs_extent a, struct cfs_extent b)
{
    return cfs_extent_clip(a, b).length > 0;
}

static inline bool cfs_extent_holds(struct cfs_extent extent, uint32_t offset)
{
    return offset - extent.offset < extent.length;
}

static inline bool cfs_extent_contains(struct cfs_extent outer, struct cfs_extent inner)
{
    return outer.offset <= inner.offset && cfs_extent_end(inner) <= cfs_extent_end(outer);
}

/* Rounds up to a multiple of `unit`. A unit of 0 is treated as 1. */
static inline uint32_t cfs_round_up(uint32_t value, uint32_t unit)
{
    return unit > 1 ? (value + unit - 1) / unit * unit : value;
}

/* A set of offsets, kept as extents in ascending order. None is empty, and no two touch. */
typedef struct cfs_extents {
    struct cfs_extent *runs;
    uint32_t count;
} cfs_extents;

cfs_extents *cfs_extents_new(void);
cfs_extents *cfs_extents_copy(const cfs_extents *set);
void cfs_extents_free(cfs_extents *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_extents, cfs_extents_free)

void cfs_extents_add(cfs_extents *set, struct cfs_extent extent);
void cfs_extents_remove(cfs_extents *set, struct cfs_extent extent);
void cfs_extents_add_all(cfs_extents *set, const cfs_extents *other);
void cfs_extents_remove_all(cfs_extents *set, const cfs_extents *other);
bool cfs_extents_overlap(const cfs_extents *set, struct cfs_extent extent);

/* A new set of the offsets of `set` that lie in `extent`. */
cfs_extents *cfs_extents_within(const cfs_extents *set, struct cfs_extent extent);

/* A new set of the offsets in `extent` that `set` lacks. */
cfs_extents *cfs_extents_gaps(const cfs_extents *set, struct cfs_extent extent);

/* The run that holds `offset`; empty if none does. */
struct cfs_extent cfs_extents_run_at(const cfs_extents *set, uint32_t offset);
uint32_t cfs_extents_total(const cfs_extents *set);

/* A new set of the offsets that are in both. */
cfs_extents *cfs_extents_common(const cfs_extents *a, const cfs_extents *b);
