/* Handling of untrusted text, from an image or a user. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

#define CFS_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* A copy of `text` that is safe to print on one line. Control characters become \xNN, and bytes
 * that are not UTF-8 become U+FFFD. */
char *cfs_text_one_line(const char *text);

/* The same for content that is a line of text, without its final newline. NULL if `line` is NULL.
 */
char *cfs_text_show_line(GBytes *line);

/* Parses all of `text` as a decimal number, or as a hex number after 0x or $. */
bool cfs_text_to_number(const char *text, uint32_t *number);

/* The file without the byte-order mark that some editors put before UTF-8. */
struct cfs_span cfs_text_skip_bom(struct cfs_span file);

/* A file's content as a string, without a byte-order mark. Fails unless it is UTF-8. */
char *cfs_text_of_file(struct cfs_span file, GError **error);
