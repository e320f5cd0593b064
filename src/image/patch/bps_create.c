/* A greedy BPS encoder: at each position it takes the copy that saves the most bytes. */
#include "cartfs/image/patch/formats.h"
#include "cartfs/image/patch/frame.h"
#include "cartfs/image/patch/match_index.h"

enum {
    LONG_ENOUGH = 4096, /* once a copy saves this much, a better one is not worth looking for */
    SHORT_PERIOD = 4,   /* filler repeats at this distance, or at one that divides it */
};

struct encoder {
    struct cfs_span source;
    struct cfs_span target;
    const cfs_match_index *index;
    GByteArray *patch;
    size_t written; /* the target from here to the position being tried is pending literals */
    size_t source_cursor;
    size_t target_cursor;
    size_t source_copy_end; /* where in the target the last source copy ended */
};

struct copy {
    enum cfs_bps_kind kind;
    size_t at;
    size_t from;
    size_t length;
    size_t saving; /* against literals */
};

static uint64_t command_number(enum cfs_bps_kind kind, size_t length)
{
    return (uint64_t)(length - 1) << 2 | kind;
}

static uint64_t seek_number(const struct encoder *encoder, struct copy copy)
{
    size_t cursor =
        copy.kind == CFS_BPS_SOURCE_COPY ? encoder->source_cursor : encoder->target_cursor;
    return copy.from >= cursor ? (copy.from - cursor) << 1 : (cursor - copy.from) << 1 | 1;
}

static size_t price(const struct encoder *encoder, struct copy copy)
{
    size_t size = cfs_frame_number_size(command_number(copy.kind, copy.length));
    if (copy.kind != CFS_BPS_SOURCE_READ) {
        size += cfs_frame_number_size(seek_number(encoder, copy));
    }
    return size + (copy.at > encoder->written); /* cutting literals in two costs a command */
}

/* Tries a copy of `from` to `at`, stretched back over the pending literals as far as it goes. */
static void consider(const struct encoder *encoder, enum cfs_bps_kind kind, size_t from, size_t at,
                     struct copy *best)
{
    struct cfs_span target = encoder->target;
    struct cfs_span origin = kind == CFS_BPS_TARGET_COPY ? target : encoder->source;
    size_t end = kind == CFS_BPS_TARGET_COPY ? at : origin.size;
    if (from >= end || origin.data[from] != target.data[at] || best->saving >= LONG_ENOUGH) {
        return;
    }
    struct copy copy = {kind, at, from, cfs_agreeing_length(origin, from, target, at), 0};
    while (copy.at > encoder->written && copy.from > 0 &&
           origin.data[copy.from - 1] == target.data[copy.at - 1]) {
        copy.at--;
        copy.from--;
        copy.length++;
    }
    size_t cost = price(encoder, copy);
    if (copy.length > cost + best->saving) {
        copy.saving = copy.length - cost;
        *best = copy;
    }
}

static struct copy best_copy(const struct encoder *encoder, size_t at)
{
    struct copy best = {0};
    consider(encoder, CFS_BPS_SOURCE_READ, at, at, &best);
    /* Moved data usually goes on after a few replaced bytes. */
    size_t resumed = encoder->source_cursor + (at - encoder->source_copy_end);
    consider(encoder, CFS_BPS_SOURCE_COPY, resumed, at, &best);
    for (size_t distance = 1; distance <= MIN(SHORT_PERIOD, at); distance *= 2) {
        consider(encoder, CFS_BPS_TARGET_COPY, at - distance, at, &best);
    }
    for (unsigned level = 0; level < CFS_MATCH_INDEX_LEVELS; level++) {
        const struct cfs_occurrences *found = cfs_match_index_find(encoder->index, at, level);
        if (!found) {
            break;
        }
        for (uint32_t i = 0; i < found->source.count; i++) {
            consider(encoder, CFS_BPS_SOURCE_COPY, found->source.offsets[i], at, &best);
        }
        for (uint32_t i = 0; i < found->target.count; i++) {
            consider(encoder, CFS_BPS_TARGET_COPY, found->target.offsets[i], at, &best);
        }
    }
    return best;
}

static void write_literals(struct encoder *encoder, size_t end)
{
    size_t length = end - encoder->written;
    if (length > 0) {
        cfs_frame_append_number(encoder->patch, command_number(CFS_BPS_LITERAL, length));
        cfs_append(encoder->patch, cfs_span_slice(encoder->target, encoder->written, length));
    }
}

static void write_copy(struct encoder *encoder, struct copy copy)
{
    write_literals(encoder, copy.at);
    cfs_frame_append_number(encoder->patch, command_number(copy.kind, copy.length));
    if (copy.kind != CFS_BPS_SOURCE_READ) {
        cfs_frame_append_number(encoder->patch, seek_number(encoder, copy));
    }
    encoder->written = copy.at + copy.length;
    if (copy.kind == CFS_BPS_SOURCE_COPY) {
        encoder->source_cursor = copy.from + copy.length;
        encoder->source_copy_end = encoder->written;
    } else if (copy.kind == CFS_BPS_TARGET_COPY) {
        encoder->target_cursor = copy.from + copy.length;
    }
}

GBytes *cfs_bps_create(struct cfs_span source, struct cfs_span target, GError **error G_GNUC_UNUSED)
{
    g_autoptr(cfs_match_index) index = cfs_match_index_new(source, target);
    struct encoder encoder = {
        .source = source,
        .target = target,
        .index = index,
        .patch = cfs_frame_begin(CFS_SPAN_TEXT(CFS_BPS_MAGIC), source, target),
    };
    cfs_frame_append_number(encoder.patch, 0); /* no metadata */
    for (size_t at = 0; at < target.size;) {
        struct copy copy = best_copy(&encoder, at);
        if (copy.saving > 0) {
            write_copy(&encoder, copy);
            at = encoder.written;
        } else {
            at++;
        }
    }
    write_literals(&encoder, target.size);
    return cfs_frame_finish(encoder.patch, source, target);
}
