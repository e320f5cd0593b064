/* Lists that grow and shrink. Each save is judged by reading the tables as the game does. */
#include "cartfs/project/save.h"

#include "support/som_model.h"

#define HEADER "maps/131/header.bin" /* three objects */
#define PLACEMENTS "maps/131/placements.bin"
#define TRIGGERS "maps/131/triggers.bin" /* twelve */

enum type {
    HEADERS,
    PLACEMENT_LISTS,
    TRIGGER_LISTS,
    TYPE_COUNT
};

enum {
    BANK = 0x80000,
    MAPS = 511,
    CODE = 0x8E0B0, /* after the headers */
    LONGEST = 8 + 48 * 8,
};

static const struct {
    const char *name;
    uint32_t table;
} types[TYPE_COUNT] = {{"header", 0x87000}, {"placements", 0x85000}, {"triggers", 0x84000}};

static const char *path_of(enum type type, uint32_t map)
{
    g_autofree char *path = g_strdup_printf("maps/%03u/%s.bin", map, types[type].name);
    return g_intern_string(path);
}

static uint32_t start_of(struct cfs_span rom, enum type type, uint32_t map)
{
    return BANK + cfs_span_le16(rom, types[type].table + 2 * map);
}

/* What each list of each map should hold. */
struct model {
    struct cfs_span lists[TYPE_COUNT][MAPS];
};

static bool spans_a_break(enum type type, uint32_t map)
{
    return (type == PLACEMENT_LISTS && map == SAMPLE_SOM_BEFORE_PLACEMENT_BREAK) ||
           (type == TRIGGER_LISTS && map == SAMPLE_SOM_BEFORE_TRIGGER_BREAK);
}

static struct model *model_of(struct cfs_span rom)
{
    struct model *model = g_new0(struct model, 1);
    test_keep(g_bytes_new_take(model, sizeof *model));
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        for (uint32_t map = 0; map < MAPS; map++) {
            uint32_t start = start_of(rom, type, map);
            uint32_t length = spans_a_break(type, map) ? 0 : start_of(rom, type, map + 1) - start;
            model->lists[type][map] = cfs_span_slice(rom, start, length);
        }
    }
    model->lists[TRIGGER_LISTS][SAMPLE_SOM_BEFORE_TRIGGER_BREAK].size = 4;
    return model;
}

/* The game finds each list as the model has it, and nothing outside the lists has changed. */
static void assert_game_reads(const struct model *model, struct cfs_span before)
{
    struct cfs_span rom = test_read(SOM_IMAGE);
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        for (uint32_t map = 0; map < MAPS; map++) {
            struct cfs_span list = model->lists[type][map];
            uint32_t start = start_of(rom, type, map);
            if (!cfs_span_matches(rom, start, list) ||
                (!spans_a_break(type, map) && start + list.size != start_of(rom, type, map + 1))) {
                ck_abort_msg("the game reads %s wrongly", path_of(type, map));
            }
        }
    }
    assert_same_bytes(cfs_span_slice(rom, 0, 0xFFDC), cfs_span_slice(before, 0, 0xFFDC));
    assert_same_bytes(cfs_span_slice(rom, 0xFFE0, 0x84000 - 0xFFE0),
                      cfs_span_slice(before, 0xFFE0, 0x84000 - 0xFFE0));
    assert_same_bytes(cfs_span_from(rom, CODE), cfs_span_from(before, CODE));
}

/* A valid list with that many objects, placements or triggers, which differ by `seed`. */
static struct cfs_span list_of(enum type type, uint32_t count, uint8_t seed)
{
    GByteArray *list = g_byte_array_new();
    if (type == HEADERS) {
        cfs_append(list, test_hex("0018800000000000"));
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t records[TYPE_COUNT][8] = {
            [HEADERS] = {0, 0x0F, 1, 1, 0, seed, (uint8_t)i},
            [PLACEMENT_LISTS] = {seed % 200, 0x0F, 1},
            [TRIGGER_LISTS] = {seed, i % 8},
        };
        const size_t sizes[TYPE_COUNT] = {8, 5, 2};
        cfs_append(list, (struct cfs_span){records[type], sizes[type]});
    }
    return test_keep(g_byte_array_free_to_bytes(list));
}

