/* The three forms, on assets of no game. */
#include "cartfs/views/text/form.h"

#include "support/test.h"

static const char *label_of(uint32_t value)
{
    return value == 1 ? "bat" : value == 2 ? "two\nlines\r\xff" : NULL;
}

/* Byte 1 of each record and the trailer are hidden. */
static const struct cfs_field fields[] = {
    {.name = "enemy", .width = 1, .label = label_of},
    {.name = "x", .offset = 2, .width = 2, .order = CFS_BIG_ENDIAN},
};

static const struct cfs_kind list_kind = {
    .noun = "list",
    .shape.records = {.fields = fields, .field_count = 2, .size = 4, .trailer = 1},
    .length = CFS_LENGTH_FREE,
    .max_size = 13,
};
static const struct cfs_kind pair_kind = {
    .noun = "pair",
    .shape.records = {.fields = fields, .field_count = 2, .size = 4},
};

/* A count of lives, then words that each hold a row and a column. */
static const struct cfs_field lives_field = {.name = "lives", .width = 1};
static const struct cfs_record_shape lives_head = {
    .fields = &lives_field, .field_count = 1, .size = 1};
static const struct cfs_field packed_fields[] = {
    {.name = "row", .width = 2, .bits = 9},
    {.name = "column", .width = 2, .shift = 9, .bits = 7},
};

static char *describe_spot(const struct cfs_asset *asset G_GNUC_UNUSED, const GArray *row,
                           size_t index)
{
    return cfs_row_value(row, 1) ? g_strdup_printf("spot\n%zu", index) : NULL;
}

static const struct cfs_kind headed_kind = {
    .noun = "room",
    .shape.records = {.fields = packed_fields,
                      .field_count = 2,
                      .size = 2,
                      .head = &lives_head,
                      .describe = describe_spot},
    .length = CFS_LENGTH_FREE,
    .max_size = 9,
};
static const struct cfs_kind sized_kind = {.shape.grid = {.cell_width = 2, .size_width = 1}};
static const struct cfs_kind fixed_kind = {.noun = "screen", .shape.grid = {.cell_width = 1}};
static const struct cfs_kind bytes_kind = {.noun = "tune"};

struct subject {
    const struct cfs_text_form *form;
    const struct cfs_kind *kind;
    const char *content;
    const char *text;
};

static const struct subject grid = {&cfs_text_grid, &sized_kind, "0202 0100 0b0a 0000 ff12",
                                    "size 2 2\n0001 0a0b\n0000 12ff\n"};
static const struct subject screen = {&cfs_text_grid, &fixed_kind, "0a0b", "size 2 1\n0a 0b\n"};
static const struct subject list = {&cfs_text_records, &list_kind, "01aa0010 03bb0f00 ff",
                                    "enemy  x\n01     0010  # bat\n03     0f00\nend\n"};
static const struct subject pair = {&cfs_text_records, &pair_kind, "02000000 00000000",
                                    "enemy  x\n02     0000  # two\\x0alines\\x0d\xef\xbf\xbd\n"
                                    "00     0000\nend\n"};
static const struct subject headed = {&cfs_text_records, &headed_kind, "03 0107 ff00",
                                      "lives\n03\n\nrow   column\n0101  03      # spot\\x0a1\n"
                                      "00ff  00\nend\n"};
static const struct subject bytes = {&cfs_text_bytes, &bytes_kind,
                                     "000102030405060708090a0b0c0d0e0f 1a",
                                     "00 01 02 03 04 05 06 07 08 09 0a 0b 0c 0d 0e 0f\n1a\nend\n"};
static const struct subject *const subjects[] = {&grid, &screen, &list, &pair, &headed, &bytes};

static struct cfs_span span_of(const char *text)
{
    return (struct cfs_span){(const uint8_t *)text, strlen(text)};
}

static struct cfs_asset asset_of(const struct subject *subject)
{
    GBytes *content = cfs_span_copy(test_hex(subject->content));
    test_keep(content);
    return (struct cfs_asset){
        .path = "a.bin", .kind = subject->kind, .content = content, .width = 2, .height = 1};
}

