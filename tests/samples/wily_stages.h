/* The stages of the Wily Wars sample. */
#pragma once

#include <glib.h>
#include <stdint.h>

void wily_sample_add_stages(uint8_t *rom, GRand *random);