static bool save_all(cfs_project *project, const struct model *model, GError **error)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    for (enum type type = 0; type < TYPE_COUNT; type++) {
        for (uint32_t map = 0; map < MAPS; map++) {
            const struct cfs_asset *asset = cfs_catalog_find(catalog, path_of(type, map));
            g_autoptr(GBytes) content = cfs_span_copy(model->lists[type][map]);
            if (asset && !cfs_asset_holds(asset, content)) {
                cfs_changes_set(changes, asset->path, content);
            }
        }
    }
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    return cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, error);
}

static void save_and_judge(cfs_project *project, const struct model *model, struct cfs_span before)
{
    g_autoptr(GError) error = NULL;
    save_all(project, model, &error);
    assert_no_error(error);
    assert_game_reads(model, before);
}

static uint32_t end_of(const GByteArray *rom, enum type type)
{
    return start_of(cfs_span_of_array(rom), type, MAPS);
}

static void fill(GByteArray *rom, uint32_t start, uint32_t end, uint8_t filler)
{
    memset(rom->data + start, filler, end - start);
}

static const uint8_t fillers[] = {0xFF, 0x00, 0x55};

TEST_WITH(a_list_grows_and_shrinking_it_again_restores_the_image, .repeat = G_N_ELEMENTS(fillers),
          .one_in = 3)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    fill(rom, end_of(rom, HEADERS), CODE, fillers[_i]);
    struct cfs_span before = cfs_span_of_array(rom);
    g_autoptr(cfs_project) project = som_open(rom);
    struct model *model = model_of(before);

    model->lists[HEADERS][131] = list_of(HEADERS, 9, 1);
    model->lists[PLACEMENT_LISTS][131] = list_of(PLACEMENT_LISTS, 4, 2);
    model->lists[TRIGGER_LISTS][131] = list_of(TRIGGER_LISTS, 7, 3);
    model->lists[TRIGGER_LISTS][SAMPLE_SOM_WITHOUT_TRIGGERS] = list_of(TRIGGER_LISTS, 1, 4);
    model->lists[HEADERS][SAMPLE_SOM_LAST_MAP] = list_of(HEADERS, 0, 5);
    save_and_judge(project, model, before);
    save_and_judge(project, model_of(before), before);

    assert_same_bytes(cfs_span_from(test_read(SOM_IMAGE), BANK), cfs_span_from(before, BANK));
}

TEST(a_map_takes_48_objects_and_no_more)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    g_autoptr(cfs_project) project = som_open(rom);

    ck_assert_str_eq(fixture_save(project, HEADER, list_of(HEADERS, 48, 0)), "");
    fixture_refuse(project, HEADER, list_of(HEADERS, 49, 0), CFS_ERROR_TOO_BIG,
                   "49 objects; the stock game hangs on a map with more than 48");
}

TEST(a_length_that_the_game_cannot_use_is_refused)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    g_autoptr(cfs_project) project = som_open(rom);

    fixture_refuse(project, HEADER, test_hex("00188000"), CFS_ERROR_INVALID, "whole records");
    fixture_refuse(project, HEADER, test_hex("001880000000000001"), CFS_ERROR_INVALID, "9 bytes");
    fixture_refuse(project, PLACEMENTS, test_hex(""), CFS_ERROR_INVALID, "the list is empty");
    fixture_refuse(project, TRIGGERS, test_hex("010801"), CFS_ERROR_INVALID, "whole words");
    fixture_refuse(project, TRIGGERS, list_of(TRIGGER_LISTS, 69, 0), CFS_ERROR_TOO_BIG, "only 68");
    fixture_refuse(project, "maps/298/triggers.bin", test_hex("0108ffff"), CFS_ERROR_INVALID,
                   "write 0afa or 0fff");
}

TEST(the_upper_runs_share_their_gaps_to_the_last_byte)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    struct cfs_span before = cfs_span_of_array(rom);
    g_autoptr(cfs_project) project = som_open(rom);
    struct model *model = model_of(before);
    uint32_t room = (0x88A00 - end_of(rom, PLACEMENT_LISTS)) +
                    (0x89000 - end_of(rom, TRIGGER_LISTS)) + (CODE - end_of(rom, HEADERS));
    uint32_t map = 16;
    for (; room >= LONGEST - model->lists[HEADERS][map].size; map++) {
        room -= LONGEST - (uint32_t)model->lists[HEADERS][map].size;
        model->lists[HEADERS][map] = list_of(HEADERS, 48, (uint8_t)map);
    }
    save_and_judge(project, model, before);
    ck_assert_uint_lt(start_of(test_read(SOM_IMAGE), HEADERS, 0), 0x88A00);

    g_autofree char *missing = g_strdup_printf(
        ": %zu bytes missing; shorten another list among maps/244-510/placements.bin, "
        "maps/299-510/triggers.bin, maps/000-510/header.bin",
        LONGEST - model->lists[HEADERS][map].size - room);
    fixture_refuse(project, path_of(HEADERS, map), list_of(HEADERS, 48, 0), CFS_ERROR_NO_SPACE,
                   missing);

    /* In one batch, a list of any kind that shrinks makes room for one that grows. */
    model->lists[HEADERS][16] = list_of(HEADERS, 0, 0);
    model->lists[PLACEMENT_LISTS][300] = list_of(PLACEMENT_LISTS, (room + 48 * 8 + 12) / 5 - 1, 0);
    save_and_judge(project, model, before);
}

