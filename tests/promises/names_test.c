/* Names that are stored in an image stay text wherever cartfs writes them. */
#include "fuse/mounted.h"
#include "samples/fe.h"

enum {
    MAP_NAME_SIZE = 16,
    ATTRIBUTE_NAME = 68, /* the first, in a MAPTHEAD */
    ATTRIBUTE_NAME_SIZE = 8,
};

/* Each fits the shortest field. */
static const struct {
    const char *stored, *in_path;
} names[] = {
    {"../../up", ".._.._up"},  {"/tmp/x", "_tmp_x"},           {"..", ".."},
    {"a\nFORGED", "a_FORGED"}, {"\033[2J\r\t\177", "__2J___"}, {"\xff\xc0\x9b\xed", "____"},
    {"\"/><a b=", "____a_b_"}, {"&x;]]>'<", "_x______"},       {"\\\",\"a\":{", "____a___"},
    {"%n%s$(x)", "_n_s__x_"},
};

/* Exits with 0 if every file in out/ is text, and the name is whole in JSON and in XML. */
static const char checker[] =
    "import glob, json, re, sys, xml.etree.ElementTree as xml\n"
    "for path in glob.glob('out/*'):\n"
    "    text = open(path, 'rb').read().decode()\n"
    "    assert text, path\n"
    "    assert not re.search('(?m)[\\0-\\10\\13-\\37\\x80-\\x9f]|^[-+ ]*FORGED', text), path\n"
    "    if path.endswith('.json'):\n"
    "        json.loads(text)\n"
    "    else:\n"
    "        assert '\\177' not in text, path\n"
    "if sys.argv[1] == 'ted5':\n"
    "    name = open('name', 'rb').read().decode('cp437')\n"
    "    shown = re.sub('[\\0-\\37\\177]', lambda c: '\\\\x%02x' % ord(c[0]), name)\n"
    "    assert json.dumps([name, 'Next']) in json.dumps(json.load(open('out/info.json')))\n"
    "    assert xml.parse('out/map.tmx').find('properties/property').get('value') == shown\n"
    "    assert open('tree/text/maps/00/name.txt', 'rb').read().decode() == shown + '\\n'\n"
    "    assert open('tree/raw/maps/00/name.txt', 'rb').read().decode() == name + '\\n'\n";

static struct cfs_span stored(int index)
{
    return (struct cfs_span){(const uint8_t *)names[index].stored, strlen(names[index].stored)};
}

static struct cfs_span with_name(struct cfs_span bytes, size_t at, size_t size, int index)
{
    static const uint8_t zeros[MAP_NAME_SIZE];
    return fixture_patched(fixture_patched(bytes, at, (struct cfs_span){zeros, size}), at,
                           stored(index));
}

/* Both leave the image as it was in `before`, and give it a history. */
static void name_a_ted5_map(int index)
{
    prepare_image(fixture_sample("ted5-maptemp"), PLANE);
    sh("cp -r ted5-maptemp before");
    const char *head = "ted5-maptemp/MAPTHEAD.CK4";
    test_write(head, with_name(test_read(head), ATTRIBUTE_NAME, ATTRIBUTE_NAME_SIZE, index));
    struct cfs_span data = test_read(g_getenv("IMAGE"));
    const uint8_t *name = memmem(data.data, data.size, "Cellar", strlen("Cellar"));
    ck_assert_ptr_nonnull(name);
    test_write(g_getenv("IMAGE"),
               with_name(data, (size_t)(name - data.data), MAP_NAME_SIZE, index));
    sh("cartfs put $IMAGE $PLANE new");
}

/* Chapter N gets name N. */
static void name_chapters(void)
{
    const char *image = fixture_sample("fe");
    g_setenv("IMAGE", image, TRUE);
    sh("cp $IMAGE before");
    struct cfs_span file = test_read(image);
    g_autofree uint8_t *rom = g_memdup2(file.data, file.size);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        size_t at = file.size - (i + 2) * MAP_NAME_SIZE;
        memcpy(rom + at, names[i].stored, strlen(names[i].stored) + 1);
        fe_point(rom + fe_facts[FE8U].chapters + i * fe_facts[FE8U].entry_size, (uint32_t)at);
    }
    test_write(image, (struct cfs_span){rom, file.size});
    sh("cartfs cat $IMAGE maps/0b.bin | cartfs put $IMAGE maps/08.bin");
}

