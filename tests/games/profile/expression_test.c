#include "cartfs/games/profile/evaluate.h"

#include "support/test.h"

static const uint8_t image[] = {0x12, 0x34, 0xFF, 0xFE, 0, 0, 0, 0, 0, 0, 0, 2, 0x12, 0x35, 0x77};

/* The value of `text` for slot 5 of a big-endian image: a number, "nothing", or why it has none. */
static const char *value_of(const char *text)
{
    cfs_ini *ini = cfs_ini_parse("p", CFS_SPAN_TEXT(""));
    g_autoptr(GHashTable) meanings = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) searches = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct cfs_names names = {.ini = ini, .meanings = meanings};
    cfs_names_define(&names, (struct cfs_item){"next-slot", 1},
                     cfs_item_expression(&names, (struct cfs_item){"slot + 1", 1}));
    int64_t slot = 5;
    const struct cfs_scope scope = {.variables = &slot,
                                    .image = CFS_SPAN(image),
                                    .pointer = {.width = 4, .order = CFS_BIG_ENDIAN},
                                    .searches = searches};
    struct cfs_value value =
        cfs_evaluate(cfs_item_expression(&names, (struct cfs_item){text, 7}), &scope);
    char *result = ini->error ? g_strdup(ini->error->message)
                   : value.type == CFS_VALUE_NUMBER
                       ? g_strdup_printf("%" G_GINT64_FORMAT, value.number)
                   : value.type == CFS_VALUE_NOTHING ? g_strdup("nothing")
                                                     : g_strdup(value.why);
    cfs_ini_free(ini);
    return (const char *)test_keep(g_bytes_new_take(result, strlen(result) + 1)).data;
}

TEST(arithmetic_has_the_usual_precedence)
{
    ck_assert_str_eq(value_of("2 + 3 * slot"), "17");
    ck_assert_str_eq(value_of("(2+3)*SLOT"), "25");
    ck_assert_str_eq(value_of("20 - slot - 3"), "12");
    ck_assert_str_eq(value_of("$1f / slot % 4"), "2");
    ck_assert_str_eq(value_of("1 << slot + 1 >> 2"), "16");
    ck_assert_str_eq(value_of("-slot + !slot + !0"), "-4");
    ck_assert_str_eq(value_of("slot | 0x10 & 0x30"), "21");
}

TEST(a_mask_binds_more_tightly_than_a_comparison)
{
    ck_assert_str_eq(value_of("slot & 6 == 4"), "1");
}

TEST(comparisons_give_1_or_0)
{
    ck_assert_str_eq(value_of("slot < 5 || slot > 5 || slot != 5"), "0");
    ck_assert_str_eq(value_of("slot <= 5 && slot >= 5 && 7"), "1");
    ck_assert_str_eq(value_of("slot == 4 ? 10 : slot == 5 ? 20 : 30"), "20");
}

TEST(a_name_is_evaluated_for_the_slot_that_uses_it)
{
    ck_assert_str_eq(value_of("Next_Slot * 2"), "12");
}

TEST(numbers_are_read_in_the_consoles_byte_order)
{
    ck_assert_str_eq(value_of("u8[1]"), "52");
    ck_assert_str_eq(value_of("u16[0]"), "4660");
    ck_assert_str_eq(value_of("u24[1]"), "3473406");
    ck_assert_str_eq(value_of("u32[0] == 0x1234fffe"), "1");
    ck_assert_str_eq(value_of("s16[2] * s8[2]"), "2");
    ck_assert_str_eq(value_of("u8[ptr[8] + 1]"), "254");
}

TEST(a_null_pointer_leads_to_nothing_and_a_wild_one_breaks_the_expression)
{
    ck_assert_str_eq(value_of("u8[ptr[4] + 1] + 1"), "nothing");
    ck_assert_str_eq(value_of("u8[ptr[0]]"), "reads outside the image");
    ck_assert_str_eq(value_of("u16[14]"), "reads outside the image");
    ck_assert_str_eq(value_of("u8[-slot]"), "reads outside the image");
}

TEST(an_operand_that_cannot_matter_is_not_evaluated)
{
    ck_assert_str_eq(value_of("slot || u8[99]"), "1");
    ck_assert_str_eq(value_of("!slot && u8[99]"), "0");
    ck_assert_str_eq(value_of("slot ? 3 : u8[99]"), "3");
}

TEST(a_pattern_is_found_only_if_it_occurs_once)
{
    ck_assert_str_eq(value_of("find \"12 ?? 77\" + 1"), "13");
    ck_assert_str_eq(value_of("find \"1234\""), "0");
    ck_assert_str_eq(value_of("find \"12 ??\""), "finds its pattern more than once");
    ck_assert_str_eq(value_of("find \"77 ??\""), "nothing");
    ck_assert_str_eq(value_of("occurs \"12\" + occurs \"13\""), "1");
}

TEST(no_result_passes_32_bits)
{
    ck_assert_str_eq(value_of("u32[2] * u32[2]"), "divides by zero, or passes 32 bits");
    ck_assert_str_eq(value_of("slot << 32"), "divides by zero, or passes 32 bits");
    ck_assert_str_eq(value_of("1 % (slot - 5)"), "divides by zero, or passes 32 bits");
    assert_contains(value_of("1 / 0"), "p:7: the expression divides by zero");
}

TEST(a_mistake_is_named_with_its_line)
{
    assert_contains(value_of("slot-1"), "p:7: `slot-1` has no meaning here");
    assert_contains(value_of("4e75"), "p:7: `4e75` is no 32-bit number");
    assert_contains(value_of("u8[1"), "p:7: expected `]` at the end");
    assert_contains(value_of("u8(1)"), "p:7: expected `[` before `(1)`");
    assert_contains(value_of("1 + * 2"), "p:7: expected a number or a name before `* 2`");
    assert_contains(value_of("1 2"), "p:7: `2` is left over");
    assert_contains(value_of("find \"?? 12\""), "p:7: a pattern is hex bytes in quotes");
}
