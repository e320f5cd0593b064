/* How each shape is written as text. */
#pragma once

#include "cartfs/catalog/asset.h"
#include "cartfs/views/text/reader.h"

struct cfs_text_form {
    const char *legend; /* for the comment on the first line */

    /* Appends all that follows that comment. The asset is not damaged. */
    void (*write)(const struct cfs_asset *asset, GString *text);

    /* Parses the rest of the text. Parsing the output of `write` gives exactly the asset's bytes.
     */
    bool (*read)(const struct cfs_asset *asset, struct cfs_reader *reader, cfs_changes *changes,
                 GError **error);
};

extern const struct cfs_text_form cfs_text_grid, cfs_text_records, cfs_text_bytes;

/* Appends two lower-case digits for each byte. It avoids printf, which would dominate the time for
 * a large grid. */
static inline void cfs_text_append_hex(GString *text, size_t bytes, uint32_t value)
{
    for (size_t digit = 2 * bytes; digit-- > 0;) {
        g_string_append_c(text, "0123456789abcdef"[value >> (4 * digit) & 0xf]);
    }
}
