#include "cartfs/project/record_format.h"

#include "cartfs/project/outcome.h"

#define FORMAT_1_TYPE "(xaya(ayuuub)" CFS_ALLOC_MAP_TYPE CFS_ALLOC_MAP_TYPE "a(ttuua(uayay)))"

static GVariant *upgrade_files(GVariantIter *old)
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a" CFS_RECORD_FILE_TYPE));
    const char *path = NULL;
    uint32_t sizes[3];
    gboolean moved = FALSE;
    while (g_variant_iter_next(old, "(^&ayuuub)", &path, &sizes[0], &sizes[1], &sizes[2], &moved)) {
        g_variant_builder_add(&files, "(^ayuuuby^aya(uy))", path, sizes[0], sizes[1], sizes[2],
                              moved, CFS_CHANGE_SET, "", NULL);
    }
    return g_variant_builder_end(&files);
}

static GVariant *upgrade_parts(GVariantIter *old)
{
    GVariantBuilder parts;
    g_variant_builder_init(&parts, G_VARIANT_TYPE("a" CFS_RECORD_PART_TYPE));
    guint64 hashes[2];
    uint32_t sizes[2];
    GVariant *hunks = NULL;
    while (g_variant_iter_loop(old, "(ttuu@a(uayay))", &hashes[0], &hashes[1], &sizes[0], &sizes[1],
                               &hunks)) {
        g_variant_builder_add(&parts, "(^ayttuu@a(uayay))", "", hashes[0], hashes[1], sizes[0],
                              sizes[1], hunks);
    }
    return g_variant_builder_end(&parts);
}

/* Format 1 has no types of change, witnesses, warnings or file names. */
static GVariant *upgrade(GVariant *old)
{
    gint64 time = 0;
    const char *command = NULL;
    g_autoptr(GVariantIter) files = NULL;
    g_autoptr(GVariant) alloc_map_before = NULL;
    g_autoptr(GVariant) alloc_map_after = NULL;
    g_autoptr(GVariantIter) parts = NULL;
    g_variant_get(old,
                  "(x^&aya(ayuuub)@" CFS_ALLOC_MAP_TYPE "@" CFS_ALLOC_MAP_TYPE "a(ttuua(uayay)))",
                  &time, &command, &files, &alloc_map_before, &alloc_map_after, &parts);
    GVariant *const fields[] = {
        g_variant_new_uint64(CFS_RECORD_TAG),
        g_variant_new_int64(time),
        g_variant_new_bytestring(command),
        upgrade_files(files),
        g_variant_new_bytestring_array(NULL, 0),
        alloc_map_before,
        alloc_map_after,
        upgrade_parts(parts),
    };
    return g_variant_ref_sink(g_variant_new_tuple(fields, G_N_ELEMENTS(fields)));
}

GVariant *cfs_record_read(const struct cfs_sidecar *sidecar, const char *path, GError **error)
{
    g_autoptr(GVariant) record = cfs_sidecar_read(sidecar, path, CFS_RECORD_TYPE, NULL);
    guint64 tag = 0;
    if (record) {
        g_variant_get_child(record, 0, "t", &tag);
    }
    if (tag == CFS_RECORD_TAG) {
        return g_steal_pointer(&record);
    }
    g_autoptr(GVariant) old = cfs_sidecar_read(sidecar, path, FORMAT_1_TYPE, error);
    return old ? upgrade(old) : NULL;
}
