/* The names of known ids. Each is NULL for an id that has none. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether the game is known to have a stage of this id, named or not. */
bool cfs_wily_stage_exists(uint32_t id);

/* Whether that enemy is known to be a boss. */
bool cfs_wily_is_boss(uint32_t id);

const char *cfs_wily_stage_slug(uint32_t id);
const char *cfs_wily_enemy_name(uint32_t id);
const char *cfs_wily_item_name(uint32_t id);
const char *cfs_wily_track_name(uint32_t number);
const char *cfs_wily_weapon_name(uint32_t value);

/* For the damage values that are no plain amount. */
const char *cfs_wily_damage_name(uint32_t value);
