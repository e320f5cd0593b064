/* Epic Edit's .smkc. */
#include "convert/files.h"
#include "support/kart.h"

#define GHOST_VALLEY "tracks/16-ghost-valley-1/"
#define BATTLE "tracks/22-battle-course-1/"

/* A block of `size` bytes that starts with these hex digits, and is padded with `pad`. */
static void append_block(GString *text, const char *key, const char *digits, size_t size, char pad)
{
    g_string_append_printf(text, "\r\n#%s", key);
    for (size_t at = 0; at < 2 * size; at++) {
        g_string_append_printf(text, "%s%c", at % 64 == 0 ? "\r\n#" : "",
                               at < strlen(digits) ? digits[at] : pad);
    }
    g_string_append(text, "\r\n");
}

#define PAD_13 "FFFFFFFFFFFFFFFFFFFFFFFFFF"

static const char *export(void)
{
    GString *text = g_string_new(
        "; Generated with Epic Edit\r\n\r\n"
        "#SP_STX 0398\r\n#SP_STY 0254\r\n#SP_STW FFE0\r\n#SP_LSPX 00F4\r\n#SP_LSPY 0007\r\n"
        "#SP_LSPW 000A\r\n#SP_LSPH 000B\r\n#SP_LSLY 0238\r\n#SP_REGION 0004\r\n#SP_OPN 0001\r\n"
        "#EE_BATTLESTART1 00027802\r\n#EE_BATTLESTART2 10028801\r\n"
        "#EE_OBJTILESET 0002\r\n#EE_OBJPALETTES 00010203\r\n#EE_ITEMPROBA 0002\r\n");
    append_block(text, "MAP", "010203", MAP_SIZE, '0');
    append_block(text, "MAPMASK", "", 64, '1');
    append_block(text, "GPEX", "008102", 128, 'F');
    append_block(text, "AREA",
                 "811E28" PAD_13 "0030202010FFFFFFFFFFFFFFFFFFFFFF"
                 "020506" PAD_13 "04090A03",
                 4064, 'F');
    append_block(text, "OBJ", "8502", 64, '0');
    append_block(text, "AREA_BORDER", "01FFFFFFFF02", 10, 'F');
    g_string_append_c(text, '\0');
    return (const char *)test_keep(g_string_free_to_bytes(text)).data;
}

static void assert_starts(const cfs_project *project, const char *path, const char *digits)
{
    assert_same_bytes(cfs_span_slice(fixture_content(project, path), 0, strlen(digits) / 2),
                      test_hex(digits));
}

TEST(a_smkc_gives_a_race_all_its_files_and_names_what_is_left)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    picture_poke(project, CIRCUIT "objects.bin", 62, "1234");
    tmx_write_file("mine.smkc", export());
    assert_contains(sh("cartfs put " KART " " CIRCUIT "map.bin mine.smkc"),
                    "cannot be stored in this ROM: EE_OBJTILESET, EE_OBJPALETTES, EE_ITEMPROBA;");
    fixture_reopen(&project);
    assert_starts(project, CIRCUIT "map.bin", "01020300");
    assert_starts(project, CIRCUIT "theme.bin", "04");
    assert_starts(project, CIRCUIT "start.bin", "98035402e0ff");
    assert_starts(project, CIRCUIT "lap-line.bin", "3802f4070a0b");
    assert_starts(project, CIRCUIT "overlay.bin", "008102ffffff");
    assert_starts(project, CIRCUIT "zones.bin", "01ffffffff02ffffffff");
    assert_starts(project, CIRCUIT "objects.bin", "85020000");
    ck_assert_uint_eq(cfs_span_le16(fixture_content(project, CIRCUIT "objects.bin"), 62), 0x3412);
    assert_same_bytes(fixture_content(project, CIRCUIT "ai.bin"),
                      test_hex("003020201004090a03ff1e2881050602"));
}

TEST(zones_are_named_too_on_a_track_that_has_none)
{
    cfs_project_free(kart_open(kart_image(SMK_US, 0)));
    sh("mkdir -p tree/tracks");
    tmx_write_file("tree/tracks/16-ghost-valley-1.smkc", export());
    assert_contains(sh("cartfs import " KART " tree"), "in this ROM: AREA_BORDER, EE_OBJTILESET");
    g_autoptr(cfs_project) project = fixture_open(KART);
    assert_starts(project, GHOST_VALLEY "map.bin", "01020300");
}

TEST(a_battle_course_gets_its_players_in_the_roms_order)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    tmx_write_file("mine.smkc", export());
    assert_contains(sh("cartfs put " KART " " BATTLE " mine.smkc"),
                    "several tracks share this record");
    ck_assert_str_eq(sh("cartfs cat " KART " " BATTLE "start.bin | od -An -tx1"),
                     " 10 02 88 01 00 02 78 02\n");

    g_autoptr(cfs_project) patched = kart_open(kart_image(SMK_US, SMK_EPIC_EDIT));
    assert_same_bytes(
        converted(patched, BATTLE "map.bin", "a.smkc", text_span(export()), BATTLE "start.bin"),
        test_hex("0002780210028801"));
}

TEST(a_key_that_the_smkc_lacks_leaves_its_file_alone)
{
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    struct cfs_span start = test_keep(cfs_span_copy(fixture_content(project, CIRCUIT "start.bin")));
    tmx_write_file("mine.smkc", tmx_replaced(export(), "#SP_STY 0254", ""));
    assert_contains(sh("cartfs put " KART " " CIRCUIT "map.bin mine.smkc"), "lacks SP_STY");
    fixture_reopen(&project);
    assert_same_bytes(fixture_content(project, CIRCUIT "start.bin"), start);
}

TEST(a_smkc_that_is_cut_or_garbled_is_refused_with_its_line)
{
    static const char *const cases[][3] = {
        {"#SP_STX 0398", "#SP_STX 398", "line 3: these are not pairs of hex digits"},
        {"#SP_STY 0254", "#SP_STY 025400",
         "line 4: #SP_STY ends here with 3 bytes, but must have 2"},
        {"#SP_STW", "#SP_STX", "line 5: #SP_STX is there twice"},
        {"#SP_LSPW 000A", "#SP_LSPW 010A", "#SP_LSPW is 010A"},
        {"#010203", "#0102", "#MAP ends here with 16383 bytes"},
        {"#MAP\r", "#PAM\r", "it has no #MAP"},
    };
    g_autoptr(cfs_project) project = kart_open(kart_image(SMK_US, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct cfs_span file = text_span(tmx_replaced(export(), cases[i][0], cases[i][1]));
        assert_contains(conversion_error(project, CIRCUIT "map.bin", "a.smkc", file), cases[i][2]);
    }
}
