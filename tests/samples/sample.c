#include "samples/sample.h"

#include <errno.h>
#include <stdio.h>

static GList *samples;

static int by_name(gconstpointer a, gconstpointer b)
{
    return strcmp(((const struct sample *)a)->name, ((const struct sample *)b)->name);
}

void sample_register(const struct sample *sample)
{
    samples = g_list_insert_sorted(samples, (gpointer)sample, by_name);
}

int sample_count(void)
{
    return (int)g_list_length(samples);
}

const struct sample *sample_at(int index)
{
    return g_list_nth_data(samples, (guint)index);
}

const struct sample *sample_find(const char *name)
{
    const GList *found = g_list_find_custom(samples, &(struct sample){.name = name}, by_name);
    g_assert(found);
    return found->data;
}

void sample_write_file(const char *folder, const char *name, struct cfs_span content)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    FILE *file = fopen(path, "wb");
    if (!file || (content.size && fwrite(content.data, content.size, 1, file) != 1) ||
        fclose(file) != 0) {
        g_error("%s: %s", path, g_strerror(errno));
    }
}
