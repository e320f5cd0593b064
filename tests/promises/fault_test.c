/* Every call that changes the disk is made to fail, or to kill the process, each in turn. */
#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cartfs/project/history.h"
#include "cartfs/project/save.h"

#include "support/fixture.h"

enum fault {
    FAULT_ERROR,  /* that one call fails */
    FAULT_BROKEN, /* it fails, and so does every later one */
    FAULT_DEATH,
    FAULT_COUNT,
};

enum {
    ACKNOWLEDGED = 1,
    WAS_STRUCK = 2
};

static struct {
    enum fault fault;
    int countdown;
    GString *trace;
    const char *on_sync; /* a command to run once, when the image has been staged */
} disk = {.countdown = INT_MAX};

static bool strikes(const char *call, const char *path)
{
    if (disk.trace) {
        g_string_append_printf(disk.trace, "%s %s\n", call, strrchr(path, '/') + 1);
    }
    if (--disk.countdown == 0 && disk.fault == FAULT_DEATH) {
        _exit(WAS_STRUCK);
    }
    errno = ENOSPC;
    return disk.countdown == 0 || (disk.countdown < 0 && disk.fault == FAULT_BROKEN);
}

static bool strikes_descriptor(const char *call, int descriptor)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autofree char *path = g_file_read_link(link, NULL);
    if (disk.on_sync && g_str_equal(call, "sync") && strstr(path, ".sfc.cartfs-new")) {
        sh("%s", g_steal_pointer(&disk.on_sync));
    }
    return strikes(call, path);
}

static int faulty_create(const char *path, mode_t mode)
{
    return strikes("create", path) ? -1 : cfs_system_io.create(path, mode);
}

/* A write that is struck leaves half of its bytes behind. */
static ssize_t faulty_write(int descriptor, struct cfs_span bytes)
{
    if (disk.countdown == 1) {
        cfs_system_io.write(descriptor, cfs_span_slice(bytes, 0, bytes.size / 2));
    }
    return strikes_descriptor("write", descriptor) ? -1 : cfs_system_io.write(descriptor, bytes);
}

/* No power is cut here, so nothing needs to wait for the disk. */
static int faulty_sync(int descriptor)
{
    return strikes_descriptor("sync", descriptor) ? -1 : 0;
}

static int faulty_close(int descriptor)
{
    bool is_struck = strikes_descriptor("close", descriptor);
    close(descriptor);
    return is_struck ? -1 : 0;
}

static int faulty_rename(const char *from, const char *to)
{
    return strikes("rename", to) ? -1 : cfs_system_io.rename(from, to);
}

static int faulty_unlink(const char *path)
{
    return strikes("unlink", path) ? -1 : cfs_system_io.unlink(path);
}

static int faulty_make_folder(const char *path, mode_t mode)
{
    return strikes("mkdir", path) ? -1 : cfs_system_io.make_folder(path, mode);
}

static const struct cfs_io faulty_io = {faulty_create,     faulty_write,  faulty_sync,
                                        faulty_close,      faulty_rename, faulty_unlink,
                                        faulty_make_folder};

static cfs_project *open_faulty(const char *image)
{
    cfs_project *project =
        cfs_project_open(&(struct cfs_request){.image = image}, &faulty_io, NULL);
    ck_assert_ptr_nonnull(project);
    return project;
}

static bool save(cfs_project *project, const cfs_changes *changes, GError **error)
{
    g_autoptr(cfs_outcome) outcome = cfs_outcome_new();
    return cfs_project_save(project, changes, (struct cfs_save_options){0}, outcome, error);
}

static void add_change(cfs_changes *changes, const char *path, struct cfs_span content)
{
    g_autoptr(GBytes) bytes = cfs_span_copy(content);
    cfs_changes_set(changes, path, bytes);
}

static const struct scenario {
    const char *sample;
    const char *growing;
    const char *renamed; /* a second change, which fits in place */
    const char *prepare;
    bool is_undo;
} scenarios[] = {
    {"smk", "tracks/07-mario-circuit-1/map.bin", NULL, "true", false},
    {"smk", "tracks/07-mario-circuit-1/map.bin", NULL, "true", true},
    {"ted5-maptemp", "maps/01/plane1.bin", NULL, "true", false},
    {"ted5-maptemp", "maps/01/plane1.bin", "maps/02/name.txt", "true", false},
    {"ted5-maptemp", "maps/01/plane1.bin", "maps/02/name.txt", "true", true},
    {"ted5-maptemp", "maps/01/plane1.bin", NULL,
     "cd ted5-maptemp && tail -c +293 MAPTHEAD.CK4 | head -c 402 > MAPHEAD.CK4", false},
};

static int run_in_child(const struct scenario *scenario, const char *image,
                        const cfs_changes *changes, enum fault fault, int call)
{
    pid_t child = fork();
    if (child == 0) {
        cfs_project *project = open_faulty(image);
        disk.fault = fault;
        disk.countdown = call;
        bool worked = scenario->is_undo ? cfs_history_undo(project, 1, NULL) != NULL
                                        : save(project, changes, NULL);
        _exit((worked ? ACKNOWLEDGED : 0) | (disk.countdown <= 0 ? WAS_STRUCK : 0));
    }
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) <= (ACKNOWLEDGED | WAS_STRUCK));
    return WEXITSTATUS(status);
}

/* How many of the changes the image holds. */
static guint count_saved(const cfs_project *project, const cfs_changes *changes)
{
    guint count = 0;
    for (guint i = 0; i < changes->len; i++) {
        const struct cfs_change *change = cfs_changes_at(changes, i);
        count += g_bytes_equal(fixture_asset(project, change->path)->content, change->content) != 0;
    }
    return count;
}

