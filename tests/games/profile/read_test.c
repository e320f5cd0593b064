#include "games/profile/scene.h"

#define TABLE MOTH_HEAD "[table t]\n"
#define RAW TABLE "data = 0x8100\nsize = 2\n"
#define LATER "[profile]\nformat = 2\nplatform = snes-lorom\n"
#define LATER_TABLE LATER "[table t]\n"
#define LATER_TILES LATER_TABLE "data = 0x8100\nholds = tiles\nsize = 32\n"
#define LATER_ART LATER_TILES "[table g]\ndata = 0x9000\ngrid = 2x2\n[art]\ngrids = g\n"

static const struct {
    const char *text, *complaint;
} mistakes[] = {
    {"", ":1: a profile begins with [profile]"},
    {"format = 1\n", ":1: `format` is in no section"},
    {"[profile]\nplatform = flat\n", ":1: [profile] has no format"},
    {"[profile]\nnovelty = 1\nformat = 3\n", ":3: this cartfs reads formats up to 2, not 3"},
    {"[profile]\nformat = 1\nplatform = n64\n", ":3: set `platform`"},
    {"[profile]\nformat = 1\nplatform = snes-hirom\n", ":3: the image has no snes-hirom header"},
    {MOTH_HEAD "colour = red\n", ":4: [profile] has no key `colour`"},
    {MOTH_HEAD "FORMAT = 1\n", ":4: `format` is already set on line 2"},
    {MOTH_HEAD "name =\n", ":4: `name` has no value"},
    {MOTH_HEAD "some words\n", ":4: expected `key = value`"},
    {MOTH_HEAD "some words\nformat = 1\n", ":4: expected `key = value`"},
    {MOTH_HEAD "[profile]\n", ":4: [profile] cannot follow"},
    {MOTH_HEAD "[table t] size = 1\n", ":4: a section's line must end"},
    {MOTH_HEAD "match = 0 abc\n", ":4: a match is an offset"},
    {MOTH_HEAD "match = 0x7fc0 4d,\n 0x7fc1 \"X\"\n", ":5: the image has other bytes at 0x7fc1"},
    {MOTH_HEAD "free = 0x100-0x1ff\n", ":4: free space is a range and what fills it"},
    {MOTH_HEAD "free = 9-3 of 0\n", ":4: 3 is out of range"},
    {MOTH_HEAD "grow = 0x80000\n", ":4: `grow` runs from"},
    {MOTH_HEAD "extends = fe\n", ":4: fe is a Game Boy Advance game"},
    {MOTH_HEAD "extends = smk\n", ":4: the image is not Super Mario Kart"},
    {MOTH_HEAD "extends = ted5\n", ":4: ted5 is a set of files"},
    {TABLE, ":4: [table t] does not say where it is"},
    {RAW "[Table T]\n", ":7: there is already a table `t`"},
    {RAW "null = 0\n", ":7: `null` does not go with"},
    {RAW "count = 65537\n", ":7: 65537 is out of range"},
    {RAW "count = 1,000\n", ":7: `count` has 2 values"},
    {RAW "count = ff\n", ":7: `ff` is no 32-bit number"},
    {RAW "slots = 1-4, 3\n", ":7: 3 repeats a slot"},
    {RAW "count = 2\nstride = 1\n", ":8: 1 is out of range"},
    {RAW "count = 2\nnames = a,\nb,\nc\n", ":10: `names` has 3 values"},
    {RAW "count = 2\nnames = ../a\n", ":8: `../a` cannot be a name"},
    {RAW "fields = a, b, c\n", ":6: 2 bytes are not whole records of 3"},
    {RAW "fields = a, A\n", ":7: two fields are `a`"},
    {RAW "path = ../x\n", ":7: `..` cannot be a name"},
    {RAW "path = /x\n", ":7: `` cannot be a name"},
    {RAW "path = ERRORS.txt\n", ":7: `ERRORS.txt` cannot be a name"},
    {RAW "path = Views/x\n", ":7: cartfs uses `views` itself"},
    {RAW "path = x/*\n", ":7: a path has one *"},
    {RAW "count = 2\npath = x\n", ":8: the path needs a *"},
    {MOTH_HEAD "[table by-name]\ndata = 1\nsize = 1\n", ":4: cartfs uses `by-name` itself"},
    {RAW "path = rooms/03\n" MOTH_ROOMS, ":8: an earlier table already has rooms/03.bin"},
    {TABLE "data = 0x3ffff\nsize = 2\n", ":5: table t does not lie within"},
    {TABLE "data = 0x7fd0\nsize = 2\n", ":5: t.bin overlaps the cartridge header"},
    {TABLE "data = 0x8004\nsize = 1\n" MOTH_ROOMS, ":5: t.bin overlaps pointers/rooms/01.bin"},
    {TABLE "data = 1\n", ":4: nothing says how long"},
    {TABLE "data = 1\ncodec = zip\n", ":6: a profile has no codec `zip`"},
    {TABLE "data = 1\ncodec = lz5\ncount = 2\n", ":5: these entries differ in length"},
    {TABLE "data = 1\ngrid = 4096x4096\n", ":6: this grid takes"},
    {TABLE "pointers = 1\nsize = 1\npointer-size = 2\n", ":4: these 2-byte pointers cannot"},
    {TABLE "pointers = 1\nsize = 1\nbank = 0x7e\n", ":4: these 2-byte pointers cannot"},
    {TABLE "pointers = 1\ncodec = lz5\ncount = 20000\n", ":4: the entries could unpack"},
    {RAW "count = 65536\n" MOTH_ROOMS, ":8: a profile has at most"},
    {RAW "move = no\n", ":7: `move` needs a later format; set `format = 2`"},
    {RAW "let a = 1\n", ":7: `let a` needs a later format"},
    {RAW "[part p]\n", ":7: [part p] cannot follow [profile]; write [table NAME], or set"},
    {TABLE "data = 1 + 1\n", ":5: `1 + 1` is no 32-bit number"},
    {LATER "extends = sonic2\n", ":4: sonic2 is itself a profile"},
    {LATER "[part p]\n", ":4: [part p] cannot follow here"},
    {LATER "let a = 1\nlet  A = 2\n", ":5: line 4 already defines `a`"},
    {LATER "let a = b\nlet b = 2\n", ":4: `b` has no meaning here"},
    {LATER "let ptr = 1\n", ":4: expressions use `ptr` themselves"},
    {LATER "let 2nd = 1\n", ":4: `2nd` would read as a number"},
    {LATER "let a = u8[0]+u8[1]+u8[2]\nlet b = a+a+a+a+a+a\nlet c = b+b+b+b+b+b\n",
     ":6: with its names written out"},
    {"[release]\nformat = 2\nlet a = 1\n", ":1: a profile begins with [profile]"},
    {LATER "[release]\nname = A\n", ":4: a [release] needs a `name` and a `match`"},
    {LATER "[release]\nname = A\nmatch = 0 00\nsupported = no\n", ":4: no release is supported"},
    {LATER "[release]\nname = A\nmatch = 0 00\n[release]\nname = B\nmatch = 0 01\nlet a = 1\n",
     ":4: another release has `let a`"},
    {LATER_TABLE "data = t + 1\n", ":5: `t` has no meaning here"},
    {LATER_TABLE "data = 1, 2\nsize = 1\ncount = 2\n", ":7: `count` does not go with"},
    {LATER_TABLE "data = slot\nslots = slot for u\n", ":6: there is no table `u` above"},
    {LATER_TABLE "pointers = 1\nsize = 1\nalso = 2 high 3\n", ":7: this pointer has 2 bytes, but"},
    {LATER_TABLE "pointers = 1\nsize = 1\nalso = 2 for 0-65535\n", ":4: a profile has at most"},
    {LATER_TABLE "pointers = 1\nsize = 1\nrepack = yes\n", ":7: repacking gives one asset's"},
    {LATER_TABLE "pointers = 1\nsize = 1\nsigned = yes\n", ":7: `signed` does not go with"},
    {LATER_TABLE "pointers = 1\nsize = 1\n[part p]\nsize = 1\n", ":6: `size` does not go with"},
    {LATER_TABLE "pointers = 1\n[part p]\nhidden = yes\nsize = 1\n", ":4: all the parts of this"},
    {LATER_TABLE "data = 1\nend-mark = 0xff\n", ":6: an end mark is hex bytes"},
    {LATER_TABLE "data = 1\nlength = u8[0] + 1\n", ":6: a length is a field"},
    {LATER_TABLE "data = 1\nholds = size\nfields = width, depth\n", ":7: a size has two fields"},
    {LATER_TABLE "data = 1\nholds = objects\nfields = x, z\n", ":4: objects need `fields` named"},
    {LATER_TABLE "data = 1\nsize = 1\nlimit = u8[0]\n", ":7: a limit is about new content"},
    {LATER_TABLE "data = 1\nsize = 1\nrequire = 1 \"a, b\"\n", ":7: a reason is \"text\" that has"},
    {LATER_TABLE "data = 1\nfields = a 3 bits, b\n", ":6: the bits from `a` on are no whole"},
    {LATER_TILES "pixels = packed 3\n", ":8: say how tiles are stored"},
    {LATER_TILES "[table g]\ndata = 1\ngrid = t\n", ":10: `t` cannot give this grid's size"},
    {LATER_ART, ":11: [art] needs `tiles`"},
    {LATER_ART "tiles = g\n", ":13: each of `tiles` is TABLE[SLOT]"},
    {LATER_ART "tiles = t on 1\n", ":13: the word after an asset cannot be `on`"},
    {LATER_ART "tiles = t\nnumber = 5\n", ":14: the bits of 5 are not next to each other"},
    {LATER_ART "tiles = t\nnumber = 0x1f\nflags = f 0x30\n", ":15: the flags need a mask"},
};

