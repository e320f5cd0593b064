#include <jansson.h>

#include "support/fixture.h"

TEST(every_command_has_help_with_examples)
{
    g_auto(GStrv) names = g_strsplit(
        sh("cartfs --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]*\\) .*/\\1/p' | xargs echo -n"),
        " ", -1);
    ck_assert_uint_ge(g_strv_length(names), 14);
    for (char **name = names; *name; name++) {
        const char *help = sh("cartfs %s --help", *name);
        ck_assert_str_eq(sh("cartfs help %s", *name), help);
        ck_assert_msg(strstr(help, "\nExamples:\n  "), "%s", help);
        assert_contains(sh_fails(2, "cartfs %s", *name), "--help`");
        assert_contains(sh_fails(2, "cartfs %s --no-such-option", *name), "--no-such-option");
    }
    ck_assert_str_eq(sh("cartfs --version"), "cartfs " CFS_VERSION "\n");
    assert_contains(sh_fails(2, "cartfs frobnicate"), "no such command");
    assert_contains(sh_fails(2, "cartfs"), "Usage:");
}

TEST_WITH(reading_and_saving_unchanged_content_change_no_byte, .repeat = sample_count(),
          .one_in = 3)
{
    const struct sample *sample = sample_at(_i);
    const char *image = fixture_sample(sample->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample);
    sh("cp -r %s before", sample->name);
    static const char *const readers[] = {"info", "ls", "check", "log"};
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++) {
        json_t *output = json_loads(sh("cartfs %s --json %s", readers[i], image), 0, NULL);
        ck_assert_msg(output, "%s did not print JSON", readers[i]);
        json_decref(output);
    }
    sh("cartfs cat %s %s | cartfs put %s %s", image, grids[0], image, grids[0]);
    sh("diff -r before %s", sample->name);
}

TEST(ls_and_whatis_agree_on_where_an_asset_lies)
{
    fixture_sample("ted5");
    struct cfs_span head = test_read("ted5/MAPHEAD.WL6");
    uint32_t length = cfs_span_le16(test_read("ted5/GAMEMAPS.WL6"), cfs_span_le32(head, 2) + 12);
    g_autofree char *listed =
        g_strdup_printf("rw     8192 %8u 0x0000008 maps/00/plane0.bin\n", length);
    ck_assert_str_eq(sh("cartfs ls -l ted5 ./maps//00/plane0.bin"), listed);
    g_autofree char *owner =
        g_strdup_printf("0x10: maps/00/plane0.bin (asset), byte 8 of the %u at 0x8\n", length);
    ck_assert_str_eq(sh("cartfs whatis ted5 16"), owner);
    ck_assert_str_eq(sh("cartfs whatis ted5 '$10'"), owner);
    ck_assert_str_eq(sh("cartfs whatis ted5 0X10"), owner);
    assert_contains(sh("cartfs whatis --json ted5/MAPHEAD.WL6 7"),
                    "\"name\": \"pointers/maps/01.bin\"");
    assert_contains(sh_fails(1, "cartfs whatis ted5 0x100000"), "past its end");
    assert_contains(sh_fails(2, "cartfs whatis ted5 ten"), "no offset");

    sh("head -c 8192 /dev/urandom | cartfs put ted5 maps/00/plane0.bin");
    assert_contains(sh("cartfs whatis ted5 16"), "free space (vacated)");
    g_autofree char *room = g_strdup_printf("\"free_bytes\": %u,", length);
    assert_contains(sh("cartfs info --json ted5"), room);
}

TEST(put_keeps_what_it_refuses_and_says_where)
{
    fixture_sample("ted5");
    const char *refusal = sh_fails(1, "printf short | cartfs put ted5 maps/00/plane0.bin");
    assert_contains(refusal, "maps/00/plane0.bin: 5 bytes, but this plane must have exactly 8192");
    assert_contains(refusal, "GAMEMAPS.WL6.cartfs/refused/");
    ck_assert_str_eq(sh("cat ted5/*.cartfs/refused/*plane0.bin"), "short");
    assert_contains(sh("cat ted5/*.cartfs/refused/*.reason"), "must have exactly 8192");
    assert_contains(sh_fails(1, "echo | cartfs put ted5 pointers/maps.tsv"), "read-only");
    assert_contains(sh_fails(1, "echo | cartfs put ted5 maps/77/name.txt"), "no such file");
    assert_contains(sh_fails(1, "cartfs cat ted5 maps"), "is a folder");
    assert_contains(sh_fails(1, "cartfs put ted5 maps/00/name.txt < /dev/zero"), "larger than");
}

