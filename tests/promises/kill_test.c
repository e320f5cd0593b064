/* kill -9 at random moments. */
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "cartfs/project/history.h"

#include "promises/files.h"

/* 50 kills each. */
static const char *const samples[] = {"ted5", "ted5-maptemp", "smk", "wily"};
enum {
    KILLS = 50,
    VERSIONS = 7
};

/* For a process that will be killed: a leak check that is cut short would report a failure. */
static GPid start(const char *const *argv)
{
    GPid pid = 0;
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "LSAN_OPTIONS", "detect_leaks=0", TRUE);
    ck_assert(g_spawn_async(NULL, (char **)argv, environment,
                            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                            NULL, NULL, &pid, NULL));
    return pid;
}

static GPid start_mount(const char *image, const char *path)
{
    GPid pid = start((const char *[]){"cartfs", "mount", "-f", "--allow-delete", image, "m", NULL});
    g_autoptr(GBytes) content = NULL;
    while (!(content = try_read("m", path))) {
        ck_assert_int_eq(waitpid(pid, NULL, WNOHANG), 0);
        g_usleep(2000);
    }
    return pid;
}

static pid_t kill_later(GPid victim, gulong microseconds)
{
    pid_t killer = fork();
    if (killer == 0) {
        g_usleep(microseconds);
        kill(victim, SIGKILL);
        _exit(0);
    }
    return killer;
}

static guint count_steps(cfs_project *project)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(cfs_steps) steps = cfs_history_list(project, &error);
    assert_no_error(error);
    return steps->len;
}

TEST_WITH(no_acknowledged_save_is_lost_to_a_kill, .repeat = G_N_ELEMENTS(samples),
          .soak = G_N_ELEMENTS(samples) - 1, .timeout = 240, .skip = needs_fuse)
{
    const char *image = fixture_sample(samples[_i]);
    sh("mkdir m && cp -r %s first", samples[_i]);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample_find(samples[_i]));
    struct cfs_span versions[VERSIONS];
    for (uint32_t i = 0; i < VERSIONS; i++) {
        versions[i] = fixture_shuffled(project, grids[0], i, 100 * i);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    guint saves = 0;
    for (int round = 0; round < KILLS; round++) {
        /* From the second round on, this finds the mount point dead. */
        GPid mount = start_mount(image, grids[0]);
        gint64 began = g_get_monotonic_time();
        ck_assert(try_save("m", grids[0], versions[++saves % VERSIONS]));
        double delay = g_rand_double_range(random, 0, 2) * (double)(g_get_monotonic_time() - began);
        pid_t killer = kill_later(mount, (gulong)delay);
        while (try_save("m", grids[0], versions[(saves + 1) % VERSIONS])) {
            saves++;
        }
        waitpid(killer, NULL, 0);
        waitpid(mount, NULL, 0);

        fixture_reopen(&project);
        struct cfs_span held = cfs_asset_content(fixture_asset(project, grids[0]));
        saves += cfs_span_equal(held, versions[(saves + 1) % VERSIONS]);
        assert_same_bytes(held, versions[saves % VERSIONS]);
        ck_assert_uint_eq(count_steps(project), saves);
    }
    sh("cartfs unmount m; cartfs check %s && cartfs undo %s %u", image, image, saves);
    sh("diff -r -x '*.cartfs' first %s", samples[_i]);
}

/* A level goes round these states: it is copied in, moved, and removed. */
enum stage {
    ABSENT,
    COPIED,
    MOVED,
    STAGE_COUNT,
    BLANK = STAGE_COUNT, /* what the mkdir of a copy adds */
};

static const char *const level_files[] = {"name.txt", "plane0.bin", "plane1.bin", "plane2.bin",
                                          "size.txt"};

static bool copy_file_in(const char *name)
{
    g_autofree char *source = g_build_filename("level", name, NULL);
    g_autofree char *target = g_build_filename("m/maps/40", name, NULL);
    g_autoptr(GBytes) content = try_read(".", source);
    struct cfs_span bytes = cfs_span_of(content);
    int file = open(target, O_WRONLY | O_CREAT | O_EXCL, 0644);
    bool written = file >= 0 && write(file, bytes.data, bytes.size) == (ssize_t)bytes.size;
    return file >= 0 && close(file) == 0 && written;
}