TEST(each_mistake_is_refused_with_its_file_and_line)
{
    const char *image = fixture_sample("profile");
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *complaint = g_strconcat("p.profile", mistakes[i].complaint, NULL);
        ck_assert_ptr_null(try_profile(image, mistakes[i].text, &error));
        assert_error(error, CFS_ERROR_INVALID, complaint);
    }
}

TEST(a_profile_reads_the_same_however_it_is_typed)
{
    g_autofree char *comment = g_strnfill(500, '=');
    g_autofree char *text = g_strdup_printf(
        "\xEF\xBB\xBF; %s\r\n[ Profile ]  # notes\r\n\tFORMAT=1\r\n  Platform : SNES-LoROM\r\n\r\n"
        "Match = $7FC0 4D4F 54\r[TABLE  Rooms]\n  pointers = 32768;here\n  count = 0X6\n"
        "  Pointer_Size = 3\n  codec = LZ5\n  grid = 0x30 X 28\n  names = Front Porch, , ; %s\n\n"
        "Library,",
        comment, comment);
    g_autoptr(cfs_project) typed = open_profile(fixture_sample("profile"), text);
    g_autoptr(cfs_project) clean = fixture_open(MOTH);
    assert_same_bytes(fixture_content(typed, "rooms/00-front-porch.bin"),
                      fixture_content(clean, "rooms/00-porch.bin"));
    assert_same_bytes(fixture_content(typed, "rooms/01.bin"),
                      fixture_content(clean, "rooms/01-hall.bin"));
    ck_assert_uint_eq(fixture_asset(typed, "rooms/02-library.bin")->width, 48);
}

