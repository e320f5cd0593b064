/* scripts/check-includes, run on a small tree in which each test plants a fault. */
#include "support/test.h"

#define CHECK "'" TEST_ROOT "/scripts/check-includes' ."

static void plant(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    test_write(path, (struct cfs_span){(const uint8_t *)text, strlen(text)});
}

static void copy_a_sound_tree(void)
{
    sh("cp -r '" TEST_ROOT "/include' .");
    sh("mkdir src && cp -r '" TEST_ROOT "/src/base' src");
    sh(CHECK);
}

TEST(each_forbidden_include_is_named)
{
    static const struct {
        const char *path, *header, *complaint;
    } faults[] = {
        {"src/codecs/a.c", "\"cartfs/tree/tree.h\"", "runs upward, from codecs to tree"},
        {"src/draw/a.c", "\"cartfs/games/game.h\"", "runs upward, from draw to games"},
        {"include/cartfs/base/a.h", "<cartfs/image/file.h>", "runs upward, from base to image"},
        {"src/tree/a.c", "<fuse3/fuse.h>", "only src/fuse"},
        {"src/cli/a.c", "\"cartfs/fuse/operations.h\"", "only src/fuse"},
        {"src/views/a.c", "\"cartfs/games/smk/layout.h\"", "the headers of one game"},
        {"src/base/a.c", "\"../cli/a.h\"", "from cartfs/ down"},
        {"src/cli/a.c", "\"cartfs/attic/a.h\"", "no such layer"},
    };
    copy_a_sound_tree();
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *line = g_strdup_printf("#include %s\n", faults[i].header);
        plant(faults[i].path, line);

        const char *said = sh_fails(1, CHECK);

        assert_contains(said, faults[i].path);
        assert_contains(said, faults[i].complaint);
        sh("rm %s", faults[i].path);
    }
    sh(CHECK);
}

/* Plants a file that defines the function cfs_NAME, with `body` on line 3. */
static void plant_function(const char *name, const char *body)
{
    g_autofree char *path = g_strdup_printf("src/tree/%s.c", name);
    g_autofree char *text = g_strdup_printf("void cfs_%s(void)\n{\n    %s\n}\n", name, body);
    plant(path, text);
}

TEST(a_cycle_through_three_files_is_named_link_by_link)
{
    copy_a_sound_tree();
    plant_function("bystander", "cfs_a();");
    plant_function("a", "cfs_b();");
    plant_function("b", "cfs_c();");
    plant_function("c", "cfs_c();");
    sh(CHECK);

    plant_function("c", "cfs_a();");

    ck_assert_str_eq(
        sh_fails(1, CHECK),
        "src/tree/a.c:3: cfs_b: a cycle, since src/tree/b.c calls back into this file\n"
        "src/tree/b.c:3: cfs_c: a cycle, since src/tree/c.c calls back into this file\n"
        "src/tree/c.c:3: cfs_a: a cycle, since src/tree/a.c calls back into this file\n");
}

TEST(a_cycle_is_found_through_a_header)
{
    static const struct {
        const char *header, *use;
    } detours[] = {
        {"static inline void cfs_via(void)\n{\n    cfs_a();\n}\n", "cfs_via();"},
        {"#define CFS_VIA \\\n    cfs_a()\n", "CFS_VIA;"},
        {"G_DEFINE_AUTOPTR_CLEANUP_FUNC(cfs_via, cfs_a)\n", "g_autoptr(cfs_via) via = NULL;"},
    };
    copy_a_sound_tree();
    plant_function("a", "cfs_b();");
    for (size_t i = 0; i < G_N_ELEMENTS(detours); i++) {
        plant("include/cartfs/tree/via.h", detours[i].header);
        plant_function("b", detours[i].use);

        assert_contains(sh_fails(1, CHECK), "src/tree/b.c:3: cfs_a: a cycle");
    }
}

TEST(a_cycle_is_found_through_a_table_of_functions)
{
    copy_a_sound_tree();
    plant("src/tree/table.c", "const struct cfs_calls cfs_table[] = {{cfs_a}};\n");
    plant_function("a", "cfs_table[0].call();");

    assert_contains(sh_fails(1, CHECK), "src/tree/a.c:3: cfs_table: a cycle");
}

TEST(a_name_in_a_comment_a_string_or_a_struct_tag_is_no_call)
{
    copy_a_sound_tree();
    plant_function("a", "cfs_b();");
    plant_function("b", "struct cfs_a *a = find('\"', \"\\\" cfs_a()\"); /* Unlike\n cfs_a(). */");

    ck_assert_str_eq(sh(CHECK), "");
}