static struct cfs_span parse(const struct subject *subject, struct cfs_span text, GError **error)
{
    struct cfs_asset asset = asset_of(subject);
    struct cfs_reader reader = cfs_reader_start(text);
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    bool is_read = subject->form->read(&asset, &reader, changes, error);
    ck_assert_uint_eq(changes->len, is_read);
    return is_read ? test_keep(g_bytes_ref(cfs_changes_at(changes, 0)->content))
                   : (struct cfs_span){0};
}

static void assert_reads(const struct subject *subject, const char *text, const char *content)
{
    g_autoptr(GError) error = NULL;
    struct cfs_span result = parse(subject, span_of(text), &error);
    assert_no_error(error);
    assert_same_bytes(result, test_hex(content));
}

TEST_WITH(each_form_is_written_as_documented_and_reads_back, .repeat = G_N_ELEMENTS(subjects))
{
    struct cfs_asset asset = asset_of(subjects[_i]);
    g_autoptr(GString) text = g_string_new(NULL);
    subjects[_i]->form->write(&asset, text);
    ck_assert_str_eq(text->str, subjects[_i]->text);
    assert_reads(subjects[_i], text->str, subjects[_i]->content);
}

static const struct {
    const char *pattern, *replacement;
} habits[] = {
    {"\n", "\r\n"},
    {"\n", "\r"},
    {"\\A", "\xef\xbb\xbf"},
    {"\n\\z", ""},
    {"\n", "\n\n \t\n"},
    {"\n", "# 00 end caf\xc3\xa9\n# size 1 1\n"},
    {"[a-z]", "\\U\\0"},
    {" ", "\t"},
    {"(?m)^| |$", "  "},
    {"\\b0+(?=\\w)", ""},
    {"\\b0+(?=\\w)|\n\\z", ""},
    {"\\b[0-9a-f]{2,}\\b", "0x\\0"},
    {"\\b[0-9a-f]{2,}\\b", "$\\0"},
};

TEST_WITH(text_as_people_save_it_gives_the_same_bytes, .repeat = G_N_ELEMENTS(habits))
{
    g_autoptr(GRegex) regex = g_regex_new(habits[_i].pattern, 0, 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        g_autofree char *text =
            g_regex_replace(regex, subjects[i]->text, -1, 0, habits[_i].replacement, 0, NULL);
        ck_assert_str_ne(text, subjects[i]->text);
        assert_reads(subjects[i], text, subjects[i]->content);
    }
}

TEST_WITH(text_cut_short_at_any_byte_is_refused, .repeat = G_N_ELEMENTS(subjects))
{
    struct cfs_span text = span_of(subjects[_i]->text);
    for (size_t size = 0; size < text.size - 1; size++) {
        g_autoptr(GError) error = NULL;
        parse(subjects[_i], cfs_span_slice(text, 0, size), &error);
        assert_error(error, CFS_ERROR_INVALID, "expected");
    }
}

