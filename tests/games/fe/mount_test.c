/* Saves through a real mount, checked from the raw file. */
#include <zip.h>

#include "games/fe/rom.h"

enum container {
    PLAIN,
    TRIMMED,
    ODD_LENGTH,
    FULL,
    ZIPPED,
    CONTAINER_COUNT,
};

struct trial {
    enum fe_release release;
    enum container container;
    const char *file;
    struct cfs_span rom; /* as last read */
    uint32_t slot;       /* the offset of the pointer to maps/04.bin */
};

static void zip_rom(const char *file)
{
    zip_t *archive = zip_open(file, ZIP_CREATE, NULL);
    ck_assert_int_eq(zip_file_add(archive, ROM, zip_source_file(archive, ROM, 0, -1), 0), 0);
    ck_assert_int_eq(zip_set_file_compression(archive, 0, ZIP_CM_DEFLATE, 1), 0);
    ck_assert_int_eq(zip_close(archive), 0);
}

static struct cfs_span unzip_rom(const char *file)
{
    zip_t *archive = zip_open(file, ZIP_RDONLY, NULL);
    zip_stat_t member;
    ck_assert_int_eq(zip_stat(archive, ROM, 0, &member), 0);
    uint8_t *rom = g_malloc((size_t)member.size);
    zip_file_t *reader = zip_fopen(archive, ROM, 0);
    ck_assert_int_eq(zip_fread(reader, rom, member.size), (zip_int64_t)member.size);
    zip_fclose(reader);
    zip_discard(archive);
    return test_keep(g_bytes_new_take(rom, (size_t)member.size));
}

static struct trial begin(enum fe_release release, enum container container)
{
    uint32_t stock = fe_facts[release].size;
    const uint32_t sizes[CONTAINER_COUNT] = {
        [TRIMMED] = stock - 0x100, [ODD_LENGTH] = stock + 0x1001, [FULL] = 32 << 20};
    GByteArray *rom = fe_sample((struct fe_options){.release = release, .size = sizes[container]});
    struct trial trial = {release, container, ROM, test_keep(g_byte_array_free_to_bytes(rom)), 0};
    trial.slot = fe_slot_at(trial.rom, release, FE_LOCATION_MAPS, FE_FORD_MAP);
    sample_write_file(".", ROM, trial.rom);
    if (container == ZIPPED) {
        trial.file = "fe.zip";
        zip_rom(trial.file);
    }
    sh("mkdir mnt && cartfs mount %s mnt", trial.file);
    return trial;
}

/* Saves the map, remounts, and gives the extent at which the game will find it. */
static struct cfs_extent save(struct trial *trial, struct cfs_span map)
{
    test_write("new.bin", map);
    sh("cp new.bin mnt/chapters/00/map.bin");
    sh("cartfs unmount mnt");
    sh("cartfs mount %s mnt", trial->file);
    assert_same_bytes(test_read("mnt/maps/04.bin"), map);

    trial->rom = trial->container == ZIPPED ? unzip_rom(trial->file) : test_read(trial->file);
    assert_same_bytes(test_read("mnt/pointers/maps/04.bin"),
                      cfs_span_slice(trial->rom, trial->slot, 4));
    unsigned header_sum = 0x19;
    for (size_t at = 0xA0; at <= 0xBD; at++) {
        header_sum += trial->rom.data[at];
    }
    ck_assert_uint_eq(header_sum % 256, 0);
    return assert_stream(trial->rom, fe_follow(trial->rom, trial->slot), map);
}

static struct cfs_extent save_in_place(struct trial *trial, struct cfs_span map)
{
    struct cfs_span before = trial->rom;
    struct cfs_extent stored = save(trial, map);
    ck_assert_uint_eq(stored.offset, fe_follow(before, trial->slot));
    ck_assert_uint_eq(trial->rom.size, before.size);
    struct cfs_extent old = {stored.offset, 0};
    g_bytes_unref(fe_unpack(cfs_span_from(before, old.offset), &old.length));
    for (uint32_t at = cfs_extent_end(stored); at < cfs_extent_end(old); at++) {
        ck_assert_uint_eq(trial->rom.data[at], 0xff);
    }
    assert_only_changed(before, trial->rom, old.length > stored.length ? old : stored);
    return stored;
}

