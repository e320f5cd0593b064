#include "cartfs/image/console.h"

#include "support/test.h"

#define NOT_ROM UINT32_MAX
#define FORMAT(bytes, kind, start)                                                                 \
    {                                                                                              \
        .width = (bytes), .mapping = CFS_MAPPING_##kind, .base = (start)                           \
    }

static uint32_t resolve(struct cfs_pointer_format format, uint32_t stored)
{
    uint32_t offset = 0;
    return cfs_pointer_resolve(format, (struct cfs_address){stored}, &offset) ? offset : NOT_ROM;
}

TEST(an_address_leads_to_its_offset_or_is_not_rom)
{
    static const struct {
        struct cfs_pointer_format format;
        uint32_t stored, offset;
    } cases[] = {
        {FORMAT(3, LOROM, 0), 0x008000, 0},
        {FORMAT(3, LOROM, 0), 0x81ABCD, 0xABCD},
        {FORMAT(3, LOROM, 0), 0xFFFFFF, 0x3FFFFF},
        {FORMAT(3, LOROM, 0), 0x807FFF, NOT_ROM},
        {FORMAT(3, LOROM, 0), 0x700000, NOT_ROM},
        {FORMAT(3, LOROM, 0), 0x7E8000, NOT_ROM},
        {FORMAT(3, HIROM, 0), 0xC00000, 0},
        {FORMAT(3, HIROM, 0), 0x848000, 0x48000},
        {FORMAT(3, HIROM, 0), 0x401234, 0x1234},
        {FORMAT(3, HIROM, 0), 0x847FFF, NOT_ROM},
        {FORMAT(3, HIROM, 0), 0x7FFFFF, NOT_ROM},
        {FORMAT(4, HIROM, 0), 0x1C00000, NOT_ROM},
        {FORMAT(2, HIROM, 0xC60000), 0x1234, 0x61234},
        {FORMAT(4, GBA, 0), 0x09FFFFFF, 0x1FFFFFF},
        {FORMAT(4, GBA, 0), 0x0A000000, NOT_ROM},
        {FORMAT(4, GBA, 0), 0, NOT_ROM},
        {FORMAT(2, FLAT, 0x100), 5, 0x105},
        {FORMAT(4, FLAT, 0x100), 0xFFFFFF80, NOT_ROM},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint32_t offset = resolve(cases[i].format, cases[i].stored);
        ck_assert_msg(offset == cases[i].offset, "case %zu gives %x", i, offset);
    }
}

static const struct {
    struct cfs_pointer_format format;
    struct cfs_extent reach;
} reaches[] = {
    {FORMAT(3, LOROM, 0), {0, 0x400000}},
    {FORMAT(2, LOROM, 0x820000), {0x10000, 0x8000}},
    {FORMAT(2, LOROM, 0x80C000), {0x4000, 0x8000}},
    {FORMAT(3, HIROM, 0), {0, 0x400000}},
    {FORMAT(3, HIROM, 0xC00000), {0, 0x400000}},
    {FORMAT(2, HIROM, 0xC60000), {0x60000, 0x10000}},
    {FORMAT(2, HIROM, 0x810000), {0x18000, 0x8000}},
    {FORMAT(2, HIROM, 0x7E0000), {0, 0}},
    {FORMAT(4, GBA, 0), {0, 0x2000000}},
    {FORMAT(2, GBA, 0x08001000), {0x1000, 0x10000}},
    {FORMAT(2, GBA, 0), {0, 0}},
    {FORMAT(1, FLAT, 0x40), {0x40, 0x100}},
    {FORMAT(4, FLAT, 0), {0, UINT32_MAX}},
};

TEST_WITH(every_offset_in_reach_encodes_and_resolves_again, .repeat = G_N_ELEMENTS(reaches))
{
    struct cfs_pointer_format format = reaches[_i].format;
    struct cfs_extent reach = cfs_pointer_reach(format);
    ck_assert_uint_eq(reach.offset, reaches[_i].reach.offset);
    ck_assert_uint_eq(reach.length, reaches[_i].reach.length);
    for (uint64_t step = 0; reach.length > 0 && step <= 300; step++) {
        uint32_t offset = reach.offset + (uint32_t)((reach.length - 1) * step / 300);
        uint64_t stored = cfs_pointer_encode(format, offset, (struct cfs_address){0}).value;
        ck_assert_uint_eq(stored >> 8 * format.width, 0);
        ck_assert_uint_eq(resolve(format, (uint32_t)stored), offset);
    }
}

