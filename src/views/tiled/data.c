/* A layer's cells as CSV or base64. */
#define ZLIB_CONST
#include <zlib.h>

#include "cartfs/views/tiled/tmx.h"

#define SPACE " \t\r\n"

enum {
    GID_SIZE = 4,
    ZLIB_OR_GZIP = MAX_WBITS + 32,
};

bool cfs_tmx_check_count(size_t found, size_t count, GError **error)
{
    return found == count ||
           cfs_fail(error, CFS_ERROR_INVALID,
                    "it has %zu cells where the map's size makes %zu; make them agree", found,
                    count);
}

static bool decode_csv(const char *text, uint32_t *gids, size_t count, GError **error)
{
    size_t found = 0;
    for (text += strspn(text, SPACE); *text; found++) {
        size_t length = strcspn(text, "," SPACE);
        g_autofree char *digits = g_strndup(text, length);
        uint32_t gid = 0;
        if (!cfs_tmx_number("the gid", digits, UINT32_MAX, &gid, error)) {
            g_prefix_error(error, "value %zu: ", found + 1);
            return false;
        }
        if (found < count) {
            gids[found] = gid;
        }
        text += length + strspn(text + length, SPACE);
        text += *text == ',';
        text += strspn(text, SPACE);
    }
    return cfs_tmx_check_count(found, count, error);
}

/* Unpacks at most one gid more than `size` bytes, so a huge stream cannot exhaust memory. */
static GBytes *inflate_up_to(struct cfs_span packed, size_t size, GError **error)
{
    g_autofree uint8_t *plain = g_malloc(size + GID_SIZE);
    z_stream stream = {
        .next_in = packed.data,
        .avail_in = (uInt)packed.size,
        .next_out = plain,
        .avail_out = (uInt)(size + GID_SIZE),
    };
    int status = inflateInit2(&stream, ZLIB_OR_GZIP);
    if (status == Z_OK) {
        status = inflate(&stream, Z_FINISH);
        inflateEnd(&stream);
    }
    if (stream.total_out > size) {
        cfs_error_set(error, CFS_ERROR_INVALID,
                      "it unpacks to more than the map's %zu cells; make them agree",
                      size / GID_SIZE);
        return NULL;
    }
    if (status != Z_STREAM_END || stream.avail_in > 0) {
        cfs_error_set(error, CFS_ERROR_INVALID, "its compressed data is damaged; save it again");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&plain), stream.total_out);
}

static bool decode_base64(const char *text, bool packed, uint32_t *gids, size_t count,
                          GError **error)
{
    /* Checked here because g_base64_decode silently skips invalid characters. */
    size_t good = strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/=" SPACE);
    if (text[good]) {
        return cfs_fail(error, CFS_ERROR_INVALID,
                        "byte %zu of its data is not base64; save it again", good + 1);
    }
    gsize size = 0;
    guchar *decoded = g_base64_decode(text, &size);
    g_autoptr(GBytes) stored = g_bytes_new_take(decoded, size);
    g_autoptr(GBytes) plain =
        packed ? inflate_up_to(cfs_span_of(stored), count * GID_SIZE, error) : g_bytes_ref(stored);
    if (!plain) {
        return false;
    }
    struct cfs_span words = cfs_span_of(plain);
    if (words.size % GID_SIZE != 0) {
        return cfs_fail(error, CFS_ERROR_INVALID, "its data ends inside a cell; save it again");
    }
    for (size_t i = 0; i < count; i++) {
        gids[i] = cfs_span_le32(words, i * GID_SIZE);
    }
    return cfs_tmx_check_count(words.size / GID_SIZE, count, error);
}

bool cfs_tmx_decode(const char *text, const char *encoding, const char *compression, uint32_t *gids,
                    size_t count, GError **error)
{
    bool packed = g_str_equal(compression, "zlib") || g_str_equal(compression, "gzip");
    if (g_str_equal(encoding, "base64") && (packed || !*compression)) {
        return decode_base64(text, packed, gids, count, error);
    }
    if (g_str_equal(encoding, "csv") && !*compression) {
        return decode_csv(text, gids, count, error);
    }
    g_autofree char *format = cfs_tmx_shown(*compression ? compression : encoding);
    return cfs_fail(error, CFS_ERROR_INVALID,
                    "cartfs does not read %s data; set Tile Layer Format to CSV in Map Properties",
                    format);
}
