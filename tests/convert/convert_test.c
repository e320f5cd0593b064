/* The same files go through put, add and import, and are turned away from a mount. */
#include "convert/files.h"

#define FE "fe/fe8.gba"

#define NINE_TIMES(row) row row row row row row row row row
#define TEN_TIMES(row) NINE_TIMES(row) row

/* The same 15x10 map, whose cells are all 4, as each format spells it. */
static const char as_mar[] = TEN_TIMES(" \0 \0 \0 \0 \0 \0 \0 \0 \0 \0 \0 \0 \0 \0 \0");
static const char as_csv[] =
    "# FEBuilderGBA Map Export: width=15, height=10\n" TEN_TIMES("4,4,4,4,4,4,4,4,4,4,4,4,4,4,4\n");
static const char as_map[] =
    "Tileset 00010203\n10 15\n" TEN_TIMES("1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 \n");
#define TMX_ROW "2,2,2,2,2,2,2,2,2,2,2,2,2,2,2"
#define TMX_CELLS NINE_TIMES(TMX_ROW ",") TMX_ROW
static const char as_tmx[] = "<map width=\"15\" height=\"10\"><tileset firstgid=\"1\"/>"
                             "<layer><data encoding=\"csv\">\n" TMX_CELLS "</data></layer></map>\n";

static const struct {
    const char *extension, *content;
    size_t size;
} maps[] = {
    {"mar", as_mar, sizeof as_mar - 1},
    {"csv", as_csv, sizeof as_csv - 1},
    {"map", as_map, sizeof as_map - 1},
    {"tmx", as_tmx, sizeof as_tmx - 1},
};

static void write_map(const char *path, size_t index)
{
    test_write(path, (struct cfs_span){(const uint8_t *)maps[index].content, maps[index].size});
}

static void assert_all_fours(const char *path)
{
    g_autoptr(cfs_project) project = fixture_open(FE);
    struct cfs_grid grid =
        cfs_grid_of(fixture_asset(project, path), fixture_content(project, path));
    ck_assert_uint_eq(grid.width * grid.height, 150);
    for (uint32_t i = 0; i < 150; i++) {
        ck_assert_uint_eq(cfs_grid_cell(&grid, i % 15, i / 15), 4);
    }
}

TEST_WITH(put_add_and_import_convert_alike, .repeat = G_N_ELEMENTS(maps), .one_in = 3)
{
    const char *extension = maps[_i].extension;
    fixture_sample("fe");
    write_map(test_format("new.%s", extension), (size_t)_i);

    ck_assert_str_eq(sh("cartfs put " FE " maps/04.bin new.%s", extension), "");
    assert_all_fours("maps/04.bin");

    sh("cartfs add " FE " maps/20.bin new.%s", extension);
    assert_all_fours("maps/20.bin");

    sh("mkdir -p tree/maps && cp new.%s tree/maps/EB.%s && cp new.%s tree/maps/21.%s", extension,
       extension, extension, extension);
    sh("cartfs import " FE " tree");
    assert_all_fours("maps/eb.bin");
    assert_all_fours("maps/21.bin");
}

TEST(such_a_file_on_a_mount_is_refused_with_the_command_that_converts_it)
{
    picture_mount("fe");
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        write_map("new", i);
        sh_fails(1, "cp new mnt/maps/04.bin");
        g_autofree char *advice =
            g_strdup_printf("`cartfs put IMAGE maps/04.bin FILE.%s`", maps[i].extension);
        assert_contains(sh("cat mnt/ERRORS.txt"), advice);
    }
    sh_fails(1, "cp new mnt/maps/20.bin");
    assert_contains(sh("cat mnt/ERRORS.txt"), "`cartfs add IMAGE maps/20.bin FILE.tmx`");
    sh_fails(1, "cp mnt/views/art/palettes/02.gpl mnt/palettes/0f.bin");
    assert_contains(sh("cat mnt/ERRORS.txt"), "`cartfs put IMAGE palettes/0f.bin FILE.gpl`");
    sh("cartfs unmount mnt || true");
}

TEST(a_picture_with_the_length_of_whole_tiles_is_not_taken_for_them)
{
    fixture_sample("fe");
    sh("cartfs cat " FE " views/art/tilesets/01.tiles.png > art && truncate -s %%32 art");
    assert_contains(sh_fails(1, "cartfs put " FE " tilesets/01.bin art"), "looks like a .png file");
}

