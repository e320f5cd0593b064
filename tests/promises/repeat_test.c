#include "support/fixture.h"

static void save_some(const char *image, const struct sample *sample, bool reopens)
{
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample);
    for (uint32_t save = 0; save < 8; save++) {
        const char *path = grids[save % MIN(3, g_strv_length(grids))];
        fixture_save(project, path, fixture_shuffled(project, path, save, 40));
        if (reopens) {
            fixture_reopen(&project);
        }
    }
}

TEST_WITH(the_same_saves_give_the_same_bytes_in_one_process_or_many, .repeat = sample_count(),
          .one_in = 7)
{
    const struct sample *sample = sample_at(_i);
    const char *image = fixture_sample(sample->name);
    save_some(image, sample, false);
    sh("mv %s once", sample->name);
    save_some(fixture_sample(sample->name), sample, true);
    sh("diff -r -x history once %s", sample->name);
}
