#include "cartfs/base/extent.h"

#include "support/test.h"

enum {
    UNIVERSE = 200
};

static void assert_set_is(const cfs_extents *set, const bool *members)
{
    uint32_t total = 0;
    for (uint32_t at = 0; at < UNIVERSE; at++) {
        ck_assert_int_eq(cfs_extents_overlap(set, (struct cfs_extent){at, 1}), members[at]);
        ck_assert_int_eq(cfs_extents_run_at(set, at).length > 0, members[at]);
        total += members[at];
    }
    ck_assert_uint_eq(cfs_extents_total(set), total);
    for (uint32_t i = 1; i < set->count; i++) {
        ck_assert_uint_gt(set->runs[i].offset, cfs_extent_end(set->runs[i - 1]));
    }
}

TEST(a_set_agrees_with_an_array_of_flags)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(cfs_extents) set = cfs_extents_new();
    bool members[UNIVERSE] = {false};
    for (int step = 0; step < 150; step++) {
        struct cfs_extent extent = {(uint32_t)g_rand_int_range(random, 0, UNIVERSE - 20),
                                    (uint32_t)g_rand_int_range(random, 0, 20)};
        bool add = g_rand_boolean(random);
        (add ? cfs_extents_add : cfs_extents_remove)(set, extent);
        memset(members + extent.offset, add, extent.length);
        assert_set_is(set, members);
    }
}

TEST(what_two_sets_have_in_common_is_in_both)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(cfs_extents) a = cfs_extents_new();
    g_autoptr(cfs_extents) b = cfs_extents_new();
    bool in_both[UNIVERSE];
    for (uint32_t at = 0; at < UNIVERSE; at++) {
        bool in_a = g_rand_boolean(random);
        bool in_b = g_rand_boolean(random);
        cfs_extents_add(a, (struct cfs_extent){at, in_a});
        cfs_extents_add(b, (struct cfs_extent){at, in_b});
        in_both[at] = in_a && in_b;
    }
    g_autoptr(cfs_extents) common = cfs_extents_common(a, b);
    assert_set_is(common, in_both);
}

TEST(the_gaps_of_a_set_are_what_it_leaves_of_an_extent)
{
    g_autoptr(cfs_extents) set = cfs_extents_new();
    cfs_extents_add(set, cfs_extent_between(0, 12));
    cfs_extents_add(set, cfs_extent_between(15, 20));
    bool in_a_gap[UNIVERSE] = {[12] = true, [13] = true, [14] = true, [20] = true};

    g_autoptr(cfs_extents) gaps = cfs_extents_gaps(set, cfs_extent_between(10, 21));

    assert_set_is(gaps, in_a_gap);
}