TEST(a_gap_that_holds_data_is_left_alone_but_freed_bytes_are_found_without_the_sidecar)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    rom->data[0x86FFF] = 0x12;
    uint32_t gap =
        start_of(cfs_span_of_array(rom), PLACEMENT_LISTS, SAMPLE_SOM_BEFORE_PLACEMENT_BREAK);
    g_autoptr(cfs_project) project = som_open(rom);
    struct cfs_span original = fixture_content(project, PLACEMENTS);

    fixture_refuse(
        project, PLACEMENTS, list_of(PLACEMENT_LISTS, 3, 0), CFS_ERROR_NO_SPACE,
        "3 bytes missing; shorten another list among maps/000-243/placements.bin (the gap");
    fixture_save(project, PLACEMENTS, list_of(PLACEMENT_LISTS, 1, 0));
    assert_same_bytes(cfs_span_slice(test_read(SOM_IMAGE), gap - 7, 8),
                      test_hex("fafafafafafafaff"));

    sh("rm -r " SOM_IMAGE ".cartfs");
    fixture_reopen(&project);
    fixture_save(project, PLACEMENTS, original);
    assert_same_bytes(cfs_span_from(test_read(SOM_IMAGE), BANK),
                      cfs_span_from(cfs_span_of_array(rom), BANK));
}

TEST(zeros_after_the_last_triggers_count_as_triggers_until_they_are_deleted)
{
    const char *last = "maps/298/triggers.bin";
    g_autoptr(GByteArray) rom = sample_som_new();
    fill(rom, start_of(cfs_span_of_array(rom), TRIGGER_LISTS, 298) + 4, 0x85000, 0);
    g_autoptr(cfs_project) project = som_open(rom);
    struct cfs_span own = cfs_span_slice(fixture_content(project, last), 0, 4);
    fixture_refuse(project, TRIGGERS, list_of(TRIGGER_LISTS, 13, 0), CFS_ERROR_NO_SPACE,
                   "2 bytes missing");

    /* Of the 66 words that this frees, one stays to mark the end. */
    fixture_save(project, last, own);
    fixture_refuse(project, "maps/132/triggers.bin", list_of(TRIGGER_LISTS, 66, 0),
                   CFS_ERROR_NO_SPACE, "2 bytes missing");
    fixture_save(project, "maps/132/triggers.bin", list_of(TRIGGER_LISTS, 65, 0));
    assert_same_bytes(fixture_content(project, last), own);
}

TEST(the_few_bytes_of_an_unused_id_are_shifted_too)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    sample_som_put(rom->data, types[HEADERS].table + 2 * MAPS, 2, end_of(rom, HEADERS) + 3);
    memcpy(rom->data + end_of(rom, HEADERS) - 3, "abc", 3);
    struct cfs_span before = cfs_span_of_array(rom);
    g_autoptr(cfs_project) project = som_open(rom);
    struct model *model = model_of(before);

    model->lists[HEADERS][131] = list_of(HEADERS, 5, 0);
    save_and_judge(project, model, before);
}

TEST(a_list_that_another_map_begins_in_is_not_shifted)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    struct cfs_span bytes = cfs_span_of_array(rom);
    sample_som_put(rom->data, types[PLACEMENT_LISTS].table + 2 * SAMPLE_SOM_LAST_MAP, 2,
                   start_of(bytes, PLACEMENT_LISTS, 410));
    sample_som_put(rom->data, types[TRIGGER_LISTS].table + 2 * 401, 2,
                   start_of(bytes, TRIGGER_LISTS, 203) + 2);
    g_autoptr(cfs_project) project = som_open(rom);

    fixture_refuse(project, "maps/400/placements.bin", list_of(PLACEMENT_LISTS, 1, 0),
                   CFS_ERROR_NO_SPACE,
                   "maps/410/placements.bin would have to be shifted, and cannot be");
    fixture_refuse(project, TRIGGERS, list_of(TRIGGER_LISTS, 1, 0), CFS_ERROR_NO_SPACE,
                   "would have to be shifted");
}