/* Before anything has cleared up, as the game or a machine without the sidecar would see it. */
static bool reads_as_saved(const char *image, const cfs_changes *changes)
{
    g_autofree char *sidecar = g_strconcat(image, ".cartfs", NULL);
    rename(sidecar, "hidden");
    g_autoptr(cfs_project) project = open_faulty(image);
    rename("hidden", sidecar);
    guint count = count_saved(project, changes);
    ck_assert(count == 0 || count == changes->len);
    return count > 0;
}

static void assert_recovered(const struct scenario *scenario, const char *image,
                             const cfs_changes *changes, const cfs_snapshot *first, bool is_saved)
{
    g_autoptr(cfs_project) project = open_faulty(image);
    ck_assert_uint_eq(count_saved(project, changes), is_saved ? changes->len : 0);
    g_autofree char *pending = g_strconcat(image, ".cartfs/history/pending", NULL);
    ck_assert(!g_file_test(pending, G_FILE_TEST_EXISTS));
    g_autoptr(GDir) folder = g_dir_open(scenario->sample, 0, NULL);
    for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder)) {
        ck_assert_msg(name[0] != '.', "%s was left behind", name);
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_steps) undone = cfs_history_undo(project, 1, &error);
    ck_assert_msg((undone != NULL) == is_saved, "the history disagrees with the image");
    ck_assert(is_saved || strstr(error->message, "nothing to undo"));
    ck_assert_mem_eq(cfs_project_snapshot(project)->hashes, first->hashes, sizeof first->hashes);
    ck_assert(save(project, changes, NULL));
}

TEST_WITH(the_image_is_wholly_old_or_wholly_new_whichever_call_fails,
          .repeat = FAULT_COUNT * G_N_ELEMENTS(scenarios), .timeout = 180, .one_in = 7)
{
    const struct scenario *scenario = &scenarios[_i / FAULT_COUNT];
    const char *image = fixture_sample(scenario->sample);
    sh("%s", scenario->prepare);
    g_autoptr(cfs_project) project = open_faulty(image);
    g_autoptr(cfs_snapshot) first = cfs_snapshot_ref(cfs_project_snapshot(project));
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    add_change(changes, scenario->growing, fixture_shuffled(project, scenario->growing, 1, 700));
    if (scenario->renamed) {
        add_change(changes, scenario->renamed, CFS_SPAN_TEXT("Renamed\n"));
    }
    ck_assert(!scenario->is_undo || save(project, changes, NULL));
    sh("cp -r %s start", scenario->sample);

    int call = 0;
    for (int status = WAS_STRUCK; status & WAS_STRUCK;) {
        sh("rm -r %s && cp -r start %s", scenario->sample, scenario->sample);
        status = run_in_child(scenario, image, changes, (enum fault)(_i % FAULT_COUNT), ++call);
        bool is_saved = reads_as_saved(image, changes);
        ck_assert(!(status & ACKNOWLEDGED) || is_saved != scenario->is_undo);
        ck_assert(status != 0);
        assert_recovered(scenario, image, changes, first, is_saved);
    }
    ck_assert_int_gt(call, 10);
}

TEST(each_file_is_on_disk_before_anything_depends_on_it)
{
    g_autoptr(cfs_project) project = open_faulty(fixture_sample("ted5-maptemp"));
    fixture_save(project, "maps/00/name.txt", CFS_SPAN_TEXT("First"));
    disk.trace = g_string_new(NULL);
    fixture_save(project, "maps/00/size.txt", CFS_SPAN_TEXT("200x100"));
    test_write("trace", (struct cfs_span){(uint8_t *)disk.trace->str, disk.trace->len});
    ck_assert_str_eq(sh("grep -e ^sync -e ^rename trace"), "sync pending\n"
                                                           "sync 00000002\n"
                                                           "sync history\n"
                                                           "sync .MAPTEMP.CK4.cartfs-new\n"
                                                           "sync .MAPTHEAD.CK4.cartfs-new\n"
                                                           "rename MAPTEMP.CK4\n"
                                                           "sync ted5-maptemp\n"
                                                           "rename MAPTHEAD.CK4\n"
                                                           "sync ted5-maptemp\n"
                                                           "rename state\n");
}

#define THEME "tracks/07-mario-circuit-1/theme.bin"

TEST(a_write_by_another_program_during_a_save_survives_it)
{
    g_autoptr(cfs_project) project = open_faulty(fixture_sample("smk"));
    fixture_save(project, THEME, test_hex("04"));
    disk.on_sync = "printf X | dd of=smk/kart.sfc bs=1 seek=16 conv=notrunc";
    fixture_save(project, THEME, test_hex("06"));
    ck_assert_ptr_null(disk.on_sync);
    ck_assert_uint_eq(test_read("smk/kart.sfc").data[16], 'X');
    ck_assert_str_eq(sh("cartfs cat smk/kart.sfc " THEME), "\x06");
}

TEST(a_save_gives_way_to_another_programs_write_to_the_same_asset)
{
    g_autoptr(cfs_project) project = open_faulty(fixture_sample("smk"));
    fixture_save(project, THEME, test_hex("04"));
    disk.on_sync = "cp smk/kart.sfc.cartfs/original/kart.sfc smk/kart.sfc";
    g_autoptr(cfs_changes) changes = cfs_changes_new();
    add_change(changes, THEME, test_hex("06"));
    g_autoptr(GError) error = NULL;
    ck_assert(!save(project, changes, &error));
    assert_error(error, CFS_ERROR_STALE, "another program wrote it");
    sh("cmp smk/kart.sfc.cartfs/original/kart.sfc smk/kart.sfc");
}
