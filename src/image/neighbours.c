#include "cartfs/image/neighbours.h"

cfs_neighbours *cfs_neighbours_new(const char *file, const char *named, const char *palette)
{
    cfs_neighbours *neighbours = g_new0(cfs_neighbours, 1);
    neighbours->file = g_canonicalize_filename(file, NULL);
    neighbours->named = g_canonicalize_filename(named, NULL);
    neighbours->palette = palette ? g_canonicalize_filename(palette, NULL) : NULL;
    neighbours->loaded = g_hash_table_new(NULL, NULL);
    return neighbours;
}

static void free_loaded(gpointer key, gpointer value, gpointer unused G_GNUC_UNUSED)
{
    const struct cfs_neighbour_reader *reader = key;
    reader->free(value);
}

void cfs_neighbours_free(cfs_neighbours *neighbours)
{
    g_hash_table_foreach(neighbours->loaded, free_loaded, NULL);
    g_hash_table_unref(neighbours->loaded);
    g_free(neighbours->file);
    g_free(neighbours->named);
    g_free(neighbours->palette);
    g_free(neighbours);
}

const void *cfs_neighbours_get(cfs_neighbours *neighbours,
                               const struct cfs_neighbour_reader *reader)
{
    void *result = g_hash_table_lookup(neighbours->loaded, reader);
    if (!result) {
        result = reader->read(neighbours);
        g_hash_table_insert(neighbours->loaded, (gpointer)reader, result);
    }
    return result;
}