static const struct {
    const struct subject *subject;
    const char *text, *message;
} mistakes[] = {
    {&grid, "",
     "line 1, column 1: expected the line `size WIDTH HEIGHT`; found the end of the file"},
    {&grid, "size 2x2",
     "line 1, column 6: expected the width in decimal, up to 65535; found \"2x2\""},
    {&grid, "size 1 65536", "line 1, column 8: expected the height in decimal"},
    {&grid, "size 1 1 1", "line 1, column 10: expected the line to end after the height"},
    {&grid, "size 65535 65535\n0 0\n", "line 2, column 4: expected cell 3 of the 65535"},
    {&grid, "#\r\nsize 2 1\r\n\r\n1 1o\r\n", "line 4, column 3: expected a cell as up to 4 hex"},
    {&grid, "size 2 1\n1 12345\n", "line 2, column 3: expected a cell as up to 4 hex digits"},
    {&grid, "size 2 1\n1 -1\n", "found \"-1\""},
    {&grid, "size 2 1\n1 \x1b[m\n", "found \"\\x1b[m\""},
    {&grid,
     "size 2 1\n1\xc2\xa0"
     "2\n",
     "which is not all ASCII"},
    {&grid, "size 2 1\n1 2 3\n", "line 2, column 5: expected the line to end after the 2 cells"},
    {&grid, "size 2 2\n1 2\n", "line 3, column 1: expected row 2 of the 2"},
    {&grid, "size 2 1\n1 2\n3 4\n", "line 3, column 1: expected no more than the 1 rows"},
    {&grid, "size 2 1\n0001 12", "line 2, column 6: expected all 4 digits or a line end"},
    {&screen, "#\nsize 1 2\n1\n2\n", "line 2, column 1: the size is 1x2, but a screen must be 2x1"},
    {&list, "x enemy\nend\n", "line 1, column 1: expected `enemy` in the line of field names"},
    {&list, "enemy x\n1\nend\n",
     "line 2, column 2: expected `x` as up to 4 hex digits; found the end"},
    {&list, "enemy x\n100 1\nend\n", "line 2, column 1: expected `enemy` as up to 2 hex digits"},
    {&list, "enemy x\n1 1 bat\nend\n", "line 2, column 5: expected the line to end after the last"},
    {&list, "enemy x\n1 1\n", "line 3, column 1: expected the line `end`"},
    {&list, "enemy x\nend\n1 1\n", "line 3, column 1: expected nothing after `end`"},
    {&pair, "enemy x\n1 1\nend\n", "line 3, column 1: expected record 2 of the 2"},
    {&pair, "enemy x\n1 1\n1 1\n1 1\nend\n",
     "line 4, column 1: expected `end`, as this pair has no"},
    {&headed, "lives\n3\nrow column\n1 1\n1 80\nend\n",
     "line 5, column 1: `column` is 0x80; it can be at most 0x7f"},
    {&headed, "lives\nrow column\nend\n", "line 2, column 1: expected `lives` as up to 2 hex"},
    {&bytes, "00 0102\nend\n", "line 1, column 4: expected a byte as up to 2 hex digits"},
};

TEST_WITH(a_mistake_is_refused_with_its_place, .repeat = G_N_ELEMENTS(mistakes))
{
    g_autoptr(GError) error = NULL;
    parse(mistakes[_i].subject, span_of(mistakes[_i].text), &error);
    assert_error(error, CFS_ERROR_INVALID, mistakes[_i].message);
}

TEST(utf16_is_named_as_the_cause)
{
    g_autoptr(GError) error = NULL;
    parse(&grid, CFS_SPAN_TEXT("\xff\xfe#\0\n\0s\0i\0z\0e\0"), &error);
    assert_error(error, CFS_ERROR_INVALID, "UTF-16");
}

TEST(the_size_line_resizes)
{
    assert_reads(&grid, "size 3 1\n1 2 300\n", "0301 0100 0200 0003");
}

TEST(an_edit_keeps_the_bytes_that_rows_do_not_show)
{
    assert_reads(&list, "enemy x\n1 10\n4 f00\n5 6\nend\n", "01aa0010 04bb0f00 05000006 ff");
}

TEST(fields_that_share_bytes_are_written_apart)
{
    assert_reads(&headed, "lives\n4\nrow column\n1ff 0\n0 7f\n1 1\nend\n", "04 ff01 00fe 0102");
    assert_reads(&headed, "lives\n4\nrow column\nend\n", "04");
}

TEST(a_list_can_be_emptied_on_purpose)
{
    assert_reads(&list, "enemy x\nend\n", "ff");
    assert_reads(&bytes, "end\n", "");
}

TEST(junk_after_a_grid_survives_writing_it_back)
{
    struct subject junk = grid;
    junk.content = "0101 0200 dead";
    assert_reads(&junk, "size 1 1\n0002\n", junk.content);
}
