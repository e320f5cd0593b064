#include "cartfs/games/ted5/script.h"

#include "support/test.h"

static cfs_ted5_script *parse(const char *text, GError **error)
{
    return cfs_ted5_script_parse((struct cfs_span){(const uint8_t *)text, strlen(text)}, error);
}

/* Each has Keen 4 load NEW.CK4 as its maps. */
static const char *const spellings[] = {
    "%ext ck4\n%gamemaps NEW.CK4\n%end\n",
    "\xef\xbb\xbf# A mod\r\n\r\n  %EXT CK4\r\n\t%GameMaps \"NEW.CK4\" # mine\r\n%END\x1a",
    "%ext ck4\n%gamemaps OLD.CK4\n%gamemaps\n  NEW.CK4\n%end\n%gamemaps LATE.CK4",
    "%ext ck4\n%version 1.4\n%gamemaps NEW.CK4\n%version cga-1.4\n%gamemaps CGA.CK4\n%end",
    "%ext ck4\n%patch $32952 \"NEW.CK4\" 0\n%end",
    "%ext ck4\n%level.name 1\nIt's \"100%\" free\n\n%gamemaps NEW.CK4\n%end",
};

TEST(a_script_means_the_same_however_it_is_spelt)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(cfs_ted5_script) script = parse(spellings[i], &error);
        assert_no_error(error);
        ck_assert_str_eq(script->extension, "ck4");
        ck_assert_pstr_eq(script->loads[CFS_TED5_GAMEMAPS].name, "NEW.CK4");
    }
}

TEST(tile_attributes_are_known_by_the_address_that_they_are_loaded_at)
{
    g_autoptr(cfs_ted5_script) script = parse("%ext ck4\n"
                                              "%patch $249C2 9\n"
                                              "%patchfile 0x249C2 ANY.BIN 16\n"
                                              "%patchfile 1000 OTHER.TLI\n"
                                              "%patch $249C5 7 $0108W\n"
                                              "%end",
                                              NULL);
    ck_assert_str_eq(script->loads[CFS_TED5_TILEINFO].name, "ANY.BIN");
    ck_assert_uint_eq(script->loads[CFS_TED5_TILEINFO].skip, 16);
    ck_assert_uint_eq(script->tileinfo_patches->len, 3);
    struct cfs_ted5_tileinfo_patch last =
        g_array_index(script->tileinfo_patches, struct cfs_ted5_tileinfo_patch, 2);
    ck_assert(last.offset == 5 && last.value == 1);
}

static const char *const faults[][2] = {
    {"%gamemaps A\n%end", "begins with %ext"},
    {"%ext ck4\n\n%gamemap A\n%end", "line 3: CKPatch has no command %gamemap"},
    {"%ext ck4\n%gamemaps A B\n%end", "line 2: the command has too many arguments"},
    {"%ext ck4\n%gamemaps A\n", "ends without %end"},
    {"%ext ck6\n%version 1.4\n%maphead A\n%version 1.5\n%maphead B\n%end",
     "line 5: line 3 gives another version of the game a different file"},
};

TEST(a_faulty_script_is_refused_with_its_line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(parse(faults[i][0], &error));
        assert_error(error, CFS_ERROR_INVALID, faults[i][1]);
    }
}
