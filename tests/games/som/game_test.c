/* What the tree serves, and what it refuses. */
#include "support/som_model.h"

static cfs_project *open_sample(void)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    return som_open(rom);
}

static const char *link_target(const cfs_project *project, const char *path)
{
    const GArray *links = cfs_project_snapshot(project)->catalog->symlinks;
    for (guint i = 0; i < links->len; i++) {
        if (g_str_equal(g_array_index(links, struct cfs_symlink, i).path, path)) {
            return g_array_index(links, struct cfs_symlink, i).target;
        }
    }
    return "no symlink";
}

static struct cfs_span with_bytes(const cfs_project *project, const char *path, size_t at,
                                  const char *digits)
{
    return fixture_patched(fixture_content(project, path), at, test_hex(digits));
}

TEST(the_sample_is_as_full_as_the_retail_game_and_reads_as_the_loader_draws_it)
{
    g_autoptr(cfs_project) project = open_sample();
    struct cfs_span rom = test_read(SOM_IMAGE);
    size_t count = 0;
    size_t total = 0;
    for (uint32_t id = 1; id < SOM_IDS; id++) {
        const struct cfs_asset *piece =
            cfs_catalog_find(cfs_project_snapshot(project)->catalog, som_path(id));
        struct cfs_extent stored = {0, 0};
        g_autoptr(GBytes) drawn = piece ? som_model_load(rom, id, 0, &stored) : NULL;
        if (piece &&
            (!g_bytes_equal(drawn, piece->content) || stored.length != piece->stored.length)) {
            ck_abort_msg("piece %u reads wrongly", id);
        }
        count += piece != NULL;
        total += stored.length;
    }
    ck_assert_uint_eq(count, 821);
    ck_assert_uint_eq(total, 231309);
}

TEST(aliases_and_the_pieces_of_a_map_are_symlinks)
{
    g_autoptr(cfs_project) project = open_sample();

    ck_assert_str_eq(link_target(project, "pieces/0741.bin"), "pieces/0752.bin");
    ck_assert_str_eq(link_target(project, "pieces/0754.bin"), "no symlink");
    ck_assert_str_eq(link_target(project, "maps/131/pieces/0014.bin"), "pieces/0014.bin");
    ck_assert_str_eq(link_target(project, "maps/000/pieces/0001.bin"), "pieces/0001.bin");
}

TEST(an_alias_is_a_file_for_as_long_as_a_map_lists_it)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *list = "maps/000/placements.bin";
    fixture_save(project, list, test_hex("fe000f110000"));
    assert_same_bytes(fixture_content(project, "pieces/0017.bin"),
                      fixture_content(project, "pieces/0018.bin"));

    fixture_save(project, list, test_hex("fe000f010000"));
    ck_assert_str_eq(link_target(project, "pieces/0017.bin"), "pieces/0018.bin");
}

TEST(map_data_and_palettes_are_saved_where_they_lie)
{
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, "maps/016/header.bin",
                 with_bytes(project, "maps/016/header.bin", 7, "2a"));
    fixture_save(project, "maps/017/triggers.bin", test_hex("3409"));
    fixture_save(project, "palettes/025.bin", with_bytes(project, "palettes/025.bin", 208, "1f7c"));

    struct cfs_span rom = test_read(SOM_IMAGE);
    ck_assert_uint_eq(rom.data[0x89007], 0x2A);
    ck_assert_uint_eq(cfs_span_le16(rom, 0x84400), 0x934);
    ck_assert_uint_eq(cfs_span_le16(rom, 0xC8000 + 25 * 210 + 208), 0x7C1F);
}

TEST(a_tileset_unpacks_by_every_code_and_is_read_only)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    static const char codes[] = "1111 0001001011111111  01  10  00  110 1111110  110 0000101 "
                                "11100 011 111111  11101 101 000010";
    size_t bit = 0;
    for (const char *digit = codes; *digit; digit++) {
        rom->data[0xB8000 + bit / 8] |= (uint8_t)((*digit == '1') << (7 - bit % 8));
        bit += *digit != ' ';
    }
    sample_som_put(rom->data, 0xB4000 + 3 * 7, 3, 0xCB8000);
    g_autoptr(cfs_project) project = som_open(rom);

    struct cfs_span words = fixture_content(project, "tilesets/07.bin");
    ck_assert_uint_eq(words.size, 3072);
    assert_same_bytes(cfs_span_slice(words, 0, 18),
                      test_hex("ff120012ff12ff12fd120213010f03af03af"));
    fixture_refuse(project, "tilesets/07.bin", fixture_patched(words, 0, test_hex("00")),
                   CFS_ERROR_READ_ONLY, "does not pack");
}

TEST(bad_pieces_are_refused_with_the_reason)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *path = "pieces/0014.bin";

    fixture_refuse(project, path, with_bytes(project, path, 2 + 56 + 3, "c0"), CFS_ERROR_INVALID,
                   "tile c0 at 3,1");
    fixture_refuse(project, path, test_hex("0202010203"), CFS_ERROR_INVALID, "2x2");
    fixture_refuse(project, path, test_hex("0005"), CFS_ERROR_INVALID, "1 to 128");
    fixture_refuse(project, path, som_noise(129, 1), CFS_ERROR_INVALID, "1 to 128");
}