TEST(lists_that_run_past_the_images_end_are_not_shifted)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    cfs_append_fill(rom, 0, 0xA000);
    memcpy(rom->data + 0x209000, rom->data + 0x89000, 0x1000);
    rom->data[0xC46D] = rom->data[0xC495] = 0xE0; /* the bank of the headers */
    g_autoptr(cfs_project) project = som_open(rom);

    fixture_refuse(project, HEADER, list_of(HEADERS, 4, 0), CFS_ERROR_NO_SPACE,
                   "past the image's end");
}

TEST(a_longer_list_is_checked_against_a_piece_that_grows_in_the_same_save)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    cfs_project_free(som_open(rom));
    sh("mkdir -p tree/pieces tree/maps/131");
    test_write("tree/pieces/0014.bin", som_noise(100, 2));
    test_write("tree/" PLACEMENTS, test_hex("fe000f0e0000000f0e5000ff000f0f0000"));

    assert_contains(sh_fails(1, "cartfs import " SOM_IMAGE " tree"), "overhang");
}

TEST(a_piece_behind_24_bit_pointers_never_takes_the_room_of_the_lists)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    sample_som_randomize(rom);
    g_autoptr(cfs_project) project = som_open(rom);

    fixture_save(project, "pieces/0001.bin", som_noise(30, 30));
    ck_assert_uint_ge(som_model_offset(test_read(SOM_IMAGE), 1), 0xC0000);
}

TEST(shifted_lists_are_no_difference_and_merge_with_the_other_sides)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    test_write("base.sfc", cfs_span_of_array(rom));
    test_write("objects", list_of(HEADERS, 9, 1));
    test_write("triggers", list_of(TRIGGER_LISTS, 1, 1));
    sh("cp base.sfc ours.sfc && cp base.sfc theirs.sfc");
    sh("cartfs put ours.sfc " HEADER " objects");
    sh("cartfs put theirs.sfc maps/020/header.bin objects");
    sh("cartfs put theirs.sfc " TRIGGERS " triggers");

    const char *difference = sh_fails(1, "cartfs diff base.sfc ours.sfc");
    ck_assert(g_str_has_prefix(difference, "maps/131/header: "));
    ck_assert_str_eq(strchr(difference, '\n'), "\n");
    sh("cartfs merge base.sfc ours.sfc theirs.sfc -o " SOM_IMAGE);
    struct model *model = model_of(cfs_span_of_array(rom));
    model->lists[HEADERS][131] = model->lists[HEADERS][20] = test_read("objects");
    model->lists[TRIGGER_LISTS][131] = test_read("triggers");
    assert_game_reads(model, cfs_span_of_array(rom));
}

TEST(random_lengths_agree_with_the_model_and_leak_no_room)
{
    g_autoptr(GByteArray) rom = sample_som_new();
    struct cfs_span before = cfs_span_of_array(rom);
    g_autoptr(cfs_project) project = som_open(rom);
    struct model *model = model_of(before);
    g_autoptr(GRand) random = g_rand_new_with_seed(1993);
    size_t refusals = 0;

    for (int round = 0; round < 8; round++) {
        struct model next = *model;
        for (int i = 0; i < 50; i++) {
            enum type type = (enum type)g_rand_int_range(random, 0, TYPE_COUNT);
            uint32_t map = (uint32_t)g_rand_int_range(random, 244, 411);
            uint32_t count = (uint32_t)g_rand_int_range(random, type == PLACEMENT_LISTS,
                                                        type == TRIGGER_LISTS ? 20 : 49);
            next.lists[type][map] = list_of(type, count, (uint8_t)g_rand_int(random));
        }
        size_t total = 0;
        for (uint32_t map = 0; map < MAPS; map++) {
            total += next.lists[HEADERS][map].size +
                     (map >= 244 ? next.lists[PLACEMENT_LISTS][map].size : 0) +
                     (map >= 299 ? next.lists[TRIGGER_LISTS][map].size : 0);
        }
        bool fits = total <= CODE - 0x87408;
        ck_assert(save_all(project, &next, NULL) == fits);
        *model = fits ? next : *model;
        refusals += !fits;
        assert_game_reads(model, before);
    }
    ck_assert_uint_gt(refusals, 0);
}
