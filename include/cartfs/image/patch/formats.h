/* The formats behind patch.h. Each `apply` is given a patch that starts with its magic, and each
 * `create` sizes within CFS_IMAGE_LIMIT. */
#pragma once

#include "cartfs/image/patch.h"

#define CFS_BPS_MAGIC "BPS1"
#define CFS_IPS_MAGIC "PATCH"
#define CFS_UPS_MAGIC "UPS1"

/* The low two bits of a BPS command; the rest is its length, less one. */
enum cfs_bps_kind {
    CFS_BPS_SOURCE_READ, /* from the source, at the position that the output has reached */
    CFS_BPS_LITERAL,
    CFS_BPS_SOURCE_COPY, /* these two first move a cursor of their own */
    CFS_BPS_TARGET_COPY,
};

GBytes *cfs_bps_create(struct cfs_span source, struct cfs_span target, GError **error);
GBytes *cfs_bps_apply(struct cfs_span patch, struct cfs_span source, GError **error);

GBytes *cfs_ips_create(struct cfs_span source, struct cfs_span target, GError **error);
GBytes *cfs_ips_apply(struct cfs_span patch, struct cfs_span source, GError **error);

GBytes *cfs_ups_create(struct cfs_span source, struct cfs_span target, GError **error);
GBytes *cfs_ups_apply(struct cfs_span patch, struct cfs_span source, GError **error);

/* How many bytes agree, from `a_at` in one span and `b_at` in the other. */
static inline size_t cfs_agreeing_length(struct cfs_span a, size_t a_at, struct cfs_span b,
                                         size_t b_at)
{
    const size_t word = sizeof(uint64_t);
    size_t limit = MIN(cfs_span_from(a, a_at).size, cfs_span_from(b, b_at).size);
    size_t length = 0;
    while (limit - length >= word &&
           memcmp(a.data + a_at + length, b.data + b_at + length, word) == 0) {
        length += word;
    }
    while (length < limit && a.data[a_at + length] == b.data[b_at + length]) {
        length++;
    }
    return length;
}
