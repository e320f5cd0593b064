/* Handling of untrusted text, from an image or a user. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A copy of `text` that is safe to print on one line. Control characters become \xNN, and bytes
 * that are not UTF-8 become U+FFFD. */
char *cfs_text_one_line(const char *text);

/* The same for an asset's line of text, without its final newline. NULL if `line` is NULL. */
char *cfs_text_show_line(GBytes *line);

/* Parses all of `text` as a decimal number, or as a hex number after 0x or $. */
bool cfs_text_to_number(const char *text, uint32_t *number);
