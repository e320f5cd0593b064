/* Text from an image or a user. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Valid UTF-8 on one line: control characters become \xNN, and bad bytes U+FFFD. */
char *cfs_text_one_line(const char *text);

/* All of `text` as a decimal number, or as a hex one after 0x or $. */
bool cfs_text_to_number(const char *text, uint32_t *number);