TEST(the_art_views_files_go_onto_a_bin)
{
    g_autoptr(cfs_project) project = picture_sample("smk");
    static const char *const files[][3] = {
        {"views/art/themes/1-mario-circuit/palette.gpl", "a.gpl", "palette.bin"},
        {"views/art/themes/1-mario-circuit/tileset.tiles.png", "a.png", "tileset.bin"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_strconcat("themes/1-mario-circuit/", files[i][2], NULL);
        struct cfs_span file = test_keep(picture_try_read(project, files[i][0], NULL));
        assert_same_bytes(converted(project, path, files[i][1], file, path),
                          fixture_content(project, path));
    }
}

TEST(a_folder_takes_a_file_only_if_that_can_mean_one_level)
{
    g_autoptr(cfs_project) project = picture_sample("ted5");
    const cfs_snapshot *snapshot = cfs_project_snapshot(project);
    ck_assert(cfs_convert_takes(snapshot, "maps/00", "a.tmx"));
    ck_assert(cfs_convert_takes(snapshot, "maps/00", "a.wad"));
    ck_assert(!cfs_convert_takes(snapshot, "maps/00", "a.csv"));
    ck_assert(!cfs_convert_takes(snapshot, "maps", "a.tmx"));
    ck_assert(!cfs_convert_takes(snapshot, "maps/00/name.txt", "a.csv"));
}

TEST(a_tmx_for_a_shared_map_must_say_whose_changes_it_has)
{
    g_autoptr(cfs_project) project = picture_sample("fe");
    struct cfs_span valley = text_span(tmx_of(project, TILED_VIEW "chapters/01/map.tmx"));
    picture_poke(project, "chapters/02/entry.bin", 8, "08");
    assert_contains(conversion_error(project, "maps/08.bin", "a.tmx", valley),
                    "chapters/01/map.bin and chapters/02/map.bin are both maps/08.bin");
    assert_same_bytes(
        converted(project, "chapters/02/map.bin", "a.tmx", valley, "map-changes/0c.bin"),
        fixture_content(project, "map-changes/09.bin"));
    assert_contains(conversion_error(project, "maps/12.bin", "a.tmx", valley), "name one of them");
}

TEST(an_option_that_the_file_has_no_use_for_is_refused)
{
    fixture_sample("fe");
    sh("cartfs cat " FE " maps/04.bin > a.bin && echo 4,4 > a.csv");
    assert_contains(sh_fails(1, "cartfs put " FE " maps/04.bin a.bin --width 3"),
                    "--width is only for");
    assert_contains(sh_fails(1, "cartfs add " FE " maps/20.bin a.csv --with-palette"),
                    "--with-palette is only for");
    assert_contains(sh_fails(2, "cartfs put " FE " maps/04.bin a.csv --width 0"), "1 or more");
}

TEST(import_tells_of_each_file_that_looks_meant_for_an_asset)
{
    fixture_sample("fe");
    sh("cartfs extract " FE " tree && cartfs extract " FE " tree --view art");
    sh("cartfs cat " FE " views/png/tilesets/0e.png > tree/tilesets/0e.png");
    ck_assert_ptr_null(strstr(sh("cartfs import " FE " tree"), "skipped"));

    sh("cd tree && touch maps/04.xlsx maps/prologue.mar maps/notes.md tile-configs/03.mar");
    sh("cp tree/tilesets/01.tiles.png tree/tilesets/01.png");
    sh("cd tree && touch harbour.tmx notes.txt logo.png");
    const char *said = sh("cartfs import " FE " tree");
    assert_contains(said, "maps/04.xlsx: skipped, as no such file is converted for maps/04.bin");
    assert_contains(said, "tile-configs/03.mar: skipped, as no such file is converted");
    assert_contains(said, "maps/prologue.mar: skipped, as no asset has such a name");
    assert_contains(said, "tilesets/01.png: skipped, as an import takes no picture");
    assert_contains(said, "tree/harbour.tmx: skipped, as no asset has such a name");
    ck_assert_ptr_null(strstr(said, "notes."));
    ck_assert_ptr_null(strstr(said, "logo.png"));
}

TEST(import_refuses_a_converted_file_that_disagrees_with_the_assets_own)
{
    fixture_sample("fe");
    sh("cartfs extract " FE " tree");
    write_map("tree/maps/04.mar", 0);
    assert_contains(sh_fails(1, "cartfs import " FE " tree"),
                    "04.mar: disagrees with tree/maps/04.bin");
}

TEST(import_gives_the_warnings_of_a_file)
{
    fixture_sample("fe");
    sh("mkdir -p tree/chapters/01");
    sh("cartfs cat " FE
       " views/tiled/chapters/01/map.tmx | sed s/01000203/cave/ > tree/chapters/01/map.tmx");
    assert_contains(sh("cartfs import " FE " tree"), "drawn for the tileset \"cave\"");
}
