#include "support/kart.h"

enum container {
    PLAIN,
    COPIER_HEADER,
    ZIP,
    CONTAINERS
};

static const char *const files[CONTAINERS] = {KART, "kart.smc", "kart.zip"};

static struct cfs_span copier_header(void)
{
    return test_keep(g_bytes_new_take(g_strdup_printf("%512s", "kept"), 512));
}

static void write_file(enum container container, struct cfs_span image)
{
    g_autoptr(GByteArray) file = g_byte_array_new();
    if (container == COPIER_HEADER) {
        cfs_append(file, copier_header());
    }
    cfs_append(file, image);
    test_write(container == ZIP ? KART : files[container], cfs_span_of_array(file));
    if (container == ZIP) {
        sh("zip -qm kart.zip " KART);
    }
}

static struct cfs_span read_image(enum container container)
{
    if (container == COPIER_HEADER) {
        assert_same_bytes(cfs_span_slice(test_read("kart.smc"), 0, 512), copier_header());
        return cfs_span_from(test_read("kart.smc"), 512);
    }
    if (container == ZIP) {
        sh("unzip -qo kart.zip");
    }
    return test_read(KART);
}

/* Saves through one mount, reads back through another, and gives the image. */
static struct cfs_span save(enum container container, const char *path, struct cfs_span content)
{
    test_write("new.bin", content);
    sh("mkdir -p mnt");
    sh("cartfs mount %s mnt", files[container]);
    sh("cp new.bin mnt/%s", path);
    sh("cartfs unmount mnt");

    sh("cartfs mount %s mnt", files[container]);
    sh("cmp new.bin mnt/%s", path);
    sh("cartfs unmount mnt");
    return read_image(container);
}

static struct cfs_span map_of(uint8_t tile)
{
    return test_keep(g_bytes_new_take(g_strnfill(MAP_SIZE, (char)tile), MAP_SIZE));
}

TEST_WITH(a_map_shrinks_keeps_its_size_and_grows_in_every_region_and_container,
          .repeat = (int)SMK_REGIONS * CONTAINERS, .one_in = 4)
{
    enum smk_region region = (enum smk_region)(_i / CONTAINERS);
    enum container container = (enum container)(_i % CONTAINERS);
    uint32_t entry = smk_offsets[region].maps + 3 * CIRCUIT_ID;
    struct cfs_span stock = kart_image(region, 0);
    write_file(container, stock);

    struct cfs_span shrunk = save(container, CIRCUIT "map.bin", map_of(SMK_ROAD));
    assert_same_bytes(kart_unpack(shrunk, entry, 2), map_of(SMK_ROAD));
    ck_assert_uint_lt(kart_stream(shrunk, entry).length, kart_stream(stock, entry).length);
    ck_assert_uint_eq(shrunk.size, STOCK_SIZE);
    assert_only_changed(stock, shrunk, kart_stream(stock, entry));
    struct cfs_extent tail = cfs_extent_between(cfs_extent_end(kart_stream(shrunk, entry)),
                                                cfs_extent_end(kart_stream(stock, entry)));
    assert_same_bytes(cfs_span_slice(shrunk, tail.offset, tail.length),
                      cfs_span_slice(map_of(0xFF), 0, tail.length));

    struct cfs_span equal = save(container, CIRCUIT "map.bin", map_of(SMK_GROUND));
    assert_same_bytes(kart_unpack(equal, entry, 2), map_of(SMK_GROUND));
    ck_assert_uint_eq(kart_stream(equal, entry).length, kart_stream(shrunk, entry).length);
    assert_only_changed(shrunk, equal, kart_stream(shrunk, entry));

    struct cfs_span busy = kart_noisy(map_of(SMK_ROAD), 0, 6000, 192);
    struct cfs_span grown = save(container, CIRCUIT "map.bin", busy);
    uint32_t length = kart_stream(grown, entry).length;
    assert_same_bytes(kart_unpack(grown, entry, 2), busy);
    assert_same_bytes(cfs_span_slice(grown, entry, 3), BYTES(0x08, 0x00, 0xC8));
    assert_same_bytes(cfs_span_slice(grown, STOCK_SIZE, 4), CFS_SPAN_TEXT("STAR"));
    ck_assert_uint_eq(cfs_span_le16(grown, STOCK_SIZE + 4), length - 1);
    ck_assert_uint_eq(grown.size, 0xC0000);
    /* The place that the map has left is wiped, as the tail was. */
    struct cfs_extent left = kart_stream(equal, entry);
    assert_same_bytes(cfs_span_slice(grown, left.offset, left.length),
                      cfs_span_slice(map_of(0xFF), 0, left.length));
    assert_only_changed(equal, grown, left, {entry, 3}, {STOCK_SIZE, 8 + length});
}

TEST_WITH(two_slots_with_one_map_part_when_one_is_written, .repeat = (int)SMK_REGIONS * CONTAINERS,
          .one_in = 4)
{
    enum smk_region region = (enum smk_region)(_i / CONTAINERS);
    enum container container = (enum container)(_i % CONTAINERS);
    uint32_t twin = smk_offsets[region].maps;
    uint32_t entry = twin + 3 * CIRCUIT_ID;
    struct cfs_span stock = kart_image(region, 0);
    struct cfs_span shared = fixture_patched(stock, entry, cfs_span_slice(stock, twin, 3));
    write_file(container, shared);

    struct cfs_span parted = save(container, CIRCUIT "map.bin", map_of(SMK_ROAD));

    assert_same_bytes(kart_unpack(parted, entry, 2), map_of(SMK_ROAD));
    assert_same_bytes(kart_unpack(parted, twin, 2), kart_unpack(stock, twin, 2));
    assert_only_changed(shared, parted, {entry, 3},
                        {STOCK_SIZE, 8 + kart_stream(parted, entry).length});
}

TEST(a_write_through_a_symlink_reaches_every_course_that_shares_the_start)
{
    write_file(PLAIN, kart_image(SMK_US, 0));
    struct cfs_span start = BYTES(1, 1, 2, 1, 3, 1, 4, 1);

    struct cfs_span saved = save(PLAIN, "tracks/23-battle-course-2/start.bin", start);

    assert_same_bytes(cfs_span_slice(saved, 0x18BFF, 8), start);
}
