/* Each encoder on level data, and on the inputs that make simple match finders slow. */
#include "bench/bench.h"

#define TRACK "tracks/07-mario-circuit-1/map.bin"

struct subject {
    const char *name;
    const char *sample, *path;
    double limit;
    size_t header;     /* leading bytes that must stay as they are */
    uint8_t max_value; /* of a byte */
};

static double time_encoder(const struct cfs_codec *codec, const struct cfs_chain *chain,
                           struct cfs_span plain)
{
    struct bench_times times = {0};
    while (times.count < 21) {
        double start = bench_now();
        g_autoptr(GBytes) packed = codec ? codec->encode(&chain->options, plain, NULL)
                                         : cfs_chain_encode(chain, plain, NULL, NULL);
        bench_add(&times, start);
        g_assert(packed);
    }
    return bench_quantile(times, 0.5);
}

/* A period of 0 is random. */
static double time_pattern(const struct subject *subject, const struct cfs_chain *chain,
                           struct cfs_span like, size_t period)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint8_t *bytes = g_memdup2(like.data, like.size);
    for (size_t at = subject->header; at < like.size; at++) {
        bool repeats = period > 0 && at >= subject->header + period;
        uint8_t fresh =
            period == 1 ? 0 : (uint8_t)g_rand_int_range(random, 0, subject->max_value + 1);
        bytes[at] = repeats ? bytes[at - period] : fresh;
    }
    return time_encoder(chain->outer, chain, (struct cfs_span){bytes, like.size});
}

static double time_patterns(const struct subject *subject, const struct cfs_chain *chain,
                            struct cfs_span like)
{
    double worst = 0;
    const size_t periods[] = {0, 1, 2, 7, 300};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        double time = time_pattern(subject, chain, like, periods[i]);
        worst = MAX(worst, time);
    }
    return worst;
}

static void measure(struct subject subject)
{
    g_autoptr(cfs_project) project = bench_open(bench_sample(subject.sample));
    const struct cfs_asset *asset = bench_asset(project, subject.path);
    const struct cfs_chain *chain = &asset->kind->chain;
    struct cfs_span plain = cfs_asset_content(asset);
    double alone = time_encoder(chain->outer, chain, plain);
    if (subject.limit > 0) {
        bench_report((struct bench_row){NULL, time_encoder(NULL, chain, plain), subject.limit,
                                        alone, "one pass of its codec"},
                     "encode %s", subject.name);
    }
    double worst = time_patterns(&subject, chain, plain);
    bench_report((struct bench_row){"us", 1000 * worst, 3000 * alone, 1000 * alone, subject.name},
                 "%s, worst of zero, periodic, random", chain->outer->name);
}

/* A codec that no sample uses, on a track's bytes and on the patterns. `size` is about that of the
 * largest stream that games have in it. */
static void measure_alone(const struct cfs_codec *codec, struct cfs_span track, size_t size)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (bytes->len < size) {
        cfs_append(bytes, cfs_span_slice(track, 0, size - bytes->len));
    }
    const struct cfs_chain chain = {.outer = codec};
    struct cfs_span plain = cfs_span_of_array(bytes);
    bench_report(
        (struct bench_row){NULL, time_patterns(&(struct subject){.max_value = 0xff}, &chain, plain),
                           100, time_encoder(codec, &chain, plain), "a track's bytes"},
        "%s, %zu KiB, worst pattern", codec->name, size / 1024);
}

static void measure_profile_codecs(void)
{
    g_autoptr(cfs_project) project = bench_open(bench_sample("smk"));
    struct cfs_span track = cfs_asset_content(bench_asset(project, TRACK));
    measure_alone(&cfs_codec_kosinski, track, 48 << 10);
    measure_alone(&cfs_codec_kosinski_moduled, track, 32 << 10);
    measure_alone(&cfs_codec_nemesis, track, 32 << 10);
    measure_alone(&cfs_codec_enigma, track, 8 << 10);
    measure_alone(&cfs_codec_lz1, track, 32 << 10);
    measure_alone(&cfs_codec_lz2, track, 32 << 10);
    measure_alone(&cfs_codec_hal, track, 32 << 10);
    measure_alone(&cfs_codec_lzss, track, 32 << 10);
}

void bench_codecs(void)
{
    measure((struct subject){"a track", "smk", TRACK, 30, 0, 0xff});
    measure((struct subject){"a tile config", "fe", "tile-configs/03.bin", 10, 0, 0xff});
    measure((struct subject){"a piece", "som", "pieces/0014.bin", 0, 2, 0xbf});
    measure((struct subject){"a plane", "ted5", "maps/00/plane0.bin", 0, 0, 0xff});
    measure((struct subject){"a plane", "ted5-maptemp", "maps/00/plane0.bin", 0, 0, 0xff});
    measure((struct subject){"a plane", "ted5-dreams", "maps/00/plane0.bin", 0, 0, 0xff});
    measure_profile_codecs();
}
