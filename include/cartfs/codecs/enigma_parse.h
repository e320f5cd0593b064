/* Choosing the commands of an Enigma stream, which holds 16-bit words. */
#pragma once

#include "cartfs/codecs/parser.h"

/* A command is its value here, in 2 bits for the first two and 3 for the others, and then its
 * length - 1 in 4 bits. */
enum enigma_command {
    ENIGMA_COUNTER = 0, /* the counter, which goes up after each word and keeps its value */
    ENIGMA_COMMON = 1,
    ENIGMA_REPEAT = 4, /* this and the next two are followed by a value */
    ENIGMA_RISE = 5,
    ENIGMA_FALL = 6,
    ENIGMA_LIST = 7, /* followed by a value for each word; the longest length is the end mark */
};

enum {
    ENIGMA_LONGEST = 16,
    ENIGMA_LARGEST_PLAIN = 0x10000, /* all of the console's RAM */
};

/* The part of a header that is chosen before parsing. */
struct cfs_enigma_header {
    uint16_t value_mask; /* the bits of a word that a value can hold */
    uint16_t common;
};

/* Returns an array that holds a token at 0, and another wherever one ends. The counter starts with
 * the first word that a token takes from it. Returns NULL if no commands can give the words. */
struct cfs_token *cfs_enigma_parse(const uint16_t *words, size_t count,
                                   struct cfs_enigma_header header);
