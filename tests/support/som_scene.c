#include "support/som_scene.h"

#include <stdlib.h>

#include "cartfs/project/expand.h"

struct scene scene_of(GByteArray *rom)
{
    struct cfs_span before = cfs_span_of_array(rom);
    return (struct scene){rom, before, som_open(rom), som_dictionary_of(before)};
}

void scene_clear(struct scene *scene)
{
    cfs_project_free(scene->project);
    g_byte_array_unref(scene->stock);
}

struct cfs_span scene_save(struct scene *scene, uint32_t id, struct cfs_span content)
{
    som_save(scene->project, scene->pieces, id, content);
    som_verify(scene->pieces);
    return test_read(SOM_IMAGE);
}

struct cfs_span scene_expand(struct scene *scene)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_project_expand(scene->project, NULL, outcome, &error);
    assert_no_error(error);
    som_verify(scene->pieces);
    return test_read(SOM_IMAGE);
}

void scene_refuse_expand(struct scene *scene, enum cfs_error_code code, const char *part)
{
    struct cfs_span before = test_read(SOM_IMAGE);
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    g_autoptr(GError) error = NULL;
    cfs_project_expand(scene->project, NULL, outcome, &error);
    assert_error(error, code, part);
    assert_same_bytes(test_read(SOM_IMAGE), before);
}

void scene_lose_sidecar(struct scene *scene)
{
    sh("rm -r " SOM_IMAGE ".cartfs");
    fixture_reopen(&scene->project);
}

void scene_assert_kept(const struct scene *scene, struct cfs_span rom, uint32_t start, uint32_t end)
{
    assert_same_bytes(cfs_span_slice(rom, start, end - start),
                      cfs_span_slice(scene->before, start, end - start));
}

bool scene_was_reencoded(const struct scene *scene, struct cfs_span rom, uint32_t id)
{
    return sample_som_has_body(id) &&
           !cfs_span_equal(som_model_stream(rom, id), som_model_stream(scene->before, id));
}

size_t scene_count_reencoded(const struct scene *scene, struct cfs_span rom, uint32_t edited)
{
    size_t count = 0;
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        count += id != edited && scene_was_reencoded(scene, rom, id);
    }
    return count;
}

size_t scene_count_moved(struct cfs_span before, struct cfs_span after)
{
    size_t count = 0;
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        count +=
            sample_som_has_body(id) && som_model_offset(before, id) != som_model_offset(after, id);
    }
    return count;
}

void scene_assert_same_ids(const struct scene *scene)
{
    const cfs_catalog *catalog = cfs_project_snapshot(scene->project)->catalog;
    size_t aliases = 0;
    for (guint i = 0; i < catalog->symlinks->len; i++) {
        const struct cfs_symlink *link = &g_array_index(catalog->symlinks, struct cfs_symlink, i);
        aliases += g_str_has_prefix(link->path, "pieces/") ? 1 : 0;
    }
    ck_assert_uint_eq(aliases, 56);
    for (uint32_t id = 0; id < SOM_IDS; id++) {
        if ((cfs_catalog_find(catalog, som_path(id)) != NULL) != sample_som_has_body(id)) {
            ck_abort_msg("piece %u came or went", id);
        }
    }
}

uint32_t scene_missing_bytes(struct scene *scene, uint32_t id, struct cfs_span content,
                             const char *advice)
{
    struct cfs_span before = test_read(SOM_IMAGE);
    g_autoptr(GError) error = NULL;
    som_try_save(scene->project, scene->pieces, id, content, &error);
    assert_error(error, CFS_ERROR_NO_SPACE, advice);
    assert_same_bytes(test_read(SOM_IMAGE), before);
    return (uint32_t)strtoul(strrchr(error->message, ':') + 1, NULL, 10);
}