/* What cartfs says when it refuses the sample image with this profile. */
static const char *complaint_about(const char *profile)
{
    return sh_fails(1, "cartfs ls --profile %s %s", profile, fixture_sample("profile"));
}

TEST(a_long_line_is_refused)
{
    g_autofree char *name = g_strnfill(190, 'a');
    g_autofree char *text = g_strconcat(MOTH_HEAD "name = ", name, "\n", NULL);
    write_text("line", text);

    assert_contains(complaint_about("line"), "line:4: the line is longer");
}

TEST(a_file_of_more_than_a_mebibyte_is_refused)
{
    sh("truncate --size 1048577 file");

    assert_contains(complaint_about("file"), "1048576 bytes");
}

TEST(a_profile_in_utf16_is_refused)
{
    write_text("narrow", MOTH_HEAD);
    sh("iconv -t UTF-16 narrow > wide");

    assert_contains(complaint_about("wide"), "wide:1: this is not plain");
}

TEST(the_257th_table_is_refused)
{
    g_autoptr(GString) text = g_string_new(MOTH_HEAD);
    for (int i = 1; i <= 257; i++) {
        g_string_append_printf(text, "[table t%d]\ndata = %d\nsize = 1\n", i, i);
    }
    write_text("many", text->str);

    assert_contains(complaint_about("many"), "many:772: a profile has at");
}

TEST(a_profile_with_any_byte_changed_opens_or_is_refused_with_a_line)
{
    static const char typos[] = "019x-,*/ \n[]=\"$\xff";
    const char *image = fixture_sample("profile");
    struct cfs_span good = test_read(MOTH ".profile");
    struct cfs_span picks = noise(1, good.size);
    size_t unplaced = 0;
    for (size_t at = 0; at < good.size; at++) {
        g_autofree char *text = g_strndup((const char *)good.data, good.size);
        text[at] = typos[picks.data[at] % (sizeof typos - 1)];
        g_autoptr(GError) error = NULL;
        g_autoptr(cfs_project) project = try_profile(image, text, &error);
        unplaced += !project && !strstr(error->message, "p.profile:");
    }
    ck_assert_uint_eq(unplaced, 0);
}
