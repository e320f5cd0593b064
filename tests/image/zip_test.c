#include "support/dumps.h"

enum {
    ROM_SIZE = 0x20000,
    LOCAL_CRC = 14, /* fields of a member's own header; its directory entry has them 2 later */
    LOCAL_SIZE = 22,
};

static struct cfs_span write_rom(void)
{
    struct cfs_span rom =
        dump_with(dump_image(CFS_PLATFORM_GBA, 256), ROM_SIZE - 1, test_hex("01"));
    test_write("game.gba", rom);
    sh("seq 5000 > README.md && cp README.md notes.txt && chmod 640 game.gba && "
       "touch -d '2001-02-03 04:05:06' *");
    return rom;
}

/* A zip of one member, with a 32-bit field changed in both of its headers. */
static struct cfs_span with_field(struct cfs_span zip, size_t field, uint32_t value)
{
    uint8_t bytes[4];
    cfs_put_int(bytes, sizeof bytes, CFS_LITTLE_ENDIAN, value);
    size_t directory = cfs_span_le32(zip, zip.size - 6);
    return dump_with(dump_with(zip, field, CFS_SPAN(bytes)), directory + field + 2,
                     CFS_SPAN(bytes));
}

static const char *const zip_commands[] = {
    "zip -1 old.zip README.md game.gba notes.txt",
    "zip -0 old.zip README.md game.gba notes.txt",
    "zip -X -fz old.zip README.md game.gba notes.txt",
    "zip - README.md game.gba notes.txt | cat > old.zip",
};

TEST_WITH(a_save_changes_only_the_roms_content, .repeat = G_N_ELEMENTS(zip_commands))
{
    struct cfs_span image = write_rom();
    sh("%s", zip_commands[_i]);
    UNWRAPPED rom = dump_unwrap(test_read("old.zip"), CFS_PLATFORM_DETECT);
    assert_no_error(rom.error);
    assert_same_bytes(rom.image, image);
    ck_assert_str_eq(cfs_container_describe(rom.container), "zip");

    struct cfs_span edited = dump_with(image, ROM_SIZE, CFS_SPAN_TEXT("more"));
    test_write("edited", edited);
    test_write("new.zip", dump_wrap(&rom, edited));

    sh("unzip -t new.zip && unzip -p new.zip game.gba | cmp - edited");
    const char *listing = "unzip -Z -T %s.zip | awk '/^[-?]/ {print $1, substr($6, 1, 3), $7, $8}'";
    ck_assert_str_eq(sh(listing, "new"), sh(listing, "old"));
    const char *others = "unzip -v %s.zip | grep -E 'README|notes' | awk '{print $1, $3, $7}'";
    ck_assert_str_eq(sh(others, "new"), sh(others, "old"));
}

TEST(the_same_image_gives_the_same_zip_whatever_came_between)
{
    struct cfs_span image = write_rom();
    sh("zip old.zip game.gba README.md && echo 'a comment' | zip -z old.zip");
    UNWRAPPED first = dump_unwrap(test_read("old.zip"), CFS_PLATFORM_DETECT);
    struct cfs_span between = dump_wrap(&first, dump_with(image, 999, test_hex("77")));
    UNWRAPPED second = dump_unwrap(between, CFS_PLATFORM_DETECT);
    assert_same_bytes(dump_wrap(&second, image), dump_wrap(&first, image));
    test_write("new.zip", between);
    assert_contains(sh("unzip -z new.zip"), "a comment");
}

TEST(a_headered_rom_in_a_folder_keeps_both_layers)
{
    struct cfs_span image = dump_image(CFS_PLATFORM_SNES, ROM_SIZE);
    sh("mkdir roms");
    test_write("roms/no extension", dump_headered("1000", image));
    sh("zip -r old.zip roms");
    UNWRAPPED rom = dump_unwrap(test_read("old.zip"), CFS_PLATFORM_DETECT);
    assert_same_bytes(rom.image, image);
    ck_assert_str_eq(cfs_container_describe(rom.container), "zip, copier header");
    test_write("new.zip", dump_wrap(&rom, image));
    sh("unzip -p new.zip 'roms/no*' | cmp - roms/no*");
}

