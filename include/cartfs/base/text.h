/* Text from an image or a user, made safe to show. */
#pragma once

#include <glib.h>

/* Valid UTF-8 on one line: control characters become \xNN, and bad bytes U+FFFD. */
char *cfs_text_one_line(const char *text);
