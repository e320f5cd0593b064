/* Moving the pieces to four new banks. */
#include "support/som_scene.h"

TEST(a_mount_repacks_refuses_and_saves_again_after_expanding)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    test_write("small", som_noise(64, 32));
    test_write("large", som_noise(128, 128));
    sh("mkdir mnt && cartfs mount " SOM_IMAGE " mnt");

    sh("cp small mnt/maps/131/pieces/0014.bin");
    assert_same_bytes(test_read("mnt/pieces/0014.bin"), test_read("small"));

    assert_contains(sh_fails(1, "cp large mnt/pieces/0002.bin"), "No space left");
    assert_contains(sh("cat mnt/ERRORS.txt"), "cartfs expand");

    sh("cartfs expand " SOM_IMAGE);
    sh("cp large mnt/pieces/0002.bin");
    sh("cartfs unmount mnt");

    g_autoptr(GBytes) small = cfs_span_copy(test_read("small"));
    g_autoptr(GBytes) large = cfs_span_copy(test_read("large"));
    scene.pieces->pieces[14] = small;
    scene.pieces->pieces[2] = large;
    som_verify(scene.pieces);
}

TEST(expanding_changes_two_bytes_of_code_and_spreads_the_pieces)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span rom = scene_expand(&scene);

    ck_assert_uint_eq(rom.size, 0x300000);
    assert_same_bytes(cfs_span_slice(rom, 0x200000, 0x10000),
                      cfs_span_slice(scene.before, 0, 0x10000));
    ck_assert_uint_eq(rom.data[0xCC7A], 0xE1);
    ck_assert_uint_eq(rom.data[0xCC90], 0xE4);
    scene_assert_kept(&scene, rom, 0, 0xCC7A);
    scene_assert_kept(&scene, rom, 0xCC7B, 0xCC90);
    scene_assert_kept(&scene, rom, 0xCC91, 0xFFD7);
    scene_assert_kept(&scene, rom, 0xFFE0, 0xD0000);
    scene_assert_kept(&scene, rom, 0xD0804, 0x200000);
    ck_assert_uint_eq(scene_count_reencoded(&scene, rom, 0), 0);
    scene_assert_same_ids(&scene);

    scene_lose_sidecar(&scene);
    for (uint32_t bank = 0; bank < 4; bank++) {
        ck_assert(
            cfs_span_matches(rom, 0x210000 + (bank << 16), CFS_SPAN_TEXT("STAR\xF7\xFF\x08")));
        struct cfs_span after =
            scene_save(&scene, (uint32_t[]){14, 301, 601, 802}[bank], som_noise(64, 64));
        ck_assert_uint_eq(scene_count_moved(rom, after), bank + 1);
    }
}

TEST(an_expanded_image_repacks_runs_out_and_cannot_expand_again)
{
    g_auto(owned_scene) scene = scene_of(sample_som_new());
    struct cfs_span expanded = scene_expand(&scene);
    struct cfs_span rom = scene_save(&scene, 14, som_noise(128, 128));
    for (size_t i = 0; i < 3; i++) {
        ck_assert_uint_ne(cfs_span_le16(rom, 0xD0000 + 2 * i),
                          cfs_span_le16(expanded, 0xD0000 + 2 * i));
    }
    scene_save(&scene, 2, som_noise(128, 128));

    ck_assert_uint_gt(scene_missing_bytes(&scene, 6, som_noise(128, 128), "already expanded"), 0);
    scene_refuse_expand(&scene, CFS_ERROR_UNSUPPORTED, "already expanded");
    scene_assert_same_ids(&scene);
}

TEST_WITH(expanding_keeps_out_of_what_another_tool_added, .repeat = 3, .one_in = 3)
{
    static const struct {
        uint32_t size, data, first_bank;
    } cases[] = {
        {0x300000, 0x200000, 0xF0}, {0x400000, 0x23FFF8, 0xE5}, {0x400000, 0x380000, 0xFA}};
    GByteArray *hack = sample_som_new();
    cfs_append_fill(hack, 0, cases[_i].size - hack->len);
    memcpy(hack->data + cases[_i].data, "its data", 8);
    g_auto(owned_scene) scene = scene_of(hack);
    struct cfs_span rom = scene_expand(&scene);

    ck_assert_uint_eq(rom.data[0xCC7A], cases[_i].first_bank);
    scene_assert_kept(&scene, rom, 0x200000, (cases[_i].first_bank - 0xC0) << 16);
}

TEST(expanding_is_refused_when_a_tag_protects_the_last_blank_banks)
{
    GByteArray *hack = sample_som_new();
    cfs_append_fill(hack, 0, 0x200000);
    memcpy(hack->data + 0x3AFFF8, "STAR\xFF\xFF\x00\x00", 8);
    g_auto(owned_scene) scene = scene_of(hack);

    scene_refuse_expand(&scene, CFS_ERROR_NO_SPACE, "no four blank banks");
}
