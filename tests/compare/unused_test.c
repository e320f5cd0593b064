#include "cartfs/games/fe/changes.h"

#include "support/sides.h"

/* Passes over lists that are only an end mark. */
static const struct cfs_asset *first_asset_in(const cfs_project *project, const char *prefix)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    const struct cfs_asset *asset = cfs_catalog_at(catalog, 0);
    for (guint i = 1;
         !g_str_has_prefix(asset->path, prefix) || asset->stored.length <= CFS_FE_CHANGE_SIZE;
         i++) {
        asset = cfs_catalog_at(catalog, i);
    }
    return asset;
}

static const struct {
    const char *sample, *prefix;
    uint32_t offset; /* of an unused byte in the first such asset */
} unused[] = {
    {"fe", "map-changes/", CFS_FE_CHANGE_SPARE},
    {"ted5", "pointers/headers/", 37}, /* the last byte of a short name's field */
};

TEST_WITH(unused_bytes_differ_merge_and_conflict, .repeat = G_N_ELEMENTS(unused), .one_in = 2)
{
    sides_create(sample_find(unused[_i].sample));
    g_autoptr(cfs_project) base = sides_open("base");
    const struct cfs_asset *asset = first_asset_in(base, unused[_i].prefix);
    uint32_t offset = asset->stored.offset + unused[_i].offset;
    sides_poke("theirs", offset, test_hex("5a"));
    g_autofree char *line = g_strdup_printf("0x%x: 1 byte changed in %s\n", offset, asset->path);
    assert_contains(sh_fails(1, "%s", sides_diff("", "base", "theirs")), line);
    sh("%s", sides_merge(""));
    assert_same_bytes(test_read(sides_image("out")), test_read(sides_image("theirs")));

    sides_poke("ours", offset, test_hex("5b"));
    assert_contains(sh_fails(1, "%s", sides_merge("")), "both sides changed these bytes");
    sh("%s", sides_merge("--ours"));
    assert_same_bytes(test_read(sides_image("out")), test_read(sides_image("ours")));
}

TEST(their_unused_bytes_in_an_asset_that_ours_resized_are_a_conflict)
{
    sides_create(sample_find("fe"));
    g_autoptr(cfs_project) base = sides_open("base");
    g_autoptr(cfs_project) ours = sides_open("ours");
    const struct cfs_asset *list = first_asset_in(base, "map-changes/");
    sides_poke("theirs", list->stored.offset + CFS_FE_CHANGE_SPARE, test_hex("5a"));
    fixture_save(ours, list->path, CFS_SPAN(cfs_fe_end_mark));
    assert_contains(sh_fails(1, "%s", sides_merge("")), "theirs changed unused bytes");
}