TEST(a_long_pointer_gets_the_bank_that_its_mapping_calls_for)
{
    struct cfs_pointer_format low = FORMAT(3, LOROM, 0);
    struct cfs_pointer_format high = FORMAT(3, HIROM, 0);
    struct cfs_address slow = {0x018000};
    struct cfs_address fast = {0x818000};
    ck_assert_uint_eq(cfs_pointer_encode(low, 0x10001, slow).value, 0x028001);
    ck_assert_uint_eq(cfs_pointer_encode(low, 0x10001, fast).value, 0x828001);
    ck_assert_uint_eq(cfs_pointer_encode(low, 0x3F0000, slow).value, 0xFE8000);
    ck_assert_uint_eq(cfs_pointer_encode(high, 0x88000, fast).value, 0xC88000);
}

static uint32_t encode(struct cfs_pointer_format format, uint32_t offset, uint32_t old)
{
    return cfs_pointer_encode(format, offset, (struct cfs_address){old}).value;
}

static void assert_reach(struct cfs_pointer_format format, uint32_t start, uint32_t end)
{
    ck_assert_uint_eq(cfs_pointer_reach(format).offset, start);
    ck_assert_uint_eq(cfs_extent_end(cfs_pointer_reach(format)), end);
}

static struct cfs_pointer_format in_bank(const struct cfs_console *console, uint32_t bank)
{
    struct cfs_pointer_format format = console->pointer;
    format.width = 2;
    format.base = bank << 16;
    return format;
}

TEST(a_signed_offset_reaches_half_of_its_range_on_each_side_of_its_base)
{
    struct cfs_pointer_format format = {.width = 2, .base = 0x68B96, .is_signed = true};

    ck_assert_uint_eq(resolve(format, 0x7FFF), 0x70B95);
    ck_assert_uint_eq(resolve(format, 0x8000), 0x60B96);
    ck_assert_uint_eq(encode(format, 0x68B94, 0), 0xFFFE);
    assert_reach(format, 0x60B96, 0x70B96);

    format.base = 0x10;
    ck_assert_uint_eq(resolve(format, 0xFFEF), NOT_ROM);
    assert_reach(format, 0, 0x8010);
}

TEST(an_nes_address_counts_its_banks_from_behind_the_header)
{
    ck_assert_uint_eq(resolve(in_bank(&cfs_nes, 2), 0x8123), 0x8133);
    ck_assert_uint_eq(resolve(in_bank(&cfs_nes, 2), 0xC000), NOT_ROM);
    ck_assert_uint_eq(resolve(cfs_nes.pointer, 0x037FFF), NOT_ROM);
    ck_assert_uint_eq(encode(in_bank(&cfs_nes, 2), 0xC00F, 0), 0xBFFF);
    ck_assert_uint_eq(encode(cfs_nes.pointer, 0xC010, 0), 0x038000);
    assert_reach(in_bank(&cfs_nes, 2), 0x8010, 0xC010);
}

TEST(the_game_boy_shows_bank_0_below_whichever_bank_is_switched_in)
{
    ck_assert_uint_eq(resolve(in_bank(&cfs_game_boy, 5), 0x4001), 0x14001);
    ck_assert_uint_eq(resolve(in_bank(&cfs_game_boy, 5), 0x3FFF), 0x3FFF);
    ck_assert_uint_eq(resolve(in_bank(&cfs_game_boy, 5), 0x8000), NOT_ROM);
    ck_assert_uint_eq(encode(cfs_game_boy.pointer, 0x1234, 0), 0x001234);
    ck_assert_uint_eq(encode(cfs_game_boy.pointer, 0x9234, 0), 0x025234);
    assert_reach(in_bank(&cfs_game_boy, 0), 0, 0x4000);
    assert_reach(in_bank(&cfs_game_boy, 5), 0x14000, 0x18000);
}

TEST(flags_above_the_address_are_ignored_and_kept)
{
    struct cfs_pointer_format format = cfs_nes.pointer;
    format.bits = 23;

    ck_assert_uint_eq(resolve(format, 0x818000), 0x4010);
    ck_assert_uint_eq(encode(format, 0x8010, 0x818000), 0x828000);
    assert_reach(format, 0x10, 0x200010);
}
