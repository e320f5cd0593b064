#include "cartfs/draw/scene.h"

#include "samples/som.h"
#include "support/pictures.h"

#define VILLAGE "maps/131/" /* piece 14 on layer 1, and 15 on layer 2 */

enum {
    POOL = 0x1C0000,
    POOL_SIZE = 0x8000,
    RECORDS = 0xCE300, /* of graphics set 0 */
    WORDS = 0x1F0000,
    PALETTE = 0xC8000 + 24 * 210,
    BACKDROP = 0x1234,

    IN_FRONT = 0x2000,
    MIRRORED = 0x4000,
    UPSIDE_DOWN = 0x8000,
};

static GByteArray *new_rom(void)
{
    GByteArray *rom = sample_som_new();
    sample_som_put(rom->data, 0x80107, 2, BACKDROP);
    for (uint32_t i = 0; i < 105; i++) { /* a colour's word is its number in the console */
        sample_som_put(rom->data, PALETTE + 2 * i, 2, 16 * (1 + i / 15) + 1 + i % 15);
    }
    return rom;
}

/* Opens the ROM with a tileset 0 of these words, each spelled out in 20 bits. */
static cfs_project *open_with(GByteArray *rom, const uint16_t words[1536])
{
    sample_som_put(rom->data, 0xB4000, 3, 0xC00000 + WORDS);
    for (size_t i = 0; i < 1536; i += 2) {
        uint8_t *at = rom->data + WORDS + i / 2 * 5;
        cfs_put_int(at, 3, CFS_BIG_ENDIAN, 0xF0000F | (uint32_t)words[i] << 4);
        cfs_put_int(at + 3, 2, CFS_BIG_ENDIAN, words[i + 1]);
    }
    test_write("mana.sfc", cfs_span_of_array(rom));
    return fixture_open("mana.sfc");
}

static void assert_colour(struct bitmap bitmap, uint32_t x, uint32_t y, uint32_t word)
{
    ck_assert_msg(bitmap_at(bitmap, x, y) == bitmap_snes_colour(word), "%u,%u is %08x, not %08x", x,
                  y, bitmap_at(bitmap, x, y), bitmap_snes_colour(word));
}

/* Each form's unit 1 has bits in row 1 only: plane n has the pixel n. */
static const struct {
    uint32_t pool, unit;
    const char *row;    /* the bytes from the unit's third */
    uint8_t colours[5]; /* of the row's first pixels */
} forms[] = {
    {0, 16, "8040", {1, 2, 0, 0, 0}},
    {0, 16, "8040", {9, 10, 8, 8, 8}},
    {0, 16, "8040", {5, 6, 4, 4, 4}},
    {0, 16, "8040", {13, 14, 12, 12, 12}},
    {1, 24, "80400000000000000000000000000020", {1, 2, 4, 0, 0}},
    {1, 24, "80400000000000000000000000000020", {9, 10, 12, 8, 8}},
    {2, 32, "804000000000000000000000000000002010", {1, 2, 4, 8, 0}},
    {3, 64, "804000000000000000000000000000002010", {1, 2, 4, 8, 0}},
};

TEST_WITH(each_form_of_character_gives_its_planes, .repeat = G_N_ELEMENTS(forms), .one_in = 3)
{
    g_autoptr(GByteArray) rom = new_rom();
    uint8_t *unit = rom->data + POOL + forms[_i].pool * POOL_SIZE + forms[_i].unit;
    struct cfs_span row = test_hex(forms[_i].row);
    memset(unit, 0, forms[_i].unit);
    memcpy(unit + 2, row.data, row.size);
    sample_som_put(rom->data, RECORDS, 3, 0xE000 | 1 << 16); /* four characters come before it */
    sample_som_put(rom->data, RECORDS + 3, 3, (uint32_t)_i << 13 | 1);
    const uint16_t words[1536] = {0x804, 0x804 | MIRRORED, 0x804 | UPSIDE_DOWN, 0x1FFF};
    g_autoptr(cfs_project) project = open_with(rom, words);

    struct bitmap sheet = bitmap_of(project, PNG_VIEW "tilesets/00.png");
    ck_assert(sheet.width == 256 && sheet.height == 384);
    for (uint32_t x = 0; x < 5; x++) {
        uint32_t wanted = forms[_i].colours[x] ? 0x20 + forms[_i].colours[x] : BACKDROP;
        assert_colour(sheet, x, 1, wanted);
        assert_colour(sheet, 15 - x, 1, wanted);
        assert_colour(sheet, x, 14, wanted);
        assert_colour(sheet, 8 + x, 9, BACKDROP); /* the set has no character 0x3ff */
    }
}