TEST(without_a_console_header_only_a_named_platform_finds_the_rom)
{
    write_rom();
    test_write("game.gba", dump_noise(1, ROM_SIZE));
    sh("zip a.zip README.md game.gba notes.txt");
    assert_unwrap_fails(test_read("a.zip"), CFS_PLATFORM_DETECT, CFS_ERROR_UNSUPPORTED, "holds no");
    UNWRAPPED rom = dump_unwrap(test_read("a.zip"), CFS_PLATFORM_GBA);
    assert_same_bytes(rom.image, test_read("game.gba"));
    assert_unwrap_fails(dump_with(test_hex("504b0506"), 21, test_hex("00")), CFS_PLATFORM_GBA,
                        CFS_ERROR_UNSUPPORTED, "holds no");
}

TEST(several_roms_and_encryption_are_refused_by_name)
{
    write_rom();
    sh("cp game.gba $'\\e[2J.gba' && zip two.zip game.gba *J.gba && zip -P word key.zip game.gba");
    assert_unwrap_fails(test_read("two.zip"), CFS_PLATFORM_DETECT, CFS_ERROR_UNSUPPORTED,
                        "several ROMs, such as 'game.gba' and '");
    UNWRAPPED two = dump_unwrap(test_read("two.zip"), CFS_PLATFORM_DETECT);
    ck_assert_ptr_null(strchr(two.error->message, '\033'));
    assert_unwrap_fails(test_read("key.zip"), CFS_PLATFORM_DETECT, CFS_ERROR_UNSUPPORTED,
                        "'game.gba' in the zip is encrypted");
}

TEST(a_zip_that_is_cut_or_misstates_its_member_is_refused)
{
    write_rom();
    sh("zip a.zip game.gba");
    struct cfs_span zip = test_read("a.zip");
    const struct {
        struct cfs_span file;
        enum cfs_error_code code;
        const char *reason;
    } cases[] = {
        {cfs_span_slice(zip, 0, zip.size / 2), CFS_ERROR_DAMAGED, "cannot read the zip"},
        {with_field(zip, LOCAL_CRC, 1), CFS_ERROR_DAMAGED, "CRC"},
        {with_field(zip, LOCAL_SIZE, 1000), CFS_ERROR_DAMAGED, "zip"},
        {with_field(zip, LOCAL_SIZE, ROM_SIZE + 1), CFS_ERROR_DAMAGED, "zip"},
        {with_field(zip, LOCAL_SIZE, 0xF0000000), CFS_ERROR_TOO_BIG, "limit is 64 MiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_unwrap_fails(cases[i].file, CFS_PLATFORM_DETECT, cases[i].code, cases[i].reason);
    }
}

TEST(too_many_members_or_too_much_in_all_is_refused)
{
    sh("mkdir d && touch d/{1..1000} && zip -qr many.zip d");
    assert_unwrap_fails(test_read("many.zip"), CFS_PLATFORM_DETECT, CFS_ERROR_TOO_BIG,
                        "1000 files");
    sh("truncate -s 43M a b c && zip -1 much.zip a b c");
    assert_unwrap_fails(test_read("much.zip"), CFS_PLATFORM_DETECT, CFS_ERROR_TOO_BIG, "128 MiB");
}

TEST(a_zip_never_grows_past_what_can_be_opened_again)
{
    write_rom();
    sh("zip -0 a.zip game.gba");
    UNWRAPPED rom = dump_unwrap(test_read("a.zip"), CFS_PLATFORM_DETECT);
    g_autoptr(GBytes) image = g_bytes_new_take(g_malloc0(CFS_IMAGE_LIMIT), CFS_IMAGE_LIMIT);
    ck_assert_ptr_null(cfs_container_wrap(rom.container, image, &rom.error));
    assert_error(rom.error, CFS_ERROR_NO_SPACE, "64 MiB");
}
