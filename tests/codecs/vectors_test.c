#include "codecs/trial.h"

struct vector {
    const char *name;
    struct cfs_chain chain;
    struct cfs_span stream;
    struct cfs_span plain;
    bool is_damaged;
};

/* A file is named after its codec, except that in ted5.tsv and console-codecs.tsv each vector
 * is. */
static struct cfs_chain chain_for(const char *file, const char *name)
{
    struct cfs_chain chain = {.outer = cfs_codec_find(file), .inner_limit = UINT16_MAX};
    chain.options.huffman_dictionary = trial_toy_dictionary();
    if (g_str_has_prefix(name, "track_twice")) {
        chain.inner = &cfs_codec_lz5;
    } else if (g_str_has_prefix(name, "plane_carmack_rlew")) {
        chain.outer = &cfs_codec_carmack;
        chain.inner = &cfs_codec_rlew;
    } else if (g_str_has_prefix(name, "kosinski_moduled")) {
        chain.outer = &cfs_codec_kosinski_moduled;
    } else if (!chain.outer) {
        g_autofree char *codec = g_strndup(name, strcspn(name, "_"));
        chain.outer = cfs_codec_find(codec);
    }
    return chain;
}

static struct vector read_vector(const char *file, char *const *columns)
{
    struct vector vector = {
        .name = columns[0],
        .chain = chain_for(file, columns[0]),
        .stream = test_hex(columns[1]),
        .is_damaged = g_str_equal(columns[2], "ERROR"),
    };
    GByteArray *plain = g_byte_array_new();
    if (vector.chain.outer == &cfs_codec_mana) { /* its vectors list only the tiles */
        cfs_append_fill(plain, vector.stream.data[0] / 2 + 1, 1);
        cfs_append_fill(plain, vector.stream.data[1] / 2 + 1, 1);
    }
    cfs_append(plain, test_hex(vector.is_damaged ? "" : columns[2]));
    vector.plain = test_keep(g_byte_array_free_to_bytes(plain));
    return vector;
}

static void for_each_vector(void (*check)(const struct vector *vector))
{
    static const char *const files[] = {"ted5", "lz5", "gba-lz77", "mana", "console-codecs"};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_strdup_printf("%s/tests/vectors/%s.tsv", TEST_ROOT, files[i]);
        struct cfs_span file = test_read(path);
        g_autofree char *text = g_strndup((const char *)file.data, file.size);
        g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
        for (char **line = lines + 1; *line && **line; line++, count++) {
            g_auto(GStrv) columns = g_strsplit(*line, "\t", 3);
            struct vector vector = read_vector(files[i], columns);
            check(&vector);
        }
    }
    ck_assert_uint_eq(count, 142);
}

/* Asserts that `stream` gives the vector's plain form, and returns its length. */
static size_t decoded_length(const struct vector *vector, struct cfs_span stream)
{
    g_autoptr(GError) error = NULL;
    size_t used = 0;
    g_autoptr(GBytes) plain = cfs_chain_decode(&vector->chain, stream, SIZE_MAX, &used, &error);
    ck_assert_msg(plain, "%s: %s", vector->name, error ? error->message : "");
    ck_assert_msg(cfs_span_equal(cfs_span_of(plain), vector->plain), "%s differs", vector->name);
    return used;
}

static bool is_refused(const struct vector *vector, struct cfs_span stream, size_t limit)
{
    g_autoptr(GBytes) exact = cfs_span_copy(stream); /* so that a sanitizer sees any overread */
    g_autoptr(GError) error = NULL;
    size_t used = SIZE_MAX;
    g_autoptr(GBytes) plain =
        cfs_chain_decode(&vector->chain, cfs_span_of(exact), limit, &used, &error);
    return !plain && used == SIZE_MAX && g_error_matches(error, CFS_ERROR, CFS_ERROR_DAMAGED);
}

static void check_decoding(const struct vector *vector)
{
    if (vector->is_damaged) {
        ck_assert_msg(is_refused(vector, vector->stream, SIZE_MAX), "%s decodes", vector->name);
        return;
    }
    size_t used = decoded_length(vector, vector->stream);
    size_t padded = vector->chain.outer == &cfs_codec_gba_lz77 ? (used + 3) / 4 * 4 : used;
    ck_assert_msg(padded == vector->stream.size, "%s used %zu bytes", vector->name, used);

    g_autoptr(GByteArray) longer = g_byte_array_new();
    cfs_append(longer, vector->stream);
    cfs_append_fill(longer, 0xa7, 9);
    ck_assert_uint_eq(decoded_length(vector, cfs_span_of_array(longer)), used);
}

TEST(every_vector_decodes_as_listed_whatever_follows_it)
{
    for_each_vector(check_decoding);
}

static void check_truncation(const struct vector *vector)
{
    size_t size = vector->is_damaged ? vector->stream.size : decoded_length(vector, vector->stream);
    while (size > 0 && is_refused(vector, cfs_span_slice(vector->stream, 0, size - 1), SIZE_MAX)) {
        size--;
    }
    ck_assert_msg(size == 0, "%s decodes from %zu bytes", vector->name, size - 1);
}

TEST(every_truncation_of_every_vector_is_damage)
{
    for_each_vector(check_truncation);
}

static void check_limit(const struct vector *vector)
{
    size_t size = vector->plain.size;
    bool is_odd = g_str_has_prefix(vector->name, "carmack_odd"); /* it states one byte more */
    if (size > 0) {
        ck_assert_msg(is_refused(vector, vector->stream, size - 1), "%s passes", vector->name);
        ck_assert_msg(!is_refused(vector, vector->stream, size + is_odd), "%s fails", vector->name);
    }
}

TEST(no_vector_decodes_past_the_limit)
{
    for_each_vector(check_limit);
}

static void check_encoding(const struct vector *vector)
{
    if (vector->is_damaged) {
        return;
    }
    bool leaves_tileset = g_str_has_prefix(vector->name, "count_up_past") ||
                          g_str_has_prefix(vector->name, "count_down_wraps");
    g_autoptr(GBytes) stream = cfs_chain_encode(&vector->chain, vector->plain, NULL, NULL);
    ck_assert_msg((stream == NULL) == leaves_tileset, "%s", vector->name);
    if (stream) {
        ck_assert_uint_eq(decoded_length(vector, cfs_span_of(stream)), g_bytes_get_size(stream));
    }
}

TEST(every_vector_survives_encoding)
{
    for_each_vector(check_encoding);
}

/* The sanitizers do most of the judging here. */
static void check_flipped_bits(const struct vector *vector)
{
    g_autofree uint8_t *stream = g_memdup2(vector->stream.data, vector->stream.size);
    size_t faults = 0;
    for (size_t bit = 0; bit < 8 * MIN(vector->stream.size, 48); bit++) {
        stream[bit / 8] ^= (uint8_t)(1 << bit % 8);
        g_autoptr(GError) error = NULL;
        size_t used = 0;
        g_autoptr(GBytes) plain = cfs_chain_decode(
            &vector->chain, (struct cfs_span){stream, vector->stream.size}, 5000, &used, &error);
        faults +=
            plain ? error || used > vector->stream.size || g_bytes_get_size(plain) > 5000 : !error;
        stream[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    ck_assert_msg(faults == 0, "%s", vector->name);
}

TEST(a_flipped_bit_gives_an_error_or_a_result_within_bounds)
{
    for_each_vector(check_flipped_bits);
}
