#include "support/wily_rom.h"

enum form {
    PLAIN,
    SWAPPED,
    SMD,
    ZIP,
    FORM_COUNT
};

static const char *const names[FORM_COUNT] = {"wily.md", "wily.bin", "wily.smd", "wily.zip"};

/* Where a file of this form keeps the image's byte `at`. */
static size_t position(enum form form, size_t at)
{
    if (form == SMD) {
        return 512 + at / 0x4000 * 0x4000 + (at % 2 ? 0 : 0x2000) + at % 0x4000 / 2;
    }
    return form == SWAPPED ? at ^ 1 : at;
}

static const uint8_t smd_header[512] = {0x80, 0x03, [8] = 0xAA, 0xBB, 0x06};

static void write_form(enum form form, const uint8_t *rom)
{
    g_autofree uint8_t *file = g_malloc(sizeof smd_header + WILY_SAMPLE_SIZE);
    memcpy(file, smd_header, sizeof smd_header);
    for (size_t at = 0; at < WILY_SAMPLE_SIZE; at++) {
        file[position(form, at)] = rom[at];
    }
    size_t size = WILY_SAMPLE_SIZE + (form == SMD ? sizeof smd_header : 0);
    test_write(names[form == ZIP ? PLAIN : form], (struct cfs_span){file, size});
    if (form == ZIP) {
        sh("echo hello > notes.txt && zip -qm1 wily.zip notes.txt wily.md");
    }
}

static struct cfs_span read_form(enum form form)
{
    if (form == ZIP) {
        ck_assert_str_eq(sh("unzip -qo wily.zip && cat notes.txt"), "hello\n");
        return test_read(names[PLAIN]);
    }
    struct cfs_span file = test_read(names[form]);
    ck_assert_uint_eq(file.size, WILY_SAMPLE_SIZE + (form == SMD ? sizeof smd_header : 0));
    ck_assert(form != SMD || cfs_span_matches(file, 0, CFS_SPAN(smd_header)));
    uint8_t *rom = g_malloc(WILY_SAMPLE_SIZE);
    for (size_t at = 0; at < WILY_SAMPLE_SIZE; at++) {
        rom[at] = file.data[position(form, at)];
    }
    return test_keep(g_bytes_new_take(rom, WILY_SAMPLE_SIZE));
}

TEST_WITH(a_mount_saves_each_container_as_it_came, .repeat = FORM_COUNT, .timeout = 60, .one_in = 3)
{
    enum form form = (enum form)_i;
    g_autofree uint8_t *rom = wily_sample_new();
    write_form(form, rom);
    test_write("list", wily_list(3, 1));
    sh("mkdir mnt && cartfs mount %s mnt", names[form]);
    sh("printf '\\x63' | dd of=mnt/enemy-properties/041.bin conv=notrunc status=none");
    wily_assert_checksums(read_form(form));
    sh("cp list mnt/" WILY_WOOD "enemies/00.bin");
    sh("cartfs unmount mnt");

    struct cfs_span saved = read_form(form);
    wily_assert_checksums(saved);
    ck_assert_uint_eq(saved.data[0x6EC4C], 0x63);
    uint32_t table = cfs_span_be32(saved, 0x77A24);
    ck_assert(cfs_span_matches(saved, cfs_span_be32(saved, table), wily_list(3, 1)));
    const struct cfs_extent changed[] = {
        {0x6EC4C, 1}, {0x77A24, 4}, {0x87300 - (24 * 4 + 26), 24 * 4 + 26}};
    wily_assert_changed_only((struct cfs_span){rom, WILY_SAMPLE_SIZE}, saved, changed,
                             G_N_ELEMENTS(changed));

    sh("rm -r %s.cartfs", names[form]);
    sh("cartfs mount %s mnt", names[form]);
    assert_same_bytes(test_read("mnt/" WILY_WOOD "enemies/00.bin"), wily_list(3, 1));
    ck_assert_str_eq(sh("ls mnt/" WILY_WOOD "enemies | wc -l"), "24\n");
    sh("cartfs unmount mnt");
}

TEST(a_mount_refuses_an_oversize_track_and_pads_an_odd_one)
{
    g_autofree uint8_t *rom = wily_sample_new();
    write_form(PLAIN, rom);
    test_write("long", wily_track(0x901, 1));
    test_write("odd", wily_track(0x101, 1));
    sh("mkdir mnt && cartfs mount wily.md mnt");
    assert_contains(sh_fails(1, "cp long mnt/music/07.bin"), "File too large");
    assert_same_bytes(read_form(PLAIN), ((struct cfs_span){rom, WILY_SAMPLE_SIZE}));

    sh("cp odd mnt/music/07.bin");
    ck_assert_uint_eq(test_read("mnt/music/07.bin").size, 0x102);
    sh("cartfs unmount mnt");
    wily_assert_checksums(read_form(PLAIN));
}
