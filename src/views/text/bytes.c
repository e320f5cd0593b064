/* A hex listing, then `end`. It has no offsets, so lines may be of any length when read. */
#include "cartfs/views/text/form.h"

enum {
    BYTES_A_LINE = 16
};

static void write_bytes(const struct cfs_asset *asset, GString *text)
{
    struct cfs_span content = cfs_asset_content(asset);
    for (size_t i = 1; i <= content.size; i++) {
        cfs_text_append_hex(text, 1, content.data[i - 1]);
        g_string_append_c(text, i % BYTES_A_LINE == 0 || i == content.size ? '\n' : ' ');
    }
    g_string_append(text, "end\n");
}

static bool read_bytes(const struct cfs_asset *asset, struct cfs_reader *reader,
                       cfs_changes *changes, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (cfs_reader_in_list(reader)) {
        uint32_t byte = 0;
        if (!cfs_reader_hex(reader, "a byte", 1, &byte, error)) {
            return false;
        }
        cfs_append_int(bytes, 1, CFS_LITTLE_ENDIAN, byte);
        cfs_reader_seek_word(reader);
    }
    if (!cfs_reader_end_list(reader, error)) {
        return false;
    }
    g_autoptr(GBytes) content = g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    cfs_changes_set(changes, asset->path, content);
    return true;
}

const struct cfs_text_form cfs_text_bytes = {
    .legend = "bytes in hex",
    .write = write_bytes,
    .read = read_bytes,
};