TEST(a_piece_may_grow_only_to_the_edge_of_each_layer_that_it_is_on)
{
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, "maps/000/placements.bin", test_hex("fe000f0e5000"));

    fixture_refuse(project, "pieces/0014.bin", som_noise(89, 2), CFS_ERROR_INVALID,
                   "map 0 draws it at 40,0");
    fixture_save(project, "pieces/0014.bin", som_noise(88, 2));
    fixture_refuse(project, "maps/000/placements.bin", test_hex("fe000f0e5200"), CFS_ERROR_INVALID,
                   "overhang");
}

TEST(adding_or_removing_a_door_warns)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *path = "pieces/0014.bin";

    ck_assert_str_eq(fixture_save(project, path, with_bytes(project, path, 2 + 5, "b2")), "");
    const char *added = fixture_save(project, path, with_bytes(project, path, 2 + 5, "b1"));
    assert_contains(added, "from 5,0 on (1 added, 0 removed)");
    assert_contains(added, "maps/131/triggers.bin");
    assert_contains(fixture_save(project, path, with_bytes(project, path, 2 + 5, "00")),
                    "(0 added, 1 removed)");
}

TEST(editing_a_piece_that_read_outside_itself_warns)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *path = som_path(SAMPLE_SOM_OUTSIDE_EVERY);

    assert_contains(fixture_save(project, path, with_bytes(project, path, 9, "05")),
                    "drawn before");
}

TEST(bad_map_data_is_refused_with_the_reason)
{
    g_autoptr(cfs_project) project = open_sample();
    const char *list = "maps/000/placements.bin";
    const char *header = "maps/131/header.bin";

    fixture_refuse(project, list, test_hex("fe000ff20001"), CFS_ERROR_INVALID,
                   "piece 754, which does not exist");
    fixture_refuse(project, list, test_hex("000f01000000"), CFS_ERROR_INVALID, "cut short");
    fixture_refuse(project, list, test_hex("fe000f010000ff"), CFS_ERROR_INVALID, "ends the list");
    fixture_refuse(project, header, with_bytes(project, header, 2, "21"), CFS_ERROR_INVALID,
                   "tileset 33; the game has 0 to 32");
    assert_contains(fixture_save(project, header, with_bytes(project, header, 1, "7f")), "set 127");
    assert_contains(fixture_save(project, "maps/017/triggers.bin", test_hex("0118")),
                    "acts as 0801");
}

TEST(an_oddity_that_a_list_already_had_does_not_block_an_edit)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    memcpy(rom->data + 0x85403, "\x77\x01\x01", 3); /* piece 887, whose pointer is FFFF */
    g_autoptr(cfs_project) project = som_open(rom);

    assert_contains(fixture_save(project, "maps/000/placements.bin", test_hex("ff000f770101")),
                    "piece 887, which does not exist");
}

TEST(a_pointer_retargets_its_id_but_only_to_a_piece)
{
    g_autoptr(cfs_project) project = open_sample();
    fixture_save(project, "pointers/pieces/0004.bin", test_hex("0408"));
    assert_same_bytes(fixture_content(project, "pieces/0004.bin"),
                      fixture_content(project, "pieces/0001.bin"));

    fixture_save(project, "pointers/pieces/0910.bin", test_hex("000c"));
    assert_same_bytes(fixture_content(project, "pieces/0910.bin"),
                      fixture_content(project, "pieces/0768.bin"));
    fixture_save(project, "pointers/pieces/0910.bin", test_hex("ffff"));

    fixture_refuse(project, "pointers/pieces/0600.bin", test_hex("00fe"), CFS_ERROR_INVALID,
                   "free space");
    fixture_refuse(project, "pointers/pieces/0004.bin", test_hex("ffff"), CFS_ERROR_INVALID,
                   "a map draws piece 4");
}

TEST(an_unknown_loader_patch_makes_only_the_pieces_read_only)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    rom->data[0xCC79] = 0x22;
    g_autoptr(cfs_project) project = som_open(rom);

    fixture_refuse(project, "pieces/0014.bin", som_noise(2, 2), CFS_ERROR_READ_ONLY, "0xcc79");
    fixture_refuse(project, "pointers/pieces/0004.bin", test_hex("0408"), CFS_ERROR_READ_ONLY,
                   "0xcc79");
    fixture_save(project, "maps/017/triggers.bin", test_hex("3409"));
    assert_contains(sh_fails(1, "cartfs expand " SOM_IMAGE), "0xcc79");
}

TEST(another_region_and_a_cut_dump_are_refused_by_name)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    test_write("cut.sfc", (struct cfs_span){rom->data, 0x100000});
    rom->data[0xFFD9] = 2;
    test_write("europe.sfc", cfs_span_of_array(rom));

    assert_contains(sh_fails(1, "cartfs info europe.sfc"), "use the USA release");
    assert_contains(sh_fails(1, "cartfs info cut.sfc"), "use a whole dump");
}

TEST(a_copier_header_changes_nothing_but_the_offsets)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    test_write(SOM_IMAGE, cfs_span_of_array(rom));
    test_write("piece", som_noise(64, 64));

    sh("{ head -c 512 /dev/zero; cat " SOM_IMAGE "; } > mana.smc");
    const char *const images[] = {"mana.smc", SOM_IMAGE};
    for (size_t i = 0; i < G_N_ELEMENTS(images); i++) {
        sh("cartfs put %s pieces/0014.bin piece", images[i]);
        sh("cartfs expand %s", images[i]);
        sh("cartfs check %s", images[i]);
    }

    assert_same_bytes(cfs_span_from(test_read("mana.smc"), 512), test_read(SOM_IMAGE));
}