/* Whether the mount acknowledged all of the step to the next stage. */
static bool advance(enum stage stage)
{
    if (stage == COPIED) {
        return rename("m/maps/40", "m/maps/41") == 0;
    }
    bool done = stage == MOVED || mkdir("m/maps/40", 0755) == 0;
    for (size_t i = 0; done && i < G_N_ELEMENTS(level_files); i++) {
        g_autofree char *moved = g_build_filename("m/maps/41", level_files[i], NULL);
        done = stage == MOVED ? unlink(moved) == 0 : copy_file_in(level_files[i]);
    }
    return done && (stage == ABSENT || rmdir("m/maps/41") == 0);
}

static bool holds_level(const cfs_project *project, const char *level, const char *folder)
{
    bool is_same = true;
    for (size_t i = 0; i < G_N_ELEMENTS(level_files); i++) {
        g_autofree char *path = g_build_filename(level, level_files[i], NULL);
        g_autoptr(GBytes) wanted = try_read(folder, level_files[i]);
        const struct cfs_asset *asset =
            cfs_catalog_find(cfs_project_snapshot(project)->catalog, path);
        is_same = is_same && cfs_asset_holds(asset, wanted);
    }
    return is_same;
}

/* Fails unless the image has one whole level or none. */
static enum stage stage_of(const cfs_project *project)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    if (cfs_catalog_has_level(catalog, "maps/41")) {
        ck_assert(holds_level(project, "maps/41", "level"));
        ck_assert(!cfs_catalog_has_level(catalog, "maps/40"));
        return MOVED;
    }
    if (!cfs_catalog_has_level(catalog, "maps/40")) {
        return ABSENT;
    }
    bool is_blank = holds_level(project, "maps/40", "blank");
    ck_assert(is_blank || holds_level(project, "maps/40", "level"));
    return is_blank ? BLANK : COPIED;
}

TEST_WITH(a_kill_leaves_a_whole_level_or_none, .repeat = 2, .soak = 2, .timeout = 240,
          .skip = needs_fuse)
{
    const char *image = fixture_sample(samples[_i]);
    sh("mkdir m && cp -r %s first && cp -r first other && cartfs add other maps/40", samples[_i]);
    sh("cartfs extract other all && mv all/maps/00 level && mv all/maps/40 blank");
    g_autoptr(cfs_project) project = fixture_open(image);
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    guint steps = 0;
    for (int round = 0; round < KILLS / 2; round++) {
        GPid mount = start_mount(image, PLANE);
        gint64 began = g_get_monotonic_time();
        ck_assert(advance(steps++ % STAGE_COUNT));
        double delay = g_rand_double_range(random, 0, 4) * (double)(g_get_monotonic_time() - began);
        pid_t killer = kill_later(mount, (gulong)delay);
        while (advance(steps % STAGE_COUNT)) {
            steps++;
        }
        waitpid(killer, NULL, 0);
        waitpid(mount, NULL, 0);

        fixture_reopen(&project);
        if (stage_of(project) == BLANK) {
            sh("cartfs undo %s", image);
            fixture_reopen(&project);
        }
        steps += stage_of(project) == (steps + 1) % STAGE_COUNT;
        ck_assert_int_eq(stage_of(project), steps % STAGE_COUNT);
    }
    sh("cartfs unmount m; cartfs check %s && cartfs undo %s %u", image, image, steps);
    sh("diff -r -x '*.cartfs' first %s", samples[_i]);
}

TEST_WITH(undo_gets_back_to_the_first_image_however_often_it_is_killed, .repeat = sample_count(),
          .timeout = 120)
{
    const struct sample *sample = sample_at(_i);
    const char *image = fixture_sample(sample->name);
    sh("cp -r %s first", sample->name);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_auto(GStrv) grids = fixture_grids(project, sample);
    for (uint32_t save = 0; save < 6; save++) {
        const char *path = grids[save % MIN(2, g_strv_length(grids))];
        fixture_save(project, path, fixture_shuffled(project, path, save, 60));
    }
    /* The wait grows, so that kills land all over an undo and it gets through in the end. */
    int status = 0;
    for (gulong wait = 1000; !WIFEXITED(status) || WEXITSTATUS(status) == 0; wait += wait / 6) {
        GPid undo = start((const char *[]){"cartfs", "undo", image, NULL});
        g_usleep(wait);
        kill(undo, SIGKILL);
        waitpid(undo, &status, 0);
    }
    assert_contains(sh_fails(1, "cartfs undo %s", image), "nothing to undo");
    sh("diff -r -x '*.cartfs' first %s", sample->name);
}