TEST(a_message_is_one_line_whatever_a_name_holds)
{
    ck_assert_str_eq(
        sh_fails(1, "cartfs info -- $'-a\\nb\\e[0m'"),
        "cartfs: -a\\x0ab\\x1b[0m: cannot open: No such file or directory; check the name\n");
}

TEST(output_that_cannot_be_written_is_a_failure)
{
    assert_contains(
        sh_fails(1, "cartfs cat %s maps/00/plane0.bin >/dev/full", fixture_sample("ted5")),
        "standard output: cannot write");
    sh_fails(2, "echo A | cartfs put ted5 maps/00/name.txt && cartfs diff ted5 >/dev/full");
}

TEST(a_save_keeps_the_files_mode)
{
    sh("chmod 640 %s && echo A | cartfs put ted5 maps/00/name.txt", fixture_sample("ted5"));
    ck_assert_str_eq(sh("stat -c %%a ted5/GAMEMAPS.WL6"), "640\n");
}

TEST(a_name_too_long_for_a_sidecar_is_given_as_the_cause)
{
    assert_contains(sh_fails(1, "name=$(printf %%0250d 0) && mv %s $name && cartfs expand $name",
                             fixture_sample("som")),
                    "give the file a shorter name");
}

TEST(info_counts_the_room_that_expand_would_make)
{
    const char *image = fixture_sample("som");
    const char *query = "cartfs info %s | grep -e limit -e expandable | tr -s ' '";
    ck_assert_str_eq(sh(query, image), "size limit: 3145728\nexpandable: yes\n");
    sh("cartfs expand %s", image);
    ck_assert_str_eq(sh(query, image), "size limit: 3145728\nexpandable: no\n");
}

TEST(the_text_of_a_read_only_asset_is_refused_for_the_assets_reason)
{
    assert_contains(
        sh_fails(1, "echo | cartfs put %s views/text/tilesets/00.txt", fixture_sample("som")),
        "read-only: cartfs unpacks tilesets but does not pack them");
}

TEST(a_codec_is_a_filter)
{
    ck_assert_str_eq(sh("head -c 8192 /dev/zero | cartfs codec encode rlew | cartfs codec encode "
                        "carmack | xxd -p"),
                     "08000020cdab00100000\n");
    sh("xxd -r -p <<< 10140000207879f001 > in && cartfs codec decode GBA-LZ77 in out");
    assert_same_bytes(test_read("out"), CFS_SPAN_TEXT("xyxyxyxyxyxyxyxyxyxy"));
    ck_assert_str_eq(sh("printf abababab | cartfs codec encode rlew --tag 0x1234 | xxd -p"),
                     "0800341204006162\n");
    fixture_sample("ted5-dreams");
    ck_assert_str_eq(
        sh("d=ted5-dreams/MAPDICT.KDR; printf text | cartfs codec encode huffman --dict $d | "
           "cartfs codec decode huffman --dict $d"),
        "text");
    assert_contains(sh_fails(1, "head -c 5 in | cartfs codec decode gba-lz77 - out"),
                    "standard input: ");
    assert_same_bytes(test_read("out"), CFS_SPAN_TEXT("xyxyxyxyxyxyxyxyxyxy"));
    assert_contains(sh_fails(2, "cartfs codec decode zip"), "no codec zip");
    assert_contains(sh_fails(2, "cartfs codec decode huffman"), "--dict");
}

TEST(a_codec_takes_its_own_options_as_a_profile_states_them)
{
    ck_assert_str_eq(sh("printf abababab | cartfs codec encode lzss --set lzss-length-shift=12 "
                        "--set 'LZSS-Size = Packed' | xxd -p"),
                     "00052061623001\n");
    assert_contains(sh_fails(2, "cartfs codec encode lzss --set lzss-size=all"), "one of unpacked");
    assert_contains(sh_fails(2, "cartfs codec encode lzss --set lzss-size-bytes=5"), "from 1 to 4");
    assert_contains(sh_fails(2, "cartfs codec encode lzss --set lzss-length-bits=5"), "add up to");
    assert_contains(sh_fails(2, "cartfs codec encode lzss --set lzss-size"), "not KEY=VALUE");
    assert_contains(sh_fails(2, "cartfs codec encode hal --set rlew-tag=1"), "hal has no option");
}
