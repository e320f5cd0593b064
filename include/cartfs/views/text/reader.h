/* Splits text into lines and words. It ignores a byte-order mark, blank lines, `#` comments and
 * extra spaces or tabs, and accepts LF, CRLF and CR. */
#pragma once

#include "cartfs/base/error.h"
#include "cartfs/base/span.h"

/* A reader is always at a word or at the end of a line. Copy the struct to remember a position. */
struct cfs_reader {
    struct cfs_span text;
    struct cfs_span word; /* empty at the end of a line */
    size_t at;            /* of the word */
    size_t line;          /* from 1 */
    size_t line_start;
    bool saw_short_number; /* a hex number without its leading zeros has been read */
};

/* Returns a reader at the first word of the text. */
struct cfs_reader cfs_reader_start(struct cfs_span text);

static inline bool cfs_reader_has_word(const struct cfs_reader *reader)
{
    return reader->word.size > 0;
}

/* Consumes the current word if it is `word`, in any letter case. */
bool cfs_reader_take(struct cfs_reader *reader, const char *word);

/* These consume a number, or fail. `what` names it in the message, as in "a cell". */
bool cfs_reader_decimal(struct cfs_reader *reader, const char *what, uint16_t *value,
                        GError **error);
bool cfs_reader_hex(struct cfs_reader *reader, const char *what, size_t bytes, uint32_t *value,
                    GError **error);

/* At the end of a line, goes on to the next word, or else to the end of the text. */
void cfs_reader_seek_word(struct cfs_reader *reader);

/* The same, passing over whatever is left of this line. */
void cfs_reader_skip_line(struct cfs_reader *reader);

/* The same, but fails if this line has a word left; `after` names what should have been last. */
bool cfs_reader_end_line(struct cfs_reader *reader, const char *after, GError **error);

/* Consumes the `end` that closes a list, which must be the last word of the text. */
bool cfs_reader_end_list(struct cfs_reader *reader, GError **error);

/* Whether the list has another line: false at `end`, and at the end of the text. */
bool cfs_reader_in_list(const struct cfs_reader *reader);

/* Sets the error "line L, column C: expected ...; found ...", and returns false. */
bool cfs_reader_expected(const struct cfs_reader *reader, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Prefixes an error that is already set with "line L, column C: ", and returns false. */
bool cfs_reader_locate(const struct cfs_reader *reader, GError **error);