TEST(characters_past_the_images_end_come_from_its_start)
{
    g_autoptr(GByteArray) rom = new_rom();
    sample_som_put(rom->data, 0xCE270 + 2 * 3, 3, 0xE00000);
    memset(rom->data, 0, 32);
    rom->data[17] = 0x80;
    g_autoptr(cfs_project) project = open_with(rom, (const uint16_t[1536]){0x400});
    assert_colour(bitmap_of(project, PNG_VIEW "tilesets/00.png"), 0, 0, 0x18);
}

/* Character 0 is clear and character 1 is solid. The village's layer 2 sees the second half. */
static cfs_project *open_layers(void)
{
    g_autoptr(GByteArray) rom = new_rom();
    uint8_t *characters = rom->data + POOL + 2 * POOL_SIZE;
    memset(characters, 0, 32);
    memset(characters + 32, 0xFF, 32);
    const uint16_t words[1536] = {
        [4] = 0x401,      0x401, 0x401 | IN_FRONT, 0x400, [768 + 4] = 0x801, 0x801 | IN_FRONT,
        0x801 | IN_FRONT, 0x801,
    };
    cfs_project *project = open_with(rom, words);
    fixture_save(project, "pieces/0014.bin", test_hex("0302010100000000"));
    fixture_save(project, "pieces/0015.bin", test_hex("010101"));
    return project;
}

TEST(layer_1_covers_layer_2_unless_only_that_has_priority)
{
    g_autoptr(cfs_project) project = open_layers();
    struct bitmap map = bitmap_of(project, PNG_VIEW VILLAGE "map.png");
    ck_assert(map.width == 48 && map.height == 32);
    assert_colour(map, 0, 0, 0x1F);
    assert_colour(map, 8, 0, 0x2F);
    assert_colour(map, 0, 8, 0x1F);
    assert_colour(map, 8, 8, 0x2F);
    assert_colour(map, 24, 0, 0x1F);
    assert_colour(map, 24, 8, BACKDROP);
}

TEST(a_piece_is_drawn_in_the_half_that_its_layer_sees)
{
    g_autoptr(cfs_project) project = open_layers();
    assert_colour(bitmap_of(project, PNG_VIEW "pieces/0014/map.png"), 8, 0, 0x1F);
    assert_colour(bitmap_of(project, PNG_VIEW "pieces/0015/map.png"), 8, 0, 0x2F);
    struct bitmap sheet = bitmap_of(project, TILED_VIEW "pieces/0015/tileset.png");
    ck_assert(sheet.width == 256 && sheet.height == 192);
    assert_colour(sheet, 16, 0, 0x2F);
}

TEST(a_map_shows_the_pieces_of_a_new_game_at_their_places)
{
    g_autoptr(cfs_project) project = open_layers();
    const char *list = VILLAGE "placements.bin";
    fixture_save(project, list, test_hex("fe000f0e0000fe000f0f0402"));
    assert_colour(bitmap_of(project, PNG_VIEW VILLAGE "map.png"), 32, 16, 0x1F);

    fixture_save(project, list, test_hex("fe000f0e0000fe071f0f0402"));
    assert_colour(bitmap_of(project, PNG_VIEW VILLAGE "map.png"), 32, 16, BACKDROP);

    fixture_save(project, list, test_hex("fe071f0e0000fe071f0f0402"));
    ck_assert_uint_eq(bitmap_of(project, PNG_VIEW VILLAGE "map.png").width, 16);
}

TEST(one_file_needs_only_the_scenes_of_its_folder)
{
    static const uint16_t words[1536];
    g_autoptr(GByteArray) rom = new_rom();
    g_autoptr(cfs_project) project = open_with(rom, words);
    const cfs_snapshot *now = cfs_project_snapshot(project);
    g_autoptr(cfs_scenes) all = cfs_scenes_list(now->game->art, &now->image, now->catalog, "");
    g_autoptr(cfs_scenes) few =
        cfs_scenes_list(now->game->art, &now->image, now->catalog, "pieces/0015/tileset.png");

    const struct cfs_scene *scene = cfs_scenes_find(all, "pieces/0015/map.png", ".png");
    ck_assert_uint_eq(few->len, 1);
    ck_assert_str_eq(cfs_scenes_at(few, 0)->stem, scene->stem);
    ck_assert_str_eq(cfs_scenes_at(few, 0)->layers[0].tileset.name, scene->layers[0].tileset.name);
}
