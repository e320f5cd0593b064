#include "fuzz/target.h"
#include "support/test.h"

/* Otherwise the fuzzer would start outside the format, and might never get in. */
TEST_WITH(each_target_accepts_one_of_its_seeds, .repeat = fuzz_count())
{
    const struct fuzz_target *target = fuzz_at(_i);
    g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
    bool accepted = false;
    for (guint i = 0; !accepted && i < seeds->len; i++) {
        accepted = target->run(target->name, cfs_span_of_array(seeds->pdata[i]));
    }
    ck_assert_msg(accepted, "%s accepts none of its %u seeds", target->name, seeds->len);
}

/* Each file in findings/ is named TARGET.WHAT-IT-FOUND.hex, and holds what `xxd -p` prints. */
TEST(no_input_that_once_broke_a_promise_does_so_again)
{
    g_auto(GStrv) names = g_strsplit(sh("ls '%s/tests/fuzz/findings'", TEST_ROOT), "\n", 0);
    ck_assert_uint_gt(g_strv_length(names), 1);
    for (char **name = names; **name; name++) {
        g_autofree char *target = g_strndup(*name, strcspn(*name, "."));
        ck_assert_msg(fuzz_find(target), "%s names no target", *name);
        struct cfs_span input =
            test_hex(sh("tr -d '\\n' < '%s/tests/fuzz/findings/%s'", TEST_ROOT, *name));
        g_autoptr(GBytes) exact = cfs_span_copy(input);
        fuzz_find(target)->run(target, cfs_span_of(exact));
    }
}
