/* Repacking a run of assets: laying them all out afresh, in order, when one of them no longer fits
 * anywhere by itself. List the members, release them, lay them out until that succeeds, and write
 * them. Laying out changes nothing, so it may be tried in several ways. The game repoints them. */
#pragma once

#include "cartfs/catalog/edit.h"

struct cfs_member {
    const struct cfs_asset *asset;
    GBytes *bytes; /* to be stored; NULL only for a member that stays */
    /* An earlier member that had the same bytes, and whose copy this one shares if it can. */
    const struct cfs_member *twin;
    bool is_changed;       /* `bytes` are not those that it has now */
    struct cfs_extent old; /* what releasing it gives up; empty if those bytes are not its own */
    bool stays;            /* the game may set this, to keep it at its present offset */
    uint32_t offset;       /* from the last layout */
};

/* Of struct cfs_member. */
typedef GPtrArray cfs_run;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_run, g_ptr_array_unref)

static inline struct cfs_member *cfs_run_at(const cfs_run *run, size_t index)
{
    return g_ptr_array_index(run, index);
}

static inline size_t cfs_member_size(const struct cfs_member *member)
{
    return member->bytes ? g_bytes_get_size(member->bytes) : 0;
}

/* For sorting a run. GLib's sort is stable, so a member that has a twin still comes after it. */
int cfs_members_longest_first(gconstpointer a, gconstpointer b);

/* A run of `assets`, a GPtrArray in the order in which they are to lie. `writes` gives some of them
 * new content. The others keep their stored bytes, which need not be encoded again. */
cfs_run *cfs_run_new(const cfs_edit *edit, const GPtrArray *assets, const cfs_writes *writes,
                     GError **error);

/* The next three calls work on the members from `first` up to, but not including, `end`. */

/* Gives up their old bytes. Releasing a member twice is harmless. */
void cfs_run_release(cfs_edit *edit, cfs_run *run, size_t first, size_t end);

/* Gives each in turn an offset by `rules`, and takes its bytes out of `ranges`. With `fills_holes`
 * a member may lie before the previous one. Returns the index of the first that finds no place, or
 * `end`. */
size_t cfs_run_lay_out(const cfs_catalog *catalog, cfs_run *run, size_t first, size_t end,
                       struct cfs_placement rules, bool fills_holes, cfs_extents *ranges);

/* Stores them at their offsets. */
void cfs_run_write(cfs_edit *edit, const cfs_run *run, size_t first, size_t end);
