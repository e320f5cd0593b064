#include "games/fe/rom.h"

#define FORD "chapters/00/entry.bin"
#define CASTLE "chapters/02/entry.bin"

TEST_WITH(the_fields_cover_every_byte_but_the_name_pointer_once, .repeat = FE_RELEASE_COUNT + 1)
{
    struct fe_options options = {(enum fe_release)MIN(_i, FE6), FE_TABLES_MOVED, _i > FE6, 0};
    g_autoptr(cfs_project) project = open_sample(options);
    const struct cfs_asset *entry = fixture_asset(project, CASTLE);
    const struct cfs_record_shape *shape = &entry->kind->shape.records;
    size_t next = 4;
    for (const struct cfs_field *field = shape->fields; field < shape->fields + shape->field_count;
         field++) {
        ck_assert_uint_eq(field->offset, next);
        ck_assert((strcmp(field->name, "events") == 0) ==
                  (next == fe_facts[options.release].events_at));
        next += field->width;
    }
    ck_assert_uint_eq(next, entry->size);
    g_autoptr(cfs_rows) rows = cfs_rows_split(entry, cfs_asset_content(entry));
    assert_same_bytes(test_keep(cfs_rows_join(entry, rows, NULL)), cfs_asset_content(entry));
}

TEST_WITH(assets_that_lose_their_last_chapter_stay_as_they_are, .repeat = 3, .one_in = 3)
{
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.tables = (enum fe_tables)_i});
    g_autoptr(cfs_snapshot) before = cfs_snapshot_ref(cfs_project_snapshot(project));
    struct cfs_span castle = kept_content(project, CASTLE);
    struct cfs_span valley = kept_content(project, "chapters/01/entry.bin");
    ck_assert_str_eq(fixture_save(project, CASTLE, valley), "");
    ck_assert_str_eq(fixture_save(project, FORD, valley), "");

    ck_assert_str_eq(link_of(project, "chapters/02/map.bin"), "maps/08.bin");
    ck_assert_str_eq(link_of(project, "by-name/02-Valley"), "chapters/02");
    ck_assert_uint_eq(catalog_of(project)->assets->len, before->catalog->assets->len);
    for (guint i = 0; i < before->catalog->assets->len; i++) {
        const struct cfs_asset *asset = cfs_catalog_at(before->catalog, i);
        if (!g_str_has_prefix(asset->path, "chapters/")) {
            assert_same_bytes(fixture_content(project, asset->path), cfs_asset_content(asset));
        }
    }

    fixture_save(project, "maps/0b.bin", made_map(20, 20, 0, 1024));
    ck_assert_str_eq(fixture_save(project, CASTLE, castle), "");
    assert_same_bytes(fixture_content(project, link_of(project, "chapters/02/map.bin")),
                      made_map(20, 20, 0, 1024));
}

TEST(a_changed_index_must_name_the_right_kind)
{
    g_autoptr(cfs_project) project = open_fe8u();
    static const struct {
        size_t at;
        const char *digits, *reason;
    } cases[] = {
        {0x08, "02", "map index (offset 0x8) is 0x02, and that slot belongs to the palettes"},
        {0x06, "07", "belongs to the events"},
        {0x74, "04", "belongs to the maps"},
        {0x07, "00", "points at nothing"},
        {0x0B, "80", "points at nothing"},
        {0x08, "ec", "points at something else"},
        {0x03, "0a", "name pointer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        fixture_refuse(project, FORD, edited(project, FORD, cases[i].at, cases[i].digits),
                       CFS_ERROR_INVALID, cases[i].reason);
    }
    assert_contains(fixture_save(project, FORD, edited(project, FORD, 0x0B, "09")),
                    "outside the 15x10");
    fixture_save(project, FORD, edited(project, FORD, 0x0B, "00"));
    ck_assert_str_eq(link_of(project, "chapters/00/map-changes.bin"), "");
}

TEST(an_index_that_was_already_wrong_blocks_no_edit)
{
    g_autoptr(GByteArray) rom = new_fe8u();
    rom->data[fe8u_entry(0) + 7] = 0x80;
    g_autoptr(cfs_project) project = open_rom(rom);
    fixture_save(project, FORD, edited(project, FORD, 0x0C, "03"));
    fixture_save(project, FORD, edited(project, FORD, 7, "03"));
    rom->data[fe8u_entry(0) + 7] = FE_CONFIG;
    rom->data[fe8u_entry(0) + 0x0C] = 3;
    assert_same_bytes(test_read(ROM), cfs_span_of_array(rom));
}

TEST(an_asset_that_cannot_be_told_by_content_returns_when_it_is_named_again)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span palette = edited(project, "palettes/0f.bin", 2, "ffff");
    fixture_save(project, "palettes/0f.bin", palette);

    assert_contains(fixture_save(project, CASTLE, edited(project, CASTLE, 6, "02")),
                    "palettes/0f.bin leaves the tree");
    fixture_save(project, CASTLE, edited(project, CASTLE, 6, "0f"));
    assert_same_bytes(fixture_content(project, "palettes/0f.bin"), palette);
}

TEST(a_slot_past_the_known_end_of_a_moved_list_can_be_named_again)
{
    g_autoptr(cfs_project) project = open_sample((struct fe_options){.tables = FE_TABLES_MOVED});
    const char *path = "chapters/50/entry.bin";
    assert_contains(fixture_save(project, path, edited(project, path, 8, "04")),
                    "maps/fe.bin leaves the tree");
    fixture_save(project, FORD, edited(project, FORD, 8, "fe"));
    ck_assert_str_eq(link_of(project, "chapters/00/map.bin"), "maps/fe.bin");
}

TEST(no_edit_lets_an_unnamed_asset_pass_for_another_kind)
{
    g_autoptr(cfs_project) project = open_fe8u();
    struct cfs_span like_a_config = kept_content(project, "tile-configs/03.bin");
    struct cfs_span tiles = kept_content(project, "tilesets/0e.bin");
    struct cfs_span unnamed = edited(project, CASTLE, 4, "010002");
    fixture_save(project, "tilesets/0e.bin", like_a_config);
    fixture_refuse(project, CASTLE, unnamed, CFS_ERROR_INVALID,
                   "no other chapter names tilesets/0e.bin");

    fixture_save(project, "tilesets/0e.bin", tiles);
    fixture_save(project, CASTLE, unnamed);
    fixture_refuse(project, "tilesets/0e.bin", like_a_config, CFS_ERROR_INVALID, "288 tiles");
    fixture_refuse(project, "palettes/0f.bin", edited(project, "palettes/0f.bin", 2, "ffff"),
                   CFS_ERROR_INVALID, "bit 15");
}
