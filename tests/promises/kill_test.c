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

/* A level goes round these states: it is copied in, swapped with a stock one, which is then moved
 * and swapped back, and at last removed. */
enum stage {
    ABSENT,
    COPIED,
    SWAPPED,
    MOVED,
    SWAPPED_BACK,
    STAGE_COUNT,
    BLANK = STAGE_COUNT, /* what the mkdir of a copy adds */
};

enum slot {
    STOCK,
    FIRST,
    SECOND,
    SLOT_COUNT
};

/* The copy of a level that each slot must equal; NULL for a free slot. */
static const char *const contents[][SLOT_COUNT] = {
    [ABSENT] = {"stock", NULL, NULL},          [COPIED] = {"stock", "level", NULL},
    [SWAPPED] = {"level", "stock", NULL},      [MOVED] = {"level", NULL, "stock"},
    [SWAPPED_BACK] = {"stock", NULL, "level"}, [BLANK] = {"stock", "blank", NULL},
};

static const char *const map_files[] = {"/name.txt",   "/plane0.bin", "/plane1.bin",
                                        "/plane2.bin", "/size.txt",   NULL};
static const char *const one_file[] = {"", NULL};

static const struct circuit {
    const char *sample, *source;
    const char *slots[SLOT_COUNT];
    const char *const *files; /* what follows the level's path in each of its files' */
} circuits[] = {
    {"ted5", "maps/00", {"maps/02", "maps/40", "maps/41"}, map_files},
    {"ted5-maptemp", "maps/00", {"maps/02", "maps/40", "maps/41"}, map_files},
    {"fe", "maps/04.bin", {"maps/08.bin", "maps/f0.bin", "maps/f1.bin"}, one_file},
};

static bool copy_file_in(const char *slot, const char *name)
{
    g_autofree char *source = g_strconcat("level", name, NULL);
    g_autofree char *target = g_strconcat("m/", slot, name, NULL);
    g_autoptr(GBytes) content = try_read(".", source);
    struct cfs_span bytes = cfs_span_of(content);
    int file = open(target, O_WRONLY | O_CREAT | O_EXCL, 0644);
    bool written = file >= 0 && write(file, bytes.data, bytes.size) == (ssize_t)bytes.size;
    return file >= 0 && close(file) == 0 && written;
}

static bool copy_level_in(const struct circuit *circuit)
{
    g_autofree char *folder = g_strconcat("m/", circuit->slots[FIRST], NULL);
    bool done = circuit->files == one_file || mkdir(folder, 0755) == 0;
    for (const char *const *name = circuit->files; done && *name; name++) {
        done = copy_file_in(circuit->slots[FIRST], *name);
    }
    return done;
}

static bool remove_level(const struct circuit *circuit)
{
    g_autofree char *level = g_strconcat("m/", circuit->slots[SECOND], NULL);
    bool done = true;
    for (const char *const *name = circuit->files; done && *name; name++) {
        g_autofree char *file = g_strconcat(level, *name, NULL);
        done = unlink(file) == 0;
    }
    return done && (circuit->files == one_file || rmdir(level) == 0);
}

/* Whether the mount acknowledged all of the step to the next stage. */
static bool advance(const struct circuit *circuit, enum stage stage)
{
    const char *const *slots = circuit->slots;
    switch (stage) {
    case ABSENT:
        return copy_level_in(circuit);
    case COPIED:
        return try_rename("m", slots[FIRST], slots[STOCK], RENAME_EXCHANGE);
    case SWAPPED:
        return try_rename("m", slots[FIRST], slots[SECOND], 0);
    case MOVED:
        return try_rename("m", slots[SECOND], slots[STOCK], RENAME_EXCHANGE);
    default:
        return remove_level(circuit);
    }
}

static bool holds_level(const cfs_catalog *catalog, const struct circuit *circuit, enum slot slot,
                        const char *copy)
{
    bool is_same = cfs_catalog_has_level(catalog, circuit->slots[slot]) == (copy != NULL);
    for (const char *const *name = circuit->files; copy && is_same && *name; name++) {
        g_autofree char *path = g_strconcat(circuit->slots[slot], *name, NULL);
        g_autofree char *file = g_strconcat(copy, *name, NULL);
        g_autoptr(GBytes) wanted = try_read(".", file);
        is_same = cfs_asset_holds(cfs_catalog_find(catalog, path), wanted);
    }
    return is_same;
}

/* Fails unless the three slots are as one of the stages has them. */
static enum stage stage_of(const cfs_project *project, const struct circuit *circuit)
{
    const cfs_catalog *catalog = cfs_project_snapshot(project)->catalog;
    for (enum stage stage = 0; stage <= BLANK; stage++) {
        enum slot slot = 0;
        while (slot < SLOT_COUNT && holds_level(catalog, circuit, slot, contents[stage][slot])) {
            slot++;
        }
        if (slot == SLOT_COUNT) {
            return stage;
        }
    }
    ck_abort_msg("a level is mixed, lost or doubled");
}

TEST_WITH(a_kill_leaves_a_whole_level_or_none, .repeat = G_N_ELEMENTS(circuits),
          .soak = G_N_ELEMENTS(circuits), .timeout = 240, .skip = needs_fuse)
{
    const struct circuit *circuit = &circuits[_i];
    const char *image = fixture_sample(circuit->sample);
    sh("mkdir m && cp -r %s first", circuit->sample);
    sh("cartfs add %s %s && cartfs extract %s all && cartfs undo %s", image, circuit->slots[FIRST],
       image, image);
    sh("mv all/%s level && mv all/%s stock && mv all/%s blank", circuit->source,
       circuit->slots[STOCK], circuit->slots[FIRST]);
    g_autofree char *steady = g_strconcat(circuit->source, circuit->files[0], NULL);
    g_autoptr(cfs_project) project = fixture_open(image);
    g_autoptr(GRand) random = g_rand_new_with_seed((uint32_t)_i);
    guint steps = 0;
    for (int round = 0; round < KILLS / 2; round++) {
        GPid mount = start_mount(image, steady);
        gint64 began = g_get_monotonic_time();
        ck_assert(advance(circuit, steps++ % STAGE_COUNT));
        double delay = g_rand_double_range(random, 0, 4) * (double)(g_get_monotonic_time() - began);
        pid_t killer = kill_later(mount, (gulong)delay);
        while (advance(circuit, steps % STAGE_COUNT)) {
            steps++;
        }
        waitpid(killer, NULL, 0);
        waitpid(mount, NULL, 0);

        fixture_reopen(&project);
        if (stage_of(project, circuit) == BLANK) {
            sh("cartfs undo %s", image);
            fixture_reopen(&project);
        }
        steps += stage_of(project, circuit) == (steps + 1) % STAGE_COUNT;
        ck_assert_int_eq(stage_of(project, circuit), steps % STAGE_COUNT);
    }
    sh("cartfs unmount m; cartfs check %s && cartfs undo %s %u", image, image, steps);
    sh("diff -r -x '*.cartfs' first %s", circuit->sample);
}

TEST_WITH(undo_gets_back_to_the_first_image_however_often_it_is_killed, .repeat = sample_count(),
          .timeout = 120, .soak = sample_count() - 1)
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
