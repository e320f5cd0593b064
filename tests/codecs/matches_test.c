#include "cartfs/codecs/matches.h"

#include "codecs/trial.h"

/* The longest copy that the window allows from `distance` units back. */
static size_t allowed(struct cfs_span text, size_t unit, struct cfs_window window, size_t at,
                      size_t distance)
{
    if (distance < window.nearest || distance > MIN(window.farthest, at)) {
        return 0;
    }
    size_t length = trial_match(text, at * unit, distance * unit) / unit;
    return window.may_overlap ? length : MIN(length, distance);
}

TEST(each_match_is_real_and_the_longest_that_its_window_allows)
{
    static const struct cfs_window windows[] = {
        {1, SIZE_MAX, true}, {1, SIZE_MAX, false}, {2, 40, true}, {1, 17, false}, {5, 5, true},
    };
    for (guint32 seed = 0; seed < 200; seed++) {
        size_t unit = 1 + seed / 100;
        size_t count = seed % 100 * 3;
        uint16_t longest = seed % 7 < 3 ? 18 : 255;
        struct cfs_window window = windows[seed % G_N_ELEMENTS(windows)];
        struct cfs_span text = trial_input(seed, count * unit, 150, 0, 256);
        g_autoptr(cfs_suffixes) suffixes = cfs_suffixes_new(text, unit, longest);
        g_autoptr(cfs_matches) matches = cfs_matches_find(suffixes, window);

        size_t faults = 0;
        for (size_t at = 0; at < count; at++) {
            size_t best = 0;
            for (size_t distance = 1; distance <= at; distance++) {
                best = MAX(best, allowed(text, unit, window, at, distance));
            }
            faults += matches->length[at] != MIN(best, longest);
            faults +=
                allowed(text, unit, window, at, at - matches->source[at]) < matches->length[at];
        }
        ck_assert_msg(faults == 0, "seed %u", seed);
    }
}