static void assert_all_output_is_text(const char *game)
{
    sh("mkdir -p out");
    const char *const commands[] = {"ls", "ls -l", "info", "check", "log"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        sh("cartfs %s $IMAGE > 'out/%s'", commands[i], commands[i]);
        sh("cartfs %s --json $IMAGE > 'out/%s.json'", commands[i], commands[i]);
    }
    sh("cartfs ls -l $IMAGE by-name > out/names");
    sh("cartfs ls -l --json $IMAGE by-name > out/names.json");
    sh("cartfs textconv $IMAGE > out/textconv");
    sh_fails(1, "cartfs diff before $IMAGE > out/diff");
    sh_fails(1, "cartfs diff --json before $IMAGE > out/diff.json");
    test_write("checker.py", CFS_SPAN_TEXT(checker));
    sh("python3 checker.py %s", game);
}

TEST_WITH(a_ted5_name_stays_text_in_views_and_output, .repeat = G_N_ELEMENTS(names), .one_in = 7)
{
    name_a_ted5_map(_i);
    sh("cp -r ted5-maptemp named");
    const char *const views[] = {"raw", "text", "tiled"};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        sh("cartfs extract $IMAGE tree/%s --view %s", views[i], views[i]);
        sh("cartfs import $IMAGE tree/%s", views[i]);
    }
    sh("diff -r named ted5-maptemp");

    sh("mkdir out && cp tree/tiled/maps/00/map.tmx out");
    sh("sed 's/$/\\r/' tree/text/maps/00/name.txt | cartfs put $IMAGE views/text/maps/00/name.txt");
    sh("cartfs ls $IMAGE by-name | grep -Fx 'by-name/00-%s'", names[_i].in_path);
    test_write("name", stored(_i));
    assert_all_output_is_text("ted5");
}

TEST(chapter_names_stay_text_in_paths_and_output)
{
    name_chapters();
    const char *links = sh("cartfs ls $IMAGE by-name");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *link = g_strdup_printf("by-name/%02zx-%s\n", i, names[i].in_path);
        assert_contains(links, link);
    }
    sh("cartfs cat $IMAGE views/tiled/chapters/00/map.tmx | python3 -c "
       "'import sys, xml.etree.ElementTree as xml; xml.parse(sys.stdin)'");
    assert_all_output_is_text("fe");
}

/* Extracts deep inside `tree`, so that a name which climbs out of its view still shows. Returns
 * every path in `tree`. */
static const char *extracted_paths(const char *image, const char *tree)
{
    sh("mkdir -p %s/a/b", tree);
    sh("cartfs extract %s %s/a/b/raw --view raw", image, tree);
    sh("cartfs extract %s %s/a/b/text --view text", image, tree);
    return sh("cd %s && find . | sort", tree);
}

static const char *paths_outside(const char *tree)
{
    return sh("find . -path ./%s -prune -o -print | sort", tree);
}

TEST_WITH(extract_writes_the_same_paths_whatever_the_names, .repeat = 2)
{
    if (_i) {
        name_chapters();
    } else {
        name_a_ted5_map(0);
    }
    const char *with_plain_names = extracted_paths("before", "old-tree");
    const char *others = paths_outside("new-tree");

    const char *with_odd_names = extracted_paths("$IMAGE", "new-tree");

    ck_assert(g_str_equal(with_odd_names, with_plain_names));
    ck_assert(g_str_equal(paths_outside("new-tree"), others));
}

TEST_WITH(a_refusal_through_a_name_is_one_line_of_errors_txt, .repeat = G_N_ELEMENTS(names),
          .skip = needs_fuse, .one_in = 3)
{
    name_a_ted5_map(_i);
    sh("cartfs mount $IMAGE mnt");
    g_autofree char *link = g_strconcat("mnt/by-name/00-", names[_i].in_path, NULL);
    ck_assert_str_eq(sh("readlink '%s'", link), "../maps/00\n");
    /* A name where a grid belongs comes back in the reason. */
    sh_fails(1, "cat mnt/maps/00/name.txt > mnt/views/text/maps/00/plane0.txt");
    sh_fails(1, "head -c 9 old > '%s/plane0.bin'", link);
    const char *errors = sh("cat mnt/ERRORS.txt");
    ck_assert(g_utf8_validate(errors, -1, NULL));
    ck_assert_msg(g_regex_match_simple("\\Amaps/00/plane0.bin: \\P{Cc}+\\nviews/\\P{Cc}+\\n\\z",
                                       errors, 0, 0),
                  "%s", errors);
}
