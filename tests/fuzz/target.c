#include "fuzz/target.h"

static GList *targets;

void fuzz_register(const struct fuzz_target *target)
{
    targets = g_list_append(targets, (gpointer)target);
}

int fuzz_count(void)
{
    return (int)g_list_length(targets);
}

const struct fuzz_target *fuzz_at(int index)
{
    return g_list_nth_data(targets, (guint)index);
}

const struct fuzz_target *fuzz_find(const char *name)
{
    for (int i = 0; i < fuzz_count(); i++) {
        if (g_str_equal(fuzz_at(i)->name, name)) {
            return fuzz_at(i);
        }
    }
    return NULL;
}

GPtrArray *fuzz_seeds(const struct fuzz_target *target)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    target->seed(target->name, seeds);
    return seeds;
}

GByteArray *fuzz_add_seed(GPtrArray *seeds, struct cfs_span bytes)
{
    GByteArray *seed = g_byte_array_new();
    cfs_append(seed, bytes);
    g_ptr_array_add(seeds, seed);
    return seed;
}

bool fuzz_outcome(bool succeeded, GError **error)
{
    if (succeeded) {
        g_assert_no_error(*error);
        return true;
    }
    g_assert_nonnull(*error);
    g_assert_cmpuint((*error)->domain, ==, CFS_ERROR);
    g_clear_error(error);
    return false;
}

void fuzz_require_same(struct cfs_span actual, struct cfs_span wanted)
{
    if (!cfs_span_equal(actual, wanted)) {
        g_error("%zu bytes differ from the %zu that were wanted", actual.size, wanted.size);
    }
}

GBytes *fuzz_unhex(const char *digits)
{
    GByteArray *bytes = g_byte_array_new();
    for (; digits[0] && digits[1]; digits += 2) {
        int value = g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]);
        cfs_append_fill(bytes, (uint8_t)value, 1);
    }
    return g_byte_array_free_to_bytes(bytes);
}
