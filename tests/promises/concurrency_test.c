/* Eight processes save and read through two mounts of one image, while another program rewrites it.
 */
#include <stdio.h>
#include <sys/file.h>
#include <sys/wait.h>

#include "promises/files.h"

#define DATA "ted5-maptemp/MAPTEMP.CK4"

enum {
    WORKERS = 8,
    /* Each process goes on until it has made this many saves, however busy the machine is. */
    FEWEST_SAVES = 11
};

static const int seconds[] = {2, 60};

static const char *const mounts[] = {"a", "b"};

/* Two workers share each map, whose planes move together. */
static char paths[WORKERS][sizeof "maps/00/plane0.bin"];
static size_t sizes[WORKERS];

/* Every cell depends on the version, so that no mixture of two is a third. */
static GBytes *make_version(size_t worker, uint16_t version)
{
    GByteArray *cells = g_byte_array_new();
    size_t noisy = (size_t)version * 397 % 1500;
    for (size_t i = 0; i < sizes[worker] / 2; i++) {
        cfs_append_int(cells, 2, CFS_LITTLE_ENDIAN, version + (uint32_t)(i < noisy ? i % 3 : 0));
    }
    return g_byte_array_free_to_bytes(cells);
}

static void require(bool condition, const char *failure, size_t worker)
{
    if (!condition) {
        fprintf(stderr, "%s: %s (%s)\n", paths[worker], failure, g_strerror(errno));
        _exit(1);
    }
}

static uint16_t read_version(const char *mount, size_t worker)
{
    g_autoptr(GBytes) content = try_read(mount, paths[worker]);
    require(content, "a read failed", worker);
    uint16_t version = cfs_span_le16(cfs_span_of(content), 0);
    g_autoptr(GBytes) whole = make_version(worker, version);
    require(g_bytes_equal(content, whole), "a read was torn", worker);
    return version;
}

static void work(size_t worker, gint64 deadline)
{
    uint16_t seen[WORKERS] = {0};
    uint16_t version = 0;
    while (g_get_monotonic_time() < deadline || version < FEWEST_SAVES) {
        version++;
        g_autoptr(GBytes) content = make_version(worker, version);
        const char *mount = mounts[worker % 2];
        require(try_save(mount, paths[worker], cfs_span_of(content)), "a save failed", worker);
        for (size_t i = 0; i < G_N_ELEMENTS(mounts); i++) {
            require(read_version(mounts[i], worker) == version, "a save is missing", worker);
        }
        /* The writer's own mount shows its unfinished draft, as any file system would. */
        size_t other = (worker + version) % WORKERS;
        uint16_t now = read_version(mounts[(other + 1) % 2], other);
        require(now >= seen[other], "a read was stale", other);
        seen[other] = now;
    }
    _exit(0);
}

/* Counts in the signature, in place and by renaming in turn. It holds cartfs's lock, or its own
 * read and write could undo a save. */
static void rewrite(gint64 deadline)
{
    int rewrites = 0;
    for (int count = 'A'; g_get_monotonic_time() < deadline || rewrites < FEWEST_SAVES;
         rewrites++) {
        int lock = open(DATA ".cartfs/lock", O_RDWR | O_CLOEXEC);
        flock(lock, LOCK_EX);
        ck_assert(rewrites == 0 || test_read(DATA).data[7] == count);
        count = 'A' + rewrites % 26;
        sh(rewrites % 2 ? "printf %c | dd of=" DATA " bs=1 seek=7 conv=notrunc"
                        : "cp " DATA
                          " new && printf %c | dd of=new bs=1 seek=7 conv=notrunc && mv new " DATA,
           count);
        close(lock);
        g_usleep(150000);
    }
}

TEST_WITH(nothing_is_lost_stale_or_torn_under_contention, .repeat = 2, .soak = 1, .timeout = 180,
          .skip = needs_fuse)
{
    g_autoptr(cfs_project) project = fixture_open(fixture_sample("ted5-maptemp"));
    for (size_t worker = 0; worker < WORKERS; worker++) {
        g_snprintf(paths[worker], sizeof paths[worker], "maps/%02zu/plane%zu.bin", worker / 2,
                   worker % 2);
        sizes[worker] = fixture_content(project, paths[worker]).size;
        fixture_save(project, paths[worker], test_keep(make_version(worker, 0)));
    }
    sh("mkdir a b && cartfs mount " DATA " a && cartfs mount " DATA " b");
    gint64 deadline = g_get_monotonic_time() + seconds[_i] * G_TIME_SPAN_SECOND;
    pid_t workers[WORKERS];
    for (size_t worker = 0; worker < WORKERS; worker++) {
        workers[worker] = fork();
        if (workers[worker] == 0) {
            work(worker, deadline);
        }
    }
    rewrite(deadline);
    for (size_t worker = 0; worker < WORKERS; worker++) {
        int status = 0;
        waitpid(workers[worker], &status, 0);
        ck_assert_msg(status == 0, "worker %zu failed", worker);
    }
    /* Each mount lists the warnings of its own saves. */
    sh("diff -r -x WARNINGS.txt a b");
    sh("cartfs unmount a && cartfs unmount b && cartfs check " DATA);
}