static void save_at_the_end(struct trial *trial, struct cfs_span map)
{
    struct cfs_span before = trial->rom;
    struct cfs_extent stored = save(trial, map);
    ck_assert_uint_eq(stored.offset, MAX((before.size + 3) / 4 * 4, fe_facts[trial->release].size));
    ck_assert_uint_eq(trial->rom.size, cfs_extent_end(stored));
    assert_only_changed(before, trial->rom, (struct cfs_extent){trial->slot, 4});
}

/* Saving the map must fail and change nothing. Also unmounts, since that gives the reason. */
static void refuse(const struct trial *trial, struct cfs_span map, const char *complaint,
                   const char *reason)
{
    struct cfs_span before = test_read(trial->file);
    test_write("new.bin", map);
    assert_contains(sh_fails(1, "LC_ALL=C cp new.bin mnt/maps/04.bin"), complaint);
    assert_contains(sh_fails(1, "cartfs unmount mnt"), reason);
    assert_same_bytes(test_read(trial->file), before);
}

TEST_WITH(a_shrinking_an_equal_and_a_growing_edit_change_only_their_own_bytes,
          .repeat = (int)FE_RELEASE_COUNT * CONTAINER_COUNT, .timeout = 90,
          .soak = ((int)FE_RELEASE_COUNT - 1) * CONTAINER_COUNT, .one_in = 4)
{
    struct trial trial =
        begin((enum fe_release)(_i / CONTAINER_COUNT), (enum container)(_i % CONTAINER_COUNT));
    struct cfs_span ford = test_read("mnt/maps/04.bin");
    uint32_t stock = assert_stream(trial.rom, fe_follow(trial.rom, trial.slot), ford).length;

    uint32_t shrunk = save_in_place(&trial, made_map(15, 10, 1, 1)).length;
    ck_assert_uint_lt(shrunk, stock);
    ck_assert_uint_eq(save_in_place(&trial, made_map(15, 10, 2, 1)).length, shrunk);

    struct cfs_span noise = made_map(15, 10, 0, 1024);
    if (trial.container == FULL) {
        ck_assert_uint_gt(save_in_place(&trial, ford).length, shrunk);
        refuse(&trial, noise, "No space left", "bytes missing");
    } else {
        save_at_the_end(&trial, noise);
        sh("cartfs unmount mnt");
    }
}

TEST_WITH(editing_a_shared_map_leaves_its_twin_alone, .repeat = FE_RELEASE_COUNT, .one_in = 3)
{
    struct trial trial = begin((enum fe_release)_i, PLAIN);
    struct cfs_span castle = test_read("mnt/maps/0b.bin");
    sh("cp mnt/pointers/maps/0b.bin mnt/pointers/maps/04.bin");
    assert_same_bytes(test_read("mnt/maps/04.bin"), castle);
    trial.rom = test_read(ROM);

    save_at_the_end(&trial, made_map(17, 13, 1, 1));
    assert_same_bytes(test_read("mnt/maps/0b.bin"), castle);
    sh("cartfs unmount mnt");
}

TEST_WITH(a_map_grows_up_to_the_ram_limit_and_no_further, .repeat = FE_RELEASE_COUNT, .one_in = 3)
{
    struct trial trial = begin((enum fe_release)_i, PLAIN);
    save_at_the_end(&trial, made_map(43, 36, 1, 9));
    refuse(&trial, made_map(44, 36, 1, 9), "File too large", "44x36 map needs 2000 bytes");
}

TEST(writing_an_entry_retargets_its_symlinks)
{
    begin(FE8U, PLAIN);
    struct cfs_span ford = test_read("mnt/maps/04.bin");
    struct cfs_span entry = test_read("mnt/by-name/00-Ford/entry.bin");

    test_write("entry.bin", fixture_patched(entry, 8, test_hex("0b")));
    sh("cp entry.bin mnt/by-name/00-Ford/entry.bin");

    assert_same_bytes(test_read("mnt/chapters/00/map.bin"), test_read("mnt/maps/0b.bin"));
    assert_same_bytes(test_read("mnt/maps/04.bin"), ford);
    sh("cartfs unmount mnt");
}
